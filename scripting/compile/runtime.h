/* Values, tables and the quick paths of every operation on them.
 *
 * This text heads each script's C, so it includes nothing. Whatever is not quick goes to the host,
 * through the pointers in rt_vm. The host may hand the game back, and then does not return. */
#ifndef SCRIPTING_COMPILE_RUNTIME_H
#define SCRIPTING_COMPILE_RUNTIME_H

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_APART static __attribute__((noinline, unused))
#define RT_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.9999)

/* Simple code knows only integers of 62 bits, and reads only what tables really hold. It gives up
 * on anything else, so no slow path leads back into it, and the C compiler can drop the checks that
 * repeat. A script that needs more gets general code. */
#ifndef RT_SIMPLE
#define RT_SIMPLE 0
#endif

/* A value is one word, whose low bits tell its type:
 *       01  an integer of 62 bits          100  the address of a table
 *      010  a real of ordinary size        110  the address of any other number
 *      000  nil, a boolean, a text or a function, by the low byte
 * A text of up to seven bytes is held in the word. A longer one is a hash of its bytes, so that a
 * text is the same word in every script and thread. */
typedef __UINT64_TYPE__ rt_value;
typedef __INT64_TYPE__ rt_integer;
enum { RT_NIL, RT_FUNCTION = 0x08, RT_FALSE = 0x10, RT_TEXT = 0x20, RT_TRUE = 0x30 };
enum { RT_SMALL_REAL = 2, RT_TABLE = 4, RT_BOXED = 6 };
#define RT_INT(n) ((rt_value)(rt_integer)(n) << 2 | 1)

enum { RT_MOST_VALUES = 1024, RT_MOST_FIELDS = 64, RT_BUCKETS = 128, RT_MOST_BUILTINS = 128 };
/* What these cost of the budget; see native/image.c. The first is a loop pass or a call, and the
 * second a key that the interpreter sorts for `pairs`. */
enum { RT_BURN_COST = 108, RT_KEY_COST = 384 };

typedef struct rt_vm rt_vm;
typedef struct rt_closure rt_closure;
typedef struct rt_site rt_site;

/* Tells in which slot a table keeps the value of each name. It never changes. */
typedef struct {
    rt_value entries[RT_BUCKETS]; /* a name, with its slot XORed into the low byte */
    rt_site *site;
    int count;
    rt_value names[RT_MOST_FIELDS];
    unsigned char sorted[RT_MOST_FIELDS]; /* the slots, in the order of `pairs` */
} rt_shape;

/* A place in the script that makes tables. Its latest shape has every name that any of them was
 * given, in slots that never move. */
struct rt_site {
    const rt_shape *first, *latest;
    rt_value constant; /* the one table, if the script only ever reads it */
    unsigned usual_items;
};

typedef struct {
    rt_value key, value;
} rt_pair;

/* What few tables have. */
typedef struct {
    enum {
        RT_LENIENT, /* a missing key is nil */
        RT_STRICT,  /* it is looked up in `fallback`; without one, it must be in the shape */
        RT_SEE,
    } kind;
    const struct rt_scope
        *strict_for; /* NULL for all; an agent's copy of a game's row is lenient */
    rt_value fallback;
    rt_pair *pairs; /* a hash table, in which a pair stays when its value becomes nil */
    unsigned size, used;
    unsigned numbered; /* its keys that are integers and have a value */
} rt_rest;

typedef struct {
    const rt_shape *shape;
    rt_value *fields;
    rt_value *items; /* the values of the keys 0 to `length`, of which the last is not nil */
    rt_rest *rest;   /* usually NULL */
    unsigned length, capacity;
    unsigned holes;   /* nils from 1 to `length` */
    unsigned unusual; /* not 0 if `length` may not be what # gives */
} rt_table;
enum { RT_LISTS_FUNCTIONS = 1, RT_HAS_GAPS = 2 }; /* the first stays once it is set */

/* The first four arguments, or nil, come here. A function that takes more finds them and their
 * number in `arguments` and `given`. It returns its first result, or nil, and leaves the others and
 * their number in `results` and `returned`. */
typedef rt_value rt_code(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                         rt_value r3);
struct rt_closure {
    rt_code *code;
    int number; /* of the script's function; below 0 for one of the library's */
    rt_value upvalues[];
};

/* A call in progress, in code that is traced for a search. */
typedef struct rt_frame {
    const struct rt_frame *caller;
    rt_closure *closure;
    const rt_value *live; /* the registers that will be read after the call, in order */
    int pc;
} rt_frame;

/* One of the keys that a loop over pairs has yet to visit. The list ends with nil. */
typedef struct {
    rt_value key;
    rt_integer slot; /* or -1 */
} rt_key;

