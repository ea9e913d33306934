/* A compiled game asks its seats. */
#include "scripting/native/play.h"

#include "scripting/redraw.h"

_Static_assert((int)RT_SEATS == PO_MAX_SEATS && (int)RT_MOST_STEPS == PO_LUA_MOST_STEPS,
               "runtime.h has its own");

int rt_number_of_move(rt_machine *m, rt_value numbers, rt_value move) {
    if (rt_is_table(move))
        move = rt_table_get(rt_table_at(move), rt_name(m, "name"));
    else if (!rt_is_text(move))
        move = rt_bridge_text(m, move);
    return rt_number_named(m, numbers, move);
}

/* A bit for each named move that is legal; for listed moves, how many there are. */
RT_INLINE unsigned read_moves(rt_game *g, const rt_asking *asking, rt_value moves) {
    rt_machine *m = &g->machine;
    if (!moves && asking->move_count) return (1U << asking->move_count) - 1;
    const rt_table *list = rt_check_pile(m, moves);
    rt_check(m, rt_size(list) - 1 < PO_LUA_MOST_MOVES);
    if (!asking->move_count) return rt_size(list);
    const rt_value numbers = asking->numbers;
    const rt_shape *known = rt_table_at(numbers)->shape;
    unsigned options = 0;
    for (const rt_value *move = list->items, *last = move + rt_size(list); move++ < last;) {
        const rt_integer slot = rt_shape_find(known, *move); /* the names were given in order */
        options |= 1U << (RT_LIKELY(slot >= 0) ? slot : rt_number_of_move(m, numbers, *move));
    }
    return options;
}

/* A fresh list, which the agent may change. */
RT_INLINE rt_table *list_moves(rt_machine *m, const rt_asking *asking, rt_value moves,
                               unsigned legal) {
    const unsigned most = asking->move_count ? (unsigned)asking->move_count : legal;
    if (!most) __builtin_unreachable();
    rt_table *list = rt_list_new(m, most);
    rt_value *item = list->items;
    if (asking->move_count) {
        for (; legal; legal &= legal - 1) *++item = asking->moves[__builtin_ctz(legal)];
    } else {
        if (rt_table_at(moves)->unusual & RT_LISTS_FUNCTIONS)
            rt_give_up(m, "a legal move is a function");
        for (const rt_value *move = rt_table_at(moves)->items, *last = move + legal; move < last;)
            *++item = *++move;
    }
    list->last = RT_INT(item - list->items);
    return list;
}

static __attribute__((noinline)) rt_value
consult_with_copies(rt_machine *m, rt_agent *agent, const rt_asking *asking, rt_table *list) {
    rt_vm *vm = &m->vm;
    agent->copies = NULL;
    vm->scope = asking->scope;
    for (unsigned i = 1; list && i <= rt_size(list); i++)
        list->items[i] = rt_agent_fetch(m, list->items[i], 0);
    vm->scope = &m->game->script.scope;
    if (agent->arguments == PO_LUA_WITH_NOTES && !agent->notes)
        agent->notes = rt_new_empty_table(vm, &agent->notes_site, vm->line);
    return rt_consult(vm, asking, vm->heap, agent->arguments, list ? rt_table_value(list) : RT_NIL,
                      agent->notes);
}

RT_INLINE int named_answer(rt_game *g, const rt_asking *asking, unsigned legal, rt_value answer) {
    const int move = rt_number_named(&g->machine, asking->numbers, answer);
    rt_check(&g->machine, legal >> move & 1);
    return move;
}

RT_INLINE unsigned listed_answer(rt_machine *m, const rt_value *items, unsigned count,
                                 rt_value answer) {
    unsigned place = 1;
    while (!rt_equal(&m->vm, items[place], answer)) rt_check(m, ++place <= count);
    return place;
}

