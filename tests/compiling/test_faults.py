"""Where compiled code has differed from the interpreter, or easily might."""
import pytest
from comparing import compare

HEAD = 'game{seats = 1, contest = "none"}; metric("m"); decision("go")\n'


def agreement(folder, script, agent=None):
    (folder / "game.lua").write_text(HEAD + script)
    (folder / "agent.lua").write_text(agent or "")
    return compare(folder, 5, ["game.lua :agent.lua" if agent else "game.lua"])[0]


def test_an_agent_gets_no_function_that_the_view_holds(tmp_path):
    agreement(tmp_path, '''
        function play()
          local function peek() return 2 end
          assert(ask(1, "go", {peek = peek, seat = peek}, {1, 2}) == 1)
        end''', '''
        function decide(decision, see) return (see.peek or see.seat) and 2 or 1 end
        ''').assert_all_compiled()


def test_gsub_finds_that_a_row_lacks_a_column(tmp_path):
    found = agreement(tmp_path, r'''
        local cards = rows("cards", "name,power\nImp,1")
        function play() record("m", #(("cost"):gsub("%a+", cards[1]))) end''')
    assert len(found.errors) == 5 and "unknown name 'cost'" in found.errors[0]


def test_gsub_passes_a_function_many_captures(tmp_path):
    agreement(tmp_path, '''
        local function swap(a, b, c, d, e, f) return e .. d .. c .. b .. a .. tostring(f) end
        function play() assert(("abcde"):gsub("(.)(.)(.)(.)(.)", swap) == "edcbanil") end
        ''').assert_all_compiled()


def test_a_text_keeps_its_sign_of_zero(tmp_path):
    found = agreement(tmp_path, 'function play() assert(1 / (pick{"-0.0"} - 0) < 0) end')
    assert not found.errors


def test_a_game_that_passes_a_guard_is_stopped(tmp_path):
    (tmp_path / "game.lua").write_text(HEAD + '''
        local case = parameter("case", 1)
        local function leaf(k) return k end
        local function down(k) return k == 0 and 0 or 1 + down(k - 1) end
        local cases = {
          function() for k = 1, 5000001 do leaf(k) end end,
          function() down(1000000) end,
          function() local all = {}; for k = 1, 1200000 do all[k] = {} end end,
          function() for _ = 1, 65536 do end_round() end end}
        function play() cases[case]() end''')
    found = compare(tmp_path, 1, [f"game.lua case={case}" for case in (1, 2, 3, 4)])
    assert all(own.errors for own in found), found


def test_a_global_that_the_game_assigns_may_be_nil(tmp_path):
    found = agreement(tmp_path, '''
        winner = nil
        function find(n) if n > 3 then return n end end
        function play()
          assert(winner == nil and not the_current_target)
          the_current_target = find(roll(6))
          record("m", the_current_target or 0)
          local library = range
          range = nil
          assert(range == library)
        end''')
    assert not found.errors
    found.assert_all_compiled()


def test_an_agent_may_not_read_a_global_that_is_unset(tmp_path):
    found = agreement(tmp_path, 'function play() ask(1, "go", {}, {1, 2}) end', '''
        function start() crisis = true end
        function decide() return crisis and 1 or 2 end''')
    assert len(found.errors) == 5 and "unknown name 'crisis'" in found.errors[0]


@pytest.mark.parametrize("notes", ["", ", notes"])
def test_an_agent_sees_a_long_chain_and_no_function_as_a_key(tmp_path, notes):
    found = agreement(tmp_path, '''
        function play()
          local cell
          for n = 1, 300 do cell = {number = n, link = cell, items = {n}} end
          assert(ask(1, "go", {cell = cell, odd = {[play] = 1, n = 7}}, {1, 2}) == 2)
        end''', f'''
        function decide(decision, see, moves{notes})
          local sum, cell = see.odd.n, see.cell
          while cell do sum, cell = sum + cell.number + cell.items[1], cell.link end
          return sum == 7 + 300 * 301 and 2 or 1
        end''')
    assert not found.errors


