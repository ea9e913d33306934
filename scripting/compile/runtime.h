/* Values, tables and the quick paths of every operation on them.
 *
 * This text heads each script's C, so it includes nothing. Whatever is not quick goes to the host,
 * through the pointers in rt_vm. The host may hand the game back, and then does not return. */
#ifndef SCRIPTING_COMPILE_RUNTIME_H
#define SCRIPTING_COMPILE_RUNTIME_H

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_APART static __attribute__((noinline, unused))
#define RT_LIKELY(condition) __builtin_expect(!!(condition), 1)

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
/* A loop pass or a call costs this much of the budget; see native/image.c. */
enum { RT_BURN_COST = 108 };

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
    unsigned usual_capacity;
};

typedef struct {
    const rt_shape *shape;
    rt_value *fields;
    rt_value *items;      /* the values of the keys 0 to `length`, of which the last is not nil */
    struct rt_rest *rest; /* all other keys, and what a missing key means; usually NULL */
    unsigned length, capacity;
    unsigned holes;   /* nils from 1 to `length` */
    unsigned unusual; /* not 0 if `length` may not be what # gives */
} rt_table;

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
    /* These take `arguments`, and `line` must be set. */
    rt_value (*concatenate)(rt_vm *vm);
    void (*fill_list)(rt_vm *vm, rt_value table, unsigned before);
    void (*prepare_loop)(rt_vm *vm); /* turns a start, limit and step into ones of the same type */
    const rt_value *(*list_keys)(rt_vm *vm); /* ends with nil; `results[0]` is the table to read */
    const rt_value *(*keep_arguments)(rt_vm *vm, int first); /* their number, and then those */
    /* Tables that are made between these two last for all games. */
    void (*begin_constant)(rt_vm *vm);
    void (*end_constant)(rt_vm *vm);
    __attribute__((noreturn)) void (*give_up)(rt_vm *vm, int cause, int line);
} rt_host;

enum { RT_AN_ERROR, RT_OUT_OF_TIME, RT_OUT_OF_MEMORY, RT_TOO_DEEP, RT_TOO_MANY, RT_READ_ONLY };

struct rt_vm {
    char *top, *end; /* of the free memory */
    char *writable;  /* whatever lies below is constant, or lent to an agent */
    rt_integer budget;
    const unsigned short *bits, *bits_end; /* random bits that are ready for the next draws */
    rt_site *sites;
    rt_value globals;
    char *stack_limit;
    const rt_frame *frame;
    int line, given, returned;
    _Bool heeds_position; /* else a call of it can be left out */
    rt_value no_items;    /* nil */
    rt_host host;
    rt_value (*builtin[RT_MOST_BUILTINS])(rt_vm *vm);
    rt_value builtin_value[RT_MOST_BUILTINS];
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

RT_INLINE rt_value rt_operate(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    const rt_integer x = (rt_integer)a, y = (rt_integer)b;
    rt_integer z = 0;
    if (RT_LIKELY(a & b & 1)) {
        if (operation == RT_ADD && RT_LIKELY(!__builtin_add_overflow(x, y - 1, &z)))
            return (rt_value)z | 1;
        if (operation == RT_SUB && RT_LIKELY(!__builtin_sub_overflow(x, y - 1, &z)))
            return (rt_value)z | 1;
        if (operation == RT_MUL && RT_LIKELY(!__builtin_mul_overflow(x >> 2, y - 1, &z)))
            return (rt_value)z | 1;
        if ((operation == RT_MOD || operation == RT_IDIV) && RT_LIKELY(x > 0 && y > 1))
            return RT_INT(operation == RT_MOD ? (a >> 2) % (b >> 2) : (a >> 2) / (b >> 2));
        if (operation == RT_BAND) return a & b;
        if (operation == RT_BOR) return a | b;
        if (operation == RT_BXOR) return (a ^ b) | 1;
        if (operation == RT_SHR && RT_LIKELY(x > 0 && b < RT_INT(64)))
            return RT_INT(a >> 2 >> (b >> 2));
        if (operation == RT_SHL && RT_LIKELY(b < RT_INT(61) && a >> (63 - (b >> 2)) == 0))
            return RT_INT(a >> 2 << (b >> 2));
        if (operation == RT_UNM && RT_LIKELY(!__builtin_sub_overflow(2, x, &z))) return (rt_value)z;
    }
    return vm->host.operate(vm, a, b, line * RT_OPERATIONS + operation);
}

RT_INLINE _Bool rt_less(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & b & 1))
        return operation == RT_LT ? (rt_integer)a < (rt_integer)b : (rt_integer)a <= (rt_integer)b;
    return vm->host.operate(vm, a, b, line * RT_OPERATIONS + operation) == RT_TRUE;
}

