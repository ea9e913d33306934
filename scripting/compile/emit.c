/* Turns each instruction into a line or two of C, over scripting/compile/runtime.h. */
#include "scripting/compile/emitter.h"

#include <inttypes.h>
#include <string.h>

void po_emit(const po_emitter *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(e->out, format, arguments);
    va_end(arguments);
    g_string_append_c(e->out, '\n');
}

G_GNUC_PRINTF(1, 2) static po_operand operand(const char *format, ...) {
    po_operand made;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

po_operand po_register_operand(const po_emitter *e, int reg) {
    return operand(po_needs_cell(po_local_at(e->function, e->pc, reg)) ? "*c%d" : "r%d", reg);
}

po_operand po_word_operand(rt_value value) {
    return operand("0x%" PRIx64 "UL", value);
}

/* A number that no word holds gets a static box, in its function. */
static po_operand constant_operand(const po_emitter *e, int number) {
    rt_value value = RT_NIL;
    if (rt_constant_word(&e->function->constants[number], &value)) return po_word_operand(value);
    return operand("((rt_value)box%d + RT_BOXED)", number);
}

#define CONSTANT(number) (constant_operand(e, number).text)
#define WHOLE(number) (po_word_operand(RT_INT(number)).text)
#define THIRD (e->i->k ? constant_operand(e, e->i->c) : po_register_operand(e, e->i->c)).text

static po_operand upvalue_operand(const po_emitter *e, int number) {
    const po_known fact = e->routine->upvalues[number];
    if (fact.kind == PO_THE_GLOBALS) return operand("vm->scope->globals");
    if (fact.kind == PO_A_BUILTIN) return operand("vm->builtin_value[%d]", fact.number);
    return operand(po_needs_cell(e->function->upvalues[number].local)
                       ? "*(rt_value *)self->upvalues[%d]"
                       : "self->upvalues[%d]",
                   e->routine->slots[number]);
}

static bool is_within(const po_local *local, int pc) {
    return pc >= local->from && pc < local->to;
}

static bool captures_itself(const po_emitter *e, const po_local *local) {
    if (e->pc < 0 || e->i->op != OP_CLOSURE || local->from != e->pc + 1) return false;
    const po_function *child = e->function->children[e->i->b];
    for (int i = 0; i < child->upvalue_count; i++)
        if (child->upvalues[i].local == local) return true;
    return false;
}

void po_emit_cells(const po_emitter *e, int to) {
    for (int n = 0; n < e->function->local_count; n++) {
        const po_local *local = &e->function->locals[n];
        if (po_needs_cell(local) && is_within(local, to) && !is_within(local, e->pc) &&
            !captures_itself(e, local))
            po_emit(e, "c%d = rt_new_cell(vm, r%d, %d);", local->reg, local->reg, e->i->line);
    }
}

void po_emit_jump(const po_emitter *e, int to) {
    po_emit(e, "{");
    po_emit_cells(e, to);
    const bool goes_round =
        to <= e->pc && e->routine->passes[to] && e->pc == po_loop_end(e->function, to);
    if (goes_round && !e->stride)
        po_emit(e, "vm->host.give_up(vm, RT_AN_ERROR, %d); }", e->i->line);
    else
        po_emit(e, "goto L%d_%d; }", to, e->copies[to] + (goes_round ? e->stride : 0));
}

/* In general code a type is only a guess. */
static int sure_type(const po_emitter *e, int reg) {
    const int wanted = po_wanted_type(e->routine, e->pc, reg);
    return !e->is_simple ? RT_ANY_TYPE : wanted ? wanted : po_held_type(e->routine, e->pc, reg);
}

static int key_type(const po_emitter *e, int reg) {
    if (e->is_simple) return sure_type(e, reg);
    const bool is_likely = po_wanted_type(e->routine, e->pc, reg) == RT_AN_INTEGER ||
                           po_held_type(e->routine, e->pc, reg) == RT_AN_INTEGER;
    return is_likely ? RT_PERHAPS_AN_INTEGER : RT_ANY_TYPE;
}

static void emit_type_tests(const po_emitter *e) {
    for (int reg = 0; e->is_simple && reg < e->function->registers; reg++)
        if (sure_type(e, reg) != po_held_type(e->routine, e->pc, reg))
            po_emit(e, "rt_as(vm, %s, %d, %d);", REG(reg), sure_type(e, reg), e->i->line);
}

/* The table and the slot in it, for the instructions that name a field. */
static void emit_field(const po_emitter *e, bool in_upvalue, int table, int name) {
    const po_constant *constant = &e->function->constants[name];
    const po_known fact =
        in_upvalue ? (po_known){PO_ANYTHING} : po_known_at(e->routine, e->pc, table);
    const int number = po_name_place(e->program->fields, constant),
              slot = fact.kind == PO_A_NEW_TABLE
                         ? po_name_place(po_site_number(e->program, fact.number)->names, constant)
                         : -1;
    po_emit(e, "v = %s;", in_upvalue ? upvalue_operand(e, table).text : REG(table));
    if (in_upvalue && e->routine->upvalue_types[table] != RT_A_TABLE &&
        e->routine->upvalues[table].kind != PO_THE_GLOBALS)
        po_emit(e, "rt_as(vm, v, RT_A_TABLE, %d);", e->i->line);
    if (slot >= 0)
        po_emit(e, "slot = %d;", slot);
    else
        po_emit(e, "slot = rt_field_slot(v, %d, %s);", number, CONSTANT(name));
}

static int hope_for_result(const po_emitter *e) {
    const po_instruction *next = e->i + 1;
    if (next->op == OP_LEN && next->b == e->i->a) return RT_PERHAPS_A_TABLE;
    const int tested = next->op == OP_TEST                            ? next->a
                       : next->op == OP_TESTSET || next->op == OP_NOT ? next->b
                                                                      : -1;
    return tested == e->i->a ? RT_PERHAPS_TRUE : RT_ANY_TYPE;
}

static void emit_get(const po_emitter *e) {
    const po_instruction *i = e->i;
    const po_known result = po_known_at(e->routine, e->pc + 1, i->a);
    const int wanted = po_result_type(e->routine, e->pc),
              type = wanted || po_reads_special(e->routine, e->pc) ? wanted : hope_for_result(e);
    if (result.kind == PO_A_BUILTIN) {
        po_emit(e, "%s = vm->builtin_value[%d];", REG(i->a), result.number);
    } else if (i->op == OP_GETTABLE || i->op == OP_GETI) {
        po_emit(e, "%s = rt_get_as(vm, %s, %s, %d, %d, %d);", REG(i->a), REG(i->b),
                i->op == OP_GETI ? WHOLE(i->c) : REG(i->c),
                i->op == OP_GETI ? RT_AN_INTEGER : key_type(e, i->c), type, i->line);
    } else {
        emit_field(e, i->op == OP_GETTABUP, i->b, i->c);
        po_emit(e, "%s = rt_get_%s(vm, v, slot, %s, %d, %d);", REG(i->a),
                po_reads_special(e->routine, e->pc) ? "special" : "field", CONSTANT(i->c), type,
                i->line);
    }
}

static void emit_method(const po_emitter *e) {
    const po_instruction *i = e->i;
    po_emit(e, "v = %s;", REG(i->b));
    const int of_strings = po_string_method(e->function, i);
    if (of_strings >= 0)
        po_emit(e, "if (rt_is_text(v)) r%d = vm->builtin_value[%d]; else", i->a, of_strings);
    if (e->program->has_objects && i->k)
        po_emit(e, "r%d = rt_get_method(vm, v, %d, %s, %d);", i->a,
                po_name_place(e->program->fields, &e->function->constants[i->c]), THIRD, i->line);
    else
        po_emit(e, "r%d = rt_get_otherwise(vm, v, %s, %d);", i->a, THIRD, i->line);
    po_emit(e, "r%d = v;", i->a + 1);
}

static void emit_set(const po_emitter *e) {
    const po_instruction *i = e->i;
    if (i->op == OP_SETTABLE || i->op == OP_SETI) {
        po_emit(e, "rt_set(vm, %s, %s, %d, %s, %d, %d);", REG(i->a),
                i->op == OP_SETI ? WHOLE(i->b) : REG(i->b),
                i->op == OP_SETI ? RT_AN_INTEGER : key_type(e, i->b), THIRD,
                i->k ? RT_ANY_TYPE : sure_type(e, i->c), i->line);
        return;
    }
    emit_field(e, i->op == OP_SETTABUP, i->a, i->b);
    const bool is_own =
        i->op == OP_SETFIELD && po_known_at(e->routine, e->pc, i->a).kind == PO_A_NEW_TABLE;
    po_emit(e, "rt_set_field(vm, v, %d, slot, %s, %s, %d);", is_own, CONSTANT(i->b), THIRD,
            i->line);
}

static void emit_table(po_emitter *e) {
    enum { BYTES_PER_INSTRUCTION = 64 }; /* the most that the interpreter would allocate */
    const po_instruction *i = e->i;
    const int number = e->routine->sites[e->pc];
    const po_site *site = po_site_number(e->program, number);
    /* A live state tells which tables are the same, so there they must be as in the interpreter. */
    const bool is_constant = site->constant_until && !(e->live && po_has_live_state(e->program));
    if (is_constant) {
        e->constant_site = number;
        po_emit(e, "rt_spend(vm, %d, %d);", (site->constant_until - e->pc) * BYTES_PER_INSTRUCTION,
                i->line);
        if (!po_emit_literal(e))
            po_emit(e, "if (RT_LIKELY(r%d = vm->scope->sites[%d].constant))", i->a, number);
        po_emit_jump(e, site->constant_until);
        po_emit(e, "vm->host.begin_constant(vm);");
    }
    if (!site->names->len && !i->c && e->constant_site < 0)
        po_emit(e, "r%d = rt_new_empty_table(vm, vm->scope->sites + %d, %d);", i->a, number,
                i->line);
    else if (site->makes_objects)
        po_emit(e, "r%d = rt_new_object(vm, vm->scope->sites + %d, %d, %d);", i->a, number, i->c,
                i->line);
    else if (!site->names->len && e->constant_site < 0)
        po_emit(e, "r%d = rt_new_list(vm, vm->scope->sites + %d, %d, %d);", i->a, number, i->c,
                i->line);
    else
        po_emit(e, "r%d = rt_new_table(vm, vm->scope->sites[%d].first, %u, %d, %d);", i->a, number,
                site->names->len, i->c, i->line);
    if (is_constant) po_emit(e, "constant = r%d;", i->a);
}

static void emit_closure(const po_emitter *e) {
    const po_function *function = e->function->children[e->i->b];
    const po_routine *child = &e->program->routines[function->number];
    po_emit(e, "made = rt_new_closure(vm, f%d, %d, %d, %d);", function->number, function->number,
            child->slot_count, e->i->line);
    for (int n = 0; n < function->upvalue_count; n++) {
        const po_upvalue *up = &function->upvalues[n];
        if (child->slots[n] < 0) continue;
        const bool is_itself = up->in_parent && up->local->from > e->pc;
        if (is_itself && po_needs_cell(up->local))
            po_emit(e, "c%d = rt_new_cell(vm, rt_closure_value(made), %d);", up->index, e->i->line);
        const po_operand value = !up->in_parent
                                     ? operand("self->upvalues[%d]", e->routine->slots[up->index])
                                 : po_needs_cell(up->local) ? operand("(rt_value)c%d", up->index)
                                 : is_itself                ? operand("rt_closure_value(made)")
                                                            : operand("r%d", up->index);
        po_emit(e, "made->upvalues[%d] = rt_as(vm, %s, %d, %d);", child->slots[n], value.text,
                child->upvalue_types[n], e->i->line);
    }
    po_emit(e, "%s = rt_closure_value(made);", REG(e->i->a));
}

static bool meets_real(const po_emitter *e) {
    return e->routine->meets_real[e->pc];
}

/* Whether an operand may turn out to be an object. */
static bool meets_object(const po_emitter *e) {
    return e->program->has_objects && (!e->is_simple || meets_real(e));
}

static void emit_operation(const po_emitter *e, int operation, const char *a, const char *b) {
    po_emit(e, "%s = rt_operate%s(vm, %d, %s, %s, %d);", REG(e->i->a), meets_real(e) ? "_real" : "",
            operation, a, b, e->i->line);
}

/* With a constant, the next instruction tells what the script wrote, which a metamethod gets. */
static void emit_as_written(const po_emitter *e) {
    enum { FIRST_EVENT = 6, EXCESS = 0x7F };
    const po_instruction *i = e->i, *written = i + 1;
    const po_operand object = po_register_operand(e, i->b),
                     number = written->op == OP_MMBINK
                                  ? constant_operand(e, written->b)
                                  : po_word_operand(RT_INT(written->b - EXCESS));
    po_emit(e, "if (!RT_LIKELY(%s & 1) && rt_is_table(%s))", object.text, object.text);
    po_emit(e, "%s = vm->host.operate(vm, %s, %s, %d); else", REG(i->a),
            written->k ? number.text : object.text, written->k ? object.text : number.text,
            i->line * RT_OPERATIONS + written->c - FIRST_EVENT);
}

static void emit_arithmetic(const po_emitter *e) {
    const po_instruction *i = e->i;
    if (meets_object(e) && (i[1].op == OP_MMBINI || i[1].op == OP_MMBINK)) emit_as_written(e);
    if (i->op == OP_SHRI && i->c < 0) /* as Lua writes x << 2 */
        emit_operation(e, RT_SHL, REG(i->b), WHOLE(-i->c));
    else if (i->op == OP_ADDI || i->op == OP_SHRI)
        emit_operation(e, i->op == OP_ADDI ? RT_ADD : RT_SHR, REG(i->b), WHOLE(i->c));
    else if (i->op == OP_SHLI)
        emit_operation(e, RT_SHL, WHOLE(i->c), REG(i->b));
    else if (i->op <= OP_BXORK)
        emit_operation(e, (int)i->op - OP_ADDK, REG(i->b), CONSTANT(i->c));
    else if (i->op <= OP_SHR)
        emit_operation(e, (int)i->op - OP_ADD, REG(i->b), REG(i->c));
    else
        emit_operation(e, i->op == OP_UNM ? RT_UNM : RT_BNOT, REG(i->b), REG(i->b));
}

static void emit_condition(const po_emitter *e) {
    const po_instruction *i = e->i;
    const bool immediate = i->op >= OP_EQI, reversed = i->op == OP_GTI || i->op == OP_GEI;
    if (i->op == OP_TEST || i->op == OP_TESTSET) {
        po_emit(e, "rt_truth(%s)", REG(i->op == OP_TEST ? i->a : i->b));
        return;
    }
    rt_value number = RT_INT(i->b);
    if (meets_object(e) && i->op > OP_EQI && i->c) rt_real_word(i->b, &number); /* for __lt */
    const po_operand a = po_register_operand(e, i->a),
                     b = i->op == OP_EQK ? constant_operand(e, i->b)
                         : immediate     ? po_word_operand(number)
                                         : po_register_operand(e, i->b);
    const int kind = i->op == OP_EQK ? (int)e->function->constants[i->b].kind : PO_K_WHOLE;
    if (kind != PO_K_WHOLE && kind != PO_K_REAL)
        po_emit(e, "(%s == %s)", a.text, b.text);
    else if (i->op == OP_EQ && e->program->has_objects)
        po_emit(e, "rt_object_equal(vm, %s, %s, %d)", a.text, b.text, i->line);
    else if (i->op == OP_EQ || i->op == OP_EQK || i->op == OP_EQI)
        po_emit(e, "rt_equal(vm, %s, %s)", a.text, b.text);
    else
        po_emit(e, "rt_less%s(vm, %d, %s, %s, %d)", meets_real(e) ? "_real" : "",
                i->op == OP_LT || i->op == OP_LTI || i->op == OP_GTI ? RT_LT : RT_LE,
                reversed ? b.text : a.text, reversed ? a.text : b.text, i->line);
}

/* A test skips the jump that follows it, unless it comes out as `k`. */
static void emit_test(const po_emitter *e) {
    po_emit(e, "if (%s", e->i->k ? "!" : "");
    emit_condition(e);
    po_emit(e, ")");
    po_emit_jump(e, e->pc + 2);
    if (e->i->op == OP_TESTSET) po_emit(e, "%s = %s;", REG(e->i->a), REG(e->i->b));
}

/* The three registers hold the index, the limit and the step. */
static void emit_counting(const po_emitter *e) {
    const int a = e->i->a, line = e->i->line;
    if (e->i->op == OP_FORPREP) {
        po_emit(e, "if (!RT_LIKELY(rt_is_simple_loop(r%d, r%d, r%d))) {", a, a + 1, a + 2);
        if (!meets_real(e)) po_emit(e, "rt_need_host(vm, %d);", line);
        for (int n = 0; n < 3; n++) po_emit(e, "vm->arguments[%d] = r%d;", n, a + n);
        po_emit(e, "vm->line = %d; vm->host.prepare_loop(vm);", line);
        /* The C compiler gains if the step stays. Only a live state tells 1 from 1.0 there. */
        po_emit(e, "if (!(r%d & r%d & 1)) r%d = vm->arguments[0];", a, a + 2, a);
        if (e->live) po_emit(e, "r%d = vm->arguments[2];", a + 2);
        po_emit(e, "r%d = vm->arguments[1]; }", a + 1);
    } else {
        po_emit(e, "r%d = rt_loop_step(vm, r%d, r%d, %d);", a, a, a + 2, line);
    }
    po_emit(e, "r%d = r%d;", a + 3, a);
    po_emit(e, "if (%srt_loop_goes_on(vm, r%d, r%d, r%d))", e->i->op == OP_FORPREP ? "!" : "", a,
            a + 1, a + 2);
    po_emit_jump(e, e->i->b);
}

static void emit_load(const po_emitter *e) {
    const po_instruction *i = e->i;
    rt_value value = i->op == OP_LOADTRUE ? RT_TRUE : RT_FALSE;
    if (i->op == OP_LOADI) value = RT_INT(i->b);
    if (i->op == OP_LOADF) rt_constant_word(&(po_constant){PO_K_REAL, .real = i->b}, &value);
    if (i->op == OP_LOADNIL)
        for (int reg = i->a; reg <= i->a + i->b; reg++) po_emit(e, "%s = RT_NIL;", REG(reg));
    else
        po_emit(e, "%s = %s;", REG(i->a),
                i->op == OP_MOVE       ? REG(i->b)
                : i->op == OP_LOADK    ? CONSTANT(i->b)
                : i->op == OP_GETUPVAL ? upvalue_operand(e, i->b).text
                                       : po_word_operand(value).text);
    if (i->op == OP_LFALSESKIP) po_emit_jump(e, e->pc + 2);
}

static void emit_control(const po_emitter *e) {
    const po_instruction *i = e->i;
    if (i->op == OP_TBC || i->op == OP_TFORPREP) /* no value can be closed */
        po_emit(e, "rt_require(vm, !rt_truth(%s), RT_AN_ERROR, %d);",
                REG(i->op == OP_TBC ? i->a : i->a + 3), i->line);
    if (i->op == OP_TFORLOOP && po_loop_kind_at(e->routine, e->pc - 1) == PO_OVER_ANYTHING)
        po_emit(e, "r%d = r%d;", i->a + 2, i->a + 4);
    if (i->op == OP_TFORLOOP) po_emit(e, "if (r%d)", i->a + 4);
    if (i->op != OP_TBC) po_emit_jump(e, i->b);
}

static bool is_spent_before_loop(const po_emitter *e) {
    return e->routine->passes[e->pc] || (!e->live && e->pc && e->i[-1].op == OP_TFORPREP &&
                                         po_loop_kind_at(e->routine, e->i[-1].b) == PO_OVER_PAIRS);
}

static void emit_other(po_emitter *e) {
    const po_instruction *i = e->i;
    switch (i->op) {
    case OP_SETUPVAL:
        po_emit(e, "rt_set_cell(vm, self->upvalues[%d], %s, %d);", e->routine->slots[i->b],
                REG(i->a), i->line);
        break;
    case OP_SELF:
        emit_method(e);
        break;
    case OP_NOT:
        po_emit(e, "%s = rt_boolean(!rt_truth(%s));", REG(i->a), REG(i->b));
        break;
    case OP_LEN:
        po_emit(e, "%s = rt_length(vm, %s, %d);", REG(i->a), REG(i->b), i->line);
        break;
    case OP_BURN:
        /* What a call of a function that calls no other spends is noticed soon enough. */
        if (e->pc == 0 && !e->routine->calls_script)
            po_emit(e, "vm->budget -= RT_BURN_COST;");
        else if (!is_spent_before_loop(e))
            po_emit(e, "rt_spend(vm, RT_BURN_COST, %d);", i->line);
        break;
    case OP_NEWTABLE:
        emit_table(e);
        break;
    case OP_CLOSURE:
        emit_closure(e);
        break;
    case OP_CONCAT:
        po_emit_concatenation(e);
        break;
    case OP_CALL:
    case OP_TAILCALL:
        po_emit_call(e);
        break;
    case OP_RETURN:
        po_emit_return(e);
        break;
    case OP_TFORCALL:
        po_emit_iteration(e);
        break;
    case OP_SETLIST:
        po_emit_list(e);
        break;
    case OP_VARARG:
        po_emit_varargs(e);
        break;
    default:
        break;
    }
}

void po_emit_instruction(po_emitter *e) {
    const po_opcode op = e->i->op;
    emit_type_tests(e);
    if (op <= OP_GETUPVAL)
        emit_load(e);
    else if (op >= OP_GETTABUP && op <= OP_GETFIELD)
        emit_get(e);
    else if (op >= OP_SETTABUP && op <= OP_SETFIELD)
        emit_set(e);
    else if (po_is_arithmetic(op))
        emit_arithmetic(e);
    else if (op >= OP_EQ && op <= OP_TESTSET)
        emit_test(e);
    else if (op == OP_FORPREP || op == OP_FORLOOP)
        emit_counting(e);
    else if (op == OP_JMP || op == OP_TBC || op == OP_TFORPREP || op == OP_TFORLOOP)
        emit_control(e);
    else
        emit_other(e);
    if (e->constant_site >= 0 &&
        po_site_number(e->program, e->constant_site)->constant_until == e->pc + 1) {
        po_emit(e, "vm->host.end_constant(vm); vm->scope->sites[%d].constant = constant;",
                e->constant_site);
        e->constant_site = -1;
    }
    po_emit_cells(e, e->pc + 1);
}
