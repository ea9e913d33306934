/* The moves that dominate, those that a seat cannot do without, and the dead ones. */
#include "experiments/audit/audit.h"

#include <math.h>

enum { BANS_EFFORT = 8, MOST_NAMED = 4, MOST_DRAWN = 8 };
/* A must-have that is taken this often when it is offered leaves no real choice. */
static const double DOMINANT_RATE = 0.75;
/* A seat that may not pursue the game's goal loses this much of all its wins. */
static const double GOAL_LOSS = 0.8;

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

/* On offer, and taken in no decision; but not proved to be dead. */
static bool is_unused_card(const po_moves_review *review, const po_move_review *move) {
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        if (is_same_card(move->usage, other->usage) &&
            (other->usage->counts.taken + other->usage->counts.forced > 0 ||
             is_dead_card(review, other)))
            return false;
    return !isnan(move->ban.mean);
}

/* To play a card that one has bought is no second choice of it, so the decision in which it is
 * taken first speaks for the card. */
static bool follows_from_another(const po_moves_review *review, const po_move_review *move) {
    const po_move_counts *own = &move->usage->counts;
    if (po_audit_is_either_or(review, move->usage)) return false;
    PO_FOR_ITEMS (po_move_review, other, review->moves) {
        const po_move_counts *counts = &other->usage->counts;
        if (is_same_card(move->usage, other->usage) && other->ban.high < 0 && counts->taken > 0 &&
            (double)counts->progress / (double)counts->taken <
                (double)own->progress / (double)own->taken)
            return true;
    }
    return false;
}

/* What players work towards is always taken too, like the card that scores. But it is seldom on
 * offer, and hardly ever at the start, so it crowds nothing out; and nobody wins without it. */
static bool is_goal(const reviewed *own, const po_move_review *move) {
    const po_schema *schema = &own->audit->plain->schema;
    const po_move_counts *counts = &move->usage->counts;
    if (schema->payoff) return false;
    uint64_t decisions = 0;
    PO_FOR_ITEMS (po_move_review, other, own->review->moves)
        if (g_str_equal(other->usage->choice, move->usage->choice))
            decisions += other->usage->counts.taken;
    const double won = 1 - po_read_estimate(po_run_value(own->audit->survey, "no_winner")).mean;
    return -move->ban.mean >
               GOAL_LOSS * won / (po_seats_compete(schema) ? schema->layout.seats : 1) &&
           2 * counts->offered < decisions &&
           4 * counts->offered_in[0] < counts->offered_in[PO_GAME_PARTS - 1];
}

typedef enum { ORDINARY, DOMINANT, GOAL } move_role;

static move_role role_of(const reviewed *own, const po_move_review *move) {
    if (!is_dominant(own->review, move) || follows_from_another(own->review, move)) return ORDINARY;
    return is_goal(own, move) ? GOAL : DOMINANT;
}

static const char *name_of(const reviewed *own, const po_move_review *move) {
    return po_audit_say_move(own->audit, own->review, move->usage);
}

static const char *card_of(const reviewed *own, const po_move_review *move) {
    return po_audit_say_card(own->audit, own->review, move->usage);
}

/* In quotation marks, and only once. */
static void add_card(const reviewed *own, const po_move_review *move, GPtrArray *names) {
    const char *name = po_audit_text(own->audit, "“%s”", card_of(own, move));
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (void *)name);
}

static const char *quoted(const reviewed *own, const po_move_review *move) {
    const char *name = card_of(own, move), *note = po_audit_note_on_move(own->audit, move->usage);
    return note && *note ? po_audit_text(own->audit, "“%s” (%s)", name, note)
                         : po_audit_text(own->audit, "“%s”", name);
}

/* The most missed moves, which come first in the review, and some traps. */
static const char *ban_figure(const reviewed *own) {
    po_record *record = own->audit->record;
    if (po_record_find_figure(record, "bans")) return "bans";
    po_sheet *sheet =
        PO_SHEET(record, "bans", "If a seat may never take the move", PO_SHEET_DATA,
                 {"move", "Move", PO_CELL_TEXT},
                 {"ban", po_audit_text(own->audit, "Change in its %s", po_audit_stake(own->audit)),
                  PO_CELL_ESTIMATE, po_audit_hints(own->audit) | PO_HINT_SIGNED});
    PO_FOR_ITEMS (po_move_review, move, own->review->moves)
        if (!isnan(move->ban.mean) &&
            sheet->rows < MOST_DRAWN + (move->verdict == PO_MOVE_TRAP ? MOST_NAMED : 0))
            PO_PUT(sheet, name_of(own, move), move->ban);
    PO_FIGURE(record, PO_FIGURE_FOREST, "bans", sheet->title, .sheet = sheet, .x = "move",
              .y = "ban", .has_reference = true, .reference_label = "no change");
    return "bans";
}

