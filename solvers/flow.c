/* Chance is poured in at the start and runs along the edges, through one component after another.
 * Where positions repeat it goes round until all but a trace has left. */
#include "solvers/flow.h"

#include "solvers/laps.h"
#include "solvers/pour.h"
#include <string.h>

typedef struct {
    uint32_t node;
    uint32_t edge_count : 30;
    uint32_t opens_component : 1, repeats : 1;
} station;

/* The whole graph, with the start last. */
typedef struct {
    po_flow *flow;
    const po_search *search;
    PO_LIST(station) stations;
    PO_LIST(po_edge) edges;
    uint64_t poured;
} network;

static po_status keep_component(void *context, po_graph *graph, const po_component *component,
                                po_error *error) {
    network *own = context;
    const po_vertex *first = component->vertices, *last = first + component->count - 1;
    const size_t edges = last->end_edge - first->first_edge;
    PO_MAKE_ROOM(own->stations, component->count, error);
    PO_MAKE_ROOM(own->edges, edges, error);
    memcpy(own->edges.at + own->edges.count, component->edges + first->first_edge,
           edges * sizeof(po_edge));
    own->edges.count += edges;
    for (const po_vertex *vertex = first; vertex <= last; vertex++)
        own->stations.at[own->stations.count++] =
            (station){vertex->node, (vertex->end_edge - vertex->first_edge) & 0x3FFFFFFF,
                      vertex == first, component->repeats};
    own->flow->repeats |= component->repeats;
    graph->bytes_held = own->edges.count * sizeof(po_edge);
    return PO_OK;
}

static void pour(po_flow *flow, const station *first, const station *end, const po_edge *edge) {
    po_node *nodes = flow->graph.nodes.at;
    for (const station *at = first; at < end; edge += at++->edge_count) {
        const double amount = nodes[at->node].value;
        nodes[at->node].value = 0;
        po_pour(flow, amount, edge, at->edge_count);
    }
}

static double amount_in(const po_flow *flow, const station *first, const station *end) {
    double amount = 0;
    for (const station *at = first; at < end; at++) amount += flow->graph.nodes.at[at->node].value;
    return amount;
}

static po_status drain(network *own, const station *first, const station *end, const po_edge *edges,
                       po_error *error) {
    const double entered = amount_in(own->flow, first, end);
    for (int sweep = 0; sweep < PO_MOST_SWEEPS; sweep++) {
        pour(own->flow, first, end, edges);
        if (++own->poured % 4096 == 0 || end - first > 4096)
            PO_TRY(po_search_report(own->search, own->stations.count, error));
        if (!first->repeats) return PO_OK;
        double left = amount_in(own->flow, first, end);
        if (left <= PO_TRACE * entered || left < 1e-200) return PO_OK;
        /* Chance that has had time to go all round, and has not left, never will. */
        if (sweep > 100 && sweep > end - first && left > (1 - 1e-9) * entered) break;
    }
    return po_refuse_endless(own->search, error);
}

static po_status run_through(network *own, po_error *error) {
    po_flow *flow = own->flow;
    PO_TRY(po_pour_begin(flow, error));
    const po_edge *edges = own->edges.at + own->edges.count;
    for (const station *end = own->stations.at + own->stations.count; end > own->stations.at;) {
        const station *first = end;
        do edges -= (--first)->edge_count;
        while (!first->opens_component);
        PO_TRY(drain(own, first, end, edges, error));
        end = first;
    }
    po_pour_end(flow);
    return PO_OK;
}

po_status po_flow_follow(po_flow *flow, const po_search *search, po_error *error) {
    const po_schema *schema = &search->scenario->schema;
    const size_t count = (size_t)schema->outcome_count;
    flow->outcomes = calloc(2 * count, sizeof *flow->outcomes);
    if (!flow->outcomes) return PO_FAIL(error, "out of memory");
    network own = {.flow = flow, .search = search};
    po_graph *graph = &flow->graph;
    *graph = (po_graph){.settle = keep_component,
                        .context = &own,
                        .ending_outcomes = flow->outcomes,
                        .summed_outcomes = flow->outcomes + count,
                        .endings.width = count};
    for (int outcome = 0; outcome < schema->outcome_count; outcome++) {
        flow->outcomes[outcome] = outcome;
        if (po_detail_keeps(search->scenario, search->detail, outcome)) continue;
        graph->check_pasts = true;
        if (schema->outcomes[outcome].metric.additive)
            flow->outcomes[count + graph->gains.width++] = outcome;
    }
    if (search->folded) return po_flow_by_laps(flow, search, error);
    po_status status = po_graph_explore(graph, search, error);
    graph->context = NULL;
    po_index_release(&graph->index);
    if (status == PO_OK) status = run_through(&own, error);
    free(own.stations.at);
    free(own.edges.at);
    return status;
}

void po_flow_release(po_flow *flow) {
    po_graph_release(&flow->graph);
    free(flow->outcomes);
    free(flow->ending_chances);
    free(flow->gain_counts);
}
