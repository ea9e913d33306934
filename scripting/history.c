/* A coroutine cannot be copied, so a position is saved as the draws and moves that led to it, and
 * restored by running the script through them again. */
#include "scripting/dice.h"
#include "scripting/library.h"
#include "scripting/seat.h"
#include "scripting/walk.h"

void po_lua_note_event(lua_State *lua, int32_t event) {
    const char *fault = po_lua_add_event(po_lua_match_of(lua), event);
    if (fault) po_lua_fail(lua, "%s", fault);
}

int32_t po_lua_recall_event(lua_State *lua) {
    int32_t event = 0;
    if (!po_lua_next_event(po_lua_match_of(lua), &event))
        po_lua_fail(lua, "the script took another course when its history was replayed");
    return event;
}

void po_lua_new_tick(lua_State *lua) {
    po_lua_match *match = po_lua_match_of(lua);
    if (!po_lua_next_tick(match))
        po_lua_fail(lua, "one game passed the limit of %d rounds; is this an endless loop?",
                    match->tick);
}

uint32_t po_lua_match_draw(lua_State *lua, uint32_t n, const double *weights) {
    uint32_t outcome = 0;
    const char *fault = po_lua_draw_event(po_lua_match_of(lua), n, weights, &outcome);
    if (fault) po_lua_fail(lua, "%s", fault);
    return outcome;
}

po_lua_match *po_lua_match_drawing(lua_State *lua) {
    const po_sandbox *sandbox = po_sandbox_of(lua);
    return !sandbox->declaring && sandbox->draw == po_lua_match_draw ? po_lua_match_of(lua) : NULL;
}

void po_lua_match_attach(po_lua_match *match, po_batch *batch, bool is_new) {
    po_stage *stage = (po_stage *)batch;
    stage->describe_view = po_lua_describe_view;
    stage->view_reader = &po_lua_view_reader;
    stage->describe_move = po_lua_describe_move;
    match->batch = batch;
    const bool keyed = match->keyed || stage->dice_override.choose || stage->shows_views;
    if (is_new || keyed != match->keyed) match->held_by = PO_LUA_NEITHER;
    match->keyed = keyed;
    if (!is_new) return;
    match->events.size = 0;
    match->now = (po_lua_bookmark){0};
}

bool po_lua_match_interpret(po_lua_match *match) {
    if (match->held_by == PO_LUA_INTERPRETER) return true;
    const po_lua_bookmark goal = match->now;
    po_lua_match_rewind(match, goal);
    po_sandbox_rewind(&match->sandbox);
    po_sandbox_refuel(&match->sandbox);
    lua_pushcfunction(match->sandbox.thread, po_lua_play);
    match->held_by = PO_LUA_INTERPRETER;
    if (!goal.stops) return true;

    po_error error;
    const int code = po_sandbox_resume(&match->sandbox, 0, &error);
    match->sandbox.batch = match->batch;
    if (code == LUA_YIELD && match->now.stops == goal.stops) return true;
    match->pause = PO_LUA_OVER;
    if (code == LUA_OK || code == LUA_YIELD)
        po_error_set(&error, "%s took another course when its history was replayed",
                     match->rules->source->path);
    po_stage_fail((po_stage *)match->batch, 0, "%s", error.message);
    return false;
}

bool po_lua_match_arrive(po_lua_match *match) {
    const po_lua_backend *backend = match->rules->source->backend;
    return match->held_by != PO_LUA_NEITHER || (backend && backend->run(match, false)) ||
           po_lua_match_interpret(match);
}

static bool is_under_way(const po_batch *batch) {
    return ((const po_lua_cursor *)batch->cursor)->started &&
           ((const po_lua_match *)batch->worker)->pause != PO_LUA_OVER;
}

static size_t put(uint8_t *out, size_t capacity, size_t size, const void *bytes, size_t count) {
    if (count && size + count <= capacity) memcpy(out + size, bytes, count);
    return size + count;
}

/* They decide how later additions are rounded. */
static size_t put_remainders(const po_lua_match *match, uint8_t *key, size_t capacity,
                             size_t size) {
    const po_lua_rules *rules = match->rules;
    for (int i = 0; i < rules->metrics.count; i++) {
        const po_lua_metric *own = rules->metrics.items[i];
        if (own->remainder)
            size =
                put(key, capacity, size, po_lua_column(match, own->remainder),
                    (size_t)(own->metric.per_seat ? rules->layout.seats : 1) * sizeof(po_column));
    }
    return size;
}

/* The latest position that was written, and all that has happened since. */
size_t po_lua_match_key(const void *rules, const po_batch *batch, uint8_t *key, size_t capacity) {
    (void)rules;
    po_lua_match *match = batch->worker;
    if (!is_under_way(batch)) return 0;
    if (!match->keyed) { /* compiled code may be waiting for this very call, so it cannot help */
        match->keyed = true;
        match->held_by = PO_LUA_NEITHER;
        if (!po_lua_match_interpret(match)) return 0;
    }
    if (!po_lua_match_arrive(match)) return 0;
    const uint8_t kind[2] = {match->now.position_stop > 0, (uint8_t)match->pause};
    size_t size = put(key, capacity, 0, kind, sizeof kind);
    size = put_remainders(match, key, capacity, size);
    size = put(key, capacity, size, match->position.bytes, match->position.size);
    for (size_t at = match->position_events; at < match->events.size; at += sizeof(int32_t)) {
        int32_t event;
        memcpy(&event, match->events.bytes + at, sizeof event);
        if (event != PO_LUA_EXTRA_SLOT) size = put(key, capacity, size, &event, sizeof event);
    }
    return size;
}

/* The history follows it. */
typedef struct {
    po_lua_bookmark now;
    int32_t tick, pause;
} saved_match;

size_t po_lua_match_save(const po_batch *batch, uint8_t *saved, size_t capacity) {
    const po_lua_match *match = batch->worker;
    if (!is_under_way(batch)) return 0;
    const saved_match head = {match->now, match->tick, (int32_t)match->pause};
    size_t size = put(saved, capacity, 0, &head, sizeof head);
    return put(saved, capacity, size, match->events.bytes, match->events.size);
}

po_status po_lua_match_restore(const void *rules, po_batch *batch, const uint8_t *saved,
                               size_t size, po_error *error) {
    (void)rules;
    po_lua_match *match = batch->worker;
    saved_match head;
    po_lua_match_attach(match, batch, false);
    if (size < sizeof head) {
        match->pause = PO_LUA_OVER;
        return PO_OK;
    }
    memcpy(&head, saved, sizeof head);
    saved += sizeof head;
    size -= sizeof head;
    *po_retick(batch) = po_all(head.tick);
    if (match->pause != PO_LUA_OVER && memcmp(&match->now, &head.now, sizeof head.now) == 0 &&
        match->events.size == size && (size == 0 || memcmp(match->events.bytes, saved, size) == 0))
        return PO_OK;
    match->held_by = PO_LUA_NEITHER;
    match->now = head.now;
    match->tick = head.tick;
    match->pause = (po_lua_pause)head.pause;
    match->events.size = 0;
    return po_lua_append(&match->events, saved, size) ? PO_OK : PO_FAIL(error, "out of memory");
}
