/* What a game's script can declare and do. */
#include "tests/scripting/scripts.h"
#include <stdio.h>

static void assert_chance(const char *condition, double expected) {
    char game[512];
    snprintf(game, sizeof game, "game{seats=1} function play() %s end", condition);
    const int games = 6000;
    assert_near(script_exactly(SCRIPTS(.game = game), "win.1"), expected, 1e-12);
    assert_near(script_mean(SCRIPTS(.game = game), games, "win.1"), expected,
                4.5 * sqrt(expected * (1 - expected) / games));
}

static void chance_is_fair_sampled_and_enumerated(void **state) {
    (void)state;
    assert_chance("return roll(6) == 6", 1 / 6.);
    assert_chance("return roll('3d6') >= 15", 20 / 216.);
    assert_chance("return roll('d4') == roll(4)", 1 / 4.);
    assert_chance("return chance(0.3)", 0.3);
    assert_chance("return chance(1) and not chance(0)", 1);
    assert_chance("return math.random(-1, 3) < 1", 2 / 5.);
    assert_chance("return pick{'a', 'b', 'c'} == 'c'", 1 / 3.);
    assert_chance("return pick({'a', 'b', 'c', 'd'}, {1, 0, 5, 2}) == 'c'", 5 / 8.);
    assert_chance("return select(2, pick({'a', 'b'}, {0.25, 1})) == 1", 1 / 5.);
    assert_chance("local t = range(1, 4) return draw(t) + draw(t) == 5 and #t == 2", 1 / 3.);
    assert_chance("return table.concat(shuffle{1, 2, 3}) == '123'", 1 / 6.);
    assert_near(script_mean(SCRIPTS(.game = "counter('x', {step = 0.001})\n"
                                            "function play() add('x', math.random()) end"),
                            4000, "x"),
                0.5, 0.02);
}

static void long_games_get_fresh_dice(void **state) {
    (void)state;
    const char *game = "counter('same') function play() local t = {}\n"
                       "for i = 1, 3 * 4096 do t[i] = roll(1 << 30) end table.sort(t)\n"
                       "for i = 2, #t do add('same', t[i] == t[i - 1]) end end";
    assert_in_range(script_mean(SCRIPTS(.game = game), 1, "same"), 0, 3);
}

static void a_round_starts_on_the_same_dice(void **state) {
    (void)state;
    const char *game = "local extra = parameter('extra', 0) counter('x') function play()\n"
                       "for i = 1, extra do roll(6) end end_round() add('x', roll(1000)) end";
    assert_int_equal(script_digest(SCRIPTS("game.lua", game), 50, PO_ISA_SCALAR, 1),
                     script_digest(SCRIPTS("game.lua extra=3", game), 50, PO_ISA_SCALAR, 1));
}

static void parameters_take_their_type_from_the_default(void **state) {
    (void)state;
    const char *game =
        "local n, x = parameter('n', 2, {low = 1}), parameter('x', 1, {high = 2.5})\n"
        "local on, mode = parameter('on', false), parameter('mode', 'a', {choices = {'a', 'b'}})\n"
        "local dice = parameter('dice', {4, 6}) local word = parameter('word', 'hi', 'help')\n"
        "local tags = parameter('tags', {}, {choices = {'p', 'q'}})\n"
        "if n == 7 then error('seven is unlucky') end\n"
        "game{seats = n} function play() say('%s', {n, x, on, mode, dice, word, tags}) end";
    po_scenario *scenario = scenario_of(SCRIPTS(.game = game));
    const po_type types[] = {PO_INT, PO_REAL, PO_BOOL, PO_CHOICE, PO_INTS, PO_TEXT, PO_NAMES};
    for (int i = 0; i < PO_COUNT(types); i++)
        assert_int_equal(scenario->game->parameters[i].type, types[i]);
    po_scenario_free(scenario);

    char checked[1024];
    snprintf(checked, sizeof checked,
             "%s function play() return tostring{n, x, on, mode, dice, word, tags} == "
             "'{3, 0.5, true, b, {8, 8, 2}, yo, {q, p}}' and 3 or 1 end",
             game);
    const char *words = "game.lua n=3 x=0.5 on=yes mode=B dice=8/8/2 word=yo tags=q/p";
    assert_near(script_mean(SCRIPTS(words, checked), 1, "win.3"), 1, 0);
    assert_script_refused(SCRIPTS("game.lua n=0", game), "n of game: 0 is out of range*");
    assert_script_refused(SCRIPTS("game.lua n=7", game), "game.lua:5: seven is unlucky");
}

static void tables_are_typed_and_can_be_replaced(void **state) {
    (void)state;
    const char *game = "local cards = rows('cards', [[\n"
                       "  name, power, odds, rare, note\n"
                       "  Orc,  3,     0.5,  yes,\n"
                       "  Elf,  4,     1,    no,   \"quick, shy\"\n"
                       "]]) counter('power') function play()\n"
                       "  for _, card in ipairs(cards) do add('power', card.power) end\n"
                       "  local orc = cards[1]\n"
                       "  return orc.odds == 0.5 and orc.rare and not orc.note and 1 or 2 end";
    assert_near(script_mean(SCRIPTS(.game = game), 1, "win.1"), 1, 0);
    assert_near(script_mean(SCRIPTS("game.lua cards.elf.power=10", game), 1, "power"), 13, 0);
    assert_near(script_mean(SCRIPTS("game.lua cards=agent.lua", game,
                                    "Power;Name;odds;rare;note\n7;Ent;0,5;no;\n"),
                            1, "power"),
                7, 0);
    assert_script_refused(SCRIPTS("game.lua cards.Elf.power=x", game), "cards.Elf.power: *");
}

