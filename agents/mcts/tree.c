#include "agents/mcts/tree.h"

enum { MOST_LISTED = 128, FEWEST_SLOTS = 1024 };

void po_tree_release(po_tree *tree) {
    free(tree->nodes.at);
    free(tree->edges.at);
    free(tree->moves.at);
    free(tree->payoffs.at);
    free(tree->legal.at);
    free(tree->slots.at);
}

static uint32_t *slot_for(const po_tree *tree, uint64_t key) {
    for (size_t place = key;; place++) {
        uint32_t *slot = &tree->slots.at[place & (tree->slots.count - 1)];
        if (!*slot || tree->nodes.at[*slot - 1].key == key) return slot;
    }
}

/* `size` is a power of 2. */
static po_status rehash(po_tree *tree, size_t size, po_error *error) {
    tree->slots.count = 0;
    PO_MAKE_ROOM(tree->slots, size, error);
    tree->slots.count = size;
    memset(tree->slots.at, 0, size * sizeof *tree->slots.at);
    for (size_t node = 0; node < tree->nodes.count; node++)
        *slot_for(tree, tree->nodes.at[node].key) = (uint32_t)node + 1;
    return PO_OK;
}

po_status po_tree_clear(po_tree *tree, po_error *error) {
    tree->nodes.count = tree->edges.count = tree->moves.count = tree->payoffs.count = 0;
    return rehash(tree, FEWEST_SLOTS, error);
}

po_status po_tree_find(po_tree *tree, uint64_t key, po_tree_node **node, po_error *error) {
    if (2 * tree->nodes.count >= tree->slots.count)
        PO_TRY(rehash(tree, 4 * tree->slots.count, error));
    uint32_t *slot = slot_for(tree, key);
    if (!*slot) {
        PO_MAKE_ROOM(tree->nodes, 1, error);
        tree->nodes.at[tree->nodes.count++] = (po_tree_node){key};
        *slot = (uint32_t)tree->nodes.count;
    }
    *node = &tree->nodes.at[*slot - 1];
    return PO_OK;
}

/* Moves the node's edges to a new place with that much room. */
static po_status make_room(po_tree *tree, po_tree_node *node, int room, po_error *error) {
    const size_t kept = (size_t)node->count;
    PO_MAKE_ROOM(tree->edges, (size_t)room, error);
    PO_MAKE_ROOM(tree->moves, (size_t)room * tree->width, error);
    po_tree_edge *edges =
        memset(tree->edges.at + tree->edges.count, 0, (size_t)room * sizeof *edges);
    memcpy(edges, po_tree_edge_at(tree, node, 0), kept * sizeof *edges);
    memcpy(tree->moves.at + tree->moves.count, po_tree_move(tree, node, 0),
           kept * tree->width * sizeof *tree->moves.at);
    node->first = tree->edges.count;
    node->room = room;
    tree->edges.count += (size_t)room;
    tree->moves.count += (size_t)room * tree->width;
    return PO_OK;
}

po_status po_tree_expand(po_tree *tree, po_tree_node *node, const po_state *state,
                         po_error *error) {
    PO_TRY(po_state_legal_moves(state, MOST_LISTED, &tree->legal, error));
    const int count = (int)(tree->legal.count / tree->width);
    node->is_listed = count <= MOST_LISTED;
    if (!node->is_listed) return PO_OK;
    PO_TRY(make_room(tree, node, count, error));
    node->count = count;
    memcpy(po_tree_move(tree, node, 0), tree->legal.at, tree->legal.count * sizeof *tree->legal.at);
    return PO_OK;
}

int po_tree_edge_of(const po_tree *tree, const po_tree_node *node, const int32_t *move) {
    for (int number = 0; number < node->count; number++) {
        const int32_t *known = po_tree_move(tree, node, number);
        if (*known == *move && memcmp(known, move, tree->width * sizeof *move) == 0) return number;
    }
    return -1;
}

void po_tree_open(po_tree *tree, po_tree_node *node, int number) {
    po_tree_edge *closed = po_tree_edge_at(tree, node, number),
                 *next = po_tree_edge_at(tree, node, node->open);
    const po_tree_edge edge = *closed;
    *closed = *next;
    *next = edge;
    int32_t *from = po_tree_move(tree, node, number), *to = po_tree_move(tree, node, node->open++);
    for (size_t field = 0; field < tree->width; field++) {
        const int32_t value = from[field];
        from[field] = to[field];
        to[field] = value;
    }
}

po_status po_tree_add(po_tree *tree, po_tree_node *node, const int32_t *move, po_error *error) {
    if (node->count == node->room) PO_TRY(make_room(tree, node, 2 * node->room + 4, error));
    memcpy(po_tree_move(tree, node, node->count), move, tree->width * sizeof *move);
    node->open = ++node->count;
    return PO_OK;
}
