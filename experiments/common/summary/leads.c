/* Whether the leader runs away with the game. */
#include "experiments/common/summary/summary.h"

static const double RUNAWAY_SHARE = 0.85;

static po_estimate leader_wins(const po_leads *leads, int round, double alpha) {
    return po_rate_interval((double)leads->won[round] / PO_WHOLE_WIN, (double)leads->led[round],
                            alpha);
}

/* Returns how often the leader wins, by round, for the answer. */
static json_t *add_rounds(const po_summary *summary, const po_leads *leads,
                          const char *round_name) {
    g_autofree char *after = g_strconcat("After ", round_name, NULL);
    po_sheet *sheet =
        PO_SHEET(summary->record, "leader", "Does the leader win?", PO_SHEET_DETAIL,
                 {"round", after, PO_CELL_INTEGER}, {"games", "Games", PO_CELL_INTEGER},
                 {"led", "With a sole leader", PO_CELL_INTEGER},
                 {"win", "The leader wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    json_t *by_round = json_array();
    po_sheet_note(sheet, "Standings are followed in the first %s games only.",
                  po_say_integer(PO_WATCHED_GAMES).text);
    for (int round = 0; round < PO_MAX_ROUNDS && leads->reached[round]; round++) {
        const po_estimate wins = leader_wins(leads, round, summary->context->alpha);
        PO_PUT(sheet, round + 1, leads->reached[round], leads->led[round], wins);
        json_array_append_new(by_round, po_json_estimate(wins));
    }
    PO_FIGURE(summary->record, PO_FIGURE_CURVES, "leader", "How often the one ahead goes on to win",
              .sheet = sheet, .x = "round", .y = "win", .has_reference = true,
              .reference = 1.0 / summary->scenario->schema.layout.seats,
              .reference_label = "even share");
    return by_round;
}

static po_estimate add_changes(const po_summary *summary, const po_leads *leads) {
    po_sheet *sheet = PO_SHEET(summary->record, "lead_changes", "Changes of the lead",
                               PO_SHEET_DATA, {"changes", "Changes of the lead", PO_CELL_INTEGER},
                               {"games", "Games", PO_CELL_INTEGER});
    po_sheet_note(sheet, "%d stands for that many or more.", PO_MOST_LEAD_CHANGES);
    po_moments moments = {leads->games, 0, 0};
    for (int changes = 0; changes <= PO_MOST_LEAD_CHANGES; changes++) {
        if (!leads->changes[changes]) continue;
        PO_PUT(sheet, changes, leads->changes[changes]);
        moments.sum += (po_int128)changes * leads->changes[changes];
        moments.squares += (po_int128)changes * changes * leads->changes[changes];
    }
    if (sheet->rows > 1)
        PO_FIGURE(summary->record, PO_FIGURE_DISTRIBUTION, "lead_changes",
                  "How often the lead changes", .sheet = sheet, .x = "changes", .y = "games");
    return po_mean_interval(moments, summary->context->alpha);
}

/* Halfway through a game of median length, or the next round after which someone leads. */
static int middle_round(const po_leads *leads) {
    int length = 0;
    while (length < PO_MAX_ROUNDS && 2 * leads->reached[length] >= leads->games) length++;
    int round = MAX(length / 2 - 1, 0);
    while (round < PO_MAX_ROUNDS && !leads->led[round]) round++;
    return round;
}

void po_summarize_leads(const po_summary *summary) {
    const po_layout *layout = &summary->scenario->schema.layout;
    const po_leads *leads = &summary->task->counts->tallies[0]->leads;
    int round = middle_round(leads);
    if (layout->contest != PO_RIVALS || layout->seats < 2 || round == PO_MAX_ROUNDS ||
        !leads->reached[1])
        return;
    json_t *by_round = add_rounds(summary, leads, layout->round_name);
    po_estimate changes = add_changes(summary, leads),
                wins = leader_wins(leads, round, summary->context->alpha);
    bool runs_away = wins.low > RUNAWAY_SHARE;
    po_record_finding(
        summary->record, runs_away ? PO_TONE_WARNING : PO_TONE_NEUTRAL,
        "%s ahead after %s %d wins %s of the time, and the lead changes %s times a game.",
        runs_away ? "The leader runs away: whoever is" : "Whoever is", layout->round_name,
        round + 1, po_say_estimate(wins, PO_HINT_PERCENT).text, po_say_mean(changes, 0).text);

    PO_SET(summary->record->answer, "leads",
           PO_OBJECT("games", leads->games, "leader_wins", by_round, "changes", changes));
}
