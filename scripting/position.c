/* Writes down the values that a script names as its position, and the question that is pending, as
 * the key by which a search tells positions apart. */
#include "engine/play/stage.h"
#include "scripting/library.h"
#include "scripting/live.h"
#include <glib.h>

bool po_lua_key_integer(po_lua_buffer *key, int64_t integer) {
    if (integer < INT32_MIN || integer > INT32_MAX)
        return po_lua_key_tagged(key, PO_LUA_TAG_OTHER, PO_LUA_HUGE) &&
               po_lua_append(key, &integer, sizeof integer);
    return po_lua_key_tagged(key, PO_LUA_TAG_WHOLE,
                             (uint64_t)(integer < 0 ? -2 * integer - 1 : 2 * integer));
}

bool po_lua_key_real(po_lua_buffer *key, double real) {
    return po_lua_key_tagged(key, PO_LUA_TAG_OTHER, PO_LUA_REAL) &&
           po_lua_append(key, &real, sizeof real);
}

bool po_lua_key_end_position(po_lua_match *match) {
    const size_t seats = match->rules->roles.count ? (size_t)match->rules->layout.seats : 0;
    const bool fits = po_lua_append(&match->position, match->roles, seats);
    match->position_size = match->position.size;
    return fits;
}

bool po_lua_key_begin_question(po_lua_match *match) {
    match->position.size = match->position_size;
    return po_lua_key_tagged(&match->position, PO_LUA_TAG_WHOLE,
                             (uint64_t)match->question.decision * PO_MAX_SEATS +
                                 (uint64_t)match->question.seat);
}

static po_lua_buffer *key_of(lua_State *lua) {
    return &po_lua_match_of(lua)->position;
}

static void check_written(lua_State *lua, bool fits) {
    po_lua_charge(lua, 1);
    if (!fits) po_lua_fail(lua, "this position is too large");
}

static void write_tagged(lua_State *lua, unsigned tag, uint64_t number) {
    check_written(lua, po_lua_key_tagged(key_of(lua), tag, number));
}

static void write_value(lua_State *lua, int value, int depth);

static void write_table(lua_State *lua, int table, int depth) {
    if (depth == PO_LUA_MOST_DEPTH)
        po_lua_fail(lua, "a table in this position or view contains itself");
    po_lua_push_contents(lua, table);
    int count = po_lua_push_keys(lua, -1), contents = lua_gettop(lua) - 1;
    write_tagged(lua, PO_LUA_TAG_TABLE, (uint64_t)count);
    for (int i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, contents + 1, i);
        write_value(lua, -1, depth);
        lua_rawget(lua, contents);
        write_value(lua, -1, depth + 1);
    }
    lua_pop(lua, 2);
}

static void write_value(lua_State *lua, int value, int depth) {
    switch (lua_type(lua, value)) {
    case LUA_TNIL:
        write_tagged(lua, PO_LUA_TAG_OTHER, PO_LUA_NIL);
        break;
    case LUA_TBOOLEAN:
        write_tagged(lua, PO_LUA_TAG_OTHER, lua_toboolean(lua, value) ? PO_LUA_TRUE : PO_LUA_FALSE);
        break;
    case LUA_TNUMBER:
        check_written(lua, lua_isinteger(lua, value)
                               ? po_lua_key_integer(key_of(lua), lua_tointeger(lua, value))
                               : po_lua_key_real(key_of(lua), lua_tonumber(lua, value)));
        break;
    case LUA_TSTRING:
        write_tagged(lua, PO_LUA_TAG_TEXT, lua_rawlen(lua, value));
        po_lua_charge(lua, (double)lua_rawlen(lua, value) / 16);
        check_written(lua,
                      po_lua_append(key_of(lua), lua_tostring(lua, value), lua_rawlen(lua, value)));
        break;
    case LUA_TTABLE:
        write_table(lua, value, depth);
        break;
    default:
        po_lua_fail(lua, "a position or view that is enumerated cannot hold a function");
    }
}

void po_lua_write_value(lua_State *lua, int value) {
    write_value(lua, value, 0);
}

/* Where the script stands is part of the position: the line of this call, and of its callers. */
static void write_position(lua_State *lua, po_lua_match *match) {
    match->position.size = 0;
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            write_tagged(lua, PO_LUA_TAG_WHOLE, (uint64_t)frame.currentline);
    int count = lua_gettop(lua);
    write_tagged(lua, PO_LUA_TAG_TABLE, (uint64_t)count);
    for (int i = 1; i <= count; i++) write_value(lua, i, 0);
    if (match->sandbox.has_objects) po_lua_write_classes(lua);
    check_written(lua, po_lua_key_end_position(match));
}

/* What a seat is shown and may do is part of the key, even if the script forgot to name it. */
void po_lua_write_question(lua_State *lua, int view) {
    check_written(lua, po_lua_key_begin_question(po_lua_match_of(lua)));
    write_value(lua, view, 0);
    write_value(lua, view + 1, 0);
}

int po_lua_position(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "position");
    const po_lua_position_call call = po_lua_count_position(match);
    if (call.is_written) write_position(lua, match);
    if (!call.pauses) return 0;
    match->pause = PO_LUA_RESTING;
    return lua_yield(lua, 0);
}

static const uint8_t *describe_value(const uint8_t *at, GString *text);

