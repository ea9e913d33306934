/* Bytes that are written once and seldom read. Beyond a few megabytes they go to a temporary file
 * without a name, and stay in memory only if that cannot be written. */
#ifndef ANALYSIS_SPOOL_H
#define ANALYSIS_SPOOL_H

#include <glib.h>
#include <stdint.h>

typedef struct po_spool po_spool;

po_spool *po_spool_new(void);
po_spool *po_spool_ref(po_spool *spool);
void po_spool_unref(po_spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_spool, po_spool_unref)

/* Returns the offset of the first of them. */
uint64_t po_spool_append(po_spool *spool, const void *bytes, size_t size);
void po_spool_read(const po_spool *spool, uint64_t offset, void *bytes, size_t size);

/* A stretch of a spool, in bytes. */
typedef struct {
    po_spool *spool;
    uint64_t offset, size;
} po_extent;

/* A GArray of po_extent that keeps their spools alive. Add to it with po_extents_add. */
GArray *po_extents_new(void);
void po_extents_add(GArray *extents, po_extent extent);

#endif
