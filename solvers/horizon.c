#include "solvers/horizon.h"

#include <math.h>

/* One more lap never changes the values by more than the last one did, which bounds what all the
 * laps that are left out could still change. */
#define MOST_DRIFT 1e-12

static double worth_of(const po_horizon *horizon, const po_vertex *vertex, unsigned keeping) {
    const po_node *nodes = horizon->graph->nodes.at;
    const unsigned seat = vertex->due >= 0 ? 1U << vertex->due : 0;
    const double sense = horizon->minimizing & seat ? -1 : 1;
    const po_edge *edge = horizon->course->edges.at + vertex->first_edge;
    const po_edge *end = horizon->course->edges.at + vertex->end_edge;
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
    const po_vertex *vertices = horizon->course->vertices.at;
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
    double *earlier = calloc(graph->laps.count + 1, sizeof *earlier);
    if (!earlier) return PO_FAIL(error, "out of memory");
    for (size_t i = 0; i < graph->laps.count; i++)
        earlier[i] = horizon->ending_worths[graph->laps.at[i].capped];
    po_status status = PO_OK;
    for (int left = horizon->search->scenario->schema.lap_limit; status == PO_OK && left-- > 0;) {
        for (size_t i = 0; i < graph->laps.count; i++)
            graph->nodes.at[graph->laps.at[i].node].value = earlier[i];
        if (work_back_a_lap(horizon, keeping, earlier) * left <= MOST_DRIFT) break;
        status = po_search_report(horizon->search, graph->nodes.count, error);
    }
    free(earlier);
    return status;
}
