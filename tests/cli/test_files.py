"""Result files, as other programs see them."""
import csv
import json
import re
import shutil
import subprocess
import sys

import h5py
import numpy
import pytest

RUN = "run dragonslayer --set mode=fight --games 2000 --out fight.h5"


def test_the_example_in_the_manual_finds_the_mean_twice(playout):
    manual = (playout.root / "docs" / "files.md").read_text()
    [command] = re.findall(r"```sh\nplayout (.*?)\n```", manual, re.DOTALL)
    script = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0]
    mean = playout.json(command)["values"]["rounds"]["mean"]
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert [float(line) for line in printed.split()] == pytest.approx([mean, mean], rel=1e-12)


def test_the_manual_names_every_part_of_a_file(playout):
    manual = (playout.root / "docs" / "files.md").read_text()
    playout(RUN)
    with h5py.File("fight.h5") as file:
        parts = [*file, *file.attrs, *json.loads(file["description"][0])]
    assert [part for part in parts if not re.search(f"`{part}[`/]", manual)] == []


def test_replacing_a_file_that_is_open_harms_neither_side(playout):
    playout(f"{RUN} --seed 1")
    with h5py.File("fight.h5") as file:
        playout(f"{RUN} --seed 2 --force")
        assert json.loads(file["answer"][0])["seed"] == "1"
        assert playout.json("show fight.h5")["seed"] == "2"


@pytest.mark.skipif(not shutil.which("h5dump"), reason="needs h5dump")
def test_h5dump_reads_all_of_a_file(playout):
    playout(RUN)
    dump = subprocess.run(["h5dump", "fight.h5"], capture_output=True, text=True)
    assert (dump.returncode, dump.stderr) == (0, "")
    assert 'DATASET "distributions"' in dump.stdout


def test_a_bad_file_gets_one_line(playout, tmp_path):
    playout(RUN)
    (tmp_path / "half.h5").write_bytes((tmp_path / "fight.h5").read_bytes()[:3000])
    playout.refuses("show half.h5", "half.h5 is truncated")
    with h5py.File("foreign.h5", "w") as file:
        file["answer"] = [1, 2, 3]
    playout.refuses("plot foreign.h5", "not a playout result")
    with h5py.File("fight.h5", "r+") as file:
        file.attrs["format_version"] = 1000
    playout.refuses("report fight.h5 --out fight.html", "needs a newer playout")


def columns_of(playout, table):
    """By the manual's own recipe."""
    manual = (playout.root / "docs" / "files.md").read_text()
    names = {"h5py": h5py}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    return names["columns_of"](table)


def write_metrics(tmp_path, names, seats=16):
    (tmp_path / "many.lua").write_text(f"""
        parameter("k", 1, {{low = 1, high = 5}})
        game {{ seats = {seats} }}
        local names = {{ {", ".join(map(json.dumps, names))} }}
        for _, name in ipairs(names) do counter(name, {{ per_seat = true }}) end
        function play()
          for _, name in ipairs(names) do add(name, roll({seats}), roll(6)) end
          return roll({seats})
        end""")


def assert_stored_whole(playout, line, version):
    printed = playout(f"{line} --seed 1 --out a.h5 --csv").stdout
    assert playout("show a.h5 --csv").stdout == printed
    head, *rows = csv.reader(printed.splitlines())
    with h5py.File("a.h5") as file:
        assert file.attrs["format_version"] == version
        main = json.loads(file["description"][0])["main_table"]
        columns = columns_of(playout, file["tables"][main])
    assert list(columns) == head
    for values, cells in zip(columns.values(), zip(*rows)):
        if values.dtype.kind == "S":
            assert [value.decode() for value in values] == list(cells)
        else:
            numpy.testing.assert_equal(values, [float(cell or "nan") for cell in cells])
    if shutil.which("h5dump"):
        dump = subprocess.run(["h5dump", "a.h5"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert (dump.returncode, dump.stderr) == (0, b"")


@pytest.mark.parametrize("metrics, version", [(30, 1), (34, 2), (128, 2)])
def test_a_sweep_of_the_most_metrics_and_seats_is_stored(playout, tmp_path, metrics, version):
    write_metrics(tmp_path, [f"resource_{i}" for i in range(metrics)])
    assert_stored_whole(playout, "sweep many.lua --vary k=1..2 --games 20", version)


def test_long_names_are_stored(playout, tmp_path):
    write_metrics(tmp_path, ["a" * 70_000, "b"], seats=2)
    assert_stored_whole(playout, "sweep many.lua --vary k=1..2 --games 20", 2)
    playout("run many.lua --games 20 --raw --out raw.h5")
    playout("resume raw.h5 --games 30")
    with h5py.File("raw.h5") as file:
        assert len(file["raw"]["a" * 70_000 + ".2"]) == 30


@pytest.mark.plain_build
def test_rows_of_the_most_metrics_and_seats_are_stored(playout, tmp_path):
    write_metrics(tmp_path, [f"resource_{i}" for i in range(128)])
    playout("run many.lua --games 2100 --seed 1 --raw --out a.h5")
    values = playout.json("resume a.h5 --games 2200")["values"]
    with h5py.File("a.h5") as file:
        assert len(file["raw"]) > 128 * 16
        assert list(file["raw/game"]) == list(range(2200))
        for name in "resource_0.1", "resource_127.16":
            assert file["raw"][name][:].mean() == pytest.approx(values[name]["mean"])


def test_negative_numbers_stay_numbers_in_csv(playout, tmp_path):
    effects = playout("sensitivity dragonslayer --games 100 --seed 1 --csv").stdout
    assert "\nhead_start,0,-1," in effects
    (tmp_path / "debt.lua").write_text("""
        game { seats = 1 }
        counter("debt")
        function play() add("debt", -roll(2)) end""")
    groups = playout("run debt.lua --games 100 --seed 1 --by debt --csv").stdout
    assert [row[0] for row in csv.reader(groups.splitlines())] == ["group", "-2", "-1"]


def test_text_that_only_begins_like_a_number_stays_text_in_csv(playout, tmp_path):
    (tmp_path / "words.lua").write_text("""
        parameter("word", "-1+1", { choices = { "-1+1", "-007", "-inf", "-", "+1", "-0.5" } })
        game { seats = 2 }
        function play() return roll(2) end""")
    points = playout("sweep words.lua --vary 'word=-1+1,-007,-inf,-,+1,-0.5' --games 9 --csv")
    words = [row["word"] for row in csv.DictReader(points.stdout.splitlines())]
    assert words == ["'-1+1", "'-007", "'-inf", "'-", "'+1", "-0.5"]
