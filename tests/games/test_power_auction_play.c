/* Power Auction in whole games: against its reference, at its limits, and between its agents. */
#include "tests/support/games.h"

#include <stdio.h>
#include <unistd.h>

static int below(uint64_t *seed, int n) {
    return (int)(po_mix(++*seed) % (uint64_t)n);
}

#define ONE_OF(seed, list) (list)[below(seed, PO_COUNT(list))]

static const char *const agents[] = {
    "random",
    "random",
    "split",
    "split:bid=40,attack=20,defend=15,target=random,purge_above=0",
    "split:bid=0,attack=33,defend=67,target=strongest",
    "tactician",
    "finisher:bidding=few,budget=100,thrift=0",
    "leveller:bidding=value,shade=200,noise=100,depth=100",
    "turtle:bidding=none",
    "berserker:keep=0,burn=100,bidding=thin",
};

static void write_power(FILE *file, uint64_t *seed, const char *pool, int number) {
    static const char *const effects[] = {
        "energy",   "attack_flat", "attack_pct", "taken_pct", "shield",    "shield_pct",
        "armor",    "thorns_pct",  "tax_pct",    "heal",      "leech_pct", "bounty",
        "bank_pct", "damage",      "pierce",     "break",     "weaken",    "sap"};
    static const char *const targets[] = {"self", "all", "one"};
    enum { UNAIMED = 13 };
    const bool major = strcmp(pool, "major") == 0, active = major && below(seed, 2);
    const bool revives = major && !active && below(seed, 5) == 0;
    const int target = active ? below(seed, 3) : below(seed, 5) == 0;
    (void)fprintf(file, "%s%d,%s,%s,%s,%d,%d,%d", pool, number, pool, active ? "active" : "passive",
                  targets[target], below(seed, 40), below(seed, 2) * below(seed, 20),
                  revives ? 1 : below(seed, 3));
    if (revives) (void)fprintf(file, ",revive,%d", 1 + below(seed, 40));
    for (int i = revives; i < 2; i++) {
        const int effect = target && below(seed, 3) ? UNAIMED + below(seed, 5)
                                                    : active + below(seed, UNAIMED - active);
        (void)fprintf(file, ",%s,%d", effects[effect],
                      major ? below(seed, 40) - 10 : below(seed, 13) - 6);
    }
    (void)fputc('\n', file);
}

typedef struct {
    char path[32];
} table_file;

static table_file write_table(uint64_t *seed, int majors, int goods, int bads) {
    table_file table = {"/tmp/powers-XXXXXX"};
    FILE *file = fdopen(mkstemp(table.path), "w");
    require(file, "cannot write %s", table.path);
    (void)fputs("name,pool,timing,target,energy_cost,health_cost,uses,effect1,amount1,effect2,"
                "amount2\n",
                file);
    for (int i = 0; i < majors || i < goods || i < bads; i++) {
        if (i < bads) write_power(file, seed, "bad", i);
        if (i < majors) write_power(file, seed, "major", i);
        if (i < goods) write_power(file, seed, "good", i);
    }
    assert_int_equal(fclose(file), 0);
    return table;
}

static void agree_under_random_rules(uint64_t *seed, const char *table_and_grants, int games) {
    static const char *const pricings[] = {"first", "second", "all-pay"};
    static const char *const burns[] = {"powers", "anything", "nothing"};
    static const int healths[] = {1, 12, 100, 100, 300};
    int drawn[9];
    for (int i = 0; i < PO_COUNT(drawn); i++) drawn[i] = below(seed, 2520);
    char words[1024];
    int used = snprintf(words, sizeof words,
                        "power-auction %s players=%d rounds=%d max_bids=%d powers_per_player=%d "
                        "purge_cost=%d shield_tax=%d/%d minors_from=%d tied_bids=%s ",
                        table_and_grants, 2 + drawn[0] % 7, 1 + drawn[1] % 12, drawn[2] % 10,
                        drawn[3] % 6, drawn[4] % 9, drawn[5] % 3 * 25, drawn[6] % 140, drawn[7] % 4,
                        drawn[8] % 2 ? "copy" : "random");
    (void)snprintf(words + used, sizeof words - (size_t)used,
                   "health=%d pricing=%s burn=%s 1:%s 2:%s :%s", healths[drawn[0] / 7 % 5],
                   pricings[drawn[1] / 18 % 3], burns[drawn[2] / 10 % 3], agents[drawn[3] / 6 % 10],
                   agents[drawn[4] / 9 % 10], agents[drawn[5] / 3 % 10]);
    assert_agrees_with_reference(words, games);
}

