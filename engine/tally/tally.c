#include "engine/tally/tally.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, LEAD_WORDS = sizeof(po_leads) / sizeof(uint64_t) };

/* Each thread writes a tally of its own, and padding keeps two of them off one cache line. */
static po_tally *allocate(int outcome_count, size_t choice_count) {
    size_t histograms = (size_t)outcome_count * sizeof(po_histogram);
    size_t head = (sizeof(po_tally) / CACHE_LINE + 1) * CACHE_LINE;
    po_tally *tally = calloc(1, head + histograms + choice_count * sizeof(uint64_t) + CACHE_LINE);
    if (!tally) return NULL;
    tally->outcome_count = outcome_count;
    tally->outcomes = (void *)((char *)tally + head);
    tally->choice_count = choice_count;
    tally->choices = (void *)(tally->outcomes + outcome_count);
    return tally;
}

po_tally *po_tally_for(const po_schema *schema) {
    return allocate(schema->outcome_count, schema->choice_count);
}

po_tally *po_tally_of(const po_schema *schema, const bool *wanted) {
    po_tally *tally = allocate(schema->outcome_count, 0);
    if (!tally) return NULL;
    tally->left_out = g_new(bool, (size_t)schema->outcome_count);
    for (int i = 0; i < schema->outcome_count; i++) tally->left_out[i] = !wanted[i];
    return tally;
}

void po_tally_free(po_tally *tally) {
    if (!tally) return;
    for (int i = 0; i < tally->outcome_count; i++) po_histogram_release(&tally->outcomes[i]);
    g_free(tally->left_out);
    free(tally);
}

static void add_owners(po_histogram *histogram, const po_outcomes *outcomes, const void *owners) {
    const po_kernels *kernels = outcomes->kernels;
    const int games = outcomes->count;
    if (kernels->all_equal(owners, games, 0)) {
        po_histogram_add(histogram, 0, (uint64_t)games);
        return;
    }
    _Alignas(CACHE_LINE) int16_t codes[PO_MAX_LANES];
    kernels->code_owners(owners, outcomes->columns[PO_OUTCOME_WINNERS],
                         po_vectors_for(kernels, games), codes);
    po_histogram_add_column(histogram, kernels, codes, games);
}

static void add_outcome(po_histogram *histogram, const po_outcomes *outcomes, int outcome) {
    const po_kernels *kernels = outcomes->kernels;
    const void *column = outcomes->columns[outcome];
    const int games = outcomes->count;
    if (outcome == PO_OUTCOME_CAPPED) {
        const int capped = po_count_true(kernels, column, games);
        po_histogram_add(histogram, 0, (uint64_t)(games - capped));
        po_histogram_add(histogram, 1, (uint64_t)capped);
    } else if (outcome == PO_OUTCOME_WINNERS &&
               outcomes->schema->layout.seats == 8 * kernels->lane_bytes) {
        /* Sixteen seats fill a 16-bit lane, whose sign and mark of a missing value mean nothing. */
        int32_t winners[PO_MAX_LANES];
        po_outcomes_read(outcomes, outcome, winners);
        for (int row = 0; row < games; row++) po_histogram_add(histogram, winners[row], 1);
    } else if (outcomes->schema->outcomes[outcome].kind == PO_OWNER_BITS) {
        add_owners(histogram, outcomes, column);
    } else {
        po_histogram_add_column(histogram, kernels, column, games);
    }
}

void po_tally_add(po_tally *tally, const po_outcomes *outcomes) {
    tally->games += (uint64_t)outcomes->count;
    for (int i = 0; i < tally->outcome_count; i++)
        if (po_tally_has(tally, i)) add_outcome(&tally->outcomes[i], outcomes, i);
}

static bool add_words(uint64_t *into, const uint64_t *from, size_t count) {
    bool overflow = false;
    for (size_t i = 0; i < count; i++)
        overflow |= __builtin_add_overflow(into[i], from[i], &into[i]);
    return !overflow;
}

static bool add_counts(po_tally *tally, uint64_t games, const uint64_t *choices,
                       const void *leads) {
    uint64_t sum[LEAD_WORDS], added[LEAD_WORDS];
    memcpy(sum, &tally->leads, sizeof sum);
    memcpy(added, leads, sizeof added);
    bool fits = add_words(&tally->games, &games, 1) && add_words(sum, added, LEAD_WORDS) &&
                add_words(tally->choices, choices, tally->choice_count);
    memcpy(&tally->leads, sum, sizeof sum);
    return fits;
}

