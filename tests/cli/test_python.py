"""The commands as Python functions, against the program."""
import csv
import html
import inspect
import io
import os
import pathlib
import pickle
import re
import signal
import subprocess
import sys
import threading

import pytest

from conftest import ROOT
from package import EXAMPLES, FIGHT, FOLDER, po

pytestmark = pytest.mark.usefixtures("playout")  # for a folder of its own


def timeless(answer):
    return {key: value for key, value in answer.items() if key != "seconds"}


@pytest.mark.parametrize("call, line", [
    (lambda: po.run("dragonslayer", **FIGHT, agent={1: "random"}, games=1e4),
     "run dragonslayer --set mode=fight --seed 1 --agent 1=random --games 10000"),
    (lambda: po.run(game="dragonslayer", set={"mode": "fight", "dice": [4, 6], "knave": False},
                    exact=True, raw=False, where=None, max_positions=10**5, seed=2**64 - 1),
     "run dragonslayer --set mode=fight --set dice=4/6 --set knave=false --exact "
     f"--max-positions 100000 --seed {2**64 - 1}"),
    (lambda: po.sweep("dragonslayer", **FIGHT, games=500,
                      vary={"dice": [[4, 6], (6, 8)], "agent.1": ["random", "cover:factor=1"]}),
     "sweep dragonslayer --set mode=fight --seed 1 --games 500 --vary dice=4/6,6/8 "
     "--vary 'agent.1=random;cover:factor=1'"),
    (lambda: po.tournament("dragonslayer", ["random", "cover"], {"up": "ascending"}, games=500,
                           seed=1),
     "tournament dragonslayer random cover up=ascending --games 500 --seed 1"),
    (lambda: po.describe(EXAMPLES / "kuhn.lua"), f"describe {EXAMPLES}/kuhn.lua"),
    (lambda: po.replay("dragonslayer", game=3, seed=1), "replay dragonslayer --game 3 --seed 1"),
])
def test_a_function_answers_as_its_command(playout, call, line):
    assert timeless(call().answer) == timeless(playout.json(line))


def test_every_shared_command_is_there_with_its_options(playout):
    listed = set(re.findall(r"^  (\w+)  ", playout("--help").stdout, re.M)) - {"bench", "play"}
    assert listed == {name for name in dir(po) if isinstance(getattr(po, name), po.Command)}
    for name in listed:
        flags = re.findall(r"^  --([\w-]+)", playout(f"{name} --help").stdout, re.M)
        keywords = {key.rstrip("_") for key in inspect.signature(getattr(po, name)).parameters}
        assert {flag.replace("-", "_") for flag in flags} <= keywords
    assert "confidence: of the intervals" in str(po.run.__doc__)


def test_a_study_takes_the_keywords_of_its_own_command(playout):
    pathlib.Path("s.yaml").write_text("command: run\ngame: dragonslayer\nseed: 4\n")
    own = po.study("s.yaml", games=700, set=["mode=fight", "head_start=1"], raw=False).answer
    assert timeless(own) == timeless(playout.json("study s.yaml --games 700 --set mode=fight "
                                                  "--set head_start=1"))


def test_tables_hold_what_the_sheets_do_and_load_alike(playout):
    pandas = pytest.importorskip("pandas")
    made = po.sweep("dragonslayer", **FIGHT, vary={"head_start": range(3)}, games=900, out="s.h5")
    loaded = po.load(pathlib.Path("s.h5"))
    assert loaded.answer == made.answer and len(made.tables["distributions"]) > 10
    for name, table in made.tables.items():
        head, *rows = csv.reader(io.StringIO(playout(f"show s.h5 --sheet {name}").stdout))
        assert list(table) == head and len(table) == len(rows)
        for column, cells in zip(head, zip(*rows)):
            if table[column].dtype != object:
                assert list(table[column].fillna(-7)) == [float(cell or -7) for cell in cells]
        pandas.testing.assert_frame_equal(loaded.tables[name], table)


def test_without_pandas_tables_are_arrays(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    result = po.run("dragonslayer", **FIGHT, games=1000)
    counts = result.tables["distributions"]
    assert counts["games"].dtype.kind == "i"
    assert counts["games"][counts["quantity"] == "rounds"].sum() == 1000


def test_a_result_shows_its_summary_and_report_and_pickles(playout):
    result = po.run("dragonslayer", **FIGHT, games=1000, title='"></iframe><b>', report="r.html")
    assert "Who wins" in repr(result)
    page = re.fullmatch(r'<iframe [^<]*srcdoc="([^"]*)"[^<]*</iframe>', result._repr_html_() or "")
    assert page and html.unescape(page[1]) == pathlib.Path("r.html").read_text()
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.answer, copy.html, repr(copy)) == (result.answer, result.html, repr(result))
    assert po.check("dragonslayer", **FIGHT, games=1000, expect="win.1<1%").status == 1


