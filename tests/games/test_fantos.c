#include "tests/support/games.h"

#include <stdio.h>
#include <unistd.h>

/* A scripted shard die counts its distinct numbers: the draws 1, 2 and 3 roll 0, 1 and 2. A
 * scripted deal gives table rows, seat after seat and legacies before cards. */
#define NO_LABOR "fantos labor_cards=0 "
#define NO_LUCK NO_LABOR "shard_die=0 "
#define DUEL NO_LUCK "mode=campaign players=2 "

/* `expected` lists outcomes as "winners=2 bank.1=15". */
static void assert_plays(const char *words, const char *draws, const char *moves,
                         const char *expected) {
    scripted_game *game = play_scripted(words, draws, moves);
    for (char *rest = NULL; *expected; expected = rest + strspn(rest, " ")) {
        char name[64];
        size_t length = strcspn(expected, "=");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, expected);
        long value = strtol(expected + length + 1, &rest, 10);
        require(scripted_outcome(game, name) == value, "%s is %d, not %ld:\n%s", name,
                scripted_outcome(game, name), value, game->narration);
    }
    scripted_free(game);
}

static void assert_tells(const char *words, const char *draws, const char *moves,
                         const char *lines) {
    scripted_game *game = play_scripted(words, draws, moves);
    assert_contains(game->narration, lines);
    scripted_free(game);
}

static void the_rulebooks_example_plays_out(void **state) {
    (void)state;
    const char *words = NO_LABOR ":raider", *draws = "2 2 2 2 3", *moves = "-; -; pay.1=2 pay.2=1";
    assert_plays(words, draws, moves, "winners=2 wars=1 damage=3 bank.1=15 bank.2=18 wars_won.2=1");
    assert_tells(words, draws, moves,
                 "    the score is 7 to 10\n"
                 "    seat 2 wins by 3, and takes 3 from legacies and 0 from the bank\n"
                 "    seat 1's Knight gives up 2\n"
                 "    seat 1's Executioner gives up 1\n");
}

static void that_war_has_its_known_odds(void **state) {
    (void)state;
    assert_mean_is(NO_LABOR ":raider", 400000, "win.1", 305 / 7776.0);
    assert_mean_is(NO_LABOR ":raider", 400000, "no_winner", 771 / 7776.0);
    assert_mean_is(NO_LABOR ":raider", 400000, "win.2", 6700 / 7776.0);
}

static void a_tie_changes_nothing(void **state) {
    (void)state;
    assert_plays(NO_LABOR ":raider", "2 1 1 1 1", "",
                 "winners=0 capped=0 damage=0 bank.1=15 bank.2=15 wars_won.1=0 wars_won.2=0");
}

static void an_empty_defence_rolls_one_die_and_cannot_hire(void **state) {
    (void)state;
    const char *outcome = "damage=3 undefended=1 plunder=3 bank.1=18 bank.2=12 hires.Sapper=0";
    assert_plays(NO_LABOR "+2=Sapper 1:raider 2:raider:defend=false", "1 1 3", "", outcome);
    assert_plays(NO_LABOR "+2=Sapper defenders=none :raider", "1 1 3", "", outcome);
    assert_plays(NO_LABOR "defenders=none undefended_dice=3 :raider", "1 1 3 3 3", "",
                 "winners=2 damage=1");
}

static void damage_falls_on_the_army_and_then_on_the_bank(void **state) {
    (void)state;
    assert_plays(NO_LUCK "attackers=Knight/Knight defenders=Forager/Warden :raider", "",
                 "-; task.1=1", "damage=6 legacies_lost.2=1 plunder=3 bank.1=21 bank.2=12");
    assert_plays(NO_LUCK "attackers=Knight/Knight defenders=Forager bank=1 :raider", "", "",
                 "damage=6 spoils.1=4 bank.1=5 bank.2=0");
}

static void hiring_alternates_until_two_passes_in_a_row(void **state) {
    (void)state;
    const char *words = NO_LUCK "+1=Squire +1=Sapper +2=Fletcher :raider";
    assert_plays(words, "", "-; -; card=0; card=0", "winners=2 damage=1 hires.Fletcher=0");
    assert_plays(words, "", "-; -; card=0; card=1; card=2; card=1",
                 "winners=1 damage=3 bank.1=14 bank.2=14 hires.Squire=1 hires.Sapper=1");
}

