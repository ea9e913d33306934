"""What the tests of the experiments share."""
import pathlib
import signal

from interrupts import signal_at_checkpoint

GAMES = pathlib.Path(__file__).resolve().parent / "games"
TOLL = GAMES / "toll.lua"
SHORTCUT = GAMES / "shortcut.lua"
DUEL = "dragonslayer --set mode=fight --set players=2 --set knave=false --agent cover"
SHORT_DUEL = f"{DUEL} --set dice=4/6/8"


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def cut_short(playout, line):
    """Leaves cut.h5, interrupted at its first checkpoint."""
    pathlib.Path("cut.h5").unlink(missing_ok=True)  # or it would stay until the run is finished
    done = signal_at_checkpoint(playout.words(line), pathlib.Path("cut.h5"), signal.SIGINT)
    assert done.returncode == 130, done.stderr
    assert playout.json("show cut.h5")["partial"]


def resumes_to_the_same_digest(playout, line):
    cut_short(playout, line)
    return playout.json("resume cut.h5")["digest"] == playout.json(line)["digest"]


def shards_merge_to_the_same_answer(playout, line, key):
    for shard in (1, 2):
        playout(f"{line} --shard {shard}/2 --out {shard}.h5")
    merged, whole = playout.json("merge 1.h5 2.h5 --out all.h5"), playout.json(line)
    return (merged["digest"], merged[key]) == (whole["digest"], whole[key])
