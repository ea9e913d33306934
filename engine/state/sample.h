/* What batches are too hurried to count, from a few games that are played again one by one: the
 * moves on offer, and how leads fare beside a race with no feedback. */
#ifndef ENGINE_STATE_SAMPLE_H
#define ENGINE_STATE_SAMPLE_H

#include "engine/scenario.h"
#include "engine/tally/tally.h"

/* Of one counted field with labels, and one role. */
typedef struct {
    /* How often it was asked: in all, in the last round that is counted apart, and later. */
    uint64_t asked, in_last_round, in_later_rounds;
    struct {
        uint64_t legal;
        uint64_t open, taken; /* legal beside some other option; and chosen then */
    } options[];
} po_offers;

/* Of the games that went on after some round, and had a sole leader then. */
typedef struct {
    uint64_t led;
    /* Sums of that leader's win share, of PO_WHOLE_WIN: as played, and with the gains of each later
     * round taken from another game, so that they cannot depend on who is ahead. */
    uint64_t won, won_without_feedback;
} po_lead_race;

/* It is nothing but uint64_t words, so that it can be saved. */
typedef struct {
    uint64_t games;
    uint64_t knock_outs; /* games that seem to have gone on without some seat */
    po_lead_race races[PO_MAX_ROUNDS];
    uint64_t offers[];
} po_sample;

size_t po_sample_words(const po_schema *schema);

/* Where the po_offers of a field begin in `offers`. */
size_t po_offers_index(const po_schema *schema, int decision, int field, int role);

/* Fills zeroed words from the first games of a run with that seed: `games`, or fewer if they are
 * long. `watch` gets the games so far. */
po_status po_sample_play(const po_scenario *scenario, uint64_t seed, uint64_t games, po_watch watch,
                         po_sample *sample, po_error *error);

#endif
