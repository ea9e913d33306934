#include "experiments/common/moves/moves.h"

#include "experiments/common/summary/summary.h"
#include <math.h>

enum { MOST_DRAWN = 30, MOST_NAMED = 6 };

static const char *const verdict_names[] = {
    [PO_MOVE_MUST_HAVE] = "must-have", [PO_MOVE_TRAP] = "trap",
    [PO_MOVE_DEAD] = "dead",           [PO_MOVE_REPLACEABLE] = "replaceable",
    [PO_MOVE_UNDECIDED] = "undecided", [PO_MOVE_FAILED] = "failed",
    [PO_MOVE_FORCED] = "forced",       [PO_MOVE_NEVER_OFFERED] = "never offered"};

char *po_say_move(const po_moves_review *review, const po_move_review *move) {
    const po_move_usage *own = move->usage;
    bool is_alone = !g_ascii_isdigit(*own->move);
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        is_alone &= g_str_equal(other->usage->choice, own->choice);
    return is_alone ? g_strdup(own->move) : g_strconcat(own->choice, ":", own->move, NULL);
}

static double mean_when_taken(const po_move_counts *counts, uint64_t sum) {
    return counts->taken ? (double)sum / (double)counts->taken : NAN;
}

static bool has_rounds(const po_moves_review *review, const po_move_review *move) {
    PO_FOR_ITEMS (po_move_usage, other, review->usage->moves)
        if (other->counts.rounds > 0 && g_str_equal(other->choice, move->usage->choice))
            return true;
    return false;
}

static void add_moves(const po_moves_review *review, po_record *record) {
    po_sheet *sheet = PO_SHEET(
        record, "moves", "Each move, the most missed first", PO_SHEET_SUMMARY,
        {"decision", "Decision", PO_CELL_TEXT}, {"move", "Move", PO_CELL_TEXT},
        {"offered", "Offered", PO_CELL_INTEGER}, {"taken", NULL, PO_CELL_INTEGER, PO_HINT_HIDDEN},
        {"forced", NULL, PO_CELL_INTEGER, PO_HINT_HIDDEN},
        {"rate", NULL, PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_HIDDEN},
        {"share", "Taken", PO_CELL_REAL, PO_HINT_PERCENT, PO_NO_KEY},
        {"when", "When", PO_CELL_REAL, PO_HINT_PERCENT},
        {"round", NULL, PO_CELL_REAL, PO_HINT_HIDDEN},
        {"ban", "If banned", PO_CELL_ESTIMATE, review->matchup->hints | PO_HINT_SIGNED},
        {"verdict", "Verdict", PO_CELL_TEXT});
    po_sheet_note(sheet,
                  "When: how far into the game it is taken, on average. If banned: the change in "
                  "the seat's %s; these intervals hold all at once.",
                  po_matchup_label(review->matchup));
    po_answer_rows(record, "moves", sheet);
    PO_FOR_ITEMS (po_move_review, move, review->moves) {
        const po_move_counts *counts = &move->usage->counts;
        json_t *row =
            PO_PUT(sheet, move->usage->choice, move->usage->move, counts->offered, counts->taken,
                   counts->forced, move->rate, round(move->rate.mean * 1e3) / 1e3,
                   round(mean_when_taken(counts, counts->progress) / 1e4) / 100,
                   has_rounds(review, move) ? mean_when_taken(counts, counts->rounds) + 1 : NAN,
                   move->ban, verdict_names[move->verdict]);
        if (move->failure) PO_SET(row, "error", move->failure);
    }
}

/* Of many moves, those at both ends of the list. */
static bool is_drawn(const po_moves_review *review, const po_move_review *move) {
    int tested = 0;
    PO_FOR_ITEMS (po_move_review, other, review->moves) tested += !isnan(other->ban.mean);
    const long place = move - (const po_move_review *)(void *)review->moves->data;
    return place < tested && (place < MOST_DRAWN / 2 || place >= tested - MOST_DRAWN / 2);
}

