#include "agents/learning/training.h"

#include <math.h>

/* After this stage the weaker half of the seeds is dropped. */
enum { HALVING_STAGE = 6, FEWEST_KEPT = 2 };
enum { MOST_SAMPLED = 20000, FEWEST_SAMPLED = 500, FEWEST_TRIAL_GAMES = 10 };
/* Shares of one seed's schedule. */
static const double PILOT = 0.06, CURVE_POINT = 0.004, MEETING = 0.06;
/* The usual budget is this much of the calibration's cost, but less for a tiny network. */
static const double USUAL_COST = 65e9, MOST_USUAL_A_ROW = 1.5e6, FEWEST_USUAL = 1000;
static const double MOST_DECISIONS = 1e13;
/* Guesses at the calibration, to tell how much of it the budget affords. */
static const double LIKELY_USUAL = 10e6, LIKELY_DECISIONS = 20;

struct po_training {
    po_course course;
    po_training_history history;
    po_trainee *trainees[PO_MOST_SEEDS]; /* NULL once it is dropped */
    GBytes *policy;
};

static int seeds_kept(const po_training_plan *plan) {
    return MAX((plan->seeds + 1) / 2, MIN(plan->seeds, FEWEST_KEPT));
}

/* The budget in schedules of one seed. */
static double schedules(const po_training_plan *plan) {
    return seeds_kept(plan) +
           (double)(plan->seeds - seeds_kept(plan)) * HALVING_STAGE / PO_TRAINING_STAGES;
}

static double budget_of(const po_training_plan *plan, double usual, double decisions_a_game) {
    if (plan->decisions) return (double)plan->decisions;
    if (plan->games) return fmin((double)plan->games * fmax(decisions_a_game, 1), MOST_DECISIONS);
    return fmin(fmax(usual * plan->effort, FEWEST_USUAL), MOST_DECISIONS);
}

static uint64_t schedule_length(const po_course *course) {
    const po_calibration *known = &course->calibration;
    const double usual =
        fmin(USUAL_COST / known->cost, MOST_USUAL_A_ROW * course->lexicon->row_count);
    return (uint64_t)ceil(budget_of(&course->plan, usual, known->decisions_a_game) /
                          schedules(&course->plan));
}

/* Seeds open in different ways, and their meeting tells which suits the game. */
static po_trainee_progress opening_of(const po_course *course, int seed) {
    const po_training_plan *plan = &course->plan;
    const bool is_flat = course->calibration.is_flat;
    po_trainee_progress ways[4 + 2 * PO_MOST_GUIDES];
    int count = 0;
    if (plan->start) return (po_trainee_progress){.opening = PO_OPENS_WITH_START};
    if (plan->all_imitate) return (po_trainee_progress){.opening = PO_OPENS_BY_IMITATION};
    if (!is_flat) ways[count++] = (po_trainee_progress){.opening = PO_OPENS_PLAINLY};
    if (plan->teacher) ways[count++] = (po_trainee_progress){.opening = PO_OPENS_BY_IMITATION};
    if (plan->is_reply && po_plan_has_rivals(plan))
        ways[count++] = (po_trainee_progress){.opening = PO_OPENS_BY_SELF_PLAY};
    for (int guide = 0; is_flat && guide < 2 * course->calibration.guide_count; guide++)
        ways[count++] = (po_trainee_progress){.opening = PO_OPENS_WITH_GUIDE, .guide = guide};
    ways[count++] = (po_trainee_progress){.opening = PO_OPENS_PLAINLY};
    return ways[seed % count];
}

static po_trainee *new_trainee(po_course *course, int seed, uint64_t length) {
    po_trainee_progress progress = opening_of(course, MAX(seed, 0));
    progress.seed = po_mix(po_mix(course->plan.seed) + (uint64_t)(seed + 2));
    progress.length = length;
    return po_trainee_new(course, progress);
}

/* Skilled play reaches what random play never sees. So a short run comes first, only to show which
 * keys and ranges matter. */