po_status po_tally_merge(po_tally *into, const po_tally *from, po_error *error) {
    if (into->outcome_count != from->outcome_count || into->choice_count != from->choice_count)
        return PO_REFUSE(error, "the tallies are of different games");
    if (!add_counts(into, from->games, from->choices, &from->leads))
        return PO_FAIL(error, "a count no longer fits in 64 bits");
    for (int i = 0; i < into->outcome_count; i++)
        po_histogram_merge(&into->outcomes[i], &from->outcomes[i]);
    return PO_OK;
}

void po_tally_settle(po_tally *tally) {
    for (int i = 0; i < tally->outcome_count; i++) po_histogram_sort(&tally->outcomes[i]);
}

/* The words are: games, outcome count, choice count, the choices, the leads, and for each outcome
 * its size * 2 + coarse, the four halves of the lost sums if coarse, and (value, count) pairs. */
uint64_t *po_tally_write(po_tally *tally, size_t *count) {
    po_tally_settle(tally);
    GArray *words = g_array_new(false, false, sizeof(uint64_t));
    const uint64_t shape[] = {tally->games, (uint64_t)tally->outcome_count, tally->choice_count};
    g_array_append_vals(words, shape, PO_COUNT(shape));
    g_array_append_vals(words, tally->choices, (unsigned)tally->choice_count);
    g_array_append_vals(words, &tally->leads, LEAD_WORDS);
    for (const po_histogram *h = tally->outcomes; h < tally->outcomes + tally->outcome_count; h++) {
        const uint64_t head[] = {(uint64_t)h->size * 2 + h->coarse, (uint64_t)h->sum_lost,
                                 (uint64_t)(h->sum_lost >> 64), (uint64_t)h->squares_lost,
                                 (uint64_t)(h->squares_lost >> 64)};
        g_array_append_vals(words, head, h->coarse ? 5 : 1);
        for (int i = 0; i < h->size; i++)
            g_array_append_vals(words, (uint64_t[]){(uint32_t)h->values[i], h->counts[i]}, 2);
    }
    *count = words->len;
    return (void *)g_array_free(words, false);
}

static po_int128 from_halves(const uint64_t *halves) {
    return (po_int128)(int64_t)halves[1] * ((po_int128)1 << 64) + halves[0];
}

/* Returns the words used; 0 if they do not hold a histogram of `games` games. */
static size_t read_histogram(po_histogram *into, uint64_t games, const uint64_t *words,
                             size_t count) {
    if (count == 0) return 0;
    size_t size = words[0] / 2, at = words[0] % 2 ? 5 : 1;
    if (at > count || size > (count - at) / 2) return 0;
    if (at > 1) {
        po_histogram lost = {.coarse = true,
                             .sum_lost = from_halves(words + 1),
                             .squares_lost = from_halves(words + 3)};
        po_histogram_merge(into, &lost);
    }
    for (size_t i = 0; i < size; i++, at += 2) {
        if (__builtin_sub_overflow(games, words[at + 1], &games)) return 0;
        po_histogram_add(into, (int32_t)(uint32_t)words[at], words[at + 1]);
    }
    return games == 0 ? at : 0;
}

po_status po_tally_read(po_tally *tally, const uint64_t *words, size_t count, po_error *error) {
    size_t at = 3 + tally->choice_count + LEAD_WORDS;
    bool fits = count >= at && words[1] == (uint64_t)tally->outcome_count &&
                words[2] == tally->choice_count &&
                add_counts(tally, words[0], words + 3, words + 3 + tally->choice_count);
    for (int i = 0; fits && i < tally->outcome_count; i++) {
        size_t used = read_histogram(&tally->outcomes[i], po_tally_has(tally, i) ? words[0] : 0,
                                     words + at, count - at);
        fits = used > 0;
        at += used;
    }
    po_tally_settle(tally);
    return fits && at == count ? PO_OK : PO_REFUSE(error, "the saved counts do not fit this game");
}

uint64_t po_digest_words(uint64_t digest, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) digest = po_mix((digest ^ words[i]) + 0x9E3779B97F4A7C15);
    return digest;
}

uint64_t po_tally_digest(po_tally *tally) {
    size_t count;
    g_autofree uint64_t *words = po_tally_write(tally, &count);
    return po_digest_words(0, words, count);
}
