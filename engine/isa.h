/* Which instruction sets this build and this processor have. */
#ifndef ENGINE_ISA_H
#define ENGINE_ISA_H

#include <playout/isa.h>
#include <playout/status.h>
#include <stdbool.h>

enum { PO_ISA_COUNT = PO_ISA_NEON + 1 };

const char *po_isa_name(po_isa isa);
bool po_isa_available(po_isa isa);
po_isa po_isa_best(void);

/* Refuses an unknown name, and a set that cannot run here. */
po_status po_isa_parse(const char *name, po_isa *isa, po_error *error);

#endif