static void draw_moves(const po_moves_review *review, po_record *record) {
    static const char *const parts[PO_GAME_PARTS] = {"opening", "early", "middle", "late", "end"};
    g_autofree char *axis = g_strconcat("Change in ", po_matchup_label(review->matchup), NULL);
    po_sheet *drawn =
        PO_SHEET(record, "drawn_moves", "The moves in the pictures", PO_SHEET_DATA,
                 {"move", "Move", PO_CELL_TEXT},
                 {"ban", axis, PO_CELL_ESTIMATE, review->matchup->hints | PO_HINT_SIGNED},
                 {"rate", "Taken when offered", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    po_sheet *when = PO_SHEET(
        record, "when", "When each move is taken", PO_SHEET_DATA, {"move", "Move", PO_CELL_TEXT},
        {"part", "Fifth of the game", PO_CELL_TEXT}, {"offered", "Offered", PO_CELL_INTEGER},
        {"rate", "Taken when offered", PO_CELL_REAL, PO_HINT_PERCENT});
    PO_FOR_ITEMS (po_move_review, move, review->moves) {
        if (!is_drawn(review, move)) continue;
        const po_move_counts *counts = &move->usage->counts;
        g_autofree char *name = po_say_move(review, move);
        PO_PUT(drawn, name, move->ban, move->rate);
        for (int part = 0; counts->taken > 0 && part < PO_GAME_PARTS; part++)
            PO_PUT(when, name, parts[part], counts->offered_in[part],
                   (double)counts->taken_in[part] / (double)counts->offered_in[part]);
    }
    if (drawn->rows == 0) return;
    PO_FIGURE(record, PO_FIGURE_FOREST, "bans", "If a seat may never take it", .sheet = drawn,
              .x = "move", .y = "ban", .has_reference = true, .reference_label = "no change");
    PO_FIGURE(record, PO_FIGURE_BARS, "taken", "How often each move is taken", .sheet = drawn,
              .x = "move", .y = "rate");
    if (when->rows > 0)
        PO_FIGURE(record, PO_FIGURE_HEAT_MAP, "when", "When each move is taken", .sheet = when,
                  .x = "part", .y = "rate", .series = "move");
}

/* Gives the mean. */
static po_estimate draw_counts(po_record *record, po_histogram *counts, const po_figure *figure,
                               double alpha) {
    po_histogram_sort(counts);
    po_sheet *sheet =
        PO_SHEET(record, figure->name, figure->title, PO_SHEET_DATA,
                 {"value", figure->x_label, PO_CELL_INTEGER}, {"count", "Count", PO_CELL_INTEGER});
    for (int i = 0; i < counts->size; i++) PO_PUT(sheet, counts->values[i], counts->counts[i]);
    if (sheet->rows > 1)
        PO_FIGURE(record, PO_FIGURE_DISTRIBUTION, figure->name, figure->title, figure->caption,
                  sheet, "value", "count", .y_label = figure->y_label);
    const po_estimate mean = po_histogram_mean(counts, alpha);
    po_histogram_release(counts);
    return mean;
}

static void draw_decisions(const po_moves_review *review, po_record *record) {
    const double alpha = review->context->alpha;
    po_histogram decisions = {0}, options = {0};
    PO_FOR_ITEMS (uint64_t, count, review->usage->decisions)
        po_histogram_add(&decisions, (int32_t)*count, 1);
    for (int count = 2; count <= PO_MOST_OPTIONS_COUNTED; count++)
        if (review->usage->options[count])
            po_histogram_add(&options, count, review->usage->options[count]);
    const po_figure per_game = {.name = "decisions",
                                .title = "Decisions in a game",
                                .caption =
                                    "Of the seats counted, and with more than one legal move",
                                .x_label = "Decisions",
                                .y_label = "Share of games"},
                    per_decision = {.name = "options",
                                    .title = "Options in a decision",
                                    .caption =
                                        "Each field counts apart, and 100 stands for more too",
                                    .x_label = "Options",
                                    .y_label = "Share of decisions"};
    const po_estimate mean = draw_counts(record, &decisions, &per_game, alpha);
    const double breadth = draw_counts(record, &options, &per_decision, alpha).mean;
    PO_SET(record->answer, "decisions", mean, "options", breadth);
    if (isnan(breadth)) return;
    po_record_fact(record, PO_FACT_SETUP, "Decisions", "%s a game, with %s options on average",
                   po_say_mean(mean, 0).text, po_say_fixed(breadth, 1, 0).text);
}

void po_moves_tabulate(const po_moves_review *review, po_record *record) {
    add_moves(review, record);
    draw_moves(review, record);
    if (review->usage) draw_decisions(review, record);
}

/* To g_free; NULL if no move has that verdict. */
static char *say_judged(const po_moves_review *review, po_move_verdict verdict) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    PO_FOR_ITEMS (po_move_review, move, review->moves) {
        if (move->verdict != verdict) continue;
        g_autofree char *name = po_say_move(review, move);
        const po_phrase change = po_say_mean(move->ban, review->matchup->hints | PO_HINT_SIGNED);
        if (verdict == PO_MOVE_TRAP) /* the worst first */
            g_ptr_array_insert(names, 0, g_strdup_printf("%s (%s)", name, change.text));
        else
            g_ptr_array_add(names, verdict == PO_MOVE_MUST_HAVE
                                       ? g_strdup_printf("%s (%s)", name, change.text)
                                       : g_steal_pointer(&name));
    }
    return names->len ? po_say_list(names, MOST_NAMED) : NULL;
}

static void conclude_undecided(const po_moves_review *review, po_record *record) {
    g_autofree char *names = say_judged(review, PO_MOVE_UNDECIDED);
    double games = NAN;
    PO_FOR_ITEMS (po_move_review, move, review->moves)
        if (move->verdict == PO_MOVE_UNDECIDED)
            games = fmax(games, po_games_to_settle(move->ban, -review->margin, review->margin,
                                                   (double)review->games));
    if (names)
        po_record_finding(record, PO_TONE_NEUTRAL, "Undecided: %s. %s", names,
                          po_say_games_to_settle(games, "games").text);
}

static char *say_choice(const char *name) {
    return g_strdelimit(g_strdup_printf("“%s”", name), "_", ' ');
}

char *po_say_untested(const po_moves_review *review) {
    const po_schema *schema = &review->matchup->plain->schema;
    if (!review->usage || !review->is_complete) return NULL;
    g_autoptr(GPtrArray) unnamed = g_ptr_array_new_with_free_func(g_free),
                         amounts = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < schema->decision_count; i++)
        if (review->usage->unnamed >> i & 1)
            g_ptr_array_add(unnamed, say_choice(schema->decisions[i].decision.name));
    for (unsigned i = 0; i < review->amounts->len; i++)
        g_ptr_array_add(amounts, say_choice(review->amounts->pdata[i]));
    g_autofree char *first = po_say_list(unnamed, MOST_NAMED),
                    *second = po_say_list(amounts, MOST_NAMED);
    GString *text = g_string_new(NULL);
    if (unnamed->len)
        g_string_printf(
            text, "In %s, moves without a name are left out; a table can have a field “name”.",
            first);
    if (amounts->len)
        g_string_append_printf(
            text, "%sIn %s, the numbers are so many that they are left out as amounts.",
            text->len ? " " : "", second);
    return g_string_free(text, text->len == 0);
}

