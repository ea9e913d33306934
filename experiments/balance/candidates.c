/* Which points a hunt tries: all of a small grid, and of a large one a spread, and then the
 * surroundings of the best. */
#include "experiments/balance/hunt.h"

#include "experiments/common/design/points.h"
#include <math.h>
#include <string.h>

enum { STOPS_ON_AN_AXIS = 16, SAMPLES = 64, SAMPLES_PER_KNOB = 8, MOST_PAIRED_KNOBS = 8 };

/* A number's change counts as its share of the range. Touching a rule at all costs a little, so
 * that one change is preferred to two of half the size. */
static const double COST_OF_TOUCHING = 0.05, COST_OF_SWITCHING = 0.5;

static double distance_along(const po_knob *knob, int level) {
    if (level == knob->present_level) return 0;
    double present = po_knob_number(knob, PO_UNTURNED);
    if (!knob->numeric || isnan(present)) return COST_OF_TOUCHING + COST_OF_SWITCHING;
    double span = fmax(po_knob_number(knob, po_knob_size(knob) - 1), present) -
                  fmin(po_knob_number(knob, 0), present);
    return COST_OF_TOUCHING + fabs(po_knob_number(knob, level) - present) / span;
}

static void propose(po_hunt *hunt, const int *point) {
    int width = po_design_width(hunt->design);
    double distance = 0;
    for (int i = 0; i < width; i++) {
        const po_knob *knob = po_design_knob(hunt->design, i);
        if (point[i] < 0 || point[i] >= po_knob_size(knob)) return;
        distance += distance_along(knob, point[i]);
    }
    if (!po_point_set_add(hunt->seen, point, width)) return;
    po_candidate *candidate = g_new(po_candidate, 1);
    *candidate =
        (po_candidate){g_memdup2(point, (size_t)width * sizeof *point), round(distance * 1e9) / 1e9,
                       .values = g_new0(po_estimate, hunt->targets->len), .miss = INFINITY};
    g_ptr_array_add(hunt->candidates, candidate);
}

/* The point nearest to the present design, to g_free. */
static int *home_of(const po_design *design) {
    int *home = po_design_unturned(design);
    for (int i = 0; i < po_design_width(design); i++) {
        const po_knob *knob = po_design_knob(design, i);
        home[i] = MAX(knob->present_level, 0);
        for (int level = 1; knob->present_level == PO_UNTURNED && level < po_knob_size(knob);
             level++)
            if (distance_along(knob, level) < distance_along(knob, home[i])) home[i] = level;
    }
    return home;
}

void po_hunt_propose_first(po_hunt *hunt) {
    const po_design *design = hunt->design;
    int width = po_design_width(design);
    g_autofree int *point = home_of(design);
    propose(hunt, point);
    if (hunt->whole) {
        for (uint64_t number = 0; number < (uint64_t)po_design_size(design); number++) {
            po_design_grid_point(design, number, point);
            propose(hunt, point);
        }
        return;
    }
    for (int i = 0; i < width; i++) {
        int home = point[i], last = po_knob_size(po_design_knob(design, i)) - 1;
        for (int stop = 0; stop <= STOPS_ON_AN_AXIS; stop++) {
            point[i] = last * stop / STOPS_ON_AN_AXIS;
            propose(hunt, point);
        }
        point[i] = home;
    }
    size_t count = SAMPLES + SAMPLES_PER_KNOB * (size_t)width;
    g_autofree int *sample = po_design_sample(design, count);
    for (size_t i = 0; i < count; i++) propose(hunt, sample + i * (size_t)width);
}

/* Moves one knob by 1, 2, 4 and so on, both ways; a switch takes every value. */
static void propose_along(po_hunt *hunt, int *point, int number) {
    const po_knob *knob = po_design_knob(hunt->design, number);
    int own = point[number];
    for (int step = 1; step < po_knob_size(knob); step = knob->numeric ? 2 * step : step + 1)
        for (int side = -1; side <= 1; side += 2) {
            point[number] = own + side * step;
            propose(hunt, point);
        }
    point[number] = own;
}

/* Gives up some of one knob's change, and makes up for it with another. */
static void propose_trades(po_hunt *hunt, int *point, int number, int home) {
    int own = point[number], width = po_design_width(hunt->design);
    const int retreats[] = {home, own + (home - own) / 2, own + (home > own ? 1 : -1)};
    for (int i = 0; own != home && i < PO_COUNT(retreats); i++) {
        point[number] = retreats[i];
        propose(hunt, point);
        for (int other = 0; other < width && width <= MOST_PAIRED_KNOBS; other++)
            if (other != number) propose_along(hunt, point, other);
    }
    point[number] = own;
}

void po_hunt_propose_around(po_hunt *hunt, const int *centre) {
    int width = po_design_width(hunt->design);
    g_autofree int *home = home_of(hunt->design);
    g_autofree int *point = g_memdup2(centre, (size_t)width * sizeof *centre);
    for (int i = 0; i < width; i++) {
        propose_along(hunt, point, i);
        propose_trades(hunt, point, i, home[i]);
    }
}
