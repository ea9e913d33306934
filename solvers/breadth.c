/* Finds the positions of a game that replays its history. Breadth first, each is reached by a short
 * history. And chance can flow along as the graph grows, which tells where an endless tail, as of
 * an exploding die, has become negligible. */
#include "solvers/explorer.h"

#include <float.h>
#include <math.h>

/* Less is not passed on. A solution must know each position that its evaluation will meet. */
#define NEGLIGIBLE 1e-18
#define NEGLIGIBLE_TO_SOLVE 1e-22

/* Chance that goes round for this many sweeps may never drain, so it no longer decides. */
enum { MOST_IDLE_SWEEPS = 2000 };
/* A finite game is better followed to its end, so the search takes this much more. */
enum { SPARE_POSITIONS = 100, SPARE_PART = 8 };
enum { LEAST_COMPACTED = 1 << 20 };

/* A node's value is the chance that it has yet to pass on. Each choice of a free seat gets all. */
typedef struct {
    po_explorer *explorer;
    po_expand *expand_node;
    size_t expanded, first_waiting;
    size_t spent_bytes; /* of the snapshots */
} spreader;

static bool is_waiting(const po_explorer *explorer, size_t node) {
    return explorer->graph->nodes.at[node].mark != PO_SETTLED;
}

static bool is_choice(const po_explorer *explorer, int turn) {
    return turn >= 0 && explorer->graph->search->free_seats >> turn & 1;
}

/* Snapshots lie in the order of their nodes. */
static void drop_spent_snapshots(spreader *own) {
    po_explorer *explorer = own->explorer;
    po_graph *graph = explorer->graph;
    size_t kept = 0;
    while (own->first_waiting < graph->nodes.count && !is_waiting(explorer, own->first_waiting))
        own->first_waiting++;
    for (size_t node = own->first_waiting; node < graph->nodes.count; node++) {
        if (!is_waiting(explorer, node)) continue;
        const po_snapshot *snapshot = po_waiting_snapshot(explorer, node);
        const size_t size = snapshot->size;
        memmove(explorer->snapshots.at + kept, snapshot, size);
        graph->nodes.at[node].mark = PO_WAITING + (uint32_t)(kept / PO_SNAPSHOT_WORD);
        kept += size;
    }
    explorer->snapshots.count = kept;
    own->spent_bytes = 0;
}

static po_status list_new_nodes(po_explorer *explorer, po_error *error) {
    const size_t count = explorer->graph->nodes.count;
    PO_MAKE_ROOM(explorer->found, count - explorer->found.count, error);
    while (explorer->found.count < count)
        explorer->found.at[explorer->found.count++] = (po_vertex){.turn = PO_AT_LAP};
    return PO_OK;
}

static po_status expand(spreader *own, size_t node, po_error *error) {
    po_explorer *explorer = own->explorer;
    PO_TRY(list_new_nodes(explorer, error));
    own->spent_bytes += po_waiting_snapshot(explorer, node)->size;
    PO_TRY(own->expand_node(explorer, (uint32_t)node, &explorer->found.at[node], error));
    explorer->graph->nodes.at[node].mark = PO_SETTLED;
    own->expanded++;
    if (own->spent_bytes > LEAST_COMPACTED + explorer->snapshots.count / 2)
        drop_spent_snapshots(own);
    return PO_OK;
}

static void pass_on(const po_explorer *explorer, size_t node, double chance) {
    po_graph_node *nodes = explorer->graph->nodes.at;
    const po_vertex *vertex = &explorer->found.at[node];
    nodes[node].value = 0;
    for (size_t i = vertex->first_edge; i < vertex->end_edge; i++) {
        const po_edge *edge = &explorer->edges.at[i];
        if (edge->target < PO_ENDING) nodes[edge->target].value += chance * edge->chance;
    }
}

/* Passes on each chance from `least` up. */
static po_status sweep(spreader *own, double least, bool *has_moved, po_error *error) {
    po_explorer *explorer = own->explorer;
    po_graph *graph = explorer->graph;
    *has_moved = false;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        const bool waits = is_waiting(explorer, node);
        double chance = graph->nodes.at[node].value;
        if (is_choice(explorer, waits ? po_waiting_snapshot(explorer, node)->turn
                                      : explorer->found.at[node].turn))
            chance = waits;
        if (chance < least) continue;
        if (waits) PO_TRY(expand(own, node, error));
        pass_on(explorer, node, chance);
        *has_moved = true;
    }
    return po_enumeration_report(graph->search, graph->nodes.count, error);
}

static po_status follow_chance(spreader *own, po_error *error) {
    po_graph *graph = own->explorer->graph;
    const double least = graph->search->free_seats ? NEGLIGIBLE_TO_SOLVE : NEGLIGIBLE;
    graph->nodes.at[0].value = 1;
    bool has_moved = true;
    for (int idle = 0; has_moved && own->expanded < graph->nodes.count;) {
        const size_t before = own->expanded;
        PO_TRY(sweep(own, idle < MOST_IDLE_SWEEPS ? least : 0, &has_moved, error));
        idle = own->expanded > before ? 0 : idle + 1;
    }
    return PO_OK;
}

/* A script need not be right this far out, where a metric may leave its range. */
static void follow_unlikely(spreader *own) {
    const po_graph *graph = own->explorer->graph;
    const size_t most = own->expanded + own->expanded / SPARE_PART + SPARE_POSITIONS;
    po_error ignored;
    for (size_t node = 0; node < graph->nodes.count && own->expanded < most; node++)
        if (is_waiting(own->explorer, node) && expand(own, node, &ignored) != PO_OK) return;
}

po_status po_explore_breadth(po_explorer *explorer, po_expand *expand_node, po_error *error) {
    po_graph *graph = explorer->graph;
    spreader own = {explorer, expand_node};
    PO_TRY(follow_chance(&own, error));
    follow_unlikely(&own);
    PO_TRY(list_new_nodes(explorer, error));
    double left = DBL_MIN;
    for (po_graph_node *node = graph->nodes.at; node < graph->nodes.at + graph->nodes.count;
         node++) {
        left += node->value;
        *node = (po_graph_node){.mark = PO_WAITING};
    }
    graph->cut = own.expanded < graph->nodes.count ? left : 0;
    explorer->found_edges = explorer->edges;
    explorer->edges = (po_edge_list){0};
    explorer->snapshots.count = 0;
    return PO_OK;
}
