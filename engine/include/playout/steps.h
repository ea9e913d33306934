/* libplayout: games to step, and what their seats see. Seats, decisions, fields and observations
 * count from 0, in the order of po_scenario_describe. Give each text that is returned to po_free.
 */
#ifndef PLAYOUT_STEPS_H
#define PLAYOUT_STEPS_H

#include <playout/playout.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* JSON: the seats, roles, observations, decisions with their fields, and metrics. A move is a row
 * of "width" numbers: one for each field, and 0 for a field that is not in use. */
PO_API char *po_scenario_describe(const po_scenario *scenario);

/* ---- Turns: a row for each of several games, with what the seat to move may know ---- */

typedef struct po_turns po_turns;

enum { PO_CHANCE_MOVES = -1, PO_NOBODY_MOVES = -4 };

/* Writes each row's seat, or one of the above, then each row's decision, then each row's role. */
PO_API void po_turns_seats(const po_turns *turns, int32_t *values);
/* Writes all rows of the observation's first item, then of the next. A row that is not shown it
 * gets INT32_MIN. False if none is. */
PO_API bool po_turns_observe(const po_turns *turns, int observation, int32_t *values);
/* Writes each row's least and greatest legal value of a field and, for the values from 0 to
 * `columns` - 1, whether they are legal. The game's earlier fields hold the legal values nearest to
 * `moves`, which may be NULL. */
PO_API void po_turns_legal(const po_turns *turns, int field, const int64_t *moves, int32_t *bounds,
                           int columns, bool *legal);
/* Both are NULL if no seat is to move in that row. The view includes a script's texts and tables.
 */
PO_API char *po_turns_view(const po_turns *turns, int row);
PO_API char *po_turns_move_name(const po_turns *turns, int row, const int32_t *move);

/* ---- Episodes: games that wait for the caller's moves. They belong to one thread at a time. ----
 */

typedef struct po_episodes po_episodes;

typedef struct {
    size_t size; /* sizeof(po_episodes_options): later versions only append */
    int count;
    unsigned agent_seats; /* a bit for each seat that the scenario's agent plays */
    uint64_t seed;        /* they are games 0, 1, 2... of a run with this seed */
    bool explicit_chance; /* instead, each draw is a turn, and its outcome is the move */
    bool recall;          /* for po_episodes_key */
} po_episodes_options;

/* Close them before their scenario. */
PO_API po_status po_episodes_open(const po_scenario *scenario, const po_episodes_options *options,
                                  po_episodes **episodes, po_error *error);
PO_API void po_episodes_close(po_episodes *episodes);
/* They follow the episodes as those are stepped. */
PO_API const po_turns *po_episodes_turns(const po_episodes *episodes);

/* Makes a move in each game that has not ended. If one is illegal, none is made. After PO_FAILED,
 * restore or close them. */
PO_API po_status po_episodes_apply(po_episodes *episodes, const int64_t *moves, po_error *error);
/* Begins the run's next game in each row that has ended. */
PO_API po_status po_episodes_restart(po_episodes *episodes, po_error *error);
/* For each row, writes every seat's payoff and then every metric. All are 0 until it has ended, and
 * a metric that was not recorded is NaN. */
PO_API void po_episodes_results(const po_episodes *episodes, double *values);

/* Lends the row's legal moves in rising order, until the next call. Refuses more than `most`. */
PO_API po_status po_episodes_moves(po_episodes *episodes, int row, size_t most,
                                   const int32_t **moves, size_t *count, po_error *error);
/* Writes the probabilities of chance's first `capacity` outcomes, and returns how many it has. */
PO_API int po_episodes_chances(const po_episodes *episodes, int row, int capacity, double *chances);
/* Equal for two positions if all that the seat saw and did at its decisions is equal. */
PO_API po_status po_episodes_key(const po_episodes *episodes, int row, int seat, char key[25],
                                 po_error *error);

/* Lends the row's position as bytes, until the next call. Only these episodes can restore them. */
PO_API po_status po_episodes_save(po_episodes *episodes, int row, const void **bytes, size_t *size,
                                  po_error *error);
PO_API po_status po_episodes_restore(po_episodes *episodes, int row, const void *bytes, size_t size,
                                     po_error *error);

#ifdef __cplusplus
}
#endif

#endif
