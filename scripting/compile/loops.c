/* Finds short loops whose passes can be counted beforehand, such as `for sign = -1, 1, 2` or one
 * over ipairs{...}. Each pass gets its own C, so the C compiler knows its variables. */
#include "scripting/compile/program.h"

enum { MOST_PASSES = 8, MOST_UNROLLED = 400 }; /* the second in instructions */

static int counted_passes(const po_instruction *prepare) {
    for (int back = 1; back <= 3; back++)
        if (prepare[-back].op != OP_LOADI || prepare[-back].a != prepare->a + 3 - back) return 0;
    const int span = prepare[-2].b - prepare[-3].b, step = prepare[-1].b;
    return step && (span == 0 || (span < 0) == (step < 0)) ? span / step + 1 : 0;
}

/* Nothing but the loop can reach a table that is made in the call of ipairs. */
static int listed_passes(const po_routine *routine, int prepare) {
    const po_instruction *call = &routine->function->code[prepare - 1], *fill = call - 1;
    return po_loop_kind_at(routine, prepare - 1) == PO_OVER_ITEMS && call->b == 2 &&
                   fill->op == OP_SETLIST && fill->a == call->a + 1 && fill->c == 0
               ? fill->b
               : 0;
}

/* As in `for i = 1, n or 3`, where the loop can be reached without what stands before it. */
static bool is_jumped_to(const po_function *function, int first, int last) {
    for (int pc = 0; pc < function->size; pc++)
        if (function->code[pc].op == OP_JMP && function->code[pc].b >= first &&
            function->code[pc].b <= last)
            return true;
    return false;
}

/* Beside a call or a new table, a loop's own work does not count. */
static bool is_costly(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    return i->op == OP_NEWTABLE || i->op == OP_CLOSURE ||
           (i->op == OP_CALL && po_loop_kind_at(routine, pc) == PO_OVER_ANYTHING);
}

int po_plan_loops(const po_program *program, po_routine *routine) {
    const po_function *function = routine->function;
    routine->passes = po_bytecode_take(program->bytecode, function->size, sizeof(int));
    g_autofree int *weight_before = g_new0(int, (size_t)function->size);
    int weight = 0, last_costly = -1;
    for (int pc = 0; pc < function->size; pc++) {
        const po_instruction *i = &function->code[pc];
        weight_before[pc] = weight;
        if (!po_is_reached(routine, pc)) continue;
        weight +=
            (i->op != OP_NOTHING) + (routine->direct[pc] ? routine->direct[pc]->inlined_weight : 0);
        if (is_costly(routine, pc)) last_costly = pc;
        if (i->op != OP_FORLOOP && i->op != OP_TFORLOOP) continue;
        const int first = i->b, body = weight - weight_before[first],
                  passes = i->op == OP_FORLOOP ? counted_passes(&function->code[first - 1])
                                               : listed_passes(routine, first - 1);
        if (passes < 2 || last_costly >= first || passes > MOST_PASSES ||
            passes * body > MOST_UNROLLED || function->code[first].op != OP_BURN ||
            is_jumped_to(function, first - (i->op == OP_FORLOOP ? 3 : 2), first - 1))
            continue;
        routine->passes[first] = passes;
        weight += (passes - 1) * body;
    }
    return weight;
}

int po_loop_end(const po_function *function, int first) {
    const po_instruction *prepare = &function->code[first - 1];
    return prepare->op == OP_FORPREP ? prepare->b - 1 : prepare->b + 1;
}
