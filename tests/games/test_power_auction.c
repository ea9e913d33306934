/* Power Auction's rules, one by one, on games whose moves are dictated. */
#include "tests/support/games.h"

#include <stdio.h>

#define NO_AUCTION "power-auction powers_per_player=0 minors_from=0 "
#define DUEL NO_AUCTION "players=2 rounds=1 "
#define AUCTION "power-auction players=3 powers_per_player=16 rounds=1 minors_from=0 "
/* With no powers on offer, the rules' first draws are the minor powers. */
#define MINORS "power-auction powers_per_player=0 minors_from=1 "
#define PASS "burn=0;"

/* `expected` is "OUTCOME=NUMBER" words. */
static void check_drawn(const char *words, const char *draws, const char *moves,
                        const char *expected) {
    scripted_game *game = play_scripted(words, draws, moves);
    char list[512], *place = NULL;
    (void)snprintf(list, sizeof list, "%s", expected);
    for (char *name = strtok_r(list, "=", &place); name; name = strtok_r(NULL, "=", &place)) {
        const char *number = strtok_r(NULL, " ", &place);
        require(number, "%s has no value", name);
        const int value = scripted_outcome(game, name);
        require(value == strtol(number, NULL, 10), "%s is %d, not %s, after\n%s", name, value,
                number, game->narration);
    }
    scripted_free(game);
}

static void check(const char *words, const char *moves, const char *expected) {
    check_drawn(words, "", moves, expected);
}

/* The prices of powers that are never cast bring the healths to 80, 70 and 60. */
#define ROUND_TWO NO_AUCTION "players=3 rounds=2 health=80 +2=Meteor@10 +3=Meteor@20 "

static void the_known_round_without_powers(void **state) {
    (void)state;
    check(ROUND_TWO,
          PASS PASS PASS "attack.2=50 defend=30; attack.3=20 defend=50;"
                         "attack.1=9 attack.2=20 defend=31",
          "tax.1=11 tax.2=0 tax.3=6 health.1=69 health.2=50 health.3=54 "
          "damage.1=14 damage.2=0 damage.3=5 winners=1");
}

static void the_known_round_with_powers(void **state) {
    (void)state;
    check(ROUND_TWO "+1=Heavy~Hands +1=Bloodthirst +2=Bramble +2=Needle +3=Plating",
          PASS PASS PASS "attack.2=40 defend=40; cast.Needle=1 attack.3=20 defend=25;"
                         "attack.2=20 defend=40",
          "tax.1=20 tax.2=0 tax.3=10 health.1=42 health.2=30 health.3=46 "
          "damage.1=28 damage.2=16 damage.3=11 casts.Needle=1 casts.Meteor=0 winners=4");
}

static void each_pricing_rule_charges_its_own_way(void **state) {
    (void)state;
    const char *bids =
        "bid.Needle=9 bid.Hex=4; bid.Needle=5 bid.Meteor=6; bid.Meteor=6;" PASS PASS PASS;
    check(AUCTION, bids,
          "spent.1=13 spent.2=6 spent.3=6 price.Needle=9 price.Hex=4 owners.Meteor=6 powers.1=2 "
          "health.1=87");
    check(AUCTION "pricing=second", bids,
          "spent.1=6 spent.2=6 spent.3=6 price.Needle=5 price.Hex=1 price.Meteor=6");
    check(AUCTION "pricing=all-pay", bids, "spent.1=13 spent.2=11 spent.3=6 owners.Needle=1");
    check_drawn(AUCTION "tied_bids=random", "2", bids, "owners.Meteor=4 spent.2=0 spent.3=6");
    check(AUCTION, bids, "owners.Dynamo=0 price.Dynamo=-2147483648");
}

static void a_granted_power_that_is_bought_again_does_not_stack(void **state) {
    (void)state;
    check(AUCTION "+1=Regrowth@10", "bid.Regrowth=3; bid.Hex=0; bid.Hex=0;" PASS PASS PASS,
          "health.1=93 spent.1=3 powers.1=1");
}

static void every_power_is_offered_equally_often(void **state) {
    (void)state;
    /* Both players bid 1 on all four of the sixteen powers on offer, and tie. */
    assert_near(mean_of("power-auction players=2 rounds=1 :split:bid=1", 2000, "powers.2"), 4, 0);
    for (int wanted = 0; wanted < 16; wanted += 5) {
        char words[256] = "power-auction players=2 rounds=1 2:split:bid=0 "
                          "1:finisher:bidding=bargain,values=";
        char *end = words + strlen(words);
        for (int row = 0; row < 32; row++) end = stpcpy(end, row == wanted ? "9/" : "0/");
        end[-1] = '\0';
        assert_mean_is(words, 10000, "powers.1", 4 / 16.0);
    }
}

