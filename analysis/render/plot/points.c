/* The rows of a sheet that a figure shows. */
#include "analysis/render/plot/drawing.h"

#include <inttypes.h>
#include <string.h>

typedef char name_buffer[40];

static const char *name_in(const po_cells *column, size_t row, name_buffer buffer) {
    if (column->type == PO_CELL_TEXT) return po_cell_text(column, row);
    double value = po_cell_number(column, row).mean;
    if (column->hints & PO_HINT_PERCENT) {
        g_snprintf(buffer, sizeof(name_buffer), "%.10g%%", 100 * value);
    } else if (column->type == PO_CELL_INTEGER) {
        g_snprintf(buffer, sizeof(name_buffer), "%" PRId64, ((const int64_t *)column->cells)[row]);
    } else {
        g_snprintf(buffer, sizeof(name_buffer), "%.10g", value);
    }
    return buffer;
}

/* The place of a cell's text among `names`, to which it is added if it is new. */
static int place_of(GPtrArray *names, GHashTable *places, const po_cells *column, size_t row) {
    name_buffer buffer;
    const char *name = column ? name_in(column, row, buffer) : "";
    void *place = NULL;
    if (g_hash_table_lookup_extended(places, name, NULL, &place)) return GPOINTER_TO_INT(place);
    char *copy = g_strdup(name);
    g_hash_table_insert(places, copy, GINT_TO_POINTER((int)names->len));
    g_ptr_array_add(names, copy);
    return (int)names->len - 1;
}

static bool is_drawable(const po_cells *column, size_t row) {
    if (column->type == PO_CELL_TEXT) return !po_cell_missing(column, row);
    return fabs(po_cell_number(column, row).mean) < 1e300; /* so that differences are finite too */
}

static po_estimate drawable_number(const po_cells *column, size_t row) {
    po_estimate number = po_cell_number(column, row);
    if (!(number.low > -1e300 && number.high < 1e300)) number.low = number.high = number.mean;
    return number;
}

static bool has_named_x(const po_figure *figure, const po_cells *x) {
    return x->type == PO_CELL_TEXT || figure->kind == PO_FIGURE_BARS ||
           figure->kind == PO_FIGURE_TORNADO || figure->kind == PO_FIGURE_FOREST ||
           figure->kind == PO_FIGURE_HEAT_MAP;
}

static void gather(po_points *points, const po_cells *x, const po_cells *y,
                   const po_cells *series) {
    const po_figure *figure = points->figure;
    const po_cells *filter = po_sheet_find(figure->sheet, figure->filter_column);
    const po_cells *labels = po_sheet_find(figure->sheet, figure->point_label);
    g_autoptr(GHashTable) name_places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) series_places = g_hash_table_new(g_str_hash, g_str_equal);
    size_t end = figure->row_count ? figure->first_row + figure->row_count : figure->sheet->rows;
    for (size_t row = figure->first_row; row < end; row++) {
        name_buffer buffer;
        if (filter && strcmp(name_in(filter, row, buffer), figure->filter_value) != 0) continue;
        if (!is_drawable(x, row) || !is_drawable(y, row)) continue;
        if (series && !is_drawable(series, row)) continue;
        po_point point = {drawable_number(x, row), drawable_number(y, row),
                          place_of(points->series, series_places, series, row)};
        if (has_named_x(figure, x)) {
            double place = place_of(points->names, name_places, x, row);
            point.x = (po_estimate){place, place, place};
        }
        if (labels && !po_cell_missing(labels, row))
            point.label = g_string_chunk_insert_const(points->labels, name_in(labels, row, buffer));
        points->x_is_whole &= point.x.mean == floor(point.x.mean);
        g_array_append_val(points->all, point);
    }
}

po_points po_points_of(const po_figure *figure) {
    const po_cells *x = po_sheet_find(figure->sheet, figure->x);
    const po_cells *y = po_sheet_find(figure->sheet, figure->y);
    const po_cells *series = po_sheet_find(figure->sheet, figure->series);
    po_points points = {
        .figure = figure,
        .all = g_array_new(false, false, sizeof(po_point)),
        .names = g_ptr_array_new_with_free_func(g_free),
        .series = g_ptr_array_new_with_free_func(g_free),
        .labels = g_string_chunk_new(256),
        .x_label = figure->x_label ? figure->x_label : x->label,
        .y_label = figure->y_label ? figure->y_label : y->label,
        .series_label = series ? series->label : NULL,
        .x_hints = x->hints,
        .y_hints = y->hints,
        .x_is_whole = !(x->hints & PO_HINT_PERCENT),
        .y_is_whole = y->type == PO_CELL_INTEGER,
    };
    gather(&points, x, y, series);
    return points;
}

void po_points_clear(po_points *points) {
    g_array_unref(points->all);
    g_ptr_array_unref(points->names);
    g_ptr_array_unref(points->series);
    g_string_chunk_free(points->labels);
}

void po_points_keep(po_points *points, unsigned names, unsigned series) {
    bool drops_names = names < points->names->len;
    po_point *all = (void *)points->all->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < points->all->len; i++)
        if ((unsigned)all[i].series < series && !(drops_names && all[i].x.mean >= names))
            all[kept++] = all[i];
    g_array_set_size(points->all, kept);
    g_ptr_array_set_size(points->names, (int)MIN(names, points->names->len));
    g_ptr_array_set_size(points->series, (int)MIN(series, points->series->len));
}

static int compare_x(const void *first, const void *second) {
    double a = ((const po_point *)first)->x.mean;
    double b = ((const po_point *)second)->x.mean;
    return (a > b) - (a < b);
}

GArray *po_points_by_x(const po_points *points, int series) {
    GArray *chosen = g_array_new(false, false, sizeof(po_point));
    PO_FOR_ITEMS (po_point, point, points->all)
        if (series == PO_EVERY_SERIES || point->series == series)
            g_array_append_vals(chosen, point, 1);
    g_array_sort(chosen, compare_x);
    return chosen;
}
