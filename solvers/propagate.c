/* Probability starts at the first position and is passed along the edges, through one component
 * after another. Where positions repeat it goes round until a negligible part is left. */
#include "solvers/graph.h"

/* Less than this part of a probability is not followed further. */
#define NEGLIGIBLE 1e-16

static inline void add_to(po_kahan_sum *total, double term) {
    double corrected = term - total->error, sum = total->sum + corrected;
    total->error = (sum - total->sum) - corrected;
    total->sum = sum;
}

/* Passes a probability along the edges of a position. */
static inline void pass_along(po_flow *flow, double amount, const po_edge *edge, size_t count) {
    po_graph_node *nodes = flow->graph.nodes.at;
    for (const po_edge *last = edge + count; edge < last; edge++) {
        const double part = amount * edge->chance;
        if (edge->gain) add_to(flow->gain_counts + edge->gain, part);
        if (edge->target < PO_ENDING)
            nodes[edge->target].value += part;
        else
            add_to(flow->ending_chances + (edge->target - PO_ENDING), part);
    }
}

/* The start gets all the probability. */
static po_status begin_totals(po_flow *flow, po_error *error) {
    flow->ending_chances =
        calloc((size_t)flow->graph.endings.index.count + 1, sizeof(po_kahan_sum));
    flow->gain_counts = calloc((size_t)flow->graph.gains.index.count, sizeof(po_kahan_sum));
    if (!flow->ending_chances || !flow->gain_counts) return PO_FAIL(error, "out of memory");
    flow->graph.nodes.at[0].value = 1;
    return PO_OK;
}

/* A folded graph is passed through lap by lap. That puts the count of laps back into the endings,
 * and caps what is left at the limit. */
typedef struct {
    po_flow *flow;
    const po_enumeration *search;
    po_lap_graph lap_graph;
    double *waiting; /* between laps */
    int32_t *row;
    po_row_set *endings; /* with the count of laps */
    PO_LIST(po_kahan_sum) chances;
} lap_pass;

/* Returns the chance that is left waiting for the next lap. */
static double run_lap(lap_pass *own) {
    po_graph *graph = &own->flow->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const po_vertex *from = &own->lap_graph.vertices.at[i];
        double *held =
            i < graph->laps.count ? &own->waiting[i] : &graph->nodes.at[from->node].value;
        const double amount = *held;
        if (amount == 0) continue;
        *held = 0;
        pass_along(own->flow, amount, own->lap_graph.edges.at + from->first_edge,
                   from->end_edge - from->first_edge);
    }
    double left = 0;
    for (size_t i = 0; i < graph->laps.count; i++) {
        left += own->waiting[i] = graph->nodes.at[graph->laps.at[i].node].value;
        graph->nodes.at[graph->laps.at[i].node].value = 0;
    }
    return left;
}

static po_status collect_endings(lap_pass *own, int lap, po_error *error) {
    const po_schema *schema = &own->search->scenario->schema;
    const po_row_set *uncounted = &own->flow->graph.endings;
    for (size_t ending = 0; ending < uncounted->index.count; ending++) {
        po_kahan_sum *chance = &own->flow->ending_chances[ending];
        if (chance->sum == 0) continue;
        memcpy(own->row, po_row_set_at(uncounted, ending), uncounted->width * sizeof *own->row);
        for (int outcome = PO_FIRST_METRIC; outcome < schema->outcome_count; outcome++)
            if (schema->outcomes[outcome].metric.column == schema->lap_column)
                own->row[outcome] = lap;
        uint32_t number;
        PO_TRY(po_row_set_add(own->endings, own->row, &number, error));
        PO_MAKE_ROOM(own->chances, 1, error);
        if (number == own->chances.count) own->chances.at[own->chances.count++] = (po_kahan_sum){0};
        own->chances.at[number].sum += chance->sum;
        *chance = (po_kahan_sum){0};
    }
    return PO_OK;
}

static po_status run_laps(lap_pass *own, po_error *error) {
    const po_graph *graph = &own->flow->graph;
    const int limit = own->search->scenario->schema.lap_limit;
    double left = 1;
    for (int lap = 1; lap <= limit && left > NEGLIGIBLE; lap++) {
        left = run_lap(own);
        for (size_t i = 0; lap == limit && i < graph->laps.count; i++)
            add_to(own->flow->ending_chances + graph->laps.at[i].capped, own->waiting[i]);
        PO_TRY(collect_endings(own, lap, error));
        PO_TRY(po_enumeration_report(own->search, graph->nodes.count, error));
    }
    return PO_OK;
}

static po_status follow_laps(lap_pass *own, po_error *error) {
    po_flow *flow = own->flow;
    po_graph *graph = &flow->graph;
    PO_TRY(po_lap_graph_explore(&own->lap_graph, graph, own->search, error));
    po_index_release(&graph->index);
    flow->repeats = own->lap_graph.repeats;
    own->waiting = calloc(graph->laps.count + 1, sizeof *own->waiting);
    own->row = g_new0(int32_t, graph->endings.width);
    if (!own->waiting) return PO_FAIL(error, "out of memory");
    PO_TRY(begin_totals(flow, error));
    return run_laps(own, error);
}

