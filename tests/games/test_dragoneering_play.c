/* Chance, tables, secrecy, the agents and the reference, over many games. */
#include "tests/games/dragoneering_words.h"

#include <unistd.h>

static void tied_candidates_are_drawn_uniformly(void **state) {
    (void)state;
    assert_mean_is("dragoneering rounds=1 :idle", 10000, "candidate.1", 2.0 / 7);
    assert_mean_is("dragoneering rounds=1 :idle", 10000, "candidate.7", 2.0 / 7);
    assert_mean_is("dragoneering rounds=1 :idle +3=attack@1", 10000, "candidate.5", 1.0 / 6);
}

#define ALWAYS_ATTACKS "1:mix:attack=1,train=0,eat=0,rest=0"

static void the_deck_is_shuffled_within_tiers(void **state) {
    (void)state;
    const char *one_a_round =
        "dragoneering players=2 board=1 attack=99 health=999 rounds=8 :idle " ALWAYS_ATTACKS;
    assert_mean_is(one_a_round, 8000, "slain_round.Lava", 3.5);
    assert_mean_is(one_a_round, 8000, "slain_round.Gale", 3.5);
    assert_mean_is(one_a_round, 8000, "slain.Shade", 2.0 / 6);
    assert_mean_is(one_a_round, 1000, "slain.Iron", 0);
    assert_mean_is("dragoneering players=2 attack=99 health=999 rounds=24 :idle " ALWAYS_ATTACKS,
                   100, "dragons_slain", 20);
}

static void mix_draws_by_weight_without_replacement(void **state) {
    (void)state;
    const double trains = 2.0 / 8 + 4.0 / 8 * 2 / 4 + 2 * (1.0 / 8 * 2 / 7);
    assert_mean_is("dragoneering rounds=1 health=99 :mix", 20000, "attack.1", 2 + trains);
    assert_mean_is(
        "dragoneering rounds=1 health=99 :mix:attack=0.004,train=0.002,eat=0.001,rest=0.001", 20000,
        "attack.1", 2 + trains);
    assert_mean_is("dragoneering rounds=1 health=99 :idle " ALWAYS_ATTACKS, 20000, "attack.1",
                   2 + 1.0 / 3);
    assert_mean_is("dragoneering rounds=2 :mix:attack=0,extra=0.25,hire=0.5", 20000, "knights.1",
                   0.75 * 0.5);
}

static void write_file(char *path, const char *text) {
    int file = mkstemp(path);
    require(file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text),
            "cannot write %s", path);
    close(file);
}

static void bad_tables_and_grants_are_refused(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"Imp,1,3,3,0,Edina,Atlantis\n", "Atlantis"},
        {"Imp,1,0,3,0,Edina,Earhart\n", "health"},
        {"Imp,1,3,8.5,0,Edina,Earhart\n", "8.5"},
        {"Imp,1,3,3,0,Edina,Earhart\nImp,1,3,3,0,Edina,Earhart\n", "Imp"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        char path[] = "/tmp/dragons-XXXXXX";
        words table = {"name,tier,health,attack,garnets,town1,town2\n"}, scenario = {0};
        add(&table, "%s", cases[i][0]);
        write_file(path, table.text);
        add(&scenario, "dragoneering dragons=%s", path);
        assert_refused(scenario.text, cases[i][1]);
        assert_refused(scenario.text, path);
        unlink(path);
    }
    assert_refused("dragoneering +1=meal +1=meal +1=meal", "at most 2 times");
    assert_refused("dragoneering +1=knight@20000", "garnets");
    assert_refused("dragoneering :planner:towns=1/2", "towns");
}

static void renown_beyond_a_lane_stops_the_run(void **state) {
    (void)state;
    char towns[] = "/tmp/towns-XXXXXX", dragons[] = "/tmp/dragons-XXXXXX";
    words table = {"name,high,low,hub\n"};
    for (int town = 0; town < 16; town++) add(&table, "t%d,1,1,yes\n", town);
    write_file(towns, table.text);
    table = (words){"name,tier,health,attack,garnets,town1,town2\n"};
    for (int dragon = 0; dragon < 24; dragon++) add(&table, "d%d,1,100,0,0,t0,t1\n", dragon);
    write_file(dragons, table.text);
    po_scenario *scenario = scenario_from(
        "dragoneering towns=%s dragons=%s rounds=24 attack=100 :idle " ALWAYS_ATTACKS ",clout=0",
        towns, dragons);
    unlink(towns);
    unlink(dragons);
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error error;
    assert_int_not_equal(po_play_range(scenario, TEST_SEED, 0, 9, po_isa_best(), 1, tally, &error),
                         PO_OK);
    assert_contains(error.message, "game 0: dragoneering: a seat's renown");
    po_tally_free(tally);
    po_scenario_free(scenario);
}

