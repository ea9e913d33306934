#include "engine/isa.h"
#include "engine/kernels/kernels.h"
#include "tests/support/assertions.h"
#include <Random123/threefry.h>

/* The layout of generator.h, written out again. */
static uint16_t bits_by_random123(const po_key *key, const po_address *at) {
    threefry4x32_ctr_t counter = {
        {(uint32_t)at->game, (uint32_t)(at->game >> 32),
         (uint32_t)at->tick | (uint32_t)at->stream << 24,
         (uint32_t)(at->slot / 8) | (uint32_t)at->decision << 20 | (uint32_t)at->imagined << 31}};
    threefry4x32_key_t words = {{key->word[0], key->word[1], key->word[2], key->word[3]}};
    return (uint16_t)(threefry4x32_R(12, counter, words).v[at->slot % 8 / 2] >>
                      (at->slot % 2 * 16));
}

static void single_draws_equal_random123(void **state) {
    (void)state;
    for (uint64_t trial = 0; trial < 2000; trial++) {
        uint64_t r = po_mix(trial + 1);
        po_key key = po_key_from_seed(r * trial);
        po_address at = {po_mix(r),
                         (int)(r % 17),
                         (int)(r >> 8 & 31),
                         (int)(r >> 16 & 0xFFFF),
                         (int)(r >> 32 & 0xFFFFF),
                         r >> 63};
        assert_int_equal(po_address_bits(&key, &at), bits_by_random123(&key, &at));
    }
}

/* A few lanes get the same bits as in the `whole` block, and no other lane is written. */
static void check_few_lanes(const po_kernels *kernels, const po_block *block, void *whole,
                            void *who) {
    const int lanes = kernels->column_lanes, vectors = po_vectors_for(kernels, lanes);
    void *few = po_column_at(kernels, who, 1);
    for (int slot = 0; slot < PO_BLOCK_SLOTS; slot++) {
        const uint64_t one_in = slot == 0 ? 1 : 8 * (uint64_t)slot;
        for (int lane = 0; lane < lanes; lane++) {
            po_lane_set(kernels, who, lane, -(po_mix((uint64_t)lane) % one_in == 0));
            po_lane_set(kernels, few, lane, 77);
        }
        const bool made = kernels->generate_among(block, who, vectors, slot, few);
        assert_int_equal(made, lanes > 1 && slot > 0 && !block->seats);
        const void *bits = po_column_at(kernels, whole, slot);
        for (int lane = 0; lane < lanes; lane++)
            assert_int_equal(
                po_lane_get(kernels, few, lane),
                made && po_lane_get(kernels, who, lane) ? po_lane_get(kernels, bits, lane) : 77);
    }
}

/* The lanes before `alike` have one tick. */
static int tick_of(int lane, int alike) {
    return lane < alike ? 65535 : 65534 - 63 * lane;
}

static void check_batch(const po_kernels *kernels, int alike) {
    char *memory = aligned_alloc(64, 64 * kernels->column_bytes);
    require(memory, "out of memory");
    memset(memory, 0, 64 * kernels->column_bytes);
    void *tickets = po_column_at(kernels, memory, PO_BLOCK_SLOTS),
         *ticks = po_column_at(kernels, tickets, 1), *seats = po_column_at(kernels, ticks, 1);
    for (int lane = 0; lane < kernels->column_lanes; lane++) {
        po_lane_set(kernels, tickets, lane, 32767 - 31 * lane);
        po_lane_set(kernels, ticks, lane, tick_of(lane, alike));
        po_lane_set(kernels, seats, lane, lane % 16);
    }
    po_block block = {po_key_from_seed(7),           0xABCDEF0123458000, tickets, ticks, NULL, 3,
                      po_counter_word(5, 2, 0, true)};
    for (int pass = 0; pass < 2; pass++, block.seats = seats) {
        kernels->generate(&block, po_vectors_for(kernels, kernels->column_lanes), memory);
        for (int draw = 0; draw < kernels->column_lanes * PO_BLOCK_SLOTS; draw++) {
            int lane = draw / PO_BLOCK_SLOTS, slot = draw % PO_BLOCK_SLOTS;
            po_address at = {block.page + 32767 - 31 * (uint64_t)lane,
                             pass ? lane % 16 + 1 : 3,
                             2,
                             tick_of(lane, alike),
                             40 + slot,
                             true};
            assert_int_equal(
                (uint16_t)po_lane_get(kernels, po_column_at(kernels, memory, slot), lane),
                bits_by_random123(&block.key, &at));
        }
        check_few_lanes(kernels, &block, memory, po_column_at(kernels, seats, 1));
    }
    free(memory);
}

static void batches_equal_random123_on_every_instruction_set(void **state) {
    (void)state;
    for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++)
        for (int bits = 16; bits <= 32 && po_isa_available(isa); bits += 16) {
            const po_kernels *kernels = po_kernels_for(isa, bits);
            check_batch(kernels, 0);
            check_batch(kernels, kernels->column_lanes - 1);
            check_batch(kernels, kernels->column_lanes);
        }
}

static void every_face_comes_up_equally_often(void **state) {
    (void)state;
    static const uint32_t dice[] = {2, 3, 4, 6, 7, 8, 10, 12, 20, 100};
    for (int die = 0; die < PO_COUNT(dice); die++) {
        uint32_t n = dice[die], counts[100] = {0};
        for (uint32_t bits = 0; bits < 65536; bits++)
            for (uint32_t rest = 0; rest < n; rest++) counts[po_scale((uint16_t)bits, rest, n)]++;
        for (uint32_t face = 0; face < n; face++) assert_int_equal(counts[face], 65536);
    }
}

/* With 49152 faces, 16 bits alone would make every third one twice as likely as the others. */
static void large_draws_are_settled_fairly(void **state) {
    (void)state;
    enum { DRAWS = 90000 };
    po_key key = po_key_from_seed(1);
    int by_third[3] = {0};
    for (uint64_t game = 0; game < DRAWS; game++)
        by_third[po_address_below(&key, &(po_address){game}, 49152) % 3]++;
    for (int third = 0; third < 3; third++)
        assert_near(by_third[third], DRAWS / 3.0, 4.5 * sqrt(DRAWS * 2.0 / 9));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_draws_equal_random123),
        cmocka_unit_test(batches_equal_random123_on_every_instruction_set),
        cmocka_unit_test(every_face_comes_up_equally_often),
        cmocka_unit_test(large_draws_are_settled_fairly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
