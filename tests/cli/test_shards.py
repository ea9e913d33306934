import pathlib
import signal

import pytest
from long_runs import FIGHT, SLOWLY, await_checkpoint, counts, edit_request, end

RUN = f"run {FIGHT} --games 70001 --where 'rounds>1' --by rounds --of 'P(win.2>0)'"


def play_shards(playout, run, numbers, count):
    for number in numbers:
        playout(f"{run} --shard {number}/{count} --out {number}.h5")


def test_shards_merge_in_any_order_and_in_stages(playout):
    play_shards(playout, RUN, [1, 2, 3], 3)
    whole = counts(playout.json(RUN))
    assert counts(playout.json("merge 3.h5 1.h5 2.h5")) == whole
    playout("merge 1.h5 3.h5 --out some.h5")
    assert counts(playout.json("merge 2.h5 some.h5 --out all.h5")) == whole
    assert playout.json("resume all.h5 --games 80000")["digest"] == playout.json(
        f"{RUN} --games 80000")["digest"]


def test_gaps_are_reported_and_can_be_played(playout):
    run = f"run {FIGHT} --games 1000"
    play_shards(playout, run, [2, 4], 5)
    merged = playout.json("merge 2.h5 4.h5 --out all.h5")
    assert (merged["partial"], merged["games"]) == (True, 400)
    assert [(gap["first"], gap["last"]) for gap in merged["gaps"]] == [
        (0, 199), (400, 599), (800, 999)]
    assert "0 to 199, 400 to 599, 800 to 999" in " ".join(playout("show all.h5").stdout.split())
    assert counts(playout.json("resume all.h5")) == counts(playout.json(run))


def test_a_killed_shard_leaves_a_gap_until_it_is_resumed(playout):
    run = f"run {FIGHT} --games 800k"
    play_shards(playout, run, [1], 2)
    process = playout.start(f"{run} --shard 2/2 {SLOWLY} --out 2.h5")
    await_checkpoint(process, "2.h5")
    end(process, signal.SIGKILL)
    merged = playout.json("merge 1.h5 2.h5")
    assert merged["gaps"] == [{"first": merged["games"], "last": 799_999}]
    assert playout.json("resume 2.h5")["games"] == 400_000
    assert counts(playout.json("merge 1.h5 2.h5")) == counts(playout.json(run))


def test_more_shards_than_games(playout):
    play_shards(playout, f"run {FIGHT} --games 2", [1, 2, 3], 3)
    assert counts(playout.json("merge 1.h5 2.h5 3.h5")) == counts(
        playout.json(f"run {FIGHT} --games 2"))


@pytest.mark.parametrize("change, cause", [
    ("--seed 2", "--seed is 1 in one and 2 in the other"),
    ("--games 2k", "--games is 1000 in one and 2k in the other"),
    ("--set dice=4/6", "--set is mode=fight in one and mode=fight dice=4/6 in the other"),
    ("--agent 2=random", "--agent"),
    ("--where win.1", "--where is unset in one and win.1 in the other"),
    ("--raw", "--raw is unset in one"),
    ("--shard 2/3", "overlap in games 333 to 499"),
    ("--shard 1/2", "overlap in games 0 to 499"),
])
def test_merge_names_the_difference(playout, change, cause):
    play_shards(playout, f"run {FIGHT} --games 1000", [1], 2)
    playout(f"run {FIGHT} --games 1e3 --shard 2/2 --out 2.h5 {change}")
    playout.refuses("merge 1.h5 2.h5 --out all.h5", "1.h5 with 2.h5", cause)
    assert not pathlib.Path("all.h5").exists()


def test_merge_refuses_changed_tables_and_rules(playout, tmp_path):
    run = "run dragoneering --set dragons=my.csv --seed 1 --games 20"
    table = playout("describe dragoneering --table dragons").stdout
    (tmp_path / "my.csv").write_text(table)
    play_shards(playout, run, [1, 2], 3)
    (tmp_path / "my.csv").write_text(table.replace("Lava", "Magma"))
    play_shards(playout, run, [3], 3)
    playout.refuses("merge 1.h5 2.h5 3.h5", "3.h5", "different contents of my.csv")
    edit_request("2.h5", lambda request: request["rules"].update(version=999))
    playout.refuses("merge 1.h5 2.h5", "the other by version 999")


def test_what_cannot_be_split(playout):
    for shard in ["0/2", "3/2", "1", "a/b", "1/10001"]:
        playout.refuses(f"run {FIGHT} --games 10 --shard {shard}", "K/N", "at most 10000")
    playout.refuses("run dragonslayer --games 10 --shard 1/2", "needs --seed and --games")
    playout.refuses(f"run {FIGHT} --shard 1/2", "needs --seed and --games")
    playout.refuses(f"run {FIGHT} --games 10 --shard 1/2 --precision 0.1", "--precision")
    playout.refuses(f"run {FIGHT} --games 10 --shard 1/2 --exact", "--exact")
    playout.refuses("optimize dragonslayer --seat 1 order:dice=any --shard 1/2", "mpirun")
    playout(f"run {FIGHT} --precision 0.1 --out a.h5")
    playout.refuses("merge a.h5", "not one that shards can share")
