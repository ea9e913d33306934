#include "engine/values/pool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 2048 };

typedef struct po_pool_block {
    struct po_pool_block *older;
    alignas(double) char bytes[];
} block;

void *po_pool_take(po_pool *pool, size_t size) {
    size = (size + alignof(block) - 1) / alignof(block) * alignof(block);
    if (!pool->newest || size > pool->capacity - pool->used) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block *added = calloc(1, sizeof(block) + capacity);
        if (!added) return NULL;
        added->older = pool->newest;
        *pool = (po_pool){.newest = added, .capacity = capacity};
    }
    pool->used += size;
    return pool->newest->bytes + pool->used - size;
}

char *po_pool_copy(po_pool *pool, const char *text, size_t length) {
    char *copy = po_pool_take(pool, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void po_pool_free(po_pool *pool) {
    while (pool->newest) {
        block *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}
