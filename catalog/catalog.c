#include "catalog/catalog.h"

#include "agents/mcts/mcts.h"
#include "agents/optimal/optimal.h"
#include "agents/policy/policy.h"
#include "agents/rollout/rollout.h"
#include "catalog/plugin.h"
#include "engine/names.h"
#include "scripting/host.h"
#include <glib.h>
#include <playout/module.h>
#include <string.h>
#include <strings.h>

extern const po_builds po_random_16, po_random_32;

enum { MOST_AGENTS = 64 };

/* An agent that was named by its path. */
typedef struct {
    po_agent *script, *policy; /* one of these three */
    po_plugin *plugin;
    po_agent_code code;
} loaded_agent;

/* One game, and the agents that can play it. */
typedef struct {
    po_library library;
    po_game *script;    /* if the game is one */
    po_plugin *plugin;  /* likewise */
    GHashTable *loaded; /* loaded_agents by name */
    po_agent_code agents[MOST_AGENTS];
    int agent_count;
    const po_agent *const *guests;
} catalog;

static bool ends_in(const char *name, const char *extension) {
    size_t length = strlen(name), tail = strlen(extension);
    return length >= tail && strcasecmp(name + length - tail, extension) == 0;
}

static const po_module *one_lane(const po_builds *builds) {
    return builds->by_isa[PO_ISA_SCALAR];
}

static void add_game(catalog *to, const po_builds *builds) {
    to->library.game.lane_bits = one_lane(builds)->lane_bits;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
        const po_module *module = builds->by_isa[isa];
        to->library.game.by_isa[isa] = module ? module->game : NULL;
    }
}

static po_agent_code module_code(const po_builds *builds, int number) {
    po_agent_code code;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
        const po_module *module = builds->by_isa[isa];
        code.by_isa[isa] = module ? module->agents[number] : NULL;
    }
    return code;
}

/* The code of an agent that is compiled once. With `any_width` it answers a batch lane by lane. */
static po_agent_code single_code(const po_agent *agent, bool any_width) {
    po_agent_code code;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        code.by_isa[isa] = any_width || isa == PO_ISA_SCALAR ? agent : NULL;
    return code;
}

static void add_agent(catalog *to, po_agent_code code) {
    if (to->agent_count < MOST_AGENTS) to->agents[to->agent_count++] = code;
}

static void add_agents(catalog *to, const po_builds *builds) {
    const po_agent *const *agents = one_lane(builds)->agents;
    for (int number = 0; agents && agents[number]; number++)
        add_agent(to, module_code(builds, number));
}

static void add_agents_for_any_game(catalog *to) {
    add_agents(to, to->library.game.lane_bits == 16 ? &po_random_16 : &po_random_32);
    add_agent(to, single_code(&po_rollout_agent, false));
    add_agent(to, single_code(&po_optimal_agent, !to->library.game.by_isa[PO_ISA_SCALAR]->key));
    add_agent(to, single_code(&po_mcts_agent, false));
}

/* The agents that a game's script declares come first. All NULL past the last. */
static po_agent_code agent_numbered(const catalog *from, int number) {
    int scripted = 0;
    while (from->script && po_lua_game_agent(from->script, scripted)) scripted++;
    if (number < scripted) return single_code(po_lua_game_agent(from->script, number), true);
    number -= scripted;
    return number < from->agent_count ? from->agents[number] : (po_agent_code){0};
}

/* The length of the path in FILE.so or FILE.so/AGENT; 0 for any other name. */
static size_t plugin_path_length(const char *name) {
    if (ends_in(name, ".so")) return strlen(name);
    const char *slash = strrchr(name, '/');
    return slash && slash - name > 3 && strncmp(slash - 3, ".so", 3) == 0 ? (size_t)(slash - name)
                                                                          : 0;
}

