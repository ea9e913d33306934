/* Finds where a register is sure to hold an integer or a table, so that simple code tests it once.
 *
 * A register *wants* a type where every way onward uses it as one. Simple code tests it there, as
 * early as it can, and from then on the register *has* that type. A wrong guess costs only speed:
 * the test fails, and the script gets general code. */
#include "scripting/compile/program.h"

#include "scripting/compile/builtins.h"
#include <string.h>

enum { UNSEEN = RT_A_TABLE + 1 };

static uint8_t *row(const po_routine *routine, uint8_t *table, int pc) {
    return table + (size_t)pc * (size_t)routine->function->registers;
}

int po_wanted_type(const po_routine *routine, int pc, int reg) {
    return row(routine, routine->wanted, pc)[reg];
}

int po_held_type(const po_routine *routine, int pc, int reg) {
    return row(routine, routine->held, pc)[reg];
}

int po_parameter_type(const po_routine *routine, int number) {
    if (number >= MIN(routine->function->parameters, RT_PASSED_DIRECTLY)) return RT_ANY_TYPE;
    const int wanted = po_wanted_type(routine, 0, number);
    return wanted || po_needs_cell(po_local_at(routine->function, 0, number))
               ? wanted
               : routine->given[number];
}

static bool meet(uint8_t *into, const uint8_t *from, int count) {
    bool changed = false;
    for (int reg = 0; reg < count; reg++) {
        if (into[reg] == from[reg] || into[reg] == RT_ANY_TYPE || from[reg] == UNSEEN) continue;
        into[reg] = into[reg] == UNSEEN ? from[reg] : RT_ANY_TYPE;
        changed = true;
    }
    return changed;
}

/* Any call may change what is in a cell. */
static void forget_cells(const po_function *function, int pc, uint8_t *types) {
    for (const po_local *local = function->locals; local < function->locals + function->local_count;
         local++)
        if (po_needs_cell(local) && local->from <= pc && pc < local->to)
            types[local->reg] = RT_ANY_TYPE;
}

static void forget_written(const po_function *function, int pc, uint8_t *types) {
    const po_registers written = po_registers_written(function, pc);
    for (int reg = written.first; reg <= written.last; reg++) types[reg] = RT_ANY_TYPE;
}

/* The traits of the library's function that is called there with a known number of arguments. */
static unsigned traits_called(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if (i->op != OP_CALL && i->op != OP_TAILCALL) return 0;
    const po_known callee = po_known_at(routine, pc, i->a);
    if (callee.kind != PO_A_BUILTIN || i->b < 2) return 0;
    const rt_builtin *builtin = &rt_builtins[callee.number];
    const bool is_quick = i->b - 1 == builtin->quick_arguments && !routine->meets_real[pc];
    return builtin->traits & ~(is_quick ? 0U : RT_OF_INTEGERS);
}

static void want_integers(const po_instruction *i, uint8_t *wanted) {
    const po_opcode op = i->op;
    if (po_is_arithmetic(op) || op == OP_LT || op == OP_LE) wanted[i->b] = RT_AN_INTEGER;
    if (op >= OP_ADD && op <= OP_SHR) wanted[i->c] = RT_AN_INTEGER;
    if (op == OP_LT || op == OP_LE || (op >= OP_LTI && op <= OP_GEI)) wanted[i->a] = RT_AN_INTEGER;
    if (op == OP_FORPREP) wanted[i->a + 1] = RT_AN_INTEGER;
}

static void want_operands(const po_routine *routine, int pc, uint8_t *wanted) {
    const po_instruction *i = &routine->function->code[pc];
    const po_opcode op = i->op;
    if (!routine->meets_real[pc]) want_integers(i, wanted);
    if (op == OP_FORPREP) wanted[i->a] = wanted[i->a + 2] = RT_AN_INTEGER;
    if (op >= OP_GETTABLE && op <= OP_GETFIELD &&
        po_known_at(routine, pc + 1, i->a).kind != PO_A_BUILTIN)
        wanted[i->b] = RT_A_TABLE;
    if (op >= OP_SETTABLE && op <= OP_SETFIELD) wanted[i->a] = RT_A_TABLE;
    if (op == OP_CALL && i->b == 2 && po_loop_kind_at(routine, pc) != PO_OVER_ANYTHING)
        wanted[i->a + 1] = RT_A_TABLE;
    if (traits_called(routine, pc) & RT_OF_A_TABLE) wanted[i->a + 1] = RT_A_TABLE;
    if (traits_called(routine, pc) & RT_OF_INTEGERS)
        memset(wanted + i->a + 1, RT_AN_INTEGER, (size_t)i->b - 1);
    const po_routine *callee = routine->direct[pc];
    for (int n = 0; callee && n < i->b - 1; n++)
        wanted[i->a + 1 + n] = (uint8_t)po_parameter_type(callee, n);
}

static bool never_returns(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if (i->op != OP_CALL) return false;
    const po_known callee = po_known_at(routine, pc, i->a);
    return callee.kind == PO_A_BUILTIN && (callee.number == rt_builtin_number("error") ||
                                           callee.number == rt_builtin_number("finish"));
}

