/* Who calls whom: which calls go straight to a function's body, and which bodies are put in place.
 */
#include "scripting/compile/program.h"

#include "scripting/compile/builtins.h"

enum { MOST_INLINED = 45 }; /* instructions, with those of what it inlines itself */

static po_routine *routine_in(const po_program *program, const po_routine *routine, int pc,
                              int reg) {
    const po_known fact = po_known_at(routine, pc, reg);
    return fact.kind == PO_A_FUNCTION ? &program->routines[fact.number] : NULL;
}

static bool is_call(const po_instruction *i) {
    return i->op == OP_CALL || i->op == OP_TAILCALL;
}

static bool calls_script(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    return i->op == OP_TFORCALL ? po_loop_kind_at(routine, pc) == PO_OVER_ANYTHING
                                : is_call(i) && po_known_at(routine, pc, i->a).kind != PO_A_BUILTIN;
}

static bool may_stop(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    const po_known callee = is_call(i) ? po_known_at(routine, pc, i->a) : (po_known){PO_ANYTHING};
    return callee.kind == PO_A_BUILTIN && (rt_builtins[callee.number].traits & RT_MAY_STOP ||
                                           callee.number == rt_builtin_number("finish"));
}

static int instruction_sets(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if (routine->direct[pc]) return routine->direct[pc]->sets;
    if (calls_script(routine, pc) || i->op == OP_SETTABUP) return RT_SETS_ANYTHING;
    if (is_call(i))
        return rt_builtins[po_known_at(routine, pc, i->a).number].traits & (RT_READS | RT_NARRATES)
                   ? RT_SETS_NOTHING
                   : RT_SETS_ANYTHING;
    if (i->op < OP_SETTABLE || i->op > OP_SETFIELD) return RT_SETS_NOTHING;
    return i->op == OP_SETI ||
                   (i->op == OP_SETTABLE && po_held_type(routine, pc, i->b) == RT_AN_INTEGER)
               ? RT_SETS_ITEMS
               : RT_SETS_ANYTHING;
}

int po_code_sets(const po_program *program, const po_routine *routine, int first, int end) {
    int sets = program->has_objects ? RT_SETS_ANYTHING : RT_SETS_NOTHING;
    for (int pc = first; pc < end; pc++)
        if (po_is_reached(routine, pc)) sets = MAX(sets, instruction_sets(routine, pc));
    return sets;
}

/* Callees come first. A call that closes a circle is not direct, so every circle tests the stack.
 * It recurses no deeper than functions can be in scope at once. */
static void follow_calls(const po_program *program, po_routine *routine, GPtrArray *done) {
    const po_function *function = routine->function;
    if (routine->direct) return;
    routine->direct = po_bytecode_take(program->bytecode, function->size, sizeof(void *));
    int deepest = 0;
    for (int pc = 0; pc < function->size; pc++) {
        const po_instruction *i = &function->code[pc];
        if (!po_is_reached(routine, pc)) continue;
        routine->may_stop |= may_stop(routine, pc);
        if (!calls_script(routine, pc)) continue;
        routine->calls_script = true;
        po_routine *callee = is_call(i) ? routine_in(program, routine, pc, i->a) : NULL;
        if (callee) follow_calls(program, callee, done);
        if (!callee || !callee->held || callee->function->variadic ||
            i->b <= MIN(callee->function->parameters, RT_PASSED_DIRECTLY)) {
            routine->may_recurse = true;
            continue;
        }
        routine->direct[pc] = callee;
        deepest = MAX(deepest, callee->stack_slots);
    }
    const int weight = po_plan_loops(program, routine);
    routine->inlined_weight = weight <= MOST_INLINED ? weight : 0;
    routine->stack_slots = function->registers + deepest;
    po_find_types(program, routine);
    g_ptr_array_add(done, routine);
}

/* A function is kept to itself if it has a variable that is never assigned, and is fetched from
 * there only to be called directly. `fetches` counts those that are not. */
static void count_uses(const po_program *program, const po_routine *routine, int pc, int *fetches) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    if (i->op == OP_CLOSURE) {
        po_routine *made = &program->routines[function->children[i->b]->number];
        const po_known kept = po_known_at(routine, pc + 1, i->a);
        made->escapes |= !made->has_variable || kept.kind != PO_A_FUNCTION;
        return;
    }
    if (i->op == OP_GETUPVAL && routine->upvalues[i->b].kind == PO_A_FUNCTION)
        fetches[routine->upvalues[i->b].number]++;
    const po_register_set read = po_registers_read(function, pc);
    for (int reg = 0; reg < function->registers; reg++) {
        po_routine *used =
            po_has_register(&read, reg) ? routine_in(program, routine, pc, reg) : NULL;
        if (!used) continue;
        if (i->op == OP_MOVE)
            fetches[used->function->number]++;
        else if (is_call(i) && reg == i->a && (routine->is_top_level || routine->direct[pc]))
            fetches[used->function->number]--;
        else
            used->escapes = true;
    }
}

void po_find_callers(const po_program *program) {
    const int count = (int)program->bytecode->functions->len;
    g_autofree int *fetches = g_new0(int, (size_t)count);
    g_autoptr(GPtrArray) callees_first = g_ptr_array_new();
    for (int number = 1; number < count; number++)
        if (program->routines[number].exists && !program->routines[number].is_top_level)
            follow_calls(program, &program->routines[number], callees_first);
    for (const po_routine *routine = program->routines; routine < program->routines + count;
         routine++)
        for (int pc = 0; routine->exists && pc < routine->function->size; pc++)
            if (po_is_reached(routine, pc)) count_uses(program, routine, pc, fetches);
    for (int number = 1; number < count; number++)
        program->routines[number].escapes |= fetches[number] != 0;
    po_pass_types_down(program, callees_first);
    for (unsigned n = 0; n < callees_first->len; n++) {
        po_routine *routine = callees_first->pdata[n];
        routine->sets = po_code_sets(program, routine, 0, routine->function->size);
    }
}
