"""Study files: each gives the result of the flags that it stands for."""
import json
import pathlib

import pytest

RUN = "game: dragonslayer\ngames: 2k\nseed: 7\n"
FLAGS = "dragonslayer --games 2000 --seed 7"


def write(path, text):
    pathlib.Path(path).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())


def digest(playout, line):
    return playout.json(line)["digest"]


@pytest.mark.parametrize("keys, command, flags", [
    ("set: {players: 2, knave: no, dice: [4, 6, 6]}", "run",
     "--set players=2 --set knave=false --set dice=4/6/6"),
    ("set: [players=2, {head_start: -1}]", "run", "--set players=2 --set head_start=-1"),
    ("agents: {2: random, others: ascending}", "run", "--agent 2=random --agent ascending"),
    ("agents: [random, ascending]", "run", "--agent 1=random --agent 2=ascending"),
    ("agent: [2=random, ascending]", "run", "--agent 2=random --agent ascending"),
    ("agent: {order: {dice: [6, 4, 8, 10, 20, 12], reroll: true}}", "run",
     "--agent order:dice=6/4/8/10/20/12,reroll=true"),
    ("grants: {1: [edge, edge], 3: point}", "run", "--grant 1=edge --grant 1=edge --grant 3=point"),
    ("where: fights > 3\nexact: no\nset:\n---\n", "run", "--where 'fights > 3'"),
    ("command: compare\nagents: [cover, random]\nseat: 2", "compare", "cover random --seat 2"),
    ("command: optimize\nagent: cover:factor=1..2\nseat: 1", "optimize",
     "cover:factor=1..2 --seat 1"),
    ("command: optimize\nagent: random\ncandidates: cover:factor=1..2\nseat: 1", "optimize",
     "cover:factor=1..2 --seat 1 --agent random"),
    ("experiment: tournament\nagents: [cover, {cover: {factor: 1}}]", "tournament",
     "cover cover:factor=1"),
    ("vary:\n  head_start: {from: 0, to: 4, step: 2}\n  dice: [[4, 6], 6/6]\n"
     "  agent: {1: [random, {cover: {factor: 1, reroll: yes}}]}", "sweep",
     "--vary head_start=0..4:2 --vary dice=4/6,6/6 "
     "--vary 'agent.1=random;cover:factor=1,reroll=yes'"),
    ("command: sensitivity\nvary: [head_start, instant_win=40]", "sensitivity",
     "--vary head_start --vary instant_win=40"),
])
def test_each_form_means_its_flags(playout, keys, command, flags):
    write("s.yaml", RUN + keys)
    assert digest(playout, "study s.yaml") == digest(playout, f"{command} {FLAGS} {flags}")


def test_flags_override_the_file_key_by_key(playout):
    write("s.yaml", RUN + "set: {players: 2, head_start: 3}\ngrant: {1: edge, 2: edge}\n"
          "of: p90(rounds)\ncsv: yes")
    answer = playout.json("study --games 500 s.yaml --set head_start=1 --grant 1=point "
                          "--of 'p10(rounds)'")
    assert answer["digest"] == digest(playout, "run dragonslayer --seed 7 --games 500 --set "
                                      "players=2 --set head_start=1 --grant 2=edge --grant 1=point")
    assert "p10(rounds)" in answer["values"] and "p90(rounds)" not in answer["values"]


def test_paths_start_at_the_file_and_those_of_flags_here(playout):
    legacies = playout("describe fantos --table legacies").stdout
    write("my games/tables/legacies (2)", legacies + "Giant,9,0,9\n")
    write("my games/bots/first.lua", "function decide(_, _, moves) return moves[1] end")
    write("my games/pig.lua", (playout.root / "examples/pig.lua").read_text())
    write("my games/war.yaml", "game: fantos\ngames: 100\nout: war.h5\n"
          "set: {legacies: tables/legacies (2), attackers: Giant, legacies.Giant: {war: 8}}")
    playout("study 'my games/war.yaml'")
    assert playout.json("show 'my games/war.h5'")["games"] == 100
    write("here.csv", legacies)
    playout.refuses("study 'my games/war.yaml' --force --set legacies=here.csv", "Giant")

    write("my games/pig.yaml", "game: pig.lua\nset: {goal: 5}\ngames: 2\nagents:\n"
          "  1: ./bots/first.lua\n  2: rollout:base=bots/first.lua,effort=4")
    assert "base=my games/bots/first.lua" in playout("study 'my games/pig.yaml'").stdout


