/* The ranking of rivals, their payoffs and their equilibrium. */
#include "analysis/stats/equilibrium.h"
#include "analysis/stats/ratings.h"
#include "experiments/tournament/tournament.h"
#include <math.h>

static const double LEAST_SPOKEN_WEIGHT = 0.005;

static po_estimate rate_at(const po_standings *standings, int statistic) {
    return po_jackknife_rate(standings->jackknife, statistic, standings->tournament->alpha);
}

static po_estimate rating_of(const po_standings *standings, int entrant) {
    return po_scaled(po_jackknife_difference(standings->jackknife, standings->at.rating + entrant,
                                             PO_MINUS_NOTHING, standings->leverage[entrant],
                                             standings->tournament->alpha),
                     PO_ELO_POINTS);
}

static po_estimate metric_at(const po_standings *standings, int statistic) {
    return po_payoff_lead(standings, statistic, PO_MINUS_NOTHING, standings->tournament->alpha);
}

static unsigned payoff_hints(const po_standings *standings) {
    return standings->metric ? 0 : PO_HINT_PERCENT;
}

static po_estimate payoff_of(const po_standings *standings, int entrant, int field) {
    if (standings->metric) return metric_at(standings, po_payoff_at(standings, entrant, field));
    return entrant == field ? po_exactly(1.0 / standings->tournament->side_count)
                            : rate_at(standings, po_payoff_at(standings, entrant, field));
}

