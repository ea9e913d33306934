#include "catalog/catalog.h"

#include "catalog/builtins.h"
#include "engine/names.h"
#include <playout/module.h>
#include <stdlib.h>

extern const po_builds po_random_16, po_random_32;

enum { MOST_AGENTS = 64 };

typedef struct {
    po_library library;
    po_agent_code agents[MOST_AGENTS];
    int agent_count;
} shelf;

static const po_module *one_lane(const po_builds *builds) {
    return builds->by_isa[PO_ISA_SCALAR];
}

static void shelve_game(shelf *to, const po_builds *builds) {
    to->library.game.lane_bits = one_lane(builds)->lane_bits;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
        const po_module *module = builds->by_isa[isa];
        to->library.game.by_isa[isa] = module ? module->game : NULL;
    }
}

static void shelve_agents(shelf *to, const po_builds *builds) {
    const po_agent *const *agents = one_lane(builds)->agents;
    for (int number = 0; agents && agents[number] && to->agent_count < MOST_AGENTS; number++) {
        po_agent_code *code = &to->agents[to->agent_count++];
        for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
            const po_module *module = builds->by_isa[isa];
            code->by_isa[isa] = module ? module->agents[number] : NULL;
        }
    }
}

static void shelve_agents_for_any_game(shelf *to) {
    shelve_agents(to, to->library.game.lane_bits == 16 ? &po_random_16 : &po_random_32);
}

static po_status find_agent(po_library *library, const char *name, po_agent_code *code,
                            po_error *error) {
    const shelf *from = (const shelf *)library;
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < from->agent_count; i++) {
        const char *known = from->agents[i].by_isa[PO_ISA_SCALAR]->name;
        po_suggestion_add(&suggestion, known);
        if (!po_same_name(name, known)) continue;
        *code = from->agents[i];
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "agent", library->game.by_isa[PO_ISA_SCALAR]->name,
                             error);
}

static po_status shelve_builtin(shelf *to, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (const po_builtin *builtin = po_builtins; builtin->game; builtin++) {
        const char *known = one_lane(builtin->game)->game->name;
        po_suggestion_add(&suggestion, known);
        if (!po_same_name(name, known)) continue;
        shelve_game(to, builtin->game);
        shelve_agents(to, builtin->agents);
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "game", NULL, error);
}

static void release(po_library *library) {
    free(library);
}

po_status po_catalog_build(const po_recipe *recipe, po_scenario **scenario, po_error *error) {
    shelf *own = calloc(1, sizeof *own);
    if (!own) return PO_FAIL(error, "out of memory");
    own->library.find_agent = find_agent;
    own->library.release = release;
    po_status status = shelve_builtin(own, recipe->game, error);
    if (status != PO_OK) {
        release(&own->library);
        return status;
    }
    shelve_agents_for_any_game(own);
    own->library.default_agent = own->agents[0].by_isa[PO_ISA_SCALAR]->name;
    return po_scenario_assemble(&own->library, recipe, scenario, error);
}

const po_game *po_catalog_game(int number) {
    for (const po_builtin *builtin = po_builtins; builtin->game; builtin++)
        if (builtin - po_builtins == number) return one_lane(builtin->game)->game;
    return NULL;
}

const po_agent *po_catalog_agent(const po_scenario *scenario, int number) {
    const shelf *from = (const shelf *)scenario->library;
    return number < from->agent_count ? from->agents[number].by_isa[PO_ISA_SCALAR] : NULL;
}
