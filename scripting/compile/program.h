/* What can be known of a script without running it, and the C that follows from that. */
#ifndef SCRIPTING_COMPILE_PROGRAM_H
#define SCRIPTING_COMPILE_PROGRAM_H

#include "scripting/compile/builtins.h"

/* meter.c: bounds a script's time by counting down a variable in every loop and function.
 *
 * Lua's own count hook would do, but it is consulted at every instruction, which took a quarter of
 * the time of Pig. The statements that are added here keep every line's number. */

#define PO_LUA_FUEL 10000000
/* A local of the chunk, and the first upvalue of each of its functions. */
#define PO_LUA_FUEL_NAME "_PLAYOUT_FUEL"
/* The global function that is called when it runs out. */
#define PO_LUA_STOP_NAME "_PLAYOUT_STOP"

/* The caller frees it. */
char *po_lua_metered(const char *text);
/* Tells words apart from comments and texts; all else goes a character at a time. */
const char *po_lua_after_token(const char *text);
bool po_lua_is_word(const char *token, const char *end, const char *word);

/* The first parameter of a function that is the top level of a required file. */
#define PO_LUA_FILE_NAME "_PLAYOUT_FILE"

/* What a register or an upvalue is sure to hold. */
typedef struct {
    enum {
        PO_UNREACHED,
        PO_ANYTHING,
        PO_THE_GLOBALS,
        PO_THE_FUEL,
        PO_A_BUILTIN,  /* with that number in rt_builtins */
        PO_A_FUNCTION, /* of the script */
        PO_A_NEW_TABLE /* made in this call, at that site */
    } kind : 8;
    int number : 24;
} po_known;

/* A table constructor. */
typedef struct {
    GPtrArray *names; /* of po_constant: those that its tables get a slot for from the start */
    /* If it has only constants and its table is only ever read, it runs once. This is then the
     * place after it, and otherwise 0. */
    int constant_until;
    bool makes_objects; /* its table goes straight to setmetatable */
} po_site;

/* In a list of po_constant; -1 if it is not there. */
int po_name_place(const GPtrArray *names, const po_constant *name);

typedef struct po_routine {
    const po_function *function;
    bool exists;        /* some reachable code makes it */
    bool is_top_level;  /* of the script or of a required file, which the interpreter runs */
    po_known *facts;    /* for each place, one for each register; use po_known_at */
    po_known *upvalues; /* what each is sure to hold */
    int *slots;         /* where a closure keeps each upvalue; -1 if it need not */
    int slot_count;
    int *sites;        /* by the place of a constructor */
    int results;       /* how many it always returns, or -1 */
    bool has_variable; /* it is made for a local one, which is never assigned */
    bool *meets_real;  /* reals.c, by place: whether the instruction may work on one */

    /* callers.c. The top level has none of the rest. */
    const struct po_routine **direct; /* by place: whose body a call goes straight to, or NULL */
    bool calls_script, may_recurse;
    bool may_stop;      /* in a function of the library's that it calls itself */
    int sets;           /* as po_code_sets gives it */
    bool escapes;       /* it may be called in another way too */
    int inlined_weight; /* 0 unless it is put in the place of each direct call */
    int stack_slots;    /* of Lua's, for it and its direct calls */

    int *passes; /* loops.c, by the first place in a loop: how many, if it is unrolled; else 0 */

    /* types.c. The first two are for each place and register. */
    uint8_t *wanted, *held, *upvalue_types;
    int result_type;
    uint8_t given[RT_PASSED_DIRECTLY], *upvalues_given; /* by all its callers, and by its maker */
} po_routine;

typedef struct po_program {
    po_bytecode *bytecode;
    po_routine *routines; /* by the function's number */
    GArray *sites;        /* of po_site */
    GPtrArray *fields;    /* of po_constant: the names that a game's code has numbers for */
    GHashTable *assigned_globals;
    bool has_concat;     /* it may define that metamethod */
    bool has_objects;    /* the script may call setmetatable */
    bool names_position; /* the script calls position() somewhere */
    bool has_reals;      /* in play, as far as its text tells */
    bool is_general; /* it is an agent's file, or has huge integers, so simple code is not tried */
    const char *obstacle; /* why it cannot be compiled, or NULL */
} po_program;

