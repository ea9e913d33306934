/* The moves that dominate, those that a seat cannot do without, and the dead ones. */
#include "experiments/audit/audit.h"

#include "experiments/common/moves/moves.h"
#include <math.h>
#include <string.h>

enum { BANS_EFFORT = 8, MOST_NAMED = 4, MOST_DRAWN = 8 };
/* A must-have that is taken this often when it is offered leaves no real choice. */
static const double DOMINANT_RATE = 0.75;

typedef struct {
    po_audit *audit;
    const po_moves_review *review;
    po_record *drawn; /* has the review's figures */
} reviewed;

/* How far chance may have moved a count of the times that the move came up, or was taken. */
static double count_reach(const po_moves_review *review, const po_move_counts *counts) {
    return po_normal_critical(review->alpha) *
           sqrt((double)(counts->offers_squared + counts->forced));
}

/* Whether `other` may be needed too, and come up no more often, as to stop does beside to roll on.
 */
static bool may_be_alternative(const po_moves_review *review, const po_move_review *move,
                               const po_move_review *other) {
    const po_move_counts *own = &move->usage->counts, *theirs = &other->usage->counts;
    return other->ban.low < -review->margin && other->tested_rate.low < 1 - DOMINANT_RATE &&
           g_str_equal(other->usage->choice, move->usage->choice) &&
           (double)theirs->offered - (double)own->offered <=
               hypot(count_reach(review, own), count_reach(review, theirs));
}

static bool is_dominant(const po_moves_review *review, const po_move_review *move) {
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        if (may_be_alternative(review, move, other)) return false;
    return move->verdict == PO_MOVE_MUST_HAVE && move->tested_rate.low > DOMINANT_RATE;
}

static bool is_number(const po_move_usage *usage) {
    return g_ascii_isdigit(*usage->move);
}

static bool is_same_card(const po_move_usage *one, const po_move_usage *other) {
    return one == other || (!is_number(one) && g_str_equal(one->move, other->move));
}

/* A card may be a move of several decisions, as to buy and to play. It is dead if it is used in
 * none, and then its first dead move stands for it. */
static bool is_dead_card(const po_moves_review *review, const po_move_review *move) {
    PO_FOR_ITEMS (po_move_review, other, review->moves) {
        if (!is_same_card(move->usage, other->usage) || other->verdict == PO_MOVE_NEVER_OFFERED)
            continue;
        const po_move_counts *counts = &other->usage->counts;
        const bool is_dead = other->verdict == PO_MOVE_DEAD;
        /* What is hardly ever bought is hardly ever there to be played. */
        const double uses = (double)(counts->taken + counts->forced) + count_reach(review, counts);
        const bool is_rare =
            uses <= (double)move->usage->counts.offered / 50 && !(other->ban.low < -review->margin);
        if (is_dead ? other < move : !is_rare) return false;
    }
    return move->verdict == PO_MOVE_DEAD;
}

static const char *name_of(const reviewed *own, const po_move_review *move) {
    g_autofree char *name = po_say_move(own->review, move);
    if (g_str_equal(name, move->usage->move)) return po_audit_text(own->audit, "%s", name);
    return po_audit_text(own->audit, "%s %s",
                         po_audit_explain(own->audit, move->usage->choice, NULL),
                         move->usage->move);
}

static const char *card_of(const reviewed *own, const po_move_review *move) {
    return is_number(move->usage) ? name_of(own, move) : move->usage->move;
}

static const char *quoted(const reviewed *own, const po_move_review *move) {
    const char *name = card_of(own, move);
    const char *note = po_audit_note_on(own->audit, move->usage->move);
    return note && *note ? po_audit_text(own->audit, "“%s” (%s)", name, note)
                         : po_audit_text(own->audit, "“%s”", name);
}

