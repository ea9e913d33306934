/* Who wins, whether the seats are fair, and how often games stall. */
#include "experiments/common/summary/summary.h"

#include <math.h>
#include <string.h>

static const double USUAL_MARGIN = 0.01;

static po_phrase percent(po_estimate estimate) {
    return po_say_estimate(estimate, PO_HINT_PERCENT);
}

static void put_seat(po_sheet *sheet, const po_scenario *scenario, int seat) {
    const po_schema *schema = &scenario->schema;
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, "%d", seat + 1);
    for (int role = 0; role < schema->role_count; role++)
        if (schema->roles[role].seats >> seat & 1)
            g_string_append_printf(label, " (%s)", schema->roles[role].name);
    g_autofree char *agent = po_say_agent(scenario->seats[seat]->spec);
    po_put_format(sheet, "%s: %s", label->str, agent);
}

static void add_seats(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    int seats = schema->layout.seats;
    po_sheet *sheet = PO_SHEET(
        summary->record, "wins", "Who wins", PO_SHEET_SUMMARY, {"seat", "Seat", PO_CELL_TEXT},
        {"win", "Share of wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    for (int seat = 0; seat < seats; seat++) {
        put_seat(sheet, summary->scenario, seat);
        PO_PUT(sheet, po_summary_value(summary, "win.%d", seat + 1).estimate);
    }
    bool has_teams = false;
    for (int i = 0; i < schema->role_count; i++) {
        const po_role *role = &schema->roles[i];
        has_teams |= role->seats != 0;
        if (__builtin_popcount(role->seats) < 2) continue;
        po_put_format(sheet, "any %s", role->name);
        PO_PUT(sheet, po_summary_value(summary, "win.%s", role->name).estimate);
    }
    po_estimate nobody = po_summary_value(summary, "no_winner").estimate;
    if (nobody.mean > 0) PO_PUT(sheet, "no winner", nobody);
    PO_FIGURE(summary->record, PO_FIGURE_BARS, "wins", "Who wins", .sheet = sheet, .x = "seat",
              .y = "win", .has_reference = !has_teams, .reference = (1 - nobody.mean) / seats,
              .reference_label = "even share");
}

static void add_joint_result(const po_summary *summary) {
    po_estimate lost = po_summary_value(summary, "no_winner").estimate, won = po_complement(lost);
    po_sheet *sheet =
        PO_SHEET(summary->record, "wins", "Won and lost", PO_SHEET_SUMMARY,
                 {"result", "Result", PO_CELL_TEXT},
                 {"share", "Share of games", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    PO_PUT(sheet, "won", won);
    PO_PUT(sheet, "lost", lost);
    PO_FIGURE(summary->record, PO_FIGURE_BARS, "wins", "Won and lost", .sheet = sheet,
              .x = "result", .y = "share");
    po_record_finding(summary->record, PO_TONE_NEUTRAL, "%s %s of games.",
                      summary->scenario->schema.layout.seats > 1 ? "The players win"
                                                                 : "The player wins",
                      percent(won).text);
}

static const char *fairness_caveat(const po_summary *summary) {
    const po_scenario *scenario = summary->scenario;
    bool alike = summary->context->setup->grants->len == 0 && !summary->scenario->bans &&
                 !summary->task->where;
    for (int seat = 1; seat < scenario->schema.layout.seats; seat++)
        alike &= strcmp(scenario->seats[seat]->spec, scenario->seats[0]->spec) == 0;
    return alike ? ""
                 : " The seats do not play alike here, so this is no verdict on the rules alone.";
}

po_status po_check_fairness_margin(const po_request *request, const po_schema *schema,
                                   po_error *error) {
    if (schema->payoff || po_given_number(request, "margin", 0) <= 1) return PO_OK;
    return PO_REFUSE(error, "--margin must be a number from 0 to 1, not '%s'",
                     po_given_text(request, "margin"));
}

po_status po_check_only_wins(const po_request *request, const po_scenario *scenario,
                             po_error *error) {
    if (!po_given(request, "only") || po_has_payoff(&scenario->schema)) return PO_OK;
    return PO_REFUSE(error, "%s has no winner, so say with --of what --only is to count",
                     scenario->game->name);
}

po_fairness po_judge_fairness(const po_request *request, const po_estimate *shares, int count,
                              const po_estimate *gap, uint64_t games) {
    static const po_tone tones[] = {[PO_UNDECIDED] = PO_TONE_NEUTRAL,
                                    [PO_INSIDE] = PO_TONE_GOOD,
                                    [PO_OUTSIDE] = PO_TONE_WARNING};
    int best = 0, worst = 0;
    double highest = 0, lowest = 1, won = 0;
    for (int i = 0; i < count; i++) {
        if (shares[i].mean > shares[best].mean) best = i;
        if (shares[i].mean <= shares[worst].mean) worst = i;
        won += shares[i].mean;
        highest = fmax(highest, shares[i].high);
        lowest = fmin(lowest, shares[i].low);
    }
    const po_estimate implied = {shares[best].mean - shares[worst].mean,
                                 fmax(shares[best].low - shares[worst].high, 0), highest - lowest};
    if (!gap) gap = &implied;
    const double margin = po_given_number(request, "margin", USUAL_MARGIN);
    po_fairness found = {best, worst, *gap, po_judge(*gap, -1, margin)};
    found.won = won;
    /* Wins that are rarer than the margin would pass for fair even if one seat had them all. */
    found.lacks_wins = !(won > 0) || (found.verdict == PO_INSIDE && won <= fmin(margin, 0.5));
    if (found.lacks_wins) found.verdict = PO_UNDECIDED;
    found.tone = tones[found.verdict];
    found.margin = po_say_real(margin, PO_HINT_PERCENT);
    found.games_to_settle = po_games_to_settle(*gap, -1, margin, (double)games);
    return found;
}

void po_withhold_fairness(po_record *record, const po_fairness *found) {
    if (found->won > 0)
        po_record_finding(record, PO_TONE_WARNING,
                          "Only %s of games had a winner, too few for a verdict on the seats.",
                          po_say_real(found->won, PO_HINT_PERCENT).text);
    else
        po_record_finding(record, PO_TONE_WARNING,
                          "No game had a winner, so there is no verdict on the seats.");
}

static void report_fairness(const po_summary *summary) {
    static const char *const names[] = {
        [PO_UNDECIDED] = "undecided", [PO_INSIDE] = "fair", [PO_OUTSIDE] = "unfair"};
    const int seats = summary->scenario->schema.layout.seats;
    po_estimate shares[PO_MAX_SEATS] = {0}, gap = po_summary_value(summary, "seat_gap").estimate;
    for (int seat = 0; seat < seats; seat++)
        shares[seat] = po_summary_value(summary, "win.%d", seat + 1).estimate;
    const po_fairness found = po_judge_fairness(summary->context->request, shares, seats, &gap,
                                                summary->task->counts->games);
    PO_SET(summary->record->answer, "fairness", names[found.verdict]);
    const char *caveat = fairness_caveat(summary);
    if (found.lacks_wins)
        po_withhold_fairness(summary->record, &found);
    else if (found.verdict == PO_INSIDE)
        po_record_finding(summary->record, found.tone,
                          "The seats are fair with these agents: their shares of the wins are "
                          "within %s of each other, with a gap of %s.%s",
                          found.margin.text, percent(gap).text, caveat);
    else if (found.verdict == PO_OUTSIDE)
        po_record_finding(
            summary->record, found.tone,
            "The seats are unfair with these agents: seat %d is ahead of seat %d by %s of games.%s",
            found.best + 1, found.worst + 1, percent(gap).text, caveat);
    else
        po_record_finding(summary->record, found.tone,
                          "Whether the seats are fair within %s is undecided: the gap is %s. %s%s",
                          found.margin.text, percent(gap).text,
                          po_say_games_to_settle(found.games_to_settle, "games").text, caveat);
}

void po_summarize_wins(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    const po_layout *layout = &schema->layout;
    if (schema->payoff && po_seats_compete(schema))
        po_summarize_payoffs(summary, fairness_caveat(summary));
    if (layout->contest == PO_RIVALS && layout->seats > 1) {
        add_seats(summary);
        if (!schema->payoff) report_fairness(summary);
    } else if (layout->contest != PO_NO_WINNER) {
        add_joint_result(summary);
    }
    po_estimate capped = po_summary_value(summary, "capped").estimate;
    if (capped.mean > 0)
        po_record_finding(
            summary->record, capped.mean > 0.001 ? PO_TONE_WARNING : PO_TONE_NEUTRAL,
            "%s of games stall: they were capped by a limit that the rulebook does not have.",
            percent(capped).text);
    else
        po_record_finding(summary->record, PO_TONE_GOOD, "No game stalled.");
}
