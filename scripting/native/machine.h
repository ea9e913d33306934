/* The host's side of compiled scripts. A machine belongs to one thread, and holds a game's script
 * with those of its agents, or one agent of a game in C.
 *
 * Compiled code has no messages. Wherever the interpreter would fail, might fail, or might do
 * otherwise, the machine gives up, and the interpreter plays that game again. Any function here
 * that takes a machine may give up, so none of its callers may hold memory of its own. */
#ifndef SCRIPTING_NATIVE_MACHINE_H
#define SCRIPTING_NATIVE_MACHINE_H

#include "scripting/compile/builtins.h"
#include "scripting/compile/program.h"
#include "scripting/dice.h"
#include "scripting/roll.h"
#include "scripting/sandbox.h"
#include <setjmp.h>

/* One copy of a script, as its top level left it. */
typedef struct {
    rt_scope scope; /* first */
    const po_lua_source *source;
    rt_code *const *functions;
    bool is_simple;         /* its code is; see runtime.h */
    bool has_reals;         /* its code takes them, and huge integers */
    struct rt_agent *agent; /* NULL for a game */
    rt_value entry;         /* `play` or `decide` */
    size_t room;            /* for what one game, or one decision, allocates */
    rt_integer budget;      /* likewise */
    int line;               /* of the entry */
} rt_script;

typedef struct rt_machine rt_machine;
enum { RT_MOST_CALLBACKS = 40 };

/* Makes `see` lazy. */
typedef struct {
    rt_value (*one)(rt_machine *m, rt_value key);
    rt_value (*all)(rt_machine *m); /* as a new table */
} rt_sight;

typedef struct {
    rt_value text;
    bool is_pool;
    size_t work;
    po_roll_spec roll;
} rt_known_dice;

enum { RT_RECENT_TEXTS = 1024 };
typedef struct {
    rt_value text;
    const char *kept;
} rt_kept_text;

/* Those of the operations come first. */
enum {
    RT_ON_INDEX = RT_OPERATIONS,
    RT_ON_NEWINDEX,
    RT_ON_LEN,
    RT_ON_EQ,
    RT_ON_CONCAT,
    RT_ON_CALL,
    RT_ON_TOSTRING,
    RT_ON_METATABLE,
    RT_EVENTS
};

struct rt_machine {
    rt_vm vm; /* first */
    jmp_buf *escape;
    const char *cause; /* of giving up, at vm.line; NULL if the script is not to blame */
    bool has_learnt;   /* so that another attempt will do better */
    bool needs_general_code;
    size_t stack_bytes;
    int depth; /* of calls from the library back into the script */

    /* Caches and constants come first in memory, then the game's tables, then an agent's. */
    char *memory, *constants_top;
    struct {
        char *top, *end, *writable;
    } outside_constant;
    GPtrArray *owned; /* to g_free */

    GHashTable *long_texts;
    rt_kept_text *recent_texts; /* a cache of that table */
    GStringChunk *text_bytes;
    size_t text_size;
    const rt_shape *no_names;
    int shape_count;
    const GPtrArray *numbered_fields; /* of its first script */
    rt_value field_names[RT_NUMBERED_FIELDS];
    rt_site lists; /* for the tables that the library makes */
    rt_value next_item;
    rt_value events[RT_EVENTS]; /* the names of metamethods */
    struct rt_bridge *bridge;
    rt_known_dice known_dice[32];

    struct rt_game *game; /* NULL beside a game in C */
    const rt_sight *sight;
    /* For all draws but those of a quick game. */
    uint32_t (*draw)(rt_machine *m, uint32_t n, const double *weights);
};

static inline rt_machine *rt_machine_of(rt_vm *vm) {
    return (rt_machine *)vm;
}

/* The one that is running. */
static inline const rt_script *rt_script_of(const rt_machine *m) {
    return (const rt_script *)m->vm.scope;
}

/* The one that is deciding, or NULL. */
static inline struct rt_agent *rt_agent_of(const rt_machine *m) {
    return rt_script_of(m)->agent;
}

/* machine.c */

/* Fills a zeroed machine, which must not move. False without memory. */
bool rt_machine_open(rt_machine *m);
void rt_machine_close(rt_machine *m);
/* Zeroed memory that lasts as long as the machine. */
void *rt_machine_take(rt_machine *m, size_t count, size_t size);
/* Texts that were made in play are kept. Once they are too many, make a new machine. */
bool rt_machine_is_worn(const rt_machine *m);
/* Runs `work`, and returns false if that gives up. */
bool rt_attempt(rt_machine *m, void (*work)(rt_machine *m, void *data), void *data);
/* Lets the script run from the start of `memory`, with all of its room and budget. */
static inline void rt_enter(rt_machine *m, const rt_script *script, char *memory) {
    m->vm.scope = &script->scope;
    m->vm.top = memory;
    m->vm.end = memory + script->room;
    m->vm.budget = script->budget;
}

