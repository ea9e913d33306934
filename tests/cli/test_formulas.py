"""Arithmetic in quantities and conditions, against Python's on every pair of dice."""
import itertools
import pathlib
import statistics
from fractions import Fraction

import pytest

PAIR = """
game { seats = 2 }
metric("die", { per_seat = true })
metric("tenth", { step = 0.1 })
metric("bonus", "only on a six")
metric("kind", { labels = { "die.1-1", "a+b" } })
thing("hat-1")
function play()
  local a, b = roll(6), roll(6)
  record("die", 1, a)
  record("die", 2, b)
  record("tenth", a / 10)
  record("kind", a == 1 and "die.1-1" or "a+b")
  if a == 6 then record("bonus", b) own(1, "hat-1") end
  return best { a, b }
end
"""
PAIRS = [(Fraction(a), Fraction(b)) for a, b in itertools.product(range(1, 7), repeat=2)]
FORMULAS = {
    "die.1-die.2": lambda a, b: a - b,
    "die.1 - die.2 - 1": lambda a, b: a - b - 1,
    "1+die.1*die.2/4": lambda a, b: 1 + a * b / 4,
    "-(die.1+2.5e-1)*-die.2": lambda a, b: (a + Fraction(1, 4)) * b,
    "2*(tenth+die.2/3)": lambda a, b: 2 * (a / 10 + b / 3),
    "die.1/(die.2-1)": lambda a, b: a / (b - 1) if b > 1 else None,
    "bonus+die.1": lambda a, b: a + b if a == 6 else None,
    "win.1*die.1*1000": lambda a, b: 1000 * a * ((a > b) + Fraction(a == b, 2)),
    "die.1/1e6": lambda a, b: a / 10 ** 6,
    "owners.hat-1-1": lambda a, b: (a == 6) - 1,
}
CONDITIONS = {
    "die.1-die.2>=2": lambda a, b: a - b >= 2,
    "(die.1+die.2)/2>3 and not (die.1-die.2)": lambda a, b: a + b > 6 and a == b,
    "((die.1+1)*2=die.2 or die.2/die.1=0.5)": lambda a, b: (a + 1) * 2 == b or 2 * b == a,
    "-2<die.1-die.2<2": lambda a, b: abs(a - b) < 2,
    "tenth-0.1*die.2=0": lambda a, b: a == b,
    "1/(die.1-1)!=1": lambda a, b: a > 2,
    "kind=die.1-1": lambda a, b: a == 1,
    "kind=a+b and die.1+1<4": lambda a, b: a == 2,
    "owners.hat-1": lambda a, b: a == 6,
}


@pytest.fixture(autouse=True)
def pair(playout):
    pathlib.Path("pair.lua").write_text(PAIR)


def values_of(formula):
    return [float(formula(a, b)) for a, b in PAIRS if formula(a, b) is not None]


RIGHT = {text: statistics.mean(values_of(formula)) for text, formula in FORMULAS.items()}
RIGHT.update({f"P({text})": statistics.mean(values_of(test)) for text, test in CONDITIONS.items()})
RIGHT["p90(die.1 * die.2)"] = sorted(values_of(lambda a, b: a * b))[32]
ASKED = " ".join(f"--of '{text}'" for text in RIGHT)


def test_exact_values(playout):
    values = playout.json(f"run pair.lua --exact {ASKED}")["values"]
    assert {text: values[text]["mean"] for text in RIGHT} == pytest.approx(RIGHT, rel=1e-9)


def test_played_values_and_their_shards(playout):
    line = f"run pair.lua --games 4000 --seed 1 --confidence 0.999 {ASKED}"
    values = playout.json(line)["values"]
    for text, right in RIGHT.items():
        assert values[text]["low"] <= right <= values[text]["high"], text
    assert values["die.1-die.2"]["sd"] == pytest.approx((35 / 6) ** 0.5, rel=0.04)
    for shard in (1, 2):
        playout(f"{line} --shard {shard}/2 --out {shard}.h5")
    assert playout.json("merge 1.h5 2.h5")["values"] == values


def test_where_and_by(playout):
    answer = playout.json("run pair.lua --where 'die.1-die.2>3' --by die.1-die.2 "
                          "--of 'median(2*(die.1-die.2))' --games 500 --seed 1")
    assert {group["label"]: group["values"]["median(2*(die.1-die.2))"]["mean"]
            for group in answer["groups"]} == {"4": 8, "5": 10}


def test_a_formula_follows_the_seat(playout):
    draft = pathlib.Path(__file__).parent / "games" / "draft.lua"
    answer = playout.json(f"moves {draft} --move Dragon --of 2*points-1 --games 50 --seed 1")
    assert answer["moves"][0]["ban"]["mean"] == pytest.approx(2 * (1 - 4))


@pytest.mark.parametrize("text, cause", [
    ("die.1-", "missing at the end"), ("die.1-dei.2", "did you mean 'die.2'"),
    ("2*(die.1", "closing bracket"), ("1+2", "no metric"), ("die.1-1>2", "is a condition"),
    ("P(die.1+>2)", "a metric or a number"), ("die.1*1e6/die.2", "must stay within"),
    ("+".join(["die.1"] * 70), "64 terms")])
def test_mistakes_are_named(playout, text, cause):
    playout.refuses(f"run pair.lua --games 10 --of '{text}'", cause)
    playout.refuses(f"run pair.lua --exact --of '{text}'", cause)
