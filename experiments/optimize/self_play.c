/* Fictitious play: each round adds the best reply to all earlier agents. The result is the member
 * that the others exploit least, and one more search then tries to exploit it. */
#include "experiments/optimize/optimize.h"

#include "analysis/render/numbers.h"
#include <math.h>
#include <string.h>

typedef struct {
    const po_optimization *job;
    GPtrArray *races;      /* which own the candidates */
    GPtrArray *population; /* of agents: the first, and then each round's reply */
    uint64_t budget;       /* of each search */
    const po_agent_candidate *result, *exploiter;
} league;

static const char *member(const league *l, unsigned number) {
    return l->population->pdata[number];
}

static void set_field(po_matchup *matchup, char *const *agents, unsigned count) {
    g_ptr_array_set_size(matchup->field, 0);
    for (unsigned i = 0; i < count; i++) g_ptr_array_add(matchup->field, g_strdup(agents[i]));
}

static po_status find_reply(league *l, char *const *agents, unsigned count,
                            const po_agent_candidate **reply, po_error *error) {
    po_race *race = NULL;
    set_field(l->job->matchup, agents, count);
    PO_TRY(po_race_run(l->job->matchup, l->job->family, l->budget, l->races, &race, error));
    g_ptr_array_add(l->races, race);
    *reply = po_race_winner(race);
    return PO_OK;
}

static po_estimate gain_of(const po_matchup *matchup, const po_task *task, int arm) {
    return po_goal_gain(matchup->goal,
                        po_arm_difference(task, arm, matchup->context->alpha, PO_FIXED_GAMES));
}

/* The most that any member gains over the agent at a table of that agent. */
static po_status worst_loss(league *l, const char *agent, double *loss, po_error *error) {
    po_matchup *matchup = l->job->matchup;
    unsigned members = l->population->len;
    uint64_t games = l->budget / members / members / (uint64_t)matchup->seat_count;
    g_autoptr(po_task) task = po_task_new(matchup->context, PO_SEARCH_GAMES, MAX(games, 1));
    for (unsigned i = 0; i <= members; i++)
        PO_TRY(po_matchup_score_against(matchup, task, po_task_arm(task, i ? 0 : PO_UNPAIRED),
                                        i ? member(l, i - 1) : agent, agent, NULL, error));
    PO_TRY(po_context_play(matchup->context, &task, 1, error));
    *loss = 0;
    for (int arm = 1; arm <= (int)members; arm++)
        *loss = fmax(*loss, gain_of(matchup, task, arm).mean);
    po_matchup_forget(matchup);
    return PO_OK;
}

static po_status choose_result(league *l, po_error *error) {
    double least = INFINITY;
    for (unsigned i = l->races->len; i-- > 0 && !l->job->matchup->context->stopped;) {
        const po_agent_candidate *reply = po_race_winner(l->races->pdata[i]);
        double loss = 0;
        PO_TRY(worst_loss(l, reply->agent, &loss, error));
        if (loss < least && !l->job->matchup->context->stopped) least = loss, l->result = reply;
    }
    return PO_OK;
}

/* Arm 2r is what the population before round r + 1 gets among itself, and arm 2r + 1 its reply. */
static po_status add_rounds(const league *l, po_task *task, po_error *error) {
    po_matchup *matchup = l->job->matchup;
    for (unsigned size = 1; size < l->population->len; size++) {
        set_field(matchup, (char **)l->population->pdata, size);
        int usual = po_task_arm(task, PO_UNPAIRED);
        for (unsigned i = 0; i < size; i++)
            PO_TRY(po_matchup_score(matchup, task, usual, member(l, i), NULL, error));
        PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, usual), member(l, size), NULL,
                                error));
    }
    return PO_OK;
}

enum { RESULT, EXPLOITER, RESULT_WIN };

static po_status add_verdict(const league *l, po_task *task, po_error *error) {
    po_matchup *matchup = l->job->matchup;
    const char *result = l->result->agent;
    set_field(matchup, &l->result->agent, 1);
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), result, NULL, error));
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, RESULT), l->exploiter->agent, NULL,
                            error));
    if (po_matchup_has_winners(matchup))
        PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), result, PO_OWN_WIN,
                                error));
    po_matchup_keep_distributions(task);
    return PO_OK;
}

