/* A design is the user's set-up, the space that --vary spans around it, and the quantities to
 * watch. Each factor of that space has one dimension, so point[i] is the level of factor i. */
#ifndef EXPERIMENTS_COMMON_DESIGN_DESIGN_H
#define EXPERIMENTS_COMMON_DESIGN_DESIGN_H

#include "experiments/common/goal.h"
#include "experiments/common/space/space.h"

#define PO_VARY_HELP                                                                         \
    "10..20, 0..1:0.25, a,b,c or 4/6/8,6/6/6; KEY is anything that --set takes, agent.SEAT " \
    "(values split by ;) or agent.SEAT.PARAMETER"

typedef struct {
    po_context *context;
    po_scenario *rules; /* the user's rules, played by the default agent */
    po_goal goal;
    po_space *space;
    GPtrArray *asked;     /* the texts of the quantities to watch, which are not copied */
    GPtrArray *watched;   /* the same as po_quantity, once they are checked */
    GHashTable *adapted;  /* the agents that po_adapt could change */
    unsigned most_values; /* about how many quantities a point has */
} po_design;

/* It has no factors yet. */
po_status po_design_new(po_context *context, po_design **design, po_error *error);
void po_design_free(po_design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_design, po_design_free)

/* `values` may be NULL. Add the rules and agents before the agents' parameters. */
po_status po_design_add(po_design *design, const char *key, const char *values, po_spacing spacing,
                        po_error *error);
/* Adds every --vary. */
po_status po_design_read(po_design *design, po_spacing spacing, po_error *error);
/* Refuses a value that the user wrote if the game takes it in no combination with the other
 * factors, and likewise --where and each quantity that is asked. It asks for every --of itself. */
po_status po_design_check(po_design *design, po_error *error);

po_status po_design_setup(const po_design *design, const int *point, po_setup **setup,
                          po_error *error);
/* Who sits there. A seat of -1 stands for those not named. */
const char *po_design_agent(const po_design *design, const po_setup *setup, int seat);

/* Seat 1's win share, the table's win, or without winners the first main metric. */
const char *po_design_usual_quantity(const po_design *design);
/* NULL if the game has none. */
const char *po_design_main_metric(const po_design *design);
/* --games, or else a round number that keeps that many points together within some ten million. */
uint64_t po_games_for_points(const po_context *context, double points);

/* --adapt: the players get used to the rules at a point before it is measured. */

/* clang-format off */
#define PO_ADAPT_OPTIONS                                                                          \
    {"adapt", PO_TAKES_NOTHING, NULL,                                                             \
     "players re-optimize the parameters that --agent leaves unset, re-solve, or learn on, at each point; " \
     "they play to win, or where nobody wins, for --maximize or --minimize", .unshardable = true},                     \
    {"adapt-games", PO_TAKES_COUNT, "N",                                                          \
     "games that the players may practise at each point; default: 200,000, fewer with Lua",       \
     1000, PO_MOST_GAMES}
/* clang-format on */

/* Without --adapt these do nothing. One seats the adapted agents, and the other adds a finding on
 * what adapting covers. */
po_status po_adapt(const po_design *design, po_setup *setup, po_error *error);
void po_adapt_summarize(const po_design *design, po_record *record);
/* Its part for seats with a learned policy. */
po_status po_relearn(const po_design *design, po_setup *setup, po_goal goal, po_error *error);

/* The game at one point, measured by playing or, with --exact, by enumerating. */
typedef struct {
    po_setup *setup; /* with the players adapted */
    po_scenario *scenario;
    po_task *task; /* a survey; NULL if the point was refused, or the context stopped first */
    char *refusal; /* the game's or an agent's reason */
    char *failure; /* why a game fails in play; the variant then has no values */
} po_variant;

/* An array that owns its variants. */
GPtrArray *po_variants_new(void);
/* Adapts the players and builds the scenario. `known` is NULL, or the set-up of an earlier variant
 * at this point, which saves adapting again. What goes wrong at the point is left in
 * the variant. */
po_status po_variants_add(GPtrArray *variants, const po_design *design, const int *point,
                          const po_setup *known, po_error *error);
/* How many are best measured together. Slow ones, and those that hold a solution, go one by one. */
unsigned po_variants_at_once(const po_design *design);
/* Passes over those that have failed, and marks those that now do. */
po_status po_variants_measure(const po_design *design, const GPtrArray *variants, uint64_t first,
                              uint64_t games, po_error *error);

bool po_variant_has_values(const po_variant *variant);
/* No estimate if this point lacks the quantity. */
po_estimate po_variant_value(const po_variant *variant, const char *quantity, double alpha);

/* Designs in a record. */

/* Facts: the agents, the rules that are changed throughout, and the assumptions. Where the result
 * is measured `against_present`, the agents are those of the present design. */
void po_design_summarize(const po_design *design, bool against_present, po_record *record);
/* A fact such as "10,000 at each point", or with --exact that all games were counted. */
void po_design_summarize_games(const po_design *design, uint64_t games, const char *purpose,
                               po_record *record);

/* "health=10, ring=none", to g_free. */
char *po_design_say(const po_design *design, const int *point);
/* Calls po_context_note_failure for that point. */
void po_design_note_failure(const po_design *design, const int *point, const char *cause);
/* {"health": "10", "ring": "none"} */
json_t *po_design_json(const po_design *design, const int *point);
/* A column for each factor, which holds numbers if its levels are numbers, and a point in them. */
void po_design_columns(const po_design *design, po_sheet *sheet);
void po_put_point(po_sheet *sheet, const po_design *design, const int *point);

/* For a quantity over that factor's levels. */
static inline po_figure_kind po_figure_along(const po_factor *factor) {
    return factor->numeric ? PO_FIGURE_CURVES : PO_FIGURE_FOREST;
}

/* The agent of each seat: as an array, and as --agent takes them, to g_free. */
json_t *po_json_agents(const po_scenario *scenario);
char *po_say_agents(const po_scenario *scenario);

#endif
