#include "experiments/common/summary/summary.h"
#include "runner/context.h"
#include "runner/exact.h"
#include <math.h>

enum { USUAL_GAMES = 1000000, FIRST_LOOK = 1024, MOST_WITHOUT_A_FIT = 1 << 24 };
static const uint64_t USUAL_LIMIT = 1000000000000;

/* Among the win intervals or, in a game without winners, those of what --of names. */
static double widest_half_width(const po_context *context, const po_task *task, bool has_winners) {
    const po_request *request = context->request;
    const int count = has_winners ? (int)task->quantities->len : po_given(request, "of");
    double widest = 0;
    for (int i = 0; i < count; i++) {
        const po_quantity *quantity = has_winners
                                          ? task->quantities->pdata[i]
                                          : po_task_quantity(task, po_given_item(request, "of", i));
        bool is_win = quantity->kind == PO_MEAN && quantity->variable.outcome == PO_OUTCOME_WINNERS;
        if (has_winners && !is_win) continue;
        po_estimate value = po_survey_value(task, task->counts, quantity, context->alpha).estimate;
        double half_width = fmax(value.high - value.mean, value.mean - value.low);
        widest = fmax(widest, isnan(half_width) ? 1 : half_width);
    }
    return widest;
}

/* Four looks for each doubling of the games, always at the same counts. */
static uint64_t next_look(uint64_t games) {
    return games < FIRST_LOOK ? FIRST_LOOK : games + ((uint64_t)1 << (g_bit_storage(games) - 3));
}

/* Whether to give up on --where. With --games, the user has said how long to look. */
static bool nothing_fits(const po_context *context, const po_task *task) {
    return task->games >= MOST_WITHOUT_A_FIT && task->counts->tallies[0]->games == 0 &&
           !po_given(context->request, "games");
}

static po_status play_to_precision(po_context *context, po_task *task, const po_scenario *scenario,
                                   po_record *record, po_error *error) {
    const bool has_winners = scenario->schema.layout.contest != PO_NO_WINNER;
    if (!has_winners && !po_given(context->request, "of"))
        return PO_REFUSE(error, "%s has no winner, so say with --of what --precision is for",
                         scenario->game->name);
    const unsigned hints = has_winners ? PO_HINT_PERCENT : 0;
    double precision = po_given_number(context->request, "precision", 0), half_width = 1;
    uint64_t limit = po_given_count(context->request, "games", USUAL_LIMIT);
    for (task->games = 0; half_width > precision && task->games < limit && !context->stopped;) {
        task->games = MIN(next_look(task->games), limit);
        PO_TRY(po_context_play(context, &task, 1, error));
        half_width = widest_half_width(context, task, has_winners);
        context->expected_games =
            fmin((double)task->games * pow(half_width / precision, 2), (double)limit);
        if (nothing_fits(context, task)) break;
    }
    PO_SET(record->answer, "precision_met", json_boolean(half_width <= precision));
    if (half_width <= precision || context->stopped) return PO_OK;
    if (nothing_fits(context, task))
        po_record_finding(record, PO_TONE_WARNING,
                          "--precision gave up after %s games, since none of them fit --where. "
                          "Give --games to look for longer.",
                          po_say_integer((int64_t)task->games).text);
    else
        po_record_finding(
            record, PO_TONE_WARNING,
            "The limit of %s came before a precision of ±%s: the widest %sinterval is ±%s.",
            po_say_count((int64_t)limit, "game").text, po_say_real(precision, hints).text,
            has_winners ? "win " : "", po_say_real(half_width, hints).text);
    return PO_OK;
}

static po_status run(po_context *context, po_record *record, po_error *error) {
    const po_request *request = context->request;
    const po_scenario *scenario = NULL;
    PO_TRY(po_context_scenario(context, &scenario, error));
    PO_TRY(po_check_fairness_margin(request, &scenario->schema, error));
    if (!po_given(request, "of") && !po_given(request, "at-least"))
        PO_TRY(po_check_only_wins(request, scenario, error));
    g_autoptr(po_task) task = po_task_new(context, 0, po_context_games(context, USUAL_GAMES));
    task->leads = !task->only;
    PO_TRY(po_task_survey(task, scenario, error));
    for (int i = 0; i < po_given(request, "of"); i++)
        PO_TRY(po_task_track(task, po_given_item(request, "of", i), error));
    PO_TRY(po_track_at_least(request, task, error));
    PO_TRY(po_check_by_round(request, scenario, error));
    if (po_given(request, "by")) PO_TRY(po_task_group(task, po_given_text(request, "by"), error));
    if (po_given(request, "raw"))
        PO_TRY(po_context_keep_rows(context, task, po_given(request, "precision") ? 0 : task->games,
                                    error));
    const bool exact = po_given(request, "exact");
    PO_TRY(po_given(request, "precision") && !exact
               ? play_to_precision(context, task, scenario, record, error)
               : po_context_answer(context, &task, 1, error));

    if (!exact) context->digest = po_tally_digest(task->counts->tallies[0]);
    g_autofree char *players = po_say_players(scenario);
    po_record_title(record, "%s: %s", scenario->game->name, players);
    po_summarize_setup(record, context->setup, scenario);
    po_summarize_seats(record, scenario);
    const po_summary summary = {record, context, scenario, task};
    po_summarize_survey(&summary);
    po_summarize_at_least(&summary);
    return po_summarize_by_round(&summary, error);
}

const po_command po_run_command = {
    .name = "run",
    .summary = "play many games: who wins, whether the seats are fair, how long it takes",
    .details = "A quantity is win.SEAT, win.ROLE, win (where all win together), no_winner, capped, "
               "seat_gap, a metric's mean "
               "(rounds) or a formula's (points.1-points.2), a percentile (p90(rounds)) or a "
               "chance (P(rounds>=5)). 'playout describe "
               "GAME' lists the parameters, agents and metrics.",
    .examples = "playout run dragonslayer\n"
                "playout run dragonslayer --set mode=fight --agent 1=random --agent cover --games "
                "100M --out fight.h5\n"
                "playout run dragonslayer --precision 0.1% --of 'P(fights>6)' --by instant_wins",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"precision", PO_TAKES_NUMBER, "P",
             "play until every win interval is within ±P (0.001 or 0.1%); --games is then the "
             "limit",
             1e-7, 0.5, .unshardable = true},
            {"of", PO_TAKES_TEXT, "QUANTITY", "also report this quantity", .repeats = true},
            {"by", PO_TAKES_TEXT, "METRIC", "break the results down by its values"},
            {"raw", PO_TAKES_NOTHING, NULL, "also store a row for each game in the file of --out"},
            PO_PICTURE_OPTIONS,
            PO_EXACT_OPTIONS,
            PO_FAIRNESS_OPTION,
            {0}},
    .experiment = run,
};
