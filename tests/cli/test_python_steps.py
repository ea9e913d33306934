"""Games to step from Python: one state at a time, and many as arrays."""
import copy
import random

import numpy as np
import pytest

from package import EXAMPLES, FIGHT, po


def leaves(state, chance=1.0):
    """Of a game in which each player takes its first legal action."""
    if state.is_terminal():
        yield chance, state
    elif state.is_chance_node():
        for outcome, share in state.chance_outcomes():
            yield from leaves(state.child(outcome), chance * share)
    else:
        yield from leaves(state.child(state.legal_actions()[0]), chance)


def test_walking_the_tree_gives_the_exact_answer():
    rules = {"mode": "fight", "dice": [4, 6], "knave": False}
    start = po.Game("dragonslayer", set=rules).new_initial_state()
    walked = sum(chance * state.returns()[0] for chance, state in leaves(start))
    exact = po.run("dragonslayer", set=rules, agent="ascending", exact=True).answer
    assert walked == pytest.approx(exact["values"]["win.1"]["mean"], abs=1e-12)


def test_kuhn_hides_the_other_card_and_clones_are_independent():
    start = po.Game(EXAMPLES / "kuhn.lua").new_initial_state()
    assert start.current_player() == po.CHANCE
    assert start.chance_outcomes() == [(outcome, 1 / 3) for outcome in range(3)]
    deals = [start.child(a).child(b) for a in range(3) for b in range(2)]
    assert len({deal.information_state_string(0) for deal in deals}) == 3
    assert sorted(deal.observation()["card"] for deal in deals) == [1, 1, 2, 2, 3, 3]
    state = deals[0]
    clone = copy.deepcopy(state)
    assert [state.action_to_string(0, one) for one in state.legal_actions()] == ["pass", "bet"]
    assert state.legal_actions(1) == [] and state.observation_string(1) == ""
    with pytest.raises(po.BadInput):
        state.apply_action(2)
    with pytest.raises(po.BadInput):
        state.apply_action(2**32 + 1)
    state.apply_action(1)
    assert 'history="b"' in state.observation_string() and state.returns() == [0, 0]
    assert 'history=""' in clone.observation_string() and clone.history() == [0, 0]
    state.apply_action(0)
    assert state.is_terminal() and state.returns() == [1, -1] and state.legal_actions() == []
    with pytest.raises(po.BadInput, match="ended"):
        state.apply_action(0)


@pytest.mark.parametrize("game", ["robots", "fantos", EXAMPLES / "climb.lua"])
def test_random_play_ends_and_its_history_repeats_it(game):
    rules, dice = po.Game(game), random.Random(1)
    state, again = rules.new_initial_state(), rules.new_initial_state()
    while not state.is_terminal():
        action = dice.choice(state.legal_actions())
        assert state.action_to_string(action)
        state.apply_action(action)
    for action in state.history():
        again.apply_action(action)
    assert again.returns() == state.returns() and any(state.returns())
    assert again.information_state_string(0) == state.information_state_string(0)


def test_arrays_play_the_games_of_a_run():
    games = po.Games("dragonslayer", 300, **FIGHT, players=[1, 2], agent="random")
    wins, rounds = [], []
    for _ in range(2):
        while not games.done.all():
            assert set(games.player) <= {1, 2, po.TERMINAL}
            assert (games.legal.any(1) == ~games.done).all()
            games.step(games.legal.argmax(1))
        wins.append(games.returns[:, 0])
        rounds.append(games.metrics["rounds"])
        games.restart()
    run = po.run("dragonslayer", **FIGHT, agent=["1=random", "ascending"], games=600).answer
    assert np.mean(wins) == pytest.approx(run["values"]["win.1"]["mean"], abs=1e-12)
    assert np.mean(rounds) == pytest.approx(run["values"]["rounds"]["mean"], abs=1e-12)


def test_one_illegal_move_leaves_every_game_as_it_was():
    games = po.Games(EXAMPLES / "kuhn.lua", 3, seed=1)
    views = games.views
    with pytest.raises(po.BadInput, match="row 2"):
        games.step([0, 1, 5])
    assert games.views == views
    games.step(1)
    games.step([0, 0, 1])
    assert np.abs(games.returns).tolist() == [[1, 1], [1, 1], [2, 2]]
    assert (games.get("card", -1) == -1).all()


@pytest.mark.parametrize("call, cause", [
    (lambda: po.Game("robts"), "robots"), (lambda: po.Games("robots", 0), "number of games"),
    (lambda: po.Games("robots", 1, players=[9]), "players are 0 to"),
    (lambda: po.Games("robots", 1, agent="random"), "needs a seat"),
    (lambda: po.Game("robots", payoff="nothing"), "nothing"),
])
def test_bad_input_is_refused(call, cause):
    with pytest.raises(po.BadInput, match=cause):
        call()
