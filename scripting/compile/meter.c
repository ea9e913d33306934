#include "scripting/compile/program.h"

#include <glib.h>
#include <playout/status.h>
#include <stdbool.h>
#include <string.h>

#define BURN                                                            \
    " " PO_LUA_FUEL_NAME "=" PO_LUA_FUEL_NAME "-1 if " PO_LUA_FUEL_NAME \
    "<0 then " PO_LUA_STOP_NAME "() end;"

/* The length of "[==[" or the like; 0 if there is none. */
static size_t long_bracket(const char *text) {
    size_t level = *text == '[' ? strspn(text + 1, "=") : 0;
    return *text == '[' && text[level + 1] == '[' ? level + 2 : 0;
}

static const char *after_long_text(const char *text) {
    const size_t level = long_bracket(text) - 2;
    for (text += level + 2; *text; text++)
        if (*text == ']' && strspn(text + 1, "=") == level && text[level + 1] == ']')
            return text + level + 2;
    return text;
}

static const char *after_quoted(const char *text) {
    const char quote = *text++;
    while (*text && *text != quote) text += *text == '\\' && text[1] ? 2 : 1;
    return *text ? text + 1 : text;
}

static bool is_in_word(char c) {
    return c == '_' || g_ascii_isalnum(c);
}

const char *po_lua_after_token(const char *text) {
    if (text[0] == '-' && text[1] == '-')
        return long_bracket(text + 2) ? after_long_text(text + 2) : text + strcspn(text, "\r\n");
    if (long_bracket(text)) return after_long_text(text);
    if (*text == '"' || *text == '\'') return after_quoted(text);
    if (!is_in_word(*text)) return text + 1;
    while (is_in_word(*text)) text++;
    return text;
}

bool po_lua_is_word(const char *token, const char *end, const char *word) {
    return *token == *word && (size_t)(end - token) == strlen(word) &&
           memcmp(token, word, strlen(word)) == 0;
}

/* A global is found only after a miss in the script's own, which doubles the cost of a call. */
static void write_shortcuts(GString *out, const char *text) {
    static const char *const busiest[] = {"ask", "position",  "roll",   "chance", "draw", "say",
                                          "add", "end_round", "ipairs", "math",   "table"};
    for (int i = 0; i < PO_COUNT(busiest); i++)
        if (strstr(text, busiest[i]))
            g_string_append_printf(out, "local %s=%s;", busiest[i], busiest[i]);
}

char *po_lua_metered(const char *text) {
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "local " PO_LUA_FUEL_NAME "=%d;", PO_LUA_FUEL);
    write_shortcuts(out, text);
    bool in_heading = false;
    const char *copied = text;
    for (const char *end = NULL; *text; text = end) {
        end = po_lua_after_token(text);
        in_heading |= po_lua_is_word(text, end, "function");
        const bool before = po_lua_is_word(text, end, "goto"),
                   body_begins = in_heading && *text == ')';
        if (!before && !body_begins && !po_lua_is_word(text, end, "do") &&
            !po_lua_is_word(text, end, "repeat"))
            continue;
        const char *place = before ? text : end;
        g_string_append_len(out, copied, place - copied);
        g_string_append(out, BURN);
        copied = place;
        in_heading = false;
    }
    return g_string_free(g_string_append(out, copied), false);
}
