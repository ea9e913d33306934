/* Runs a compiled game. It cannot wait at a question as a coroutine does, so each run starts anew,
 * goes through the history, and plays on from there. Most play a whole game. */
#include "scripting/native/play.h"

#include "scripting/host.h"

static rt_game *game_of(rt_machine *m) {
    return (rt_game *)m;
}

void rt_stop(rt_game *g) {
    /* The interpreter cannot wait inside a call from its library. */
    rt_check(&g->machine, g->machine.depth == 0);
    g->has_stopped = true;
    rt_give_up(&g->machine, NULL);
}

void rt_new_tick(rt_game *g) {
    rt_check(&g->machine, po_lua_next_tick(g->match));
    g->stream.slot = 0;
    g->machine.vm.bits = g->machine.vm.bits_end;
}

void rt_note_event(rt_game *g, int32_t event) {
    rt_check(&g->machine, !po_lua_add_event(g->match, event));
}

static uint32_t draw_with_history(rt_machine *m, uint32_t n, const double *weights) {
    if (m->agent) return rt_agent_draw(m, n, weights);
    rt_game *g = game_of(m);
    po_lua_match *match = g->match;
    if (match->slot == PO_LUA_SLOTS) rt_new_tick(g);
    const int slot = match->slot++;
    if (!po_lua_is_live(match)) return (uint32_t)rt_recall_event(g);
    const int64_t outcome = po_lua_draw_at(match->batch->dice, slot, 0, n, weights);
    rt_check(m, outcome >= 0);
    rt_note_event(g, (int32_t)outcome);
    return (uint32_t)outcome;
}

static void go_live(rt_game *g) {
    const po_stage *stage = g->stage;
    g->match->sandbox.batch = g->match->batch;
    g->is_quick = stage->playing_lap && !stage->dice_override.choose && g->has_only_quick_agents;
    if (!g->is_quick) return;
    rt_dice_begin(&g->dice, stage);
    g->stream.slot = g->match->slot;
    g->machine.stream = &g->stream;
    g->machine.vm.heeds_position = false;
}

void rt_reach_goal(rt_game *g, po_lua_pause pause) {
    g->match->pause = pause;
    if (!g->goes_on) rt_stop(g);
    go_live(g);
}

static void play(rt_machine *m, void *unused) {
    (void)unused;
    rt_game *g = game_of(m);
    rt_vm *vm = &m->vm;
    memcpy(m->heap, g->image, g->image_size);
    rt_enter(m, &g->script, m->heap + g->image_size);
    vm->writable = m->heap;
    vm->bits = vm->bits_end = NULL;
    vm->frame = NULL;
    vm->heeds_position = true;
    m->agent = NULL;
    m->stream = NULL;
    g->is_quick = g->has_stopped = false;
    for (int seat = 0; seat < g->match->rules->layout.seats; seat++)
        if (g->agents[seat]) g->agents[seat]->notes = RT_NIL;
    if (po_lua_is_live(g->match)) go_live(g);
    po_lua_set_table(g->match);

    rt_closure *entry = rt_closure_at(g->script.entry);
    vm->given = 0;
    const rt_value result = entry->code(vm, entry, RT_NIL, RT_NIL, RT_NIL, RT_NIL);
    vm->line = g->script.line;
    rt_check(m, vm->returned <= 1);
    rt_conclude(g, result);
    g->has_stopped = true;
}

rt_value rt_numbering_new(rt_machine *m) {
    rt_site *site = rt_machine_take(m, 0, sizeof *site);
    rt_site_begin(m, site);
    return rt_table_value(rt_table_new(m, site, 0));
}

void rt_numbering_add(rt_machine *m, rt_value numbers, const char *name, int number) {
    rt_table_set(m, rt_table_at(numbers), rt_name(m, name), RT_INT(number));
}

static rt_value number_list(rt_machine *m, const po_lua_list *list) {
    const rt_value numbers = rt_numbering_new(m);
    for (int i = 0; i < list->count; i++)
        rt_numbering_add(m, numbers, *(const char **)list->items[i], i);
    return numbers;
}

/* "miss/hit". Of two that are the same, the first counts. */
static rt_value number_labels(rt_machine *m, const char *labels) {
    const rt_value numbers = rt_numbering_new(m);
    for (int number = 0; *labels; number++) {
        const size_t size = strcspn(labels, "/");
        const rt_value name = rt_text(m, labels, size);
        if (!rt_table_get(rt_table_at(numbers), name))
            rt_table_set(m, rt_table_at(numbers), name, RT_INT(number));
        labels += size + (labels[size] != '\0');
    }
    return numbers;
}