/* Where an operation stands in the script, and for arithmetic which of Lua's it is. */
enum { RT_ADD, RT_SUB, RT_MUL, RT_MOD, RT_POW, RT_DIV, RT_IDIV, RT_BAND, RT_BOR, RT_BXOR, RT_SHL };
enum { RT_SHR = RT_SHL + 1, RT_UNM, RT_BNOT, RT_LT, RT_LE, RT_OPERATIONS };

typedef struct {
    rt_value (*operate)(rt_vm *vm, rt_value a, rt_value b, int line_and_operation);
    _Bool (*equal)(rt_value a, rt_value b);
    rt_value (*get)(rt_vm *vm, rt_value table, rt_value key, int line);
    void (*set)(rt_vm *vm, rt_value table, rt_value key, rt_value value, int line);
    rt_value (*length)(rt_vm *vm, rt_value of, int line);
    void (*settle_list)(rt_vm *vm, rt_value table, unsigned last);
    unsigned (*draw)(rt_vm *vm, unsigned n);
    rt_value (*ask)(rt_vm *vm, rt_value seat, rt_value decision, rt_value view, rt_value moves);
    /* These take `arguments`, and `line` must be set. */
    rt_value (*concatenate)(rt_vm *vm);
    void (*fill_list)(rt_vm *vm, rt_value table, unsigned before);
    void (*prepare_loop)(rt_vm *vm); /* turns a start, limit and step into ones of the same type */
    const rt_key *(*list_keys)(rt_vm *vm); /* `results[0]` is then the table to read */
    const rt_value *(*keep_arguments)(rt_vm *vm, int first); /* their number, and then those */
    /* Tables that are made between these two last for all games. */
    void (*begin_constant)(rt_vm *vm);
    void (*end_constant)(rt_vm *vm);
    __attribute__((noreturn)) void (*give_up)(rt_vm *vm, int cause, int line);
} rt_host;

enum {
    RT_AN_ERROR,
    RT_OUT_OF_TIME,
    RT_OUT_OF_MEMORY,
    RT_TOO_DEEP,
    RT_TOO_MANY,
    RT_READ_ONLY,
    RT_NOT_SIMPLE
};

/* What belongs to one copy of a script: the game's, or an agent's. */
typedef struct rt_scope {
    rt_site *sites;
    rt_value globals;
} rt_scope;

/* One decision, as it is put to one seat. */
typedef struct {
    rt_value name, seat_value; /* the second is nil unless rt_ask can do without the host */
    const rt_value *moves;     /* their names */
    int move_count;            /* 0 if each asking lists the moves */
    int decision, seat;
    unsigned short *steps; /* how often it was put in this tick */
    rt_value *counts;      /* of its choices, unless they depend on a role or the round */
    /* If a script sits there. */
    const rt_scope *scope;
    rt_closure *decide;
    rt_table *see;
    long long budget;
} rt_asking;
enum { RT_SEATS = 16, RT_MOST_STEPS = 1024 };

struct rt_vm {
    char *top, *end;  /* of the free memory */
    char *writable;   /* whatever lies below is constant, or lent to an agent */
    long long budget; /* of another type than a value, so that spending it changes no table */
    const unsigned short *bits;  /* for the next draws, up to the next multiple of 16 bytes */
    const rt_scope *scope;       /* that is running */
    const rt_scope *quick_scope; /* the game's, if it is played to its end without a history */
    char *heap;                  /* where the constants end */
    const rt_asking *asking;     /* in hand */
    rt_value view;               /* likewise */
    int questions_left;          /* until the host looks at the limits */
    rt_value **choices_end;      /* of a list of the counts that this game has raised */
    rt_value string_module;
    char *stack_limit;
    const rt_frame *frame;
    int line, given, returned;
    rt_value no_items; /* nil */
    rt_host host;
    rt_value (*builtin[RT_MOST_BUILTINS])(rt_vm *vm);
    rt_value builtin_value[RT_MOST_BUILTINS];
    const rt_asking *askings[RT_BUCKETS]; /* for each seat, by the bucket of a decision's name */
    rt_value arguments[RT_MOST_VALUES], results[RT_MOST_VALUES];
};

RT_INLINE _Bool rt_truth(rt_value v) {
    return (v & ~(rt_value)RT_FALSE) != 0;
}

RT_INLINE rt_value rt_boolean(_Bool truth) {
    return truth ? RT_TRUE : RT_FALSE;
}

/* Nil may mean more than it seems, and an agent must not get a function of the game's. */
RT_INLINE _Bool rt_is_plain(rt_value v) {
    return (v & (0xFF ^ RT_FUNCTION)) != 0;
}

RT_INLINE _Bool rt_is_table(rt_value v) {
    return ((v - RT_TABLE) & 7) == 0;
}

