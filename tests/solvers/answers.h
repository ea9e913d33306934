/* What the tests of exact answers share. Each function fails the test if it cannot do its job. */
#ifndef TESTS_SOLVERS_ANSWERS_H
#define TESTS_SOLVERS_ANSWERS_H

#include "solvers/exact.h"
#include "tests/support/games.h"

#define FIGHT "dragonslayer mode=fight "
#define LONE_KNIGHT FIGHT "players=2 knave=false "
#define SMALL_MATCH "dragonslayer players=2 knave=false dice=2/4 points_to_win=2 "
#define WAR "fantos labor_cards=0 "

/* Tests run in this folder, so that no scenario's words depend on where it is. */
int enter_folder(void **state);

po_evaluation *evaluation_of(const po_scenario *scenario);
po_solution *solution_of(const po_scenario *scenario, po_problem problem);

/* `quantity` is win.SEAT or an outcome. */
double exact_mean(const char *words, const char *quantity);

#endif