/* A loop is taken to run at least once, so that its tests come before it. */
static int ways_onward(const po_routine *routine, int pc, int next[2]) {
    const po_instruction *code = routine->function->code;
    const int ways = never_returns(routine, pc) ? 0 : po_successors(routine->function, pc, next);
    return code[pc].op == OP_FORPREP || code[pc].op == OP_TFORPREP ? (next[0] = pc + 1, 1) : ways;
}

static void want_before(const po_routine *routine, int pc, uint8_t *wanted) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    int next[2];
    const int ways = ways_onward(routine, pc, next);
    memset(wanted, ways ? UNSEEN : RT_ANY_TYPE, (size_t)function->registers);
    for (int way = 0; way < ways; way++) {
        meet(wanted, row(routine, routine->wanted, next[way]), function->registers);
        forget_cells(function, next[way], wanted);
    }
    const uint8_t of_copy = i->op == OP_MOVE ? wanted[i->a] : RT_ANY_TYPE;
    forget_written(function, pc, wanted);
    if (i->op == OP_TFORPREP)
        memset(wanted + i->a, RT_ANY_TYPE, (size_t)(function->registers - i->a));
    if (of_copy != RT_ANY_TYPE) wanted[i->b] = of_copy;
    forget_cells(function, pc, wanted);
    want_operands(routine, pc, wanted);
}

static void find_wants(const po_routine *routine) {
    const po_function *function = routine->function;
    const size_t size = (size_t)function->size * (size_t)function->registers;
    memset(routine->wanted, UNSEEN, size);
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = function->size; pc-- > 0;) {
            if (!po_is_reached(routine, pc)) continue;
            uint8_t wanted[PO_MOST_REGISTERS];
            want_before(routine, pc, wanted);
            changed |= meet(row(routine, routine->wanted, pc), wanted, function->registers);
        }
    }
    for (size_t i = 0; i < size; i++)
        if (routine->wanted[i] == UNSEEN) routine->wanted[i] = RT_ANY_TYPE;
    for (int pc = 0; pc < function->size; pc++)
        if (po_is_reached(routine, pc))
            want_operands(routine, pc, row(routine, routine->wanted, pc));
}

int po_result_type(const po_routine *routine, int pc) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    const bool loops = i->op == OP_TFORCALL;
    const int next = loops ? i[1].b : pc + 1, reg = loops ? i->a + 5 : i->a;
    return (loops && i->c < 2) || po_needs_cell(po_local_at(function, next, reg))
               ? RT_ANY_TYPE
               : po_wanted_type(routine, next, reg);
}

/* An upvalue that is never assigned is tested when its function is made, unless it may be nil. */
static void type_upvalues(const po_routine *routine) {
    const po_function *function = routine->function;
    uint8_t *types = memset(routine->upvalue_types, UNSEEN, (size_t)function->upvalue_count);
    for (int pc = 0; pc < function->size; pc++) {
        const po_instruction *i = &function->code[pc];
        if (!po_is_reached(routine, pc)) continue;
        if (i->op == OP_GETTABUP || i->op == OP_SETTABUP)
            meet(types + (i->op == OP_GETTABUP ? i->b : i->a), &(uint8_t){RT_A_TABLE}, 1);
        if (i->op != OP_GETUPVAL) continue;
        const uint8_t wanted = (uint8_t)po_result_type(routine, pc);
        const po_opcode next = i[1].op;
        if (wanted || next == OP_TEST || next == OP_TESTSET || next == OP_NOT || next == OP_EQK)
            meet(types + i->b, &wanted, 1);
    }
    for (int n = 0; n < function->upvalue_count; n++)
        if (routine->upvalues[n].kind != PO_ANYTHING || po_needs_cell(function->upvalues[n].local))
            types[n] = RT_ANY_TYPE;
        else if (types[n] == UNSEEN || types[n] == RT_ANY_TYPE)
            types[n] = routine->upvalues_given[n];
}

static int type_made(const po_routine *routine, int pc, const uint8_t *before) {
    const po_instruction *i = &routine->function->code[pc];
    if (i->op == OP_MOVE) return before[i->b];
    if (i->op == OP_GETUPVAL) return routine->upvalue_types[i->b];
    if (i->op == OP_NEWTABLE) return RT_A_TABLE;
    if (po_is_arithmetic(i->op)) return routine->meets_real[pc] ? RT_ANY_TYPE : RT_AN_INTEGER;
    if (i->op == OP_LOADI || i->op == OP_LEN) return RT_AN_INTEGER;
    if (i->op >= OP_GETTABUP && i->op <= OP_GETFIELD)
        return po_known_at(routine, pc + 1, i->a).kind == PO_A_BUILTIN
                   ? RT_ANY_TYPE
                   : po_result_type(routine, pc);
    if (i->c != 1 && traits_called(routine, pc) & RT_OF_INTEGERS) return RT_AN_INTEGER;
    return i->op == OP_CALL && routine->direct[pc] ? routine->direct[pc]->result_type : RT_ANY_TYPE;
}

