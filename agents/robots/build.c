/* The way that all agents build: features from a list, and the rest by weights. */
#include "agents.h"

void read_blueprint(blueprint *plan, const po_agent_setup *setup) {
    static const char *const attributes[] = {"durability", "offense", "defense", "maneuver"};
    plan->rules = setup->rules;
    plan->feature_count = po_length(setup->values, "features");
    for (int i = 0; i < plan->feature_count; i++)
        plan->features[i] = plan->rules->feature_in_row[po_item(setup->values, "features", i)];
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++)
        plan->weight[attribute] = po_int(setup->values, attributes[attribute]);
}

/* Returns the points that are left. */
PO_INLINE po_wide buy_features(const blueprint *plan, const po_turn *turn, long v) {
    const po_wide set_aside = po_all(least_durability(plan->rules));
    po_wide left = po_seen(turn, SEE_POINTS, 0)[v];
    for (int feature = 0; feature < FEATURES; feature++) turn->move[feature][v] = po_all(0);
    for (int i = 0; i < plan->feature_count; i++) {
        const int feature = plan->features[i];
        if (turn->ask->facts[SEE_GRANTED] >> feature & 1) continue;
        const po_wide cost = po_all(plan->rules->cost[feature]);
        const po_mask buys = left - cost >= set_aside;
        turn->move[feature][v] = buys & 1;
        left -= cost & buys;
    }
    return left;
}

void build_robot(const blueprint *plan, const po_turn *turn) {
    const int *weight = plan->weight;
    const po_wide sum =
        po_all(weight[DURABILITY] + weight[OFFENSE] + weight[DEFENSE] + weight[MANEUVER]);
    const po_wide least = po_all(least_durability(plan->rules));
    po_column *spent = turn->move + FIRST_ATTRIBUTE_FIELD;
    PO_EACH (v, turn) {
        const po_wide left = buy_features(plan, turn, v);
        const po_wide offense = po_divide(left * po_all(weight[OFFENSE]), sum),
                      defense = po_divide(left * po_all(weight[DEFENSE]), sum),
                      maneuver = po_divide(left * po_all(weight[MANEUVER]), sum);
        const po_wide durability = left - offense - defense - maneuver;

        /* A robot without HP takes a point from its first largest attribute. */
        const po_mask frail = durability < least;
        const po_mask from_offense = frail & (offense >= po_max(defense, maneuver));
        const po_mask from_defense = frail & ~from_offense & (defense >= maneuver);
        spent[DURABILITY][v] = durability - frail;
        spent[OFFENSE][v] = offense + from_offense;
        spent[DEFENSE][v] = defense + from_defense;
        spent[MANEUVER][v] = maneuver + (frail & ~from_offense & ~from_defense);
    }
}
