/* UCT (Kocsis and Szepesvári, 2006), in which each seat plays for its own payoff. Where something
 * is hidden, each seat has a tree of its own over what it has seen and done (Cowling, Powley and
 * Whitehouse, 2012). Moves join a node one by one as its visits grow (Couëtoux and others, 2011),
 * and values that are certain pass up the tree (Winands, Björnsson and Saito, 2008). */
#include "agents/mcts/search.h"

#include "agents/mcts/tree.h"
#include "engine/state/guided.h"
#include <math.h>

enum { ROOT = 0, MOST_SAMPLED = 512 };

/* A node has 1 + sqrt(visits * this) open edges. Dice and redraws spread the visits over many
 * nodes, where trying every move would only make the seats play worse than the base agent. */
#define WIDE_BREADTH 4.0
#define NARROW_BREADTH 0.125

typedef struct {
    size_t node;
    int seat;
    int edge;        /* -1 where the base agent moved */
    int better_edge; /* an exact one, or -1 */
} step;

typedef struct {
    double total, squares;
    double deviation;
} payoff_sums;

struct po_mcts_search {
    po_guide guide; /* first */
    const po_mcts_plan *plan;
    const po_layout *layout;
    po_guided_games *games;
    po_tree tree;
    int32_t *variation;

    /* One search. */
    int seat, played;
    uint64_t seed;
    payoff_sums payoffs[PO_MAX_SEATS];

    /* One imagined game. */
    int root_edge; /* -1 if it is still to be chosen */
    PO_LIST(step) path;
    uint64_t recall[PO_MAX_SEATS]; /* with nothing hidden, all share the first */
    unsigned seats_off_tree;
};

static double mean_of(const po_tree_edge *edge) {
    return edge->is_exact ? edge->exact : edge->total / edge->visits;
}

/* In standard errors, how much the base agent's liking for a move counts. */
static double trust_in(const po_tree_node *node, const po_tree_edge *edge) {
    return node->proposals ? (double)edge->proposals / node->proposals : 0;
}

/* Within 0.06 of the logarithm, and the same on every machine. */
static double rough_log(int number) {
    const int power = 31 - __builtin_clz((unsigned)number);
    return M_LN2 * (power - 1 + (double)number / (1 << power));
}

/* The edge's value, with so many standard errors added. */
static double bound_of(const po_tree_node *node, const po_tree_edge *edge, double deviation,
                       double errors) {
    if (edge->is_exact) return edge->exact;
    return mean_of(edge) + deviation * (errors + trust_in(node, edge)) / sqrt(edge->visits);
}

static bool is_best_possible(const po_mcts_search *search, double payoff) {
    return search->plan->goal.outcome == PO_OUTCOME_WINNERS &&
           (payoff == 1 || (payoff > 0 && search->layout->contest == PO_TOGETHER));
}

/* The edge that is known to be best, or -1. */
static int solution_of(const po_mcts_search *search, const po_tree_node *node) {
    const po_tree_edge *edges = po_tree_edge_at(&search->tree, node, 0);
    int best = -1, known = 0;
    for (int number = 0; number < node->open; number++) {
        if (!edges[number].is_exact) continue;
        known++;
        if (best < 0 || edges[number].exact > edges[best].exact) best = number;
    }
    const bool is_settled = best >= 0 && ((node->is_listed && known == node->count) ||
                                          is_best_possible(search, edges[best].exact));
    return is_settled ? best : -1;
}

/* The open edge with the highest upper bound, among the exact ones or among the others; or -1. */
static int highest_edge(const po_mcts_search *search, const po_tree_node *node, int seat,
                        bool is_exact, double *highest) {
    const po_tree_edge *edges = po_tree_edge_at(&search->tree, node, 0);
    const double errors = search->plan->exploration * sqrt(rough_log(node->visits + 1));
    int best = -1;
    *highest = -INFINITY;
    for (int number = 0; number < node->open; number++) {
        if (edges[number].is_exact != is_exact) continue;
        const double bound =
            edges[number].visits
                ? bound_of(node, &edges[number], search->payoffs[seat].deviation, errors)
                : INFINITY;
        if (bound > *highest) *highest = bound, best = number;
    }
    return best;
}

