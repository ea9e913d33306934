/* A coroutine cannot be copied, so a position is saved as the draws and moves that led to it, and
 * restored by running the script through them again. */
#include "engine/play/stage.h"
#include "scripting/library.h"
#include "scripting/match.h"
#include <string.h>

enum { MOST_TICKS = 65535, MOST_UNMERGED_EVENTS = 4096 };

static bool is_enumerated(const po_batch *batch) {
    return ((const po_stage *)batch)->dice_override.choose != NULL;
}

void po_lua_note_event(lua_State *lua, int32_t event) {
    po_lua_match *match = po_lua_match_of(lua);
    if (!po_lua_append(&match->events, &event, sizeof event))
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

static void rewind_match(po_lua_match *match, po_batch *batch, po_lua_bookmark goal) {
    po_stage *stage = (po_stage *)batch;
    stage->describe_view = po_lua_describe_view;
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
        if (!po_lua_append(&match->events, saved, size)) return PO_NO_MEMORY(error);
        PO_TRY(replay(match, batch, goal, error));
    }
    *po_retick(batch) = po_all(match->tick);
    return PO_OK;
}
