/* The ladder from random to the best player, and what it says of luck, skill and strategies. */
#include "experiments/audit/audit.h"

#include "experiments/common/learning/learning.h"
#include <math.h>

extern const po_command po_tournament_command;

enum { LADDER_EFFORT = 4, FEWEST_IN_A_SEATING = 200 };
enum { IMAGINED_EFFORT = 20, SEARCH_EFFORT = 100, FEWEST_SEARCH_GAMES = 50 };
/* Winning this many times as often as random play is skill, however few wins that makes. */
static const double RARE_WIN_FACTOR = 1.5;
static const double FEW_DRAWS = 0.02;

static const po_audit_player *player_at(const po_audit *audit, unsigned index) {
    return &g_array_index(audit->players, po_audit_player, index);
}

/* -1 if the player was left out, since it fails. */
static int place_in(const po_record *tournament, const po_audit_player *player) {
    const json_t *agents = json_object_get(tournament->answer, "agents");
    for (size_t i = 0; i < json_array_size(agents); i++)
        if (!g_strcmp0(json_string_value(json_object_get(json_array_get(agents, i), "name")),
                       player->agent))
            return (int)i;
    return -1;
}

static po_estimate standing(const po_record *tournament, const po_audit_player *player,
                            const char *key) {
    const json_t *agents = json_object_get(tournament->answer, "agents");
    return po_read_estimate(
        json_object_get(json_array_get(agents, (size_t)place_in(tournament, player)), key));
}

static bool has_rivals(const po_record *tournament) {
    return json_object_get(tournament->answer, "payoffs");
}

static bool has_points(const po_audit *audit) {
    return has_rivals(audit->tournament) && !audit->plain->schema.payoff;
}

/* Rating points between rivals for the win; otherwise the mean of what seats play for. */
static po_estimate rating(const po_audit *audit, const po_record *tournament,
                          const po_audit_player *player) {
    return standing(tournament, player,
                    has_points(audit)        ? "rating"
                    : has_rivals(tournament) ? "payoff"
                                             : "value");
}

/* What the player gets, alone among the field's. Without rivals it has the table to itself. */
static po_estimate score(const po_record *tournament, const po_audit_player *player,
                         const po_audit_player *field) {
    if (!has_rivals(tournament)) return standing(tournament, player, "value");
    const json_t *own = json_array_get(json_object_get(tournament->answer, "payoffs"),
                                       (size_t)place_in(tournament, player));
    return po_read_estimate(json_array_get(own, (size_t)place_in(tournament, field)));
}

static po_estimate sum(po_estimate first, po_estimate second) {
    return (po_estimate){first.mean + second.mean, first.low + second.low,
                         first.high + second.high};
}

/* What it gains over playing as the field does. */
static po_estimate gain(const po_record *tournament, const po_audit_player *player,
                        const po_audit_player *field) {
    return sum(score(tournament, player, field), po_negated(score(tournament, field, field)));
}

/* Luck and strategies are judged from the scores of all pairs, which must hold at once. */
static po_status hold(po_audit *audit, const po_audit_player *players, unsigned count,
                      uint64_t games, po_record **result, po_error *error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const char *const *word = PO_WORDS("max-positions", "1"); *word; word++)
        g_ptr_array_add(words, (void *)*word);
    for (unsigned i = 0; i < count; i++) {
        g_ptr_array_add(words, "entrants");
        g_ptr_array_add(words, (void *)players[i].agent);
    }
    return po_audit_consult(audit,
                            (po_consultation){&po_tournament_command, audit->context->setup, games,
                                              po_audit_alpha(audit, (int)audit->players->len),
                                              (const void *)words->pdata},
                            result, error);
}

/* Of players that the games cannot tell apart, one that plays by a solution is taken. Random play
 * loses a tie. */
static const po_audit_player *choose_best(const po_audit *audit) {
    const po_audit_player *best = player_at(audit, 0);
    PO_FOR_ITEMS (po_audit_player, player, audit->players) {
        const double lead = rating(audit, audit->tournament, player).mean -
                            rating(audit, audit->tournament, best).mean;
        if (lead > 0 || (lead == 0 && best->kind == PO_PLAYER_RANDOM)) best = player;
    }
    PO_FOR_ITEMS (po_audit_player, player, audit->players)
        if (player->kind == PO_PLAYER_SOLVED && !(gain(audit->tournament, best, player).low > 0))
            return player;
    return best;
}

