/* The games and agents that are compiled in. The build lists them from the folders that it finds.
 */
#ifndef CATALOG_BUILTINS_H
#define CATALOG_BUILTINS_H

#include <playout/isa.h>

typedef struct {
    const po_builds *game, *agents;
} po_builtin;

/* Ends with a zeroed entry. */
extern const po_builtin po_builtins[];

#endif
