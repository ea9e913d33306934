/* Games whose positions were merged across laps: sorting their graph, and finding best play when
 * only so many laps are left. */
#include "solvers/graph.h"

#include <math.h>

/* Until they are put in order, the vertices lie by node. */
static po_status keep_component(void *context, po_graph *graph, const po_component *component,
                                po_error *error) {
    po_lap_graph *lap_graph = context;
    PO_MAKE_ROOM(lap_graph->vertices, graph->nodes.count, error);
    for (size_t i = 0; i < component->count; i++) {
        const po_vertex *vertex = &component->vertices[i];
        const size_t first = lap_graph->edges.count, count = vertex->end_edge - vertex->first_edge;
        PO_MAKE_ROOM(lap_graph->edges, count, error);
        memcpy(lap_graph->edges.at + first, component->edges + vertex->first_edge,
               count * sizeof(po_edge));
        lap_graph->edges.count += count;
        lap_graph->vertices.at[vertex->node] =
            (po_vertex){vertex->node, vertex->turn, first, first + count};
    }
    lap_graph->repeats |= component->repeats;
    graph->bytes_held = 2 * lap_graph->edges.count * sizeof(po_edge);
    return PO_OK;
}

/* Kahn (1962), with the edges into positions between laps cut. A node's tag counts its edges from
 * vertices that have yet to be placed. The edges move too, so that a lap reads them in order. */
static void put_in_order(po_lap_graph *lap_graph, const po_lap_graph *found, po_graph *graph) {
    po_graph_node *nodes = graph->nodes.at;
    for (size_t node = 0; node < graph->nodes.count; node++) nodes[node].tag = 0;
    for (size_t i = 0; i < found->edges.count; i++)
        if (found->edges.at[i].target < PO_ENDING) nodes[found->edges.at[i].target].tag++;
    for (size_t i = 0; i < graph->laps.count; i++) {
        lap_graph->vertices.at[lap_graph->vertices.count++] =
            found->vertices.at[graph->laps.at[i].node];
        nodes[graph->laps.at[i].node].tag = 0;
    }
    lap_graph->vertices.at[lap_graph->vertices.count++] = found->vertices.at[0];
    for (size_t i = 0; i < lap_graph->vertices.count; i++) {
        po_vertex *vertex = &lap_graph->vertices.at[i];
        const po_edge *edge = found->edges.at + vertex->first_edge;
        vertex->first_edge = lap_graph->edges.count;
        for (; edge < found->edges.at + vertex->end_edge; edge++) {
            lap_graph->edges.at[lap_graph->edges.count++] = *edge;
            if (edge->target < PO_ENDING && nodes[edge->target].tag > 0 &&
                --nodes[edge->target].tag == 0)
                lap_graph->vertices.at[lap_graph->vertices.count++] =
                    found->vertices.at[edge->target];
        }
        vertex->end_edge = lap_graph->edges.count;
    }
}

po_status po_lap_graph_explore(po_lap_graph *lap_graph, po_graph *graph,
                               const po_enumeration *search, po_error *error) {
    g_auto(po_lap_graph) found = {0};
    graph->settle = keep_component;
    graph->context = &found;
    PO_TRY(po_graph_explore(graph, search, error));
    PO_MAKE_ROOM(lap_graph->vertices, graph->nodes.count, error);
    PO_MAKE_ROOM(lap_graph->edges, found.edges.count, error);
    lap_graph->repeats = found.repeats;
    put_in_order(lap_graph, &found, graph);
    if (lap_graph->vertices.count == graph->nodes.count) return PO_OK;
    return PO_REFUSE(error, "positions repeat within a lap");
}

void po_lap_graph_release(po_lap_graph *lap_graph) {
    free(lap_graph->vertices.at);
    free(lap_graph->edges.at);
}

/* One more lap never changes the values by more than the last one did, which bounds what all the
 * laps that are left out could still change. */
#define MOST_DRIFT 1e-12

static double worth_of(const po_horizon *horizon, const po_vertex *vertex, unsigned keeping) {
    const po_graph_node *nodes = horizon->graph->nodes.at;
    const unsigned seat = vertex->turn >= 0 ? 1U << vertex->turn : 0;
    const double sense = horizon->minimizing & seat ? -1 : 1;
    const po_edge *edge = horizon->lap_graph->edges.at + vertex->first_edge;
    const po_edge *end = horizon->lap_graph->edges.at + vertex->end_edge;
    double best = -INFINITY;
    while (edge < end) {
        const uint32_t move = edge->target == PO_OPENS_MOVE ? edge++->gain : PO_UNKNOWN;
        double worth = 0;
        for (; edge < end && edge->target != PO_OPENS_MOVE; edge++)
            worth += edge->chance * (edge->target < PO_ENDING
                                         ? nodes[edge->target].value
                                         : horizon->ending_worths[edge->target - PO_ENDING]);
        if (keeping & seat && move == nodes[vertex->node].tag) return worth;
        best = sense * worth > best ? sense * worth : best;
    }
    return sense * best;
}

/* Positions between laps keep their values, and their new ones go to `earlier`. Returns the
 * greatest difference of the two. */
static double work_back_a_lap(const po_horizon *horizon, unsigned keeping, double *earlier) {
    const po_graph *graph = horizon->graph;
    const po_vertex *vertices = horizon->lap_graph->vertices.at;
    for (size_t i = graph->nodes.count; i-- > graph->laps.count;)
        graph->nodes.at[vertices[i].node].value = worth_of(horizon, &vertices[i], keeping);
    double change = 0;
    for (size_t i = 0; i < graph->laps.count; i++) {
        earlier[i] = worth_of(horizon, &vertices[i], keeping);
        change = fmax(change, fabs(earlier[i] - graph->nodes.at[vertices[i].node].value));
    }
    return change;
}

po_status po_horizon_work_back(const po_horizon *horizon, unsigned keeping, po_error *error) {
    const po_graph *graph = horizon->graph;
    g_autofree double *earlier = g_try_new0(double, graph->laps.count + 1);
    if (!earlier) return PO_FAIL(error, "out of memory");
    for (size_t i = 0; i < graph->laps.count; i++)
        earlier[i] = horizon->ending_worths[graph->laps.at[i].capped];
    for (int left = horizon->search->scenario->schema.lap_limit; left-- > 0;) {
        for (size_t i = 0; i < graph->laps.count; i++)
            graph->nodes.at[graph->laps.at[i].node].value = earlier[i];
        if (work_back_a_lap(horizon, keeping, earlier) * left <= MOST_DRIFT) break;
        PO_TRY(po_enumeration_report(horizon->search, graph->nodes.count, error));
    }
    return PO_OK;
}
