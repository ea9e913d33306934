/* The ranking of rivals, their payoffs and their equilibrium. */
#include "analysis/render/numbers.h"
#include "analysis/stats/equilibrium.h"
#include "analysis/stats/ratings.h"
#include "experiments/tournament/contest.h"
#include <math.h>

typedef const po_contest_results results;

static const double LEAST_SPOKEN_WEIGHT = 0.005;

static po_estimate rate_at(results *contest, int statistic) {
    return po_jackknife_rate(contest->results, statistic, contest->tournament->context->alpha);
}

static po_estimate rating_of(results *contest, int entrant) {
    return po_scaled(po_jackknife_difference(contest->results, contest->at.rating + entrant,
                                             PO_MINUS_NOTHING, contest->leverage[entrant],
                                             contest->tournament->context->alpha),
                     PO_ELO_POINTS);
}

static po_estimate payoff_of(results *contest, int entrant, int field) {
    return entrant == field ? po_exactly(1.0 / contest->tournament->side_count)
                            : rate_at(contest, po_payoff_at(contest, entrant, field));
}

static void answer(results *contest, const double *mix, const int *dominators) {
    const po_tournament *tournament = contest->tournament;
    json_t *payoffs = json_array();
    for (int entrant = 0; entrant < tournament->count; entrant++) {
        json_t *row = json_array();
        for (int field = 0; field < tournament->count; field++)
            json_array_append_new(row, po_json_estimate(payoff_of(contest, entrant, field)));
        json_array_append_new(payoffs, row);
        json_t *own = po_answer_entrant(tournament, entrant);
        json_object_set_new(own, "win",
                            po_json_estimate(rate_at(contest, contest->at.win + entrant)));
        json_object_set_new(own, "rating", po_json_estimate(rating_of(contest, entrant)));
        json_object_set_new(own, "nash", po_json_real(mix[entrant]));
        json_object_set_new(own, "dominated_by",
                            dominators[entrant] < 0
                                ? json_null()
                                : json_string(po_name_at(contest, dominators[entrant])));
        if (contest->has_mixed_tables)
            json_object_set_new(own, "mixed",
                                po_json_estimate(rate_at(contest, contest->at.mixed + entrant)));
    }
    json_object_set_new(tournament->record->answer, "payoffs", payoffs);
}

static void add_ranking(results *contest, const double *mix) {
    const po_tournament *tournament = contest->tournament;
    po_sheet *sheet =
        po_record_sheet(tournament->record, "standings", "Standings", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "agent", "Entrant", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "rating", "Rating", PO_CELL_ESTIMATE, PO_HINT_SIGNED);
    po_sheet_column(sheet, "win", tournament->side_count > 2 ? "Wins alone" : "Wins",
                    PO_CELL_ESTIMATE, PO_HINT_PERCENT);
    if (contest->has_mixed_tables)
        po_sheet_column(sheet, "mixed", "Mixed tables", PO_CELL_ESTIMATE, PO_HINT_PERCENT);
    po_sheet_column(sheet, "nash", "In the mix", PO_CELL_REAL, PO_HINT_PERCENT);
    for (int place = 0; place < tournament->count; place++) {
        int entrant = contest->order[place];
        po_put_text(sheet, po_name_at(contest, entrant));
        po_put_estimate(sheet, rating_of(contest, entrant));
        po_put_estimate(sheet, rate_at(contest, contest->at.win + entrant));
        if (contest->has_mixed_tables)
            po_put_estimate(sheet, rate_at(contest, contest->at.mixed + entrant));
        po_put_real(sheet, mix[entrant]);
    }
    po_sheet_note(
        sheet,
        "A lead of 100 rating points is 1.8 times the wins at the same table. An even share is %s.",
        po_say_real(1.0 / tournament->side_count, PO_HINT_PERCENT).text);
    po_record_figure(tournament->record,
                     &(po_figure){PO_FIGURE_FOREST, "ratings", "Ratings", .sheet = sheet,
                                  .x = "agent", .y = "rating", .has_reference = true,
                                  .reference_label = "average"});
}

