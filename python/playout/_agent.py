"""A Python function as an agent."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._errors import BadInput
from ._turns import Description, Scratch, Turns


class Turn(Turns):
    """One decision in many games. It lasts until the function that got it returns."""

    _decision = _role = _draws = 0

    def _declared(self, field: int) -> list[dict[str, Any]]:
        return self._game.fields[self._decision][field:field + 1]

    @property
    def decision(self) -> str:
        return self._game.decisions[self._decision]

    @property
    def role(self) -> str | None:
        return self._game.roles[self._role] if self._game.roles else None

    @property
    def fields(self) -> list[str]:
        """The parts of a move."""
        return [field["name"] for field in self._game.fields[self._decision]]

    def labels(self, field: int | str = 0) -> list[str]:
        """The names of the values from 0 up; empty if they are only numbers."""
        by_role = self._declared(self._field_number(field))[0]["labels"]
        return list(by_role[self._role]) if by_role else []

    def bits(self) -> NDArray[np.uint32]:
        """32 new random bits for each game, from its seat's own stream."""
        bits = np.empty(self._count, np.uint32)
        if not _library.turns_random(self._turns(), self._draws, bits.ctypes.data):
            raise BadInput("a function can draw three times more than its move has fields"
                           if self._draws else "an exact answer cannot follow a function's draws")
        self._draws += 1
        return bits

    def random(self) -> NDArray[np.float64]:
        """Likewise, uniform from 0 to below 1."""
        return np.multiply(self.bits(), 2.0**-32, dtype=np.float64)

    def _unlabel(self, field: int | str, values: Any) -> Any:
        if isinstance(values, Mapping):
            return {name: self._unlabel(name, each) for name, each in values.items()}
        names = np.asarray(values)
        if names.dtype.kind != "U":
            return values
        numbers = {label: number for number, label in enumerate(self.labels(field))}
        if unknown := set(names.flat) - numbers.keys():
            raise BadInput(f"{self.decision} has no move '{min(unknown)}'")
        return np.reshape([numbers[name] for name in names.flat], names.shape)

    def _write_moves(self, moves: Any, rows: NDArray[np.int64], width: int) -> None:
        super()._write_moves(self._unlabel(0, moves), rows, width)


Function = Callable[[Turn], Any]


class _Worker:
    """For one thread and one scenario."""

    def __init__(self, game: Description) -> None:
        self._game = game
        self._seen, self._moves = Scratch(np.int32), Scratch(np.int64)

    def decide(self, function: Function, turns: int, count: int, decision: int, role: int) -> int:
        turn = Turn(self._game, turns, count, self._seen)
        turn._decision, turn._role = decision, role
        try:
            moves = function(turn)
        finally:
            turn._address = 0
        width = self._game.width
        address = self._moves.reserve(count * width)
        if (width == 1 and type(moves) is np.ndarray and moves.shape == (count,)
                and moves.dtype.kind in "iub"):
            self._moves.array[:count] = moves  # the usual answer, by the shortest way
        else:
            turn._write_moves(moves, self._moves.array[:count * width].reshape(count, width),
                              len(self._game.fields[decision]))
        return address


class Guest:
    """A po_batch_agent. No exception can pass through C, so each goes to `fail`."""

    def __init__(self, name: str, function: Function,
                 fail: Callable[[BaseException], None]) -> None:
        self._function, self._fail = function, fail
        self._workers: dict[int, _Worker] = {}
        self._numbers = itertools.count(1)
        self.agent = _library.BatchAgent(name.encode(), None, _library.OPEN(self._open),
                                         _library.DECIDE(self._decide),
                                         _library.CLOSE(self._workers.pop))

    def _open(self, _: None, game: bytes) -> int | None:
        try:
            number = next(self._numbers)
            self._workers[number] = _Worker(Description(game.decode()))
            return number
        except BaseException as fault:
            self._fail(fault)
            return None

    def _decide(self, worker: int, turns: int, count: int, decision: int, role: int) -> int | None:
        try:
            return self._workers[worker].decide(self._function, turns, count, decision, role)
        except BaseException as fault:
            self._fail(fault)
            return None
