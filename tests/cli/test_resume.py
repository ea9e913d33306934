"""Checkpoints, signals, extension and faults."""
import json
import os
import random
import shutil
import signal
import subprocess
import time

import h5py
import pytest
from long_runs import (FIGHT, SLOWLY, await_checkpoint, await_work, counts, disk_of, edit_request,
                       end)

ENDLESS = f"run {FIGHT} --games 1e14 {SLOWLY} --out a.h5"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_and_shows_a_prefix_of_the_games(playout, name):
    process = playout.start(f"{ENDLESS} --json")
    await_checkpoint(process, "a.h5")
    printed, messages = end(process, getattr(signal, name))
    answer = json.loads(printed)
    assert (process.returncode, answer["partial"]) == (130, True)
    assert messages == "playout: interrupted; to go on: playout resume a.h5\n"
    assert playout.json("show a.h5") == answer
    assert playout.json(f"run {FIGHT} --games {answer['games']}")["values"] == answer["values"]


def test_a_signal_does_not_wait_for_slow_games(playout, tmp_path):
    """A single game of this would take minutes."""
    process = playout.start("run dragonslayer --set points_to_win=1000 --set max_fights=4000 "
                            "--set instant_win=0 --agent rollout:effort=60000 --out a.h5")
    await_work(process)
    printed, _ = end(process, signal.SIGINT)
    assert process.returncode == 130 and "Partial" in printed
    assert playout.json("show a.h5")["games"] == 0


def test_kills_at_random_moments_lose_nothing(playout):
    run = f"run {FIGHT} --games 800k --by rounds --of 'P(win.2>0)'"
    moments = random.Random(7)
    played = [0]
    for line in [f"{run} --out a.h5"] + ["resume a.h5"] * 5:
        process = playout.start(f"{line} {SLOWLY}")
        await_checkpoint(process, "a.h5")
        time.sleep(moments.uniform(0, 0.02))
        end(process, signal.SIGKILL)
        shown = playout.json("show a.h5")
        assert shown["partial"] and shown["games"] > played[-1]
        played.append(shown["games"])
    assert counts(playout.json("resume a.h5")) == counts(playout.json(run))
    assert "partial" not in playout.json("show a.h5")


def test_resuming_plays_only_what_is_missing(playout):
    playout(f"run {FIGHT} --games 1000 --out a.h5")
    assert "Speed" not in playout("resume a.h5").stdout
    assert " 234 games in" in playout("resume a.h5 --games 1234").stdout


def test_a_run_to_a_precision_stops_where_an_unbroken_one_does(playout):
    run = f"run {FIGHT} --precision 0.002"
    process = playout.start(f"{run} {SLOWLY} --out a.h5")
    await_checkpoint(process, "a.h5", 3)
    end(process, signal.SIGKILL)
    playout.refuses("resume a.h5 --games 1", "fewer than")
    assert counts(playout.json("resume a.h5")) == counts(playout.json(run))
    longer = playout.json("resume a.h5 --games 400k")
    assert counts(longer) == counts(playout.json(f"run {FIGHT} --games 400k"))


def test_extension_needs_neither_the_script_nor_the_seed(playout):
    shutil.copy(playout.root / "examples" / "pig.lua", "pig.lua")
    seed = playout.json("run pig.lua --games 30 --out a.h5")["seed"]
    whole = playout.json(f"run pig.lua --games 70 --seed {seed}")
    os.remove("pig.lua")
    assert counts(playout.json("resume a.h5 --games 70 --out b.h5")) == counts(whole)
    assert playout.json("show a.h5")["games"] == 30
    playout.refuses("resume a.h5 --games 70 --out b.h5", "b.h5 already exists")


