/* The rules of Robots. A scripted game's draws are told by the helpers below. */
#include "tests/support/games.h"

#include <stdio.h>

#define PLAIN_DUEL "robots mode=duel budget=40 ring=none "
#define DUEL_ON(ring) "robots mode=duel budget=40 ring=" ring " "

#define PASS "action=0;"
#define MOVE(tile) "action=1 tile=" #tile ";"
#define ATTACK "action=2;"
#define FLY "action=3;"
#define BARRIER "action=4;"
#define MAGNET "action=5;"
#define TELEPORT(tile) "action=6 tile=" #tile ";"
#define REPAIR "action=7;"
#define WEIGHT "action=8;"
#define IDLE PASS PASS
#define STURDY "durability=10 "

/* Two d4 are one draw of 16. Initiative adds a coin, for 32. */
#define SEAT_1_FIRST "25 " /* 4 against 1 */
#define SEAT_2_FIRST "7 "  /* 1 against 4 */
#define BEST_ROLL "13 "    /* 4 against 1 */
#define EVEN_ROLL "1 "

/* The game is capped after `rounds`. Each "|" in `told` skips any amount of narration. */
static void assert_told(const char *words, int rounds, const char *draws, const char *moves,
                        const char *told) {
    char capped[512], parts[1024], *place = NULL;
    (void)snprintf(capped, sizeof capped, "%s max_rounds=%d :brawler", words, rounds);
    (void)snprintf(parts, sizeof parts, "%s", told);
    scripted_game *game = play_scripted(capped, draws, moves);
    const char *rest = game->narration;
    for (char *part = strtok_r(parts, "|", &place); part; part = strtok_r(NULL, "|", &place)) {
        rest = strstr(rest, part);
        require(rest, "'%s' is not told in its place in\n%s", part, game->narration);
        rest += strlen(part);
    }
    scripted_free(game);
}

static void mean_damage_is_the_known_table(void **state) {
    (void)state;
    static const int sixteenths[] = {0, 1, 4, 10, 20, 33, 48};
    for (int k = -3; k <= 3; k++) {
        long total = 0;
        for (int roll = 1; roll <= 16; roll++) {
            char draws[16], moves[256];
            (void)snprintf(draws, sizeof draws, SEAT_1_FIRST "%d", roll);
            (void)snprintf(
                moves, sizeof moves,
                "buy.ranged=1 offense=%d;" STURDY "maneuver=1 defense=2;" ATTACK PASS IDLE, k + 3);
            scripted_game *game = play_scripted(PLAIN_DUEL "max_rounds=1", draws, moves);
            const char *hit = strstr(game->narration, "takes ");
            total += hit ? strtol(hit + strlen("takes "), NULL, 10) : 0;
            scripted_free(game);
        }
        assert_int_equal(total, sixteenths[k + 3]);
    }
}

#define ARMORED_TARGET "offense=2;" STURDY "maneuver=1 defense=2;" ATTACK PASS IDLE

static void defense_piercing_and_least_damage_apply(void **state) {
    (void)state;
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST "9", "buy.ranged=1 " ARMORED_TARGET,
                "attacks with 3+2 against 1+1|seat 2 takes 1 from the hit");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST "9",
                "buy.ranged=1 buy.armor-piercing=1 " ARMORED_TARGET, "seat 2 takes 3 from the hit");
    assert_told(PLAIN_DUEL "piercing=9", 1, SEAT_1_FIRST "9",
                "buy.ranged=1 buy.armor-piercing=1 " ARMORED_TARGET, "seat 2 takes 3 from the hit");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST EVEN_ROLL, "buy.ranged=1 " ARMORED_TARGET, "takes 0");
    assert_told(PLAIN_DUEL "min_damage=2", 1, SEAT_1_FIRST EVEN_ROLL,
                "buy.ranged=1 " ARMORED_TARGET, "takes 2");
    assert_told(PLAIN_DUEL "min_damage=2", 1, SEAT_1_FIRST "2", "buy.ranged=1 " ARMORED_TARGET,
                "1+2 against 2+1, and misses\n    seat 1 passes");
}

