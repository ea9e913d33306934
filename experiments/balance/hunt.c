#include "experiments/balance/hunt.h"

#include "experiments/common/design/points.h"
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
    /* In candidates' worth of games, for closer looks. */
    FIRST_BUDGET = 24,
    ROUND_BUDGET = 4,
    FINAL_BUDGET = 12,
};

/* Apart from the games that adapting players practise on. */
static const uint64_t FIRST_GAME = PO_SEARCH_GAMES + PO_SEARCH_GAMES / 2;
/* Lying deeper than this within one target makes up for nothing in another. */
static const double DEEP_ENOUGH = 0.05;

static void free_candidate(void *item) {
    po_candidate *candidate = item;
    g_free(candidate->point);
    po_setup_free(candidate->setup);
    g_free(candidate->refusal);
    g_free(candidate->values);
    g_free(candidate);
}

po_hunt *po_hunt_new(const po_design *design, const GPtrArray *targets, uint64_t games) {
    double size = po_design_size(design);
    bool is_quick = po_probes_at_once(design) > 1 &&
                    po_context_usual(design->context, WHOLE_GRID) == WHOLE_GRID;
    bool whole = size <= (is_quick ? WHOLE_GRID : WHOLE_SLOW_GRID);
    po_hunt hunt = {design,
                    targets,
                    games,
                    g_ptr_array_new_with_free_func(free_candidate),
                    po_point_set_new(),
                    whole,
                    design->context->alpha / (fmin(size, WHOLE_GRID) * targets->len * LOOKS)};
    return g_memdup2(&hunt, sizeof hunt);
}

void po_hunt_free(po_hunt *hunt) {
    if (!hunt) return;
    g_ptr_array_unref(hunt->candidates);
    g_hash_table_unref(hunt->seen);
    g_free(hunt);
}

/* How far inside the target a value lies; below 0 if it is outside. */
static double room_in(const po_target *target, double value) {
    return isnan(value) ? -INFINITY : fmin(value - target->low, target->high - value);
}

/* Misses are added up as shares: of all games for a rate, and otherwise of the target. */
static double scale_of(const po_target *target) {
    return fmax(fabs(isfinite(target->high) ? target->high : target->low), 1);
}

static void judge(const po_hunt *hunt, po_candidate *candidate, const po_probe *probe) {
    double outside = 0, inside = 0;
    candidate->verdict = PO_INSIDE;
    for (unsigned i = 0; i < hunt->targets->len; i++) {
        const po_target *target = hunt->targets->pdata[i];
        po_estimate value = po_probe_value(probe, target->quantity, hunt->alpha);
        po_verdict verdict = po_target_judge(target, value);
        if (verdict != PO_INSIDE && candidate->verdict != PO_OUTSIDE) candidate->verdict = verdict;
        double room = room_in(target, value.mean) / scale_of(target);
        outside += fmax(-room, 0);
        inside += fmin(room, DEEP_ENOUGH);
        candidate->values[i] = value;
    }
    /* Rounded, so that equal exact values tie and the smaller change wins. */
    candidate->miss = round((outside > 0 ? outside : -inside) * 1e12) / 1e12;
}

static uint64_t next_look(const po_hunt *hunt, const po_candidate *candidate) {
    if (po_given(hunt->design->context->request, "exact")) return hunt->games;
    int shift = po_design_size(hunt->design) <= SMALL_GRID ? 2 : 2 * (LOOKS - 1);
    while (shift > 0 && hunt->games >> shift <= MAX(candidate->games, FEWEST_GAMES)) shift -= 2;
    return hunt->games >> shift;
}

/* Takes the next look at candidates that have had equally many games. */
static po_status look_at(po_hunt *hunt, po_candidate *const *some, unsigned count,
                         po_error *error) {
    g_autoptr(GPtrArray) probes = po_probes_new();
    uint64_t games = next_look(hunt, some[0]);
    for (unsigned i = 0; i < count; i++) {
        po_probe *probe = NULL;
        PO_TRY(some[i]->setup ? po_probe_again(hunt->design, some[i]->setup, &probe, error)
                              : po_probe_new(hunt->design, some[i]->point, &probe, error));
        g_ptr_array_add(probes, probe);
    }
    PO_TRY(po_probes_measure(hunt->design, probes, FIRST_GAME, games, error));
    for (unsigned i = 0; i < count && !hunt->design->context->stopped; i++) {
        po_probe *probe = probes->pdata[i];
        some[i]->refusal = g_steal_pointer(&probe->refusal);
        if (some[i]->refusal) continue;
        if (some[i]->games > 0) hunt->budget -= (double)(games - some[i]->games);
        if (!some[i]->setup) some[i]->setup = g_steal_pointer(&probe->setup);
        some[i]->games = games;
        judge(hunt, some[i], probe);
    }
    return PO_OK;
}

static int compare(double first, double second) {
    return (first > second) - (first < second);
}

static int nearest_first(const void *a, const void *b) {
    return compare((*(po_candidate *const *)a)->distance, (*(po_candidate *const *)b)->distance);
}