static void add_pairings(results *contest, const char *title) {
    const po_tournament *tournament = contest->tournament;
    po_sheet *sheet = po_record_sheet(tournament->record, "payoffs", title, PO_SHEET_DETAIL);
    po_sheet_column(sheet, "agent", "Entrant", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "against", tournament->side_count > 2 ? "Against a field of" : "Against",
                    PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "score", "Share of wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT);
    for (int row = 0; row < tournament->count; row++)
        for (int column = 0; column < tournament->count; column++) {
            po_put_text(sheet, po_name_at(contest, contest->order[row]));
            po_put_text(sheet, po_name_at(contest, contest->order[column]));
            po_put_estimate(sheet, payoff_of(contest, contest->order[row], contest->order[column]));
        }
    po_record_figure(tournament->record, &(po_figure){PO_FIGURE_HEAT_MAP, "payoffs", title,
                                                      .sheet = sheet, .x = "against", .y = "score",
                                                      .series = "agent", .has_reference = true,
                                                      .reference = 1.0 / tournament->side_count});
}

/* The same as a square to read at a glance, with the columns numbered to keep it narrow. */
static void add_matrix(results *contest, const char *title) {
    enum { MOST_COLUMNS = 10 };
    const po_tournament *tournament = contest->tournament;
    if (tournament->count > MOST_COLUMNS) return;
    po_sheet *sheet = po_record_sheet(tournament->record, "matrix", title, PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "agent", "Entrant", PO_CELL_TEXT, 0);
    for (int column = 0; column < tournament->count; column++)
        po_sheet_column(sheet, po_say_integer(column + 1).text, NULL, PO_CELL_REAL,
                        PO_HINT_PERCENT);
    double widest = 0;
    for (int row = 0; row < tournament->count; row++) {
        po_put_format(sheet, "%d %s", row + 1, po_name_at(contest, contest->order[row]));
        for (int column = 0; column < tournament->count; column++) {
            po_estimate payoff = payoff_of(contest, contest->order[row], contest->order[column]);
            widest = fmax(widest, fmax(payoff.high - payoff.mean, payoff.mean - payoff.low));
            po_put_real(sheet, row == column ? NAN : round(payoff.mean * 1000) / 1000);
        }
    }
    po_sheet_note(sheet, "Each is known to ±%s.%s",
                  po_say_real(ceil(widest * 1000) / 1000, PO_HINT_PERCENT).text,
                  contest->has_draws ? " A game without a winner is shared among all sides." : "");
}

/* Whether the entrant got that score, 0 or 1, both alone and as a field. */
static bool always_scores(results *contest, int entrant, double score) {
    const double *values = contest->results->values;
    for (int other = 0; other < contest->tournament->count; other++)
        if (other != entrant && (values[po_payoff_at(contest, entrant, other)] != score ||
                                 values[po_payoff_at(contest, other, entrant)] != 1 - score))
            return false;
    return true;
}

/* The leader was picked from the results, so the interval is one of all pairs'. */
static void announce_leader(results *contest) {
    const po_tournament *tournament = contest->tournament;
    const int first = contest->order[0], count = tournament->count;
    g_autoptr(GString) level = g_string_new(NULL);
    for (int place = 1; place < count; place++) {
        int other = contest->order[place];
        po_estimate lead = po_jackknife_difference(
            contest->results, contest->at.rating + first, contest->at.rating + other,
            fmax(contest->leverage[first], contest->leverage[other]) / 2,
            tournament->context->alpha * 2 / count / (count - 1));
        if (!(lead.low > 0))
            g_string_append_printf(level, "%s%s", level->len ? ", " : "",
                                   po_name_at(contest, other));
    }
    po_phrase wins = po_say_estimate(rate_at(contest, contest->at.win + first), PO_HINT_PERCENT);
    const char *how = tournament->side_count > 2 ? "alone against a field of another entrant"
                                                 : "against the other entrants";
    if (level->len)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "No entrant is clearly the best: %s has the top rating, but these games "
                          "cannot tell it from %s.",
                          po_name_at(contest, first), level->str);
    else
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The strongest entrant is %s: it wins %s of games %s.",
                          po_name_at(contest, first), wins.text, how);
    for (int entrant = 0; entrant < count; entrant++) {
        double win = contest->results->values[contest->at.win + entrant];
        if ((win == 1 || win == 0) && always_scores(contest, entrant, win))
            po_record_finding(tournament->record, PO_TONE_WARNING,
                              "Since %s never %s, its true rating may be much further from the "
                              "others' than its interval says.",
                              po_name_at(contest, entrant), win == 1 ? "lost" : "won");
    }
}

static void announce_mix(results *contest, const double *mix) {
    const po_tournament *tournament = contest->tournament;
    double regret =
        po_mix_regret(contest->results->values + contest->at.payoff, tournament->count, mix);
    bool of_two = tournament->side_count == 2;
    json_object_set_new(tournament->record->answer, "equilibrium",
                        json_pack("{sssf}", "method",
                                  of_two ? "linear programming" : "replicator dynamics", "regret",
                                  regret));
    g_autoptr(GString) parts = g_string_new(NULL);
    g_autofree int *order = po_rank_entrants(mix, tournament->count);
    for (int place = 0; place < tournament->count && mix[order[place]] >= LEAST_SPOKEN_WEIGHT;
         place++)
        g_string_append_printf(parts, "%s%.0f%% %s", place ? ", " : "", 100 * mix[order[place]],
                               po_name_at(contest, order[place]));
    if (of_two)
        po_record_finding(
            tournament->record, PO_TONE_NEUTRAL,
            "The equilibrium mix is %s: by these results, no entrant beats a player who picks so.",
            parts->str);
    else
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "If players copy what wins (replicator dynamics), the mix comes to %s. "
                          "The best switch from it "
                          "would still gain %s of the wins.",
                          parts->str,
                          po_say_rounded(round(regret * 1e4) / 1e4, 2, PO_HINT_PERCENT).text);
}

po_status po_report_standings(results *contest, po_error *error) {
    const po_tournament *tournament = contest->tournament;
    const double *payoffs = contest->results->values + contest->at.payoff;
    g_autofree double *mix = g_new(double, (size_t)tournament->count);
    g_autofree int *dominators = g_new(int, (size_t)tournament->count);
    if (tournament->side_count == 2)
        PO_TRY(po_maximin_mix(payoffs, tournament->count, mix, error));
    else
        po_replicator_mix(payoffs, tournament->count, mix);
    po_find_dominated(contest, dominators);
    answer(contest, mix, dominators);

    const char *title = tournament->side_count > 2
                            ? "Share of wins, alone against a field of each other entrant"
                            : "Share of wins against each other entrant";
    add_ranking(contest, mix);
    add_matrix(contest, title);
    add_pairings(contest, title);
    announce_leader(contest);
    po_report_cycles(contest);
    announce_mix(contest, mix);
    po_report_dominated(contest, dominators);
    po_report_distances(tournament, contest->order, PO_HINT_PERCENT);
    po_report_seats(contest);
    return PO_OK;
}
