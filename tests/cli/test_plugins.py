"""Games and agents in C: Pig, the templates, and what the loader refuses."""
import os
import pathlib
import re
import shutil

import numpy
import pytest

from conftest import PROGRAM, ROOT

BUILD = pathlib.Path(PROGRAM).parent


@pytest.fixture(autouse=True)
def plugins(playout):
    for path in [BUILD / "examples/pig/pig.so", *(BUILD / "tests/plugins").glob("*.so")]:
        shutil.copy(path, ".")
    shutil.copy(ROOT / "examples/pig.lua", ".")


def exactly(playout, line, quantity="win.1"):
    return playout.json(f"run {line} --exact")["values"][quantity]["mean"]


def instruction_sets(playout):
    return playout("--version").stdout.split(":")[1].split()


def best_reply_to_holding(goal, at):
    """Value iteration from the rules: the first seat's chance, indexed [score, rival, stake]."""
    size = goal + 6
    score, rival, stake = numpy.indices((goal, goal, size))
    own, other = numpy.zeros((2, goal, goal, size))
    for _ in range(300):
        own[score + stake >= goal], other[rival + stake >= goal] = 1, 0
        own_roll = (sum(numpy.roll(own, -pips, 2) for pips in range(2, 7)) + other[:, :, :1]) / 6
        other_roll = (sum(numpy.roll(other, -pips, 2) for pips in range(2, 7)) + own[:, :, :1]) / 6
        own_hold = other[numpy.minimum(score + stake, goal - 1), rival, 0]
        other_hold = own[score, numpy.minimum(rival + stake, goal - 1), 0]
        own = numpy.maximum(own_roll, own_hold)
        other = numpy.where(stake >= at, other_hold, other_roll)
    return own[0, 0, 0]


def test_the_first_player_of_pig_wins_as_neller_found(playout):
    assert exactly(playout, "pig.so --agent hold:at=20") == pytest.approx(0.534698, abs=5e-7)
    win = playout.json("run pig.so --games 400k --seed 1 --confidence 0.999")["values"]["win.1"]
    assert win["low"] < 0.534698 < win["high"]


def test_solving_pig_beats_holding_at_twenty(playout):
    best = exactly(playout, "pig.so --set goal=24 --agent 1=optimal:against=hold --agent hold")
    assert best == pytest.approx(best_reply_to_holding(24, 20), abs=1e-9)
    assert best > exactly(playout, "pig.so --set goal=24") + 0.005


@pytest.mark.parametrize("quantity", ["win.1", "turns"])
def test_pig_is_the_same_game_in_c_and_in_lua(playout, quantity):
    options = "--set goal=9 --agent 1=random --agent hold:at=4"
    assert exactly(playout, f"pig.so {options}", quantity) == pytest.approx(
        exactly(playout, f"pig.lua {options}", quantity), abs=1e-9)


def test_a_game_in_c_may_name_many_moves(playout):
    offers = [range(0, 40, roll + 1) for roll in range(1, 5)]
    assert exactly(playout, "many_moves.so", "card") == pytest.approx(
        numpy.mean([numpy.mean(offer) for offer in offers]))
    pathlib.Path("last.lua").write_text("function decide(_, _, moves) return moves[#moves] end")
    assert exactly(playout, "many_moves.so --agent last.lua", "card") == pytest.approx(
        numpy.mean([offer[-1] for offer in offers]))
    pathlib.Path("fixed.lua").write_text("function decide() return 'c30' end")
    playout.refuses("run many_moves.so --agent fixed.lua --seed 1", "illegal move", status=1)


@pytest.mark.parametrize("scenario", ["pig.so --agent 1=random", "many_moves.so",
                                      "dragonslayer --agent 2=template_agent.so"])
def test_every_instruction_set_plays_the_same_games(playout, scenario):
    answers = {isa: playout.json(f"run {scenario} --games 1500 --seed 2 --isa {isa}")
               for isa in instruction_sets(playout)}
    assert [answer["isa"] for answer in answers.values()] == list(answers)
    assert len({answer["digest"] for answer in answers.values()}) == 1


def test_a_replay_of_pig_adds_up(playout):
    banked, stake, seat = [0, 0], 0, 0
    for line in playout.json("replay pig.so --seed 3")["narration"]:
        numbers = [int(number) for number in re.findall(r"\d+", line)]
        if line.startswith("Seat"):
            assert numbers[0] == seat + 1
            stake = 0 if numbers[1] == 1 else stake + numbers[1]
        else:
            banked[seat] += stake
            assert numbers == banked
            stake, seat = 0, 1 - seat
    assert min(banked) < 100 <= max(banked)


def test_seats_that_never_bank_are_capped(playout):
    values = playout.json("run pig.so --agent pig_players.so/idle --games 2")["values"]
    assert values["capped"]["mean"] == 1


def test_an_agent_binds_by_name_in_c_and_in_lua(playout):
    expected = exactly(playout, "pig.so --set goal=9 --agent 1=hold:at=5")
    for game, agent in [("pig.so", "pig_players.so"), ("pig.so", "./pig_players.so/five"),
                        ("pig.so", "pig.so:at=5"), ("pig.lua", "pig_players_32.so")]:
        assert exactly(playout, f"{game} --set goal=9 --agent 1={agent}") == pytest.approx(expected)