static po_status check_agents_fit(const catalog *own, const char *path, const po_plugin *plugin,
                                  po_error *error) {
    const po_module *module = one_lane(&plugin->builds);
    const po_game_code *game = &own->library.game;
    const char *name = game->by_isa[PO_ISA_SCALAR]->name;
    if (!module->agents[0]) return PO_REFUSE(error, "%s holds no agent", path);
    if (module->game && (!own->plugin || own->plugin->handle != plugin->handle))
        return PO_REFUSE(error, "the agents of %s play only the game in that file", path);
    if (module->agents_for && !po_same_name(module->agents_for, name))
        return PO_REFUSE(error, "the agents of %s play %s, not %s", path, module->agents_for, name);
    if (module->lane_bits != game->lane_bits)
        return PO_REFUSE(error, "%s has %d-bit lanes; to play %s, build it with LANE_BITS %d", path,
                         module->lane_bits, name, game->lane_bits);
    return PO_OK;
}

static po_status load_plugin_agent(const catalog *own, const char *name, loaded_agent *loaded,
                                   po_error *error) {
    g_autofree char *path = g_strndup(name, plugin_path_length(name));
    PO_TRY(po_plugin_load(path, own->library.scenario->files, &loaded->plugin, error));
    PO_TRY(check_agents_fit(own, path, loaded->plugin, error));
    const char *rest = name + strlen(path);
    const po_agent *const *agents = one_lane(&loaded->plugin->builds)->agents;
    po_suggestion suggestion = {.typed = *rest ? rest + 1 : agents[0]->name};
    for (int number = 0; agents[number]; number++) {
        po_suggestion_add(&suggestion, agents[number]->name);
        if (!po_same_name(suggestion.typed, agents[number]->name)) continue;
        loaded->code = module_code(&loaded->plugin->builds, number);
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "agent", path, error);
}

static po_status load_named(const catalog *own, const char *name, loaded_agent *loaded,
                            po_error *error) {
    const po_scenario *scenario = own->library.scenario;
    if (po_names_policy(name)) {
        PO_TRY(po_policy_agent_load(name, scenario, &loaded->policy, error));
        loaded->code = single_code(loaded->policy, false);
        return PO_OK;
    }
    if (!ends_in(name, ".lua")) return load_plugin_agent(own, name, loaded, error);
    const po_lua_loader loader = {scenario->files, scenario->compiler, po_native_backend()};
    PO_TRY(po_lua_agent_load(name, loader, scenario, &loaded->script, error));
    loaded->code = single_code(loaded->script, true);
    return PO_OK;
}

static void free_loaded(void *memory) {
    loaded_agent *loaded = memory;
    if (loaded->script) po_lua_agent_free(loaded->script);
    po_policy_agent_free(loaded->policy);
    po_plugin_free(loaded->plugin);
    g_free(loaded);
}

static po_status load_agent(catalog *to, const char *name, po_agent_code *code, po_error *error) {
    loaded_agent *loaded = g_hash_table_lookup(to->loaded, name);
    if (!loaded) {
        loaded = g_new0(loaded_agent, 1);
        po_status status = load_named(to, name, loaded, error);
        if (status != PO_OK) {
            free_loaded(loaded);
            return status;
        }
        g_hash_table_insert(to->loaded, g_strdup(name), loaded);
    }
    *code = loaded->code;
    return PO_OK;
}

/* For a script that was named without its ending. */
static void suggest_script(po_suggestion *suggestion) {
    g_autofree char *script = g_strconcat(suggestion->typed, ".lua", NULL);
    if (g_file_test(script, G_FILE_TEST_IS_REGULAR))
        g_strlcpy(suggestion->nearest, script, sizeof suggestion->nearest);
}

static po_status find_agent(po_library *library, const char *name, po_agent_code *code,
                            po_error *error) {
    catalog *from = (catalog *)library;
    for (const po_agent *const *guest = from->guests; guest && *guest; guest++) {
        if (strcmp(name, (*guest)->name) != 0) continue;
        *code = single_code(*guest, true);
        return PO_OK;
    }
    if (ends_in(name, ".lua") || po_names_policy(name) || plugin_path_length(name) > 0)
        return load_agent(from, name, code, error);
    for (int i = 0; (*code = agent_numbered(from, i)).by_isa[PO_ISA_SCALAR]; i++)
        if (po_same_name(name, code->by_isa[PO_ISA_SCALAR]->name)) return PO_OK;
    /* Only now, as a search builds thousands of scenarios, and suggesting is slow. */
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; agent_numbered(from, i).by_isa[PO_ISA_SCALAR]; i++)
        po_suggestion_add(&suggestion, agent_numbered(from, i).by_isa[PO_ISA_SCALAR]->name);
    suggest_script(&suggestion);
    return po_refuse_unknown(&suggestion, "agent", library->game.by_isa[PO_ISA_SCALAR]->name,
                             error);
}

