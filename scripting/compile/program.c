/* Follows what each register holds through a function, from the top level inwards. */
#include "scripting/compile/program.h"

#include "scripting/compile/builtins.h"
#include <string.h>

static const po_known ANYTHING = {PO_ANYTHING};

#define NAME(name) \
    { PO_K_TEXT, .text = (name), .size = sizeof(name) - 1 }
const po_constant po_quick_metamethods[] = {
    NAME("__index"), NAME("__newindex"), NAME("__len"), NAME("__eq"), {0}};

static po_known *facts_at(const po_routine *routine, int pc) {
    return routine->facts + (size_t)pc * (size_t)routine->function->registers;
}

po_known po_known_at(const po_routine *routine, int pc, int reg) {
    const po_known fact = facts_at(routine, pc)[reg];
    if (fact.kind == PO_ANYTHING) return fact;
    return po_needs_cell(po_local_at(routine->function, pc, reg)) ? ANYTHING : fact;
}

static po_known fact_of(int kind, int number) {
    return (po_known){(unsigned)kind & 0xFF, number & 0x7FFFFF};
}

static char *name_in(const po_constant *constant) {
    return g_strndup(constant->text, constant->size);
}

static po_known builtin_named(const char *module, const po_constant *constant) {
    if (memchr(constant->text, '\0', constant->size)) return ANYTHING;
    g_autofree char *member = name_in(constant),
                    *name = module ? g_strconcat(module, ".", member, NULL) : g_strdup(member);
    const int number = strchr(member, '.') ? -1 : rt_builtin_number(name);
    return number < 0 ? ANYTHING : fact_of(PO_A_BUILTIN, number);
}

/* The library's modules are read-only, and its globals stay unless the script assigns them. */
static po_known member_of(const po_program *program, po_known table, const po_constant *key) {
    if (table.kind == PO_A_BUILTIN) return builtin_named(rt_builtins[table.number].name, key);
    if (table.kind != PO_THE_GLOBALS) return ANYTHING;
    g_autofree char *name = name_in(key);
    return g_hash_table_contains(program->assigned_globals, name) ? ANYTHING
                                                                  : builtin_named(NULL, key);
}

/* What an instruction leaves in its first register. */
static po_known result_of(const po_program *program, const po_routine *routine, int pc) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    switch (i->op) {
    case OP_MOVE:
        return po_known_at(routine, pc, i->b);
    case OP_GETUPVAL:
        return routine->upvalues[i->b];
    case OP_GETTABUP:
        return member_of(program, routine->upvalues[i->b], &function->constants[i->c]);
    case OP_GETFIELD:
        return member_of(program, po_known_at(routine, pc, i->b), &function->constants[i->c]);
    case OP_NEWTABLE:
        return fact_of(PO_A_NEW_TABLE, routine->sites[pc]);
    case OP_CLOSURE:
        return fact_of(PO_A_FUNCTION, function->children[i->b]->number);
    default:
        return ANYTHING;
    }
}

static bool join_facts(po_known *into, const po_known *from, int count) {
    bool changed = false;
    for (int reg = 0; reg < count; reg++) {
        const bool same = into[reg].kind == from[reg].kind && into[reg].number == from[reg].number;
        if (same || into[reg].kind == PO_ANYTHING) continue;
        into[reg] = into[reg].kind == PO_UNREACHED ? from[reg] : ANYTHING;
        changed = true;
    }
    return changed;
}

static void follow_facts(const po_program *program, const po_routine *routine) {
    const po_function *function = routine->function;
    for (int reg = 0; reg < function->registers; reg++) routine->facts[reg] = ANYTHING;
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = 0; pc < function->size; pc++) {
            if (!po_is_reached(routine, pc)) continue;
            po_known after[PO_MOST_REGISTERS];
            memcpy(after, facts_at(routine, pc), (size_t)function->registers * sizeof *after);
            const po_registers written = po_registers_written(function, pc);
            for (int reg = written.first; reg <= written.last; reg++)
                after[reg] = reg == written.first ? result_of(program, routine, pc) : ANYTHING;
            int next[2];
            for (int way = po_successors(function, pc, next); way-- > 0;)
                changed |= join_facts(facts_at(routine, next[way]), after, function->registers) &&
                           next[way] <= pc;
        }
    }
}

static bool is_fuel(const po_local *local) {
    return local && strcmp(local->name, PO_LUA_FUEL_NAME) == 0;
}

