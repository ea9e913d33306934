/* A constant list, or list of lists, as constant data in the C, whose compiler can then read it. */
#include "scripting/compile/emitter.h"

/* False unless the instruction loads a plain value that fits in a word. */
static bool word_loaded(const po_function *function, const po_instruction *i, rt_value *value) {
    *value = i->op == OP_LOADI ? RT_INT(i->b) : i->op == OP_LOADTRUE ? RT_TRUE : RT_FALSE;
    if (i->op == OP_LOADK) return rt_constant_word(&function->constants[i->b], value);
    return i->op == OP_LOADI || i->op == OP_LOADTRUE || i->op == OP_LOADFALSE;
}

/* Each table must get all its items at once. */
static bool has_only_lists(const po_function *function, int first, int end) {
    int unfilled = 0;
    for (const po_instruction *i = function->code + first; i < function->code + end; i++) {
        rt_value value = RT_NIL;
        if (i->op == OP_NEWTABLE)
            unfilled++;
        else if (i->op == OP_SETLIST && i->c == 0)
            unfilled--;
        else if (i->op != OP_NOTHING && !word_loaded(function, i, &value))
            return false;
    }
    return unfilled == 0;
}

/* The place of the instruction that fills the list which is made at `first`; 0 if that is none. */
static int filled_at(const po_emitter *e, int first) {
    const po_instruction *code = e->function->code;
    if (code[first].op != OP_NEWTABLE || !po_is_reached(e->routine, first)) return 0;
    const int end = po_site_number(e->program, e->routine->sites[first])->constant_until;
    return end && has_only_lists(e->function, first, end) ? end - 1 : 0;
}

/* What stands in a register when the list is filled at `fill`. */
static po_operand item_operand(const po_emitter *e, int fill, int reg) {
    const po_instruction *i = &e->function->code[fill - 1];
    while (i->op == OP_NOTHING || i->a != reg) i--;
    rt_value value = RT_NIL;
    if (word_loaded(e->function, i, &value)) return po_word_operand(value);
    po_operand list;
    g_snprintf(list.text, sizeof list.text, "(rt_value)&list%d + RT_TABLE",
               (int)(i - e->function->code));
    return list;
}

void po_emit_literals(const po_emitter *e) {
    for (int pc = 0, last = 0; pc < e->function->size; pc++) {
        const po_instruction *i = &e->function->code[pc];
        last = MAX(last, filled_at(e, pc));
        if (i->op != OP_SETLIST || pc > last) continue;
        po_emit(e, "static const rt_value items%d[] = {RT_NIL", pc);
        for (int n = 1; n <= i->b; n++) po_emit(e, ", %s", item_operand(e, pc, i->a + n).text);
        po_emit(e, "}; static const rt_table list%d = RT_LITERAL(list%d, items%d, %d);", pc, pc, pc,
                i->b);
    }
}

bool po_emit_literal(const po_emitter *e) {
    const int fill = filled_at(e, e->pc);
    if (fill) po_emit(e, "r%d = %s;", e->i->a, item_operand(e, fill + 1, e->i->a).text);
    return fill;
}

/* gcc does not see through an address that stands among the data as a number. */
bool po_emit_literal_item(const po_emitter *e) {
    const int body = e->i[1].b, fill = body - 3, list = e->i->a + 1,
              passes = e->routine->passes[body];
    if (!passes || (e->live && po_has_live_state(e->program))) return false;
    int first = fill;
    while (e->function->code[first].op != OP_NEWTABLE || e->function->code[first].a != list)
        first--;
    if (filled_at(e, first) != fill) return false;
    po_emit(e, "r%d = RT_NIL; switch (r%d += 4) {", list + 3, list + 1);
    for (int n = 1; n <= passes; n++)
        po_emit(e, "case RT_INT(%d): r%d = r%d; v = rt_as(vm, %s, %d, %d); break;", n, list + 3,
                list + 1, item_operand(e, fill, list + n).text, po_result_type(e->routine, e->pc),
                e->i->line);
    po_emit(e, "}");
    return true;
}