def test_bad_input_raises_the_programs_message(playout, capfd):
    for call, line in [(lambda: po.run("dragonslayr"), "run dragonslayr"),
                       (lambda: po.run("robots", gmes=5), "run robots --gmes 5"),
                       (lambda: po.run("robots", games=-1), "run robots --games -1"),
                       (lambda: po.run(), "run"), (lambda: po.load("no.h5"), "show no.h5")]:
        with pytest.raises(po.BadInput) as raised:
            call()
        assert f"playout: {raised.value}\n" == playout(line, 2).stderr
    with pytest.raises(po.BadInput, match="NUL"):
        po.run("robots\0s")
    with pytest.raises(TypeError, match="once"):
        po.run("robots", game="fantos")
    pathlib.Path("bad.lua").write_text("game{seats=2}\nfunction play() error('oops') end")
    with pytest.raises(po.Failed, match="bad.lua:2: oops"):
        po.run("bad.lua", compile="never")
    assert capfd.readouterr() == ("", "")


def test_ctrl_c_saves_what_was_played_and_resuming_loses_nothing(caplog):
    def interrupt(progress):
        assert threading.current_thread() is threading.main_thread()
        assert (progress.unit, progress.total) == ("games", 1e13)
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as raised:
        po.run("dragonslayer", **FIGHT, games=10**13, threads=1, out="f.h5", progress=interrupt)
    assert isinstance(raised.value, po.Interrupted) and raised.value.result
    answer = raised.value.result.answer
    assert answer["partial"] and 0 < answer["games"] == po.load("f.h5").answer["games"]
    assert "to go on: playout resume f.h5" in caplog.text
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_plugin_finds_the_library_and_h5py_shares_the_process(playout):
    pytest.importorskip("h5py")
    pig = FOLDER.parent / "examples/pig/pig.so"
    script = (f"import playout; r = playout.run('{pig}', games=999, seed=1, out='p.h5');"
              "import h5py; h5py.File('p.h5'); print(r.answer['digest'])")
    printed = subprocess.check_output([sys.executable, "-Bc", script], text=True,
                                      env={**os.environ, "PYTHONPATH": str(FOLDER)})
    assert printed.strip() == playout.json(f"run {pig} --games 999 --seed 1")["digest"]


def test_the_code_of_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    os.symlink(EXAMPLES, "examples")
    names: dict[str, object] = {}
    exec("\n".join(blocks), names)
    assert {"own", "sums", "games"} <= names.keys()


def test_what_only_left_out_is_explained():
    result = po.run("dragonslayer", only=True, of="fights", games=500)
    assert result.answer["values"]["fights"]["mean"] > 1
    with pytest.raises(KeyError, match="only=True"):
        result.answer["values"]["rounds"]
    with pytest.raises(KeyError, match="only=True"):
        result.tables["choices"]


IN_GERMAN = """
import locale, playout
locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
assert locale.strcoll("a", "B") < 0
points = set()

def agent(turn):
    points.add(locale.localeconv()["decimal_point"])
    return turn.legal.argmax(1)

for more in [{"compile": "never"}, {"compile": "always"}, {"agent": agent}]:
    result = playout.run("game.lua", games=3000, threads=2, **more)
    assert result.answer["values"]["as_in_c"]["mean"] == 1, more
    assert "0.25" in str(result) and "0,25" not in str(result)
assert points == {","} == {locale.localeconv()["decimal_point"]}
games = playout.Games("game.lua", 2, seed=1)
games.step(0)
assert games.metrics["as_in_c"].all()
"""


def test_the_hosts_locale_changes_no_game(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"],
                   check=True)
    pathlib.Path("game.lua").write_text("""
        game{seats = 1}; decision("act", {moves = {"go"}})
        metric("as_in_c"); metric("quarter", {step = 0.25})
        function play()
          ask(1, "act", {})
          record("as_in_c", assert("B" < "a" and tostring(roll(1) / 4) == "0.25") and 1)
          record("quarter", 0.25)
        end""")
    subprocess.run([sys.executable, "-c", IN_GERMAN], check=True,
                   env={**os.environ, "LOCPATH": str(tmp_path), "PYTHONPATH": str(FOLDER)})
