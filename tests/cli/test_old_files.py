"""Files of a release open, whole, in every later one. tools/keep_files.py adds them."""
import csv
import io
import json
import os
import pathlib

import h5py
import pytest

FILES = sorted((pathlib.Path(__file__).parents[1] / "files").rglob("*.h5"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_opens_whole(playout, path):
    stored = json.loads(path.with_suffix(".json").read_text())
    shown = playout.json(f"show '{path}'")
    # A checkpoint is summed up anew, perhaps with more keys, on this machine and in this moment.
    varying = {"seconds", "threads", "isa"} if path.stem == "checkpoint" else set()
    assert {key: shown[key] for key in stored if key not in varying} == {
        key: stored[key] for key in stored if key not in varying}

    with h5py.File(path) as file:
        description = json.loads(file["description"][0])
        lengths = {name: len(table) for name, table in file["tables"].items()}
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


def test_there_are_files_of_the_present_format(playout):
    playout("run dragonslayer --games 1 --out new.h5")
    with h5py.File("new.h5") as file:
        folder = f"format-{file.attrs['format_version']}"
    assert folder in {path.parent.name for path in FILES}
