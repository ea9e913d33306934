/* Guesses whom a call reaches if it is by a global, a field, a method or a parameter. The C tests
 * each guess, and has a small function put in place where one holds. */
#include "scripting/compile/program.h"

#include <string.h>

int po_string_method(const po_function *function, const po_instruction *fetch) {
    if (fetch->op != OP_SELF || !fetch->k) return -1;
    const po_constant *method = &function->constants[fetch->c];
    g_autofree char *name = g_strdup_printf("string.%.*s", (int)method->size, method->text);
    return rt_builtin_number(name);
}

static bool is_same_name(const po_constant *a, const po_constant *b) {
    return a->kind == PO_K_TEXT && a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

/* The register from which an instruction of `from` gives `fetch` its function; else -1. */
static int supplier(const po_routine *from, int pc, const po_function *to,
                    const po_instruction *fetch) {
    const po_instruction *i = &from->function->code[pc];
    if (fetch->op == OP_MOVE) {
        if (i->op != OP_CALL && i->op != OP_TAILCALL) return -1;
        const po_known callee = po_known_at(from, pc, i->a);
        return callee.kind == PO_A_FUNCTION && callee.number == to->number &&
                       fetch->b < MIN(to->parameters, i->b - 1)
                   ? i->a + 1 + fetch->b
                   : -1;
    }
    const bool is_named =
        fetch->op == OP_GETTABUP || fetch->op == OP_GETFIELD || (fetch->op == OP_SELF && fetch->k);
    return is_named && (i->op == OP_SETTABUP || i->op == OP_SETFIELD) && !i->k &&
                   is_same_name(&to->constants[fetch->c], &from->function->constants[i->b])
               ? i->c
               : -1;
}

int po_guess_callees(const po_program *program, const po_function *function, int call,
                     int guesses[PO_MOST_GUESSES]) {
    const po_instruction *fetch = po_last_write(function, call, function->code[call].a);
    int count = 0;
    for (unsigned number = 0; fetch && number < program->bytecode->functions->len; number++) {
        const po_routine *from = &program->routines[number];
        for (int pc = 0; from->exists && pc < from->function->size; pc++) {
            const int reg = po_is_reached(from, pc) ? supplier(from, pc, function, fetch) : -1;
            if (reg < 0) continue;
            const po_known fact = po_known_at(from, pc, reg);
            if (fact.kind != PO_A_FUNCTION || !po_is_small_leaf(&program->routines[fact.number]))
                continue;
            if (count == PO_MOST_GUESSES) return 0;
            guesses[count++] = fact.number;
        }
    }
    return count;
}

/* It has no loop, and whatever it reads must be an integer or a table. So it cannot meet anything
 * that is hidden from an agent, or that only the host knows. */
static bool only_glances(const po_routine *routine) {
    const po_function *function = routine->function;
    for (int pc = 0; pc < function->size; pc++) {
        const po_instruction *i = &function->code[pc];
        const bool reads = i->op >= OP_GETTABUP && i->op <= OP_GETFIELD;
        if (!po_is_reached(routine, pc) || i->op <= OP_GETUPVAL || i->op >= OP_BURN ||
            (i->op >= OP_ADDI && i->op <= OP_NOT) || (i->op >= OP_EQ && i->op <= OP_TESTSET) ||
            i->op == OP_RETURN || (i->op == OP_JMP && i->b > pc) ||
            (reads && po_result_type(routine, pc) && !po_reads_special(routine, pc)))
            continue;
        return false;
    }
    return po_is_small_leaf(routine) && function->parameters <= 2 && !function->variadic;
}

int po_guess_agents(const po_program *program, int guesses[PO_MOST_GUESSES]) {
    int count = 0;
    for (unsigned number = 1; !program->has_objects && number < program->bytecode->functions->len;
         number++) {
        const po_routine *maker = &program->routines[number];
        for (int pc = 0; maker->exists && pc < maker->function->size; pc++) {
            const po_instruction *i = &maker->function->code[pc];
            if (i->op != OP_CLOSURE || i[1].op != OP_RETURN || !po_is_reached(maker, pc)) continue;
            const po_function *made = maker->function->children[i->b];
            if (count < PO_MOST_GUESSES && !program->routines[made->number].is_top_level &&
                only_glances(&program->routines[made->number]))
                guesses[count++] = made->number;
        }
    }
    return count;
}
