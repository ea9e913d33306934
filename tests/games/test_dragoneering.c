#include "tests/support/games.h"

#include <stdio.h>
#include <unistd.h>

/* With two free actions, the choices are numbered thus. */
#define ATTACK_TRAIN "actions=0 "
#define TRAIN_EAT "actions=2 "
#define ATTACK_REST "actions=3 "
#define EAT_REST "actions=5 "

/* The board starts as Lava (8, 12), Leaf (6, 10) and Mist (4, 6, with 2 garnets). */
#define IN_ORDER "dragoneering shuffle=false :idle "

/* `expected` is NAME=VALUE words, with "~" for a space. */
static void assert_outcomes(const scripted_game *game, const char *expected) {
    char name[64];
    for (const char *at = expected; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, "=");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, at);
        for (char *tilde = strchr(name, '~'); tilde; tilde = strchr(name, '~')) *tilde = ' ';
        char *rest = NULL;
        long value = strtol(at + length + 1, &rest, 10);
        require(scripted_outcome(game, name) == value, "%s is %d, not %ld, in\n%s", name,
                scripted_outcome(game, name), value, game->narration);
        at = rest;
    }
}

static void assert_game(const char *words, const char *moves, const char *expected) {
    scripted_game *game = play_scripted(words, "", moves);
    assert_outcomes(game, expected);
    scripted_free(game);
}

typedef struct {
    char text[2048];
} words;

static PO_PRINTF(2, 3) void add(words *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
    require(used + (size_t)length < sizeof to->text, "too many words");
}

static void grant(words *to, int seat, const char *thing, int count) {
    for (int i = 0; i < count; i++) add(to, " +%d=%s", seat, thing);
}

/* Seats A, G, R and S, with health 8, 4, 10, 10 and strength 2, 4, 5, 3. */
static scripted_game *play_example(const char *settings, const char *later_moves) {
    words scenario = {IN_ORDER "players=4 rounds=2 health=4 +2=meal"}, moves = {0};
    grant(&scenario, 1, "health", 4);
    grant(&scenario, 3, "health", 6);
    grant(&scenario, 4, "health", 6);
    grant(&scenario, 3, "attack", 3);
    grant(&scenario, 4, "attack", 1);
    add(&scenario, " %s", settings);
    add(&moves, "dragon=1 goal=2; dragon=1; dragon=2 goal=2; dragon=1; %s", later_moves);
    return play_scripted(scenario.text, "", moves.text);
}

static void the_rulebooks_battles(void **state) {
    (void)state;
    scripted_game *game = play_example("", "dragon=2; -; -; dragon=2");
    assert_contains(game->narration,
                    "  First wave: Lava is slain\n"
                    "    seat 1 takes 4 damage, and has 4 health\n"
                    "      gains a knight\n"
                    "    seat 2 takes 4 damage, and is knocked out\n"
                    "      gains 6 renown in Pokket Village, Rokka Village and Port Cila\n"
                    "    seat 4 takes 4 damage, and has 6 health\n"
                    "      gains 6 renown in Pokket Village, Rokka Village and Port Cila\n"
                    "  First wave: Leaf lives, at 1 health\n"
                    "    seat 3 takes 10 damage, and is knocked out\n");
    assert_contains(game->narration, "Leaf (health 1, attack 10, garnets 0) is worth 16");
    assert_contains(game->narration, "seat 1 takes 5 damage, and is knocked out");
    assert_contains(game->narration, "seat 4 takes 5 damage, and has 1 health");
    assert_outcomes(game, "knights.1=1 stolen.1=0 knights.3=0 renown.3=0 slain_round.Leaf=2 "
                          "slayers.Lava=3 dragons_slain=2 slain.Mist=0");
    scripted_free(game);
}

static void the_rulebooks_scores(void **state) {
    (void)state;
    const char *theft = "-;-;-;-; victim=2 town=5";
    scripted_game *game = play_example("towns.Port~Cila.high=0 towns.Port~Cila.low=0", theft);
    assert_outcomes(game, "stolen.1=2 points.4=12 points.2=8 points.1=0 winners=10 candidate.1=1 "
                          "candidate.3=1 candidate.2=0");
    scripted_free(game);
    game = play_example("", theft);
    assert_outcomes(game, "points.4=17 points.2=13 paid.Rokka~Village=10 top_renown.Port~Cila=6 "
                          "second_wins.Rokka~Village=1");
    scripted_free(game);
}

