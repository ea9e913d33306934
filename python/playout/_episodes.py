"""Many games at once, which wait for the caller's moves."""

import logging
import os
import secrets
import weakref
from collections.abc import Iterable
from ctypes import byref, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._errors import BadInput
from ._turns import TERMINAL, Description, Ints, Scratch, Turns
from ._words import spell_each

GamePath = str | os.PathLike[str]


def _close(episodes: c_void_p, scenario: c_void_p) -> None:
    _library.episodes_close(episodes)
    _library.scenario_close(scenario)


class Episodes(Turns):
    """A po_episodes, with the scenario that it plays."""

    def __init__(self, game: GamePath, settings: Any, agent: Any, grant: Any,
                 payoff: str | None) -> None:
        self._scenario, self._episodes = c_void_p(), c_void_p()
        weakref.finalize(self, _close, self._episodes, self._scenario)
        words = _library.ScenarioWords(
            _library.c_text(os.fspath(game)),
            *(_library.c_texts(spell_each(each)) for each in (settings, agent, grant)),
            _library.c_text(payoff) if payoff else None)
        _library.scenario_open(byref(words), byref(self._scenario))
        number = 0
        while warning := _library.scenario_warning(self._scenario, number):
            logging.getLogger("playout").warning("playout: warning: %s", warning.decode())
            number += 1
        text = _library.take_text(_library.scenario_describe(self._scenario))
        super().__init__(Description(text or ""), 0, 0, Scratch(np.int32))

    def _open(self, options: _library.EpisodesOptions) -> None:
        _library.episodes_open(self._scenario, byref(options), byref(self._episodes))
        self._address, self._count = _library.episodes_turns(self._episodes), options.count

    def _apply(self, moves: NDArray[np.int64]) -> None:
        _library.episodes_apply(self._episodes, moves.ctypes.data)

    def _results(self) -> NDArray[np.float64]:
        values = np.empty((self._count, self._game.seats + len(self._game.metrics)))
        _library.episodes_results(self._episodes, values.ctypes.data)
        return values

    def __reduce__(self) -> Any:
        raise TypeError("games under way cannot be copied or pickled")


class Games(Episodes):
    """Games 0 to count - 1 of a run with that seed, as arrays with a row for each.

    The caller moves for `players`, which count from 0, or else for all; `agent` plays the others.
    """

    def __init__(self, game: GamePath, count: int, *, seed: int | None = None,
                 players: Iterable[int] | None = None, set: Any = None, agent: Any = None,
                 grant: Any = None, payoff: str | None = None) -> None:
        super().__init__(game, set, agent, grant, payoff)
        self.seed = secrets.randbelow(10**15) if seed is None else seed
        everyone = range(self._game.seats)
        own = list(everyone if players is None else players)
        if any(player not in everyone for player in own):
            raise BadInput(f"the players are 0 to {everyone[-1]}, not {own}")
        if agent is not None and players is None:
            raise BadInput("an agent needs a seat: name the players that you move for yourself")
        if not 0 <= self.seed < 2**64:
            raise BadInput(f"the seed must be from 0 to {2**64 - 1}, not {seed}")
        agent_seats = sum(1 << player for player in everyone if player not in own)
        self._open(_library.EpisodesOptions(max(0, min(count, 2**31 - 1)), agent_seats, self.seed))

    @property
    def done(self) -> NDArray[np.bool_]:
        return np.equal(self.player, TERMINAL)

    @property
    def decisions(self) -> list[str]:
        """The names for the numbers in `decision`."""
        return list(self._game.decisions)

    @property
    def decision(self) -> Ints:
        return self._seats(1)

    @property
    def returns(self) -> NDArray[np.float64]:
        """Each player's payoff; 0 until the game has ended."""
        return self._results()[:, :self._game.seats]

    @property
    def metrics(self) -> dict[str, NDArray[np.float64]]:
        """Likewise, by name; NaN where one was not recorded."""
        return dict(zip(self._game.metrics, self._results().T[self._game.seats:]))

    def step(self, moves: Any) -> None:
        """Makes a move in each game that has not ended. If one is illegal, none is made."""
        rows = np.zeros((self._count, self._game.width), np.int64)
        flat = not isinstance(moves, dict) and np.ndim(moves) < 2
        self._write_moves(moves, rows, 1 if flat else self._game.width)
        self._apply(rows)

    def restart(self) -> None:
        """Begins the run's next game in each row that has ended."""
        _library.episodes_restart(self._episodes)
