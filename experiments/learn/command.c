/* Trains a player for any game. See docs/methods/learn.md. */
#include "experiments/learn/learn.h"

#include "experiments/common/summary/summary.h"

enum { FEWEST_DECISIONS = 1000 };
#define MOST_DECISIONS 1e13

static po_status read_lesson(const po_context *context, po_lesson *lesson, po_error *error) {
    const po_request *request = context->request;
    if (po_given(request, "where"))
        return PO_REFUSE(error, "learn takes no --where: a policy is judged by all its games");
    if (po_given(request, "from") && po_given(request, "imitate"))
        return PO_REFUSE(error, "--from and --imitate both say how to begin; give one");
    *lesson = (po_lesson){
        po_given(request, "against") || po_given(request, "seat") || context->setup->other_agents,
        po_given_text(request, "from"), po_given_text(request, "imitate"),
        (int)po_given_count(request, "seeds", 0), po_given_count(request, "decisions", 0)};
    return PO_OK;
}

static void summarize(const po_learning_job *job) {
    const po_matchup *matchup = job->matchup;
    po_record *record = job->record;
    g_autofree char *place = po_matchup_say_place(matchup);
    const bool is_in_all = matchup->seat_count == matchup->plain->schema.layout.seats;
    po_record_title(record, "%s: a learned player", matchup->plain->game->name);
    po_summarize_setup(record, matchup->setup, matchup->plain);
    if (job->lesson.is_reply || matchup->seat_count == 1)
        po_record_fact(record, PO_FACT_SETUP, "Learns", "%s", place);
    else
        po_record_fact(record, PO_FACT_SETUP, "Learns", "by self-play%s",
                       is_in_all ? "" : ", in the seats that --agent does not name");
    po_record_fact(record, PO_FACT_SETUP, "Aim", "the %s %s",
                   matchup->goal.minimize ? "lowest" : "highest", po_matchup_label(matchup));
    PO_SET(record->answer, "agent", job->learned.file ? job->name : NULL, "of",
           matchup->goal.quantity, "self_play",
           json_boolean(!job->lesson.is_reply && matchup->seat_count > 1));
}

static po_status learn(po_context *context, po_record *record, po_error *error) {
    const char *path = po_given_text(context->request, "save");
    g_autoptr(po_matchup) matchup = NULL;
    po_learning_job job = {.record = record};
    PO_TRY(read_lesson(context, &job.lesson, error));
    PO_TRY(po_matchup_read(context, &matchup, error));
    if (context->setup->agents[matchup->seats[0]])
        return PO_REFUSE(error, "--agent names every seat, which leaves none to learn");
    job.matchup = matchup;
    job.lesson.is_reply &= matchup->plain->schema.layout.seats > 1;
    po_status status = po_learn(matchup, &job.lesson, &job.learned, error);
    job.name = path ? path : job.learned.agent;
    if (status == PO_OK) summarize(&job);
    if (status == PO_OK && job.learned.file) {
        context->policy = g_bytes_ref(job.learned.file);
        status = po_play_closing_match(&job, error);
        po_report_training(&job);
        if (!path)
            po_record_finding(
                record, PO_TONE_NEUTRAL,
                "--save FILE.policy keeps the policy for --agent. The same seed learns it again.");
    }
    po_learned_release(&job.learned);
    return status;
}

const po_command po_learn_command = {
    .name = "learn",
    .summary = "train a player for any game, from what its seat sees",
    .details = "It learns by self-play, or as a reply to --against. Several seeds train and meet, "
               "and the best then plays the game's own agents and random. Expect a decent player, "
               "not a perfect one.",
    .examples = "playout learn dragonslayer --decisions 200k --save dragon.policy\n"
                "playout learn robots --against kiter --seat 1 --decisions 200k",
    .groups = PO_OPTIONS_EXPERIMENT,
    .options =
        (const po_option[]){
            PO_SAVE_OPTION("keep the policy, for --agent"),
            {"against", PO_TAKES_TEXT, "AGENT",
             "learn a reply to this agent, in place of self-play"},
            {"seat", PO_TAKES_COUNT, "SEAT",
             "learn only this seat; default: every seat that --agent does not name", 1,
             PO_MAX_SEATS},
            PO_GOAL_OPTIONS_WITH_OF,
            {"decisions", PO_TAKES_COUNT, "N",
             "to practise on, over all seeds; default: about a minute's worth on two cores",
             FEWEST_DECISIONS, MOST_DECISIONS},
            {"seeds", PO_TAKES_COUNT, "N", "networks that train and meet; default: 4", 1,
             PO_MOST_SEEDS},
            {"imitate", PO_TAKES_TEXT, "AGENT", "every seed begins by copying this agent"},
            {"from", PO_TAKES_TEXT, "AGENT", "learn on from this policy, which learn has saved"},
            {"games", PO_TAKES_COUNT, "N",
             "fresh games for each agent and seat of the closing match; default: up to 2M, fewer "
             "with Lua or little practice",
             1, PO_MOST_GAMES},
            {0}},
    .experiment = learn,
};
