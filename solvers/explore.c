/* Tarjan's search for strongly connected components, without recursion. It keeps edges only until
 * their component is settled, so a game without repeats needs little more than its index. */
#include "solvers/explorer.h"

enum { BYTES_PER_POSITION = 32 };

/* A folded solution keeps the edges of every move, so memory runs out long before positions do. */
enum { BYTES_PER_FOLDED_POSITION = 400 };

/* Past either of these, the size of the whole is estimated before the search goes on. */
enum { UNCHECKED_STEPS = 3000000, UNCHECKED_BYTES = 16 << 20 };

#define LEAST_MEMORY UINT64_C(3000000000)

po_status po_refuse_endless(const po_enumeration *search, po_error *error) {
    return PO_REFUSE(error, "cannot %s %s: played this way, a game may never end, or all but never",
                     search->verb, search->scenario->game->name);
}

static po_status number_ending(po_explorer *own, const po_snapshot *end, uint32_t *target,
                               po_error *error) {
    po_graph *graph = own->graph;
    po_snapshot_outcomes(end, own->brancher->state, graph->ending_outcomes, graph->endings.width,
                         own->row);
    for (size_t i = 0; end->turn == PO_AT_LAP && i < graph->endings.width; i++)
        if (graph->ending_outcomes[i] == PO_OUTCOME_CAPPED) own->row[i] = 1;
    PO_TRY(po_row_set_add(&graph->endings, own->row, target, error));
    *target += PO_ENDING;
    return PO_OK;
}

static po_status number_gain(po_explorer *own, const po_snapshot *from, const po_snapshot *to,
                             uint32_t *gain, po_error *error) {
    po_graph *graph = own->graph;
    const bool any = graph->gains.width > 0 &&
                     po_snapshot_gains(from, to, own->brancher->state, graph->summed_outcomes,
                                       graph->gains.width, own->row);
    *gain = 0;
    return any ? po_row_set_add(&graph->gains, own->row, gain, error) : PO_OK;
}

static po_status number_position(po_explorer *own, const po_branch *branch, uint32_t *target,
                                 po_error *error) {
    po_graph *graph = own->graph;
    const bool with_past = own->brancher->with_past;
    PO_TRY(po_index_add(&graph->index, branch->key, target, error));
    if (*target < graph->nodes.count) {
        if (with_past && graph->nodes.at[*target].tag != (uint32_t)branch->past) {
            graph->pasts_differ = true;
            own->brancher->with_past = false;
        }
        return PO_OK;
    }
    graph->nodes.at[graph->nodes.count++] =
        (po_graph_node){.mark = PO_WAITING + (uint32_t)(own->snapshots.count / PO_SNAPSHOT_WORD),
                        .tag = with_past ? (uint32_t)branch->past : 0};
    return po_snapshot_copy(branch->to, &own->snapshots, error);
}

/* Neighbouring draws often come to the same, as when every low roll fails. */
static void add_edge(po_explorer *own, po_edge edge) {
    po_edge *next = own->edges.at + own->edges.count;
    if (own->edges.count > own->first_edge && next[-1].target == edge.target &&
        next[-1].gain == edge.gain) {
        next[-1].chance += edge.chance;
        return;
    }
    *next = edge;
    own->edges.count++;
}

static uint64_t memory_for(const po_enumeration *search) {
    const uint64_t memory = search->limits.most_positions * BYTES_PER_POSITION;
    return memory < LEAST_MEMORY ? LEAST_MEMORY : memory;
}

static uint64_t room_for_positions(const po_enumeration *search) {
    const uint64_t most = search->limits.most_positions,
                   folded = memory_for(search) / BYTES_PER_FOLDED_POSITION;
    return search->folded && search->free_seats && folded < most ? folded : most;
}

static po_status check_size(const po_explorer *own, po_error *error) {
    const po_graph *graph = own->graph;
    const uint64_t most = graph->search->limits.most_positions;
    const uint64_t memory = memory_for(graph->search);
    if (graph->nodes.count > most)
        return po_refuse_size(graph->search, error, "it has more than the limit of %llu positions",
                              (unsigned long long)most);
    size_t held = graph->bytes_held + own->edges.count * sizeof(po_edge) + own->snapshots.count +
                  (graph->endings.values.count + graph->gains.values.count) * sizeof(int32_t);
    if (held > memory || own->snapshots.count / PO_SNAPSHOT_WORD > PO_WAITING / 2)
        return po_refuse_size(graph->search, error,
                              "the ways between its positions take more than %.0f GB",
                              (double)memory / 1e9);
    return PO_OK;
}

