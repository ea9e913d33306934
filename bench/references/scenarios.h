/* Setting up the engine and a reference from the same words; see tests/support/games.h. */
#ifndef BENCH_REFERENCES_SCENARIOS_H
#define BENCH_REFERENCES_SCENARIOS_H

#include "bench/references/reference.h"
#include "engine/scenario.h"

enum { REF_MOST_WORDS = 256 };

extern const ref_rules *const ref_all[]; /* ends with NULL */

typedef struct {
    po_recipe recipe;
    po_setting settings[REF_MOST_WORDS];
    po_grant_request grants[REF_MOST_WORDS];
    char text[16384];
} ref_words;

void ref_read_words(const char *text, ref_words *words);

/* NULL if the game has no reference. */
const ref_rules *ref_rules_for(const po_scenario *scenario);

/* The reference's set-up, to free. With `own_agents` it plays the baselines that it knows. */
void *ref_set_up(const ref_rules *rules, const po_scenario *scenario, const po_recipe *recipe,
                 bool own_agents);

#endif