po_status po_audit_rank_players(po_audit *audit, po_error *error) {
    const po_schema *schema = &audit->plain->schema;
    const unsigned count = audit->players->len, seats = (unsigned)schema->layout.seats;
    if (count == 1 || !po_has_payoff(schema)) {
        audit->best = player_at(audit, MIN(count - 1, 1));
        return PO_OK;
    }
    const double seatings =
        !po_seats_compete(schema) ? 2 * count : count * count * (seats > 2 ? seats : 1);
    const double fewest =
        FEWEST_IN_A_SEATING * sqrt(fmin((double)audit->games / PO_AUDIT_GAMES, 1));
    const uint64_t games = MAX(po_audit_games(audit, LADDER_EFFORT / seatings), (uint64_t)fewest);
    PO_TRY(hold(audit, player_at(audit, 0), count, games, &audit->tournament, error));
    if (audit->tournament) audit->best = choose_best(audit);
    po_audit_keep_player(audit);
    return PO_OK;
}

/* A tree pays where few seats see everything. Elsewhere, improving on the base is safer. */
static po_status name_search(const po_audit *audit, const char *base, const char **agent,
                             po_error *error) {
    const po_layout *layout = &audit->plain->schema.layout;
    const bool plans = audit->plain->game->open && !layout->hidden && layout->seats <= 2;
    g_autofree char *made = NULL;
    PO_TRY(po_agent_with(
        po_audit_text(audit, "%s:effort=%d", plans ? "mcts" : "rollout", SEARCH_EFFORT), "base",
        base, &made, error));
    *agent = po_audit_text(audit, "%s", made);
    return PO_OK;
}

po_status po_audit_challenge(po_audit *audit, po_error *error) {
    if (!audit->tournament || audit->best->kind == PO_PLAYER_SOLVED || !(audit->decisions > 0))
        return PO_OK;
    po_audit_player pair[] = {
        *audit->best,
        {PO_PLAYER_SEARCHING, .name = "search", .title = "the searching player",
         .help = po_audit_text(audit, "looks ahead, to improve on %s", audit->best->title)}};
    PO_TRY(name_search(audit, audit->best->agent, &pair[1].agent, error));
    PO_TRY(name_search(audit, audit->best->typed, &pair[1].typed, error));
    /* Alone among the others, and they alone among it, in every seat. */
    const int seats = audit->plain->schema.layout.seats;
    const double cost = SEARCH_EFFORT * audit->decisions * (seats > 2 ? seats / 2.0 : 1);
    audit->search_games = MIN(po_audit_games(audit, IMAGINED_EFFORT / cost), audit->games);
    g_autoptr(po_setup) setup = po_audit_setup(audit, &pair[1]);
    if (audit->search_games < FEWEST_SEARCH_GAMES || !po_audit_can_play(audit, setup)) return PO_OK;
    po_error ignored; /* a search that fails is only left out */
    hold(audit, pair, 2, audit->search_games, &audit->challenge, &ignored);
    if (!audit->challenge) return PO_OK;
    audit->search = pair[1];
    audit->search_is_stronger = gain(audit->challenge, &audit->search, audit->best).low > 0;
    return PO_OK;
}

typedef struct {
    const po_audit_player *player;
    po_estimate rating, against_random;
} rung;

static int lowest_first(const void *a, const void *b) {
    const double own = ((const rung *)a)->rating.mean, other = ((const rung *)b)->rating.mean;
    return (own > other) - (own < other);
}

/* The search has met only the best player, so it is placed by its lead over that. */
static rung place_search(const po_audit *audit) {
    const po_estimate lead = has_points(audit)
                                 ? po_scaled(rating(audit, audit->challenge, &audit->search), 2)
                                 : gain(audit->challenge, &audit->search, audit->best);
    return (rung){&audit->search, sum(rating(audit, audit->tournament, audit->best), lead),
                  po_no_estimate()};
}

