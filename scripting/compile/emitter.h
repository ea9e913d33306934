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
} po_emitter;

typedef struct {
    char text[64];
} po_operand;

/* A line of C. */
void po_emit(const po_emitter *e, const char *format, ...) G_GNUC_PRINTF(2, 3);
po_operand po_register_operand(const po_emitter *e, int reg);
#define REG(reg) (po_register_operand(e, reg).text)
/* Goes on at another place, and gives cells to the variables that begin on the way. */
void po_emit_jump(const po_emitter *e, int to);

/* calls.c: for the instructions that pass lists of values. */
void po_emit_call(po_emitter *e);
void po_emit_return(const po_emitter *e);
void po_emit_varargs(po_emitter *e);
void po_emit_list(const po_emitter *e);
void po_emit_concatenation(const po_emitter *e);
void po_emit_iteration(const po_emitter *e);

#endif
