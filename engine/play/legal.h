/* The legal values of one field in one lane, as a game's `legal` gives them. */
#ifndef ENGINE_PLAY_LEGAL_H
#define ENGINE_PLAY_LEGAL_H

#include "engine/kernels/kernels.h"
#include "engine/schema.h"

typedef struct {
    int32_t low, high;   /* the least and the greatest */
    const void *options; /* NULL if every value in between is legal */
    const po_kernels *kernels;
    int lane;
} po_legal;

/* The bits of the values from PO_COLUMN_OPTIONS * column on. */
static inline uint32_t po_legal_bits(po_legal legal, int column) {
    const int last = legal.high - column * PO_COLUMN_OPTIONS;
    const void *bits = po_column_at(legal.kernels, legal.options, column);
    return (uint32_t)po_lane_get(legal.kernels, bits, legal.lane) &
           ((2U << (last < PO_COLUMN_OPTIONS ? last : PO_COLUMN_OPTIONS - 1)) - 1);
}

static inline po_legal po_legal_in_lane(const po_kernels *kernels, int lane, const po_field *field,
                                        const po_domain *domain) {
    po_legal legal = {field->low, field->high, domain->options, kernels, lane};
    if (!legal.options) {
        const int32_t low = domain->low ? po_lane_get(kernels, domain->low, lane) : legal.low,
                      high = domain->high ? po_lane_get(kernels, domain->high, lane) : legal.high;
        return (po_legal){low > legal.low ? low : legal.low, high < legal.high ? high : legal.high};
    }
    int first = 0, last = po_option_columns(field) - 1;
    while (first < last && !po_legal_bits(legal, first)) first++;
    while (last > first && !po_legal_bits(legal, last)) last--;
    if (!po_legal_bits(legal, first)) return (po_legal){field->low, field->low};
    legal.low = first * PO_COLUMN_OPTIONS + __builtin_ctz(po_legal_bits(legal, first));
    legal.high = last * PO_COLUMN_OPTIONS + 31 - __builtin_clz(po_legal_bits(legal, last));
    return legal;
}

static inline bool po_legal_allows(po_legal legal, int64_t value) {
    if (value < legal.low || value > legal.high) return false;
    return !legal.options ||
           po_legal_bits(legal, (int)value / PO_COLUMN_OPTIONS) >> value % PO_COLUMN_OPTIONS & 1;
}

/* The least legal value from `wanted` on, or else the greatest. */
static inline int32_t po_legal_from(po_legal legal, int32_t wanted) {
    if (wanted <= legal.low) return legal.low;
    if (wanted >= legal.high) return legal.high;
    for (; legal.options; wanted += PO_COLUMN_OPTIONS - wanted % PO_COLUMN_OPTIONS) {
        const uint32_t bits =
            po_legal_bits(legal, wanted / PO_COLUMN_OPTIONS) >> wanted % PO_COLUMN_OPTIONS;
        if (bits) return wanted + __builtin_ctz(bits);
    }
    return wanted;
}

static inline int64_t po_legal_count(po_legal legal) {
    if (!legal.options) return (int64_t)legal.high - legal.low + 1;
    int count = 0;
    for (int column = 0; column <= legal.high / PO_COLUMN_OPTIONS; column++)
        count += __builtin_popcount(po_legal_bits(legal, column));
    return count;
}

/* `place` counts from 0, and is below po_legal_count. */
static inline int32_t po_legal_at(po_legal legal, int32_t place) {
    if (!legal.options) return legal.low + place;
    for (int column = 0;; column++)
        for (uint32_t bits = po_legal_bits(legal, column); bits; bits &= bits - 1)
            if (place-- == 0) return column * PO_COLUMN_OPTIONS + __builtin_ctz(bits);
}

#endif
