"""A row for each game."""
import json
import os
import random
import re
import signal
import subprocess
import sys
import time

import numpy
import pytest
from long_runs import FIGHT, SLOWLY, assert_same_rows, await_checkpoint, disk_of, end, rows_of

RAW = f"run {FIGHT} --raw"


def interrupt(playout, line, how=signal.SIGKILL):
    process = playout.start(f"{line} {SLOWLY}")
    await_checkpoint(process, "a.h5", 2)
    end(process, how)


@pytest.mark.parametrize("game", ["dragonslayer", "dragoneering", "robots"])
def test_every_column_has_the_mean_that_was_tallied(playout, game):
    values = playout.json(f"run {game} --games 3000 --seed 1 --raw --out a.h5")["values"]
    rows = rows_of("a.h5")
    assert list(rows["game"]) == list(range(3000))
    assert set(values) - set(rows) <= {"seat_gap"}
    for name in set(values) & set(rows):
        recorded = rows[name][rows[name] > -2 ** 63]
        assert recorded.size == 0 if values[name] is None else (
            recorded.mean() == pytest.approx(values[name]["mean"], rel=1e-9)), name
    assert os.listdir() == ["a.h5"]


def test_rows_keep_each_games_numbers_together(playout):
    run = f"{RAW} --games 70000 --of 'P(win.2>0 and win.3=0)'"
    [chance] = [value["mean"] for name, value in
                playout.json(f"{run} --threads 3 --out all.h5")["values"].items() if "(" in name]
    rows = rows_of("all.h5")
    fits = (rows["win.2"] > 0) & (rows["win.3"] == 0)
    assert fits.mean() == pytest.approx(chance) and set(rows["win.1"]) == {0, 1}
    found = playout.json("replay all.h5 --find 'win.2>0 and win.3=0'")
    assert int(found["index"]) == rows["game"][fits][0]
    playout(f"{run} --where 'win.2>0 and win.3=0' --by rounds --out some.h5")
    numpy.testing.assert_equal(rows_of("some.h5"), {name: rows[name][fits] for name in rows})


def test_no_game_fits(playout):
    playout(f"{RAW} --games 100 --where 'rounds>99' --out a.h5")
    playout("resume a.h5 --games 200")
    assert rows_of("a.h5")["game"].size == 0


def test_the_size_is_foretold(playout):
    said = playout(f"{RAW} --games 100k --out a.h5").stderr
    [(number, unit)] = re.findall(r"a\.h5 will take about ([\d.]+) (kB|MB)", said)
    foretold = float(number) * {"kB": 1e3, "MB": 1e6}[unit]
    assert 0.6 < os.path.getsize("a.h5") / foretold < 1.6
    assert "each million games" in playout(f"{RAW} --precision 0.1 --out b.h5").stderr
    assert playout(f"{RAW} --games 10 --out c.h5 --quiet").stderr == ""


def test_rows_survive_kills_and_extension(playout):
    run = f"{RAW} --where 'rounds>5 and win.3>0'"
    moments = random.Random(3)
    for line in [f"{run} --games 150k --out a.h5"] + ["resume a.h5"] * 3:
        process = playout.start(f"{line} {SLOWLY}")
        await_checkpoint(process, "a.h5")
        time.sleep(moments.uniform(0, 0.01))
        end(process, signal.SIGKILL)
        with open("a.h5.rows", "ab") as side:
            side.write(b"half a block")
    playout("resume a.h5 --out copy.h5")
    playout("resume a.h5")
    assert_same_rows("a.h5", "copy.h5")
    interrupt(playout, "resume a.h5 --games 220k", signal.SIGINT)
    playout("resume a.h5")
    playout(f"{run} --games 220k --out whole.h5")
    assert_same_rows("a.h5", "whole.h5")
    assert not os.path.exists("a.h5.rows")


def test_shards_with_a_gap_and_an_unfinished_one(playout):
    run = f"{RAW} --games 200k"
    playout(f"{run} --shard 1/3 --out 1.h5")
    interrupt(playout, f"{run} --shard 3/3 --out a.h5")
    games = playout.json("merge a.h5 1.h5 --out all.h5")["games"]
    assert list(rows_of("all.h5")["game"]) == [*range(66666), *range(133333, 66667 + games)]
    playout("resume all.h5")
    playout(f"{run} --out whole.h5")
    assert_same_rows("all.h5", "whole.h5")


def test_a_lost_damaged_or_foreign_side_file_is_refused(playout, tmp_path):
    side = tmp_path / "a.h5.rows"
    interrupt(playout, f"{RAW} --games 1M --seed 2 --out a.h5")
    foreign = side.read_bytes()
    os.remove("a.h5")
    interrupt(playout, f"{RAW} --games 1M --out a.h5")
    good = side.read_bytes()
    for content, cause in [(good[:100], "truncated"), (foreign, "another run"),
                           (good[:80] + bytes([good[80] ^ 1]) + good[81:], "damaged")]:
        side.write_bytes(content)
        playout.refuses("resume a.h5", "a.h5.rows", cause)
        assert side.read_bytes() == content
    side.unlink()
    playout.refuses("resume a.h5", "a.h5.rows", "No such file")
    assert playout.json("show a.h5")["games"] > 0


def test_two_programs_do_not_share_a_side_file(playout):
    process = playout.start(f"{RAW} --games 20M {SLOWLY} --out a.h5")
    try:
        await_checkpoint(process, "a.h5")
        process.send_signal(signal.SIGSTOP)
        playout.refuses("resume a.h5", "another playout is writing")
    finally:
        end(process, signal.SIGKILL)


def test_a_full_disk_stops_the_run_where_it_can_be_resumed(playout):
    run = f"{RAW} --games 150k"
    done = playout(f"{run} --threads 1 --checkpoint 0 --out a.h5 --json --quiet", 1,
                   preexec_fn=disk_of(90_000))
    assert done.stderr == "playout: cannot write a.h5.rows: File too large\n"
    assert json.loads(done.stdout)["partial"]
    playout("resume a.h5")
    playout(f"{run} --out whole.h5")
    assert_same_rows("a.h5", "whole.h5")


def test_no_room_for_the_last_step_loses_no_game(playout):
    playout(f"{RAW} --games 30k --out whole.h5")
    done = playout(f"{RAW} --games 30k --out a.h5 --quiet", 1,
                   preexec_fn=disk_of(os.path.getsize("whole.h5") - 2000))
    assert "File too large; the games are saved" in done.stderr
    assert "Speed" not in playout("resume a.h5").stdout
    assert_same_rows("a.h5", "whole.h5")


def test_refusals(playout, tmp_path):
    playout.refuses(RAW, "needs --out")
    playout.refuses(f"{RAW} --exact --out a.h5", "--exact")
    playout.refuses(f"{RAW} --games 1e15 --out a.h5", "the disk has")
    assert os.listdir() == []
    (tmp_path / "a.h5.rows").write_text("my notes")
    playout.refuses(f"{RAW} --out a.h5", "a.h5.rows is in the way")
    assert (tmp_path / "a.h5.rows").read_text() == "my notes"


def test_the_example_in_the_manual(playout):
    manual = (playout.root / "docs" / "long-runs.md").read_text()
    [command] = re.findall(r"^playout (run .*--raw.*)$", manual, re.MULTILINE)
    [script] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    playout(f"{command} --games 5000")
    where = playout.json("run dragonslayer --seed 1 --games 5000 --where 'rounds>40'")
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert float(printed) == pytest.approx(where["values"]["win.1"]["mean"])