/* The dead and unused moves, below the most missed ones to compare them with. */
static const char *use_figure(const reviewed *own) {
    po_record *record = own->audit->record;
    if (po_record_find_figure(record, "taken")) return "taken";
    po_sheet *sheet = PO_SHEET(record, "taken", "How often a move is taken", PO_SHEET_DATA,
                               {"move", "Move", PO_CELL_TEXT},
                               {"rate", "Taken when on offer", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        const bool is_idle = is_dead_card(own->review, move) || is_unused_card(own->review, move);
        if (!isnan(move->ban.mean) && sheet->rows < (is_idle ? 2 * MOST_DRAWN : MOST_NAMED))
            PO_PUT(sheet, name_of(own, move), move->rate);
    }
    PO_FIGURE(record, PO_FIGURE_BARS, "taken", sheet->title, .sheet = sheet, .x = "move",
              .y = "rate");
    return "taken";
}

static const char *command_for(const reviewed *own, const po_move_review *move) {
    const po_audit *audit = own->audit;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (move)
        g_strv_builder_add_many(
            builder, "--move",
            po_audit_text(audit, "%s:%s", move->usage->choice, move->usage->move), NULL);
    if (po_given(audit->context->request, "margin"))
        g_strv_builder_add_many(builder, "--margin",
                                po_audit_typed_number(audit, own->review->margin), NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return po_audit_deeper(audit, "moves", audit->best, (const void *)words);
}

/* Such a help, as "which card to play", can be a part of a sentence. */
static bool is_question(const char *help) {
    return help && g_regex_match_simple("^(which|whether|what|where|who|how) [^;:,]*$", help, 0, 0);
}

static void find_dominant(const reviewed *own, const po_move_review *move) {
    po_audit *audit = own->audit;
    const char *help = po_audit_help_on_choice(audit, move->usage),
               *headline = po_audit_text(audit, "%s dominates.", quoted(own, move)),
               *rate = po_audit_text(audit, "%s of the time that they can",
                                     po_say_rounded(move->rate.mean, 0, PO_HINT_PERCENT).text),
               *use = is_question(help)
                          ? po_audit_text(audit, "In choosing %s, players pick it %s", help, rate)
                          : po_audit_text(audit, "Players pick it %s", rate);
    if (is_question(help) && po_audit_is_either_or(own->review, move->usage)) {
        headline = po_audit_text(audit, "%s is hardly a choice.", help);
        use = po_audit_text(audit, "Players pick “%s” %s",
                            po_audit_explain(audit, move->usage->move, NULL), rate);
    }
    PO_AUDIT_FIND(audit,
                  {.headline = headline,
                   .text = po_audit_text(
                       audit, "%s. A seat that may never pick it %s.%s", use,
                       po_audit_say_change(audit, move->ban),
                       help && !is_question(help)
                           ? po_audit_text(audit, " The rules describe the choice as “%s”.", help)
                           : ""),
                   .figure = ban_figure(own),
                   .command = command_for(own, move)},
                  "dominant", move->usage->move,
                  -move->ban.mean / own->review->margin * audit->margin);
}

static void find_goal(const reviewed *own, const po_move_review *move) {
    po_audit *audit = own->audit;
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "Games are won through %s.", quoted(own, move)),
         .text = po_audit_text(
             audit,
             "Players work up to it, and then pick it %s of the time that they can. A seat that "
             "may never pick it hardly wins at all. That suits the goal of a game, and is a flaw "
             "only if other ways to win are meant to rival it.",
             po_say_rounded(move->rate.mean, 0, PO_HINT_PERCENT).text),
         .figure = ban_figure(own),
         .command = command_for(own, move)},
        .topic = PO_TOPIC_MOVES);
}

