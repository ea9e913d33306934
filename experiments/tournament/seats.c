/* Seat bias, which the rotation takes out of all other results. It is measured where each entrant
 * plays itself, since there the sides differ in nothing else. */
#include "analysis/render/numbers.h"
#include "experiments/tournament/contest.h"
#include <math.h>

static const double USUAL_MARGIN = 0.01;

/* "seat 1", "seat 2 (defender)" or "team wolves", to g_free. */
static char *side_name(const po_tournament *tournament, int side) {
    const po_schema *schema = &tournament->plain->schema;
    unsigned seats = tournament->sides[side];
    for (int role = 0; role < schema->role_count; role++)
        if (schema->roles[role].seats == seats)
            return seats & (seats - 1) ? g_strdup_printf("team %s", schema->roles[role].name)
                                       : g_strdup_printf("seat %d (%s)", __builtin_ctz(seats) + 1,
                                                         schema->roles[role].name);
    return g_strdup_printf("seat %d", __builtin_ctz(seats) + 1);
}

/* Adds the side's wins in that entrant's games against itself, and those games. */
static void count_wins(const po_tournament *tournament, int entrant, int side, double *wins,
                       double *games) {
    const po_tally *tally =
        ((const po_task *)tournament->surveys->pdata[entrant])->counts->tallies[0];
    const po_histogram *winners = &tally->outcomes[PO_OUTCOME_WINNERS];
    *games += (double)tally->games;
    for (int i = 0; i < winners->size; i++) {
        unsigned bits = (unsigned)winners->values[i];
        if (bits)
            *wins += (double)winners->counts[i] *
                     __builtin_popcount(bits & tournament->sides[side]) / __builtin_popcount(bits);
    }
}

/* The entrants met the same dice, so together they count as no more games than one of them. */
static po_estimate side_share(const po_tournament *tournament, int side, double alpha) {
    double wins = 0, games = 0;
    for (int entrant = 0; entrant < tournament->count; entrant++)
        count_wins(tournament, entrant, side, &wins, &games);
    return po_rate_interval(wins / tournament->count, games / tournament->count, alpha);
}

static void add_details(const po_contest_results *contest) {
    const po_tournament *tournament = contest->tournament;
    po_sheet *sheet = po_record_sheet(tournament->record, "by_seat", "Each entrant in each seat",
                                      PO_SHEET_DETAIL);
    po_sheet_column(sheet, "agent", "Entrant", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "seat", "Seat", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "others", "Against the others", PO_CELL_ESTIMATE, PO_HINT_PERCENT);
    po_sheet_column(sheet, "itself", "Against itself", PO_CELL_ESTIMATE, PO_HINT_PERCENT);
    for (int place = 0; place < tournament->count; place++)
        for (int side = 0, entrant = contest->order[place]; side < tournament->side_count; side++) {
            g_autofree char *name = side_name(tournament, side);
            double wins = 0, games = 0, alpha = tournament->context->alpha;
            count_wins(tournament, entrant, side, &wins, &games);
            po_put_text(sheet, po_name_at(contest, entrant));
            po_put_text(sheet, name);
            po_put_estimate(sheet, po_jackknife_rate(contest->results,
                                                     contest->at.by_side +
                                                         entrant * tournament->side_count + side,
                                                     alpha));
            po_put_estimate(sheet, po_rate_interval(wins, games, alpha));
        }
}

static void judge(const po_tournament *tournament) {
    po_estimate shares[PO_MAX_SEATS] = {0};
    int best = 0, worst = 0;
    double highest = 0, lowest = 1;
    for (int side = 0; side < tournament->side_count; side++) {
        shares[side] =
            side_share(tournament, side, tournament->context->alpha / tournament->side_count);
        best = shares[side].mean > shares[best].mean ? side : best;
        worst = shares[side].mean <= shares[worst].mean ? side : worst;
        highest = fmax(highest, shares[side].high);
        lowest = fmin(lowest, shares[side].low);
    }
    if (isnan(shares[0].mean)) return;
    po_estimate gap = {shares[best].mean - shares[worst].mean,
                       fmax(shares[best].low - shares[worst].high, 0), highest - lowest};
    json_object_set_new(tournament->record->answer, "seat_gap", po_json_estimate(gap));
    double margin = po_given_number(tournament->context->request, "margin", USUAL_MARGIN);
    po_verdict verdict = po_judge(gap, -1, margin);
    g_autofree char *first = side_name(tournament, best), *last = side_name(tournament, worst);
    if (verdict == PO_INSIDE)
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The seats are fair: between equals, their shares are within %s.",
                          po_say_real(margin, PO_HINT_PERCENT).text);
    else if (verdict == PO_OUTSIDE)
        po_record_finding(tournament->record, PO_TONE_WARNING,
                          "The seats are unequal: between equals, %s wins %s and %s wins %s. "
                          "Rotation keeps that out of the standings.",
                          first, po_say_mean(shares[best], PO_HINT_PERCENT).text, last,
                          po_say_mean(shares[worst], PO_HINT_PERCENT).text);
    else
        po_record_finding(
            tournament->record, PO_TONE_NEUTRAL,
            "Whether the seats are fair is undecided: the gap between the best and the worst is "
            "%s. About %s games "
            "in each seating would settle it.",
            po_say_estimate(gap, PO_HINT_PERCENT).text,
            po_say_integer((int64_t)po_games_to_settle(gap, -1, margin, (double)tournament->games))
                .text);
}

void po_report_seats(const po_contest_results *contest) {
    const po_tournament *tournament = contest->tournament;
    po_sheet *sheet = po_record_sheet(
        tournament->record, "seats", "Seat bias, when each entrant plays itself", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "seat", "Seat", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "win", "Share of wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR);
    json_t *seats = json_array();
    for (int side = 0; side < tournament->side_count; side++) {
        g_autofree char *name = side_name(tournament, side);
        po_estimate share = side_share(tournament, side, tournament->context->alpha);
        po_put_text(sheet, name);
        po_put_estimate(sheet, share);
        json_array_append_new(
            seats, json_pack("{soso}", "seat", po_json_text(name), "win", po_json_estimate(share)));
    }
    json_object_set_new(tournament->record->answer, "seats", seats);
    if (!po_cell_missing(&sheet->columns[1], 0))
        po_record_figure(tournament->record, &(po_figure){PO_FIGURE_BARS, "seats", sheet->title,
                                                          .sheet = sheet, .x = "seat", .y = "win"});
    add_details(contest);
    judge(tournament);
}
