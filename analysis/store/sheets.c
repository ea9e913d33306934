#include "analysis/store/arrays.h"

#include <string.h>

enum { NUMBER_BYTES = 8 };

/* `widths` has the bytes of each column within a row. */
static hid_t row_type(const po_sheet *sheet, const size_t *widths) {
    size_t size = 0;
    for (int i = 0; i < sheet->column_count; i++) size += widths[i];
    hid_t row = H5Tcreate(H5T_COMPOUND, size);
    size_t offset = 0;
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        hid_t number = column->type == PO_CELL_INTEGER ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
        PO_H5_AUTO type =
            column->type == PO_CELL_TEXT ? po_h5_text_type(widths[i]) : H5Tcopy(number);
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
    size_t width = 1;
    for (size_t row = 0; row < rows; row++)
        if (row == 0 || texts[row] != texts[row - 1]) width = MAX(width, strlen(texts[row]));
    return width;
}

static void pack_row(char *packed, const po_sheet *sheet, const size_t *widths, size_t row) {
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        if (column->type == PO_CELL_TEXT) {
            strncpy(packed, po_cell_text(column, row), widths[i]);
        } else {
            memcpy(packed, (const char *)column->cells + row * widths[i], widths[i]);
        }
        packed += widths[i];
    }
}

bool po_array_save_sheet(hid_t group, const po_sheet *sheet) {
    g_autofree size_t *widths = g_new0(size_t, (size_t)sheet->column_count);
    for (int i = 0; i < sheet->column_count; i++)
        widths[i] = column_width(&sheet->columns[i], sheet->rows);
    PO_H5_AUTO type = row_type(sheet, widths);
    PO_H5_AUTO array = po_array_create(group, sheet->name, type, sheet->rows);
    size_t size = H5Tget_size(type);
    size_t block = po_array_chunk(size);
    g_autofree char *packed = g_malloc_n(block, size);
    for (size_t first = 0; first < sheet->rows; first += block) {
        size_t count = MIN(block, sheet->rows - first);
        for (size_t i = 0; i < count; i++) pack_row(packed + i * size, sheet, widths, first + i);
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

bool po_array_load_sheet(hid_t group, po_sheet *sheet) {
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
