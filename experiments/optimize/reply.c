/* The best reply to given opponents, measured afresh beside its rivals and the starting agent. */
#include "experiments/optimize/optimize.h"

#include "analysis/render/numbers.h"
#include "experiments/common/evidence.h"
#include "runner/failures.h"
#include <math.h>
#include <string.h>

enum { MOST_RUNNERS_UP = 2, MOST_MEASURED = MOST_RUNNERS_UP + 2 };
enum { NONE = -1, WIDEST_SHOWN_AGENT = 44 };

/* The winner is arm 0, and the others are paired with it. */
typedef struct {
    const po_optimization *job;
    po_task *task;
    const char *agents[MOST_MEASURED];
    int count, start, win; /* the last two are arms, or NONE */
} measurement;

static po_status add_agent(measurement *m, const char *agent, po_error *error) {
    m->agents[m->count] = agent;
    int arm = po_task_arm(m->task, m->count++ ? 0 : PO_UNPAIRED);
    return po_matchup_score(m->job->matchup, m->task, arm, agent, NULL, error);
}

/* Whether the candidate is the starting agent, but with some of its own values spelled out. */
static bool is_start(const po_space *space, const po_agent_candidate *candidate) {
    PO_FOR_ITEMS (po_factor, factor, space->factors) {
        g_autofree char *value = po_factor_value(factor, candidate->point);
        if (strcmp(value, factor->present) != 0) return false;
    }
    return true;
}

static po_status measure(measurement *m, const po_race *race, bool with_start, po_error *error) {
    po_matchup *matchup = m->job->matchup;
    for (unsigned i = 0; i < MIN(race->ranking->len, 1 + MOST_RUNNERS_UP); i++) {
        const po_agent_candidate *candidate = race->ranking->pdata[i];
        if (is_start(race->space, candidate)) m->start = m->count;
        PO_TRY(add_agent(m, candidate->agent, error));
    }
    if (m->start == NONE && with_start) {
        m->start = m->count;
        PO_TRY(add_agent(m, race->family->start, error));
    }
    if (po_matchup_has_winners(matchup)) {
        m->win = po_task_arm(m->task, PO_UNPAIRED);
        PO_TRY(po_matchup_score(matchup, m->task, m->win, m->agents[0], PO_OWN_WIN, error));
    }
    po_matchup_keep_distributions(m->task);
    matchup->context->activity = "Confirming";
    matchup->context->expected_games = 0;
    return po_context_attempt(matchup->context, &m->task, 1, error);
}

/* An agent's arm is the first to name its scenarios. */
static int failed_arm(const po_task *task) {
    PO_FOR_ITEMS (po_entry, entry, task->entries)
        if (entry->scenario == task->failed_scenario)
            return g_array_index(entry->terms, po_term, 0).arm;
    g_assert_not_reached();
}

static bool start_has_failed(const po_race *race) {
    for (unsigned i = 0; i < race->candidates->len; i++) {
        const po_agent_candidate *candidate = race->candidates->pdata[i];
        if (candidate->failure && is_start(race->space, candidate)) return true;
    }
    return false;
}

/* Drops whoever fails only in the fresh games, and the next moves up. The caller frees the task. */
static po_status confirm(measurement *m, po_race *race, po_error *error) {
    po_context *context = m->job->matchup->context;
    for (bool with_start = race->family->start && !start_has_failed(race);;) {
        po_task_free(m->task);
        *m = (measurement){m->job, po_task_new(context, 0, m->job->games), .start = NONE,
                           .win = NONE};
        PO_TRY(measure(m, race, with_start, error));
        if (!m->task->failure) return PO_OK;
        const int arm = failed_arm(m->task);
        po_context_note_failure(context, m->agents[arm], m->task->failure);
        with_start &= arm != m->start;
        if (arm > MOST_RUNNERS_UP || arm >= (int)race->ranking->len) continue;
        ((po_agent_candidate *)g_ptr_array_steal_index(race->ranking, (unsigned)arm))->games = 0;
        if (race->ranking->len == 0) return PO_FAIL(error, "%s", m->task->failure);
    }
}

/* The winner minus another arm. */
static po_estimate lead_over(const measurement *m, int arm) {
    return po_negated(
        po_arm_difference(m->task, arm, m->job->matchup->context->alpha, PO_FIXED_GAMES));
}

static po_estimate value_of(const measurement *m, int arm) {
    return arm == NONE ? po_no_estimate()
                       : po_arm_estimate(m->task, arm, m->job->matchup->context->alpha);
}

