from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """Its message is the program's."""

    __module__ = "playout"
    result: "Result | None" = None  # what there is all the same, as when only saving failed


class BadInput(Error, ValueError):
    """The request itself is wrong."""

    __module__ = "playout"


class Failed(Error, RuntimeError):
    """Something went wrong on the way: an illegal move, a script's error, a full disk."""

    __module__ = "playout"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a command."""

    __module__ = "playout"
    result: "Result | None" = None  # of the games played until then