/* The most missed moves, which come first in the review. */
static const char *ban_figure(const reviewed *own) {
    po_record *record = own->audit->record;
    if (po_record_find_figure(record, "bans")) return "bans";
    po_sheet *sheet =
        PO_SHEET(record, "bans", "If a seat may never take the move", PO_SHEET_DATA,
                 {"move", "Move", PO_CELL_TEXT},
                 {"ban", po_audit_text(own->audit, "Change in its %s", po_audit_stake(own->audit)),
                  PO_CELL_ESTIMATE, po_audit_hints(own->audit) | PO_HINT_SIGNED});
    PO_FOR_ITEMS (po_move_review, move, own->review->moves)
        if (!isnan(move->ban.mean) && sheet->rows < MOST_DRAWN)
            PO_PUT(sheet, name_of(own, move), move->ban);
    PO_FIGURE(record, PO_FIGURE_FOREST, "bans", sheet->title, .sheet = sheet, .x = "move",
              .y = "ban", .has_reference = true, .reference_label = "no change");
    return "bans";
}

static const char *command_for(const reviewed *own, const po_move_review *move) {
    const char *pattern =
        move ? po_audit_text(own->audit, "%s:%s", move->usage->choice, move->usage->move) : NULL;
    return po_audit_deeper(own->audit, "moves", own->audit->best,
                           move ? PO_WORDS("--move", pattern) : NULL);
}

static void find_dominant(const reviewed *own, const po_move_review *move) {
    po_audit *audit = own->audit;
    const po_schema *schema = &audit->plain->schema;
    const int decision = po_find_decision(schema, move->usage->choice);
    const char *help = decision < 0 ? NULL : schema->decisions[decision].decision.help;
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "%s dominates.", quoted(own, move)),
         .text = po_audit_text(
             audit,
             "Where it is an option of %s, it is taken %s of the time. If a seat may never take "
             "it, its %s falls by %s.",
             po_audit_explain(audit, po_audit_text(audit, "“%s”", move->usage->choice), help),
             po_say_fixed(move->rate.mean, 0, PO_HINT_PERCENT).text, po_audit_stake(audit),
             po_say_estimate(po_negated(move->ban), po_audit_hints(audit)).text),
         .figure = ban_figure(own),
         .command = command_for(own, move)},
        "dominant", move->usage->move, -move->ban.mean / own->review->margin * audit->margin);
}

static void find_dead(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) names = g_ptr_array_new(),
                         plain = g_ptr_array_new_null_terminated(0, NULL, true);
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        if (!is_dead_card(own->review, move)) continue;
        g_ptr_array_add(names, (void *)quoted(own, move));
        g_ptr_array_add(plain, (void *)card_of(own, move));
    }
    if (names->len == 0) return;
    g_autofree char *list = po_say_list(names, MOST_NAMED),
                    *all = g_strjoinv(", ", (char **)plain->pdata);
    const bool is_one = names->len == 1;
    PO_AUDIT_FIND(audit,
                  {.headline = po_audit_text(audit, "%s %s dead.", list, is_one ? "is" : "are"),
                   .text = po_audit_text(
                       audit,
                       "%s taken less than once in 50 offers, and a seat that may never take %s "
                       "loses next to nothing. %s",
                       is_one ? "It is" : "Each is", is_one ? "it" : "one",
                       audit->best->kind == PO_PLAYER_SOLVED
                           ? "It may be as good as another move, but best play does without."
                           : "A better player might find a use."),
                   .figure = po_audit_figure(audit, own->drawn, "taken", NULL),
                   .command = command_for(own, NULL)},
                  "dead", po_audit_text(audit, "%s", all), audit->margin);
}

