/* The header of a sheet whose columns are not known beforehand. */
#include "engine/text.h"
#include "engine/values/bindings.h"

#include <string.h>

enum { ROWS_SAMPLED = 20 };

char *po_heading_word(const char *heading) {
    GString *word = g_string_new(NULL);
    for (bool parted = false; *heading;) {
        const gunichar character = po_narrow_character(po_next_character(&heading));
        const bool is_letter = g_unichar_isalnum(character) || g_unichar_ismark(character);
        if (is_letter && parted && word->len) g_string_append_c(word, '_');
        if (is_letter) g_string_append_unichar(word, g_unichar_tolower(character));
        parted = !is_letter;
    }
    return g_string_free(word, false);
}

static int count_filled(const GPtrArray *cells) {
    int count = 0;
    for (unsigned i = 0; i < cells->len; i++) count += *(char *)cells->pdata[i] != '\0';
    return count;
}

static bool is_blank(const GPtrArray *cells) {
    return count_filled(cells) == 0 ||
           (cells->len == 1 && g_str_has_prefix(cells->pdata[0], "```"));
}

static bool holds_number(const GPtrArray *cells) {
    double number = 0;
    for (unsigned i = 0; i < cells->len; i++)
        if (po_read_number(cells->pdata[i], PO_NUMBER_PLAIN, &number, NULL) == PO_OK) return true;
    return false;
}

/* A row does not fit if another separator parts it, or if it has a cell under no heading. The first
 * column may do without one, as where a program has numbered the rows. */
static bool fits(const GPtrArray *header, const GPtrArray *cells, const char *line) {
    if (cells->len == 1) {
        line += strspn(line, " \t");
        const char end = line[strcspn(line, ",;\t\r\n")];
        return *line == '"' || !end || end == '\r' || end == '\n';
    }
    for (unsigned i = 1; i < cells->len; i++)
        if (*(char *)cells->pdata[i] && (i >= header->len || !*(char *)header->pdata[i]))
            return false;
    return true;
}

static bool heads_most_rows(const GPtrArray *header, po_csv_cursor below, bool may_head_none) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    int rows = 0, fitting = 0;
    for (int read = 0; *below.text && read < ROWS_SAMPLED; read++) {
        const char *line = below.text;
        const bool is_row = po_csv_read(&below, cells, NULL) == PO_OK;
        if (is_row && is_blank(cells)) continue;
        rows++;
        fitting += is_row && fits(header, cells, line);
    }
    return rows ? 2 * fitting > rows : may_head_none;
}

/* Which rows a header must fit. */
typedef enum { ANY_ROWS, MOST_ROWS, MOST_ROWS_IF_ANY } fit;

/* The separator that makes the widest header of this line, or 0. */
static char best_delimiter(po_csv_cursor line, bool is_first, fit need, GPtrArray *cells) {
    char best = 0;
    int widest = 0;
    for (const char *delimiter = PO_DELIMITERS; *delimiter; delimiter++) {
        po_csv_cursor at = {line.text, line.line, *delimiter};
        if (po_csv_read(&at, cells, NULL) != PO_OK) continue;
        const int width = count_filled(cells);
        if (width <= widest || (width == 1 && (!is_first || *delimiter != ','))) continue;
        if (need != ANY_ROWS && ((!is_first && holds_number(cells)) ||
                                 !heads_most_rows(cells, at, need == MOST_ROWS_IF_ANY)))
            continue;
        widest = width;
        best = *delimiter;
    }
    return best;
}

bool po_guess_header(const char *text, GPtrArray *headings) {
    po_csv_cursor first = {text, 1, ','};
    for (po_csv_cursor next = first; *next.text; first = next)
        if (po_csv_read(&next, headings, NULL) != PO_OK || !is_blank(headings)) break;

    /* Under a title, a header without rows is still the header, and not the only row. */
    po_csv_cursor at = first;
    at.delimiter = best_delimiter(first, true, ANY_ROWS, headings);
    const bool has_title =
        at.delimiter && po_csv_read(&at, headings, NULL) == PO_OK && count_filled(headings) == 1;
    const fit need = has_title ? MOST_ROWS_IF_ANY : MOST_ROWS;

    at = first;
    for (; *at.text && at.line - first.line <= PO_MOST_TITLE_LINES; po_csv_skip_line(&at))
        if ((at.delimiter = best_delimiter(at, at.text == first.text, need, headings))) break;
    if (!at.delimiter) {
        at = first;
        at.delimiter = best_delimiter(at, true, ANY_ROWS, headings);
    }
    const bool is_usual = at.text == first.text && at.delimiter == ',';
    if (!at.delimiter || po_csv_read(&at, headings, NULL) != PO_OK)
        g_ptr_array_set_size(headings, 0);
    return is_usual && count_filled(headings) == (int)headings->len;
}