RT_INLINE int read_answer(rt_game *g, const rt_agent *agent, const rt_asking *asking,
                          rt_value moves, unsigned legal, rt_value answer) {
    rt_machine *m = &g->machine;
    if (asking->move_count) return named_answer(g, asking, legal, answer);
    const rt_value *items = rt_table_at(moves)->items;
    if (!agent->takes_copies) return (int)listed_answer(m, items, legal, answer);
    for (unsigned place = 1; answer && place <= legal; place++)
        if (rt_equal(&m->vm, rt_agent_copy_of(m, agent, items[place]), answer)) return (int)place;
    rt_fail(m);
}

/* Unless it has notes, an agent leaves nothing in the memory. */
RT_INLINE rt_value consult(rt_game *g, rt_agent *agent, const rt_asking *asking, rt_value moves,
                           unsigned legal) {
    rt_machine *m = &g->machine;
    rt_vm *vm = &m->vm;
    char *const top = vm->top, *const end = vm->end;
    rt_table *list = agent->arguments > 2 && legal ? list_moves(m, asking, moves, legal) : NULL;
    if (RT_LIKELY(vm->view && !agent->takes_copies))
        rt_lend_view(asking, vm->view);
    else
        agent->see->shape = m->lists.first, agent->see->fields = &agent->see->nil + 1;
    const rt_value answer = agent->takes_copies
                                ? consult_with_copies(m, agent, asking, list)
                                : rt_consult(vm, asking, top, agent->arguments,
                                             list ? rt_table_value(list) : RT_NIL, RT_NIL);
    if (!agent->notes) vm->top = top, vm->end = end;
    return answer;
}

RT_INLINE int ask_agent(rt_game *g, rt_agent *agent, const rt_asking *asking, rt_value moves,
                        unsigned legal) {
    return read_answer(g, agent, asking, moves, legal, consult(g, agent, asking, moves, legal));
}

/* All parts are one call, so that the agent's draws go on from part to part. */
static void ask_agent_for_parts(rt_game *g, const rt_asking *asking) {
    static const rt_closure for_each_part = {rt_decide_parts};
    g->parts_asking = *asking;
    g->parts_asking.decide = (rt_closure *)&for_each_part;
    consult(g, g->agents[asking->seat], &g->parts_asking, RT_NIL, 0);
}

/* As `consult`, with the banned moves left out of the agent's list. */
static rt_value consult_under_bans(rt_game *g, rt_agent *agent, const rt_asking *asking,
                                   unsigned legal) {
    if (asking->move_count) {
        const po_domain domain = {.options = &g->match->question.options};
        const po_field *field = &g->match->rules->schema->decisions[asking->decision].fields->field;
        const po_legal named = po_legal_in_lane(g->stage->kernels, 0, field, &domain);
        for (int move = 0; move < asking->move_count; move++)
            if (legal >> move & 1 && po_is_barred(g->stage, 0, 0, named, move))
                legal &= ~(1U << move);
        return consult(g, agent, asking, g->moves, legal);
    }
    rt_table *left = rt_list_new(&g->machine, legal);
    left->unusual |= rt_table_at(g->moves)->unusual & RT_LISTS_FUNCTIONS;
    for (int place = 1; place <= (int)legal; place++)
        if (!po_is_barred(g->stage, 0, 0, (po_legal){1, (int)legal}, place))
            rt_push(left, rt_table_at(g->moves)->items[place]);
    return consult(g, agent, asking, rt_table_value(left), rt_size(left));
}

int rt_ask_agent(rt_game *g, rt_agent *agent) {
    const po_lua_question *question = &g->match->question;
    const po_lua_decision *decision = po_lua_decision_asked(g->match);
    if (decision->needs_offer) {
        ask_agent_for_parts(g, rt_asking_of(g, question->decision, question->seat));
        for (int part = 0; part < decision->part_count; part++)
            *po_lua_column(g->match, decision->column + part) =
                po_all(g->match->offer.parts[part].is_left_out ? 0 : g->match->offer.move[part]);
        return (*po_lua_column(g->match, decision->column))[0];
    }
    const rt_asking *asking = rt_asking_of(g, question->decision, question->seat);
    const unsigned legal = (unsigned)(question->moves ? question->count : question->options)[0];
    if (!g->stage->scenario->bans) return ask_agent(g, agent, asking, g->moves, legal);
    return read_answer(g, agent, asking, g->moves, legal,
                       consult_under_bans(g, agent, asking, legal));
}

