/* A call that ends a list of values gives all its results, so {pick(a), pick(b)} has three items.
 */
#include "scripting/slips/slips.h"

#include "scripting/slips/reading.h"
#include <string.h>

enum { MOST_HELPERS = 4 }; /* that a value is followed through */

typedef struct {
    const po_program *program;
    const po_schema *schema;
} script;

/* These take one more argument after `fewest` to `most` others, or fail on it. */
static const struct {
    const char *name;
    int fewest, most;
} optional_arguments[] = {{"math.max", 1, INT_MAX},
                          {"math.min", 1, INT_MAX},
                          {"math.random", 1, 2},
                          {"math.log", 1, 1},
                          {"math.atan", 1, 1},
                          {"tonumber", 1, 1},
                          {"table.insert", 2, 3},
                          {"table.remove", 1, 1},
                          {"table.concat", 1, 3},
                          {"table.unpack", 1, 2},
                          {"string.sub", 2, 2},
                          {"string.rep", 2, 2},
                          {"string.byte", 1, 2},
                          {"string.find", 2, 3},
                          {"string.match", 2, 2},
                          {"string.gsub", 3, 3},
                          {"roll", 1, 1},
                          {"pick", 1, 1},
                          {"add", 2, 3},
                          {"record", 2, 3},
                          {"finish", 1, 1}};

static bool is_text(const po_constant *constant, const char *text, size_t size) {
    return constant->kind == PO_K_TEXT && constant->size == size &&
           memcmp(constant->text, text, size) == 0;
}

/* The script's own function that a call leads to, or NULL. A global one, or one in a table, is
 * known by its name if the top level defines just one of that name. */
static const po_routine *helper_called(const script *s, const po_routine *routine, int pc) {
    const po_function *function = routine->function, *top = s->program->routines->function;
    const po_known known = po_known_at(routine, pc, function->code[pc].a);
    if (known.kind == PO_A_FUNCTION) return &s->program->routines[known.number];
    const po_instruction *get = po_setter_of(function, pc, function->code[pc].a);
    const bool is_global = get->op == OP_GETTABUP && !function->upvalues[get->b].local,
               is_named = get->op == OP_GETTABUP || get->op == OP_GETFIELD ||
                          (get->op == OP_SELF && get->k);
    if (known.kind != PO_ANYTHING || !is_named) return NULL;
    const po_constant *name = &function->constants[get->c];
    const po_routine *found = NULL;
    for (const po_instruction *i = top->code; i + 1 < top->code + top->size; i++) {
        if (i->op != OP_CLOSURE || i[1].op != (is_global ? OP_SETTABUP : OP_SETFIELD) ||
            !is_text(&top->constants[i[1].b], name->text, name->size))
            continue;
        if (found) return NULL;
        found = &s->program->routines[top->children[i->b]->number];
    }
    return found;
}

/* `ask` gives a place only where its decision does not name the moves. */
static bool asks_for_place(const script *s, const po_function *function, int pc) {
    const po_instruction *name = po_setter_of(function, pc, function->code[pc].a + 2);
    int named = 0, listed = 0;
    for (int i = 0; i < s->schema->decision_count; i++) {
        const po_decision_entry *own = &s->schema->decisions[i];
        const char *text = own->decision.name;
        if (name->op != OP_LOADK || is_text(&function->constants[name->b], text, strlen(text)))
            ++*(own->fields->field.labels ? &named : &listed);
    }
    return listed && !named;
}

/* Being a declaration, it is not among the compiler's functions. */
static bool calls_thing(const script *s, const po_function *function, int pc) {
    const po_instruction *get = po_setter_of(function, pc, function->code[pc].a);
    return get->op == OP_GETTABUP && !function->upvalues[get->b].local &&
           is_text(&function->constants[get->c], "thing", strlen("thing")) &&
           !g_hash_table_contains(s->program->assigned_globals, "thing");
}

/* The library's function whose second result comes out of this call, or NULL. */
static const char *source_of_second(const script *s, const po_routine *routine, int pc, int depth) {
    const po_function *function = routine->function;
    const char *name = po_builtin_at(routine, pc, function->code[pc].a);
    if (*name && rt_builtins[rt_builtin_number(name)].results == 2) return name;
    if (calls_thing(s, function, pc)) return "thing";
    if (g_str_equal(name, "ask")) return asks_for_place(s, function, pc) ? name : NULL;
    const po_routine *helper = depth < MOST_HELPERS ? helper_called(s, routine, pc) : NULL;
    for (int at = 0; helper && at < helper->function->size; at++) {
        if (helper->function->code[at].op != OP_TAILCALL || !po_is_reached(helper, at)) continue;
        const char *source = source_of_second(s, helper, at, depth + 1);
        if (source) return source;
    }
    return NULL;
}

