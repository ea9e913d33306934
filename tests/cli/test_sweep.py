import csv
import pathlib
import xml.etree.ElementTree as xml

import pytest
from designs import (DUEL, SHORT_DUEL, SHORTCUT, TOLL, resumes_to_the_same_digest,
                     shards_merge_to_the_same_answer)


def means(answer, quantity="win.1"):
    return [point["values"][quantity]["mean"] for point in answer["points"]]


@pytest.mark.parametrize("vary, values, quantity, expected", [
    ("base=10..12", ["10", "11", "12"], "win.1", [0.1, 0.11, 0.12]),
    ("base=10..25:7,90", ["10", "17", "24", "90"], "win.1", [0.1, 0.17, 0.24, 0.9]),
    ("pace=0..0.3:0.1", ["0", "0.1", "0.2", "0.3"], "length", [0, 0.3, 0.6, 0.9]),
    ("lucky", ["false", "true"], "win.1", [0.3, 0.4]),
    ("colour=blue,red", ["blue", "red"], "win.1", [0.3, 0.3]),
    ("steps=4/6,1/2..3", ["4/6", "1/2", "1/3"], "length", [10, 3, 4]),
    ("cards.Ace.edge=-5,5", ["-5", "5"], "win.1", [0.25, 0.35]),
    ("cards=default,sharp.csv", ["default", "sharp.csv"], "win.1", [0.3, 0.5]),
])
def test_every_kind_of_rule_varies(playout, vary, values, quantity, expected):
    pathlib.Path("sharp.csv").write_text("name,edge\nAce,20\n")
    answer = playout.json(f"sweep {TOLL} --vary {vary} --exact")
    assert [point["set"] for point in answer["points"]] == [
        {vary.split("=")[0]: value} for value in values]
    assert means(answer, quantity) == pytest.approx(expected)


def test_each_point_is_the_run_of_its_settings(playout):
    games = "--games 3000 --seed 5 --of 'P(rounds>3)' --where 'rounds>1'"
    answer = playout.json(f"sweep {DUEL} --vary agent.2.reroll=true --vary head_start=1,2 "
                          f"--vary 'agent.2=descending;cover:factor=3,reroll=false' "
                          f"--vary agent.1.factor=4 {games}")
    runs = [playout.json(f"run {DUEL} --set head_start={start} --agent 1=cover:factor=4 "
                         f"--agent 2={agent} {games}")["values"]
            for start in (1, 2) for agent in ("descending", "cover:factor=3")]
    assert [point["values"] for point in answer["points"]] == runs


def test_points_may_differ_in_their_seats(playout):
    line = "sweep dragonslayer --vary players=2..3 --of win.3 --games 500 --seed 1"
    rows = list(csv.DictReader(playout(f"{line} --csv").stdout.splitlines()))
    assert rows[0]["win.3"] == ""
    assert float(rows[1]["win.3"]) == playout.json(line)["points"][1]["values"]["win.3"]["mean"]


def test_an_impossible_combination_is_left_out_and_named(playout):
    line = f"sweep {TOLL} --vary base=12,13 --vary boost=0,1 --exact"
    answer = playout.json(line)
    assert means(answer) == pytest.approx([0.12, 0.15, 0.13])
    assert answer["skipped"][0]["set"] == {"base": "13", "boost": "1"}
    assert "do not go together" in playout(line).stdout


def test_a_sample_is_even_and_finds_what_matters(playout):
    answer = playout.json(f"sweep {TOLL} --vary pace=0..4 --vary base=0..31 --vary boost=2..17 "
                          "--samples 32 --exact --maximize win.1 --out sample.h5")
    settings = [point["set"] for point in answer["points"]]
    assert sorted(int(one["base"]) for one in settings) == list(range(32))
    assert answer["best"]["values"]["win.1"]["mean"] == max(means(answer))
    rows = csv.DictReader(playout("show sample.h5 --sheet influence").stdout.splitlines())
    shares = {row["key"]: float(row["share"]) for row in rows}
    # The variances are 9 * 21.25 for boost and 85.25 for base.
    assert shares == pytest.approx({"boost": 0.69, "base": 0.31, "pace": 0}, abs=0.1)


def test_players_adapt_to_each_point(playout):
    line = f"sweep {SHORTCUT} --vary road=20,95 --exact --seed 1"
    assert means(playout.json(line)) == pytest.approx([0.2, 0.95])
    adapted = playout.json(f"{line} --adapt")
    assert means(adapted) == pytest.approx([0.7, 0.95])
    assert adapted["points"][0]["agents"] == ["walker:cuts=true"]
    pinned = playout.json(f"{line} --adapt --agent walker:cuts=false")
    assert means(pinned) == pytest.approx([0.2, 0.95])


