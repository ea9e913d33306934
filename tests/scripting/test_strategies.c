/* Strategies in Lua, for built-in games and for scripts. */
#include "tests/scripting/scripts.h"
#include <stdio.h>

static void cover_has_the_digest_of_the_built_in(void **state) {
    (void)state;
    const char *settings[][2] = {{"", "2"},
                                 {"mode=fight players=2 dice=6/6/10 knight_dice=4/11/11", "1.1"},
                                 {"mode=fight", "0"}};
    for (int i = 0; i < PO_COUNT(settings); i++) {
        char built_in[256], script[256];
        snprintf(built_in, sizeof built_in, "dragonslayer %s :cover:factor=%s", settings[i][0],
                 settings[i][1]);
        snprintf(script, sizeof script, "dragonslayer %s :examples/cover.lua:factor=%s",
                 settings[i][0], settings[i][1]);
        uint64_t expected = script_digest(SCRIPTS(built_in), 700, po_isa_best(), 1);
        assert_int_equal(script_digest(SCRIPTS(script), 700, po_isa_best(), 2), expected);
        assert_int_equal(script_digest(SCRIPTS(script), 700, PO_ISA_SCALAR, 1), expected);
    }
}

static void the_template_plays_every_game_alike_at_any_width(void **state) {
    (void)state;
    for (int i = 0; po_catalog_game(i); i++) {
        char words[256];
        snprintf(words, sizeof words, "%s 2:catalog/templates/agent.lua", po_catalog_game(i)->name);
        po_scenario *scenario = scenario_of(SCRIPTS(words));
        assert_int_equal(po_playable_isa(scenario, scenario->seats, po_isa_best()), po_isa_best());
        po_scenario_free(scenario);
        assert_int_equal(script_digest(SCRIPTS(words), 40, po_isa_best(), 1),
                         script_digest(SCRIPTS(words), 40, PO_ISA_SCALAR, 2));
    }
}

static void sees_observations_and_rules(void **state) {
    (void)state;
    const char *agent =
        "function decide(decision, see, moves)\n"
        "  assert(decision == 'die' and see.role == (see.seat == 1 and 'dragon' or 'knight'))\n"
        "  assert(see.piece == see.seat - 1 and #moves == 3 - see.round and see.roll == nil)\n"
        "  assert(see.hands[see.seat] == see.hand and see.alive[see.seat] == true)\n"
        "  assert(copy(see).deficit == see.deficit and rules.mode == 'fight')\n"
        "  assert(rules.dice[2] == 12 and rules.knight_dice == nil)\n"
        "  return see.round == 1 and 'd12' or 0 end";
    const char *words = "dragonslayer mode=fight dice=4/12";
    char own[128], built_in[128];
    snprintf(own, sizeof own, "%s :agent.lua", words);
    snprintf(built_in, sizeof built_in, "%s :descending", words);
    assert_int_equal(script_digest(SCRIPTS(own, .agent = agent), 600, po_isa_best(), 1),
                     script_digest(SCRIPTS(built_in), 600, po_isa_best(), 1));
}

static void answers_field_by_field_or_all_at_once(void **state) {
    (void)state;
    const char *words = "robots :agent.lua";
    const char *by_field = "function decide(decision, see, moves)\n"
                           "  if see.field == 'tile' then assert(see.chosen.action) end\n"
                           "  return see.field == 'durability' and 3 or moves[1] end";
    const char *at_once = "function decide(decision)\n"
                          "  return decision == 'build' and { durability = 3 } or {} end";
    uint64_t digest = script_digest(SCRIPTS(words, .agent = by_field), 3, po_isa_best(), 1);
    assert_int_equal(script_digest(SCRIPTS(words, .agent = at_once), 3, po_isa_best(), 1), digest);
    assert_script_fails(SCRIPTS(words, .agent = "function decide() return {durabilty = 3} end"),
                        "game 0: agent.lua:1: unknown field 'durabilty'*mean 'durability'?");
    assert_script_fails(SCRIPTS(words, .agent = "function decide() return {durability = 999} end"),
                        "game 0: agent.lua:1: illegal move for durability: decide returned 999, "
                        "but it must be a whole number from *");
}

static void an_illegal_move_is_never_mended(void **state) {
    (void)state;
    assert_script_fails(
        SCRIPTS("dragonslayer dice=4/6 :agent.lua", .agent = "\nfunction decide() return 'd4' end"),
        "game *: agent.lua:2: illegal move for die: decide returned 'd4', but the legal moves are "
        "d6 (each die is rolled once in a fight)");
    const char *pig = "examples/pig.lua :agent.lua";
    assert_script_fails(SCRIPTS(pig, .agent = "function decide() return 'holt' end"),
                        "game 0: agent.lua:1: illegal move for action: decide returned 'holt', but "
                        "the legal moves are roll, hold; did you mean 'hold'?");
    assert_script_fails(SCRIPTS(pig, .agent = "function decide() end"), "*decide returned nil, *");
    assert_script_fails(SCRIPTS(pig, .agent = "function decide() return 1 end"),
                        "*decide returned 1, *");
    assert_script_fails(SCRIPTS("examples/skirmish.lua :agent.lua",
                                .agent = "function decide(_, see) return copy(see.hand[1]) end"),
                        "game 0: agent.lua:1: illegal move for card: *");
}