static po_status take_branches(void *context, const po_snapshot *from, const po_branch *branches,
                               int count, po_error *error) {
    po_explorer *own = context;
    po_graph *graph = own->graph;
    PO_MAKE_ROOM(own->edges, 2 * (size_t)count, error);
    PO_MAKE_ROOM(graph->nodes, (size_t)count, error);
    /* Close together, so that their walks through the page tables overlap. */
    for (int i = 0; i < count; i++) po_index_prefetch(&graph->index, branches[i].key);
    for (const po_branch *branch = branches; branch < branches + count; branch++) {
        if (branch->move != own->move)
            own->edges.at[own->edges.count++] = (po_edge){PO_OPENS_MOVE, branch->move, 0};
        own->move = branch->move;
        po_edge edge = {.chance = branch->chance};
        PO_TRY(number_gain(own, from, branch->to, &edge.gain, error));
        PO_TRY(branch->to->turn == PO_AT_END ? number_ending(own, branch->to, &edge.target, error)
                                             : number_position(own, branch, &edge.target, error));
        add_edge(own, edge);
    }
    own->brancher->positions = graph->nodes.count;
    return check_size(own, error);
}

/* Only the first levels of a long game are sampled. Its other levels are taken to be like those,
 * and without repeats the path shows how many there are. */
static po_status check_estimate(po_explorer *own, po_error *error) {
    const po_enumeration *search = own->graph->search;
    const double most = (double)room_for_positions(search);
    size_t bytes = own->snapshots.count + own->graph->nodes.count * BYTES_PER_POSITION;
    if (own->brancher->steps < UNCHECKED_STEPS && bytes < UNCHECKED_BYTES && !own->size.levels)
        return PO_OK;
    if (!own->size.levels) PO_TRY(po_estimate_size(own->brancher, most, &own->size, error));
    double positions = own->size.positions;
    if (!own->size.to_the_end && !own->repeats && own->path.count > own->size.levels)
        positions *= (double)own->path.count / (double)own->size.levels;
    if (positions <= most) return PO_OK;
    return po_refuse_size(search, error,
                          "by a sample, it has more than the limit of %.0f positions", most);
}

static po_status note_lap(po_explorer *own, uint32_t node, const po_snapshot *position,
                          po_error *error) {
    po_graph *graph = own->graph;
    uint32_t capped;
    PO_TRY(number_ending(own, position, &capped, error));
    PO_MAKE_ROOM(graph->laps, 1, error);
    graph->laps.at[graph->laps.count++] = (po_lap_node){node, capped - PO_ENDING};
    return PO_OK;
}

static po_status expand(po_explorer *own, uint32_t node, po_vertex *vertex, po_error *error) {
    PO_TRY(check_estimate(own, error));
    const po_snapshot *position = po_waiting_snapshot(own, node);
    if (position->turn == PO_AT_LAP && own->graph->search->folded)
        PO_TRY(note_lap(own, node, position, error));
    own->move = PO_UNKNOWN;
    own->first_edge = own->edges.count;
    const int turn = position->turn;
    PO_TRY(po_branch_out(own->brancher, position, take_branches, own, error));
    *vertex = (po_vertex){node, turn, own->first_edge, own->edges.count};
    return PO_OK;
}

static po_status recall_edges(po_explorer *own, uint32_t node, po_vertex *vertex, po_error *error) {
    const po_vertex *found = &own->found.at[node];
    const size_t count = found->end_edge - found->first_edge;
    PO_MAKE_ROOM(own->edges, count, error);
    own->first_edge = own->edges.count;
    memcpy(own->edges.at + own->first_edge, own->found_edges.at + found->first_edge,
           count * sizeof(po_edge));
    own->edges.count += count;
    *vertex = (po_vertex){node, found->turn, own->first_edge, own->edges.count};
    return PO_OK;
}

