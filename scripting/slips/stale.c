/* An agent in a game's script has its own copy of the variables, in which play never happens.
 *
 * This walks through the top level, then play and then each agent, and into whatever they call. It
 * reads each function once from top to bottom, and follows values by their paths: "players.*.gold"
 * is that field of any item of that global. A local of the top level is "name:NUMBER". A table that
 * has no name yet is "@PLACE", and one of unknown origin "?". The key "#" stands for what a value
 * is apart from its items: its length, and whether it is there. */
#include "scripting/slips/slips.h"

#include "scripting/slips/reading.h"
#include <string.h>

enum { MOST_KEYS = 5, MOST_DEPTH = 24, MOST_WALKS = 4096 };

typedef enum { DECLARING, SETTING_UP, PLAYING, DECIDING } phase;

typedef struct {
    const char *path; /* or NULL */
    int function;     /* or 0 */
} value;

typedef struct {
    const char *path;
    int line;
} mention;

typedef struct {
    const po_program *program;
    GStringChunk *paths;
    GArray *definitions;     /* of value: where the top level keeps its functions */
    GArray *setups;          /* of value: the last argument of each agent() */
    GArray *changes, *reads; /* of mention: by play, and by agents */
    GArray *prepared;        /* of mention: what agents set for themselves before they decide */
    GHashTable *results;     /* of value, for each function, phase and arguments that were walked */
    GHashTable *captured;    /* of value, by po_local */
    int depth;
} survey;

typedef struct {
    survey *all;
    const po_routine *routine;
    phase phase;
    int pc;
    value registers[PO_MOST_REGISTERS + 2], result;
} walker;

static value walk(survey *all, int function, phase during, const value *arguments, int count);

static value at_path(survey *all, char *path) {
    const value kept = {g_string_chunk_insert_const(all->paths, path)};
    g_free(path);
    return kept;
}

static value member(survey *all, value table, const char *key) {
    int keys = 0;
    for (const char *c = table.path; c && *c; c++) keys += *c == '.';
    if (keys >= MOST_KEYS) return (value){table.path};
    return at_path(all, g_strconcat(table.path ? table.path : "?", ".", key, NULL));
}

/* A NULL table is that of the globals. */
static value field(const walker *w, const value *table, int constant) {
    const po_constant *key = &w->routine->function->constants[constant];
    char *name = g_strdelimit(g_strndup(key->text, key->size), ".*#", '_');
    const value global = at_path(w->all, name);
    return table ? member(w->all, *table, global.path) : global;
}

static value variable(survey *all, const po_local *local) {
    const po_function *top = all->program->routines->function;
    for (int i = 0; i < top->local_count; i++)
        if (local == &top->locals[i]) return at_path(all, g_strdup_printf("%s:%d", local->name, i));
    const value *captured = g_hash_table_lookup(all->captured, local);
    return captured ? *captured : (value){0};
}

/* Passes over the keys that two paths may share. True if that uses up one of them. */
static bool overlap(const char **a, const char **b) {
    while (**a && **b) {
        const size_t size = strcspn(*a, "."), other = strcspn(*b, ".");
        const bool is_any = (**a == '*' && **b != '#') || (**b == '*' && **a != '#');
        if (!is_any && (size != other || memcmp(*a, *b, size) != 0)) return false;
        *a += size + ((*a)[size] == '.');
        *b += other + ((*b)[other] == '.');
    }
    return true;
}

static bool may_be_kept_at(const char *definition, const char *path) {
    if (*path == '?') return g_str_has_suffix(definition, strrchr(path, '.'));
    return overlap(&definition, &path) && !*definition && !*path;
}

/* Walks each function that the value may be. False if there is none. */
static bool call(survey *all, value callee, phase during, const value *arguments, int count,
                 value *result) {
    bool found = callee.function;
    if (found) *result = walk(all, callee.function, during, arguments, count);
    for (unsigned i = 0; callee.path && !callee.function && i < all->definitions->len; i++) {
        const value definition = g_array_index(all->definitions, value, i);
        if (!may_be_kept_at(definition.path, callee.path)) continue;
        *result = walk(all, definition.function, during, arguments, count);
        found = true;
    }
    return found;
}

