/* Robots against its reference, what its seats are shown, and how strong its agents are. */
#include "games/robots/view.h"
#include "tests/support/games.h"

#include <stdio.h>
#include <unistd.h>

static const char *const features[FEATURES] = {
    "ranged",   "armor-piercing", "knockback", "improved-movement", "flight", "barrier", "magnet",
    "teleport", "repair",         "weight"};
static const char *const agents[] = {"flailer", "brawler", "random", "flailer", "tactician",
                                     "kiter",   "trapper", "bomber", "camper",  "tactician"};

typedef struct {
    char text[4096];
    uint64_t chance;
} sentence;

static int below(sentence *s, int n) {
    return (int)((s->chance = po_mix(s->chance + 1)) % (uint64_t)n);
}

static PO_PRINTF(2, 3) void say(sentence *s, const char *format, ...) {
    size_t used = strlen(s->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->text + used, sizeof s->text - used, format, arguments);
    va_end(arguments);
}

static void maybe_say_number(sentence *s, const char *name, int low, int high) {
    if (below(s, 3) == 0) say(s, " %s=%d", name, low + below(s, high - low + 1));
}

static void say_rules(sentence *s, int teams) {
    static const char *const rings[] = {"none",    "spikes", "red-tile",
                                        "healing", "random", "random"};
    static const char *const brackets[] = {"single", "double", "random"};
    say(s, " ring=%s", rings[below(s, 6)]);
    say(s, " bracket=%s", brackets[below(s, 3)]);
    say(s, " start=%s", below(s, 2) ? "edges" : "corners");
    say(s, " max_rounds=%d", 1 + below(s, 14));
    for (int seat = 0; seat < teams; seat++) say(s, seat ? "/%d" : " members=%d", 1 + below(s, 9));
    maybe_say_number(s, "experts", 0, 3);
    maybe_say_number(s, "budget", 1, below(s, 3) ? 30 : MOST_POINTS);
    maybe_say_number(s, "budget_die", 1, 12);
    maybe_say_number(s, "base_hp", 0, 9);
    maybe_say_number(s, "actions", 1, MOST_ACTIONS);
    maybe_say_number(s, "ring_period", 1, 4);
    static const char *const dice[] = {"initiative_die", "attack_die", "dodge_die", "repair_die"};
    for (int i = 0; i < PO_COUNT(dice); i++) maybe_say_number(s, dice[i], 1, MOST_SIDES);
    static const char *const effects[] = {"min_damage",   "piercing",   "crash_damage",
                                          "spike_damage", "red_damage", "entry_healing",
                                          "rest_healing"};
    for (int i = 0; i < PO_COUNT(effects); i++) maybe_say_number(s, effects[i], 0, 7);
}

static void say_agent(sentence *s, int seat) {
    const char *agent = agents[below(s, PO_COUNT(agents))];
    say(s, " %d:%s", seat + 1, agent);
    if (strcmp(agent, "random") == 0) return;
    static const char *const weights[] = {":durability", ",offense", ",defense", ",maneuver"};
    for (int i = 0; i < ATTRIBUTES; i++) say(s, "%s=%d", weights[i], below(s, 4));
    for (int i = 0, count = below(s, 9), first = below(s, FEATURES); i < count; i++)
        say(s, i ? "/%s" : ",features=%s", features[(first + 3 * i) % FEATURES]);
}

/* The ten features from a random one on, with random costs. */
static void write_features(sentence *s, const char *path) {
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    (void)fputs("name,cost\n", file);
    for (int i = 0, first = below(s, FEATURES); i < FEATURES; i++)
        (void)fprintf(file, "%s,%d\n", features[(first + i) % FEATURES], below(s, 4));
    assert_int_equal(fclose(file), 0);
}

