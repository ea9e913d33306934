/* Sample games tell which keys there are, their ranges, and the payoff's. */
#include "agents/learning/course.h"

#include <math.h>

/* Long games get more decisions, up to this many times, so that there are some endings. */
enum { FEWEST_GAMES = 100, MOST_EXTRA = 5, MOST_CANDIDATES = 16 };
/* Random play is flat if fewer of its payoffs than this are above the lowest. */
static const double RARE = 0.02;

typedef struct {
    double count, sum, squares, lowest, at_lowest;
} moments;

typedef struct {
    po_course *course;
    moments payoffs, metrics[MOST_CANDIDATES];
    int outcomes[MOST_CANDIDATES], candidates;
    double games, decisions;
} sample;

static void add(moments *to, double value) {
    if (to->count++ == 0 || value < to->lowest) to->lowest = value, to->at_lowest = 0;
    to->at_lowest += value == to->lowest;
    to->sum += value;
    to->squares += value * value;
}

static bool is_flat(const moments *of) {
    return of->at_lowest >= (1 - RARE) * of->count;
}

static po_payoff_scale scale_of(const moments *of) {
    const double mean = of->sum / of->count, variance = of->squares / of->count - mean * mean;
    return (po_payoff_scale){mean,
                             of->at_lowest < of->count && variance > 0 ? 1 / sqrt(variance) : 1};
}

static void find_candidates(sample *taken) {
    const po_schema *schema = &taken->course->plan.scenario->schema;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (outcome->kind == PO_AMOUNT && !outcome->metric.labels && outcome->metric.main &&
            outcome->seat <= 1 && taken->candidates < MOST_CANDIDATES)
            taken->outcomes[taken->candidates++] = i;
    }
}

static void add_ending(sample *taken, const po_practice_result *result, bool is_random) {
    const po_course *course = taken->course;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
        if (!(result->seats >> seat & 1)) continue;
        add(&taken->payoffs, po_practice_payoff(&course->plan, result->end, seat));
        for (int i = 0; is_random && i < taken->candidates; i++)
            add(&taken->metrics[i],
                po_state_payoff(result->end, po_guide_goal(course, taken->outcomes[i]), seat));
    }
}

static po_status play(sample *taken, bool is_teacher, const po_net_row *weights, int wanted,
                      po_error *error) {
    po_course *course = taken->course;
    taken->games = taken->decisions = 0;
    for (uint64_t i = 0;
         fmax(taken->decisions, (double)i) < wanted * (i < FEWEST_GAMES ? MOST_EXTRA : 1); i++) {
        const po_practice_game game = {is_teacher ? PO_TEACHER_IN_ALL
                                                  : po_course_seating(course, i),
                                       po_mix(course->plan.seed), i, weights};
        po_practice_result result;
        PO_TRY(po_course_play(course, 0, &game, &result, error));
        add_ending(taken, &result, !is_teacher && !weights);
        taken->games++;
        taken->decisions += result.decisions;
    }
    return PO_OK;
}

static void note_random_play(const sample *taken, po_calibration *found) {
    found->is_flat = is_flat(&taken->payoffs);
    for (int i = 0; i < taken->candidates && found->guide_count < PO_MOST_GUIDES; i++) {
        if (is_flat(&taken->metrics[i])) continue;
        found->guides[found->guide_count] = taken->outcomes[i];
        found->guide_scales[found->guide_count++] = scale_of(&taken->metrics[i]);
    }
}

static po_status play_all(sample *taken, const po_net_row *weights, int decisions,
                          po_calibration *found, po_error *error) {
    const po_training_plan *plan = &taken->course->plan;
    PO_TRY(play(taken, false, NULL, decisions, error));
    if (taken->decisions == 0)
        return PO_REFUSE(
            error, "there is nothing to learn: in %.0f games of %s, the learner never had a choice",
            taken->games, plan->scenario->game->name);
    note_random_play(taken, found);
    found->decisions_a_game = taken->decisions / taken->games;
    if (plan->teacher) PO_TRY(play(taken, true, NULL, decisions, error));
    if (!weights) return PO_OK;
    PO_TRY(play(taken, false, weights, decisions, error));
    if (taken->decisions > 0) found->decisions_a_game = taken->decisions / taken->games;
    return PO_OK;
}

/* The usual budget may not depend on the clock, so sizes stand in for time. The weights are rough
 * nanoseconds, fitted to the examples and the built-in games. */
static double cost_of(const po_course *course, po_choice_size size, double decisions_a_game) {
    const po_training_plan *plan = &course->plan;
    const po_scenario *scenario = plan->scenario;
    double others = 0;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++) {
        const po_strategy *other = scenario->seats[seat];
        const double slowness = other->code.by_isa[PO_ISA_SCALAR]->slowness;
        if (plan->is_reply || !(plan->seats >> seat & 1))
            others += other->samples_games ? 1000 * slowness : 100 + 4 * slowness;
    }
    return 650 + others + 500 / decisions_a_game + (scenario->game->open ? 30 : 10) * size.items +
           30 * size.inputs + 20 * size.moves + 4 * size.terms + course->lexicon->row_count / 5.0;
}

po_status po_course_calibrate(po_course *course, const po_net_row *weights, int decisions,
                              po_error *error) {
    const po_training_plan *plan = &course->plan;
    const po_layout *layout = &plan->scenario->schema.layout;
    po_key_census *census = po_census_new(layout->seats);
    sample taken = {course};
    po_calibration found = {0};
    find_candidates(&taken);
    po_practice_use(course->practices[0], course->lexicon, census);
    const po_status status = play_all(&taken, weights, decisions, &found, error);
    po_lexicon *lexicon =
        plan->start ? g_memdup2(plan->start->lexicon, sizeof *lexicon) : po_lexicon_new();
    const po_choice_size size = po_census_extend(census, lexicon);
    po_course_use(course, lexicon);
    po_census_free(census);
    PO_TRY(status);
    found.cost = cost_of(course, size, found.decisions_a_game);
    found.payoff = scale_of(&taken.payoffs);
    /* Wins that are rare now may not stay so. */
    if (plan->goal.outcome == PO_OUTCOME_WINNERS)
        found.payoff =
            (po_payoff_scale){layout->contest == PO_TOGETHER ? 0.5 : 1.0 / layout->seats, 2};
    course->calibration = found;
    return PO_OK;
}
