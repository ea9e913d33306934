/* Whether the leader runs away with the game. */
#include "experiments/common/summary/summary.h"

#include <math.h>

enum { FEWEST_RACES = 30 };
/* A lead runs away if it is safer than in a race with no feedback by this part of what is left to
 * certainty, and by LEAST_EFFECT. The race is only a model, so smaller differences prove nothing.
 */
static const double RUNAWAY_PART = 0.25, LEAST_EFFECT = 0.05, FRAGILE_BY = 0.1;
/* Where seats are knocked out in this share of games, the race is no fair measure: in it they go on
 * gaining, and the leader has no bye. */
static const double KNOCK_OUT_SHARE = 0.1;

/* After some round. Both are missing where there is no sample to tell. */
typedef struct {
    po_estimate wins; /* among the games that go on */
    double without_feedback;
    double race_reach; /* how much higher that may be, since the race is sampled too */
} prospect;

static po_estimate leader_wins(const po_leads *leads, int round, double alpha) {
    return po_rate_interval((double)leads->won[round] / PO_WHOLE_WIN, (double)leads->led[round],
                            alpha);
}

/* The tally has more games than the sample, but cannot leave out those that have just ended. */
static prospect prospect_after(const po_summary *summary, const po_sample *sample, int round) {
    const po_leads *leads = &summary->task->counts->tallies[0]->leads;
    const double alpha = summary->context->alpha;
    const po_lead_race race = sample ? sample->races[round] : (po_lead_race){0};
    prospect found = {po_no_estimate(), NAN};
    if (race.led >= FEWEST_RACES) {
        const po_estimate raced = po_rate_interval((double)race.won_without_feedback / PO_WHOLE_WIN,
                                                   (double)race.led, alpha);
        found =
            (prospect){po_rate_interval((double)race.won / PO_WHOLE_WIN, (double)race.led, alpha),
                       raced.mean, raced.high - raced.mean};
    }
    if (round + 1 < PO_MAX_ROUNDS && leads->reached[round + 1] == leads->reached[round])
        found.wins = leader_wins(leads, round, alpha);
    return found;
}

