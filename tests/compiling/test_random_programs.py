"""Random programs agree game by game, in their errors too. PLAYOUT_SEEDS=FIRST-LAST tries more."""
import os

import pytest
from comparing import compare
from operations import AGENT, GAME, NOT_SIMPLE, OPERATIONS, VERBS, script_of
from programs import AGENTS_RULES, MODULE, game_of, random_agent, random_game

FIRST, LAST = map(int, os.environ.get("PLAYOUT_SEEDS", "1-1").split("-"))
SEEDS = range(FIRST, LAST + 1)
CASES = 6
# What a script must end in to get each kind of code at first. A huge integer rules out simple code.
CODES = {"simple": "", "reals": "", "general": "function huge() return 1 << 62 end"}


@pytest.fixture
def unoptimized(monkeypatch):
    """This compiles several times as fast. The last -O counts."""
    compiler = os.environ.get("CC", "cc")
    monkeypatch.setenv("CC", f"""sh -c '"$@" -O0 -Dalways_inline=noinline' sh {compiler}""")


def agreements(folder, games, words, cases, game, agent=""):
    (folder / "game.lua").write_text(game)
    (folder / "helper.lua").write_text(MODULE)
    (folder / "agent.lua").write_text(agent)
    return compare(folder, games, [f"game.lua {words}={case + 1}" for case in range(cases)])


def assert_ordinary(found, games):
    """Enough games end, and none of those is handed back."""
    assert not [own for own in found if own.interpreted]
    assert sum(own.compiled for own in found) >= games * len(found) / 2


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("code", CODES)
def test_games(tmp_path, seed, code):
    has_reals = code != "simple"
    marks = "H" + "R" * has_reals + "B" * (code == "general") + "O" * (seed % 2 == has_reals)
    game = random_game(seed, CASES, marks) + CODES[code]
    assert_ordinary(agreements(tmp_path, 20, "case", CASES, game), 20)


@pytest.mark.parametrize("seed", sorted({*SEEDS, 2}))  # in 2, Lua's stack grows inside __concat
def test_games_that_a_search_goes_back_in(tmp_path, unoptimized, seed):
    assert_ordinary(agreements(tmp_path, 3, "open=true 1:rollout:effort=4 case", CASES,
                               random_game(-seed, CASES, ["R", "O", "RBO", ""][seed % 4])), 3)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("has_notes", [False, True], ids=["lent", "notes"])
def test_agents(tmp_path, unoptimized, seed, has_notes):
    agent = random_agent(2 * seed + has_notes, CASES, "O" * (seed % 2 == has_notes), has_notes)
    assert_ordinary(
        agreements(tmp_path, 8, ":agent.lua:case", CASES, game_of([AGENTS_RULES]), agent), 8)


@pytest.mark.parametrize("place", [*CODES, "agent"])
def test_each_operation_on_edge_values(tmp_path, unoptimized, place):
    in_agent, is_simple = place == "agent", place == "simple"
    listed = [operation for operation in OPERATIONS + ([] if in_agent else VERBS)
              if not (is_simple and NOT_SIMPLE.search(operation))]
    found = agreements(
        tmp_path, 12 * len(SEEDS), ":agent.lua:case" if in_agent else "case", len(listed),
        script_of(GAME, [] if in_agent else listed, is_simple) + CODES.get(place, ""),
        script_of(AGENT, listed, is_simple))
    compiled, interpreted, failed = map(
        sum, zip(*[(own.compiled, own.interpreted, len(own.errors)) for own in found]))
    assert compiled > 5 * interpreted > 0 and compiled > failed > 0
