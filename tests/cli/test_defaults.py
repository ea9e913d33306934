"""The default agents are hard to exploit, and a change of default changes no stored result."""
import shutil

import pytest

from conftest import ROOT

FILES = ROOT / "tests/files/format-1"
DUEL = "run robots --set mode=duel --seed 1 --games 200"
ROLLOUT = "run power-auction --set players=3 --seed 1"

# The agents that take the most from the defaults. Where all seats are alike, one is enough.
TABLES = [("power-auction --seat 1 --set players", 2, "appraiser"),
          ("power-auction --seat 1 --set players", 7, "turtle"),
          ("robots --seat 1 --set teams", 4, "tactician"),
          ("dragoneering --seat 1 --set players", 12, "planner"),
          ("fantos --set mode=campaign --set players", 2, "general")]

# Replies that searches found to the earlier defaults.
EXPLOITS = [
    ("power-auction", 7, "tactician",
     "finisher:bidding=few,shade=182,budget=95,picks=21,noise=25,thrift=299,opening=37,"
     "guard_last=54,guard_middle=30,guard_first=51,reach=289,overkill=261"),
    ("robots", 4, "tactician", "tactician:features=weight/flight,offense=0,defense=6,maneuver=4,"
     "spikes_features=weight/flight"),
    ("dragoneering --set players=12", 12, "planner",
     "planner:rival_strength=2,knight=3.5,garnet=0.25,caution=16,patience=5,last_patience=9,"
     "bargain=9,loyalty=2.25,rest_below=34,splurge=7,whim=3.5,hire=0.55")]


@pytest.mark.plain_build
@pytest.mark.parametrize("game, seats, agent", TABLES)
def test_a_search_takes_at_most_one_and_a_half_even_shares(playout, game, seats, agent):
    found = playout.json(f"optimize {game}={seats} {agent} --seed 1 --games 6000 --budget 80k")
    assert found["win"]["high"] < 1.5 / seats


@pytest.mark.plain_build
@pytest.mark.parametrize("game, seats, earlier, exploit", EXPLOITS)
def test_what_exploits_the_earlier_default_fails(playout, game, seats, earlier, exploit):
    run = f"run {game} --agent 1={exploit} --seed 1 --games 4000"
    assert playout.json(f"{run} --agent {earlier}")["values"]["win.1"]["low"] > 1.5 / seats
    assert playout.json(run)["values"]["win.1"]["high"] < 1.5 / seats


# A slip in the lots of one mix would shift the last mix of its ring.
@pytest.mark.parametrize("rules, build", [
    ("ring=none budget=16", "1 HP, offense 7, defense 1, maneuver 4; magnet"),
    ("ring=spikes budget=16", "2 HP, offense 7, defense 4, maneuver 3"),
    ("ring=spikes budget=32", "4 HP, offense 14, defense 8, maneuver 6"),
    ("ring=spikes budget=4 features.magnet.cost=4", "4 HP, offense 0, defense 0, maneuver 0"),
    ("ring=none budget=1", "1 HP, offense 0, defense 0, maneuver 0")])
def test_the_engineer_fits_its_design_to_the_rules(playout, rules, build):
    settings = " ".join(f"--set {rule}" for rule in rules.split())
    for game in range(4):
        told = playout(f"replay robots --set teams=16 {settings} --seed 1 --game {game}").stdout
        assert told.count(f": {build}\n") == 16


@pytest.mark.parametrize("name, named, games", [
    ("default-dragoneering", "run dragoneering --set players=3 --seed 1 --agent planner", 200),
    ("default-rollout", f"{ROLLOUT} --agent tactician --agent 1=rollout:effort=32,base=tactician",
     16)])
def test_a_released_result_goes_on_with_its_agents(playout, name, named, games):
    shutil.copy(FILES / f"{name}.h5", "old.h5")
    for total in games, 2 * games:  # the second time from a file of this version
        assert (playout.json(f"resume old.h5 --games {total}")["digest"]
                == playout.json(f"{named} --games {total}")["digest"])
    assert (playout.json("replay old.h5 --game 3")["narration"]
            == playout.json(f"{named.replace('run', 'replay')} --game 3")["narration"])


def test_released_shards_merge_with_their_agents(playout):
    merged = playout.json(f"merge {FILES}/default-shard-1.h5 {FILES}/default-shard-2.h5")
    assert merged["digest"] == playout.json(f"{DUEL} --agent tactician")["digest"]
    assert merged["digest"] != playout.json(DUEL)["digest"]


def test_shards_of_two_defaults_merge_only_if_neither_played(playout):
    playout(f"{DUEL} --shard 2/2 --out new.h5")
    playout.refuses(f"merge {FILES}/default-shard-1.h5 new.h5", "tactician", "engineer")
    playout(f"{DUEL} --agent kiter --shard 2/2 --out kiter.h5")
    assert (playout.json(f"merge {FILES}/default-unused.h5 kiter.h5")["digest"]
            == playout.json(f"{DUEL} --agent kiter")["digest"])


@pytest.mark.parametrize("command", ["sweep", "sensitivity"])
@pytest.mark.parametrize("key, seated", [("agent.1.offense", "1=tactician"),
                                         ("agent.offense", "tactician"),
                                         ("agent.1.caution", "1=engineer")])
def test_a_parameter_of_the_earlier_default_can_still_be_varied(playout, command, key, seated):
    line = f"{command} robots --set mode=duel --vary {key}=0,2 --seed 1 --games 200"
    assert playout.json(line)["digest"] == playout.json(f"{line} --agent {seated}")["digest"]


def test_two_games_in_one_experiment_each_have_their_own_default(playout):
    script = (ROOT / "examples/pig.lua").read_text()
    with open("old.lua", "w") as old, open("new.lua", "w") as new:
        old.write(script)
        new.write(script.replace('agent("hold"', 'agent("renamed"'))
    report = playout("diff old.lua new.lua --seed 1 --games 100").stdout
    assert "hold" in report and "renamed" in report