static void note(const walker *w, GArray *mentions, value v) {
    if (!v.path || strchr("?@", *v.path)) return;
    g_array_append_vals(mentions, &(mention){v.path, w->routine->function->code[w->pc].line}, 1);
}

static void look_at(const walker *w, value v) {
    if (w->phase == DECIDING) note(w, w->all->reads, v);
}

/* The value goes where it cannot be followed, so all of it may be read, or it may be called. */
static void use(const walker *w, value v) {
    look_at(w, v);
    if (w->phase >= PLAYING && (v.function || (v.path && !strpbrk(v.path, "?*"))))
        call(w->all, v, w->phase, NULL, 0, &v);
}

static void store(const walker *w, value place, value v) {
    use(w, v);
    if (w->phase == PLAYING) note(w, w->all->changes, place);
    if (w->phase == SETTING_UP) note(w, w->all->prepared, place);
    if (w->phase != DECLARING || !place.path) return;
    GArray *definitions = w->all->definitions;
    if (v.function) g_array_append_vals(definitions, &(value){place.path, v.function}, 1);
    for (unsigned i = 0; v.path && *v.path == '@' && i < definitions->len; i++) {
        value *inside = &g_array_index(definitions, value, i);
        const size_t size = strlen(v.path);
        if (g_str_has_prefix(inside->path, v.path) && inside->path[size] == '.')
            inside->path = at_path(w->all, g_strconcat(place.path, inside->path + size, NULL)).path;
    }
}

static value call_builtin(const walker *w, const char *name, const value *arguments, int count) {
    const bool resizes = g_strv_contains(
                   (const char *[]){"table.insert", "table.remove", "draw", NULL}, name),
               reorders = g_str_equal(name, "table.sort") || g_str_equal(name, "shuffle");
    const value item = member(w->all, arguments[0], "*");
    if (g_str_equal(name, "ipairs") || g_str_equal(name, "pairs")) {
        look_at(w, member(w->all, arguments[0], "#"));
        return item;
    }
    if (resizes || reorders) store(w, item, (value){0});
    if (resizes) store(w, member(w->all, arguments[0], "#"), (value){0});
    for (int i = 0; i < count; i++) use(w, arguments[i]);
    return g_str_equal(name, "pick") ? item : (value){0};
}

static value follow_call(const walker *w, const po_instruction *i) {
    const value callee = w->registers[i->a], *arguments = &w->registers[i->a + 1];
    const int count = i->b ? i->b - 1 : i[-1].a - i->a;
    const char *builtin = po_builtin_at(w->routine, w->pc, i->a);
    value result = {0};
    if (count > 0 && *builtin) return call_builtin(w, builtin, arguments, count);
    if (count > 0 && w->phase == DECLARING && g_strcmp0(callee.path, "agent") == 0)
        g_array_append_vals(w->all->setups, &arguments[count - 1], 1);
    look_at(w, callee);
    if (!call(w->all, callee, w->phase, arguments, count, &result))
        for (int k = 0; k < count; k++) use(w, arguments[k]);
    return result;
}

static void give_back(walker *w, value v) {
    if (v.path || v.function) w->result = v;
    if (w->phase == SETTING_UP) call(w->all, v, DECIDING, NULL, 0, &(value){0});
    if (v.path) look_at(w, member(w->all, v, "#")); /* the caller follows what is in it */
}

static value make_closure(const walker *w, const po_function *child) {
    for (const po_upvalue *up = child->upvalues; up < child->upvalues + child->upvalue_count; up++)
        if (up->in_parent && w->routine->function->number > 0)
            g_hash_table_insert(w->all->captured, up->local,
                                g_memdup2(&w->registers[up->index], sizeof(value)));
    return (value){.function = child->number};
}

