#include "engine/kernels/parts.h"

static void enrol(int first, int lanes, void *playing, void *tickets) {
    for (long v = 0; v * PO_LANES < lanes; v++) {
        ((po_mask *)playing)[v] = lanes_before(v, lanes);
        ((po_wide *)tickets)[v] = lane_numbers(v) + po_all(first);
    }
}

static bool any(const void *masks, int vectors) {
    return po_any_in(masks, vectors);
}

static void find_leaders(const void *standings, int seats, int vectors, void *leaders) {
    const po_column *standing = standings;
    for (long v = 0; v < vectors; v++) {
        po_wide best = standing[0][v], leader = po_all(1);
        for (int seat = 1; seat < seats; seat++) {
            leader = po_select(standing[seat][v] > best, po_all(seat + 1),
                               leader & (standing[seat][v] < best));
            best = po_max(best, standing[seat][v]);
        }
        ((po_wide *)leaders)[v] = leader;
    }
}

static bool with_seats(const void *who, const void *seats, unsigned seat_bits, int vectors,
                       void *out) {
    po_mask some = {0};
    for (long v = 0; v < vectors; v++) {
        po_mask theirs = (po_bit(((const po_wide *)seats)[v]) & po_all((int)seat_bits)) != 0;
        some |= ((po_mask *)out)[v] = theirs & ((const po_mask *)who)[v];
    }
    return po_any(some);
}

static void copy_where(const void *who, const void *from, int vectors, void *to) {
    for (long v = 0; v < vectors; v++)
        ((po_wide *)to)[v] =
            po_select(((const po_mask *)who)[v], ((const po_wide *)from)[v], ((po_wide *)to)[v]);
}

const po_kernels PO_ENTRY = {
    .lane_bytes = sizeof(po_lane),
    .vector_lanes = PO_LANES,
    .column_lanes = PO_LANES * PO_VECTORS,
    .column_bytes = sizeof(po_column),
    .generate = generate,
    .generate_among = generate_among,
    .generate_group = generate_group,
    .enrol = enrol,
    .any = any,
    .select_lanes = select_lanes,
    .gather = gather,
    .clear_from = clear_from,
    .with_seats = with_seats,
    .copy_where = copy_where,
    .check = check,
    .check_spending = check_spending,
    .count_choices = count_choices,
    .count_range = count_range,
    .count_by_index = count_by_index,
    .count_equal = count_equal,
    .all_equal = all_equal,
    .find_leaders = find_leaders,
    .code_owners = code_owners,
};
