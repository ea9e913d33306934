"""Python functions as agents."""
import pathlib
import traceback

import numpy as np
import pytest

from package import EXAMPLES, FIGHT, po

pytestmark = pytest.mark.usefixtures("playout")  # for a folder of its own
SIDES = np.array([4, 6, 8, 10, 12, 20])
KUHN = {"game": EXAMPLES / "kuhn.lua", "seed": 1, "games": 400, "compile": "never"}


def cover(turn):
    if turn.decision == "reroll":
        return "keep"
    hand = turn.legal
    enough = hand & (SIDES >= 2 * turn["deficit"][:, None])
    return np.where(enough.any(1), enough.argmax(1), (hand * SIDES).argmax(1))


def any_legal(turn):
    """Field by field, which suits a game that fills them in their own order."""
    move: dict[str, object] = {}
    for field in turn.fields:
        legal = turn.legal_values(field, move)
        assert (turn.bounds(field, move)[:, 0] == legal.argmax(1)).all()
        move[field] = (legal.cumsum(1) > (turn.random() * legal.sum(1))[:, None]).argmax(1)
    return move


def digest(*arguments, **options):
    return po.run(*arguments, **options).answer["digest"]


@pytest.mark.parametrize("options", [FIGHT, {"seed": 2}, {"seed": 2, "set": {"players": 3}}])
def test_cover_gives_the_digest_of_the_built_in_one(options):
    assert (digest("dragonslayer", agent={1: "random", None: cover}, games=3000, **options) ==
            digest("dragonslayer", agent=["1=random", "cover"], games=3000, **options))


def test_it_is_asked_in_batches_and_a_turn_does_not_outlast_its_call():
    turns = []

    def keeper(turn):
        turns.append(turn)
        assert (turn.player == 0).all() and turn.role == "dragon" and "roll" not in turn
        assert turn["hands"].shape == (len(turn), 3)
        assert (turn["hands"][:, 0] == turn["hand"]).all()
        assert turn.labels() == [f"d{sides}" for sides in SIDES]
        return cover(turn)

    po.run("dragonslayer", **FIGHT, agent={1: keeper}, games=2048)
    assert max(map(len, turns)) == 1024
    with pytest.raises(po.BadInput, match="over"):
        turns[0]["hand"]


def test_random_bits_repeat_on_any_threads_and_lanes_and_are_fair():
    agents = {1: any_legal, None: "cover"}
    run = po.run("dragonslayer", **FIGHT, agent=agents, games=60_000).answer
    assert run["values"]["win.1"]["mean"] == pytest.approx(0.5749589699, abs=0.008)
    assert run["digest"] == digest("dragonslayer", **FIGHT, agent=agents, games=60_000, threads=2)
    assert len({digest("dragonslayer", **FIGHT, agent=any_legal, games=40, isa=isa)
                for isa in (None, "scalar")}) == 1


@pytest.mark.parametrize("game", ["robots", "fantos", "dragoneering", EXAMPLES / "blotto.lua",
                                  EXAMPLES / "climb.lua"])
def test_what_is_shown_as_legal_is_legal(game):
    assert po.run(game, agent={1: any_legal}, games=3, seed=1, compile="never").answer["games"] == 3


def test_a_script_shows_numbers_and_views():
    def honest(turn):
        assert turn.views[0].startswith(f"{{card={turn['card'][0]}, history=")
        with pytest.raises(KeyError, match="views"):
            turn["history"]
        return np.where(turn["card"] == 3, "bet", "pass")

    assert digest(**KUHN, agent={1: honest}) == digest(**KUHN, agent={1: "honest"})


def test_functions_stand_wherever_agents_do():
    two = {"set": {"mode": "fight", "dice": [4, 6]}, "exact": True}
    first = [lambda turn: turn.legal.argmax(1), "ascending"]
    exact = [po.run("dragonslayer", **two, agent=one).answer["values"]["win.1"] for one in first]
    assert exact[0] == exact[1]
    with pytest.raises(po.BadInput, match="exact answer cannot"):
        po.run("dragonslayer", **two, agent=any_legal)
    table = po.tournament("dragonslayer", first[0], lambda turn: cover(turn), **FIGHT, games=200)
    assert "python.lambda_2" in repr(table)
    po.run("dragonslayer", **FIGHT, agent=cover, games=500, out="f.h5")
    with pytest.raises(po.BadInput, match="python.cover"):
        po.resume("f.h5", games=900)
    assert (po.resume("f.h5", games=900, functions=[cover]).answer["digest"] ==
            digest("dragonslayer", **FIGHT, agent="cover", games=900))
    assert po.replay("f.h5", functions=[cover]).answer["narration"]


def test_an_exception_stops_any_command_with_its_traceback():
    def broken(turn):
        return 1 // 0

    for call in (lambda: po.run("dragonslayer", agent=broken, games=10**12, out="f.h5"),
                 lambda: po.tournament("dragonslayer", broken, "cover", "random", games=10**10)):
        with pytest.raises(ZeroDivisionError) as raised:
            call()
        assert traceback.extract_tb(raised.tb)[-1].name == "broken"
    assert not pathlib.Path("f.h5").exists() or po.load("f.h5").answer["partial"]


@pytest.mark.parametrize("agent, kind, cause", [
    (lambda turn: 0, po.Failed, "illegal move, die=d4"),
    (lambda turn: cover(turn) + 2**16, po.Failed, "illegal move"),
    (lambda turn: cover(turn) + 0.5, TypeError, "whole numbers"),
    (lambda turn: None, TypeError, "NoneType"),
    (lambda turn: cover(turn)[:1], po.BadInput, "shape"),
    (lambda turn: "d7", po.BadInput, "no move 'd7'"),
    (lambda turn: [turn.bits() for _ in range(5)], po.BadInput, "three times more"),
])
def test_a_wrong_answer_stops_the_run(agent, kind, cause):
    with pytest.raises(kind, match=cause):
        po.run("dragonslayer", **FIGHT, agent=agent, games=100)