/* A table's length and its identity do not depend on what its items hold. */
static void use_operands(const walker *w, const po_instruction *i) {
    const po_register_set read = po_registers_read(w->routine->function, w->pc);
    const bool is_shallow = i->op == OP_LEN || i->op == OP_EQ || i->op == OP_EQK ||
                            i->op == OP_TEST || i->op == OP_TESTSET || i->op == OP_NOT;
    for (int reg = 0; reg < w->routine->function->registers; reg++) {
        if (!po_has_register(&read, reg)) continue;
        if (is_shallow)
            look_at(w, member(w->all, w->registers[reg], "#"));
        else
            use(w, w->registers[reg]);
    }
}

static value upvalue_field(const walker *w, int upvalue, int constant) {
    const po_local *local = w->routine->function->upvalues[upvalue].local;
    const value table = local ? variable(w->all, local) : (value){0};
    return field(w, local ? &table : NULL, constant);
}

/* As in list[#list + 1] = item, or list[#list] = nil. */
static bool stores_at_end(const walker *w, const po_instruction *i) {
    const po_function *function = w->routine->function;
    const po_instruction *key = po_setter_of(function, w->pc, i->b);
    if (key->op == OP_ADDI) key = po_setter_of(function, (int)(key - function->code), key->b);
    return key->op == OP_LEN;
}

/* False if the instruction stores nothing. */
static bool follow_store(const walker *w, const po_instruction *i) {
    const value *r = w->registers;
    if (i->op == OP_SETUPVAL) {
        const po_local *local = w->routine->function->upvalues[i->b].local;
        if (local && !g_hash_table_contains(w->all->captured, local))
            store(w, variable(w->all, local), r[i->a]);
    } else if (i->op == OP_SETLIST) {
        for (int reg = i->a + 1; reg <= (i->b ? i->a + i->b : i[-1].a); reg++)
            store(w, member(w->all, r[i->a], "*"), r[reg]);
    } else if (i->op >= OP_SETTABUP && i->op <= OP_SETFIELD) {
        if (i->op == OP_SETTABLE) use(w, r[i->b]);
        if (i->op == OP_SETTABLE && stores_at_end(w, i))
            store(w, member(w->all, r[i->a], "#"), (value){0});
        store(w,
              i->op == OP_SETTABUP   ? upvalue_field(w, i->a, i->b)
              : i->op == OP_SETFIELD ? field(w, &r[i->a], i->b)
                                     : member(w->all, r[i->a], "*"),
              i->k ? (value){0} : r[i->c]);
    } else {
        return false;
    }
    return true;
}

/* Gives what the instruction leaves in its first register. */
static value follow(walker *w, const po_instruction *i) {
    const po_function *function = w->routine->function;
    const value *r = w->registers;
    switch (i->op) {
    case OP_MOVE:
        return r[i->b];
    case OP_GETUPVAL:
        return variable(w->all, function->upvalues[i->b].local);
    case OP_GETTABUP:
        return upvalue_field(w, i->b, i->c);
    case OP_GETTABLE:
        use(w, r[i->c]);
        return member(w->all, r[i->b], "*");
    case OP_GETI:
        return member(w->all, r[i->b], "*");
    case OP_GETFIELD:
        return field(w, &r[i->b], i->c);
    case OP_SELF:
        return i->k ? field(w, &r[i->b], i->c) : (value){0};
    case OP_NEWTABLE:
        return function->number ? (value){0} : at_path(w->all, g_strdup_printf("@%d", w->pc));
    case OP_CLOSURE:
        return make_closure(w, function->children[i->b]);
    case OP_CALL:
        return follow_call(w, i);
    case OP_TAILCALL:
        give_back(w, follow_call(w, i));
        break;
    case OP_RETURN:
        if (i->b != 1) give_back(w, r[i->a]);
        for (int k = 1; k < i->b - 1; k++) use(w, r[i->a + k]);
        break;
    case OP_TFORPREP: /* see call_builtin */
        w->registers[i->a + 4] = (value){0};
        w->registers[i->a + 5] = r[i->a];
        break;
    case OP_TFORCALL:
    case OP_TFORLOOP:
        break;
    default:
        if (!follow_store(w, i)) use_operands(w, i);
    }
    return (value){0};
}

/* A local of the top level goes by its name, whatever is put in it. */
static void name_local(walker *w, const po_local *local) {
    if (!local) return;
    value *held = &w->registers[local->reg];
    const value name = variable(w->all, local);
    store(w, name, *held);
    *held = name;
}

