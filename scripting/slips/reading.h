/* Small questions about a script's instructions. */
#ifndef SCRIPTING_SLIPS_READING_H
#define SCRIPTING_SLIPS_READING_H

#include "scripting/compile/builtins.h"
#include "scripting/compile/program.h"

/* The name of the library's function in a register, or "". */
static inline const char *po_builtin_at(const po_routine *routine, int pc, int reg) {
    const po_known known = po_known_at(routine, pc, reg);
    return known.kind == PO_A_BUILTIN ? rt_builtins[known.number].name : "";
}

/* The nearest instruction before `pc` that sets a register, or else the first. */
static inline const po_instruction *po_setter_of(const po_function *function, int pc, int reg) {
    while (pc-- > 0) {
        const po_registers written = po_registers_written(function, pc);
        if (reg >= written.first && reg <= written.last) return &function->code[pc];
    }
    return function->code;
}

#endif