def test_optimal_players_solve_each_point(playout):
    answer = playout.json(f"sweep {SHORT_DUEL} --vary head_start=0,2 --agent optimal --adapt "
                          "--exact")
    rules = SHORT_DUEL.replace("--agent cover", "")
    solved = [playout.json(f"solve {rules} --set head_start={start}") for start in (0, 2)]
    assert means(answer) == pytest.approx([one["values"]["win.1"]["mean"] for one in solved])


def test_the_file_has_each_points_distribution(playout):
    answer = playout.json(f"sweep {DUEL} --vary head_start=0..2 --games 1000 --out sweep.h5")
    rows = list(csv.DictReader(playout("show sweep.h5 --sheet distributions").stdout.splitlines()))
    stored = [sum(float(row["value"]) * int(row["games"]) for row in rows
                  if (row["scenario"], row["quantity"]) == (str(point), "rounds")) / 1000
              for point in range(3)]
    assert stored == pytest.approx(means(answer, "rounds"))


def test_names_from_a_table_stay_text_in_the_heat_map(playout):
    name = "`a` <b>_龍 \"c\""
    with open("odd.csv", "w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([["name", "edge"], [name, 0]])
    playout(f"sweep {TOLL} --set cards=odd.csv --vary 'cards.{name}.edge=0..2' --vary lucky "
            "--of win.1 --exact --out odd.h5")
    playout("plot odd.h5 --out plots")
    assert f"cards.{name}.edge" in "".join(xml.parse("plots/win.1_map.svg").getroot().itertext())


def test_a_row_whose_name_starts_with_an_equals_sign_can_be_changed(playout):
    pathlib.Path("odd.csv").write_text("name,edge\n=A=1,0\n=B,0\n")
    game = f"{TOLL} --set cards=odd.csv --exact"
    points = playout.json(f"sweep {game} --vary cards.=A=1.edge=5,7")["points"]
    assert [point["values"]["win.1"]["mean"] for point in points] == pytest.approx([0.35, 0.37])
    alone = playout.json(f"run {game} --set cards.=A=1.edge=5")
    assert alone["values"]["win.1"]["mean"] == pytest.approx(0.35)


def test_shards_merge(playout):
    line = f"sweep {DUEL} --vary head_start=0..3 --games 5001 --seed 2"
    assert shards_merge_to_the_same_answer(playout, line, "points")


@pytest.mark.parametrize("how", ["0..19 --games 100k", "0..2 --games 1k --adapt", "0..5 --exact"])
def test_an_interrupted_sweep_resumes(playout, how):
    line = f"sweep {DUEL} --seed 2 --vary head_start={how}"
    assert resumes_to_the_same_digest(playout, line)


@pytest.mark.parametrize("options, cause", [
    ("", "needs --vary"),
    ("--vary head_strat=1..2", "'head_start'"),
    ("--vary head_start=0..900", "-800 to 800"),
    ("--vary head_start=5..1", "low to high"),
    ("--vary head_start=0..2:0", "above 0"),
    ("--vary head_start=0..2:0.5", "whole numbers"),
    ("--vary head_start=0...2", "not a range"),
    ("--vary head_start=1,,2", "empty"),
    ("--vary head_start=", "no values"),
    ("--vary head_start=1 --vary HEAD_START=2", "twice"),
    ("--vary head_start=0..1e12", "larger step"),
    ("--vary head_start=0..800 --vary instant_win=0..2000", "1,602,801 points"),
    ("--vary reroll=any,dyng", "'dying'"),
    ("--vary dice", "which values"),
    ("--vary 'agent.1=cover;randm'", "'random'"),
    ("--vary agent.4=cover", "no seat 4"),
    ("--vary agent.0=cover", "names no seat"),
    ("--agent cover --vary agent.1.factr=1..2", "'factor'"),
    ("--vary reroll --of ronds", "'rounds'"),
    ("--vary reroll --where 'ronds>1'", "'rounds'"),
    ("--vary reroll --agent covr", "'cover'"),
    ("--vary reroll --maximize rounds --minimize fights", "either"),
    ("--vary reroll --adapt --seed 1 --shard 1/2", "--adapt"),
])
def test_bad_input_is_refused_before_any_game(playout, options, cause):
    playout.refuses(f"sweep dragonslayer --games 1e14 {options}", cause)


def test_precision_sets_the_games_at_each_point(playout):
    line = "sweep dragonslayer --set mode=fight --vary head_start=0..2 --precision 1% --seed 1"
    answer = playout.json(line)
    wins = [point["values"]["win.1"] for point in answer["points"]]
    assert answer["precision_met"] and 0.009 < max(win["high"] - win["mean"] for win in wins) < 0.01
    assert not playout.json(f"{line} --games 1000")["precision_met"]
    playout.refuses(f"{line} --exact", "--precision")


def test_a_sampled_percentile_without_width_is_not_called_exact(playout):
    text = playout("sweep dragonslayer --vary head_start=0..8 --of 'p90(fights)' --games 2000 "
                   "--seed 1").stdout
    assert "7 to 7" in text and "exact" not in text
