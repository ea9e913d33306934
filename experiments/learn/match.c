/* The closing match. Against each agent the policy takes each seat in turn, and is compared with
 * what the agent itself gets there on the same dice. */
#include "experiments/learn/learn.h"

#include "analysis/render/numbers.h"
#include "engine/names.h"
#include <math.h>

enum { USUAL_GAMES = 2000000, USUAL_SHARE = 25, FEWEST_GAMES = 100, MOST_AGENTS = 8 };
/* A smaller lead over `random`, in wins, is little. */
static const double SMALL_LEAD = 0.05;

/* The arms of one opponent. The last two are the wins, where seats play for something else. */
enum { OWN, POLICY, WINS, ARMS };

typedef struct {
    char *agent;
    po_task *task;
    GPtrArray *scenarios;
    bool has_wins;
} opponent;

static void free_opponent(void *memory) {
    opponent *own = memory;
    g_free(own->agent);
    po_task_free(own->task);
    g_ptr_array_unref(own->scenarios);
    g_free(own);
}

/* The agent plays wherever the policy does not, but for the seats that --agent names. `turn` is -1
 * to seat the policy in all its seats, and `policy` NULL for none. */
static po_status seat(const po_learning_job *job, opponent *own, const char *policy, int turn,
                      const po_scenario **scenario, po_error *error) {
    const po_matchup *matchup = job->matchup;
    g_autoptr(po_setup) setup = po_setup_copy(matchup->setup);
    po_scenario *made = NULL;
    if (!po_plays_as_table(job)) po_setup_seat(setup, -1, own->agent);
    for (int i = 0; i < matchup->seat_count; i++)
        po_setup_seat(setup, matchup->seats[i],
                      policy && (turn < 0 || turn == i) ? policy : own->agent);
    PO_TRY(po_context_build(matchup->context, setup, &made, error));
    g_ptr_array_add(own->scenarios, made);
    *scenario = made;
    return PO_OK;
}

static po_status score(opponent *own, int arm, const po_scenario *scenario, const char *quantity,
                       int seat, po_error *error) {
    g_autofree char *text = po_quantity_for_seat(&scenario->schema, quantity, seat);
    return po_task_score(own->task, arm, scenario, text, error);
}

static po_status arrange(const po_learning_job *job, opponent *own, po_error *error) {
    const po_matchup *matchup = job->matchup;
    const char *quantity = matchup->goal.quantity;
    const po_scenario *without = NULL, *with = NULL;
    own->has_wins = po_matchup_has_winners(matchup) && !po_same_name(quantity, PO_OWN_WIN);
    for (int arm = 0; arm < (own->has_wins ? ARMS : WINS); arm++)
        po_task_arm(own->task, arm == POLICY ? OWN : PO_UNPAIRED);
    PO_TRY(seat(job, own, NULL, 0, &without, error));
    for (int turn = 0; turn < matchup->seat_count; turn++) {
        if (!with || !po_plays_as_table(job))
            PO_TRY(seat(job, own, job->learned.agent, po_plays_as_table(job) ? -1 : turn, &with,
                        error));
        PO_TRY(score(own, OWN, without, quantity, matchup->seats[turn], error));
        PO_TRY(score(own, POLICY, with, quantity, matchup->seats[turn], error));
        if (own->has_wins) PO_TRY(score(own, WINS, with, PO_OWN_WIN, matchup->seats[turn], error));
    }
    return PO_OK;
}

/* A few hundredths of the practice for each opponent. */
static uint64_t games_for(const po_learning_job *job) {
    const po_context *context = job->matchup->context;
    const po_trainee_progress *best =
        &job->learned.history.seeds[job->learned.history.best].progress;
    const uint64_t share = MAX(best->games / USUAL_SHARE, FEWEST_GAMES);
    return po_given_count(context->request, "games",
                          MIN(share, po_context_usual(context, USUAL_GAMES)));
}

