/* A design is the user's set-up with knobs to turn, and the quantities to watch meanwhile. A point
 * of it is an array with a level for each knob. */
#ifndef EXPERIMENTS_COMMON_DESIGN_DESIGN_H
#define EXPERIMENTS_COMMON_DESIGN_DESIGN_H

#include "experiments/common/design/knob.h"
#include "experiments/common/goal.h"

/* As many dimensions as GSL's Sobol sequence has. */
enum { PO_MOST_SAMPLED_KNOBS = 40 };

#define PO_VARY_HELP                                                                         \
    "10..20, 0..1:0.25, a,b,c or 4/6/8,6/6/6; KEY is anything that --set takes, agent.SEAT " \
    "(values split by ;) or agent.SEAT.PARAMETER"

typedef struct {
    po_context *context;
    po_scenario *rules; /* the user's rules, played by the default agent */
    po_goal goal;
    GPtrArray *knobs;
    GPtrArray *watched;   /* of po_quantity; they serve for their text and their kind */
    unsigned most_values; /* about how many quantities a point has */
} po_design;

/* A design without knobs, as yet. */
po_status po_design_new(po_context *context, po_design **design, po_error *error);
void po_design_free(po_design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_design, po_design_free)

/* `values` may be NULL. Add the rules and agents before the agents' parameters. */
po_status po_design_add(po_design *design, const char *key, const char *values, po_spacing spacing,
                        po_error *error);
/* Adds every --vary. */
po_status po_design_read(po_design *design, po_spacing spacing, po_error *error);

/* Refuses a value that the user wrote if the game takes it in no combination with the other knobs,
 * and likewise --where and each of `quantities` (texts), which it then watches. */
po_status po_design_check(po_design *design, const GPtrArray *quantities, po_error *error);

static inline int po_design_width(const po_design *design) {
    return (int)design->knobs->len;
}

static inline const po_knob *po_design_knob(const po_design *design, int number) {
    return design->knobs->pdata[number];
}

/* Of the whole grid. */
double po_design_size(const po_design *design);
/* The point of that number in the grid, where the last knob turns fastest. */
void po_design_grid_point(const po_design *design, uint64_t number, int *point);
/* The first points of a Sobol sequence, one after the other, to g_free. */
int *po_design_sample(const po_design *design, size_t count);
/* The user's own design, to g_free. */
int *po_design_unturned(const po_design *design);

po_status po_design_setup(const po_design *design, const int *point, po_setup **setup,
                          po_error *error);

/* The first seat's win share, or without winners the first main metric. */
const char *po_design_usual_quantity(const po_design *design);
/* NULL if the game has none. */
const char *po_design_main_metric(const po_design *design);
/* --games, or else a round number that keeps that many points together within some ten million. */
uint64_t po_design_games(const po_design *design, double points);

/* "health=10, ring=none", to g_free. */
char *po_design_say(const po_design *design, const int *point);
/* {"health": "10", "ring": "none"} */
json_t *po_design_json(const po_design *design, const int *point);
/* Facts: the agents, the rules that are changed throughout, and the assumptions. Where the result
 * is measured `against_present`, the agents are those of the present design. */
void po_design_summarize(const po_design *design, bool against_present, po_record *record);

#endif