/* The same move that the agent `random` makes. */
static int answer_at_random(rt_game *g, const rt_asking *asking, unsigned legal) {
    const uint32_t count = asking->move_count ? (uint32_t)__builtin_popcount(legal) : legal;
    uint32_t skipped =
        rt_draw_for_seat(g, asking->seat, asking->decision, *asking->steps - 1, count);
    if (!asking->move_count) return (int)skipped + 1;
    while (skipped-- > 0) legal &= legal - 1;
    return __builtin_ctz(legal);
}

static inline uint64_t *count_of(const rt_game *g, const rt_asking *asking, int answer) {
    if (RT_LIKELY(asking->counts)) return asking->counts + answer;
    return g->counts + answer +
           po_choice_index(&g->stage->scenario->schema, asking->decision, 0,
                           g->has_roles ? g->match->roles[asking->seat] : 0, g->match->round,
                           asking->seat);
}

rt_value rt_builtin_on_redraw(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_check(&g->machine, vm->given == 1 && rt_is_function(vm->arguments[0]));
    g->redraw = vm->arguments[0];
    g->match->has_redraw = true;
    return RT_NIL;
}

static void run_redraws(rt_game *g) {
    rt_check(&g->machine, !g->match->is_redrawing);
    for (int seat; (seat = po_lua_next_redraw(g->match)) != 0;) {
        rt_check(&g->machine, seat > 0 && g->match->has_redraw);
        rt_call_back(&g->machine, g->redraw, 1, RT_INT(seat), RT_NIL);
    }
}

static inline void redraw_before_asking(rt_game *g) {
    if (!g->match->rules->redraws || g->match->is_sealed || g->is_quick) return;
    run_redraws(g);
    po_lua_end_redraw(g->match);
}

/* At the end of the history, the question may be put once more. True if the game is then live. */
static bool is_asked_live(rt_game *g) {
    if (!po_lua_is_live(g->match) && g->goes_on && g->match->asks_again) {
        g->match->now.stops--;
        rt_reach_goal(g, PO_LUA_ASKING);
    }
    return po_lua_is_live(g->match);
}

static void decide_through_engine(rt_game *g) {
    rt_machine *m = &g->machine;
    po_lua_match *match = g->match;
    match->now.stops++;
    if (match->keyed) rt_write_question(g);
    match->pause = PO_LUA_ASKING;
    if (!g->stage->playing_lap) rt_stop(g);
    rt_check(m, m->depth == 0);
    po_stage_ask(g->stage);
    m->cause = "this looks like an agent's error";
    if (!po_stage_decide(g->stage)) rt_give_up(m, m->cause);
    /* Once nobody follows the decisions, the rest may be quick. */
    const po_stage_observer *observer = g->stage->observer;
    if (!observer || observer->decided) return;
    g->stage->observer = NULL;
    rt_reach_goal(g, PO_LUA_ASKING);
    g->stage->observer = observer;
}

static int answer_through_engine(rt_game *g, const po_lua_question *question) {
    rt_machine *m = &g->machine;
    po_lua_match *match = g->match;
    decide_through_engine(g);
    const int answer = (*po_lua_column(match, PO_LUA_COLUMN_MOVE))[0];
    if (g->stage->choices && !question->moves)
        *m->vm.choices_end++ =
            count_of(g, rt_asking_of(g, question->decision, question->seat), answer);
    /* An agent has asked for a key, which only traced code can give. */
    if (match->held_by != PO_LUA_NATIVE) rt_give_up(m, NULL);
    rt_note_event(g, answer);
    return answer;
}

static void reach_question(rt_game *g) {
    if (g->match->keyed && !g->goes_on) rt_write_question(g);
    rt_reach_goal(g, PO_LUA_ASKING);
}