static void a_raider_hires_the_first_laborer_that_takes_the_lead(void **state) {
    (void)state;
    const char *sapper_then_fletcher = "4 2 1 1";
    assert_plays("fantos shard_die=0 :raider", sapper_then_fletcher, "",
                 "winners=1 hires.Fletcher=1 hires.Sapper=0 hires.Squire=0");
    assert_plays(NO_LUCK "+1=Squire +1=Squire :raider", "", "", "winners=2 hires.Squire=0");
    assert_plays(NO_LUCK "+1=Sapper bank=3 :raider", "", "", "winners=2 hires.Sapper=0");
    assert_plays(NO_LUCK "+1=Sapper bank=4 :raider", "", "", "winners=1 hires.Sapper=1");
    assert_plays(NO_LUCK "+1=Sapper :raider:hire=false", "", "", "winners=2");
}

#define ROUT NO_LUCK "attackers=Knight/Knight/Knight defenders=Skirmisher/Forager "

static void agents_split_damage_in_their_styles(void **state) {
    (void)state;
    assert_tells(NO_LUCK
                 "attackers=Executioner/Knight/Reeve defenders=Knight/Knight/Warden :raider",
                 "", "", "Executioner gives up 1\n    seat 1's Knight gives up 1\nSeat");
    assert_tells(ROUT "legacies.Skirmisher.war=5 :raider", "", "", "Skirmisher gives up 2 and is");
    assert_tells(ROUT "legacies.Skirmisher.war=5 :general:damage=triage", "", "",
                 "Skirmisher gives up 1\n    seat 2's Forager gives up 3 and is");
    assert_plays(ROUT "legacies.Skirmisher.war=6 :general:damage=triage", "", "",
                 "legacies_lost.2=0");
    assert_plays(ROUT "legacies.Skirmisher.war=6 :general:damage=weakest", "", "",
                 "legacies_lost.2=1");
}

static void tasked_legacies_cannot_defend_until_their_next_turn(void **state) {
    (void)state;
    const char *foragers_and_knights = "6 6 1 1";
    assert_plays(DUEL "rounds=1 legacies_each=2 1:raider:war=0 2:raider:war=1",
                 foragers_and_knights, "", "harvested.1=6 undefended=1 bank.1=15 bank.2=21");
    assert_plays(DUEL "rounds=1 legacies_each=2 1:raider:war=0,home=1 2:raider:war=1",
                 foragers_and_knights, "",
                 "harvested.1=3 undefended=0 legacies_lost.1=1 bank.1=15");
    assert_plays(DUEL "rounds=2 legacies_each=2 :raider:war=0", foragers_and_knights, "",
                 "wars=0 harvested.1=12 winners=1 owners.Forager=1 owners.Knight=2 owners.Reeve=0");
}

static void a_citadel_without_legacies_stays_and_equal_banks_share(void **state) {
    (void)state;
    const char *words = DUEL "rounds=2 legacies_each=1 :raider:war=1";
    assert_plays(words, "1 6", "", "wars=2 legacies_lost.2=1 bank.1=21 bank.2=12 capped=0");
    assert_tells(words, "1 6", "", "Seat 2 has no legacy left, and passes");
    assert_plays(DUEL "rounds=1", "", "action=0; action=0", "winners=3 wars=0");
}

static void grants_add_to_a_citadel_and_charge_its_bank(void **state) {
    (void)state;
    assert_plays(NO_LUCK "+1=Warden@6 :raider", "", "", "winners=1 bank.1=10 owners.Warden=1");
    assert_refused("fantos +1=Warden@9 +1=Squire@7", "cannot pay 16");
    assert_refused("fantos labor_cards=8 +2=Squire +2=Squire +2=Squire +2=Squire +2=Sapper",
                   "more than 12 labor cards");
}

static void a_bank_that_outgrows_its_lane_stops_the_run(void **state) {
    (void)state;
    po_scenario *scenario =
        scenario_from("fantos mode=campaign rounds=200 shard_die=99 :raider:war=0");
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error error;
    assert_int_not_equal(po_play_range(scenario, TEST_SEED, 0, 9, po_isa_best(), 1, tally, &error),
                         PO_OK);
    assert_contains(error.message, "a bank");
    po_tally_free(tally);
    po_scenario_free(scenario);
}

typedef struct {
    char path[32];
} table_file;

static table_file random_table(const char *header, const char *stem, int rows, uint64_t seed) {
    table_file table = {"/tmp/fantos_XXXXXX"};
    int descriptor = mkstemp(table.path);
    require(descriptor >= 0, "cannot make %s", table.path);
    dprintf(descriptor, "%s\n", header);
    const uint64_t top = seed % 4 ? 6 : 99;
    for (int row = 0; row < rows; row++) {
        uint64_t r = po_mix(seed * 100 + (uint64_t)row);
        dprintf(descriptor, "%s%d,%d,%d,%d\n", stem, row, (int)(r % top), (int)((r >> 16) % top),
                1 + (int)((r >> 32) % (2 * top)));
    }
    close(descriptor);
    return table;
}