/* A move whose value is exact teaches nothing more. So where it looks best, the game tries another,
 * and the nodes above are told the exact value. */
static step select_step(const po_mcts_search *search, const po_tree_node *node, int seat) {
    double bound, exact_value = -INFINITY;
    const int edge = highest_edge(search, node, seat, false, &bound),
              exact = node->has_exact ? highest_edge(search, node, seat, true, &exact_value) : -1;
    return (step){(size_t)(node - search->tree.nodes.at), seat, edge < 0 ? exact : edge,
                  exact_value > bound ? exact : -1};
}

/* The value less three standard errors, so that a few lucky games do not decide. */
static double safe_value(const po_mcts_search *search, const po_tree_node *node, int number,
                         int seat) {
    const po_tree_edge *edge = po_tree_edge_at(&search->tree, node, number);
    return edge->visits ? bound_of(node, edge, search->payoffs[seat].deviation, -3) : -INFINITY;
}

static int best_so_far(const po_mcts_search *search, const po_tree_node *node, int seat) {
    int best = 0;
    double highest = -INFINITY;
    for (int number = 0; number < node->open; number++) {
        const double value = safe_value(search, node, number, seat);
        if (value >= highest) highest = value, best = number;
    }
    return best;
}

static bool needs_another_edge(const po_tree *tree, const po_tree_node *node, double breadth) {
    if (node->open == (node->is_listed ? node->count : MOST_SAMPLED)) return false;
    if ((double)node->open * node->open <= breadth * node->visits) return true;
    for (int number = 0; number < node->open; number++)
        if (!po_tree_edge_at(tree, node, number)->is_exact) return false;
    return true;
}

/* Of too many moves, a third are the base agent's, and the rest are changes of the best so far. */
static po_status sample_edge(po_mcts_search *search, po_tree_node *node, const po_guided_turn *turn,
                             bool is_proposal_new, uint64_t random, po_error *error) {
    po_tree *tree = &search->tree;
    if (is_proposal_new && node->open % 3 == 0) return po_tree_add(tree, node, turn->move, error);
    memcpy(search->variation, po_tree_move(tree, node, best_so_far(search, node, turn->state.turn)),
           tree->width * sizeof *search->variation);
    po_state_vary_move(&turn->state, random, search->variation);
    if (po_tree_edge_of(tree, node, search->variation) >= 0) return PO_OK;
    return po_tree_add(tree, node, search->variation, error);
}

/* Counts the base agent's move, and opens another edge if one is due. A game that compiled code
 * hands back comes here again, and must find the node as it left it. */
static po_status widen(po_mcts_search *search, po_tree_node *node, const po_guided_turn *turn,
                       po_error *error) {
    po_tree *tree = &search->tree;
    if (node->proposals && node->latest_game == search->played) return PO_OK;
    node->latest_game = search->played;
    if (!node->count) PO_TRY(po_tree_expand(tree, node, &turn->state, error));
    const int proposed = po_tree_edge_of(tree, node, turn->move);
    node->proposals++;
    if (proposed >= 0) po_tree_edge_at(tree, node, proposed)->proposals++;
    const double breadth = turn->is_certain || turn->is_root ? WIDE_BREADTH : NARROW_BREADTH;
    /* What the base agent does itself is no worse than the base agent. */
    const bool is_due = proposed >= node->open && !turn->is_root && !turn->is_certain;
    if (!is_due && !needs_another_edge(tree, node, breadth)) return PO_OK;
    const uint64_t random =
        po_mix(search->seed + (uint64_t)search->played * 64 + search->path.count);
    if (!node->is_listed) return sample_edge(search, node, turn, proposed < 0, random, error);
    if (proposed >= node->open)
        po_tree_open(tree, node, proposed);
    else
        po_tree_open(tree, node, node->open + (int)(random % (uint64_t)(node->count - node->open)));
    return PO_OK;
}

