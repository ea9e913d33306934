/* The first part of runtime.h: values, and the machine as compiled code sees it. */
#ifndef SCRIPTING_COMPILE_VALUES_H
#define SCRIPTING_COMPILE_VALUES_H

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_APART static __attribute__((noinline, unused))
#define RT_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.9999)
#define RT_OFTEN(condition) __builtin_expect_with_probability(!!(condition), 1, 0.7)

/* Simple code knows only integers of 62 bits, and reads only what tables really hold. It gives up
 * on anything else, so no slow path leads back into it, and the C compiler can drop the checks that
 * repeat. A script that needs more gets general code. */
#ifndef RT_SIMPLE
#define RT_SIMPLE 0
#endif

/* Simple code for a script with reals takes any number where reals.c expects one. */
#ifndef RT_REALS
#define RT_REALS 1
#endif

/* 1 for a script that may call setmetatable; see objects.h. */
#ifndef RT_OBJECTS
#define RT_OBJECTS 0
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

#define RT_NO_VALUE ((rt_value)1 << 16)

/* What the compiler may know of a value, or expect of it; see types.c. */
enum { RT_ANY_TYPE, RT_AN_INTEGER, RT_A_TABLE };
/* What it tries first, of a value that is read and may be anything. */
enum { RT_PERHAPS_TRUE = RT_A_TABLE + 1, RT_PERHAPS_A_TABLE, RT_PERHAPS_AN_INTEGER };

enum { RT_NUMBERED_FIELDS = 192, RT_PASSED_DIRECTLY = 4, RT_SHAPE_BITS = 10 };
enum { RT_MOST_VALUES = 1024, RT_MOST_FIELDS = 64, RT_BUCKETS = 128, RT_MOST_BUILTINS = 128 };
/* What these cost of the budget; see native/image.c. They are a loop pass or a call, a key that
 * the interpreter sorts for `pairs`, and a step in the library, with a margin for what the
 * interpreter would allocate for it. */
enum { RT_BURN_COST = 108, RT_KEY_COST = 384, RT_STEP_COST = 64 };

typedef struct rt_vm rt_vm;
typedef struct rt_closure rt_closure;
typedef struct rt_site rt_site;
typedef rt_value rt_library_code(rt_vm *vm); /* see builtins.h */

/* Tells in which slot a table keeps the value of each name. It never changes. */
typedef struct {
    rt_value multiplier; /* of a hash that gives each name a bucket of its own */
    rt_site *site;
    int count;
    signed char slots[RT_NUMBERED_FIELDS]; /* by the number that the game gives a name; or -1 */
    rt_value names[RT_MOST_FIELDS];
    unsigned char sorted[RT_MOST_FIELDS];      /* the slots, in the order of `pairs` */
    unsigned char buckets[1 << RT_SHAPE_BITS]; /* a slot, which is 0 in a free one */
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
        RT_OBJECT, /* it has a `metatable` */
    } kind;
    const struct rt_scope
        *strict_for; /* NULL for all; an agent's copy of a game's row is lenient */
    union {
        rt_value fallback, metatable;
    };
    rt_pair *pairs; /* a hash table, in which a pair stays when its value becomes nil */
    unsigned size, used;
    unsigned numbered; /* its keys that are integers and have a value */
} rt_rest;

typedef struct {
    const rt_shape *shape;
    rt_value *fields; /* with nil before them, for the slot -1 */
    rt_value *items;  /* the values of the keys 0 to `last`, of which that one is not nil */
    rt_rest *rest;    /* usually NULL */
    /* These two are integer values, so that a key is compared as it is. Being of other types, they
     * are known to stay when a value is stored. */
    unsigned long long last;
    unsigned beyond;  /* the first key that the list has no room for */
    unsigned unusual; /* not 0 if `last` may not be what # gives */
    unsigned holes;   /* nils from 1 to `last` */
    rt_value nil;     /* for a table that lacks fields or items to point to */
} rt_table;
/* The bits of `unusual`. The first stays once it is set. Those above these mark the first holes. */
enum { RT_LISTS_FUNCTIONS = 1, RT_HAS_GAPS = 2, RT_IS_OBJECT = 4 };
enum { RT_GAP_SHIFT = 3, RT_MARKED_GAPS = 32 - RT_GAP_SHIFT };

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
    void (*fill_list)(rt_vm *vm, rt_value table, unsigned before, const rt_value *items, int count);
    unsigned (*draw)(rt_vm *vm, unsigned n);
    rt_value (*ask)(rt_vm *vm, rt_value seat, rt_value decision, rt_value view, rt_value moves);
    /* These take `arguments`, and `line` must be set. */
    rt_library_code *concatenate, *power;
    rt_value (*remember)(rt_vm *vm, rt_library_code *function);
    void (*prepare_loop)(rt_vm *vm); /* turns a start, limit and step into ones of the same type */
    const rt_key *(*list_keys)(rt_vm *vm); /* `results[0]` is then the table to read */
    const rt_value *(*keep_arguments)(rt_vm *vm, int first); /* their number, and then those */
    /* For __eq and __call, once a script with objects is loaded. */
    _Bool (*equal_objects)(rt_vm *vm, rt_value a, rt_value b, int line);
    rt_closure *(*callable)(rt_vm *vm, rt_value object, int line);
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
    RT_SORT_DISTURBED,
    RT_NOT_SIMPLE
};

/* What belongs to one copy of a script: the game's, or an agent's. */
typedef struct rt_scope {
    rt_site *sites;
    rt_value globals;
} rt_scope;