static void pass_facts_to_child(const po_program *program, const po_routine *parent, int pc) {
    const po_function *function = parent->function->children[parent->function->code[pc].b];
    po_routine *child = &program->routines[function->number];
    child->exists = true;
    const po_local *local = po_local_at(parent->function, pc + 1, parent->function->code[pc].a);
    child->has_variable = local && !local->assigned;
    for (int i = 0; i < function->upvalue_count; i++) {
        const po_upvalue *upvalue = &function->upvalues[i];
        po_known fact = !upvalue->in_parent         ? parent->upvalues[upvalue->index]
                        : is_fuel(upvalue->local)   ? fact_of(PO_THE_FUEL, 0)
                        : upvalue->local->assigned  ? ANYTHING
                        : upvalue->local->from > pc ? fact_of(PO_A_FUNCTION, function->number)
                                                    : po_known_at(parent, pc, upvalue->index);
        if (fact.kind == PO_A_NEW_TABLE) fact = ANYTHING;
        child->upvalues[i] = fact;
        const bool is_kept = fact.kind == PO_ANYTHING || fact.kind == PO_A_FUNCTION;
        child->slots[i] = is_kept ? child->slot_count++ : -1;
    }
}

/* Lua may list the same constant twice. */
int po_name_place(const GPtrArray *names, const po_constant *name) {
    for (unsigned place = 0; place < names->len; place++) {
        const po_constant *known = names->pdata[place];
        if (known->size == name->size && memcmp(known->text, name->text, name->size) == 0)
            return (int)place;
    }
    return -1;
}

static void add_name(GPtrArray *names, unsigned most, const po_constant *name) {
    if (names->len < most && po_name_place(names, name) < 0) g_ptr_array_add(names, (void *)name);
}

/* An agent's file shares its machine with other scripts, so only a game numbers its names. */
static void number_field(const po_program *program, const po_function *function, int pc) {
    const po_instruction *i = &function->code[pc];
    const bool gets = i->op == OP_GETFIELD || i->op == OP_GETTABUP ||
                      (i->op == OP_SELF && i->k && program->has_objects);
    if ((gets || i->op == OP_SETFIELD || i->op == OP_SETTABUP) &&
        g_hash_table_contains(program->assigned_globals, "play"))
        add_name(program->fields, RT_NUMBERED_FIELDS, &function->constants[gets ? i->c : i->b]);
}

static void note_object(const po_program *program, const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if ((i->op != OP_CALL && i->op != OP_TAILCALL) || i->b != 3) return;
    const po_known callee = po_known_at(routine, pc, i->a),
                   table = po_known_at(routine, pc, i->a + 1);
    if (callee.kind == PO_A_BUILTIN && callee.number == rt_builtin_number("setmetatable") &&
        table.kind == PO_A_NEW_TABLE)
        po_site_number(program, table.number)->makes_objects = true;
}

static void draw_conclusions(po_program *program, po_routine *routine) {
    const po_function *function = routine->function;
    bool returns = false;
    for (int n = 0; !routine->is_top_level && n < function->constant_count; n++) {
        program->has_reals |= function->constants[n].kind == PO_K_REAL;
        program->is_general |= !rt_fits_word(function->constants[n].whole);
    }
    for (int pc = 0; pc < function->size; pc++) {
        const po_instruction *i = &function->code[pc];
        if (!po_is_reached(routine, pc)) continue;
        if (i->op == OP_CLOSURE) pass_facts_to_child(program, routine, pc);
        if (routine->is_top_level) continue;
        if (i->op == OP_SETFIELD && po_known_at(routine, pc, i->a).kind == PO_A_NEW_TABLE)
            add_name(po_site_number(program, po_known_at(routine, pc, i->a).number)->names,
                     RT_MOST_FIELDS, &function->constants[i->b]);
        note_object(program, routine, pc);
        const po_known result = result_of(program, routine, pc);
        if (result.kind != PO_A_BUILTIN) number_field(program, function, pc);
        program->names_position |=
            result.kind == PO_A_BUILTIN && result.number == rt_builtin_number("position");
        if (i->op != OP_RETURN && i->op != OP_TAILCALL) continue;
        const int count = i->op == OP_RETURN ? i->b - 1 : -1;
        routine->results = !returns || routine->results == count ? count : -1;
        returns = true;
    }
}

/* The meter's statements read, lower, write, read and test the fuel, and then jump on. */
static void replace_meter(const po_function *function) {
    enum { INSTRUCTIONS = 6 };
    for (int pc = 0; pc + INSTRUCTIONS < function->size; pc++) {
        po_instruction *i = &function->code[pc];
        if (i->op != OP_GETUPVAL || !is_fuel(function->upvalues[i->b].local)) continue;
        for (int k = 0; k < INSTRUCTIONS; k++) i[k].op = k ? OP_NOTHING : OP_BURN;
    }
}