static void hold_after(const po_routine *routine, int pc, uint8_t *held) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    for (int reg = 0; reg < function->registers; reg++)
        held[reg] = (uint8_t)(po_wanted_type(routine, pc, reg) ? po_wanted_type(routine, pc, reg)
                                                               : po_held_type(routine, pc, reg));
    const int made = type_made(routine, pc, held);
    forget_written(function, pc, held);
    if (made) held[i->a] = (uint8_t)made;
    if (i->op == OP_FORPREP || i->op == OP_FORLOOP) memset(held + i->a, RT_AN_INTEGER, 4);
    /* After the loop's last pass nothing reads these. */
    if (i->op == OP_TFORCALL && po_loop_kind_at(routine, pc) != PO_OVER_ANYTHING) {
        if (po_loop_kind_at(routine, pc) == PO_OVER_ITEMS) held[i->a + 4] = RT_AN_INTEGER;
        if (i->c > 1) held[i->a + 5] = (uint8_t)po_result_type(routine, pc);
    }
    forget_cells(function, pc, held);
}

static void find_holds(po_routine *routine) {
    const po_function *function = routine->function;
    memset(routine->held, UNSEEN, (size_t)function->size * (size_t)function->registers);
    for (int reg = 0; reg < function->registers; reg++)
        routine->held[reg] = (uint8_t)po_parameter_type(routine, reg);
    uint8_t result = UNSEEN;
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = 0; pc < function->size; pc++) {
            const po_instruction *i = &function->code[pc];
            if (po_held_type(routine, pc, 0) == UNSEEN) continue;
            uint8_t held[PO_MOST_REGISTERS];
            hold_after(routine, pc, held);
            if (i->op == OP_RETURN || i->op == OP_TAILCALL)
                meet(&result, i->op == OP_RETURN && i->b > 1 ? held + i->a : &(uint8_t){0}, 1);
            int next[2];
            for (int way = po_successors(function, pc, next); way-- > 0;)
                changed |= meet(row(routine, routine->held, next[way]), held, function->registers);
        }
    }
    routine->result_type = result == UNSEEN ? RT_ANY_TYPE : result;
}

static void find_types(po_routine *routine) {
    find_wants(routine);
    type_upvalues(routine);
    find_holds(routine);
}

void po_find_types(const po_program *program, po_routine *routine) {
    const po_function *function = routine->function;
    routine->wanted = po_bytecode_take(program->bytecode, function->size * function->registers, 1);
    routine->held = po_bytecode_take(program->bytecode, function->size * function->registers, 1);
    routine->upvalue_types = po_bytecode_take(program->bytecode, function->upvalue_count, 1);
    routine->upvalues_given = po_bytecode_take(program->bytecode, function->upvalue_count, 1);
    find_types(routine);
}

static uint8_t sure_type(const po_routine *routine, int pc, int reg) {
    const int wanted = po_wanted_type(routine, pc, reg);
    return (uint8_t)(wanted ? wanted : po_held_type(routine, pc, reg));
}

static void pass_types(const po_program *program, const po_routine *routine, int pc,
                       uint8_t (*given)[RT_PASSED_DIRECTLY]) {
    const po_instruction *i = &routine->function->code[pc];
    const po_routine *callee = routine->direct[pc];
    for (int n = 0; callee && n < RT_PASSED_DIRECTLY; n++)
        meet(&given[callee->function->number][n],
             &(uint8_t){n < i->b - 1 ? sure_type(routine, pc, i->a + 1 + n) : RT_ANY_TYPE}, 1);
    if (i->op != OP_CLOSURE) return;
    const po_function *child = routine->function->children[i->b];
    if (program->routines[child->number].is_top_level) return;
    for (int n = 0; n < child->upvalue_count; n++) {
        const po_upvalue *up = &child->upvalues[n];
        program->routines[child->number].upvalues_given[n] =
            !up->in_parent         ? routine->upvalue_types[up->index]
            : up->local->from > pc ? RT_ANY_TYPE
                                   : sure_type(routine, pc, up->index);
    }
}

void po_pass_types_down(const po_program *program, GPtrArray *callees_first) {
    enum { ROUNDS = 3 };
    const unsigned count = program->bytecode->functions->len;
    g_autofree uint8_t(*given)[RT_PASSED_DIRECTLY] = g_malloc_n(count, sizeof *given);
    for (int round = 0; round < ROUNDS; round++) {
        memset(given, UNSEEN, count * sizeof *given);
        for (unsigned n = 0; n < callees_first->len; n++) {
            const po_routine *routine = callees_first->pdata[n];
            for (int pc = 0; pc < routine->function->size; pc++)
                if (po_is_reached(routine, pc)) pass_types(program, routine, pc, given);
        }
        for (unsigned n = 0; n < callees_first->len; n++) {
            po_routine *routine = callees_first->pdata[n];
            const uint8_t *types = given[routine->function->number];
            for (int place = 0; !routine->escapes && place < RT_PASSED_DIRECTLY; place++)
                routine->given[place] = types[place] == UNSEEN ? RT_ANY_TYPE : types[place];
            find_types(routine);
        }
    }
}
