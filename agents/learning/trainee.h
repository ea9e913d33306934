/* One seed's network in training: policy gradient, held to a magnet that follows the weights. After
 * magnetic mirror descent (Sokota and others, arXiv 2206.05825). */
#ifndef AGENTS_LEARNING_TRAINEE_H
#define AGENTS_LEARNING_TRAINEE_H

#include "agents/learning/course.h"
#include "agents/learning/phases.h"

/* How it spends the first part of its schedule. */
typedef enum {
    PO_OPENS_PLAINLY,
    PO_OPENS_BY_IMITATION,
    PO_OPENS_BY_SELF_PLAY, /* for a reply */
    PO_OPENS_WITH_GUIDE,   /* it also plays for a metric */
    PO_OPENS_WITH_START,   /* it learns on from the plan's */
} po_opening;

/* It is saved as it is. */
typedef struct {
    uint64_t seed;
    uint64_t length, decisions, games; /* its schedule, and how far it has come */
    int32_t opening;
    int32_t guide; /* twice the calibration's number of it, plus 1 to keep it low */
    float decisions_a_game, squared_advantage; /* running means */
    float mean_bias, square_bias;              /* of Adam's moments */
} po_trainee_progress;

/* A step's games are played in up to so many parts. Their number does not depend on the threads,
 * and so neither does the order of any sum. */
enum { PO_STEP_PARTS = 8, PO_TRAINEE_ARRAYS = 4 };

typedef struct {
    po_phased_job job; /* trains until `decisions` reach `goal` */
    uint64_t goal;
    po_course *course;
    po_trainee_progress progress;
    po_net_step step;   /* its `magnet` is the policy */
    po_net_row *arrays; /* the step's four, one after another */

    po_net_gradient gradients[PO_STEP_PARTS];
    struct {
        uint64_t decisions, choices;
        float squared_advantages;
    } parts[PO_STEP_PARTS];
    bool is_playing;
    int games;
    float entropy;
} po_trainee;

/* It needs `seed`, `length`, `opening` and `guide`, and the course's lexicon must stay. */
po_trainee *po_trainee_new(po_course *course, po_trainee_progress progress);
void po_trainee_free(po_trainee *trainee);

#endif