static void bad_tables_and_armies_are_refused(void **state) {
    (void)state;
    assert_refused("fantos legacies.Knight.shards=0", "shards");
    assert_refused("fantos laborers.Squire.name=Knight", "also a legacy");
    assert_refused("fantos attackers=Knigt", "Knight");
    assert_refused("fantos attackers=none", "attackers");
    assert_refused("fantos legacies.Reeve.name=Bailiff", "defenders must be set");
    po_scenario_free(scenario_from("fantos legacies.Reeve.name=Bailiff mode=campaign"));

    char words[64];
    const table_file table = random_table("name,war,harvest,shards", "L", 65, 1);
    (void)snprintf(words, sizeof words, "fantos legacies=%s", table.path);
    assert_refused(words, "64");
    unlink(table.path);
}

static int pick(uint64_t *seed, int count) {
    return (int)(po_mix(++*seed) % (uint64_t)count);
}

static void agree_on_random_rules(uint64_t seed) {
    static const char *const agents[] = {"random",
                                         "random",
                                         "raider",
                                         "raider:war=0.8,home=1",
                                         "raider:war=1,home=3,hire=false",
                                         "raider:war=0.2,defend=false",
                                         "general",
                                         "general:damage=weakest,grief=4,doubt=4,patience=0",
                                         "opportunist:hire_from=1,decline=0",
                                         "garrison:guards=2,treasure=0",
                                         "farmer:idle_below=3"};
    static const char *const dice[] = {"0/1/1/1/2/2", "3", "5/0/30",
                                       "1/2/3/4/5/6/7/8/9/0/1/2/3/4/5/6/7/8/9/12"};
    static const char *const armies[] = {"L0", "L1/L0/L1", "L0/L1/L1/L0/L0/L1/L0/L1", "none"};
    static const char *const grants[] = {"", "+1=L1 +1=L0", "+2=W0 +1=W0 +2=L0@-3"};
    const table_file legacies =
        random_table("name,war,harvest,shards", "L", 2 + pick(&seed, 63), seed >> 10);
    const table_file laborers =
        random_table("name,boost,cost,unused", "W", 1 + pick(&seed, 16), seed >> 11);
    const int most[] = {2, 4, 3, 4, 30, 9, 5, 6, 8, 4, 4, 4, 3, 11, 11, 11};
    int n[PO_COUNT(most)];
    for (int i = 0; i < PO_COUNT(most); i++) n[i] = pick(&seed, most[i]);
    char words[1024];
    (void)snprintf(words, sizeof words,
                   "fantos legacies=%s laborers=%s mode=%s shard_die=%s attackers=%s defenders=%s "
                   "bank=%d labor_cards=%d players=%d rounds=%d legacies_each=%d war_dice=%d "
                   "undefended_dice=%d harvest_dice=%d %s 1:%s 2:%s :%s",
                   legacies.path, laborers.path, n[0] ? "war" : "campaign", dice[n[1]],
                   armies[n[2]], armies[n[3]], n[4], n[5], 2 + n[6], 1 + n[7], 1 + n[8], n[9],
                   n[10], n[11], grants[n[12]], agents[n[13]], agents[n[14]], agents[n[15]]);
    assert_agrees_with_reference(words, 40);
    unlink(legacies.path);
    unlink(laborers.path);
}

static void the_reference_agrees_over_random_rules(void **state) {
    (void)state;
    assert_agrees_with_reference("fantos :raider", 2000);
    assert_agrees_with_reference("fantos mode=campaign :raider", 600);
    for (uint64_t trial = 1; trial <= 100; trial++) agree_on_random_rules(trial << 10);
}

/* Reads the next draw from `context`; all later ones are 0. */
static int deal_first_card(void *context, const po_address *address, int n, const double *odds) {
    (void)address, (void)n, (void)odds;
    int *card = context, drawn = *card;
    *card = 0;
    return drawn;
}

/* Digests of all that each seat is shown in a war in which no one hires. */
static void digest_views(int first_card, uint64_t digests[2]) {
    po_scenario *scenario = scenario_from("fantos labor_cards=1 :raider:hire=false");
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    stage->dice_override = (po_dice_override){deal_first_card, &first_card};
    po_stage_start(stage, 0, 1);
    while (po_stage_advance(stage) == PO_ASK) {
        const po_ask *ask = &stage->ask;
        for (int i = 0; i < scenario->schema.observation_count; i++) {
            const int count = scenario->schema.observations[i].count;
            for (int column = 0; ask->seen[i] && column < (count ? count : 1); column++)
                digests[ask->seat] = po_mix(digests[ask->seat] + (uint64_t)ask->seen[i][column][0]);
        }
        assert_true(po_stage_decide(stage));
    }
    po_stage_free(stage);
    po_scenario_free(scenario);
}