/* Those proved to meet the targets by their distance, and then the others by their miss. */
static int best_first(const void *a, const void *b) {
    const po_candidate *first = *(po_candidate *const *)a, *second = *(po_candidate *const *)b;
    int order = compare(second->verdict == PO_INSIDE, first->verdict == PO_INSIDE);
    if (order == 0 && first->verdict == PO_INSIDE) order = nearest_first(a, b);
    if (order == 0) order = compare(first->miss, second->miss);
    if (order == 0) order = compare(second->games > 0, first->games > 0);
    return order ? order : nearest_first(a, b);
}

static double distance_to_beat(const po_hunt *hunt) {
    double nearest = INFINITY;
    for (unsigned i = 0; i < hunt->candidates->len; i++) {
        const po_candidate *candidate = hunt->candidates->pdata[i];
        if (candidate->verdict == PO_INSIDE) nearest = fmin(nearest, candidate->distance);
    }
    return nearest;
}

static bool may_play_on(const po_hunt *hunt, const po_candidate *candidate) {
    return candidate->games > 0 && candidate->games < hunt->games && !candidate->refusal;
}

/* Whether all its games could still prove it, with luck worth half of its present interval. */
static bool is_promising(const po_hunt *hunt, const po_candidate *candidate) {
    if (candidate->verdict != PO_UNDECIDED || !may_play_on(hunt, candidate)) return false;
    double narrowing = sqrt((double)candidate->games / (double)hunt->games);
    for (unsigned i = 0; i < hunt->targets->len; i++) {
        po_estimate value = candidate->values[i];
        double reach = (value.high - value.low) / 2;
        if (room_in(hunt->targets->pdata[i], value.mean) + reach / 2 < reach * narrowing)
            return false;
    }
    return true;
}

static bool goes_on(const po_hunt *hunt) {
    return hunt->budget > 0 && !hunt->design->context->stopped;
}

/* Looks closer at whatever could be a smaller change than the best so far, likeliest first. */
static po_status race(po_hunt *hunt, po_error *error) {
    while (goes_on(hunt)) {
        double limit = distance_to_beat(hunt);
        po_candidate *next = NULL;
        for (unsigned i = 0; i < hunt->candidates->len; i++) {
            po_candidate *candidate = hunt->candidates->pdata[i];
            if (candidate->distance < limit && is_promising(hunt, candidate) &&
                (!next || best_first((void *)&candidate, (void *)&next) < 0))
                next = candidate;
        }
        if (!next) break;
        PO_TRY(look_at(hunt, &next, 1, error));
    }
    return PO_OK;
}

/* Tries the new candidates, nearest first, until the rest are too far to matter. */
static po_status try_new(po_hunt *hunt, unsigned first, po_error *error) {
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (unsigned i = first; i < hunt->candidates->len; i++)
        g_ptr_array_add(fresh, hunt->candidates->pdata[i]);
    g_ptr_array_sort(fresh, nearest_first);
    po_candidate *const *all = (po_candidate *const *)fresh->pdata;
    bool tries_all = hunt->whole && fresh->len <= ALL_WORTH_DRAWING &&
                     !po_given(hunt->design->context->request, "adapt");
    unsigned at_once = MIN(po_probes_at_once(hunt->design), ALL_WORTH_DRAWING);
    for (unsigned done = 0, count = 0; !hunt->design->context->stopped; done += count) {
        double limit = tries_all ? INFINITY : distance_to_beat(hunt);
        count = 0;
        while (count < at_once && done + count < fresh->len && all[done + count]->distance <= limit)
            count++;
        if (count == 0) break;
        PO_TRY(look_at(hunt, all + done, count, error));
        PO_TRY(race(hunt, error));
    }
    return PO_OK;
}

/* Without a proof, the closest miss must not be a lucky first look. */
static po_status settle_finalists(po_hunt *hunt, po_error *error) {
    hunt->budget = FINAL_BUDGET * (double)hunt->games;
    for (;;) {
        g_ptr_array_sort(hunt->candidates, best_first);
        po_candidate **all = (po_candidate **)hunt->candidates->pdata;
        if (all[0]->verdict == PO_INSIDE || hunt->design->context->stopped) return PO_OK;
        unsigned next = 0, finalists = hunt->budget > 0 ? MIN(FINALISTS, hunt->candidates->len) : 1;
        while (next < finalists && !may_play_on(hunt, all[next])) next++;
        if (next == finalists) return PO_OK;
        PO_TRY(look_at(hunt, all + next, 1, error));
    }
}

po_status po_hunt_run(po_hunt *hunt, po_error *error) {
    hunt->budget = FIRST_BUDGET * (double)hunt->games;
    po_hunt_propose_first(hunt);
    PO_TRY(try_new(hunt, 0, error));
    for (int round = 0; !hunt->whole && round < MOST_ROUNDS; round++) {
        g_ptr_array_sort(hunt->candidates, best_first);
        unsigned known = hunt->candidates->len;
        for (unsigned i = 0; i < MIN(known, CENTRES); i++)
            po_hunt_propose_around(hunt, ((po_candidate *)hunt->candidates->pdata[i])->point);
        if (hunt->candidates->len == known) break;
        hunt->budget = fmax(hunt->budget, 0) + ROUND_BUDGET * (double)hunt->games;
        PO_TRY(try_new(hunt, known, error));
    }
    return settle_finalists(hunt, error);
}