@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.encode("cp1252"),
    lambda text: text.replace(" ", "\u00a0").encode(),
])
def test_a_file_reads_as_editors_save_it(playout, encode):
    write("s.yaml", encode("title: Drachentöter\n" + RUN))
    assert playout("study s.yaml").stdout.startswith("Drachentöter\n")


def test_json_is_a_study_too(playout):
    title = "🐉 \\ud83d"
    study = {"title": title, "game": "dragonslayer", "games": 2000, "seed": 7,
             "set": {"knave": False, "players": 2}}
    write("s.json", json.dumps(study, indent="\t"))
    assert playout("study s.json --out s.h5").stdout.startswith(title + "\n")
    assert playout("resume s.h5").stdout.startswith(title + "\n")
    assert digest(playout, "show s.h5") == digest(
        playout, f"run {FLAGS} --set knave=false --set players=2")


@pytest.mark.parametrize("keys, line, cause", [
    ("gaems: 5", 4, "did you mean 'games'"),
    ("\ngames: 5", 5, "duplicate key 'games'; it is also on line 2"),
    ("agent: cover\nagents: random", 5, "duplicate key"),
    ("set:\n  players: 2\n  players: 3", 6, "duplicate key"),
    ("set:\n- players=2\n- players: 3", 6, "duplicate key"),
    ("set:\n  plaiers: 2", 5, "did you mean 'players'"),
    ("set:\n  players:", 5, "has no value"),
    ("agents: {1: cover, dragon: random}", 4, "unknown key 'dragon'"),
    ("entrants:\n- agent: cover\n  deck: x", 6, "unknown key 'deck'"),
    ("confidence: high", 4, "must be a number"),
    ("where: [a, b]", 4, "takes one value"),
    ("exact: maybe", 4, "true or false"),
    ("force: true", 4, "--force"),
    ("command: plot", 4, "not an experiment"),
    ("set: &a {players: *a}", 4, "aliases"),
    ("set: {<<: {players: 2}}", 4, "<<"),
    ("title: !!binary AA==", 4, "tags"),
    ('title: "a\\0b"', 4, "NUL"),
    ("title: a\x01", 4, "control characters"),
    ("---\ngame: fantos", 5, "second document"),
    ("set:\n\tplayers: 2", 5, "not tabs"),
    ("title: Knaves: fair?", 4, "needs quotes"),
    pytest.param("of: " + "[" * 20000, 4, "nested too deeply", id="nesting"),
])
def test_a_mistake_is_refused_with_its_line(playout, keys, line, cause):
    write("s.yaml", RUN + keys)
    playout.refuses("study s.yaml", f"s.yaml, line {line}: ", cause)


@pytest.mark.parametrize("text, cause", [
    ("# nothing\n", "is empty"),
    ("- run", "made of lines"),
    ("games: 5", "lacks the key 'game'"),
    (RUN + "command: optimize", "lacks the key 'candidates'"),
])
def test_an_incomplete_study_is_refused(playout, text, cause):
    write("s.yaml", text)
    playout.refuses("study s.yaml", cause)


def test_built_in_studies_need_no_checkout(playout):
    folder = playout.root / "games/dragonslayer/studies"
    studies = playout.json("study")["studies"]
    files = playout.root.glob("games/*/studies/*.yaml")
    assert {study["name"] for study in studies} == {path.stem for path in files}
    assert all(study["title"] for study in studies)
    assert (digest(playout, "study dragonslayer-knave --games 1k")
            == digest(playout, f"study '{folder}/dragonslayer-knave.yaml' --games 1k"))
    playout.refuses("study dragonslayer-nave", "did you mean 'dragonslayer-knave'")
    playout.refuses("study missing.yaml", "missing.yaml")


def test_a_study_given_as_a_game_gets_advice(playout):
    write("s.yaml", RUN)
    playout.refuses("run s.yaml", "playout study")