static po_status calibrate(po_course *course, po_error *error) {
    const po_training_plan *plan = &course->plan;
    const double budget = budget_of(plan, LIKELY_USUAL, LIKELY_DECISIONS);
    const int sampled = (int)fmin(fmax(budget / 100, FEWEST_SAMPLED), MOST_SAMPLED);
    if (plan->start) return po_course_calibrate(course, plan->start->weights, sampled, error);
    PO_TRY(po_course_calibrate(course, NULL, MAX(sampled / 4, FEWEST_SAMPLED), error));
    po_trainee *pilot =
        new_trainee(course, -1, (uint64_t)ceil(PILOT * (double)schedule_length(course)));
    pilot->goal = pilot->progress.length;
    po_status status = po_run_phases((po_phased_job *[]){&pilot->job}, 1, plan->threads, error);
    if (status == PO_OK) status = po_course_calibrate(course, pilot->step.magnet, sampled, error);
    po_trainee_free(pilot);
    course->decisions_made = 0;
    return status;
}

static uint64_t games_for(const po_training *training, const po_training_history *history,
                          double share) {
    const double decisions = share * (double)history->seeds[0].progress.length;
    return (uint64_t)fmax(decisions / fmax(training->course.calibration.decisions_a_game, 1),
                          FEWEST_TRIAL_GAMES);
}

static uint64_t trial_seed(const po_training *training, const po_training_history *history) {
    return po_mix(po_mix(~training->course.plan.seed) + (uint64_t)history->stages);
}

static po_status begin(po_training *training, po_training_history *history, po_error *error) {
    po_course *course = &training->course;
    PO_TRY(calibrate(course, error));
    history->calibration = course->calibration;
    for (int seed = 0; seed < course->plan.seeds; seed++) {
        training->trainees[seed] = new_trainee(course, seed, schedule_length(course));
        history->seeds[seed].progress = training->trainees[seed]->progress;
    }
    po_trial trial = {training->trainees[0]->step.magnet};
    PO_TRY(po_run_trials(course, &trial, 1, trial_seed(training, history),
                         games_for(training, history, CURVE_POINT), error));
    history->untrained = trial.sums;
    return PO_OK;
}

static int list_live(const po_training *training, int *seeds) {
    int count = 0;
    for (int seed = 0; seed < PO_MOST_SEEDS; seed++)
        if (training->trainees[seed]) seeds[count++] = seed;
    return count;
}

static po_status train(po_training *training, po_training_history *history, po_error *error) {
    po_course *course = &training->course;
    const uint64_t length = history->seeds[0].progress.length;
    int seeds[PO_MOST_SEEDS];
    const int count = list_live(training, seeds);
    po_phased_job *jobs[PO_MOST_SEEDS];
    po_trial trials[PO_MOST_SEEDS];
    history->stages++;
    for (int i = 0; i < count; i++) {
        po_trainee *trainee = training->trainees[seeds[i]];
        trainee->goal = length * (uint64_t)history->stages / PO_TRAINING_STAGES;
        jobs[i] = &trainee->job;
        trials[i] = (po_trial){trainee->step.magnet};
    }
    course->decisions_planned = schedules(&course->plan) * (double)length;
    PO_TRY(po_run_phases(jobs, count, course->plan.threads, error));
    PO_TRY(po_run_trials(course, trials, count, trial_seed(training, history),
                         games_for(training, history, CURVE_POINT), error));
    for (int i = 0; i < count; i++) {
        po_seed_history *seed = &history->seeds[seeds[i]];
        seed->progress = training->trainees[seeds[i]]->progress;
        seed->stages = history->stages;
        seed->curve[history->stages - 1] = trials[i].sums;
    }
    return PO_OK;
}

