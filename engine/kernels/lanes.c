#include "engine/kernels/parts.h"

static void enrol(int first, int lanes, void *playing, void *tickets) {
    po_wide lane = {0};
    for (int i = 0; i < PO_LANES; i++) lane[i] = (po_lane)i;
    for (int v = 0; v * PO_LANES < lanes; v++, lane += PO_LANES) {
        ((po_mask *)playing)[v] = lane < po_all(lanes);
        ((po_wide *)tickets)[v] = lane + po_all(first);
    }
}

static bool any(const void *masks, int vectors) {
    return po_any_in(masks, vectors);
}

static int list_false(const void *masks, int lanes, uint16_t *list) {
    int count = 0;
    for (int first = 0; first < lanes; first += 64) {
        uint64_t bits = 0;
        for (int at = 0; at < 64 && first + at < lanes; at += PO_LANES)
            bits |= (uint64_t)po_mask_bits(~((const po_mask *)masks)[(first + at) / PO_LANES])
                    << at;
        if (lanes - first < 64) bits &= (1ULL << (lanes - first)) - 1;
        for (; bits; bits &= bits - 1) list[count++] = (uint16_t)(first + __builtin_ctzll(bits));
    }
    return count;
}

static bool with_seats(const void *who, const void *seats, unsigned seat_bits, int vectors,
                       void *out) {
    po_mask some = {0};
    for (int v = 0; v < vectors; v++) {
        po_mask theirs = (po_bit(((const po_wide *)seats)[v]) & po_all((int)seat_bits)) != 0;
        some |= ((po_mask *)out)[v] = theirs & ((const po_mask *)who)[v];
    }
    return po_any(some);
}

static void copy_where(const void *who, const void *from, int vectors, void *to) {
    for (int v = 0; v < vectors; v++)
        ((po_wide *)to)[v] =
            po_select(((const po_mask *)who)[v], ((const po_wide *)from)[v], ((po_wide *)to)[v]);
}

const po_kernels PO_ENTRY = {
    .lane_bytes = sizeof(po_lane),
    .vector_lanes = PO_LANES,
    .column_lanes = PO_LANES * PO_VECTORS,
    .column_bytes = sizeof(po_column),
    .generate = generate,
    .enrol = enrol,
    .any = any,
    .list_false = list_false,
    .with_seats = with_seats,
    .copy_where = copy_where,
    .check = check,
    .count_choices = count_choices,
    .count_values = count_values,
    .code_owners = code_owners,
};
