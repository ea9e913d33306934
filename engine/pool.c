#include "engine/pool.h"

#include <glib.h>

void *po_pool_adopt(po_pool *pool, void *block) {
    if (!pool->blocks) pool->blocks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pool->blocks, block);
    return block;
}

void *po_pool_take(po_pool *pool, size_t size) {
    return po_pool_adopt(pool, g_malloc0(MAX(size, 1)));
}

char *po_pool_copy(po_pool *pool, const char *text) {
    return po_pool_adopt(pool, g_strdup(text));
}

void po_pool_free(po_pool *pool) {
    if (pool->blocks) g_ptr_array_unref(pool->blocks);
    pool->blocks = NULL;
}
