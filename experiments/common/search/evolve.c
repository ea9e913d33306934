/* For spaces too large to list: the best of each generation breed the next. Every generation meets
 * new dice, so a lucky candidate does not stay lucky, and mixing parents averages noise away. */
#include "experiments/common/search/search.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_GENERATIONS = 8,
    MOST_GENERATIONS = 60,
    SMALLEST_GROUP = 16,
    LARGEST_GROUP = 64,
    WANTED_GAMES = 3000, /* for each candidate in a generation */
    TRIES_FOR_EACH = 50,
    FINAL_GENERATIONS = 4,
};
static const double SHARE_OF_BUDGET = 0.75;

/* A random number from 0 to bound - 1. */
static int below(po_race *race, int bound) {
    uint64_t draw = po_digest_words(race->matchup->context->seed, &race->draws, 1);
    race->draws++;
    return (int)(draw % (uint64_t)bound);
}

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

static void randomize(po_race *race, const po_factor *factor, int *point) {
    int *levels = point + factor->first;
    if (factor->optional) levels[-1] = below(race, 2);
    /* So that subsets of all sizes come up, and lists whose items are all alike. */
    int density = 1 + below(race, factor->width), common = below(race, 2) ? below(race, 1000) : -1;
    for (int i = 0; i < factor->width; i++) {
        int count = factor->dimensions[i].levels;
        if (factor->form == PO_FORM_ORDER)
            swap(levels + i, levels + below(race, i + 1));
        else if (factor->form == PO_FORM_SUBSET)
            levels[i] = below(race, factor->width + 1) < 1 + below(race, density);
        else
            levels[i] = common < 0 ? below(race, count) : (int)((int64_t)count * common / 1000);
    }
}

/* A number of steps up or down, of which every order of magnitude is equally likely. */
static int stride(po_race *race, int count) {
    int length = 1 + below(race, 1 << below(race, (int)g_bit_storage((unsigned)count / 2)));
    return below(race, 2) ? length : -length;
}

static void shift(const po_dimension *dimension, int *value, int steps) {
    *value = CLAMP(*value + steps, 0, dimension->levels - 1);
}

static void mutate(po_race *race, const po_factor *factor, int *point) {
    int *levels = point + factor->first, place = below(race, factor->width);
    const po_dimension *dimension = &factor->dimensions[place];
    if (factor->optional && (!levels[-1] || below(race, 4) == 0)) {
        if (!levels[-1] && below(race, 2)) randomize(race, factor, point);
        levels[-1] = !levels[-1];
    } else if (factor->form == PO_FORM_ORDER) {
        int to = below(race, factor->width);
        if (below(race, 2)) swap(levels + place, levels + to), place = to;
        for (int step = to > place ? 1 : -1; place != to; place += step)
            swap(levels + place, levels + place + step);
    } else if (factor->form == PO_FORM_SUBSET || dimension->names) {
        levels[place] =
            (levels[place] + 1 + below(race, MAX(dimension->levels - 1, 1))) % dimension->levels;
    } else if (factor->width > 1 && below(race, 8) == 0) {
        int steps = stride(race, dimension->levels);
        for (int i = 0; i < factor->width; i++) shift(&factor->dimensions[i], levels + i, steps);
    } else {
        shift(dimension, levels + place, stride(race, dimension->levels));
    }
}

/* Factors with more dimensions change more often, unless they are unset. */
static void mutate_some(po_race *race, int *point) {
    int width = race->space->width;
    for (int changes = 1 + below(race, 1 + below(race, 2 + width / 4)); changes > 0; changes--) {
        const po_factor *factors = (const void *)race->space->factors->data, *factor = factors;
        for (int place = below(race, width); place >= factor->first + factor->width;) factor++;
        if (factor->optional && !point[factor->first - 1])
            factor = factors + below(race, (int)race->space->factors->len);
        mutate(race, factor, point);
    }
}

static void cross(po_race *race, int *point, const int *mate) {
    PO_FOR_ITEMS (po_factor, factor, race->space->factors) {
        int from = factor->first - factor->optional, end = factor->first + factor->width;
        if (factor->form == PO_FORM_ORDER || (factor->optional && point[from] != mate[from])) {
            if (below(race, 2))
                memcpy(point + from, mate + from, (size_t)(end - from) * sizeof(int));
            continue;
        }
        for (int i = factor->first; i < end; i++) {
            bool blends = !factor->dimensions[i - factor->first].names && below(race, 3) == 0;
            int blend = (point[i] + mate[i] + below(race, 2)) / 2;
            point[i] = blends ? blend : below(race, 2) ? mate[i] : point[i];
        }
    }
}

