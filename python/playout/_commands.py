"""The commands as functions, made from the library's own table of them."""

import functools
import inspect
import keyword
import os
import re
import textwrap
from collections.abc import Callable, Iterable
from typing import Any

from ._agent import Function
from ._call import Call
from ._progress import Progress
from ._result import Result
from ._words import is_list, spell, spell_each

_OWN_KEYWORDS = {
    "progress": "a function that gets each playout.Progress, in place of the progress line",
    "functions": "the Python agents that a stored result or a study names as python.NAME",
}


def _python_name(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


class _Functions(dict[str, Function]):
    """The prefix keeps a stored result from taking a built-in agent for the function."""

    def name(self, function: Function) -> str:
        own = getattr(function, "__name__", type(function).__name__)
        first = name = "python." + re.sub(r"\W", "", own)
        number = 1
        while self.setdefault(name, function) != function:
            number += 1
            name = f"{first}_{number}"
        return name


class Command:
    """One of the program's commands."""

    def __init__(self, declared: dict[str, Any]) -> None:
        self.__name__: str = declared["name"]
        self._options = {_python_name(option["name"]): option for option in declared["options"]}
        self._arguments = [name for name, option in self._options.items() if option["argument"]]
        helps = {name: option["help"] for name, option in self._options.items()} | _OWN_KEYWORDS
        self.__doc__ = "\n".join([
            textwrap.fill(f"{declared['summary']}. {declared['details'] or ''}", 88), "",
            *(textwrap.fill(f"{name}: {text}", 88, subsequent_indent="    ")
              for name, text in helps.items())])
        self.__signature__ = inspect.Signature(
            sorted(map(self._parameter, helps), key=lambda parameter: parameter.kind),
            return_annotation=Result, __validate_parameters__=False)

    def _parameter(self, name: str) -> inspect.Parameter:
        option, kinds = self._options.get(name, {}), inspect.Parameter
        if option.get("argument") and option["repeats"]:
            return kinds(name, kinds.VAR_POSITIONAL)
        return kinds(name,
                     kinds.POSITIONAL_OR_KEYWORD if option.get("argument") else kinds.KEYWORD_ONLY,
                     default=kinds.empty if option.get("required") else None)

    def __get__(self, instance: object, owner: type | None = None) -> "Command":
        """With this, help() and notebooks treat it as a function."""
        return self

    def __repr__(self) -> str:
        return f"<playout.{self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _command_named, (self.__name__,)

    def _flags(self, name: str, value: Any, functions: _Functions) -> list[str]:
        """A study takes the options of its own command too, so unknown ones are passed on."""
        flag = "--" + name.removesuffix("_").replace("_", "-")
        option = self._options.get(name) or _any_option(name)
        if value is None:
            return []
        if not option.get("value") and value in (True, False):
            return [flag] * bool(value) if option else [flag]
        if is_list(value) and not option.get("repeats"):
            return [f"{flag}={spell(value, functions.name, ',')}"]
        varies = "VALUES" in (option.get("value") or "")
        return [f"{flag}={word}" for word in spell_each(value, functions.name, varies)]

    def __call__(self, /, *arguments: Any, progress: Callable[[Progress], object] | None = None,
                 functions: Iterable[Function] = (), **options: Any) -> Result:
        named, given = _Functions(), list(arguments)
        for function in functions or ():
            named.name(function)
        for place, name in enumerate(self._arguments):
            if name in options and len(given) != place:
                raise TypeError(f"{self.__name__}() takes {name} once, as argument {place + 1}")
            if name in options:
                given.append(options.pop(name))
        words = spell_each(given, named.name)
        flags = [flag for name, value in options.items()
                 for flag in self._flags(name, value, named)]
        # More threads would only wait for the GIL.
        if named and "threads" in self._options and options.get("threads") is None:
            flags.append("--threads=1")
        return Call([self.__name__, *flags, "--", *words], named).run(progress)


@functools.cache
def commands() -> dict[str, Command]:
    return {_python_name(declared["name"]): Command(declared)
            for declared in Call(["help"], {}).run().answer["commands"]}


def _command_named(name: str) -> Command:
    return commands()[_python_name(name)]


def _any_option(name: str) -> dict[str, Any]:
    found = [command._options[name] for command in commands().values() if name in command._options]
    return max(found, key=lambda option: bool(option["repeats"]), default={})


def load(file: str | os.PathLike[str], functions: Iterable[Function] = ()) -> Result:
    """A result that `out` saved. Only a checkpoint needs the functions that played in it."""
    return commands()["show"](file, functions=functions)
