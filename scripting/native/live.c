/* Writes the live state of traced code, byte for byte as the interpreter does. */
#include "scripting/native/play.h"

static bool write_object(rt_game *g, po_live_kind kind, rt_value value) {
    bool is_new = false;
    const bool fits = po_live_object(g->match, kind, (const void *)value, &is_new);
    if (is_new) g_array_append_val(g->match->writer->waiting, value);
    return fits;
}

static bool write_value(rt_game *g, rt_value value) {
    const rt_machine *m = &g->machine;
    if (rt_is_function(value)) {
        const int builtin = -1 - rt_closure_at(value)->number;
        if (builtin < 0) return write_object(g, PO_LIVE_FUNCTION, value);
        return builtin < RT_MOST_BUILTINS && po_live_builtin(g->match, builtin);
    }
    if (!rt_is_table(value)) {
        rt_write_value(g, value);
        return true;
    }
    for (int module = 0; rt_builtins[module].traits & RT_MODULE; module++)
        if (value == m->vm.builtin_value[module]) return po_live_builtin(g->match, module);
    return write_object(g, value < (rt_value)m->vm.heap ? PO_LIVE_FROZEN : PO_LIVE_TABLE, value);
}

static bool write_cell(rt_game *g, rt_value cell) {
    bool is_new = false;
    return po_live_object(g->match, PO_LIVE_CELL, (const void *)cell, &is_new) &&
           (!is_new || write_value(g, *(const rt_value *)cell));
}

static bool write_count(rt_game *g, rt_value index, rt_value limit, rt_value step) {
    rt_machine *m = &g->machine;
    rt_number stride;
    rt_write_value(g, index);
    rt_write_value(g, step);
    if (!rt_read_number(step, &stride) || !stride.whole) return write_value(g, limit);
    const rt_integer left = rt_check_integer(m, limit) - rt_check_integer(m, index);
    return po_live_passes_left(g->match, (uint64_t)(left / stride.integer));
}

static bool write_pairs(rt_game *g, const rt_key *keys, rt_value table) {
    for (; keys->key; keys++) rt_write_value(g, keys->key);
    return po_live_end_list(g->match) && write_object(g, PO_LIVE_TABLE, table);
}

static bool write_frame(rt_game *g, const rt_frame *frame) {
    const GArray *plan = po_live_frame(g->match, frame->closure->number, frame->pc);
    bool fits = plan && write_value(g, rt_closure_value(frame->closure));
    for (unsigned i = 0; fits && i < plan->len; i++) {
        const po_held held = g_array_index(plan, po_held, i);
        const rt_value *at = frame->live + held.place;
        fits = held.kind == PO_HOLDS_VALUE   ? write_value(g, at[0])
               : held.kind == PO_HOLDS_CELL  ? write_cell(g, at[0])
               : held.kind == PO_HOLDS_COUNT ? write_count(g, at[0], at[1], at[2])
               : held.kind == PO_HOLDS_PAIRS ? write_pairs(g, (const rt_key *)at[0], at[1])
                                             : write_value(g, at[1]) && write_value(g, at[2]);
    }
    return fits;
}

static bool write_upvalues(rt_game *g, const rt_closure *closure, bool only_classes) {
    const po_routine *routine = &g->script.source->program->routines[closure->number];
    bool fits = po_lua_key_integer(&g->match->position, closure->number);
    for (int i = 0; fits && i < routine->function->upvalue_count; i++) {
        if (routine->slots[i] < 0) continue;
        const rt_value held = closure->upvalues[routine->slots[i]];
        const bool in_cell = po_needs_cell(routine->function->upvalues[i].local);
        if (only_classes && (in_cell || rt_is_table(held))) continue;
        fits = in_cell ? write_cell(g, held) : write_value(g, held);
    }
    return fits;
}

static bool write_contents(rt_game *g, const rt_table *table) {
    for (unsigned i = 0; table->rest && i < table->rest->size; i++) {
        const rt_pair pair = table->rest->pairs[i];
        if (pair.value && (rt_is_table(pair.key) || rt_is_function(pair.key))) return false;
    }
    for (const rt_value *key = rt_table_sorted_keys(&g->machine, table); *key; key++) {
        rt_write_value(g, *key);
        if (!write_value(g, rt_table_get(table, *key))) return false;
    }
    return po_live_end_list(g->match) &&
           (!g->match->sandbox.has_objects ||
            write_value(g, rt_metatable(&g->machine, rt_table_value(table))));
}

static bool write_waiting(rt_game *g, bool only_classes) {
    const GArray *waiting = g->match->writer->waiting;
    for (unsigned i = 0; i < waiting->len; i++) {
        const rt_value object = g_array_index(waiting, rt_value, i);
        if (!(rt_is_table(object) ? write_contents(g, rt_table_at(object))
                                  : write_upvalues(g, rt_closure_at(object), only_classes)))
            return false;
    }
    return true;
}

static bool write_state(rt_game *g) {
    const rt_vm *vm = &g->machine.vm;
    if (g->machine.depth > 0) return false;
    for (int i = 0; i < vm->given; i++)
        if (!write_value(g, vm->arguments[i])) return false;
    for (const rt_frame *frame = vm->frame; frame; frame = frame->caller)
        if (!write_frame(g, frame)) return false;
    return po_live_end_list(g->match) && write_value(g, vm->scope->globals) &&
           write_waiting(g, false);
}

static void write_classes_in(rt_game *g, rt_value value) {
    rt_machine *m = &g->machine;
    if (!rt_is_table(value)) return;
    rt_check(m, write_value(g, rt_metatable(m, value)));
    for (const rt_value *key = rt_table_sorted_keys(m, rt_table_at(value)); *key; key++)
        write_classes_in(g, rt_table_get(rt_table_at(value), *key));
}

void rt_write_classes(rt_game *g) {
    rt_machine *m = &g->machine;
    char *const top = m->vm.top;
    /* A function that waits for a metamethod has not noted its line. */
    if (m->depth > 0) rt_give_up(m, "it calls position() from a metamethod or the library");
    po_live_forget(g->match);
    for (int i = 0; i < m->vm.given; i++) write_classes_in(g, m->vm.arguments[i]);
    rt_check(m, write_waiting(g, true));
    m->vm.top = top;
}

void rt_note_state(rt_game *g, po_live_call call) {
    rt_vm *vm = &g->machine.vm;
    char *const top = vm->top;
    const long long budget = vm->budget;
    const bool written = po_live_begin(g->match, call, vm->given) && write_state(g);
    vm->top = top;
    vm->budget = budget;
    if (!po_live_end(g->match, call, written)) return;
    if (po_lua_is_live(g->match)) {
        g->match->pause = PO_LUA_RESTING;
        rt_stop(g);
    }
    rt_reach_goal(g, PO_LUA_RESTING);
    po_live_wake(g->match);
}