static void the_flat_bonus_goes_to_the_largest_attack_and_the_lowest_seat(void **state) {
    (void)state;
    const char *words = NO_AUCTION "players=3 rounds=1 +1=Knuckles +1=Knuckles";
    check(words, "attack.2=10 attack.3=10;" PASS PASS, "health.2=82 health.3=90");
    check(words, "attack.2=10 attack.3=11;" PASS PASS, "health.2=90 health.3=81");
    check(words, PASS PASS PASS, "health.2=100 health.3=100");
}

static void aimed_effects_reach_their_targets(void **state) {
    (void)state;
    check(NO_AUCTION "players=3 rounds=1 +1=Shockwave +3=Bruise", "cast.Shockwave=1;" PASS PASS,
          "health.1=100 health.2=90 health.3=89 damage.1=21");
    check(DUEL "+1=Shatter", "cast.Shatter=2 attack.2=40; defend=50", "health.2=75");
    check(DUEL "+1=Hex", "cast.Hex=2; attack.1=50", "health.1=70");
    check(DUEL "+1=Needle +2=Plating", "cast.Needle=2; defend=50", "health.2=84 damage.1=16");
    check(DUEL "+1=Frenzy", "cast.Frenzy=1 attack.2=10; attack.1=10", "health.1=84 health.2=83");
    check(DUEL "powers.Plating.target=all powers.Plating.effect1=pierce +1=Plating", PASS PASS,
          "health.1=100 health.2=92");
}

static void the_tax_follows_the_rounds_and_rounds_up(void **state) {
    (void)state;
    const char *moves =
        "defend=5;" PASS "defend=5;" PASS "defend=5;" PASS "defend=5;" PASS "defend=5;" PASS;
    check(NO_AUCTION "players=2 rounds=5", moves, "tax.1=16");
    check(DUEL "shield_tax=50 +1=Bastion", "cast.Bastion=1 defend=20;" PASS, "tax.1=0");
}

static void assert_told(const char *words, const char *moves, const char *line) {
    scripted_game *game = play_scripted(words, "", moves);
    assert_contains(game->narration, line);
    scripted_free(game);
}

static void energy_is_banked_and_sapped(void **state) {
    (void)state;
    const char *words = NO_AUCTION "players=2 rounds=2 +1=Capacitor +2=Hex";
    assert_told(words, "defend=65;" PASS, "Seat 1 has 100 health and 135 energy");
    assert_told(words, "defend=65; cast.Hex=1", "Seat 1 has 100 health and 125 energy");
}

static void health_is_burnt_as_the_switch_allows(void **state) {
    (void)state;
    check(DUEL "health=50 +1=Needle", "cast.Needle=2 burn=10 defend=50;" PASS, "health.1=40");
    check(DUEL "burn=anything", "burn=99 attack.2=199; defend=100", "health.1=1 health.2=1");
    /* Random play reaches every legal move, so what it never does is not allowed. */
    const char *pacifist = "players=2 rounds=1 2:split:attack=0,defend=0 1:random";
    char words[256];
    (void)snprintf(words, sizeof words, NO_AUCTION "%s", pacifist);
    assert_near(mean_of(words, 500, "health.1"), 100, 0);
    (void)snprintf(words, sizeof words, NO_AUCTION "%s burn=nothing +1=Needle", pacifist);
    assert_near(mean_of(words, 500, "health.1"), 100, 0);
    (void)snprintf(words, sizeof words, NO_AUCTION "%s +1=Needle", pacifist);
    assert_mean_is(words, 5000, "health.1", 100 - 5 / 2.0);
}

static void a_revival_works_once_and_pays_no_bounty(void **state) {
    (void)state;
    const char *words = NO_AUCTION "players=3 rounds=2 +1=Carrion~Feast +2=Second~Wind";
    check(words, "attack.2=100;" PASS PASS PASS PASS PASS, "health.1=100 health.2=25 survivors=3");
    check(words, "attack.2=100;" PASS PASS "attack.2=100;" PASS PASS,
          "health.1=110 health.2=0 survivors=2 damage.1=200");
}

