"""Lua scripts as designers use them."""
import re
import shlex
import shutil

import pytest


def example(playout, name):
    shutil.copy(playout.root / "examples" / name, name)
    return name


def test_craps_is_exact(playout):
    win = playout.json(f"run {example(playout, 'craps.lua')} --exact")["values"]["win.1"]
    assert win["low"] == win["high"] == pytest.approx(244 / 495, abs=1e-12)


def test_pig_is_short(playout):
    assert len((playout.root / "examples" / "pig.lua").read_text().splitlines()) < 50


def test_a_result_file_holds_its_scripts_and_tables(playout, tmp_path):
    game = example(playout, "skirmish.lua")
    (tmp_path / "deck.csv").write_text("name,copies,power,loot\nGoblin,9,1,1\nTroll,9,5,0\n")
    (tmp_path / "first.lua").write_text("function decide(_, _, moves) return moves[1] end")
    run = f"run {game} --set cards=deck.csv --agent 2=first.lua --seed 3"
    whole = playout.json(f"{run} --games 400")
    playout(f"{run} --games 200 --out half.h5")
    for name in game, "deck.csv", "first.lua":
        (tmp_path / name).unlink()
    assert re.search("Seat 2, card: (Goblin|Troll)", playout("replay half.h5 --game 7").stdout)
    assert playout.json("resume half.h5 --games 400")["digest"] == whole["digest"]


def test_a_failure_names_the_command_that_replays_it(playout, tmp_path):
    (tmp_path / "my game.lua").write_text(
        "function play()\n  local die = roll(100)\n  say('Rolled %d', die)\n"
        "  if die == 100 then return winer end\nend\n")
    message = playout("run 'my game.lua' --seed 2", status=1).stderr
    cause = re.search(r"game \d+: my game.lua:4: unknown name 'winer'", message)
    assert cause, message
    command = shlex.split(message[message.index("playout replay"):])
    again = playout(shlex.join(command[1:]), status=1)
    assert "Rolled 100" in again.stdout
    assert cause[0] in again.stderr


def test_say_without_a_format_drops_nothing(playout, tmp_path):
    (tmp_path / "plain.lua").write_text("function play() say('Seat', 1, 'wins') return 1 end")
    assert "Seat 1 wins" in playout("replay plain.lua").stdout


def test_a_syntax_error_is_bad_input(playout, tmp_path):
    (tmp_path / "typo.lua").write_text("function play()\n  if roll(6) = 1 then end\nend\n")
    playout.refuses("run typo.lua", "typo.lua:2: 'then' expected near '='")


def test_only_rivals_get_a_verdict_on_fairness(playout, tmp_path):
    (tmp_path / "attack.lua").write_text(
        "game { seats = 1, contest = 'none' } counter('hits')\n"
        "function play() for _ = 1, 4 do add('hits', roll(6) >= 5) end end\n")
    hits = playout.json("run attack.lua --exact")["values"]["hits"]
    assert hits["mean"] == pytest.approx(4 / 3)
    for game in "attack.lua", example(playout, "flood.lua"):
        assert "fair" not in playout(f"run {game} --games 200").stdout
    assert "fair" in playout(f"run {example(playout, 'pig.lua')} --games 200").stdout


@pytest.mark.parametrize("template, command", [
    ("game.lua", "run mine.lua --set track=8 --agent 1=optimal"),
    ("agent.lua", "run dragonslayer --agent mine.lua:bold=0.8"),
])
def test_the_templates_play(playout, tmp_path, template, command):
    text = (playout.root / "catalog" / "templates" / template).read_text()
    (tmp_path / "mine.lua").write_text(text.replace("NAME", "mine"))
    values = playout.json(f"{command} --games 200 --seed 1")["values"]
    assert 0.2 < values["win.1"]["mean"] < 0.8
