/* A script's mistakes stop the run with its line, and nothing in it differs between runs. */
#include "tests/scripting/scripts.h"
#include <stdio.h>

/* The body begins on line 2. */
static const char *game_of(char text[2048], const char *body) {
    snprintf(text, 2048, "game{seats=1} function play()\n%s\nreturn true end", body);
    return text;
}

static void assert_body_fails(const char *body, const char *message) {
    char text[2048], whole[512];
    snprintf(whole, sizeof whole, "game 0: game.lua:%s", message);
    assert_script_fails(SCRIPTS(.game = game_of(text, body)), whole);
}

static void assert_body_holds(const char *body) {
    char text[2048];
    assert_near(script_mean(SCRIPTS(.game = game_of(text, body)), 3, "win.1"), 1, 0);
}

static void withholds_files_clock_and_escapes(void **state) {
    (void)state;
    const char *names[] = {"io",       "os",     "package", "debug",  "load",
                           "loadfile", "dofile", "pcall",   "xpcall", "math.randomseed"};
    for (int i = 0; i < PO_COUNT(names); i++) {
        char body[64];
        snprintf(body, sizeof body, "local x = %s", names[i]);
        assert_body_fails(body, "2: '*' is not available: *");
    }
    assert_body_fails("coroutine.wrap(play)", "2: unknown name 'coroutine'*");
    assert_body_fails("collectgarbage()", "2: unknown name 'collectgarbage'*");
    assert_body_fails("table.move({}, 1, 1e15, 2)", "2: unknown name 'move'*");
    assert_body_fails("local x = ('').dump", "2: unknown name 'dump'*");
    assert_script_refused(SCRIPTS(.game = "\033LuaT"), "game.lua is compiled Lua*");
}

static void stops_endless_loops(void **state) {
    (void)state;
    const char *loops[] = {
        "while true do end",
        "repeat until false",
        "::again:: goto again",
        "local function f() return f() end f()",
    };
    for (int i = 0; i < PO_COUNT(loops); i++)
        assert_body_fails(loops[i], "2: the script passed the limit of 10 million loop passes and "
                                    "calls in one game; is this an endless loop?*");
    const char *steps[] = {"local s = (''):rep(1e12)", "local t = range(1, 1e12)",
                           "local t = {} while true do table.insert(t, 1, 0) end"};
    for (int i = 0; i < PO_COUNT(steps); i++)
        assert_body_fails(steps[i], "2: *limit of 1 GiB allocated in one game, where each step*");
    assert_body_fails("local s = ('x'):rep(1e6) while true do local t = s .. 'y' end",
                      "2: *limit of 1 GiB allocated in one game; *table.concat");
    assert_body_fails("while true do end_round() end",
                      "2: one game passed the limit of 65535 rounds*");
    assert_script_fails(SCRIPTS(.game = "decision('d', {moves={'a'}})\n"
                                        "function play() while ask(1, 'd') do end end"),
                        "game 0: game.lua:2: one game passed the limit of 100000 questions*");
    assert_script_refused(SCRIPTS(.game = "\n\nfor i = 1, math.huge do end"),
                          "game.lua:3: *loop passes and calls in its top level*");
    assert_script_fails(
        SCRIPTS("dragonslayer :agent.lua", .agent = "function decide()\nwhile true do end end"),
        "game 0: agent.lua:2: *loop passes and calls in one decision*");
}

static void bounds_patterns_by_their_real_work(void **state) {
    (void)state;
    assert_body_holds(
        "local text = ('Pay two coins, then take 3 damage. '):rep(100) .. 'End'\n"
        "assert(('  ' .. text .. ' '):match('^%s*(.-)%s*$') == text)\n"
        "assert(select(4, text:match('(.-),(.-),(.-),(.-)%.')) == ' then take 3 damage')\n"
        "assert(select(2, text:gsub('(%w+)%s*(%d*)%s*(%w*)', '')) == 401)\n"
        "assert(not text:find('a*a*a*a*a*b', 1, true))\n"
        "for i = 1, 5000 do assert(('2d6 a hit'):match('^(%d*)[dD](%d+)%s*([+-]?%d*)') == '2') "
        "end");
    /* Each is slow only if what comes before the repetitions is read as Lua reads it. */
    const char *slow[] = {"match('",        "find('^%(x%)b[]b]",         "gsub('%b()%l%f[a]",
                          "match('(b)%1()", "gmatch('[^%d-]-%A[a-c]+x?", "match('b?b?%S"};
    for (int i = 0; i < PO_COUNT(slow); i++) {
        char body[256];
        snprintf(body, sizeof body, "local s = ('(x)%s' .. ('a'):rep(200)):%sa*a*a*a*a*c'%s)",
                 i == 2 ? "b" : "bb", slow[i], i == 2 ? ", ''" : "");
        assert_body_fails(body, "2: this pattern passed the limit of 10 million steps*");
    }
    assert_body_holds("assert(not ('a'):rep(200):match('a*a*a*a*a*b', -3))\n"
                      "assert(not ('b' .. ('a'):rep(200)):match('^a*a*a*a*a*c'))");
    assert_body_fails("local s = ('a'):rep(200):match('a*a*a*a*a*[b')", "2: malformed pattern*");
}

