/* Which points the search tries. It tries all of a small grid. Of a large one it tries an even
 * sample, and then the neighbours of the best. */
#include "experiments/balance/balance.h"

#include <math.h>

enum { STOPS_ALONG_A_FACTOR = 16, SAMPLES = 64, SAMPLES_PER_FACTOR = 8, MOST_PAIRED_FACTORS = 8 };

/* A number's change counts as its share of the range. Changing a rule at all costs a little, so
 * that one change is preferred to two of half the size. */
static const double COST_OF_TOUCHING = 0.05, COST_OF_SWITCHING = 0.5;

static double distance_along(const po_factor *factor, int level) {
    if (level == po_present_level(factor)) return 0;
    double present = po_level_number(factor, PO_UNCHANGED);
    if (!factor->numeric || isnan(present)) return COST_OF_TOUCHING + COST_OF_SWITCHING;
    double span = fmax(po_level_number(factor, po_level_count(factor) - 1), present) -
                  fmin(po_level_number(factor, 0), present);
    return COST_OF_TOUCHING + fabs(po_level_number(factor, level) - present) / span;
}

static void propose(po_balance_search *search, const int *point) {
    int width = search->design->space->width;
    double distance = 0;
    for (int i = 0; i < width; i++) {
        const po_factor *factor = po_space_factor(search->design->space, i);
        if (point[i] < 0 || point[i] >= po_level_count(factor)) return;
        distance += distance_along(factor, point[i]);
    }
    if (!po_point_set_add(search->seen, search->design->space, point)) return;
    po_balance_candidate *candidate = g_new(po_balance_candidate, 1);
    *candidate = (po_balance_candidate){
        po_point_copy(search->design->space, point), round(distance * 1e9) / 1e9,
        .values = g_new0(po_estimate, search->targets->len), .miss = INFINITY};
    g_ptr_array_add(search->candidates, candidate);
}

/* The point nearest to the present design, to g_free. */
static int *nearest_to_present(const po_design *design) {
    int *home = po_point_unchanged(design->space);
    for (int i = 0; i < design->space->width; i++) {
        const po_factor *factor = po_space_factor(design->space, i);
        home[i] = MAX(po_present_level(factor), 0);
        for (int level = 1;
             po_present_level(factor) == PO_UNCHANGED && level < po_level_count(factor); level++)
            if (distance_along(factor, level) < distance_along(factor, home[i])) home[i] = level;
    }
    return home;
}

void po_balance_propose_first(po_balance_search *search) {
    const po_design *design = search->design;
    int width = design->space->width;
    g_autofree int *point = nearest_to_present(design);
    propose(search, point);
    for (int i = 0; i < width && !search->whole; i++) {
        int home = point[i], last = po_level_count(po_space_factor(design->space, i)) - 1;
        for (int stop = 0; stop <= STOPS_ALONG_A_FACTOR; stop++) {
            point[i] = last * stop / STOPS_ALONG_A_FACTOR;
            propose(search, point);
        }
        point[i] = home;
    }
    unsigned draws = SAMPLES + SAMPLES_PER_FACTOR * (unsigned)width;
    g_autoptr(GPtrArray) points =
        search->whole ? po_space_points(design->space) : po_space_sample(design->space, draws);
    for (unsigned i = 0; i < points->len; i++) propose(search, points->pdata[i]);
}

/* Moves one factor by 1, 2, 4 and so on, both ways; a switch takes every value. */
static void propose_along(po_balance_search *search, int *point, int number) {
    const po_factor *factor = po_space_factor(search->design->space, number);
    int own = point[number];
    for (int step = 1; step < po_level_count(factor); step = factor->numeric ? 2 * step : step + 1)
        for (int side = -1; side <= 1; side += 2) {
            point[number] = own + side * step;
            propose(search, point);
        }
    point[number] = own;
}

/* Gives up some of one factor's change, and makes up for it with another. */
static void propose_trades(po_balance_search *search, int *point, int number, int home) {
    int own = point[number], width = search->design->space->width;
    const int retreats[] = {home, own + (home - own) / 2, own + (home > own ? 1 : -1)};
    for (int i = 0; own != home && i < PO_COUNT(retreats); i++) {
        point[number] = retreats[i];
        propose(search, point);
        for (int other = 0; other < width && width <= MOST_PAIRED_FACTORS; other++)
            if (other != number) propose_along(search, point, other);
    }
    point[number] = own;
}

void po_balance_propose_around(po_balance_search *search, const int *centre) {
    int width = search->design->space->width;
    g_autofree int *home = nearest_to_present(search->design);
    g_autofree int *point = po_point_copy(search->design->space, centre);
    for (int i = 0; i < width; i++) {
        propose_along(search, point, i);
        propose_trades(search, point, i, home[i]);
    }
}
