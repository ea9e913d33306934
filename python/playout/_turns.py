"""What the seats to move may know, as arrays with a row for each game."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._errors import BadInput

CHANCE, TERMINAL = -1, -4  # in place of a player, as in OpenSpiel
NOT_SHOWN = -2**31
_MOST_COLUMNS, _ALWAYS_ALL_COLUMNS = 1 << 16, 1 << 10

Ints = NDArray[np.int32]


class Description:
    """A game, from po_scenario_describe."""

    def __init__(self, text: str) -> None:
        game = json.loads(text)
        self.name: str = game["name"]
        self.seats: int = game["seats"]
        self.width: int = game["width"]
        self.roles: list[str] = game["roles"]
        self.metrics: list[str] = game["metrics"]
        self.decisions: list[str] = [decision["name"] for decision in game["decisions"]]
        self.fields: list[list[dict[str, Any]]] = [each["fields"] for each in game["decisions"]]
        self.observations: dict[str, tuple[int, int]] = {
            each["name"]: (number, each["count"])
            for number, each in enumerate(game["observations"])}


class Scratch:
    """Memory for the library to write to. Asking a new array for its address is slow."""

    def __init__(self, kind: type) -> None:
        self.array: NDArray[Any] = np.zeros(0, kind)
        self.address = 0

    def reserve(self, size: int) -> int:
        if size > len(self.array):
            self.array = np.zeros(size, self.array.dtype)
            self.address = self.array.ctypes.data
        return self.address


def whole_numbers(values: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "iub":
        raise TypeError(f"moves must be whole numbers, not {type(values).__name__} "
                        f"of type {array.dtype}")
    if array.shape != shape and array.ndim:
        raise BadInput(f"the moves must have the shape {shape}, not {array.shape}")
    return array


class Turns:
    def __init__(self, game: Description, turns: int, count: int, scratch: Scratch) -> None:
        self._game = game
        self._address = turns
        self._count = count
        self._scratch = scratch

    def _turns(self) -> int:
        if not self._address:
            raise BadInput("this turn is over; keep its arrays, and not the turn")
        return self._address

    def _declared(self, field: int) -> list[dict[str, Any]]:
        """That field of each decision that a row may be in."""
        return [fields[field] for fields in self._game.fields if 0 <= field < len(fields)]

    def _field_number(self, field: int | str) -> int:
        numbers = {number for number in range(self._game.width)
                   for declared in self._declared(number) if field in (number, declared["name"])}
        if len(numbers) != 1:
            raise KeyError(f"there is no single field {field!r}")
        return numbers.pop()

    def _write_moves(self, moves: Any, rows: NDArray[np.int64], width: int) -> None:
        if isinstance(moves, Mapping):
            rows[:] = 0
            for field, values in moves.items():
                rows[:, self._field_number(field)] = whole_numbers(values, (self._count,))
        elif width == 1 and np.ndim(moves) < 2:
            rows[:, 0] = whole_numbers(moves, (self._count,))
        else:
            rows[:, :width] = whole_numbers(moves, (self._count, width))

    def _seats(self, part: int) -> Ints:
        values = np.empty((3, self._count), np.int32)
        _library.turns_seats(self._turns(), values.ctypes.data)
        return np.array(values[part])

    def _observe(self, name: str) -> tuple[Ints, bool]:
        if name not in self._game.observations:
            raise KeyError(f"{self._game.name} has no observation {name!r}, but "
                           f"{', '.join(self._game.observations) or 'none'}")
        number, items = self._game.observations[name]
        size = self._count * (items or 1)
        shown = _library.turns_observe(self._turns(), number, self._scratch.reserve(size))
        values = self._scratch.array[:size].copy()
        return values.reshape(items, self._count).T if items else values, shown

    def __len__(self) -> int:
        return self._count

    def __contains__(self, name: str) -> bool:
        return name in self._game.observations and self._observe(name)[1]

    def __getitem__(self, name: str) -> Ints:
        """An observation, with a column for each item if it is a list. A row that is not shown it
        holds NOT_SHOWN."""
        values, shown = self._observe(name)
        if not shown:
            raise KeyError(f"{name!r} is not shown now, or is no whole number: see `views`")
        return values

    def get(self, name: str, default: int = 0) -> Ints:
        """Likewise, with `default` wherever it is not shown."""
        values = self._observe(name)[0]
        values[values == NOT_SHOWN] = default
        return values

    @property
    def observations(self) -> list[str]:
        """The names of all that the game declares."""
        return list(self._game.observations)

    @property
    def player(self) -> Ints:
        """Who is to move, from 0 for seat 1."""
        return self._seats(0)

    @property
    def views(self) -> list[str | None]:
        """All that the seat sees as text, with a script's texts, tables and fractions."""
        return [_library.take_text(_library.turns_view(self._turns(), row))
                for row in range(self._count)]

    def _list(self, field: int, earlier: Any, columns: int) -> tuple[Ints, NDArray[np.bool_]]:
        moves = np.zeros((self._count, self._game.width), np.int64)
        if earlier is not None:
            self._write_moves(earlier, moves, self._game.width)
        bounds = np.empty((self._count, 2), np.int32)
        legal = np.empty((self._count, columns), np.bool_)
        _library.turns_legal(self._turns(), field, moves.ctypes.data, bounds.ctypes.data, columns,
                             legal.ctypes.data)
        return bounds, legal

    def bounds(self, field: int | str = 0, earlier: Any = None) -> Ints:
        """A field's least and greatest legal value, once the fields in the dict `earlier` hold
        those values."""
        return self._list(self._field_number(field), earlier, 0)[0]

    def legal_values(self, field: int | str, earlier: Any = None) -> NDArray[np.bool_]:
        """Likewise, whether each value from 0 up is legal."""
        number = self._field_number(field)
        declared = self._declared(number)
        low, high = min(one["low"] for one in declared), max(one["high"] for one in declared)
        if low < 0 or (high >= _ALWAYS_ALL_COLUMNS and not all(one["labels"] for one in declared)):
            bounds = self._list(number, earlier, 0)[0]
            low, high = int(bounds.min()), int(bounds.max())
        if low < 0 or high >= _MOST_COLUMNS:
            raise BadInput(f"the values from {low} to {high} do not fit a mask: use bounds()")
        return self._list(number, earlier, high + 1)[1]

    @property
    def legal(self) -> NDArray[np.bool_]:
        """Whether each move from 0 up is legal; of several fields, the first."""
        return self.legal_values(0)
