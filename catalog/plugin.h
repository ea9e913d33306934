/* Games and agents from a shared object that playout_add_plugin made. */
#ifndef CATALOG_PLUGIN_H
#define CATALOG_PLUGIN_H

#include "engine/pool.h"
#include "engine/values/values.h"
#include <playout/isa.h>

typedef struct {
    po_builds builds; /* of modules in this release's layout, like those of a built-in game */
    void *handle;     /* equal for two loads of one file */
    po_pool copies;
} po_plugin;

/* Code only ever runs from the disk. `files`, if given, must have the same bytes for that path. */
po_status po_plugin_load(const char *path, const po_file_source *files, po_plugin **plugin,
                         po_error *error);
void po_plugin_free(po_plugin *plugin);

#endif
