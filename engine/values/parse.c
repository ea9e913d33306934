/* From one written value to its checked, canonical form. */
#include "engine/names.h"
#include "engine/text.h"
#include "engine/values/bindings.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { RANGE_BYTES = 256 };

/* A number or a name: a whole value, or one item of a list. */
typedef struct {
    double number;
    const char *text;
} item;

static char *keep(const po_values *values, const char *text) {
    return po_pool_copy(&values->root->pool, text);
}

static po_number_style style_of(const po_values *values, const po_binding *value) {
    return value->given ? PO_NUMBER_PLAIN : values->number_style;
}

/* A text has the number NaN. Where commas part the cells, 5,6 is one. */
static po_status parse_mixed(const po_values *values, po_binding *value, po_error *error) {
    const po_number_style style = style_of(values, value);
    const char *text = value->written;
    if (po_may_be_thousands(text, style)) return po_read_number(text, style, &value->number, error);
    const bool is_number = (style != PO_NUMBER_PLAIN || !strchr(text, ',')) &&
                           po_read_cell_number(values, text, style, &value->number, NULL) == PO_OK;
    if (!is_number) value->number = NAN;
    value->text = is_number ? keep(values, po_spell_number(value->number).text) : text;
    return PO_OK;
}

/* For what is no number, but a usual slip on the command line. */
static const char *advice_for(const char *text) {
    if (strchr(text, '=')) return "; each setting needs a flag of its own";
    if (strstr(text, "..")) return "; a range belongs in --vary, as for 'playout sweep'";
    if (g_regex_match_simple("^[0-9.]+ *(-|:|to) *[0-9.]+$", text, G_REGEX_RAW, 0))
        return "; --vary takes a range as LOW..HIGH";
    return "";
}

static po_status parse_number(const po_values *values, const po_binding *value, const char *text,
                              item *parsed, po_error *error) {
    const po_parameter *parameter = value->parameter;
    double number = 0;
    if (po_read_cell_number(values, text, style_of(values, value), &number, error) != PO_OK)
        return PO_REFUSE(error, "%s%s", error ? error->message : "",
                         value->given || !values->table ? advice_for(text) : "");
    if (parameter->type != PO_REAL && (number != trunc(number) || strchr(text, '%')))
        return PO_REFUSE(error, "%s is not a whole number", text);

    bool declared = po_parameter_has_range(parameter);
    double limit = parameter->type == PO_REAL ? HUGE_VAL : INT_MAX;
    double low = declared ? fmax(parameter->low, -limit) : -limit;
    double high = declared ? fmin(parameter->high, limit) : limit;
    if (number < low || number > high)
        return PO_REFUSE(error, "%s is out of range (%s to %s)", text, po_spell_number(low).text,
                         po_spell_number(high).text);
    *parsed = (item){number, keep(values, po_spell_number(number).text)};
    return PO_OK;
}

static po_status parse_choice(const po_values *values, const char *choices, const char *text,
                              item *parsed, po_error *error) {
    char *rest = keep(values, choices);
    po_suggestion suggestion = {.typed = text};
    for (int index = 0; rest; index++) {
        *parsed = (item){index, strsep(&rest, "/")};
        if (po_same_name(parsed->text, text)) return PO_OK;
    }
    g_auto(GStrv) known = g_strsplit(choices, "/", -1);
    for (char **choice = known; *choice; choice++) po_suggestion_add(&suggestion, *choice);
    return po_refuse_unknown(&suggestion, "value", NULL, error);
}

static po_status parse_name(const po_values *values, const po_parameter *parameter,
                            const char *text, item *parsed, po_error *error) {
    const po_binding *source = po_binding_referred(values, parameter);
    /* Names that rearrange another list of names come from where that list's do. */
    if (!parameter->choices && source && source->parameter->type == PO_NAMES) {
        parameter = source->parameter;
        source = po_binding_referred(values, parameter);
    }
    if (parameter->choices) return parse_choice(values, parameter->choices, text, parsed, error);
    if (!source || source->parameter->type != PO_TABLE)
        return PO_REFUSE(error, "it is declared with neither choices nor a table to choose from");

    int row = po_table_find_row(source, text);
    if (row < 0) return po_table_refuse_row(source, text, error);
    *parsed = (item){row, keep(values, source->rows[row]->name)};
    return PO_OK;
}

static po_status parse_piece(const po_values *values, const po_binding *list, const char *start,
                             const char *end, item *parsed, po_error *error) {
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    po_tidy(text);
    if (!*text) return PO_REFUSE(error, "'%s' has an empty item", list->written);
    if (list->parameter->type == PO_NAMES)
        return parse_name(values, list->parameter, text, parsed, error);
    if (strchr(text, ','))
        return PO_REFUSE(error, "'%s' is not a number; separate the items of a list with /", text);
    return parse_number(values, list, text, parsed, error);
}

