#include "analysis/sheet.h"

#include <math.h>
#include <string.h>

static const size_t cell_sizes[] = {
    [PO_CELL_TEXT] = sizeof(const char *),
    [PO_CELL_INTEGER] = sizeof(int64_t),
    [PO_CELL_REAL] = sizeof(double),
    [PO_CELL_ESTIMATE] = sizeof(po_estimate),
};

const char *po_keep_text(GStringChunk *texts, const char *text) {
    if (!text) return NULL;
    if (g_utf8_validate(text, -1, NULL)) return g_string_chunk_insert_const(texts, text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(texts, valid);
}

po_sheet *po_sheet_create(const char *name, const char *title, po_visibility visibility) {
    po_sheet *sheet = g_new0(po_sheet, 1);
    sheet->texts = g_string_chunk_new(1024);
    sheet->name = po_keep_text(sheet->texts, name);
    sheet->title = po_keep_text(sheet->texts, title ? title : "");
    sheet->visibility = visibility;
    return sheet;
}

void po_sheet_free(po_sheet *sheet) {
    for (int i = 0; i < sheet->column_count; i++) g_free(sheet->columns[i].cells);
    g_free(sheet->columns);
    json_decref(sheet->objects);
    po_spool_unref(sheet->shelf);
    g_strfreev(sheet->first_keys);
    g_string_chunk_free(sheet->texts);
    g_free(sheet);
}

int po_column_parts(const po_cells *column) {
    return column->type == PO_CELL_ESTIMATE ? 3 : 1;
}

const char *po_part_suffix(int part) {
    if (part == 0) return "";
    return part == 1 ? "_low" : "_high";
}

static bool names_a_bound_of(const char *name, const char *estimate) {
    if (!g_str_has_prefix(name, estimate)) return false;
    const char *rest = name + strlen(estimate);
    return strcmp(rest, po_part_suffix(1)) == 0 || strcmp(rest, po_part_suffix(2)) == 0;
}

static bool is_taken(const po_sheet *sheet, const char *name, po_cell_type type) {
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *other = &sheet->columns[i];
        if (strcmp(other->name, name) == 0) return true;
        if (other->type == PO_CELL_ESTIMATE && names_a_bound_of(name, other->name)) return true;
        if (type == PO_CELL_ESTIMATE && names_a_bound_of(other->name, name)) return true;
    }
    return false;
}

static const char *add_column(po_sheet *sheet, const po_heading *heading) {
    g_assert(sheet->capacity == 0);
    const char *wanted = po_keep_text(sheet->texts, *heading->name ? heading->name : "_");
    const char *given = wanted;
    for (int suffix = 2; is_taken(sheet, given, heading->type); suffix++) {
        g_autofree char *numbered = g_strdup_printf("%s_%d", wanted, suffix);
        given = po_keep_text(sheet->texts, numbered);
    }
    sheet->columns = g_renew(po_cells, sheet->columns, (size_t)sheet->column_count + 1);
    sheet->columns[sheet->column_count++] = (po_cells){
        .name = given,
        .label = po_keep_text(sheet->texts, heading->label ? heading->label : heading->name),
        .type = heading->type,
        .hints = heading->hints,
        .key = heading->key ? po_keep_text(sheet->texts, heading->key) : wanted,
    };
    return given;
}

const char *po_sheet_headings(po_sheet *sheet, const po_heading *headings) {
    const char *name = NULL;
    for (; headings->name; headings++) name = add_column(sheet, headings);
    return name;
}

void po_sheet_note(po_sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sheet->note = po_keep_text(sheet->texts, note);
}

static void grow(po_sheet *sheet) {
    sheet->capacity = MAX(16, 2 * sheet->capacity);
    for (int i = 0; i < sheet->column_count; i++) {
        po_cells *column = &sheet->columns[i];
        column->cells = g_realloc_n(column->cells, sheet->capacity, cell_sizes[column->type]);
    }
}

static void store(po_sheet *sheet, const po_cells *column, po_datum datum) {
    const bool missing = datum.kind == PO_DATUM_MISSING;
    const size_t row = sheet->rows;
    if (column->type == PO_CELL_TEXT) {
        g_assert(missing || datum.kind == PO_DATUM_TEXT);
        const char **texts = column->cells, *text = missing ? "" : datum.text;
        /* Long sheets repeat a label down many rows, which then need no look-up. */
        const bool repeats = row > 0 && strcmp(texts[row - 1], text) == 0;
        texts[row] = repeats ? texts[row - 1] : po_keep_text(sheet->texts, text);
    } else if (column->type == PO_CELL_INTEGER) {
        g_assert(missing || datum.kind == PO_DATUM_INTEGER);
        ((int64_t *)column->cells)[row] = missing ? PO_MISSING_INTEGER : datum.integer;
    } else if (column->type == PO_CELL_REAL) {
        g_assert(missing || datum.kind == PO_DATUM_REAL);
        ((double *)column->cells)[row] = missing ? NAN : datum.real;
    } else {
        g_assert(missing || datum.kind == PO_DATUM_ESTIMATE);
        ((po_estimate *)column->cells)[row] =
            missing ? (po_estimate){NAN, NAN, NAN} : datum.estimate;
    }
}

