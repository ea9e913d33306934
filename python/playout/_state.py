"""One game at a time, with the methods that OpenSpiel's states have."""

import contextlib
import copy
import ctypes
import operator
import threading
from collections.abc import Iterator
from ctypes import POINTER, byref, c_double, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np

from . import _library
from ._episodes import Episodes, GamePath
from ._errors import BadInput
from ._turns import CHANCE, TERMINAL

Action = int | tuple[int, ...]  # a tuple where a decision has several fields
_MOST_ACTIONS = 1_000_000


class Game:
    """The rules, with their settings spelled as for playout.run."""

    def __init__(self, game: GamePath, *, set: Any = None, grant: Any = None,
                 payoff: str | None = None) -> None:
        self._engine = Episodes(game, set, "random", grant, payoff)
        self._engine._open(_library.EpisodesOptions(1, 0, 0, True, True))
        self._lock = threading.Lock()
        self._position: bytes | None = None
        self._start = self._save()

    def _save(self) -> tuple[bytes, int, int]:
        """The position, who is to move, and the decision."""
        address, size, seats = c_void_p(), c_size_t(), (c_int32 * 3)()
        _library.episodes_save(self._engine._episodes, 0, byref(address), byref(size))
        _library.turns_seats(self._engine._address, seats)
        self._position = ctypes.string_at(address, size.value)
        return self._position, seats[0], seats[1]

    @contextlib.contextmanager
    def _at(self, position: bytes) -> Iterator[Episodes]:
        """States are only bytes, and take turns at the one engine."""
        with self._lock:
            if position is not self._position:
                self._position = None
                _library.episodes_restore(self._engine._episodes, 0, position, len(position))
                self._position = position
            yield self._engine

    def num_players(self) -> int:
        return self._engine._game.seats

    def new_initial_state(self) -> "State":
        return State(self)


class State:
    """A position. Players count from 0, and each draw of the rules is a turn of CHANCE."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._position, self._player, self._decision = game._start
        self._history: tuple[Action, ...] = ()

    def get_game(self) -> Game:
        return self._game

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == TERMINAL

    def is_chance_node(self) -> bool:
        return self._player == CHANCE

    def history(self) -> list[Action]:
        return list(self._history)

    def decision(self) -> str | None:
        return self._game._engine._game.decisions[self._decision] if self._player >= 0 else None

    def _field_count(self) -> int:
        return len(self._game._engine._game.fields[self._decision]) if self._player >= 0 else 1

    def chance_outcomes(self) -> list[tuple[int, float]]:
        with self._game._at(self._position) as engine:
            chances = (c_double * _library.episodes_chances(engine._episodes, 0, 0, None))()
            _library.episodes_chances(engine._episodes, 0, len(chances), chances)
        return [(outcome, chance) for outcome, chance in enumerate(chances[:]) if chance > 0]

    def legal_actions(self, player: int | None = None) -> list[Action]:
        if player not in (None, self._player):
            return []
        if self._player == CHANCE:
            return [outcome for outcome, _ in self.chance_outcomes()]
        moves, count, fields = POINTER(c_int32)(), c_size_t(), self._field_count()
        with self._game._at(self._position) as engine:
            _library.episodes_moves(engine._episodes, 0, _MOST_ACTIONS, byref(moves), byref(count))
            width = engine._game.width
            flat: list[int] = moves[:count.value * width] if count.value else []
        return [flat[at] if fields == 1 else tuple(flat[at:at + fields])
                for at in range(0, len(flat), width)]

    def _move(self, action: Action) -> list[int]:
        values = list(map(operator.index, action if isinstance(action, tuple) else [action]))
        if len(values) != self._field_count():
            raise BadInput(f"this action needs {self._field_count()} numbers, not {len(values)}")
        return values + [0] * (self._game._engine._game.width - len(values))

    def apply_action(self, action: Action) -> None:
        if self.is_terminal():
            raise BadInput("the game has ended")
        move = np.array(self._move(action), np.int64)
        with self._game._at(self._position) as engine:
            self._game._position = None
            engine._apply(move)
            self._position, self._player, self._decision = self._game._save()
        self._history += (action,)

    def clone(self) -> "State":
        return copy.copy(self)

    def __deepcopy__(self, memo: object) -> "State":
        return self.clone()

    def child(self, action: Action) -> "State":
        child = self.clone()
        child.apply_action(action)
        return child

    def action_to_string(self, player: int | Action, action: Action | None = None) -> str:
        """Takes the action, or the player and the action."""
        chosen = player if action is None else action
        move = self._move(chosen)
        with self._game._at(self._position) as engine:
            name = _library.turns_move_name(engine._address, 0, (c_int32 * len(move))(*move))
        return _library.take_text(name) or str(chosen)

    def information_state_string(self, player: int | None = None) -> str:
        """A hash of all that the player saw and did at its own decisions so far."""
        if player is None and self._player < 0:
            raise BadInput("no player is to move, so name one")
        key = ctypes.create_string_buffer(25)
        with self._game._at(self._position) as engine:
            _library.episodes_key(engine._episodes, 0, self._player if player is None else player,
                                  key)
        return key.value.decode()

    def observation_string(self, player: int | None = None) -> str:
        """What the player to move sees now. Others see nothing until their own decisions."""
        with self._game._at(self._position) as engine:
            return (engine.views[0] or "") if player in (None, self._player) else ""

    def observation(self) -> dict[str, Any]:
        """Likewise by name, but only whole numbers and lists of them."""
        with self._game._at(self._position) as engine:
            return {name: engine[name][0].tolist() for name in engine.observations
                    if name in engine}

    def returns(self) -> list[float]:
        """Each player's payoff, or share of the win; 0 until the end."""
        with self._game._at(self._position) as engine:
            return list(engine._results()[0, :engine._game.seats].tolist())

    def player_return(self, player: int) -> float:
        return self.returns()[player]

    def __repr__(self) -> str:
        return f"<{self._game._engine._game.name} after {self.history()}>"
