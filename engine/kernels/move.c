/* Picking lanes out of columns, a piece at a time. */
#include "engine/kernels/parts.h"
#include <playout/wide/across.h>
#include <string.h>

#ifndef PO_CROSSES_LANES
enum { PO_PIECE_LANES = 8 };
#endif

enum { STRIDE = PO_LANES > PO_PIECE_LANES ? PO_LANES : PO_PIECE_LANES };

/* list_group lists the set ones among the lowest GROUP bits, and returns how many. It may write
 * GROUP numbers. */
#ifdef PO_LISTS_SIXTEEN
enum { GROUP = 16 };

PO_INLINE size_t list_group(uint64_t bits, size_t first, uint16_t *list) {
    po_list_sixteen((uint16_t)bits, (int)first, list);
    return (size_t)__builtin_popcount((uint16_t)bits);
}
#else
enum { GROUP = 4 };

PO_INLINE size_t list_group(uint64_t bits, size_t first, uint16_t *list) {
    static const uint16_t places[16][GROUP] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t place_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    uint64_t four;
    memcpy(&four, places[bits & 15], sizeof four);
    four += first * 0x0001000100010001;
    memcpy(list, &four, sizeof four);
    return place_counts[bits & 15];
}
#endif

/* Lists the lanes from `first` on that `bits` marks, after the `count` before them. */
PO_INLINE size_t list_stride(uint64_t bits, size_t first, size_t count, po_selection *selection) {
#pragma GCC unroll 8
    for (size_t at = 0; at < STRIDE; at += GROUP, bits >>= GROUP) {
        if (at % PO_PIECE_LANES == 0)
            selection->before_piece[first / PO_PIECE_LANES + at / PO_PIECE_LANES] = (uint16_t)count;
        count += list_group(bits, first + at, selection->lanes + count);
    }
    return count;
}

PO_INLINE uint64_t bits_of(const po_mask *masks, size_t first, size_t lanes) {
    uint64_t bits = 0;
    for (size_t at = 0; at < lanes; at += PO_LANES)
        bits |= (uint64_t)po_mask_bits(masks[(first + at) / PO_LANES]) << at;
    return bits;
}

void select_lanes(const void *masks, bool wanted, int lanes, po_selection *selection) {
    const uint64_t flip = wanted ? 0 : UINT64_MAX;
    const size_t rest = (size_t)lanes % STRIDE, whole = (size_t)lanes - rest;
    size_t count = 0;
    for (size_t first = 0; first < whole; first += STRIDE)
        count = list_stride(bits_of(masks, first, STRIDE) ^ flip, first, count, selection);
    if (rest)
        count = list_stride((bits_of(masks, whole, rest) ^ flip) & ((1ULL << rest) - 1), whole,
                            count, selection);
    selection->count = (int)count;
    selection->of = lanes;
    selection->masks = masks;
    selection->wanted = wanted;
}

#ifdef PO_CROSSES_LANES

enum { AT_ONCE = 4 };

/* Each piece is stored whole, and the next one overwrites what it did not need. */
PO_INLINE void gather_pieces(const po_piece *orders, const uint16_t *places, long first, int pieces,
                             const po_piece *const *source, po_lane *const *target, int columns) {
    po_piece order[AT_ONCE];
    long place[AT_ONCE];
    for (int i = 0; i < pieces; i++) order[i] = orders[first + i], place[i] = places[first + i];
#pragma GCC unroll 4
    for (int c = 0; c < columns; c++) {
        po_piece chosen[AT_ONCE];
#pragma GCC unroll 4
        for (int i = 0; i < pieces; i++)
            chosen[i] = po_piece_rearrange(source[c][first + i], order[i]);
#pragma GCC unroll 4
        for (int i = 0; i < pieces; i++) memcpy(target[c] + place[i], &chosen[i], sizeof *chosen);
    }
}

/* Stores are quicker if several in a row go to one cache line. */
PO_INLINE void gather_columns(const po_selection *selection, const po_piece *orders, long pieces,
                              const po_piece *const *source, po_lane *const *target, int columns) {
    long i = 0;
    for (; i + AT_ONCE <= pieces; i += AT_ONCE)
        gather_pieces(orders, selection->before_piece, i, AT_ONCE, source, target, columns);
    for (; i < pieces; i++)
        gather_pieces(orders, selection->before_piece, i, 1, source, target, columns);
}