RT_INLINE _Bool rt_is_text(rt_value v) {
    return (v & 0xFF) == RT_TEXT;
}

RT_INLINE _Bool rt_is_function(rt_value v) {
    return (v & 0xFF) == RT_FUNCTION;
}

RT_INLINE rt_integer rt_int(rt_value v) {
    return (rt_integer)v >> 2;
}

RT_INLINE rt_table *rt_table_at(rt_value v) {
    return (rt_table *)(v - RT_TABLE);
}

RT_INLINE rt_value rt_table_value(const rt_table *table) {
    return (rt_value)table + RT_TABLE;
}

RT_INLINE rt_closure *rt_closure_at(rt_value v) {
    return (rt_closure *)(v >> 8);
}

RT_INLINE rt_value rt_closure_value(const rt_closure *closure) {
    return (rt_value)closure << 8 | RT_FUNCTION;
}

RT_INLINE void rt_require(rt_vm *vm, _Bool condition, int cause, int line) {
    if (!RT_LIKELY(condition)) vm->host.give_up(vm, cause, line);
}

/* Before a slow path that simple code lacks. */
RT_INLINE void rt_need_host(rt_vm *vm, int line) {
    rt_require(vm, !RT_SIMPLE, RT_NOT_SIMPLE, line);
}

RT_INLINE void rt_spend(rt_vm *vm, rt_integer cost, int line) {
    rt_require(vm, (vm->budget -= cost) >= 0, RT_OUT_OF_TIME, line);
}

RT_INLINE void *rt_allocate(rt_vm *vm, __SIZE_TYPE__ words, int line) {
    char *memory = vm->top;
    vm->top = memory + words * sizeof(rt_value);
    rt_require(vm, vm->top <= vm->end, RT_OUT_OF_MEMORY, line);
    return memory;
}

/* Arithmetic. */

/* A real fits in a word if it is 0 or its exponent fits in eight bits, as from 1e-38 to 1e38. The
 * sign goes to the lowest bit, which leaves the exponent on top. */
#define RT_LEAST_EXPONENT ((rt_value)896 << 53)
RT_INLINE _Bool rt_real_word(double real, rt_value *value) {
    rt_value bits = 0;
    __builtin_memcpy(&bits, &real, sizeof bits);
    bits = bits << 1 | bits >> 63;
    const rt_value packed = bits <= 1 ? bits : bits - RT_LEAST_EXPONENT;
    *value = packed << 3 | RT_SMALL_REAL;
    return bits <= 1 || (packed >> 53 && packed >> 61 == 0);
}

RT_INLINE double rt_small_real(rt_value value) {
    rt_value bits = value >> 3;
    if (bits > 1) bits += RT_LEAST_EXPONENT;
    bits = bits >> 1 | bits << 63;
    double real = 0;
    __builtin_memcpy(&real, &bits, sizeof real);
    return real;
}

/* False unless it is such a real, or an integer that a real holds exactly. */
RT_INLINE _Bool rt_read_ordinary(rt_value value, double *real) {
    const rt_value limit = (rt_value)1 << 55;
    *real = value & 1 ? (double)rt_int(value) : rt_small_real(value);
    return value & 1 ? value + limit < 2 * limit : (value & 7) == RT_SMALL_REAL;
}

/* For two numbers that are not both integers, and for `/`. */
RT_INLINE rt_value rt_operate_on_reals(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    double x = 0, y = 0;
    rt_value result = RT_NIL;
    if ((operation == RT_DIV || !(a & b & 1)) && rt_read_ordinary(a, &x) &&
        rt_read_ordinary(b, &y)) {
        if (operation >= RT_LT) return rt_boolean(operation == RT_LT ? x < y : x <= y);
        if (rt_real_word(operation == RT_ADD   ? x + y
                         : operation == RT_SUB ? x - y
                         : operation == RT_MUL ? x * y
                                               : x / y,
                         &result))
            return result;
    }
    return vm->host.operate(vm, a, b, line * RT_OPERATIONS + operation);
}

#define RT_ON_REALS(operation)                                                            \
    RT_APART rt_value rt_reals_##operation(rt_vm *vm, rt_value a, rt_value b, int line) { \
        return rt_operate_on_reals(vm, operation, a, b, line);                            \
    }
RT_ON_REALS(RT_ADD)
RT_ON_REALS(RT_SUB)
RT_ON_REALS(RT_MUL)
RT_ON_REALS(RT_DIV)
RT_ON_REALS(RT_LT)
RT_ON_REALS(RT_LE)

