#include "analysis/datum.h"

#include "engine/values/spelling.h"
#include <glib.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

enum { PIECE_BYTES = 1 << 16 };

/* A stand-in is a string that begins with a byte which UTF-8 never has. Then come the length of the
 * compact text, and that text deflated. */
static const char STAND_IN = (char)0xff;
enum { STAND_IN_HEAD = 1 + sizeof(uLongf) };

typedef struct {
    GString *text;      /* what the sink has not had yet */
    po_text_sink *sink; /* may be NULL */
    void *data;
} output;

json_t *po_json_shrink(json_t *json) {
    g_autofree char *text = po_json_spell(json, PO_JSON_COMPACT);
    const uLongf length = strlen(text);
    uLongf size = compressBound(length);
    g_autofree char *bytes = g_malloc(STAND_IN_HEAD + size);
    bytes[0] = STAND_IN;
    memcpy(bytes + 1, &length, sizeof length);
    if (compress2((Bytef *)bytes + STAND_IN_HEAD, &size, (Bytef *)text, length, Z_BEST_SPEED) !=
        Z_OK)
        return json;
    json_decref(json);
    return json_stringn_nocheck(bytes, STAND_IN_HEAD + size);
}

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

static void append_value(output *to, json_t *json, int depth, po_json_style style);

static void append_shrunk(output *to, const json_t *json, int depth, po_json_style style) {
    const char *bytes = json_string_value(json);
    uLongf length = 0;
    memcpy(&length, bytes + 1, sizeof length);
    g_autofree char *text = g_malloc(length);
    if (uncompress((Bytef *)text, &length, (const Bytef *)bytes + STAND_IN_HEAD,
                   json_string_length(json) - STAND_IN_HEAD) != Z_OK)
        g_error("out of memory");
    if (style == PO_JSON_COMPACT) {
        g_string_append_len(to->text, text, (gssize)length);
        return;
    }
    json_auto_t *whole = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
    if (!whole) g_error("out of memory");
    append_value(to, whole, depth, style);
}

static void append_items(output *to, json_t *json, int depth, po_json_style style) {
    GString *out = to->text;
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
        append_value(to, named ? json_object_iter_value(member) : json_array_get(json, i),
                     depth + 1, style);
        if (!to->sink || out->len < PIECE_BYTES) continue;
        to->sink(to->data, out->str, out->len);
        g_string_truncate(out, 0);
    }
    if (count > 0) break_line(out, depth, style);
    g_string_append_c(out, named ? '}' : ']');
}

static void append_value(output *to, json_t *json, int depth, po_json_style style) {
    GString *out = to->text;
    if (json_is_object(json) || json_is_array(json))
        append_items(to, json, depth, style);
    else if (json_is_real(json))
        append_real(out, json_real_value(json), style);
    else if (json_is_string(json) && *json_string_value(json) == STAND_IN)
        append_shrunk(to, json, depth, style);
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
    append_value(&(output){out}, (json_t *)json, 0, style);
    return g_string_free(out, false);
}

void po_json_write(const json_t *json, po_json_style style, po_text_sink *sink, void *data) {
    g_autoptr(GString) out = g_string_new(NULL);
    append_value(&(output){out, sink, data}, (json_t *)json, 0, style);
    sink(data, out->str, out->len);
}