static void bounds_memory(void **state) {
    (void)state;
    assert_body_fails("local function f() return 1 + f() end f()",
                      "2: * (called from line 2, 2, 2)");
    assert_body_fails("local s = 'x' while true do s = s .. s end",
                      "2: the script passed the limit of 64 MiB of memory at once");
}

static void meters_code_and_leaves_texts_alone(void **state) {
    (void)state;
    assert_body_holds("assert(#'do' == 2 and #\"\\\"repeat\" == 7 and #[==[]] goto]==] == 7)\n"
                      "--[[ function ( \n ]] assert(({do_it = 1}).do_it == (1)) -- don't do\n"
                      "local t = {} function t.f(...) return (...) end do assert(t.f(2) == 2) end\n"
                      "for i = 1, 3 do if i > 1 then goto skip end t[i] = i ::skip:: end\n"
                      "assert(#t == 1)");
    assert_script_refused(SCRIPTS(.game = "function play()\nlocal x = do end\nend"),
                          "game.lua:2: unexpected symbol near 'do'");
    assert_script_refused(SCRIPTS(.game = "x = 'open\\"), "game.lua:1: unfinished string*");
    assert_script_refused(SCRIPTS(.game = "--[[ open"), "game.lua:1: unfinished long comment*");
}

static void orders_keys_and_ties(void **state) {
    (void)state;
    assert_body_holds("local keys = {}\n"
                      "for k in pairs{zebra=1, [10]=1, apple=1, [-2.5]=1, [true]=1, app=1, 7} do\n"
                      "  keys[#keys + 1] = tostring(k) end\n"
                      "assert(table.concat(keys, ' ') == '-2.5 1 10 app apple zebra true')");
    assert_body_holds("local t = range(1, 1001)\n"
                      "table.sort(t, function(a, b) return a % 3 < b % 3 end)\n"
                      "for i = 2, #t do local a, b = t[i - 1], t[i]\n"
                      "  assert(a % 3 < b % 3 or a % 3 == b % 3 and a < b) end");
    assert_body_holds("local t, n = {a=1, b=2, c=3}, 0\n"
                      "for k in pairs(t) do t.b = nil n = n + 1 end assert(n == 2)");
    assert_body_fails("for k in pairs{[{}] = 1} do end",
                      "2: a table or a function as a key has no*");
}

static void prints_no_address(void **state) {
    (void)state;
    assert_body_holds("assert(tostring{1, 'b', x = {name = 'Orc'}} == '{1, b, x = Orc}')\n"
                      "assert(('%s %s'):format(play, {}) == 'function {}')\n"
                      "local t = {} t[1] = t assert(tostring(t) == '{{{{...}}}}')");
    assert_body_fails("local s = ('%5p'):format('')", "2: %p would print an address*");
    assert_body_fails("error({})", "2: an error");
    assert_body_fails("error('two\\nlines \\xff')", "2: two lines ?");
}

static void games_share_nothing(void **state) {
    (void)state;
    const char *game =
        "game{seats=1} local n, t = 0, {} local list = parameter('list', {1, 2})\n"
        "function play() n = n + 1 t[#t + 1] = table.remove(list)\n"
        "local fresh = n == 1 and #t == 1 and #list == 1 and type(best) == 'function'\n"
        "fresh = fresh and type(roll) == 'function' best, roll = 1, 1 return fresh end";
    assert_near(script_mean(SCRIPTS(.game = game), 5, "win.1"), 1, 0);
    assert_body_fails("math.pi = 3", "2: the library's 'math' is read-only*");
    assert_body_fails("string.len = nil", "2: the library's 'string' is read-only*");
    assert_script_fails(SCRIPTS(.game = "local r = rows('r', 'name,x\\na,1')\n"
                                        "function play() r[1].x = 2 end"),
                        "game 0: game.lua:2: this table is read-only*copy(...) of it");
}

static void agents_change_nothing_but_notes(void **state) {
    (void)state;
    const char *words = "dragonslayer :agent.lua";
    assert_script_fails(SCRIPTS(words, .agent = "local calls = 0\nfunction decide(_, _, moves)\n"
                                                "calls = calls + 1 return moves[1] end"),
                        "game *: agent.lua:2: the variable 'calls' changed during play*notes*");
    assert_script_fails(SCRIPTS(words, .agent = "calls = 0 function decide()\ncalls = 1 end"),
                        "game 0: agent.lua:2: the global 'calls' cannot change during play*");
    assert_script_fails(SCRIPTS(words, .agent = "local t = {{}} local function f()\n"
                                                "t[1].x = 1 end\nfunction decide() f() end"),
                        "game 0: agent.lua:2: this table is read-only* (called from line 3)");
    assert_script_fails(SCRIPTS(words, .agent = "function decide(_, see) see.x = 1 end"),
                        "game 0: agent.lua:1: see is read-only*");
    assert_script_refused(SCRIPTS(words, .agent = "local die = math.random(6)"),
                          "agent.lua:1: there is no chance at the top level*");
}