static void find_others(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    int tested = 0, undecided = 0, dominant = 0, failed = 0;
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        tested += !isnan(move->ban.mean);
        dominant += is_dominant(own->review, move);
        failed += move->verdict == PO_MOVE_FAILED;
        undecided += move->verdict == PO_MOVE_UNDECIDED;
        if (move->verdict == PO_MOVE_MUST_HAVE && !is_dominant(own->review, move))
            g_ptr_array_add(needed, (void *)po_audit_text(audit, "“%s”", name_of(own, move)));
    }
    g_autofree char *list = po_say_list(needed, MOST_NAMED);
    PO_AUDIT_FIND(
        audit,
        {.headline = needed->len ? po_audit_text(audit, "A seat cannot do without %s.", list)
                     : dominant  ? "No other move was shown to be a must-have."
                                 : "No move was shown to be a must-have.",
         .text = po_audit_text(
             audit, "A must-have is worth over %s of a seat's %s. Moves tested: %d%s.%s",
             po_say_real(own->review->margin, po_audit_hints(audit)).text, po_audit_stake(audit),
             tested, undecided ? po_audit_text(audit, ", with %d undecided", undecided) : "",
             failed
                 ? po_audit_text(audit, " Left out, since a game fails without them: %d.", failed)
                 : ""),
         .figure = ban_figure(own),
         .command = command_for(own, NULL)});
}

/* The review's own table, with only the columns that fit a phone. */
static void tabulate(const reviewed *own) {
    const po_sheet *full = po_record_find_sheet(own->drawn, "moves");
    po_sheet *sheet = PO_SHEET(
        own->audit->record, "moves", "Each move, the most missed first", PO_SHEET_DETAIL,
        {"move", "Move", PO_CELL_TEXT},
        {"taken", "Taken", PO_CELL_REAL, PO_HINT_PERCENT | PO_HINT_HIDDEN},
        {"ban", "If banned", PO_CELL_ESTIMATE, po_audit_hints(own->audit) | PO_HINT_SIGNED},
        {"verdict", "Verdict", PO_CELL_TEXT});
    size_t row = 0;
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        const char *verdict = po_cell_text(po_sheet_find(full, "verdict"), row++);
        if (!isnan(move->ban.mean))
            PO_PUT(sheet, name_of(own, move), move->rate.mean, move->ban,
                   is_dominant(own->review, move) ? "dominant" : verdict);
    }
    json_object_set(own->audit->record->answer, "moves",
                    json_object_get(own->drawn->answer, "moves"));
}

po_status po_audit_moves(po_audit *audit, po_error *error) {
    po_context *context = audit->context;
    if (!po_has_payoff(&audit->plain->schema)) return PO_OK;
    g_autoptr(po_setup) setup = po_audit_setup(audit, audit->best);
    g_autoptr(po_moves_review) review = NULL;
    /* With more seats, each has fewer wins to lose. */
    const int rivals =
        audit->plain->schema.layout.contest == PO_RIVALS && !audit->plain->schema.payoff
            ? MAX(audit->plain->schema.layout.seats, 2)
            : 2;
    const po_moves_plan plan = {setup, .games = po_audit_games(audit, 0.5),
                                .most_games = po_audit_games(audit, BANS_EFFORT),
                                .margin = po_audit_payoff_margin(audit) * 2 / rivals,
                                .alpha = po_audit_alpha(audit, 1)};
    const po_status status = po_review_moves(context, plan, &review, error);
    if (status == PO_BAD_INPUT)
        PO_AUDIT_FIND(
            audit, {.headline = "The moves were not tested.",
                    .text = po_audit_text(audit, "The command moves says: %s.", error->message)});
    if (status != PO_OK || context->stopped) return status == PO_BAD_INPUT ? PO_OK : status;
    g_autoptr(po_record) drawn = po_record_create("moves", "%s", "");
    po_moves_tabulate(review, drawn);
    audit->decisions = po_read_estimate(json_object_get(drawn->answer, "decisions")).mean;
    if (review->games == 0) return PO_OK;
    const reviewed own = {audit, review, drawn};
    tabulate(&own);
    PO_FOR_ITEMS (po_move_review, move, review->moves)
        if (is_dominant(review, move)) find_dominant(&own, move);
    find_dead(&own);
    find_others(&own);
    return PO_OK;
}
