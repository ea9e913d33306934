"""Keeps what a released program stores and answers, for the tests of every later one.

    python3 tools/keep_files.py PROGRAM RELEASE

PROGRAM is the release's playout, and RELEASE its commit. Result files go to tests/files, and the
answers to the commands of tests/released/*.txt to tests/released/RELEASE. Whatever is kept already
stays as it is: its point is that an older playout wrote it.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py

ROOT = Path(__file__).resolve().parents[1]
RELEASED = ROOT / "tests" / "released"
RULES = "dragonslayer --set mode=fight --set dice=4/6 --set players=2 --set knave=false"
FIGHT = f"{RULES} --seed 1 --games 2000"
COMMANDS = {
    "run": f"run {FIGHT} --of 'P(rounds>1)' --by rounds",
    "run-exact": f"run {RULES} --exact",
    "run-raw": f"run {FIGHT} --games 200 --raw",
    "run-shard": f"run {FIGHT} --shard 1/2",
    "run-lua": "run craps.lua --seed 1 --games 50",
    "compare": f"compare {FIGHT} --seat 1 cover random",
    "optimize": f"optimize {FIGHT} --seat 1 order:dice=any",
    "tournament": f"tournament {FIGHT} ascending descending random",
    "solve": f"solve {RULES}",
    "sweep": f"sweep {FIGHT} --vary head_start=0..2",
    "sensitivity": f"sensitivity {FIGHT} --vary head_start=1",
    "prices": "prices robots --seed 1 --games 200",
    "balance": f"balance {FIGHT} --vary head_start=0..2 --target win.1=0.1..0.9",
    "check": f"check {FIGHT} --expect 'capped<5%'",
}
# These save experiments of the kinds above.
RELAYS = {"resume", "merge", "study"}


def output_of(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


def experiments_of(program: Path) -> set[str]:
    names = set(re.findall(r"^  (\w+)  ", output_of(program, "--help"), re.MULTILINE))
    return {name for name in names - RELAYS if "--checkpoint" in output_of(program, "help", name)}


def write_checkpoint(program: Path, path: Path) -> None:
    words = shlex.split(f"run {FIGHT} --games 1e14 --checkpoint 0")
    with subprocess.Popen([str(program), *words, "--out", str(path)]) as process:
        while not path.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()


def keep(program: Path, path: Path) -> None:
    with h5py.File(path) as file:
        kept = ROOT / "tests" / "files" / f"format-{file.attrs['format_version']}" / path.name
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".json").write_text(output_of(program, "show", path, "--json"))
        shutil.copy(path, kept)
        print(kept.relative_to(ROOT))


def keep_results(program: Path) -> None:
    experiments = experiments_of(program)
    with tempfile.TemporaryDirectory() as folder:
        for name, line in COMMANDS.items():
            if line.split()[0] in experiments:
                path = Path(folder, f"{name}.h5")
                words = [str(program), *shlex.split(line), "--quiet", "--out", str(path)]
                subprocess.run(words, check=True, cwd=ROOT / "examples")
                keep(program, path)
        write_checkpoint(program, Path(folder, "checkpoint.h5"))
        keep(program, Path(folder, "checkpoint.h5"))
    if missing := experiments - set(COMMANDS):
        sys.exit(f"add a line to COMMANDS for: {', '.join(sorted(missing))}")


def answer_to(program: Path, line: str) -> dict[str, Any]:
    """The exit status and JSON of the last command of a line, run in a folder of the inputs."""
    *first, last = ([str(program), *shlex.split(command)] for command in line.split(" && "))
    with tempfile.TemporaryDirectory() as folder:
        for path in [*RELEASED.glob("*/inputs/*"), *ROOT.glob("tests/games/lua/*")]:
            if path.name in line:
                shutil.copy(path, folder)
        for words in first:
            subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        done = subprocess.run([*last, "--json"], cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        raise RuntimeError(f"{line}: status {done.returncode}: {done.stderr}")
    return {"status": done.returncode, "json": json.loads(done.stdout)}


def listed(kind: str) -> list[str]:
    lines = (RELEASED / f"{kind}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def kept_answers(kind: str) -> dict[str, Any]:
    """What the releases answered, by command line."""
    rows = (json.loads(row) for path in sorted(RELEASED.glob(f"*/{kind}.jsonl"))
            for row in path.read_text("utf-8").splitlines())
    return {row.pop("line"): row for row in rows}


def keep_answers(program: Path, release: Path, kind: str) -> None:
    known = kept_answers(kind)
    for line in listed(kind):
        if line not in known:
            answer = answer_to(program, line)
            if kind == "digests":
                answer["json"] = {"digest": answer["json"]["digest"]}
            with open(release / f"{kind}.jsonl", "a", encoding="utf-8") as file:
                print(json.dumps({"line": line, **answer}, separators=(",", ":")), file=file)
            print(line)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, release = Path(sys.argv[1]).resolve(), RELEASED / sys.argv[2]
    release.mkdir(exist_ok=True)
    keep_results(program)
    keep_answers(program, release, "digests")
    keep_answers(program, release, "answers")


if __name__ == "__main__":
    main()