static void report_rounds(const league *l, const po_task *task) {
    const po_matchup *matchup = l->job->matchup;
    po_record *record = l->job->record;
    po_sheet *sheet = PO_SHEET(
        record, "rounds", "The population", PO_SHEET_SUMMARY,
        {"round", "Round", PO_CELL_INTEGER, .key = PO_NO_KEY},
        {"gain", "Gain over the earlier ones", PO_CELL_ESTIMATE, matchup->hints | PO_HINT_SIGNED},
        {"agent", "Agent", PO_CELL_TEXT});
    po_answer_rows(record, "population", sheet);
    for (unsigned round = 0; round < l->population->len; round++) {
        po_estimate gain = round ? gain_of(matchup, task, 2 * (int)round - 1) : po_no_estimate();
        PO_PUT(sheet, round, gain, member(l, round));
    }
    po_sheet_note(sheet, "A gain is a lower bound on how exploitable an even mix of the earlier "
                         "agents is. All are measured on fresh games.");
    record->main_sheet = sheet;
    po_record_figure(record, &(po_figure){PO_FIGURE_CURVES, "exploitability",
                                          "What each round's reply gains over the population",
                                          .sheet = sheet, .x = "round", .y = "gain",
                                          .has_reference = true});
}

static void report_verdict(const league *l, const po_task *task) {
    const po_matchup *matchup = l->job->matchup;
    po_record *record = l->job->record;
    po_estimate gain = gain_of(matchup, task, EXPLOITER);
    PO_SET(record->answer, "exploitability", gain, "exploiter", l->exploiter->agent);
    unsigned rounds = l->population->len - 1;
    po_record_finding(
        record, PO_TONE_NEUTRAL,
        "After %u round%s of self-play, the reply that the population exploits least is %s.",
        rounds, rounds == 1 ? "" : "s", l->result->agent);
    if (isnan(gain.mean) || matchup->context->stopped) return;
    if (strcmp(l->exploiter->agent, l->result->agent) == 0)
        po_record_finding(
            record, PO_TONE_GOOD,
            "It is its own best reply among the candidates tried. Exploitability found "
            "by search is a lower bound: another kind of agent may still beat it.");
    else
        po_record_finding(record, gain.low > 0 ? PO_TONE_WARNING : PO_TONE_GOOD,
                          "%s: at a table of it, %s gains %s in %s. That is a lower bound, since a "
                          "search may miss a better reply.",
                          gain.low > 0 ? "It can still be exploited" : "No clear exploit was found",
                          l->exploiter->agent,
                          po_say_estimate(gain, matchup->hints | PO_HINT_SIGNED).text,
                          po_matchup_label(matchup));
}

static po_status measure(const league *l, po_error *error) {
    const po_optimization *job = l->job;
    po_context *context = job->matchup->context;
    g_autoptr(po_task) verdict = po_task_new(context, 0, job->games);
    g_autoptr(po_task) rounds = po_task_new(context, 0, MAX(job->games / l->population->len, 1));
    PO_TRY(add_rounds(l, rounds, error));
    PO_TRY(add_verdict(l, verdict, error));
    context->activity = "Confirming";
    context->expected_games = 0;
    PO_TRY(po_context_play(context, (po_task *[]){verdict, rounds}, 2, error));
    po_matchup_summarize(job->matchup, job->record);
    report_verdict(l, verdict);
    report_rounds(l, rounds);
    po_report_choice(job, l->result, po_arm_estimate(verdict, RESULT, context->alpha),
                     po_matchup_has_winners(job->matchup)
                         ? po_arm_estimate(verdict, RESULT_WIN, context->alpha)
                         : po_no_estimate());
    po_matchup_store_distributions(verdict, job->record);
    return PO_OK;
}

static po_status check_opponents(const po_matchup *matchup, po_error *error) {
    int open = 0;
    for (int seat = 0; seat < matchup->plain->schema.layout.seats; seat++)
        open += !matchup->setup->agents[seat];
    if (open >= 2) return PO_OK;
    return PO_REFUSE(error, "--self-play needs two seats that --agent does not name, and %s has %s",
                     matchup->plain->game->name, open ? "only one" : "none");
}

po_status po_optimize_self_play(const po_optimization *job, int rounds, po_error *error) {
    po_matchup *matchup = job->matchup;
    PO_TRY(check_opponents(matchup, error));
    g_autoptr(GPtrArray) races = g_ptr_array_new_with_free_func((GDestroyNotify)po_race_free);
    g_autoptr(GPtrArray) population = g_ptr_array_new();
    /* Choosing the result and exploiting it cost as much as a round each. */
    league l = {job, races, population, job->budget / (uint64_t)(rounds + 2)};
    const char *first =
        matchup->setup->other_agents ? matchup->setup->other_agents : job->family->start;
    g_ptr_array_add(population, (char *)(first ? first : matchup->plain->library->default_agent));
    matchup->context->activity = "Self-play";
    matchup->context->expected_games = (double)job->budget;
    do {
        PO_TRY(find_reply(&l, (char **)population->pdata, population->len, &l.result, error));
        g_ptr_array_add(population, l.result->agent);
    } while (--rounds > 0 && !matchup->context->stopped);
    PO_TRY(choose_result(&l, error));
    PO_TRY(find_reply(&l, &l.result->agent, 1, &l.exploiter, error));
    return measure(&l, error);
}
