/* Builds beat each other in circles, so any fixed one has a counter. This agent draws its build
 * from a mix for its budget and the ring, and then fights as the tactician does. */
#include "tactician.h"

enum { LEAST_BUDGET = 4, MOST_BUDGET = 16, BUDGETS = MOST_BUDGET - LEAST_BUDGET + 1, LOTS = 20 };

typedef struct {
    int budget, lots; /* the lots of each budget add up to LOTS */
    int points[ATTRIBUTES];
    int features;
} design;

/* Close to an equilibrium of duels between tacticians under the default rules. It was found by
 * adding best replies until none gained much (the double oracle method: McMahan, Gordon and Blum,
 * 2003). Large budgets were given more weight than the dice give them, since they last longer in
 * a bracket. Points are durability, offense, defense and maneuver. */
static const design designs[] = {
    /* Without spikes */
    {4, 20, {4, 0, 0, 0}},
    {5, 20, {4, 0, 0, 1}},
    {6, 20, {1, 2, 0, 0}, 1 << TELEPORT},
    {7, 20, {4, 1, 0, 2}},
    {8, 20, {1, 0, 0, 0}, 1 << FLIGHT | 1 << WEIGHT},
    {9, 10, {1, 2, 1, 5}},
    {9, 6, {1, 0, 0, 1}, 1 << FLIGHT | 1 << WEIGHT},
    {9, 4, {2, 0, 0, 0}, 1 << FLIGHT | 1 << WEIGHT},
    {10, 15, {1, 3, 0, 2}, 1 << RANGED},
    {10, 3, {4, 1, 0, 5}},
    {10, 2, {1, 0, 0, 2}, 1 << FLIGHT | 1 << WEIGHT},
    {11, 10, {1, 2, 2, 6}},
    {11, 7, {1, 3, 0, 4}, 1 << TELEPORT},
    {11, 3, {4, 5, 0, 2}},
    {12, 7, {1, 4, 3, 4}},
    {12, 5, {1, 2, 6, 3}},
    {12, 4, {1, 7, 0, 0}, 1 << RANGED},
    {12, 3, {4, 2, 1, 5}},
    {12, 1, {1, 4, 0, 4}, 1 << TELEPORT},
    {13, 12, {1, 8, 0, 0}, 1 << RANGED},
    {13, 8, {4, 6, 0, 3}},
    {14, 8, {1, 6, 0, 3}, 1 << RANGED},
    {14, 7, {4, 4, 0, 6}},
    {14, 3, {4, 6, 0, 4}},
    {14, 2, {1, 5, 0, 5}, 1 << MAGNET},
    {15, 13, {4, 6, 0, 5}},
    {15, 7, {1, 7, 0, 4}, 1 << MAGNET},
    {16, 20, {1, 7, 1, 4}, 1 << MAGNET},
    /* On spikes */
    {4, 20, {1, 0, 0, 0}, 1 << MAGNET},
    {5, 20, {1, 0, 0, 1}, 1 << MAGNET},
    {6, 20, {1, 0, 0, 2}, 1 << MAGNET},
    {7, 20, {1, 0, 0, 3}, 1 << MAGNET},
    {8, 18, {1, 0, 0, 0}, 1 << FLIGHT | 1 << WEIGHT},
    {8, 2, {1, 0, 0, 4}, 1 << MAGNET},
    {9, 20, {1, 0, 0, 5}, 1 << MAGNET},
    {10, 12, {1, 0, 0, 6}, 1 << MAGNET},
    {10, 5, {1, 5, 0, 0}, 1 << RANGED},
    {10, 3, {2, 4, 4, 0}},
    {11, 8, {1, 6, 0, 0}, 1 << RANGED},
    {11, 5, {1, 0, 0, 7}, 1 << MAGNET},
    {11, 4, {1, 5, 5, 0}},
    {11, 3, {2, 5, 4, 0}},
    {12, 11, {2, 6, 4, 0}},
    {12, 7, {1, 5, 5, 1}},
    {12, 2, {1, 0, 0, 8}, 1 << MAGNET},
    {13, 6, {1, 0, 0, 9}, 1 << MAGNET},
    {13, 5, {1, 4, 0, 8}},
    {13, 5, {2, 7, 4, 0}},
    {13, 4, {1, 7, 5, 0}},
    {14, 18, {1, 6, 6, 1}},
    {14, 2, {2, 8, 4, 0}},
    {15, 20, {1, 7, 5, 2}},
    {16, 20, {2, 7, 4, 3}},
};

