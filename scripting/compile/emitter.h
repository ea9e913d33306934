/* Writing one function's C. Each register is a variable, rN, or a cell that cN points to. A
 * script's texts reach the C only as numbers. */
#ifndef SCRIPTING_COMPILE_EMITTER_H
#define SCRIPTING_COMPILE_EMITTER_H

#include "scripting/compile/builtins.h"
#include "scripting/compile/program.h"

typedef struct {
    GString *out;
    const po_program *program;
    const po_routine *routine;
    const po_function *function;
    bool is_simple;
    const po_register_set *live; /* by place, in traced code; else NULL */
    int pc;
    const po_instruction *i;
    /* After a call whose results all go on: how many, or -1 if they are in rt_vm. */
    int open_results;
    int constant_site; /* whose table is being made; else -1 */
    int *copies;       /* by place: which copy of the unrolled loops around it is being written */
    int stride;        /* from one copy of the innermost of those to the next */
} po_emitter;

typedef struct {
    char text[64];
} po_operand;

/* A line of C. */
void po_emit(const po_emitter *e, const char *format, ...) G_GNUC_PRINTF(2, 3);
po_operand po_register_operand(const po_emitter *e, int reg);
#define REG(reg) (po_register_operand(e, reg).text)
po_operand po_word_operand(rt_value value);
void po_emit_instruction(po_emitter *e);
/* Gives cells to the variables that begin on the way to a place. The second also goes there. */
void po_emit_cells(const po_emitter *e, int to);
void po_emit_jump(const po_emitter *e, int to);

/* literals.c: constant lists, as data at the head of their function. */
void po_emit_literals(const po_emitter *e);
/* For the constant table that is made from here on. False if it is no such list. */
bool po_emit_literal(const po_emitter *e);
/* The next pass of a loop over items, with the item in `v`. False unless the loop is unrolled, and
 * over such a list. */
bool po_emit_literal_item(const po_emitter *e);

/* calls.c: for the instructions that pass lists of values. */
void po_emit_call(po_emitter *e);
void po_emit_return(const po_emitter *e);
void po_emit_varargs(po_emitter *e);
void po_emit_list(const po_emitter *e);
void po_emit_concatenation(const po_emitter *e);
void po_emit_iteration(const po_emitter *e);

#endif