static po_status add_builtin(catalog *to, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (const po_builtin *builtin = po_builtins; builtin->game; builtin++) {
        const char *known = one_lane(builtin->game)->game->name;
        po_suggestion_add(&suggestion, known);
        if (!po_same_name(name, known)) continue;
        add_game(to, builtin->game);
        add_agents(to, builtin->agents);
        return PO_OK;
    }
    if (ends_in(name, ".yaml") || ends_in(name, ".yml"))
        return PO_REFUSE(error, "%s is a study, not a game; run it with 'playout study'", name);
    suggest_script(&suggestion);
    if (strpbrk(name, "./") && !ends_in(suggestion.nearest, ".lua"))
        return PO_REFUSE(error,
                         "unknown game '%s': a game's file is a .lua script, or the .so that is "
                         "built from its C source",
                         name);
    return po_refuse_unknown(&suggestion, "game", NULL, error);
}

static po_status add_script(catalog *to, const po_recipe *recipe, po_error *error) {
    const po_lua_loader loader = {recipe->files, recipe->compiler, po_native_backend()};
    PO_TRY(po_lua_game_load(recipe->game, loader, &to->script, error));
    to->library.game = (po_game_code){.by_isa[PO_ISA_SCALAR] = to->script, .lane_bits = 32};
    to->library.hidden_advice =
        "; say how to deal the unseen cards anew with on_redraw(function(seat) ... end) in play(), "
        "or train a player with 'playout learn'";
    to->library.replays_history = true;
    to->library.name_move = po_native_name_move;
    to->library.names_position = !po_lua_game_merges_itself(to->script);
    to->library.size_advice =
        to->library.names_position
            ? "; equal positions merge only where the script calls position(...)"
            : "; positions merge only if all their variables are equal, unless the script names "
              "those that matter with position(...)";
    return PO_OK;
}

static po_status add_plugin(catalog *to, const po_recipe *recipe, po_error *error) {
    PO_TRY(po_plugin_load(recipe->game, recipe->files, &to->plugin, error));
    if (!one_lane(&to->plugin->builds)->game)
        return PO_REFUSE(error, "%s holds no game; name its agents with --agent", recipe->game);
    add_game(to, &to->plugin->builds);
    add_agents(to, &to->plugin->builds);
    return PO_OK;
}

static void release(po_library *library) {
    catalog *own = (catalog *)library;
    g_hash_table_unref(own->loaded);
    po_lua_game_free(own->script);
    po_plugin_free(own->plugin);
    g_free(library);
}

po_status po_catalog_build(const po_recipe *recipe, po_scenario **scenario, po_error *error) {
    catalog *own = g_new0(catalog, 1);
    own->library.find_agent = find_agent;
    own->library.release = release;
    own->guests = recipe->guests;
    own->loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_loaded);
    po_status status = ends_in(recipe->game, ".lua")  ? add_script(own, recipe, error)
                       : ends_in(recipe->game, ".so") ? add_plugin(own, recipe, error)
                                                      : add_builtin(own, recipe->game, error);
    if (status != PO_OK) {
        release(&own->library);
        return status;
    }
    add_agents_for_any_game(own);
    own->library.default_agent = agent_numbered(own, 0).by_isa[PO_ISA_SCALAR]->name;
    return po_scenario_assemble(&own->library, recipe, scenario, error);
}

const po_game *po_catalog_game(int number) {
    for (const po_builtin *builtin = po_builtins; builtin->game; builtin++)
        if (builtin - po_builtins == number) return one_lane(builtin->game)->game;
    return NULL;
}

const po_agent *po_catalog_agent(const po_scenario *scenario, int number) {
    return agent_numbered((const catalog *)scenario->library, number).by_isa[PO_ISA_SCALAR];
}