/* Parses the item at `start`, and finds its end. A row's name may itself hold a few slashes. */
static po_status parse_item(const po_values *values, const po_binding *list, const char *start,
                            const char **end, item *parsed, po_error *error) {
    enum { MOST_SLASHES = 4 };
    *end = strchrnul(start, '/');
    po_status status = parse_piece(values, list, start, *end, parsed, error);
    if (status != PO_BAD_INPUT || list->parameter->type != PO_NAMES) return status;
    for (int slashes = 0; **end && slashes < MOST_SLASHES; slashes++) {
        *end = strchrnul(*end + 1, '/');
        if (parse_piece(values, list, start, *end, parsed, NULL) == PO_OK) return PO_OK;
    }
    return status;
}

static po_status parse_list(const po_values *values, po_binding *list, const char *text,
                            po_error *error) {
    size_t pieces = 1;
    for (const char *c = text; *c; c++) pieces += *c == '/';
    list->items = po_pool_take(&values->root->pool, pieces * sizeof(int));
    g_autoptr(GString) canonical = g_string_new(NULL);
    int length = 0;
    for (const char *next = po_same_name(text, "none") ? NULL : text; next; length++) {
        const char *end = NULL;
        item parsed = {0};
        PO_TRY(parse_item(values, list, next, &end, &parsed, error));
        list->items[length] = (int)parsed.number;
        if (length > 0) g_string_append_c(canonical, '/');
        g_string_append(canonical, parsed.text);
        next = *end ? end + 1 : NULL;
    }
    if (length < list->parameter->fewest || length > po_parameter_most(list->parameter))
        return PO_REFUSE(error, "the list has %d item%s, but takes %d to %d", length,
                         length == 1 ? "" : "s", list->parameter->fewest,
                         po_parameter_most(list->parameter));
    list->length = length;
    list->text = length ? keep(values, canonical->str) : "none";
    return PO_OK;
}

static po_status parse_text(const po_values *values, po_binding *value, const char *text,
                            po_error *error) {
    item parsed = {-1, text};
    bool truth = false;
    switch (value->parameter->type) {
    case PO_INT:
    case PO_REAL:
        PO_TRY(parse_number(values, value, text, &parsed, error));
        break;
    case PO_BOOL:
        PO_TRY(po_read_truth(text, &truth, error));
        parsed = (item){truth, truth ? "true" : "false"};
        break;
    case PO_CHOICE:
        PO_TRY(parse_name(values, value->parameter, text, &parsed, error));
        break;
    case PO_INTS:
    case PO_NAMES:
        value->number = -1;
        return parse_list(values, value, text, error);
    case PO_TEXT:
        break;
    case PO_TABLE:
        return PO_REFUSE(error, "a column cannot be a table");
    }
    value->number = parsed.number;
    value->text = parsed.text;
    return PO_OK;
}

static po_status refuse_empty(const po_parameter *parameter, po_error *error) {
    char range[RANGE_BYTES];
    po_parameter_describe_range(parameter, range, sizeof range);
    return PO_REFUSE(error, "a value is missing (%s)", range);
}

/* That a column needs a value may be only a guess, which is cause for no more than a warning. */
static const char *preset_of(const po_parameter *parameter) {
    return po_is_marked(parameter, PO_GUESSED) ? "" : parameter->preset;
}

/* A dash is none wherever a cell may be empty, but for a text that is meant as it stands. */
static bool stands_for_none(const po_values *row, const po_binding *cell) {
    const po_parameter *column = cell->parameter;
    if (g_strcmp0(preset_of(column), "") != 0 || !po_is_dash(cell->written)) return false;
    if (column->type == PO_INT || column->type == PO_REAL || column->type == PO_BOOL) return true;
    return po_is_marked(column, PO_GUESSED) && !po_deck_of(row->table->parameter)->plain;
}

static po_status parse_written(const po_values *values, po_binding *value, po_error *error) {
    if (values->table && stands_for_none(values, value)) return PO_OK;
    if (po_is_marked(value->parameter, PO_MIXED)) return parse_mixed(values, value, error);
    const po_status status = parse_text(values, value, value->written, error);
    if (status != PO_OK && po_is_marked(value->parameter, PO_GUESSED))
        po_error_set(error,
                     "%s; if it is meant, declare the column as \"real\", \"mixed\" or \"text\" "
                     "with the option columns of rows()",
                     error->message);
    return status;
}

po_status po_binding_parse(const po_values *values, po_binding *value, po_error *error) {
    const po_parameter *parameter = value->parameter;
    bool is_cell = values->table != NULL;
    if (!value->written || (is_cell && !*value->written)) value->written = preset_of(parameter);
    if (!value->written) return is_cell ? refuse_empty(parameter, error) : PO_OK;
    if (!g_utf8_validate(value->written, -1, NULL))
        return PO_REFUSE(error, "the value is not UTF-8 text");
    if (*value->written) return parse_written(values, value, error);

    bool optional = !parameter->preset || !*parameter->preset || parameter->type == PO_TEXT;
    return optional ? PO_OK : refuse_empty(parameter, error);
}
