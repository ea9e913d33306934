/* One game as a state that can be stepped, saved and searched, whatever the game is written in.
 * Solvers and searching agents use the rules only through this. A state belongs to one thread.
 *
 * A move is a row of po_move_width numbers: one for each field of the decision, and 0 for a field
 * that is not in use. After PO_BAD_INPUT a state is as it was, unless the call says otherwise.
 * After PO_FAILED, reset or restore it. */
#ifndef ENGINE_STATE_STATE_H
#define ENGINE_STATE_STATE_H

#include "engine/goal.h"
#include "engine/list.h"
#include "engine/scenario.h"
#include "engine/state/fingerprint.h"
#include "engine/tally/outcomes.h"
#include <glib.h>

/* Whose turn it is, if not a seat's. The first two are pauses, which only po_state_reset and
 * po_state_successors stop at. */
enum { PO_AT_START = -1, PO_AT_LAP = -2, PO_AT_END = -3, PO_AT_CHANCE = -4 };

typedef struct {
    int turn; /* a seat, counted from 0, or one of the above */
    /* The rest is private. */
    int lane;
    struct po_stage *stage;
    struct po_stepper *stepper; /* NULL in a state that an agent has borrowed */
} po_state;

typedef struct {
    po_strategy *const *agents; /* one for each seat; NULL takes the scenario's */
    bool explicit_chance;       /* each of the rules' draws is a turn; else the dice make it */
    bool recall;                /* keep what each seat saw and did, for its information key */
} po_state_options;

/* ---- Making states ---- */

/* Refuses a game that cannot go back to a position. `purpose` is as in "so it cannot ...". */
po_status po_require_snapshots(const po_scenario *scenario, const char *purpose, po_error *error);

/* Refuses a game in which an agent of that name cannot imagine games without seeing too much. */
po_status po_require_imagining(const po_scenario *scenario, const char *agent, po_error *error);

/* As a script does to go back to a position, so that a longer history costs more. */
static inline bool po_replays_history(const po_scenario *scenario) {
    return scenario->library->replays_history;
}

/* It is at PO_AT_START, with seed 0. The scenario and the agents must outlive it. */
po_status po_state_create(const po_scenario *scenario, po_state_options options, po_state **state,
                          po_error *error);
void po_state_free(po_state *state);
void po_state_reset(po_state *state);
/* From now on the rules and the agents roll the dice of that game of a run with that seed. */
void po_state_seed(po_state *state, uint64_t seed, uint64_t game);

/* For an agent: borrows each game that it is asked in. Zero `state` first; false after the last.
 * A borrowed state can be looked at and answered, but not stepped or saved. */
bool po_turn_next_state(const po_turn *turn, po_state *state);
void po_turn_answer(const po_turn *turn, const po_state *state, const int32_t *move);
/* A number below `count` from a slot that the agent has declared, which exact answers can follow.
 * `odds` add up to 1, or are NULL for even ones. */
int po_turn_draw(const po_turn *turn, const po_state *state, int slot, int count,
                 const double *odds);

/* A seed for imagined games, from the first slots of an agent that is asked on one lane. */
enum { PO_SEED_DRAWS = 2 };
uint64_t po_turn_seed(const po_turn *turn);

/* A state without its dice, as `size` bytes that may be moved. Any state of the same scenario and
 * options can restore it. */
typedef struct {
    uint32_t size; /* a multiple of 8 */
    int turn;
    /* The rest is private. The columns follow, then what the game saved, then recall and draws. */
    uint32_t game_size;
    int paused_at;
    _Alignas(8) unsigned char cursor[PO_CURSOR_BYTES];
} po_snapshot;

/* These two append a snapshot to `to`. */
po_status po_state_save(const po_state *state, po_bytes *to, po_error *error);
po_status po_snapshot_copy(const po_snapshot *snapshot, po_bytes *to, po_error *error);
po_status po_state_restore(po_state *state, const po_snapshot *snapshot, po_error *error);

static inline const po_snapshot *po_snapshot_at(const po_bytes *bytes, size_t offset) {
    return (const void *)(bytes->at + offset);
}

