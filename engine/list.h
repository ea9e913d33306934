/* A growing array that reports a lack of memory, for where a game decides the size. GLib would
 * abort. Zeroed, it is empty; free its `at`. */
#ifndef ENGINE_LIST_H
#define ENGINE_LIST_H

#include <playout/status.h>
#include <stdbool.h>
#include <stdlib.h>

#define PO_LIST(type)           \
    struct {                    \
        type *at; /* NOLINT */  \
        size_t count, capacity; \
    }

typedef PO_LIST(unsigned char) po_bytes;

/* Without memory it returns `items` and leaves the capacity. */
static inline void *po_list_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = needed + needed / 2 + 16;
    void *grown = realloc(items, wanted * item_size);
    if (grown) *capacity = wanted;
    return grown ? grown : items;
}

/* Makes room for `more` items after the last, or returns a failure from the caller. */
#define PO_MAKE_ROOM(list, more, error)                                                         \
    do {                                                                                        \
        size_t po_needed = (list).count + (more);                                               \
        if (po_needed < (list).capacity && (list).at) break;                                    \
        (list).at = po_list_grown((list).at, &(list).capacity, po_needed, sizeof *(list).at);   \
        if (po_needed >= (list).capacity || !(list).at) return PO_FAIL(error, "out of memory"); \
    } while (0)

#endif
