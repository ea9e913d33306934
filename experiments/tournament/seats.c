/* Seat bias, which the rotation takes out of all other results. It is measured where each entrant
 * plays itself, since there the sides differ in nothing else. */
#include "experiments/tournament/tournament.h"
#include <math.h>

char *po_side_name(const po_tournament *tournament, int side) {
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

static void add_details(const po_standings *standings) {
    const po_tournament *tournament = standings->tournament;
    po_sheet *sheet =
        PO_SHEET(tournament->record, "by_seat", "Each entrant in each seat", PO_SHEET_DETAIL,
                 {"agent", "Entrant", PO_CELL_TEXT}, {"seat", "Seat", PO_CELL_TEXT},
                 {"others", "Against the others", PO_CELL_ESTIMATE, PO_HINT_PERCENT},
                 {"itself", "Against itself", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    for (int place = 0; place < tournament->count; place++)
        for (int side = 0, entrant = standings->order[place]; side < tournament->side_count;
             side++) {
            g_autofree char *name = po_side_name(tournament, side);
            double wins = 0, games = 0, alpha = tournament->alpha;
            count_wins(tournament, entrant, side, &wins, &games);
            PO_PUT(sheet, po_name_at(standings, entrant), name,
                   po_jackknife_rate(
                       standings->jackknife,
                       standings->at.by_side + entrant * tournament->side_count + side, alpha),
                   po_rate_interval(wins, games, alpha));
        }
}

static void report_fairness(const po_tournament *tournament) {
    const int sides = tournament->side_count;
    po_record *record = tournament->record;
    po_estimate shares[PO_MAX_SEATS] = {0};
    for (int side = 0; side < sides; side++)
        shares[side] = side_share(tournament, side, tournament->alpha / sides);
    if (isnan(shares[0].mean)) return;
    const po_fairness found =
        po_judge_fairness(tournament->context->request, shares, sides, NULL, tournament->games);
    PO_SET(record->answer, "seat_gap", found.won > 0 ? found.gap : po_no_estimate());
    g_autofree char *best = po_side_name(tournament, found.best),
                    *worst = po_side_name(tournament, found.worst);
    if (found.lacks_wins)
        po_withhold_fairness(record, &found);
    else if (found.verdict == PO_INSIDE)
        po_record_finding(record, found.tone,
                          "The seats are fair: between equals, their shares are within %s.",
                          found.margin.text);
    else if (found.verdict == PO_OUTSIDE)
        po_record_finding(record, found.tone,
                          "The seats are unequal: between equals, %s wins %s and %s wins %s. "
                          "Rotation keeps that out of the standings.",
                          best, po_say_mean(shares[found.best], PO_HINT_PERCENT).text, worst,
                          po_say_mean(shares[found.worst], PO_HINT_PERCENT).text);
    else
        po_record_finding(
            record, found.tone,
            "Whether the seats are fair is undecided: the gap between the best and "
            "the worst is %s. %s",
            po_say_estimate(found.gap, PO_HINT_PERCENT).text,
            po_say_games_to_settle(found.games_to_settle, "games in each seating").text);
}

void po_report_seats(const po_standings *standings) {
    const po_tournament *tournament = standings->tournament;
    po_sheet *sheet =
        PO_SHEET(tournament->record, "seats", "Seat bias, when each entrant plays itself",
                 PO_SHEET_SUMMARY, {"seat", "Seat", PO_CELL_TEXT},
                 {"win", "Share of wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    po_answer_rows(tournament->record, "seats", sheet);
    for (int side = 0; side < tournament->side_count; side++) {
        g_autofree char *name = po_side_name(tournament, side);
        PO_PUT(sheet, name, side_share(tournament, side, tournament->alpha));
    }
    if (!po_cell_missing(&sheet->columns[1], 0))
        PO_FIGURE(tournament->record, PO_FIGURE_BARS, "seats", sheet->title, .sheet = sheet,
                  .x = "seat", .y = "win");
    add_details(standings);
    report_fairness(tournament);
}
