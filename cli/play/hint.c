/* Each move's prospects. A search finds the moves worth a look, and proves what it can. Its own
 * means would have no honest interval, as its play changes while it learns, so the moves are
 * measured on fresh games. All that the seat cannot see is drawn anew, with dice of the hint's own.
 */
#include "cli/play/play.h"

#include "agents/mcts/mcts.h"
#include "analysis/render/numbers.h"
#include "analysis/stats/intervals.h"

enum { USUAL_GAMES = 1000, MOST_GAMES = 1000000, MOST_SHOWN = 12, SEARCH_SEED = 1, FRESH_SEED = 2 };
static const double ALPHA = 0.05;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_strategy, po_strategy_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_rollouts, po_rollouts_free)

typedef struct {
    const po_mcts_move *move;
    const char *name;
    po_estimate payoff;
} prospect;

/* A win together is whole for each seat, though searches give each a share. */
static bool counts_whole_wins(const po_schema *schema) {
    return !schema->payoff_name && schema->layout.contest == PO_TOGETHER;
}

/* All moves meet the same dice. */
static po_status measure(const po_question *question, po_rollouts *rollouts, int games,
                         prospect *own, po_error *error) {
    PO_TRY(po_rollouts_begin(rollouts, &question->state, FRESH_SEED, error));
    g_autofree double *scores = g_new(double, PO_MOST_ROLLOUTS);
    const po_schema *schema = question->schema;
    po_histogram counts = {0};
    po_status status = PO_OK;
    for (int left = games; status == PO_OK && left > 0; left -= PO_MOST_ROLLOUTS) {
        const int part = MIN(left, PO_MOST_ROLLOUTS);
        status = po_rollouts_play(rollouts, &own->move->move, 1, part, scores, error);
        for (int i = 0; status == PO_OK && i < part; i++)
            po_histogram_add(
                &counts,
                counts_whole_wins(schema) && scores[i] > 0 ? PO_WHOLE_WIN : (int32_t)scores[i], 1);
    }
    po_histogram_sort(&counts);
    if (schema->payoff_name)
        own->payoff = po_scaled(po_histogram_mean(&counts, ALPHA),
                                schema->outcomes[schema->payoff].metric.step);
    else
        own->payoff = po_rate_interval((double)po_histogram_moments(&counts).sum / PO_WHOLE_WIN,
                                       games, ALPHA);
    po_histogram_release(&counts);
    return status;
}

/* Among equals, in the search's order. */
static int by_payoff(const void *first, const void *second) {
    const prospect *a = first, *b = second;
    if (a->payoff.mean != b->payoff.mean) return a->payoff.mean > b->payoff.mean ? -1 : 1;
    return (a->move > b->move) - (a->move < b->move);
}

/* To the search, a game that nobody wins looks like one that all share. */
static char *say_prospect(const prospect *own, bool is_chance) {
    const double mean = own->payoff.mean;
    if (!own->move->is_exact)
        return g_strdup(po_say_estimate(own->payoff, is_chance ? PO_HINT_PERCENT : 0).text);
    if (!is_chance) return g_strdup_printf("%s with best play", po_say_real(mean, 0).text);
    return g_strdup_printf("%s with best play", mean == 0  ? "lost"
                                                : mean < 1 ? "drawn or shared"
                                                           : "won");
}

static void print_prospects(const po_schema *schema, const char *base, const prospect *prospects,
                            int count, const po_mcts_move *choice) {
    const char *payoff = schema->payoff_name;
    play_print("%s%s, if %s plays on in every seat (95%% intervals):",
               payoff                      ? "Your mean "
               : counts_whole_wins(schema) ? "Your chance to win"
                                           : "Your share of the wins",
               payoff ? payoff : "", base);
    for (const prospect *own = prospects; own < prospects + count; own++) {
        g_autofree char *said = say_prospect(own, !payoff);
        play_print("  %-24s %s%s", said, own->name,
                   own->move == choice && count > 1 ? "  <- mcts would choose this" : "");
    }
}

/* Equal cards in a hand are shown once. */
static po_status tell_prospects(const po_question *question, po_strategy *base, int games,
                                const po_mcts_move *moves, int count, po_error *error) {
    g_autoptr(po_rollouts) rollouts = NULL;
    PO_TRY(po_rollouts_create(base, po_payoff_goal(question->schema), po_isa_best(), &rollouts,
                              error));
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    prospect prospects[MOST_SHOWN];
    int shown = 0;
    for (const po_mcts_move *move = moves; move < moves + count; move++) {
        g_autofree char *name = po_question_move_name(question, move->move);
        if (g_hash_table_contains(names, name)) continue;
        const prospect own = {
            move, name,
            po_exactly(counts_whole_wins(question->schema) ? move->value > 0 : move->value)};
        g_hash_table_add(names, g_steal_pointer(&name));
        if (shown == MOST_SHOWN) continue;
        prospects[shown++] = own;
        if (!move->is_exact)
            PO_TRY(measure(question, rollouts, games, &prospects[shown - 1], error));
    }
    qsort(prospects, (size_t)shown, sizeof *prospects, by_payoff);
    print_prospects(question->schema, base->spec, prospects, shown, moves);
    if (g_hash_table_size(names) > MOST_SHOWN)
        play_print("  and %u more, which mcts rates lower", g_hash_table_size(names) - MOST_SHOWN);
    return PO_OK;
}

/* `base` plays on where the search has not looked; NULL leaves that to mcts. */
static po_status search(const po_question *question, const po_scenario *scenario, int games,
                        const char *base, po_error *error) {
    g_autofree char *plain = g_strdup_printf("mcts:effort=%d", games), *based = NULL;
    if (base) PO_TRY(po_agent_with(plain, "base", base, &based, error));
    g_autoptr(po_strategy) mcts = NULL;
    PO_TRY(po_strategy_create(scenario, base ? based : plain, &mcts, error));
    g_autofree po_mcts_move *moves = NULL;
    int count = 0;
    PO_TRY(po_mcts_rank_moves(mcts, &question->state, SEARCH_SEED, &moves, &count, error));
    return tell_prospects(question, po_mcts_base(mcts), games, moves, count, error);
}

/* The next seat's agent, unless it would be too slow for imagined games. */
static const char *rival_agent(const po_question *question, const po_scenario *scenario) {
    const po_strategy *rival =
        scenario->seats[(question->state.turn + 1) % scenario->schema.layout.seats];
    const po_agent_traits traits = po_agent_traits_of(rival->code.by_isa[PO_ISA_SCALAR]);
    return traits.solves || traits.samples_games || rival->setup.notes ? NULL : rival->spec;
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
    uint64_t games = USUAL_GAMES;
    if (*effort && (!po_parse_count(effort, &games) || games < 1 || games > MOST_GAMES))
        return PO_REFUSE(error, "it takes from 1 to %d imagined games, not '%s'", MOST_GAMES,
                         effort);
    /* The rival may know only its own role. */
    const char *base = rival_agent(question, scenario);
    if (base && search(question, scenario, (int)games, base, error) == PO_OK) return PO_OK;
    if (*game->host->stop) return PO_FAIL(error, "interrupted");
    return search(question, scenario, (int)games, NULL, error);
}