static void add_ladder(const po_audit *audit) {
    g_autoptr(GArray) rungs = g_array_new(false, false, sizeof(rung));
    PO_FOR_ITEMS (po_audit_player, player, audit->players) {
        const rung own = {player, rating(audit, audit->tournament, player),
                          score(audit->tournament, player, player_at(audit, 0))};
        if (!isnan(own.rating.mean)) g_array_append_val(rungs, own);
    }
    if (audit->challenge) g_array_append_vals(rungs, (rung[]){place_search(audit)}, 1);
    g_array_sort(rungs, lowest_first);
    const unsigned hints = po_audit_hints(audit);
    po_sheet *sheet = PO_SHEET(
        audit->record, "ladder", "The ladder, weakest player first", PO_SHEET_SUMMARY,
        {"name", "Player", PO_CELL_TEXT}, {"agent", NULL, PO_CELL_TEXT, PO_HINT_HIDDEN},
        {"rating", has_points(audit) ? "Rating" : po_audit_capital(audit, po_audit_stake(audit)),
         PO_CELL_ESTIMATE, has_points(audit) ? 0 : hints},
        {"against_random", "Against random", PO_CELL_ESTIMATE,
         hints | (has_rivals(audit->tournament) ? 0 : PO_HINT_HIDDEN)});
    po_sheet *habits =
        PO_SHEET(audit->record, "players", "The players", PO_SHEET_DETAIL,
                 {"name", "Player", PO_CELL_TEXT}, {"help", "How it plays", PO_CELL_TEXT});
    po_answer_rows(audit->record, "ladder", sheet);
    audit->record->main_sheet = sheet;
    PO_FOR_ITEMS (rung, own, rungs) {
        PO_PUT(sheet, own->player->name, own->player->typed, own->rating,
               own->player->kind == PO_PLAYER_RANDOM ? po_no_estimate() : own->against_random);
        PO_PUT(habits, own->player->name, own->player->help);
    }
    if (has_points(audit))
        po_sheet_note(sheet, "A lead of 100 rating points is 1.8 times the wins at the same table. "
                             "A draw is shared.");
    PO_FIGURE(audit->record, PO_FIGURE_FOREST, "ladder", "From random play to the best found",
              .sheet = sheet, .x = "name", .y = "rating", .has_reference = has_points(audit),
              .reference_label = "average");
}

static const char *tournament_command(const po_audit *audit) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, true);
    PO_FOR_ITEMS (po_audit_player, player, audit->players)
        if (player->typed && place_in(audit->tournament, player) >= 0)
            g_ptr_array_add(words, (void *)player->typed);
    if (words->len < 2) return po_audit_deeper(audit, "learn", NULL, NULL);
    return po_audit_deeper(audit, "tournament", NULL, (const void *)words->pdata);
}

/* A whole sentence. */
static const char *say_score(const po_audit *audit, const po_record *tournament,
                             const po_audit_player *player, const po_audit_player *field) {
    const po_estimate level = score(tournament, field, field),
                      own = score(tournament, player, field);
    const unsigned hints = po_audit_hints(audit);
    const po_phrase even = po_say_rounded(level.mean, po_supported_decimals(own, hints), hints);
    if (!has_rivals(tournament))
        return po_audit_text(
            audit, "%s %s than %s, which %s %s.", po_audit_capital(audit, player->title),
            po_audit_say_change(audit, gain(tournament, player, field)), field->title,
            audit->plain->schema.payoff ? "averages" : "wins", even.text);
    const char *rivals = audit->plain->schema.layout.seats > 2 ? " in every other seat" : "";
    if (audit->plain->schema.payoff)
        return po_audit_text(audit, "Against %s%s, %s %s, where an equal would average %s.",
                             field->title, rivals, player->title, po_audit_say_result(audit, own),
                             even.text);
    const bool has_draws =
        po_read_estimate(po_run_value(audit->survey, "no_winner")).mean > FEW_DRAWS;
    return po_audit_text(audit,
                         "Against %s%s, %s takes %s of the wins, where an even share is %s.%s",
                         field->title, rivals, player->title, po_say_estimate(own, hints).text,
                         po_say_rounded(level.mean, 0, hints).text,
                         has_draws ? " A draw counts as a shared win." : "");
}

