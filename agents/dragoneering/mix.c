/* The baselines: actions drawn by weight, and the order of a player who gives none. */
#include "agents.h"

#include <math.h>

/* The draws that most orders need share the first block. */
enum {
    DRAW_FIRST,
    DRAW_SECOND,
    DRAW_DRAGON,
    DRAW_GOAL,
    DRAW_BUYS,
    DRAW_EXTRA,
    DRAW_HIRES,
    DRAW_EXTRA_DRAGON,
    DRAW_EXTRA_GOAL,
    DRAW_THIRD,
    ORDER_DRAWS
};

enum { FINEST_TOTAL = 32760 };

#define EACH_ACTION(action) \
    _Pragma("GCC unroll 4") for (int(action) = 0; (action) < ACTIONS; (action)++)

typedef struct {
    const dragoneering_rules *rules;
    int weight[ACTIONS];
    bool has_zero; /* among those weights */
    double clout, extra, hire;
} mix_plan;

/* One of the actions that are open, by weight; uniformly if all their weights are 0. */
PO_INLINE po_wide draw_action(const mix_plan *plan, po_draw draw, long v, po_mask who,
                              const po_mask open[ACTIONS]) {
    po_wide weights[ACTIONS], total = {0};
    EACH_ACTION (action)
        total |= weights[action] = po_only_if(po_all(plan->weight[action]), open[action]);
    if (plan->has_zero && po_any(total == 0)) {
        EACH_ACTION (action) po_increment_if(&weights[action], open[action] & (total == 0));
    }
    return po_weighted(draw, v, who, weights, ACTIONS);
}

/* If all boards have dragons, the weights are the same in every lane, which saves work. */
PO_INLINE void draw_first_action(const mix_plan *plan, const po_turn *turn, bool all_have_dragons) {
    const po_wide *health = po_seen(turn, SEE_HEALTH, 0), *board = po_seen(turn, SEE_BOARD, 0);
    const po_mask *who = turn->who, yes = po_when(true);
    const po_draw draw = po_draw_at(turn->dice, DRAW_FIRST);
    po_wide *chosen = turn->move[ORDER_ACTIONS];
    PO_EACH (v, turn) {
        const po_mask acts = who[v] & (health[v] > 0);
        const po_mask open[ACTIONS] = {all_have_dragons ? yes : board[v] > 0, yes, yes, yes};
        chosen[v] = po_only_if(po_small_bit(draw_action(plan, draw, v, acts, open)), acts);
    }
}

/* Draws the free actions, and leaves them in the move as a set; none for a player at 0 health. */
static void choose_actions(const mix_plan *shared, const po_turn *turn) {
    const mix_plan plan = *shared;
    const po_wide *board = po_seen(turn, SEE_BOARD, 0);
    po_wide *chosen = turn->move[ORDER_ACTIONS];
    po_mask empty = {0};
    PO_UNROLLED
    PO_EACH (v, turn) empty |= board[v] == 0;
    if (plan.has_zero || po_any(empty))
        draw_first_action(&plan, turn, false);
    else
        draw_first_action(&plan, turn, true);
    for (int i = 1; i < plan.rules->actions; i++) {
        const po_draw draw = po_draw_at(turn->dice, i == 1 ? DRAW_SECOND : DRAW_THIRD);
        PO_EACH (v, turn) {
            const po_mask acts = chosen[v] > 0;
            po_mask open[ACTIONS];
            EACH_ACTION (action) open[action] = (chosen[v] & po_all(1 << action)) == 0;
            open[ATTACK] &= board[v] > 0;
            chosen[v] |= po_only_if(po_small_bit(draw_action(&plan, draw, v, acts, open)), acts);
        }
    }
}

/* Draws an attack's dragon and goal. Until then its dragon field holds the set of places that it
 * may name, which is empty without an attack. */