/* ---- Stepping: each step plays on to the next seat's turn, chance's turn or the end ---- */

/* Leaves a pause. */
po_status po_state_play_on(po_state *state, po_error *error);
/* Lets the agents play a new game to its end, and writes every outcome as from po_outcome_value. */
po_status po_state_play_game(po_state *state, int32_t *outcomes, po_error *error);
/* Both refuse an illegal move. The first only looks, and needs a seat's turn. */
po_status po_move_check(const po_state *state, const int32_t *move, po_error *error);
po_status po_state_apply(po_state *state, const int32_t *move, po_error *error);

/* Chance's outcomes are numbered from 0. Some may have the probability 0, and are refused. */
int po_state_chance_outcomes(const po_state *state);
double po_state_chance_probability(const po_state *state, int outcome);
po_status po_state_apply_chance(po_state *state, int outcome, po_error *error);

/* ---- At a seat's turn ---- */

typedef PO_LIST(int32_t) po_move_list;

static inline size_t po_move_width(const po_schema *schema) {
    return schema->most_fields > 0 ? (size_t)schema->most_fields : 1;
}

size_t po_state_move_width(const po_state *state);

/* Replaces `moves` by the first `most` + 1 legal moves in rising order, so more than `most` means
 * that the list is not complete. It is empty if no seat is to move. */
po_status po_state_legal_moves(const po_state *state, size_t most, po_move_list *moves,
                               po_error *error);
/* The same with the banned moves, which information keys do not leave out either. */
po_status po_state_moves_before_bans(const po_state *state, size_t most, po_move_list *moves,
                                     po_error *error);

typedef struct {
    int field;         /* -1 if the move is complete */
    int32_t low, high; /* the least and the greatest legal value */
    po_move_list only; /* the legal ones, rising; empty means all in between */
} po_field_values;

/* For choosing a move field by field, in the game's order: tells which field is next and what it
 * may hold, once `move` has values for the `chosen` fields that this named before. Every legal
 * value leads to a legal move. Zero `move` and `next` first, and in the end free `next->only.at`.
 */
po_status po_state_next_field(const po_state *state, const int32_t *move, int chosen,
                              po_field_values *next, po_error *error);
/* For where there are too many to list: gives one field of a legal move, chosen by `random`,
 * another legal value. Later fields change as little as it takes to stay legal. */
void po_state_vary_move(const po_state *state, uint64_t random, int32_t *move);
/* The move that the seat's agent chooses. It is not applied, but the agent keeps its notes. */
po_status po_state_agent_move(po_state *state, int32_t *move, po_error *error);

int po_state_decision(const po_state *state);
int po_state_role(const po_state *state);

/* One number of the seat's view, with a mask as 0 or 1. `index` is 0 unless it is in a list. */
#define PO_NOT_SHOWN INT32_MIN
int32_t po_state_observe(const po_state *state, int observation, int index);
/* Appends the whole view, with a script's texts, tables and own list of moves: {card=1, bets="p"}
 */
po_status po_state_describe_view(const po_state *state, GString *text, po_error *error);
/* Where a move is only a place in a script's own list: what stands there, as text to g_free. NULL
 * for any other move. */
char *po_state_listed_move(const po_state *state, int32_t place);
/* A bit for each observation that only lists the legal values of some field of this move. */
uint64_t po_state_option_observations(const po_state *state, const int32_t *move);

/* ---- Keys ---- */

/* Equal for two states if the seat cannot tell them apart. It covers each decision of the seat so
 * far, the present one included: its view, its legal moves and its answer. Needs `recall`. */
po_status po_state_information_key(const po_state *state, int seat, po_fingerprint *key,
                                   po_error *error);

/* The same key for an agent, which keeps its seat's recall in its first notes, and so must remember
 * every move that it makes. Policy files hold these keys, so they may never change. */
enum { PO_RECALL_NOTES = 6 };
po_status po_turn_information_key(const po_turn *turn, const po_state *state, po_fingerprint *key);
void po_turn_remember(const po_turn *turn, const po_state *state, po_fingerprint key,
                      const int32_t *move);