static void the_reference_agrees_over_all_switches(void **state) {
    (void)state;
    static const char *const grants[] = {"", "+1=Second~Wind +2=Bleed +2=Bleed",
                                         "+2=Meteor@-5 +1=Tick"};
    uint64_t seed = 0;
    for (int trial = 0; trial < 40; trial++)
        agree_under_random_rules(&seed, ONE_OF(&seed, grants), 40);
}

static void the_reference_agrees_over_random_tables(void **state) {
    (void)state;
    static const int sizes[] = {0, 1, 3, 6, 17, 32};
    uint64_t seed = 1U << 20;
    for (int trial = 0; trial < 60; trial++) {
        const int majors = ONE_OF(&seed, sizes), goods = ONE_OF(&seed, sizes);
        const int bads = majors + goods ? ONE_OF(&seed, sizes) : 5;
        table_file table = write_table(&seed, majors, goods, bads);
        char words[128];
        (void)snprintf(words, sizeof words, "powers=%s %s %s", table.path,
                       majors && trial % 2 ? "+2=major0" : "", bads && trial % 3 ? "+1=bad0" : "");
        agree_under_random_rules(&seed, words, 40);
        unlink(table.path);
    }
}

static void the_reference_agrees_in_full_batches_and_with_large_numbers(void **state) {
    (void)state;
    assert_agrees_with_reference("power-auction :split", 700);
    assert_agrees_with_reference("power-auction players=3 rounds=30 1:tactician :split", 1100);
    assert_agrees_with_reference(
        "power-auction health=1000 powers.Bramble.amount1=250 1:random :split:bid=90", 100);
}

static void a_pool_holds_32_powers(void **state) {
    (void)state;
    uint64_t seed = 0;
    table_file table = write_table(&seed, 1, 33, 1);
    char words[64];
    (void)snprintf(words, sizeof words, "power-auction powers=%s", table.path);
    assert_refused(words, "the good pool holds at most 32");
    unlink(table.path);
}

static void assert_stops(const char *words, const char *cause) {
    po_scenario *scenario = scenario_from("power-auction players=2 max_bids=0 %s", words);
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error error;
    assert_int_equal(po_play_range(scenario, TEST_SEED, 0, 100, po_isa_best(), 1, tally, &error),
                     PO_FAILED);
    assert_contains(error.message, cause);
    po_tally_free(tally);
    po_scenario_free(scenario);
}

#define IDLE ":split:attack=0,defend=0,purge_above=1000 "

static void numbers_that_outgrow_their_lanes_stop_the_run(void **state) {
    (void)state;
    assert_stops(IDLE "minors_from=0 +1=Regrowth powers.Regrowth.amount1=500", "health grew");
    assert_stops(IDLE "+1=Capacitor powers.Capacitor.amount1=400", "banked energy grew");
    assert_stops(IDLE "rounds=100 health=900 powers.Bleed.amount1=0 powers.Padding.amount1=500",
                 "armor grew");
    assert_stops("health=1000 +1=Heavy~Hands powers.Heavy~Hands.amount1=500 "
                 ":split:attack=100,defend=0",
                 "a hit grew");
}