/* False if the result is no integer of 62 bits, or is not quickly had. */
RT_INLINE _Bool rt_operate_quickly(int operation, rt_value a, rt_value b, rt_integer *z) {
    const rt_integer x = (rt_integer)a, y = (rt_integer)b;
    switch (operation) {
    case RT_ADD:
        return !__builtin_add_overflow(x, y - 1, z);
    case RT_SUB:
        return !__builtin_sub_overflow(x, y - 1, z);
    case RT_MUL:
        return !__builtin_mul_overflow(x >> 2, y - 1, z);
    case RT_UNM:
        return !__builtin_sub_overflow(2, x, z);
    case RT_MOD:
    case RT_IDIV:
        if (y <= 1) return 0;
        *z = (x >> 2) % (y >> 2); /* Lua rounds down, and C towards 0 */
        *z =
            (operation == RT_MOD ? *z + (*z < 0 ? y >> 2 : 0) : (x >> 2) / (y >> 2) - (*z < 0)) * 4;
        return 1;
    case RT_SHL:
    case RT_SHR:
        if (b >= RT_INT(61) || (operation == RT_SHR ? x < 0 : a >> (63 - (b >> 2)) != 0)) return 0;
        *z = (rt_integer)(operation == RT_SHR ? a >> 2 >> (b >> 2) : a >> 2 << (b >> 2)) * 4;
        return 1;
    default:
        *z = operation == RT_BAND   ? x & y
             : operation == RT_BOR  ? x | y
             : operation == RT_BXOR ? x ^ y
                                    : x ^ ~3;
        return operation >= RT_BAND;
    }
}

RT_INLINE rt_value rt_operate(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    rt_integer z = 0;
    if (RT_LIKELY(a & 1) && RT_LIKELY(b & 1) && RT_LIKELY(rt_operate_quickly(operation, a, b, &z)))
        return (rt_value)z | 1;
    rt_need_host(vm, line);
    return operation == RT_ADD   ? rt_reals_RT_ADD(vm, a, b, line)
           : operation == RT_SUB ? rt_reals_RT_SUB(vm, a, b, line)
           : operation == RT_MUL ? rt_reals_RT_MUL(vm, a, b, line)
           : operation == RT_DIV ? rt_reals_RT_DIV(vm, a, b, line)
                                 : vm->host.operate(vm, a, b, line * RT_OPERATIONS + operation);
}

RT_INLINE _Bool rt_less(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & 1) && RT_LIKELY(b & 1))
        return operation == RT_LT ? (rt_integer)a < (rt_integer)b : (rt_integer)a <= (rt_integer)b;
    rt_need_host(vm, line);
    return (operation == RT_LT ? rt_reals_RT_LT : rt_reals_RT_LE)(vm, a, b, line) == RT_TRUE;
}

/* Only numbers can be equal without being the same word. */
RT_INLINE _Bool rt_equal(rt_vm *vm, rt_value a, rt_value b) {
    return RT_SIMPLE || RT_LIKELY(!((a | b) & RT_SMALL_REAL)) ? a == b : vm->host.equal(a, b);
}

/* Tables. */

RT_INLINE unsigned rt_bucket(rt_value name) {
    return (unsigned)(name * 0x9E3779B97F4A7C15 >> 57);
}

/* The slot of a name that is in its own bucket; else more than any. */
RT_INLINE rt_value rt_quick_slot(const rt_table *table, rt_value name) {
    return table->shape->entries[rt_bucket(name)] ^ name;
}

/* For a name that is not in its own bucket. A free entry has upper bytes that no text has. */
#define RT_FREE_ENTRY ((rt_value)1 << 16)
RT_INLINE int rt_shape_find(const rt_shape *shape, rt_value name) {
    for (unsigned bucket = rt_bucket(name);; bucket = (bucket + 1) % RT_BUCKETS) {
        const rt_value entry = shape->entries[bucket];
        if ((entry ^ name) <= 0xFF) return (int)(entry ^ name);
        if (entry == RT_FREE_ENTRY) return -1;
    }
}

/* The pair that has the key, or the free one where it belongs. A real key must need no box, and
 * must have a fraction. */
