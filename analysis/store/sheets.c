#include "analysis/store/arrays.h"

#include <string.h>

enum {
    NUMBER_BYTES = 8,
    MOST_TYPE_BYTES = 65500, /* a type is one message of an object's header, which ends at 64 KiB */
};

static hid_t cell_type(const po_cells *column, size_t width) {
    if (column->type == PO_CELL_TEXT) return po_h5_text_type(width);
    return H5Tcopy(column->type == PO_CELL_INTEGER ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE);
}

/* `widths` has the bytes of each column within a row. */
static hid_t row_type(const po_sheet *sheet, const size_t *widths) {
    size_t size = 0;
    for (int i = 0; i < sheet->column_count; i++) size += widths[i];
    hid_t row = H5Tcreate(H5T_COMPOUND, size);
    size_t offset = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        PO_H5_AUTO type = cell_type(column, widths[i]);
        for (int part = 0; part < po_column_parts(column); part++) {
            g_autofree char *name = g_strconcat(column->name, po_part_suffix(part), NULL);
            H5Tinsert(row, name, offset + (size_t)part * NUMBER_BYTES, type);
        }
        offset += widths[i];
    }
    return row;
}

static size_t column_width(const po_cells *column, size_t rows) {
    if (column->type != PO_CELL_TEXT) return NUMBER_BYTES * (size_t)po_column_parts(column);
    const char *const *texts = column->cells;
    size_t width = MAX(column->longest_shelved, 1);
    for (size_t row = 0; row < rows; row++)
        if (row == 0 || texts[row] != texts[row - 1]) width = MAX(width, strlen(texts[row]));
    return width;
}

/* It counts as the HDF5 format encodes a compound type of version 3: a head, and for each member
 * its name, its offset in as few bytes as a row needs, and its own type. */
bool po_sheet_is_wide(const po_sheet *sheet) {
    static const size_t own_type[] = {
        [PO_CELL_TEXT] = 8, [PO_CELL_INTEGER] = 12, [PO_CELL_REAL] = 20, [PO_CELL_ESTIMATE] = 20};
    size_t bytes = 8, members = 0, row = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        row += column_width(column, sheet->rows);
        for (int part = 0; part < po_column_parts(column); part++, members++)
            bytes +=
                strlen(column->name) + strlen(po_part_suffix(part)) + 1 + own_type[column->type];
    }
    return bytes + members * ((g_bit_storage(row) + 7) / 8) > MOST_TYPE_BYTES;
}

static void pack_cell(char *packed, const po_cells *column, size_t width, size_t row) {
    if (column->type == PO_CELL_TEXT) {
        strncpy(packed, po_cell_text(column, row), width);
    } else {
        memcpy(packed, (const char *)column->cells + row * width, width);
    }
}

static void pack_row(char *packed, const po_sheet *sheet, const size_t *widths, size_t row) {
    for (int i = 0; i < sheet->column_count; i++) {
        pack_cell(packed, &sheet->columns[i], widths[i], row);
        packed += widths[i];
    }
}

static const char *part_name(GHashTable *taken, const po_cells *column, int part) {
    g_autofree char *name = g_strconcat(column->name, po_part_suffix(part), NULL);
    return po_array_name(taken, name);
}

static bool save_column(hid_t group, GHashTable *taken, const po_cells *column, size_t rows) {
    const size_t width = column_width(column, rows), size = width / (size_t)po_column_parts(column);
    PO_H5_AUTO type = cell_type(column, width);
    g_autofree char *cell = g_malloc(width), *packed = g_try_malloc_n(rows + 1, size);
    for (int part = 0; packed && part < po_column_parts(column); part++) {
        for (size_t row = 0; row < rows; row++) {
            pack_cell(cell, column, width, row);
            memcpy(packed + row * size, cell + (size_t)part * size, size);
        }
        if (!po_array_save(group, part_name(taken, column, part), type, rows, packed)) return false;
    }
    return packed != NULL;
}

static bool save_columns(hid_t tables, const po_sheet *sheet) {
    PO_H5_AUTO properties = po_h5_without_times(H5P_GROUP_CREATE);
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    PO_H5_AUTO group = H5Gcreate2(tables, sheet->name, H5P_DEFAULT, properties, H5P_DEFAULT);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < sheet->column_count; i++)
        if (!save_column(group, taken, &sheet->columns[i], sheet->rows)) return false;
    return true;
}

