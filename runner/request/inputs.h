/* The tables and scripts of one experiment. Each is read once, and a copy goes into the result. */
#ifndef RUNNER_REQUEST_INPUTS_H
#define RUNNER_REQUEST_INPUTS_H

#include "analysis/record.h"
#include "engine/values/values.h"

typedef struct {
    po_file_source source;
    GHashTable *by_path;
    GPtrArray *paths; /* in the order of first use */
    bool disk_allowed;
} po_inputs;

/* With `stored`, its copies take the place of the disk. */
po_inputs *po_inputs_new(const po_record *stored);
void po_inputs_free(po_inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_inputs, po_inputs_free)

/* For a path that it does not hold yet. */
void po_inputs_add(po_inputs *inputs, const char *path, const char *bytes, size_t size);
void po_inputs_attach(const po_inputs *inputs, po_record *record);

#endif
