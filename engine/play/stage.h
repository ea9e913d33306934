/* A stage holds one batch of games and their agents, and moves them one step at a time. Players and
 * states (engine/state) drive the rules through it. It belongs to one thread. */
#ifndef ENGINE_PLAY_STAGE_H
#define ENGINE_PLAY_STAGE_H

#include "engine/scenario.h"
#include "engine/tally/tally.h"
#include <stdatomic.h>

/* A lane is too narrow for a game's index. So a stage's games all lie in one page of indices, and
 * a lane holds the offset within it, its ticket. */
enum { PO_PAGE_GAMES = 32768 };

typedef struct po_stage po_stage;

/* Replaces chance on a one-lane stage. `odds` is NULL for n equal outcomes; n is at least 2. */
typedef struct {
    int (*choose)(void *context, const po_address *address, int n, const double *odds);
    void *context;
} po_dice_override;

typedef enum { PO_AGENT_ANSWERS, PO_ANSWERED, PO_ABANDONED } po_answering;

/* Follows the decisions of a narrated game, and may make them. */
typedef struct {
    /* Before a script's question: each entry of its view with `place` 0, in brief and in full, and
     * then each move of its own list by its place. */
    void (*show)(void *context, int place, const char *brief, const char *full);
    po_answering (*decide)(void *context, const po_turn *turn);
    void (*decided)(void *context, const po_turn *turn); /* may be NULL */
} po_attendant;

typedef struct {
    void (*tell)(void *context, const char *line);
    void *context;
    const po_attendant *attendant; /* may be NULL */
    unsigned listeners; /* seats: unless 0, it is told and shown only what one of them may know */
    unsigned audience;  /* from po_set_audience */
    bool is_agent_speaking;
} po_narrator;

/* One stream of draws, with the blocks that it has made so far. */
struct po_dice {
    po_stage *stage;
    int stream, decision;
    const void *seats; /* if given, each lane uses its own seat's stream */
    int first_slot, slots;
    int blocks;
    unsigned last_pair; /* half the first slot of a last block that has no more than two, or ~0 */
    void *columns;
    uint64_t *tags;
};

/* Who led after each round, as a seat counted from 1, or 0 for a tie. */
typedef struct {
    uint8_t leader[PO_MAX_ROUNDS];
    uint8_t rounds, latest, changes;
} po_lead_log;

/* A strategy on this stage. Seats share it, unless it keeps notes. */
typedef struct {
    const po_strategy *strategy;
    const po_agent *agent;
    unsigned seats;
    void *notes, *worker;
} po_seated_agent;

/* The engine's columns come first, then the notes, then the game's state. */
enum {
    PO_COLUMN_PLAYING,
    PO_COLUMN_WINNERS,
    PO_COLUMN_CAPPED,
    PO_COLUMN_TICK,
    PO_COLUMN_TICKET,
    PO_ENGINE_COLUMNS
};

/* For the benchmark: how many lanes were asked, of how many that the vectors had. */
typedef struct {
    uint64_t decisions, lanes;
} po_meter;

/* Follows a one-lane stage whose games repeat a run's, and count for nothing themselves. */
typedef struct {
    void (*round_ends)(po_stage *stage, void *context); /* in place of `leads` */
    void (*decided)(po_stage *stage, void *context);
    void (*restarts)(po_stage *stage, void *context); /* the game in hand is played again */
    void *context;
} po_stage_observer;

struct po_stage {
    po_batch batch; /* first, so that the public functions can find the stage */
    const po_scenario *scenario;
    const po_game *game;
    const po_kernels *kernels;
    po_isa isa;
    int capacity, lanes;
    _Alignas(8) unsigned char cursor[PO_CURSOR_BYTES];
    po_ask ask;
    bool
        playing_lap; /* nobody is waiting for a PO_ASK, so a game may call po_stage_decide itself */
    int64_t fields_decided; /* a measure of the work done, for anyone to reset */

    /* Set these as needed. */
    po_key key;
    uint64_t page;
    bool imagined;
    const po_stage_observer *observer;
    po_dice_override dice_override;
    po_narrator narrator;
    uint64_t *choices; /* a tally's, to count into */
    po_meter *meter;
    const atomic_bool *abandon; /* once it is set, the next decision fails */
    bool shows_views;           /* `ask` must fill in the observations, whichever agent is asked */

