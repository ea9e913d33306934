#include "experiments/balance/balance.h"

#include <math.h>

enum {
    WHOLE_GRID = 1024,
    WHOLE_SLOW_GRID = 256,
    ALL_WORTH_DRAWING = 64,
    SMALL_GRID = 16,
    LOOKS = 4, /* each with four times the games */
    FEWEST_GAMES = 256,
    FINALISTS = 4,
    MOST_ROUNDS = 12,
    CENTRES = 2,
    /* Games for closer looks, as multiples of the most games for one candidate. */
    FIRST_BUDGET = 24,
    ROUND_BUDGET = 4,
    FINAL_BUDGET = 12,
};

/* The search keeps clear of the games that adapting players practise on. */
static const uint64_t FIRST_GAME = PO_SEARCH_GAMES + PO_SEARCH_GAMES / 2;
/* Lying deeper than this within a target makes a candidate no better. */
static const double DEEP_ENOUGH = 0.05;

void po_balance_candidate_free(void *item) {
    po_balance_candidate *candidate = item;
    g_free(candidate->point);
    po_setup_free(candidate->setup);
    g_free(candidate->refusal);
    g_free(candidate->values);
    g_free(candidate);
}

/* How far inside the target a value lies; below 0 if it is outside. */
static double room_in(const po_target *target, double value) {
    return isnan(value) ? -INFINITY : fmin(value - target->low, target->high - value);
}

/* So that misses of different targets can be added, each is divided by the size of its target, or
 * by 1 for a rate. */
static double scale_of(const po_target *target) {
    return fmax(fabs(isfinite(target->high) ? target->high : target->low), 1);
}

po_verdict po_balance_judge(const po_balance_search *search, const po_variant *variant,
                            double alpha) {
    po_verdict all = PO_INSIDE;
    for (unsigned i = 0; i < search->targets->len && all != PO_OUTSIDE; i++) {
        const po_target *target = search->targets->pdata[i];
        po_verdict own =
            po_target_judge(target, po_variant_value(variant, target->quantity, alpha));
        if (own != PO_INSIDE) all = own;
    }
    return all;
}

static void judge(const po_balance_search *search, po_balance_candidate *candidate,
                  const po_variant *variant) {
    double outside = 0, inside = 0;
    candidate->verdict = po_balance_judge(search, variant, search->alpha);
    for (unsigned i = 0; i < search->targets->len; i++) {
        const po_target *target = search->targets->pdata[i];
        po_estimate value = po_variant_value(variant, target->quantity, search->alpha);
        double room = room_in(target, value.mean) / scale_of(target);
        outside += fmax(-room, 0);
        inside += fmin(room, DEEP_ENOUGH);
        candidate->values[i] = value;
    }
    /* Rounded, so that equal exact values tie and the smaller change wins. */
    candidate->miss = round((outside > 0 ? outside : -inside) * 1e12) / 1e12;
}

static uint64_t next_look(const po_balance_search *search, const po_balance_candidate *candidate) {
    if (po_given(search->design->context->request, "exact")) return search->games;
    int shift = po_space_size(search->design->space) <= SMALL_GRID ? 2 : 2 * (LOOKS - 1);
    while (shift > 0 && search->games >> shift <= MAX(candidate->games, FEWEST_GAMES)) shift -= 2;
    return search->games >> shift;
}

void po_balance_drop(const po_balance_search *search, po_balance_candidate *candidate,
                     const char *cause) {
    candidate->refusal = g_strdup(cause);
    candidate->fails = true;
    candidate->games = 0;
    candidate->verdict = PO_UNDECIDED;
    candidate->miss = INFINITY;
    po_design_note_failure(search->design, candidate->point, cause);
}

/* Takes the next look at candidates that have had equally many games. */
static po_status look_at(po_balance_search *search, po_balance_candidate *const *some,
                         unsigned count, po_error *error) {
    g_autoptr(GPtrArray) variants = po_variants_new();
    uint64_t games = next_look(search, some[0]);
    for (unsigned i = 0; i < count; i++)
        PO_TRY(po_variants_add(variants, search->design, some[i]->point, some[i]->setup, error));
    PO_TRY(po_variants_measure(search->design, variants, FIRST_GAME, games, error));
    for (unsigned i = 0; i < count && !search->design->context->stopped; i++) {
        po_variant *variant = variants->pdata[i];
        some[i]->refusal = g_steal_pointer(&variant->refusal);
        if (variant->failure) po_balance_drop(search, some[i], variant->failure);
        if (some[i]->refusal) continue;
        if (some[i]->games > 0) search->budget -= (double)(games - some[i]->games);
        if (!some[i]->setup) some[i]->setup = g_steal_pointer(&variant->setup);
        some[i]->games = games;
        judge(search, some[i], variant);
    }
    return PO_OK;
}

static int compare(double first, double second) {
    return (first > second) - (first < second);
}

static int nearest_first(const void *a, const void *b) {
    return compare((*(po_balance_candidate *const *)a)->distance,
                   (*(po_balance_candidate *const *)b)->distance);
}

/* First those proved to meet the targets, smallest change first. Then the others, smallest miss
 * first. */
static int best_first(const void *a, const void *b) {
    const po_balance_candidate *first = *(po_balance_candidate *const *)a,
                               *second = *(po_balance_candidate *const *)b;
    int order = compare(second->verdict == PO_INSIDE, first->verdict == PO_INSIDE);
    if (order == 0 && first->verdict == PO_INSIDE) order = nearest_first(a, b);
    if (order == 0) order = compare(first->miss, second->miss);
    if (order == 0) order = compare(second->games > 0, first->games > 0);
    if (order == 0) order = compare(second->fails, first->fails);
    return order ? order : nearest_first(a, b);
}

