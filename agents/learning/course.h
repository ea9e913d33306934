/* What all seeds of one training share. */
#ifndef AGENTS_LEARNING_COURSE_H
#define AGENTS_LEARNING_COURSE_H

#include "agents/learning/practice.h"
#include <stdatomic.h>

enum { PO_MOST_GUIDES = 2 };

/* Makes a payoff's mean 0 and its deviation 1. */
typedef struct {
    double mean, per_deviation;
} po_payoff_scale;

/* What sample games showed. It is saved as it is. */
typedef struct {
    po_payoff_scale payoff;
    double decisions_a_game; /* the learner's */
    double cost;             /* of one, in rough nanoseconds, from its size alone */
    int32_t is_flat;         /* random play nearly always ends the same, and so teaches nothing */
    /* Metrics that vary all the same. */
    int32_t guide_count, guides[PO_MOST_GUIDES];
    po_payoff_scale guide_scales[PO_MOST_GUIDES];
} po_calibration;

typedef struct {
    po_training_plan plan;
    po_lexicon *lexicon;
    po_calibration calibration;
    po_practice **practices; /* by thread */
    atomic_uint_fast64_t decisions_made;
    double decisions_planned, last_report;
    atomic_bool is_stopped;
} po_course;

/* course.c */

void po_course_open(po_course *course, const po_training_plan *plan);
void po_course_close(po_course *course);
/* Takes over the lexicon. */
void po_course_use(po_course *course, po_lexicon *lexicon);
/* Fails once the caller wants to stop. */
po_status po_course_play(po_course *course, int thread, const po_practice_game *game,
                         po_practice_result *result, po_error *error);

/* The seating of that game, for a learner that plays as the plan says. */
static inline int po_course_seating(const po_course *course, uint64_t game) {
    return course->plan.is_reply ? po_seat_in_turn(&course->plan, game) : PO_LEARNER_IN_ALL;
}

static inline po_goal po_guide_goal(const po_course *course, int outcome) {
    return (po_goal){outcome, .per_seat = course->plan.scenario->schema.outcomes[outcome].seat > 0};
}

/* calibrate.c: makes the lexicon and the calibration, from about that many decisions each of random
 * play, of the teacher, and of `weights` unless that is NULL. Those go with the present lexicon. */
po_status po_course_calibrate(po_course *course, const po_net_row *weights, int decisions,
                              po_error *error);

#endif
