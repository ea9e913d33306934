/* A compiled game asks its seats. */
#include "scripting/native/play.h"

/* A move may be given as a card that has its name, or as a number that spells it. */
static rt_value name_of_move(rt_machine *m, rt_value move) {
    if (!rt_is_table(move)) return rt_bridge_text(m, move);
    return rt_table_get(rt_table_at(move), rt_name(m, "name"));
}

static inline void read_moves(rt_game *g, const rt_decision *decision, rt_value moves) {
    rt_machine *m = &g->machine;
    po_lua_question *question = &g->match->question;
    question->moves = decision->count == 0;
    question->options = po_all((1 << decision->count) - 1);
    if (!moves && decision->count) return;
    const rt_table *list = rt_check_pile(m, moves);
    rt_check(m, list->length >= 1 && list->length <= PO_LUA_MOST_MOVES);
    question->count = po_all((int)list->length);
    int options = 0;
    for (unsigned i = 1; decision->count && i <= list->length; i++) {
        const rt_value move = list->items[i];
        options |= 1 << rt_number_named(m, decision->numbers,
                                        rt_is_text(move) ? move : name_of_move(m, move));
    }
    question->options = po_all(options);
}

/* The same move that the agent `random` makes. */
static int answer_at_random(rt_game *g, const po_lua_question *question) {
    unsigned options = (unsigned)question->options[0];
    const int count = question->moves ? question->count[0] : __builtin_popcount(options);
    uint32_t skipped =
        rt_draw_for_seat(g, question->seat, question->decision, question->step, (uint32_t)count);
    if (question->moves) return (int)skipped + 1;
    while (skipped-- > 0) options &= options - 1;
    return __builtin_ctz(options);
}

/* Returns the place of the answer's count, and keeps it in case the game is handed back. */
static inline uint64_t *count_of_choice(rt_game *g, const po_lua_question *question, int answer) {
    const size_t index = po_choice_index(&g->stage->scenario->schema, question->decision, 0,
                                         question->role, g->match->round, question->seat) +
                         (size_t)answer;
    g->choices[g->choice_count++] = (uint32_t)index;
    return &g->stage->choices[index];
}

static inline int answer_quickly(rt_game *g, const po_lua_question *question) {
    if (g->stage->abandon && *g->stage->abandon) rt_give_up(&g->machine, NULL);
    rt_agent *agent = g->agents[question->seat];
    const int answer = agent ? rt_agent_answer(g, agent, NULL) : answer_at_random(g, question);
    if (g->stage->choices && !question->moves) ++*count_of_choice(g, question, answer);
    return answer;
}

static int answer_through_engine(rt_game *g, const po_lua_question *question) {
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
    const int answer = (*po_lua_column(match, PO_LUA_COLUMN_MOVE))[0];
    if (g->stage->choices && !question->moves) count_of_choice(g, question, answer);
    /* An agent has asked for a key, which only traced code can give. */
    if (match->held_by != PO_LUA_NATIVE) rt_give_up(m, NULL);
    rt_note_event(g, answer);
    return answer;
}

static int answer_from_column(rt_game *g) {
    if (g->match->keyed && !g->goes_on) rt_write_question(g);
    rt_reach_goal(g, PO_LUA_ASKING);
    const int answer = (*po_lua_column(g->match, PO_LUA_COLUMN_MOVE))[0];
    if (!g->is_quick) rt_note_event(g, answer);
    return answer;
}

/* Returns the move, and gives its place if the moves are listed, or else nil. */
static inline rt_value ask(rt_game *g, int number, int seat, rt_value view, rt_value moves,
                           rt_value *place) {
    rt_machine *m = &g->machine;
    po_lua_match *match = g->match;
    const rt_decision *decision = &g->decisions[number];
    rt_check(m, ++match->asked <= PO_LUA_MOST_QUESTIONS);
    if (match->steps[number][seat] == PO_LUA_MOST_STEPS) rt_new_tick(g);
    const int step = match->steps[number][seat]++;
    int answer = 0;
    if (!po_lua_is_live(match) && po_lua_passes_stop(match)) {
        answer = rt_recall_event(g);
    } else {
        po_lua_question *question = &match->question;
        question->decision = number;
        question->seat = seat;
        question->step = step;
        question->role = match->rules->roles.count ? match->roles[seat] : 0;
        question->view = view != RT_NIL;
        rt_check(m, question->role >= 0 && (!view || rt_is_table(view)));
        read_moves(g, decision, moves);
        g->view = view;
        g->moves = moves;
        answer = g->is_quick             ? answer_quickly(g, question)
                 : po_lua_is_live(match) ? answer_through_engine(g, question)
                                         : answer_from_column(g);
    }
    *place = decision->count ? RT_NIL : RT_INT(answer);
    return decision->count ? decision->names[answer] : rt_table_at(moves)->items[answer];
}

rt_value rt_builtin_ask(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_machine *m = &g->machine;
    rt_check(m, vm->given >= 2);
    rt_value place = RT_NIL;
    const rt_value move =
        ask(g, rt_number_named(m, g->decision_numbers, vm->arguments[1]),
            rt_check_seat(g, vm->arguments[0]), rt_argument(m, 2), rt_argument(m, 3), &place);
    vm->results[1] = place;
    vm->returned = place ? 2 : 1;
    return move;
}

rt_value rt_builtin_ask_all(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_machine *m = &g->machine;
    const int seats = g->match->rules->layout.seats, line = vm->line;
    rt_check(m, g->match->rules->layout.hidden);
    const int decision = rt_number_named(m, g->decision_numbers, rt_argument(m, 0));
    const rt_value prepare = rt_argument(m, 1);
    rt_value views[PO_MAX_SEATS], moves[PO_MAX_SEATS];
    for (int seat = 0; seat < seats; seat++) {
        views[seat] = rt_call_back(m, prepare, 1, RT_INT(seat + 1), RT_NIL);
        moves[seat] = vm->returned > 1 ? vm->results[1] : RT_NIL;
    }
    const rt_value answers = rt_table_value(rt_table_new(m, &m->lists, (unsigned)seats)),
                   places = rt_table_value(rt_table_new(m, &m->lists, (unsigned)seats));
    for (int seat = 0; seat < seats; seat++) {
        if (!rt_truth(views[seat])) continue;
        rt_value place = RT_NIL;
        vm->line = line;
        const rt_value move = ask(g, decision, seat, views[seat], moves[seat], &place);
        rt_set_otherwise(vm, answers, RT_INT(seat + 1), move, line);
        if (place) rt_set_otherwise(vm, places, RT_INT(seat + 1), place, line);
    }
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
        const rt_value value = rt_table_get(rt_table_at(g->view), rt_text_word(name, strlen(name)));
        po_wide *first = po_lua_column(match, own->column);
        const bool listed = rt_is_table(value);
        /* The interpreter finds a read-only table empty here. */
        const bool is_open = listed && value > (rt_value)g->machine.heap;
        for (int item = 0; listed && item < own->observation.count; item++)
            show(&g->machine, is_open ? rt_table_get(rt_table_at(value), RT_INT(item + 1)) : RT_NIL,
                 po_lua_column(match, own->column + item));
        if (listed ? own->observation.count > 0 : show(&g->machine, value, first))
            ask->seen[i] = first;
    }
}
