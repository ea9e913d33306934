/* What a declaration allows. */
#include "engine/values/bindings.h"

#include <math.h>
#include <string.h>

int po_parameter_most(const po_parameter *parameter) {
    if (po_deck_of(parameter)) return po_deck_most_rows(parameter);
    return parameter->most > 0 ? parameter->most : PO_MAX_ITEMS;
}

bool po_parameter_has_range(const po_parameter *parameter) {
    if (isinf(parameter->low) && isinf(parameter->high)) return false;
    return parameter->low != 0 || parameter->high != 0;
}

static void say_range(GString *out, const po_parameter *parameter) {
    g_string_append_printf(out, "%s to %s", po_spell_number(parameter->low).text,
                           po_spell_number(parameter->high).text);
}

static void say_count(GString *out, const po_parameter *parameter, const char *thing) {
    if (parameter->most > 0 && parameter->fewest == parameter->most)
        g_string_append_printf(out, "%d ", parameter->most);
    else if (parameter->most > 0)
        g_string_append_printf(out, "%d to %d ", parameter->fewest, parameter->most);
    else if (parameter->fewest > 0)
        g_string_append_printf(out, "%d or more ", parameter->fewest);
    g_string_append_printf(out, "%s%s", thing,
                           parameter->fewest == 1 && parameter->most == 1 ? "" : "s");
}

static void say_choices(GString *out, const po_parameter *parameter, const char *last_joint) {
    if (!parameter->choices) {
        g_string_append(out, parameter->of ? parameter->of : "nothing");
        return;
    }
    for (const char *choice = parameter->choices; *choice;) {
        size_t length = strcspn(choice, "/");
        if (choice != parameter->choices) g_string_append(out, choice[length] ? ", " : last_joint);
        g_string_append_printf(out, "%.*s", (int)length, choice);
        choice += length + (choice[length] == '/');
    }
}

static void say_list(GString *out, const po_parameter *parameter) {
    bool numbers = parameter->type == PO_INTS;
    if (parameter->arrangement == PO_ORDER) {
        g_string_append(out, "all of ");
        say_choices(out, parameter, " and ");
        g_string_append(out, ", in any order");
        return;
    }
    if (parameter->arrangement == PO_ONE_EACH)
        g_string_append_printf(out, "a %s", numbers ? "number" : "name");
    else
        say_count(out, parameter, numbers ? "number" : "name");

    if (!numbers || parameter->arrangement == PO_SUBSET) {
        g_string_append(out, " from ");
        say_choices(out, parameter, " and ");
    } else if (po_parameter_has_range(parameter)) {
        g_string_append(out, " from ");
        say_range(out, parameter);
    }
    if (parameter->arrangement == PO_SUBSET) g_string_append(out, ", none twice");
    if (parameter->arrangement == PO_ONE_EACH && parameter->of)
        g_string_append_printf(out, " for each of %s", parameter->of);
}

void po_parameter_describe_range(const po_parameter *parameter, char *text, size_t capacity) {
    g_autoptr(GString) out = g_string_new(NULL);
    switch (parameter->type) {
    case PO_INT:
    case PO_REAL:
        if (po_is_marked(parameter, PO_MIXED))
            g_string_append(out, "any number or text");
        else if (po_parameter_has_range(parameter))
            say_range(out, parameter);
        else
            g_string_append_printf(out, "any %s",
                                   parameter->type == PO_INT ? "whole number" : "number");
        break;
    case PO_BOOL:
        g_string_append(out, "true or false");
        break;
    case PO_CHOICE:
        if (!parameter->choices) g_string_append(out, "a name from ");
        say_choices(out, parameter, " or ");
        break;
    case PO_TEXT:
        g_string_append(out, "any text");
        break;
    case PO_INTS:
    case PO_NAMES:
        say_list(out, parameter);
        break;
    case PO_TABLE:
        g_string_append(out, "a CSV file of ");
        say_count(out, parameter, "row");
        break;
    }
    g_strlcpy(text, out->str, capacity);
}
