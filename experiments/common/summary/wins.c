/* Who wins, whether the seats are fair, and how often games stall. */
#include "experiments/common/summary/summary.h"

#include "analysis/render/numbers.h"
#include <string.h>

static const double USUAL_MARGIN = 0.01;

static po_phrase percent(po_estimate estimate) {
    return po_say_estimate(estimate, PO_HINT_PERCENT);
}

static bool has_teams(const po_schema *schema) {
    for (int role = 0; role < schema->role_count; role++)
        if (schema->roles[role].seats) return true;
    return false;
}

static void put_seat(po_sheet *sheet, const po_scenario *scenario, int seat) {
    const po_schema *schema = &scenario->schema;
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, "%d", seat + 1);
    for (int role = 0; role < schema->role_count; role++)
        if (schema->roles[role].seats >> seat & 1)
            g_string_append_printf(label, " (%s)", schema->roles[role].name);
    const char *spec = scenario->seats[seat]->spec;
    po_put_format(sheet, "%s: %.*s", label->str,
                  (int)(strlen(spec) > 24 ? strcspn(spec, ":") : strlen(spec)), spec);
}

static void add_seats(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    int seats = schema->layout.seats;
    po_sheet *sheet = po_record_sheet(survey->record, "wins", "Who wins", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "seat", "Seat", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "win", "Share of wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR);
    for (int seat = 0; seat < seats; seat++) {
        put_seat(sheet, survey->scenario, seat);
        po_put_estimate(sheet, po_surveyed(survey, "win.%d", seat + 1).estimate);
    }
    for (const po_role *role = schema->roles; role && role < schema->roles + schema->role_count;
         role++) {
        if (__builtin_popcount(role->seats) < 2) continue;
        po_put_format(sheet, "any %s", role->name);
        po_put_estimate(sheet, po_surveyed(survey, "win.%s", role->name).estimate);
    }
    po_estimate nobody = po_surveyed(survey, "no_winner").estimate;
    if (nobody.mean > 0) {
        po_put_text(sheet, "no winner");
        po_put_estimate(sheet, nobody);
    }
    po_record_figure(survey->record,
                     &(po_figure){PO_FIGURE_BARS, "wins", "Who wins", .sheet = sheet, .x = "seat",
                                  .y = "win", .has_reference = !has_teams(schema),
                                  .reference = (1 - nobody.mean) / seats,
                                  .reference_label = "even share"});
}

static void add_joint_result(const po_survey *survey) {
    po_estimate lost = po_surveyed(survey, "no_winner").estimate,
                won = {1 - lost.mean, 1 - lost.high, 1 - lost.low};
    po_sheet *sheet = po_record_sheet(survey->record, "wins", "Won and lost", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "result", "Result", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "share", "Share of games", PO_CELL_ESTIMATE,
                    PO_HINT_PERCENT | PO_HINT_BAR);
    po_put_text(sheet, "won");
    po_put_estimate(sheet, won);
    po_put_text(sheet, "lost");
    po_put_estimate(sheet, lost);
    po_record_figure(survey->record, &(po_figure){PO_FIGURE_BARS, "wins", "Won and lost",
                                                  .sheet = sheet, .x = "result", .y = "share"});
    po_record_finding(survey->record, PO_TONE_NEUTRAL, "%s %s of games.",
                      survey->scenario->schema.layout.seats > 1 ? "The players win"
                                                                : "The player wins",
                      percent(won).text);
}

static bool seats_play_alike(const po_survey *survey) {
    for (int seat = 1; seat < survey->scenario->schema.layout.seats; seat++)
        if (strcmp(survey->scenario->seats[seat]->spec, survey->scenario->seats[0]->spec) != 0)
            return false;
    return survey->context->setup->grants->len == 0 && !survey->task->where;
}

static void judge_fairness(const po_survey *survey) {
    int best = 0, worst = 0;
    double shares[PO_MAX_SEATS];
    for (int seat = 0; seat < survey->scenario->schema.layout.seats; seat++) {
        shares[seat] = po_surveyed(survey, "win.%d", seat + 1).estimate.mean;
        best = shares[seat] > shares[best] ? seat : best;
        worst = shares[seat] <= shares[worst] ? seat : worst;
    }
    double margin = po_given_number(survey->context->request, "margin", USUAL_MARGIN);
    po_estimate gap = po_surveyed(survey, "seat_gap").estimate;
    po_verdict verdict = po_judge(gap, -1, margin);
    po_phrase within = po_say_real(margin, PO_HINT_PERCENT);
    static const char *const names[] = {
        [PO_UNDECIDED] = "undecided", [PO_INSIDE] = "fair", [PO_OUTSIDE] = "unfair"};
    json_object_set_new(survey->record->answer, "fairness", json_string(names[verdict]));
    const char *caveat =
        seats_play_alike(survey)
            ? ""
            : " The seats do not play alike here, so this is no verdict on the rules alone.";
    if (verdict == PO_INSIDE)
        po_record_finding(survey->record, PO_TONE_GOOD,
                          "The seats are fair with these agents: their shares of the wins are "
                          "within %s of each other, with a gap of %s.%s",
                          within.text, percent(gap).text, caveat);
    else if (verdict == PO_OUTSIDE)
        po_record_finding(
            survey->record, PO_TONE_WARNING,
            "The seats are unfair with these agents: seat %d is ahead of seat %d by %s of games.%s",
            best + 1, worst + 1, percent(gap).text, caveat);
    else
        po_record_finding(survey->record, PO_TONE_NEUTRAL,
                          "Whether the seats are fair within %s is undecided: the gap is %s. About "
                          "%s games should settle it.%s",
                          within.text, percent(gap).text,
                          po_say_integer((int64_t)po_games_to_settle(
                                             gap, -1, margin, (double)survey->task->counts->games))
                              .text,
                          caveat);
}

void po_summarize_wins(const po_survey *survey) {
    const po_layout *layout = &survey->scenario->schema.layout;
    if (layout->contest == PO_RIVALS && layout->seats > 1) {
        add_seats(survey);
        judge_fairness(survey);
    } else if (layout->contest != PO_NO_WINNER) {
        add_joint_result(survey);
    }
    po_estimate capped = po_surveyed(survey, "capped").estimate;
    if (capped.mean > 0)
        po_record_finding(
            survey->record, capped.mean > 0.001 ? PO_TONE_WARNING : PO_TONE_NEUTRAL,
            "%s of games stall: they were capped by a limit that the rulebook does not have.",
            percent(capped).text);
    else
        po_record_finding(survey->record, PO_TONE_GOOD, "No game stalled.");
}