static po_status follow_tree(po_guide *guide, const po_guided_turn *turn, po_error *error) {
    po_mcts_search *search = (po_mcts_search *)guide;
    po_tree *tree = &search->tree;
    const int seat = turn->state.turn;
    if (search->seats_off_tree >> seat & 1) return PO_OK;
    uint64_t *recall = &search->recall[search->layout->hidden ? seat : 0];
    po_tree_node *node = &tree->nodes.at[ROOT];
    if (!turn->is_root)
        PO_TRY(po_tree_find(tree, po_mix(*recall + (uint64_t)seat + 1) ^ turn->view, &node, error));
    step taken = {(size_t)(node - tree->nodes.at), seat, -1, -1};
    if (turn->is_root || node->visits > 0) {
        PO_TRY(widen(search, node, turn, error));
        if (turn->is_root && search->root_edge >= 0)
            taken.edge = search->root_edge;
        else
            taken = select_step(search, node, seat);
        memcpy(turn->move, po_tree_move(tree, node, taken.edge), tree->width * sizeof *turn->move);
        *recall = po_mix(node->key + (uint64_t)taken.edge + 1);
    } else {
        search->seats_off_tree |= 1U << seat;
        guide->is_done = seat == search->seat || !search->layout->hidden;
    }
    PO_MAKE_ROOM(search->path, 1, error);
    search->path.at[search->path.count++] = taken;
    return PO_OK;
}

static void begin_game(po_guide *guide) {
    po_mcts_search *search = (po_mcts_search *)guide;
    search->path.count = search->seats_off_tree = 0;
    memset(search->recall, 0, sizeof search->recall);
}

static po_status back_up(po_mcts_search *search, const po_guided_result *result, po_error *error) {
    po_tree *tree = &search->tree;
    const size_t seats = (size_t)search->layout->seats;
    PO_MAKE_ROOM(tree->payoffs, search->path.count * seats, error);
    const double *payoffs = result->payoffs;
    bool is_exact = result->is_certain;
    for (size_t depth = search->path.count; depth-- > 0;) {
        const step *taken = &search->path.at[depth];
        po_tree_node *node = &tree->nodes.at[taken->node];
        node->visits++;
        if (taken->edge < 0) continue;
        po_tree_edge *edge = po_tree_edge_at(tree, node, taken->edge);
        edge->visits++;
        edge->total += payoffs[taken->seat];
        if (is_exact && !edge->is_exact) {
            node->has_exact = edge->is_exact = true;
            edge->exact = payoffs[taken->seat];
            edge->payoffs = tree->payoffs.count;
            memcpy(tree->payoffs.at + edge->payoffs, payoffs, seats * sizeof *payoffs);
            tree->payoffs.count += seats;
        }
        const int solution = is_exact ? solution_of(search, node) : -1,
                  told = solution >= 0 ? solution : taken->better_edge;
        is_exact = solution >= 0;
        if (told >= 0) payoffs = tree->payoffs.at + po_tree_edge_at(tree, node, told)->payoffs;
    }
    return PO_OK;
}

/* While all payoffs are equal any deviation will do, and spreads the visits evenly. */
static void count_payoffs(po_mcts_search *search, const po_guided_result *result) {
    const double games = ++search->played;
    for (int seat = 0; seat < search->layout->seats; seat++) {
        payoff_sums *sums = &search->payoffs[seat];
        const double payoff = result->payoffs[seat],
                     before = payoff - sums->total / MAX(games - 1, 1);
        sums->total += payoff;
        sums->squares += before * (payoff - sums->total / games);
        sums->deviation = sums->squares > 0 ? sqrt(sums->squares / games) : 1;
    }
}

/* A game that no rival wins counts as a tie of all, or a seat would as soon lose as draw. */
static void share_draw(const po_mcts_search *search, po_guided_result *result) {
    const int seats = search->layout->seats;
    if (search->plan->goal.outcome != PO_OUTCOME_WINNERS || search->layout->contest != PO_RIVALS ||
        seats == 1)
        return;
    for (int seat = 0; seat < seats; seat++)
        if (result->payoffs[seat] > 0) return;
    for (int seat = 0; seat < seats; seat++) result->payoffs[seat] = 1.0 / seats;
}

/* Each of the root's moves meets the same redraws and dice in the same order, so that their
 * differences are less noisy than their values. */