static int answer_from_column(rt_game *g) {
    reach_question(g);
    const int answer = (*po_lua_column(g->match, PO_LUA_COLUMN_MOVE))[0];
    if (!g->is_quick) rt_note_event(g, answer);
    return answer;
}

__attribute__((noinline)) void rt_look_at_limits(rt_game *g) {
    enum { BETWEEN_LOOKS = 250 };
    rt_check(&g->machine, (g->match->asked += BETWEEN_LOOKS) <= PO_LUA_MOST_QUESTIONS);
    if (g->stage->abandon && *g->stage->abandon) rt_give_up(&g->machine, NULL);
    g->machine.vm.questions_left = BETWEEN_LOOKS;
}

static inline void count_question(rt_game *g, const rt_asking *asking) {
    if (!RT_LIKELY(g->machine.vm.questions_left > 0)) rt_look_at_limits(g);
    g->machine.vm.questions_left--;
    if (!RT_LIKELY(*asking->steps < RT_MOST_STEPS)) rt_new_tick(g);
    ++*asking->steps;
}

RT_INLINE void show_view(rt_game *g, const rt_asking *asking, rt_value view) {
    rt_check(&g->machine,
             (!g->has_roles || g->match->roles[asking->seat] >= 0) && (rt_is_table(view) || !view));
    g->machine.vm.view = view;
}

RT_INLINE unsigned pose(rt_game *g, const rt_asking *asking, rt_value view, rt_value moves) {
    show_view(g, asking, view);
    return read_moves(g, asking, moves);
}

static void note_question(rt_game *g, const rt_asking *asking, unsigned legal) {
    g->match->question = (po_lua_question){asking->decision,
                                           asking->seat,
                                           g->has_roles ? g->match->roles[asking->seat] : 0,
                                           *asking->steps - 1,
                                           g->machine.vm.view != RT_NIL,
                                           !asking->move_count,
                                           po_all((int)legal),
                                           po_all((int)legal)};
}

static __attribute__((noinline)) int ask_with_history(rt_game *g, const rt_asking *asking,
                                                      rt_value view, rt_value moves) {
    po_lua_match *match = g->match;
    rt_check(&g->machine, !rt_agent_of(&g->machine));
    redraw_before_asking(g);
    if (!po_lua_is_live(match) && po_lua_passes_stop(match)) return rt_recall_event(g);
    note_question(g, asking, pose(g, asking, view, g->moves = moves));
    return is_asked_live(g) ? answer_through_engine(g, &match->question) : answer_from_column(g);
}

static void take_parts_with_history(rt_game *g, const rt_asking *asking) {
    po_lua_match *match = g->match;
    po_lua_offer *offer = &match->offer;
    const bool passes = !po_lua_is_live(match) && po_lua_passes_stop(match),
               live = !passes && is_asked_live(g);
    if (!passes) {
        note_question(g, asking, 0);
        (live ? decide_through_engine : reach_question)(g);
        po_lua_offer_take_move(offer, match->batch->state);
    }
    if (live) rt_count_parts(g, asking);
    if (match->held_by != PO_LUA_NATIVE) rt_give_up(&g->machine, NULL);
    for (int part = 0; part < offer->decision->part_count && !g->is_quick; part++) {
        if (offer->parts[part].is_left_out) continue;
        if (passes)
            offer->move[part] = rt_recall_event(g);
        else
            rt_note_event(g, offer->move[part]);
    }
}

static __attribute__((noinline)) rt_value ask_with_offer(rt_game *g, const rt_asking *asking,
                                                         rt_value view, rt_value limits) {
    rt_machine *m = &g->machine;
    rt_check(m, !rt_agent_of(m));
    redraw_before_asking(g);
    show_view(g, asking, view);
    rt_read_offer(g, asking->decision, g->moves = limits);
    const int parts = g->match->offer.decision->part_count;
    rt_check(m, (g->match->asked += parts - 1) <= PO_LUA_MOST_QUESTIONS);
    if (g->is_quick) {
        (asking->scope ? ask_agent_for_parts : rt_choose_at_random)(g, asking);
        rt_count_parts(g, asking);
    } else {
        take_parts_with_history(g, asking);
    }
    m->vm.returned = 1;
    return rt_fields_value(g, parts);
}

