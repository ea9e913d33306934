#include "engine/kernels/bytes.h"
#include "engine/kernels/parts.h"

#if PO_LANES == 1

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    (void)vectors;
    const po_lane *who = request->who, *move = request->move, *seats = request->seats;
    if (*who) counts[(seats ? (size_t)*seats * request->seat_stride : 0) + (size_t)*move]++;
}

#else

/* Packs values below 128 into bytes, in no order, and returns how many vectors they fill. Lanes
 * outside `who` become -1. */
PO_INLINE int pack(const po_wide *values, const po_mask *who, int vectors, bytes *packed) {
    int count = 0;
    long v = 0;
#pragma GCC unroll 8
    for (; v + BYTES_PER_LANE <= vectors; v += BYTES_PER_LANE) {
        po_wide lanes = values[v] | ~who[v];
#pragma GCC unroll 4
        for (int i = 1; i < BYTES_PER_LANE; i++)
            lanes = with_byte(lanes, values[v + i] | ~who[v + i], i);
        packed[count++] = (bytes)lanes;
    }
    for (v = vectors - vectors % BYTES_PER_LANE; v < vectors; v++)
        packed[count++] = (bytes)(values[v] | ~who[v] | ~0xFF);
    return count;
}

PO_INLINE void add_four(uint64_t four, int first, int options, uint64_t *counts) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        if (first + i < options) counts[first + i] += four >> 16 * i & 0xFFFF;
}

/* The last seat gets what the others leave, and options that nobody chose are passed over. */
static __attribute__((noinline)) void count_by_seat(const po_choice_count *request, int vectors,
                                                    uint64_t *counts) {
    bytes moves[PO_VECTORS], seats[PO_VECTORS], of_seat[PO_VECTORS];
    const int count = pack(request->move, request->who, vectors, moves), options = request->options;
    pack(request->seats, request->who, vectors, seats);
    uint64_t left[WINDOW / 4] = {0};
    for (int first = 0; first < options; first += 4)
        left[first / 4] = count_four(moves, count, first, options);
    for (int seat = 0; seat < request->seat_count; seat++, counts += request->seat_stride) {
        const bool last = seat == request->seat_count - 1;
        for (int i = 0; !last && i < count; i++)
            of_seat[i] = moves[i] | (bytes)(seats[i] != (int8_t)seat);
        for (int first = 0; first < options; first += 4) {
            if (!left[first / 4]) continue;
            uint64_t four = last ? left[first / 4] : count_four(of_seat, count, first, options);
            left[first / 4] -= four;
            add_four(four, first, options, counts);
        }
    }
}

PO_INLINE void count_for_one_seat(const po_choice_count *request, int vectors, uint64_t *counts) {
    bytes moves[PO_VECTORS];
    const int count = pack(request->move, request->who, vectors, moves), options = request->options;
    for (int first = 0; first < options; first += 4)
        add_four(count_four(moves, count, first, options), first, options, counts);
}

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    if (request->seats) {
        count_by_seat(request, vectors, counts);
        return;
    }
    /* With a constant length, a full batch's loops are unrolled. */
    if (vectors == PO_VECTORS)
        count_for_one_seat(request, PO_VECTORS, counts);
    else
        count_for_one_seat(request, vectors, counts);
}

#endif
