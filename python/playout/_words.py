"""From Python's values to the words of a command line, which the library then checks."""

import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

Namer = Callable[[Callable[..., Any]], str]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def no_functions(function: Callable[..., Any]) -> str:
    raise TypeError("a function can be an agent only in a command, such as playout.run")


def spell(value: Any, namer: Namer, separators: str = "/") -> str:
    """A list is joined by the first separator, and a list within it by the next."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    if callable(value):
        return namer(value)
    if is_list(value) and separators and not hasattr(value, "columns"):
        return separators[0].join(spell(item, namer, separators[1:]) for item in value)
    raise TypeError(f"playout cannot take a {type(value).__name__} here")


def spell_each(value: Any, namer: Namer = no_functions, varies: bool = False) -> list[str]:
    """The values of an option that repeats: a list's items, or KEY=VALUE for each of a dict's."""
    if value is None:
        return []
    if is_list(value):
        return [word for item in value for word in spell_each(item, namer, varies)]
    if not isinstance(value, Mapping):
        return [spell(value, namer)]
    words = []
    for key, item in value.items():
        between = ";" if re.fullmatch(r"agent(\.\d+)?", str(key)) else ","
        text = spell(item, namer, between + "/" if varies else "/")
        words.append(text if key is None else f"{spell(key, namer)}={text}")
    return words