static void learn_names(rt_machine *m, void *unused) {
    (void)unused;
    rt_game *g = game_of(m);
    const po_lua_rules *rules = g->match->rules;
    g->decision_numbers = number_list(m, &rules->decisions);
    g->metric_numbers = number_list(m, &rules->metrics);
    g->thing_numbers = number_list(m, &rules->things);
    g->role_numbers = number_list(m, &rules->roles);
    g->labels = rt_machine_take(m, (size_t)rules->metrics.count, sizeof *g->labels);
    for (int i = 0; i < rules->metrics.count; i++) {
        const po_metric *metric = rules->metrics.items[i];
        if (metric->labels) g->labels[i] = number_labels(m, metric->labels);
    }
    for (int i = 0; i < rules->decisions.count; i++) {
        const po_lua_decision *own = rules->decisions.items[i];
        rt_value *names = rt_machine_take(m, (size_t)own->label_count, sizeof *names);
        g->decisions[i] = (rt_decision){rt_name(m, own->decision.name), rt_numbering_new(m), names,
                                        own->label_count};
        for (int label = 0; label < own->label_count; label++) {
            names[label] = rt_name(m, own->labels[label]);
            rt_numbering_add(m, g->decisions[i].numbers, own->labels[label], label);
        }
    }
}

static size_t column_bytes(const po_stage *stage) {
    return (size_t)(stage->state_column + stage->scenario->schema.layout.columns) *
           stage->kernels->column_bytes;
}

static int run_top_level(lua_State *lua) {
    po_lua_run_chunk(lua);
    po_lua_push_entry(lua, "play", "the script defines no function play()");
    return 1;
}

static bool load_rules(rt_game *g) {
    rt_machine *m = &g->machine;
    po_sandbox *sandbox = &g->match->sandbox;
    po_error error;
    sandbox->batch = NULL;
    if (po_sandbox_call(sandbox, run_top_level, NULL, &error) != PO_OK) return false;
    lua_xmove(sandbox->thread, sandbox->main, 1);
    if (!rt_script_load(m, &g->script, sandbox, true)) return false;
    g->image_size = (size_t)(m->vm.top - m->heap);
    g->image = memcpy(rt_machine_take(m, g->image_size, 1), m->heap, g->image_size);
    g->choices = g_new(uint32_t, PO_LUA_MOST_QUESTIONS);
    g_ptr_array_add(m->owned, g->choices);
    g->columns = rt_machine_take(m, column_bytes(g->stage), 1);
    g->stream.end = PO_LUA_SLOTS;
    m->game = g;
    m->draw = draw_with_history;
    rt_begin_constant(&m->vm);
    const bool learnt = rt_attempt(m, learn_names, NULL);
    rt_end_constant(&m->vm);
    return learnt;
}

static po_lua_seat *script_seated(const po_stage *stage, int number) {
    return po_is_lua_agent(stage->seated[number].agent) ? stage->seated[number].worker : NULL;
}

/* An agent in the game's own script shares its code. */
static rt_code *const *code_for(const po_lua_match *match, const po_lua_seat *seat) {
    const po_lua_source *source = seat ? seat->sandbox.source : match->rules->source;
    return po_unit_code(source->unit, source == match->rules->source && match->keyed);
}

static bool load_agents(rt_game *g) {
    const po_stage *stage = g->stage;
    g->has_only_quick_agents = true;
    for (int number = 0; number < stage->seated_count; number++) {
        po_lua_seat *seat = script_seated(stage, number);
        rt_agent *agent = seat ? rt_agent_load(&g->machine, seat, code_for(g->match, seat)) : NULL;
        if (seat && !agent) return false;
        g->has_only_quick_agents &=
            seat || strcmp(stage->seated[number].agent->name, "random") == 0;
        for (int place = 0; place < PO_MAX_SEATS; place++)
            if (stage->seated[number].seats >> place & 1) g->agents[place] = agent;
    }
    return true;
}

void po_native_close_game(po_lua_match *match) {
    if (match->native.game) rt_machine_close(&match->native.game->machine);
    g_free(g_steal_pointer(&match->native.game));
}

