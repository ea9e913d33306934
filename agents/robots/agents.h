/* The agents of Robots, and the one way in which they all build. */
#ifndef AGENTS_ROBOTS_AGENTS_H
#define AGENTS_ROBOTS_AGENTS_H

#include "agents/builtin.h"
#include "games/robots/view.h"

extern const po_agent tactician_agent, kiter_agent, trapper_agent, bomber_agent, camper_agent;
extern const po_agent engineer_agent, brawler_agent, flailer_agent;

/* How an agent spends its budget. */
typedef struct {
    const robots_rules *rules;
    int features[FEATURES], feature_count;
    int reserve; /* the points that a feature must leave */
    int weight[ATTRIBUTES];
} blueprint;

/* A weight times any budget must fit a lane. */
enum { MOST_WEIGHT = 100 };

/* clang-format off */
#define WEIGHT_PARAMETER(name, preset, when) \
    {name, PO_INT, #preset, 0, MOST_WEIGHT, .help = when "its share of the points after features"}

#define BLUEPRINT_PARAMETERS(prefix, when, features, durability, offense, defense, maneuver) \
    {prefix "features", PO_NAMES, features, .most = FEATURES, .of = "features", \
     .arrangement = PO_SUBSET, .help = when "bought in this order, if the points allow"}, \
    WEIGHT_PARAMETER(prefix "durability", durability, when), \
    WEIGHT_PARAMETER(prefix "offense", offense, when), \
    WEIGHT_PARAMETER(prefix "defense", defense, when), \
    WEIGHT_PARAMETER(prefix "maneuver", maneuver, when)

#define BUILD_PARAMETERS(...) BLUEPRINT_PARAMETERS("", "", __VA_ARGS__)
#define SPIKES_BUILD_PARAMETERS(...) BLUEPRINT_PARAMETERS("spikes_", "on spikes: ", __VA_ARGS__)

#define RESERVE_PARAMETER(name, preset) \
    {name, PO_INT, #preset, 0, 40, .help = "a feature is skipped unless it leaves this many points"}
/* clang-format on */

/* Weights by attribute, with what it takes to divide by their sum. */
typedef struct {
    po_wide of[ATTRIBUTES], sum, reciprocal;
} weights;

PO_INLINE weights weights_of(const po_wide *of) {
    const po_wide sum =
        po_max(of[DURABILITY] + of[OFFENSE] + of[DEFENSE] + of[MANEUVER], po_all(1));
    return (weights){{of[0], of[1], of[2], of[3]}, sum, po_divide(po_all(PO_LANE_MAX), sum)};
}

/* Rounded down. The product with the reciprocal is right, or 1 short. */
PO_INLINE po_wide share_of(po_wide points, const weights *w, int attribute) {
    const po_wide weighted = points * w->of[attribute];
    po_wide share = po_high_product(weighted + weighted, w->reciprocal);
    po_increment_if(&share, weighted - share * w->sum >= w->sum);
    return share;
}

/* Shares out the points that features leave. Durability takes what rounding leaves over. */
PO_INLINE void share_points(const robots_rules *rules, po_wide left, const weights *w,
                            po_column *move, long v) {
    const po_wide offense = share_of(left, w, OFFENSE), defense = share_of(left, w, DEFENSE),
                  maneuver = share_of(left, w, MANEUVER);
    const po_wide durability = left - offense - defense - maneuver;

    /* A robot without HP takes a point from its first largest attribute. */
    const po_mask frail = durability < po_all(least_durability(rules));
    const po_mask from_offense = frail & (offense >= po_max(defense, maneuver));
    const po_mask from_defense = frail & ~from_offense & (defense >= maneuver);
    po_column *spent = move + FIRST_ATTRIBUTE_FIELD;
    spent[DURABILITY][v] = durability + po_one_if(frail);
    spent[OFFENSE][v] = offense - po_one_if(from_offense);
    spent[DEFENSE][v] = defense - po_one_if(from_defense);
    spent[MANEUVER][v] = maneuver - po_one_if(frail & ~from_offense & ~from_defense);
}

/* Reads the parameters whose names start with `prefix`. */
void read_blueprint(blueprint *plan, const po_agent_setup *setup, const char *prefix);
void build_robot(const blueprint *plan, const po_turn *turn);
/* Builds again, in the games that are played on spikes. */
void rebuild_for_spikes(const blueprint *plan, const po_turn *turn);

#endif