static void suggests_the_nearest_name(void **state) {
    (void)state;
    assert_body_fails("local total = 1\nlocal x = totl",
                      "3: unknown name 'totl'; did you mean 'total'?");
    assert_body_fails("if leader then end", "2: unknown name 'leader'*'local')");
    assert_body_fails("do return pick{1, 2} end", "1: *return (ask(...))");
    assert_script_refused(SCRIPTS(.game = "local dice = rules.dice"), "*goes after --agent");
    assert_script_refused(SCRIPTS("dragonslayer :agent.lua", .agent = "game{seats = 2}"),
                          "*used as a strategy*");
    assert_script_refused(SCRIPTS(.game = "thing('Long\\tSword')"), "*another control code");
    assert_body_fails("function table.has() end", "2: the library's 'table' is read-only*");
    assert_body_fails("shufle{}", "2: unknown name 'shufle'; did you mean 'shuffle'?");
    assert_body_fails("math.flor(6)", "2: unknown name 'flor'; did you mean 'floor'?");
    assert_script_refused(SCRIPTS(.game = "\ngame{seat=3}"),
                          "game.lua:2: unknown option 'seat'; did you mean 'seats'?");
    assert_script_fails(SCRIPTS(.game = "counter('turns')\nfunction play() add('turn', 1) end"),
                        "game 0: game.lua:2: unknown metric 'turn'; did you mean 'turns'?");
    assert_script_fails(SCRIPTS(.game = "local r = rows('r', 'name,power\\na,1')\n"
                                        "function play() return r[1].powr end"),
                        "game 0: game.lua:2: unknown name 'powr'; did you mean 'power'?");
    assert_script_fails(
        SCRIPTS("dragonslayer :agent.lua",
                .agent = "function decide(_, see)\nreturn see.defict end"),
        "game 0: agent.lua:2: unknown observation 'defict'; did you mean 'deficit'?");
    assert_script_fails(
        SCRIPTS("examples/pig.lua :agent.lua",
                .agent = "function decide(_, see)\nreturn see.stak end"),
        "game 0: agent.lua:2: unknown observation 'stak'; did you mean 'stake'? (if the view may "
        "lack it, declare observation(\"stak\") in the game, and it reads as nil)");
    assert_script_refused(SCRIPTS("examples/pig.lua :hodl"), "*'hodl'*did you mean 'hold'?");
}

static void names_the_game_that_fails(void **state) {
    (void)state;
    const char *agent = "function decide(_, _, moves)\n"
                        "assert(roll(40) > 1, 'unlucky') return moves[1] end";
    po_scenario *scenario =
        scenario_of(SCRIPTS("dragonslayer mode=fight :ascending 2:agent.lua", .agent = agent));
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error in_batch, alone;
    assert_int_equal(po_play_range(scenario, 1, 0, 500, po_isa_best(), 1, tally, &in_batch),
                     PO_FAILED);
    uint64_t game = strtoull(in_batch.message + strlen("game "), NULL, 10);
    assert_true(game > 0);
    assert_int_equal(po_play_range(scenario, 1, game, 1, PO_ISA_SCALAR, 1, tally, &alone),
                     PO_FAILED);
    assert_string_equal(in_batch.message, alone.message);
    assert_contains(alone.message, ": agent.lua:2: unlucky");
    po_tally_free(tally);
    po_scenario_free(scenario);
}

static void reads_files_as_people_save_them(void **state) {
    (void)state;
    const char *texts[] = {"\xEF\xBB\xBF-- Caf\xC3\xA9.\r\nfunction play() return 1 end\r\n",
                           "-- Caf\xE9\rfunction play() return 1 end",
                           "#!/usr/bin/lua\n--[[ Caf\xC3\xA9 ]]\nfunction play() return 1 end"};
    for (int i = 0; i < PO_COUNT(texts); i++) {
        po_scenario *scenario = scenario_of(SCRIPTS(.game = texts[i]));
        assert_string_equal(scenario->game->name, "game");
        assert_string_equal(scenario->game->help, "Caf\xC3\xA9");
        po_scenario_free(scenario);
    }
    assert_script_refused(SCRIPTS("nowhere.lua"), "cannot read *nowhere.lua: No such file*");
    assert_script_refused(SCRIPTS(.game = ""), "game.lua: a game needs a global function play()*");
    assert_script_refused(
        SCRIPTS("dragonslayer :agent.lua", .agent = "local function decide() end"),
        "agent.lua: a strategy needs a global function decide(*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(withholds_files_clock_and_escapes),
        cmocka_unit_test(stops_endless_loops),
        cmocka_unit_test(bounds_patterns_by_their_real_work),
        cmocka_unit_test(bounds_memory),
        cmocka_unit_test(meters_code_and_leaves_texts_alone),
        cmocka_unit_test(orders_keys_and_ties),
        cmocka_unit_test(prints_no_address),
        cmocka_unit_test(games_share_nothing),
        cmocka_unit_test(agents_change_nothing_but_notes),
        cmocka_unit_test(suggests_the_nearest_name),
        cmocka_unit_test(names_the_game_that_fails),
        cmocka_unit_test(reads_files_as_people_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