static uint64_t digest_of_view(const po_stage *stage) {
    const po_schema *schema = &stage->scenario->schema;
    uint64_t digest = 0;
    for (int i = 0; i < schema->observation_count; i++)
        for (int k = 0; stage->ask.seen[i] && k < schema->observations[i].count; k++)
            digest =
                po_mix(digest + 1 + (uint64_t)po_lane_get(stage->kernels, stage->ask.seen[i], k));
    return digest;
}

/* All that is not sealed is public, so a later seat must be shown just what the first was. */
static void no_seat_is_shown_the_moves_of_those_before_it(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("power-auction health=300 burn=anything :random");
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    const int round = po_find_observation(&scenario->schema, "round");
    int compared = 0;
    for (int game = 0; game < 20; game++) {
        po_stage_start(stage, game, 1);
        uint64_t first_view = 0;
        for (int shown = -1; po_stage_advance(stage) == PO_ASK; shown = stage->ask.facts[round]) {
            const bool same_round = stage->ask.facts[round] == shown;
            assert_int_equal(digest_of_view(stage) == first_view, same_round);
            first_view = digest_of_view(stage);
            compared += same_round;
            assert_true(po_stage_decide(stage));
        }
    }
    assert_true(compared > 200);
    po_stage_free(stage);
    po_scenario_free(scenario);
}

static void each_way_of_bidding_spends_as_it_says(void **state) {
    (void)state;
    static const struct {
        const char *parameters;
        int spent, powers;
    } ways[] = {
        {"none", 0, 0},
        {"bargain", 3, 3},
        {"few,picks=2,budget=30", 30, 2},
        {"thin,budget=40", 15, 3},
        {"value,shade=50,budget=100", 5 + 10 + 20, 3},
        {"value,shade=50,budget=25", 25, 2},
    };
    for (int i = 0; i < PO_COUNT(ways); i++) {
        char words[256];
        (void)snprintf(words, sizeof words,
                       "power-auction players=2 powers_per_player=8 rounds=1 2:split:bid=0 "
                       "1:finisher:noise=0,values=10/20/40/0/0/0/0/0/0/0/0/0/0/0/0/0/"
                       "0/0/0/0/0/0/0/0/0/0/0/0/0/0/0/0,bidding=%s",
                       ways[i].parameters);
        assert_near(mean_of(words, 10, "spent.1"), ways[i].spent, 0);
        assert_near(mean_of(words, 10, "powers.1"), ways[i].powers, 0);
    }
}

/* An even share is 1/7. */
static void every_strategy_beats_the_baseline_and_random(void **state) {
    (void)state;
    static const char *const strategies[] = {"finisher", "leveller", "turtle", "berserker"};
    for (int i = 0; i < 2 * PO_COUNT(strategies); i++) {
        char words[64];
        (void)snprintf(words, sizeof words, "power-auction 1:%s :%s", strategies[i / 2],
                       i % 2 ? "split" : "random");
        require(mean_of(words, 4000, "win.1") > 0.17, "%s is weak", words);
    }
}

static double win_share(const po_scenario *scenario, const po_tally *tally, int seat) {
    char quantity[16];
    (void)snprintf(quantity, sizeof quantity, "win.%d", seat + 1);
    return mean_in(scenario, tally, quantity);
}

#define SIX_OF(agent) "2:" agent " 3:" agent " 4:" agent " 5:" agent " 6:" agent " 7:" agent

