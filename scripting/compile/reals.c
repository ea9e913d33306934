/* Follows where reals may flow, so that simple code allows for them only there.
 *
 * It is a guess. One real too many costs a little speed. One too few fails a test of simple code,
 * and the script gets general code. */
#include "scripting/compile/program.h"

#include <string.h>

/* Bit n stands for a real n tables deep in a value. A function holds its results like a table. */
typedef uint8_t depths;
enum { A_REAL = 1 };

static depths held(depths of_item) {
    return (depths)(of_item << 1);
}

static depths item_of(depths of_table) {
    return of_table >> 1;
}

typedef struct {
    po_program *program;
    /* Depths by a variable, by a field's name in `names`, or by a function for its results. */
    GHashTable *found;
    GStringChunk *names;
    depths passed[RT_PASSED_DIRECTLY]; /* to any function that is not known at its call */
    bool changed;
} search;

static depths found_in(const search *s, const void *place) {
    return (depths)GPOINTER_TO_UINT(g_hash_table_lookup(s->found, place));
}

static void join(search *s, depths *into, depths more) {
    s->changed |= (more & ~*into) != 0;
    *into |= more;
}

static void flow_into(search *s, const void *place, depths more) {
    if (!place || !more) return;
    depths all = found_in(s, place);
    join(s, &all, more);
    g_hash_table_insert(s->found, (void *)place, GUINT_TO_POINTER(all));
}

static const char *field(const search *s, const po_constant *name) {
    g_autofree char *text = g_strndup(name->text, name->size);
    return g_string_chunk_insert_const(s->names, text);
}

static depths of_constant(const po_function *function, int number) {
    return function->constants[number].kind == PO_K_REAL ? A_REAL : 0;
}

/* The variable or the field that an instruction reads, or NULL. */
static const void *source_of(const search *s, const po_function *function, int pc) {
    const po_instruction *i = &function->code[pc];
    if (i->op == OP_MOVE) return po_local_at(function, pc, i->b);
    if (i->op == OP_GETUPVAL) return function->upvalues[i->b].local;
    const bool is_named =
        i->op == OP_GETTABUP || i->op == OP_GETFIELD || (i->op == OP_SELF && i->k);
    return is_named ? field(s, &function->constants[i->c]) : NULL;
}

/* A table that gets a real is also where it was fetched from. */
static void store(search *s, const po_function *function, int pc, int table, depths item,
                  depths *registers) {
    registers[table] |= item = held(item);
    while (item && !po_local_at(function, pc, table)) {
        const po_instruction *fetch = po_last_write(function, pc, table);
        if (!fetch) return;
        pc = (int)(fetch - function->code);
        flow_into(s, source_of(s, function, pc), item);
        if (fetch->op != OP_GETTABLE && fetch->op != OP_GETI) return;
        table = fetch->b;
        item = held(item);
    }
    flow_into(s, po_local_at(function, pc, table), item);
}

static void follow_store(search *s, const po_function *function, int pc, depths *registers) {
    const po_instruction *i = &function->code[pc];
    if (i->op == OP_SETUPVAL) flow_into(s, function->upvalues[i->b].local, registers[i->a]);
    if (i->op == OP_SETLIST)
        for (int reg = i->a + 1; reg <= (i->b ? i->a + i->b : i[-1].a); reg++)
            registers[i->a] |= held(registers[reg]);
    if (i->op < OP_SETTABUP || i->op > OP_SETFIELD) return;
    const depths item = i->k ? of_constant(function, i->c) : registers[i->c];
    if (i->op == OP_SETTABUP || i->op == OP_SETFIELD)
        flow_into(s, field(s, &function->constants[i->b]), item);
    if (i->op != OP_SETTABUP) store(s, function, pc, i->a, item, registers);
}

static void pass(search *s, po_known callee, int place, depths argument) {
    if (callee.kind == PO_A_FUNCTION) {
        const po_function *function = s->program->routines[callee.number].function;
        if (place < function->parameters) flow_into(s, &function->locals[place], argument);
    } else if (callee.kind != PO_A_BUILTIN && place < RT_PASSED_DIRECTLY) {
        join(s, &s->passed[place], argument);
    }
}

static bool declares_parameter(const search *s, const po_function *function, int call) {
    const po_instruction *fetch = po_last_write(function, call, function->code[call].a);
    return fetch && fetch->op == OP_GETTABUP &&
           strcmp(field(s, &function->constants[fetch->c]), "parameter") == 0;
}

/* Gives its results. The library's may be any argument, or any item of one. */
static depths follow_call(search *s, const po_routine *routine, int pc, depths *registers) {
    const po_instruction *i = &routine->function->code[pc];
    const po_known callee = po_known_at(routine, pc, i->a);
    const int count = i->b ? i->b - 1 : i[-1].a - i->a;
    const depths *arguments = registers + i->a + 1;
    depths any = 0;
    for (int place = 0; place < count; place++) any |= arguments[place];
    if (declares_parameter(s, routine->function, pc)) return any ? A_REAL : 0;
    for (int place = 0; place < count; place++) pass(s, callee, place, arguments[place]);
    if (callee.kind != PO_A_BUILTIN) return item_of(registers[i->a]);
    if (po_loop_kind_at(routine, pc) != PO_OVER_ANYTHING) return any;
    if (callee.number == rt_builtin_number("table.insert") && count > 1)
        store(s, routine->function, pc, i->a + 1, arguments[count - 1], registers);
    for (int place = 0; callee.number == rt_builtin_number("table.sort") && count == 2 && place < 2;
         place++)
        pass(s, po_known_at(routine, pc, i->a + 2), place, item_of(arguments[0]));
    const unsigned traits = rt_builtins[callee.number].traits;
    if (traits & RT_GIVES_REALS || (callee.number == rt_builtin_number("math.random") && !count))
        return A_REAL;
    return traits & RT_GIVES_INTEGERS ? 0 : any | item_of(any);
}

