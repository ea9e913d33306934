/* What the tests of every game need. Each function fails the running test if it cannot do its job.
 *
 * A scenario is written as words: the game, then KEY=VALUE, SEAT:AGENT, :AGENT for the other seats,
 * and +SEAT=THING[@PRICE]. A "~" stands for a space inside a word. */
#ifndef TESTS_SUPPORT_GAMES_H
#define TESTS_SUPPORT_GAMES_H

#include "catalog/catalog.h"
#include "engine/play/play.h"
#include "tests/support/assertions.h"

enum { TEST_SEED = 20240229 };

po_scenario *scenario_from(const char *words_format, ...) PO_PRINTF(1, 2);
void assert_refused(const char *words, const char *part_of_message);

/* Games 0 to games - 1 of a fixed seed. */
po_tally *tally_of(const po_scenario *scenario, uint64_t games);
/* `quantity` is win.SEAT, no_winner, capped or a metric. */
double mean_in(const po_scenario *scenario, const po_tally *tally, const char *quantity);
double mean_of(const char *words, uint64_t games, const char *quantity);
/* Within 4.5 standard errors. */
void assert_mean_is(const char *words, uint64_t games, const char *quantity, double exact);

/* One game with dictated chance, as for a rulebook's example. `draws` lists the results of the
 * rules' draws in order, each counted from 1: "5 7 8". Later draws give 1. `moves` lists answers in
 * the order asked, split by ";", each as FIELD=NUMBER words with other fields at their lowest legal
 * value; "-" and the end of the list leave it to the seat's agent. */
typedef struct {
    char narration[1 << 16];
    po_scenario *scenario;
    po_stage *stage;
} scripted_game;

scripted_game *play_scripted(const char *words, const char *draws, const char *moves);
int scripted_outcome(const scripted_game *game, const char *name); /* also "winners" and "capped" */
void scripted_free(scripted_game *game);

/* The engine's best instruction set and the game's reference give the same winners and outcomes in
 * every game, both on the agents' recorded moves and with the reference's own baseline agents. */
void assert_agrees_with_reference(const char *words, int games);

#endif
