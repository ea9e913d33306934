/* Whether the seats are fair, at each player count. */
#include "experiments/audit/audit.h"

#include "runner/failures.h"
#include <math.h>

extern const po_command po_run_command;

/* For all other player counts together. */
enum { COUNTS_EFFORT = 3, MOST_NAMED = 8 };

typedef struct {
    int seats, best, worst;
    const po_audit_player *player;
    po_estimate shares[PO_MAX_SEATS], gap;
    po_verdict verdict;
    bool lacks_wins;
} table;

static po_setup *setup_for(const po_audit *audit, const po_audit_player *player,
                           const char *setting, int seats) {
    po_setup *setup = po_audit_setup(audit, player);
    if (seats != audit->plain->schema.layout.seats)
        po_setup_set(setup, setting, po_audit_text(audit, "%d", seats));
    return setup;
}

/* A bit for each other number of seats that the parameter gives by taking that value. */
static unsigned counts_by(const po_audit *audit, const po_parameter *rule) {
    const int present = audit->plain->schema.layout.seats;
    unsigned counts = 0;
    if ((rule->type != PO_INT && rule->type != PO_CHOICE) ||
        !g_str_equal(po_text(audit->plain->values, rule->name),
                     po_audit_text(audit, "%d", present)))
        return 0;
    for (int seats = 2; seats <= PO_MAX_SEATS; seats++) {
        if (seats == present) continue;
        g_autoptr(po_setup) setup =
            setup_for(audit, &(po_audit_player){.agent = "random"}, rule->name, seats);
        g_autoptr(po_scenario) scenario = NULL;
        po_error ignored;
        if (po_context_build(audit->context, setup, &scenario, &ignored) != PO_OK) continue;
        if (scenario->schema.layout.seats != seats) return 0;
        counts |= 1U << seats;
    }
    return counts;
}

po_status po_audit_find_counts(po_audit *audit, po_error *error) {
    (void)error;
    for (const po_parameter *rule = audit->plain->game->parameters;
         rule && rule->name && !audit->counts; rule++)
        if ((audit->counts = counts_by(audit, rule))) audit->count_setting = rule->name;
    return PO_OK;
}

static void read_table(const po_audit *audit, const po_record *run, const po_audit_player *player,
                       int seats, GArray *tables) {
    const char *payoff = audit->plain->schema.payoff_name;
    table read = {seats, .player = player};
    double won = 0;
    for (int seat = 0; seat < seats; seat++) {
        read.shares[seat] = po_read_estimate(
            po_run_value(run, po_audit_text(audit, "%s.%d", payoff ? payoff : "win", seat + 1)));
        if (read.shares[seat].mean > read.shares[read.best].mean) read.best = seat;
        if (read.shares[seat].mean <= read.shares[read.worst].mean) read.worst = seat;
        won += read.shares[seat].mean;
    }
    read.gap = po_read_estimate(payoff ? json_object_get(run->answer, "payoff_gap")
                                       : po_run_value(run, "seat_gap"));
    /* Wins that are rarer than the margin would pass for fair even if one seat had them all. */
    read.lacks_wins = !payoff && won <= audit->margin;
    if (!isnan(read.gap.mean) && !read.lacks_wins)
        read.verdict = po_judge(read.gap, -1, po_audit_payoff_margin(audit));
    g_array_append_val(tables, read);
}

static po_status play_table(po_audit *audit, const po_audit_player *player, int seats,
                            uint64_t games, GArray *tables, po_error *error) {
    g_autoptr(po_setup) setup = setup_for(audit, player, audit->count_setting, seats);
    g_autoptr(po_record) run = NULL;
    PO_TRY(po_audit_consult(audit,
                            (po_consultation){&po_run_command, setup, games,
                                              po_audit_alpha(audit, po_audit_tables(audit))},
                            &run, error));
    if (run) read_table(audit, run, player, seats, tables);
    return PO_OK;
}

/* Where the best player cannot take part, as if that is too large to solve, the default plays. */
static void play_count(po_audit *audit, int seats, GArray *tables) {
    const uint64_t games =
        po_audit_games(audit, fmin((double)COUNTS_EFFORT / __builtin_popcount(audit->counts), 1));
    const po_audit_player *usual = (const void *)audit->players->data;
    PO_FOR_ITEMS (po_audit_player, player, audit->players)
        if (g_str_equal(player->agent, audit->plain->library->default_agent)) usual = player;
    po_error error;
    if (play_table(audit, audit->best, seats, games, tables, &error) != PO_OK &&
        (usual == audit->best || play_table(audit, usual, seats, games, tables, &error) != PO_OK))
        po_context_note_failure(audit->context,
                                po_audit_text(audit, "%s=%d", audit->count_setting, seats),
                                error.message);
}

