/* The two baselines, brawler and flailer, which know nothing of the ring. */
#include "agents.h"

enum { KIND_DRAW, TILE_DRAW, FLAILER_DRAWS };

static po_status configure_brawler(void *plan, po_agent_setup *setup, po_error *error) {
    (void)error;
    read_blueprint(plan, setup, "");
    return PO_OK;
}

static po_status configure_flailer(void *plan, po_agent_setup *setup, po_error *error) {
    setup->draws[DECIDE_ACTION] = FLAILER_DRAWS;
    return configure_brawler(plan, setup, error);
}

/* Of two straight steps that gain as much, up comes before sideways and sideways before down. */
PO_INLINE po_wide step_towards(po_wide tile, po_wide target, po_mask diagonal) {
    heading way = heading_from(tile, target);
    const po_mask sideways = (way.right != 0) & (way.down > -1);
    po_clear_if(&way.down, sideways & ~diagonal);
    po_clear_if(&way.right, ~sideways & ~diagonal);
    return tile_towards(tile, way);
}

static void brawl(const po_turn *turn) {
    const po_wide *actions = po_seen(turn, SEE_ACTIONS, 0), *traits = po_seen(turn, SEE_TRAITS, 0);
    const po_wide *tile = po_seen(turn, SEE_TILE, 0), *target = po_seen(turn, ENEMY + SEE_TILE, 0);
    const po_mask *adjacent = po_seen(turn, SEE_ADJACENT, 0), *who = turn->who;
    po_column *move = turn->move;
    PO_EACH (v, turn) {
        const po_mask attacks = po_has_bit(actions[v], DO_ATTACK);
        move[ACTION_FIELD][v] = po_only_if(po_all(DO_ATTACK), attacks);
        move[TILE_FIELD][v] = po_all(0);
        const po_mask apart = who[v] & ~adjacent[v];
        if (!po_any(apart)) continue;
        const po_mask walks = apart & ~attacks & po_has_bit(actions[v], DO_MOVE);
        move[ACTION_FIELD][v] |= po_only_if(po_all(DO_MOVE), walks);
        move[TILE_FIELD][v] = po_only_if(
            step_towards(tile[v], target[v], po_has_bit(traits[v], IMPROVED_MOVEMENT)), walks);
    }
}

static void flail(const po_turn *turn) {
    const po_draw kinds = po_draw_at(turn->dice, KIND_DRAW),
                  places = po_draw_at(turn->dice, TILE_DRAW);
    const po_wide *actions = po_seen(turn, SEE_ACTIONS, 0), *steps = po_seen(turn, SEE_STEPS, 0);
    const po_wide *tile = po_seen(turn, SEE_TILE, 0), *enemy = po_seen(turn, ENEMY + SEE_TILE, 0);
    PO_EACH (v, turn) {
        const po_wide action = po_one_of(kinds, v, turn->who[v], actions[v], ACTIONS);
        const po_mask walks = action == (po_lane)DO_MOVE;
        const po_mask travels = turn->who[v] & (walks | (action == (po_lane)DO_TELEPORT));
        const po_wide tiles = po_select(walks, steps[v], free_tiles(tile[v], enemy[v]));
        turn->move[ACTION_FIELD][v] = action;
        turn->move[TILE_FIELD][v] =
            po_only_if(po_one_of(places, v, travels, tiles, TILES), travels);
    }
}

static po_status decide_as_brawler(const void *plan, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BUILD)
        build_robot(plan, turn);
    else
        brawl(turn);
    return PO_OK;
}

static po_status decide_as_flailer(const void *plan, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BUILD)
        build_robot(plan, turn);
    else
        flail(turn);
    return PO_OK;
}

static const po_parameter parameters[] = {BUILD_PARAMETERS("none", 4, 3, 1, 2), {0}};

const po_agent brawler_agent =
    AGENT("brawler", parameters, blueprint, configure_brawler, decide_as_brawler,
          "attacks if it may, and otherwise walks straight at the enemy");

const po_agent flailer_agent =
    AGENT("flailer", parameters, blueprint, configure_flailer, decide_as_flailer,
          "builds like brawler; then a uniform legal kind of action, and a uniform legal tile");
