/* The commands that present a stored result: show, plot and report. */
#include "analysis/render/plot/plot.h"
#include "analysis/store/store.h"
#include "engine/names.h"
#include "runner/destination.h"
#include "runner/experiment.h"
#include <errno.h>
#include <string.h>

#define FILE_OPTION                                                                     \
    {                                                                                   \
        "file", PO_TAKES_PATH, "FILE.h5", "a result that --out saved", .bare = true,    \
                                                                       .required = true \
    }
#define FORCE_OPTION \
    { "force", PO_TAKES_NOTHING, NULL, "replace existing files" }

static bool names_plug_in(const po_record *record) {
    char *text = json_dumps(record->request, JSON_COMPACT);
    bool named = !text || strstr(text, ".so");
    free(text);
    return named;
}

/* A checkpoint holds only the log, from which the experiment works out what it knew by then. Merely
 * looking at a file never loads a plug-in that it names. */
static po_status load(const po_request *request, const po_host *host, po_record **record,
                      po_error *error) {
    PO_TRY(po_store_load(po_given_text(request, "file"), record, error));
    po_mention_replacement(po_given_text(request, "file"), host);
    if (!(*record)->partial || (*record)->sheets->len > 0 || names_plug_in(*record)) return PO_OK;
    g_autoptr(po_request) stored = NULL;
    po_history history = {(const po_record *const *)record, .count = 1,
                          .gap_policy = PO_STOP_THERE};
    po_reply reply = {0};
    po_error cause;
    if (po_request_restore(host->commands, (*record)->request, &stored, &cause) != PO_OK ||
        po_run_experiment(stored, &history, &(po_host){.guests = host->guests}, &reply, &cause) !=
            PO_OK) {
        po_record_finding(*record, PO_TONE_WARNING, "This checkpoint cannot be summed up: %s.",
                          cause.message);
        return PO_OK;
    }
    po_record_free(*record);
    *record = reply.record;
    (*record)->partial = true;
    return PO_OK;
}

static po_status show(const po_request *request, const po_host *host, po_reply *reply,
                      po_error *error) {
    return load(request, host, &reply->record, error);
}

const po_command po_show_command = {
    .name = "show",
    .summary = "print a stored result again",
    .examples = "playout show fight.h5\nplayout show fight.h5 --json\nplayout show fight.h5 "
                "--sheet distributions",
    .groups = PO_OPTIONS_PRINTING,
    .options = (const po_option[]){FILE_OPTION, {0}},
    .act = show,
};

static po_status draw_on_terminal(const po_record *record, po_reply *reply, po_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        g_autoptr(GBytes) picture = NULL;
        PO_TRY(po_render_plot(figure, PO_PLOT_TEXT, &picture, error));
        if (text->len > 0) g_string_append_c(text, '\n');
        g_string_append_len(text, g_bytes_get_data(picture, NULL),
                            (gssize)g_bytes_get_size(picture));
    }
    reply->text = g_strdup(text->str);
    return PO_OK;
}

/* FILE.h5 with another ending, to g_free. */
static char *beside_file(const po_request *request, const char *ending) {
    const char *file = po_given_text(request, "file");
    if (po_given(request, "out")) return g_strdup(po_given_text(request, "out"));
    return g_strdup_printf("%.*s%s", (int)strlen(file) - (g_str_has_suffix(file, ".h5") ? 3 : 0),
                           file, ending);
}

/* A run draws wins as "wins" and points.2 as "distribution_points"; a sweep names a figure after
 * its quantity. */
static bool pictures(const po_figure *figure, const char *quantity) {
    g_autofree char *name =
        g_strcanon(g_strdup(quantity), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-", '_');
    g_autofree char *map = g_strconcat(name, "_map", NULL),
                    *shape = g_strconcat("distribution_", name, NULL);
    char *seat = strrchr(shape, '.');
    if (seat && g_ascii_isdigit(seat[1])) *seat = '\0';
    return po_same_name(figure->name, name) || po_same_name(figure->name, map) ||
           po_same_name(figure->name, shape) ||
           ((g_str_equal(name, "win") || g_str_has_prefix(name, "win.")) &&
            g_str_equal(figure->name, "wins"));
}

static po_status keep_pictures_of(po_record *record, const char *quantity, po_error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < record->figures->len;) {
        const po_figure *figure = &g_array_index(record->figures, po_figure, i);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", figure->name);
        if (pictures(figure, quantity))
            i++;
        else
            g_array_remove_index(record->figures, i);
    }
    if (record->figures->len > 0) return PO_OK;
    po_error_set(
        error, "there is no picture of '%s': give --of to the experiment itself, or choose from %s",
        quantity, names->str);
    return po_record_explain_lack(record, error);
}