static void step(walker *w) {
    const po_function *function = w->routine->function;
    const po_instruction *i = &function->code[w->pc];
    for (int k = 0; function->number == 0 && k < function->local_count; k++)
        if (function->locals[k].from == w->pc) name_local(w, &function->locals[k]);
    if (!po_is_reached(w->routine, w->pc)) return;
    const value object = i->op == OP_SELF ? w->registers[i->b] : (value){0}, result = follow(w, i);
    const po_registers written = po_registers_written(function, w->pc);
    for (int reg = written.first; reg <= written.last; reg++)
        w->registers[reg] = reg == written.first ? result : object;
    if (function->number == 0 && written.first <= written.last)
        name_local(w, po_local_at(function, w->pc, written.first));
}

static value walk(survey *all, int function, phase during, const value *arguments, int count) {
    const po_routine *routine = &all->program->routines[function];
    if (all->depth == MOST_DEPTH || g_hash_table_size(all->results) == MOST_WALKS)
        return (value){0};
    g_autofree walker *w = g_new(walker, 1);
    *w = (walker){all, routine, during};
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%d %d", function, during);
    for (int i = 0; i < count; i++) {
        if (i >= routine->function->parameters) {
            if (routine->function->variadic) use(w, arguments[i]);
            continue;
        }
        w->registers[i] = arguments[i];
        g_string_append_printf(key, " %p %d", (const void *)arguments[i].path,
                               arguments[i].function);
    }
    value *result = g_hash_table_lookup(all->results, key->str);
    if (result) return *result;
    g_hash_table_insert(all->results, g_strdup(key->str), result = g_new0(value, 1));
    all->depth++;
    for (; w->pc < routine->function->size; w->pc++) step(w);
    all->depth--;
    return *result = w->result;
}

static const mention *change_behind(const GArray *changes, const mention *read) {
    for (unsigned i = 0; i < changes->len; i++) {
        const mention *change = &g_array_index(changes, mention, i);
        const char *changed = change->path, *seen = read->path;
        if (overlap(&changed, &seen)) return change;
    }
    return NULL;
}

static void report(const survey *all, const GArray *starts, const po_values *values) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < all->reads->len; i++) {
        const mention *read = &g_array_index(all->reads, mention, i),
                      *change = change_behind(all->changes, read);
        const int size = (int)strcspn(read->path, ".:");
        if (!change || change_behind(all->prepared, read) ||
            !g_hash_table_add(named, g_strndup(read->path, (size_t)size)))
            continue;
        const po_lua_place reader = po_lua_place_of(starts, read->line),
                           changer = po_lua_place_of(starts, change->line);
        const bool is_apart = changer.path != reader.path;
        po_values_warn(values,
                       "%s:%d: an agent reads '%.*s' as it was before play, and never sees %s%s%d "
                       "change it. Put it in the view that ask() is given, and read it from there.",
                       reader.path, reader.line, size, read->path, is_apart ? changer.path : "",
                       is_apart ? ":" : "line ", changer.line);
    }
}

void po_warn_of_stale_reads(const po_program *program, const GArray *starts,
                            const po_values *values) {
    g_autoptr(GStringChunk) paths = g_string_chunk_new(1024);
    g_autoptr(GArray) definitions = g_array_new(false, false, sizeof(value));
    g_autoptr(GArray) setups = g_array_new(false, false, sizeof(value));
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(mention));
    g_autoptr(GArray) reads = g_array_new(false, false, sizeof(mention));
    g_autoptr(GArray) prepared = g_array_new(false, false, sizeof(mention));
    g_autoptr(GHashTable) results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) captured = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    survey all = {program, paths, definitions, setups, changes, reads, prepared, results, captured};
    value unused = walk(&all, 0, DECLARING, NULL, 0);
    for (unsigned i = 0; i < setups->len; i++)
        call(&all, g_array_index(setups, value, i), SETTING_UP, NULL, 0, &unused);
    if (reads->len) call(&all, (value){"play"}, PLAYING, NULL, 0, &unused);
    report(&all, starts, values);
}
