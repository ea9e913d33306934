"""A sweep's memory grows only with what it reports."""
import json
import pathlib
import subprocess

import h5py
import pytest
from designs import GAMES
from long_runs import counts

pytestmark = pytest.mark.plain_build

MANY_POINTS = "dragonslayer --vary head_start=-500..499 --vary points_to_win=1..20 --games 10"
LONG_HISTOGRAMS = f"{GAMES}/fine_scores.lua --vary k=1..200 --games 10000"


def answer_within_100_mb(playout, line):
    """The peak is read from /proc, since the one that wait4 gives starts at the parent's."""
    peak = 0
    with open("answer.json", "w") as printed:
        process = subprocess.Popen(playout.words(f"{line} --threads 2 --json"), stdout=printed)
        playout.started.append(process)
        while process.returncode is None:
            for row in pathlib.Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if row.startswith("VmHWM:"):
                    peak = int(row.split()[1])
            try:
                process.wait(0.01)
            except subprocess.TimeoutExpired:
                pass
    assert process.returncode == 0 and 0 < peak < 100_000
    return counts(json.loads(pathlib.Path("answer.json").read_text()))


@pytest.mark.parametrize("sweep, points, games", [(MANY_POINTS, 20000, 10),
                                                  (LONG_HISTOGRAMS, 200, 10000)],
                         ids=["many points", "long histograms"])
def test_a_large_sweep_is_saved_and_resumed_in_little_memory(playout, sweep, points, games):
    answer = answer_within_100_mb(playout, f"sweep {sweep} --seed 1 --out s.h5")
    assert len(answer["points"]) == points
    assert answer_within_100_mb(playout, "resume s.h5") == answer
    with h5py.File("s.h5") as file:
        assert counts(json.loads(file["answer"][0])) == answer
        rows = file["tables/distributions"][:]
    winners = rows[rows["quantity"] == b"winners"]
    assert winners["games"].sum() == points * games
    assert len(set(winners["scenario"])) == points