static const int *point_of(const GPtrArray *group, int place) {
    return ((const po_agent_candidate *)group->pdata[place])->point;
}

/* Enters the parents' average: the mean of each number, and the majority on each item of a subset.
 * Names and orders are the best parent's. */
static po_status enter_centre(po_race *race, const GPtrArray *parents, GPtrArray *group,
                              po_error *error) {
    g_autofree int *point = po_point_copy(race->space, point_of(parents, 0));
    PO_FOR_ITEMS (po_factor, factor, race->space->factors)
        for (int i = factor->first; i < factor->first + factor->width; i++) {
            if (factor->form == PO_FORM_ORDER || factor->dimensions[i - factor->first].names)
                continue;
            double sum = 0;
            for (int parent = 0; parent < (int)parents->len; parent++)
                sum += point_of(parents, parent)[i];
            point[i] = (int)round(sum / parents->len);
        }
    return po_race_enter(race, point, group, error);
}

/* Fills the group with children. Without parents, half are changes of the starting point and half
 * are random. */
static po_status fill(po_race *race, const GPtrArray *parents, GPtrArray *group, unsigned size,
                      po_error *error) {
    int count = (int)parents->len;
    for (unsigned tries = 0; group->len < size && tries < TRIES_FOR_EACH * size; tries++) {
        g_autofree int *point = po_point_start(race->space);
        if (count > 0) {
            memcpy(point, point_of(parents, below(race, 1 + below(race, count))),
                   (size_t)race->space->width * sizeof(int));
            if (below(race, 4)) cross(race, point, point_of(parents, below(race, count)));
        }
        if (count > 0 || tries % 2)
            mutate_some(race, point);
        else
            PO_FOR_ITEMS (po_factor, factor, race->space->factors) randomize(race, factor, point);
        PO_TRY(po_race_enter(race, point, group, error));
    }
    return PO_OK;
}

/* Replaces the parents by the best quarter of themselves and their children. */
static po_status breed(po_race *race, GPtrArray *parents, unsigned size, uint64_t games,
                       po_error *error) {
    g_autoptr(GPtrArray) group = g_ptr_array_copy(parents, NULL, NULL);
    const po_agent_candidate *champion = parents->len ? parents->pdata[0] : NULL;
    PO_TRY(champion ? enter_centre(race, parents, group, error)
                    : po_race_enter_known(race, group, error));
    PO_TRY(fill(race, parents, group, size, error));
    if (group->len == 0) return PO_OK;
    if (!champion) champion = group->pdata[0];
    for (unsigned i = 0; i < group->len; i++) ((po_agent_candidate *)group->pdata[i])->games = 0;
    PO_TRY(po_race_score(race, group, group->len, games, error));
    race->first += games;
    if (champion->failure && group->len > 0) champion = group->pdata[0];
    if (!race->matchup->context->stopped && !champion->failure)
        g_array_append_val(race->progress, champion->estimate);
    g_ptr_array_set_size(parents, 0);
    for (unsigned i = 0; i < MIN(size / 4, group->len); i++)
        g_ptr_array_add(parents, group->pdata[i]);
    return PO_OK;
}

po_status po_race_evolve(po_race *race, po_error *error) {
    double budget = SHARE_OF_BUDGET * (double)race->budget, side = sqrt(budget / WANTED_GAMES);
    unsigned size = (unsigned)CLAMP(side, SMALLEST_GROUP, LARGEST_GROUP);
    int generations = (int)CLAMP(side, FEWEST_GENERATIONS, MOST_GENERATIONS);
    uint64_t games = (uint64_t)(budget / size / generations) / po_matchup_cost(race->matchup);
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    for (int left = generations; left-- > 0;) {
        PO_TRY(breed(race, parents, size, MAX(games, 1), error));
        if (parents->len == 0 && race->candidates->len == race->refused) return PO_OK;
        if (race->matchup->context->stopped) break;
        if (left < FINAL_GENERATIONS && parents->len > 0)
            PO_TRY(enter_centre(race, parents, race->ranking, error));
    }
    for (int i = 0; i < (int)parents->len; i++)
        PO_TRY(po_race_enter(race, point_of(parents, i), race->ranking, error));
    return po_race_enter_known(race, race->ranking, error);
}
