"""Lua decisions with several fields, and with many named moves: interpreted and compiled."""
import collections
import itertools
import pathlib
import shutil
from fractions import Fraction

import h5py
import pytest
from long_runs import counts


@pytest.fixture(autouse=True)
def scripts(playout):
    shutil.copy(playout.root / "examples/blotto.lua", ".")
    shutil.copy(playout.root / "tests/solvers/games/muster.lua", ".")


def means(playout, line):
    return {name: value["mean"] for name, value in playout.json(f"run {line}")["values"].items()}


def table(path, name):
    with h5py.File(path) as file:
        return file["tables"][name][:]


def in_turn(moves):
    """Each move's chance, if each field is uniform among the values that begin some legal move."""
    if len(moves[0]) == 0:
        return {(): Fraction(1)}
    firsts = {move[0] for move in moves}
    return {(first, *rest): chance / len(firsts) for first in firsts for rest, chance in
            in_turn([move[1:] for move in moves if move[0] == first]).items()}


def musters(round, gold, exactly):
    """The legal moves, as the stance's power, the troops and the morale."""
    ranges = [range(round - 1, high + 1) for high in (4, 2, 2)[:4 - round]]
    troops = [numbers for numbers in itertools.product(*ranges)
              if (sum(numbers) == gold if exactly else
                  sum(cost * number for cost, number in enumerate(numbers, 1)) <= gold)]
    stances = ["hold", "raid", "siege"] if round == 1 else ["hold", "siege"]
    return [(stance, *numbers, morale) for stance in stances for numbers in troops
            for morale in (-1, 0, 1)]


def power(move):
    return (2 * (move[0] == "raid") + move[-1] +
            sum(kind * kind * number for kind, number in enumerate(move[1:-1], 1)))


def mean_power(exactly, judge):
    return float(sum(judge(musters(round, gold, exactly))
                     for round in (1, 2) for gold in (3, 4, 5)) / 3)


def at_random(moves):
    return sum(chance * power(move) for move, chance in in_turn(moves).items())


@pytest.mark.parametrize("mode", ["never", "always"])
@pytest.mark.parametrize("exactly", [False, True])
def test_exact_answers_agree_with_a_list_of_all_moves(playout, mode, exactly):
    line = f"muster.lua --set exactly={exactly} --exact --compile {mode} --agent"
    for agent in "random", "mixed":
        found = means(playout, f"{line} {agent}")
        assert found["power"] == pytest.approx(mean_power(exactly, at_random))
        assert found["banner"] == pytest.approx(21)
    assert means(playout, f"{line} last")["power"] == pytest.approx(
        mean_power(exactly, lambda moves: power(max(moves))))
    assert means(playout, f"{line} optimal:maximize=power")["power"] == pytest.approx(
        mean_power(exactly, lambda moves: max(map(power, moves))))


@pytest.mark.parametrize("line", [
    "blotto.lua --agent 1=random", "blotto.lua --agent 2=even:skipped=4",
    "muster.lua --agent random --set banners=3000", "muster.lua --agent planner",
    "muster.lua --agent mixed --set exactly=yes",
    "muster.lua --agent rollout:effort=20,base=mixed,maximize=power"])
def test_native_code_plays_the_same_games(playout, line):
    line = f"run {line} --games 40 --seed 1"
    compiled = playout.json(f"{line} --compile always")
    assert compiled["compiled"] == 1
    assert counts(compiled) == counts(playout.json(f"{line} --compile never"))


def test_rollout_finds_the_best_of_many_moves(playout):
    found = means(playout, "muster.lua --set banners=150 --games 5 --seed 1 "
                           "--agent rollout:effort=200,base=random,maximize=banner")
    assert found["banner"] == 150


def test_a_split_of_soldiers_is_one_move(playout):
    """Giving up four fields wins the other six against an even split."""
    line = "blotto.lua --agent 1=even --agent 2=even:skipped=4 --seed 1"
    found = means(playout, f"{line} --games 10 --out b.h5")
    assert (found["taken.1"], found["taken.2"], found["win.2"]) == (4, 6, 1)
    amounts = table("b.h5", "mean_choices")
    assert list(amounts[amounts["seat"] == 2]["mean"]) == [0, 0, 0, 0, 16, 16, 17, 17, 17, 17]
    assert "Seat 2, deploy: {soldiers = {0, 0, 0, 0, 16, 16, 17, 17, 17, 17}}" in playout(
        f"replay {line} --game 0").stdout