static void rank(const po_balance_search *search) {
    g_ptr_array_sort(search->candidates, best_first);
}

static double distance_to_beat(const po_balance_search *search) {
    double nearest = INFINITY;
    for (unsigned i = 0; i < search->candidates->len; i++) {
        const po_balance_candidate *candidate = search->candidates->pdata[i];
        if (candidate->verdict == PO_INSIDE) nearest = fmin(nearest, candidate->distance);
    }
    return nearest;
}

static bool may_play_on(const po_balance_search *search, const po_balance_candidate *candidate) {
    return candidate->games > 0 && candidate->games < search->games && !candidate->refusal;
}

/* Whether playing all its games could still prove it, if its mean moved the right way by half the
 * reach of its interval. */
static bool is_promising(const po_balance_search *search, const po_balance_candidate *candidate) {
    if (candidate->verdict != PO_UNDECIDED || !may_play_on(search, candidate)) return false;
    double narrowing = sqrt((double)candidate->games / (double)search->games);
    for (unsigned i = 0; i < search->targets->len; i++) {
        po_estimate value = candidate->values[i];
        double reach = (value.high - value.low) / 2;
        if (room_in(search->targets->pdata[i], value.mean) + reach / 2 < reach * narrowing)
            return false;
    }
    return true;
}

static bool goes_on(const po_balance_search *search) {
    return search->budget > 0 && !search->design->context->stopped;
}

/* Looks closer at whatever could be a smaller change than the best so far, likeliest first. */
static po_status race(po_balance_search *search, po_error *error) {
    while (goes_on(search)) {
        double limit = distance_to_beat(search);
        po_balance_candidate *next = NULL;
        for (unsigned i = 0; i < search->candidates->len; i++) {
            po_balance_candidate *candidate = search->candidates->pdata[i];
            if (candidate->distance < limit && is_promising(search, candidate) &&
                (!next || best_first((void *)&candidate, (void *)&next) < 0))
                next = candidate;
        }
        if (!next) break;
        PO_TRY(look_at(search, &next, 1, error));
    }
    return PO_OK;
}

/* Tries the new candidates, nearest first, until the rest are too far to matter. */
static po_status try_new(po_balance_search *search, unsigned first, po_error *error) {
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (unsigned i = first; i < search->candidates->len; i++) {
        po_balance_candidate *candidate = search->candidates->pdata[i];
        if (candidate->games == 0 && !candidate->refusal) g_ptr_array_add(fresh, candidate);
    }
    g_ptr_array_sort(fresh, nearest_first);
    po_balance_candidate *const *all = (po_balance_candidate *const *)fresh->pdata;
    bool tries_all = search->whole && fresh->len <= ALL_WORTH_DRAWING &&
                     !po_given(search->design->context->request, "adapt");
    unsigned at_once = MIN(po_variants_at_once(search->design), ALL_WORTH_DRAWING);
    for (unsigned done = 0, count = 0; !search->design->context->stopped; done += count) {
        double limit = tries_all ? INFINITY : distance_to_beat(search);
        count = 0;
        while (count < at_once && done + count < fresh->len && all[done + count]->distance <= limit)
            count++;
        if (count == 0) break;
        PO_TRY(look_at(search, all + done, count, error));
        PO_TRY(race(search, error));
    }
    return PO_OK;
}

/* If none is proved, the closest play on, so that a lucky first look does not decide. */
static po_status settle_finalists(po_balance_search *search, po_error *error) {
    search->budget = FINAL_BUDGET * (double)search->games;
    for (;;) {
        rank(search);
        po_balance_candidate **all = (po_balance_candidate **)search->candidates->pdata;
        if (all[0]->verdict == PO_INSIDE || search->design->context->stopped) return PO_OK;
        unsigned next = 0,
                 finalists = search->budget > 0 ? MIN(FINALISTS, search->candidates->len) : 1;
        while (next < finalists && !may_play_on(search, all[next])) next++;
        if (next == finalists) return PO_OK;
        PO_TRY(look_at(search, all + next, 1, error));
    }
}

po_status po_balance_search_on(po_balance_search *search, po_error *error) {
    search->budget = FIRST_BUDGET * (double)search->games;
    PO_TRY(try_new(search, 0, error));
    PO_TRY(race(search, error));
    return settle_finalists(search, error);
}

po_status po_balance_search_run(po_balance_search *search, po_error *error) {
    const po_design *design = search->design;
    double size = po_space_size(design->space);
    bool is_quick = po_variants_at_once(design) > 1 &&
                    po_context_usual(design->context, WHOLE_GRID) == WHOLE_GRID;
    g_autoptr(GHashTable) seen = po_point_set_new();
    search->seen = seen;
    search->whole = size <= (is_quick ? WHOLE_GRID : WHOLE_SLOW_GRID);
    search->alpha =
        design->context->alpha / (fmin(size, WHOLE_GRID) * search->targets->len * LOOKS);
    search->budget = FIRST_BUDGET * (double)search->games;
    po_balance_propose_first(search);
    PO_TRY(try_new(search, 0, error));
    for (int round = 0; !search->whole && round < MOST_ROUNDS; round++) {
        rank(search);
        unsigned known = search->candidates->len;
        for (unsigned i = 0; i < MIN(known, CENTRES); i++)
            po_balance_propose_around(
                search, ((po_balance_candidate *)search->candidates->pdata[i])->point);
        if (search->candidates->len == known) break;
        search->budget = fmax(search->budget, 0) + ROUND_BUDGET * (double)search->games;
        PO_TRY(try_new(search, known, error));
    }
    return settle_finalists(search, error);
}
