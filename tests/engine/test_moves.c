/* The kernels that check and count a column of moves, against the same done lane by lane. */
#include "engine/isa.h"
#include "engine/kernels/kernels.h"
#include "tests/support/assertions.h"

enum { TRIALS = 2000, MOST_OPTIONS = 16 };

typedef struct {
    _Alignas(64) int16_t who[PO_MAX_LANES], options[PO_MAX_LANES], move[PO_MAX_LANES];
    int lanes, high;
    uint64_t counts[MOST_OPTIONS];
} batch;

static uint64_t below(uint64_t *state, int n) {
    return po_mix(++*state) % (uint64_t)n;
}

/* Legal moves: varied, all alike, or alike but for a rare one. Lanes not asked hold anything. */
static void deal(const po_kernels *kernels, batch *b, uint64_t *state) {
    const int vectors = kernels->column_lanes / kernels->vector_lanes;
    *b = (batch){.lanes = kernels->vector_lanes *
                          (below(state, 2) ? vectors : 1 + (int)below(state, vectors)),
                 .high = (int)below(state, MOST_OPTIONS)};
    const int usual = (int)below(state, b->high + 1), rarity = 1 << 10 * below(state, 3);
    const uint64_t asked_of_32 = (uint64_t[]){1, 16, 32}[below(state, 3)];
    for (int lane = 0; lane < b->lanes; lane++) {
        const bool asked = below(state, 32) < asked_of_32;
        const int move = below(state, rarity) ? usual : (int)below(state, b->high + 1);
        po_lane_set(kernels, b->who, lane, -asked);
        po_lane_set(kernels, b->options, lane, (int)below(state, 1 << 16) | asked << move);
        po_lane_set(kernels, b->move, lane, asked ? move : (int32_t)po_mix(++*state));
        b->counts[move] += asked;
    }
}

static int checked(const po_kernels *kernels, batch *b) {
    return kernels->check(&(po_field){.high = b->high}, &(po_domain){.options = (void *)b->options},
                          b->who, b->lanes / kernels->vector_lanes, b->move);
}

static void count_legal_moves(const po_kernels *kernels, batch *b, uint64_t *state) {
    (void)state;
    assert_int_equal(checked(kernels, b), -1);
    for (int lane = 0; lane < b->lanes; lane++)
        assert_true(po_lane_get(kernels, b->who, lane) || !po_lane_get(kernels, b->move, lane));
    uint64_t counts[MOST_OPTIONS] = {0};
    kernels->count_choices(&(po_choice_count){b->move, b->who, .options = b->high + 1},
                           b->lanes / kernels->vector_lanes, counts);
    assert_memory_equal(counts, b->counts, sizeof counts);
}

/* An option that is not offered; or one outside the field, though its low bits may look legal. */
static void find_one_illegal_move(const po_kernels *kernels, batch *b, uint64_t *state) {
    const int lane = (int)below(state, b->lanes), legal = (int)below(state, b->high + 1),
              half = 1 << (8 * kernels->lane_bytes - 2);
    const int moves[] = {legal,       b->high + 1, -1,           legal + 16,
                         legal + 128, legal + 256, legal + half, legal - half - half};
    const int move = moves[below(state, PO_COUNT(moves))];
    po_lane_set(kernels, b->who, lane, -1);
    po_lane_set(kernels, b->options, lane, move == legal ? ~(1 << legal) : -1);
    po_lane_set(kernels, b->move, lane, move);
    assert_int_equal(checked(kernels, b), lane);
}

/* One lane has a move and limits of its own, which may leave it no legal value. */
static void judge_one_range(const po_kernels *kernels, batch *b, uint64_t *state) {
    _Alignas(64) int16_t lows[PO_MAX_LANES] = {0}, highs[PO_MAX_LANES];
    const int lane = (int)below(state, b->lanes), move = (int)below(state, b->high + 5) - 2,
              low = move + 1 - (int)below(state, 3), high = move - 1 + (int)below(state, 3);
    for (int other = 0; other < b->lanes; other++) po_lane_set(kernels, highs, other, b->high);
    po_lane_set(kernels, lows, lane, low);
    po_lane_set(kernels, highs, lane, high);
    po_lane_set(kernels, b->who, lane, -1);
    po_lane_set(kernels, b->move, lane, move);
    const po_domain domain = {below(state, 2) ? (void *)lows : NULL,
                              below(state, 2) ? (void *)highs : NULL};
    const bool legal = move >= 0 && move <= b->high && (!domain.low || move >= low) &&
                       (!domain.high || move <= high);
    assert_int_equal(kernels->check(&(po_field){.high = b->high}, &domain, b->who,
                                    b->lanes / kernels->vector_lanes, b->move),
                     legal ? -1 : lane);
}

static void on_each_build(void (*try)(const po_kernels *kernels, batch *b, uint64_t *state)) {
    uint64_t state = 0;
    batch b;
    for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++)
        for (int bits = 16; bits <= 32 && po_isa_available(isa); bits += 16)
            for (int trial = 0; trial < TRIALS; trial++) {
                deal(po_kernels_for(isa, bits), &b, &state);
                try(po_kernels_for(isa, bits), &b, &state);
            }
}

static void legal_moves_pass_and_are_counted(void **state) {
    (void)state;
    on_each_build(count_legal_moves);
}

static void one_illegal_move_is_found(void **state) {
    (void)state;
    on_each_build(find_one_illegal_move);
}

static void a_move_must_be_within_all_limits(void **state) {
    (void)state;
    on_each_build(judge_one_range);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legal_moves_pass_and_are_counted),
        cmocka_unit_test(one_illegal_move_is_found),
        cmocka_unit_test(a_move_must_be_within_all_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