static void add_sheet(const measurement *m) {
    const po_matchup *matchup = m->job->matchup;
    po_record *record = m->job->record;
    bool fits = true;
    for (int arm = 0; arm < m->count; arm++) fits &= strlen(m->agents[arm]) <= WIDEST_SHOWN_AGENT;
    static const char *const places[1 + MOST_RUNNERS_UP] = {"best", "second", "third"};
    po_sheet *sheet =
        PO_SHEET(record, "confirmed", "On fresh games", PO_SHEET_SUMMARY,
                 {"place", "In the search", PO_CELL_TEXT},
                 {"value", po_matchup_label(matchup), PO_CELL_ESTIMATE, matchup->hints},
                 {"lead", "Best minus this", PO_CELL_ESTIMATE, matchup->hints | PO_HINT_SIGNED},
                 {"agent", "Agent", PO_CELL_TEXT, fits ? 0 : PO_HINT_HIDDEN});
    for (int arm = 0; arm < m->count; arm++)
        PO_PUT(sheet, arm > 0 && arm == m->start ? "start" : places[MIN(arm, MOST_RUNNERS_UP)],
               value_of(m, arm), arm ? lead_over(m, arm) : po_no_estimate(), m->agents[arm]);
    record->main_sheet = sheet;
    PO_FIGURE(record, PO_FIGURE_FOREST, "confirmed", "On fresh games", .sheet = sheet, .x = "place",
              .y = "value");
}

static void judge_start(const measurement *m) {
    const po_matchup *matchup = m->job->matchup;
    po_record *record = m->job->record;
    if (m->start == NONE) return;
    const char *start = m->job->family->start;
    po_estimate gain = m->start == 0 ? po_exactly(0) : lead_over(m, m->start);
    PO_SET(record->answer, "gain", gain, "start",
           PO_OBJECT("agent", start, "value", value_of(m, m->start)));
    if (isnan(gain.mean) || matchup->context->stopped) return;
    if (m->start == 0) {
        po_record_finding(record, PO_TONE_NEUTRAL, "Nothing beat the values that %s starts with.",
                          start);
        return;
    }
    bool better = po_goal_gain(matchup->goal, gain).low > 0,
         unclear = po_judge(gain, 0, 0) != PO_OUTSIDE;
    po_record_finding(record, better ? PO_TONE_GOOD : PO_TONE_WARNING,
                      "That is %s than %s as it starts, with %s: a difference of %s.",
                      better    ? "better"
                      : unclear ? "not clearly better"
                                : "worse",
                      start, po_say_mean(value_of(m, m->start), matchup->hints).text,
                      po_say_estimate(gain, matchup->hints | PO_HINT_SIGNED).text);
}

static void add_findings(const measurement *m) {
    const po_matchup *matchup = m->job->matchup;
    po_record *record = m->job->record;
    g_autofree char *place = po_matchup_say_place(matchup);
    bool measured = !isnan(value_of(m, 0).mean);
    if (po_task_lacks_winners(m->task, g_array_index(m->task->arms, po_arm, 0).quantity))
        po_warn_of_no_winners(record);
    else if (measured)
        po_record_finding(record, PO_TONE_GOOD,
                          "The best found %s is %s. On fresh games its %s is %s.", place,
                          m->agents[0], po_matchup_label(matchup),
                          po_say_estimate(value_of(m, 0), matchup->hints).text);
    else
        po_record_finding(record, PO_TONE_WARNING,
                          "%s leads %s, but no fresh game gave a value of its %s.", m->agents[0],
                          place, po_matchup_label(matchup));
    judge_start(m);
    if (!measured || m->count < 2 || m->start == 1) return;
    if (m->task->counts->sums[1].differing == 0)
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "The second best scored the same in every fresh game, so some values "
                          "make no difference here.");
    else if (!(po_goal_gain(matchup->goal, lead_over(m, 1)).low > 0))
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "The second best may be as good or better: the winner minus it is %s.",
                          po_say_estimate(lead_over(m, 1), matchup->hints | PO_HINT_SIGNED).text);
}

po_status po_optimize_reply(const po_optimization *job, po_error *error) {
    po_context *context = job->matchup->context;
    context->activity = "Searching";
    context->expected_games =
        (double)job->budget + (double)(job->games * po_matchup_cost(job->matchup)) * MOST_MEASURED;
    g_autoptr(po_race) race = NULL;
    PO_TRY(po_race_run(job->matchup, job->family, job->budget, NULL, &race, error));
    measurement m = {job};
    const po_status status = confirm(&m, race, error);
    g_autoptr(po_task) task = m.task;
    PO_TRY(status);

    po_matchup_summarize(job->matchup, job->record);
    add_findings(&m);
    add_sheet(&m);
    po_report_race(job, race);
    po_report_choice(job, po_race_winner(race), value_of(&m, 0), value_of(&m, m.win));
    po_matchup_store_distributions(task, job->record);
    return PO_OK;
}