/* Rivals each meet every other. Otherwise each plays its usual trial, at length. */
static po_status meet(po_training *training, po_training_history *history, po_error *error) {
    const po_training_plan *plan = &training->course.plan;
    int seeds[PO_MOST_SEEDS];
    const int count = list_live(training, seeds);
    const bool are_rivals = !plan->is_reply && po_plan_has_rivals(plan);
    if (count < 2) return PO_OK;
    const int each = are_rivals ? count - 1 : 1;
    g_autofree po_trial *trials = g_new0(po_trial, (size_t)(count * each));
    for (int i = 0; i < count * each; i++) {
        const int own = i / each, other = (own + 1 + i % each) % count;
        trials[i].weights = training->trainees[seeds[own]]->step.magnet;
        if (are_rivals) trials[i].rival = training->trainees[seeds[other]]->step.magnet;
    }
    PO_TRY(po_run_trials(&training->course, trials, count * each, ~trial_seed(training, history),
                         games_for(training, history, MEETING / (count * each)), error));
    for (int i = 0; i < count * each; i++) {
        po_trial_sums *sums = &history->seeds[seeds[i / each]].meeting;
        if (i % each == 0) *sums = (po_trial_sums){0};
        *sums = (po_trial_sums){sums->games + trials[i].sums.games, sums->sum + trials[i].sums.sum,
                                sums->squares + trials[i].sums.squares};
    }
    return PO_OK;
}

/* Among the seeds that are left, by their meeting or else by their last trial. */
static int find_extreme(const po_training *training, const po_training_history *history,
                        bool has_met, int sign) {
    int found = -1;
    double most = 0;
    for (int seed = 0; seed < PO_MOST_SEEDS; seed++) {
        const po_seed_history *own = &history->seeds[seed];
        if (!training->trainees[seed]) continue;
        const double merit = sign * (has_met ? own->meeting : own->curve[own->stages - 1]).sum;
        if (found < 0 || merit > most || (merit == most && sign < 0)) found = seed, most = merit;
    }
    return found;
}

po_status po_training_go_on(po_training *training, po_error *error) {
    const po_training_plan *plan = &training->course.plan;
    g_autofree po_training_history *history = g_memdup2(&training->history, sizeof *history);
    if (history->stages == 0) PO_TRY(begin(training, history, error));
    PO_TRY(train(training, history, error));
    const bool halves = history->stages == HALVING_STAGE && seeds_kept(plan) < plan->seeds,
               meets = halves || history->stages == PO_TRAINING_STAGES;
    if (meets) PO_TRY(meet(training, history, error));
    history->best = find_extreme(training, history, meets, 1);
    for (int left = plan->seeds; halves && left > seeds_kept(plan); left--) {
        const int weakest = find_extreme(training, history, true, -1);
        g_clear_pointer(&training->trainees[weakest], po_trainee_free);
    }
    g_bytes_unref(training->policy);
    training->policy =
        po_network_write(training->course.lexicon, training->trainees[history->best]->step.magnet);
    training->history = *history;
    return PO_OK;
}

const po_training_history *po_training_history_of(const po_training *training) {
    return &training->history;
}

GBytes *po_training_policy(const po_training *training) {
    return training->policy;
}

/* Saved, a training is this head, the policy, and while it goes on the arrays of its seeds. */
typedef struct {
    po_training_history history;
    uint64_t policy_size, live_seeds; /* a bit for each */
} saved_head;

static size_t array_bytes(const po_course *course) {
    return (size_t)PO_TRAINEE_ARRAYS * (size_t)course->lexicon->row_count * sizeof(po_net_row);
}

