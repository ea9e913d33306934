"""Runs clang-tidy once on each C file, although the build compiles some per instruction set."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from sources import ROOT, project_files

ONLY_FOR_GCC = {"-fno-tree-loop-distribute-patterns", "-mtune-ctrl=^inter_unit_moves_to_vec"}
ONE_LANE = "-DPO_BUILD_SCALAR"
# The headers of the instruction sets are checked by way of this file.
WIDE_SAMPLE = "engine/kernels/lanes.c"
X86 = "--target=x86_64-linux-gnu"
INSTRUCTION_SETS = {
    "SSE2": [X86],
    "AVX2": [X86, "-march=haswell"],
    "AVX512": [X86, "-march=skylake-avx512"],
    "NEON": ["--target=aarch64-linux-gnu"],
}
FINDING = re.compile(r"^(?=.*: error: )", re.MULTILINE)


class Job(NamedTuple):
    source: str
    flags: list[str]


def read_builds(build: Path) -> dict[str, list[list[str]]]:
    """The flags of each compilation of each file."""
    builds: dict[str, list[list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        words = shlex.split(entry["command"])
        source = os.path.relpath(Path(entry["file"]).resolve(), ROOT)
        builds.setdefault(source, []).append(
            [word for word in words[1:words.index("-o")] if word not in ONLY_FOR_GCC])
    return builds


def plan(sources: list[str], builds: dict[str, list[list[str]]]) -> list[Job]:
    one_lane_builds = [flags for flags in builds[WIDE_SAMPLE] if ONE_LANE in flags]
    jobs = []
    for source in sources:
        # One lane is the quickest to parse, and the only build with narration. A file that the
        # build leaves out is an example, and is checked as a plug-in.
        candidates = builds.get(source, one_lane_builds)
        jobs.append(Job(source, max(candidates, key=lambda flags: ONE_LANE in flags)))
    if WIDE_SAMPLE in sources:
        jobs += [Job(WIDE_SAMPLE, [*flags, "-UPO_BUILD_SCALAR", f"-DPO_BUILD_{name}", *target])
                 for flags in one_lane_builds for name, target in INSTRUCTION_SETS.items()]
    return jobs


def findings_of(job: Job) -> list[str]:
    result = subprocess.run(["clang-tidy", "--quiet", str(ROOT / job.source), "--", *job.flags],
                            capture_output=True, text=True, errors="replace")
    if result.returncode == 0:
        return []
    findings = [finding for finding in FINDING.split(result.stdout) if finding]
    return findings or [f"{job.source}: clang-tidy failed\n{result.stderr}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured folder")
    parser.add_argument("paths", nargs="*", help="files or folders (default: all)")
    options = parser.parse_args()
    paths = [os.path.abspath(path) for path in options.paths]
    sources = [source for source in project_files(*paths) if source.endswith(".c")]
    if not sources:
        parser.error("no C file is there")

    seen = set()  # every file that includes a header repeats its findings
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in pool.map(findings_of, plan(sources, read_builds(options.build))):
            for finding in findings:
                headline = finding.partition("\n")[0]
                if headline not in seen:
                    seen.add(headline)
                    print(finding, end="", flush=True)
    print(f"{len(sources)} files, {len(seen)} findings")
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
