/* All that is counted about a set of games. It is all integers, so tallies merge exactly. */
#ifndef ENGINE_TALLY_TALLY_H
#define ENGINE_TALLY_TALLY_H

#include "engine/tally/outcomes.h"

/* Following the standings is slow, so only games with an index below this are watched. */
enum { PO_WATCHED_GAMES = 32768, PO_MOST_LEAD_CHANGES = 31 };

typedef struct {
    uint64_t games;
    /* By round: the watched games that ended it, those with a sole leader then, and the sum and the
     * sum of squares of that leader's final win share (of PO_WHOLE_WIN). */
    uint64_t reached[PO_MAX_ROUNDS], led[PO_MAX_ROUNDS];
    uint64_t won[PO_MAX_ROUNDS], won_squares[PO_MAX_ROUNDS];
    /* Games by how often the lead passed to another seat; the last holds all larger numbers too. */
    uint64_t changes[PO_MOST_LEAD_CHANGES + 1];
} po_leads;

typedef struct po_tally {
    uint64_t games;
    int outcome_count;
    /* By outcome, and true only after po_tally_settle: in rising order, with values as from
     * po_outcome_value, except that owners are coded as in kernels.h. */
    po_histogram *outcomes;
    bool *left_out; /* NULL, or by outcome whether its histogram stays empty */
    size_t choice_count;
    uint64_t *choices; /* see po_choice_index */
    po_leads leads;
} po_tally;

/* NULL without memory. The tally does not refer to the schema afterwards. */
po_tally *po_tally_for(const po_schema *schema);
/* The same without choices, and for just the outcomes that are `wanted`. */
po_tally *po_tally_of(const po_schema *schema, const bool *wanted);
void po_tally_free(po_tally *tally);

static inline bool po_tally_has(const po_tally *tally, int outcome) {
    return !tally->left_out || !tally->left_out[outcome];
}

void po_tally_add(po_tally *tally, const po_outcomes *outcomes);
/* The two must come from schemas of the same shape. */
po_status po_tally_merge(po_tally *into, const po_tally *from, po_error *error);

/* Call it before reading the histograms. More games may be added afterwards. */
void po_tally_settle(po_tally *tally);

/* The settled tally as `count` words that are equal for equal counts. The caller frees them. */
uint64_t *po_tally_write(po_tally *tally, size_t *count);
/* Adds what po_tally_write wrote, refusing words that do not fit the tally's shape. */
po_status po_tally_read(po_tally *tally, const uint64_t *words, size_t count, po_error *error);

/* Folds words into a digest, which starts at 0. It tells results apart; it is not cryptographic. */
uint64_t po_digest_words(uint64_t digest, const uint64_t *words, size_t count);
uint64_t po_tally_digest(po_tally *tally);

#endif
