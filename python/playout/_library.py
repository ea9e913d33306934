"""libplayout's public headers, for ctypes."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import (CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint,
                    c_uint64, c_void_p)
from typing import Any

from ._errors import BadInput, Error, Failed

_PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "libplayout.so.0")
# Only long calls release the GIL. Taking it back costs more than a short call does, and holding it
# keeps other threads from a game that is being stepped.
_LONG, _SHORT = ctypes.CDLL(_PATH), ctypes.PyDLL(_PATH)
_BAD_INPUT = 2

OPEN = CFUNCTYPE(c_void_p, c_void_p, c_char_p)
DECIDE = CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_int, c_int, c_int)
CLOSE = CFUNCTYPE(None, c_void_p)
PROGRESS = CFUNCTYPE(None, c_void_p, c_char_p, c_char_p, c_double, c_double)
NOTICE = CFUNCTYPE(None, c_void_p, c_char_p)


class Sized(ctypes.Structure):
    _fields_: list[tuple[str, Any]] = [("size", c_size_t)]

    def __init__(self, *members: Any) -> None:
        super().__init__(ctypes.sizeof(self), *members)


class ScenarioWords(Sized):
    _fields_ = [("game", c_char_p), ("settings", POINTER(c_char_p)), ("agents", POINTER(c_char_p)),
                ("grants", POINTER(c_char_p)), ("payoff", c_char_p)]


class EpisodesOptions(Sized):
    _fields_ = [("count", c_int), ("agent_seats", c_uint), ("seed", c_uint64),
                ("explicit_chance", c_bool), ("recall", c_bool)]


class BatchAgent(Sized):
    _fields_ = [("name", c_char_p), ("context", c_void_p), ("open", OPEN), ("decide", DECIDE),
                ("close", CLOSE)]


class Call(Sized):
    _fields_ = [("words", POINTER(c_char_p)), ("agents", POINTER(POINTER(BatchAgent))),
                ("progress", PROGRESS), ("notice", NOTICE), ("context", c_void_p),
                ("stop", POINTER(c_bool)), ("abandon", POINTER(c_bool))]


def _bind(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    function = library["po_" + name]
    function.restype, function.argtypes = result, arguments
    return function


def _fallible(library: ctypes.CDLL, name: str, *arguments: Any) -> Any:
    """A function that gives a po_status and ends in a po_error, as one that raises."""
    function = _bind(library, name, c_int, *arguments, c_void_p)

    def call(*values: Any) -> None:
        error = ctypes.create_string_buffer(1024)
        if status := function(*values, error):
            kind: type[Error] = BadInput if status == _BAD_INPUT else Failed
            raise kind(error.value.decode(errors="replace"))
    return call


_P = c_void_p
version = _bind(_SHORT, "version", c_char_p)
free = _bind(_SHORT, "free", None, _P)

command_run = _fallible(_LONG, "command_run", _P, _P)
answer_free = _bind(_SHORT, "answer_free", None, _P)
answer_status = _bind(_SHORT, "answer_status", c_int, _P)
answer_render = _fallible(_LONG, "answer_render", _P, c_char_p, _P)

scenario_open = _fallible(_LONG, "scenario_open", _P, _P)
scenario_close = _bind(_LONG, "scenario_close", None, _P)
scenario_describe = _bind(_SHORT, "scenario_describe", _P, _P)
scenario_warning = _bind(_SHORT, "scenario_warning", c_char_p, _P, c_int)

turns_seats = _bind(_SHORT, "turns_seats", None, _P, _P)
turns_observe = _bind(_SHORT, "turns_observe", c_bool, _P, c_int, _P)
turns_legal = _bind(_SHORT, "turns_legal", None, _P, c_int, _P, _P, c_int, _P)
turns_view = _bind(_SHORT, "turns_view", _P, _P, c_int)
turns_move_name = _bind(_SHORT, "turns_move_name", _P, _P, c_int, _P)
turns_random = _bind(_SHORT, "turns_random", c_bool, _P, c_int, _P)

episodes_open = _fallible(_LONG, "episodes_open", _P, _P, _P)
episodes_close = _bind(_SHORT, "episodes_close", None, _P)
episodes_turns = _bind(_SHORT, "episodes_turns", _P, _P)
episodes_apply = _fallible(_SHORT, "episodes_apply", _P, _P)
episodes_restart = _fallible(_SHORT, "episodes_restart", _P)
episodes_results = _bind(_SHORT, "episodes_results", None, _P, _P)
episodes_moves = _fallible(_SHORT, "episodes_moves", _P, c_int, c_size_t, _P, _P)
episodes_chances = _bind(_SHORT, "episodes_chances", c_int, _P, c_int, c_int, _P)
episodes_key = _fallible(_SHORT, "episodes_key", _P, c_int, c_int, _P)
episodes_save = _fallible(_SHORT, "episodes_save", _P, c_int, _P, _P)
episodes_restore = _fallible(_SHORT, "episodes_restore", _P, c_int, c_char_p, c_size_t)


def take_text(address: int | None) -> str | None:
    """Frees a text that the library has handed over."""
    if not address:
        return None
    text = ctypes.string_at(address).decode(errors="replace")
    free(address)
    return text


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise BadInput(f"{text!r} holds a NUL character")
    return os.fsencode(text)


def c_texts(texts: Iterable[str]) -> "ctypes.Array[c_char_p]":
    items = [*map(c_text, texts), None]
    return (c_char_p * len(items))(*items)