static void find_dead(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) names = g_ptr_array_new(),
                         plain = g_ptr_array_new_null_terminated(0, NULL, true);
    const po_move_review *last = NULL;
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        if (!is_dead_card(own->review, move)) continue;
        add_card(own, move, names);
        g_ptr_array_add(plain, (void *)card_of(own, last = move));
    }
    if (!last) return;
    g_autofree char *list = po_say_list(names, MOST_NAMED),
                    *all = g_strjoinv(", ", (char **)plain->pdata);
    const bool is_one = names->len == 1;
    const po_player_kind kind = audit->best->kind;
    PO_AUDIT_FIND(
        audit,
        {.headline = is_one ? po_audit_text(audit, "%s is dead.", quoted(own, last))
                            : po_audit_text(audit, "%s are dead.", list),
         .text = po_audit_text(
             audit,
             "Players pick %s less than once in 50 chances, and a seat that may never "
             "pick %s loses next to nothing. %s",
             is_one ? "it" : "each", is_one ? "it" : "one",
             kind == PO_PLAYER_SOLVED ? "Best play does without, though it may do no worse with it."
             : kind == PO_PLAYER_OWN
                 ? po_audit_text(audit, "But %s follows a fixed plan, and may overlook a use.",
                                 audit->best->title)
                 : "A better player might find a use."),
         .figure = use_figure(own),
         .command = command_for(own, NULL)},
        "dead", po_audit_text(audit, "%s", all), audit->margin);
}

static void find_traps(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const po_move_review *first = NULL;
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        /* A solved player gains from a ban only because the others know of it. */
        if (move->verdict != PO_MOVE_TRAP || audit->best->kind == PO_PLAYER_SOLVED) continue;
        g_ptr_array_add(names, (void *)po_audit_text(audit, "“%s”", name_of(own, move)));
        if (!first) first = move;
    }
    if (!first) return;
    g_autofree char *list = po_say_list(names, MOST_NAMED);
    const bool is_one = names->len == 1;
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "%s %s.", list, is_one ? "is a trap" : "are traps"),
         .text = po_audit_text(
             audit,
             "A seat that may never pick %s %s. So %s picks %s too often, and people may too.",
             is_one ? "it" : (const char *)names->pdata[0], po_audit_say_change(audit, first->ban),
             audit->best->title, is_one ? "it" : "them"),
         .figure = ban_figure(own),
         .command = command_for(own, NULL)},
        .topic = PO_TOPIC_MOVES);
}

static void find_unused(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    PO_FOR_ITEMS (po_move_review, move, own->review->moves)
        if (is_unused_card(own->review, move)) add_card(own, move, names);
    if (names->len == 0) return;
    g_autofree char *list = po_say_list(names, MOST_NAMED);
    const bool is_one = names->len == 1;
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "%s %s never picked.", list, is_one ? "was" : "were"),
         .text = po_audit_text(
             audit, "%s passed %s over every time, but these games are too few to call %s dead.",
             audit->best->title, is_one ? "it" : "them", is_one ? "it" : "them"),
         .figure = use_figure(own),
         .command = command_for(own, NULL)},
        .topic = PO_TOPIC_MOVES);
}

typedef struct {
    int tested, undecided, failed, told;
} move_tally;

static const char *say_tested(const po_audit *audit, move_tally tally) {
    const char *open =
        tally.undecided == 0 ? ""
        : tally.undecided == tally.tested
            ? " These games are too few to find one."
            : po_audit_text(audit, " Of the %d moves tested, %d %s more games to tell.",
                            tally.tested, tally.undecided, tally.undecided == 1 ? "needs" : "need");
    return tally.failed
               ? po_audit_text(audit, "%s %d could not be tested, since a game fails without %s.",
                               open, tally.failed, tally.failed == 1 ? "it" : "them")
               : open;
}

static void find_others(const reviewed *own) {
    po_audit *audit = own->audit;
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    const po_move_review *most_needed = NULL;
    move_tally tally = {0};
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        const bool is_told = role_of(own, move) != ORDINARY;
        tally.tested += !isnan(move->ban.mean);
        tally.told += is_told;
        tally.failed += move->verdict == PO_MOVE_FAILED;
        tally.undecided += move->verdict == PO_MOVE_UNDECIDED;
        if (move->verdict != PO_MOVE_MUST_HAVE || is_told ||
            follows_from_another(own->review, move))
            continue;
        add_card(own, move, needed);
        if (!most_needed) most_needed = move;
    }
    if (needed->len == 0 && tally.told && !tally.undecided && !tally.failed) return;
    g_autofree char *list = po_say_list(needed, MOST_NAMED);
    const char *margin = po_audit_say_amount(audit, own->review->margin);
    po_finding found = {.headline = tally.undecided == tally.tested
                                        ? "Which moves matter is undecided."
                                    : tally.told ? "No other move was shown to be a must-have."
                                                 : "No move was shown to be a must-have.",
                        .text = po_audit_text(audit, "A must-have is worth over %s to a seat.%s",
                                              margin, say_tested(audit, tally)),
                        .figure = tally.undecided == tally.tested ? NULL : ban_figure(own),
                        .command = command_for(own, NULL)};
    if (most_needed) {
        found.headline = po_audit_text(audit, "%s %s.", list,
                                       needed->len == 1 ? "is a must-have" : "are must-haves");
        found.text = po_audit_text(
            audit, "A seat that may never pick %s %s.%s%s",
            needed->len == 1 ? "it" : (const char *)needed->pdata[0],
            po_audit_say_change(audit, most_needed->ban),
            needed->len == 1
                ? ""
                : po_audit_text(audit, " %s is worth over %s.",
                                needed->len == 2 ? "The other" : "Each of the others", margin),
            say_tested(audit, tally));
    }
    PO_AUDIT_FIND(audit, found, .topic = needed->len ? PO_TOPIC_MOVES : PO_TOPIC_OPEN);
}

