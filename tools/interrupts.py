"""Stops a command at its first checkpoint, however busy the machine is."""

import fcntl
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


def signal_at_checkpoint(words: Sequence[str], out: Path, signal: int,
                         cwd: Path | None = None) -> "subprocess.CompletedProcess[str]":
    """Runs the command with --out. Nothing else may be renamed in the folder of `out` meanwhile.

    A checkpoint is written aside and then renamed. Linux sends the signal during that rename, so
    the command cannot finish first, as it can while another process watches for the file.
    """
    folder = os.open(out.parent, os.O_RDONLY)

    def watch() -> None:
        fcntl.fcntl(folder, fcntl.F_SETSIG, signal)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_RENAME)

    try:
        return subprocess.run(
            [*words, "--out", str(out), "--force", "--checkpoint", "0", "--threads", "1"],
            preexec_fn=watch, pass_fds=[folder], cwd=cwd, capture_output=True, text=True,
            timeout=300)
    finally:
        os.close(folder)