/* NULL until all its scripts are compiled. */
static rt_game *game_for(po_lua_match *match, po_stage *stage) {
    rt_game *g = match->native.game;
    if (g && (g->traced || !match->keyed) && !rt_machine_is_worn(&g->machine)) return g;
    po_native_close_game(match);
    bool is_ready = !match->native.is_refused && code_for(match, NULL);
    for (int number = 0; number < stage->seated_count; number++)
        if (script_seated(stage, number))
            is_ready &= code_for(match, script_seated(stage, number)) != NULL;
    if (!is_ready) return NULL;

    g = match->native.game = g_new0(rt_game, 1);
    g->match = match;
    g->stage = stage;
    g->traced = match->keyed;
    g->script.functions = code_for(match, NULL);
    if (rt_machine_open(&g->machine) && load_rules(g) && load_agents(g)) return g;
    po_native_close_game(match);
    match->native.is_refused = true;
    po_unit_note_hand_back(match->rules->source->unit, 0, "its top level makes too much");
    return NULL;
}

/* Notes last only through one run. What a narration or a sample was told cannot be undone. */
static bool suits(const po_stage *stage, bool is_whole_game) {
    if (stage->batch.narrated || stage->sampled) return false;
    for (int number = 0; number < stage->seated_count; number++)
        if (stage->seated[number].strategy->setup.notes && script_seated(stage, number) &&
            (!is_whole_game || stage->imagined || stage->dice_override.choose))
            return false;
    return true;
}

static void note_hand_back(const rt_machine *m) {
    if (m->cause) po_unit_note_hand_back(m->script->source->unit, m->vm.line, m->cause);
}

/* Puts back all that a run has changed outside the machine. */
typedef struct {
    po_lua_bookmark goal;
    size_t history_size;
    po_lua_pause pause;
    int tick;
    po_lead_log leads;
} origin;

static void undo(rt_game *g, const origin *from) {
    po_stage *stage = g->stage;
    while (g->choice_count > 0) stage->choices[g->choices[--g->choice_count]]--;
    memcpy(stage->columns, g->columns, column_bytes(stage));
    *stage->leads = from->leads;
    stage->failed = false;
    stage->epoch++;
    g->match->events.size = from->history_size;
    g->match->now = from->goal;
    g->match->pause = from->pause;
    g->match->tick = from->tick;
    g->match->held_by = PO_LUA_NEITHER;
}

/* True if it is worth another attempt. */
static bool has_learnt(const rt_game *g) {
    return !g->machine.cause && g->machine.has_refused_loan;
}

bool po_native_run(po_lua_match *match, bool goes_on) {
    po_stage *stage = (po_stage *)match->batch;
    const origin from = {match->now, match->events.size, match->pause, match->tick, *stage->leads};
    if (!suits(stage, goes_on && stage->playing_lap && !from.goal.stops)) return false;
    rt_game *g = game_for(match, stage);
    if (!g) return false;
    memcpy(g->columns, stage->columns, column_bytes(stage));
    g->goes_on = goes_on;
    do {
        g->choice_count = 0;
        g->machine.has_refused_loan = false;
        po_lua_match_rewind(match, from.goal);
        match->held_by = PO_LUA_NATIVE;
        rt_attempt(&g->machine, play, NULL);
        match->sandbox.batch = match->batch;
        if (g->has_stopped) {
            if (stage->meter && g->is_quick) {
                stage->meter->decisions += (uint64_t)match->asked;
                stage->meter->lanes += (uint64_t)match->asked;
            }
            return true;
        }
        undo(g, &from);
    } while (has_learnt(g));
    note_hand_back(&g->machine);
    return false;
}

typedef struct {
    const po_turn *turn;
    int move;
} request;

static void answer(rt_machine *m, void *data) {
    request *asked = data;
    rt_game *g = game_of(m);
    asked->move = rt_agent_answer(g, g->agents[g->match->question.seat], asked->turn);
}

bool po_native_answer(po_lua_seat *seat) {
    rt_game *g = seat->match->native.game;
    rt_machine *m = &g->machine;
    const rt_place place = rt_place_of(m);
    const bool is_in_run = m->escape;
    request asked = {seat->turn};
    seat->lane = 0;
    while (!rt_attempt(m, answer, &asked)) {
        if (is_in_run) { /* the whole game is played again */
            po_stage_fail(g->stage, 0, "handed back");
            return true;
        }
        const bool tries_again = has_learnt(g);
        m->has_refused_loan = false;
        note_hand_back(m);
        rt_return_to(m, &place);
        po_lua_seat_forget_draws(seat);
        if (!tries_again) return false;
    }
    po_lane_set(seat->kernels, seat->turn->move, 0, asked.move);
    return true;
}

const po_lua_backend *po_native_backend(void) {
    static const po_lua_backend backend = {po_native_run,        po_native_show,
                                           po_native_answer,     po_native_decide,
                                           po_native_close_game, po_native_close_seat};
    return &backend;
}
