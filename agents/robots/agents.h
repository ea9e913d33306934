#ifndef AGENTS_ROBOTS_AGENTS_H
#define AGENTS_ROBOTS_AGENTS_H

#include "engine/games/robots/view.h"
#include <playout/agent.h>

extern const po_agent brawler_agent, flailer_agent;

/* How an agent spends its budget. */
typedef struct {
    const robots_rules *rules;
    int features[FEATURES], feature_count;
    int weight[ATTRIBUTES];
} blueprint;

enum { MOST_WEIGHT = 100 };

#define FEATURES_PARAMETER(name, preset, text)                                                \
    {                                                                                         \
        name, PO_NAMES, preset, .most = FEATURES, .of = "features", .arrangement = PO_SUBSET, \
                                .help = (text)                                                \
    }

#define WEIGHT_PARAMETER(name, preset) \
    { name, PO_INT, #preset, 0, MOST_WEIGHT, .help = "its share of the points that features leave" }

#define BUILD_PARAMETERS(features, durability, offense, defense, maneuver)                 \
    FEATURES_PARAMETER("features", features, "bought in this order, if the points allow"), \
        WEIGHT_PARAMETER("durability", durability), WEIGHT_PARAMETER("offense", offense),  \
        WEIGHT_PARAMETER("defense", defense), WEIGHT_PARAMETER("maneuver", maneuver)

void read_blueprint(blueprint *plan, const po_agent_setup *setup);
void build_robot(const blueprint *plan, const po_turn *turn);

#endif
