/* The wide operations of one instruction set, callable from plain C. */
#ifndef TESTS_ENGINE_PROBE_PROBE_H
#define TESTS_ENGINE_PROBE_PROBE_H

#include <playout/isa.h>
#include <stdint.h>

typedef enum {
    SELECT,
    ANY,
    MASK_BITS,
    MINIMUM,
    MAXIMUM,
    CLAMP,
    ABS,
    SUM_BYTES,
    LOOK_UP,
    LOOK_UP_FROM_ZERO,
    LOOK_UP_LONG,
    LOOK_UP_LONG_OF_16,
    GATHER,
    PICK,
    BIT,
    SMALL_BIT,
    HAS_BIT,
    BIT_COUNT,
    SMALL_BIT_COUNT,
    LOWEST_BIT,
    NTH_BIT,
    DIVIDE,
    ROUGH_DRAW,
    DRAW_IS_UNSURE,
    OPERATIONS
} operation;

enum { PROBE_TABLE = 48, PROBE_COLUMNS = 3 };

typedef struct {
    int lanes;
    /* On one vector. The table has PROBE_TABLE entries. */
    void (*apply)(operation chosen, const int32_t *a, const int32_t *b, const int32_t *c,
                  const uint8_t *table, int32_t *result);
} probe;

extern const po_builds probe_16, probe_32;

#endif
