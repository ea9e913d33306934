#include "analysis/render/numbers.h"
#include "analysis/render/render.h"

#include <stdlib.h>
#include <string.h>

static size_t string_length(const char *quote) {
    size_t length = 1;
    while (quote[length] != '"') length += quote[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* jansson prints 0.1 as 0.10000000000000001, and fewer digits for all would lose bits of some. */
static void append_with_short_reals(GString *out, const char *json) {
    while (*json) {
        size_t length = *json == '"' ? string_length(json) : 1;
        bool is_number = g_ascii_isdigit(*json);
        if (is_number) length = strspn(json, "0123456789.e+-");
        if (is_number && length > 16 && memchr(json, '.', length)) {
            po_phrase real = po_say_exactly(g_ascii_strtod(json, NULL));
            g_string_append(out, real.text);
            if (!strpbrk(real.text, ".e")) g_string_append(out, ".0");
        } else {
            g_string_append_len(out, json, (gssize)length);
        }
        json += length;
    }
}

char *po_render_json(const po_record *record) {
    json_auto_t *answer = json_copy(record->answer);
    if (record->partial) json_object_set_new(answer, "partial", json_true());
    char *json = json_dumps(answer, JSON_INDENT(2));
    GString *out = g_string_new(NULL);
    append_with_short_reals(out, json ? json : "null");
    free(json);
    return g_string_free(g_string_append_c(out, '\n'), false);
}