static void refuses_bad_declarations(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"parameter('a', 1) parameter('A', 2)", "the parameter 'A' is declared twice"},
        {"parameter('a')", "a parameter needs a default*"},
        {"parameter('a b', 1)", "'a b' cannot be a name*"},
        {"parameter('a', 9, {high = 5})", "*9 is out of range*"},
        {"parameter('a', 1, 0, 10)", "too many arguments: options go in one table*"},
        {"rows('a', 'cards.csv')", "cannot read *cards.csv*"},
        {"game{seats = 17}", "seats must be a whole number from 1 to 16, not 17"},
        {"game{hidden = 'no'}", "hidden must be a boolean, not 'no'"},
        {"game{contest = 'rival'}", "unknown contest 'rival'; did you mean 'rivals'?"},
        {"counter('a') game{}", "game{...} comes once, and before*"},
        {"counter('a') metric('a')", "the metric 'a' is declared twice"},
        {"metric('win')", "the name 'win' is taken*"},
        {"decision('d', {'a', 'b'})", "options have names, as in { moves = ... }"},
        {"decision('d', {moves = {1, 2}})", "these moves are names*"},
        {"role('a', {1}) role('b', {1, 2})", "a seat has one role*"},
        {"role('a', {3})", "a seat is a number from 1 to 2, not 3"},
        {"agent('a', function() end)", "the agent 'a' must return its function decide*"},
        {"ask(1, 'd')", "ask() is part of the rules*"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        char game[256], message[256];
        snprintf(game, sizeof game, "function play() end\n%s", cases[i][0]);
        snprintf(message, sizeof message, "game.lua:2: %s", cases[i][1]);
        assert_script_refused(SCRIPTS(.game = game), message);
    }
}

static void stops_at_broken_rules(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"ask(3, 'named')", "a seat is a number from 1 to 2, not 3"},
        {"ask(1, 'listed')", "'listed' names no moves, so list the legal ones*"},
        {"ask(1, 'listed', {}, {})", "seat 1 has 0 legal moves for 'listed'*"},
        {"ask(1, 'named', {}, {'stai'})", "unknown move 'stai'; did you mean 'stay'?"},
        {"ask_all('named', print)", "ask_all() keeps moves secret*"},
        {"shuffle{1, 2}", "the order of a shuffled pile is hidden*draw(pile)*"},
        {"draw{}", "cannot draw from an empty list"},
        {"roll(2, 6)", "roll() takes one argument*"},
        {"roll('2d6+')", "'2d6+' is not dice*"},
        {"roll('2d6 1d4')", "'2d6 1d4' is not dice*"},
        {"chance(50)", "a chance is from 0 to 1, not 50"},
        {"record('m', 0/0)", "'m' takes a number, not NaN"},
        {"record('m', 11)", "'m' would be 11, outside its range of 0 to 10"},
        {"record('m', 0.5)", "'m' takes whole numbers*step*"},
        {"add('m', 1)", "'m' is a metric, so use record()"},
        {"add('c', 1)", "write add(\"c\", seat, amount)"},
        {"add('c', 1, 2e9) add('c', 1, 2e9)", "'c' would be 4000000000, outside its range*"},
        {"counter('late')", "counter() is a declaration*"},
        {"end_round{1, 2}", "to report a standing, name the round*"},
        {"return 3", "play() returned 3: it must be a seat*"},
        {"return {false, true}", "play() returned {false, true}: it must be a seat*"},
        {"return {[2] = true}", "play() returned *: it must be a seat*"},
        {"return {nil, 2}", "play() returned *: it must be a seat*"},
        {"return {winner = 2}", "play() returned *: it must be a seat*"},
        {"return best{[1] = 3, [3] = 5}", "best() takes a list of numbers from place 1*"},
        {"return best{[0] = 9, 3, 5}", "best() takes a list of numbers from place 1*"},
        {"return best{red = 3, blue = 5}", "best() takes a list of numbers from place 1*"},
        {"local t = {1} t[5] = 2 pick(t)", "a pile must be a list*place 5 is not part*"},
        {"draw{[0] = 2, 1}", "a pile must be a list*place 0 is not part*"},
        {"local t = {1} t[3] = 2 ask(1, 'listed', {}, t)", "the legal moves must be a list*"},
        {"return 1, 2", "play() returns several winners in one list*"},
        {"finish(true)", "the result is true: it must be a seat*"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        char game[512], message[256];
        snprintf(game, sizeof game,
                 "game{hidden = false} decision('named', {moves = {'go', 'stay'}}) "
                 "decision('listed') metric('m', {low = 0, high = 10}) "
                 "counter('c', {per_seat = true})\nfunction play() %s end",
                 cases[i][0]);
        snprintf(message, sizeof message, "game 0: game.lua:2: %s", cases[i][1]);
        assert_script_fails(SCRIPTS(.game = game), message);
    }
}

