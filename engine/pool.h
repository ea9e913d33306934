/* Small allocations that are freed together. Like GLib's own, they abort if memory runs out. */
#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include <playout/status.h>
#include <stddef.h>

/* For the large allocations, which are checked. */
#define PO_NO_MEMORY(error) PO_FAIL(error, "out of memory")

/* Start it zeroed. */
typedef struct {
    void *blocks; /* a GPtrArray, which kernels must not see */
} po_pool;

/* Hands a block from GLib's allocator to the pool, and returns it. */
void *po_pool_adopt(po_pool *pool, void *block);
/* Zeroed memory; never NULL. */
void *po_pool_take(po_pool *pool, size_t size);
/* NULL for NULL. */
char *po_pool_copy(po_pool *pool, const char *text);
void po_pool_free(po_pool *pool);

#endif