/* Returns the move. Its second result is the move's place, if the moves are listed. */
rt_value rt_put_to_anyone(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves) {
    rt_game *g = (rt_game *)vm;
    count_question(g, asking);
    if (!RT_LIKELY(asking->move_count != RT_NEEDS_OFFER))
        return ask_with_offer(g, asking, view, moves);
    int answer = 0;
    if (RT_LIKELY(vm->scope == vm->quick_scope)) {
        const unsigned legal = pose(g, asking, view, moves);
        answer = asking->scope ? ask_agent(g, (rt_agent *)asking->scope, asking, moves, legal)
                               : answer_at_random(g, asking, legal);
        if (asking->move_count) rt_count_choice(vm, count_of(g, asking, answer));
    } else {
        answer = ask_with_history(g, asking, view, moves);
    }
    vm->returned = asking->move_count ? 1 : 2;
    if (asking->move_count) return asking->moves[answer];
    vm->results[1] = RT_INT(answer);
    return rt_table_at(moves)->items[answer];
}

static inline bool is_plain_pile(rt_value moves) {
    return rt_is_bare_list(moves) && rt_size(rt_table_at(moves)) - 1 < PO_LUA_MOST_MOVES;
}

/* As rt_put_to_anyone, with fewer cases to tell apart. */
RT_INLINE rt_value put_to_script(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves,
                                 bool is_named, int arguments) {
    rt_game *g = (rt_game *)vm;
    if (!RT_LIKELY(vm->scope == vm->quick_scope && rt_is_table(view) &&
                   ((is_named && !moves) || is_plain_pile(moves)) && vm->questions_left > 0 &&
                   *asking->steps < RT_MOST_STEPS))
        return rt_put_to_anyone(vm, asking, view, moves);
    if (is_named != (asking->move_count != 0)) __builtin_unreachable();
    count_question(g, asking);
    const unsigned legal = read_moves(g, asking, moves);
    char *const top = vm->top, *const end = vm->end;
    const rt_value list =
        arguments > 2 ? rt_table_value(list_moves(&g->machine, asking, moves, legal)) : RT_NIL;
    rt_lend_view(asking, vm->view = view);
    const rt_value answer = rt_consult(vm, asking, top, arguments, list, RT_NIL);
    vm->top = top;
    vm->end = end;
    if (is_named) {
        rt_count_choice(vm, asking->counts + named_answer(g, asking, legal, answer));
        vm->returned = 1;
        return answer;
    }
    const rt_value *items = rt_table_at(moves)->items;
    const unsigned place = listed_answer(&g->machine, items, legal, answer);
    vm->returned = 2;
    vm->results[1] = RT_INT(place);
    return items[place];
}

rt_value rt_put_list_to_script(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves) {
    return put_to_script(vm, asking, view, moves, false, 3);
}

rt_value rt_put_names_to_script(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves) {
    return put_to_script(vm, asking, view, moves, true, 3);
}

rt_value rt_put_view_to_script(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves) {
    return put_to_script(vm, asking, view, moves, true, 2);
}

rt_value rt_ask_seat(rt_vm *vm, rt_value seat, rt_value decision, rt_value view, rt_value moves) {
    rt_game *g = (rt_game *)vm;
    rt_check(&g->machine, g->machine.game);
    const rt_asking *asking = rt_asking_of(
        g, rt_number_named(&g->machine, g->decision_numbers, decision), rt_check_seat(g, seat));
    return asking->put(vm, asking, view, moves);
}

rt_value rt_builtin_ask(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_ASK);
    return rt_ask_seat(vm, rt_argument(m, 0), rt_argument(m, 1), rt_argument(m, 2),
                       rt_argument(m, 3));
}

