/* The legal values of one field in one lane, as a game's `legal` gives them. */
#ifndef ENGINE_PLAY_LEGAL_H
#define ENGINE_PLAY_LEGAL_H

#include "engine/kernels/kernels.h"
#include "engine/schema.h"
#include <string.h>

typedef struct {
    int32_t low, high; /* the least and the greatest */
    /* The bits of the first column that has any; 0 if every value in between is legal. */
    uint32_t options;
    /* Only for a field with several columns of options: the lane's place in the first. */
    uint32_t column_bytes;
    const char *columns;
} po_legal;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a lane's low 16 bits come first");

/* The bits of the values from PO_COLUMN_OPTIONS * column on. */
static inline uint32_t po_legal_bits(po_legal legal, int column) {
    if (!legal.columns) return legal.options;
    const int last = legal.high - column * PO_COLUMN_OPTIONS;
    uint16_t bits;
    memcpy(&bits, legal.columns + (size_t)column * legal.column_bytes, sizeof bits);
    return last < PO_COLUMN_OPTIONS ? bits & ((2U << last) - 1) : bits;
}

static inline po_legal po_legal_among_many(po_legal legal) {
    int first = 0, last = legal.high / PO_COLUMN_OPTIONS;
    while (first < last && !po_legal_bits(legal, first)) first++;
    while (last > first && !po_legal_bits(legal, last)) last--;
    legal.options = po_legal_bits(legal, first);
    if (!legal.options) return (po_legal){0};
    legal.low = first * PO_COLUMN_OPTIONS + __builtin_ctz(legal.options);
    legal.high = last * PO_COLUMN_OPTIONS + 31 - __builtin_clz(po_legal_bits(legal, last));
    return legal;
}

PO_INLINE po_legal po_legal_in_lane(const po_kernels *kernels, int lane, const po_field *field,
                                    const po_domain *domain) {
    if (!domain->options) {
        const int32_t low = domain->low ? po_lane_get(kernels, domain->low, lane) : field->low,
                      high = domain->high ? po_lane_get(kernels, domain->high, lane) : field->high;
        return (po_legal){low > field->low ? low : field->low,
                          high < field->high ? high : field->high};
    }
    int last = field->high;
    if (__builtin_expect(last >= PO_COLUMN_OPTIONS, 0)) {
        const char *columns = (const char *)domain->options + (ptrdiff_t)lane * kernels->lane_bytes;
        if (field->labels)
            return po_legal_among_many(
                (po_legal){0, last, 0, (uint32_t)kernels->column_bytes, columns});
        last = PO_COLUMN_OPTIONS - 1;
    }
    const uint32_t bits =
        (uint32_t)po_lane_get(kernels, domain->options, lane) & ((2U << last) - 1);
    if (!bits) return (po_legal){field->low, field->low};
    return (po_legal){__builtin_ctz(bits), 31 - __builtin_clz(bits), bits};
}

PO_INLINE bool po_legal_allows(po_legal legal, int64_t value) {
    if (value < legal.low || value > legal.high) return false;
    if (!legal.columns) return !legal.options || legal.options >> value & 1;
    return po_legal_bits(legal, (int)value / PO_COLUMN_OPTIONS) >> value % PO_COLUMN_OPTIONS & 1;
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
    if (!legal.columns) return __builtin_popcount(legal.options);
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
