"""Without --games, the number of games follows the slowness that games and agents declare."""
import shutil
from typing import Any

import pytest
from long_runs import edit_request

FIGHT = "dragonslayer --set mode=fight --set players=2 --seed 1"
SEARCH = "rollout:effort=4"
TABLE = "run power-auction --set powers=rollout.csv --seed 1"


@pytest.fixture(autouse=True)
def files(playout):
    shutil.copy(playout.root / "games/power_auction/powers.csv", "rollout.csv")
    for script in ("cover.lua", "pig.lua"):
        shutil.copy(playout.root / "examples" / script, script)


@pytest.mark.parametrize("line, games", [
    (f"run {FIGHT}", 1_000_000),
    (f"run {FIGHT} --agent 2=cover.lua", 10_000),
    ("run pig.lua", 10_000),
    (f"run {FIGHT} --agent 2={SEARCH}", 1000),
    (f"run {FIGHT} --agent 2={SEARCH},base=cover.lua", 1000),
    (f"sweep {FIGHT} --vary 'agent.2=random;{SEARCH}'", 2 * 1000),
    (f"sweep {FIGHT} --vary agent=random,cover.lua", 2 * 10_000),
])
def test_slow_games_and_agents_play_fewer_games(playout, line, games):
    assert playout.json(line)["games"] == games


@pytest.mark.parametrize("line, slowness", [
    (f"tournament {FIGHT} random deep={SEARCH}", 1000),
    (f"""tournament {FIGHT} random '{{"agent": "cover.lua"}}'""", 100),
    (f"tournament {FIGHT} random rollout=cover", 1),
    (f"compare {FIGHT} random cover --against cover.lua", 100),
    (f"compare {FIGHT} random {SEARCH}", 1000),
    (f"optimize {FIGHT} --seat 1 --budget 200 '{SEARCH},base=random|cover'", 1000),
])
def test_an_agent_counts_wherever_it_is_named(playout, line, slowness):
    playout(f"{line} --games 20 --out a.h5")
    requests: list[Any] = []
    edit_request("a.h5", requests.append)
    assert requests[0]["traits"]["slowness"] == slowness


@pytest.mark.plain_build
def test_the_name_of_a_table_slows_nothing(playout):
    assert playout.json(f"{TABLE} --out a.h5")["games"] == 1_000_000
    assert playout.json("resume a.h5")["games"] == 1_000_000


def test_a_result_without_traits_resumes_to_the_games_that_it_had(playout):
    """The release at 7603cda stored no traits, and played 1,000 games of this."""
    def as_released(request):
        del request["traits"], request["options"]["games"]

    first = playout.json(f"{TABLE} --games 1000 --out a.h5")
    edit_request("a.h5", as_released)
    for _ in range(2):
        again = playout.json("resume a.h5")
        assert (again["games"], again["digest"]) == (1000, first["digest"])
