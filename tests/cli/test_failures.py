"""One failing design never costs the others."""
import csv
import io

import pytest
from designs import GAMES, cut_short
from long_runs import counts

GAME = f"{GAMES}/fragile.lua --seed 1"
SWEEP = f"sweep {GAME} --set broken=2 --vary edge=0..4"
PANICKY = "nervous:nerve=2"


def failed(answer):
    return [failure["design"] for failure in answer["failures"]]


def assert_replays(playout, error, cause):
    assert cause in error
    assert cause in playout(error.split("to see it: playout ")[1], status=1).stderr


def test_a_sweep_marks_the_point_and_reports_the_others(playout):
    answer = playout.json(f"{SWEEP} --games 3000", status=1)
    others = playout.json(f"sweep {GAME} --set broken=2 --vary edge=0,1,3,4 --games 3000")
    point = answer["points"].pop(2)
    assert set(point) == {"set", "error"} and failed(answer) == ["edge=2"]
    for key in ("points", "digest", "games"):
        assert answer[key] == others[key]
    assert_replays(playout, point["error"], "deck ran out")
    playout(f"run {GAME} --set broken=2 --set edge=2 --games {point['error'].split()[-1]}")
    rows = list(csv.DictReader(io.StringIO(playout(f"{SWEEP} --games 3000 --csv", 1).stdout)))
    assert [row["error"] for row in rows] == ["", "", point["error"], "", ""]


def test_threads_shards_and_interruptions_change_nothing(playout):
    line = f"{SWEEP} --set odds=3000 --games 20000"
    whole = counts(playout.json(f"{line} --threads 1", status=1))
    assert counts(playout.json(f"{line} --threads 5", status=1)) == whole
    for shard in (1, 2, 3):
        playout.start(f"{line} --shard {shard}/3 --out {shard}.h5").communicate()
    assert counts(playout.json("merge 3.h5 1.h5 2.h5 --out all.h5", status=1)) == whole
    playout("merge 2.h5 3.h5 --out late.h5", status=1)
    assert counts(playout.json("resume late.h5", status=1)) == whole
    cut_short(playout, line)
    for _ in range(2):
        assert counts(playout.json("resume cut.h5", status=1)) == whole


def test_an_exact_sweep_goes_on(playout):
    points = playout.json(f"{SWEEP} --set odds=2 --exact", status=1)["points"]
    assert_replays(playout, points.pop(2)["error"], "deck ran out")
    assert [point["values"]["win.1"]["mean"] for point in points] == pytest.approx(
        [0.5, 0.55, 0.65, 0.7])


def test_adapting_goes_on(playout):
    answer = playout.json(f"{SWEEP} --set odds=5 --agent nervous:panic=1 --adapt "
                          "--adapt-games 2000 --games 200", status=1)
    assert ["error" in point for point in answer["points"]] == [False, False, True, False, False]
    assert "edge=2" in failed(answer) and any("nerve=1" in name for name in failed(answer))


@pytest.mark.parametrize("options", ["--set odds=2 --exact", "--games 20000",
                                     "--set odds=10000 --games 20000"])
def test_balance_takes_the_next_best(playout, options):
    answer = playout.json(f"balance {GAME} --set broken=2 --vary edge=0..5 --target 'win.1>57%' "
                          + options, status=1)
    assert (answer["set"], answer["met"], failed(answer)) == ({"edge": "3"}, True, ["edge=2"])


def test_prices_tests_the_other_things(playout):
    answer = playout.json(f"prices {GAME} --games 4000", status=1)
    sword, bomb = answer["things"]
    assert sword["effect"]["low"] < 0.05 < sword["effect"]["high"]
    assert bomb["effect"] is None
    assert_replays(playout, bomb["error"], "boom")


@pytest.mark.parametrize("options", ["--budget 20000", "--budget 100"])
def test_optimize_drops_a_candidate_in_the_search_or_after_it(playout, options):
    answer = playout.json(f"optimize {GAME} nervous:nerve=0..2 --games 2000 {options}", status=1)
    assert failed(answer) == [PANICKY] and answer["agent"] != PANICKY
    assert_replays(playout, answer["failures"][0]["error"], "panic")


def test_a_tournament_is_that_of_the_others(playout):
    answer = playout.json(f"tournament {GAME} {PANICKY} steady meek --games 2000", status=1)
    others = playout.json(f"tournament {GAME} steady meek --games 2000")
    assert (answer["agents"], answer["digest"]) == (others["agents"], others["digest"])
    assert failed(answer) == [PANICKY]
    assert_replays(playout, answer["failures"][0]["error"], "panic")