static po_status enter(po_explorer *own, uint32_t node, po_error *error) {
    PO_MAKE_ROOM(own->path, 1, error);
    PO_MAKE_ROOM(own->open, 1, error);
    const uint32_t vertex = (uint32_t)own->open.count;
    const po_path_frame frame = {vertex, vertex, false, own->edges.count, own->snapshots.count};
    PO_TRY((own->found.count ? recall_edges : expand)(own, node, &own->open.at[vertex], error));
    own->graph->nodes.at[node].mark = (uint32_t)own->open.count++;
    own->path.at[own->path.count++] = frame;
    for (size_t edge = own->first_edge; edge < own->edges.count; edge++)
        if (own->edges.at[edge].target < PO_ENDING)
            __builtin_prefetch(&own->graph->nodes.at[own->edges.at[edge].target]);
    return PO_OK;
}

static po_status leave(po_explorer *own, po_error *error) {
    po_graph *graph = own->graph;
    const po_path_frame done = own->path.at[--own->path.count];
    own->snapshots.count = done.snapshots;
    if (done.lowest < done.vertex) {
        po_path_frame *parent = &own->path.at[own->path.count - 1];
        if (done.lowest < parent->lowest) parent->lowest = done.lowest;
        return PO_OK;
    }
    const size_t count = own->open.count - done.vertex;
    const po_component component = {own->open.at + done.vertex, count, own->edges.at,
                                    count > 1 || done.loops};
    PO_TRY(graph->settle(graph->context, graph, &component, error));
    for (size_t i = 0; i < count; i++)
        graph->nodes.at[component.vertices[i].node].mark = PO_SETTLED;
    own->open.count = done.vertex;
    own->edges.count = component.vertices[0].first_edge;
    return PO_OK;
}

/* The next position after the path's last that has yet to be entered, or PO_UNKNOWN. */
static uint32_t next_waiting(po_explorer *own) {
    po_path_frame *last = &own->path.at[own->path.count - 1];
    const size_t end = own->open.at[last->vertex].end_edge;
    while (last->next_edge < end) {
        uint32_t target = own->edges.at[last->next_edge++].target;
        uint32_t mark = target < PO_ENDING ? own->graph->nodes.at[target].mark : PO_SETTLED;
        if (mark == PO_SETTLED) continue;
        if (mark >= PO_WAITING) return target;
        last->loops = own->repeats = true;
        if (mark < last->lowest) last->lowest = mark;
    }
    return PO_UNKNOWN;
}

static po_status explore(po_explorer *own, po_error *error) {
    po_graph *graph = own->graph;
    own->row = g_new0(int32_t, graph->endings.width + graph->gains.width + 1);
    PO_TRY(po_brancher_create(graph->search, &own->brancher, error));
    own->brancher->with_past = graph->check_pasts;

    uint32_t first;
    PO_TRY(po_row_set_add(&graph->gains, own->row, &first, error));
    PO_TRY(po_index_add(&graph->index, (po_fingerprint){1, 0}, &first, error));
    PO_TRY(po_brancher_start(own->brancher, &own->snapshots, error));
    PO_MAKE_ROOM(graph->nodes, 1, error);
    graph->nodes.at[graph->nodes.count++] = (po_graph_node){.mark = PO_WAITING};
    if (po_replays_history(graph->search->scenario)) PO_TRY(po_explore_breadth(own, expand, error));
    PO_TRY(enter(own, first, error));
    while (own->path.count > 0) {
        uint32_t next = next_waiting(own);
        PO_TRY(next == PO_UNKNOWN ? leave(own, error) : enter(own, next, error));
    }
    graph->moves = own->brancher->moves;
    own->brancher->moves = (po_row_set){0};
    return PO_OK;
}

po_status po_graph_explore(po_graph *graph, const po_enumeration *search, po_error *error) {
    if (search->limits.most_positions > PO_MOST_POSITIONS)
        return PO_REFUSE(error, "the limit of positions can be at most %llu",
                         (unsigned long long)PO_MOST_POSITIONS);
    po_explorer own = {.graph = graph};
    graph->search = search;
    po_status status = explore(&own, error);
    graph->search = NULL;
    graph->context = NULL;
    po_brancher_free(own.brancher);
    free(own.path.at);
    free(own.open.at);
    free(own.edges.at);
    free(own.found.at);
    free(own.found_edges.at);
    free(own.snapshots.at);
    g_free(own.row);
    return status;
}

void po_graph_release(po_graph *graph) {
    po_row_set_release(&graph->endings);
    po_row_set_release(&graph->gains);
    po_row_set_release(&graph->moves);
    po_index_release(&graph->index);
    free(graph->nodes.at);
    free(graph->laps.at);
}
