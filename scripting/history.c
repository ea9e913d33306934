/* A coroutine cannot be copied, so a position is saved as the draws and moves that led to it, and
 * restored by running the script through them again. */
#include "engine/play/stage.h"
#include "scripting/chance.h"
#include "scripting/match.h"
#include "scripting/tables.h"
#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20, MOST_TICKS = 65535, MOST_UNMERGED_EVENTS = 4096 };

static inline bool append(po_lua_buffer *buffer, const void *bytes, size_t size) {
    if (buffer->size + size > buffer->capacity) {
        if (buffer->size + size > MOST_BYTES) return false;
        size_t capacity = 2 * (buffer->size + size) + 256;
        uint8_t *larger = realloc(buffer->bytes, capacity);
        if (!larger) return false;
        *buffer = (po_lua_buffer){larger, buffer->size, capacity};
    }
    if (size) memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

static bool is_enumerated(const po_batch *batch) {
    return ((const po_stage *)batch)->dice_override.choose != NULL;
}

void po_lua_note_event(lua_State *lua, int32_t event) {
    po_lua_match *match = po_lua_match_of(lua);
    if (!append(&match->events, &event, sizeof event))
        po_lua_fail(lua, "one game made millions of draws; is this an endless loop?");
    if (match->keyed && is_enumerated(match->batch) &&
        match->events.size - match->position_events > MOST_UNMERGED_EVENTS * sizeof event)
        po_lua_fail(lua, "this game can go on too long to enumerate: call position(...) in its "
                         "loop, with the values that the future depends on");
}

int32_t po_lua_recall_event(lua_State *lua) {
    po_lua_match *match = po_lua_match_of(lua);
    int32_t event = 0;
    if (match->replayed + sizeof event > match->events.size)
        po_lua_fail(lua, "the script took another course when its history was replayed");
    memcpy(&event, match->events.bytes + match->replayed, sizeof event);
    match->replayed += sizeof event;
    return event;
}

void po_lua_new_tick(lua_State *lua) {
    po_lua_match *match = po_lua_match_of(lua);
    if (match->tick == MOST_TICKS)
        po_lua_fail(lua, "one game has passed %d rounds; is this an endless loop?", MOST_TICKS);
    match->tick++;
    match->slot = 0;
    memset(match->steps, 0, (size_t)match->rules->decisions.count * sizeof match->steps[0]);
    if (po_lua_is_live(match)) *po_retick(match->batch) = po_all(match->tick);
}

uint32_t po_lua_match_draw(lua_State *lua, uint32_t n, const double *weights) {
    po_lua_match *match = po_lua_match_of(lua);
    if (match->slot == PO_LUA_SLOTS) po_lua_new_tick(lua);
    int slot = match->slot++;
    if (!po_lua_is_live(match)) return (uint32_t)po_lua_recall_event(lua);
    uint32_t value = po_lua_draw_at(lua, match->batch->dice, slot, 0, n, weights);
    po_lua_note_event(lua, (int32_t)value);
    return value;
}

bool po_lua_passes_stop(po_lua_match *match) {
    return ++match->now.stops < match->goal.stops;
}

static void write_bytes(lua_State *lua, const void *bytes, size_t size) {
    po_lua_charge(lua, (double)size / 16 + 1);
    if (!append(&po_lua_match_of(lua)->position, bytes, size))
        po_lua_fail(lua, "this position is too large");
}

/* Tag and number share a byte while the number is small, as there may be millions of keys. */
enum { TAG_OTHER, TAG_WHOLE, TAG_TEXT, TAG_TABLE, TAG_BITS = 2 };
enum { OTHER_NIL, OTHER_FALSE, OTHER_TRUE, OTHER_REAL, OTHER_HUGE };

static void write_tagged(lua_State *lua, unsigned tag, uint64_t number) {
    uint8_t bytes[10];
    size_t size = 0;
    for (number = number << TAG_BITS | tag; number > 0x7F; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    write_bytes(lua, bytes, size);
}

static void write_number(lua_State *lua, int value) {
    lua_Integer whole = lua_tointeger(lua, value);
    double real = lua_tonumber(lua, value);
    if (!lua_isinteger(lua, value)) {
        write_tagged(lua, TAG_OTHER, OTHER_REAL);
        write_bytes(lua, &real, sizeof real);
    } else if (whole < INT32_MIN || whole > INT32_MAX) {
        write_tagged(lua, TAG_OTHER, OTHER_HUGE);
        write_bytes(lua, &whole, sizeof whole);
    } else {
        write_tagged(lua, TAG_WHOLE, (uint64_t)(whole < 0 ? -2 * whole - 1 : 2 * whole));
    }
}

static void write_value(lua_State *lua, int value, int depth);

static void write_table(lua_State *lua, int table, int depth) {
    if (depth == PO_LUA_MOST_DEPTH)
        po_lua_fail(lua, "a table in this position or view contains itself");
    po_lua_push_contents(lua, table);
    int count = po_lua_push_keys(lua, -1), contents = lua_gettop(lua) - 1;
    write_tagged(lua, TAG_TABLE, (uint64_t)count);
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
        write_tagged(lua, TAG_OTHER, OTHER_NIL);
        break;
    case LUA_TBOOLEAN:
        write_tagged(lua, TAG_OTHER, lua_toboolean(lua, value) ? OTHER_TRUE : OTHER_FALSE);
        break;
    case LUA_TNUMBER:
        write_number(lua, value);
        break;
    case LUA_TSTRING:
        write_tagged(lua, TAG_TEXT, lua_rawlen(lua, value));
        write_bytes(lua, lua_tostring(lua, value), lua_rawlen(lua, value));
        break;
    case LUA_TTABLE:
        write_table(lua, value, depth);
        break;
    default:
        po_lua_fail(lua, "a position or view that is enumerated cannot hold a function");
    }
}

/* Where the script stands is part of the position: the line of this call, and of its callers. */
static void write_position(lua_State *lua, po_lua_match *match) {
    match->position.size = 0;
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            write_tagged(lua, TAG_WHOLE, (uint64_t)frame.currentline);
    int count = lua_gettop(lua);
    write_tagged(lua, TAG_TABLE, (uint64_t)count);
    for (int i = 1; i <= count; i++) write_value(lua, i, 0);
    if (match->rules->roles.count)
        write_bytes(lua, match->roles, (size_t)match->rules->layout.seats);
    match->position_size = match->position.size;
}

/* What a seat is shown and may do is part of the key, even if the script forgot to name it. */
void po_lua_write_question(lua_State *lua, int view) {
    po_lua_match *match = po_lua_match_of(lua);
    match->position.size = match->position_size;
    write_tagged(lua, TAG_WHOLE,
                 (uint64_t)match->question.decision * PO_MAX_SEATS +
                     (uint64_t)match->question.seat);
    write_value(lua, view, 0);
    write_value(lua, view + 1, 0);
}

/* Games merge at their decisions. A loop without one rests here instead, so that it can merge too.
 */
int po_lua_position(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "position");
    const bool live = po_lua_is_live(match), passes = po_lua_passes_stop(match),
               unasked =
                   match->now.position_stop && match->now.position_stop == match->now.stops - 1;
    match->now.position_stop = match->now.stops;
    match->position_events = live ? match->events.size : match->replayed;
    if (match->keyed && (live || match->now.stops == match->goal.position_stop))
        write_position(lua, match);
    if (live ? !(unasked && match->keyed) : passes) return 0;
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

/* Reads back what write_value wrote, as Lua would spell it. Returns where the next value starts. */
static const uint8_t *describe_value(const uint8_t *at, GString *text) {
    uint64_t number = 0;
    int shift = 0;
    do number |= (uint64_t)(*at & 0x7F) << 7 * shift++;
    while (*at++ & 0x80);
    const unsigned tag = number % (1 << TAG_BITS);
    number >>= TAG_BITS;
    if (tag == TAG_TABLE) return describe_table(at, number, text);
    if (tag == TAG_TEXT) return describe_text(at, number, text);
    if (tag == TAG_WHOLE) {
        g_string_append_printf(text, "%lld", (long long)(number & 1 ? ~(number / 2) : number / 2));
        return at;
    }
    if (number < OTHER_REAL) {
        g_string_append(text, (const char *[]){"nil", "false", "true"}[number]);
        return at;
    }
    union {
        double real;
        long long whole;
    } value;
    memcpy(&value, at, sizeof value);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (number == OTHER_HUGE)
        g_string_append_printf(text, "%lld", value.whole);
    else
        g_string_append(text, g_ascii_dtostr(digits, sizeof digits, value.real));
    return at + sizeof value;
}

/* The view of the pending question, and the script's list of legal moves if it gave one. */
static char *describe_view(const po_batch *batch) {
    const po_lua_match *match = batch->worker;
    GString *text = g_string_new(NULL);
    po_lua_match_key(NULL, batch, NULL, 0); /* from then on, questions are written down */
    if (((const po_stage *)batch)->failed) return g_string_free(text, false);
    const uint8_t *view = describe_value(match->position.bytes + match->position_size, text);
    const uint8_t *moves = describe_value(view, g_string_truncate(text, 0));
    if (match->question.moves) describe_value(moves, g_string_append(text, "; moves "));
    return g_string_free(text, false);
}

static void rewind_match(po_lua_match *match, po_batch *batch, po_lua_bookmark goal) {
    po_stage *stage = (po_stage *)batch;
    stage->describe_view = describe_view;
    match->batch = batch;
    match->sandbox.batch = goal.stops ? NULL : batch;
    match->keyed |= is_enumerated(batch) || stage->shows_views;
    match->pause = PO_LUA_OVER;
    match->now = (po_lua_bookmark){0};
    match->goal = goal;
    match->asked = match->round = match->tick = match->slot = 0;
    match->replayed = match->position_events = match->position.size = match->position_size = 0;
    memset(match->steps, 0, (size_t)match->rules->decisions.count * sizeof match->steps[0]);
    po_sandbox_rewind(&match->sandbox);
    po_sandbox_refuel(&match->sandbox);
    lua_pushcfunction(match->sandbox.thread, po_lua_play);
}

void po_lua_match_begin(po_lua_match *match, po_batch *batch) {
    match->events.size = 0;
    rewind_match(match, batch, (po_lua_bookmark){0});
}

static po_status replay(po_lua_match *match, po_batch *batch, po_lua_bookmark goal,
                        po_error *error) {
    rewind_match(match, batch, goal);
    int code = po_sandbox_resume(&match->sandbox, 0, error);
    match->sandbox.batch = batch;
    if (code == LUA_YIELD && match->now.stops == goal.stops) return PO_OK;
    match->pause = PO_LUA_OVER;
    if (code != LUA_OK && code != LUA_YIELD) return PO_FAILED;
    return PO_FAIL(error, "%s took another course when its history was replayed",
                   match->rules->source->path);
}

static bool is_under_way(const po_batch *batch) {
    return ((const po_lua_cursor *)batch->cursor)->started &&
           ((const po_lua_match *)batch->worker)->pause != PO_LUA_OVER;
}

static size_t put(uint8_t *out, size_t capacity, size_t size, const void *bytes, size_t count) {
    if (count && size + count <= capacity) memcpy(out + size, bytes, count);
    return size + count;
}

/* The latest position that the script named, and all that has happened since. */
size_t po_lua_match_key(const void *rules, const po_batch *batch, uint8_t *key, size_t capacity) {
    (void)rules;
    po_lua_match *match = batch->worker;
    if (!is_under_way(batch)) return 0;
    if (!match->keyed) {
        po_error error;
        match->keyed = true;
        if (replay(match, match->batch, match->now, &error) != PO_OK) {
            po_stage_fail((po_stage *)match->batch, 0, "%s", error.message);
            return 0;
        }
    }
    const uint8_t kind[2] = {match->now.position_stop > 0, (uint8_t)match->pause};
    size_t size = put(key, capacity, 0, kind, sizeof kind);
    size = put(key, capacity, size, match->position.bytes, match->position.size);
    size_t since = match->events.size - match->position_events;
    return since ? put(key, capacity, size, match->events.bytes + match->position_events, since)
                 : size;
}

size_t po_lua_match_save(const po_batch *batch, uint8_t *saved, size_t capacity) {
    const po_lua_match *match = batch->worker;
    if (!is_under_way(batch)) return 0;
    size_t size = put(saved, capacity, 0, &match->now, sizeof match->now);
    return put(saved, capacity, size, match->events.bytes, match->events.size);
}

po_status po_lua_match_restore(const void *rules, po_batch *batch, const uint8_t *saved,
                               size_t size, po_error *error) {
    (void)rules;
    po_lua_match *match = batch->worker;
    po_lua_bookmark goal;
    if (size < sizeof goal) {
        match->pause = PO_LUA_OVER;
        return PO_OK;
    }
    memcpy(&goal, saved, sizeof goal);
    saved += sizeof goal;
    size -= sizeof goal;
    bool there_already = match->pause != PO_LUA_OVER && match->now.stops == goal.stops &&
                         match->events.size == size &&
                         (size == 0 || memcmp(match->events.bytes, saved, size) == 0);
    if (!there_already) {
        match->events.size = 0;
        if (!append(&match->events, saved, size)) return PO_NO_MEMORY(error);
        PO_TRY(replay(match, batch, goal, error));
    }
    *po_retick(batch) = po_all(match->tick);
    return PO_OK;
}