/* Only numbers can be equal without being the same word. */
RT_INLINE _Bool rt_equal(rt_vm *vm, rt_value a, rt_value b) {
    return RT_LIKELY(!((a | b) & RT_SMALL_REAL)) ? a == b : vm->host.equal(a, b);
}

/* Tables. */

RT_INLINE unsigned rt_bucket(rt_value name) {
    return (unsigned)(name * 0x9E3779B97F4A7C15 >> 57);
}

/* The slot of a name that is in its own bucket; else more than any. */
RT_INLINE rt_value rt_quick_slot(const rt_table *table, rt_value name) {
    return table->shape->entries[rt_bucket(name)] ^ name;
}

RT_INLINE rt_value rt_get_field(rt_vm *vm, rt_value from, rt_value name, int line) {
    if (RT_LIKELY(rt_is_table(from))) {
        const rt_table *table = rt_table_at(from);
        const rt_value slot = rt_quick_slot(table, name);
        if (RT_LIKELY(slot <= 0xFF && rt_is_plain(table->fields[slot]))) return table->fields[slot];
    }
    return vm->host.get(vm, from, name, line);
}

RT_APART rt_value rt_get_otherwise(rt_vm *vm, rt_value from, rt_value key, int line) {
    if (rt_is_table(from)) {
        const rt_table *table = rt_table_at(from);
        if (rt_is_text(key)) {
            const rt_value slot = rt_quick_slot(table, key);
            if (slot > 0xFF ? !table->shape->count && !table->rest
                            : !table->fields[slot] && !table->rest)
                return RT_NIL;
            if (slot <= 0xFF && rt_is_plain(table->fields[slot])) return table->fields[slot];
        }
    }
    return vm->host.get(vm, from, key, line);
}

RT_INLINE rt_value rt_get(rt_vm *vm, rt_value from, rt_value key, int line) {
    if (RT_LIKELY(rt_is_table(from)) && key & 1) {
        const rt_table *table = rt_table_at(from);
        const rt_value value = key >> 2 <= table->length ? table->items[key >> 2] : RT_NIL;
        if (RT_LIKELY(rt_is_plain(value))) return value;
        if (RT_LIKELY(!value && !table->rest)) return RT_NIL;
    }
    return rt_get_otherwise(vm, from, key, line);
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

RT_APART void rt_set_otherwise(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    rt_table *table = rt_table_at(in);
    if (rt_is_text(key))
        rt_set_field(vm, in, key, value, line);
    else if (rt_may_change(vm, in) && key == RT_INT(table->length + 1) && rt_is_plain(value) &&
             table->length + 1 < table->capacity)
        table->items[++table->length] = value;
    else
        vm->host.set(vm, in, key, value, line);
}

RT_INLINE void rt_set(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    const rt_table *table = rt_table_at(in);
    if (key & 1 && RT_LIKELY(rt_may_change(vm, in) && rt_is_plain(value)) &&
        key >> 2 <= table->length && table->items[key >> 2])
        table->items[key >> 2] = value;
    else
        rt_set_otherwise(vm, in, key, value, line);
}

RT_INLINE rt_value rt_length(rt_vm *vm, rt_value of, int line) {
    if (RT_LIKELY(rt_is_table(of) && !rt_table_at(of)->unusual))
        return RT_INT(rt_table_at(of)->length);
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
    if (RT_LIKELY(step & 1))
        return (rt_integer)step > 0 ? (rt_integer)index <= (rt_integer)limit
                                    : (rt_integer)index >= (rt_integer)limit;
    const _Bool rises = rt_less(vm, RT_LT, RT_INT(0), step, 0);
    return rt_less(vm, RT_LE, rises ? index : limit, rises ? limit : index, 0);
}

RT_INLINE rt_value rt_loop_step(rt_vm *vm, rt_value index, rt_value step, int line) {
    return RT_LIKELY(step & 1) ? (index + step - 1) | 1 : rt_operate(vm, RT_ADD, index, step, line);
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
    if (RT_LIKELY(vm->bits != vm->bits_end)) {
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

RT_INLINE rt_value rt_min(rt_vm *vm, int builtin, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & b & 1)) return (rt_integer)b < (rt_integer)a ? b : a;
    return rt_call_builtin(vm, builtin, 2, a, b, line);
}

RT_INLINE rt_value rt_max(rt_vm *vm, int builtin, rt_value a, rt_value b, int line) {
    if (RT_LIKELY(a & b & 1)) return (rt_integer)a < (rt_integer)b ? b : a;
    return rt_call_builtin(vm, builtin, 2, a, b, line);
}

RT_INLINE rt_value rt_abs(rt_vm *vm, int builtin, rt_value a, int line) {
    if (RT_LIKELY(a & 1 && a != RT_INT(-((rt_integer)1 << 61))))
        return (rt_integer)a < 0 ? 2 - a : a;
    return rt_call_builtin(vm, builtin, 1, a, RT_NIL, line);
}

#endif
