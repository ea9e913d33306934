"""Keeps what a released program stores and answers, for the tests of every later one.

    python3 tools/keep_files.py PROGRAM [RELEASE]

Result files go to tests/files. With RELEASE, the commit of an installed PROGRAM, its symbols and
its answers to the commands of tests/released/*.txt go to tests/released/RELEASE. Whatever is kept
already stays as it is: its point is that an older playout wrote it.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import h5py
from interrupts import signal_at_checkpoint

ROOT = Path(__file__).resolve().parents[1]
RELEASED = ROOT / "tests" / "released"
RULES = "dragonslayer --set mode=fight --set dice=4/6 --set players=2 --set knave=false"
FIGHT = f"{RULES} --seed 1 --games 2000"
COMMANDS = {
    "run": f"run {FIGHT} --of 'P(rounds>1)' --by rounds",
    "audit": f"audit {RULES} --seed 1 --games 200",
    "run-exact": f"run {RULES} --exact",
    "run-raw": f"run {FIGHT} --games 200 --raw",
    "run-shard": f"run {FIGHT} --shard 1/2",
    "run-lua": "run craps.lua --seed 1 --games 50",
    "learn": f"learn {FIGHT} --decisions 5000",
    "compare": f"compare {FIGHT} --seat 1 cover random",
    "optimize": f"optimize {FIGHT} --seat 1 order:dice=any",
    "tournament": f"tournament {FIGHT} ascending descending random",
    "solve": f"solve {RULES}",
    "solve-hidden": "solve ../tests/games/lua/kuhn.lua --payoff chips",
    "exploit": f"exploit {RULES} ascending",
    "diff": f"diff {FIGHT} --after head_start=2",
    "sweep": f"sweep {FIGHT} --vary head_start=0..2",
    "sensitivity": f"sensitivity {FIGHT} --vary head_start=1",
    "moves": f"moves {FIGHT} --move d4",
    "prices": "prices robots --seed 1 --games 200",
    "balance": f"balance {FIGHT} --vary head_start=0..2 --target win.1=0.1..0.9",
    "check": f"check {FIGHT} --expect 'capped<5%'",
}
LONGER = f"{RULES} --seed 1 --games 40k"
PIG = "pig.lua --set goal=10 --seed 1 --games 200"
# These are kept as checkpoints. Some are also kept as Ctrl-C leaves them, with a partial result.
ALSO_STOPPED = {"run", "run-raw", "sweep", "optimize-lua"}
UNFINISHED = {
    "run": f"run {LONGER} --of 'P(rounds>1)' --by rounds",
    "audit": f"audit {RULES} --seed 1 --games 1000",
    "run-precision": f"run {RULES} --seed 1 --precision 0.2%",
    "run-raw": f"run {LONGER} --raw --where 'rounds>1 and win.1'",
    "run-shard": f"run {LONGER} --shard 2/2",
    "run-lua": f"run {PIG}",
    "run-lua-agent": f"run {RULES} --agent 1=gambler.lua --seed 1 --games 200",
    "compare": f"compare {LONGER} --seat 1 cover cover:factor=1",
    "learn": f"learn {FIGHT} --decisions 5000",
    "optimize": f"optimize {FIGHT} --seat 1 cover --budget 20k",
    "optimize-self-play": f"optimize {FIGHT} order:dice=any --self-play --rounds 2 --budget 20k",
    "optimize-lua": f"optimize {PIG} hold:at=2..10:4 --budget 1000",
    "exploit": f"exploit {FIGHT} ascending --max-positions 1 --budget 5k",
    "tournament": f"tournament {LONGER} ascending descending random",
    "diff": f"diff {LONGER} --after head_start=2",
    "sweep": f"sweep {LONGER} --vary head_start=0..2",
    "sweep-exact": f"sweep {RULES} --vary head_start=0..5 --exact",
    "sweep-adapt": f"sweep {FIGHT} --vary head_start=0,1 --agent order --adapt --adapt-games 5000",
    "sweep-lua": f"sweep {PIG} --vary agent.1.at=2,6",
    "sensitivity": f"sensitivity {LONGER} --vary head_start=1",
    "moves": f"moves {LONGER} --move d4",
    "prices": "prices robots --set mode=duel --thing magnet --seed 1 --games 10k",
    "balance": f"balance {LONGER} --vary head_start=0..4 --target win.1=0.3..0.5",
    "check": f"check {LONGER} --expect 'capped<5%'",
}
# A search logs most of its games long after its first checkpoint, so its end is kept too.
COMMANDS |= {name: UNFINISHED[name]
             for name in ("optimize-self-play", "optimize-lua", "sweep-adapt", "sweep-exact")}
# These save experiments of the kinds above.
RELAYS = {"resume", "merge", "study"}


def output_of(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True, cwd=ROOT / "examples")


def experiments_of(program: Path) -> set[str]:
    names = set(re.findall(r"^  (\w+)  ", output_of(program, "--help"), re.MULTILINE))
    return {name for name in names - RELAYS if "--checkpoint" in output_of(program, "help", name)}


def place_for(path: Path) -> Path:
    with h5py.File(path) as file:
        return ROOT / "tests" / "files" / f"format-{file.attrs['format_version']}" / path.name


def keep(program: Path, path: Path, digest: str = "") -> None:
    """The digest is that of the whole experiment, for a file that holds only its start."""
    kept = place_for(path)
    if kept.exists():
        return
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.with_suffix(".json").write_text(output_of(program, "show", path, "--json"))
    if digest:
        kept.with_suffix(".digest").write_text(digest + "\n")
    for part in path.parent.glob(f"{path.name}*"):  # rows may lie beside it
        shutil.copy(part, kept.parent)
    print(kept.relative_to(ROOT))


def keep_results(program: Path, folder: Path) -> None:
    experiments = experiments_of(program)
    if missing := experiments - (set(COMMANDS) & {*UNFINISHED, "solve"}):  # it has no checkpoints
        sys.exit(f"add lines to COMMANDS and UNFINISHED for: {', '.join(sorted(missing))}")
    for name, line in COMMANDS.items():
        path = folder / f"{name}.h5"
        output_of(program, *shlex.split(line), "--quiet", "--out", path)
        keep(program, path)


def keep_unfinished(program: Path, folder: Path) -> None:
    for name, line in UNFINISHED.items():
        words = [str(program), *shlex.split(line)]
        whole = json.loads(output_of(*words, "--json", "--out", folder / f"all-{name}.h5"))
        endings = [("killed", signal.SIGKILL, -signal.SIGKILL), ("stopped", signal.SIGINT, 130)]
        for how, number, status in endings if name in ALSO_STOPPED else endings[:1]:
            path = folder / f"{how}-{name}.h5"
            # Resumed once, so that the file holds more than the very first games.
            for command in words, [str(program), "resume", str(path)]:
                done = signal_at_checkpoint(command, path, number, ROOT / "examples")
                if done.returncode != status:
                    sys.exit(f"{line}: status {done.returncode}: {done.stderr}")
            keep(program, path, whole["digest"])


def exported_by(binary: Path) -> list[str]:
    symbols = output_of("nm", "-D", "--defined-only", "--format=just-symbols", binary).split()
    return [symbol for symbol in symbols if symbol.startswith("po_")]


def build_outside(release: Path, library: Path, folder: Path) -> None:
    """Builds plug-ins and a program against the headers that are kept of that release."""
    output_of("cmake", "-S", RELEASED / "outside", "-B", folder, f"-DRELEASE={release}",
              f"-DLIBRARY={library}")
    output_of("cmake", "--build", folder, "--parallel", "2")


def answer_to(program: Path, line: str, plugins: Path | None = None) -> dict[str, Any]:
    """The exit status and JSON of the last command of a line, run in a folder of the inputs."""
    *first, last = ([str(program), *shlex.split(command)] for command in line.split(" && "))
    with tempfile.TemporaryDirectory() as folder:
        for path in [*RELEASED.glob("*/inputs/*"), *ROOT.glob("tests/games/lua/*"),
                     *(plugins.glob("*.so") if plugins else [])]:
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


def keep_answers(program: Path, release: Path, kind: str, plugins: Path) -> None:
    known = kept_answers(kind)
    for line in listed(kind):
        if line not in known:
            answer = answer_to(program, line, plugins)
            if kind == "digests":
                answer["json"] = {"digest": answer["json"]["digest"]}
            with open(release / f"{kind}.jsonl", "a", encoding="utf-8") as file:
                print(json.dumps({"line": line, **answer}, separators=(",", ":")), file=file)
            print(line)


def keep_release(program: Path, release: Path, folder: Path) -> None:
    library = program.parents[1] / "lib" / "libplayout.so"
    if not (release / "include").exists():
        sys.exit(f"first copy the release's headers, CMake files and plug-ins to {release}")
    if not (release / "symbols.json").exists():
        symbols = {"program": exported_by(program), "library": exported_by(library)}
        (release / "symbols.json").write_text(json.dumps(symbols, indent=2) + "\n")
    build_outside(release, library, folder)
    for kind in "digests", "answers", "plugins":
        keep_answers(program, release, kind, folder)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        keep_results(program, Path(folder))
        keep_unfinished(program, Path(folder))
        if len(sys.argv) == 3:
            keep_release(program, RELEASED / sys.argv[2], Path(folder))


if __name__ == "__main__":
    main()