/* Whether it is proved that no other player gains more than the margin over this one. */
static bool is_unbeaten(const po_audit *audit, const po_audit_player *field) {
    PO_FOR_ITEMS (po_audit_player, player, audit->players)
        if (player != field && place_in(audit->tournament, player) >= 0 &&
            !(gain(audit->tournament, player, field).high < po_audit_payoff_margin(audit)))
            return false;
    return !audit->search_is_stronger;
}

/* The best player, unless another shows skill more clearly: an equilibrium does not try to profit
 * from the mistakes of random play. */
static const po_audit_player *most_skilful(const po_audit *audit) {
    const po_audit_player *random = player_at(audit, 0),
                          *found = audit->best == random ? player_at(audit, 1) : audit->best;
    double proved = fmax(gain(audit->tournament, found, random).low, 0);
    if (proved > po_audit_payoff_margin(audit)) return found;
    PO_FOR_ITEMS (po_audit_player, player, audit->players) {
        const double own = gain(audit->tournament, player, random).low;
        if (!(own > proved)) continue;
        found = player;
        proved = own;
    }
    return found;
}

static void judge_luck(po_audit *audit) {
    const po_audit_player *random = player_at(audit, 0), *best = most_skilful(audit);
    const double margin = po_audit_payoff_margin(audit);
    po_audit_finding found = {{PO_TONE_NEUTRAL, say_score(audit, audit->tournament, best, random),
                               NULL, "ladder", tournament_command(audit)},
                              .topic = PO_TOPIC_SKILL};
    /* Alone against the game, wins may be so rare or so sure that the margin says nothing. */
    const bool plays_the_game = !has_rivals(audit->tournament) && !audit->plain->schema.payoff;
    const po_estimate own = score(audit->tournament, best, random),
                      chance = score(audit->tournament, random, random);
    const bool multiplies_wins = plays_the_game && own.low > RARE_WIN_FACTOR * chance.high;
    if (plays_the_game && (chance.mean > 1 - margin || own.high < margin)) {
        found.finding.headline = chance.mean > 1 - margin
                                     ? "Even random moves win, so the wins do not show skill."
                                     : "Wins are too rare to show skill.";
        found.finding.text =
            po_audit_text(audit, "%s %s.", random->title, po_audit_say_result(audit, chance));
    } else if (!multiplies_wins && is_unbeaten(audit, random)) {
        found.alarm = "luck";
        found.weight = 0.9;
        found.finding.headline =
            "Luck decides: no player found does much better than random moves.";
    } else if (multiplies_wins || gain(audit->tournament, best, random).low > margin) {
        found.finding.tone = PO_TONE_GOOD;
        found.finding.headline = "Skill counts.";
    } else if (gain(audit->tournament, best, random).low > 0) {
        found.finding.headline = "Skill counts, though perhaps only a little.";
    } else {
        found.finding.headline = "Whether skill counts is undecided.";
        found.topic = PO_TOPIC_UNDECIDED;
    }
    po_audit_find(audit, found);
}

/* It takes rivals among the written strategies: a game's only one is just its best guess. */
static bool dominates(const po_audit *audit, const po_audit_player *player) {
    int beaten = 0;
    PO_FOR_ITEMS (po_audit_player, other, audit->players) {
        if (other == player || other->kind > PO_PLAYER_OWN ||
            place_in(audit->tournament, other) < 0)
            continue;
        if (!(gain(audit->tournament, player, other).low > po_audit_payoff_margin(audit)))
            return false;
        beaten += other->kind == PO_PLAYER_OWN;
    }
    return beaten > 0 && is_unbeaten(audit, player);
}

/* A habit that beats the whole ladder may still lose to a reply that is made for it. */
static po_status withstands_reply(po_audit *audit, const po_audit_player *player, bool *withstands,
                                  po_error *error) {
    g_autoptr(po_setup) setup = po_audit_setup(audit, player);
    g_autoptr(po_matchup) matchup = NULL;
    g_auto(po_learned) reply = {0};
    g_autoptr(po_record) match = NULL;
    const po_lesson lesson = {.is_reply = true, .effort = po_audit_learning_effort(audit) / 2};
    PO_TRY(po_matchup_open(audit->context, setup, PO_EVERY_SEAT, (po_goal){0}, &matchup, error));
    PO_TRY(po_learn(matchup, &lesson, &reply, error));
    const po_audit_player pair[] = {*player, {PO_PLAYER_LEARNED, reply.agent}};
    PO_TRY(hold(audit, pair, 2, audit->games, &match, error));
    *withstands = match && gain(match, &pair[1], player).high < po_audit_payoff_margin(audit);
    return PO_OK;
}