rt_value rt_builtin_ask_all(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_machine *m = &g->machine;
    const int seats = g->match->rules->layout.seats, line = vm->line;
    rt_before(m, PO_BEFORE_ASK_ALL);
    rt_check(m, g->match->rules->layout.hidden);
    const int decision = rt_number_named(m, g->decision_numbers, rt_argument(m, 0));
    const rt_value prepare = rt_argument(m, 1);
    if (g->match->rules->redraws && !g->is_quick) run_redraws(g);
    rt_value views[PO_MAX_SEATS], moves[PO_MAX_SEATS];
    for (int seat = 0; seat < seats; seat++) {
        views[seat] = rt_call_back(m, prepare, 1, RT_INT(seat + 1), RT_NIL);
        moves[seat] = vm->returned > 1 ? vm->results[1] : RT_NIL;
    }
    po_lua_end_redraw(g->match);
    g->match->is_sealed = true;
    const rt_value answers = rt_table_value(rt_list_new(m, (unsigned)seats)),
                   places = rt_table_value(rt_list_new(m, (unsigned)seats));
    const bool is_listed = !rt_asking_of(g, decision, 0)->move_count;
    bool are_plain = true;
    for (int seat = 0; seat < seats; seat++) {
        const rt_asking *asking = rt_asking_of(g, decision, seat);
        vm->line = line;
        const rt_value answer =
            rt_truth(views[seat]) ? asking->put(vm, asking, views[seat], moves[seat]) : RT_NIL;
        rt_table_at(answers)->items[seat + 1] = answer;
        rt_table_at(places)->items[seat + 1] = answer ? vm->results[1] : RT_NIL;
        are_plain &= rt_is_plain(answer);
    }
    rt_end_list(vm, answers, 0, (unsigned)seats, are_plain);
    if (is_listed) rt_end_list(vm, places, 0, (unsigned)seats, are_plain);
    g->match->is_sealed = false;
    vm->results[1] = places;
    vm->returned = 2;
    return answers;
}

/* Gives a column a number, if one can hold it. */
static bool show_number(rt_value value, po_wide *column) {
    rt_number number = {value == RT_TRUE || value == RT_FALSE, value == RT_TRUE};
    if (!number.whole && rt_read_number(value, &number) && !number.whole)
        number.whole = rt_real_is_integer(number.real, &number.integer);
    *column = po_all(number.whole ? (int)number.integer : 0);
    return number.whole && number.integer >= -INT32_MAX && number.integer <= INT32_MAX;
}

/* As in the interpreter, a text that spells a number counts as one. */
static bool show(rt_machine *m, rt_value value, po_wide *column) {
    if (rt_is_text(value)) {
        rt_text_view text;
        rt_view_text(m, value, &text);
        lua_State *lua = m->game->match->sandbox.main;
        lua_pushlstring(lua, text.bytes, text.size);
        return po_lua_pop_number(lua, column);
    }
    return show_number(value, column);
}

void po_native_show(const po_lua_match *match, po_ask *ask) {
    rt_game *g = match->native.game;
    for (int i = 0; i < match->rules->observations.count; i++) {
        const po_lua_observation *own = match->rules->observations.items[i];
        const char *name = own->observation.name;
        const rt_value value =
            rt_table_get(rt_table_at(g->machine.vm.view), rt_text_word(name, strlen(name)));
        po_wide *first = po_lua_column(match, own->column);
        const bool listed = rt_is_table(value);
        /* The interpreter finds a read-only table empty here. */
        const bool is_open = listed && value > (rt_value)g->machine.vm.heap;
        for (int item = 0; listed && item < own->observation.count; item++)
            show(&g->machine, is_open ? rt_table_get(rt_table_at(value), RT_INT(item + 1)) : RT_NIL,
                 po_lua_column(match, own->column + item));
        if (listed ? own->observation.count > 0 : show(&g->machine, value, first))
            ask->seen[i] = first;
    }
}
