#include "engine/kernels/parts.h"

PO_INLINE po_mask is_illegal(const po_field *field, const po_domain *domain, int v, po_wide move) {
    po_mask illegal = (move < po_all(field->low)) | (move > po_all(field->high));
    if (domain->options) illegal |= (po_bit(move) & domain->options[v]) == 0;
    if (domain->low) illegal |= move < domain->low[v];
    if (domain->high) illegal |= move > domain->high[v];
    return illegal;
}

PO_INLINE int bits_below(int count) {
    return count <= 0 ? 0 : count >= 16 ? 0xFFFF : (1 << count) - 1;
}

/* Nearly all moves are legal, so these two only gather evidence, and no branch is in their loops.
 */
static bool options_are_suspect(const po_field *field, const po_wide *options, const po_mask *who,
                                int vectors, po_wide *move) {
    po_wide all_values = {0}, chosen = {0}, refused = {0};
#pragma GCC unroll 4
    for (long v = 0; v < vectors; v++) {
        po_wide value = move[v] & who[v], bit = po_bit(value) & who[v];
        move[v] = value;
        all_values |= value;
        chosen |= bit;
        refused |= bit & ~options[v];
    }
    const int declared = bits_below(field->high + 1) & ~bits_below(field->low);
    return po_any((refused | (chosen & ~po_all(declared)) | (all_values & ~15)) != 0);
}

static bool range_is_suspect(const po_field *field, const po_domain *domain, const po_mask *who,
                             int vectors, po_wide *move) {
    const po_wide least = po_all(field->low), most = po_all(field->high);
    const po_wide *low = domain->low, *high = domain->high;
    po_wide outside = {0};
#pragma GCC unroll 4
    for (long v = 0; v < vectors; v++) {
        po_wide value = move[v], within = po_clamp(value, least, most);
        if (low) within = po_max(within, low[v]);
        if (high) within = po_min(within, high[v]);
        outside |= (value ^ within) & who[v];
        move[v] = value & who[v];
    }
    return po_any(outside != 0);
}

int check(const po_field *shared, const po_domain *domain, const void *who, int vectors,
          void *move) {
    const po_field field = {.low = shared->low, .high = shared->high};
    if (domain->options ? !options_are_suspect(&field, domain->options, who, vectors, move)
                        : !range_is_suspect(&field, domain, who, vectors, move))
        return -1;
    for (int v = 0; v < vectors; v++) {
        po_mask illegal =
            is_illegal(&field, domain, v, ((po_wide *)move)[v]) & ((const po_mask *)who)[v];
        if (po_any(illegal)) return v * PO_LANES + __builtin_ctz(po_mask_bits(illegal));
    }
    return -1;
}
