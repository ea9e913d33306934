/* How games go at a table of the best player: their length, their endings and the lead. */
#include "experiments/audit/audit.h"

#include <math.h>
#include <string.h>

extern const po_command po_run_command;

enum { ENDING_TESTS = 3, MOST_METRICS = 4 };
/* Shares of games beyond which an ending is an alarm. */
static const double MOST_STALLED = 0.001, MOST_DRAWN = 0.25, FOREGONE = 0.95;

static const char *length_metric(const po_audit *audit) {
    const int outcome = po_length_outcome(&audit->plain->schema);
    return outcome < 0 ? NULL : audit->plain->schema.outcomes[outcome].name;
}

static const char *percentile(const po_audit *audit, int percent) {
    return po_audit_text(audit, "p%d(%s)", percent, length_metric(audit));
}

po_status po_audit_survey(po_audit *audit, po_error *error) {
    g_autoptr(po_setup) setup = po_audit_setup(audit, audit->best);
    const char *length = length_metric(audit);
    const int tests = MAX(ENDING_TESTS, po_audit_tables(audit));
    return po_audit_consult(
        audit,
        (po_consultation){
            &po_run_command, setup, po_audit_games(audit, 1), po_audit_alpha(audit, tests),
            length ? PO_WORDS("of", length, "of", percentile(audit, 5), "of", percentile(audit, 95))
                   : NULL},
        &audit->survey, error);
}

static po_estimate value_of(const po_audit *audit, const char *quantity) {
    return po_read_estimate(po_run_value(audit->survey, quantity));
}

static const char *percent(const po_audit *audit, po_estimate share) {
    return po_audit_text(audit, "%s", po_say_estimate(share, PO_HINT_PERCENT).text);
}

static const char *say_choices(const po_audit *audit) {
    const double choices = fmax(round(audit->decisions), 1);
    return po_audit_text(audit, "%s%s", choices == audit->decisions ? "" : "about ",
                         po_say_count((int64_t)choices, "choice").text);
}

/* Too many are an alarm of their own. */
static const char *say_stalls(const po_audit *audit) {
    const po_estimate stalled = value_of(audit, "capped");
    if (stalled.mean == 0) return " No game stalled.";
    return stalled.low > MOST_STALLED
               ? ""
               : po_audit_text(audit, " %s of games stall.", percent(audit, stalled));
}

static void tell_length(po_audit *audit) {
    const char *metric = length_metric(audit);
    const bool is_solo = audit->plain->schema.layout.seats == 1;
    if (!metric || isnan(value_of(audit, metric).mean)) {
        if (audit->decisions > 0)
            PO_AUDIT_FIND(
                audit,
                {.headline = po_audit_text(audit, "A game takes %s.", say_choices(audit)),
                 .text = po_audit_text(
                     audit, "%s%s",
                     is_solo ? "That leaves out forced moves."
                             : "That counts all players, and leaves out forced moves.",
                     say_stalls(audit)),
                 .figure = po_record_find_figure(audit->record, "decisions") ? "decisions" : NULL,
                 .command = po_audit_deeper(audit, "moves", audit->best, NULL)});
        return;
    }
    const double shortest = value_of(audit, percentile(audit, 5)).mean,
                 longest = value_of(audit, percentile(audit, 95)).mean;
    const bool varies = shortest != longest;
    const double usual = varies ? round(value_of(audit, metric).mean) : longest;
    const char *spread = po_audit_text(audit, " Nine games in ten last from %s to %s.",
                                       po_say_real(shortest, 0).text, po_say_real(longest, 0).text),
               *choices = audit->decisions > 0
                              ? po_audit_text(audit,
                                              is_solo ? " The player makes %s."
                                                      : " The players make %s in all.",
                                              say_choices(audit))
                              : "",
               *text =
                   po_audit_text(audit, "%s%s%s", varies ? spread : "", choices, say_stalls(audit));
    PO_SET(audit->record->answer, "length", value_of(audit, metric));
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "A game lasts %s%s %.*s.", varies ? "about " : "",
                                   po_say_real(usual, 0).text, (int)strlen(metric) - (usual == 1),
                                   po_audit_explain(audit, metric, NULL)),
         .text = text + (*text == ' '),
         .figure = varies ? po_audit_figure(audit, audit->survey,
                                            po_audit_text(audit, "distribution_%s", metric),
                                            "How long games last")
                          : NULL,
         .command = po_audit_deeper(audit, "run", audit->best, PO_WORDS("--of", metric))});
}

/* Where nobody wins, the metrics are all that a game comes to. */
static void tell_metrics(po_audit *audit) {
    const po_schema *schema = &audit->plain->schema;
    for (int i = PO_FIRST_METRIC, told = 0; i < schema->outcome_count && told < MOST_METRICS; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        const json_t *value = po_run_value(audit->survey, outcome->name),
                     *median = json_object_get(value, "median");
        if (outcome->seat || i == po_length_outcome(schema) || !json_is_number(median)) continue;
        told++;
        PO_AUDIT_FIND(
            audit,
            {.headline = po_audit_text(audit, "%s: %s on average.",
                                       po_audit_explain(audit, outcome->name, outcome->metric.help),
                                       po_say_estimate(po_read_estimate(value), 0).text),
             .text = po_audit_text(audit, "At least half of all games reach %s.",
                                   po_say_real(json_number_value(median), 0).text),
             .figure = po_audit_figure(audit, audit->survey,
                                       po_audit_text(audit, "distribution_%s", outcome->name),
                                       "How often each amount comes up"),
             .command =
                 po_audit_deeper(audit, "run", audit->best, PO_WORDS("--of", outcome->name))});
    }
}

