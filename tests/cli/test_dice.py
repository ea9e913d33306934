"""Dice notation, pools and weights, held against an enumeration of every way that dice can fall."""
from collections import defaultdict
from itertools import product
from math import comb, sqrt
from pathlib import Path

import pytest

HEAD = 'game { seats = 1, contest = "none", hidden = false }\nmetric("x")\n'
SUM = HEAD + 'local dice = parameter("dice", "d6") function play() record("x", roll(dice)) end'
POOL = HEAD + """local dice = parameter("dice", "d6")
  local function weigh(faces)
    local x = 0
    for _, face in ipairs(faces) do x = (x * 7 + face + 2) % 61 end
    return x
  end
  function play() record("x", weigh(roll_pool(dice))) end"""


def weigh(faces):
    x = 0
    for face in faces:
        x = (x * 7 + face + 2) % 61
    return x


def d(sides):
    return range(1, sides + 1)


def one_die(faces, again=(), once=(), explodes=(), chance=1.0):
    """The chance of each list of faces that one die can leave on the table."""
    ways: dict[int, float] = defaultdict(float)
    standing = [face for face in faces if face not in again]
    for first in standing:
        then = faces if first in once else [first]
        for face in then:
            ways[face] += 1 / len(standing) / len(then)
    lists: dict[tuple[int, ...], float] = defaultdict(float)
    for face, p in ways.items():
        if face not in explodes:
            lists[(face,)] += p
        elif chance * p > 1e-13:
            for rest, q in one_die(faces, again, once, explodes, chance * p).items():
                lists[(face, *rest)] += p * q
    return lists


def apply(function, *parts):
    results: dict[object, float] = defaultdict(float)
    for way in product(*(part.items() for part in parts)):
        chance = 1.0
        for _, p in way:
            chance *= p
        results[function(*(value for value, _ in way))] += chance
    return results


def join(a, b):
    return tuple(sorted(a + b, reverse=True))


def pool(count, faces, keep=slice(None), compounds=False, **rules):
    die, table = one_die(faces, **rules), {(): 1.0}
    if compounds:
        die = apply(lambda rolls: (sum(rolls),), die)
    for _ in range(count):
        table = apply(join, table, die)
    return apply(lambda rolls: rolls[keep], table)


def hits(least, botch=None):
    return lambda faces: sum(face >= least for face in faces) - faces.count(botch)


POOLS = {
    "3d6": pool(3, d(6)),
    "d6+2d4": apply(join, pool(1, d(6)), pool(2, d(4))),
    "4d6kh3": pool(4, d(6), slice(3)),
    "4D6 k 2": pool(4, d(6), slice(2)),
    "2d20kl1": pool(2, d(20), slice(-1, None)),
    "4d6dl1": pool(4, d(6), slice(-1)),
    "4d4dh": pool(4, d(4), slice(1, None)),
    "2d4kh3": pool(2, d(4)),
    "2d4dl3": {(): 1.0},
    "4dF": pool(4, [-1, 0, 1]),
    "2d6r1": pool(2, d(6), again=[1]),
    "2d6r3": pool(2, d(6), again=[3]),
    "3d6ro<3kh2": pool(3, d(6), slice(2), once=[1, 2]),
    "d6!": pool(1, d(6), explodes=[6]),
    "3d4!kh2": pool(3, d(4), slice(2), explodes=[4]),
    "2d4!kl3": pool(2, d(4), slice(-3, None), explodes=[4]),
    "2d4!dl1": pool(2, d(4), slice(-1), explodes=[4]),
    "2d4r!dh1": pool(2, d(4), slice(1, None), again=[1], explodes=[4]),
    "2d6!!kh1": pool(2, d(6), slice(1), compounds=True, explodes=[6]),
}
SUMS = {text: apply(sum, faces) for text, faces in POOLS.items()} | {
    "2": {2: 1.0},
    "d%": {face: 0.01 for face in d(100)},
    " 2 D 6 - d4 − 1 + 3 ": apply(lambda a, b: sum(a) - b[0] + 2, pool(2, d(6)), pool(1, d(4))),
    "-d4!": apply(lambda faces: -sum(faces), pool(1, d(4), explodes=[4])),
    "d20!>18": apply(sum, pool(1, d(20), explodes=[19, 20])),
    "d4ro4!": apply(sum, pool(1, d(4), once=[4], explodes=[4])),
    "5d6>=5": apply(hits(5), pool(5, d(6))),
    "3d6<3+1": apply(lambda faces: 4 - hits(3)(faces), pool(3, d(6))),
    "3d6=6": apply(hits(6), pool(3, d(6))),
    "3d10>7f1": apply(hits(8, botch=1), pool(3, d(10))),
    "2d6>=5!": apply(hits(5), pool(2, d(6), explodes=[6])),
    "2d6!!6>=9": apply(hits(9), pool(2, d(6), compounds=True, explodes=[6])),
    "4d6kl2>=3": apply(hits(3), pool(4, d(6), slice(-2, None))),
}


def alike(playout, line):
    interpreted, compiled = (playout.json(f"{line} --compile {how}") for how in ("never", "always"))
    assert compiled["digest"] == interpreted["digest"]
    assert compiled["compiled"] > 0.9 or compiled.get("exact")
    return interpreted


