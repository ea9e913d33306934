"""Catching the program in the middle of a run."""
import contextlib
import glob
import json
import os
import pathlib
import resource
import signal as signals
import time
from collections.abc import Callable
from subprocess import Popen
from typing import Any

import h5py
import numpy

FIGHT = "dragonslayer --set mode=fight --agent 1=random --agent cover --seed 1"
# On one lane and with a checkpoint after each piece of work, a run lasts long enough to be caught.
SLOWLY = "--isa scalar --threads 2 --checkpoint 0"


def version_of(path: str) -> set[tuple[int, int]]:
    """Of the file, and of the checkpoints of runs that are to replace it."""
    versions = set()
    for name in [path, *glob.glob(f"{glob.escape(path)}.unfinished-*[0-9]")]:
        with contextlib.suppress(FileNotFoundError):
            info = os.stat(name)
            versions.add((info.st_ino, info.st_mtime_ns))
    return versions


def await_checkpoint(process: "Popen[str]", path: str, count: int = 1) -> None:
    """Waits until the file has been written anew that often."""
    deadline = time.monotonic() + 120
    for _ in range(count):
        seen = version_of(path)
        while version_of(path) == seen:
            assert process.poll() is None, process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.001)


def await_work(process: "Popen[str]", seconds: float = 0.1) -> None:
    """Waits until the program handles signals, and has then used that much processor time."""
    folder = pathlib.Path(f"/proc/{process.pid}")
    deadline = time.monotonic() + 120

    def wait() -> None:
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)

    def handles_alarm() -> bool:  # the last handler that is always set
        caught = int((folder / "status").read_text().split("SigCgt:")[1].split()[0], 16)
        return bool(caught >> (signals.SIGALRM - 1) & 1)

    def seconds_used() -> float:
        user_ticks = (folder / "stat").read_text().rpartition(")")[2].split()[11]
        return int(user_ticks) / os.sysconf("SC_CLK_TCK")

    while not handles_alarm():
        wait()
    enough = seconds_used() + seconds
    while seconds_used() < enough:
        wait()


def end(process: "Popen[str]", signal: int) -> tuple[str, str]:
    process.send_signal(signal)
    return process.communicate(timeout=60)


def disk_of(size: int) -> Callable[[], None]:
    """For preexec_fn. No file can grow past that size, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def counts(answer: dict[str, Any]) -> dict[str, Any]:
    """All of an answer that does not depend on the machine."""
    return {key: value for key, value in answer.items()
            if key not in ("seconds", "threads", "isa", "ranks", "compiled")}


def rows_of(path: str) -> dict[str, Any]:
    with h5py.File(path) as file:
        return {name: column[:] for name, column in file["raw"].items()}


def assert_same_rows(path: str, other: str) -> None:
    numpy.testing.assert_equal(rows_of(path), rows_of(other))


def edit_request(path: str, change: Callable[[Any], None]) -> None:
    with h5py.File(path, "r+") as file:
        request = json.loads(file["request"][0])
        change(request)
        text = json.dumps(request).encode()
        del file["request"]
        file["request"] = numpy.array([text], h5py.string_dtype("utf-8", len(text)))