void po_moves_conclude(const po_moves_review *review, po_record *record) {
    g_autofree char *untested = po_say_untested(review);
    if (untested)
        po_record_finding(record, PO_TONE_NEUTRAL, "%s%s", untested,
                          review->amounts->len ? " --move tests those that it names." : "");
    if (review->games == 0) {
        if (!review->context->stopped)
            po_record_finding(record, PO_TONE_NEUTRAL, "No move with a name could be tested.");
        return;
    }
    const char *label = po_matchup_label(review->matchup);
    const po_phrase margin = po_say_real(review->margin, review->matchup->hints);
    g_autofree char *needed = say_judged(review, PO_MOVE_MUST_HAVE),
                    *traps = say_judged(review, PO_MOVE_TRAP),
                    *dead = say_judged(review, PO_MOVE_DEAD);
    if (needed)
        po_record_finding(record, PO_TONE_WARNING,
                          "Must-haves: %s. Without one, a seat loses over %s in %s.", needed,
                          margin.text, label);
    else
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "No move is proved to be worth over %s of a seat's %s.", margin.text,
                          label);
    if (traps)
        po_record_finding(record, PO_TONE_WARNING,
                          "Traps: %s. These agents do better when they may not take one.", traps);
    if (dead)
        po_record_finding(record, PO_TONE_WARNING,
                          "Dead: %s. These agents hardly ever take one, and do not miss it; a "
                          "better player might.",
                          dead);
    conclude_undecided(review, record);
}