@pytest.mark.parametrize("line", [
    "sweep {} --vary odds=1,2", "balance {} --vary odds=1,2 --target win.1=0.5", "prices {}",
    "sensitivity {}", "optimize {} nervous:nerve=0..1", "tournament {} steady meek random"])
def test_a_failure_of_all_is_one_error(playout, line):
    playout.refuses(line.format(f"{GAME} --set broken=0 --set odds=2 --games 100"), "deck ran out",
                    status=1)


def test_a_point_that_is_too_large_costs_no_other(playout, tmp_path):
    (tmp_path / "walk.lua").write_text("""local n = parameter("n", 1, { low = 1, high = 99 })
        function play()
          local sum = 0
          for _ = 1, n do sum = sum + roll(2) end
          return sum == n and 1 or 2
        end""")
    line = "sweep walk.lua --exact --max-positions 200 --vary n="
    answer = playout.json(f"{line}90,1,91,3", status=1)
    assert failed(answer) == ["n=90", "n=91"] and "too large" in answer["points"][0]["error"]
    assert [point["values"]["win.1"]["mean"] for point in answer["points"][1::2]] == [1 / 2, 1 / 8]
    playout.refuses(f"{line}90,91", "too large")
    playout.refuses(f"{line}90..99", "too large")


def test_a_tournament_blames_the_entrant_that_fails_against_all(playout, tmp_path):
    (tmp_path / "bids.lua").write_text("""decision("bid")
        agent("bid", "", function()
          local n = parameter("n", 1, { low = 1, high = 4 })
          return function() return n end
        end)
        function play()
          local a, b = ask(1, "bid", {}, range(1, 4)), ask(2, "bid", {}, range(1, 4))
          assert((a == 4) == (b == 4), "no change for a 4")
          return roll(a + b) <= a and 1 or 2
        end""")
    answer = playout.json("tournament bids.lua bid:n=4 bid:n=1 bid:n=2 bid:n=3 --games 100", 1)
    assert failed(answer) == ["bid:n=4"] and len(answer["agents"]) == 3
    assert_replays(playout, answer["failures"][0]["error"], "no change")


@pytest.mark.parametrize("fault", [
    "if see.other == 2 then error('only against a 2') end",
    "if see.other == 2 then return 'cheat' end",
    "if see.omen then error('too rare for the search to meet') end"])
def test_self_play_goes_on_without_a_reply_that_fails_late(playout, tmp_path, fault):
    (tmp_path / "bids.lua").write_text(f"""decision("bid")
        agent("bid", "", function()
          local n = parameter("n", 1, {{ low = 1, high = 4 }})
          return function(_, see) if n == 4 then {fault} end return n end
        end)
        function play()
          local a = ask(1, "bid", {{ other = 0, omen = roll(1000) == 1 }}, range(1, 4))
          return best {{ a, (ask(2, "bid", {{ other = a, omen = false }}, range(1, 4))) }}
        end""")
    answer = playout.json("optimize bids.lua bid --self-play --games 5000 --budget 200 --seed 1", 1)
    assert (failed(answer), answer["agent"]) == (["bid:n=4"], "bid:n=3")
    assert "bid:n=4" not in [member["agent"] for member in answer["population"]]
    assert_replays(playout, answer["failures"][0]["error"], "bids.lua:4:")


@pytest.mark.parametrize("how", ["never", "always"])
def test_a_tournament_blames_the_script_that_failed(playout, tmp_path, how):
    (tmp_path / "bids.lua").write_text("""decision("bid")
        agent("bid", "", function()
          local n = parameter("n", 1, { low = 1, high = 3 })
          return function(_, see) assert(n > 1 or see.other < 3, "outbid") return n end
        end)
        function play()
          local a = ask(1, "bid", { other = 0 }, range(1, 3))
          return best { a, (ask(2, "bid", { other = a }, range(1, 3))) }
        end""")
    line = f"tournament bids.lua bid:n=1 bid:n=2 bid:n=3 --games 100 --compile {how}"
    answer = playout.json(line, 1)
    assert failed(answer) == ["bid:n=1"]
    assert_replays(playout, answer["failures"][0]["error"], "outbid (agent bid:n=1)")