static void the_default_agent_is_the_best(void **state) {
    (void)state;
    assert_true(mean_of("power-auction 1:tactician :split", 2000, "win.1") > 0.45);
    assert_true(mean_of("power-auction 1:tactician :random", 2000, "win.1") > 0.8);
    assert_true(mean_of("power-auction " SIX_OF("random"), 2000, "win.1") > 0.7);

    /* At tables drawn from all of them. The first is the default, which a seat gets unless named.
     */
    static const char *const all[] = {NULL,        "finisher", "leveller", "turtle",
                                      "berserker", "split",    "random",   "tactician"};
    double shares[PO_COUNT(all)] = {0}, seats[PO_COUNT(all)] = {0};
    uint64_t seed = 0;
    for (int table = 0; table < 200; table++) {
        char words[256] = "power-auction", *end = words + strlen(words);
        int seated[7];
        for (int seat = 0; seat < 7; seat++) {
            seated[seat] = below(&seed, PO_COUNT(all));
            if (seated[seat]) end += snprintf(end, 16, " %d:%s", seat + 1, all[seated[seat]]);
        }
        po_scenario *scenario = scenario_from("%s", words);
        po_tally *tally = tally_of(scenario, 64);
        for (int seat = 0; seat < 7; seat++) {
            shares[seated[seat]] += win_share(scenario, tally, seat);
            seats[seated[seat]]++;
        }
        po_tally_free(tally);
        po_scenario_free(scenario);
    }
    for (int i = 1; i < PO_COUNT(all); i++)
        require(shares[0] / seats[0] > shares[i] / seats[i] + 0.04,
                "%s wins %.3f, the default %.3f", all[i], shares[i] / seats[i],
                shares[0] / seats[0]);
}

/* Seat 1 has 100 health, and seat 2 has 90 after paying for a power. */
static void the_appraiser_attacks_in_a_duel_only_if_that_wins(void **state) {
    (void)state;
    const char *duel = "power-auction players=2 powers_per_player=0 rounds=1";
    char words[256];
    /* Ahead, it hits with all 100. Behind, it shields with all 90, and so keeps 80. */
    (void)snprintf(words, sizeof words, "%s +2=Carrion~Feast@10", duel);
    assert_near(mean_of(words, 10, "health.1"), 100, 0);
    assert_near(mean_of(words, 10, "health.2"), 80, 0);
    /* With Heavy Hands the 90 hit for 113, which would win the exchange, so the roles swap. */
    (void)snprintf(words, sizeof words, "%s +2=Heavy~Hands@10", duel);
    assert_near(mean_of(words, 10, "health.1"), 87, 0);
    assert_near(mean_of(words, 10, "health.2"), 90, 0);
}

static void the_appraiser_plays_legally_under_extreme_rules(void **state) {
    (void)state;
    static const char *const cases[] = {
        "health=1",
        "health=1000 players=8",
        "max_bids=0",
        "pricing=all-pay burn=anything",
        "players=2 powers_per_player=32 max_bids=32",
        "shield_tax=0 rounds=30",
        ("health=1000 powers.Dynamo.amount1=500 "
         ":appraiser:shade=200,noise=100,budget=100,respect=500,caution=200")};
    for (int i = 0; i < PO_COUNT(cases); i++) {
        char words[256];
        (void)snprintf(words, sizeof words, "power-auction %s", cases[i]);
        assert_true(mean_of(words, 300, "win.1") > 0);
    }
}

static void no_seat_is_favoured(void **state) {
    (void)state;
    assert_mean_is("power-auction :random", 20000, "win.1", 1 / 7.0);
    assert_mean_is("power-auction", 20000, "win.7", 1 / 7.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_agrees_over_all_switches),
        cmocka_unit_test(the_reference_agrees_over_random_tables),
        cmocka_unit_test(the_reference_agrees_in_full_batches_and_with_large_numbers),
        cmocka_unit_test(a_pool_holds_32_powers),
        cmocka_unit_test(numbers_that_outgrow_their_lanes_stop_the_run),
        cmocka_unit_test(no_seat_is_shown_the_moves_of_those_before_it),
        cmocka_unit_test(each_way_of_bidding_spends_as_it_says),
        cmocka_unit_test(every_strategy_beats_the_baseline_and_random),
        cmocka_unit_test(the_default_agent_is_the_best),
        cmocka_unit_test(the_appraiser_attacks_in_a_duel_only_if_that_wins),
        cmocka_unit_test(the_appraiser_plays_legally_under_extreme_rules),
        cmocka_unit_test(no_seat_is_favoured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
