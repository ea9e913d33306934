import pathlib

import pytest
from designs import (DUEL, GAMES, SHORT_DUEL, SHORTCUT, TOLL, covers, resumes_to_the_same_digest,
                     shards_merge_to_the_same_answer)


def by_change(answer):
    return {"{}={}".format(*next(iter(effect["set"].items()))): effect
            for effect in answer["effects"]}


def test_every_number_moves_and_every_switch_flips(playout):
    effects = by_change(playout.json(f"sensitivity {TOLL} --exact"))
    assert {change: effect["difference"]["mean"] for change, effect in effects.items()} == (
        pytest.approx({"lucky=true": 0.1, "boost=1": 0.03, "base=29": -0.01, "base=31": 0.01,
                       "cards.Ace.edge=-1": -0.01, "cards.Ace.edge=1": 0.01, "colour=blue": 0,
                       "pace=0.8": 0, "pace=1.2": 0, "steps=2/2": 0, "steps=1/1": 0,
                       "steps=1/3": 0}))
    assert list(effects)[:2] == ["lucky=true", "boost=1"]
    assert [change for change in effects if effects[change]["assumed"]] == ["lucky=true"]


def test_equal_faces_of_a_die_are_one_change(playout):
    faces = by_change(playout.json("sensitivity fantos --set shard_die=1/1/3 --vary shard_die "
                                   "--games 8"))
    assert set(faces) == {f"shard_die={die}" for die in ("0/1/3", "2/1/3", "1/1/2", "1/1/4")}
    rounds = playout.json("sensitivity power-auction --set shield_tax=50/50 --vary shield_tax "
                          "--games 8")
    assert len(rounds["effects"]) == 4


def test_the_assumed_rule_that_matters_is_named_and_marked(playout):
    assert "leaves open, lucky" in playout(f"sensitivity {TOLL} --exact --out s.h5").stdout
    assert "lucky=true (assumed)" in playout("plot s.h5 --format text").stdout
    assert list(by_change(playout.json(f"sensitivity {TOLL} --exact --assumed"))) == ["lucky=true"]


def test_a_switch_with_no_effect_measures_exactly_nothing(playout):
    effects = by_change(playout.json("sensitivity dragonslayer --games 2000 --seed 1"))
    assert effects["knave=false"]["difference"] == {"mean": 0, "low": 0, "high": 0}
    # Some match could last 200 fights, so games alone cannot prove that this does nothing.
    unproved = effects["max_fights=199"]["difference"]
    assert unproved["low"] < unproved["mean"] == 0 < unproved["high"]


@pytest.mark.plain_build
def test_the_intervals_hold_all_at_once(playout):
    line = f"sensitivity {SHORT_DUEL} --vary head_start=-6..6 --vary dice --confidence 80%"
    truth = {change: effect["difference"]["mean"]
             for change, effect in by_change(playout.json(f"{line} --exact")).items()}
    misses = 0
    for seed in range(30):
        effects = by_change(playout.json(f"{line} --games 3000 --seed {seed} --threads 1"))
        misses += not all(covers(effects[change]["difference"], truth[change]) for change in truth)
    # At most 6 are expected. Without the correction for 18 tests there would be about 27.
    assert misses <= 10


def test_shared_dice_prove_a_small_effect(playout):
    # Two independent runs of this size would leave an interval of ±3%.
    effect, = playout.json(f"sensitivity {TOLL} --vary base=31 --games 2000 --seed 1")["effects"]
    assert effect["proved"] and covers(effect["difference"], 0.01)


def test_a_change_that_the_game_refuses_is_listed(playout):
    answer = playout.json(f"sensitivity {TOLL} --set base=13 --vary boost --vary lucky --exact")
    assert list(by_change(answer)) == ["lucky=true"]
    assert "do not go together" in answer["skipped"][0]["reason"]


def test_a_change_that_stops_a_game_costs_no_other(playout):
    line = f"sensitivity {GAMES}/brittle.lua --seed 1"
    whole = playout.json(f"{line} --games 600 --threads 3", status=1)
    assert set(by_change(whole)) == {"gain=0", "bias=49", "bias=51"}
    skipped, = whole["skipped"]
    assert skipped["set"] == {"gain": "2"}
    replay = skipped["reason"].split("to see it: playout ")[1]
    assert "too much" in playout(replay, status=1).stderr
    playout(f"run {GAMES}/brittle.lua --set gain=2 --seed 1 --games {replay.split()[-1]}")

    text = playout(f"{line} --games 300 --threads 1 --out s.h5", status=1).stdout
    assert "gain=2 fails in play" in text and "no difference at all" not in text
    resumed = playout.json("resume s.h5 --games 600", status=1)
    for key in ("digest", "effects", "skipped"):
        assert resumed[key] == whole[key]
    assert len(playout.json(f"{line} --exact", status=1)["skipped"]) == 1

    for shard in (1, 2):
        playout(f"{line} --games 600 --shard {shard}/2 --out {shard}.h5", status=1)
    merged = playout.json("merge 1.h5 2.h5 --out all.h5", status=1)
    for key in ("digest", "effects", "skipped"):
        assert merged[key] == whole[key]


