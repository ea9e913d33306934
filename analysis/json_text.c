#include "analysis/datum.h"

#include "engine/values/spelling.h"
#include <glib.h>
#include <math.h>
#include <string.h>

static void append_string(GString *out, const char *text, size_t length) {
    g_string_append_c(out, '"');
    for (size_t i = 0; i < length; i++) {
        static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
        bool plain = (unsigned char)text[i] >= ' ' && text[i] != '"' && text[i] != '\\';
        const char *known = plain || !text[i] ? NULL : strchr(escaped, text[i]);
        if (plain)
            g_string_append_c(out, text[i]);
        else if (known)
            g_string_append_printf(out, "\\%c", letters[known - escaped]);
        else
            g_string_append_printf(out, "\\u%04X", (unsigned)text[i]);
    }
    g_string_append_c(out, '"');
}

static void append_real(GString *out, double value, po_json_style style) {
    po_spelled_number real = {"0"};
    if (value >= 0 && value < 10 && value == floor(value))
        real.text[0] = (char)('0' + (int)value);
    else if (style == PO_JSON_READABLE)
        real = po_spell_number(value);
    else
        g_ascii_formatd(real.text, sizeof real.text, "%.17g", value);
    g_string_append(out, real.text);
    if (!strpbrk(real.text, ".e")) g_string_append(out, ".0");
}

static void break_line(GString *out, int depth, po_json_style style) {
    if (style == PO_JSON_COMPACT) return;
    g_string_append_c(out, '\n');
    for (int i = 0; i < 2 * depth; i++) g_string_append_c(out, ' ');
}

static void append_value(GString *out, json_t *json, int depth, po_json_style style);

static void append_items(GString *out, json_t *json, int depth, po_json_style style) {
    bool named = json_is_object(json);
    size_t count = named ? json_object_size(json) : json_array_size(json);
    void *member = json_object_iter(json);
    g_string_append_c(out, named ? '{' : '[');
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(json, member)) {
        if (i > 0) g_string_append_c(out, ',');
        break_line(out, depth + 1, style);
        if (named) {
            append_string(out, json_object_iter_key(member), strlen(json_object_iter_key(member)));
            g_string_append(out, style == PO_JSON_COMPACT ? ":" : ": ");
        }
        append_value(out, named ? json_object_iter_value(member) : json_array_get(json, i),
                     depth + 1, style);
    }
    if (count > 0) break_line(out, depth, style);
    g_string_append_c(out, named ? '}' : ']');
}

static void append_value(GString *out, json_t *json, int depth, po_json_style style) {
    if (json_is_object(json) || json_is_array(json))
        append_items(out, json, depth, style);
    else if (json_is_real(json))
        append_real(out, json_real_value(json), style);
    else if (json_is_string(json))
        append_string(out, json_string_value(json), json_string_length(json));
    else if (json_is_integer(json))
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    else if (json_is_boolean(json))
        g_string_append(out, json_is_true(json) ? "true" : "false");
    else
        g_string_append(out, "null");
}

char *po_json_spell(const json_t *json, po_json_style style) {
    GString *out = g_string_new(NULL);
    append_value(out, (json_t *)json, 0, style);
    return g_string_free(out, false);
}
