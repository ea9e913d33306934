/* A shared object that is loaded from memory. So the bytes that were checked are those that run,
 * and no folder needs to allow execution. */
#ifndef SCRIPTING_COMPILE_OBJECT_H
#define SCRIPTING_COMPILE_OBJECT_H

#include <glib.h>
#include <playout/status.h>

typedef struct po_object po_object;

/* Also finds one symbol, which lasts until the object is closed. */
po_status po_object_open(GBytes *bytes, const char *name, po_object **object, void **symbol,
                         po_error *error);
void po_object_close(po_object *object);

#endif
