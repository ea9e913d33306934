import sys
from typing import NamedTuple


class Progress(NamedTuple):
    activity: str
    unit: str
    done: float
    total: float  # 0 if it is not known


class ProgressLine:
    """Rewrites one line of standard error, in a terminal or a notebook."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if not (sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
            return
        activity, unit, done, total = progress
        share = f" ({done / total:.0%})" if 0 < done <= total else ""
        self._write(f"{activity}: {done:,.0f} {unit}{share}", "")

    def clear(self) -> None:
        if self._width:
            self._write("", "\r")

    def _write(self, line: str, end: str) -> None:
        print("\r" + line.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(line)