@pytest.mark.parametrize("view, error", [
    ("{stake = roll(6)}", None), ("{stake = roll(6) .. ''}", "compare"), ("{}", "stake"),
    ("{stake = print}", "with nil"), ("{stake = roll(6), pot = 1}", None)])
def test_an_agent_that_only_looks_at_the_view(tmp_path, view, error):
    (tmp_path / "game.lua").write_text("""
        game{seats = 1, contest = "none"}; counter("held"); decision("go", {moves = {"on", "hold"}})
        function play() if ask(1, "go", %s) == "hold" then add("held", 1) end end
        agent("wary", "", function()
          return function(_, see) return see.stake > 3 and "hold" or "on" end
        end)""" % view)
    found = compare(tmp_path, 20, ["game.lua"])[0]
    if error:
        assert len(found.errors) == 20 and error in found.errors[0]
    else:
        found.assert_all_compiled()


def test_a_game_without_reals_meets_one_that_its_agent_read_before(tmp_path):
    agreement(tmp_path, '''
        function play()
          ask(1, "go", {}, {1})
          assert(tonumber("1.0") == 1)
        end''', '''
        function decide() tonumber("7") return tonumber("1.0") end
        ''').assert_all_compiled()


def test_texts_that_are_built_again_and_again_count_towards_the_limits(tmp_path):
    found = agreement(tmp_path, '''
        local kept, long = {}, ("x"):rep(1000)
        function play()
          for n = 1, 80000 do kept[n] = long .. "y" end
        end''')
    assert len(found.errors) == 5 and "64 MiB" in found.errors[0]


@pytest.mark.parametrize("body, first", [
    ("goto check ::rising:: do return a < b end ::check:: if a == 0 then goto rising end "
     "return a > b", 3),
    ("goto falling do return a < b end ::falling:: return a > b", 3),
    ("if a == 0 then while true do end end return a < b", 1)])
def test_a_comparison_that_jumps(tmp_path, body, first):
    agreement(tmp_path, f'''
        function play()
          local list = {{2, 1, 3}}
          table.sort(list, function(a, b) {body} end)
          table.sort({{1}}, function(a, b) while true do end end)
          assert(list[1] == {first})
        end''').assert_all_compiled()


@pytest.mark.parametrize("use", ["return card.power", "card.seen = true", "return card[1]",
                                 "return #card", "return card:flip()", "table.insert(card, 1)"])
def test_a_function_takes_its_maker_s_number_for_a_table(tmp_path, use):
    found = agreement(tmp_path, f'''
        function play()
          local card = roll(6) + 0
          local function slip() if card then {use} end end
          slip()
        end''')
    assert len(found.errors) == 5 and "number" in found.errors[0]


def test_a_list_knows_its_end_after_items_are_cleared(tmp_path):
    agreement(tmp_path, '''
        function play()
          local t, n = range(1, 5), 0
          t[4] = nil; t[2] = nil; t[5] = nil; t[2] = 7
          for _, item in pairs(t) do n = n + item end
          assert(n == 11 and #t == 3 and table.remove(t) == 3)
        end''').assert_all_compiled()


def test_a_set_of_tables_grows(tmp_path):
    agreement(tmp_path, '''
        function play()
          local seen, all = {}, {}
          for k = 1, 100 do all[k] = {}; seen[all[k]] = k end
          for k = 1, 100 do assert(seen[all[k]] == k and not seen[{}]) end
        end''').assert_all_compiled()


def test_simple_code_meets_reals_where_it_has_integers(tmp_path):
    (tmp_path / "game.lua").write_text(HEAD + '''
        local case = parameter("case", 1)
        local cases = {
          function(two) return ({5, 6})[two] == 6 end,
          function(two) return two == roll(1) + 1 end,
          function(two)
            local n = 0
            for _, limit in ipairs{two + 0.5, two / 1e12} do for k = 1, limit do n = n + k end end
            return n == 3
          end,
          function(two) return two ^ 53 < (roll(1) << 53) + 1 end}
        function play() assert(cases[case](roll(1) * 4 / 2)) end''')
    for found in compare(tmp_path, 2, [f"game.lua case={case}" for case in (1, 2, 3, 4)]):
        found.assert_all_compiled()