static const char *label_of(const po_audit *audit, const table *own) {
    return own->player == audit->best
               ? po_audit_text(audit, "%d", own->seats)
               : po_audit_text(audit, "%d (%s)", own->seats, own->player->name);
}

static int fewest_first(const void *a, const void *b) {
    return ((const table *)a)->seats - ((const table *)b)->seats;
}

static void tabulate(const po_audit *audit, const GArray *tables) {
    static const char *const verdicts[] = {
        [PO_UNDECIDED] = "undecided", [PO_INSIDE] = "fair", [PO_OUTSIDE] = "unfair"};
    po_sheet *sheet =
        PO_SHEET(audit->record, "seats", "The seats, at each player count", PO_SHEET_SUMMARY,
                 {"label", "Players", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"players", NULL, PO_CELL_INTEGER, PO_HINT_HIDDEN},
                 {"agent", NULL, PO_CELL_TEXT, PO_HINT_HIDDEN},
                 {"best", "Best seat", PO_CELL_INTEGER}, {"worst", "Worst", PO_CELL_INTEGER},
                 {"gap", "Gap", PO_CELL_ESTIMATE, po_audit_hints(audit)},
                 {"verdict", "Verdict", PO_CELL_TEXT});
    po_answer_rows(audit->record, "seats", sheet);
    PO_FOR_ITEMS (table, own, tables)
        PO_PUT(sheet, label_of(audit, own), own->seats, own->player->typed, own->best + 1,
               own->worst + 1, own->gap, verdicts[own->verdict]);
    bool has_stand_in = false;
    PO_FOR_ITEMS (table, own, tables) has_stand_in |= own->player != audit->best;
    po_sheet_note(
        sheet, "The gap is between the best seat and the worst. A gap under %s is fair.%s",
        po_audit_say_amount(audit, po_audit_payoff_margin(audit)),
        has_stand_in ? " A name in brackets is that of another player, who played there." : "");
}

static const char *draw(const po_audit *audit, const table *own) {
    const bool has_payoff = audit->plain->schema.payoff;
    po_sheet *sheet = PO_SHEET(audit->record, "shares", "What each seat gets", PO_SHEET_DATA,
                               {"seat", "Seat", PO_CELL_TEXT},
                               {"share", po_audit_capital(audit, po_audit_stake(audit)),
                                PO_CELL_ESTIMATE, po_audit_hints(audit)});
    double mean = 0;
    for (int seat = 0; seat < own->seats; seat++) {
        PO_PUT(sheet, po_audit_text(audit, "seat %d", seat + 1), own->shares[seat]);
        mean += own->shares[seat].mean / own->seats;
    }
    PO_FIGURE(audit->record, has_payoff ? PO_FIGURE_FOREST : PO_FIGURE_BARS, "seats",
              po_audit_text(audit, "What each seat gets, with %d players", own->seats),
              .sheet = sheet, .x = "seat", .y = "share", .has_reference = true, .reference = mean,
              .reference_label = "even share");
    return "seats";
}

/* " With 2 to 5 and 8 players they are fair.", or "" if no other count has that verdict. */
static const char *say_others(const po_audit *audit, const GArray *tables, const table *shown,
                              po_verdict verdict, const char *ending) {
    unsigned counts = 0;
    PO_FOR_ITEMS (table, own, tables)
        if (own != shown && own->verdict == verdict && own->player != &audit->search)
            counts |= 1U << own->seats;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    while (counts) {
        const int first = __builtin_ctz(counts), length = __builtin_ctz(~(counts >> first)),
                  last = length > 2 ? first + length - 1 : first;
        g_ptr_array_add(runs, (void *)(last > first ? po_audit_text(audit, "%d to %d", first, last)
                                                    : po_audit_text(audit, "%d", first)));
        counts &= ~1U << last;
    }
    g_autofree char *list = po_say_list(runs, MOST_NAMED);
    return runs->len ? po_audit_text(audit, " With %s players %s%s.", list, ending,
                                     verdict == shown->verdict ? " too" : "")
                     : "";
}

/* Roles are known only at the user's own player count. */
static const char *seat_of(const po_audit *audit, const table *own, int seat) {
    return own->seats == audit->plain->schema.layout.seats
               ? po_audit_say_seat(audit, seat)
               : po_audit_text(audit, "seat %d", seat + 1);
}

static const char *say_shares(const po_audit *audit, const table *shown) {
    if (shown->lacks_wins) return "too few games are won to compare them.";
    return po_audit_text(
        audit, "%s %s, and %s %s.%s", seat_of(audit, shown, shown->best),
        po_audit_say_result(audit, shown->shares[shown->best]), seat_of(audit, shown, shown->worst),
        po_audit_say_result(audit, shown->shares[shown->worst]),
        shown->verdict == PO_UNDECIDED ? " More games would narrow that down." : "");
}