/* A key is left out where it is the item's place in a list. */
static const uint8_t *describe_table(const uint8_t *at, uint64_t count, GString *text) {
    g_string_append_c(text, '{');
    for (uint64_t place = 1; place <= count; place++) {
        g_autoptr(GString) key = g_string_new(NULL);
        at = describe_value(at, key);
        size_t letters = 0;
        while (g_ascii_isalnum(key->str[1 + letters]) || key->str[1 + letters] == '_') letters++;
        if (place > 1) g_string_append(text, ", ");
        if (key->str[0] == '"' && letters > 0 && letters + 2 == key->len)
            g_string_append_printf(text, "%.*s=", (int)letters, key->str + 1);
        else if (!g_ascii_string_to_unsigned(key->str, 10, place, place, NULL, NULL))
            g_string_append_printf(text, "[%s]=", key->str);
        at = describe_value(at, text);
    }
    g_string_append_c(text, '}');
    return at;
}

static const uint8_t *describe_text(const uint8_t *at, uint64_t size, GString *text) {
    g_string_append_c(text, '"');
    for (const uint8_t *end = at + size; at < end; at++)
        if (*at < ' ' || *at == '"' || *at == '\\')
            g_string_append_printf(text, "\\%03d", *at);
        else
            g_string_append_c(text, (char)*at);
    g_string_append_c(text, '"');
    return at;
}

static unsigned read_tagged(const uint8_t **at, uint64_t *number) {
    uint64_t both = 0;
    int shift = 0;
    do both |= (uint64_t)(**at & 0x7F) << 7 * shift++;
    while (*(*at)++ & 0x80);
    *number = both >> PO_LUA_TAG_BITS;
    return both % (1 << PO_LUA_TAG_BITS);
}

/* Reads back what write_value wrote, as Lua would spell it. Returns where the next value starts. */
static const uint8_t *describe_value(const uint8_t *at, GString *text) {
    uint64_t number;
    const unsigned tag = read_tagged(&at, &number);
    if (tag == PO_LUA_TAG_TABLE) return describe_table(at, number, text);
    if (tag == PO_LUA_TAG_TEXT) return describe_text(at, number, text);
    if (tag == PO_LUA_TAG_WHOLE) {
        g_string_append_printf(text, "%lld", (long long)(number & 1 ? ~(number / 2) : number / 2));
        return at;
    }
    if (number < PO_LUA_REAL) {
        g_string_append(text, (const char *[]){"nil", "false", "true"}[number]);
        return at;
    }
    union {
        double real;
        long long whole;
    } value;
    memcpy(&value, at, sizeof value);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (number == PO_LUA_HUGE)
        g_string_append_printf(text, "%lld", value.whole);
    else
        g_string_append(text, g_ascii_dtostr(digits, sizeof digits, value.real));
    return at + sizeof value;
}

/* The view of the pending question, and the script's list of legal moves if it gave one. */
char *po_lua_describe_view(const po_batch *batch) {
    const po_lua_match *match = batch->worker;
    GString *text = g_string_new(NULL);
    po_lua_match_key(NULL, batch, NULL, 0); /* from then on, questions are written down */
    if (((const po_stage *)batch)->failed) return g_string_free(text, false);
    const uint8_t *view = describe_value(match->position.bytes + match->position_size, text);
    const uint8_t *moves = describe_value(view, g_string_truncate(text, 0));
    if (match->question.moves) describe_value(moves, g_string_append(text, "; moves "));
    return g_string_free(text, false);
}

/* What a written table has under the key that is spelled so; otherwise NULL. */
static const uint8_t *find_item(const uint8_t *at, const char *key) {
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t count;
    if (read_tagged(&at, &count) != PO_LUA_TAG_TABLE) return NULL;
    while (count-- > 0) {
        at = describe_value(at, g_string_truncate(text, 0));
        if (g_str_equal(text->str, key)) return at;
        at = describe_value(at, text);
    }
    return NULL;
}

/* To g_free; NULL for none. A word needs no quotes. */
static char *spell_value(const uint8_t *at) {
    if (!at) return NULL;
    GString *text = g_string_new(NULL);
    describe_value(at, text);
    if (text->str[0] == '"' && g_ascii_isalpha(text->str[1]))
        g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    return g_string_free(text, false);
}

/* A table goes by its `name`, as in a replay, unless a different move of the list has it too. */
char *po_lua_describe_move(const po_batch *batch, int place) {
    const po_lua_match *match = batch->worker;
    if (!match->question.moves || !match->keyed) return NULL;
    g_autoptr(GString) skipped = g_string_new(NULL);
    const uint8_t *view = describe_value(match->position.bytes + match->position_size, skipped),
                  *at = describe_value(view, skipped);
    g_autofree char *key = g_strdup_printf("%d", place);
    const uint8_t *move = find_item(at, key);
    g_autofree char *whole = spell_value(move),
                    *name = move ? spell_value(find_item(move, "\"name\"")) : NULL;
    uint64_t count;
    for (read_tagged(&at, &count); name && count > 0; count--) {
        at = describe_value(at, skipped);
        g_autofree char *other = spell_value(at),
                        *its_name = spell_value(find_item(at, "\"name\""));
        if (g_strcmp0(name, its_name) == 0 && !g_str_equal(whole, other))
            g_clear_pointer(&name, g_free);
        at = describe_value(at, skipped);
    }
    return g_strdup(name ? name : whole);
}