/* One decision, as it is put to one seat. */
typedef struct rt_asking rt_asking;
typedef rt_value rt_asker(rt_vm *vm, const rt_asking *asking, rt_value view, rt_value moves);
struct rt_asking {
    rt_value name, seat_value; /* the second is nil unless rt_ask can do without the host */
    const rt_value *moves;     /* their names */
    rt_value numbers;          /* a table of those, by name */
    int move_count;            /* 0 if each asking lists the moves */
    int decision, seat;
    unsigned short *steps; /* how often it was put in this tick */
    rt_value *counts;      /* of its choices, unless they depend on a role or the round */
    /* If a script sits there. */
    const rt_scope *scope;
    rt_closure *decide;
    rt_table *see;
    long long budget;
    rt_asker *put; /* the host's; NULL for a seat that the game lacks */
};

/* A counter or a metric, as whole numbers are added to it or recorded at once. */
typedef struct {
    rt_value name, labels; /* the second is a table of numbers by name, or nil */
    int way;               /* twice the number of arguments, and 1 for a counter; or 0 for none */
    rt_integer low, high;
    int *columns[16]; /* by seat */
} rt_metric;
enum { RT_SEATS = 16, RT_MOST_STEPS = 1024 };

/* A call that need not be made again; see native/memos.c. */
enum { RT_MEMO_ARGUMENTS = 4, RT_MEMO_BITS = 12 };
typedef struct {
    rt_value call, arguments[RT_MEMO_ARGUMENTS], first, second;
    int cost;
    unsigned short room; /* that its long texts took */
    unsigned char returned;
} rt_memo;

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
    rt_memo *memos;
    char *stack_limit;
    const rt_frame *frame;
    int line, given, returned;
    rt_host host;
    rt_library_code *builtin[RT_MOST_BUILTINS];
    rt_value builtin_value[RT_MOST_BUILTINS];
    const rt_asking *askings[RT_BUCKETS]; /* for each seat, by the bucket of a decision's name */
    const rt_metric *metrics[RT_BUCKETS]; /* likewise */
    unsigned seats;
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

RT_INLINE _Bool rt_is_small_real(rt_value v) {
    return ((v - RT_SMALL_REAL) & 7) == 0;
}

RT_INLINE _Bool rt_is_text(rt_value v) {
    return (v & 0xFF) == RT_TEXT;
}

RT_INLINE _Bool rt_is_function(rt_value v) {
    return (v & 0xFF) == RT_FUNCTION;
}

/* For a literal of up to seven letters. */
#define RT_SHORT(name) (rt_short_text((const char[8]){name}))
RT_INLINE rt_value rt_short_text(const char *bytes) {
    rt_value word = 0;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word << 8 | RT_TEXT;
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

/* Of any type, only a plain value will do. */
RT_INLINE _Bool rt_is_plainly(rt_value v, int type) {
    return type == RT_AN_INTEGER ? v & 1 : type == RT_A_TABLE ? rt_is_table(v) : rt_is_plain(v);
}

/* Simple code relies on the type from here on. */
RT_INLINE rt_value rt_as(rt_vm *vm, rt_value v, int type, int line) {
    if (RT_SIMPLE && type) rt_require(vm, rt_is_plainly(v, type), RT_NOT_SIMPLE, line);
    return v;
}

RT_INLINE void rt_spend(rt_vm *vm, rt_integer cost, int line) {
    rt_require(vm, (vm->budget -= cost) >= 0, RT_OUT_OF_TIME, line);
    __asm__("" : "+m"(vm->budget)); /* or the C compiler spends instructions on keeping a copy */
}

RT_INLINE void *rt_allocate(rt_vm *vm, __SIZE_TYPE__ words, int line) {
    char *memory = __builtin_assume_aligned(vm->top, sizeof(rt_value));
    vm->top = memory + words * sizeof(rt_value);
    rt_require(vm, vm->top <= vm->end, RT_OUT_OF_MEMORY, line);
    return memory;
}

/* Code without reals has memos of its own, so that it gets none. */
RT_INLINE rt_value rt_memo_call(rt_library_code *function, int given, _Bool has_reals) {
    return ((rt_value)function << 3 | (unsigned)given) << 1 | has_reals;
}

/* An older call may have moved to the next place. */
RT_INLINE rt_memo *rt_memo_place(const rt_vm *vm, rt_value call, int given,
                                 const rt_value *arguments) {
    rt_value hash = call;
    for (int i = 0; i < given; i++) hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15 + arguments[i];
    return vm->memos + ((hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> (64 - RT_MEMO_BITS));
}

RT_INLINE _Bool rt_memo_fits(const rt_memo *memo, rt_value call, int given,
                             const rt_value *arguments) {
    rt_value difference = memo->call ^ call;
    for (int i = 0; i < given; i++) difference |= memo->arguments[i] ^ arguments[i];
    return !difference;
}

RT_INLINE rt_value rt_repeat(rt_vm *vm, const rt_memo *memo, int line) {
    rt_spend(vm, memo->cost, line);
    rt_require(vm, vm->top <= (vm->end -= memo->room), RT_OUT_OF_MEMORY, line);
    vm->returned = memo->returned;
    vm->results[1] = memo->second;
    return memo->first;
}

RT_INLINE rt_value rt_recall_of(rt_vm *vm, rt_library_code *function, int given, rt_value a,
                                rt_value b, rt_value c, int line) {
    const rt_value call = rt_memo_call(function, given, RT_REALS), arguments[] = {a, b, c};
    const rt_memo *memo = rt_memo_place(vm, call, given, arguments);
    if (RT_LIKELY(rt_memo_fits(memo, call, given, arguments))) return rt_repeat(vm, memo, line);
    vm->arguments[0] = a, vm->arguments[1] = b, vm->arguments[2] = c;
    vm->given = given;
    vm->line = line;
    return vm->host.remember(vm, function);
}

#endif