static const char *verdict_of(const reviewed *own, const po_move_review *move, const char *usual) {
    const move_role role = role_of(own, move);
    if (role != ORDINARY) return role == GOAL ? "the goal" : "dominant";
    return move->usage->counts.taken == 0 && move->verdict != PO_MOVE_DEAD ? "unused" : usual;
}

/* The review's own table, with only the columns that fit a phone. */
static void tabulate(const reviewed *own) {
    const po_sheet *full = po_record_find_sheet(own->drawn, "moves");
    po_sheet *sheet = PO_SHEET(
        own->audit->record, "moves", "Each move, the most missed first", PO_SHEET_DETAIL,
        {"move", "Move", PO_CELL_TEXT}, {"taken", "Taken", PO_CELL_REAL, PO_HINT_PERCENT},
        {"ban", "If banned", PO_CELL_ESTIMATE, po_audit_hints(own->audit) | PO_HINT_SIGNED},
        {"verdict", "Verdict", PO_CELL_TEXT});
    po_sheet_note(sheet,
                  "Taken: of the times that it is on offer. If banned: the change in the %s of a "
                  "seat that may never pick it.",
                  po_audit_stake(own->audit));
    size_t row = 0;
    PO_FOR_ITEMS (po_move_review, move, own->review->moves) {
        const char *verdict = po_cell_text(po_sheet_find(full, "verdict"), row++);
        if (!isnan(move->ban.mean))
            PO_PUT(sheet, name_of(own, move), round(100 * move->rate.mean) / 100, move->ban,
                   verdict_of(own, move, verdict));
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
        PO_AUDIT_FIND(audit,
                      {.headline = "The moves were not tested.",
                       .text = po_audit_text(audit, "The command moves says: %s.", error->message)},
                      .topic = PO_TOPIC_OPEN);
    if (status != PO_OK || context->stopped) return status == PO_BAD_INPUT ? PO_OK : status;
    g_autoptr(po_record) drawn = po_record_create("moves", "%s", "");
    po_moves_tabulate(review, drawn);
    audit->decisions = po_read_estimate(json_object_get(drawn->answer, "decisions")).mean;
    if (po_length_outcome(&audit->plain->schema) < 0) {
        po_figure *counts = po_record_take_figure(audit->record, drawn, "decisions");
        if (counts) {
            counts->title = "Choices in a game";
            counts->x_label = "Choices";
            counts->caption = NULL;
        }
    }
    g_autofree char *untested = po_say_untested(review);
    if (untested)
        PO_AUDIT_FIND(
            audit,
            {.headline = review->games ? "Some moves are not judged." : "The moves are not judged.",
             .text = po_audit_text(audit, "%s", untested)},
            .topic = PO_TOPIC_OPEN);
    if (review->games == 0) {
        if (audit->decisions > 0 && !untested)
            PO_AUDIT_FIND(audit,
                          {.headline = "The moves are not judged.",
                           .text = "Only moves with names can be tested, and no choice between "
                                   "such moves came up."},
                          .topic = PO_TOPIC_OPEN);
        return PO_OK;
    }
    const reviewed own = {audit, review, drawn};
    tabulate(&own);
    PO_FOR_ITEMS (po_move_review, move, review->moves) {
        if (role_of(&own, move) == DOMINANT) find_dominant(&own, move);
        if (role_of(&own, move) == GOAL) find_goal(&own, move);
    }
    find_dead(&own);
    find_others(&own);
    find_traps(&own);
    find_unused(&own);
    return PO_OK;
}