static void the_reference_agrees_over_random_scenarios(void **state) {
    (void)state;
    char path[] = "/tmp/playout-features-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    for (int trial = 0; trial < 160; trial++) {
        sentence s = {"robots", (uint64_t)trial << 32};
        const int teams = trial % 2 ? 2 : 2 << below(&s, 4);
        say(&s, " mode=%s teams=%d", trial % 2 ? "duel" : "tournament", teams);
        say_rules(&s, teams);
        write_features(&s, path);
        if (below(&s, 4)) say(&s, " features=%s", path);
        for (int seat = 0; seat < teams; seat++) say_agent(&s, seat);
        if (below(&s, 2)) say(&s, " +1=%s", features[below(&s, FEATURES)]);
        if (below(&s, 2)) say(&s, " +2=%s@%d", features[trial / 2 % FEATURES], below(&s, 12));
        if (below(&s, 4) == 0) say(&s, " +1=durability +1=defense@1 +2=offense +2=maneuver");
        assert_agrees_with_reference(s.text, 80 / teams);
    }
    assert_int_equal(remove(path), 0);
    assert_agrees_with_reference("robots :brawler", 700);
    assert_agrees_with_reference("robots mode=duel 1:brawler 2:flailer", 1500);
    assert_agrees_with_reference("robots mode=duel budget=300 base_hp=100 max_rounds=3 "
                                 "attack_die=20 :brawler:durability=90,defense=0",
                                 100);
}

/* Everything that the seat is shown when it builds. */
static uint64_t view_when_building(const char *words, int seat) {
    po_scenario *scenario = scenario_from("%s", words);
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    stage->key = po_key_from_seed(TEST_SEED);
    uint64_t view = 0;
    for (int game = 0; game < 50; game++) {
        po_stage_start(stage, game, 1);
        while (po_stage_advance(stage) == PO_ASK && stage->ask.seat < seat)
            assert_true(po_stage_decide(stage));
        assert_int_equal(stage->ask.decision, DECIDE_BUILD);
        for (int i = 0; i < OBSERVATIONS; i++) {
            const po_wide *seen = stage->ask.seen[i];
            view = po_mix(view + (uint64_t)(seen ? seen[0][0] : stage->ask.facts[i]));
        }
    }
    po_stage_free(stage);
    po_scenario_free(scenario);
    return view;
}

static void a_builder_sees_no_other_budget_or_build(void **state) {
    (void)state;
    const uint64_t view = view_when_building("robots :brawler", 2);
    assert_true(view == view_when_building("robots members=9/1/4/7 :random", 2));
    assert_true(view != view_when_building("robots members=4/4/5/4 :brawler", 2));
    assert_true(view_when_building("robots mode=duel :brawler", 1) ==
                view_when_building("robots mode=duel members=9/4 :random", 1));
}

static void redrawing_rerolls_the_other_budgets_and_asks_them_again(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("robots mode=duel :brawler");
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    int changed = 0;
    for (int game = 0; game < 100; game++) {
        int points[2][2];
        stage->imagined = false;
        po_stage_start(stage, game, 1);
        assert_int_equal(po_stage_advance(stage), PO_ASK);
        for (int pass = 0; pass < 2; pass++) {
            assert_int_equal(stage->ask.seat, 0);
            points[pass][0] = stage->ask.seen[SEE_POINTS][0][0];
            assert_true(po_stage_decide(stage));
            assert_int_equal(po_stage_advance(stage), PO_ASK);
            points[pass][1] = stage->ask.seen[SEE_POINTS][0][0];
            stage->imagined = true;
            po_retick(&stage->batch); /* drops the real draws that the stage has kept */
            stage->game->redraw(scenario->rules, &stage->batch, 1);
            po_stage_ask(stage);
        }
        assert_int_equal(points[0][1], points[1][1]);
        changed += points[0][0] != points[1][0];
    }
    /* Two rolls of 4d4 are equal 12% of the time. */
    assert_in_range(changed, 73, 99);
    po_stage_free(stage);
    po_scenario_free(scenario);
}