static po_status propagate_by_laps(po_flow *flow, const po_enumeration *search, po_error *error) {
    po_row_set endings = {.width = flow->graph.endings.width};
    lap_pass own = {.flow = flow, .search = search, .endings = &endings};
    po_status status = follow_laps(&own, error);
    po_row_set_release(&flow->graph.endings);
    flow->graph.endings = endings;
    free(flow->ending_chances);
    flow->ending_chances = own.chances.at;
    po_lap_graph_release(&own.lap_graph);
    free(own.waiting);
    g_free(own.row);
    return status;
}

typedef struct {
    uint32_t node;
    uint32_t edge_count : 30;
    uint32_t opens_component : 1, repeats : 1;
} compact_vertex;

/* The whole graph, with the start last. */
typedef struct {
    po_flow *flow;
    const po_enumeration *search;
    PO_LIST(compact_vertex) vertices;
    PO_LIST(po_edge) edges;
    uint64_t sweeps;
} whole_graph;

static po_status keep_component(void *context, po_graph *graph, const po_component *component,
                                po_error *error) {
    whole_graph *own = context;
    const po_vertex *first = component->vertices, *last = first + component->count - 1;
    const size_t edges = last->end_edge - first->first_edge;
    PO_MAKE_ROOM(own->vertices, component->count, error);
    PO_MAKE_ROOM(own->edges, edges, error);
    memcpy(own->edges.at + own->edges.count, component->edges + first->first_edge,
           edges * sizeof(po_edge));
    own->edges.count += edges;
    for (const po_vertex *vertex = first; vertex <= last; vertex++)
        own->vertices.at[own->vertices.count++] =
            (compact_vertex){vertex->node, (vertex->end_edge - vertex->first_edge) & 0x3FFFFFFF,
                             vertex == first, component->repeats};
    own->flow->repeats |= component->repeats;
    graph->bytes_held = own->edges.count * sizeof(po_edge);
    return PO_OK;
}

static void sweep_once(po_flow *flow, const compact_vertex *first, const compact_vertex *end,
                       const po_edge *edge) {
    po_graph_node *nodes = flow->graph.nodes.at;
    for (const compact_vertex *at = first; at < end; edge += at++->edge_count) {
        const double amount = nodes[at->node].value;
        nodes[at->node].value = 0;
        pass_along(flow, amount, edge, at->edge_count);
    }
}

static double amount_in(const po_flow *flow, const compact_vertex *first,
                        const compact_vertex *end) {
    double amount = 0;
    for (const compact_vertex *at = first; at < end; at++)
        amount += flow->graph.nodes.at[at->node].value;
    return amount;
}

static po_status propagate_component(whole_graph *own, const compact_vertex *first,
                                     const compact_vertex *end, const po_edge *edges,
                                     po_error *error) {
    const double entered = amount_in(own->flow, first, end);
    for (int sweep = 0; sweep < PO_MOST_SWEEPS; sweep++) {
        sweep_once(own->flow, first, end, edges);
        if (++own->sweeps % 4096 == 0 || end - first > 4096)
            PO_TRY(po_enumeration_report(own->search, own->vertices.count, error));
        if (!first->repeats) return PO_OK;
        double left = amount_in(own->flow, first, end);
        if (left <= NEGLIGIBLE * entered || left < 1e-200) return PO_OK;
        /* Chance that has had time to go all round, and has not left, never will. */
        if (sweep > 100 && sweep > end - first && left > (1 - 1e-9) * entered) break;
    }
    return po_refuse_endless(own->search, error);
}

static po_status propagate_components(whole_graph *own, po_error *error) {
    po_flow *flow = own->flow;
    PO_TRY(begin_totals(flow, error));
    const po_edge *edges = own->edges.at + own->edges.count;
    for (const compact_vertex *end = own->vertices.at + own->vertices.count;
         end > own->vertices.at;) {
        const compact_vertex *first = end;
        do edges -= (--first)->edge_count;
        while (!first->opens_component);
        PO_TRY(propagate_component(own, first, end, edges, error));
        end = first;
    }
    return PO_OK;
}

po_status po_propagate(po_flow *flow, const po_enumeration *search, po_error *error) {
    const po_schema *schema = &search->scenario->schema;
    const size_t count = (size_t)schema->outcome_count;
    flow->outcomes = g_new(int, 2 * count);
    whole_graph own = {.flow = flow, .search = search};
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
    if (search->folded) return propagate_by_laps(flow, search, error);
    po_status status = po_graph_explore(graph, search, error);
    po_index_release(&graph->index);
    if (status == PO_OK) status = propagate_components(&own, error);
    free(own.vertices.at);
    free(own.edges.at);
    return status;
}

void po_flow_release(po_flow *flow) {
    po_graph_release(&flow->graph);
    g_free(flow->outcomes);
    free(flow->ending_chances);
    free(flow->gain_counts);
}