static void add_ranking(const po_standings *standings, const double *mix, const int *dominators) {
    const po_tournament *tournament = standings->tournament;
    po_sheet *sheet = PO_SHEET(tournament->record, "standings", "Standings", PO_SHEET_SUMMARY,
                               {"agent", "Entrant", PO_CELL_TEXT},
                               {"rating", "Rating", PO_CELL_ESTIMATE, PO_HINT_SIGNED},
                               {"win", tournament->side_count > 2 ? "Wins alone" : "Wins",
                                PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    if (standings->has_mixed_tables)
        PO_HEADINGS(sheet, {"mixed", "Mixed tables", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    PO_HEADINGS(sheet, {"nash", "In the mix", PO_CELL_REAL, PO_HINT_PERCENT});
    po_answer_rows(tournament->record, "agents", sheet);
    po_order_keys(sheet, "agent name plays distance win rating nash dominated_by");
    for (int place = 0; place < tournament->count; place++) {
        int entrant = standings->order[place];
        po_put_entrant(tournament, sheet, entrant, dominators[entrant]);
        PO_PUT(sheet, rating_of(standings, entrant),
               rate_at(standings, standings->at.win + entrant));
        if (standings->has_mixed_tables)
            PO_PUT(sheet, rate_at(standings, standings->at.mixed + entrant));
        PO_PUT(sheet, mix[entrant]);
    }
    po_sheet_note(
        sheet,
        "A lead of 100 rating points is 1.8 times the wins at the same table. An even share is %s.",
        po_say_real(1.0 / tournament->side_count, PO_HINT_PERCENT).text);
    PO_FIGURE(tournament->record, PO_FIGURE_FOREST, "ratings", "Ratings", .sheet = sheet,
              .x = "agent", .y = "rating", .has_reference = true, .reference_label = "average");
}

static void add_metric_ranking(const po_standings *standings, const double *mix,
                               const int *dominators) {
    const po_tournament *tournament = standings->tournament;
    const unsigned unwon =
        tournament->plain->schema.layout.contest == PO_NO_WINNER ? PO_HINT_HIDDEN : 0;
    po_sheet *sheet = PO_SHEET(tournament->record, "standings", "Standings", PO_SHEET_SUMMARY,
                               {"agent", "Entrant", PO_CELL_TEXT},
                               {"payoff", standings->metric, PO_CELL_ESTIMATE},
                               {"win", "Wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | unwon},
                               {"rating", "Rating", PO_CELL_ESTIMATE, PO_HINT_HIDDEN},
                               {"nash", "In the mix", PO_CELL_REAL, PO_HINT_PERCENT});
    po_answer_rows(tournament->record, "agents", sheet);
    po_order_keys(sheet, "agent name plays distance payoff win rating nash dominated_by");
    for (int place = 0; place < tournament->count; place++) {
        const int entrant = standings->order[place];
        po_put_entrant(tournament, sheet, entrant, dominators[entrant]);
        PO_PUT(sheet, metric_at(standings, standings->at.mean_metric + entrant),
               rate_at(standings, standings->at.win + entrant), rating_of(standings, entrant),
               mix[entrant]);
    }
    po_sheet_note(sheet, "Each is the mean against the other entrants, over all seats.");
    PO_FIGURE(tournament->record, PO_FIGURE_FOREST, "ratings", "Standings", .sheet = sheet,
              .x = "agent", .y = "payoff");
}

static void add_pairings(const po_standings *standings, const char *title) {
    const po_tournament *tournament = standings->tournament;
    po_sheet *sheet = PO_SHEET(
        tournament->record, "payoffs", title, PO_SHEET_DETAIL, {"agent", "Entrant", PO_CELL_TEXT},
        {"against", tournament->side_count > 2 ? "Against a field of" : "Against", PO_CELL_TEXT},
        {"score", standings->metric ? standings->metric : "Share of wins", PO_CELL_ESTIMATE,
         payoff_hints(standings)});
    json_t *payoffs = json_array();
    for (int entrant = 0; entrant < tournament->count; entrant++) {
        json_t *against = json_array();
        for (int field = 0; field < tournament->count; field++) {
            json_array_append_new(against, po_json_estimate(payoff_of(standings, entrant, field)));
            /* The sheet has them in the order of the standings. */
            const int row = standings->order[entrant], column = standings->order[field];
            PO_PUT(sheet, po_name_at(standings, row), po_name_at(standings, column),
                   payoff_of(standings, row, column));
        }
        json_array_append_new(payoffs, against);
    }
    PO_SET(tournament->record->answer, "payoffs", payoffs);
    PO_FIGURE(tournament->record, PO_FIGURE_HEAT_MAP, "payoffs", title, .sheet = sheet,
              .x = "against", .y = "score", .series = "agent", .has_reference = !standings->metric,
              .reference = 1.0 / tournament->side_count);
}

static double as_supported(po_estimate value) {
    const double scale = pow(10, po_supported_decimals(value, 0));
    return round(value.mean * scale) / scale;
}

/* The same as a square to read at a glance, with the columns numbered to keep it narrow. */
static void add_matrix(const po_standings *standings, const char *title) {
    enum { MOST_COLUMNS = 10 };
    const po_tournament *tournament = standings->tournament;
    if (tournament->count > MOST_COLUMNS) return;
    po_sheet *sheet = PO_SHEET(tournament->record, "matrix", title, PO_SHEET_SUMMARY,
                               {"agent", "Entrant", PO_CELL_TEXT});
    for (int column = 0; column < tournament->count; column++)
        PO_HEADINGS(sheet,
                    {po_say_integer(column + 1).text, NULL, PO_CELL_REAL, payoff_hints(standings)});
    double widest = 0;
    for (int row = 0; row < tournament->count; row++) {
        po_put_format(sheet, "%d %s", row + 1, po_name_at(standings, standings->order[row]));
        for (int column = 0; column < tournament->count; column++) {
            po_estimate payoff =
                payoff_of(standings, standings->order[row], standings->order[column]);
            widest = fmax(widest, fmax(payoff.high - payoff.mean, payoff.mean - payoff.low));
            PO_PUT(sheet, standings->metric ? as_supported(payoff)
                          : row == column   ? NAN
                                            : round(payoff.mean * 1000) / 1000);
        }
    }
    if (standings->metric)
        po_sheet_note(sheet, "Each is known to ±%.2g.", widest);
    else
        po_sheet_note(sheet, "Each is known to ±%s.%s",
                      po_say_real(ceil(widest * 1000) / 1000, PO_HINT_PERCENT).text,
                      standings->has_draws ? " A game without a winner is shared among all sides."
                                           : "");
}

/* Whether the entrant got that score, 0 or 1, both alone and as a field. */
static bool always_scores(const po_standings *standings, int entrant, double score) {
    const double *values = standings->jackknife->values;
    for (int other = 0; other < standings->tournament->count; other++)
        if (other != entrant && (values[po_payoff_at(standings, entrant, other)] != score ||
                                 values[po_payoff_at(standings, other, entrant)] != 1 - score))
            return false;
    return true;
}

/* The results picked the leader, so the intervals are widened to hold for all pairs at once. */
static void announce_leader(const po_standings *standings) {
    const po_tournament *tournament = standings->tournament;
    const int first = standings->order[0], count = tournament->count;
    g_autoptr(GString) tied = g_string_new(NULL);
    for (int place = 1; place < count; place++) {
        int other = standings->order[place];
        po_estimate lead = po_jackknife_difference(
            standings->jackknife, standings->at.rating + first, standings->at.rating + other,
            fmax(standings->leverage[first], standings->leverage[other]) / 2,
            po_pairs_alpha(tournament));
        if (!(lead.low > 0))
            g_string_append_printf(tied, "%s%s", tied->len ? ", " : "",
                                   po_name_at(standings, other));
    }
    po_phrase wins =
        po_say_estimate(rate_at(standings, standings->at.win + first), PO_HINT_PERCENT);
    const char *how = tournament->side_count > 2 ? "alone against a field of another entrant"
                                                 : "against the other entrants";
    if (tied->len)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "No entrant is clearly the best: %s has the top rating, but these games "
                          "cannot tell it from %s.",
                          po_name_at(standings, first), tied->str);
    else
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The strongest entrant is %s: it wins %s of games %s.",
                          po_name_at(standings, first), wins.text, how);
    for (int entrant = 0; entrant < count; entrant++) {
        double win = standings->jackknife->values[standings->at.win + entrant];
        if ((win == 1 || win == 0) && always_scores(standings, entrant, win))
            po_record_finding(tournament->record, PO_TONE_WARNING,
                              "Since %s never %s, its true rating may be much further from the "
                              "others' than its interval says.",
                              po_name_at(standings, entrant), win == 1 ? "lost" : "won");
    }
}

static bool has_maximin(const po_standings *standings) {
    return standings->tournament->side_count == 2 &&
           (!standings->metric || po_is_constant_sum(standings));
}

static void announce_mix(const po_standings *standings, const double *mix) {
    const po_tournament *tournament = standings->tournament;
    double regret = po_mix_regret(standings->jackknife->values + po_payoff_at(standings, 0, 0),
                                  tournament->count, mix);
    bool of_two = has_maximin(standings);
    PO_SET(tournament->record->answer, "equilibrium",
           PO_OBJECT("method", of_two ? "linear programming" : "replicator dynamics", "regret",
                     regret));
    g_autoptr(GString) parts = g_string_new(NULL);
    g_autofree int *order = po_rank_entrants(mix, tournament->count);
    for (int place = 0; place < tournament->count && mix[order[place]] >= LEAST_SPOKEN_WEIGHT;
         place++)
        g_string_append_printf(parts, "%s%.0f%% %s", place ? ", " : "", 100 * mix[order[place]],
                               po_name_at(standings, order[place]));
    if (of_two)
        po_record_finding(
            tournament->record, PO_TONE_NEUTRAL,
            "The equilibrium mix is %s: by these results, no entrant beats a player who picks so. "
            "An agent that did not enter may.",
            parts->str);
    else if (standings->metric)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "If players copy what pays (replicator dynamics), the mix comes to %s. "
                          "The best switch from it to one entrant would still gain %s in %s.",
                          parts->str, po_say_real(round(regret * 1e4) / 1e4, 0).text,
                          standings->metric);
    else
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "If players copy what wins (replicator dynamics), the mix comes to %s. "
                          "The best switch from it to one entrant would still gain %s of the wins.",
                          parts->str,
                          po_say_rounded(round(regret * 1e4) / 1e4, 2, PO_HINT_PERCENT).text);
}

po_status po_report_standings(const po_standings *standings, po_error *error) {
    const po_tournament *tournament = standings->tournament;
    const double *payoffs = standings->jackknife->values + po_payoff_at(standings, 0, 0);
    g_autofree double *mix = g_new(double, (size_t)tournament->count);
    g_autofree int *dominators = g_new(int, (size_t)tournament->count);
    if (has_maximin(standings))
        PO_TRY(po_maximin_mix(payoffs, tournament->count, mix, error));
    else
        po_replicator_mix(payoffs, tournament->count, mix);
    for (int i = 0; i < tournament->count; i++) dominators[i] = po_dominator_of(standings, i);

    const bool alone = tournament->side_count > 2;
    g_autofree char *title =
        standings->metric
            ? g_strdup_printf("Mean %s%s each entrant", standings->metric,
                              alone ? ", alone against a field of" : " against")
            : g_strdup(alone ? "Share of wins, alone against a field of each other entrant"
                             : "Share of wins against each other entrant");
    (standings->metric ? add_metric_ranking : add_ranking)(standings, mix, dominators);
    add_matrix(standings, title);
    add_pairings(standings, title);
    (standings->metric ? po_announce_metric_leader : announce_leader)(standings);
    po_report_cycles(standings);
    announce_mix(standings, mix);
    po_report_dominated(standings, dominators);
    po_report_distances(tournament, standings->order, PO_HINT_PERCENT);
    (standings->metric ? po_report_metric_seats : po_report_seats)(standings);
    return PO_OK;
}
