/* Building by a blueprint: features from a list, and the rest by weights. */
#include "agents.h"

#include <stdio.h>

typedef struct {
    char text[32];
} key;

static key key_of(const char *prefix, const char *name) {
    key joined;
    (void)snprintf(joined.text, sizeof joined.text, "%s%s", prefix, name);
    return joined;
}

void read_blueprint(blueprint *plan, const po_agent_setup *setup, const char *prefix) {
    static const char *const attributes[] = {"durability", "offense", "defense", "maneuver"};
    const po_values *values = setup->values;
    const key features = key_of(prefix, "features"), reserve = key_of(prefix, "reserve");
    plan->rules = setup->rules;
    plan->feature_count = po_length(values, features.text);
    for (int i = 0; i < plan->feature_count; i++)
        plan->features[i] = plan->rules->feature_in_row[po_item(values, features.text, i)];
    plan->reserve = po_int(values, reserve.text);
    if (plan->reserve < least_durability(plan->rules))
        plan->reserve = least_durability(plan->rules);
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        const key weight = key_of(prefix, attributes[attribute]);
        plan->weight[attribute] = po_int(values, weight.text);
    }
}

/* Returns the points that are left. */
PO_INLINE po_wide buy_features(const blueprint *plan, const po_turn *turn, long v,
                               po_column *move) {
    po_wide left = po_seen(turn, SEE_POINTS, 0)[v];
    for (int feature = 0; feature < FEATURES; feature++) move[feature][v] = po_all(0);
    for (int i = 0; i < plan->feature_count; i++) {
        const int feature = plan->features[i];
        if (turn->ask->facts[SEE_GRANTED] >> feature & 1) continue;
        const po_wide cost = po_all(plan->rules->cost[feature]);
        const po_mask buys = left - cost >= po_all(plan->reserve);
        move[feature][v] = po_one_if(buys);
        po_subtract_if(&left, cost, buys);
    }
    return left;
}

static void spend_points(const blueprint *plan, const po_turn *turn, po_column *move) {
    po_wide weight[ATTRIBUTES];
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++)
        weight[attribute] = po_all(plan->weight[attribute]);
    const weights w = weights_of(weight);
    PO_EACH (v, turn) share_points(plan->rules, buy_features(plan, turn, v, move), &w, move, v);
}

void build_robot(const blueprint *plan, const po_turn *turn) {
    spend_points(plan, turn, turn->move);
}

void rebuild_for_spikes(const blueprint *plan, const po_turn *turn) {
    const po_wide *ring = po_seen(turn, SEE_RING, 0);
    po_column second[BUILD_FIELDS];
    spend_points(plan, turn, second);
    for (int field = 0; field < BUILD_FIELDS; field++)
        PO_EACH (v, turn)
            turn->move[field][v] =
                po_select(ring[v] == (po_lane)RING_SPIKES, second[field][v], turn->move[field][v]);
}
