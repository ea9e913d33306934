/* A script as Lua's own compiler sees it. The instructions and the format of a dump are fixed
 * within Lua 5.4. */
#ifndef SCRIPTING_COMPILE_BYTECODE_H
#define SCRIPTING_COMPILE_BYTECODE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
typedef enum {
    OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK, OP_LOADKX, OP_LOADFALSE, OP_LFALSESKIP, OP_LOADTRUE,
    OP_LOADNIL, OP_GETUPVAL, OP_SETUPVAL, OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD,
    OP_SETTABUP, OP_SETTABLE, OP_SETI, OP_SETFIELD, OP_NEWTABLE, OP_SELF, OP_ADDI,
    OP_ADDK, OP_SUBK, OP_MULK, OP_MODK, OP_POWK, OP_DIVK, OP_IDIVK, OP_BANDK, OP_BORK, OP_BXORK,
    OP_SHRI, OP_SHLI,
    OP_ADD, OP_SUB, OP_MUL, OP_MOD, OP_POW, OP_DIV, OP_IDIV, OP_BAND, OP_BOR, OP_BXOR, OP_SHL, OP_SHR,
    OP_MMBIN, OP_MMBINI, OP_MMBINK, OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT, OP_CLOSE, OP_TBC,
    OP_JMP, OP_EQ, OP_LT, OP_LE, OP_EQK, OP_EQI, OP_LTI, OP_LEI, OP_GTI, OP_GEI, OP_TEST, OP_TESTSET,
    OP_CALL, OP_TAILCALL, OP_RETURN, OP_RETURN0, OP_RETURN1, OP_FORLOOP, OP_FORPREP,
    OP_TFORPREP, OP_TFORCALL, OP_TFORLOOP, OP_SETLIST, OP_CLOSURE, OP_VARARG, OP_VARARGPREP,
    OP_EXTRAARG,
    OP_BURN, /* ours: stands for the statements that meter.h adds */
    OP_NOTHING,
} po_opcode;
/* clang-format on */

enum { PO_MOST_REGISTERS = 256 };

/* An instruction with its operands taken apart. Signed ones have their sign, an operand that spills
 * into the next instruction is whole, and a jump's `b` is the place that it leads to. */
typedef struct {
    po_opcode op;
    int a, b, c;
    bool k;
    int line;
} po_instruction;

/* A function that waits at any other instruction waits for a metamethod. */
static inline bool po_is_call(const po_instruction *i) {
    return i->op == OP_CALL || i->op == OP_TAILCALL || i->op == OP_TFORCALL;
}

static inline bool po_is_arithmetic(po_opcode op) {
    return (op >= OP_ADDI && op <= OP_SHR) || op == OP_UNM || op == OP_BNOT;
}

static inline bool po_takes_one_result(const po_instruction *call) {
    return call->op == OP_CALL && (call->c == 1 || call->c == 2);
}

typedef struct {
    enum { PO_K_NIL, PO_K_FALSE, PO_K_TRUE, PO_K_WHOLE, PO_K_REAL, PO_K_TEXT } kind;
    int64_t whole;
    double real;
    const char *text; /* not ended by a NUL */
    size_t size;
} po_constant;

/* A local variable, which holds its register from instruction `from` until before `to`. */
typedef struct {
    const char *name;
    int reg, from, to;
    bool captured; /* by some function inside */
    bool assigned; /* after its declaration */
} po_local;

typedef struct {
    bool in_parent; /* `index` is a register of the enclosing function, and not its upvalue */
    int index;
    po_local *local; /* NULL for the globals */
} po_upvalue;

typedef struct po_function {
    int number; /* the script's top level is 0, and each comes before those inside it */
    int line, parameters, registers;
    bool variadic;
    int size, constant_count, upvalue_count, local_count, child_count;
    po_instruction *code;
    po_constant *constants;
    po_upvalue *upvalues;
    po_local *locals;
    struct po_function **children;
} po_function;

typedef struct {
    GPtrArray *functions; /* by number */
    /* For lua_load: the same code, but lua_getinfo gives each function's number as its
     * `lastlinedefined`. */
    GString *numbered;
    GPtrArray *memory;
} po_bytecode;

/* NULL if the text does not compile. */
po_bytecode *po_bytecode_of(const char *text, const char *chunk_name);
void po_bytecode_free(po_bytecode *bytecode);
/* Zeroed memory that lasts as long as the bytecode. */
void *po_bytecode_take(const po_bytecode *bytecode, int count, size_t size);

/* flow.c */

/* The places that may come next. Returns how many. */
int po_successors(const po_function *function, int pc, int next[2]);
/* Registers `first` to `last`; none if `last` is the lower. */
typedef struct {
    int first, last;
} po_registers;
po_registers po_registers_written(const po_function *function, int pc);
/* The nearest instruction above `pc` that writes the register, or NULL. */
const po_instruction *po_last_write(const po_function *function, int pc, int reg);
typedef struct {
    uint64_t words[PO_MOST_REGISTERS / 64];
} po_register_set;
po_register_set po_registers_read(const po_function *function, int pc);
/* For each place, the registers whose values may still be read. To g_free. */
po_register_set *po_live_registers(const po_function *function);

static inline bool po_has_register(const po_register_set *set, int reg) {
    return set->words[reg / 64] >> (reg % 64) & 1;
}

/* The variable in a register, or NULL for a temporary value. */
po_local *po_local_at(const po_function *function, int pc, int reg);
/* Ties upvalues to their variables, and notes which of those are captured and assigned. */
void po_find_variables(const po_bytecode *bytecode);

/* Functions share such a variable through a cell. Any other they just copy. */
static inline bool po_needs_cell(const po_local *local) {
    return local && local->captured && local->assigned;
}

#endif