/* One of the game's own agents that refuses these rules is passed over. */
static void invite(const po_learning_job *job, GPtrArray *opponents, const char *agent) {
    for (unsigned i = 0; i < opponents->len; i++)
        if (g_str_equal(((opponent *)opponents->pdata[i])->agent, agent)) return;
    opponent *own = g_new(opponent, 1);
    *own = (opponent){g_strdup(agent), po_task_new(job->matchup->context, 0, games_for(job)),
                      g_ptr_array_new_with_free_func((GDestroyNotify)po_scenario_free)};
    po_error ignored;
    if (arrange(job, own, &ignored) == PO_OK)
        g_ptr_array_add(opponents, own);
    else
        free_opponent(own);
}

static GPtrArray *find_opponents(const po_learning_job *job) {
    const po_matchup *matchup = job->matchup;
    GPtrArray *opponents = g_ptr_array_new_with_free_func(free_opponent);
    if (matchup->setup->other_agents) invite(job, opponents, matchup->setup->other_agents);
    if (job->lesson.from) invite(job, opponents, job->lesson.from);
    if (job->lesson.teacher) invite(job, opponents, job->lesson.teacher);
    for (int i = 0; po_catalog_agent(matchup->plain, i) && opponents->len < MOST_AGENTS; i++) {
        const po_agent *agent = po_catalog_agent(matchup->plain, i);
        const po_agent_traits traits = po_agent_traits_of(agent);
        if (!traits.solves && !traits.samples_games) invite(job, opponents, agent->name);
    }
    invite(job, opponents, "random");
    return opponents;
}

static po_estimate lead_over(const po_matchup *matchup, const opponent *own) {
    return po_arm_difference(own->task, POLICY, matchup->context->alpha, PO_FIXED_GAMES);
}

/* Whether the agents are the policy's rivals, and not only a yardstick. */
static bool meets_agents(const po_learning_job *job) {
    const po_schema *schema = &job->matchup->plain->schema;
    int unnamed = 0;
    for (int seat = 0; seat < schema->layout.seats; seat++)
        unnamed += !job->matchup->setup->agents[seat];
    return !po_plays_as_table(job) && po_seats_compete(schema) && unnamed > 1;
}

static void add_sheet(const po_learning_job *job, const GPtrArray *opponents) {
    const po_matchup *matchup = job->matchup;
    const double alpha = matchup->context->alpha;
    const bool is_win = po_same_name(matchup->goal.quantity, PO_OWN_WIN);
    const bool is_met = meets_agents(job);
    g_autofree char *title = g_strdup_printf("Its %s on fresh games", po_matchup_label(matchup));
    po_sheet *sheet = PO_SHEET(
        job->record, "against", title, PO_SHEET_SUMMARY,
        {"agent", is_met ? "Against" : "Compared with", PO_CELL_TEXT},
        {is_win ? "win" : "payoff", "The policy gets", PO_CELL_ESTIMATE, matchup->hints},
        {"own", "The agent gets", PO_CELL_ESTIMATE, matchup->hints | (is_met ? PO_HINT_HIDDEN : 0)},
        {"lead", "More than the agent", PO_CELL_ESTIMATE, matchup->hints | PO_HINT_SIGNED});
    po_answer_rows(job->record, "against", sheet);
    po_sheet_note(
        sheet, "The last column compares with that agent in the policy's place, on the same dice.");
    for (unsigned i = 0; i < opponents->len; i++) {
        const opponent *own = opponents->pdata[i];
        json_t *row = PO_PUT(sheet, own->agent, po_arm_estimate(own->task, POLICY, alpha),
                             po_arm_estimate(own->task, OWN, alpha), lead_over(matchup, own));
        if (own->has_wins) PO_SET(row, "win", po_arm_estimate(own->task, WINS, alpha));
    }
    job->record->main_sheet = sheet;
    PO_FIGURE(job->record, PO_FIGURE_FOREST, "against", "How far the policy leads each agent", NULL,
              sheet, .x = "agent", .y = "lead", .has_reference = true);
}