void po_order_keys(po_sheet *sheet, const char *keys) {
    g_assert(!sheet->first_keys);
    sheet->first_keys = g_strsplit(keys, " ", -1);
}

void po_place_next_object(po_sheet *sheet, size_t index) {
    g_assert(sheet->next_column == 0);
    sheet->next_object = index;
}

/* The object of the row that is being put, which its first cell makes. */
static json_t *row_object(po_sheet *sheet) {
    if (sheet->next_column == 0) {
        while (json_array_size(sheet->objects) <= sheet->next_object)
            json_array_append_new(sheet->objects, json_null());
        json_t *object = json_object();
        for (char **key = sheet->first_keys; key && *key; key++) PO_SET(object, *key, NULL);
        json_array_set_new(sheet->objects, sheet->next_object++, object);
    }
    return json_array_get(sheet->objects, sheet->next_object - 1);
}

static json_t *put(po_sheet *sheet, po_datum datum) {
    g_assert(sheet->column_count > 0);
    if (sheet->rows == sheet->capacity) grow(sheet);
    const po_cells *column = &sheet->columns[sheet->next_column];
    if (column->type == PO_CELL_REAL && datum.kind == PO_DATUM_INTEGER)
        datum = po_real_datum((double)datum.integer);
    store(sheet, column, datum);
    json_t *object = sheet->objects ? row_object(sheet) : NULL;
    if (object && *column->key) json_object_set_new(object, column->key, po_datum_json(datum));
    if (++sheet->next_column == sheet->column_count) {
        sheet->next_column = 0;
        sheet->rows++;
    }
    return object;
}

json_t *po_put_data(po_sheet *sheet, const po_datum *data) {
    json_t *object = NULL;
    for (; data->kind != PO_DATUM_END; data++) object = put(sheet, *data);
    return object;
}

void po_put_format(po_sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    PO_PUT(sheet, text);
}

static void *cell_at(const po_cells *column, size_t row) {
    return (char *)column->cells + row * cell_sizes[column->type];
}

void po_sheet_shelve(po_sheet *sheet) {
    if (!sheet->shelf) sheet->shelf = po_spool_new();
    for (size_t row = 0; row < sheet->rows; row++)
        for (po_cells *column = sheet->columns; column < sheet->columns + sheet->column_count;
             column++) {
            po_spool_append(sheet->shelf, cell_at(column, row), cell_sizes[column->type]);
            const char *text = po_cell_text(column, row);
            if (text) column->longest_shelved = MAX(column->longest_shelved, strlen(text));
        }
    sheet->shelved_rows += sheet->rows;
    sheet->rows = 0;
}

po_sheet *po_sheet_recall(const po_sheet *sheet, size_t first, size_t count) {
    po_sheet *part = po_sheet_create(sheet->name, sheet->title, sheet->visibility);
    size_t row_size = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        PO_HEADINGS(part, {sheet->columns[i].name, NULL, sheet->columns[i].type});
        row_size += cell_sizes[sheet->columns[i].type];
    }
    while (part->capacity < count) grow(part);
    g_autofree char *bytes = g_malloc_n(count, row_size);
    po_spool_read(sheet->shelf, (uint64_t)first * row_size, bytes, count * row_size);
    for (const char *next = bytes; part->rows < count; part->rows++)
        for (int i = 0; i < part->column_count; next += cell_sizes[part->columns[i++].type])
            memcpy(cell_at(&part->columns[i], part->rows), next, cell_sizes[part->columns[i].type]);
    return part;
}

const po_cells *po_sheet_find(const po_sheet *sheet, const char *name) {
    for (int i = 0; name && i < sheet->column_count; i++)
        if (strcmp(sheet->columns[i].name, name) == 0) return &sheet->columns[i];
    return NULL;
}

const char *po_cell_text(const po_cells *column, size_t row) {
    return column->type == PO_CELL_TEXT ? ((const char *const *)column->cells)[row] : NULL;
}

po_estimate po_cell_number(const po_cells *column, size_t row) {
    if (column->type == PO_CELL_ESTIMATE) return ((const po_estimate *)column->cells)[row];
    double value = NAN;
    if (column->type == PO_CELL_REAL) value = ((const double *)column->cells)[row];
    if (column->type == PO_CELL_INTEGER) {
        int64_t integer = ((const int64_t *)column->cells)[row];
        if (integer != PO_MISSING_INTEGER) value = (double)integer;
    }
    return (po_estimate){value, value, value};
}

bool po_cell_missing(const po_cells *column, size_t row) {
    const char *text = po_cell_text(column, row);
    return text ? *text == '\0' : isnan(po_cell_number(column, row).mean);
}
