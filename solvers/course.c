#include "solvers/course.h"

#include <string.h>

/* Until they are put in order, the vertices lie by node. */
static po_status keep_component(void *context, po_graph *graph, const po_component *component,
                                po_error *error) {
    po_course *course = context;
    PO_MAKE_ROOM(course->vertices, graph->nodes.count, error);
    for (size_t i = 0; i < component->count; i++) {
        const po_vertex *vertex = &component->vertices[i];
        const size_t first = course->edges.count, count = vertex->end_edge - vertex->first_edge;
        PO_MAKE_ROOM(course->edges, count, error);
        memcpy(course->edges.at + first, component->edges + vertex->first_edge,
               count * sizeof(po_edge));
        course->edges.count += count;
        course->vertices.at[vertex->node] =
            (po_vertex){vertex->node, vertex->due, first, first + count};
    }
    course->repeats |= component->repeats;
    graph->bytes_held = 2 * course->edges.count * sizeof(po_edge);
    return PO_OK;
}

/* Kahn (1962), with the edges into positions between laps cut. A node's tag counts its edges from
 * vertices that have yet to be placed. The edges move too, so that a lap reads them in order. */
static void put_in_order(po_course *course, const po_course *found, po_graph *graph) {
    po_node *nodes = graph->nodes.at;
    for (size_t node = 0; node < graph->nodes.count; node++) nodes[node].tag = 0;
    for (size_t i = 0; i < found->edges.count; i++)
        if (found->edges.at[i].target < PO_ENDING) nodes[found->edges.at[i].target].tag++;
    for (size_t i = 0; i < graph->laps.count; i++) {
        course->vertices.at[course->vertices.count++] = found->vertices.at[graph->laps.at[i].node];
        nodes[graph->laps.at[i].node].tag = 0;
    }
    course->vertices.at[course->vertices.count++] = found->vertices.at[0];
    for (size_t i = 0; i < course->vertices.count; i++) {
        po_vertex *vertex = &course->vertices.at[i];
        const po_edge *edge = found->edges.at + vertex->first_edge;
        vertex->first_edge = course->edges.count;
        for (; edge < found->edges.at + vertex->end_edge; edge++) {
            course->edges.at[course->edges.count++] = *edge;
            if (edge->target < PO_ENDING && nodes[edge->target].tag > 0 &&
                --nodes[edge->target].tag == 0)
                course->vertices.at[course->vertices.count++] = found->vertices.at[edge->target];
        }
        vertex->end_edge = course->edges.count;
    }
}

static po_status lay_out(po_course *course, const po_course *found, po_graph *graph,
                         po_error *error) {
    PO_MAKE_ROOM(course->vertices, graph->nodes.count, error);
    PO_MAKE_ROOM(course->edges, found->edges.count, error);
    course->repeats = found->repeats;
    put_in_order(course, found, graph);
    if (course->vertices.count == graph->nodes.count) return PO_OK;
    return PO_REFUSE(error, "positions repeat within a lap");
}

po_status po_course_explore(po_course *course, po_graph *graph, const po_search *search,
                            po_error *error) {
    po_course found = {0};
    graph->settle = keep_component;
    graph->context = &found;
    po_status status = po_graph_explore(graph, search, error);
    graph->context = NULL;
    if (status == PO_OK) status = lay_out(course, &found, graph, error);
    po_course_release(&found);
    return status;
}

void po_course_release(po_course *course) {
    free(course->vertices.at);
    free(course->edges.at);
}
