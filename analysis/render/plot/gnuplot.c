#include "analysis/render/plot/drawing.h"

#include "engine/process.h"
#include <string.h>

static const char *program_name(void) {
    const char *chosen = g_getenv("PLAYOUT_GNUPLOT");
    return chosen && *chosen ? chosen : "gnuplot";
}

po_status po_gnuplot_find(po_error *error) {
    g_autofree char *path = g_find_program_in_path(program_name());
    if (path) return PO_OK;
    if (strcmp(program_name(), "gnuplot") != 0)
        return PO_FAIL(error,
                       "plots need gnuplot, but PLAYOUT_GNUPLOT names %s, which cannot be run",
                       program_name());
    return PO_FAIL(error,
                   "plots need gnuplot; on Debian or Ubuntu, install the package gnuplot-nox");
}

po_status po_gnuplot_run(const char *script, GString *output, po_error *error) {
    PO_TRY(po_gnuplot_find(error));
    /* -d skips start-up files. A script that is named, not piped, stops at its first error. */
    const char *arguments[] = {program_name(), "-d", "/dev/stdin", NULL};
    return po_process_run(&(po_process){"gnuplot", arguments, script, output}, error);
}
