/* A script behind the interface that the built-in games have. */
#include "engine/play/stage.h"
#include "scripting/host.h"
#include "scripting/live.h"
#include "scripting/redraw.h"
#include "scripting/rules.h"
#include "scripting/seat.h"
#include "scripting/slips/slips.h"
#include <glib.h>
#include <stdlib.h>

typedef struct {
    po_game game; /* first, so that `configure` can reach the rest */
    po_lua_source source;
    po_pool pool;
    po_sandbox sandbox; /* for the two runs that find the declarations */
    po_lua_parameters parameters;
    po_lua_rules rules;
} script;

static const po_lua_rules *rules_of(const void *shared) {
    return *(const po_lua_rules *const *)shared;
}

po_status po_lua_open_game_script(po_sandbox *sandbox, const po_lua_rules *rules, po_error *error) {
    sandbox->rules = rules;
    PO_TRY(po_sandbox_open(sandbox, rules->source, error));
    po_sandbox_offer(sandbox, po_lua_declarations);

    return PO_OK;
}

static int read_declarations(lua_State *lua) {
    po_sandbox *sandbox = po_sandbox_of(lua);
    po_lua_rules *rules = sandbox->draft = lua_touserdata(lua, 1);
    if (rules->values) po_lua_use_values(lua, rules->values);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_AGENTS);
    po_lua_run_chunk(lua);
    sandbox->draft = NULL;
    po_lua_push_entry(lua, "play",
                      "a game needs a global function play(); a strategy goes after --agent");
    for (int i = 0; rules->values && i < rules->agents.count; i++)
        po_lua_agent_discover(lua, ((po_lua_named_agent *)rules->agents.items[i])->agent,
                              rules->pool, rules->values);
    return 0;
}

static po_status configure(void *shared, const po_values *values, po_schema *schema,
                           po_error *error) {
    script *own = (script *)schema->game;
    po_lua_rules *rules = *(po_lua_rules **)shared = &own->rules;
    po_lua_rules_begin(rules, &own->source, &own->pool);
    rules->values = values;
    rules->schema = schema;
    rules->redraws = own->game.redraw != NULL;
    po_status status = po_sandbox_call(&own->sandbox, read_declarations, rules, error);
    if (own->sandbox.found) po_values_free(own->sandbox.found->trial);
    po_sandbox_close(&own->sandbox);
    PO_TRY(status);
    po_lua_rules_declare(rules, schema);
    po_warn_of_leaks(own->source.program, own->source.starts, schema, values);
    if (rules->agents.count > 0)
        po_warn_of_stale_reads(own->source.program, own->source.starts, values);
    return PO_OK;
}

static void close_match(void *worker) {
    po_lua_match *match = worker;
    const po_lua_source *source = match->rules->source;
    po_unit_hand_in(source->unit, &match->usage);
    if (source->backend) source->backend->close_match(match);
    po_sandbox_close(&match->sandbox);
    g_free(match->offer.options);
    free(match->events.bytes);
    free(match->position.bytes);
    po_live_writer_free(match->writer);
    if (match->rolls) g_hash_table_unref(match->rolls);
    g_free(match);
}

static int take_values(lua_State *lua) {
    po_lua_use_values(lua, po_sandbox_of(lua)->rules->values);
    return 0;
}

static po_status open_match(const void *shared, void **worker, po_error *error) {
    po_lua_match *match = *worker = g_malloc0(sizeof *match);
    const po_lua_rules *rules = match->rules = rules_of(shared);
    int columns = 0;
    for (int i = 0; i < rules->decisions.count; i++)
        columns =
            MAX(columns, ((const po_lua_decision *)rules->decisions.items[i])->option_columns);
    match->offer.options = g_new0(po_wide, (size_t)columns);
    PO_TRY(po_lua_open_game_script(&match->sandbox, rules, error));
    match->sandbox.span = "one game";
    match->sandbox.is_game = true;
    match->sandbox.draw = po_lua_match_draw;
    match->sandbox.hides_nothing = !rules->layout.hidden && rules->decisions.count > 0;
    return po_sandbox_call(&match->sandbox, take_values, NULL, error);
}

static bool interpret_on(po_lua_match *match) {
    if (!po_lua_match_interpret(match)) return false;
    match->question.answer = (*po_lua_column(match, PO_LUA_COLUMN_MOVE))[0];
    po_error error;
    const int code = po_sandbox_resume(&match->sandbox, 0, &error);
    if (code == LUA_OK || code == LUA_YIELD) return true;
    match->pause = PO_LUA_OVER;
    po_stage_fail((po_stage *)match->batch, 0, "%s", error.message);
    return false;
}

/* Once the interpreter has a game, it keeps it. */
static po_step advance(const void *shared, po_batch *batch) {
    const po_lua_backend *backend = rules_of(shared)->source->backend;
    po_lua_match *match = batch->worker;
    po_lua_cursor *cursor = batch->cursor;
    po_stage *stage = (po_stage *)batch;
    if (!po_any(*batch->playing)) return PO_DONE;
    po_lua_match_attach(match, batch, !cursor->started);
    match->asks_again = cursor->started && stage->imagined && stage->observer && !stage->ask.who;
    cursor->started = true;
    const bool compiled =
        match->held_by != PO_LUA_INTERPRETER && backend && backend->run(match, true);
    if (!compiled && !(match->asks_again ? po_lua_match_interpret : interpret_on)(match))
        return PO_STOPPED;
    if (match->pause != PO_LUA_OVER) return match->pause == PO_LUA_ASKING ? PO_ASK : PO_LAP;
    if (!stage->observer) po_unit_count(rules_of(shared)->source->unit, &match->usage, compiled, 1);
    return PO_DONE;
}

