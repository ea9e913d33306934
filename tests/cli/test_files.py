"""Result files, as other programs see them."""
import json
import re
import shutil
import subprocess
import sys

import h5py
import pytest

RUN = "run dragonslayer --set mode=fight --games 2000 --out fight.h5"


def test_the_example_in_the_manual_finds_the_mean_twice(playout):
    manual = (playout.root / "docs" / "files.md").read_text()
    [command] = re.findall(r"```sh\nplayout (.*?)\n```", manual, re.DOTALL)
    [script] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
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
