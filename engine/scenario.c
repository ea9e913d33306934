#include "engine/scenario.h"

#include "engine/agent_spec.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 4096, MOST_NOTES = 1024 };

static po_status configure_strategy(po_strategy *strategy, const po_agent_spec *spec,
                                    po_error *error) {
    const po_scenario *scenario = strategy->scenario;
    PO_TRY(scenario->library->find_agent(scenario->library, spec->name, &strategy->code, error));
    const po_agent *agent = strategy->code.by_isa[PO_ISA_SCALAR];

    char owner[160];
    (void)snprintf(owner, sizeof owner, "agent %s", agent->name);
    PO_TRY(po_values_create(&(po_values_request){owner, agent->parameters, spec->settings,
                                                 spec->setting_count, scenario->values,
                                                 scenario->files},
                            &strategy->values, error));
    strategy->spec = po_agent_spec_write(spec->name, spec->settings, spec->setting_count);
    strategy->plan = calloc(1, agent->plan_size + 1);
    if (!strategy->spec || !strategy->plan) return PO_FAIL(error, "out of memory");

    po_agent_setup *setup = &strategy->setup;
    *setup = (po_agent_setup){.values = strategy->values,
                              .game = scenario->values,
                              .schema = &scenario->schema,
                              .rules = scenario->rules};
    if (agent->configure) PO_TRY(agent->configure(strategy->plan, setup, error));
    for (int i = 0; po_values_warning(strategy->values, i); i++)
        po_values_warn(scenario->values, "%s", po_values_warning(strategy->values, i));
    const po_agent_traits traits = po_agent_traits_of(agent);
    strategy->takes_any_width = traits.any_width && !setup->notes;
    strategy->samples_games = traits.samples_games;
    strategy->counts_laps = traits.counts_laps && traits.counts_laps(strategy->plan);
    for (int decision = 0; decision < PO_MAX_DECISIONS; decision++)
        if (setup->draws[decision] < 0 || setup->draws[decision] > MOST_DRAWS || setup->notes < 0 ||
            setup->notes > MOST_NOTES)
            return PO_REFUSE(error, "%s may declare up to %d draws a decision and %d notes", owner,
                             MOST_DRAWS, MOST_NOTES);
    return PO_OK;
}

po_status po_strategy_create(const po_scenario *scenario, const char *spec, po_strategy **strategy,
                             po_error *error) {
    po_agent_spec parsed;
    PO_TRY(po_agent_spec_parse(spec, &parsed, error));
    po_strategy *made = calloc(1, sizeof *made);
    if (made) made->scenario = scenario;
    po_status status =
        made ? configure_strategy(made, &parsed, error) : PO_FAIL(error, "out of memory");
    po_agent_spec_release(&parsed);
    if (status == PO_OK)
        *strategy = made;
    else
        po_strategy_free(made);
    return status;
}

void po_strategy_free(po_strategy *strategy) {
    if (!strategy) return;
    const po_agent *agent = strategy->code.by_isa[PO_ISA_SCALAR];
    if (strategy->plan && agent->release) agent->release(strategy->plan);
    free(strategy->plan);
    free(strategy->spec);
    po_values_free(strategy->values);
    free(strategy);
}

static const char *spec_for(const po_scenario *scenario, const po_recipe *recipe, int seat) {
    if (recipe->agents[seat]) return recipe->agents[seat];
    return recipe->other_agents ? recipe->other_agents : scenario->library->default_agent;
}

static po_status seat_agents(po_scenario *scenario, const po_recipe *recipe, po_error *error) {
    int seats = scenario->schema.layout.seats;
    for (int seat = seats; seat < PO_MAX_SEATS; seat++)
        if (recipe->agents[seat])
            return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d", seat + 1,
                             seats);
    for (int seat = 0; seat < seats; seat++) {
        const char *spec = spec_for(scenario, recipe, seat);
        int twin = 0;
        while (strcmp(spec_for(scenario, recipe, twin), spec) != 0) twin++;
        if (twin < seat)
            scenario->seats[seat] = scenario->seats[twin];
        else
            PO_TRY(po_strategy_create(scenario, spec, &scenario->seats[seat], error));
    }
    return PO_OK;
}

static po_status configure_scenario(po_scenario *scenario, const po_recipe *recipe,
                                    po_error *error) {
    const po_game *game = scenario->game;
    PO_TRY(po_values_create(&(po_values_request){game->name, game->parameters, recipe->settings,
                                                 recipe->setting_count, NULL, recipe->files},
                            &scenario->values, error));
    scenario->rules = calloc(1, game->rules_size + 1);
    if (!scenario->rules) return PO_FAIL(error, "out of memory");
    po_schema_begin(&scenario->schema, game, recipe->grants, recipe->grant_count);
    PO_TRY(game->configure(scenario->rules, scenario->values, &scenario->schema, error));
    if (recipe->payoff) po_declare_payoff(&scenario->schema, recipe->payoff);
    PO_TRY(po_schema_finish(&scenario->schema, error));
    scenario->schema.lists_moves = scenario->library->name_move != NULL;
    PO_TRY(po_bans_resolve(&scenario->schema, recipe->bans, recipe->ban_count, &scenario->bans,
                           &scenario->ban_count, error));
    return seat_agents(scenario, recipe, error);
}

/* A stored result may be compared with a second game, which does not have that agent. */
static void keep_stored_default(po_library *library, const char *agent) {
    po_agent_code code;
    po_error ignored;
    if (agent && library->find_agent(library, agent, &code, &ignored) == PO_OK)
        library->default_agent = agent;
}

po_status po_scenario_assemble(po_library *library, const po_recipe *recipe, po_scenario **scenario,
                               po_error *error) {
    po_scenario *made = calloc(1, sizeof *made);
    if (!made) {
        library->release(library);
        return PO_FAIL(error, "out of memory");
    }
    made->library = library;
    library->scenario = made;
    keep_stored_default(library, recipe->default_agent);
    made->game = library->game.by_isa[PO_ISA_SCALAR];
    made->files = recipe->files;
    made->watch = recipe->watch;
    made->lenders = recipe->lenders;
    made->compiler = recipe->compiler;
    po_status status = configure_scenario(made, recipe, error);
    made->files = NULL;
    made->watch = (po_watch){0};
    made->lenders = (po_lenders){0};
    if (status == PO_OK)
        *scenario = made;
    else
        po_scenario_free(made);
    return status;
}

void po_scenario_free(po_scenario *scenario) {
    if (!scenario) return;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
        po_strategy *strategy = scenario->seats[seat];
        for (int twin = seat; twin < PO_MAX_SEATS; twin++)
            if (scenario->seats[twin] == strategy) scenario->seats[twin] = NULL;
        po_strategy_free(strategy);
    }
    if (scenario->rules && scenario->game->release) scenario->game->release(scenario->rules);
    free(scenario->rules);
    free(scenario->label);
    po_schema_release(&scenario->schema);
    po_values_free(scenario->values);
    scenario->library->release(scenario->library);
    free(scenario);
}

po_isa po_playable_isa(const po_scenario *scenario, po_strategy *const *seats, po_isa wanted) {
    const po_game *game = scenario->library->game.by_isa[wanted];
    if (!game || game->open) return PO_ISA_SCALAR;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++) {
        const po_agent *agent = seats[seat]->code.by_isa[wanted];
        if (!agent || (agent->open && !seats[seat]->takes_any_width)) return PO_ISA_SCALAR;
    }
    return wanted;
}
