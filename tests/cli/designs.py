"""What the tests of the experiments share."""
import pathlib
import signal
import time

GAMES = pathlib.Path(__file__).resolve().parent / "games"
TOLL = GAMES / "toll.lua"
SHORTCUT = GAMES / "shortcut.lua"
DUEL = "dragonslayer --set mode=fight --set players=2 --set knave=false --agent cover"
SHORT_DUEL = f"{DUEL} --set dice=4/6/8"


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def interrupt_at_first_checkpoint(playout, line):
    pathlib.Path("cut.h5").unlink(missing_ok=True)
    process = playout.start(f"{line} --out cut.h5 --checkpoint 0 --threads 1")
    try:
        while process.poll() is None and not pathlib.Path("cut.h5").exists():
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    finally:
        process.kill()
    return process.returncode == 130 and playout.json("show cut.h5").get("partial")


def cut_short(playout, line):
    """Leaves cut.h5. On a busy machine the command may finish before the signal comes."""
    assert any(interrupt_at_first_checkpoint(playout, line) for _ in range(10))


def resumes_to_the_same_digest(playout, line):
    cut_short(playout, line)
    return playout.json("resume cut.h5")["digest"] == playout.json(line)["digest"]


def shards_merge_to_the_same_answer(playout, line, key):
    for shard in (1, 2):
        playout(f"{line} --shard {shard}/2 --out {shard}.h5")
    merged, whole = playout.json("merge 1.h5 2.h5 --out all.h5"), playout.json(line)
    return (merged["digest"], merged[key]) == (whole["digest"], whole[key])
