/* --by-round: a metric, or the standing, as it goes from round to round. */
#include "experiments/common/summary/summary.h"

#include "engine/names.h"
#include "engine/state/rounds.h"

enum { USUAL_GAMES = 200000, MOST_GAMES = 20000, MOST_ROUNDS = 200, FEWEST_DRAWN = 20 };
static const double BAND = 0.1;

/* One round of one series, as the journal keeps it. */
typedef struct {
    int64_t games, low, median, high, sum;
} spread;

typedef struct {
    po_round_log log;
    po_context *context;
    const po_condition *where;
    uint64_t games, played;
    po_histogram *values; /* by round, then series */
} course;

static po_status find_series(const po_scenario *scenario, const char *name, po_round_log *log,
                             po_error *error) {
    const po_schema *schema = &scenario->schema;
    if (!schema->layout.round_name)
        return PO_REFUSE(error,
                         "--by-round needs a game that names its round, as a script does with "
                         "game{ round = \"turn\" }, and %s does not",
                         scenario->game->name);
    po_suggestion known = {.typed = name};
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (outcome->kind != PO_AMOUNT || outcome->metric.labels) continue;
        g_autofree char *metric = po_name_without_seat(outcome);
        *log = (po_round_log){i, 1};
        if (po_same_name(name, outcome->name)) return PO_OK;
        log->count = schema->layout.seats;
        if (po_same_name(name, metric)) return PO_OK;
        if (outcome->seat <= 1) po_suggestion_add(&known, metric);
    }
    *log = (po_round_log){PO_STANDING, schema->layout.seats};
    if (po_same_name(name, "standing")) return PO_OK;
    po_suggestion_add(&known, "standing");
    return po_refuse_unknown(&known, "metric", "--by-round", error);
}

po_status po_check_by_round(const po_request *request, const po_scenario *scenario,
                            po_error *error) {
    if (po_given(request, "by-round") && po_given(request, "exact"))
        return PO_REFUSE(error, "--by-round cannot go with --exact, which plays no games");
    for (int i = 0; i < po_given(request, "by-round"); i++)
        PO_TRY(find_series(scenario, po_given_item(request, "by-round", i), &(po_round_log){0},
                           error));
    return PO_OK;
}

static bool take_game(po_round_log *log, const int32_t *values, int rounds,
                      const int32_t *outcomes) {
    course *own = (course *)log;
    const bool fits = !own->where || po_condition_holds(own->where, outcomes);
    for (int i = 0; fits && i < MIN(rounds, MOST_ROUNDS) * log->count; i++)
        if (values[i] != PO_NOT_RECORDED) po_histogram_add(&own->values[i], values[i], 1);
    return ++own->played < own->games &&
           po_context_progress(own->context, "games", (double)own->played, (double)own->games);
}

/* Releases the histogram. */
static spread spread_of(po_histogram *values) {
    po_histogram_sort(values);
    const po_moments moments = po_histogram_moments(values);
    spread found = {(int64_t)moments.count, .sum = (int64_t)moments.sum};
    if (found.games > 0) {
        found.low = (int64_t)po_percentile_interval(values, BAND, 0.5).mean;
        found.median = (int64_t)po_percentile_interval(values, 0.5, 0.5).mean;
        found.high = (int64_t)po_percentile_interval(values, 1 - BAND, 0.5).mean;
    }
    po_histogram_release(values);
    return found;
}

