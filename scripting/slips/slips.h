/* What a script may do but its author is unlikely to mean. It is found in the bytecode, so it costs
 * nothing in play, and is the same whether the script is compiled or not. Where in doubt, these
 * keep silent. Each leaves its warnings with the values. */
#ifndef SCRIPTING_SLIPS_H
#define SCRIPTING_SLIPS_H

#include "engine/schema.h"
#include "engine/values/values.h"
#include "scripting/compile/places.h"
#include "scripting/compile/program.h"

/* leaks.c: a second result that joins a list or a call. */
void po_warn_of_leaks(const po_program *program, const GArray *starts, const po_schema *schema,
                      const po_values *values);

/* stale.c: a variable that play changes, and that an agent in the same script reads. */
void po_warn_of_stale_reads(const po_program *program, const GArray *starts,
                            const po_values *values);

#endif
