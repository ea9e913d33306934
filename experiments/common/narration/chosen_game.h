/* One game to narrate: of a stored result or a scenario, by its index or by a condition. */
#ifndef EXPERIMENTS_COMMON_NARRATION_CHOSEN_GAME_H
#define EXPERIMENTS_COMMON_NARRATION_CHOSEN_GAME_H

#include "engine/play/player.h"
#include "runner/context.h"

/* clang-format off */
#define PO_CHOSEN_GAME_OPTIONS                                                                    \
    {"source", PO_TAKES_PATH, "FILE.h5|GAME", "a stored result, or a game as for run",            \
     .bare = true, .required = true},                                                             \
    {"game", PO_TAKES_COUNT, "INDEX", "which game, counted from 0; with --find, where to start"}, \
    {"find", PO_TAKES_TEXT, "CONDITION", "the first game that fits"},                             \
    {"games", PO_TAKES_COUNT, "N", "how far --find looks; default: the file's games, or 1M", 1,   \
     PO_MOST_GAMES}
/* clang-format on */

typedef struct {
    po_scenario *scenario;
    uint64_t seed, index;
    po_inputs *inputs;
    const po_host *host;
} po_chosen_game;

/* Whether an argument is a stored result, and not a game. */
bool po_names_result(const char *source);

/* Zero `game` first, and release it even after a failure. */
po_status po_choose_game(const po_request *request, const po_host *host, po_chosen_game *game,
                         po_error *error);
void po_chosen_game_release(po_chosen_game *game);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_chosen_game, po_chosen_game_release)

/* "Game 7 of pig.lua --agent hold --seed 1", to g_free. */
char *po_chosen_game_heading(const po_chosen_game *game);

/* Plays it from the start. The result is appended to `text`, and set in the object `values`. */
po_status po_narrate_game(const po_chosen_game *game, po_narrator narrator, GString *text,
                          json_t *values, po_error *error);

#endif
