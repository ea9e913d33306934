"""A Monte Carlo strategy simulator and analyzer for tabletop games.

Each command of the program is a function with its flags as keywords: see help(playout.run).
"""

from . import _commands, _library
from ._agent import Turn
from ._commands import Command, load
from ._episodes import Games
from ._errors import BadInput, Error, Failed, Interrupted
from ._progress import Progress
from ._result import Result
from ._state import Game, State
from ._turns import CHANCE, NOT_SHOWN, TERMINAL

__all__ = ["CHANCE", "NOT_SHOWN", "TERMINAL", "BadInput", "Command", "Error", "Failed", "Game",
           "Games", "Interrupted", "Progress", "Result", "State", "Turn", "load"]
__version__: str = _library.version().decode()


def __getattr__(name: str) -> Command:
    if name.startswith("_") or name not in _commands.commands():
        raise AttributeError(f"module 'playout' has no attribute {name!r}")
    return _commands.commands()[name]


def __dir__() -> list[str]:
    return [*__all__, *_commands.commands()]