def test_the_template_agent_plays_as_it_says(playout):
    pathlib.Path("same.lua").write_text("""
        function decide(decision, see, moves)
          return see.deficit >= 3 and moves[#moves] or moves[1]
        end""")
    fight = "run dragonslayer --set mode=fight --games 2000 --seed 5 --agent"
    assert (playout.json(f"{fight} template_agent.so")["digest"] ==
            playout.json(f"{fight} same.lua")["digest"])


@pytest.mark.parametrize("quantity", ["win.1", "rounds"])
def test_the_template_game_is_the_same_in_c_and_in_lua(playout, quantity):
    playout("new game race")
    options = "--set track=6 --set players=3 --agent random"
    assert exactly(playout, f"template_game.so {options}", quantity) == pytest.approx(
        exactly(playout, f"race.lua {options}", quantity), abs=1e-9)


def test_agents_for_another_game_are_refused(playout):
    playout.refuses("run pig.so --agent template_agent.so", "play dragonslayer, not pig")
    playout.refuses("run pig.lua --agent pig.so", "only the game in that file")
    playout.refuses("run pig.lua --agent pig_players.so", "pig_players.so", "LANE_BITS 32")
    playout.refuses("run pig.so --agent pig_players.so/fiv", "did you mean 'five'")
    playout.refuses("run dragonslayer --agent pig_players.so", "no stake to see")
    playout.refuses("run pig.so --agent faulty.so", "faulty.so holds no agent")
    playout.refuses("run pig_players.so", "pig_players.so holds no game")


def spoiled(old, new):
    content = pathlib.Path("faulty.so").read_bytes()
    assert old in content
    return content.replace(old, new)


def test_other_files_are_refused_before_they_run(playout, monkeypatch):
    monkeypatch.setenv("FAULT", "runs")
    whole = pathlib.Path("faulty.so").read_bytes()
    for content, cause in [
        (b"", "not a playout plug-in"),
        (b"function play() end" * 9, "not a playout plug-in"),
        (whole[:len(whole) // 2], "truncated"),
        (whole[:18] + b"\x02\x00" + whole[20:], "another kind of processor"),
        (spoiled(b"playout plug-in", b"another library"), "not a playout plug-in"),
        (spoiled(b"interface version 1\0", b"interface version 7\0"), "interface version 7"),
    ]:
        pathlib.Path("other.so").write_bytes(content)
        playout.refuses("run other.so", "other.so", cause)
    playout.refuses("run pig.so --agent other.so", "other.so", "interface version 7")
    playout.refuses("run missing.so", "missing.so", "No such file")


@pytest.mark.plain_build  # a sanitized library is too large to be read at all
def test_the_library_is_no_plug_in(playout):
    playout.refuses(f"run {BUILD}/libplayout.so", "not a playout plug-in")


def test_a_function_that_the_host_lacks_is_named(playout):
    pathlib.Path("other.so").write_bytes(spoiled(b"po_declare_layout", b"po_declare_future"))
    playout.refuses("run other.so", "other.so", "po_declare_future")


@pytest.mark.parametrize("fault", ["none", "earlier", "later"])
def test_structs_of_other_releases_are_read_by_their_size(playout, monkeypatch, fault):
    monkeypatch.setenv("FAULT", fault)
    assert exactly(playout, "faulty.so") == 0.25


@pytest.mark.parametrize("fault, cause", [("no size", "lacks .size"), ("no advance", ".advance"),
                                          ("later, in use", "a later playout")])
def test_an_unusable_game_is_refused(playout, monkeypatch, fault, cause):
    monkeypatch.setenv("FAULT", fault)
    playout.refuses("run faulty.so", "faulty.so", cause)


@pytest.mark.parametrize("scenario, plugin", [
    ("pig.so", "pig.so"), ("dragonslayer --agent template_agent.so", "template_agent.so")])
def test_a_result_continues_only_with_the_plugin_that_began_it(playout, scenario, plugin):
    run = f"run {scenario} --seed 4 --games 2000"
    whole = playout.json(run)["digest"]
    playout(f"{run} --shard 1/2 --out first.h5")
    playout(f"run {scenario} --seed 4 --games 700 --out short.h5")

    shutil.copy(plugin, "original")
    with open(plugin, "ab") as file:
        file.write(b"rebuilt")
    playout(f"{run} --shard 2/2 --out changed.h5")
    playout.refuses("resume short.h5 --games 2000", plugin, "has changed")
    playout.refuses("replay short.h5", plugin, "has changed")
    playout.refuses("merge first.h5 changed.h5", plugin, "different contents")
    os.remove(plugin)
    playout.refuses("replay short.h5", plugin, "No such file")
    assert playout.json("show short.h5")["games"] == 700

    shutil.copy("original", plugin)
    playout(f"{run} --shard 2/2 --out second.h5")
    assert playout.json("merge first.h5 second.h5")["digest"] == whole
    assert playout.json("resume short.h5 --games 2000")["digest"] == whole
