/* Builds scripts as native code, with the system's C compiler. */
#ifndef SCRIPTING_COMPILE_COMPILER_H
#define SCRIPTING_COMPILE_COMPILER_H

#include "scripting/compile/program.h"
#include "scripting/compile/runtime.h"

/* It serves any number of scenarios and threads, and must outlive them. */
typedef struct po_compiler po_compiler;
po_compiler *po_compiler_new(void);
void po_compiler_free(po_compiler *compiler);

/* One script. Each function here takes NULL for one that is never compiled. */
typedef struct po_unit po_unit;
/* Scripts with the same metered text share a unit. NULL without a compiler. */
po_unit *po_unit_for(po_compiler *compiler, const char *path, const char *metered);
/* Its functions by number, or NULL while it has none. The interpreter asks before each game. */
rt_code *const *po_unit_code(po_unit *unit, bool traced);

/* The games of a script, or the decisions of an agent in a game in C, on one thread. */
typedef struct {
    uint64_t compiled, interpreted;
} po_unit_usage;
/* Adds them to the unit's, and zeroes them. */
void po_unit_hand_in(po_unit *unit, po_unit_usage *usage);
/* `cause` is a constant, and `line` 0 if there is none. */
void po_unit_note_hand_back(po_unit *unit, int line, const char *cause);

#endif
