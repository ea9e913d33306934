#include "agents/learning/trial.h"

#include "agents/learning/phases.h"

enum { PARTS = 32 };

typedef struct {
    po_phased_job job;
    po_course *course;
    const po_trial *trials;
    int tasks_left;
    uint64_t seed, games;
    po_trial_sums *parts;
} trial_job;

static po_status play_part(po_phased_job *job, int task, int thread, po_error *error) {
    const trial_job *own = (trial_job *)job;
    const po_training_plan *plan = &own->course->plan;
    const po_trial *trial = &own->trials[task / PARTS];
    const bool takes_all = trial->rival || (!plan->is_reply && !po_plan_has_rivals(plan));
    const uint64_t part = (uint64_t)task % PARTS;
    po_trial_sums sums = {0};
    for (uint64_t i = own->games * part / PARTS; i < own->games * (part + 1) / PARTS; i++) {
        const int seat = po_seat_in_turn(plan, i);
        const po_practice_game game = {
            takes_all ? PO_LEARNER_IN_ALL : seat, own->seed, i, trial->weights, trial->rival, seat};
        po_practice_result result;
        PO_TRY(po_course_play(own->course, thread, &game, &result, error));
        const double payoff = po_practice_payoff(plan, result.end, seat);
        sums = (po_trial_sums){sums.games + 1, sums.sum + payoff, sums.squares + payoff * payoff};
    }
    own->parts[task] = sums;
    return PO_OK;
}

static int begin(po_phased_job *job) {
    const int tasks = ((trial_job *)job)->tasks_left;
    ((trial_job *)job)->tasks_left = 0;
    return tasks;
}

po_status po_run_trials(po_course *course, po_trial *trials, int count, uint64_t seed,
                        uint64_t games, po_error *error) {
    g_autofree po_trial_sums *parts = g_new0(po_trial_sums, (size_t)count * PARTS);
    const uint64_t seats = (uint64_t)__builtin_popcount(course->plan.seats);
    trial_job own = {{begin, play_part},
                     course,
                     trials,
                     count * PARTS,
                     seed,
                     (games + seats - 1) / seats * seats,
                     parts};
    PO_TRY(po_run_phases((po_phased_job *[]){&own.job}, 1, course->plan.threads, error));
    for (int task = 0; task < count * PARTS; task++) {
        po_trial_sums *sums = &trials[task / PARTS].sums;
        sums->games += parts[task].games;
        sums->sum += parts[task].sum;
        sums->squares += parts[task].squares;
    }
    return PO_OK;
}
