/* Lays out a script's C: the runtime, and then each function around its instructions. */
#include "scripting/compile/emitter.h"

#include <string.h>

extern const char po_script_values_h[], po_script_operators_h[], po_script_tables_h[],
    po_script_pairs_h[], po_script_runtime_h[], po_script_objects_h[];

static void emit_boxes(const po_emitter *e) {
    for (int number = 0; number < e->function->constant_count; number++) {
        const po_constant *constant = &e->function->constants[number];
        rt_value bits = RT_NIL;
        if (rt_constant_word(constant, &bits)) continue;
        const bool whole = constant->kind == PO_K_WHOLE;
        memcpy(&bits, whole ? (const void *)&constant->whole : &constant->real, sizeof bits);
        po_emit(e, "static const rt_value box%d[] = {%s, %d};", number, po_word_operand(bits).text,
                whole);
    }
}

/* A function's body is gN. What others call, fN, tests its arguments and says how many results
 * there are. */
#define PARAMETERS \
    "(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2, rt_value r3)"

static const char *storage_of(const po_routine *routine, bool is_entry) {
    return (is_entry ? po_is_small_leaf(routine) : routine->inlined_weight) ? "RT_INLINE"
                                                                            : "static";
}

static void emit_entry(const po_emitter *e) {
    const int line = e->function->line;
    po_emit(e, "%s rt_value f%d" PARAMETERS " {", storage_of(e->routine, true),
            e->function->number);
    if (!e->routine->escapes) {
        po_emit(e, "vm->host.give_up(vm, RT_AN_ERROR, %d); }", line);
        return;
    }
    for (int n = 0; n < RT_PASSED_DIRECTLY; n++)
        po_emit(e, "rt_as(vm, r%d, %d, %d);", n, po_parameter_type(e->routine, n), line);
    po_emit(e, "r0 = g%d(vm, self, r0, r1, r2, r3);", e->function->number);
    if (e->routine->results >= 0) po_emit(e, "vm->returned = %d;", e->routine->results);
    po_emit(e, "return r0; }");
}

static void emit_prologue(const po_emitter *e) {
    const po_function *function = e->function;
    po_emit(e, "%s rt_value g%d" PARAMETERS " {", storage_of(e->routine, false), function->number);
    emit_boxes(e);
    po_emit_literals(e);
    po_emit(e, "rt_value v, constant; rt_integer slot; rt_closure *made;");
    for (int reg = 0; reg < function->registers + 1; reg++) {
        po_emit(e, "rt_value *c%d; rt_visit visit%d;", reg, reg);
        if (reg >= 4 && reg < function->parameters)
            po_emit(e, "rt_value r%d = vm->given > %d ? vm->arguments[%d] : RT_NIL;", reg, reg,
                    reg);
        else if (reg >= 4)
            po_emit(e, "rt_value r%d;", reg);
    }
    if (e->routine->may_recurse)
        po_emit(e,
                "char here; rt_require(vm, (rt_value)&here > (rt_value)vm->stack_limit, "
                "RT_TOO_DEEP, %d);",
                function->line);
    if (function->variadic) {
        for (int n = 0; n < 4; n++) po_emit(e, "vm->arguments[%d] = r%d;", n, n);
        po_emit(e, "vm->line = %d; const rt_value *more = vm->host.keep_arguments(vm, %d);",
                function->line, function->parameters);
    }
    if (e->live)
        po_emit(e, "rt_value live[%d]; rt_frame frame = {vm->frame, self, live};",
                function->registers);
    po_emit_cells(e, 0);
}

/* Writes the places from `first` to `last`. `scale` is the number of copies that the loops around
 * them make. It recurses once for each of those, and they make only so many copies. */
