import functools
import html
import json
import weakref
from ctypes import byref, c_void_p
from typing import Any

import numpy as np

from . import _library

_FORMS = ("json", "text", "tables", "html")


def _column(kind: str, cells: list[Any]) -> Any:
    if kind == "text":
        return np.array(cells, dtype=str)
    return np.array(cells, dtype=np.int64 if kind == "integer" and None not in cells else float)


def _table(columns: dict[str, Any]) -> Any:
    arrays = {name: _column(column["type"], column["cells"]) for name, column in columns.items()}
    try:
        import pandas
    except ImportError:
        table = np.empty(min(map(len, arrays.values()), default=0),
                         [(name, array.dtype) for name, array in arrays.items()])
        for name, array in arrays.items():
            table[name] = array
        return table
    return pandas.DataFrame(arrays)


class _Counted(dict[str, Any]):
    """The values or tables of a result that has not counted everything."""

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"{name}: with only=True, just the wins and what was asked for were counted")


class Result:
    """What a command gave. It prints as the program's summary, and a notebook shows its report."""

    status: int
    """The program's exit status: 0, or 1 for a failed check and 3 for an undecided one."""

    def __init__(self, answer: int) -> None:
        self._answer = answer
        self._texts: dict[str, str | None] = {}
        self.status = _library.answer_status(answer)
        weakref.finalize(self, _library.answer_free, answer)

    def _render(self, form: str) -> str | None:
        if form not in self._texts:
            text = c_void_p()
            _library.answer_render(self._answer, form.encode(), byref(text))
            self._texts[form] = _library.take_text(text.value)
        return self._texts[form]

    @functools.cached_property
    def answer(self) -> dict[str, Any]:
        """What --json prints."""
        answer = dict(json.loads(self._render("json") or "{}"))
        if answer.get("only") and "values" in answer:
            answer["values"] = _Counted(answer["values"])
        return answer

    @functools.cached_property
    def tables(self) -> dict[str, Any]:
        """By name, as pandas frames; without pandas, as NumPy's structured arrays."""
        tables = {name: _table(columns)
                  for name, columns in json.loads(self._render("tables") or "{}").items()}
        return _Counted(tables) if self.answer.get("only") else tables

    @property
    def html(self) -> str | None:
        """The page that --report writes; None if the command has only text."""
        return self._render("html")

    def __repr__(self) -> str:
        return (self._render("text") or "").rstrip("\n")

    def _repr_html_(self) -> str | None:
        """The frame keeps the page's style and script apart from the notebook's."""
        return self.html and (f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
                              'style="width: 100%; height: 40em; border: 0"></iframe>')

    def __getstate__(self) -> dict[str, Any]:
        return {"status": self.status, "_texts": {form: self._render(form) for form in _FORMS}}