@pytest.mark.parametrize("options", ["--set gain=2", "--vary gain=2"])
def test_a_stopped_game_fails_the_run_if_it_cannot_be_left_out(playout, options):
    playout.refuses(f"sensitivity {GAMES}/brittle.lua --seed 1 --out s.h5 {options}", "too much",
                    status=1)


def test_adapted_players_ignore_a_road_that_they_do_not_take(playout):
    line = f"sensitivity {SHORTCUT} --set road=20 --exact --seed 1"
    assert by_change(playout.json(line))["road=21"]["difference"]["mean"] == pytest.approx(0.01)
    assert by_change(playout.json(f"{line} --adapt"))["road=21"]["difference"]["mean"] == 0


def test_it_works_for_every_game(playout):
    for game in playout.json("games")["games"]:
        answer = playout.json(f"sensitivity {game['name']} --games 8 --assumed --threads 1")
        assert answer["effects"] and all(effect["assumed"] for effect in answer["effects"])


def test_shards_merge(playout):
    assert shards_merge_to_the_same_answer(playout, f"sensitivity {DUEL} --games 2001 --seed 2",
                                           "effects")


def test_an_interrupted_analysis_resumes(playout):
    assert resumes_to_the_same_digest(playout, f"sensitivity {DUEL} --games 50k --seed 2")


@pytest.mark.parametrize("options, cause", [
    ("--of ronds", "'rounds'"),
    ("--vary knight_dice", "no next value"),
    ("--vary head_start=0", "present values"),
    ("--vary head_start=900", "-800 to 800"),
    ("--vary head_start --assumed", "no assumed"),
    ("--agent covr", "'cover'"),
])
def test_bad_input_is_refused_before_any_game(playout, options, cause):
    playout.refuses(f"sensitivity dragonslayer --games 1e14 {options}", cause)


def test_the_heading_names_the_present_agents(playout):
    text = playout(f"sensitivity {DUEL} --vary agent.1=random --games 100").stdout
    heading = text.split("\n\n")[0]
    assert "cover" in heading and "random" not in heading


SHOP = """
local cards = rows("cards", "name,cost\\nGem,5\\nCrown,7\\nRock,20")
game { seats = 1 }
decision("buy")
function play()
  for _ = 1, 3 do
    local coins, moves = roll(6), { "pass" }
    for _, card in ipairs(cards) do if card.cost <= coins then table.insert(moves, card) end end
    ask(1, "buy", {}, moves)
  end
  return true
end
agent("lavish", "", function() return function(_, _, moves) return moves[#moves] end end)
"""


def test_a_star_tells_how_often_each_changed_card_is_taken(playout):
    pathlib.Path("shop.lua").write_text(SHOP)
    line = "sensitivity shop.lua --vary 'cards.*.cost' --seed 1 --games 1000 --confidence 0.999"
    rows = playout.json(line)["taken"]
    # Of three d6, how many can pay for it and for nothing better.
    due = {("cards.Gem.cost", "4"): (1, 1.5), ("cards.Gem.cost", "6"): (1, 0.5),
           ("cards.Crown.cost", "6"): (0, 0.5)}
    assert {(row["key"], row["to"]) for row in rows} == set(due)
    for row in rows:
        before, after = due[row["key"], row["to"]]
        assert covers(row["before"], before) and covers(row["after"], after)
        reach = 3.3 * (after * (1 - after / 3) / 1000) ** 0.5
        assert row["after"]["high"] - row["after"]["mean"] == pytest.approx(reach, rel=0.1)
    for part in (1, 2):
        playout(f"{line} --shard {part}/2 --out {part}.h5")
    assert playout.json("merge 1.h5 2.h5 --out all.h5")["taken"] == rows


def test_a_star_changes_a_column_in_every_row(playout):
    draft = GAMES / "draft.lua"
    effects = by_change(playout.json(f"sensitivity {draft} --vary 'cards.*.cost' --exact "
                                     "--of points.1"))
    moved = {change: effect["difference"]["mean"] for change, effect in effects.items()}
    # At a cost of 2 the Dragon is not shown, and the best card gives 1 point in place of 4.
    assert moved.pop("cards.Dragon.cost=2") == pytest.approx(-3)
    assert len(moved) == 9 and list(moved.values()) == pytest.approx([0] * 9)
    cheap = by_change(playout.json(f"sensitivity {draft} --vary 'cards.*.cost=1' --exact "
                                   "--of points.1"))
    assert list(cheap) == ["cards.Crown.cost=1"]
    playout.refuses(f"sensitivity {draft} --vary 'cards.*.cots'", "cost")
    playout.refuses(f"sensitivity {draft} --vary 'listed.*.cost'", "no table")
