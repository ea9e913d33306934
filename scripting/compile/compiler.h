/* Decides when each script is built, and lends its code to the threads that play. */
#ifndef SCRIPTING_COMPILE_COMPILER_H
#define SCRIPTING_COMPILE_COMPILER_H

#include "scripting/compile/compiling.h"
#include "scripting/compile/program.h"
#include "scripting/compile/runtime.h"
#include "scripting/compile/usage.h"
#include <playout/status.h>

/* One script. Each function here takes NULL for one that is never compiled. */
typedef struct po_unit po_unit;
/* Scripts with the same metered text share a unit. With `always`, it builds that variant. */
po_status po_unit_for(po_compiler *compiler, const char *path, const char *metered,
                      unsigned variant, po_unit **unit, po_error *error);
/* Its functions by number, or NULL while it has none. The interpreter asks before each game. */
rt_code *const *po_unit_code(po_unit *unit, unsigned variant);

/* Adds to one thread's own usage. */
void po_unit_count_interpreted(const po_unit *unit, po_unit_usage *usage, uint64_t count);
static inline void po_unit_count(const po_unit *unit, po_unit_usage *usage, bool compiled,
                                 uint64_t count) {
    if (compiled)
        usage->compiled += count;
    else
        po_unit_count_interpreted(unit, usage, count);
}
/* Adds it to the compiler's, and zeroes it. */
void po_unit_hand_in(po_unit *unit, po_unit_usage *usage);
/* `line` is 0 if there is none. */
void po_unit_note_hand_back(po_unit *unit, const char *path, int line, const char *cause);

#endif
