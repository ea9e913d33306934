#ifndef ANALYSIS_RENDER_PLOT_GNUPLOT_H
#define ANALYSIS_RENDER_PLOT_GNUPLOT_H

#include <glib.h>
#include <playout/status.h>

/* Whether there is a gnuplot to run; if not, the message says what to install. */
po_status po_gnuplot_find(po_error *error);

/* Runs a script and appends what it writes to `output`. */
po_status po_gnuplot_run(const char *script, GString *output, po_error *error);

#endif
