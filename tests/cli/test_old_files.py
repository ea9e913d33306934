"""Files of a release open, whole, in every later one. tools/keep_files.py adds them."""
import csv
import io
import json
import os
import pathlib
import shutil

import h5py
import pytest
from answers import changes
from keep_files import FIGHT
from long_runs import assert_same_rows

FILES = sorted((pathlib.Path(__file__).parents[1] / "files").rglob("*.h5"))
UNFINISHED = [path for path in FILES if path.with_suffix(".digest").exists()]
FINISHED = [path for path in FILES if path not in UNFINISHED and path.stem != "checkpoint"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda it: f"{it.parent.name}/{it.stem}")


def stored_answer(path):
    return json.loads(path.with_suffix(".json").read_text())


def resume(playout, path, options=""):
    for part in path.parent.glob(f"{path.name}*"):
        shutil.copy(part, ".")
    return playout(f"resume {path.name} {options}").stdout


@each(FILES)
def test_it_shows_what_it_showed(playout, path):
    stored, shown = stored_answer(path), playout.json(f"show '{path}'")
    if path.stem.startswith(("checkpoint", "killed")):
        # These are summed up anew, on this machine and in this moment, and perhaps with more keys.
        assert list(changes("show", stored, shown)) == []
    else:
        assert {key: shown[key] for key in stored} == stored


@each(FINISHED + [path for path in FILES if path.stem in ("checkpoint", "stopped-sweep")])
def test_it_opens_whole(playout, path):
    stored = stored_answer(path)
    with h5py.File(path) as file:
        description = json.loads(file["description"][0])
        lengths = {name: len(next(iter(table.values())) if isinstance(table, h5py.Group) else table)
                   for name, table in file["tables"].items()}
    for name in {description.get("main_table"), "distributions"} & set(lengths):
        rows = list(csv.reader(io.StringIO(playout(f"show '{path}' --sheet {name}").stdout)))
        assert len(rows) == lengths[name] + 1
    assert stored["digest"] in playout(f"show '{path}' --all").stdout

    playout(f"plot '{path}' --out plots")
    pictures = set(os.listdir("plots"))
    assert {figure["name"] + ".svg" for figure in description["figures"]} <= pictures
    playout(f"report '{path}' --out report.html")
    page = pathlib.Path("report.html").read_text()
    assert stored["digest"] in page and page.count("<svg") >= len(pictures) > 0


@each(FINISHED)
def test_a_finished_one_resumes_without_playing_again(playout, path):
    printed = resume(playout, path)
    assert stored_answer(path)["digest"] in printed and "Speed" not in printed


@each(UNFINISHED)
def test_an_unfinished_one_resumes_to_the_digest_of_an_unbroken_run(playout, path):
    whole = path.with_suffix(".digest").read_text().strip()
    assert stored_answer(path)["partial"] and stored_answer(path)["digest"] != whole
    assert json.loads(resume(playout, path, "--json"))["digest"] == whole


@each(path for path in FILES if path.stem == "checkpoint")
def test_an_endless_run_can_be_given_an_end(playout, path):
    games = f"--games {2 * stored_answer(path)['games']}"
    assert playout.json(f"run {FIGHT} {games}")["digest"] in resume(playout, path, games)


@each(path for path in FILES if path.stem.endswith("run-raw"))
def test_rows_are_kept_and_extended(playout, path):
    where = "--where 'rounds>1 and win.1'" if path in UNFINISHED else ""
    resume(playout, path, "--games 50k")
    playout(f"run {FIGHT} --games 50k --raw {where} --out whole.h5")
    assert_same_rows(path.name, "whole.h5")


@each(path for path in FILES if path.stem == "run-shard")
def test_a_shard_merges_with_a_new_one(playout, path):
    playout(f"run {FIGHT} --shard 2/2 --out 2.h5")
    assert playout.json(f"merge '{path}' 2.h5 --out all.h5")["digest"] == playout.json(
        f"run {FIGHT}")["digest"]


def test_there_are_files_of_the_present_format(playout):
    playout("run dragonslayer --games 1 --out new.h5")
    with h5py.File("new.h5") as file:
        folder = f"format-{file.attrs['format_version']}"
    assert folder in {path.parent.name for path in FILES}