static void minor_powers_arrive_a_round_late_and_can_be_purged(void **state) {
    (void)state;
    /* Seat 1 draws Bleed or Fatigue, and Snack or Bandage; seat 2 draws Fatigue and Snack. */
    const char *draws = "6 1 1 6 1 1 1 1", *words = MINORS "players=2 rounds=2";
    check_drawn(words, draws, "keep_bad=1 keep_good=1;" PASS PASS PASS, "health.1=102 health.2=98");
    check_drawn(words, draws, "keep_bad=1 keep_good=1;" PASS PASS "purge.Bleed=1 attack.1=104",
                "health.2=93 damage.2=104 purges=1");
}

static void the_dead_still_give_their_minor_powers(void **state) {
    (void)state;
    check_drawn(MINORS "players=3 rounds=2", "1 6 1 1",
                "give=3; attack.1=100 give=1; give=1;" PASS PASS,
                "health.1=0 health.2=100 health.3=98");
}

static void each_ending_has_its_winner(void **state) {
    (void)state;
    check(NO_AUCTION "players=2", "attack.2=100;" PASS, "winners=1 rounds=1 survivors=1");
    check(DUEL "+2=Dynamo", "attack.2=100; attack.1=101", "winners=2 all_dead=1 survivors=0");
    check(DUEL, "attack.2=100; attack.1=100", "winners=3 all_dead=1");
    check(DUEL "+1=Meteor@10", "attack.2=10;" PASS, "winners=1 health.1=90 health.2=90");
    check(NO_AUCTION "players=2 :split:attack=0,defend=0", "", "winners=3 rounds=9 capped=0");
    /* Seat 1 caused the most damage, but died before the last two. */
    check(NO_AUCTION "players=3 +1=Dynamo powers.Dynamo.amount1=20",
          "attack.2=60 attack.3=60; attack.1=50; attack.1=50;"
          "attack.3=40; attack.2=40",
          "winners=6 all_dead=1 damage.1=120 damage.2=90");
}

static void a_replay_reads_like_a_report(void **state) {
    (void)state;
    const char *moves = "bid.Needle=9; bid.Needle=5; bid.Hex=0; cast.Needle=3 attack.2=20 defend=7";
    assert_told(AUCTION, moves, "Needle: seat 1 bids 9, seat 2 bids 5\n    seat 1 buys it for 9");
    assert_told(AUCTION, moves,
                "Seat 1 casts Needle at seat 3, attacks seat 2 with 20, defends with 7");
}

static void unplayable_tables_and_grants_are_refused(void **state) {
    (void)state;
    assert_refused("power-auction powers.Snack.timing=active", "Snack is a minor power");
    assert_refused("power-auction powers.Plating.target=one", "Plating is passive");
    assert_refused("power-auction powers.Needle.target=self", "pierce, which is aimed");
    assert_refused("power-auction powers.Dynamo.timing=active", "only a passive power");
    assert_refused("power-auction powers.Second~Wind.uses=2", "Second Wind revives");
    assert_refused("power-auction powers.Second~Wind.amount1=0", "Second Wind revives");
    assert_refused("power-auction powers.Second~Wind.timing=active", "Second Wind revives");
    assert_refused("power-auction powers.Second~Wind.pool=good", "Second Wind revives");
    assert_refused("power-auction powers.Dynamo.effect2=heal", "an effect without an amount");
    assert_refused("power-auction powers.Dynamo.amount2=3", "an amount without an effect");
    assert_refused("power-auction +1=Hex +1=Hex", "can hold at most 1");
    assert_refused("power-auction +1=Hex@100", "leaves seat 1 with 0 health");
    assert_refused("power-auction :split:attack=70", "110 percent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_round_without_powers),
        cmocka_unit_test(the_known_round_with_powers),
        cmocka_unit_test(each_pricing_rule_charges_its_own_way),
        cmocka_unit_test(a_granted_power_that_is_bought_again_does_not_stack),
        cmocka_unit_test(every_power_is_offered_equally_often),
        cmocka_unit_test(the_flat_bonus_goes_to_the_largest_attack_and_the_lowest_seat),
        cmocka_unit_test(aimed_effects_reach_their_targets),
        cmocka_unit_test(the_tax_follows_the_rounds_and_rounds_up),
        cmocka_unit_test(energy_is_banked_and_sapped),
        cmocka_unit_test(health_is_burnt_as_the_switch_allows),
        cmocka_unit_test(a_revival_works_once_and_pays_no_bounty),
        cmocka_unit_test(minor_powers_arrive_a_round_late_and_can_be_purged),
        cmocka_unit_test(the_dead_still_give_their_minor_powers),
        cmocka_unit_test(each_ending_has_its_winner),
        cmocka_unit_test(a_replay_reads_like_a_report),
        cmocka_unit_test(unplayable_tables_and_grants_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
