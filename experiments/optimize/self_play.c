/* Fictitious play: each round adds the best reply to all earlier agents. The result is the member
 * that the others exploit least, and one more search then tries to exploit it. */
#include "experiments/optimize/optimize.h"

#include "analysis/render/numbers.h"
#include "experiments/common/evidence.h"
#include "experiments/common/exploit/exploit.h"
#include "experiments/common/search/climb.h"
#include "runner/failures.h"
#include <math.h>
#include <string.h>

/* In the search for a reply to the result: the games that each candidate should get. If there are
 * too few for that, the race takes only a part of them, and its winner climbs with the rest. */
enum { AMPLE_GAMES = 300, RACING_PART = 4 };
/* If more replies than this fail late, the fault is likely that of the rules. */
enum { MOST_BARRED = 8 };
/* The result's exploitability is exact in a game with no more positions. */
enum { FEW_POSITIONS = 1000000, FEW_SCRIPT_POSITIONS = 100000 };

typedef struct {
    const po_optimization *job;
    GPtrArray *races;      /* one for each search; they own the candidates */
    GPtrArray *population; /* of agents: the first, and then each round's reply */
    uint64_t budget;       /* of the next search */
    const po_agent_candidate *result, *exploiter;
    json_t *barred; /* replies that failed after they had won a search, each with its cause */
} self_play;

static void set_field(po_matchup *matchup, char *const *agents, unsigned count) {
    g_ptr_array_set_size(matchup->field, 0);
    for (unsigned i = 0; i < count; i++) g_ptr_array_add(matchup->field, g_strdup(agents[i]));
}

static const char *reply_of(const self_play *run, unsigned search) {
    return po_race_winner(run->races->pdata[search])->agent;
}

/* Ends this attempt. The next one does without the agent. */
static po_status bar(const self_play *run, const char *agent, const char *cause, po_error *error) {
    PO_SET(run->barred, agent, cause);
    return PO_FAIL(error, "%s", cause);
}

/* For a failure among these agents: bars the reply that it names, or else the latest of them. The
 * first member of the population is no reply, and cannot be done without. */
static po_status blame(const self_play *run, const GPtrArray *agents, const char *cause,
                       po_error *error) {
    for (unsigned i = 0; i < run->races->len; i++)
        if (po_failure_names(cause, reply_of(run, i)))
            return bar(run, reply_of(run, i), cause, error);
    for (unsigned i = run->races->len;
         i-- > 0 && !po_failure_names(cause, run->population->pdata[0]);)
        if (g_ptr_array_find_with_equal_func((GPtrArray *)agents, reply_of(run, i), g_str_equal,
                                             NULL))
            return bar(run, reply_of(run, i), cause, error);
    return PO_FAIL(error, "%s", cause);
}

/* A search drops its candidate even if an earlier reply was at fault, or is that candidate. */
static po_status check_replies(const self_play *run, po_error *error) {
    const char *candidate = NULL;
    json_t *failure = NULL;
    json_object_foreach(run->job->matchup->context->failures, candidate, failure) {
        const char *cause = json_string_value(failure);
        for (unsigned i = 0; i < run->races->len; i++)
            if (po_failure_names(cause, reply_of(run, i)))
                return bar(run, reply_of(run, i), cause, error);
        for (unsigned i = 0; i < run->races->len; i++)
            if (g_str_equal(candidate, reply_of(run, i))) return bar(run, candidate, cause, error);
    }
    return PO_OK;
}

static po_status play(const self_play *run, po_task *const *tasks, int count, po_error *error) {
    PO_TRY(po_context_attempt_games(run->job->matchup->context, tasks, count, error));
    for (int i = 0; i < count; i++) {
        const po_scenario *table = tasks[i]->failed_scenario;
        if (!tasks[i]->failure) continue;
        g_autoptr(GPtrArray) agents = g_ptr_array_new();
        for (int seat = 0; seat < table->schema.layout.seats; seat++)
            g_ptr_array_add(agents, table->seats[seat]->spec);
        return blame(run, agents, tasks[i]->failure, error);
    }
    return PO_OK;
}

