/* What can be told from a plug-in's file, before any of its code runs. */
#ifndef CATALOG_PLUGIN_INSPECT_H
#define CATALOG_PLUGIN_INSPECT_H

#include "engine/values/values.h"

/* Refuses all but a whole plug-in of this interface version, equal to the copy in `files`. */
po_status po_plugin_inspect(const char *path, const po_file_source *files, po_error *error);

#endif