def test_scatter_makes_every_split_alike(playout):
    splits = [split for split in itertools.product(range(5), repeat=3) if sum(split) == 4]
    taken = sum(own > other for split in splits for own, other in zip(split, (1, 1, 2)))
    found = means(playout, "blotto.lua --set soldiers=4 --set fields=3 --agent 2=even --exact")
    assert found["taken.1"] == pytest.approx(taken / len(splits))


def test_hundreds_of_named_moves_are_counted_and_judged(playout):
    line = "run muster.lua --set banners=300 --agent random --games 20000 --seed 1"
    done = playout(f"{line} --out m.h5 --report m.html --compile always")
    chosen: dict[str, int] = collections.Counter()
    for row in table("m.h5", "choices"):
        if row["decision"] == b"banner":
            chosen[row["option"].decode()] += row["count"]
    assert set(chosen) == {f"b{i}" for i in range(3, 301, 3)}
    assert sum(chosen.values()) == 20000
    assert all(130 < count < 270 for count in chosen.values())
    told = " ".join(done.stdout.split())
    assert "the rules never offered any of 'b1', 'b2', 'b4'" in told
    assert "hardly ever" not in told
    assert " ".join(playout("show m.h5").stdout.split()).count("never offered") == 1


@pytest.mark.parametrize("fields, limits, cause", [
    ("{name='a'}", "", "'a' needs its moves, or its highest number"),
    ("{high=3}", "", "a field needs a name"),
    ("{name='a', high=3}, {name='a', high=1}", "", "'a' is declared twice"),
    ("{name='a', hihg=3}", "", "did you mean 'high'"),
    ("{name='a', moves={'x'}, cost=2}", "", "names its moves, so it has no cost"),
    ("{name='a', high=1, count=200}, {name='b', high=1, count=57}", "", "up to 256 fields"),
    ("{name='a', high=3, count=2}", "total=7", "total of 7: its fields add up to between 0 and 6"),
    ("{name='a', high=3, low=2}", "budget=1", "meets the budget of 1"),
    ("{name='a', high=3}", "budget=1, total=1", "not both"),
    ("{name='a', high=3, cost=2}", "total=2", "needs a budget and not a total"),
    ("{name='a', high=3}", "a={low=4}", "'a' has no legal value"),
    ("{name='a', high=3}", "a=2", "as in a = { high = 3 }"),
    ("{name='a', high=3}", "totl=2", "did you mean 'total'"),
    ("{name='a', high=3}", "a={high=1.5}", "high must be a whole number, not 1.5"),
    ("{name='a', high=3, count=2}", "a={count=3}", "count can only shorten a list"),
    ("{name='a', high=3, count=2}", "a={high={1}}", "high has 1 numbers, but the count of 'a' is"),
    ("{name='a', moves={'x'}}", "a={moves={}}", "'a' has no legal move"),
    ("{name='a', moves={'x'}}", "a={moves={'y'}}", "unknown move 'y'")])
def test_mistakes_in_the_rules_are_named(playout, fields, limits, cause):
    pathlib.Path("g.lua").write_text(f"decision('d', {{fields={{{fields}}}}})\n"
                                     f"function play() ask(1, 'd', nil, {{{limits}}}) end")
    playout.refuses("run g.lua --games 1", f"g.lua:{2 if limits else 1}", cause,
                    status=1 if limits else 2)


@pytest.mark.parametrize("answer, cause", [
    ("{soldiers={1, 1, 1}}", "soldiers.3: decide returned 1, but it must be 2 (the fields must"),
    ("3", "soldiers.2: decide returned 3, but it must be a whole number from 0 to 1"),
    ("{soldiers={1, 1, 2, 0}}", "it must be a list of 3"),
    ("{soldiers=4}", "it must be a list of 3"),
    ("{soldier={1, 1, 2}}", "did you mean 'soldiers'")])
def test_an_illegal_move_is_never_mended(playout, answer, cause):
    pathlib.Path("a.lua").write_text(f"function decide() return {answer} end")
    for mode in "never", "always":
        playout.refuses("run blotto.lua --set soldiers=4 --set fields=3 --agent a.lua --games 1 "
                        f"--compile {mode}", cause, status=1)
