"""Runs compare.c, and reads what it says."""
import os
import pathlib
import subprocess
from collections import Counter
from dataclasses import dataclass, field

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("COMPARE_COMPILED", ROOT / "build/tests/compiling/compare_compiled")


@dataclass
class Agreement:
    """`compiled` and `interpreted` count the games that ended, or in a built-in game decisions."""

    words: str
    compiled: int = 0
    interpreted: int = 0
    errors: list[str] = field(default_factory=list)
    causes: Counter[str] = field(default_factory=Counter)

    def assert_all_compiled(self) -> None:
        assert self.compiled > 0 and self.interpreted == 0 and not self.errors, self


def compare(folder: pathlib.Path, games: int, scenarios: list[str]) -> list[Agreement]:
    """Fails unless each game has the same outcomes and choices both ways, or the same error."""
    done = subprocess.run([PROGRAM, str(games), *scenarios], cwd=folder, capture_output=True,
                          text=True, timeout=1200)
    assert done.returncode == 0, f"{folder}: {done.stderr}"
    found = [Agreement(words) for words in scenarios]
    differences = []
    for line in done.stdout.splitlines():
        number, key, count, text = line.split("\t")
        own = found[int(number)]
        if key == "differs":
            differences.append(f"{own.words}, {count}, {text}")
        elif key == "error":
            own.errors.append(text)
        elif key == "cause":
            own.causes[text] += int(count)
        else:
            setattr(own, key, int(count))
    assert not differences, f"in {folder}:\n" + "\n".join(differences[:20])
    return found