static bool meets_real(const po_function *function, int pc, const depths *registers) {
    const po_instruction *i = &function->code[pc];
    if (i->op == OP_DIV || i->op == OP_DIVK || i->op == OP_POW || i->op == OP_POWK ||
        (i->op >= OP_ADDK && i->op <= OP_BXORK && of_constant(function, i->c)))
        return true;
    const po_register_set read = po_registers_read(function, pc);
    for (int reg = 0; reg < function->registers; reg++)
        if (registers[reg] & A_REAL && po_has_register(&read, reg)) return true;
    return false;
}

/* What the instruction leaves in the registers that it writes. */
static depths result_of(search *s, const po_routine *routine, int pc, depths *registers) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    switch (i->op) {
    case OP_LOADF:
        return A_REAL;
    case OP_LOADK:
        return of_constant(function, i->b);
    case OP_MOVE:
    case OP_TESTSET:
        return registers[i->b];
    case OP_GETTABLE:
    case OP_GETI:
        return item_of(registers[i->b]);
    case OP_CLOSURE:
        return held(found_in(s, function->children[i->b]));
    case OP_CALL:
    case OP_TAILCALL:
        return follow_call(s, routine, pc, registers);
    case OP_TFORCALL:
        return item_of(registers[i->a] | registers[i->a + 1]);
    default:
        return po_is_arithmetic(i->op) ? meets_real(function, pc, registers)
                                       : found_in(s, source_of(s, function, pc));
    }
}

static void follow_instruction(search *s, const po_routine *routine, int pc, depths *registers) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    for (const po_local *local = function->locals; local < function->locals + function->local_count;
         local++) {
        if (pc < local->from || pc >= local->to) continue;
        flow_into(s, local, registers[local->reg]);
        registers[local->reg] |= found_in(s, local);
    }
    routine->meets_real[pc] = meets_real(function, pc, registers);
    follow_store(s, function, pc, registers);
    const depths result = result_of(s, routine, pc, registers);
    if (i->op == OP_TAILCALL) flow_into(s, function, result);
    for (int reg = i->a; i->op == OP_RETURN && reg <= (i->b ? i->a + i->b - 2 : i[-1].a); reg++)
        flow_into(s, function, registers[reg]);
    s->program->has_reals |= !routine->is_top_level && (result || routine->meets_real[pc]);

    const depths object = i->op == OP_SELF ? registers[i->b] : 0;
    const po_registers written = po_registers_written(function, pc);
    for (int reg = written.first; reg <= written.last; reg++) registers[reg] = result;
    if (i->op == OP_SELF) registers[i->a + 1] = object;
    if (i->op == OP_TFORCALL && po_loop_kind_at(routine, pc) != PO_OVER_ANYTHING)
        registers[i->a + 4] = 0;
}

/* `before` has the registers at each place. */
static void follow_routine(search *s, const po_routine *routine, depths *before) {
    const po_function *function = routine->function;
    const size_t count = (size_t)function->registers;
    for (int n = 0; !routine->has_variable && n < MIN(function->parameters, RT_PASSED_DIRECTLY);
         n++)
        before[n] |= s->passed[n];
    for (int pc = 0; pc < function->size; pc++) {
        if (!po_is_reached(routine, pc)) continue;
        depths registers[PO_MOST_REGISTERS + 1] = {0};
        memcpy(registers, before + (size_t)pc * count, count);
        follow_instruction(s, routine, pc, registers);
        int next[2];
        for (int way = po_successors(function, pc, next); way-- > 0;)
            for (size_t reg = 0; reg < count; reg++)
                join(s, &before[(size_t)next[way] * count + reg], registers[reg]);
    }
}

void po_find_reals(po_program *program) {
    search s = {program, g_hash_table_new(NULL, NULL), g_string_chunk_new(256), .changed = true};
    flow_into(&s, g_string_chunk_insert_const(s.names, "huge"), A_REAL);
    flow_into(&s, g_string_chunk_insert_const(s.names, "pi"), A_REAL);
    const unsigned count = program->bytecode->functions->len;
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    for (unsigned number = 0; number < count; number++) {
        const po_function *function = program->routines[number].function;
        g_ptr_array_add(states, g_malloc0_n((size_t)function->size, (size_t)function->registers));
    }
    while (s.changed) {
        s.changed = false;
        for (unsigned number = 0; number < count; number++)
            if (program->routines[number].exists)
                follow_routine(&s, &program->routines[number], states->pdata[number]);
    }
    g_hash_table_unref(s.found);
    g_string_chunk_free(s.names);
}
