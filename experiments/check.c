/* Expectations about a design, judged together on one set of games. */
#include "analysis/quantities/target.h"
#include "experiments/common/evidence.h"
#include "experiments/common/study/study.h"
#include "experiments/common/summary/summary.h"
#include "runner/exact.h"
#include <math.h>
#include <string.h>

enum { USUAL_GAMES = 1000000 };

static const int exit_statuses[] = {[PO_INSIDE] = 0, [PO_OUTSIDE] = 1, [PO_UNDECIDED] = 3};
static const char *const verdict_names[] = {
    [PO_UNDECIDED] = "undecided", [PO_INSIDE] = "pass", [PO_OUTSIDE] = "fail"};

typedef struct {
    po_target *target;
    po_estimate estimate;
    po_verdict verdict;
    unsigned hints;
    double games_to_settle;
    bool lacks_winners;
} expectation;

static void clear_expectation(void *item) {
    po_target_free(((expectation *)item)->target);
}

/* "no seat above 36%" is win.*<=36%, and "no seat below 30%" win.*>=30%. */
static char *in_symbols(const char *text) {
    g_autoptr(GRegex) sentence =
        g_regex_new("^\\s*no seat (?:(above|over)|below|under) (.+)", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(sentence, text, 0, &match)) return g_strdup(text);
    g_autofree char *above = g_match_info_fetch(match, 1), *bound = g_match_info_fetch(match, 2);
    return g_strconcat("win.*", *above ? "<=" : ">=", bound, NULL);
}

static po_status expect(const po_context *context, const char *text, po_task *task, GArray *all,
                        po_error *error) {
    expectation added = {0};
    PO_TRY(po_target_parse(text, po_given_number(context->request, "margin", PO_USUAL_MARGIN),
                           &added.target, error));
    g_array_append_val(all, added);
    PO_TRY(po_task_track(task, added.target->quantity, error));
    bool is_rate = po_task_quantity(task, added.target->quantity)->variable.is_rate;
    return is_rate ? po_target_check_rate(added.target, error) : PO_OK;
}

/* A star stands for each seat in turn. */
static po_status read_expectations(const po_context *context, int seats, po_task *task, GArray *all,
                                   po_error *error) {
    for (int i = 0; i < po_given(context->request, "expect"); i++) {
        const char *given = po_given_item(context->request, "expect", i);
        g_autofree char *text = in_symbols(given);
        g_auto(GStrv) parts = g_strsplit(text, ".*", -1);
        for (int seat = 1; seat <= (parts[1] ? seats : 1); seat++) {
            g_autofree char *suffix = g_strdup_printf(".%d", seat),
                            *own = g_strjoinv(suffix, parts);
            if (expect(context, own, task, all, error) == PO_OK) continue;
            if (strstr(error->message, given)) return PO_BAD_INPUT;
            return PO_REFUSE(error, "in '%s': %s", given, error->message);
        }
    }
    return PO_OK;
}

/* Bonferroni: each interval gets an equal part of alpha, so that all verdicts hold together. */
static void judge(const po_context *context, const po_task *task, GArray *all) {
    for (unsigned i = 0; i < all->len; i++) {
        expectation *one = &g_array_index(all, expectation, i);
        const po_quantity *quantity = po_task_quantity(task, one->target->quantity);
        one->hints = po_hints_for(quantity);
        one->lacks_winners = po_task_lacks_winners(task, quantity);
        one->estimate =
            po_survey_value(task, task->counts, quantity, context->alpha / all->len).estimate;
        one->verdict = po_target_judge(one->target, one->estimate);
        one->games_to_settle =
            one->verdict != PO_UNDECIDED || isnan(one->estimate.mean)
                ? NAN
                : po_games_to_settle(one->estimate, one->target->low, one->target->high,
                                     (double)task->counts->games);
    }
}

static void explain(po_record *record, const expectation *one) {
    g_autofree char *wanted = po_target_describe(one->target, one->hints);
    const char *quantity = one->target->quantity;
    po_phrase found = po_say_estimate(one->estimate, one->hints);
    if (one->verdict == PO_OUTSIDE)
        po_record_finding(record, PO_TONE_WARNING, "Failed: %s should be %s, but is %s.", quantity,
                          wanted, found.text);
    else if (isnan(one->estimate.mean))
        po_record_finding(record, PO_TONE_WARNING, "Undecided: no game gave a value for %s.",
                          quantity);
    else
        po_record_finding(record, PO_TONE_WARNING, "Undecided: %s should be %s, and is %s. %s",
                          quantity, wanted, found.text,
                          po_say_games_to_settle(one->games_to_settle, "games").text);
}

static po_verdict conclude(po_record *record, const GArray *all) {
    int counts[PO_COUNT(verdict_names)] = {0};
    PO_FOR_ITEMS (expectation, one, all) counts[one->verdict]++;
    po_verdict verdict = counts[PO_OUTSIDE]     ? PO_OUTSIDE
                         : counts[PO_UNDECIDED] ? PO_UNDECIDED
                                                : PO_INSIDE;
    if (verdict == PO_INSIDE && all->len == 1)
        po_record_finding(record, PO_TONE_GOOD, "The design passes: the expectation holds.");
    else if (verdict == PO_INSIDE)
        po_record_finding(record, PO_TONE_GOOD, "The design passes: all %u expectations hold.",
                          all->len);
    else
        po_record_finding(record, PO_TONE_WARNING, "%s: %d passed, %d failed, %d undecided.",
                          verdict == PO_OUTSIDE ? "The design fails" : "The check is undecided",
                          counts[PO_INSIDE], counts[PO_OUTSIDE], counts[PO_UNDECIDED]);
    PO_FOR_ITEMS (expectation, one, all)
        if (one->verdict != PO_INSIDE) explain(record, one);
    bool lacks_winners = false;
    PO_FOR_ITEMS (expectation, one, all) lacks_winners |= one->lacks_winners;
    if (lacks_winners) po_warn_of_no_winners(record);
    PO_SET(record->answer, "verdict", verdict_names[verdict]);
    return verdict;
}

