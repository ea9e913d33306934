"""No output costs an input, another output, an earlier result or another program's work."""
import os
import pathlib
import shutil
import signal
import subprocess

import pytest
from long_runs import FIGHT, SLOWLY, assert_same_rows, await_checkpoint, counts, end

ENDLESS = "--games 1e12"  # so that a refusal after playing would never come
GAME = """
parameter("k", 1, { low = 1, high = 9 })
rows("cards", "name,cost\\nace,2\\n")
game { seats = 2 }
function play() return roll(2) end
"""
FAILS_LATE = """
game { seats = 2 }
function play() return roll(20000) == 1 and 0 or roll(2) end
"""


def snapshot():
    return {path: path.read_bytes() for path in pathlib.Path().rglob("*") if path.is_file()}


def spellings(name):
    os.makedirs("sub", exist_ok=True)
    os.symlink(".", "here")
    yield from (name, f"./{name}", f"sub/../{name}", f"here/{name}", os.path.abspath(name))
    if os.path.exists(name):
        yield from ("soft", "hard")


def interrupt(playout, line, how=signal.SIGKILL):
    process = playout.start(f"{line} {SLOWLY}")
    await_checkpoint(process, "a.h5", 2)
    return end(process, how)


@pytest.fixture
def inputs(playout, tmp_path):
    (tmp_path / "mine.lua").write_text(GAME)
    for name in "cards.csv", "other.csv":
        (tmp_path / name).write_text("name,cost\nace,1\n")
    shutil.copy(playout.root / "examples" / "cover.lua", "cover.lua")
    (tmp_path / "ask.yaml").write_text("game: mine.lua\ngames: 1e12\n")
    for part in 1, 2:
        playout(f"run mine.lua --set cards=cards.csv --games 20 --seed 1 --shard {part}/2 "
                f"--out {part}.h5")


@pytest.mark.parametrize("line, name", [
    (f"run mine.lua {ENDLESS} --report", "mine.lua"),
    (f"run mine.lua --set cards=cards.csv {ENDLESS} --out", "cards.csv"),
    (f"run dragonslayer --agent 1=cover.lua {ENDLESS} --out", "cover.lua"),
    ("tournament dragonslayer random cover.lua --games 1e9 --report", "cover.lua"),
    (f"sweep mine.lua --vary cards=cards.csv,other.csv {ENDLESS} --out", "other.csv"),
    ("study ask.yaml --out", "ask.yaml"),
    ("study ask.yaml --report", "mine.lua"),
    ("merge 1.h5 2.h5 --out", "2.h5"),
    ("merge 1.h5 2.h5 --report", "1.h5"),
    ("resume 1.h5 --out new.h5 --report", "1.h5"),
    ("resume 1.h5 --out", "mine.lua"),
    ("report 1.h5 --out", "1.h5"),
    ("report 1.h5 --out", "cards.csv"),
    ("bench mine.lua --out", "mine.lua"),
])
def test_no_output_replaces_an_input(playout, inputs, line, name):
    os.symlink(name, "soft")
    os.link(name, "hard")
    before = snapshot()
    for path in spellings(name):
        playout.refuses(f"{line} {path} --force", "would replace the input", name)
    assert snapshot() == before


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("line, name", [(f"run {FIGHT} {ENDLESS} --out a.h5", "a.h5"),
                                        (f"run {FIGHT} --raw --out a.h5", "a.h5.rows"),
                                        ("bench --out a.h5", "a.h5")])
def test_no_output_replaces_another(playout, tmp_path, line, name, exists):
    if exists:
        (tmp_path / name).write_text("earlier")
        os.symlink(name, "soft")
        os.link(name, "hard")
    before = snapshot()
    for path in spellings(name):
        playout.refuses(f"{line} --report {path} --force", "name the same file")
    assert snapshot() == before


def test_a_result_is_not_its_own_report_picture_or_printout(playout):
    playout(f"run {FIGHT} --games 100 --out wins.svg")
    before = snapshot()
    playout.refuses("plot wins.svg --out . --force", "would replace the input wins.svg")
    playout.refuses("resume wins.svg --report ./wins.svg --force", "name the same file")
    with open("wins.svg", "a") as printout:
        line = playout.words(f"run {FIGHT} {ENDLESS} --out wins.svg --force")
        done = subprocess.run(line, stdout=printout, stderr=subprocess.PIPE, text=True, timeout=60)
    assert done.returncode == 2 and "standard output" in done.stderr
    assert snapshot() == before


