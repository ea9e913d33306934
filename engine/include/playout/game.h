/* A game is a state machine over a batch of games, one to a lane.
 *
 * All lanes share one cursor (phase, round, whose turn), and masks tell which of them take part.
 * A lane must play the same whatever its neighbours do. One that is not `playing` must be asked
 * nothing and keep its metrics; it may be all zeros. */
#ifndef PLAYOUT_GAME_H
#define PLAYOUT_GAME_H

#include <playout/dice.h>
#include <playout/parameters.h>
#include <playout/schema.h>

enum { PO_CURSOR_BYTES = 64 };

typedef struct {
    int vectors;
    void *state;      /* the game's struct of columns */
    void *cursor;     /* its struct of ints, at most PO_CURSOR_BYTES; all 0 at the start */
    po_mask *playing; /* clear a lane when its game is over */
    po_wide *winners; /* a bit for each seat that won */
    po_mask *capped;  /* stopped by a limit that the rulebook does not have */
    po_dice *dice;
    void *worker; /* from `open` */
    bool watched; /* standings are wanted */
    bool narrated;
    /* Bits for the rules to note what is true of every lane, so that they can skip work. They are
     * no part of a position: the engine clears them whenever it fills or moves lanes. */
    unsigned shortcuts;
} po_batch;

typedef enum {
    PO_ASK, /* a decision is due; `ask` tells which */
    /* Finished games may leave and lanes may move. Where the cursor is the same as at the first
     * lap, new games that have reached their first lap take the free lanes. */
    PO_LAP,
    PO_DONE,    /* every game is over */
    PO_STOPPED, /* from po_stop */
} po_step;

typedef struct {
    int decision;
    const po_mask *who;
    int seat;             /* the seat that decides, */
    const po_wide *seats; /* unless this gives one for each lane */
    int role, round;      /* for the counts of choices; 0 where they do not apply */
    /* Numbers the askings of one decision to one seat within a tick. It addresses the seat's own
     * dice, so it must not depend on other lanes, and is best kept dense. */
    int step;
    po_column *move; /* where the answer goes: a column for each field */
    /* By observation. Show only what the seat may know; leave NULL what does not apply. */
    const po_wide *seen[PO_MAX_OBSERVATIONS];
    int facts[PO_MAX_OBSERVATIONS];
} po_ask;

/* The legal values of one field: its declared range, narrowed by whichever columns are given. A
 * field with over 16 labels has a column of `options` for each 16, side by side. */
typedef struct {
    const po_wide *low, *high;
    const po_wide *options; /* instead of those: a bit for each legal value, from 0 to 15 */
    const char *rule;       /* quoted when a move breaks it */
} po_domain;

typedef struct po_form po_form;
typedef struct po_page po_page;

/* Afterwards ask->move[field] is within the domain, and 0 in the lanes that were not asked. */
PO_API void po_allow(po_form *form, int field, const po_domain *domain);

typedef struct po_game {
    size_t size; /* sizeof(po_game): later versions only append */
    const char *name, *help;
    int version; /* raise it when the same seed and index would give another game */
    const po_parameter *parameters;

    /* Fills `rules` (zeroed, `rules_size` bytes) and the schema. The rules are shared by all
     * threads and instruction sets, so they hold no wide types. */
    size_t rules_size;
    po_status (*configure)(void *rules, const po_values *values, po_schema *schema,
                           po_error *error);

    /* Applies the answer, if one was due, and plays on. The first call sets the game up. */
    po_step (*advance)(const void *rules, po_batch *batch);
    /* Describes the decision that is due, from the cursor and the declared columns alone. */
    void (*ask)(const void *rules, po_batch *batch, po_ask *ask);
    /* Calls po_allow for each field in use; a field that it skips holds no answer. A domain may
     * depend on earlier fields and on what the seat knows, and is never empty in an asked lane.
     * This one function checks moves, makes random ones and lists them. */
    void (*legal)(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);

    /* All that follows is optional. */

    /* For a game with something hidden: while `seat` is being asked, replaces all that it cannot
     * know by a fresh draw that fits what it can. For a sealed decision it also turns the cursor
     * back to the first seat, so that the others decide anew. All lanes hold the same position.
     * Later draws are fresh anyway. */
    void (*redraw)(const void *rules, po_batch *batch, int seat);
    /* One lane, at a decision: writes up to `capacity` bytes that are equal only for positions with
     * the same future, and returns how many it needs. By default, cursor and position columns. */
    size_t (*key)(const void *rules, const po_batch *batch, uint8_t *key, size_t capacity);
    void (*release)(void *rules);
    /* For state outside the columns, which makes the game play one lane at a time. */
    po_status (*open)(const void *rules, void **worker, po_error *error);
    void (*close)(void *worker);
    size_t (*save)(const po_batch *batch, uint8_t *saved, size_t capacity);
    po_status (*restore)(const void *rules, po_batch *batch, const uint8_t *saved, size_t size,
                         po_error *error);
    /* The default number of games is divided by this, or by an agent's if that is greater. */
    int slowness;
    /* One lane: writes what `ask` shows in words, for a person who plays. See narration.h. */
    void (*show)(const void *rules, const po_ask *ask, po_page *page);
} po_game;

/* The column of ticks, to be changed at once. A tick (0 at the start, below 65536) is part of every
 * draw's address. Count something that belongs to the game, like fights or rounds. */
PO_API po_wide *po_retick(po_batch *batch);

/* Reports the declared standing columns for the lanes in `who`. Needed only when `watched`. */
PO_API void po_round_ends(po_batch *batch, const po_mask *who);

/* Stops the run, as when a quantity is about to overflow. Return its result from `advance`. */
PO_API po_step po_stop(po_batch *batch, const po_mask *where, const char *format, ...)
    PO_PRINTF(3, 4);

PO_API void po_tell(po_batch *batch, const char *format, ...) PO_PRINTF(2, 3);

/* One line of narration, if `mask` holds. It is compiled only for one lane, so x[0] is the value.
 */
#define PO_NARRATED(batch) (PO_LANES == 1 && (batch)->narrated)
#define PO_TELL(batch, mask, ...)                                            \
    do {                                                                     \
        if (PO_NARRATED(batch) && po_any(mask)) po_tell(batch, __VA_ARGS__); \
    } while (0)

#endif
