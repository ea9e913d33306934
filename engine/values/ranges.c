/* What a declaration allows. */
#include "engine/values/spelling.h"
#include "engine/values/store.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int po_parameter_most(const po_parameter *parameter) {
    return parameter->most > 0 ? parameter->most : PO_MAX_ITEMS;
}

bool po_parameter_has_range(const po_parameter *parameter) {
    if (isinf(parameter->low) && isinf(parameter->high)) return false;
    return parameter->low != 0 || parameter->high != 0;
}

typedef struct {
    char *text;
    size_t capacity;
} phrase;

PO_PRINTF(2, 3) static void say(phrase out, const char *format, ...) {
    size_t used = strlen(out.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out.text + used, out.capacity - used, format, arguments);
    va_end(arguments);
}

static void say_range(phrase out, const po_parameter *parameter) {
    say(out, "%s to %s", po_spell_number(parameter->low).text,
        po_spell_number(parameter->high).text);
}

static void say_count(phrase out, const po_parameter *parameter, const char *thing) {
    if (parameter->most > 0 && parameter->fewest == parameter->most)
        say(out, "%d ", parameter->most);
    else if (parameter->most > 0)
        say(out, "%d to %d ", parameter->fewest, parameter->most);
    else if (parameter->fewest > 0)
        say(out, "%d or more ", parameter->fewest);
    say(out, "%s%s", thing, parameter->fewest == 1 && parameter->most == 1 ? "" : "s");
}

static void say_choices(phrase out, const po_parameter *parameter, const char *last_joint) {
    if (!parameter->choices) {
        say(out, "%s", parameter->of ? parameter->of : "nothing");
        return;
    }
    for (const char *choice = parameter->choices; *choice;) {
        size_t length = strcspn(choice, "/");
        if (choice != parameter->choices) say(out, "%s", choice[length] ? ", " : last_joint);
        say(out, "%.*s", (int)length, choice);
        choice += length + (choice[length] == '/');
    }
}

static void say_list(phrase out, const po_parameter *parameter) {
    bool numbers = parameter->type == PO_INTS;
    if (parameter->arrangement == PO_ORDER) {
        say(out, "all of ");
        say_choices(out, parameter, " and ");
        say(out, ", in any order");
        return;
    }
    if (parameter->arrangement == PO_ONE_EACH)
        say(out, "a %s", numbers ? "number" : "name");
    else
        say_count(out, parameter, numbers ? "number" : "name");

    if (!numbers || parameter->arrangement == PO_SUBSET) {
        say(out, " from ");
        say_choices(out, parameter, " and ");
    } else if (po_parameter_has_range(parameter)) {
        say(out, " from ");
        say_range(out, parameter);
    }
    if (parameter->arrangement == PO_SUBSET) say(out, ", none twice");
    if (parameter->arrangement == PO_ONE_EACH && parameter->of)
        say(out, " for each of %s", parameter->of);
}

void po_parameter_describe_range(const po_parameter *parameter, char *text, size_t capacity) {
    if (capacity == 0) return;
    text[0] = '\0';
    phrase out = {text, capacity};
    switch (parameter->type) {
    case PO_INT:
    case PO_REAL:
        if (po_parameter_has_range(parameter))
            say_range(out, parameter);
        else
            say(out, "any %s", parameter->type == PO_INT ? "whole number" : "number");
        break;
    case PO_BOOL:
        say(out, "true or false");
        break;
    case PO_CHOICE:
        if (!parameter->choices) say(out, "a name from ");
        say_choices(out, parameter, " or ");
        break;
    case PO_TEXT:
        say(out, "any text");
        break;
    case PO_INTS:
    case PO_NAMES:
        say_list(out, parameter);
        break;
    case PO_TABLE:
        say(out, "a CSV file of ");
        say_count(out, parameter, "row");
        break;
    }
}