static po_status find_reply(self_play *run, char *const *agents, unsigned count,
                            const po_agent_candidate **reply, po_error *error) {
    po_race *race = NULL;
    set_field(run->job->matchup, agents, count);
    const po_status status =
        po_race_run(run->job->matchup, run->job->family, run->budget, run->races, &race, error);
    if (status == PO_FAILED) return blame(run, run->job->matchup->field, error->message, error);
    PO_TRY(status);
    g_ptr_array_add(run->races, race);
    *reply = po_race_winner(race);
    return check_replies(run, error);
}

/* A round can do with a rough reply, but the result is judged by this one. With only a round's
 * games, a search in a large space finds little, and the result would look safe. */
static uint64_t budget_to_exploit(const po_optimization *job, uint64_t of_a_round) {
    const double ample = AMPLE_GAMES * po_space_size(job->family->space);
    return MAX(of_a_round, (uint64_t)fmin(ample, (double)job->budget));
}

static po_status find_exploiter(self_play *run, uint64_t budget, po_error *error) {
    const bool is_large = po_space_size(run->job->family->space) * AMPLE_GAMES > (double)budget;
    run->budget = is_large ? MAX(run->budget, budget / RACING_PART) : budget;
    PO_TRY(find_reply(run, &run->result->agent, 1, &run->exploiter, error));
    if (run->budget == budget) return PO_OK;
    po_race *race = run->races->pdata[run->races->len - 1];
    PO_TRY(po_race_climb(race, budget - run->budget, error));
    run->exploiter = po_race_winner(race);
    return check_replies(run, error);
}

static po_estimate gain_of(const po_matchup *matchup, const po_task *task, int arm) {
    return po_goal_gain(matchup->goal,
                        po_arm_difference(task, arm, matchup->context->alpha, PO_FIXED_GAMES));
}

/* The most that any member gains by taking one seat at a table full of the agent. */
static po_status worst_loss(self_play *run, const char *agent, double *loss, po_error *error) {
    po_matchup *matchup = run->job->matchup;
    unsigned members = run->population->len;
    uint64_t games = run->budget / members / members / (uint64_t)matchup->seat_count;
    g_autoptr(po_task) task = po_task_new(matchup->context, PO_SEARCH_GAMES, MAX(games, 1));
    for (unsigned i = 0; i <= members; i++)
        PO_TRY(po_matchup_score_against(matchup, task, po_task_arm(task, i ? 0 : PO_UNPAIRED),
                                        i ? run->population->pdata[i - 1] : agent, agent, NULL,
                                        error));
    PO_TRY(play(run, &task, 1, error));
    *loss = 0;
    for (int arm = 1; arm <= (int)members; arm++)
        *loss = fmax(*loss, gain_of(matchup, task, arm).mean);
    po_matchup_forget(matchup);
    return PO_OK;
}

static po_status choose_result(self_play *run, po_error *error) {
    double least = INFINITY;
    for (unsigned i = run->races->len; i-- > 0 && !run->job->matchup->context->stopped;) {
        const po_agent_candidate *reply = po_race_winner(run->races->pdata[i]);
        double loss = 0;
        PO_TRY(worst_loss(run, reply->agent, &loss, error));
        if (loss < least && !run->job->matchup->context->stopped) least = loss, run->result = reply;
    }
    return PO_OK;
}

/* Two arms for each round: what the earlier members score among themselves, and what the round's
 * reply scores against them. */
static po_status add_rounds(const self_play *run, po_task *task, po_error *error) {
    po_matchup *matchup = run->job->matchup;
    for (unsigned size = 1; size < run->population->len; size++) {
        set_field(matchup, (char **)run->population->pdata, size);
        int usual = po_task_arm(task, PO_UNPAIRED);
        for (unsigned i = 0; i < size; i++)
            PO_TRY(po_matchup_score(matchup, task, usual, run->population->pdata[i], NULL, error));
        PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, usual),
                                run->population->pdata[size], NULL, error));
    }
    return PO_OK;
}