RT_INLINE rt_pair *rt_find_pair(const rt_rest *rest, rt_value key) {
    for (rt_value hash = (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> 32;; hash++) {
        rt_pair *pair = &rest->pairs[hash & (rest->size - 1)];
        if (!pair->key || pair->key == key) return pair;
    }
}

/* What a table itself holds for such a key. */
RT_INLINE rt_value rt_find(const rt_table *table, rt_value key) {
    const int slot = rt_is_text(key) ? rt_shape_find(table->shape, key) : -1;
    if (slot >= 0) return table->fields[slot];
    if (key & 1 && key >> 2 <= table->length) return table->items[key >> 2];
    return table->rest && table->rest->size ? rt_find_pair(table->rest, key)->value : RT_NIL;
}

RT_INLINE _Bool rt_is_lent(const rt_vm *vm, const rt_table *table) {
    return (const char *)table >= vm->heap && (const char *)table < vm->writable;
}

/* Gives RT_FREE_ENTRY where only the host can tell. */
RT_APART __attribute__((pure)) rt_value rt_look_up(const rt_vm *vm, rt_value from, rt_value key) {
    if (rt_is_text(from)) from = vm->string_module;
    if (!rt_is_table(from) || key & RT_SMALL_REAL) return RT_FREE_ENTRY;
    const rt_table *table = rt_table_at(from);
    const rt_value value = rt_find(table, key);
    const rt_rest *rest = table->rest;
    if (rt_is_function(value) && (rt_is_lent(vm, table) || (rest && rest->kind == RT_SEE)))
        return RT_FREE_ENTRY;
    if (value) return value;
    if (!rest || rest->kind == RT_LENIENT) return RT_NIL;
    return rest->kind == RT_STRICT && !rest->fallback && rt_is_text(key) &&
                   rt_shape_find(table->shape, key) >= 0
               ? RT_NIL
               : RT_FREE_ENTRY;
}

RT_INLINE rt_value rt_get_otherwise(rt_vm *vm, rt_value from, rt_value key, int line) {
    if (!RT_SIMPLE) return vm->host.get(vm, from, key, line);
    const rt_value value = rt_look_up(vm, from, key);
    rt_require(vm, value != RT_FREE_ENTRY, RT_NOT_SIMPLE, line);
    return value;
}

/* Nil unless the name is quickly found, and its value is plain. */
RT_INLINE rt_value rt_peek_field(rt_value from, rt_value name) {
    if (!RT_LIKELY(rt_is_table(from))) return RT_NIL;
    const rt_value slot = rt_quick_slot(rt_table_at(from), name);
    return RT_LIKELY(slot <= 0xFF) ? rt_table_at(from)->fields[slot] : RT_NIL;
}

RT_INLINE rt_value rt_get_field(rt_vm *vm, rt_value from, rt_value name, int line) {
    rt_require(vm, !RT_SIMPLE || rt_is_table(from), RT_NOT_SIMPLE, line);
    const rt_value value = rt_peek_field(from, name);
    return RT_LIKELY(rt_is_plain(value)) ? value : rt_get_otherwise(vm, from, name, line);
}

/* For a global, and for what `see` may have besides the view: even simple code asks the host. */
RT_INLINE rt_value rt_get_special(rt_vm *vm, rt_value from, rt_value name, int line) {
    const rt_value value = rt_peek_field(from, name);
    if (RT_LIKELY(rt_is_plain(value) || (value && from == vm->scope->globals))) return value;
    return vm->host.get(vm, from, name, line);
}

RT_INLINE rt_value rt_get(rt_vm *vm, rt_value from, rt_value key, int line) {
    rt_require(vm, !RT_SIMPLE || rt_is_table(from), RT_NOT_SIMPLE, line);
    if (RT_LIKELY(rt_is_table(from))) {
        const rt_table *table = rt_table_at(from);
        rt_value value = RT_FUNCTION, slot = 0;
        if (key & 1)
            value = key >> 2 <= table->length ? table->items[key >> 2] : RT_NIL;
        else if (RT_LIKELY(rt_is_text(key) && (slot = rt_quick_slot(table, key)) <= 0xFF))
            value = table->fields[slot];
        if (__builtin_expect(rt_is_plain(value), 1)) return value;
        if (RT_LIKELY(!value) && RT_LIKELY(!table->rest)) return RT_NIL;
    }
    return rt_get_otherwise(vm, from, key, line);
}

/* For ipairs: the next item of a table, after `index`. */
RT_INLINE rt_value rt_next_item(rt_vm *vm, rt_value of, rt_value index, int line) {
    const rt_table *table = rt_table_at(of);
    if (__builtin_expect(index < table->length, 1)) {
        if (RT_LIKELY(rt_is_plain(table->items[index + 1]))) return table->items[index + 1];
    } else if (RT_LIKELY(!table->rest)) {
        return RT_NIL;
    }
    return rt_get_otherwise(vm, of, RT_INT(index + 1), line);
}

RT_INLINE _Bool rt_may_change(const rt_vm *vm, rt_value table) {
    return rt_is_table(table) && table > (rt_value)vm->writable;
}

RT_INLINE void rt_set_field(rt_vm *vm, rt_value in, rt_value name, rt_value value, int line) {
    rt_value slot = 0;
    if (RT_LIKELY(rt_may_change(vm, in) && (slot = rt_quick_slot(rt_table_at(in), name)) <= 0xFF))
        rt_table_at(in)->fields[slot] = value;
    else
        vm->host.set(vm, in, name, value, line);
}

/* For a table that may change. */
RT_APART void rt_set_otherwise(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    rt_table *table = rt_table_at(in);
    if (!(key & 1) || !rt_is_plain(value) || key >> 2 >= table->capacity ||
        key >> 2 <= table->length) {
        vm->host.set(vm, in, key, value, line);
        return;
    }
    for (; ++table->length < key >> 2; table->holes++) {
        table->items[table->length] = RT_NIL;
        table->unusual |= RT_HAS_GAPS;
    }
    table->items[key >> 2] = value;
}

RT_INLINE void rt_set(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    rt_table *table = rt_table_at(in);
    rt_value slot = 0;
    if (!RT_LIKELY(rt_may_change(vm, in)))
        vm->host.set(vm, in, key, value, line);
    else if (key & 1 && RT_LIKELY(rt_is_plain(value)) && key >> 2 <= table->length &&
             RT_LIKELY(table->items[key >> 2]))
        table->items[key >> 2] = value;
    else if (rt_is_text(key) && RT_LIKELY((slot = rt_quick_slot(table, key)) <= 0xFF))
        table->fields[slot] = value;
    else
        rt_set_otherwise(vm, in, key, value, line);
}

RT_INLINE rt_value rt_length(rt_vm *vm, rt_value of, int line) {
    if (RT_LIKELY(rt_is_table(of) && !rt_table_at(of)->unusual))
        return RT_INT(rt_table_at(of)->length);
    if (rt_is_text(of) && of & 0xFF00) return RT_INT((63 - __builtin_clzll(of)) / 8);
    if (of == RT_TEXT) return RT_INT(0);
    rt_need_host(vm, line);
    return vm->host.length(vm, of, line);
}

/* A table with the shape's `fields`, all nil, and room for a list of `items`. */
RT_INLINE rt_value rt_new_table(rt_vm *vm, const rt_shape *shape, unsigned fields, unsigned items,
                                int line) {
    const unsigned capacity = items ? items + 1 : 0;
    rt_table *table = rt_allocate(vm, sizeof *table / sizeof(rt_value) + fields + capacity, line);
    rt_value *slots = (rt_value *)(table + 1);
    *table = (rt_table){shape, slots, items ? slots + fields : &vm->no_items, .capacity = capacity};
    for (unsigned i = 0; i < fields + (items > 0); i++) slots[i] = RT_NIL;
    return rt_table_value(table);
}

/* For a constructor with only a list, which may well grow as earlier ones from there did. */
RT_INLINE rt_value rt_new_list(rt_vm *vm, const rt_site *site, unsigned items, int line) {
    return rt_new_table(vm, site->first, 0, site->usual_items > items ? site->usual_items : items,
                        line);
}

/* For `{}`: a table with room for what earlier ones from there came to hold. */
RT_INLINE rt_value rt_new_empty_table(rt_vm *vm, const rt_site *site, int line) {
    if (site->latest == site->first) return rt_new_list(vm, site, 3, line);
    return rt_new_table(vm, site->latest, (unsigned)site->latest->count, site->usual_items, line);
}

/* Its keys as `pairs` goes through them, unless it has any in its hash. */
RT_APART const rt_key *rt_list_keys(rt_vm *vm, const rt_table *table, int line) {
    const rt_shape *shape = table->shape;
    const unsigned most = table->length + (unsigned)shape->count + 2;
    rt_key *const keys = rt_allocate(vm, 2 * (__SIZE_TYPE__)most, line), *end = keys;
    for (unsigned index = 0; index <= table->length; index++)
        if (table->items[index]) *end++ = (rt_key){RT_INT(index), -1};
    for (int place = 0; place < shape->count; place++) {
        const int slot = shape->sorted[place];
        if (table->fields[slot]) *end++ = (rt_key){shape->names[slot], slot};
    }
    end->key = RT_NIL;
    vm->top = (char *)(end + 1);
    rt_spend(vm, RT_KEY_COST * (rt_integer)most, line);
    return keys;
}

/* Begins a loop over pairs. It may put another table in the place of `of`. */
RT_INLINE rt_value rt_begin_pairs(rt_vm *vm, rt_value *of, int line) {
    if (RT_LIKELY(rt_is_table(*of) && !rt_table_at(*of)->rest))
        return (rt_value)rt_list_keys(vm, rt_table_at(*of), line);
    vm->arguments[0] = *of;
    vm->line = line;
    const rt_key *keys = vm->host.list_keys(vm);
    *of = vm->results[0];
    return (rt_value)keys;
}

/* The next key that still has a value, or nil. */
RT_INLINE rt_value rt_next_pair(rt_vm *vm, rt_value *keys, rt_value of, rt_value *value, int line) {
    for (;;) {
        const rt_key *next = (const rt_key *)*keys;
        if (!next->key) return RT_NIL;
        *keys += sizeof *next;
        const rt_table *table = rt_table_at(of);
        *value = next->slot >= 0                                    ? table->fields[next->slot]
                 : next->key & 1 && next->key >> 2 <= table->length ? table->items[next->key >> 2]
                                                                    : RT_NIL;
        if (RT_LIKELY(rt_is_plain(*value)) || (*value = rt_get_otherwise(vm, of, next->key, line)))
            return next->key;
    }
}

/* Ends a constructor's list, whose items up to `last` are in place. */
RT_INLINE void rt_end_list(rt_vm *vm, rt_value of, unsigned before, unsigned last, _Bool plain) {
    if (RT_LIKELY(plain && rt_table_at(of)->length == before))
        rt_table_at(of)->length = last;
    else
        vm->host.settle_list(vm, of, last);
}

/* Functions and their variables. */

RT_INLINE rt_closure *rt_new_closure(rt_vm *vm, rt_code *code, int number, unsigned upvalues,
                                     int line) {
    rt_closure *closure = rt_allocate(vm, sizeof *closure / sizeof(rt_value) + upvalues, line);
    closure->code = code;
    closure->number = number;
    return closure;
}

RT_INLINE rt_value *rt_new_cell(rt_vm *vm, rt_value value, int line) {
    rt_value *cell = rt_allocate(vm, 1, line);
    *cell = value;
    return cell;
}

RT_INLINE void rt_set_cell(rt_vm *vm, rt_value cell, rt_value value, int line) {
    rt_require(vm, cell >= (rt_value)vm->writable, RT_READ_ONLY, line);
    *(rt_value *)cell = value;
}

RT_INLINE rt_closure *rt_callee(rt_vm *vm, rt_value function, int line) {
    rt_require(vm, rt_is_function(function), RT_AN_ERROR, line);
    return rt_closure_at(function);
}

/* Puts `results` after the first `count` arguments, and fills up to four with nil. */
RT_APART void rt_pass_results(rt_vm *vm, int count, int line) {
    rt_require(vm, count + vm->returned <= RT_MOST_VALUES, RT_TOO_MANY, line);
    for (int i = 0; i < vm->returned; i++) vm->arguments[count++] = vm->results[i];
    vm->given = count;
    for (; count < 4; count++) vm->arguments[count] = RT_NIL;
}

RT_APART rt_value rt_return_values(rt_vm *vm, const rt_value *values, int count) {
    for (int i = 0; i < count; i++) vm->results[i] = values[i];
    vm->returned = count;
    return count ? values[0] : RT_NIL;
}

/* Whether a loop of integers can count to `limit` without passing 62 bits. */
RT_INLINE _Bool rt_is_simple_loop(rt_value start, rt_value limit, rt_value step) {
    const rt_value quarter = (rt_value)1 << 62;
    return start & limit & step & 1 && step != RT_INT(0) && limit + quarter < 2 * quarter &&
           step + quarter < 2 * quarter;
}

RT_INLINE _Bool rt_loop_goes_on(rt_vm *vm, rt_value index, rt_value limit, rt_value step) {
    if (RT_SIMPLE || RT_LIKELY(step & 1))
        return (rt_integer)step > 0 ? (rt_integer)index <= (rt_integer)limit
                                    : (rt_integer)index >= (rt_integer)limit;
    const _Bool rises = rt_less(vm, RT_LT, RT_INT(0), step, 0);
    return rt_less(vm, RT_LE, rises ? index : limit, rises ? limit : index, 0);
}

RT_INLINE rt_value rt_loop_step(rt_vm *vm, rt_value index, rt_value step, int line) {
    return RT_SIMPLE || RT_LIKELY(step & 1) ? (index + step - 1) | 1
                                            : rt_operate(vm, RT_ADD, index, step, line);
}

/* The library. Each of these stands for a call of the builtin whose number it is given. */

RT_APART rt_value rt_call_builtin(rt_vm *vm, int builtin, int given, rt_value a, rt_value b,
                                  int line) {
    vm->arguments[0] = a;
    vm->arguments[1] = b;
    vm->given = given;
    vm->line = line;
    return vm->builtin[builtin](vm);
}

RT_INLINE rt_value rt_append(rt_vm *vm, int builtin, rt_value to, rt_value item, int line) {
    rt_table *table = rt_table_at(to);
    if (!RT_LIKELY(rt_may_change(vm, to) && rt_is_plain(item) && !table->unusual &&
                   table->length + 1 < table->capacity))
        return rt_call_builtin(vm, builtin, 2, to, item, line);
    table->items[++table->length] = item;
    return RT_NIL;
}

RT_INLINE rt_value rt_pop(rt_vm *vm, int builtin, rt_value from, int line) {
    rt_table *table = rt_table_at(from);
    if (RT_LIKELY(rt_may_change(vm, from) && !table->unusual && table->length))
        return table->items[table->length--];
    return rt_call_builtin(vm, builtin, 1, from, RT_NIL, line);
}

/* From 0 to n - 1, as po_below gives it. Sixteen bits nearly always settle a draw. */
RT_INLINE unsigned rt_below(rt_vm *vm, unsigned n, int line) {
    if (__builtin_expect((rt_value)vm->bits % 16 != 0, 1)) {
        const rt_value product = (rt_value)*vm->bits * n;
        if (RT_LIKELY((product & 0xFFFF) + n <= 0x10000)) {
            vm->bits++;
            return (unsigned)(product >> 16);
        }
    }
    vm->line = line;
    return vm->host.draw(vm, n);
}

RT_INLINE rt_value rt_roll(rt_vm *vm, int builtin, rt_value sides, int line) {
    if (sides & 1 && RT_LIKELY(sides - RT_INT(1) < RT_INT(0x10000)))
        return RT_INT(rt_below(vm, (unsigned)(sides >> 2), line) + 1);
    return rt_call_builtin(vm, builtin, 1, sides, RT_NIL, line);
}

/* Calls the agent of `asking`, with what was allocated from `top` on as its own. It works above the
 * game's tables, which it is lent unless `top` is the start of the heap. */
RT_INLINE rt_value rt_consult(rt_vm *vm, const rt_asking *asking, char *top, int given,
                              rt_value moves, rt_value notes) {
    const long long budget = vm->budget;
    const unsigned short *const bits = vm->bits;
    const rt_scope *const scope = vm->scope;
    vm->asking = asking;
    vm->scope = asking->scope;
    vm->budget = asking->budget;
    vm->bits = 0;
    vm->writable = top;
    vm->given = given;
    const rt_value answer = asking->decide->code(vm, asking->decide, asking->name,
                                                 rt_table_value(asking->see), moves, notes);
    vm->scope = scope;
    vm->budget = budget;
    vm->bits = bits;
    vm->writable = vm->heap;
    return answer;
}

RT_INLINE void rt_lend_view(const rt_asking *asking, rt_value view) {
    asking->see->shape = rt_table_at(view)->shape;
    asking->see->fields = rt_table_at(view)->fields;
}

RT_INLINE void rt_count_choice(rt_vm *vm, rt_value *count) {
    ++*(*vm->choices_end++ = count);
}

/* The simplest question is put at once: all of its named moves are legal, and a script answers it.
 */
RT_INLINE rt_value rt_ask(rt_vm *vm, int builtin, rt_value seat, rt_value name, rt_value view,
                          rt_value moves, int line) {
    (void)builtin;
    const rt_asking *asking = vm->askings[rt_bucket(name)] + (seat >> 2) % RT_SEATS;
    if (moves || !RT_LIKELY(vm->scope == vm->quick_scope) || !RT_LIKELY(asking->name == name) ||
        !RT_LIKELY(asking->seat_value == seat && seat) || !RT_LIKELY(rt_is_table(view)) ||
        !RT_LIKELY(*asking->steps < RT_MOST_STEPS) || !RT_LIKELY(vm->questions_left > 0)) {
        vm->line = line;
        return vm->host.ask(vm, seat, name, view, moves);
    }
    vm->questions_left--;
    ++*asking->steps;
    rt_lend_view(asking, vm->view = view);
    char *const top = vm->top, *const end = vm->end;
    const rt_value answer = rt_consult(vm, asking, top, 2, RT_NIL, RT_NIL);
    vm->top = top;
    vm->end = end;
    long move = 0;
    while (asking->moves[move] != answer)
        rt_require(vm, ++move < asking->move_count, RT_AN_ERROR, line);
    rt_count_choice(vm, asking->counts + move);
    vm->returned = 1;
    return answer;
}

RT_INLINE rt_value rt_min(rt_vm *vm, int builtin, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & b & 1)) return (rt_integer)b < (rt_integer)a ? b : a;
    rt_need_host(vm, line);
    return rt_call_builtin(vm, builtin, 2, a, b, line);
}

RT_INLINE rt_value rt_max(rt_vm *vm, int builtin, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & b & 1)) return (rt_integer)a < (rt_integer)b ? b : a;
    rt_need_host(vm, line);
    return rt_call_builtin(vm, builtin, 2, a, b, line);
}

RT_INLINE rt_value rt_abs(rt_vm *vm, int builtin, rt_value a, int line) {
    if (RT_LIKELY(a & 1 && a != RT_INT(-((rt_integer)1 << 61))))
        return (rt_integer)a < 0 ? 2 - a : a;
    rt_need_host(vm, line);
    return rt_call_builtin(vm, builtin, 1, a, RT_NIL, line);
}

#endif
