/* Checks a list against the list, table or choices that it is made from. */
#include "engine/values/bindings.h"

/* Rows and choices have no `items`: they are numbered from 0. */
typedef struct {
    const int *items;
    int length;
} collection;

static int occurrences(collection within, int wanted) {
    if (!within.items) return wanted >= 0 && wanted < within.length;
    int count = 0;
    for (int i = 0; i < within.length; i++) count += within.items[i] == wanted;
    return count;
}

static bool is_drawn_from(collection list, collection source) {
    for (int i = 0; i < list.length; i++)
        if (occurrences(list, list.items[i]) > occurrences(source, list.items[i])) return false;
    return true;
}

static collection choices_of(const char *choices) {
    collection all = {.length = 1};
    for (; *choices; choices++) all.length += *choices == '/';
    return all;
}

static po_status check(const po_binding *list, collection source, const char *source_name,
                       po_error *error) {
    collection own = {list->items, list->length};
    po_arrangement arrangement = list->parameter->arrangement;
    if (arrangement == PO_ONE_EACH && own.length != source.length)
        return PO_REFUSE(error, "%s must have %d items, one for each of %s", list->text,
                         source.length, source_name);
    if (arrangement == PO_ORDER && (own.length != source.length || !is_drawn_from(own, source)))
        return PO_REFUSE(error, "%s must hold all %d of %s, in any order", list->text,
                         source.length, source_name);
    if (arrangement == PO_SUBSET && !is_drawn_from(own, source))
        return PO_REFUSE(error, "%s must hold only items of %s, none twice", list->text,
                         source_name);
    return PO_OK;
}

po_status po_binding_check_arrangement(const po_values *values, po_binding *list, po_error *error) {
    const po_parameter *parameter = list->parameter;
    if (parameter->arrangement == PO_FREE || !list->items) return PO_OK;
    if (!parameter->of && parameter->choices)
        return check(list, choices_of(parameter->choices), parameter->choices, error);

    const po_binding *source = po_binding_referred(values, parameter);
    if (!source) return PO_REFUSE(error, "it is declared as made from a list that does not exist");
    if (!source->text) return PO_OK;
    po_error name;
    if (source->items)
        po_error_set(&name, "%s (%s)", parameter->of, source->text);
    else
        po_error_set(&name, "the table %s", parameter->of);
    return check(list, (collection){source->items, source->length}, name.message, error);
}
