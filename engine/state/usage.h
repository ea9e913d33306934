/* How the named moves are used, from a run's first games, played again one by one. */
#ifndef ENGINE_STATE_USAGE_H
#define ENGINE_STATE_USAGE_H

#include "engine/scenario.h"
#include <glib.h>

/* A game is cut into this many parts, each with as many decisions. */
enum { PO_GAME_PARTS = 5 };

typedef struct {
    uint64_t offered, taken; /* beside some other move */
    uint64_t forced;
    uint64_t offers_squared; /* the sum over games, since those of one game are not independent */
    uint64_t seats;          /* a bit for each that was offered it */
    uint64_t offered_in[PO_GAME_PARTS], taken_in[PO_GAME_PARTS];
    /* Sums over the times that it was taken: the round from 0, and millionths of the game. */
    uint64_t rounds, progress;
    uint64_t uses_squared; /* the sum over games, of the times that it was taken or forced */
} po_move_counts;

typedef struct {
    char *choice, *move; /* see engine/move_names.h */
    bool is_listed;
    po_move_counts counts;
} po_move_usage;

enum { PO_MOST_OPTIONS_COUNTED = 100 };

typedef struct {
    GArray *moves;     /* of po_move_usage: those declared, and then those that a script listed */
    GArray *decisions; /* of uint64_t, for each game: how many had more than one legal move */
    /* How many fields had that many legal values. The last holds all that had more. */
    uint64_t options[PO_MOST_OPTIONS_COUNTED + 1];
    uint64_t unnamed; /* a bit for each decision that offered a move without a name */
} po_usage;

po_usage *po_usage_new(void);
void po_usage_free(po_usage *usage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_usage, po_usage_free)

/* Fills a new usage from `games` games, or fewer if they are long. `seats` has a bit for each seat
 * that counts, and `watch` gets the games so far. */
po_status po_usage_play(const po_scenario *scenario, uint64_t seed, uint64_t games, unsigned seats,
                        po_watch watch, po_usage *usage, po_error *error);

/* As a new GArray of uint64_t, and back. Damaged words give a damaged usage, but no crash. */
GArray *po_usage_write(const po_usage *usage);
po_usage *po_usage_read(const GArray *words);

#endif