/* Whether the list that is finished at `pc` is used as a whole, by code that never asks for the
 * item after the `meant` ones. */
static bool list_suffers(const po_function *function, int pc, int meant) {
    const int list = function->code[pc].a;
    bool is_used_whole = false;
    while (++pc < function->size) {
        const po_instruction *i = &function->code[pc];
        const po_register_set read = po_registers_read(function, pc);
        if (po_has_register(&read, list)) {
            if (i->op == OP_GETI && i->c == meant + 1) return false;
            is_used_whole |= i->op != OP_GETI;
        }
        const po_registers written = po_registers_written(function, pc);
        if (list >= written.first && list <= written.last) break;
    }
    return is_used_whole;
}

/* A parameter that is tested, as in `bonus or 0`, is one that callers may leave out. */
static bool is_optional(const po_function *function, int parameter) {
    for (const po_instruction *i = function->code; i < function->code + function->size; i++) {
        const bool tests =
            i->op == OP_TEST || (i->op == OP_EQK && function->constants[i->b].kind == PO_K_NIL);
        if (tests ? i->a == parameter : i->op == OP_TESTSET && i->b == parameter) return true;
    }
    return false;
}

/* The instruction at `pc` gives one value more than the `meant` ones. Says what that spoils, or
 * gives NULL. */
static const char *harm_after(const script *s, const po_routine *routine, int pc, int meant,
                              int depth) {
    const po_instruction *giver = &routine->function->code[pc], *taker = giver + 1;
    const int before = giver->a - taker->a - 1 + meant;
    if (taker->op == OP_SETLIST)
        return list_suffers(routine->function, pc + 1, taker->c + before) ? "item of a list" : NULL;
    if (taker->op != OP_CALL && taker->op != OP_TAILCALL) return NULL;
    const char *name = po_builtin_at(routine, pc + 1, taker->a);
    for (int i = 0; i < PO_COUNT(optional_arguments); i++)
        if (g_str_equal(name, optional_arguments[i].name) &&
            before >= optional_arguments[i].fewest && before <= optional_arguments[i].most)
            return "argument of a call";
    const po_routine *helper = depth < MOST_HELPERS ? helper_called(s, routine, pc + 1) : NULL;
    if (!helper) return NULL;
    const po_function *callee = helper->function;
    if (before < callee->parameters)
        return is_optional(callee, before) ? "argument of a call" : NULL;
    for (int at = 0; at < callee->size; at++)
        if (callee->code[at].op == OP_VARARG && callee->code[at].c == 0 &&
            po_is_reached(helper, at) &&
            harm_after(s, helper, at, before - callee->parameters, depth + 1))
            return "argument of a call";
    return NULL;
}

/* Two lists by seat are well kept together, as in { thing("axe") }. */
static bool packs_lists(const po_instruction *call, const char *giver) {
    return call[1].op == OP_SETLIST && call->a == call[1].a + 1 &&
           (g_str_equal(giver, "thing") || g_str_equal(giver, "ask_all"));
}

void po_warn_of_leaks(const po_program *program, const GArray *starts, const po_schema *schema,
                      const po_values *values) {
    const script s = {program, schema};
    for (unsigned number = 0; number < s.program->bytecode->functions->len; number++) {
        const po_routine *routine = &s.program->routines[number];
        for (int pc = 0; pc < routine->function->size; pc++) {
            const po_instruction *i = &routine->function->code[pc];
            if (i->op != OP_CALL || i->c != 0 || !po_is_reached(routine, pc)) continue;
            const char *harm = harm_after(&s, routine, pc, 1, 0),
                       *giver = harm ? source_of_second(&s, routine, pc, 0) : NULL;
            const po_lua_place place = po_lua_place_of(starts, i->line);
            if (giver && !packs_lists(i, giver))
                po_values_warn(values,
                               "%s:%d: %s() returns a second value, which here becomes one "
                               "more %s. To keep only the first, put the call in "
                               "parentheses: (%s(...)).",
                               place.path, place.line, giver, harm, giver);
        }
    }
}