static void aim(const mix_plan *plan, const po_turn *turn, int wave) {
    const bool bought = wave == BOUGHT_WAVE;
    const double clout = turn->ask->round < plan->rules->rounds - 1 ? plan->clout : 0;
    const po_draw where = po_draw_at(turn->dice, bought ? DRAW_EXTRA_DRAGON : DRAW_DRAGON);
    po_wide *dragon = turn->move[bought ? ORDER_EXTRA_DRAGON : ORDER_DRAGON];
    po_wide *goal = turn->move[bought ? ORDER_EXTRA_GOAL : ORDER_GOAL];
    /* Two passes, as the call in a draw would drive the tables out of the registers. */
    PO_EACH (v, turn)
        goal[v] = po_below(where, v, dragon[v] > 0, po_small_bit_count(dragon[v] & 0xFF));
    po_column attacks;
    PO_EACH (v, turn) {
        attacks[v] = dragon[v] > 0;
        dragon[v] = po_only_if(po_nth_bit(dragon[v], MOST_PLACES + 1, goal[v]), attacks[v]);
    }
    if (clout == 0) {
        PO_EACH (v, turn) goal[v] = goal_of(attacks[v], po_when(false));
        return;
    }
    const po_draw why = po_draw_among(turn->dice, bought ? DRAW_EXTRA_GOAL : DRAW_GOAL, attacks);
    PO_EACH (v, turn) goal[v] = goal_of(attacks[v], po_chance(why, v, attacks[v], clout));
}

static void buy_extra(const mix_plan *plan, const po_turn *turn) {
    const po_wide *health = po_seen(turn, SEE_HEALTH, 0), *board = po_seen(turn, SEE_BOARD, 0);
    const po_wide *garnets = po_seen(turn, SEE_GARNETS, 0), cost = po_all(plan->rules->action_cost);
    const po_draw whether = po_draw_at(turn->dice, DRAW_BUYS);
    const po_draw which = po_draw_at(turn->dice, DRAW_EXTRA);
    po_column *move = turn->move;
    po_wide attacked = {0};
    PO_EACH (v, turn) {
        const po_mask able = turn->who[v] & (health[v] > 0) & (garnets[v] >= cost);
        const po_mask buys = po_chance(whether, v, able, plan->extra);
        const po_wide places = places_without(board[v], move[ORDER_DRAGON][v]);
        const po_mask yes = po_when(true), open[ACTIONS] = {places > 0, yes, yes, yes};
        const po_wide action = draw_action(plan, which, v, buys, open);
        move[ORDER_EXTRA][v] = po_only_if(EXTRA_ATTACK + action, buys);
        attacked |= move[ORDER_EXTRA_DRAGON][v] = po_only_if(places, buys & (action == ATTACK));
    }
    if (po_any(attacked)) aim(plan, turn, BOUGHT_WAVE);
}

static void hire_knight(const mix_plan *plan, const po_turn *turn) {
    const po_wide *health = po_seen(turn, SEE_HEALTH, 0), *hired = po_seen(turn, SEE_HIRED, 0);
    const po_wide *garnets = po_seen(turn, SEE_GARNETS, 0);
    const po_draw draw = po_draw_at(turn->dice, DRAW_HIRES);
    PO_EACH (v, turn) {
        const po_wide left = garnets_after(plan->rules, garnets[v], turn->move[ORDER_EXTRA][v]);
        const po_mask able = can_hire(plan->rules, turn->ask->round, health[v], hired[v], left);
        turn->move[ORDER_HIRE][v] = po_one_if(po_chance(draw, v, able & turn->who[v], plan->hire));
    }
}

/* Turns the set of actions into the number of that choice, and clears the rest of the order. */
static void fill_in_order(const dragoneering_rules *rules, const po_turn *turn) {
    const po_wide *board = po_seen(turn, SEE_BOARD, 0), recover = po_all(rules->recover);
    po_column *move = turn->move;
    PO_UNROLLED
    PO_EACH (v, turn) {
        const po_wide chosen = move[ORDER_ACTIONS][v];
        move[ORDER_ACTIONS][v] =
            po_select(chosen != 0, po_look_up(rules->choice_of_actions, chosen), recover);
        move[ORDER_DRAGON][v] = po_only_if(board[v], po_has_bit(chosen, ATTACK));
        move[ORDER_EXTRA][v] = move[ORDER_HIRE][v] = move[ORDER_GOAL][v] = po_all(0);
        move[ORDER_EXTRA_DRAGON][v] = move[ORDER_EXTRA_GOAL][v] = po_all(0);
    }
}

