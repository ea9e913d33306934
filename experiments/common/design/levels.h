/* The values that a knob is tried at, as texts that --set takes. */
#ifndef EXPERIMENTS_COMMON_DESIGN_LEVELS_H
#define EXPERIMENTS_COMMON_DESIGN_LEVELS_H

#include <glib.h>
#include <playout/parameters.h>

enum { PO_MOST_LEVELS = 100000 };

/* In place of a table's file or of a list: the game's own. */
#define PO_DEFAULT_LEVEL "default"

/* What fills a range of reals without a step, and what a key without values stands for. */
typedef enum {
    PO_COARSE, /* about twenty steps; all that the parameter allows */
    PO_FINE,   /* up to 200 steps; all that the parameter allows */
    PO_NUDGED, /* about twenty steps; one step to each side of the present value */
} po_spacing;

typedef struct {
    GPtrArray *texts; /* none twice */
    GArray *written;  /* of int: those that the user wrote out, such as the ends of a range */
} po_levels;

/* Reads `10..20`, `0..1:0.25`, `a,b,c`, `4/6/8,6/6/6..12` or `any`; `text` is NULL for a key
 * without values. Without a `parameter` the values are agents. Release the levels even after a
 * failure. */
po_status po_levels_read(const po_parameter *parameter, const char *present, const char *text,
                         po_spacing spacing, po_levels *levels, po_error *error);
void po_levels_release(po_levels *levels);

#endif
