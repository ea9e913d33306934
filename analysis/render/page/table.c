/* A sheet as an HTML table. */
#include "analysis/render/page/page.h"

#include "analysis/render/display.h"
#include "analysis/render/render.h"
#include <math.h>
#include <string.h>

enum { MOST_ROWS = 1000, LONG_TABLE = 24, MOST_CSV_CELLS = 50000, LONG_TEXT = 16 };

void po_page_text(GString *page, const char *before, const char *text, const char *after) {
    g_autofree char *escaped = po_escape_markup(text);
    g_string_append_printf(page, "%s%s%s", before, escaped, after);
}

static bool has_bar(const po_cells *column) {
    return column->hints & PO_HINT_BAR && column->type != PO_CELL_TEXT;
}

static void append_heading(GString *page, const po_record *record, const po_column_look *look) {
    bool is_text = look->column->type == PO_CELL_TEXT;
    po_page_text(page, is_text ? "<th scope=\"col\">" : "<th scope=\"col\" class=\"number\">",
                 look->column->label, "</th>");
    if (look->has_intervals)
        po_page_text(page, "<th scope=\"col\" class=\"interval\">",
                     po_interval_heading(record).text, "</th>");
    if (has_bar(look->column)) g_string_append(page, "<td class=\"bar\"></td>");
}

static void append_span(GString *page, const po_column_look *look, const char *tag, double from,
                        double to) {
    long left = lround(1000 * po_bar_position(look, fmin(from, to)));
    long width = lround(1000 * po_bar_position(look, fmax(from, to))) - left;
    if (width > 0)
        g_string_append_printf(page, "<%s style=\"left:%ld.%ld%%;width:%ld.%ld%%\"></%s>", tag,
                               left / 10, left % 10, width / 10, width % 10, tag);
}

static void append_bar(GString *page, const po_column_look *look, po_estimate number) {
    g_string_append_printf(page, "<td class=\"bar%s\"><div>",
                           look->bars_show_whole ? " whole" : "");
    if (!isnan(number.mean)) append_span(page, look, number.mean < 0 ? "s" : "b", 0, number.mean);
    if (po_bar_position(look, number.high) - po_bar_position(look, number.low) > 0.01)
        append_span(page, look, "i", number.low, number.high);
    g_string_append(page, "</div></td>");
}

/* A narrow page shows the margin under the value, in place of the interval beside it. */
static void append_cell(GString *page, const po_column_look *look, size_t row) {
    const char *text = po_cell_text(look->column, row);
    if (text) {
        po_page_text(page, po_display_width(text) > LONG_TEXT ? "<td class=\"prose\">" : "<td>",
                     text, "</td>");
        return;
    }
    po_shown_number shown = po_show_number(look, row);
    g_string_append_printf(page, "<td class=\"number\">%s", shown.value.text);
    if (look->has_intervals)
        g_string_append_printf(page, "<small> %s</small></td><td class=\"interval\">%s",
                               shown.margin.text, shown.interval.text);
    g_string_append(page, "</td>");
    if (has_bar(look->column)) append_bar(page, look, po_cell_number(look->column, row));
}

static void append_download(GString *page, const po_record *record, const po_sheet *sheet) {
    g_autofree char *csv = NULL;
    po_error error;
    if (sheet->rows * (size_t)sheet->column_count > MOST_CSV_CELLS ||
        po_render_csv(record, sheet->name, &csv, &error) != PO_OK)
        return;
    g_autofree char *encoded = g_base64_encode((const guchar *)csv, strlen(csv));
    po_page_text(page, "<a class=\"tool\" download=\"", sheet->name, ".csv\"");
    /* "77u/" is a byte-order mark, without which spreadsheets misread UTF-8. */
    g_string_append_printf(page, " href=\"data:text/csv;base64,77u/%s\">CSV</a>", encoded);
}

void po_page_table(GString *page, const po_record *record, const po_sheet *sheet) {
    size_t rows = MIN(sheet->rows, MOST_ROWS);
    g_autoptr(GArray) looks = g_array_new(false, false, sizeof(po_column_look));
    for (int i = 0; i < sheet->column_count; i++) {
        po_column_look look = po_column_look_of(&sheet->columns[i], rows);
        if (po_column_is_shown(look.column, rows)) g_array_append_val(looks, look);
    }
    g_string_append_printf(page, "<article class=\"card%s\"><header>",
                           rows > LONG_TABLE ? " long" : "");
    po_page_text(page, "<h3>", *sheet->title ? sheet->title : sheet->name, "</h3>");
    append_download(page, record, sheet);
    g_string_append(page, "</header>\n<div class=\"scroll\"><table><thead><tr>");
    PO_FOR_ITEMS (po_column_look, look, looks) append_heading(page, record, look);
    g_string_append(page, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < rows; row++) {
        g_string_append(page, "<tr>");
        PO_FOR_ITEMS (po_column_look, look, looks) append_cell(page, look, row);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</tbody></table></div>\n");
    if (rows < sheet->rows)
        g_string_append_printf(
            page,
            "<p class=\"note\">The first %s of %s rows; the file from --out has them all.</p>",
            po_say_integer((int64_t)rows).text, po_say_integer((int64_t)sheet->rows).text);
    if (sheet->note) po_page_text(page, "<p class=\"note\">", sheet->note, "</p>");
    g_string_append(page, "</article>\n");
}