/* Past 255 constants, a global takes three instructions: the table, the name and the access. */
static void note_assigned_global(po_program *program, const po_function *function, int pc) {
    const po_instruction *i = &function->code[pc];
    const po_constant *name = NULL;
    if (i->op == OP_SETTABUP && !function->upvalues[i->a].local) name = &function->constants[i->b];
    if (i->op == OP_GETUPVAL && !function->upvalues[i->b].local && i[1].op == OP_LOADK &&
        (i[2].op != OP_GETTABLE || i[2].b != i->a))
        name = &function->constants[i[1].b];
    if (name) g_hash_table_add(program->assigned_globals, name_in(name));
}

static void begin_routine(po_program *program, po_routine *routine, const po_function *function) {
    const po_bytecode *bytecode = program->bytecode;
    *routine = (po_routine){
        function,
        .facts = po_bytecode_take(bytecode, function->size * function->registers, sizeof(po_known)),
        .upvalues = po_bytecode_take(bytecode, function->upvalue_count, sizeof(po_known)),
        .slots = po_bytecode_take(bytecode, function->upvalue_count, sizeof(int)),
        .sites = po_bytecode_take(bytecode, function->size, sizeof(int)),
        .meets_real = po_bytecode_take(bytecode, function->size, sizeof(bool))};
    routine->is_top_level =
        function->number == 0 ||
        (function->parameters == 1 && strcmp(function->locals->name, PO_LUA_FILE_NAME) == 0);
    replace_meter(function);
    for (int pc = 0; pc < function->size; pc++) {
        note_assigned_global(program, function, pc);
        if (function->code[pc].op != OP_NEWTABLE || routine->is_top_level) continue;
        routine->sites[pc] = (int)program->sites->len;
        g_array_append_vals(program->sites, &(po_site){g_ptr_array_new()}, 1);
    }
}

po_program *po_program_of(const char *text, const char *chunk_name) {
    po_bytecode *bytecode = po_bytecode_of(text, chunk_name);
    if (!bytecode) return NULL;
    const int count = (int)bytecode->functions->len;
    po_program *program = g_new(po_program, 1);
    *program = (po_program){bytecode, po_bytecode_take(bytecode, count, sizeof(po_routine)),
                            g_array_new(false, false, sizeof(po_site)), g_ptr_array_new(),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (strstr(text, "_ENV")) program->obstacle = "it uses _ENV";
    program->has_objects = program->obstacle || strstr(text, "setmetatable");
    program->has_concat = strstr(text, "__concat");
    for (int number = 0; number < count; number++)
        begin_routine(program, &program->routines[number], bytecode->functions->pdata[number]);
    program->is_general = !g_hash_table_contains(program->assigned_globals, "play");
    for (const po_constant *name = po_quick_metamethods; name->text; name++)
        if (program->has_objects && !program->is_general)
            add_name(program->fields, RT_NUMBERED_FIELDS, name);
    program->routines->exists = true;
    program->routines->upvalues[0] = fact_of(PO_THE_GLOBALS, 0);
    for (po_routine *routine = program->routines; routine < program->routines + count; routine++) {
        if (!routine->exists) continue;
        follow_facts(program, routine);
        draw_conclusions(program, routine);
        if (!routine->is_top_level) po_find_constant_tables(program, routine);
    }
    po_find_reals(program);
    po_find_callers(program);
    return program;
}

void po_program_free(po_program *program) {
    if (!program) return;
    for (int i = 0; i < (int)program->sites->len; i++)
        g_ptr_array_unref(po_site_number(program, i)->names);
    g_array_unref(program->sites);
    g_ptr_array_unref(program->fields);
    g_hash_table_unref(program->assigned_globals);
    po_bytecode_free(program->bytecode);
    g_free(program);
}

po_loop_kind po_loop_kind_at(const po_routine *routine, int pc) {
    const po_instruction *code = routine->function->code;
    if (code[pc].op == OP_TFORCALL) pc = code[pc + 1].b - 2;
    const po_instruction *call = &code[pc];
    if (call->op != OP_CALL || call[1].op != OP_TFORPREP || call[1].a != call->a || call->c != 5)
        return PO_OVER_ANYTHING;
    const po_known callee = po_known_at(routine, pc, call->a);
    if (callee.kind != PO_A_BUILTIN) return PO_OVER_ANYTHING;
    return callee.number == rt_builtin_number("ipairs")  ? PO_OVER_ITEMS
           : callee.number == rt_builtin_number("pairs") ? PO_OVER_PAIRS
                                                         : PO_OVER_ANYTHING;
}

bool po_reads_special(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if (i->op == OP_GETTABLE || i->op == OP_GETI) return false;
    if (i->op == OP_GETTABUP && routine->upvalues[i->b].kind == PO_THE_GLOBALS) return true;
    const po_constant *name = &routine->function->constants[i->c];
    return name->size == 4 &&
           (memcmp(name->text, "seat", 4) == 0 || memcmp(name->text, "role", 4) == 0);
}