static const char *draw_endings(const po_audit *audit, const char *label, const char *quantity) {
    const char *name = po_audit_text(audit, "endings_%s", quantity);
    po_sheet *sheet = PO_SHEET(audit->record, name, "How games end", PO_SHEET_DATA,
                               {"ending", "Ending", PO_CELL_TEXT},
                               {"share", "Share of games", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    PO_PUT(sheet, label, value_of(audit, quantity));
    PO_PUT(sheet, "all others", po_complement(value_of(audit, quantity)));
    PO_FIGURE(audit->record, PO_FIGURE_BARS, name, sheet->title, .sheet = sheet, .x = "ending",
              .y = "share");
    return name;
}

static void judge_endings(po_audit *audit) {
    const po_schema *schema = &audit->plain->schema;
    const po_estimate stalled = value_of(audit, "capped"), unwon = value_of(audit, "no_winner");
    if (stalled.low > MOST_STALLED)
        PO_AUDIT_FIND(
            audit,
            {.headline = "Some games stall.",
             .text = po_audit_text(
                 audit,
                 "%s of games reach a limit that only the simulation has, and are cut short.",
                 percent(audit, stalled)),
             .figure = draw_endings(audit, "cut short", "capped"),
             .command =
                 po_audit_deeper(audit, "replay", audit->best, PO_WORDS("--find", "capped"))},
            "stall", NULL, fmin(10 * stalled.mean, 1));
    if (schema->layout.contest == PO_NO_WINNER) return;
    if (po_seats_compete(schema)) {
        if (unwon.low - stalled.high > MOST_DRAWN && !schema->payoff)
            PO_AUDIT_FIND(audit,
                          {.headline = "Many games have no winner.",
                           .text = po_audit_text(audit, "%s of games end without one.",
                                                 percent(audit, unwon)),
                           .figure = draw_endings(audit, "no winner", "no_winner"),
                           .command = po_audit_deeper(audit, "replay", audit->best,
                                                      PO_WORDS("--find", "no_winner"))},
                          "draws", NULL, unwon.mean);
        return;
    }
    const po_estimate won = po_complement(unwon);
    const char *verdict = won.low > FOREGONE ? "won" : unwon.low > FOREGONE ? "lost" : NULL;
    PO_AUDIT_FIND(
        audit,
        {.headline = verdict ? po_audit_text(audit, "The game is nearly always %s.", verdict)
                             : "The game can be won, and lost.",
         .text = schema->decision_count == 0
                     ? po_audit_text(audit, "It is won %s of the time.", percent(audit, won))
                     : po_audit_text(audit, "%s wins %s of games.", audit->best->title,
                                     percent(audit, won)),
         .figure = po_audit_figure(audit, audit->survey, "wins", NULL),
         .command = po_audit_deeper(audit, "run", audit->best, NULL)},
        verdict && !schema->payoff ? "difficulty" : NULL, NULL, 0.5);
}

static void judge_lead(po_audit *audit) {
    const po_layout *layout = &audit->plain->schema.layout;
    const json_t *leads = json_object_get(audit->survey->answer, "leads");
    const size_t round = (size_t)json_integer_value(json_object_get(leads, "judged_round"));
    const json_t *race = json_array_get(json_object_get(leads, "no_feedback"), round - 1);
    if (!json_is_number(race)) {
        if (layout->contest == PO_RIVALS && layout->seats > 1 &&
            !(audit->decisions <= layout->seats))
            PO_AUDIT_FIND(audit,
                          {.headline = "Whether the leader runs away is not judged.",
                           .text = layout->round_name
                                       ? "Too few games go on after a round with a sole leader."
                                       : "The rules do not say who is ahead after each round."},
                          .topic = PO_TOPIC_OPEN);
        return;
    }
    const po_estimate wins =
        po_read_estimate(json_array_get(json_object_get(leads, "still_going"), round - 1));
    const bool runs_away = json_is_true(json_object_get(leads, "runs_away"));
    const char *headline = "No runaway leader was found.", *reason = "";
    if (runs_away) {
        headline = "The leader runs away.";
        reason = " So a lead feeds on itself, or comes from a lasting advantage.";
    } else if (json_is_true(json_object_get(leads, "knock_outs"))) {
        headline = "A lead is safe, perhaps only because players drop out.";
        reason = " But that figure keeps everyone in to the end, so it cannot tell whether a lead "
                 "feeds on itself.";
    }
    PO_AUDIT_FIND(
        audit,
        {.headline = headline,
         .text = po_audit_text(
             audit,
             "Whoever is ahead after %s %zu wins %s of the games that go on. If later play owed "
             "nothing to earlier play, that would be %s %s.%s",
             layout->round_name, round, percent(audit, wins), runs_away ? "only about" : "about",
             po_say_fixed(json_number_value(race), 0, PO_HINT_PERCENT).text, reason),
         .figure = po_audit_figure(audit, audit->survey, "leader", NULL),
         .command = po_audit_deeper(audit, "run", audit->best, PO_WORDS("--all"))},
        runs_away ? "leader" : NULL, NULL, 2 * (wins.mean - json_number_value(race)),
        PO_TOPIC_SKILL);
}

void po_audit_judge_course(po_audit *audit) {
    if (!audit->survey) return;
    tell_length(audit);
    if (!po_has_payoff(&audit->plain->schema)) tell_metrics(audit);
    judge_endings(audit);
    judge_lead(audit);
}