static po_status claim(po_outputs *outputs, const po_request *request, const po_record *record,
                       po_error *error) {
    g_autofree char *rows = g_strconcat(po_given_text(request, "file"), PO_ROWS_ENDING, NULL);
    PO_TRY(po_outputs_spare_request(outputs, request, error));
    PO_TRY(po_outputs_spare(outputs, rows, error));
    PO_TRY(po_outputs_spare_originals(outputs, record, error));
    return po_outputs_claim(outputs, error);
}

static po_status add_pictures(po_outputs *outputs, const po_request *request,
                              const po_record *record, const char *folder, po_plot_format format,
                              po_error *error) {
    PO_TRY(po_gnuplot_find(error));
    /* Where a path leads is known only once its folder exists. */
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return PO_REFUSE(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        g_autofree char *path = po_plot_path(folder, figure, format);
        PO_TRY(po_outputs_add(outputs, "a picture", path, po_output_kind_of(request), error));
    }
    return PO_OK;
}

static po_status plot(const po_request *request, const po_host *host, po_reply *reply,
                      po_error *error) {
    po_plot_format format = PO_PLOT_SVG;
    if (po_given(request, "format"))
        PO_TRY(po_plot_format_parse(po_given_text(request, "format"), &format, error));
    g_autoptr(po_record) record = NULL;
    PO_TRY(load(request, host, &record, error));
    if (record->figures->len == 0)
        return PO_REFUSE(error, "%s holds nothing to plot", po_given_text(request, "file"));
    if (po_given(request, "of"))
        PO_TRY(keep_pictures_of(record, po_given_text(request, "of"), error));
    if (format == PO_PLOT_TEXT && !po_given(request, "out"))
        return draw_on_terminal(record, reply, error);
    g_autofree char *folder = beside_file(request, "-plots");
    g_autoptr(po_outputs) outputs = po_outputs_new();
    PO_TRY(add_pictures(outputs, request, record, folder, format, error));
    PO_TRY(claim(outputs, request, record, error));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    PO_TRY(po_render_plots(record, folder, format, po_given(request, "force"), paths, error));
    g_ptr_array_add(paths, g_strdup(""));
    g_ptr_array_add(paths, NULL);
    reply->text = g_strjoinv("\n", (char **)paths->pdata);
    return PO_OK;
}

const po_command po_plot_command = {
    .name = "plot",
    .summary = "draw the pictures of a stored result, with gnuplot",
    .examples = "playout plot fight.h5 --out plots\nplayout plot fight.h5 --format text",
    .options = (const po_option[]){FILE_OPTION,
                                   {"out", PO_TAKES_PATH, "DIR",
                                    "default: FILE-plots, or the terminal for text"},
                                   {"format", PO_TAKES_TEXT, "svg|png|pdf|text", "default: svg"},
                                   {"of", PO_TAKES_TEXT, "QUANTITY",
                                    "draw only this quantity, or the picture of this name"},
                                   FORCE_OPTION,
                                   {"quiet", PO_TAKES_NOTHING, NULL, "do not list the files"},
                                   {0}},
    .act = plot,
};

static po_status report(const po_request *request, const po_host *host, po_reply *reply,
                        po_error *error) {
    g_autoptr(po_record) record = NULL;
    g_autofree char *path = beside_file(request, ".html");
    PO_TRY(load(request, host, &record, error));
    g_autoptr(po_outputs) outputs = po_outputs_new();
    PO_TRY(po_outputs_add(outputs, "the page", path, po_output_kind_of(request), error));
    PO_TRY(claim(outputs, request, record, error));
    PO_TRY(po_write_report(record, path, po_given(request, "force"), host, error));
    reply->text = g_strconcat(path, "\n", NULL);
    return PO_OK;
}

const po_command po_report_command = {
    .name = "report",
    .summary = "write a stored result as one self-contained page",
    .examples = "playout report fight.h5 --out fight.html",
    .options =
        (const po_option[]){FILE_OPTION,
                            {"out", PO_TAKES_PATH, "FILE.html", "default: beside the result"},
                            FORCE_OPTION,
                            {"quiet", PO_TAKES_NOTHING, NULL, "do not name the file"},
                            {0}},
    .act = report,
};
