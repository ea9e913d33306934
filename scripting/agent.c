#include "scripting/host.h"
#include "scripting/rules.h"
#include "scripting/seat.h"
#include "scripting/slips/slips.h"
#include <glib.h>
#include <stdlib.h>

#define DECIDE "decide(decision, see, moves)"

typedef struct {
    const po_lua_agent *agent;
    const po_agent_setup *setup;
} plan;

typedef struct {
    po_lua_agent agent;
    po_lua_source source;
    po_pool pool;
} agent_file;

/* Pushes the agent's decide function. A game's script has been run already. */
static void push_decide(lua_State *lua, const po_lua_agent *agent, const po_values *game) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_LIBRARY);
    po_lua_push_values(lua, game);
    lua_setfield(lua, -2, "rules");
    lua_pop(lua, 1);
    if (!agent->host) {
        po_lua_run_chunk(lua);
        po_lua_push_entry(lua, "decide", "a strategy needs a global function " DECIDE);
        return;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_AGENTS);
    lua_getfield(lua, -1, agent->agent.name);
    lua_pushvalue(lua, -1);
    po_sandbox_of(lua)->declaring = true;
    lua_call(lua, 0, 1);
    po_sandbox_of(lua)->declaring = false;
    if (!lua_isfunction(lua, -1) || lua_iscfunction(lua, -1))
        po_lua_fail_in(lua, -2, "the agent '%s' must return its function " DECIDE,
                       agent->agent.name);
}

typedef struct {
    const po_lua_agent *agent;
    const po_values *game;
} discovery;

static int run_with_defaults(lua_State *lua) {
    const discovery *request = lua_touserdata(lua, 1);
    push_decide(lua, request->agent, request->game);
    return 0;
}

static void take_parameters(po_sandbox *sandbox, po_lua_agent *agent) {
    agent->agent.parameters = sandbox->found->list;
    po_values_free(sandbox->found->trial);
    sandbox->found = NULL;
}

void po_lua_agent_discover(lua_State *lua, po_lua_agent *agent, po_pool *pool,
                           const po_values *game) {
    po_sandbox *sandbox = po_sandbox_of(lua);
    sandbox->found = po_lua_take(lua, pool, sizeof *sandbox->found);
    sandbox->found->pool = pool;
    int top = lua_gettop(lua);
    push_decide(lua, agent, game);
    lua_settop(lua, top);
    take_parameters(sandbox, agent);
}

static int prepare(lua_State *lua) {
    const plan *shared = lua_touserdata(lua, 1);
    if (shared->agent->host) {
        po_lua_use_values(lua, shared->setup->game);
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_AGENTS);
        po_lua_run_chunk(lua);
    }
    po_lua_use_values(lua, shared->setup->values);
    push_decide(lua, shared->agent, shared->setup->game);
    po_lua_make_constant(lua);

    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">u", &function);
    po_lua_seat_of(lua)->arguments = function.nparams >= PO_LUA_WITH_NOTES ? PO_LUA_WITH_NOTES
                                     : function.isvararg || function.nparams == 3 ? 3
                                                                                  : 2;
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_DECIDE);
    po_lua_make_see(lua);
    return 0;
}

static void close_seat(void *worker) {
    po_lua_seat *seat = worker;
    if (!seat) return;
    const po_lua_source *source = seat->sandbox.source;
    po_unit_hand_in(source->unit, &seat->usage);
    if (source->backend) source->backend->close_seat(seat);
    po_sandbox_close(&seat->sandbox);
    g_free(seat->answered);
    g_free(seat);
}

static po_status open_seat(const void *shared, void **worker, po_error *error) {
    const plan *own = shared;
    po_lua_seat *seat = *worker = g_malloc0(sizeof *seat);
    seat->schema = own->setup->schema;
    seat->answered = g_malloc0((size_t)seat->schema->most_fields + 1);
    PO_TRY(own->agent->host ? po_lua_open_game_script(&seat->sandbox, own->agent->host, error)
                            : po_sandbox_open(&seat->sandbox, own->agent->source, error));
    seat->sandbox.draw = po_lua_seat_draw;
    PO_TRY(po_sandbox_call(&seat->sandbox, prepare, (void *)own, error));
    seat->sandbox.span = "one decision";
    return PO_OK;
}

/* A trial with the real values finds their mistakes before any game is played. */
static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    const po_strategy *strategy = po_strategy_of(setup);
    *(plan *)shared = (plan){(const po_lua_agent *)strategy->code.by_isa[PO_ISA_SCALAR], setup};
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = PO_LUA_AGENT_DRAWS;
    void *trial = NULL;
    po_status status = open_seat(shared, &trial, error);
    /* Notes are a Lua table, which cannot follow its lane from stage to stage. */
    setup->notes = status == PO_OK && ((po_lua_seat *)trial)->arguments == PO_LUA_WITH_NOTES;
    close_seat(trial);
    const po_lua_agent *agent = ((const plan *)shared)->agent;
    if (status == PO_OK && !agent->host)
        po_warn_of_leaks(agent->source->program, agent->source->starts, setup->schema,
                         setup->values);
    return status;
}

void po_lua_agent_begin(po_lua_agent *agent, const char *name, const char *help,
                        const po_lua_source *source, const po_lua_rules *host) {
    static const po_agent_traits traits = {.any_width = true};
    *agent = (po_lua_agent){{.size = sizeof(po_agent),
                             .name = name,
                             .help = help,
                             .plan_size = sizeof(plan),
                             .configure = configure,
                             .decide = po_lua_decide,
                             .open = open_seat,
                             .close = close_seat,
                             .slowness = PO_LUA_SLOWNESS,
                             .traits = &traits},
                            source,
                            host};
}

bool po_is_lua_agent(const po_agent *agent) {
    return agent->decide == po_lua_decide;
}

static po_status discover_file(agent_file *file, const po_values *game, po_error *error) {
    po_lua_agent_begin(&file->agent, file->source.path, file->source.help, &file->source, NULL);
    po_lua_parameters found = {.pool = &file->pool};
    po_sandbox sandbox = {.found = &found};
    po_status status = po_sandbox_open(&sandbox, &file->source, error);
    if (status == PO_OK)
        status =
            po_sandbox_call(&sandbox, run_with_defaults, &(discovery){&file->agent, game}, error);
    take_parameters(&sandbox, &file->agent);
    po_sandbox_close(&sandbox);
    return status;
}

po_status po_lua_agent_load(const char *path, po_lua_loader loader, const po_scenario *scenario,
                            po_agent **agent, po_error *error) {
    agent_file *file = g_malloc0(sizeof *file);
    po_status status = po_lua_source_read(&file->source, path, loader, PO_GENERAL, error);
    if (status == PO_OK) status = discover_file(file, scenario->values, error);
    if (status == PO_OK)
        *agent = &file->agent.agent;
    else
        po_lua_agent_free(&file->agent.agent);
    return status;
}

void po_lua_agent_free(po_agent *agent) {
    agent_file *file = (agent_file *)agent;
    po_pool_free(&file->pool);
    po_lua_source_release(&file->source);
    g_free(file);
}