static void draw_rounds(const po_summary *summary, const po_sample *sample, int rounds,
                        const char *after) {
    po_sheet *sheet =
        PO_SHEET(summary->record, "leader_curves", "The leader's chances", PO_SHEET_DATA,
                 {"round", after, PO_CELL_INTEGER}, {"race", "Race", PO_CELL_TEXT},
                 {"win", "The leader wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    for (int round = 0; round < rounds; round++) {
        const prospect found = prospect_after(summary, sample, round);
        if (!isnan(found.wins.mean)) PO_PUT(sheet, round + 1, "as played", found.wins);
        if (!isnan(found.without_feedback))
            PO_PUT(sheet, round + 1, "with no feedback", po_exactly(found.without_feedback));
    }
    if (sheet->rows == 0) return;
    PO_FIGURE(summary->record, PO_FIGURE_CURVES, "leader", "How often the one ahead goes on to win",
              "Among the games that are still going. With no feedback, later play owes nothing to "
              "earlier play.",
              sheet, "round", "win", "race", .has_reference = true,
              .reference = 1.0 / summary->scenario->schema.layout.seats,
              .reference_label = "even share");
}

/* Puts the leader's chances by round into `answer` too. */
static void add_rounds(const po_summary *summary, const po_sample *sample, json_t *answer) {
    const po_leads *leads = &summary->task->counts->tallies[0]->leads;
    g_autofree char *after =
        g_strconcat("After ", summary->scenario->schema.layout.round_name, NULL);
    po_sheet *sheet =
        PO_SHEET(summary->record, "leader", "Does the leader win?", PO_SHEET_DETAIL,
                 {"round", after, PO_CELL_INTEGER}, {"games", "Games", PO_CELL_INTEGER},
                 {"led", "With a sole leader", PO_CELL_INTEGER},
                 {"win", "The leader wins", PO_CELL_ESTIMATE,
                  PO_HINT_PERCENT | (sample ? PO_HINT_HIDDEN : 0)},
                 {"still_going", "Wins, if the game goes on", PO_CELL_ESTIMATE, PO_HINT_PERCENT},
                 {"no_feedback", "With no feedback", PO_CELL_REAL, PO_HINT_PERCENT});
    po_sheet_note(sheet,
                  "Standings are followed in the first %s games only, and the race with no "
                  "feedback in the first %s.",
                  po_say_integer(PO_WATCHED_GAMES).text,
                  po_say_integer(sample ? (int64_t)sample->games : 0).text);
    json_t *all = json_array(), *going = json_array(), *raced = json_array();
    int round = 0;
    for (; round < PO_MAX_ROUNDS && leads->reached[round]; round++) {
        const po_estimate wins = leader_wins(leads, round, summary->context->alpha);
        const prospect found = prospect_after(summary, sample, round);
        PO_PUT(sheet, round + 1, leads->reached[round], leads->led[round], wins, found.wins,
               found.without_feedback);
        json_array_append_new(all, po_json_estimate(wins));
        json_array_append_new(going, po_json_estimate(found.wins));
        json_array_append_new(
            raced, isnan(found.without_feedback) ? json_null() : json_real(found.without_feedback));
    }
    PO_SET(answer, "leader_wins", all, "still_going", going, "no_feedback", raced);
    draw_rounds(summary, sample, round, after);
}

static po_estimate add_changes(const po_summary *summary, const po_leads *leads) {
    po_sheet *sheet =
        PO_SHEET(summary->record, "lead_changes", "Changes of the lead", PO_SHEET_DATA,
                 {"changes", "Changes of the lead", PO_CELL_INTEGER},
                 {"games", "Games", PO_CELL_INTEGER}, {"label", "Changes", PO_CELL_TEXT});
    po_sheet_note(sheet, "%d stands for that many or more.", PO_MOST_LEAD_CHANGES);
    po_moments moments = {leads->games, 0, 0};
    for (int changes = 0; changes <= PO_MOST_LEAD_CHANGES; changes++) {
        if (!leads->changes[changes]) continue;
        PO_PUT(sheet, changes, leads->changes[changes]);
        po_put_format(sheet, "%d%s", changes, changes == PO_MOST_LEAD_CHANGES ? "+" : "");
        moments.sum += (po_int128)changes * leads->changes[changes];
        moments.squares += (po_int128)changes * changes * leads->changes[changes];
    }
    const bool gathers = leads->changes[PO_MOST_LEAD_CHANGES] > 0;
    if (sheet->rows > 1)
        PO_FIGURE(summary->record, gathers ? PO_FIGURE_BARS : PO_FIGURE_DISTRIBUTION,
                  "lead_changes", "How often the lead changes", .sheet = sheet,
                  .x = gathers ? "label" : "changes", .y = "games");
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

static const char *say_why_no_snowball(prospect found, double excess, bool is_confounded) {
    if (is_confounded) return ", but seats drop out of this game, which may be the only reason";
    if (excess > 0) return ", which hints at a snowball but proves none";
    if (found.wins.high < found.without_feedback - FRAGILE_BY)
        return ", so a lead is less safe here";
    return ", so this shows no snowball";
}

static void judge_lead(const po_summary *summary, const po_sample *sample, int round,
                       json_t *answer) {
    const prospect found = prospect_after(summary, sample, round);
    const double race = found.without_feedback;
    const double excess = found.wins.mean - race - fmax(RUNAWAY_PART * (1 - race), LEAST_EFFECT);
    const bool beats_race =
        excess > hypot(found.wins.mean - found.wins.low, (1 - RUNAWAY_PART) * found.race_reach);
    const bool is_confounded =
        excess > 0 && (double)sample->knock_outs > KNOCK_OUT_SHARE * (double)sample->games;
    const bool runs_away = beats_race && !is_confounded;
    if (isnan(found.wins.mean)) return;
    PO_SET(answer, "judged_round", round + 1, "runs_away", json_boolean(runs_away));
    if (is_confounded) PO_SET(answer, "knock_outs", json_true());
    g_autoptr(GString) text = g_string_new(runs_away ? "The leader runs away. " : "");
    g_string_append_printf(
        text, "In games still going after %s %d, whoever is ahead wins %s of the time.",
        summary->scenario->schema.layout.round_name, round + 1,
        po_say_estimate(found.wins, PO_HINT_PERCENT).text);
    if (!isnan(race))
        g_string_append_printf(text, " In a race with no feedback it would be about %s%s.",
                               po_say_fixed(race, 0, PO_HINT_PERCENT).text,
                               runs_away ? "" : say_why_no_snowball(found, excess, is_confounded));
    po_record_finding(summary->record, runs_away ? PO_TONE_WARNING : PO_TONE_NEUTRAL, "%s",
                      text->str);
}

void po_summarize_leads(const po_summary *summary) {
    const po_layout *layout = &summary->scenario->schema.layout;
    const po_leads *leads = &summary->task->counts->tallies[0]->leads;
    int round = middle_round(leads);
    if (layout->contest != PO_RIVALS || layout->seats < 2 || round == PO_MAX_ROUNDS ||
        !leads->reached[1])
        return;
    /* Games that --where picks by how they end are no race. */
    const po_sample *sample = summary->task->where ? NULL : po_summary_sample(summary);
    json_t *answer = PO_OBJECT("games", leads->games);
    add_rounds(summary, sample, answer);
    const po_estimate changes = add_changes(summary, leads);
    PO_SET(answer, "changes", changes);
    PO_SET(summary->record->answer, "leads", answer);
    judge_lead(summary, sample, round, answer);
    po_record_finding(summary->record, PO_TONE_NEUTRAL, "The lead changes %s%s times a game.",
                      leads->changes[PO_MOST_LEAD_CHANGES] ? "at least " : "",
                      po_say_mean(changes, 0).text);
}