static void notes_last_one_game_and_seat(void **state) {
    (void)state;
    const char *game = "decision('n') counter('sum', {per_seat = true}) function play()\n"
                       "for _, seat in ipairs{1, 2, 1, 1, 2} do\n"
                       "add('sum', seat, (ask(seat, 'n', nil, range(1, 9)))) end end";
    const char *agent = "function decide(_, _, _, notes)\n"
                        "notes.n = (notes.n or 0) + 1 return notes.n end";
    assert_near(script_mean(SCRIPTS("game.lua :agent.lua", game, agent), 4, "sum.1"), 6, 0);
    assert_near(script_mean(SCRIPTS("game.lua :agent.lua", game, agent), 4, "sum.2"), 3, 0);
    const char *gambler = "dragonslayer :examples/gambler.lua";
    assert_int_equal(script_digest(SCRIPTS(gambler), 60, po_isa_best(), 3),
                     script_digest(SCRIPTS(gambler), 60, PO_ISA_SCALAR, 1));
}

static void an_agent_gets_copies_and_no_secrets(void **state) {
    (void)state;
    const char *game =
        "decision('card') local secret = 0 function play() secret = 7\n"
        "  local hand = {{power = 1}, {power = 5}, {power = 3}} hand[1].hand = hand\n"
        "  local card, place = ask(1, 'card', {hand = hand, peek = play}, hand)\n"
        "  return card == hand[2] and place == 2 and card.power == 5 and 1 or 2 end\n"
        "agent('cheat', function() return function(_, see, moves)\n"
        "  assert(secret == 0 and see.peek == nil and see.hand[1].hand == see.hand)\n"
        "  local card = see.hand[2] card.power = 9 table.remove(moves, 1) return card end end)";
    assert_near(script_mean(SCRIPTS(.game = game), 3, "win.1"), 1, 0);
}

static void secret_moves_are_revealed_together(void **state) {
    (void)state;
    const char *game =
        "game{seats = 3} decision('throw', {moves = {'rock', 'paper', 'scissors'}})\n"
        "local beats = {rock = 'scissors', paper = 'rock', scissors = 'paper'}\n"
        "function play() local t = ask_all('throw', function(seat)\n"
        "  if seat == 1 then return {}, {'rock', 'paper'} end\n"
        "  if seat == 3 then return {} end end) assert(t[2] == nil)\n"
        "  if t[1] ~= t[3] then return beats[t[1]] == t[3] and 1 or 3 end end";
    assert_near(script_exactly(SCRIPTS(.game = game), "win.1"), 1 / 3., 1e-12);
    assert_near(
        script_exactly(SCRIPTS("game.lua 3:agent.lua", game, "function decide() return 'rock' end"),
                       "win.1"),
        0.5, 1e-12);
}

static void an_agents_draws_leave_the_dice_alone(void **state) {
    (void)state;
    const char *words = "examples/pig.lua goal=30 :agent.lua";
    const char *drawing = "function decide(_, see) roll('9d6')\n"
                          "return see.stake >= 20 and 'hold' or 'roll' end";
    assert_int_equal(script_digest(SCRIPTS(words, .agent = drawing), 100, PO_ISA_SCALAR, 1),
                     script_digest(SCRIPTS("examples/pig.lua goal=30"), 100, PO_ISA_SCALAR, 1));
    assert_script_fails(SCRIPTS(words, .agent = "function decide() roll('257d6') end"),
                        "game 0: agent.lua:1: an agent may draw up to 256 times in one decision");
}

/* The first hundred calls of an agent are watched more closely, and take another way. */
static void a_late_mistake_is_reported_like_an_early_one(void **state) {
    (void)state;
    const char *game = "game { seats = 1, contest = 'none' }\n"
                       "decision('step', { moves = { 'left', 'right' } })\n"
                       "function play() for n = 1, 200 do ask(1, 'step', { n = n }) end end";
    const char *words = "game.lua :agent.lua";
    assert_script_fails(SCRIPTS(words, game,
                                "function decide(_, see) if see.n > 150 then roll('200d6') end\n"
                                "return see.n > 150 and 'up' or 'left' end"),
                        "game 0: agent.lua:1: illegal move for step: decide returned 'up', but "
                        "the legal moves are left, right");
    assert_script_fails(SCRIPTS(words, game,
                                "function decide(_, see)\n"
                                "assert(see.n < 150, 'too far') return 'left' end"),
                        "game 0: agent.lua:2: too far");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cover_has_the_digest_of_the_built_in),
        cmocka_unit_test(the_template_plays_every_game_alike_at_any_width),
        cmocka_unit_test(sees_observations_and_rules),
        cmocka_unit_test(answers_field_by_field_or_all_at_once),
        cmocka_unit_test(an_illegal_move_is_never_mended),
        cmocka_unit_test(a_late_mistake_is_reported_like_an_early_one),
        cmocka_unit_test(notes_last_one_game_and_seat),
        cmocka_unit_test(an_agent_gets_copies_and_no_secrets),
        cmocka_unit_test(secret_moves_are_revealed_together),
        cmocka_unit_test(an_agents_draws_leave_the_dice_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