typedef enum { VARIED, SAME_WHERE_CHOSEN, SAME_THROUGHOUT } sameness;

/* Most columns vary, which a first few vectors show. */
PO_INLINE sameness compare_lanes(const po_wide *column, po_wide value, const po_mask *chosen,
                                 long vectors) {
    enum { FIRST_FEW = 4 };
    po_wide anywhere = {0}, where_chosen = {0};
    long v = 0;
    for (; v < vectors && v < FIRST_FEW; v++) {
        anywhere |= column[v] ^ value;
        where_chosen |= (column[v] ^ value) & chosen[v];
    }
    if (po_any(where_chosen)) return VARIED;
    if (!po_any(anywhere)) {
#pragma GCC unroll 8
        for (long w = v; w < vectors; w++) anywhere |= column[w] ^ value;
        if (!po_any(anywhere)) return SAME_THROUGHOUT;
    }
#pragma GCC unroll 8
    for (; v < vectors; v++) where_chosen |= (column[v] ^ value) & chosen[v];
    return po_any(where_chosen) ? VARIED : SAME_WHERE_CHOSEN;
}

PO_INLINE void fill(po_lane *target, po_wide value, long lanes) {
    memcpy(target, &value, sizeof value);
    const long aligned = PO_LANES - (long)((uintptr_t)target % sizeof value / sizeof *target);
#pragma GCC unroll 4
    for (long at = aligned; at < lanes; at += PO_LANES) memcpy(target + at, &value, sizeof value);
}

/* Several columns at once share the reading of each piece's order and place. Many have one value in
 * all the chosen lanes, as for things that nobody owns or results that are not yet known, and that
 * is much cheaper to recognize than to rearrange. */
void gather(const po_selection *selection, const void *const *from, void *const *to, int first,
            int columns) {
    if (selection->count == 0) return;
    const long vectors = (selection->of + PO_LANES - 1) / PO_LANES;
    po_column chosen;
    const po_mask *masks = selection->masks, flip = po_when(!selection->wanted);
    const long last = vectors - 1;
    for (long v = 0; v < last; v++) chosen[v] = masks[v] ^ flip;
    chosen[last] = (masks[last] ^ flip) & lanes_before(last, selection->of);
    const long pieces = (selection->of + PO_PIECE_LANES - 1) / PO_PIECE_LANES;
    po_piece orders[PO_MAX_LANES / PO_PIECE_LANES];
    for (long i = 0; i < pieces; i++)
        orders[i] = po_piece_order(selection->lanes + selection->before_piece[i]);
    const po_piece *sources[AT_ONCE];
    po_lane *targets[AT_ONCE];
    int waiting = 0;
    for (int c = 0; c < columns; c++) {
        po_lane *target = (po_lane *)to[c] + first;
        const po_wide value = po_all(((const po_lane *)from[c])[selection->lanes[0]]);
        const sameness found = compare_lanes(from[c], value, chosen, vectors);
        if (found != VARIED) {
            if (found != SAME_THROUGHOUT || target != from[c])
                fill(target, value, selection->count);
            continue;
        }
        sources[waiting] = from[c];
        targets[waiting] = target;
        if (++waiting < AT_ONCE) continue;
        gather_columns(selection, orders, pieces, sources, targets, AT_ONCE);
        waiting = 0;
    }
    for (int c = 0; c < waiting; c++)
        gather_columns(selection, orders, pieces, sources + c, targets + c, 1);
}

#else

void gather(const po_selection *selection, const void *const *from, void *const *to, int first,
            int columns) {
    for (int column = 0; column < columns; column++) {
        const po_lane *source = from[column];
        po_lane *target = (po_lane *)to[column] + first;
        for (int i = 0; i < selection->count; i++) target[i] = source[selection->lanes[i]];
    }
}

#endif

void clear_from(int lane, int vectors, void *const *columns, int count) {
    const po_mask kept = lanes_before(lane / PO_LANES, lane);
    /* A zero that the compiler cannot see keeps it from calling memset, which is slow to start. */
    const po_wide zero = po_when(lane < 0);
    for (int i = 0; i < count && lane < vectors * PO_LANES; i++) {
        po_wide *column = columns[i];
#pragma GCC unroll 4
        for (long v = lane / PO_LANES + 1; v < vectors; v++) column[v] = zero;
        column[lane / PO_LANES] &= kept;
    }
}