/* Whatever is allocated between these two lasts as long as the machine, and is then read-only. */
void rt_begin_constant(rt_vm *vm);
void rt_end_constant(rt_vm *vm);
_Noreturn void rt_give_up(rt_machine *m, const char *cause);
/* Where the interpreter would raise an error. */
_Noreturn void rt_fail(rt_machine *m);
/* For an agent that has met something which it may not have in a table that it was lent. */
_Noreturn void rt_refuse_loan(rt_machine *m);
_Noreturn void rt_refuse_simple_code(rt_machine *m);
/* Before the script gets a number that is no integer of 62 bits. */
static inline void rt_allow_any_number(rt_machine *m) {
    if (!rt_script_of(m)->has_reals) rt_refuse_simple_code(m);
}
/* Calls the script from the library. Any arguments after the first two are in rt_vm. */
rt_value rt_call_back(rt_machine *m, rt_value function, int given, rt_value a, rt_value b);

static inline void rt_check(rt_machine *m, bool condition) {
    if (!RT_LIKELY(condition)) rt_fail(m);
}

/* Counts steps in the library. */
static inline void rt_charge(rt_machine *m, size_t steps) {
    rt_spend(&m->vm, (rt_integer)steps * RT_STEP_COST, m->vm.line);
}

static inline rt_value *rt_words(rt_machine *m, size_t count) {
    return rt_allocate(&m->vm, count, m->vm.line);
}

static inline rt_value rt_argument(const rt_machine *m, int place) {
    return place < m->vm.given ? m->vm.arguments[place] : RT_NIL;
}

/* numbers.c */

typedef struct {
    bool whole;
    rt_integer integer; /* if it is whole */
    double real;        /* in either case */
} rt_number;

bool rt_read_number(rt_value value, rt_number *number);
/* As Lua's library reads them, though numbers in texts are left to the interpreter. */
rt_integer rt_check_other_integer(rt_machine *m, rt_value value);
double rt_check_other_real(rt_machine *m, rt_value value);
static inline double rt_check_real(rt_machine *m, rt_value value) {
    if (value & 1) return (double)rt_int(value);
    return rt_is_small_real(value) ? rt_small_real(value) : rt_check_other_real(m, value);
}

static inline rt_integer rt_check_integer(rt_machine *m, rt_value value) {
    return value & 1 ? rt_int(value) : rt_check_other_integer(m, value);
}
rt_value rt_integer_value(rt_machine *m, rt_integer integer);
rt_value rt_real_value(rt_machine *m, double real);
/* False unless the real is exactly an integer. */
bool rt_real_is_integer(double real, rt_integer *integer);
rt_value rt_operate_slowly(rt_vm *vm, rt_value a, rt_value b, int line_and_operation);
bool rt_equal_numbers(rt_value a, rt_value b);
void rt_prepare_loop(rt_vm *vm);

/* texts.c */

typedef struct {
    const char *bytes; /* followed by a NUL */
    size_t size;
    rt_value held; /* the bytes of a short text, so a view must not be copied */
} rt_text_view;

rt_value rt_text(rt_machine *m, const char *bytes, size_t size);
/* Nil for NULL. */
rt_value rt_name(rt_machine *m, const char *name);
void rt_view_text(const rt_machine *m, rt_value text, rt_text_view *view);
/* By their bytes, as `<` and `pairs` order them. */
int rt_compare_texts(const rt_machine *m, rt_value a, rt_value b);
/* Joins texts and numbers, with `separator` between them unless that is nil. */
rt_value rt_join(rt_machine *m, const rt_value *pieces, size_t count, rt_value separator);
rt_library_code rt_builtin_sub, rt_builtin_format;

/* memos.c */

/* Calls a function that is RT_REMEMBERED, unless its results are known. It sets `returned`. */
rt_value rt_remember(rt_vm *vm, rt_library_code *function);

/* tables.c and shapes.c */

void rt_site_begin(rt_machine *m, rt_site *site);
/* Gives its first shape the name, unless that is full. Only before the site makes any table. */
void rt_site_declare(const rt_machine *m, const rt_site *site, rt_value name);
/* Gives the site's latest shape the name, unless it is full. Returns the slot, or -1. */
int rt_site_add(rt_machine *m, rt_site *site, rt_value name);

static inline rt_table *rt_table_new(rt_machine *m, const rt_site *site, unsigned items) {
    return rt_table_at(
        rt_new_table(&m->vm, site->first, (unsigned)site->first->count, items, m->vm.line));
}

/* For the library's own lists. */
static inline rt_table *rt_list_new(rt_machine *m, unsigned items) {
    return rt_table_at(rt_new_table(&m->vm, m->lists.first, 0, items, m->vm.line));
}

rt_rest *rt_table_rest(rt_machine *m, rt_table *table);
/* What the table itself holds. */
rt_value rt_table_get(const rt_table *table, rt_value key);
void rt_table_set(rt_machine *m, rt_table *table, rt_value key, rt_value value);
/* Room for that many items in the list. */
void rt_table_reserve(rt_machine *m, rt_table *table, size_t items);
/* Counts the holes anew, after the items up to `last` were written directly. */
void rt_settle_list(rt_vm *vm, rt_value of, unsigned last);
/* A table whose items from 1 to `length` are its whole list, so that # is beyond doubt. */
rt_table *rt_check_unusual_list(rt_machine *m, rt_table *table);
/* The same, whatever its metatable says. */
rt_table *rt_check_raw_list(rt_machine *m, rt_table *table);
static inline rt_table *rt_check_list(rt_machine *m, rt_value value) {
    rt_check(m, rt_is_table(value));
    return RT_LIKELY(!rt_table_at(value)->unusual) ? rt_table_at(value)
                                                   : rt_check_unusual_list(m, rt_table_at(value));
}