static void initiative_adds_maneuver_and_a_coin_breaks_ties(void **state) {
    (void)state;
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST, STURDY ";maneuver=4", "4 to 5: seat 2 goes first\n");
    assert_told(PLAIN_DUEL, 1, "1", STURDY ";" STURDY, "seat 1 goes first, by a coin");
    assert_told(PLAIN_DUEL "start=edges", 1, "2", STURDY ";" STURDY,
                "seat 1 on tile 1 against seat 2 on tile 7|seat 2 goes first, by a coin");
}

static void a_magnet_pulls_onto_spikes_and_holds_for_a_turn(void **state) {
    (void)state;
    assert_told(DUEL_ON("spikes"), 1, SEAT_1_FIRST,
                "buy.magnet=1;" STURDY "defense=1;" MAGNET MAGNET IDLE,
                "seat 2 is pulled to tile 4|takes 4 from the spikes, and has 6 HP\n"
                "    seat 1 uses its magnet, which holds\n    seat 2 passes");
    assert_told(PLAIN_DUEL "start=edges", 2, SEAT_1_FIRST,
                "buy.magnet=1;" STURDY ";" MAGNET MOVE(0) IDLE IDLE MOVE(5) PASS,
                "pulled to tile 4|Round 2|seat 2 moves to tile 5");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST,
                "buy.magnet=1;buy.teleport=1;" MAGNET PASS TELEPORT(2) MOVE(5),
                "teleports to tile 2|moves to tile 5");
    assert_told(PLAIN_DUEL, 1, SEAT_2_FIRST, "buy.magnet=1;buy.weight=1;" WEIGHT PASS MAGNET PASS,
                "uses its magnet, in vain\n    seat 1 passes");
}

#define PUSHER STURDY "buy.knockback=1 buy.ranged=1;" STURDY "buy.weight=1;"

static void knockback_pushes_straight_away_within_the_board(void **state) {
    (void)state;
    assert_told(PLAIN_DUEL, 1, SEAT_2_FIRST BEST_ROLL BEST_ROLL,
                PUSHER MOVE(5) MOVE(4) ATTACK ATTACK,
                "is pushed to tile 8|has 4 HP\n  The battle is capped");
    assert_told(PLAIN_DUEL, 1, SEAT_2_FIRST BEST_ROLL, PUSHER MOVE(5) PASS ATTACK PASS,
                "has 7 HP\n    seat 1 passes");
    assert_told(PLAIN_DUEL "start=edges", 1, SEAT_2_FIRST BEST_ROLL,
                PUSHER MOVE(4) WEIGHT ATTACK PASS, "has 7 HP\n    seat 1 passes");
}

static void a_crash_ignores_defense_and_barrier(void **state) {
    (void)state;
#define BOMBER "buy.flight=1 buy.weight=1;" STURDY "defense=9 buy.barrier=1;"
    assert_told(PLAIN_DUEL "start=edges", 1, SEAT_2_FIRST, BOMBER MOVE(4) BARRIER FLY WEIGHT,
                "crashes down|seat 2 takes 3 from the crash");
    assert_told(PLAIN_DUEL, 1, SEAT_2_FIRST, BOMBER IDLE FLY WEIGHT,
                "crashes down\n  The battle is capped");
    assert_told(PLAIN_DUEL "start=edges", 2, SEAT_1_FIRST, BOMBER MOVE(4) FLY IDLE WEIGHT PASS IDLE,
                "Round 2|braces with its weight\n    seat 1 passes");
}

