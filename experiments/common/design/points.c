#include "experiments/common/design/points.h"

#include <math.h>

static po_cell_type cell_type_of(const po_knob *knob) {
    if (!knob->numeric) return PO_CELL_TEXT;
    for (int level = 0; level < po_knob_size(knob); level++) {
        double number = po_knob_number(knob, level);
        if (number != floor(number) || fabs(number) > 1e15) return PO_CELL_REAL;
    }
    return PO_CELL_INTEGER;
}

void po_knob_column(po_sheet *sheet, const po_knob *knob) {
    po_sheet_column(sheet, knob->key, NULL, cell_type_of(knob), 0);
}

void po_put_level(po_sheet *sheet, const po_knob *knob, int level) {
    po_cell_type type = sheet->columns[sheet->next_column].type;
    double number = po_knob_number(knob, level);
    if (type == PO_CELL_TEXT)
        po_put_text(sheet, po_knob_text(knob, level));
    else if (type == PO_CELL_REAL)
        po_put_real(sheet, number);
    else
        po_put_integer(sheet, isnan(number) ? PO_MISSING_INTEGER : (int64_t)number);
}

GHashTable *po_point_set_new(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

bool po_point_set_add(GHashTable *set, const int *point, int width) {
    return g_hash_table_add(set, g_bytes_new(point, (size_t)width * sizeof *point));
}
