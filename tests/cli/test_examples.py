"""The larger examples against their rules, interpreted and compiled."""
import itertools
import shutil

import pytest
from long_runs import counts


@pytest.fixture(autouse=True)
def examples(playout):
    for script in (playout.root / "examples").glob("*.lua"):
        shutil.copy(script, ".")


def means(playout, line):
    values = playout.json(f"run {line} --seed 1")["values"]
    return {name: value["mean"] for name, value in values.items()}


@pytest.mark.parametrize("line", [
    "realm.lua --set players=4 --agent 1=money_plus:card=Chapel --agent 2=money_plus:card=Witch "
    "--agent 3=random --grant 4=Lab@3",
    "culprit.lua --agent 2=random", "climb.lua --set players=2", "connect4.lua"])
def test_native_code_plays_every_game_alike(playout, line):
    line = f"run {line} --games 60 --seed 1"
    compiled = playout.json(f"{line} --compile always")
    assert compiled["compiled"] == 1
    assert counts(compiled) == counts(playout.json(f"{line} --compile never"))


def test_realm_scores_the_land_that_was_bought(playout):
    """Three Estates each to begin with, and then only the eight Provinces."""
    found = means(playout, "realm.lua --agent money:duchy_at=0,estate_at=0 --games 100")
    assert found["points.1"] + found["points.2"] == pytest.approx(2 * 3 + 8 * 6)


def test_realm_rewards_a_smithy(playout):
    assert means(playout, "realm.lua --agent 1=money --games 400")["win.2"] > 0.6


def questions_needed(unseen, culprit):
    """For a seat that halves the candidates. A suspect is the set of its hat and coat."""
    clothes = "bowler", "red", "green", "blue", "cap", "hood"
    asked = 0
    while len(unseen) > 1:
        garment = min(clothes, key=lambda g: abs(2 * sum(g in s for s in unseen) - len(unseen)))
        unseen = [s for s in unseen if (garment in s) == (garment in culprit)]
        asked += 1
    return asked


def test_culprit_agrees_with_a_count_of_all_deals(playout):
    suspects = list(itertools.product(("bowler", "cap", "hood"), ("red", "green", "blue")))
    wins = []
    for culprit in suspects:
        rest = [suspect for suspect in suspects if suspect != culprit]
        for hand in itertools.combinations(rest, 4):
            first = questions_needed([s for s in suspects if s not in hand], culprit)
            wins.append(first <= questions_needed([*hand, culprit], culprit))
    assert means(playout, "culprit.lua --exact")["win.1"] == pytest.approx(sum(wins) / len(wins))


def test_culprit_is_guessed_blindly_once_in_five(playout):
    found = means(playout, "culprit.lua --agent sleuth:dare=5 --exact")
    assert (found["win.1"], found["questions"]) == (pytest.approx(0.2), 0)