static po_status send_anywhere(const dragoneering_rules *rules, const po_turn *turn) {
    const po_draw victim = po_draw_among(turn->dice, KNIGHT_VICTIM, turn->who);
    const po_draw town = po_draw_among(turn->dice, KNIGHT_TOWN, turn->who);
    const po_wide others = po_all(rules->players - 1), towns = po_all(rules->towns);
    PO_EACH (v, turn) {
        turn->move[KNIGHT_VICTIM][v] = other_seat(turn, po_below(victim, v, turn->who[v], others));
        turn->move[KNIGHT_TOWN][v] = po_below(town, v, turn->who[v], towns);
    }
    return PO_OK;
}

static po_status decide_mix(const void *shared, const po_turn *turn) {
    const mix_plan *plan = shared;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_anywhere(plan->rules, turn);
    choose_actions(plan, turn);
    fill_in_order(plan->rules, turn);
    aim(plan, turn, FREE_WAVE);
    if (plan->extra > 0) buy_extra(plan, turn);
    if (plan->hire > 0) hire_knight(plan, turn);
    return PO_OK;
}

/* With one free action it trains, and with three it eats as well. */
static po_status decide_idle(const void *shared, const po_turn *turn) {
    const dragoneering_rules *rules = ((const mix_plan *)shared)->rules;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_anywhere(rules, turn);
    const int chores = 1 << TRAIN | (rules->actions > 1) << REST | (rules->actions > 2) << EAT;
    const po_wide *health = po_seen(turn, SEE_HEALTH, 0);
    PO_EACH (v, turn) turn->move[ORDER_ACTIONS][v] = po_only_if(po_all(chores), health[v] > 0);
    fill_in_order(rules, turn);
    return PO_OK;
}

static bool splits_evenly(const double *shares, int total) {
    for (int action = 0; action < ACTIONS; action++) {
        const double part = shares[action] * total;
        if (fabs(part - (int)(part + 0.5)) > 1e-9) return false;
    }
    return true;
}

/* The smallest whole numbers in the weights' ratio, or else the nearest that a lane can hold. */
static void read_weights(mix_plan *plan, const po_values *values) {
    static const char *const names[ACTIONS] = {"attack", "train", "eat", "rest"};
    double shares[ACTIONS], sum = 0;
    for (int action = 0; action < ACTIONS; action++)
        sum += shares[action] = po_real(values, names[action]);
    if (sum == 0) return;
    for (int action = 0; action < ACTIONS; action++) shares[action] /= sum;
    int total = 1;
    while (total < FINEST_TOTAL && !splits_evenly(shares, total)) total++;
    for (int action = 0; action < ACTIONS; action++) {
        const int weight = (int)(shares[action] * total + 0.5);
        plan->weight[action] = weight ? weight : shares[action] > 0;
    }
}

static po_status configure_idle(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    ((mix_plan *)shared)->rules = setup->rules;
    setup->draws[DECIDE_KNIGHT] = KNIGHT_FIELDS;
    return PO_OK;
}

static po_status configure_mix(void *shared, po_agent_setup *setup, po_error *error) {
    mix_plan *plan = shared;
    read_weights(plan, setup->values);
    EACH_ACTION (action) plan->has_zero |= plan->weight[action] == 0;
    plan->clout = po_real(setup->values, "clout");
    plan->extra = po_real(setup->values, "extra");
    plan->hire = po_real(setup->values, "hire");
    setup->draws[DECIDE_ORDER] = ORDER_DRAWS;
    return configure_idle(shared, setup, error);
}

static const po_parameter mix_parameters[] = {
    {"attack", PO_REAL, "4", 0, 100, 1, .help = "the weight of attacking"},
    {"train", PO_REAL, "2", 0, 100, 1, .help = "the weight of training"},
    {"eat", PO_REAL, "1", 0, 100, 1, .help = "the weight of eating"},
    {"rest", PO_REAL, "1", 0, 100, 1, .help = "the weight of resting"},
    {"clout", PO_REAL, "0.25", 0, 1, .help = "the chance that an attack is for Clout"},
    {"extra", PO_REAL, "0", 0, 1, .help = "the chance of buying an action when it can"},
    {"hire", PO_REAL, "0", 0, 1, .help = "the chance of buying a knight when it then can"},
    {0},
};

const po_agent mix_agent =
    AGENT("mix", mix_parameters, mix_plan, configure_mix, decide_mix,
          "draws its actions by weight; dragons, victims and towns are uniform");

const po_agent idle_agent = AGENT("idle", NULL, mix_plan, configure_idle, decide_idle,
                                  "trains and rests, like a player who gives no order");
