/* Takes the place of the plug-in loader under PLAYOUT_CORE_ONLY. */
#include "catalog/plugin/plugin.h"

po_status po_plugin_load(const char *path, const po_file_source *files, po_plugin **plugin,
                         po_error *error) {
    (void)files, (void)plugin;
    return PO_REFUSE(error, "cannot load %s: this build has no plug-ins (PLAYOUT_CORE_ONLY)", path);
}

void po_plugin_free(po_plugin *plugin) {
    (void)plugin;
}