/* Lends the spreads as words, which are NULL if the context stops first. */
static po_status follow(const po_summary *summary, course *own, const GArray **words,
                        po_error *error) {
    po_context *context = summary->context;
    g_autofree char *key = g_strdup_printf("rounds %" G_GUINT64_FORMAT " %d %d %s %s", own->games,
                                           own->log.first, own->log.count, summary->scenario->label,
                                           own->where ? summary->task->where : "");
    if (!po_context_recall(context, key) && !context->stopped) {
        const size_t count = (size_t)MOST_ROUNDS * (size_t)own->log.count;
        g_autofree po_histogram *values = own->values = g_new0(po_histogram, count);
        g_autofree spread *spreads = g_new(spread, count);
        const po_status status = po_log_rounds(summary->scenario, context->seed, &own->log, error);
        for (size_t i = 0; i < count; i++) spreads[i] = spread_of(&values[i]);
        if (!context->stopped) PO_TRY(status);
        if (!context->stopped)
            po_context_remember(context, key, (const void *)spreads,
                                count * sizeof *spreads / sizeof(uint64_t));
    }
    *words = po_context_peek(context, key);
    return PO_OK;
}

static void tabulate(const po_summary *summary, const char *name, const course *own,
                     const GArray *words, json_t *rows) {
    const po_schema *schema = &summary->scenario->schema;
    const int series = own->log.count;
    const double step =
        own->log.first == PO_STANDING ? 1 : schema->outcomes[own->log.first].metric.step;
    g_autofree char *file = g_strconcat("by_round_", name, NULL),
                    *title =
                        g_strdup_printf("The %s after each %s", name, schema->layout.round_name);
    po_sheet *sheet = PO_SHEET(summary->record, file, title, PO_SHEET_SUMMARY,
                               {"round", schema->layout.round_name, PO_CELL_INTEGER},
                               {"seat", "Seat", PO_CELL_INTEGER, series > 1 ? 0 : PO_HINT_HIDDEN},
                               {"games", "Games", PO_CELL_INTEGER}, {"mean", "Mean", PO_CELL_REAL},
                               {"p10", "10%", PO_CELL_REAL}, {"median", "Median", PO_CELL_REAL},
                               {"p90", "90%", PO_CELL_REAL},
                               {"band", name, PO_CELL_ESTIMATE, PO_HINT_HIDDEN, PO_NO_KEY});
    po_sheet_note(sheet, "Each row counts the games that reach it, out of the first %s.",
                  po_say_integer((int64_t)own->games).text);
    sheet->objects = json_incref(rows);
    const spread *all = (const void *)words->data;
    for (int i = 0; i < (int)(words->len * sizeof(uint64_t) / sizeof *all); i++) {
        const spread one = all[i];
        if (one.games <= 0) continue;
        const po_estimate band =
            po_scaled((po_estimate){(double)one.median, (double)one.low, (double)one.high}, step);
        PO_PUT(sheet, i / series + 1, series > 1 ? i % series + 1 : PO_MISSING_INTEGER, one.games,
               step * (double)one.sum / (double)one.games, band.low, band.mean, band.high,
               one.games >= MIN(FEWEST_DRAWN, (int64_t)own->games) ? band : po_no_estimate());
    }
    if (sheet->rows > 0)
        PO_FIGURE(summary->record, PO_FIGURE_CURVES, file, title,
                  "The median, and a band for eight in ten of the games that get so far.", sheet,
                  "round", "band", series > 1 ? "seat" : NULL);
}

po_status po_summarize_by_round(const po_summary *summary, po_error *error) {
    po_context *context = summary->context;
    if (!po_given(context->request, "by-round")) return PO_OK;
    json_t *answer = json_object();
    PO_SET(summary->record->answer, "by_round", answer);
    for (int i = 0; i < po_given(context->request, "by-round"); i++) {
        const char *name = po_given_item(context->request, "by-round", i);
        course own = {.context = context,
                      .where = g_array_index(summary->task->entries, po_entry, 0).where,
                      .games = MIN(MIN(po_context_usual(context, USUAL_GAMES), MOST_GAMES),
                                   summary->task->games)};
        const GArray *words = NULL;
        PO_TRY(find_series(summary->scenario, name, &own.log, error));
        own.log.take = take_game;
        PO_TRY(follow(summary, &own, &words, error));
        json_t *rows = json_array();
        PO_SET(answer, name, rows);
        if (words) tabulate(summary, name, &own, words, rows);
    }
    return PO_OK;
}