static po_status play_game(po_mcts_search *search, po_error *error) {
    const po_tree_node *root = &search->tree.nodes.at[ROOT];
    search->root_edge = root->open ? select_step(search, root, search->seat).edge : -1;
    const po_tree_edge *edge =
        root->open ? po_tree_edge_at(&search->tree, root, search->root_edge) : NULL;
    const int number = edge ? edge->visits : 0;
    if (edge && edge->is_exact) search->root_edge = -1; /* all are, so a new one is due */
    po_guided_result result;
    PO_TRY(po_guided_play(search->games, (uint64_t)number, &search->guide, &result, error));
    share_draw(search, &result);
    PO_TRY(back_up(search, &result, error));
    count_payoffs(search, &result);
    return PO_OK;
}

typedef struct {
    int edge;
    double bound, mean;
} ranked_edge;

/* Of moves that are equal in best play, it prefers the one at which the others erred most. */
static int compare_edges(const void *first, const void *second) {
    const ranked_edge *a = first, *b = second;
    if (a->bound != b->bound) return a->bound > b->bound ? -1 : 1;
    if (a->mean != b->mean) return a->mean > b->mean ? -1 : 1;
    return a->edge - b->edge;
}

static void rank_moves(const po_mcts_search *search, po_mcts_move **moves, int *count) {
    const po_tree *tree = &search->tree;
    const po_tree_node *root = &tree->nodes.at[ROOT];
    const int solution = solution_of(search, root);
    g_autofree ranked_edge *ranked = g_new(ranked_edge, (size_t)root->open);
    size_t tried = 0;
    for (int number = 0; number < root->open; number++) {
        const po_tree_edge *edge = po_tree_edge_at(tree, root, number);
        if (!edge->visits) continue;
        const double bound = safe_value(search, root, number, search->seat);
        /* No doubt about a move makes it worse than a certain loss, or better than a certain win.
         */
        const bool is_lost = edge->is_exact && edge->exact == 0 &&
                             search->plan->goal.outcome == PO_OUTCOME_WINNERS,
                   is_beaten = solution >= 0 && !edge->is_exact;
        ranked[tried++] = (ranked_edge){number, is_lost || is_beaten ? -INFINITY : bound,
                                        edge->total / edge->visits};
    }
    qsort(ranked, tried, sizeof *ranked, compare_edges);
    const size_t size = tree->width * sizeof(int32_t);
    *count = (int)tried;
    *moves = g_malloc(tried * (sizeof **moves + size));
    for (size_t i = 0; i < tried; i++) {
        const po_tree_edge *edge = po_tree_edge_at(tree, root, ranked[i].edge);
        const int32_t *move = memcpy((char *)(*moves + tried) + i * size,
                                     po_tree_move(tree, root, ranked[i].edge), size);
        (*moves)[i] = (po_mcts_move){move, edge->visits, mean_of(edge), edge->is_exact};
    }
}

po_status po_mcts_search_run(po_mcts_search *search, const po_state *state, uint64_t seed,
                             po_mcts_move **moves, int *count, po_error *error) {
    po_tree_node *root;
    PO_TRY(po_guided_begin(search->games, state, seed, error));
    PO_TRY(po_tree_clear(&search->tree, error));
    PO_TRY(po_tree_find(&search->tree, 0, &root, error));
    search->seat = state->turn;
    search->seed = seed;
    search->played = 0;
    memset(search->payoffs, 0, sizeof search->payoffs);
    do PO_TRY(play_game(search, error));
    while (search->played < search->plan->effort &&
           solution_of(search, &search->tree.nodes.at[ROOT]) < 0);
    rank_moves(search, moves, count);
    return PO_OK;
}

po_status po_mcts_search_create(const po_mcts_plan *plan, po_mcts_search **search,
                                po_error *error) {
    const po_schema *schema = &plan->base->scenario->schema;
    *search = g_new(po_mcts_search, 1);
    **search = (po_mcts_search){.guide = {begin_game, follow_tree},
                                .plan = plan,
                                .layout = &schema->layout,
                                .tree.width = po_move_width(schema),
                                .variation = g_new(int32_t, po_move_width(schema))};
    return po_guided_create(plan->base, plan->goal, &(*search)->games, error);
}

void po_mcts_search_free(po_mcts_search *search) {
    if (!search) return;
    po_guided_free(search->games);
    po_tree_release(&search->tree);
    free(search->path.at);
    g_free(search->variation);
    g_free(search);
}