def test_resume_stays_in_place_under_any_name_of_its_file(playout):
    playout(f"run {FIGHT} --games 100 --out a.h5")
    os.symlink("a.h5", "link.h5")
    playout("resume a.h5 --games 200 --out ./link.h5")
    assert playout.json("show a.h5")["games"] == 200 and os.path.islink("link.h5")


@pytest.mark.parametrize("flags", ["--out link", "--out link --force", "--report link --force"])
def test_a_dangling_link_is_refused_before_playing(playout, flags):
    os.symlink("nowhere", "link")
    playout.refuses(f"run {FIGHT} {ENDLESS} {flags}", "link to a file that does not exist")
    assert os.listdir() == ["link"]


def test_a_file_has_one_writer_and_a_kill_leaves_no_lock(playout):
    playout(f"run {FIGHT} --games 100 --out other.h5")
    interrupt(playout, f"run {FIGHT} --games 300k --out a.h5")
    os.symlink("a.h5", "link.h5")
    process = playout.start(f"resume a.h5 {SLOWLY} --games 1e12 --report a.html")
    await_checkpoint(process, "a.h5")
    process.send_signal(signal.SIGSTOP)
    for line in ["resume a.h5", "resume ./link.h5", f"run {FIGHT} {ENDLESS} --out a.h5 --force",
                 "merge other.h5 --out a.h5 --force", "report other.h5 --out a.html"]:
        playout.refuses(line, "another playout is writing")
    games = playout.json("show a.h5")["games"]
    end(process, signal.SIGKILL)
    assert playout.json(f"resume a.h5 --games {games + 1} --report a.html")["games"] == games + 1
    assert not [name for name in os.listdir() if name.endswith(".lock")]


@pytest.mark.parametrize("raw", ["", "--raw"])
def test_a_forced_run_that_fails_leaves_an_interrupted_one_to_resume(playout, tmp_path, raw):
    run = f"run {FIGHT} --raw --games 150k"
    interrupt(playout, f"{run} --out a.h5", signal.SIGINT)
    (tmp_path / "late.lua").write_text(FAILS_LATE)
    (tmp_path / "soon.lua").write_text(FAILS_LATE.replace("20000", "2"))
    before = snapshot()
    for script in "soon.lua", "late.lua":
        done = playout(f"run {script} {raw} --seed 1 --games 1M {SLOWLY} --out a.h5 --force", 1)
        assert script in done.stderr and snapshot() == before
    playout("resume a.h5")
    playout(f"{run} --out whole.h5")
    assert_same_rows("a.h5", "whole.h5")


def test_an_extension_that_fails_leaves_the_finished_result(playout, tmp_path):
    (tmp_path / "late.lua").write_text(FAILS_LATE)
    playout("run late.lua --seed 1 --games 10 --out a.h5")
    before = snapshot()
    assert "late.lua" in playout(f"resume a.h5 --games 1M {SLOWLY}", 1).stderr
    assert snapshot() == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_replacement_resumes_and_only_then_replaces(playout, tmp_path, how):
    run = f"run {FIGHT} --raw --games 150k"
    playout(f"run {FIGHT} --games 100 --out a.h5 --report a.html")
    before = snapshot()
    interrupt(playout, f"{run} --seed 2 --out a.h5 --force", how)
    interrupt(playout, f"{run} --out a.h5 --report a.html --force", how)
    assert before.items() <= snapshot().items()
    assert "a.h5.unfinished-2" in playout("show a.h5").stderr
    assert counts(playout.json("resume a.h5")) == counts(playout.json(f"{run} --out whole.h5"))
    assert_same_rows("a.h5", "whole.h5")
    assert sorted(map(str, pathlib.Path().glob("a.*"))) == ["a.h5", "a.html"]


def test_a_finished_replacement_takes_the_earlier_rows_away(playout):
    interrupt(playout, f"run {FIGHT} --raw --games 1M --out a.h5", signal.SIGINT)
    playout(f"run {FIGHT} --games 100 --out a.h5 --force")
    assert os.listdir() == ["a.h5"]


def test_rows_are_not_written_through_a_link_to_another_runs(playout):
    interrupt(playout, f"run {FIGHT} --raw --games 1M --out a.h5", signal.SIGINT)
    os.symlink("a.h5.rows", "b.h5.rows")
    os.link("a.h5.rows", "c.h5.rows")
    before = snapshot()
    for out in "b.h5", "c.h5":
        playout.refuses(f"run {FIGHT} --raw --out {out} --force", "is in the way")
    assert snapshot() == before
