/* Scenarios from scripts that are written in the test. The words are as in tests/support/games.h,
 * and may name game.lua and agent.lua, or a file of the source tree. */
#ifndef TESTS_SCRIPTING_SCRIPTS_H
#define TESTS_SCRIPTING_SCRIPTS_H

#include "tests/support/games.h"

typedef struct {
    const char *words; /* "game.lua" if NULL */
    const char *game, *agent;
} scripts;

#define SCRIPTS(...) ((scripts){__VA_ARGS__})

po_scenario *scenario_of(scripts request);
double script_mean(scripts request, uint64_t games, const char *quantity);
uint64_t script_digest(scripts request, uint64_t games, po_isa isa, int threads);
/* `quantity` is win.1 or a metric. */
double script_exactly(scripts request, const char *quantity);

/* Both want the whole message, in which a * stands for anything. */
void assert_script_refused(scripts request, const char *message);
/* The scenario is accepted, but one of its first games fails. */
void assert_script_fails(scripts request, const char *message);

#endif
