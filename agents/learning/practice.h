/* One thread's games. The learner sits in them as an agent, so that whole games run at full speed,
 * and its choices are kept until each ends. */
#ifndef AGENTS_LEARNING_PRACTICE_H
#define AGENTS_LEARNING_PRACTICE_H

#include "agents/learning/plan.h"
#include "agents/network/census.h"

/* Who plays: a single seat from 0 for the learner among the scenario's agents, or one of these. */
enum { PO_LEARNER_IN_ALL = PO_MAX_SEATS, PO_TEACHER_IN_ALL, PO_SEATINGS };

typedef struct {
    int seating;
    uint64_t seed, game;
    const po_net_row *weights; /* NULL plays at random */
    /* NULL, or the weights for all the learner's seats but `own_seat`. */
    const po_net_row *rival;
    int own_seat;
    const po_net_row *magnet; /* with one, the choices are kept */
} po_practice_game;

typedef struct {
    po_net_thought thought;
    po_net_question question;
    const float *chances, *logs, *magnet_logs;
    int seat, taken;
} po_choice_made;

/* Its choices last until the next game. */
typedef struct {
    const po_state *end;
    unsigned seats; /* the learner's, or the teacher's */
    const po_choice_made *choices;
    int choice_count; /* in a very long game, only the first are kept */
    int decisions;
} po_practice_result;

typedef struct po_practice po_practice;

po_practice *po_practice_new(const po_training_plan *plan);
void po_practice_free(po_practice *practice);
/* Before the first game. With a census, the choices are counted in it, whoever makes them. */
void po_practice_use(po_practice *practice, const po_lexicon *lexicon, po_key_census *census);

po_status po_practice_play(po_practice *practice, const po_practice_game *game,
                           po_practice_result *result, po_error *error);

/* Room for PO_MOST_OFFERED numbers. */
float *po_practice_scratch(po_practice *practice);

/* As po_state_payoff. But a table's win counts whole for each seat, and where two rivals end
 * without a winner each gets half. */
double po_practice_payoff(const po_training_plan *plan, const po_state *end, int seat);

/* The seat of that turn, as the plan's seats take turns. */
int po_seat_in_turn(const po_training_plan *plan, uint64_t turn);

#endif