static void say_little(const po_learning_job *job, po_estimate lead) {
    const po_matchup *matchup = job->matchup;
    po_record_finding(
        job->record, PO_TONE_WARNING,
        "It learned little: its %s differs from that of random play by %s. %s",
        po_matchup_label(matchup), po_say_estimate(lead, matchup->hints | PO_HINT_SIGNED).text,
        job->learned.history.calibration.is_flat
            ? "Random play nearly always ends the same, which gives nothing to climb. Let it "
              "--imitate an agent; or --maximize a metric that leads the way, and go on --from "
              "that."
            : "Choices may matter little here, or the view may lack what they depend on. "
              "Otherwise give it more --decisions.");
}

static void name_group(const po_learning_job *job, po_tone tone, const char *verb,
                       GPtrArray *agents, const char *advice) {
    if (agents->len == 0) return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < agents->len; i++)
        g_string_append_printf(list, "%s%s",
                               i == 0                ? ""
                               : i + 1 < agents->len ? ", "
                                                     : " and ",
                               (const char *)agents->pdata[i]);
    po_record_finding(job->record, tone, "%s %s %s.%s", job->name, verb, list->str, advice);
}

static void judge(const po_learning_job *job, const GPtrArray *opponents) {
    const po_matchup *matchup = job->matchup;
    g_autoptr(GPtrArray) weaker = g_ptr_array_new(), level = g_ptr_array_new(),
                         stronger = g_ptr_array_new();
    for (unsigned i = 0; i < opponents->len; i++) {
        const opponent *own = opponents->pdata[i];
        const po_estimate lead = po_goal_gain(matchup->goal, lead_over(matchup, own));
        if (isnan(lead.mean)) continue;
        g_ptr_array_add(lead.low > 0 ? weaker : lead.high < 0 ? stronger : level, own->agent);
        if (!g_str_equal(own->agent, "random")) continue;
        const bool is_little =
            !(lead.low > 0) ||
            (po_same_name(matchup->goal.quantity, PO_OWN_WIN) && lead.mean < SMALL_LEAD);
        PO_SET(job->record->answer, "learned_little", json_boolean(is_little));
        if (is_little) say_little(job, lead_over(matchup, own));
    }
    name_group(job, PO_TONE_GOOD, "does better than", weaker, "");
    name_group(job, PO_TONE_NEUTRAL, "cannot be told apart from", level, "");
    name_group(job, PO_TONE_WARNING, "does worse than", stronger,
               " More --decisions may help, or --imitate or --against such an agent.");
}

po_status po_play_closing_match(const po_learning_job *job, po_error *error) {
    po_context *context = job->matchup->context;
    g_autoptr(GPtrArray) opponents = find_opponents(job);
    g_autofree po_task **tasks = g_new(po_task *, opponents->len);
    context->expected_games = 0;
    for (unsigned i = 0; i < opponents->len; i++) {
        tasks[i] = ((opponent *)opponents->pdata[i])->task;
        if (i == 0) po_matchup_keep_distributions(tasks[i]);
        context->expected_games += (double)tasks[i]->games * tasks[i]->entries->len;
    }
    context->activity = "Measuring";
    PO_TRY(po_context_play(context, tasks, (int)opponents->len, error));
    po_record_fact(job->record, PO_FACT_SETUP, "Fresh games", "%s for each agent%s",
                   po_say_integer((int64_t)games_for(job)).text,
                   po_plays_as_table(job) || job->matchup->seat_count == 1 ? "" : " and seat");
    add_sheet(job, opponents);
    if (!context->stopped) judge(job, opponents);
    if (opponents->len > 0) po_matchup_store_distributions(tasks[0], job->record);
    return PO_OK;
}
