#include "catalog/catalog.h"

#include "agents/optimal/optimal.h"
#include "agents/rollout/rollout.h"
#include "catalog/builtins.h"
#include "catalog/lua/host.h"
#include "engine/names.h"
#include <playout/module.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const po_builds po_random_16, po_random_32;

enum { MOST_AGENTS = 64 };

/* An agent that was named by its path. */
typedef struct loaded_agent {
    struct loaded_agent *next;
    po_agent *script;
} loaded_agent;

typedef struct {
    po_library library;
    po_game *script; /* if the game is one */
    loaded_agent *loaded;
    po_agent_code agents[MOST_AGENTS];
    int agent_count;
} shelf;

static bool ends_in(const char *name, const char *extension) {
    size_t length = strlen(name), tail = strlen(extension);
    return length >= tail && strcasecmp(name + length - tail, extension) == 0;
}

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

static void shelve_single_build(shelf *to, const po_agent *agent, bool any_width) {
    if (to->agent_count == MOST_AGENTS) return;
    po_agent_code *code = &to->agents[to->agent_count++];
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        code->by_isa[isa] = any_width || isa == PO_ISA_SCALAR ? agent : NULL;
}

static void shelve_agents_for_any_game(shelf *to) {
    shelve_agents(to, to->library.game.lane_bits == 16 ? &po_random_16 : &po_random_32);
    shelve_single_build(to, &po_rollout_agent, false);
    shelve_single_build(to, &po_optimal_agent, !to->library.game.by_isa[PO_ISA_SCALAR]->key);
}

/* A script's agent is compiled once, and answers any batch lane by lane. */
static po_agent_code script_code(const po_agent *agent) {
    po_agent_code code;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) code.by_isa[isa] = agent;
    return code;
}

/* The agents that a game's script declares come first. All NULL past the last. */
static po_agent_code agent_numbered(const shelf *from, int number) {
    int scripted = 0;
    while (from->script && po_lua_game_agent(from->script, scripted)) scripted++;
    if (number < scripted) return script_code(po_lua_game_agent(from->script, number));
    number -= scripted;
    return number < from->agent_count ? from->agents[number] : (po_agent_code){0};
}

static po_status load_agent(shelf *to, const char *path, po_agent_code *code, po_error *error) {
    const loaded_agent *found = to->loaded;
    while (found && strcmp(found->script->name, path) != 0) found = found->next;
    if (!found) {
        loaded_agent *loaded = calloc(1, sizeof *loaded);
        if (!loaded) return PO_FAIL(error, "out of memory");
        po_status status = po_lua_agent_load(path, to->library.scenario, &loaded->script, error);
        if (status != PO_OK) {
            free(loaded);
            return status;
        }
        loaded->next = to->loaded;
        found = to->loaded = loaded;
    }
    *code = script_code(found->script);
    return PO_OK;
}

static po_status find_agent(po_library *library, const char *name, po_agent_code *code,
                            po_error *error) {
    shelf *from = (shelf *)library;
    if (ends_in(name, ".lua")) return load_agent(from, name, code, error);
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; agent_numbered(from, i).by_isa[PO_ISA_SCALAR]; i++) {
        const char *known = agent_numbered(from, i).by_isa[PO_ISA_SCALAR]->name;
        po_suggestion_add(&suggestion, known);
        if (!po_same_name(name, known)) continue;
        *code = agent_numbered(from, i);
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

static po_status shelve_script(shelf *to, const po_recipe *recipe, po_error *error) {
    PO_TRY(po_lua_game_load(recipe->game, recipe->files, &to->script, error));
    to->library.game = (po_game_code){.by_isa[PO_ISA_SCALAR] = to->script, .lane_bits = 32};
    to->library.hidden_advice = "; if it hides nothing, say so with game{ hidden = false }";
    to->library.size_advice = "; equal positions merge only where the script calls position(...)";
    return PO_OK;
}

static void release(po_library *library) {
    shelf *own = (shelf *)library;
    while (own->loaded) {
        loaded_agent *loaded = own->loaded;
        own->loaded = loaded->next;
        po_lua_agent_free(loaded->script);
        free(loaded);
    }
    po_lua_game_free(own->script);
    free(library);
}

po_status po_catalog_build(const po_recipe *recipe, po_scenario **scenario, po_error *error) {
    shelf *own = calloc(1, sizeof *own);
    if (!own) return PO_FAIL(error, "out of memory");
    own->library.find_agent = find_agent;
    own->library.release = release;
    po_status status = ends_in(recipe->game, ".lua") ? shelve_script(own, recipe, error)
                                                     : shelve_builtin(own, recipe->game, error);
    if (status != PO_OK) {
        release(&own->library);
        return status;
    }
    shelve_agents_for_any_game(own);
    own->library.default_agent = agent_numbered(own, 0).by_isa[PO_ISA_SCALAR]->name;
    return po_scenario_assemble(&own->library, recipe, scenario, error);
}

const po_game *po_catalog_game(int number) {
    for (const po_builtin *builtin = po_builtins; builtin->game; builtin++)
        if (builtin - po_builtins == number) return one_lane(builtin->game)->game;
    return NULL;
}

const po_agent *po_catalog_agent(const po_scenario *scenario, int number) {
    return agent_numbered((const shelf *)scenario->library, number).by_isa[PO_ISA_SCALAR];
}