/* How much of a game's past goes into a position key, besides what its future depends on. */
typedef enum {
    PO_FUTURE_ONLY,
    PO_WITH_LEDGER, /* all that may end up in a metric which is not additive */
    PO_WITH_SUMS,   /* and the additive metrics */
} po_detail;

/* Whether games with equal keys of that detail agree in this outcome. */
bool po_detail_keeps(const po_scenario *scenario, po_detail detail, int outcome);

/* What goes into a position key. Set the first three, call po_key_plan_prepare, and in the end
 * g_free `words`. */
typedef struct {
    po_detail detail;
    bool without_laps; /* the count of laps is left out */
    bool notes;        /* the agents' notes count too */
    struct po_key_word *words;
    size_t word_count;
} po_key_plan;

void po_key_plan_prepare(po_key_plan *plan, const po_scenario *scenario);
/* Equal for two states with the same future. */
po_status po_state_key(const po_state *state, const po_key_plan *plan, po_fingerprint *key,
                       po_error *error);
/* Sets a saved count of laps back to the first lap, far from the limit. */
void po_snapshot_forget_laps(po_snapshot *snapshot, const po_state *like);

/* ---- Results ---- */

/* What an ended game is worth to a seat, with more being better: its share of the win from 0 to 1,
 * or the goal's metric, negated to minimize. A metric that was not recorded counts as 0. */
double po_state_payoff(const po_state *state, po_goal goal, int seat);

/* One outcome so far, as from po_outcome_value. */
int32_t po_state_outcome(const po_state *state, int outcome);

/* Writes the listed outcomes so far, as from po_outcome_value. `like` could restore the snapshot.
 */
void po_snapshot_outcomes(const po_snapshot *snapshot, const po_state *like, const int *outcomes,
                          size_t count, int32_t *values);
/* Writes how much the listed metrics rose between two snapshots. False if none changed. */
bool po_snapshot_gains(const po_snapshot *from, const po_snapshot *to, const po_state *like,
                       const int *outcomes, size_t count, int32_t *gains);

/* ---- All successors at once: much faster than a turn for each draw ---- */

typedef struct po_successors {
    unsigned free_seats; /* these try every legal move; the others follow their agents */
    /* Gets each successor, which it may only look at. Those of one move come together. */
    po_status (*visit)(struct po_successors *walk, const po_state *state, po_error *error);

    /* For `visit`. */
    const int32_t *move; /* NULL from a pause, and for an agent's move without `recall` */
    double probability;  /* of the agent's draws and the rules' */

    bool too_many; /* it was refused for their number; the message is then only a reason */
} po_successors;

/* Visits every way in which play can go from a saved decision or pause to the next decision, pause
 * or end. Afterwards `state` may be anywhere. */
po_status po_state_successors(po_state *state, const po_snapshot *from, po_successors *walk,
                              po_error *error);

/* ---- Many imagined games at once from one state, each with its own redraw ---- */

typedef struct po_rollouts po_rollouts;

enum { PO_MOST_ROLLOUTS = 32768 }; /* for one move in one call */

/* `base` plays every seat, and must outlive the result. No score depends on `isa`. */
po_status po_rollouts_create(po_strategy *base, po_goal goal, po_isa isa, po_rollouts **rollouts,
                             po_error *error);
void po_rollouts_free(po_rollouts *rollouts);

/* `from` is at a seat's turn, and must stay there meanwhile. The dice come from `seed` alone. */
po_status po_rollouts_begin(po_rollouts *rollouts, const po_state *from, uint64_t seed,
                            po_error *error);
/* The base agent's move in each of `count` imagined games. */
po_status po_rollouts_base_moves(po_rollouts *rollouts, int count, int32_t *moves, po_error *error);
/* Plays each move to the end in `games` new imagined games, with the same dice for all moves.
 * scores[move * games + game] is the payoff in whole units: PO_WHOLE_WIN, or the metric's steps. */
po_status po_rollouts_play(po_rollouts *rollouts, const int32_t *const *moves, int move_count,
                           int games, double *scores, po_error *error);

#endif