static double result_of(const char *result, const char *quantity) {
    char game[256];
    snprintf(game, sizeof game,
             "game{seats = 4} role('wolves', {2, 4}) role('mayor') function play()\n"
             "cast(3, 'mayor') %s end",
             result);
    return script_mean(SCRIPTS(.game = game), 2, quantity);
}

static void names_winners_in_every_way(void **state) {
    (void)state;
    assert_near(result_of("return 2", "win.2"), 1, 0);
    assert_near(result_of("return best{5, 1, 5, 0}", "win.3"), 0.5, 0);
    assert_near(result_of("return 'wolves'", "win.4"), 0.5, 0);
    assert_near(result_of("return 'mayor'", "win.3"), 1, 0);
    assert_near(result_of("", "no_winner"), 1, 0);
    assert_near(result_of("return 'capped'", "capped"), 1, 0);
    assert_near(result_of("local function f() finish(4) end f() return 1", "win.4"), 1, 0);
    assert_script_fails(SCRIPTS(.game = "game{contest = 'together'} function play() return 1 end"),
                        "*all win (true) or none does (false)");
    assert_script_fails(SCRIPTS(.game = "game{contest = 'none'} function play() return 1 end"),
                        "*has no winner");
}

static void an_unrecorded_metric_is_missing(void **state) {
    (void)state;
    const char *game = "game{seats = 1, contest = 'none'} metric('high', {step = 0.25})\n"
                       "metric('kind', {labels = {'miss', 'hit'}}) function play()\n"
                       "local die = roll(6) record('kind', die > 4 and 'hit' or 'miss')\n"
                       "if die > 4 then record('high', die / 2) end end";
    assert_near(script_exactly(SCRIPTS(.game = game), "high"), 2.75, 1e-12);
    assert_near(script_exactly(SCRIPTS(.game = game), "kind"), 1 / 3., 1e-12);
}

static void dice_take_a_modifier(void **state) {
    (void)state;
    const char *game = "game{seats = 1} counter('up') counter('down') function play()\n"
                       "add('up', roll('2d6+3')) add('down', roll('D4 - 5')) end";
    assert_near(script_exactly(SCRIPTS(.game = game), "up"), 10, 1e-12);
    assert_near(script_exactly(SCRIPTS(.game = game), "down"), -2.5, 1e-12);
}

static void grants_reach_the_script(void **state) {
    (void)state;
    const char *game = "game{currency = 'gold'} counter('x')\n"
                       "local swords, paid = thing('Long Sword', {cost = 3})\n"
                       "function play() add('x', 100 * swords[2] + paid[2] + swords[1]) end";
    assert_near(script_mean(SCRIPTS("game.lua +2=long~sword@4 +2=Long~Sword@1", game), 1, "x"), 205,
                0);
    const char *owning = "game{seats = 3} thing('ring') function play() own(1, 'ring') end";
    po_scenario *scenario = scenario_of(SCRIPTS("game.lua +3=ring", owning));
    po_tally *tally = tally_of(scenario, 1);
    assert_int_equal(tally->outcomes[scenario->schema.things[0].outcome].values[0],
                     2 << PO_OWNERS_SHIFT);
    po_tally_free(tally);
    po_scenario_free(scenario);
}

static void narrates_moves_and_sayings(void **state) {
    (void)state;
    scripted_game *game = play_scripted(SOURCE_DIR "/examples/pig.lua goal=9", "5 1 6 4",
                                        "action=0;action=1;action=0;action=0");
    assert_string_equal(game->narration, "Seat 1, action: roll\nSeat 1 rolls a 5.\n"
                                         "Seat 1, action: hold\nThe score is 5 to 0.\n"
                                         "Seat 2, action: roll\nSeat 2 rolls a 1.\n"
                                         "The score is 5 to 0.\n"
                                         "Seat 1, action: roll\nSeat 1 rolls a 6.\n"
                                         "The score is 11 to 0.\n");
    assert_int_equal(scripted_outcome(game, "winners"), 1);
    assert_int_equal(scripted_outcome(game, "turns"), 3);
    scripted_free(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chance_is_fair_sampled_and_enumerated),
        cmocka_unit_test(long_games_get_fresh_dice),
        cmocka_unit_test(a_round_starts_on_the_same_dice),
        cmocka_unit_test(parameters_take_their_type_from_the_default),
        cmocka_unit_test(tables_are_typed_and_can_be_replaced),
        cmocka_unit_test(refuses_bad_declarations),
        cmocka_unit_test(stops_at_broken_rules),
        cmocka_unit_test(names_winners_in_every_way),
        cmocka_unit_test(an_unrecorded_metric_is_missing),
        cmocka_unit_test(dice_take_a_modifier),
        cmocka_unit_test(grants_reach_the_script),
        cmocka_unit_test(narrates_moves_and_sayings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