po_status po_audit_reply(po_audit *audit, po_error *error) {
    PO_FOR_ITEMS (po_audit_player, player, audit->players) {
        if (!audit->tournament || player->kind != PO_PLAYER_OWN || !dominates(audit, player))
            continue;
        bool withstands = true;
        if (has_rivals(audit->tournament) &&
            withstands_reply(audit, player, &withstands, error) != PO_OK)
            withstands = false;
        if (withstands) audit->dominant = player;
    }
    return PO_OK;
}

/* "How it plays: always defects. ", in words that suit any help text; or "". */
static const char *say_habit(const po_audit *audit, const po_audit_player *player) {
    return player->help && *player->help ? po_audit_text(audit, "How it plays: %s. ", player->help)
                                         : "";
}

static void judge_strategies(po_audit *audit) {
    const po_audit_player *player = audit->dominant;
    if (!player) return;
    PO_AUDIT_FIND(
        audit,
        {.headline = po_audit_text(audit, "%s dominates.", player->title),
         .text = po_audit_text(
             audit,
             "%sIt clearly beats every other written strategy, and no player found gains much "
             "against it%s. If it is easy to follow, a table that finds it has little left to try.",
             say_habit(audit, player),
             audit->games < PO_AUDIT_GAMES ? ", though a full audit may yet learn an answer" : ""),
         .figure = "ladder",
         .command = po_audit_deeper(audit, "exploit", NULL, PO_WORDS(player->typed))},
        "strategy", player->typed, 0.3);
}

static const char *say_exploitability(const po_audit *audit) {
    if (audit->exploitability == 0)
        return "The game is small enough to solve, and no seat can do better by playing otherwise.";
    return po_audit_text(
        audit, "It is near an equilibrium: even the best reply to it gains %s.",
        audit->exploitability < po_audit_payoff_margin(audit) / 50
            ? "next to nothing"
            : po_audit_text(audit, "only %s", po_audit_say_amount(audit, audit->exploitability)));
}

static void judge_best(po_audit *audit) {
    const po_audit_player *best = audit->best;
    po_finding found = {.headline =
                            po_audit_text(audit, "These findings hold for %s.", best->title),
                        .command = po_audit_deeper(audit, "exploit", NULL, PO_WORDS(best->typed))};
    if (best->kind == PO_PLAYER_SOLVED) {
        found.command = po_audit_deeper(audit, "solve", NULL, NULL);
        found.text = say_exploitability(audit);
    } else {
        found.text = po_audit_text(
            audit, "%s%s",
            best->kind == PO_PLAYER_LEARNED ? "It taught itself, by playing the game. "
            : best == audit->dominant       ? ""
                                            : say_habit(audit, best),
            audit->search_is_stronger
                ? po_audit_text(audit,
                                "It can be beaten by looking ahead, which is too slow for all "
                                "these games. %s",
                                say_score(audit, audit->challenge, &audit->search, best))
                : po_audit_text(audit,
                                "It is the best player found%s. A stronger one may still exist, "
                                "and may see the game otherwise.",
                                audit->challenge ? ", and looking ahead was not shown to beat it"
                                                 : ""));
    }
    PO_AUDIT_FIND(audit, found, .topic = PO_TOPIC_PLAYER);
}

void po_audit_judge_skill(po_audit *audit) {
    if (!po_has_payoff(&audit->plain->schema)) {
        PO_AUDIT_FIND(audit,
                      {.headline = "Nobody wins, so skill, seats and moves are not judged.",
                       .text = "To judge them, name a score of each seat with --payoff."},
                      .topic = PO_TOPIC_OPEN);
    } else if (audit->decisions == 0) {
        PO_AUDIT_FIND(audit,
                      {.headline = "Luck decides: the players have no choices.",
                       .text = "No seat ever had more than one legal move."},
                      "luck", NULL, 0.9);
    } else if (audit->tournament && audit->survey) {
        add_ladder(audit);
        judge_luck(audit);
        judge_strategies(audit);
        judge_best(audit);
    }
}