static void knights_queue_from_the_victim_on(void **state) {
    (void)state;
    scripted_game *game = play_scripted(
        IN_ORDER "players=4 rounds=1 attack=9 dragons.Mist.attack=11 +1=knight +3=knight +3=knight "
                 "+4=knight",
        "",
        "-; dragon=3; -; -; victim=2 town=6; victim=2 town=6; victim=2 town=6; victim=2 town=6");
    assert_contains(game->narration,
                    "  Step 1: seat 3's knight takes 5 from seat 2 in Port Cila\n"
                    "  Step 2: seat 4's knight takes 3 from seat 2 in Port Cila\n"
                    "  Step 3: seat 1's knight takes 2 from seat 2 in Port Cila\n"
                    "  Step 4: seat 3's knight takes 1 from seat 2 in Port Cila\n");
    assert_outcomes(game, "stolen.1=2 stolen.3=6 stolen.4=3 renown.2=34");
    scripted_free(game);
}

static void thefts_in_one_step_are_simultaneous(void **state) {
    (void)state;
    assert_game(IN_ORDER "players=2 rounds=1 attack=9 +1=knight +2=knight",
                "dragon=1; dragon=3; victim=2 town=6; victim=1 town=6", "stolen.1=3 stolen.2=6");
    assert_game(IN_ORDER "players=2 rounds=1 +1=knight +1=knight +2=renown",
                "-;-; victim=2; victim=2", "stolen.1=1 renown.2=6");
}

static void a_dragon_at_exactly_0(void **state) {
    (void)state;
    assert_game(IN_ORDER "players=2 rounds=1", "dragon=3; dragon=3", "slain.Mist=1 garnets.1=5");
    assert_game(IN_ORDER "players=2 rounds=2 slay=more-than", "dragon=3; dragon=3; dragon=3",
                "slain_round.Mist=2 renown.1=30 renown.2=0 garnets.1=6 garnets.2=4");
}

static void the_second_wave(void **state) {
    (void)state;
    const char *two = IN_ORDER "players=2 rounds=1";
    assert_game(two, "dragon=3;" TRAIN_EAT "extra=1 extra_dragon=3",
                "renown.1=0 renown.2=30 damage.1=6 damage.2=6 garnets.2=2");
    assert_game(IN_ORDER "players=2 rounds=1 attack=4",
                "dragon=3;" TRAIN_EAT "extra=1 extra_dragon=3",
                "renown.2=0 damage.2=0 garnets.2=0");
    assert_game(IN_ORDER "players=2 rounds=1 attack=4 health=12", "dragon=1 extra=1 extra_dragon=3",
                "slain.Mist=0 damage.1=12 garnets.1=0");
}

static void meals_last_one_round(void **state) {
    (void)state;
    const char *two = IN_ORDER "players=2 rounds=3";
    assert_game(two, EAT_REST ";-; dragon=3", "slain.Mist=1");
    assert_game(two, EAT_REST ";-;" ATTACK_REST "dragon=1;-; dragon=3", "dragons_slain=0");
    assert_game(two, EAT_REST "extra=3;-; dragon=1", "slain.Lava=1");
    assert_game(IN_ORDER "players=2 double_meal=3", EAT_REST "extra=3;-; dragon=1", "slain.Lava=0");
    assert_game(IN_ORDER "players=2 rounds=1", TRAIN_EAT "extra=2", "attack.1=4 attack.2=3");
}

static void a_knockout_costs_the_chores_and_a_round(void **state) {
    (void)state;
    assert_game(IN_ORDER "players=2 rounds=3 health=5", ATTACK_TRAIN "dragon=1 extra=4",
                "attack.1=3 attack.2=5 knockouts.1=1 damage.1=12 garnets.1=0");
    assert_game(IN_ORDER "players=2 rounds=2 health=5 +2=renown", "dragon=1 hire=1;-;-;-; victim=2",
                "stolen.1=1 garnets.1=0 owners.knight=1");
    assert_game(IN_ORDER "players=2 rounds=1 health=5 +1=knight +2=renown", ATTACK_REST "dragon=1",
                "stolen.1=0 knights.1=1");
}