def assert_chances(playout, script, dice, expected):
    Path("game.lua").write_text(script)
    values = [value for value, chance in expected.items() if chance > 1e-7]
    line = f"run game.lua --set 'dice={dice}' --threads 1"
    for first in range(0, len(values), 50):
        asked = {f"P(x={value})": expected[value] for value in values[first:first + 50]}
        options = " ".join(f"--of '{name}'" for name in asked)
        exact = playout.json(f"{line} {options} --exact")
        sampled = playout.json(f"{line} {options} --games 4000 --seed 1")
        assert exact["positions"] == 1
        for name, p in asked.items():
            assert exact["values"][name]["mean"] == pytest.approx(p, abs=1e-9), name
            margin = 4.5 * sqrt(p * abs(1 - p) / 4000) + 2 / 4000
            assert sampled["values"][name]["mean"] == pytest.approx(p, abs=margin), name


@pytest.mark.parametrize("dice", SUMS)
def test_a_roll_has_the_chances_of_its_rules(playout, dice):
    assert_chances(playout, SUM, dice, SUMS[dice])


@pytest.mark.parametrize("dice", POOLS)
def test_a_pool_has_the_dice_that_are_kept_from_the_highest_down(playout, dice):
    assert_chances(playout, POOL, dice, apply(weigh, POOLS[dice]))


def test_the_best_three_of_ten_dice(playout):
    """The kth highest reaches a face if at least k dice do."""
    Path("game.lua").write_text(SUM)
    mean = sum(comb(10, n) * (faces / 10)**n * (1 - faces / 10)**(10 - n)
               for k in (1, 2, 3) for faces in d(10) for n in range(k, 11))
    answer = playout.json("run game.lua --set dice=10d10kh3 --exact --of 'P(x=3)'")
    assert answer["values"]["x"]["mean"] == pytest.approx(mean, abs=1e-12)
    assert answer["values"]["P(x=3)"]["mean"] == pytest.approx(1e-10, rel=1e-12, abs=0)


def test_a_column_may_hold_dice_and_plain_numbers(playout):
    Path("game.lua").write_text(HEAD + """
      local cards = rows("cards", "name,damage\\nRifle,2\\nCannon,D6")
      function play() record("x", roll(pick(cards).damage)) end""")
    assert playout.json("run game.lua --exact")["values"]["x"]["mean"] == pytest.approx(2.75)
    assert 'columns = { damage = "text" }' in playout("run game.lua --exact").stderr


def test_dice_are_drawn_in_the_order_in_which_they_are_written(playout):
    digests = set()
    for body in ['roll("2d6+d4+1")', "roll(6) + roll(6) + roll(4) + 1",
                 'roll("+2d+6") + roll("d4 + 1")',
                 '(function(p) return p[1] + p[2] + p[3] + 1 end)(roll_pool("2d6+d4"))']:
        Path("game.lua").write_text(f'{HEAD}function play() record("x", {body}) end')
        digests.add(playout.json("run game.lua --games 500 --seed 1")["digest"])
    assert len(digests) == 1


MIXED = HEAD + """decision("guess")
  local items, weights = range(1, 70), range(1, 70)
  local function guess(...) return ask(1, "guess", {}, range(0, 2)) end
  function play()
    local first = (roll("2d2ro1") + #roll_pool("d4!") + pick(items, weights) // 50) % 3
    local right = guess(roll("2d4ro<3")) == first and 1 or 0
    record("x", right * 10 + roll("2d4kh1") + roll_pool("2d4ro1")[2])
  end
  agent("dicey", "rolls for it", function()
    return function() return (roll("2d4ro1kl1") + roll_pool("2d2")[1]) % 3 end
  end)"""


@pytest.mark.parametrize("options", [
    "--agent dicey --games 2000", "--agent rollout:effort=8,maximize=x --games 50",
    "--agent optimal:maximize=x --games 500"])
def test_compiled_code_and_replays_roll_the_same_dice(playout, options):
    """`optimal` must find its position, however many dice were rolled again on the way."""
    Path("game.lua").write_text(MIXED)
    answer = alike(playout, f"run game.lua {options} --seed 1 --threads 1")
    assert (answer["values"]["x"]["mean"] > 14) == ("dicey" not in options)


@pytest.mark.parametrize("count", [64, 65, 1000])
def test_any_number_of_weights(playout, count):
    Path("game.lua").write_text(HEAD + """local items = range(1, parameter("count", 1))
      function play() record("x", (pick(items, items))) end""")
    line, mean = f"run game.lua --set count={count} --threads 1", (2 * count + 1) / 3
    assert alike(playout, f"{line} --exact")["values"]["x"]["mean"] == pytest.approx(mean, abs=1e-9)
    sampled = alike(playout, f"{line} --games 2000 --seed 1")
    assert sampled["values"]["x"]["mean"] == pytest.approx(mean, rel=0.035)


@pytest.mark.parametrize("script, dice, cause", [
    (SUM, "d", "write them as in"), (SUM, "2d6 3", "write them as in"),
    (SUM, "d20+5>=15", "write them as in"), (SUM, "d0", "from 1 to 2^31 sides"),
    (SUM, "d1!", "two rolls in three"), (SUM, "d2r1!", "two rolls in three"),
    (SUM, "d6!1", "include the highest"), (SUM, "d6r<7", "every face"),
    (SUM, "4d6kh3kl1", "two rules of one kind"), (SUM, "4d6f1", "go with successes"),
    (SUM, "1001d6kh1", "up to 1000 dice"), (SUM, "d6+9999999999", "too large"),
    (SUM, "99999999999999999999d6", "passed the limit"), (SUM, "2d70000", "too many results"),
    (POOL, "2d6+1", "no number"), (POOL, "5d6>=5", "successes"), (POOL, "1001d6", "up to 1000")],
    ids=lambda value: "game" if "\n" in value else None)
def test_bad_dice_are_refused_with_the_cause(playout, script, dice, cause):
    Path("game.lua").write_text(script)
    playout.refuses(f"run game.lua --set 'dice={dice}' --exact", cause, status=1)