bool po_lua_pop_number(lua_State *lua, po_wide *column) {
    int whole = lua_isboolean(lua, -1);
    lua_Integer value = whole ? lua_toboolean(lua, -1) : lua_tointegerx(lua, -1, &whole);
    lua_pop(lua, 1);
    *column = po_all((int)value);
    return whole && value >= -INT32_MAX && value <= INT32_MAX;
}

/* Agents in C and the solver's tables see the declared observations that are whole numbers. */
static void fill_columns(const po_lua_match *match, po_ask *ask) {
    lua_State *lua = match->sandbox.thread;
    for (int i = 0; i < match->rules->observations.count; i++) {
        const po_lua_observation *own = match->rules->observations.items[i];
        po_wide *first = po_lua_column(match, own->column);
        lua_pushstring(lua, own->observation.name);
        bool listed = lua_rawget(lua, match->question.view) == LUA_TTABLE;
        for (int item = 0; listed && item < own->observation.count; item++) {
            lua_rawgeti(lua, -1, item + 1);
            po_lua_pop_number(lua, po_lua_column(match, own->column + item));
        }
        if (listed) lua_pop(lua, 1);
        if (listed ? own->observation.count > 0 : po_lua_pop_number(lua, first))
            ask->seen[i] = first;
    }
}

static void ask(const void *shared, po_batch *batch, po_ask *ask) {
    (void)shared;
    po_lua_match *match = batch->worker;
    po_lua_question *question = &match->question;
    const po_stage *stage = (const po_stage *)batch;
    if (!po_lua_match_arrive(match)) {
        *question = (po_lua_question){.options = po_all(1)};
        if (po_lua_decision_asked(match)->needs_offer)
            po_lua_offer_begin(&match->offer, po_lua_decision_asked(match));
    }
    ask->decision = question->decision;
    ask->who = batch->playing;
    ask->seat = question->seat;
    ask->role = question->role;
    ask->round = match->round;
    ask->step = question->step;
    ask->move = (po_column *)batch->state + po_lua_decision_asked(match)->column;
    if (!question->view ||
        (!match->keyed && po_is_lua_agent(stage->seated[stage->seated_at[ask->seat]].agent)))
        return;
    (match->held_by == PO_LUA_NATIVE ? match->rules->source->backend->show : fill_columns)(match,
                                                                                           ask);
}

static void legal(const void *shared, po_batch *batch, const po_ask *ask, po_form *form) {
    (void)shared;
    const po_lua_match *match = batch->worker;
    const po_lua_question *question = &match->question;
    if (po_lua_decision_asked(match)->needs_offer)
        po_lua_offer_allow(&match->offer, ask, form);
    else
        po_allow(form, 0,
                 question->moves ? &(po_domain){.high = &question->count}
                                 : &(po_domain){.options = &question->options});
}

po_lua_match *po_lua_match_on(const po_game *game, const po_batch *batch) {
    return game->open == open_match ? batch->worker : NULL;
}

static po_status find_parameters(script *own, po_error *error) {
    po_lua_rules_begin(&own->rules, &own->source, &own->pool);
    PO_TRY(po_lua_open_game_script(&own->sandbox, &own->rules, error));
    own->parameters.pool = &own->pool;
    own->sandbox.found = &own->parameters;
    po_status status = po_sandbox_call(&own->sandbox, read_declarations, &own->rules, error);
    own->sandbox.found = NULL;
    po_values_free(own->parameters.trial);
    return status;
}

po_status po_lua_game_load(const char *path, po_lua_loader loader, po_game **game,
                           po_error *error) {
    script *own = g_malloc0(sizeof *own);
    po_status status = po_lua_source_read(&own->source, path, loader, 0, error);
    if (status == PO_OK) status = find_parameters(own, error);
    if (status != PO_OK) {
        po_lua_game_free(&own->game);
        return status;
    }
    own->game =
        (po_game){.size = sizeof(po_game),
                  .name = own->source.name,
                  .help = own->source.help,
                  .version = 1,
                  .parameters = own->parameters.list,
                  .rules_size = sizeof(po_lua_rules *),
                  .configure = configure,
                  .advance = advance,
                  .ask = ask,
                  .legal = legal,
                  .redraw = po_program_redraws(own->source.program) ? po_lua_match_redraw : NULL,
                  .key = po_lua_match_key,
                  .open = open_match,
                  .close = close_match,
                  .save = po_lua_match_save,
                  .restore = po_lua_match_restore,
                  .slowness = PO_LUA_SLOWNESS};
    *game = &own->game;
    return PO_OK;
}

void po_lua_game_free(po_game *game) {
    script *own = (script *)game;
    if (!own) return;
    po_sandbox_close(&own->sandbox);
    po_pool_free(&own->pool);
    po_lua_source_release(&own->source);
    g_free(own);
}

bool po_lua_game_merges_itself(const po_game *game) {
    return po_has_live_state(((const script *)game)->source.program);
}

const po_agent *po_lua_game_agent(const po_game *game, int number) {
    const po_lua_list *agents = &((const script *)game)->rules.agents;
    return number < agents->count ? &((po_lua_named_agent *)agents->items[number])->agent->agent
                                  : NULL;
}
