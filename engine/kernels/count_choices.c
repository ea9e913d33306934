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
    long count = 0, v = 0;
#pragma GCC unroll 8
    for (; v + BYTES_PER_LANE <= vectors; v += BYTES_PER_LANE)
        packed[count++] = as_bytes(values + v) | ~as_bytes(who + v);
    for (v = vectors - vectors % BYTES_PER_LANE; v < vectors; v++)
        packed[count++] = (bytes)(values[v] | ~who[v] | ~0xFF);
    return (int)count;
}

PO_INLINE void add_four(uint64_t four, int first, int options, uint64_t *counts) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        if (first + i < options) counts[first + i] += four >> 16 * i & 0xFFFF;
}

/* How many options need counting: often all moves are among the first four. */
PO_INLINE int bound_of(const bytes *moves, long count, int options) {
    bytes late = {0};
#pragma GCC unroll 8
    for (long i = 0; i < count; i++) late |= (bytes)(moves[i] > 3);
    return options > 4 && !po_any((po_wide)late) ? 4 : options;
}

/* The last seat gets what the others leave, and options that nobody chose are passed over. */
static __attribute__((noinline)) void count_by_seat(const po_choice_count *request, int vectors,
                                                    uint64_t *counts) {
    bytes moves[PO_VECTORS], seats[PO_VECTORS], of_seat[PO_VECTORS];
    const int count = pack(request->move, request->who, vectors, moves),
              options = bound_of(moves, count, request->options);
    pack(request->seats, request->who, vectors, seats);
    uint64_t left[WINDOW / 4] = {0};
    for (int first = 0; first < options; first += 4)
        left[first / 4] = count_four(moves, count, first, options);
    for (int seat = 0; seat < request->seat_count; seat++, counts += request->seat_stride) {
        const bool last = seat == request->seat_count - 1;
        for (long i = 0; !last && i < count; i++)
            of_seat[i] = moves[i] | (bytes)(seats[i] != (int8_t)seat);
        for (int first = 0; first < options; first += 4) {
            if (!left[first / 4]) continue;
            uint64_t four = last ? left[first / 4] : count_four(of_seat, count, first, options);
            left[first / 4] -= four;
            add_four(four, first, options, counts);
        }
    }
}

/* Counts the lanes that agree with the first vector. That settles it if all do, as under any fixed
 * plan, or if there is only one other option. */
static bool count_by_agreeing(const po_choice_count *request, int vectors, uint64_t *counts) {
    const po_wide *move = request->move;
    const po_mask *who = request->who;
    const uint32_t asked_first = po_mask_bits(who[0]);
    const po_wide usual = po_all(asked_first ? move[0][__builtin_ctz(asked_first)] : 0);
    if (request->options > 2 && po_any((move[0] ^ usual) & who[0])) return false;
    po_wide asked = {0}, equal = {0};
#pragma GCC unroll 8
    for (long v = 0; v < vectors; v++) {
        po_increment_if(&asked, who[v]);
        po_increment_if(&equal, move[v] == usual);
    }
    /* The lanes that were not asked hold 0. */
    const po_wide agreeing = equal - po_only_if(po_all(vectors) - asked, usual == 0);
    const int others = po_sum_bytes(asked - agreeing);
    if (others > 0 && request->options > 2) return false;
    counts[usual[0]] += (uint64_t)po_sum_bytes(agreeing);
    if (others > 0) counts[1 - usual[0]] += (uint64_t)others;
    return true;
}

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    if (request->seats) {
        count_by_seat(request, vectors, counts);
        return;
    }
    if (count_by_agreeing(request, vectors, counts)) return;
    bytes moves[PO_VECTORS];
    const int count = pack(request->move, request->who, vectors, moves), options = request->options;
    for (int first = 0; first < options; first += 4)
        add_four(count_four(moves, count, first, options), first, options, counts);
}

#endif