bool po_array_save_sheet(hid_t group, const po_sheet *sheet) {
    if (po_sheet_is_wide(sheet)) return save_columns(group, sheet);
    g_autofree size_t *widths = g_new0(size_t, (size_t)sheet->column_count);
    for (int i = 0; i < sheet->column_count; i++)
        widths[i] = column_width(&sheet->columns[i], sheet->rows);
    PO_H5_AUTO type = row_type(sheet, widths);
    g_assert(sheet->rows == 0 || sheet->shelved_rows == 0);
    const size_t rows = sheet->rows + sheet->shelved_rows;
    size_t size = H5Tget_size(type);
    size_t block = po_array_chunk(size);
    PO_H5_AUTO array = po_array_create(group, sheet->name, type, rows, block);
    g_autofree char *packed = g_malloc_n(block, size);
    for (size_t first = 0; first < rows; first += block) {
        size_t count = MIN(block, rows - first);
        g_autoptr(po_sheet) part =
            sheet->shelved_rows ? po_sheet_recall(sheet, first, count) : NULL;
        for (size_t i = 0; i < count; i++)
            pack_row(packed + i * size, part ? part : sheet, widths, part ? i : first + i);
        if (!po_array_write(array, type, first, count, packed)) return false;
    }
    return array >= 0;
}

static void unpack_cell(po_sheet *sheet, po_cell_type type, const char *packed, size_t width) {
    if (type == PO_CELL_TEXT) {
        g_autofree char *text = g_strndup(packed, width);
        PO_PUT(sheet, text);
        return;
    }
    union {
        int64_t integer;
        double real;
        po_estimate estimate;
    } cell = {0};
    memcpy(&cell, packed, width);
    if (type == PO_CELL_INTEGER) PO_PUT(sheet, cell.integer);
    if (type == PO_CELL_REAL) PO_PUT(sheet, cell.real);
    if (type == PO_CELL_ESTIMATE) PO_PUT(sheet, cell.estimate);
}

/* The column's cells with their parts together, to g_free; NULL if they cannot be read. */
static char *load_column(hid_t group, GHashTable *taken, const po_cells *column, size_t *width,
                         size_t *rows) {
    g_autofree char *cells = NULL;
    for (int part = 0; part < po_column_parts(column); part++) {
        const char *name = part_name(taken, column, part);
        PO_H5_AUTO stored = po_array_type(group, name);
        PO_H5_AUTO type = cell_type(column, H5Tget_size(stored));
        const size_t size = H5Tget_size(type);
        size_t length = 0;
        g_autofree char *values = po_array_load(group, name, type, &length);
        if (!values || (g_hash_table_size(taken) > 1 && length != *rows)) return NULL;
        *rows = length;
        *width = size * (size_t)po_column_parts(column);
        if (!cells) cells = g_try_malloc0_n(length + 1, *width);
        if (!cells) return NULL;
        for (size_t row = 0; row < length; row++)
            memcpy(cells + row * *width + (size_t)part * size, values + row * size, size);
    }
    return g_steal_pointer(&cells);
}

static bool load_columns(hid_t group, po_sheet *sheet) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autofree size_t *widths = g_new0(size_t, (size_t)sheet->column_count);
    size_t rows = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        g_ptr_array_add(cells, load_column(group, taken, &sheet->columns[i], &widths[i], &rows));
        if (!cells->pdata[i]) return false;
    }
    for (size_t row = 0; row < rows; row++)
        for (int i = 0; i < sheet->column_count; i++)
            unpack_cell(sheet, sheet->columns[i].type,
                        (const char *)cells->pdata[i] + row * widths[i], widths[i]);
    return true;
}

bool po_array_load_sheet(hid_t group, po_sheet *sheet) {
    PO_H5_AUTO object = H5Oopen(group, sheet->name, H5P_DEFAULT);
    if (H5Iget_type(object) == H5I_GROUP) return load_columns(object, sheet);
    PO_H5_AUTO stored = po_array_type(group, sheet->name);
    g_autofree size_t *widths = g_new0(size_t, (size_t)sheet->column_count);
    int member = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        if (member >= H5Tget_nmembers(stored)) return false;
        PO_H5_AUTO type = H5Tget_member_type(stored, (unsigned)member);
        widths[i] = column->type == PO_CELL_TEXT ? H5Tget_size(type) : column_width(column, 0);
        member += po_column_parts(column);
    }
    PO_H5_AUTO type = row_type(sheet, widths);
    size_t rows = 0;
    g_autofree char *packed = po_array_load(group, sheet->name, type, &rows);
    if (!packed) return false;
    const char *next = packed;
    for (size_t row = 0; row < rows; row++) {
        for (int i = 0; i < sheet->column_count; i++) {
            unpack_cell(sheet, sheet->columns[i].type, next, widths[i]);
            next += widths[i];
        }
    }
    return true;
}
