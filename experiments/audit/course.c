/* How games go at a table of the best player: their length, their endings and the lead. */
#include "experiments/audit/audit.h"

#include <math.h>
#include <string.h>

extern const po_command po_run_command;

enum { ENDING_TESTS = 3 };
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

static void tell_length(po_audit *audit) {
    const char *metric = length_metric(audit);
    const char *choices =
        audit->decisions > 0
            ? po_audit_text(audit, "%s choices", po_say_fixed(audit->decisions, 0, 0).text)
            : NULL;
    const po_estimate stalled = value_of(audit, "capped");
    const char *stalls = stalled.mean == 0
                             ? "No game stalled."
                             : po_audit_text(audit, "%s stall.", percent(audit, stalled));
    if (!metric || isnan(value_of(audit, metric).mean)) {
        if (choices)
            PO_AUDIT_FIND(audit,
                          {.headline = po_audit_text(audit, "A game takes about %s.", choices),
                           .text = stalls});
        return;
    }
    const double shortest = value_of(audit, percentile(audit, 5)).mean,
                 longest = value_of(audit, percentile(audit, 95)).mean;
    const double usual = round(value_of(audit, metric).mean);
    PO_SET(audit->record->answer, "length", value_of(audit, metric));
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "A game lasts about %s %.*s.", po_say_real(usual, 0).text,
                                   (int)strlen(metric) - (usual == 1), metric),
         .text = po_audit_text(
             audit, "Nine in ten last %s%s%s. %s",
             shortest == longest
                 ? ""
                 : po_audit_text(audit, "from %s to ", po_say_real(shortest, 0).text),
             po_say_real(longest, 0).text,
             choices ? po_audit_text(audit, ", and the table makes about %s", choices) : "",
             stalls),
         .figure = shortest == longest
                       ? NULL
                       : po_audit_figure(audit, audit->survey,
                                         po_audit_text(audit, "distribution_%s", metric),
                                         "How long games last"),
         .command = po_audit_deeper(audit, "run", audit->best, PO_WORDS("--of", metric))});
}

static void judge_endings(po_audit *audit) {
    const po_schema *schema = &audit->plain->schema;
    const po_estimate stalled = value_of(audit, "capped"), unwon = value_of(audit, "no_winner");
    if (stalled.low > MOST_STALLED)
        PO_AUDIT_FIND(audit,
                      {.headline = "Some games never end.",
                       .text = po_audit_text(
                           audit, "%s of games ran into a limit that the rulebook does not have.",
                           percent(audit, stalled)),
                       .command = po_audit_deeper(audit, "replay", audit->best,
                                                  PO_WORDS("--find", "capped"))},
                      "stall", NULL, fmin(10 * stalled.mean, 1));
    if (schema->layout.contest == PO_NO_WINNER) return;
    if (po_seats_compete(schema)) {
        if (unwon.low - stalled.high > MOST_DRAWN && !schema->payoff)
            PO_AUDIT_FIND(
                audit,
                {.headline = "Many games have no winner.",
                 .text = po_audit_text(audit, "Nobody wins %s of games.", percent(audit, unwon)),
                 .command = po_audit_deeper(audit, "replay", audit->best,
                                            PO_WORDS("--find", "no_winner"))},
                "draws", NULL, unwon.mean);
        return;
    }
    const po_estimate won = po_complement(unwon);
    const char *verdict = won.low > FOREGONE ? "won" : unwon.low > FOREGONE ? "lost" : NULL;
    PO_AUDIT_FIND(audit,
                  {.headline = verdict
                                   ? po_audit_text(audit, "The game is nearly always %s.", verdict)
                                   : "The game can be won, and lost.",
                   .text = po_audit_text(audit, "With %s, %s of games are won.", audit->best->title,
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
        if (layout->contest == PO_RIVALS && layout->seats > 1)
            PO_AUDIT_FIND(audit,
                          {.headline = "Whether the leader runs away is not judged.",
                           .text = layout->round_name
                                       ? "Too few games go on after a round with a sole leader."
                                       : "The rules do not say who is ahead after each round."});
        return;
    }
    const po_estimate wins =
        po_read_estimate(json_array_get(json_object_get(leads, "still_going"), round - 1));
    const bool runs_away = json_is_true(json_object_get(leads, "runs_away"));
    PO_AUDIT_FIND(
        audit,
        {.headline = runs_away ? "The leader runs away." : "No runaway leader was found.",
         .text = po_audit_text(
             audit,
             "Whoever is ahead after %s %zu wins %s of the games that go on. If a lead brought no "
             "further gains, that would be about %s.",
             layout->round_name, round, percent(audit, wins),
             po_say_fixed(json_number_value(race), 0, PO_HINT_PERCENT).text),
         .figure = po_audit_figure(audit, audit->survey, "leader", NULL),
         .command = po_audit_deeper(audit, "run", audit->best, PO_WORDS("--all"))},
        runs_away ? "leader" : NULL, NULL, 2 * (wins.mean - json_number_value(race)));
}

void po_audit_judge_course(po_audit *audit) {
    if (!audit->survey) return;
    tell_length(audit);
    judge_endings(audit);
    judge_lead(audit);
}
