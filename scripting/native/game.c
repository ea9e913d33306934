/* Runs a compiled game. It cannot wait at a question as a coroutine does, so each run starts anew,
 * goes through the history, and plays on from there. Most play a whole game. */
#include "scripting/native/play.h"

#include "scripting/host.h"
#include "scripting/native/walk.h"
#include <math.h>

static rt_game *game_of(rt_machine *m) {
    return (rt_game *)m;
}

void rt_stop(rt_game *g) {
    /* The interpreter cannot wait inside a call from its library. */
    rt_check(&g->machine, g->machine.depth == 0);
    g->has_stopped = true;
    rt_give_up(&g->machine, NULL);
}

void rt_note_event(rt_game *g, int32_t event) {
    rt_check(&g->machine, !po_lua_add_event(g->match, event));
}

static uint32_t draw_with_history(rt_machine *m, uint32_t n, const double *weights) {
    if (rt_agent_of(m)) return rt_agent_draw(m, n, weights);
    uint32_t outcome = 0;
    rt_check(m, !po_lua_draw_event(game_of(m)->match, n, weights, &outcome));
    return outcome;
}

static void go_live(rt_game *g) {
    const po_stage *stage = g->stage;
    g->match->sandbox.batch = g->match->batch;
    g->is_quick = stage->playing_lap && !stage->dice_override.choose && !stage->observer &&
                  !stage->scenario->bans && g->has_only_quick_agents;
    if (!g->is_quick) return;
    rt_dice_begin(&g->dice, stage);
    g->stream.slot = g->match->slot;
    g->ignores_standings = g->match->rules->layout.round_name && !g->match->batch->watched;
    g->machine.vm.quick_scope = &g->script.scope;
    if (!g->machine.vm.questions_left) rt_look_at_limits(g);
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
    memcpy(m->vm.heap, g->image, g->image_size);
    rt_enter(m, &g->script, m->vm.heap + g->image_size);
    vm->writable = m->vm.heap;
    vm->bits = NULL;
    vm->frame = NULL;
    vm->quick_scope = NULL;
    vm->questions_left = 0;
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

static void learn_decision(rt_game *g, int number) {
    rt_machine *m = &g->machine;
    const po_lua_decision *own = g->match->rules->decisions.items[number];
    rt_decision *decision = &g->decisions[number];
    decision->fields = rt_learn_fields(m, own, &decision->site);
    const int move_count = own->needs_offer ? RT_NEEDS_OFFER
                           : own->fields    ? own->fields->label_count
                                            : 0;
    const rt_value name = rt_name(m, own->decision.name);
    m->vm.askings[rt_bucket(name)] = decision->askings;
    for (int seat = 0; seat < RT_SEATS; seat++)
        *rt_asking_of(g, number, seat) = (rt_asking){
            name,   RT_NIL, decision->fields->moves,       decision->fields->numbers, move_count,
            number, seat,   &g->match->steps[number][seat]};
}

static void learn_metric(rt_game *g, int number) {
    rt_machine *m = &g->machine;
    const po_lua_metric *own = g->match->rules->metrics.items[number];
    const po_metric *metric = &own->metric;
    rt_metric *made = &g->metrics[number];
    *made = (rt_metric){
        rt_name(m, metric->name), metric->labels ? number_labels(m, metric->labels) : RT_NIL,
        metric->step == 1 && !metric->labels ? 2 * (2 + metric->per_seat) + metric->additive : 0,
        (rt_integer)ceil(CLAMP(own->low, INT32_MIN, INT32_MAX)),
        (rt_integer)floor(CLAMP(own->high, INT32_MIN, INT32_MAX))};
    for (unsigned seat = 0; seat < (metric->per_seat ? m->vm.seats : 1); seat++)
        made->columns[seat] = (int *)po_lua_column(g->match, metric->column + (int)seat);
    m->vm.metrics[rt_bucket(made->name)] = made;
}

static void learn_names(rt_machine *m, void *unused) {
    (void)unused;
    rt_game *g = game_of(m);
    const po_lua_rules *rules = g->match->rules;
    g->decision_numbers = number_list(m, &rules->decisions);
    g->metric_numbers = number_list(m, &rules->metrics);
    g->thing_numbers = number_list(m, &rules->things);
    g->role_numbers = number_list(m, &rules->roles);
    g->metrics = rt_machine_take(m, (size_t)rules->metrics.count, sizeof *g->metrics);
    for (int bucket = 0; bucket < RT_BUCKETS; bucket++) m->vm.metrics[bucket] = g->metrics;
    for (int i = 0; i < rules->metrics.count; i++) learn_metric(g, i);
    g->decisions = rt_machine_take(m, (size_t)rules->decisions.count, sizeof *g->decisions);
    for (int bucket = 0; bucket < RT_BUCKETS; bucket++)
        m->vm.askings[bucket] = g->decisions->askings;
    for (int i = 0; i < rules->decisions.count; i++) learn_decision(g, i);
}

static rt_asker *asker_for(const rt_game *g, const rt_asking *asking, const rt_agent *agent) {
    if (!agent || agent->takes_copies || g->has_roles) return rt_put_to_anyone;
    if (asking->counts)
        return agent->arguments > 2 ? rt_put_names_to_script : rt_put_view_to_script;
    return !asking->move_count && agent->arguments > 2 ? rt_put_list_to_script : rt_put_to_anyone;
}

/* Readies the askings for the stage's counts, and for what the agents are known to need. */
static void ready_askings(rt_game *g) {
    const po_lua_rules *rules = g->match->rules;
    g->counts = g->stage->choices ? g->stage->choices : g->uncounted;
    for (int number = 0; number < rules->decisions.count; number++) {
        const po_decision *decision = rules->decisions.items[number];
        for (int seat = 0; seat < rules->layout.seats; seat++) {
            rt_asking *asking = rt_asking_of(g, number, seat);
            const rt_agent *agent = g->agents[seat];
            if (asking->move_count > 0 && !g->has_roles && decision->rounds == 1)
                asking->counts = g->counts + po_choice_index(rules->schema, number, 0, 0, 0, seat);
            asking->put = asker_for(g, asking, agent);
            if (!agent) continue;
            asking->scope = &agent->script.scope;
            asking->decide = rt_closure_at(agent->script.entry);
            asking->see = agent->see;
            asking->budget = agent->script.budget;
            asking->seat_value = asking->put == rt_put_view_to_script ? RT_INT(seat + 1) : RT_NIL;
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
    g->image_size = (size_t)(m->vm.top - m->vm.heap);
    g->image = memcpy(rt_machine_take(m, g->image_size, 1), m->vm.heap, g->image_size);
    g->choices = g_new(uint64_t *, PO_LUA_MOST_QUESTIONS);
    g->uncounted =
        rt_machine_take(m, g->stage->scenario->schema.choice_count, sizeof *g->uncounted);
    g_ptr_array_add(m->owned, g->choices);
    g->columns = rt_machine_take(m, column_bytes(g->stage), 1);
    m->vm.seats = (unsigned)g->match->rules->layout.seats;
    g->has_roles = g->match->rules->roles.count > 0;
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

/* An agent in the game's own script shares its code. One in a file may be shown any number. */
static unsigned variant_for(const po_lua_match *match, const po_lua_seat *seat) {
    const po_lua_source *source = match->rules->source;
    if (seat && seat->sandbox.source != source) return PO_GENERAL;
    return (match->keyed ? PO_TRACED : 0) |
           (source->program->is_general || match->native.needs_general_code ? PO_GENERAL : 0);
}

static rt_code *const *code_for(const po_lua_match *match, const po_lua_seat *seat) {
    return po_unit_code((seat ? seat->sandbox.source : match->rules->source)->unit,
                        variant_for(match, seat));
}

static bool load_agents(rt_game *g) {
    const po_stage *stage = g->stage;
    g->has_only_quick_agents = true;
    for (int number = 0; number < stage->seated_count; number++) {
        po_lua_seat *seat = script_seated(stage, number);
        rt_agent *agent = seat ? rt_agent_load(&g->machine, seat, code_for(g->match, seat),
                                               variant_for(g->match, seat))
                               : NULL;
        if (seat && !agent) return false;
        if (agent) g->script.room = MIN(g->script.room, agent->script.room);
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
    if (g && g->variant == variant_for(match, NULL) && !rt_machine_is_worn(&g->machine)) return g;
    po_native_close_game(match);
    bool is_ready = !match->native.is_refused && code_for(match, NULL);
    for (int number = 0; number < stage->seated_count; number++)
        if (script_seated(stage, number))
            is_ready &= code_for(match, script_seated(stage, number)) != NULL;
    if (!is_ready) return NULL;

    g = match->native.game = g_new0(rt_game, 1);
    g->match = match;
    g->stage = stage;
    g->variant = variant_for(match, NULL);
    g->script.is_simple = !(g->variant & PO_GENERAL);
    g->script.functions = code_for(match, NULL);
    if (rt_machine_open(&g->machine) && load_rules(g) && load_agents(g)) return g;
    const bool has_reals = g->machine.needs_general_code;
    po_native_close_game(match);
    if (has_reals) {
        match->native.needs_general_code = true;
        return game_for(match, stage);
    }
    match->native.is_refused = true;
    po_lua_note_hand_back(match->rules->source, 0, "its top level makes too much");
    return NULL;
}

/* Notes last only through one run. What a narration or a sample was told cannot be undone. */
static bool suits(const po_stage *stage, bool is_whole_game) {
    if (stage->batch.narrated) return false;
    for (int number = 0; number < stage->seated_count; number++)
        if (stage->seated[number].strategy->setup.notes && script_seated(stage, number) &&
            (!is_whole_game || stage->imagined || stage->dice_override.choose))
            return false;
    return true;
}

static void note_hand_back(const rt_machine *m) {
    if (m->cause) po_lua_note_hand_back(rt_script_of(m)->source, m->vm.line, m->cause);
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
    while (g->machine.vm.choices_end > g->choices) --**--g->machine.vm.choices_end;
    memcpy(stage->columns, g->columns, column_bytes(stage));
    *stage->leads = from->leads;
    stage->failed = false;
    if (stage->observer) stage->observer->restarts(stage, stage->observer->context);
    stage->epoch++;
    g->match->events.size = from->history_size;
    g->match->now = from->goal;
    g->match->pause = from->pause;
    g->match->tick = from->tick;
    g->match->held_by = PO_LUA_NEITHER;
}

/* True if it is worth another attempt. */
static bool learn_from(rt_game *g) {
    rt_machine *m = &g->machine;
    const bool has_learnt = m->has_learnt || m->needs_general_code;
    g->match->native.needs_general_code |= m->needs_general_code;
    m->has_learnt = false;
    ready_askings(g);
    if (!has_learnt) note_hand_back(m);
    return has_learnt;
}

bool po_native_run(po_lua_match *match, bool goes_on) {
    po_stage *stage = (po_stage *)match->batch;
    const origin from = {match->now, match->events.size, match->pause, match->tick, *stage->leads};
    if (!suits(stage, goes_on && stage->playing_lap && !from.goal.stops)) return false;
    for (rt_game *g = NULL; (!g || learn_from(g)) && (g = game_for(match, stage)); undo(g, &from)) {
        memcpy(g->columns, stage->columns, column_bytes(stage));
        if (g->counts != (stage->choices ? stage->choices : g->uncounted)) ready_askings(g);
        g->goes_on = goes_on;
        g->machine.vm.choices_end = g->choices;
        po_lua_match_rewind(match, from.goal);
        match->held_by = PO_LUA_NATIVE;
        rt_attempt(&g->machine, play, NULL);
        match->sandbox.batch = match->batch;
        if (!g->has_stopped) continue;
        if (stage->meter && g->is_quick) {
            const uint64_t asked = (uint64_t)(match->asked - g->machine.vm.questions_left);
            stage->meter->decisions += asked;
            stage->meter->lanes += asked;
        }
        return true;
    }
    return false;
}

static void answer(rt_machine *m, void *move) {
    rt_game *g = game_of(m);
    *(int *)move = rt_ask_agent(g, g->agents[g->match->question.seat]);
}

bool po_native_answer(po_lua_seat *seat) {
    rt_game *g = seat->match->native.game;
    int move = 0;
    seat->lane = 0;
    if (rt_attempt(&g->machine, answer, &move)) {
        po_lane_set(seat->kernels, seat->turn->move, 0, move);
        return true;
    }
    /* In the middle of a run, the whole game is played again. */
    const bool is_in_run = g->machine.escape;
    if (is_in_run)
        po_stage_fail(g->stage, 0, "handed back");
    else
        learn_from(g);
    po_lua_seat_forget_draws(seat);
    return is_in_run;
}

const po_lua_backend *po_native_backend(void) {
    static const po_lua_backend backend = {
        po_native_run,        po_native_show,       po_native_answer,      po_native_decide,
        po_native_close_game, po_native_close_seat, &po_native_view_reader};
    return &backend;
}
