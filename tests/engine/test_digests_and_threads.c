/* One digest for any threads, instruction set, compiler and way of splitting the games. */
#include "tests/support/games.h"

typedef struct {
    const char *words;
    uint64_t games, digest;
} pinned;

/* These only detect change, and so hold the compilers and processors to one result. When one moves
 * on purpose, raise that game's version. */
static const pinned runs[] = {
    {"dragonslayer mode=fight 1:random :cover", 5003, 0xd055a1a97c7ed6e7},
    {"dragonslayer 1:random :cover:reroll=true", 1501, 0x73fa4b31a6c04d02},
    {"dragoneering 1:random :mix", 601, 0xdb280d2086df9920},
    {"power-auction :random", 601, 0xc04e5fbd87aca096},
    {"robots 1:random :brawler", 601, 0x3ebe3257afc0960c},
    {"fantos 1:random :raider", 601, 0x73676a4d819d2b06},
};

/* The range crosses 2^32, which is also the end of a page. */
static const uint64_t FIRST_GAME = (1ULL << 32) - 333;

static uint64_t digest_of(const po_scenario *scenario, uint64_t games, uint64_t split, po_isa isa,
                          int threads) {
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error error;
    assert_ok(po_play_range(scenario, TEST_SEED, FIRST_GAME + split, games - split, isa, threads,
                            tally, &error),
              error);
    assert_ok(po_play_range(scenario, TEST_SEED, FIRST_GAME, split, isa, threads, tally, &error),
              error);
    assert_int_equal(tally->games, games);
    uint64_t digest = po_tally_digest(tally);
    po_tally_free(tally);
    return digest;
}

static void digests_are_pinned(void **state) {
    (void)state;
    for (const pinned *run = runs; run < runs + PO_COUNT(runs); run++) {
        po_scenario *scenario = scenario_from("%s", run->words);
        uint64_t digest = digest_of(scenario, run->games, 0, po_isa_best(), 1);
        require(digest == run->digest, "%s has the digest 0x%016llx", run->words,
                (unsigned long long)digest);
        assert_int_equal(digest_of(scenario, run->games, 0, po_isa_best(), 2), digest);
        assert_int_equal(digest_of(scenario, run->games, 0, po_isa_best(), 7), digest);
        for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++)
            if (po_isa_available(isa))
                assert_int_equal(digest_of(scenario, run->games, 37, isa, 1), digest);
        po_scenario_free(scenario);
    }
}

static void games_past_2_to_the_32_are_new_games(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("dragonslayer mode=fight :random");
    uint64_t digests[2];
    for (uint64_t high = 0; high < 2; high++) {
        po_tally *tally = po_tally_for(&scenario->schema);
        po_error error;
        assert_ok(po_play_range(scenario, TEST_SEED, (high << 32) + 100000, 1000, po_isa_best(), 1,
                                tally, &error),
                  error);
        digests[high] = po_tally_digest(tally);
        po_tally_free(tally);
    }
    assert_int_not_equal(digests[0], digests[1]);
    po_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digests_are_pinned),
        cmocka_unit_test(games_past_2_to_the_32_are_new_games),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