enum { RESULT, EXPLOITER, RESULT_WIN };

static po_status add_verdict(const self_play *run, po_task *task, po_error *error) {
    po_matchup *matchup = run->job->matchup;
    const char *result = run->result->agent;
    set_field(matchup, &run->result->agent, 1);
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), result, NULL, error));
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, RESULT), run->exploiter->agent, NULL,
                            error));
    if (po_matchup_has_winners(matchup))
        PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), result, PO_OWN_WIN,
                                error));
    po_matchup_keep_distributions(task);
    return PO_OK;
}

static void report_rounds(const self_play *run, const po_task *task) {
    const po_matchup *matchup = run->job->matchup;
    po_record *record = run->job->record;
    po_sheet *sheet = PO_SHEET(
        record, "rounds", "The population", PO_SHEET_SUMMARY,
        {"round", "Round", PO_CELL_INTEGER, .key = PO_NO_KEY},
        {"gain", "Gain over the earlier ones", PO_CELL_ESTIMATE, matchup->hints | PO_HINT_SIGNED},
        {"agent", "Agent", PO_CELL_TEXT});
    po_answer_rows(record, "population", sheet);
    po_order_keys(sheet, "agent");
    for (unsigned round = 0; round < run->population->len; round++) {
        po_estimate gain = round ? gain_of(matchup, task, 2 * (int)round - 1) : po_no_estimate();
        PO_PUT(sheet, round, gain, (const char *)run->population->pdata[round]);
    }
    po_sheet_note(sheet, "A gain is a lower bound on how exploitable an even mix of the earlier "
                         "agents is. All are measured on fresh games.");
    record->main_sheet = sheet;
    PO_FIGURE(record, PO_FIGURE_CURVES, "exploitability",
              "What each round's reply gains over the population",
              "Lower bounds: a better reply would gain more.", .sheet = sheet, .x = "round",
              .y = "gain", .has_reference = true);
}

static void report_verdict(const self_play *run, const po_task *task,
                           const po_exploitability *best) {
    const po_matchup *matchup = run->job->matchup;
    po_record *record = run->job->record;
    po_estimate gain = gain_of(matchup, task, EXPLOITER);
    PO_SET(record->answer, "exploitability", gain, "exploiter", run->exploiter->agent,
           "exploiter_gain", gain, "exact", json_false());
    /* The interval is that of this reply's gain. Of the best reply's, only its low end holds. */
    const double least = isnan(gain.mean) ? NAN : fmax(gain.low, 0);
    PO_SET(record->answer, "exploitability_is_lower_bound", json_true(), "exploitability_at_least",
           least);
    unsigned rounds = run->population->len - 1;
    po_record_finding(record, PO_TONE_NEUTRAL,
                      "After %s of self-play, the reply that the population exploits least is %s.",
                      po_say_count(rounds, "round").text, run->result->agent);
    const bool lacks_winners =
        po_task_lacks_winners(task, g_array_index(task->arms, po_arm, RESULT).quantity);
    if (lacks_winners) po_warn_of_no_winners(record);
    if (best->exact) po_report_exploitability(record, matchup, "It", best);
    if (best->exact || lacks_winners || isnan(gain.mean) || matchup->context->stopped) return;
    const po_race *search = run->races->pdata[run->races->len - 1];
    const po_phrase games = po_say_integer((int64_t)search->played),
                    found = po_say_estimate(gain, matchup->hints | PO_HINT_SIGNED);
    if (least > 0)
        po_record_finding(
            record, PO_TONE_WARNING,
            "It can be exploited by at least %s in %s, and perhaps by far more. That "
            "is a lower bound, from the best reply found in %s games: at a table of it, %s gains "
            "%s.",
            po_say_fixed(least, po_supported_decimals(gain, matchup->hints), matchup->hints).text,
            po_matchup_label(matchup), games.text, run->exploiter->agent, found.text);
    else
        po_record_finding(
            record, PO_TONE_NEUTRAL,
            "A search of %s games found no clear exploit: its best reply, %s, gains %s in %s. "
            "That is only a lower bound, since a longer search or another kind of agent may find "
            "one.",
            games.text, run->exploiter->agent, found.text, po_matchup_label(matchup));
}

