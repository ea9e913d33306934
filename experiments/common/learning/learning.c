#include "experiments/common/learning/learning.h"

#include "agents/policy/file.h"
#include "agents/policy/learned.h"
#include "engine/names.h"
#include <inttypes.h>

/* The matchup's set-up with that agent in all its seats. */
static po_status seat_in_all(const po_matchup *matchup, const char *agent, po_scenario **scenario,
                             po_error *error) {
    g_autoptr(po_setup) setup = po_setup_copy(matchup->setup);
    for (int turn = 0; turn < matchup->seat_count; turn++)
        po_setup_seat(setup, matchup->seats[turn], agent);
    return po_context_build(matchup->context, setup, scenario, error);
}

static bool can_teach(const po_agent *agent) {
    const po_agent_traits traits = po_agent_traits_of(agent);
    return !traits.samples_games && !traits.solves && !g_str_equal(agent->name, "random");
}

/* The game's default agent, or else the one that sits there now; NULL if neither will do. */
static const char *usual_teacher(const po_matchup *matchup) {
    const po_strategy *seated = matchup->plain->seats[matchup->seats[0]];
    if (can_teach(po_catalog_agent(matchup->plain, 0)))
        return matchup->plain->library->default_agent;
    return can_teach(seated->code.by_isa[PO_ISA_SCALAR]) ? seated->spec : NULL;
}

/* Seats the policy to go on from, or a teacher. The usual one may refuse these rules. */
static po_status find_example(const po_matchup *matchup, const po_lesson *lesson,
                              po_training_plan *plan, po_scenario **example, po_error *error) {
    const char *given = lesson->from ? lesson->from : lesson->teacher;
    po_error ignored;
    if (given)
        PO_TRY(seat_in_all(matchup, given, example, error));
    else if (usual_teacher(matchup))
        (void)seat_in_all(matchup, usual_teacher(matchup), example, &ignored);
    if (!lesson->from) {
        plan->teacher = *example;
        return PO_OK;
    }
    plan->start = po_network_of((*example)->seats[matchup->seats[0]]);
    if (plan->start) return PO_OK;
    return PO_REFUSE(
        error, "%s is no policy that learn has made, so it cannot learn on; but it can be imitated",
        given);
}

static bool report(void *context, double decisions, double total) {
    return po_context_progress(context, "decisions", decisions, total);
}

static po_status read_goal(const po_matchup *matchup, po_goal *goal, po_error *error) {
    *goal = matchup->goal;
    if (!po_same_name(goal->quantity, PO_OWN_WIN) || goal->minimize)
        return po_goal_find_metric(matchup->plain, goal, error);
    *goal = (po_goal){0};
    return PO_OK;
}

static char *key_of(const po_training_plan *plan, const po_lesson *lesson) {
    return g_strdup_printf(
        "learn %u %d %d %d %d %" PRIu64 " %" PRIu64 " %a %" PRIu64 "\n%s\n%s\n%s", plan->seats,
        plan->is_reply, plan->goal.outcome, plan->goal.minimize, plan->seeds, plan->decisions,
        plan->games, plan->effort, lesson->variation, plan->scenario->label,
        lesson->from ? lesson->from : "", lesson->teacher ? lesson->teacher : "");
}

/* It is named after its contents, so no name can stand for two policies. */
static void take_policy(po_context *context, const po_training_plan *plan, GBytes *body,
                        po_learned *learned) {
    learned->file = po_policy_file_write(po_network_agent.name, plan->scenario->game->name, body);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, learned->file);
    g_snprintf(learned->agent, sizeof learned->agent, "learned-%.10s" PO_POLICY_ENDING, sum);
    context->digest = po_digest_text(context->digest, sum);
    if (!g_hash_table_contains(context->inputs->by_path, learned->agent))
        po_inputs_add(context->inputs, learned->agent, g_bytes_get_data(learned->file, NULL),
                      g_bytes_get_size(learned->file));
}

static po_status train(po_context *context, const po_training_plan *plan, const char *key,
                       po_learned *learned, po_error *error) {
    g_autoptr(po_training) training = NULL;
    PO_TRY(po_training_open(plan, po_context_peek(context, key), &training, error));
    const po_training_history *history = po_training_history_of(training);
    while (history->stages < PO_TRAINING_STAGES && po_context_may_work(context)) {
        const po_status status = po_training_go_on(training, error);
        if (status != PO_OK && context->stopped) break;
        PO_TRY(status);
        po_context_revise(context, key, po_training_save(training));
    }
    learned->history = *history;
    if (po_training_policy(training))
        take_policy(context, plan, po_training_policy(training), learned);
    return PO_OK;
}

po_status po_learn(po_matchup *matchup, const po_lesson *lesson, po_learned *learned,
                   po_error *error) {
    po_context *context = matchup->context;
    po_training_plan plan = {matchup->plain,
                             .is_reply = lesson->is_reply,
                             .all_imitate = lesson->teacher != NULL,
                             .seeds = lesson->seeds ? lesson->seeds : PO_USUAL_SEEDS,
                             .decisions = lesson->decisions,
                             .games = lesson->games,
                             .effort = lesson->effort > 0 ? lesson->effort : 1,
                             .seed = context->seed ^ po_mix(lesson->variation),
                             .isa = context->isa,
                             .threads = context->threads,
                             .report = report,
                             .context = context};
    for (int turn = 0; turn < matchup->seat_count; turn++) plan.seats |= 1U << matchup->seats[turn];
    PO_TRY(read_goal(matchup, &plan.goal, error));
    g_autoptr(po_scenario) example = NULL;
    PO_TRY(find_example(matchup, lesson, &plan, &example, error));
    if (plan.teacher) learned->teacher = g_strdup(example->seats[matchup->seats[0]]->spec);
    learned->seeds = plan.seeds;
    learned->has_rivals = po_plan_has_rivals(&plan);

    g_autofree char *key = key_of(&plan, lesson);
    const char *activity = context->activity;
    context->activity = "Learning";
    const double began = po_seconds();
    const po_status status = train(context, &plan, key, learned, error);
    context->learning_seconds += po_seconds() - began;
    context->activity = activity;
    return status;
}

void po_learned_release(po_learned *learned) {
    g_bytes_unref(learned->file);
    g_free(learned->teacher);
    *learned = (po_learned){0};
}
