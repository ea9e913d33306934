#include "analysis/spool.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 4 << 20 };

struct po_spool {
    int file;       /* -1 until it is needed */
    uint64_t filed; /* bytes; the others are in `tail` */
    GString *tail;
    bool is_stuck;
};

po_spool *po_spool_new(void) {
    po_spool *spool = g_rc_box_new(po_spool);
    *spool = (po_spool){-1, .tail = g_string_new(NULL)};
    return spool;
}

po_spool *po_spool_ref(po_spool *spool) {
    return g_rc_box_acquire(spool);
}

static void clear(void *data) {
    const po_spool *spool = data;
    if (spool->file >= 0) close(spool->file);
    g_string_free(spool->tail, true);
}

void po_spool_unref(po_spool *spool) {
    if (spool) g_rc_box_release_full(spool, clear);
}

static bool file_tail(po_spool *spool) {
    g_autofree char *name = NULL;
    if (spool->file < 0) spool->file = g_file_open_tmp("playout-XXXXXX", &name, NULL);
    if (name) unlink(name);
    if (spool->file < 0 ||
        write(spool->file, spool->tail->str, spool->tail->len) != (ssize_t)spool->tail->len)
        return false;
    spool->filed += spool->tail->len;
    g_string_truncate(spool->tail, 0);
    return true;
}

uint64_t po_spool_append(po_spool *spool, const void *bytes, size_t size) {
    const uint64_t offset = spool->filed + spool->tail->len;
    g_string_append_len(spool->tail, bytes, (gssize)size);
    if (spool->tail->len > MOST_IN_MEMORY && !spool->is_stuck) spool->is_stuck = !file_tail(spool);
    return offset;
}

void po_spool_read(const po_spool *spool, uint64_t offset, void *bytes, size_t size) {
    const size_t filed = offset < spool->filed ? MIN(size, spool->filed - offset) : 0;
    if (filed > 0 && pread(spool->file, bytes, filed, (off_t)offset) != (ssize_t)filed)
        g_error("cannot read a temporary file back: %s", g_strerror(errno));
    if (filed < size)
        memcpy((char *)bytes + filed, spool->tail->str + (offset + filed - spool->filed),
               size - filed);
}

static void clear_extent(void *extent) {
    po_spool_unref(((po_extent *)extent)->spool);
}

GArray *po_extents_new(void) {
    GArray *extents = g_array_new(false, false, sizeof(po_extent));
    g_array_set_clear_func(extents, clear_extent);
    return extents;
}

void po_extents_add(GArray *extents, po_extent extent) {
    po_extent *last = extents->len ? &g_array_index(extents, po_extent, extents->len - 1) : NULL;
    if (last && last->spool == extent.spool && last->offset + last->size == extent.offset) {
        last->size += extent.size;
        return;
    }
    po_spool_ref(extent.spool);
    g_array_append_val(extents, extent);
}