static void only_its_holder_sees_a_card(void **state) {
    (void)state;
    uint64_t with_squire[2] = {1, 1}, with_sapper[2] = {1, 1};
    digest_views(0, with_squire);
    digest_views(3, with_sapper);
    assert_int_not_equal(with_squire[0], with_sapper[0]);
    assert_int_equal(with_squire[1], with_sapper[1]);
}

/* Seat 2's hand when it first may hire, after a redraw for `seat` that starts with a Sapper. */
static void assert_hand_after_redraw(int seat, int dealt, int granted) {
    po_scenario *scenario = scenario_from("fantos labor_cards=1 +2=Armorer :raider:hire=false");
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    int next_card = 0;
    stage->dice_override = (po_dice_override){deal_first_card, &next_card};
    po_stage_start(stage, 0, 1);
    const int hire = po_find_decision(&scenario->schema, "hire");
    while (po_stage_advance(stage) == PO_ASK && (stage->ask.decision != hire || !stage->ask.seat))
        assert_true(po_stage_decide(stage));
    next_card = 3;
    stage->game->redraw(scenario->rules, &stage->batch, seat);
    const po_wide *cards = stage->ask.seen[po_find_observation(&scenario->schema, "cards")];
    assert_int_equal(cards[0][0], dealt);
    assert_int_equal(cards[1][0], granted);
    po_stage_free(stage);
    po_scenario_free(scenario);
}

static void a_redraw_replaces_only_the_dealt_cards_of_others(void **state) {
    (void)state;
    assert_hand_after_redraw(0, 3, 2);
    assert_hand_after_redraw(1, 0, 2);
}

static void nothing_is_hidden_without_dealt_cards(void **state) {
    (void)state;
    po_scenario *open = scenario_from(NO_LABOR "+1=Sapper"), *secret = scenario_from("fantos");
    assert_false(open->schema.layout.hidden);
    assert_true(secret->schema.layout.hidden);
    po_scenario_free(open);
    po_scenario_free(secret);
}

/* The default agent's win share against a field, over all seats. */
static double share_against(const char *rules, int seats, const char *field) {
    double sum = 0;
    for (int seat = 1; seat <= seats; seat++) {
        char words[256], quantity[16];
        int length = snprintf(words, sizeof words, "fantos %s", rules);
        for (int other = 1; other <= seats; other++)
            if (other != seat)
                length +=
                    snprintf(words + length, sizeof words - (size_t)length, " %d:%s", other, field);
        (void)snprintf(quantity, sizeof quantity, "win.%d", seat);
        sum += mean_of(words, 3000, quantity);
    }
    return sum / seats;
}

static void the_default_agent_beats_the_others(void **state) {
    (void)state;
    assert_true(share_against("mode=war", 2, "random") > 0.75);
    const double among_raiders = mean_of("fantos :raider", 50000, "win.1");
    assert_true(mean_of("fantos 2:raider", 50000, "win.1") > among_raiders + 0.02);
    assert_true(mean_of("fantos 1:raider", 50000, "win.1") < among_raiders - 0.07);
    assert_true(share_against("mode=campaign", 4, "random") > 0.6);
    assert_true(share_against("mode=campaign", 4, "raider") > 0.5);
    assert_true(share_against("mode=campaign", 4, "opportunist") > 0.28);
    assert_true(share_against("mode=campaign", 4, "garrison") > 0.28);
    assert_true(share_against("mode=campaign", 4, "farmer") > 0.28);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rulebooks_example_plays_out),
        cmocka_unit_test(that_war_has_its_known_odds),
        cmocka_unit_test(a_tie_changes_nothing),
        cmocka_unit_test(an_empty_defence_rolls_one_die_and_cannot_hire),
        cmocka_unit_test(damage_falls_on_the_army_and_then_on_the_bank),
        cmocka_unit_test(hiring_alternates_until_two_passes_in_a_row),
        cmocka_unit_test(a_raider_hires_the_first_laborer_that_takes_the_lead),
        cmocka_unit_test(agents_split_damage_in_their_styles),
        cmocka_unit_test(tasked_legacies_cannot_defend_until_their_next_turn),
        cmocka_unit_test(a_citadel_without_legacies_stays_and_equal_banks_share),
        cmocka_unit_test(grants_add_to_a_citadel_and_charge_its_bank),
        cmocka_unit_test(a_bank_that_outgrows_its_lane_stops_the_run),
        cmocka_unit_test(bad_tables_and_armies_are_refused),
        cmocka_unit_test(the_reference_agrees_over_random_rules),
        cmocka_unit_test(only_its_holder_sees_a_card),
        cmocka_unit_test(a_redraw_replaces_only_the_dealt_cards_of_others),
        cmocka_unit_test(nothing_is_hidden_without_dealt_cards),
        cmocka_unit_test(the_default_agent_beats_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