/* The other counts with the same verdict come first. */
static const char *say_table(const po_audit *audit, const GArray *tables, const table *shown) {
    static const char *const endings[] = {[PO_UNDECIDED] = "it is undecided",
                                          [PO_INSIDE] = "the seats are fair",
                                          [PO_OUTSIDE] = "the seats are unfair"};
    const char *text = say_shares(audit, shown);
    if (shown->player != audit->best)
        text = po_audit_text(audit, "With %s, %s", shown->player->title, text);
    for (int i = 0; i < PO_COUNT(endings); i++) {
        const po_verdict verdict = (po_verdict)(((int)shown->verdict + i) % PO_COUNT(endings));
        text = po_audit_text(audit, "%s%s", text,
                             say_others(audit, tables, shown, verdict, endings[verdict]));
    }
    return text;
}

/* With the audit's margin, since run's own is narrower and would call fair seats unfair. */
static const char *run_command(const po_audit *audit, const table *shown, const char *setting) {
    const char *margin = po_audit_typed_number(audit, po_audit_payoff_margin(audit));
    return po_audit_deeper(audit, "run", shown->player,
                           setting ? PO_WORDS("--set", setting, "--margin", margin)
                                   : PO_WORDS("--margin", margin));
}

/* It shows the user's own player count, unless only others are unfair: then the worst of those. */
static void judge(po_audit *audit, const GArray *tables) {
    const table *present = (const void *)tables->data;
    while (present->seats != audit->plain->schema.layout.seats) present++;
    const table *shown = present;
    bool all_fair = true;
    PO_FOR_ITEMS (table, own, tables) {
        all_fair &= own->verdict == PO_INSIDE || (own->player == &audit->search && !own->verdict);
        if (present->verdict != PO_OUTSIDE && own->verdict == PO_OUTSIDE &&
            (shown == present || own->gap.mean > shown->gap.mean))
            shown = own;
    }
    const char *where = audit->counts ? po_audit_text(audit, " with %d players", shown->seats) : "";
    const char *setting = shown->seats == present->seats
                              ? NULL
                              : po_audit_text(audit, "%s=%d", audit->count_setting, shown->seats);
    const bool is_unfair = shown->verdict == PO_OUTSIDE;
    audit->favoured_seat = present->verdict == PO_OUTSIDE ? present->best : 0;
    PO_AUDIT_FIND(
        audit,
        {all_fair ? PO_TONE_GOOD : PO_TONE_NEUTRAL, say_table(audit, tables, shown),
         is_unfair
             ? po_audit_text(audit, "%s has an edge%s.", seat_of(audit, shown, shown->best), where)
             : po_audit_text(audit,
                             shown->verdict == PO_INSIDE
                                 ? "The seats are fair%s."
                                 : "Whether the seats are fair%s is undecided.",
                             where),
         shown->lacks_wins ? NULL : draw(audit, shown), run_command(audit, shown, setting)},
        is_unfair ? "seats" : NULL, po_audit_text(audit, "%d", shown->seats),
        fmin(shown->gap.mean / po_audit_payoff_margin(audit) * audit->margin, 1) *
            (setting ? 1 : 2),
        shown->verdict == PO_UNDECIDED ? PO_TOPIC_UNDECIDED : PO_TOPIC_SEATS);
}

/* Without rivals there are no seats to compare, and each player count is a game of its own. */
static void point_to_other_counts(po_audit *audit) {
    const char *setting =
        po_audit_text(audit, "%s=%d", audit->count_setting, __builtin_ctz(audit->counts));
    PO_AUDIT_FIND(
        audit,
        {.headline = "Other player counts are not judged.",
         .text = po_audit_text(
             audit, "These findings are for %s. Each other count needs an audit of its own.",
             po_say_count(audit->plain->schema.layout.seats, "player").text),
         .command = po_audit_deeper(audit, "audit", NULL, PO_WORDS("--set", setting))},
        .topic = PO_TOPIC_OPEN);
}

po_status po_audit_seats(po_audit *audit, po_error *error) {
    const int present = audit->plain->schema.layout.seats;
    if (!po_seats_compete(&audit->plain->schema)) {
        if (audit->counts) point_to_other_counts(audit);
        return PO_OK;
    }
    g_autoptr(GArray) tables = g_array_new(false, false, sizeof(table));
    read_table(audit, audit->survey, audit->best, present, tables);
    if (audit->search_is_stronger)
        PO_TRY(play_table(audit, &audit->search, present, audit->search_games, tables, error));
    for (int seats = 2; seats <= PO_MAX_SEATS; seats++)
        if (audit->counts >> seats & 1) play_count(audit, seats, tables);
    g_array_sort(tables, fewest_first);
    tabulate(audit, tables);
    judge(audit, tables);
    return PO_OK;
}