    /* An agent that has lost its notes may then have the player start its game anew, once. */
    bool may_play_again, must_play_again;

    /* Set by a game whose views hold more than numbers. It gives the view as text, for g_free. */
    char *(*describe_view)(const po_batch *batch);
    /* Likewise, where a move is a place in the game's own list: what stands there. Else NULL. */
    char *(*describe_move)(const po_batch *batch, int place);
    const struct po_view_reader *view_reader; /* likewise, to walk through the view */

    /* After PO_STOPPED or a failed decision: the cause, and the game if it is known. */
    bool failed, failed_game_known;
    uint64_t failed_game;
    po_error error;

    po_seated_agent seated[PO_MAX_SEATS];
    int seated_count, seated_at[PO_MAX_SEATS]; /* by seat, an index into `seated` */

    void *columns;
    int state_column; /* where the game's begin */
    int *kept;        /* the columns that travel with a lane, rising */
    void **kept_columns;
    int kept_count;
    po_lead_log *leads;

    uint64_t epoch; /* rises whenever cached draws go stale */
    po_dice rules_dice, seat_dice[PO_MAX_SEATS], mixed_dice;
    void *mixed_seats; /* the seats that mixed_dice's blocks were made for */
    void *agent_who, *agent_move;
    void *memory;
};

/* `seats` has a strategy for each seat; NULL takes the scenario's. The stage uses `isa` if it can.
 */
po_status po_stage_create(const po_scenario *scenario, po_strategy *const *seats, po_isa isa,
                          po_stage **stage, po_error *error);
void po_stage_free(po_stage *stage);

static inline void *po_stage_column(const po_stage *stage, int column) {
    return po_column_at(stage->kernels, stage->columns, column);
}

static inline void *po_stage_outcome(const po_stage *stage, int outcome) {
    int column =
        outcome < PO_FIRST_METRIC
            ? PO_COLUMN_WINNERS + outcome
            : stage->state_column + stage->scenario->schema.outcomes[outcome].metric.column;
    return po_stage_column(stage, column);
}

/* New games with consecutive tickets, which the caller may overwrite before the first step. */
void po_stage_start(po_stage *stage, int first_ticket, int lanes);

/* Plays on until some lane must decide (and fills in `ask`), a lap ends, or all is over. */
po_step po_stage_advance(po_stage *stage);
/* Fills in `ask` again, for a position that was put in place by hand. */
void po_stage_ask(po_stage *stage);
/* Lets the agents answer, then checks and counts their moves. False on failure. */
bool po_stage_decide(po_stage *stage);
/* Steps and decides until the next PO_LAP, PO_DONE or PO_STOPPED. */
po_step po_stage_play_lap(po_stage *stage);

/* Keeps the first failure. `lane` is -1 if no one game is to blame. */
void po_stage_fail(po_stage *stage, int lane, const char *format, ...) PO_PRINTF(3, 4);

/* Visits the fields of the pending decision. `visit` must leave a legal value in each asked lane of
 * `move`. Copy this struct into the start of a larger one to carry more. */
struct po_form {
    void (*visit)(po_form *form, int field, const po_field *declared, const po_domain *domain,
                  void *move);
    po_stage *stage;
    const po_ask *ask;
};

void po_stage_walk(po_stage *stage, const po_ask *ask, po_form *form);

/* Keeps only the selected lanes, in their order. */
void po_stage_keep(po_stage *stage, const po_selection *selection);
/* Moves the last lanes of one stage to the end of another, of the same scenario and instruction
 * set. */
void po_stage_transfer(po_stage *to, po_stage *from, int count);
/* Sets the number of lanes in use, and clears the rest of the last vector. */
void po_stage_resize(po_stage *stage, int lanes);

/* Points a seat's dice, or with `ask->seats` every lane's own, at the pending decision. */
po_dice *po_stage_seat_dice(po_stage *stage, const po_seated_agent *seated);

/* Adds the finished game in `lane` to the counts of who led and who won. */
void po_stage_count_leads(const po_stage *stage, int lane, po_leads *leads);

#endif
