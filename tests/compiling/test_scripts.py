"""Every Lua script of the project plays the same games as compiled code, and stays compiled."""
import re

import pytest
from comparing import ROOT, compare

FOLDERS = ["catalog", "examples", "tests", "bench", "games"]
SCRIPTS = {path.read_text(): str(path.relative_to(ROOT))
           for folder in reversed(FOLDERS) for path in sorted((ROOT / folder).rglob("*.lua"))}
GAMES = {path: text for text, path in SCRIPTS.items() if re.search(r"^function play\b", text, re.M)}
# The rest are modules, which their games load.
STRATEGIES = [path for text, path in SCRIPTS.items() if re.search(r"^function decide", text, re.M)]
EVERY_GAME = ["dragonslayer", "dragoneering", "fantos", "power-auction", "robots",
              "examples/pig.lua", "examples/skirmish.lua"]
# The games that each strategy's file is for, by its name.
AGENTS = {"agent.lua": EVERY_GAME, "bold.lua": EVERY_GAME, "cover.lua": ["dragonslayer"],
          "gambler.lua": ["dragonslayer"]}
WAITER = "tests/solvers/games/waiter.lua"


@pytest.mark.parametrize("game", GAMES)
def test_a_game_with_each_of_its_agents(game):
    agents = re.findall(r'^agent\("(\w+)"', GAMES[game], re.M)
    scenarios = [f"{game} :{agent}" for agent in agents + ["random"]]
    for found in compare(ROOT, 20, scenarios + [f"{game} 1:random"] * bool(agents)):
        assert found.compiled > 0 and found.interpreted == 0, found


@pytest.mark.parametrize("agent", [path for path in STRATEGIES if path != WAITER])
def test_an_agent_in_its_games(agent):
    for found in compare(ROOT, 10, [f"{game} 1:{agent}" for game in AGENTS[agent.split("/")[-1]]]):
        found.assert_all_compiled()


def test_an_agent_that_stalls_meets_the_guard():
    [found] = compare(ROOT, 1, [f"tests/solvers/games/stall.lua :{WAITER}"])
    assert "passed the limit of 100000 questions" in found.errors[0]
