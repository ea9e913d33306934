/* What a search makes of each move. It draws anew all that the seat cannot see, with dice of its
 * own, so it knows no more than the person does. */
#include "cli/play/play.h"

#include "agents/mcts/mcts.h"
#include "analysis/render/numbers.h"

enum { USUAL_EFFORT = 2000, MOST_EFFORT = 1000000, MOST_SHOWN = 12, FEW_GAMES = 100, SEED = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_strategy, po_strategy_free)

static void print_move(const po_mcts_move *move, const char *name, bool is_chance) {
    const po_phrase value =
        po_say_fixed(move->value, is_chance ? 0 : 2, is_chance ? PO_HINT_PERCENT : 0);
    g_autofree char *basis =
        move->is_exact ? g_strdup("with best play")
                       : g_strdup_printf("in %s game%s", po_say_integer(move->visits).text,
                                         move->visits == 1 ? "" : "s");
    play_print("  %6s %-16s %s", value.text, basis, name);
}

/* Equal cards in a hand are shown once. */
static void print_ranking(const po_question *question, const po_mcts_move *moves, int count) {
    const char *payoff = question->schema->payoff_name;
    play_print("%s%s after each move in imagined games, with the search's choice first:",
               payoff ? "Your mean " : "Your chance to win", payoff ? payoff : "");
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < count; i++) {
        char *name = po_question_move_name(question, moves[i].move);
        if (g_hash_table_add(names, name) && g_hash_table_size(names) <= MOST_SHOWN)
            print_move(&moves[i], name, !payoff);
    }
    if (g_hash_table_size(names) > MOST_SHOWN)
        play_print("  and %u more that it tried", g_hash_table_size(names) - MOST_SHOWN);
    if (count > 0 && !moves->is_exact && moves->visits < FEW_GAMES)
        play_print("That is too few games to trust; 'hint N' imagines more.");
}

po_status play_hint(const po_question *question, const po_chosen_game *game, const char *effort,
                    po_error *error) {
    const po_scenario *scenario = game->scenario;
    if (scenario->schema.layout.hidden && !scenario->game->redraw)
        return PO_REFUSE(
            error, "%s allows none, since a search would see its secrets; %s", scenario->game->name,
            po_replays_history(scenario)
                ? "deal them anew with on_redraw, or if it has none, say hidden = false"
                : "its rules need a redraw function");
    uint64_t games = USUAL_EFFORT;
    if (*effort && (!po_parse_count(effort, &games) || games < 1 || games > MOST_EFFORT))
        return PO_REFUSE(error, "it takes from 1 to %d imagined games, not '%s'", MOST_EFFORT,
                         effort);
    g_autofree char *spec = g_strdup_printf("mcts:effort=%d", (int)games);
    g_autoptr(po_strategy) mcts = NULL;
    PO_TRY(po_strategy_create(scenario, spec, &mcts, error));
    g_autofree po_mcts_move *moves = NULL;
    int count = 0;
    PO_TRY(po_mcts_rank_moves(mcts, &question->state, SEED, &moves, &count, error));
    print_ranking(question, moves, count);
    return PO_OK;
}