/* Seat 1 is a brawler, and so attacks exactly when it may. */
static void flight_and_barrier_hide_a_robot_until_its_next_turn(void **state) {
    (void)state;
#define HIDES(own, how) own ";" STURDY "buy.flight=1 buy.barrier=1;" MOVE(4) how "-;-;" IDLE
    assert_told(PLAIN_DUEL "start=edges", 2, SEAT_2_FIRST, HIDES(STURDY, FLY),
                "takes off\n    seat 1 passes|Round 2|seat 1 attacks");
    assert_told(PLAIN_DUEL "start=edges", 1, SEAT_2_FIRST, HIDES("buy.ranged=1", FLY),
                "takes off\n    seat 1 attacks");
    assert_told(PLAIN_DUEL "start=edges", 2, SEAT_2_FIRST, HIDES("buy.ranged=1", BARRIER),
                "barrier\n    seat 1 passes|Round 2|seat 1 attacks");
    assert_told(PLAIN_DUEL "start=edges", 1, SEAT_2_FIRST,
                "buy.flight=1;buy.flight=1;" MOVE(4) FLY FLY,
                "seat 1 takes off\n    seat 1 attacks");
}

static void the_red_tile_punishes_all_but_moves_for_one_round(void **state) {
    (void)state;
    assert_told(DUEL_ON("red-tile"), 4, SEAT_1_FIRST "1",
                STURDY "buy.weight=1 defense=1;" STURDY
                       ";" IDLE IDLE IDLE IDLE WEIGHT PASS IDLE WEIGHT PASS IDLE,
                "Round 3\n    tile 0 turns red|takes 3 from the red tile, and has 7 HP\n"
                "    seat 1 passes\n    seat 2|Round 4|weight\n    seat 1 passes");
    assert_told(DUEL_ON("red-tile") "ring_period=1", 1, SEAT_1_FIRST "1 " BEST_ROLL,
                "buy.ranged=1;durability=1;" ATTACK, "-2 HP\n  Seat 1 beats seat 2");
}

static void the_spot_heals_on_entry_and_after_a_whole_round(void **state) {
    (void)state;
#define WOUNDED "buy.ranged=1 offense=6;" STURDY "buy.repair=1;" ATTACK PASS
    assert_told(DUEL_ON("healing") "ring_period=2", 4, SEAT_1_FIRST BEST_ROLL "8 7",
                WOUNDED IDLE IDLE IDLE IDLE MOVE(7) MOVE(8) IDLE IDLE,
                "has 1 HP|Round 2\n    tile 8 starts to heal|rested on the spot, and has 5 HP|"
                "healed by the spot for 2, and has 7 HP\n  Round 4\n    tile 7 starts to heal");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST EVEN_ROLL "4 4", WOUNDED REPAIR REPAIR,
                "has 4 HP|for 4, and has 8 HP|for 4, and has 10 HP");
}

static void stalemates_are_capped_and_still_have_a_winner(void **state) {
    (void)state;
    const char *walls = "robots budget=9 :brawler:durability=0,offense=0,maneuver=0";
    assert_near(mean_of(walls, 200, "capped"), 1, 0);
    assert_near(mean_of(walls, 200, "no_winner"), 0, 0);
    assert_near(mean_of(walls, 200, "rounds"), 50 * mean_of(walls, 200, "capped_battles"), 1e-9);
    assert_near(
        mean_of("robots base_hp=1 budget=1 min_damage=1 max_rounds=1000 :brawler", 200, "capped"),
        0, 0);

    /* Seat 2 ends with 6 of 9 HP in the first game, and with 8 of 9 in the others. */
#define TRADE(hp) \
    "buy.ranged=1 durability=" #hp ";buy.ranged=1 durability=9;" ATTACK PASS ATTACK PASS
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST BEST_ROLL BEST_ROLL, TRADE(8), "larger|Seat 2 beats");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST "5 " BEST_ROLL, TRADE(28), "larger|Seat 1 beats");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST "5 " BEST_ROLL "2", TRADE(27), "coin|Seat 2 beats");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST "5 " BEST_ROLL "1", TRADE(27), "coin|Seat 1 beats");
}

/* No robot is hurt in one round, so each battle is an initiative draw and a coin. */
#define BY_COINS "robots budget=9 ring=none actions=1 "
#define LOWER "1 1 "
#define HIGHER "1 2 "