enum { WATCHED_SEAT = 2 };

/* Plays on to that seat's next decision; false if the game ends first. */
static bool reach_seat(po_stage *stage) {
    for (po_step step; (step = po_stage_advance(stage)) != PO_DONE;) {
        require(step == PO_ASK, "%s", stage->error.message);
        if (stage->ask.seat == WATCHED_SEAT) return true;
        require(po_stage_decide(stage), "%s", stage->error.message);
    }
    return false;
}

static bool same_view(const po_stage *a, const po_stage *b) {
    const po_schema *schema = &a->scenario->schema;
    bool same = true;
    for (int i = 0; i < schema->observation_count; i++) {
        const po_observation *sight = &schema->observations[i];
        if (sight->sight == PO_FACT)
            same &= a->ask.facts[i] == b->ask.facts[i];
        else if (a->ask.seen[i])
            same &= !memcmp(a->ask.seen[i], b->ask.seen[i],
                            (size_t)(sight->count ? sight->count : 1) * a->kernels->column_bytes);
    }
    return same;
}

static bool same_state(const po_stage *a, const po_stage *b) {
    bool same = true;
    for (int i = 0; i < a->kept_count; i++)
        same &= !memcmp(po_stage_column(a, a->kept[i]), po_stage_column(b, b->kept[i]),
                        a->kernels->column_bytes);
    return same;
}

/* Rivals who never attack change nothing public, however they train, eat, buy and plot. */
static void a_seat_learns_nothing_of_its_rivals(void **state) {
    (void)state;
    const char *const rivals[] = {"idle", "mix:attack=0,extra=0.3,hire=0.5"};
    po_scenario *scenarios[2];
    po_stage *stages[2];
    po_error error;
    for (int i = 0; i < 2; i++) {
        scenarios[i] = scenario_from(
            "dragoneering health=99 3:planner +3=knight +3=knight +1=knight :%s", rivals[i]);
        assert_ok(po_stage_create(scenarios[i], NULL, PO_ISA_SCALAR, &stages[i], &error), error);
    }
    for (int game = 0; game < 64; game++) {
        for (int i = 0; i < 2; i++) po_stage_start(stages[i], game, 1);
        for (int decision = 0; decision <= game % 8; decision++) {
            for (int i = 0; i < 2; i++)
                assert_true((decision == 0 || po_stage_decide(stages[i])) && reach_seat(stages[i]));
            assert_true(same_view(stages[0], stages[1]));
        }
        assert_false(same_state(stages[0], stages[1]));
        for (int i = 0; i < 2; i++)
            stages[i]->game->redraw(scenarios[i]->rules, &stages[i]->batch, WATCHED_SEAT);
        assert_true(same_state(stages[0], stages[1]));
        po_stage_ask(stages[1]);
        assert_true(po_stage_decide(stages[1]));
        assert_int_equal(po_stage_play_lap(stages[1]), PO_DONE);
    }
    for (int i = 0; i < 2; i++) {
        po_stage_free(stages[i]);
        po_scenario_free(scenarios[i]);
    }
}

static double share_against(const char *agent, const char *others) {
    words scenario = {0};
    add(&scenario, "dragoneering 1:%s :%s", agent, others);
    return mean_of(scenario.text, 6000, "win.1");
}

/* A fair share is 1/7, and the standard error below 0.003. */
static void the_strategies_beat_the_baselines(void **state) {
    (void)state;
    assert_true(mean_of("dragoneering 2:random 3:random 4:mix 5:mix 6:mix 7:idle", 6000, "win.1") >
                0.4);
    const char *const others[] = {"timetable", "crowd", "hunter"};
    for (int i = 0; i < PO_COUNT(others); i++) {
        assert_true(share_against(others[i], "mix") > 0.4);
        assert_true(share_against("planner", others[i]) > 0.155);
        assert_true(share_against(others[i], "planner") < 0.13);
    }
    assert_true(share_against("mix", "planner") < 0.06);
    assert_true(share_against("random", "planner") < 0.06);
}

static int below(uint64_t *seed, int n) {
    return (int)(po_mix(++*seed) % (uint64_t)n);
}

/* Mostly small, where ties and rounding happen, but now and then anywhere in its range. */
static int amount(uint64_t *seed, int low, int usual, int high) {
    return low + below(seed, (below(seed, 8) ? usual : high) - low + 1);
}