static po_status measure(const self_play *run, po_error *error) {
    const po_optimization *job = run->job;
    po_context *context = job->matchup->context;
    g_autoptr(po_task) verdict = po_task_new(context, 0, job->games);
    g_autoptr(po_task) rounds = po_task_new(context, 0, MAX(job->games / run->population->len, 1));
    PO_TRY(add_rounds(run, rounds, error));
    PO_TRY(add_verdict(run, verdict, error));
    context->activity = "Confirming";
    context->expected_games = 0;
    PO_TRY(play(run, (po_task *[]){verdict, rounds}, 2, error));
    po_exploitability best;
    PO_TRY(po_exploit_exactly(job->matchup, run->result->agent,
                              po_replays_history(job->matchup->plain) ? FEW_SCRIPT_POSITIONS
                                                                      : FEW_POSITIONS,
                              &best, error));
    po_matchup_summarize(job->matchup, job->record);
    report_verdict(run, verdict, &best);
    report_rounds(run, rounds);
    po_report_choice(job, run->result, po_arm_estimate(verdict, RESULT, context->alpha),
                     po_matchup_has_winners(job->matchup)
                         ? po_arm_estimate(verdict, RESULT_WIN, context->alpha)
                         : po_no_estimate());
    po_matchup_store_distributions(verdict, job->record);
    return PO_OK;
}

static po_status attempt(const po_optimization *job, int rounds, json_t *barred, po_error *error) {
    po_matchup *matchup = job->matchup;
    g_autoptr(GPtrArray) races = g_ptr_array_new_with_free_func((GDestroyNotify)po_race_free);
    g_autoptr(GPtrArray) population = g_ptr_array_new();
    /* Choosing the result costs as much as a round, and exploiting it at least that. */
    self_play run = {job, races, population, job->budget / (uint64_t)(rounds + 2),
                     .barred = barred};
    const char *first =
        matchup->setup->other_agents ? matchup->setup->other_agents : job->family->start;
    g_ptr_array_add(population, (char *)(first ? first : matchup->plain->library->default_agent));
    matchup->context->activity = "Self-play";
    const uint64_t to_exploit = budget_to_exploit(job, run.budget);
    matchup->context->expected_games = (double)(job->budget - run.budget + to_exploit);
    do {
        PO_TRY(find_reply(&run, (char **)population->pdata, population->len, &run.result, error));
        g_ptr_array_add(population, run.result->agent);
    } while (--rounds > 0 && !matchup->context->stopped);
    PO_TRY(choose_result(&run, error));
    PO_TRY(find_exploiter(&run, to_exploit, error));
    return measure(&run, error);
}

po_status po_optimize_self_play(const po_optimization *job, int rounds, po_error *error) {
    po_matchup *matchup = job->matchup;
    int open = 0;
    for (int seat = 0; seat < matchup->plain->schema.layout.seats; seat++)
        open += !matchup->setup->agents[seat];
    if (open < 2)
        return PO_REFUSE(error,
                         "--self-play needs two seats that --agent does not name, and %s has %s",
                         matchup->plain->game->name, open ? "only one" : "none");

    /* Without a reply that fails, it is the self-play that the others would have had. The journal
     * spares it the games that stay the same. */
    po_context *context = matchup->context;
    json_auto_t *barred = json_object();
    matchup->barred = barred;
    for (const uint64_t digest = context->digest;; context->digest = digest) {
        const size_t known = json_object_size(barred);
        const po_status status = attempt(job, rounds, barred, error);
        if (json_object_size(barred) == known || known == MOST_BARRED) {
            matchup->barred = NULL;
            return status;
        }
        json_decref(context->failures);
        context->failures = json_copy(barred);
    }
}