static void brackets_pair_the_right_seats(void **state) {
    (void)state;
    assert_told(BY_COINS "bracket=single", 1, HIGHER LOWER HIGHER, "",
                "2 beats seat 1|3 beats seat 4|the final|3 beats seat 2|Seat 3 wins");
    assert_told(BY_COINS "bracket=double", 1, "", "",
                "1 beats seat 2|3 beats seat 4|1 beats seat 3|2 beats seat 4|2 beats seat 3|"
                "1 beats seat 2\nSeat 1 wins");
    assert_told(BY_COINS "bracket=double teams=2", 1, LOWER HIGHER HIGHER, "",
                "the final:|2 beats seat 1|the final again|Seat 2 wins");
    assert_told(BY_COINS "bracket=double teams=8", 1, "", "",
                "1 beats seat 5|2 beats seat 4|6 beats seat 8|2 beats seat 7|3 beats seat 6|"
                "2 beats seat 3|2 beats seat 5|1 beats seat 2\nSeat 1 wins");
    assert_mean_is(BY_COINS "max_rounds=1 teams=16 bracket=double :brawler", 4000, "battles", 30.5);
    assert_mean_is(BY_COINS "max_rounds=1 :brawler", 20000, "battles", (3 + 6.5) / 2);
}

static void budgets_are_rolled_and_grants_are_charged(void **state) {
    (void)state;
    const char *teams = "robots mode=duel members=3/4 experts=2 :brawler";
    assert_mean_is(teams, 20000, "budget.1", 12.5);
    assert_mean_is(teams, 20000, "budget.2", 15);
    assert_told("robots mode=duel budget=14 +1=ranged@4 +2=magnet@99 +2=offense", 1, "", "",
                "budget of 14: 4 HP, offense 3, defense 1, maneuver 2; ranged|"
                "1 HP, offense 1, defense 0, maneuver 0; magnet");
}

static void baselines_build_as_defined(void **state) {
    (void)state;
    assert_told("robots mode=duel budget=8 1:brawler:features=ranged/flight/magnet "
                "2:flailer:durability=0,offense=1,defense=3,maneuver=4",
                1, "", "",
                "1 HP, offense 0, defense 0, maneuver 0; ranged, magnet|"
                "1 HP, offense 1, defense 3, maneuver 3");
    assert_told("robots mode=duel budget=8 base_hp=2 1:brawler:features=ranged/flight", 1, "", "",
                "2 HP, offense 0, defense 0, maneuver 0; ranged, flight|"
                "7 HP, offense 2, defense 0, maneuver 1");
    assert_told(PLAIN_DUEL, 1, SEAT_1_FIRST, "",
                "1 moves to tile 1|1 moves to tile 2|2 moves to tile 5");
}

static void bad_input_is_refused(void **state) {
    (void)state;
    assert_refused("robots members=4/4/4", "one for each of the 4 seats");
    assert_refused("robots teams=6", "6");
    assert_refused("robots features.laser.cost=1", "laser");
    assert_refused("robots features.ranged.cost=-1", "-1");
    assert_refused("robots features.ranged.name=magnet", "magnet");
    assert_refused("robots :brawler:features=ranged/ranged", "ranged");
    assert_refused("robots +1=ranged +1=ranged", "2 times");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_damage_is_the_known_table),
        cmocka_unit_test(defense_piercing_and_least_damage_apply),
        cmocka_unit_test(initiative_adds_maneuver_and_a_coin_breaks_ties),
        cmocka_unit_test(a_magnet_pulls_onto_spikes_and_holds_for_a_turn),
        cmocka_unit_test(knockback_pushes_straight_away_within_the_board),
        cmocka_unit_test(a_crash_ignores_defense_and_barrier),
        cmocka_unit_test(flight_and_barrier_hide_a_robot_until_its_next_turn),
        cmocka_unit_test(the_red_tile_punishes_all_but_moves_for_one_round),
        cmocka_unit_test(the_spot_heals_on_entry_and_after_a_whole_round),
        cmocka_unit_test(stalemates_are_capped_and_still_have_a_winner),
        cmocka_unit_test(brackets_pair_the_right_seats),
        cmocka_unit_test(budgets_are_rolled_and_grants_are_charged),
        cmocka_unit_test(baselines_build_as_defined),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
