/* libplayout: make a scenario, play it, and read estimates. It spells games, settings, agents and
 * quantities as the command line does. Any number of threads may share a scenario or a result. */
#ifndef PLAYOUT_PLAYOUT_H
#define PLAYOUT_PLAYOUT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <playout/estimate.h>
#include <playout/status.h>

/* Of the library that is running, such as "1.2.0". */
PO_API const char *po_version(void);

/* Frees a text that the library has handed over. */
PO_API void po_free(void *text);

/* Each list ends with NULL, and may be left out. */
typedef struct {
    size_t size;                 /* sizeof(po_scenario_words): later versions only append */
    const char *game;            /* a built-in name, or the path of a .lua or .so file */
    const char *const *settings; /* KEY=VALUE, as for --set */
    const char *const *agents;   /* [SEAT=]AGENT, as for --agent */
    const char *const *grants;   /* SEAT=THING[@PRICE], as for --grant */
    const char *payoff;          /* as for --payoff; NULL for the game's own */
} po_scenario_words;

/* A game with its parameters and an agent in each seat. */
typedef struct po_scenario po_scenario;

/* Reads the files that the words name, and keeps no pointer to the words. */
PO_API po_status po_scenario_open(const po_scenario_words *words, po_scenario **scenario,
                                  po_error *error);
PO_API void po_scenario_close(po_scenario *scenario);
PO_API int po_scenario_seats(const po_scenario *scenario);
/* Likely slips in its scripts and tables, from 0; NULL past the last. The scenario owns the text.
 */
PO_API const char *po_scenario_warning(const po_scenario *scenario, int index);

/* The distributions of all outcomes of some games. Free it before its scenario is closed. */
typedef struct po_result po_result;

/* Plays games `first` to `first + count - 1`, on all allowed cores if `threads` is 0. The result
 * depends only on the scenario, the seed and that range. */
PO_API po_status po_play(const po_scenario *scenario, uint64_t seed, uint64_t first, uint64_t count,
                         int threads, po_result **result, po_error *error);
PO_API void po_result_free(po_result *result);

/* Of a quantity such as "win.1", "rounds", "p90(rounds)" or "P(rounds>=5)", with a confidence from
 * 0.5 to 0.999999. The condition of a chance may read the winners or one metric, but not several.
 */
PO_API po_status po_result_estimate(const po_result *result, const char *quantity,
                                    double confidence, po_estimate *estimate, po_error *error);

/* Equal for equal counts, and to the digest that `playout run` prints for the same games. */
PO_API uint64_t po_result_digest(const po_result *result);

#ifdef __cplusplus
}
#endif

#endif