static size_t words_for(size_t bytes) {
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static void append(GArray *words, const void *bytes, size_t size) {
    const size_t first = words->len;
    g_array_set_size(words, (unsigned)(first + words_for(size)));
    memcpy(&g_array_index(words, uint64_t, first), bytes, size);
}

GArray *po_training_save(const po_training *training) {
    GArray *words = g_array_new(false, true, sizeof(uint64_t));
    saved_head head = {training->history, g_bytes_get_size(training->policy)};
    for (int seed = 0; seed < PO_MOST_SEEDS && head.history.stages < PO_TRAINING_STAGES; seed++)
        head.live_seeds |= (uint64_t)(training->trainees[seed] != NULL) << seed;
    append(words, &head, sizeof head);
    append(words, g_bytes_get_data(training->policy, NULL), head.policy_size);
    for (int seed = 0; seed < PO_MOST_SEEDS; seed++)
        if (head.live_seeds >> seed & 1)
            append(words, training->trainees[seed]->arrays, array_bytes(&training->course));
    return words;
}

static bool fits(const saved_head *head, const po_training_plan *plan) {
    const po_training_history *history = &head->history;
    const po_calibration *calibration = &history->calibration;
    const po_schema *schema = &plan->scenario->schema;
    const int live = history->stages == PO_TRAINING_STAGES ? 0
                     : history->stages < HALVING_STAGE     ? plan->seeds
                                                           : seeds_kept(plan);
    bool is_sound = history->stages > 0 && history->stages <= PO_TRAINING_STAGES &&
                    history->best >= 0 && history->best < plan->seeds &&
                    head->live_seeds >> plan->seeds == 0 &&
                    __builtin_popcountll(head->live_seeds) == live &&
                    (unsigned)calibration->guide_count <= PO_MOST_GUIDES;
    for (int i = 0; is_sound && i < calibration->guide_count; i++)
        is_sound = calibration->guides[i] >= PO_FIRST_METRIC &&
                   calibration->guides[i] < schema->outcome_count &&
                   schema->outcomes[calibration->guides[i]].seat <= 1;
    for (const po_seed_history *seed = history->seeds; seed < history->seeds + plan->seeds; seed++)
        is_sound &= seed->stages > 0 && seed->stages <= history->stages &&
                    (unsigned)seed->progress.opening <= PO_OPENS_WITH_START &&
                    (seed->progress.opening != PO_OPENS_BY_IMITATION || plan->teacher) &&
                    (seed->progress.opening != PO_OPENS_WITH_GUIDE ||
                     (unsigned)seed->progress.guide / 2 < (unsigned)calibration->guide_count);
    return is_sound;
}

static bool restore(po_training *training, const GArray *saved) {
    po_course *course = &training->course;
    const char *next = saved->data, *end = next + saved->len * sizeof(uint64_t);
    saved_head head;
    if ((size_t)(end - next) < sizeof head) return false;
    memcpy(&head, next, sizeof head);
    next += sizeof head;
    if (!fits(&head, &course->plan) || head.policy_size > (size_t)(end - next)) return false;
    training->history = head.history;
    training->policy = g_bytes_new(next, head.policy_size);
    next += words_for(head.policy_size) * sizeof(uint64_t);
    g_auto(po_network) network = {0};
    po_error ignored;
    if (po_network_read("", training->policy, &network, &ignored) != PO_OK ||
        network.lexicon->row_count < course->lexicon->row_count)
        return false;
    po_course_use(course, g_steal_pointer(&network.lexicon));
    course->calibration = head.history.calibration;
    for (int seed = 0; seed < course->plan.seeds; seed++) {
        const po_trainee_progress *progress = &head.history.seeds[seed].progress;
        course->decisions_made += progress->decisions;
        if (!(head.live_seeds >> seed & 1)) continue;
        if (array_bytes(course) > (size_t)(end - next)) return false;
        training->trainees[seed] = po_trainee_new(course, *progress);
        training->trainees[seed]->progress = *progress;
        memcpy(training->trainees[seed]->arrays, next, array_bytes(course));
        next += array_bytes(course);
    }
    return next == end;
}

po_status po_training_open(const po_training_plan *plan, const GArray *saved,
                           po_training **training, po_error *error) {
    g_autoptr(po_training) made = g_new0(po_training, 1);
    po_training_plan own = *plan;
    own.threads = MIN(plan->threads, plan->seeds * PO_STEP_PARTS);
    po_course_open(&made->course, &own);
    if (saved && !restore(made, saved))
        return PO_REFUSE(error, "the saved training does not fit this experiment");
    *training = g_steal_pointer(&made);
    return PO_OK;
}

void po_training_free(po_training *training) {
    if (!training) return;
    for (int seed = 0; seed < PO_MOST_SEEDS; seed++) po_trainee_free(training->trainees[seed]);
    po_course_close(&training->course);
    g_bytes_unref(training->policy);
    g_free(training);
}
