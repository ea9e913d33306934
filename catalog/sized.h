/* Public structs that start with their size, so that later releases can append to them. */
#ifndef CATALOG_SIZED_H
#define CATALOG_SIZED_H

#include <playout/status.h>
#include <stddef.h>

/* Members that an earlier release lacked become 0, and those that a later one added must be 0. */
po_status po_copy_sized(void *own, size_t own_size, const void *theirs, const char *type,
                        po_error *error);

#endif
