#include "solvers/laps.h"

#include "solvers/course.h"
#include "solvers/pour.h"
#include <string.h>

typedef struct {
    po_flow *flow;
    const po_search *search;
    po_course course;
    double *waiting; /* between laps */
    int32_t *row;
    po_rows *endings; /* with the count of laps */
    PO_LIST(double) chances;
} runner;

/* Returns the chance that is left waiting for the next lap. */
static double run_lap(runner *own) {
    po_graph *graph = &own->flow->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const po_vertex *from = &own->course.vertices.at[i];
        double *held =
            i < graph->laps.count ? &own->waiting[i] : &graph->nodes.at[from->node].value;
        const double amount = *held;
        if (amount == 0) continue;
        *held = 0;
        po_pour(own->flow, amount, own->course.edges.at + from->first_edge,
                from->end_edge - from->first_edge);
    }
    double left = 0;
    for (size_t i = 0; i < graph->laps.count; i++) {
        left += own->waiting[i] = graph->nodes.at[graph->laps.at[i].node].value;
        graph->nodes.at[graph->laps.at[i].node].value = 0;
    }
    return left;
}

static po_status collect_endings(runner *own, int lap, po_error *error) {
    const po_schema *schema = &own->search->scenario->schema;
    const po_rows *uncounted = &own->flow->graph.endings;
    for (size_t ending = 0; ending < uncounted->index.count; ending++) {
        double *chance = own->flow->ending_chances + 2 * ending;
        if (*chance == 0) continue;
        memcpy(own->row, po_rows_at(uncounted, ending), uncounted->width * sizeof *own->row);
        for (int outcome = PO_FIRST_METRIC; outcome < schema->outcome_count; outcome++)
            if (schema->outcomes[outcome].metric.column == schema->lap_column)
                own->row[outcome] = lap;
        uint32_t number;
        PO_TRY(po_rows_add(own->endings, own->row, &number, error));
        PO_MAKE_ROOM(own->chances, 1, error);
        if (number == own->chances.count) own->chances.at[own->chances.count++] = 0;
        own->chances.at[number] += *chance;
        chance[0] = chance[1] = 0;
    }
    return PO_OK;
}

static po_status run_laps(runner *own, po_error *error) {
    const po_graph *graph = &own->flow->graph;
    const int limit = own->search->scenario->schema.lap_limit;
    double left = 1;
    for (int lap = 1; lap <= limit && left > PO_TRACE; lap++) {
        left = run_lap(own);
        for (size_t i = 0; lap == limit && i < graph->laps.count; i++)
            po_add_to(own->flow->ending_chances + 2 * (size_t)graph->laps.at[i].capped,
                      own->waiting[i]);
        PO_TRY(collect_endings(own, lap, error));
        PO_TRY(po_search_report(own->search, graph->nodes.count, error));
    }
    return PO_OK;
}

static po_status follow(runner *own, po_error *error) {
    po_flow *flow = own->flow;
    po_graph *graph = &flow->graph;
    PO_TRY(po_course_explore(&own->course, graph, own->search, error));
    po_index_release(&graph->index);
    flow->repeats = own->course.repeats;
    own->waiting = calloc(graph->laps.count + 1, sizeof *own->waiting);
    own->row = calloc(graph->endings.width, sizeof *own->row);
    if (!own->waiting || !own->row) return PO_FAIL(error, "out of memory");
    PO_TRY(po_pour_begin(flow, error));
    PO_TRY(run_laps(own, error));
    po_pour_end(flow);
    return PO_OK;
}

po_status po_flow_by_laps(po_flow *flow, const po_search *search, po_error *error) {
    po_rows endings = {.width = flow->graph.endings.width};
    runner own = {.flow = flow, .search = search, .endings = &endings};
    po_status status = follow(&own, error);
    po_rows_release(&flow->graph.endings);
    flow->graph.endings = endings;
    free(flow->ending_chances);
    flow->ending_chances = own.chances.at;
    po_course_release(&own.course);
    free(own.waiting);
    free(own.row);
    return status;
}