/* Those that objects.h looks for. It ends with a zeroed one. */
extern const po_constant po_quick_metamethods[];

/* From the metered text. NULL if that is not Lua. */
po_program *po_program_of(const char *text, const char *chunk_name);
void po_program_free(po_program *program);

/* Whether a search can tell its positions apart by their live state. */
static inline bool po_has_live_state(const po_program *program) {
    return !program->names_position && !program->obstacle;
}

po_known po_known_at(const po_routine *routine, int pc, int reg);

static inline bool po_is_reached(const po_routine *routine, int pc) {
    return routine->facts[(size_t)pc * (size_t)routine->function->registers].kind != PO_UNREACHED;
}

static inline po_site *po_site_number(const po_program *program, int number) {
    return &g_array_index(program->sites, po_site, number);
}

/* A `for` over ipairs(t) or pairs(t) needs no iterator. */
typedef enum { PO_OVER_ANYTHING, PO_OVER_ITEMS, PO_OVER_PAIRS } po_loop_kind;
/* `pc` is that of the call before the loop, or of the loop's OP_TFORCALL. */
po_loop_kind po_loop_kind_at(const po_routine *routine, int pc);

/* Whether a read of a table may be of a global, or of what `see` has besides the view. */
bool po_reads_special(const po_routine *routine, int pc);

/* reals.c: sets `has_reals`, and each routine's `meets_real`. */
void po_find_reals(po_program *program);

/* constants.c: sets `constant_until` for the routine's sites. */
void po_find_constant_tables(const po_program *program, const po_routine *routine);

void po_find_callers(const po_program *program);

/* What the places from `first` to before `end` may do to tables, if their types hold: one of
 * RT_SETS_NOTHING and the like. */
int po_code_sets(const po_program *program, const po_routine *routine, int first, int end);

/* Such a function is put in place however it is called. */
static inline bool po_is_small_leaf(const po_routine *routine) {
    return routine->inlined_weight && !routine->calls_script;
}

/* guesses.c */

/* The builtin that it fetches, if it looks up a method and its object is a text; else -1. */
int po_string_method(const po_function *function, const po_instruction *fetch);
/* The numbers of the functions that the call at that place is likely to reach. */
enum { PO_MOST_GUESSES = 3 };
int po_guess_callees(const po_program *program, const po_function *function, int call,
                     int guesses[PO_MOST_GUESSES]);
/* Likewise, those that are likely to be an agent's `decide`, and in simple code need nothing but
 * their arguments; see rt_glance. */
int po_guess_agents(const po_program *program, int guesses[PO_MOST_GUESSES]);

/* loops.c. Returns how many instructions the function has then, with those that it inlines. */
int po_plan_loops(const po_program *program, po_routine *routine);
/* The last place in the `for` whose body begins at `first`. */
int po_loop_end(const po_function *function, int first);

/* types.c. Only simple code holds to these; for general code they are hints. */
void po_find_types(const po_program *program, po_routine *routine);
/* Finds them anew, with what each function's maker and callers know. */
void po_pass_types_down(const po_program *program, GPtrArray *callees_first);
/* What the register must be tested for before the instruction, and what it is already. */
int po_wanted_type(const po_routine *routine, int pc, int reg);
int po_held_type(const po_routine *routine, int pc, int reg);
/* What an instruction that reads a table, or a loop over one, must test the value for. */
int po_result_type(const po_routine *routine, int pc);
/* What a caller must test an argument for. */
int po_parameter_type(const po_routine *routine, int number);

/* A script's C comes in variants, by these bits. */
enum {
    PO_TRACED = 1,  /* it keeps rt_vm's frames, which the keys of a search need */
    PO_GENERAL = 2, /* else it is simple; see runtime.h */
    PO_VARIANTS = 4,
};

/* functions.c. The C defines `rt_code *const po_functions[]`, by number. To g_free. */
char *po_program_in_c(const po_program *program, unsigned variant);
#define PO_FUNCTIONS_SYMBOL "po_functions"

#endif
