#include "engine/kernels/parts.h"
#include <playout/wide/across.h>

enum { AT_ONCE = 4 };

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

/* Nearly all moves are legal, so these only gather evidence, and no branch is in their loops.
 * Without `who` every lane was asked, and the move is only read. */
PO_INLINE bool options_are_suspect(const po_field *field, const po_wide *options,
                                   const po_mask *who, int vectors, po_wide *move) {
    po_wide all_values = {0}, chosen = {0}, refused = {0};
#pragma GCC unroll 4
    for (long v = 0; v < vectors; v++) {
        const po_wide value = who ? move[v] &= who[v] : move[v];
        const po_wide bit = who ? po_bit(value) & who[v] : po_bit(value);
        all_values |= value;
        chosen |= bit;
        refused |= bit & ~options[v];
    }
    const int declared = bits_below(field->high + 1) & ~bits_below(field->low);
    return po_any(refused | (chosen & ~po_all(declared)) | (all_values & ~15));
}

#ifdef PO_CROSSES_LANES
/* For options from 0 to at most 7, whose bits fit a byte. */
PO_INLINE bool few_options_are_suspect(const po_field *field, const po_wide *options,
                                       const po_mask *who, int vectors, po_wide *move) {
    static const uint8_t bit_of_place[16] = {0, 1, 2, 4, 8, 16, 32, 64, 128};
    po_wide highest = {0}, refused = {0};
#pragma GCC unroll 8
    for (long v = 0; v < vectors; v++) {
        const po_mask asked = who ? who[v] : po_when(true);
        const po_wide value = move[v] & asked;
        refused |= po_look_up_from_zero(bit_of_place, value + po_one_if(asked)) & ~options[v];
        highest = po_max_bytes(highest, value);
        if (who) move[v] = value;
    }
    return po_any(refused | (highest < 0) | (highest > po_all(field->high)));
}
#endif

PO_INLINE bool range_is_suspect(const po_field *field, const po_domain *domain, const po_mask *who,
                                int vectors, po_wide *move) {
    const po_wide least = po_all(field->low), most = po_all(field->high);
    const po_wide *low = domain->low, *high = domain->high;
    po_wide outside = {0};
#pragma GCC unroll 4
    for (long v = 0; v < vectors; v++) {
        /* A clamp would pass a move that lies on one limit where the limits cross. */
        po_wide value = move[v], raised = po_max(value, least), lowered = po_min(value, most);
        if (low) raised = po_max(raised, low[v]);
        if (high) lowered = po_min(lowered, high[v]);
        outside |= who ? (raised ^ lowered) & who[v] : raised ^ lowered;
        if (who) move[v] = value & who[v];
    }
    return po_any(outside);
}

PO_INLINE bool all_allow_0(const po_field *field, const po_domain *domain, const po_mask *who,
                           int vectors) {
    po_wide refused = {0};
    if (field->low > 0 || field->high < 0) return false;
    if (domain->options) {
#pragma GCC unroll 8
        for (long v = 0; v < vectors; v++) refused |= ~domain->options[v] & who[v];
        return !po_any(refused & 1);
    }
#pragma GCC unroll 4
    for (long v = 0; v < vectors; v++) {
        if (domain->low) refused |= (domain->low[v] > 0) & who[v];
        if (domain->high) refused |= domain->high[v] & who[v];
    }
    return !po_any(refused < 0);
}

PO_INLINE bool is_suspect(const po_field *field, const po_domain *domain, const po_mask *who,
                          int vectors, po_wide *move) {
#ifdef PO_CROSSES_LANES
    if (domain->options && field->low == 0 && field->high < 8)
        return few_options_are_suspect(field, domain->options, who, vectors, move);
#endif
    return domain->options ? options_are_suspect(field, domain->options, who, vectors, move)
                           : range_is_suspect(field, domain, who, vectors, move);
}

PO_INLINE bool all_true(const po_mask *masks, int vectors) {
    po_mask all = masks[0];
    if (po_any(~all)) return false;
#pragma GCC unroll 8
    for (long v = 0; v < vectors; v++) all &= masks[v];
    return !po_any(~all);
}

__attribute__((nonnull)) int check(const po_field *shared, const po_domain *domain, const void *who,
                                   int vectors, void *move) {
    const po_field field = {.low = shared->low, .high = shared->high};
    if (PO_LANES == 1) vectors = 1;
    /* Often nobody uses a field. Its 0 needs no clearing, and is quickly found in the domain. */
    if (PO_LANES > 1 && !po_any_nonzero(move, vectors) && all_allow_0(&field, domain, who, vectors))
        return -1;
    if (all_true(who, vectors) ? !is_suspect(&field, domain, NULL, vectors, move)
                               : !is_suspect(&field, domain, who, vectors, move))
        return -1;
    for (int v = 0; v < vectors; v++) {
        po_mask illegal =
            is_illegal(&field, domain, v, ((po_wide *)move)[v]) & ((const po_mask *)who)[v];
        if (po_any(illegal)) return v * PO_LANES + __builtin_ctz(po_mask_bits(illegal));
    }
    return -1;
}

/* Some vectors from `first` on, with what is left of their budgets in registers. The result is
 * negative where an amount, or its distance from a limit, is. */
PO_INLINE po_wide overspent(const po_spending *spending, po_wide most, const po_mask *who,
                            long first, int vectors, po_column *move) {
    po_wide left[AT_ONCE], signs[AT_ONCE], found = {0};
    for (int i = 0; i < vectors; i++) {
        left[i] = spending->budget[first + i];
        signs[i] = most - left[i];
    }
    for (int field = 0; field < spending->count; field++) {
        const po_wide *limits = spending->expenses[field].most + first;
        po_wide *amounts = move[spending->expenses[field].field] + first;
        for (int i = 0; i < vectors; i++) {
            const po_wide amount = amounts[i] &= who[first + i];
            left[i] -= amount;
            signs[i] |= amount | left[i] | ((limits[i] & PO_LANE_MAX) - amount);
        }
    }
    for (int i = 0; i < vectors; i++) {
        found |= (signs[i] | spending->budget[first + i]) & who[first + i];
        spending->left[first + i] = left[i];
    }
    return found;
}

bool check_spending(const po_spending *spending, int32_t most, const void *who, int vectors,
                    void *move) {
    po_wide found = {0};
    long v = 0;
    for (; v + AT_ONCE <= vectors; v += AT_ONCE)
        found |= overspent(spending, po_all(most), who, v, AT_ONCE, move);
    for (; v < vectors; v++) found |= overspent(spending, po_all(most), who, v, 1, move);
    return !po_any(found < 0);
}
