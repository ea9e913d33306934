/* Counting by comparison: for a few distinct values it beats a scalar histogram many times over. */
#include "engine/kernels/parts.h"

#if PO_LANES == 1

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    (void)vectors;
    const po_lane *who = request->who, *move = request->move, *seats = request->seats;
    if (*who) counts[(seats ? (size_t)*seats * request->seat_stride : 0) + (size_t)*move]++;
}

#else

typedef int8_t bytes __attribute__((vector_size(PO_WIDE_BYTES)));

/* Packs the moves into bytes, in no order. Lanes that do not count become -1, which is no option.
 */
PO_INLINE int pack_moves(const po_wide *move, const po_mask *who, int vectors, bytes *packed) {
    enum { PER_LANE = PO_LANE_BITS / 8 };
    int count = 0, v = 0;
    for (; v + PER_LANE <= vectors; v += PER_LANE) {
        po_wide lanes = {0};
#pragma GCC unroll 4
        for (int i = 0; i < PER_LANE; i++) lanes |= ((move[v + i] + 1) & who[v + i]) << (8 * i);
        packed[count++] = (bytes)lanes - 1;
    }
    for (; v < vectors; v++) packed[count++] = (bytes)((move[v] + 1) & who[v]) - 1;
    return count;
}

PO_INLINE void count_options(const bytes *packed, int count, int options, uint64_t *counts) {
    for (int option = 0; option < options; option += 2) {
        const bytes first = (bytes){0} + (int8_t)option, second = first + 1;
        bytes firsts = {0}, seconds = {0};
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            firsts -= (bytes)(packed[i] == first);
            seconds -= (bytes)(packed[i] == second);
        }
        counts[option] += (uint64_t)po_sum_bytes((po_wide)firsts);
        if (option + 1 < options) counts[option + 1] += (uint64_t)po_sum_bytes((po_wide)seconds);
    }
}

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    const po_mask *who = request->who;
    const po_wide *seats = request->seats;
    bytes packed[PO_VECTORS], packed_seats[PO_VECTORS], of_seat[PO_VECTORS];
    int count = pack_moves(request->move, who, vectors, packed);
    if (!seats) {
        count_options(packed, count, request->options, counts);
        return;
    }
    pack_moves(seats, who, vectors, packed_seats);
    for (int seat = 0; seat < request->seat_count; seat++) {
        for (int i = 0; i < count; i++)
            of_seat[i] = packed[i] | (bytes)(packed_seats[i] != (int8_t)seat);
        count_options(of_seat, count, request->options,
                      counts + (size_t)seat * request->seat_stride);
    }
}

#endif

int count_values(const void *column, int vectors, const int32_t *values, int count, int *counts) {
    const po_wide *lanes = column;
    int total = 0;
    for (int i = 0; i < count; i++) {
        const po_wide value = po_all(values[i] == INT32_MIN ? PO_MISSING : values[i]);
        po_wide equal = {0};
#pragma GCC unroll 8
        for (long v = 0; v < vectors; v++) equal -= lanes[v] == value;
        counts[i] = po_sum_bytes(equal);
        total += counts[i];
    }
    return total;
}

void code_owners(const void *owners, const void *winners, int vectors, void *codes) {
    for (int v = 0; v < vectors; v++) {
        po_wide own = ((const po_wide *)owners)[v], won = ((const po_wide *)winners)[v];
        ((po_wide *)codes)[v] = po_bit_count(own) << (int)PO_OWNERS_SHIFT |
                                po_bit_count(own & won) << (int)PO_WINNING_OWNERS_SHIFT |
                                (po_bit_count(won) & (own != 0)) << (int)PO_JOINT_WINNERS_SHIFT;
    }
}