static void a_table_must_list_each_feature_once(void **state) {
    (void)state;
    static const char *const last_rows[][2] = {
        {"", "10"}, {"laser,3\n", "laser"}, {"ranged,3\n", "ranged"}, {"weight,2.5\n", "2.5"}};
    char path[] = "/tmp/playout-features-XXXXXX", words[64];
    assert_int_equal(close(mkstemp(path)), 0);
    (void)snprintf(words, sizeof words, "robots features=%s", path);
    for (int i = 0; i < PO_COUNT(last_rows); i++) {
        FILE *file = fopen(path, "w");
        require(file, "cannot write %s", path);
        (void)fputs("name,cost\n", file);
        for (int row = 0; row < WEIGHT; row++) (void)fprintf(file, "%s,3\n", features[row]);
        (void)fputs(last_rows[i][0], file);
        assert_int_equal(fclose(file), 0);
        assert_refused(words, last_rows[i][1]);
    }
    assert_int_equal(remove(path), 0);
}

static void random_reaches_every_action(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("robots mode=duel :random");
    po_tally *tally = tally_of(scenario, 2000);
    const size_t first = po_choice_index(&scenario->schema, DECIDE_ACTION, ACTION_FIELD, 0, 0, 0);
    for (size_t action = 0; action < ACTIONS; action++)
        assert_true(tally->choices[first + action] > 0);
    po_tally_free(tally);
    po_scenario_free(scenario);
}

static double duel_share(const char *rules, const char *agent, const char *rival) {
    char words[512];
    (void)snprintf(words, sizeof words, "robots mode=duel %s 1:%s 2:%s", rules, agent, rival);
    return mean_of(words, 4000, "win.1");
}

static void the_tactician_beats_every_simpler_agent(void **state) {
    (void)state;
    static const char *const rivals[] = {"random",  "brawler", "flailer", "kiter",
                                         "trapper", "bomber",  "camper"};
    for (int i = 0; i < PO_COUNT(rivals); i++) {
        char words[128];
        (void)snprintf(words, sizeof words, "robots mode=duel 1:tactician 2:%s", rivals[i]);
        require(mean_of(words, 4000, "win.1") > 0.6, "%s is not clearly beaten", rivals[i]);
    }
    assert_true(mean_of("robots 1:tactician :brawler", 4000, "win.1") > 0.45);
}

#define BRAWLERS_BUILD "features=none,durability=4,offense=3,defense=1,maneuver=2"

/* With equal builds, and a feature that only one side has, tactics alone make the difference. */
static void each_strategy_profits_from_its_idea(void **state) {
    (void)state;
    static const struct {
        const char *rules, *agent;
    } cases[] = {
        {"ring=none budget=20 +1=ranged +1=teleport", "kiter:fear=4," BRAWLERS_BUILD},
        {"ring=spikes start=edges spike_damage=9 +1=magnet +1=teleport",
         "trapper:spikes_features=none,spikes_durability=4,spikes_offense=3,spikes_defense=1,"
         "spikes_maneuver=2"},
        {"ring=none +1=flight +1=weight", "bomber:" BRAWLERS_BUILD},
        {"ring=healing budget=30 ring_period=2 rest_healing=9", "camper:" BRAWLERS_BUILD},
        {"ring=none +1=repair", "tactician:" BRAWLERS_BUILD},
        {"ring=none +1=teleport", "tactician:" BRAWLERS_BUILD},
        {"ring=none +1=barrier", "tactician:" BRAWLERS_BUILD},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        double gain = duel_share(cases[i].rules, cases[i].agent, "brawler") -
                      duel_share(cases[i].rules, "brawler", "brawler");
        require(gain > 0.03, "%s gains %.3f with %s", cases[i].agent, gain, cases[i].rules);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_agrees_over_random_scenarios),
        cmocka_unit_test(a_builder_sees_no_other_budget_or_build),
        cmocka_unit_test(redrawing_rerolls_the_other_budgets_and_asks_them_again),
        cmocka_unit_test(a_table_must_list_each_feature_once),
        cmocka_unit_test(random_reaches_every_action),
        cmocka_unit_test(the_tactician_beats_every_simpler_agent),
        cmocka_unit_test(each_strategy_profits_from_its_idea),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