static void shares_are_at_least_1(void **state) {
    (void)state;
    const char *crowd = "dragon=3; dragon=3; dragon=3";
    assert_game(IN_ORDER "players=3 rounds=1 dragons.Mist.attack=1", crowd,
                "garnets.1=5 damage.1=1");
    assert_game(IN_ORDER "players=3 rounds=1 dragons.Mist.attack=0", crowd, "damage.1=0");
    assert_game(IN_ORDER "players=3 rounds=1 least_share=0", crowd, "garnets.1=4");
}

static void renown_counts_once_in_a_town(void **state) {
    (void)state;
    assert_game(IN_ORDER "players=2 rounds=1 attack=4 dragons.Mist.town2=Port~Cila", "dragon=3",
                "renown.1=20 top_renown.Port~Cila=10");
}

/* The towns' Highs add up to 39 and their Lows to 32. */
static void ties_in_a_town(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"+1=renown", "points.1=39 points.2=0"},
        {"+1=renown +1=renown +2=renown", "points.1=39 points.2=32 points.3=0"},
        {"+1=renown +1=renown +2=renown +2=renown +3=renown", "points.1=32 points.2=32 points.3=0"},
        {"+1=renown +2=renown +3=renown", "points.1=7 points.3=7 points.4=0"},
        {"+1=renown +1=renown +2=renown +3=renown", "points.2=32 points.3=32"},
        {"+1=renown +1=renown +2=renown +3=renown tied_second=one", "points.2=7 points.3=7"},
        {"+1=renown +1=renown +2=renown +3=renown tied_second=nothing", "points.1=39 points.2=0"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        words scenario = {IN_ORDER "players=4 rounds=1 "};
        add(&scenario, "%s", cases[i][0]);
        assert_game(scenario.text, "", cases[i][1]);
    }
}

static void ties_in_the_ranking(void **state) {
    (void)state;
    assert_game(IN_ORDER "players=3 rounds=1", "", "winners=0 tokens=0 capped=0");
    assert_game(IN_ORDER "players=3 rounds=1 +2=garnet", "", "winners=2");
    assert_game(IN_ORDER "players=3 rounds=1 winners=1 +1=renown +2=garnet", "", "winners=1");
    assert_game(IN_ORDER "players=3 rounds=1", "-; dragon=1", "winners=5 candidate.2=1");
    assert_game(IN_ORDER "players=2 rounds=1", "", "winners=3 candidate.1=1 candidate.2=1");

    words scenario = {IN_ORDER "players=3 rounds=1 towns.Edina.high=0 +1=renown +2=knight"};
    assert_game(scenario.text, "-; dragon=1; -; victim=1 town=3",
                "stolen.2=1 points.2=0 winners=3");
    add(&scenario, " +3=garnet");
    assert_game(scenario.text, "-; dragon=1; -; victim=1 town=3", "winners=5");
}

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
        cmocka_unit_test(the_rulebooks_battles),
        cmocka_unit_test(the_rulebooks_scores),
        cmocka_unit_test(knights_queue_from_the_victim_on),
        cmocka_unit_test(thefts_in_one_step_are_simultaneous),
        cmocka_unit_test(a_dragon_at_exactly_0),
        cmocka_unit_test(the_second_wave),
        cmocka_unit_test(meals_last_one_round),
        cmocka_unit_test(a_knockout_costs_the_chores_and_a_round),
        cmocka_unit_test(shares_are_at_least_1),
        cmocka_unit_test(renown_counts_once_in_a_town),
        cmocka_unit_test(ties_in_a_town),
        cmocka_unit_test(ties_in_the_ranking),
        cmocka_unit_test(tied_candidates_are_drawn_uniformly),
        cmocka_unit_test(the_deck_is_shuffled_within_tiers),
        cmocka_unit_test(mix_draws_by_weight_without_replacement),
        cmocka_unit_test(bad_tables_and_grants_are_refused),
        cmocka_unit_test(agrees_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