enum { DESIGNS = sizeof designs / sizeof *designs, TABLE_SIZE = (DESIGNS + 15) / 16 * 16 };

typedef struct {
    tactician_plan tactics;
    /* The designs, as tables for looking up in lanes. A set of features takes two bytes. */
    uint8_t points[ATTRIBUTES][TABLE_SIZE], features[2][TABLE_SIZE];
} engineer_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    engineer_plan *plan = shared;
    for (int i = 0; i < DESIGNS; i++) {
        for (int attribute = 0; attribute < ATTRIBUTES; attribute++)
            plan->points[attribute][i] = (uint8_t)designs[i].points[attribute];
        plan->features[0][i] = (uint8_t)designs[i].features;
        plan->features[1][i] = (uint8_t)(designs[i].features >> 8);
    }
    setup->draws[DECIDE_BUILD] = 1;
    return configure_tactician(&plan->tactics, setup, error);
}

/* The lots are numbered through the whole table. A budget outside it takes the nearest. */
PO_INLINE po_wide draw_design(const po_turn *turn, po_draw draw, long v) {
    const po_wide budget =
        po_clamp(po_seen(turn, SEE_POINTS, 0)[v], po_all(LEAST_BUDGET), po_all(MOST_BUDGET));
    const po_mask on_spikes = po_seen(turn, SEE_RING, 0)[v] == po_all(RING_SPIKES);
    const po_wide mix = budget - po_all(LEAST_BUDGET) + po_only_if(po_all(BUDGETS), on_spikes);
    po_wide lot = mix * po_all(LOTS) + po_below(draw, v, turn->who[v], po_all(LOTS)), drawn = {0};
    for (int i = 0; i < DESIGNS; i++) {
        lot -= po_all(designs[i].lots);
        po_increment_if(&drawn, lot >= 0);
    }
    return drawn;
}

/* A design's points serve as weights, so that it fits any budget and any costs. */
static void build(const engineer_plan *plan, const po_turn *turn) {
    const robots_rules *rules = plan->tactics.shared.rules;
    const po_draw draw = po_draw_at(turn->dice, 0);
    PO_EACH (v, turn) {
        const po_wide drawn = draw_design(turn, draw, v);
        const po_wide wanted = (po_look_up_long(plan->features[0], DESIGNS, drawn) |
                                po_look_up_long(plan->features[1], DESIGNS, drawn) << 8) &
                               po_all(~turn->ask->facts[SEE_GRANTED]);
        po_wide left = po_seen(turn, SEE_POINTS, 0)[v], weight[ATTRIBUTES];
        for (int feature = 0; feature < FEATURES; feature++) {
            const po_wide cost = po_all(rules->cost[feature]);
            const po_mask buys =
                po_has_bit(wanted, feature) & (left - cost >= po_all(least_durability(rules)));
            turn->move[feature][v] = po_one_if(buys);
            po_subtract_if(&left, cost, buys);
        }
        for (int attribute = 0; attribute < ATTRIBUTES; attribute++)
            weight[attribute] = po_look_up_long(plan->points[attribute], DESIGNS, drawn);
        const weights w = weights_of(weight);
        share_points(rules, left, &w, turn->move, v);
    }
}

static po_status decide(const void *plan, const po_turn *turn) {
    if (turn->ask->decision != DECIDE_BUILD) return tactician_decides(plan, turn);
    build(plan, turn);
    return PO_OK;
}

static const po_parameter parameters[] = {TACTICIAN_PARAMETERS("1.3"), {0}};

const po_agent engineer_agent =
    AGENT("engineer", parameters, engineer_plan, configure, decide,
          "draws its build from a mix for its budget and the ring, and fights like tactician");
