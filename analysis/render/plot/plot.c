
#include "analysis/render/plot/drawing.h"
#include "analysis/whole_file.h"
#include "engine/names.h"
#include <errno.h>
#include <string.h>

enum { FILE_WIDTH = 760, FILE_MARGIN = 20, TEXT_WIDTH = 80 };

static const struct {
    const char *name, *extension;
    const char *ending; /* gnuplot exits with 0 even if its output was cut short */
} formats[] = {
    [PO_PLOT_SVG] = {"svg", "svg", "</svg>"},
    [PO_PLOT_PNG] = {"png", "png", "IEND"},
    [PO_PLOT_PDF] = {"pdf", "pdf", "%%EOF"},
    [PO_PLOT_TEXT] = {"text", "txt", "\n"},
};

po_status po_plot_format_parse(const char *name, po_plot_format *format, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < PO_COUNT(formats); i++) {
        po_suggestion_add(&suggestion, formats[i].name);
        if (g_ascii_strcasecmp(name, formats[i].name) != 0 &&
            g_ascii_strcasecmp(name, formats[i].extension) != 0)
            continue;
        *format = (po_plot_format)i;
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "format", NULL, error);
}

static void draw_figure(po_canvas *canvas, const po_figure *figure) {
    static void (*const kinds[])(po_canvas *, po_points *) = {
        [PO_FIGURE_BARS] = po_plot_rows,         [PO_FIGURE_DISTRIBUTION] = po_plot_distribution,
        [PO_FIGURE_STACKED] = po_plot_stacked,   [PO_FIGURE_CURVES] = po_plot_curves,
        [PO_FIGURE_HEAT_MAP] = po_plot_heat_map, [PO_FIGURE_TORNADO] = po_plot_rows,
        [PO_FIGURE_FOREST] = po_plot_rows,       [PO_FIGURE_SCATTER] = po_plot_scatter,
    };
    g_auto(po_points) points = po_points_of(figure);
    if (points.all->len > 0) {
        kinds[figure->kind](canvas, &points);
    } else {
        g_ptr_array_add(canvas->notes, g_strdup("There is nothing to draw."));
    }
    if (canvas->notes->len > 0) po_skip(canvas, 8);
    for (unsigned i = 0; i < canvas->notes->len; i++)
        po_write_lines(canvas, PO_ALIGN_LEFT, PO_PEN_MUTED, canvas->notes->pdata[i]);
}

static void draw_heading(po_canvas *canvas, const po_figure *figure) {
    if (!canvas->is_text) {
        canvas->left += FILE_MARGIN;
        canvas->right -= FILE_MARGIN;
        canvas->y += FILE_MARGIN;
    }
    double room = (canvas->right - canvas->left) / (canvas->is_text ? 1 : PO_TITLE_SCALE);
    g_auto(GStrv) lines = po_fit_text(canvas, figure->title, room, 3);
    for (char **line = lines; *line && **line; line++) {
        po_draw_title(canvas, (po_place){canvas->left, canvas->y}, *line);
        po_skip(canvas, 22);
    }
    po_write_lines(canvas, PO_ALIGN_LEFT, PO_PEN_MUTED, figure->caption);
    po_skip(canvas, 14);
}

static void tidy_text(GString *text) {
    g_string_replace(text, PO_WIDE_FILLER, "", 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text->str), "\n", -1);
    g_string_truncate(text, 0);
    for (char **line = lines; *line; line++)
        if (*g_strchomp(*line) || text->len > 0) g_string_append_printf(text, "%s\n", *line);
}

static po_status run_gnuplot(const po_canvas *canvas, const char *title, const char *id,
                             GString *picture, po_error *error) {
    g_autofree char *script = po_canvas_script(canvas);
    PO_TRY(po_gnuplot_run(script, picture, error));
    const char *ending = formats[canvas->format].ending;
    size_t tail = MIN(picture->len, 2 * TEXT_WIDTH);
    if (!memmem(picture->str + picture->len - tail, tail, ending, strlen(ending)) ||
        (canvas->format == PO_PLOT_SVG && !po_svg_finish(picture, canvas, title, id)))
        return PO_FAIL(error, "gnuplot failed: its picture is incomplete");
    if (canvas->is_text) tidy_text(picture);
    return PO_OK;
}

po_status po_render_plot(const po_figure *figure, po_plot_format format, GBytes **picture,
                         po_error *error) {
    g_auto(po_canvas) canvas =
        po_canvas_create(format, format == PO_PLOT_TEXT ? TEXT_WIDTH : FILE_WIDTH);
    draw_heading(&canvas, figure);
    draw_figure(&canvas, figure);
    po_skip(&canvas, FILE_MARGIN / 2.0);
    g_autoptr(GString) drawn = g_string_new(NULL);
    PO_TRY(run_gnuplot(&canvas, figure->title, NULL, drawn, error));
    *picture = g_string_free_to_bytes(g_steal_pointer(&drawn));
    return PO_OK;
}

po_status po_plot_for_page(const po_figure *figure, int width, const char *id, GString *page,
                           po_error *error) {
    g_auto(po_canvas) canvas = po_canvas_create(PO_PLOT_SVG, width);
    draw_figure(&canvas, figure);
    g_autoptr(GString) drawn = g_string_new(NULL);
    PO_TRY(run_gnuplot(&canvas, figure->title, id, drawn, error));
    g_string_append(page, drawn->str);
    return PO_OK;
}

char *po_plot_path(const char *folder, const po_figure *figure, po_plot_format format) {
    g_autofree char *name = g_strdup_printf("%s.%s", figure->name, formats[format].extension);
    return g_build_filename(folder, name, NULL);
}

po_status po_render_plots(const po_record *record, const char *folder, po_plot_format format,
                          bool replace, GPtrArray *paths, po_error *error) {
    PO_TRY(po_record_check(record, error));
    if (record->figures->len == 0) return PO_OK;
    PO_TRY(po_gnuplot_find(error));
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return PO_REFUSE(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        g_autofree char *path = po_plot_path(folder, figure, format);
        PO_TRY(po_file_check(path, replace, error));
    }
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        g_autofree char *path = po_plot_path(folder, figure, format);
        g_autoptr(GBytes) picture = NULL;
        PO_TRY(po_render_plot(figure, format, &picture, error));
        PO_TRY(po_file_write(path, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture),
                             replace, error));
        if (paths) g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return PO_OK;
}
