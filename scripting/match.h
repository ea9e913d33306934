/* One game of a script in progress: its coroutine, and the history that can bring it back. */
#ifndef SCRIPTING_MATCH_H
#define SCRIPTING_MATCH_H

#include "scripting/rules.h"
#include <stdlib.h>
#include <string.h>

/* Its tables stay on the stack of the waiting coroutine. */
typedef struct {
    int decision, seat, role, step;
    int view;  /* stack index; 0 if nothing is shown */
    int moves; /* stack index of the legal ones, where the decision does not name its moves */
    po_wide options, count;
    int answer;
} po_lua_question;

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} po_lua_buffer;

/* False past 16 MiB. */
static inline bool po_lua_append(po_lua_buffer *buffer, const void *bytes, size_t size) {
    if (buffer->size + size > buffer->capacity) {
        if (buffer->size + size > 16 << 20) return false;
        size_t capacity = 2 * (buffer->size + size) + 256;
        uint8_t *larger = realloc(buffer->bytes, capacity);
        if (!larger) return false;
        *buffer = (po_lua_buffer){larger, buffer->size, capacity};
    }
    if (size) memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

/* A stop is a call of `ask` or `position`: the places where a game can be saved. */
typedef struct {
    int32_t stops, position_stop;
} po_lua_bookmark;

typedef enum { PO_LUA_OVER, PO_LUA_ASKING, PO_LUA_RESTING } po_lua_pause;

typedef struct {
    po_sandbox sandbox; /* first; its `batch` is NULL during a replay, which changes no column */
    const po_lua_rules *rules;
    po_batch *batch;
    po_lua_pause pause;
    po_lua_question question;
    int asked, round, tick, slot;
    uint16_t steps[PO_MAX_DECISIONS][PO_MAX_SEATS];
    int8_t roles[PO_MAX_SEATS]; /* -1 for none */

    po_lua_buffer events; /* an int32_t for each draw and each move */
    size_t replayed;      /* bytes of them */
    po_lua_bookmark now, goal;

    bool keyed;             /* positions are written down */
    po_lua_buffer position; /* and after it the question */
    size_t position_size, position_events;
} po_lua_match;

static inline po_lua_match *po_lua_match_of(lua_State *lua) {
    return (po_lua_match *)po_sandbox_of(lua);
}

static inline bool po_lua_is_live(const po_lua_match *match) {
    return match->sandbox.batch != NULL;
}

static inline po_wide *po_lua_column(const po_lua_match *match, int column) {
    return ((po_column *)match->batch->state)[column];
}

/* verbs.c: what a script does in `play`. */
extern const luaL_Reg po_lua_verbs[];
/* The coroutine's body: one whole game. */
int po_lua_play(lua_State *lua);
po_lua_match *po_lua_match_in_play(lua_State *lua, const char *function);

/* questions.c */
int po_lua_ask(lua_State *lua);
int po_lua_ask_all(lua_State *lua);

/* history.c */
uint32_t po_lua_match_draw(lua_State *lua, uint32_t n, const double *weights);
void po_lua_new_tick(lua_State *lua);
void po_lua_note_event(lua_State *lua, int32_t event);
int32_t po_lua_recall_event(lua_State *lua);
/* Counts a stop. True while a replay has further to go. */
bool po_lua_passes_stop(po_lua_match *match);

/* Puts a new game on the coroutine, ready to be resumed. */
void po_lua_match_begin(po_lua_match *match, po_batch *batch);
size_t po_lua_match_key(const void *rules, const po_batch *batch, uint8_t *key, size_t capacity);
size_t po_lua_match_save(const po_batch *batch, uint8_t *saved, size_t capacity);
po_status po_lua_match_restore(const void *rules, po_batch *batch, const uint8_t *saved,
                               size_t size, po_error *error);

/* position.c */
int po_lua_position(lua_State *lua);
/* The moves follow the view on the stack. */
void po_lua_write_question(lua_State *lua, int view);
char *po_lua_describe_view(const po_batch *batch);

typedef struct {
    int started;
} po_lua_cursor;

/* game.c: NULL unless the batch plays a script. */
po_lua_match *po_lua_match_on(const po_game *game, const po_batch *batch);

#endif
