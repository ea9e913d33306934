"""What was compiled against a release's headers still runs, and plays the released games."""
import json
import os
import pathlib
import subprocess

import pytest
from answers import changes
from keep_files import RELEASED, answer_to, build_outside, exported_by, kept_answers

PROGRAM = pathlib.Path(os.environ["PLAYOUT"]).resolve()
LIBRARY = PROGRAM.with_name("libplayout.so")
RELEASES = sorted(path.parent for path in RELEASED.glob("*/include"))
ANSWERS = kept_answers("plugins")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    build_outside(request.param, LIBRARY, folder)
    return folder


def play(built, *words):
    return subprocess.run([built / "play", *words], cwd=built, capture_output=True, text=True)


@pytest.mark.parametrize("line", ANSWERS)
def test_a_plugin_gives_the_released_answer(built, line):
    assert list(changes(line, ANSWERS[line], answer_to(PROGRAM, line, built))) == []


@pytest.mark.parametrize("words, line", [
    (["robots", "mode=duel", "kiter", "1=magnet"],
     "run robots --set mode=duel --agent kiter --grant 1=magnet"),
    ([RELEASED / "7603cda/inputs/pig.lua", "goal=20", "", ""], "run pig.lua --set goal=20"),
    (["pig.so", "", "", ""], "run pig.so"),
    (["pig.so", "goal=20", "1=players.so/five", ""],
     "run pig.so --set goal=20 --agent 1=players.so/five"),
])
def test_a_program_gives_the_released_answer(built, words, line):
    released = ANSWERS[f"{line} --seed 1 --games 300"]["json"]
    done = play(built, *words)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert (answer["seats"], answer["digest"]) == (2, released["digest"])
    assert answer["win.1"] == pytest.approx(released["values"]["win.1"], rel=1e-9)


def test_a_program_reads_a_refusal(built):
    assert play(built, "robts", "", "", "").stderr.startswith("refused: unknown game 'robts'")


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_released_symbol_is_still_exported(release):
    symbols = json.loads((release / "symbols.json").read_text())
    assert "po_play" in symbols["library"] and "po_allow" in symbols["program"]
    assert set(symbols["library"]) <= set(exported_by(LIBRARY))
    assert set(symbols["program"]) <= set(exported_by(PROGRAM))
    assert "libplayout.so.0]" in subprocess.check_output(["readelf", "-d", LIBRARY], text=True)
