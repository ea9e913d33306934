#include "experiments/learn/learn.h"

#include "analysis/render/numbers.h"
#include "analysis/stats/intervals.h"
#include <math.h>

static po_estimate estimate_of(const po_matchup *matchup, po_trial_sums sums) {
    if (!(sums.games > 1)) return po_no_estimate();
    const double alpha = matchup->context->alpha, mean = sums.sum / sums.games;
    if (g_str_equal(matchup->goal.quantity, PO_OWN_WIN))
        return po_rate_interval(sums.sum, sums.games, alpha);
    const double variance = fmax(sums.squares - sums.sum * mean, 0) / (sums.games - 1),
                 margin = po_student_critical(alpha, sums.games - 1) * sqrt(variance / sums.games);
    return po_goal_gain(matchup->goal, (po_estimate){mean, mean - margin, mean + margin});
}

/* To g_free. */
static char *say_opening(const po_learning_job *job, const po_trainee_progress *seed) {
    if (seed->opening == PO_OPENS_BY_IMITATION)
        return g_strdup_printf("imitating %s", job->learned.teacher);
    if (seed->opening == PO_OPENS_WITH_START) return g_strdup(job->lesson.from);
    if (seed->opening != PO_OPENS_WITH_GUIDE)
        return g_strdup(seed->opening == PO_OPENS_BY_SELF_PLAY ? "self-play" : "random play");
    const int outcome = job->learned.history.calibration.guides[seed->guide / 2];
    const po_outcome *metric = &job->matchup->plain->schema.outcomes[outcome];
    return g_strdup_printf("playing for %s %.*s", seed->guide % 2 ? "low" : "high",
                           (int)strlen(metric->name) - (metric->seat ? 2 : 0), metric->name);
}

static void add_curve(const po_learning_job *job) {
    const po_matchup *matchup = job->matchup;
    const po_training_history *history = &job->learned.history;
    g_autofree char *place = po_plays_as_table(job) ? g_strdup("as it plays all its seats")
                                                    : po_matchup_say_place(matchup);
    g_autofree char *caption = g_strdup_printf("Its %s %s. These few games only show the trend.",
                                               po_matchup_label(matchup), place);
    po_sheet *sheet =
        PO_SHEET(job->record, "curve", "The learning curve", PO_SHEET_DATA,
                 {"seed", "Seed", PO_CELL_INTEGER}, {"decisions", "Decisions", PO_CELL_INTEGER},
                 {"value", po_matchup_label(matchup), PO_CELL_ESTIMATE, matchup->hints},
                 {"series", "Seed", PO_CELL_TEXT, .key = PO_NO_KEY});
    po_sheet *shown = PO_SHEET(
        job->record, "progress", "How the best seed learned", PO_SHEET_SUMMARY,
        {"decisions", "Decisions", PO_CELL_INTEGER},
        {"value", po_matchup_label(matchup), PO_CELL_ESTIMATE, matchup->hints | PO_HINT_BAR});
    po_answer_rows(job->record, "curve", sheet);
    po_sheet_note(shown, "%s", caption);
    for (int seed = 0; seed < job->learned.seeds; seed++) {
        const po_seed_history *own = &history->seeds[seed];
        g_autofree char *series = g_strdup_printf("seed %d", seed + 1);
        for (int64_t stage = 0; stage <= own->stages; stage++) {
            const int64_t decisions =
                (int64_t)(own->progress.length * (uint64_t)stage / PO_TRAINING_STAGES);
            const po_estimate value =
                estimate_of(matchup, stage ? own->curve[stage - 1] : history->untrained);
            PO_PUT(sheet, seed + 1, decisions, value, series);
            if (seed == history->best && (stage < 3 || stage % 5 == 0))
                PO_PUT(shown, decisions, value);
        }
    }
    PO_FIGURE(job->record, PO_FIGURE_CURVES, "curve", "The learning curve", caption, sheet,
              .x = "decisions", .y = "value", .series = "series");
}

static void add_seeds(const po_learning_job *job) {
    const po_matchup *matchup = job->matchup;
    const po_training_history *history = &job->learned.history;
    po_sheet *sheet = PO_SHEET(
        job->record, "seeds", "The seeds", PO_SHEET_DETAIL, {"seed", "Seed", PO_CELL_INTEGER},
        {"opening", "Began with", PO_CELL_TEXT}, {"decisions", "Decisions", PO_CELL_INTEGER},
        {"meeting", "At its last meeting", PO_CELL_ESTIMATE, matchup->hints});
    po_answer_rows(job->record, "seeds", sheet);
    po_sheet_note(sheet, "The weaker half was dropped early. Seed %d is kept.",
                  (int)history->best + 1);
    int64_t decisions = 0;
    for (int seed = 0; seed < job->learned.seeds; seed++) {
        const po_seed_history *own = &history->seeds[seed];
        g_autofree char *opening = say_opening(job, &own->progress);
        json_t *row = PO_PUT(sheet, seed + 1, opening, (int64_t)own->progress.decisions,
                             estimate_of(matchup, own->meeting));
        PO_SET(row, "kept", json_boolean(seed == history->best));
        decisions += (int64_t)own->progress.decisions;
    }
    g_autofree char *opening = say_opening(job, &history->seeds[history->best].progress);
    PO_SET(job->record->answer, "decisions", decisions);
    po_record_fact(job->record, PO_FACT_SETUP, "Practice",
                   "%s decisions from %s; the best began with %s", po_say_integer(decisions).text,
                   po_say_count(job->learned.seeds, "seed").text, opening);
}

void po_report_training(const po_learning_job *job) {
    add_curve(job);
    add_seeds(job);
}
