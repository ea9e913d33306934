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

PO_INLINE size_t list_group(uint64_t bits, int first, uint16_t *list) {
    po_list_sixteen((uint16_t)bits, first, list);
    return (size_t)__builtin_popcount((uint16_t)bits);
}
#else
enum { GROUP = 4 };

PO_INLINE size_t list_group(uint64_t bits, int first, uint16_t *list) {
    static const uint16_t places[16][GROUP] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t place_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    uint64_t four;
    memcpy(&four, places[bits & 15], sizeof four);
    four += (uint64_t)first * 0x0001000100010001;
    memcpy(list, &four, sizeof four);
    return place_counts[bits & 15];
}
#endif

void select_lanes(const void *masks, bool wanted, int lanes, po_selection *selection) {
    size_t count = 0;
    for (int first = 0; first < lanes; first += STRIDE) {
        uint64_t bits = 0;
        for (int at = 0; at < STRIDE && first + at < lanes; at += PO_LANES)
            bits |= (uint64_t)po_mask_bits(((const po_mask *)masks)[(first + at) / PO_LANES] ^
                                           po_when(!wanted))
                    << at;
        if (lanes - first < STRIDE) bits &= (1ULL << (lanes - first)) - 1;
#pragma GCC unroll 8
        for (int at = 0; at < STRIDE; at += GROUP, bits >>= GROUP) {
            if (at % PO_PIECE_LANES == 0)
                selection->before_piece[(first + at) / PO_PIECE_LANES] = (uint16_t)count;
            count += list_group(bits, first + at, selection->lanes + count);
        }
    }
    selection->count = (int)count;
    selection->of = lanes;
}

#ifdef PO_CROSSES_LANES

enum { AT_ONCE = 4 };

/* Each piece is stored whole, and the next one overwrites what it did not need. */
PO_INLINE void gather_columns(const po_selection *selection, const po_piece *orders, long pieces,
                              const void *const *from, void *const *to, int first, int columns) {
    const po_piece *source[AT_ONCE];
    po_lane *target[AT_ONCE];
    for (int c = 0; c < columns; c++) {
        source[c] = from[c];
        target[c] = (po_lane *)to[c] + first;
    }
#pragma GCC unroll 2
    for (long i = 0; i < pieces; i++) {
        const po_piece order = orders[i];
        const long place = selection->before_piece[i];
#pragma GCC unroll 4
        for (int c = 0; c < columns; c++) {
            const po_piece chosen = po_piece_rearrange(source[c][i], order);
            memcpy(target[c] + place, &chosen, sizeof chosen);
        }
    }
}

/* Several columns at once share the reading of each piece's order and place. */
void gather(const po_selection *selection, const void *const *from, void *const *to, int first,
            int columns) {
    const long pieces = (selection->of + PO_PIECE_LANES - 1) / PO_PIECE_LANES;
    po_piece orders[PO_MAX_LANES / PO_PIECE_LANES];
    for (long i = 0; i < pieces; i++)
        orders[i] = po_piece_order(selection->lanes + selection->before_piece[i]);
    int c = 0;
    for (; c + AT_ONCE <= columns; c += AT_ONCE)
        gather_columns(selection, orders, pieces, from + c, to + c, first, AT_ONCE);
    for (; c < columns; c++) gather_columns(selection, orders, pieces, from + c, to + c, first, 1);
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