static void draw(po_record *record, const GArray *all) {
    po_sheet *sheet = PO_SHEET(record, "room", "Room to the nearest bound", PO_SHEET_DATA,
                               {"expectation", "Expectation", PO_CELL_TEXT},
                               {"room", "Room, as a share of the bound", PO_CELL_ESTIMATE,
                                PO_HINT_PERCENT | PO_HINT_SIGNED});
    PO_FOR_ITEMS (expectation, one, all) {
        po_estimate value = one->estimate;
        bool upper = one->target->high - value.mean < value.mean - one->target->low;
        double bound = upper ? one->target->high : one->target->low;
        po_estimate room =
            upper ? (po_estimate){bound - value.mean, bound - value.high, bound - value.low}
                  : (po_estimate){value.mean - bound, value.low - bound, value.high - bound};
        PO_PUT(sheet, one->target->text, po_scaled(room, fabs(bound) > 1e-9 ? 1 / fabs(bound) : 1));
    }
    PO_FIGURE(record, PO_FIGURE_FOREST, "expectations", "How much room each expectation has",
              "To the right of the line it holds.", sheet, "expectation", "room",
              .has_reference = true, .reference_label = "bound");
}

static void list(po_record *record, const GArray *all, bool exact) {
    po_sheet *sheet =
        PO_SHEET(record, "expectations", "Expectations", PO_SHEET_SUMMARY,
                 {"verdict", "Verdict", PO_CELL_TEXT}, {"quantity", "Quantity", PO_CELL_TEXT},
                 {"wanted", "Should be", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"found", "Is", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"value", NULL, PO_CELL_ESTIMATE, PO_HINT_HIDDEN});
    if (all->len > 1 && !exact)
        po_sheet_note(sheet, "The intervals are widened so that all %u hold together.", all->len);
    po_answer_rows(record, "expectations", sheet);
    po_order_keys(sheet, "expect quantity");
    PO_FOR_ITEMS (expectation, one, all) {
        g_autofree char *wanted = po_target_describe(one->target, one->hints);
        const po_phrase found = po_say_estimate(one->estimate, one->hints);
        json_t *row = PO_PUT(sheet, verdict_names[one->verdict], one->target->quantity, wanted,
                             isnan(one->estimate.mean) ? NULL : found.text, one->estimate);
        PO_SET(row, "expect", one->target->text, "games_to_settle", one->games_to_settle);
    }
}

static po_status check(po_context *context, po_record *record, po_error *error) {
    const po_scenario *scenario = NULL;
    PO_TRY(po_context_scenario(context, &scenario, error));
    g_autoptr(po_task) task = po_task_new(context, 0, po_context_games(context, USUAL_GAMES));
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(expectation));
    g_array_set_clear_func(all, clear_expectation);
    PO_TRY(po_task_survey(task, scenario, error));
    PO_TRY(read_expectations(context, scenario->schema.layout.seats, task, all, error));
    PO_TRY(po_context_answer(context, &task, 1, error));

    po_record_title(record, "%s: does the design meet its expectations?", scenario->game->name);
    po_summarize_setup(record, context->setup, scenario);
    po_summarize_seats(record, scenario);
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s",
                   task->counts->exact ? "all, exactly"
                                       : po_say_integer((int64_t)task->counts->games).text);
    judge(context, task, all);
    context->exit_status = exit_statuses[conclude(record, all)];
    list(record, all, task->counts->exact != NULL);
    draw(record, all);
    PO_SET(record->answer, "values", po_json_values(task, task->counts, context->alpha));
    po_store_counts(record, 0, &scenario->schema, task->counts);
    return PO_OK;
}

const po_command po_check_command = {
    .name = "check",
    .summary = "test a study's expectations about a design, with an exit status for CI",
    .details =
        "An expectation passes if its whole interval is within the bounds, and fails if it is "
        "wholly outside. The exit status is 0 if all pass, 1 if any fails, and otherwise 3.",
    .examples = "playout check fairness.yaml\n"
                "playout check dragonslayer --expect 'no seat above 45%' --expect 'capped<1%'",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"game", PO_TAKES_PATH, "STUDY|GAME", "a study with a list 'expect', or a game",
             .bare = true, .required = true},
            {"expect", PO_TAKES_TEXT, "TARGET",
             "what should hold, as in capped<1%, rounds=5..8 or win.*<=36%, where * is each seat",
             .repeats = true, .required = true},
            {"margin", PO_TAKES_NUMBER, "M",
             "QUANTITY=V holds within this of V; default: 0.01, or 1% of a value above 1", 0, 1e9},
            PO_EXACT_OPTIONS,
            {0}},
    .read_words = po_study_from_words,
    .experiment = check,
};
