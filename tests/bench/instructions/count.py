"""Counts each workload's instructions per game under callgrind, and holds them to budgets.json."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BUDGETS = Path(__file__).with_name("budgets.json")
HEADROOM = 0.08
SKIPPED = 77


def count(program: str, compiler: str) -> dict[str, float]:
    """The difference between a short and a long run leaves out what it takes to set one up."""
    runs: dict[str, list[tuple[int, int]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {"XDG_CACHE_HOME": f"{folder}/cache", "CC": shlex.quote(compiler)}
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no",
                     f"--callgrind-out-file={folder}/counts"]
        # The first run fills the cache, so that callgrind starts no compiler.
        for words in [program], [*callgrind, program]:
            if status := subprocess.call(words, env=variables):
                sys.exit(status)
        for dump in Path(folder).glob("counts*"):
            text = dump.read_text(errors="replace")
            label = re.search(r"Client Request: (\S+) (\d+)", text)
            total = re.search(r"^totals: (\d+)", text, re.MULTILINE)
            if label and total:
                runs.setdefault(label[1], []).append((int(label[2]), int(total[1])))
    return {name: round((long[1] - short[1]) / (long[0] - short[0]), 1)
            for name, (short, long) in sorted(runs.items())}


def check(counts: dict[str, float], budgets: dict[str, float]) -> bool:
    passed = True
    for name in sorted(counts.keys() | budgets.keys()):
        if name in counts and name in budgets:
            change = counts[name] / budgets[name] - 1
            fits = change <= HEADROOM
            print(f"{name:30}{counts[name]:12,.1f}{change:+9.1%}{'' if fits else '  too many'}")
        else:
            fits = False
            print(f"{name:30}{'has no budget' if name in counts else 'was not played'}")
        passed &= fits
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("build", help="the compiler and the type of build")
    parser.add_argument("compiler", help="the build's C compiler, which also compiles the scripts")
    parser.add_argument("--record", action="store_true", help="make the present counts the budgets")
    arguments = parser.parse_args()
    if arguments.record:
        made = {"build": arguments.build,
                "instructions_per_game": count(arguments.program, arguments.compiler)}
        BUDGETS.write_text(json.dumps(made, indent=2) + "\n")
        return 0
    recorded = json.loads(BUDGETS.read_text())
    if recorded["build"] != arguments.build:
        print(f"The budgets are for {recorded['build']}, and this build is {arguments.build}.")
        return SKIPPED
    if check(count(arguments.program, arguments.compiler), recorded["instructions_per_game"]):
        return 0
    print("If that is intended: cmake --build build --target record-instructions")
    return 1


if __name__ == "__main__":
    sys.exit(main())
