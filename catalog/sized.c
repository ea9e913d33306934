#include "catalog/sized.h"

#include <string.h>

po_status po_copy_sized(void *own, size_t own_size, const void *theirs, const char *type,
                        po_error *error) {
    const size_t size = *(const size_t *)theirs;
    if (size == 0) return PO_REFUSE(error, "a %s lacks .size = sizeof(%s)", type, type);
    for (size_t at = own_size; at < size; at++)
        if (((const char *)theirs)[at])
            return PO_REFUSE(error, "a %s uses members that need a later playout", type);
    memset(own, 0, own_size);
    memcpy(own, theirs, size < own_size ? size : own_size);
    return PO_OK;
}
