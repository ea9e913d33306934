/* Reads the parameters that the strategies share, and works out the odds of an attack. */
#include "tactics.h"

#include <math.h>

void read_strategy(strategy *plan, const po_agent_setup *setup) {
    const robots_rules *rules = plan->rules = setup->rules;
    read_blueprint(&plan->build, setup, "");
    plan->has_spikes_build = po_is_set(setup->values, "spikes_durability") &&
                             (rules->ring == RING_SPIKES || rules->ring == RING_RANDOM);
    if (plan->has_spikes_build) read_blueprint(&plan->spikes_build, setup, "spikes_");

    int ways[2 * MOST_SIDES] = {0};
    const double pairs = rules->attack_die * rules->dodge_die;
    plan->lowest_lead = 1 - rules->dodge_die;
    plan->leads = rules->attack_die + rules->dodge_die - 1;
    for (int attack = 1; attack <= rules->attack_die; attack++)
        for (int dodge = 1; dodge <= rules->dodge_die; dodge++)
            ways[attack - dodge - plan->lowest_lead]++;
    for (int k = plan->leads - 1, excess = 0; k >= 0; k--) {
        plan->excess[0][k] = (uint8_t)excess;
        plan->excess[1][k] = (uint8_t)(excess >> 8);
        plan->certainty += (int)lround(256 * ways[k] / pairs);
        excess += plan->certainty;
    }
}

void build_by_strategy(const strategy *plan, const po_turn *turn) {
    build_robot(&plan->build, turn);
    if (plan->has_spikes_build) rebuild_for_spikes(&plan->spikes_build, turn);
}

int read_factor(const po_agent_setup *setup, const char *name) {
    return (int)lround(po_real(setup->values, name) * FACTOR_OF_1);
}