def test_refusals_leave_the_file_alone(playout, tmp_path):
    playout(f"run {FIGHT} --games 1000 --out a.h5")
    playout(f"run {FIGHT} --games 1000 --shard 1/2 --out shard.h5")
    playout(f"run {FIGHT} --set dice=4/6 --exact --out exact.h5")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    playout.refuses("resume a.h5 --games 999", "fewer than the 1000")
    playout.refuses("resume shard.h5 --games 2000", "merge the shards first")
    playout.refuses("resume exact.h5 --games 2000", "no games to extend")
    playout.refuses("resume a.h5 --seed 2", "seed")
    playout.refuses("resume missing.h5", "missing.h5", "No such file")
    playout.refuses(f"run {FIGHT} --checkpoint 5", "needs --out")
    playout.refuses(f"run {FIGHT} --games 1e14 --out a.h5", "already exists")
    playout.refuses(f"run {FIGHT} --games 1e14 --out nowhere/a.h5", "nowhere does not exist")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("key, value, cause", [("version", 999, "rules version 999"),
                                               ("generator", "dice cup", "'dice cup'")])
def test_other_rules_can_be_looked_at_but_not_repeated(playout, key, value, cause):
    answer = playout.json(f"run {FIGHT} --games 1000 --out a.h5")
    edit_request("a.h5", lambda request: request["rules"].update({key: value}))
    for line in ["resume a.h5", "merge a.h5", "replay a.h5 --game 1"]:
        playout.refuses(line, cause)
    assert playout.json("show a.h5") == answer
    assert playout("plot a.h5 --format text").stdout


def test_a_journal_that_does_not_add_up_is_refused(playout):
    playout(f"run {FIGHT} --games 1000 --out a.h5")
    with h5py.File("a.h5", "r+") as file:
        file["journal"][2] = 999
    playout.refuses("resume a.h5", "do not fit")
    with h5py.File("a.h5", "r+") as file:
        file["journal"][3] = 2 ** 60
    playout.refuses("resume a.h5", "damaged")


def test_on_a_full_disk_the_result_is_printed_and_the_old_file_kept(playout, tmp_path):
    playout(f"run {FIGHT} --games 10 --out a.h5")
    before = (tmp_path / "a.h5").read_bytes()
    done = playout("resume a.h5 --games 2000 --quiet", 1, preexec_fn=disk_of(2000))
    assert done.stderr == "playout: cannot write a.h5: File too large\n"
    assert playout.json(f"run {FIGHT} --games 2000")["digest"] in done.stdout
    assert os.listdir() == ["a.h5"] and (tmp_path / "a.h5").read_bytes() == before


def test_failing_checkpoints_are_mentioned_once_and_stop_nothing(playout):
    done = playout(f"run {FIGHT} --games 100k --checkpoint 0 --out a.h5 --json", 1,
                   preexec_fn=disk_of(2000))
    assert json.loads(done.stdout)["games"] == 100_000
    assert done.stderr.count("playing on without a checkpoint") == 1


def test_output_that_has_nowhere_to_go_still_saves(playout):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, open("/dev/full", "w") as full:
        for output, cause in [(pipe, "Broken pipe"), (full, "No space left on device")]:
            done = subprocess.run(playout.words(f"run {FIGHT} --games 99 --out a.h5"),
                                  stdout=output, stderr=subprocess.PIPE, text=True)
            assert done.returncode == 1
            assert done.stderr == f"playout: cannot write the output: {cause}\n"
            assert playout.json("show a.h5")["games"] == 99
            os.remove("a.h5")


def test_a_failing_gnuplot_costs_only_the_pictures(playout, tmp_path):
    (tmp_path / "gnuplot").write_text("#!/bin/sh\necho 'out of ink' >&2\nexit 3\n")
    (tmp_path / "gnuplot").chmod(0o755)
    broken = {**os.environ, "PATH": str(tmp_path)}
    done = playout(f"run {FIGHT} --games 99 --out a.h5 --report a.html --json", 1, env=broken)
    assert done.stderr.count("\n") == 1 and "out of ink" in done.stderr
    assert playout.json("show a.h5") == json.loads(done.stdout)
    assert playout("plot a.h5", 1, env=broken).stderr.count("\n") == 1
