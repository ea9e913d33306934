"""One call of po_command_run. It has a thread of its own, since only the main thread hears Ctrl-C,
and only between Python's instructions."""

import logging
import queue
import threading
from collections.abc import Callable, Mapping
from ctypes import POINTER, byref, c_bool, c_void_p, pointer

from . import _library
from ._agent import Function, Guest
from ._errors import Error, Interrupted
from ._progress import Progress, ProgressLine
from ._result import Result

_POLL_SECONDS = 0.2
_GRACE_SECONDS = 0.3  # for games under way to end, so that they need not be played again


class Call:
    def __init__(self, words: list[str], functions: Mapping[str, Function]) -> None:
        self._stop, self._abandon = c_bool(), c_bool()
        self._done = threading.Event()
        self._progress: Progress | None = None
        self._notices: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._result: Result | None = None
        self._fault: BaseException | None = None
        self._guests = [Guest(name, function, self._fail) for name, function in functions.items()]
        agents = [pointer(guest.agent) for guest in self._guests]
        self._call = _library.Call(
            _library.c_texts(words), (POINTER(_library.BatchAgent) * (len(agents) + 1))(*agents),
            _library.PROGRESS(self._take_progress), _library.NOTICE(self._take_notice), None,
            pointer(self._stop), pointer(self._abandon))

    def _take_progress(self, _: None, activity: bytes, unit: bytes, *amounts: float) -> None:
        self._progress = Progress(activity.decode(errors="replace"), unit.decode(), *amounts)

    def _take_notice(self, _: None, line: bytes) -> None:
        self._notices.put(line.decode(errors="replace"))

    def _fail(self, fault: BaseException) -> None:
        self._fault = self._fault or fault
        self._stop.value = self._abandon.value = True

    def _work(self) -> None:
        answer = c_void_p()
        try:
            _library.command_run(byref(self._call), byref(answer))
        except Error as error:
            self._fault = self._fault or error.with_traceback(None)
        finally:
            self._result = Result(answer.value) if answer.value else None
            self._done.set()

    def _tell_notices(self, line: ProgressLine) -> None:
        while not self._notices.empty():
            line.clear()
            logging.getLogger("playout").warning("playout: %s", self._notices.get())

    def _halt(self) -> None:
        self._stop.value = True
        try:
            self._done.wait(_GRACE_SECONDS)
        finally:
            self._abandon.value = True
        self._done.wait()

    def run(self, show: Callable[[Progress], object] | None = None) -> Result:
        line = ProgressLine()
        thread = threading.Thread(target=self._work, name="playout", daemon=True)
        try:
            thread.start()
            while not self._done.wait(_POLL_SECONDS):
                self._tell_notices(line)
                if self._progress:
                    (show or line)(self._progress)
        except KeyboardInterrupt:
            self._fault = Interrupted()
        finally:
            if thread.ident:
                self._halt()
            else:
                self._stop.value = self._abandon.value = True
            line.clear()
            self._tell_notices(line)
        # The callbacks refer back to this call, which would keep a large result alive.
        result, fault, self._result, self._fault = self._result, self._fault, None, None
        if isinstance(fault, (Error, Interrupted)):
            fault.result = result
        if fault:
            raise fault
        assert result
        return result
