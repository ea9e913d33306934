/* The rules, in scripted games. */
#include "tests/games/dragoneering_words.h"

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

static void assert_game(const char *scenario, const char *moves, const char *expected) {
    scripted_game *game = play_scripted(scenario, "", moves);
    assert_outcomes(game, expected);
    scripted_free(game);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
