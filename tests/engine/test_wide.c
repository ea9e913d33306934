#include "engine/generator.h"
#include "engine/isa.h"
#include "tests/engine/probe/probe.h"
#include "tests/support/assertions.h"

enum { MOST_LANES = 32, TRIALS = 400 };

typedef struct {
    int bits, lanes;
    int32_t a[MOST_LANES], b[MOST_LANES], c[MOST_LANES];
    uint8_t table[PROBE_TABLE];
} operands;

static int32_t in_lane(int bits, uint64_t value) {
    return bits == 16 ? (int16_t)value : (int32_t)value;
}

/* Of any size, and often at the ends of the range; never the lowest value, which has no opposite.
 */
static int32_t any_value(int bits, uint64_t *state) {
    uint64_t random = po_mix(++*state);
    int32_t most = bits == 16 ? INT16_MAX : INT32_MAX;
    int32_t size = random % 8 == 0
                       ? most
                       : (int32_t)(random >> 33 & (uint32_t)most) >> (random >> 8) % (unsigned)bits;
    return random & 16 ? -size : size;
}

static void draw_lane(operation chosen, operands *in, int lane, uint64_t *state) {
    int32_t *a = &in->a[lane], *b = &in->b[lane], *c = &in->c[lane];
    *a = any_value(in->bits, state), *b = any_value(in->bits, state),
    *c = any_value(in->bits, state);
    if (chosen == LOOK_UP || chosen == LOOK_UP_FROM_ZERO || chosen == LOOK_UP_LONG_OF_16) *a &= 15;
    if (chosen == LOOK_UP_LONG || chosen == GATHER) *a = abs(*a) % PROBE_TABLE;
    if (chosen == PICK) *a %= PROBE_COLUMNS + 2;
    if (chosen == BIT) *a &= in->bits - 1;
    if (chosen != NTH_BIT) return;
    *a |= 1 << (*c & 7);
    *b = abs(*b) % __builtin_popcount((unsigned)*a & 0xFFFF);
    *c = abs(*c) % __builtin_popcount((unsigned)*a & 0xFF);
}

static int nth_bit(int32_t bits, int n) {
    int index = 0;
    while (!(bits >> index & 1) || n--) index++;
    return index;
}

static int32_t across_lanes(operation chosen, const operands *in) {
    int any = 0, first = 0, marked = 0, sum = 0;
    for (int lane = in->lanes - 1; lane >= 0; lane--) {
        any |= -((in->a[lane] & 63) == 0);
        if ((in->a[lane] & 7) == 0) first = lane + 1, marked++;
        for (int shift = 0; shift < in->bits; shift += 8) sum += in->a[lane] >> shift & 0xFF;
    }
    return chosen == ANY ? any : chosen == MASK_BITS ? first + 64 * marked : sum;
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t greatest(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int32_t in_plain_c(operation chosen, const operands *in, int lane) {
    int32_t a = in->a[lane], b = in->b[lane], c = in->c[lane];
    switch (chosen) {
    case SELECT:
        return a < 0 ? b : c;
    case MINIMUM:
        return least(a, b);
    case MAXIMUM:
        return greatest(a, b);
    case CLAMP:
        return greatest(least(a, b), least(greatest(a, b), c));
    case ABS:
        return abs(a);
    case LOOK_UP:
    case LOOK_UP_FROM_ZERO:
    case LOOK_UP_LONG:
    case LOOK_UP_LONG_OF_16:
        return in->table[a];
    case GATHER:
        return in->table[a] * -100;
    case PICK:
        return a == 0 ? b : a == 1 ? c : a == 2 ? b ^ c : 0;
    case BIT:
        return in_lane(in->bits, 1ULL << a);
    case SMALL_BIT:
        return 1 << (a & 7);
    case SMALL_BIT_COUNT:
        return __builtin_popcount((unsigned)a & 255);
    case HAS_BIT:
        return -(a < 0) - 2 * (a >> 3 & 1);
    case BIT_COUNT:
        return __builtin_popcount((unsigned)a & 0xFFFF);
    case LOWEST_BIT:
        return __builtin_ctz((unsigned)a | 0x10000);
    case NTH_BIT:
        return nth_bit(a, b) + 16 * nth_bit(a, c);
    case DIVIDE:
        return a / greatest(b, 1);
    default:
        return across_lanes(chosen, in);
    }
}

static void check_operation(const probe *build, po_isa isa, int bits, operation chosen) {
    uint64_t state = 0;
    operands in = {bits, build->lanes};
    for (int i = 0; i < PROBE_TABLE; i++) in.table[i] = (uint8_t)po_mix((uint64_t)i);
    in.table[0] = chosen == LOOK_UP_FROM_ZERO ? 0 : 77;
    for (int trial = 0; trial < TRIALS; trial++) {
        int32_t result[MOST_LANES];
        for (int lane = 0; lane < in.lanes; lane++) draw_lane(chosen, &in, lane, &state);
        build->apply(chosen, in.a, in.b, in.c, in.table, result);
        for (int lane = 0; lane < in.lanes; lane++)
            require(result[lane] == in_plain_c(chosen, &in, lane),
                    "%s, %d bits: operation %d of %d, %d, %d gives %d", po_isa_name(isa), bits,
                    chosen, in.a[lane], in.b[lane], in.c[lane], result[lane]);
    }
}

static void on_each_build(void (*check)(const probe *build, po_isa isa, int bits)) {
    for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++) {
        if (!po_isa_available(isa)) continue;
        check(probe_16.by_isa[isa], isa, 16);
        check(probe_32.by_isa[isa], isa, 32);
    }
}

static void check_operations(const probe *build, po_isa isa, int bits) {
    for (operation chosen = 0; chosen < ROUGH_DRAW; chosen++)
        check_operation(build, isa, bits, chosen);
}

static void each_operation_equals_plain_c(void **state) {
    (void)state;
    on_each_build(check_operations);
}

/* Where a draw is not marked as unsure, no further chance could change it. */
static void check_draws(const probe *build, po_isa isa, int bits) {
    static const int32_t sizes[] = {1, 6, 20, 100, 32767};
    operands in = {bits, build->lanes};
    int32_t value[MOST_LANES], unsure[MOST_LANES];
    for (int size = 0; size < PO_COUNT(sizes); size++) {
        uint32_t n = (uint32_t)sizes[size], marked = 0;
        for (int first = 0; first < 65536; first += in.lanes) {
            for (int lane = 0; lane < in.lanes; lane++)
                in.a[lane] = first + lane, in.b[lane] = sizes[size];
            build->apply(ROUGH_DRAW, in.a, in.b, in.c, in.table, value);
            build->apply(DRAW_IS_UNSURE, in.a, in.b, in.c, in.table, unsure);
            for (int lane = 0; lane < in.lanes; lane++) {
                uint16_t drawn = (uint16_t)(first + lane);
                marked += unsure[lane] != 0;
                require(unsure[lane] || ((uint32_t)value[lane] == po_scale(drawn, 0, n) &&
                                         (uint32_t)value[lane] == po_scale(drawn, n - 1, n)),
                        "%s, %d bits: %d below %u", po_isa_name(isa), bits, drawn, n);
            }
        }
        assert_in_range(marked, 0, 2 * n + 1);
    }
}

static void wide_draws_are_final_unless_marked(void **state) {
    (void)state;
    on_each_build(check_draws);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_equals_plain_c),
        cmocka_unit_test(wide_draws_are_final_unless_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
