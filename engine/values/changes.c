/* Tells values that differ from their presets, as opposed to merely being set. */
#include "engine/values/bindings.h"

#include <string.h>

static bool is_touched(const po_binding *value) {
    for (int row = 0; value->rows && row < value->length; row++)
        for (int column = 0; column < value->rows[row]->count; column++)
            if (value->rows[row]->values[column].given) return true;
    return value->given;
}

static bool same_text(const po_binding *a, const po_binding *b) {
    return strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0;
}

static bool same_value(const po_binding *a, const po_binding *b) {
    if (!a->rows || !b->rows) return same_text(a, b);
    if (a->length != b->length) return false;
    for (int row = 0; row < a->length; row++)
        for (int column = 0; column < a->rows[row]->count; column++)
            if (!same_text(&a->rows[row]->values[column], &b->rows[row]->values[column]))
                return false;
    return true;
}

bool po_values_changed(const po_values *values, const char *name) {
    const po_binding *value = po_binding_named(values, name);
    if (!value || !is_touched(value)) return false;

    po_values_request request = {.parameters = values->parameters, .game = values->game};
    po_values *presets = NULL;
    if (po_values_create(&request, &presets, NULL) != PO_OK) return true;
    bool same = same_value(value, po_binding_named(presets, name));
    po_values_free(presets);
    return !same;
}