static void emit_places(po_emitter *e, int first, int last, int scale, int stride) {
    for (int pc = first; pc <= last; pc++) {
        const int passes = pc < last ? e->routine->passes[pc + 1] : 0;
        if (!po_is_reached(e->routine, pc)) continue;
        e->i = &e->function->code[e->pc = pc];
        e->stride = stride;
        po_emit(e, "L%d_%d:;", pc, e->copies[pc]);
        if (passes) po_emit(e, "rt_spend(vm, %d * RT_BURN_COST, %d);", passes, e->i->line);
        po_emit_instruction(e);
        if (!passes) continue;
        /* A loop over items tests at its end, so it is entered there, in a copy of its own. */
        const int end = po_loop_end(e->function, pc + 1), own = e->i->op == OP_TFORPREP,
                  copies = passes + own;
        for (int copy = 0; copy < copies; copy++) {
            emit_places(e, own && copy == 0 ? end - 1 : pc + 1, end, scale * copies,
                        copy + 1 < copies ? scale : 0);
            po_emit(e, "goto L%d_%d;", end + 1, e->copies[end + 1]);
            for (int in = pc + 1; in <= end; in++)
                e->copies[in] += copy + 1 < copies ? scale : -copy * scale;
        }
        pc = end;
    }
}

static void emit_function(GString *out, const po_program *program, int number, unsigned variant) {
    const po_routine *routine = &program->routines[number];
    const po_function *function = routine->function;
    g_autofree po_register_set *live = variant & PO_TRACED ? po_live_registers(function) : NULL;
    g_autofree int *copies = g_new0(int, (size_t)function->size + 1);
    po_emitter e = {out,
                    program,
                    routine,
                    function,
                    .is_simple = !(variant & PO_GENERAL),
                    .live = live,
                    .pc = -1,
                    .i = function->code,
                    .constant_site = -1,
                    .copies = copies};
    emit_prologue(&e);
    emit_places(&e, 0, function->size - 1, 1, 0);
    po_emit(&e, "}");
    emit_entry(&e);
}

static void emit_glance(GString *out, const po_program *program, unsigned variant) {
    g_string_append(out, "RT_INLINE rt_value rt_glance(rt_vm *vm, rt_closure *self, rt_value name, "
                         "rt_value see) {\n");
    int guesses[PO_MOST_GUESSES];
    for (int n = variant ? 0 : po_guess_agents(program, guesses); n-- > 0;)
        g_string_append_printf(
            out, "if (RT_OFTEN(self->code == f%d)) return f%d(vm, self, name, see, 0, 0);\n",
            guesses[n], guesses[n]);
    g_string_append(out, "return RT_NO_VALUE; }\n");
}

static bool is_emitted(const po_routine *routine) {
    return routine->exists && !routine->is_top_level;
}

static void name_metamethods(GString *out, const po_program *program) {
    g_string_append(out, "#define RT_OBJECTS 1\n");
    for (const po_constant *name = po_quick_metamethods; name->text; name++)
        g_string_append_printf(out, "#define RT%s %d, %s\n", name->text,
                               po_name_place(program->fields, name),
                               po_word_operand(rt_text_word(name->text, name->size)).text);
}

char *po_program_in_c(const po_program *program, unsigned variant) {
    GString *out = g_string_new("#define RT_IN_SCRIPT\n");
    if (!(variant & PO_GENERAL))
        g_string_append_printf(out, "#define RT_SIMPLE 1\n#define RT_REALS %d\n",
                               program->has_reals);
    if (program->has_objects) name_metamethods(out, program);
    g_string_append_printf(out, "%s%s%s%s%s%s", po_script_values_h, po_script_operators_h,
                           po_script_tables_h, po_script_pairs_h, po_script_runtime_h,
                           program->has_objects ? po_script_objects_h : "");
    const int count = (int)program->bytecode->functions->len;
    for (int number = 1; number < count; number++) {
        const po_routine *routine = &program->routines[number];
        if (is_emitted(routine))
            g_string_append_printf(out, "%s rt_code f%d; %s rt_code g%d;\n",
                                   storage_of(routine, true), number, storage_of(routine, false),
                                   number);
    }
    emit_glance(out, program, variant);
    for (int number = 1; number < count; number++)
        if (is_emitted(&program->routines[number])) emit_function(out, program, number, variant);
    g_string_append(out, "__attribute__((visibility(\"default\")))\n"
                         "rt_code *const " PO_FUNCTIONS_SYMBOL "[] = {0,\n");
    for (int number = 1; number < count; number++)
        if (is_emitted(&program->routines[number]))
            g_string_append_printf(out, "[%d] = f%d,\n", number, number);
    g_string_append(out, "};\n");
    return g_string_free(out, false);
}
