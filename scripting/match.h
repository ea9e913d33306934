/* One game of a script in progress: its coroutine, and the history that can bring it back. */
#ifndef SCRIPTING_MATCH_H
#define SCRIPTING_MATCH_H

#include "scripting/dice.h"
#include "scripting/roll.h"
#include "scripting/rules.h"
#include <stdlib.h>
#include <string.h>

/* An agent's draws are addressed by its step within the tick, and must stay below 2^20. */
enum { PO_LUA_MOST_QUESTIONS = 100000, PO_LUA_MOST_STEPS = 1024 };

/* Its tables stay on the stack of the waiting coroutine. Compiled code keeps them itself, and only
 * tells by 1 or 0 whether there are any. */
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

/* The latest call of `ask` or `ask_all`, to which a redraw goes back. See redraw.h. */
typedef struct {
    int32_t number;        /* from 1; always 0 in a script without a redraw */
    int32_t stops, events; /* before it; the second in bytes */
    int32_t redrawn_seat;  /* from 1, while its redraw is still to be made */
} po_lua_asking;

/* A stop is a call of `ask` or `position`, or a rest before a draw: the places where a game can be
 * saved. */
typedef struct {
    int32_t stops;
    int32_t position_stop; /* that wrote the position; for a live state, which of the `occasions` */
    int32_t is_resting;    /* before a draw */
    po_lua_asking asking;
} po_lua_bookmark;

typedef enum { PO_LUA_OVER, PO_LUA_ASKING, PO_LUA_RESTING } po_lua_pause;