/* The same, with no integer key outside the list. */
void rt_check_no_strays(rt_machine *m, const rt_table *table);
static inline rt_table *rt_check_pile(rt_machine *m, rt_value value) {
    rt_table *table = rt_check_list(m, value);
    if (table->rest || table->items[0]) rt_check_no_strays(m, table);
    return table;
}

void rt_check_writable(rt_machine *m, const rt_table *table);
/* The table, or for `see` a new one with all that it shows. */
rt_table *rt_check_contents(rt_machine *m, rt_value value);
/* Its keys in no order, or in that of `pairs`. Both lists end with nil. */
rt_value *rt_table_keys(rt_machine *m, const rt_table *table);
rt_value *rt_table_sorted_keys(rt_machine *m, const rt_table *table);
/* Takes the addresses of two keys that are no tables or functions. */
int rt_compare_keys(const void *first, const void *second, void *machine);
rt_table *rt_table_copy(rt_machine *m, const rt_table *table);
rt_value rt_get_slowly(rt_vm *vm, rt_value from, rt_value key, int line);
void rt_set_slowly(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line);
rt_value rt_length_slowly(rt_vm *vm, rt_value of, int line);

/* metatables.c */

/* For a machine that gets a script which may call setmetatable. */
void rt_allow_objects(rt_machine *m);
/* Nil takes it away. */
void rt_give_metatable(rt_machine *m, rt_table *table, rt_value metatable);
/* These two take any value, and give nil if the running script finds none. */
rt_value rt_metatable(const rt_machine *m, rt_value value);
rt_value rt_metamethod(const rt_machine *m, rt_value value, int event);
/* For a key that the object lacks. */
rt_value rt_get_inherited(rt_machine *m, rt_value object, rt_value key);
void rt_set_in_object(rt_machine *m, rt_table *table, rt_value key, rt_value value);
rt_value rt_length_of_object(rt_machine *m, rt_value object);
/* The library works on a list's own items, so it cannot take one whose metatable meddles. */
void rt_check_plain_list(rt_machine *m, rt_value object);
/* math.max or math.min, with an object among the `arguments`. */
rt_value rt_extreme_object(rt_machine *m, bool highest);
/* For one that has __tostring. */
rt_value rt_text_of_object(rt_machine *m, rt_value object);
/* An __index or a __tostring for the table that stands for an object in the interpreter. */
rt_value rt_bind_metamethod(rt_machine *m, rt_value object, bool is_index);
rt_value rt_builtin_getmetatable(rt_vm *vm);
rt_value rt_builtin_setmetatable(rt_vm *vm);
rt_value rt_builtin_rawequal(rt_vm *vm);
rt_value rt_builtin_rawget(rt_vm *vm);
rt_value rt_builtin_rawlen(rt_vm *vm);
rt_value rt_builtin_rawset(rt_vm *vm);

/* iterators.c */

rt_value rt_builtin_next(rt_vm *vm);
rt_value rt_builtin_codes(rt_vm *vm);

/* bridge.c: for what has no effect and is not worth a twin, the interpreter's own function. */

/* Takes `arguments`, and sets `returned`. `name` must be a constant. */
rt_value rt_bridge_call(rt_machine *m, const char *name);
/* string.gmatch, as a text, so that it can be remembered. Its bytes are words: for each match, the
 * number of captures and then those. */
rt_library_code rt_bridge_matches;
rt_value rt_bridge_operate(rt_machine *m, int operation, rt_value a, rt_value b);
/* Fails unless this build of Lua takes `a <= b` without __le for `not (b < a)`. */
void rt_bridge_check_le_by_lt(rt_machine *m);
rt_value rt_bridge_text(rt_machine *m, rt_value value);
/* Nil, a boolean, a number or a text, from any Lua state. */
rt_value rt_import_plain(rt_machine *m, lua_State *lua, int index);
void rt_bridge_close(struct rt_bridge *bridge);

/* image.c */

/* Takes over what a script's top level has left in the sandbox, as far as the function on top of
 * its main stack can reach, and pops that. If `changes`, tables and variables that may change go
 * to the heap, up to vm.top. False if there is no room. */
bool rt_script_load(rt_machine *m, rt_script *script, po_sandbox *sandbox, bool changes);

/* library.c */

/* A function of the library's, with room for so many upvalues. */
rt_closure *rt_new_builtin(rt_machine *m, rt_code *code, int number, unsigned upvalues);
void rt_open_library(rt_machine *m);
/* Stands for a function that only the interpreter has. */
rt_value rt_missing_builtin(rt_machine *m);

#endif
