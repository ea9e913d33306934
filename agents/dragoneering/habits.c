#include "habits.h"

#include <math.h>

enum { DRAW_HIRE, FIRST_WHIM_DRAW };
enum { DRAW_HUB, DRAW_NEIGHBOUR, DRAW_VICTIM, KNIGHT_DRAWS = 4 };

/* A town's weight is from 0 to this. */
enum { HEAVIEST_TOWN = 16 };

/* What decides the free actions, as bits of an index. */
enum { ATTACKING = 1, TIRED = 2, HUNGRY = 4, NEEDS = 8 };

/* Fills the free actions in order of need: attack, rest, then eating and training. */
static uint8_t free_actions(const dragoneering_rules *rules, int needs) {
    const int wanted[] = {needs & ATTACKING ? 1 << ATTACK : 0,
                          needs & TIRED ? 1 << REST : 0,
                          needs & HUNGRY ? 1 << EAT : 1 << TRAIN,
                          1 << TRAIN,
                          1 << EAT,
                          1 << REST};
    unsigned actions = 0;
    for (int i = 0; __builtin_popcount(actions) < rules->actions; i++)
        actions |= (unsigned)wanted[i];
    return (uint8_t)actions;
}

static void weigh_towns(habits *own, const po_values *values) {
    const dragoneering_rules *rules = own->rules;
    int heaviest = 1;
    for (int town = 0; town < rules->towns; town++) {
        own->town_weight[town] = po_is_set(values, "towns")
                                     ? po_item(values, "towns", town)
                                     : rules->town[town].high + rules->town[town].low;
        if (own->town_weight[town] > heaviest) heaviest = own->town_weight[town];
    }
    for (int town = 0; town < rules->towns; town++)
        own->town_weight[town] = (own->town_weight[town] * HEAVIEST_TOWN + heaviest / 2) / heaviest;
}

int appeal_of(const po_values *values, const char *name) {
    return (int)lround(po_real(values, name) * APPEAL_UNIT);
}

void read_habits(habits *own, po_agent_setup *setup) {
    const po_values *values = setup->values;
    *own = (habits){.rules = setup->rules,
                    .rest_below = po_int(values, "rest_below"),
                    .feast = po_int(values, "feast"),
                    .splurge = po_int(values, "splurge"),
                    .whim = appeal_of(values, "whim"),
                    .hire = po_real(values, "hire"),
                    .hub = po_real(values, "hub"),
                    .neighbour = po_real(values, "neighbour")};
    weigh_towns(own, values);
    for (int needs = 0; needs < NEEDS; needs++)
        own->actions_for[needs] = free_actions(own->rules, needs);
    setup->draws[DECIDE_ORDER] = FIRST_WHIM_DRAW + own->rules->places;
    setup->draws[DECIDE_KNIGHT] = KNIGHT_DRAWS;
}

situation situation_of(const habits *own, const po_turn *turn) {
    situation now = {own, turn, own->rules->places, own->rules->rounds - 1 - turn->ask->round};
    now.weary = po_all((own->rules->start[turn->ask->seat].health * own->rest_below + 99) / 100);
    now.hire = po_draw_at(turn->dice, DRAW_HIRE);
    for (int place = 0; place < now.places; place++)
        now.whims[place] = po_draw_at(turn->dice, FIRST_WHIM_DRAW + place);
    return now;
}

void give_order(const situation *now, long v, const wish *wanted) {
    const habits *own = now->own;
    const dragoneering_rules *rules = own->rules;
    const po_turn *turn = now->turn;
    const po_wide health = seen(now, SEE_HEALTH, v), garnets = seen(now, SEE_GARNETS, v);
    const po_mask awake = health > 0, tired = health - wanted->damage < now->weary;
    const po_mask hungry = wanted->hungry | po_when(now->rounds_left <= own->feast);
    const po_wide dragon = po_only_if(wanted->dragon, awake);
    const po_wide actions = po_look_up(own->actions_for, po_only_if(po_all(ATTACKING), dragon > 0) |
                                                             po_only_if(po_all(TIRED), tired) |
                                                             po_only_if(po_all(HUNGRY), hungry));

    const po_mask can_pay = awake & (garnets >= po_all(rules->action_cost));
    const po_wide extra_dragon = po_only_if(wanted->extra_dragon, can_pay);
    const po_wide chore = po_select(tired & ~po_has_bit(actions, REST), po_all(EXTRA_REST),
                                    po_select(hungry, po_all(EXTRA_EAT), po_all(EXTRA_TRAIN)));
    const po_mask splurges = po_when(now->rounds_left > 0 && now->rounds_left <= own->splurge);
    const po_wide extra =
        po_select(extra_dragon > 0, po_all(EXTRA_ATTACK), po_only_if(chore, can_pay & splurges));
    const po_mask may_hire = can_hire(rules, turn->ask->round, health, seen(now, SEE_HIRED, v),
                                      garnets_after(rules, garnets, extra));
    const po_mask clout_allowed = po_when(now->rounds_left > 0);
    po_column *move = turn->move;
    move[ORDER_ACTIONS][v] =
        po_select(awake, po_look_up(rules->choice_of_actions, actions), po_all(rules->recover));
    move[ORDER_EXTRA][v] = extra;
    move[ORDER_HIRE][v] = po_one_if(po_chance(now->hire, v, may_hire & turn->who[v], own->hire));
    move[ORDER_DRAGON][v] = dragon;
    move[ORDER_GOAL][v] = goal_of(dragon > 0, wanted->clout & clout_allowed);
    move[ORDER_EXTRA_DRAGON][v] = extra_dragon;
    move[ORDER_EXTRA_GOAL][v] = goal_of(extra_dragon > 0, wanted->extra_clout & clout_allowed);
}

/* The town where the seat's weighted renown is highest, among the hubs or among the others. */
PO_INLINE po_wide best_town(const habits *own, const po_turn *turn, long v, po_mask to_hub) {
    const po_wide most_renown = po_all(PO_LANE_MAX / HEAVIEST_TOWN - 2);
    po_wide best = po_all(-1), chosen = {0};
    for (int town = 0; town < own->rules->towns; town++) {
        const po_wide renown = po_min(po_seen(turn, SEE_RENOWN, town)[v], most_renown);
        const po_mask right_kind = to_hub == po_when(own->rules->town[town].hub);
        const po_wide stake =
            po_only_if((renown + 1) * po_all(own->town_weight[town]) + 1, right_kind);
        po_set_if(&chosen, po_all(town), stake > best);
        best = po_max(best, stake);
    }
    return chosen;
}

po_status send_knight(const habits *own, const po_turn *turn) {
    const int players = own->rules->players;
    const int back = 1 + (turn->ask->facts[SEE_KNIGHT] - 1) % (players - 1);
    const po_wide neighbour = po_all((turn->ask->seat + players - back) % players + 1);
    const po_draw hub = po_draw_among(turn->dice, DRAW_HUB, turn->who);
    const po_draw near = po_draw_among(turn->dice, DRAW_NEIGHBOUR, turn->who);
    const po_draw victim = po_draw_among(turn->dice, DRAW_VICTIM, turn->who);
    PO_EACH (v, turn) {
        const po_mask who = turn->who[v], stays_near = po_chance(near, v, who, own->neighbour);
        const po_wide anyone =
            other_seat(turn, po_below(victim, v, who & ~stays_near, po_all(players - 1)));
        turn->move[KNIGHT_VICTIM][v] = po_select(stays_near, neighbour, anyone);
        turn->move[KNIGHT_TOWN][v] = best_town(own, turn, v, po_chance(hub, v, who, own->hub));
    }
    return PO_OK;
}
