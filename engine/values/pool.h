/* Many small allocations that are freed together. */
#ifndef ENGINE_VALUES_POOL_H
#define ENGINE_VALUES_POOL_H

#include <playout/status.h>
#include <stddef.h>

#define PO_NO_MEMORY(error) PO_FAIL(error, "out of memory")

/* Start it zeroed. */
typedef struct {
    struct po_pool_block *newest;
    size_t used, capacity;
} po_pool;

/* Zeroed memory, or NULL if there is none. */
void *po_pool_take(po_pool *pool, size_t size);
char *po_pool_copy(po_pool *pool, const char *text, size_t length);
void po_pool_free(po_pool *pool);

#endif