static void write_random_tables(uint64_t *seed, char *towns_path, char *dragons_path) {
    const int towns = amount(seed, 1, 9, 16), dragons = amount(seed, 1, 24, 64);
    words table = {"name,high,low,hub\n"};
    for (int town = 0; town < towns; town++) {
        add(&table, "t%d,%d,", town, amount(seed, 0, 8, 1000));
        add(&table, "%d,", amount(seed, 0, 8, 1000));
        add(&table, "%s\n", below(seed, 5) ? "no" : "yes");
    }
    write_file(towns_path, table.text);
    table = (words){"name,tier,health,attack,garnets,town1,town2\n"};
    for (int dragon = 0; dragon < dragons; dragon++) {
        add(&table, "d%d,%d", dragon, below(seed, 3));
        for (int stat = 0; stat < 3; stat++) add(&table, ",%d", amount(seed, stat == 0, 14, 200));
        for (int town = 0; town < 2; town++) add(&table, ",t%d", below(seed, towns));
        add(&table, "\n");
    }
    write_file(dragons_path, table.text);
}

static void add_random_settings(words *to, uint64_t *seed) {
    static const struct {
        const char *name;
        int low, usual, high;
    } numbers[] = {
        {"rounds", 1, 8, 24},        {"health", 1, 30, 1000},      {"attack", 0, 6, 100},
        {"garnets", 0, 12, 1000},    {"actions", 1, 3, 3},         {"action_cost", 0, 5, 1000},
        {"knight_cost", 0, 5, 1000}, {"hires", 0, 4, 4},           {"training", 0, 2, 10},
        {"meal", 1, 3, 20},          {"double_meal", 1, 5, 20},    {"board", 1, 6, 6},
        {"least_share", 0, 2, 10},   {"steal_divisor", 1, 4, 100}, {"crowded_first", 0, 2, 1000},
        {"winners", 1, 3, 12},       {"candidates", 0, 3, 12},     {"shuffle", 0, 1, 1}};
    for (int i = 0; i < PO_COUNT(numbers); i++)
        add(to, " %s=%d", numbers[i].name,
            amount(seed, numbers[i].low, numbers[i].usual, numbers[i].high));
    add(to, " slay=%s", below(seed, 2) ? "at-least" : "more-than");
    add(to, " tied_second=%s", (const char *[]){"low", "one", "nothing"}[below(seed, 3)]);
}

static void add_random_seats(words *to, uint64_t *seed) {
    static const char *const agents[] = {
        "random",
        "idle",
        "mix",
        "planner",
        "timetable",
        "crowd",
        "hunter",
        "mix:attack=2.5,train=0,eat=0.25,rest=0,clout=0.6,extra=0.7,hire=0.4",
        "mix:attack=0,train=0,eat=0,rest=0,extra=1,hire=1"};
    static const char *const things[] = {"knight", "garnet", "attack", "health", "meal", "renown"};
    const int players = 2 + below(seed, 11);
    add(to, " players=%d", players);
    for (int seat = 1; seat <= players; seat++)
        add(to, " %d:%s", seat, agents[below(seed, PO_COUNT(agents))]);
    for (int thing = 0; thing < PO_COUNT(things); thing++)
        for (int count = below(seed, 3); count > 0; count--) {
            add(to, " +%d=%s", 1 + below(seed, players), things[thing]);
            if (below(seed, 3) == 0) add(to, "@%d", below(seed, 8));
        }
}

static void agrees_with_the_reference(void **state) {
    (void)state;
    assert_agrees_with_reference("dragoneering :mix", 600);
    assert_agrees_with_reference("dragoneering", 200);
    uint64_t seed = TEST_SEED;
    for (int trial = 0; trial < 100; trial++) {
        char towns[] = "/tmp/towns-XXXXXX", dragons[] = "/tmp/dragons-XXXXXX";
        words scenario = {"dragoneering"};
        write_random_tables(&seed, towns, dragons);
        if (trial % 4) add(&scenario, " towns=%s dragons=%s", towns, dragons);
        add_random_settings(&scenario, &seed);
        add_random_seats(&scenario, &seed);
        assert_agrees_with_reference(scenario.text, 40);
        unlink(towns);
        unlink(dragons);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tied_candidates_are_drawn_uniformly),
        cmocka_unit_test(the_deck_is_shuffled_within_tiers),
        cmocka_unit_test(mix_draws_by_weight_without_replacement),
        cmocka_unit_test(bad_tables_and_grants_are_refused),
        cmocka_unit_test(renown_beyond_a_lane_stops_the_run),
        cmocka_unit_test(a_seat_learns_nothing_of_its_rivals),
        cmocka_unit_test(the_strategies_beat_the_baselines),
        cmocka_unit_test(agrees_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