typedef struct {
    po_sandbox sandbox; /* first; its `batch` is NULL during a replay, which changes no column */
    const po_lua_rules *rules;
    po_batch *batch;
    po_lua_pause pause;
    po_lua_question question;
    po_lua_offer offer; /* if the question's decision needs one */
    int asked, round, tick, slot;
    uint16_t steps[PO_MAX_DECISIONS][PO_MAX_SEATS];
    int8_t roles[PO_MAX_SEATS]; /* -1 for none */

    po_lua_buffer events; /* an int32_t for each draw and each move */
    size_t replayed;      /* bytes of them */
    po_lua_bookmark now, goal;
    bool has_redraw, is_redrawing;
    bool asks_again; /* the question at `goal` has no answer yet; see engine/state/guided.c */
    bool is_sealed;  /* the question is one of `ask_all` */

    bool keyed;             /* positions are written down */
    po_lua_buffer position; /* and after it the question */
    size_t position_size, position_events;
    /* See live.h. */
    struct po_live_writer *writer;
    int occasions;
    bool has_drawn;

    GHashTable *rolls; /* the po_roll_odds of dice that were enumerated, by their text */

    /* Which of the two stands at `now`. After a restore neither does, until that is needed. */
    enum { PO_LUA_NEITHER, PO_LUA_INTERPRETER, PO_LUA_NATIVE } held_by;
    struct {
        struct rt_game *game;
        bool is_refused, needs_general_code;
    } native;
    po_unit_usage usage;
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

static inline const po_lua_decision *po_lua_decision_asked(const po_lua_match *match) {
    return match->rules->decisions.items[match->question.decision];
}

static inline bool po_lua_merges_itself(const po_lua_match *match) {
    return po_has_live_state(match->rules->source->program);
}

/* match.c: what the interpreter and compiled code do alike. It raises no errors. */

/* Back to the start, to go through the history as far as `goal`. */
void po_lua_match_rewind(po_lua_match *match, po_lua_bookmark goal);
void po_lua_set_table(po_lua_match *match);
static inline void po_lua_clear_steps(po_lua_match *match) {
    memset(match->steps[0], 0, sizeof match->steps[0]);
    for (int decision = match->rules->decisions.count; decision-- > 1;)
        memset(match->steps[decision], 0, sizeof match->steps[decision]);
}

/* These two are false after the last tick. The second also moves the engine's dice on. */
static inline bool po_lua_count_tick(po_lua_match *match) {
    if (match->tick == UINT16_MAX) return false;
    match->tick++;
    match->slot = 0;
    po_lua_clear_steps(match);
    return true;
}

bool po_lua_next_tick(po_lua_match *match);
/* Gives what is wrong, or NULL. */
const char *po_lua_add_event(po_lua_match *match, int32_t event);

static inline bool po_lua_next_event(po_lua_match *match, int32_t *event) {
    if (match->replayed + sizeof *event > match->events.size) return false;
    memcpy(event, match->events.bytes + match->replayed, sizeof *event);
    match->replayed += sizeof *event;
    return true;
}

/* Counts a stop. True while a replay has further to go. */
static inline bool po_lua_passes_stop(po_lua_match *match) {
    return ++match->now.stops < match->goal.stops;
}

typedef struct {
    bool is_written, pauses;
} po_lua_position_call;

/* Games merge at their decisions. A loop without one rests at its position instead, so that it can
 * merge too. */
static inline po_lua_position_call po_lua_count_position(po_lua_match *match) {
    if (po_lua_merges_itself(match)) return (po_lua_position_call){0};
    const bool live = po_lua_is_live(match), passes = po_lua_passes_stop(match),
               unasked =
                   match->now.position_stop && match->now.position_stop == match->now.stops - 1;
    match->now.position_stop = match->now.stops;
    match->position_events = live ? match->events.size : match->replayed;
    return (po_lua_position_call){match->keyed &&
                                      (live || match->now.stops == match->goal.position_stop),
                                  live ? unasked && match->keyed : !passes};
}

/* Adds to a counter, or records a metric. If that would leave its range, `value` is what it would
 * be. */
typedef enum { PO_LUA_MEASURED, PO_LUA_NOT_WHOLE, PO_LUA_OUT_OF_RANGE } po_lua_measuring;
po_lua_measuring po_lua_measure(po_lua_match *match, const po_lua_metric *own, int seat,
                                double *value);
void po_lua_own(po_lua_match *match, int seat, int thing);
/* Gives the role that forbids it, or NULL. */
const po_lua_role *po_lua_cast(po_lua_match *match, int seat, int role);
int po_lua_seats_in_role(const po_lua_match *match, int role);
/* Ends the game. `winners` has a bit for each, or is -1 for a result that names no seats. Gives
 * what is wrong with the result, or NULL. */
const char *po_lua_conclude(po_lua_match *match, int winners, bool capped, bool is_truth);

/* events.c: each gives what is wrong, or NULL. */

/* A number below n, in proportion to `weights` unless that is NULL. */
const char *po_lua_draw_event(po_lua_match *match, uint32_t n, const double *weights,
                              uint32_t *outcome);
/* Other dice are drawn one by one. */
static inline bool po_lua_is_roll_event(const po_roll_spec *roll) {
    return (roll->dice > 1 ||
            (roll->dice == 1 && !(roll->term_count == 1 && roll->terms->is_plain))) &&
           roll->reach <= 1 << 20;
}
const char *po_lua_roll_event(po_lua_match *match, const char *text, const po_roll_spec *roll,
                              int64_t *sum);
const char *po_lua_pool_event(po_lua_match *match, const po_roll_spec *roll, po_dice_pool *pool);
/* In a history: a die that was rolled again took a slot. It is no part of a key. */
#define PO_LUA_EXTRA_SLOT INT32_MIN

/* Places count from 0. Equal cards are the very same value, and not a real or a huge integer. */
typedef struct {
    void *pile;
    uint32_t count;
    bool (*are_equal)(void *pile, uint32_t a, uint32_t b);
    bool is_unordered; /* any equal card will do, and not only a neighbour */
} po_lua_cards;

/* Gives the first of the cards that are like the one drawn. Only while positions are `keyed`. */
const char *po_lua_card_event(po_lua_match *match, const po_lua_cards *cards, const double *weights,
                              uint32_t *place);

/* verbs.c: what a script does in `play`. */
extern const luaL_Reg po_lua_verbs[];
/* The coroutine's body: one whole game. */
int po_lua_play(lua_State *lua);
po_lua_match *po_lua_match_in_play(lua_State *lua, const char *function);

/* questions.c */
int po_lua_ask(lua_State *lua);
int po_lua_ask_all(lua_State *lua);

/* history.c */
/* NULL unless it is a game's rules that are running. */
po_lua_match *po_lua_match_drawing(lua_State *lua);
uint32_t po_lua_match_draw(lua_State *lua, uint32_t n, const double *weights);
void po_lua_new_tick(lua_State *lua);
void po_lua_note_event(lua_State *lua, int32_t event);
int32_t po_lua_recall_event(lua_State *lua);

/* Ties the match to its batch. A new game loses its history. */
void po_lua_match_attach(po_lua_match *match, po_batch *batch, bool is_new);
/* These two bring the match to `now`: in the coroutine, or in compiled code if they can. A failure
 * is the stage's. */
bool po_lua_match_interpret(po_lua_match *match);
bool po_lua_match_arrive(po_lua_match *match);
size_t po_lua_match_key(const void *rules, const po_batch *batch, uint8_t *key, size_t capacity);
size_t po_lua_match_save(const po_batch *batch, uint8_t *saved, size_t capacity);
po_status po_lua_match_restore(const void *rules, po_batch *batch, const uint8_t *saved,
                               size_t size, po_error *error);

/* position.c */

/* In a key, each value begins with one of these and a number. */
enum { PO_LUA_TAG_OTHER, PO_LUA_TAG_WHOLE, PO_LUA_TAG_TEXT, PO_LUA_TAG_TABLE, PO_LUA_TAG_BITS = 2 };
enum { PO_LUA_NIL, PO_LUA_FALSE, PO_LUA_TRUE, PO_LUA_REAL, PO_LUA_HUGE };

/* These are false if the key gets too long. Tag and number share a byte while the number is small,
 * as there may be millions of keys. */
static inline bool po_lua_key_tagged(po_lua_buffer *key, unsigned tag, uint64_t number) {
    for (number = number << PO_LUA_TAG_BITS | tag; number > 0x7F; number >>= 7)
        if (!po_lua_append(key, &(uint8_t){(uint8_t)(number | 0x80)}, 1)) return false;
    return po_lua_append(key, &(uint8_t){(uint8_t)number}, 1);
}

bool po_lua_key_integer(po_lua_buffer *key, int64_t integer);
bool po_lua_key_real(po_lua_buffer *key, double real);
bool po_lua_key_end_position(po_lua_match *match);
bool po_lua_key_begin_question(po_lua_match *match);

void po_lua_write_value(lua_State *lua, int value);
int po_lua_position(lua_State *lua);
/* The moves follow the view on the stack. */
void po_lua_write_question(lua_State *lua, int view);
char *po_lua_describe_view(const po_batch *batch);
char *po_lua_describe_move(const po_batch *batch, int place);

typedef struct {
    int started;
} po_lua_cursor;

/* game.c */
/* Pops a value into a column. False if none can hold it. */
bool po_lua_pop_number(lua_State *lua, po_wide *column);
/* NULL unless the batch plays a script. */
po_lua_match *po_lua_match_on(const po_game *game, const po_batch *batch);

#endif
