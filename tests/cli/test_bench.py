"""The benchmark, with laps too short to time anything."""
import csv
import importlib.util
import json
import os
import pathlib
import runpy
import shutil
import signal
import subprocess
import sys

import pytest
from long_runs import await_work, end

QUICK = "--seconds 0.001"
KNOWN = {"dragonslayer/A": 0.7151405342, "dragonslayer/B": 0.5749589699, "pig/plug-in": 0.534698}


def test_every_workload_runs_against_its_baseline(playout):
    answer = playout.json(f"bench {QUICK} --threads 1 --baseline scalar/reference")
    results = {result["workload"]: result for result in answer["results"]}
    games = {"dragonslayer", "dragoneering", "power-auction", "robots", "fantos", "pig", "skirmish",
             "climb", "connect4", "realm"}
    assert {name.split("/")[0] for name in results} == games
    assert answer["skipped"] == []
    assert set(results["robots/duel"]["ratios"]) == {"reference"}
    assert set(results["pig/plug-in"]["ratios"]) == {"scalar"}
    assert (results["pig/lua"]["isa"], results["pig/lua"]["useful_lanes"]) == ("scalar", 1)
    assert {name for name in results if name.endswith("/default")} == {
        f"{game['name']}/default" for game in playout.json("games")["games"]}
    default = playout.json("run robots --seed 1 --games 5000")
    assert results["robots/default"]["digest"] == default["digest"]
    assert "fastest_scalar" not in results["robots/default"]
    ratios = results["robots/brawlers"]["ratios"]
    fastest = min("scalar", "reference", key=lambda name: ratios[name]["mean"])
    assert results["robots/brawlers"]["fastest_scalar"] == {"baseline": fastest,
                                                            "ratio": ratios[fastest]}
    only = results["dragonslayer/B-only"]
    again = playout.json(only["command"].removeprefix("playout "))
    assert again["only"]
    assert again["digest"] == only["digest"] != results["dragonslayer/B"]["digest"]
    assert [(row["workload"], row["command"].split()[1], list(row["ratios"]))
            for row in answer["commands"]] == [
        (f"commands/{name}", name, ["run"]) for name in ("compare", "optimize", "tournament")]
    for result in results.values():
        assert sum(result["split"].values()) == pytest.approx(1)
        assert 0 < result["useful_lanes"] <= 1


def test_the_findings_name_the_set_and_whoever_is_ahead(playout):
    text = " ".join(playout(f"bench A {QUICK} --threads 1 --isa scalar --out b.h5 "
                            "--baseline scalar/reference").stdout.split())
    [result] = playout.json("show b.h5")["results"]
    rate = float(f"{result['games_per_second']['mean']:.3g}")
    assert f"One thread plays {rate:,.0f} games a second (dragonslayer/A, scalar)." in text
    fastest = result["fastest_scalar"]
    assert f"With scalar it has {fastest['ratio']['mean']:.2f}× (dragonslayer/A) the" in text
    for baseline, ratio in result["ratios"].items():
        ahead = f"{baseline} in dragonslayer/A ({1 / ratio['mean']:.2f}×)"
        assert (ahead in text) == (ratio["mean"] < 1)


def test_compiled_scripts_are_timed_against_the_interpreter(playout):
    answer = playout.json(f"bench pig/lua skirmish dragonslayer/lua {QUICK} --threads 1 "
                          "--compile always")
    pig, skirmish, agent = answer["results"]
    assert [(set(result["ratios"]), result["compiled"]) for result in (pig, skirmish, agent)] == [
        ({"scalar", "interpreter"}, 1), ({"interpreter"}, 1), ({"interpreter"}, 1)]
    product = pig["ratios"]["interpreter"]["mean"] * skirmish["ratios"]["interpreter"]["mean"]
    assert answer["compiled_games"]["workloads"] == ["pig/lua", "skirmish/lua"]
    assert answer["compiled_games"]["speedup"]["mean"] == pytest.approx(product ** 0.5)


def test_without_a_compiler_scripts_are_timed_in_the_interpreter(playout, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    line = f"bench pig/lua {QUICK} --threads 1 --compile"
    answer = playout.json(f"{line} auto")
    [result], [skipped] = answer["results"], answer["skipped"]
    assert (result["compiled"], list(result["ratios"])) == (0, ["scalar"])
    assert "no-such-cc" in skipped["reason"]
    playout.refuses(f"{line} always", "pig/lua", "no-such-cc", status=1)


def test_the_digest_is_that_of_run_on_every_set_and_thread_count(playout):
    answer = playout.json(f"bench B {QUICK} --isa all --threads 3,2 --baseline ceiling")
    sets = playout("--version").stdout.split(":")[1].split()
    assert [(r["isa"], r["threads"]) for r in answer["results"]] == [
        (isa, threads) for isa in sets for threads in (1, 2, 3)]
    digest = playout.json(answer["results"][0]["command"].removeprefix("playout "))["digest"]
    for result in answer["results"]:
        assert result["digest"] == digest
        assert ("ceiling" in result["ratios"]) == result["isa"].startswith("avx")
        assert ("speedup" in result) == (result["threads"] > 1)


def test_the_baselines_in_c_find_the_known_answers(playout):
    answer = playout.json("bench A B plug-in --seconds 0.01 --threads 1 --isa all "
                          "--baseline ceiling/scalar")
    assert {baseline["workload"] for baseline in answer["baselines"]} == set(KNOWN)
    for baseline in answer["baselines"]:
        assert baseline["win"] == pytest.approx(KNOWN[baseline["workload"]],
                                                abs=5e-4 + 2.5 / baseline["games"] ** 0.5)


def test_the_baselines_in_python_find_the_known_answers(playout, monkeypatch):
    """Compiling takes Numba seconds, so its source runs as plain Python."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    numpy = pytest.importorskip("numpy")
    for library, games in ("numpy", 400_000), ("numba", 3200):
        pytest.importorskip(library)
        source = playout.root / "bench" / "baselines" / f"with_{library}.py"
        with numpy.errstate(over="ignore"):
            dragon_wins = runpy.run_path(str(source))["dragon_wins"]
            for name in "AB":
                assert dragon_wins(name == "B", 0, games) / games == pytest.approx(
                    KNOWN[f"dragonslayer/{name}"], abs=2 / games ** 0.5)


@pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="needs Numba")
@pytest.mark.plain_build
def test_numba_on_equal_terms_counts_what_the_engine_counts(playout, monkeypatch):
    """Among this many games, hundreds of draws need more than 16 bits."""
    monkeypatch.setenv("NUMBA_OPT", "0")
    source = playout.root / "bench" / "baselines" / "with_numba_exact.py"
    counted = subprocess.run(
        [sys.executable, "-c", f"""{source.read_text()}
print([[part.tolist() for part in tally(is_b, 0, 100_000)] for is_b in (False, True)])"""],
        check=True, capture_output=True).stdout
    for agents, (winners, choices, rounds) in zip(("ascending", "1=random --agent cover"),
                                                  json.loads(counted), strict=True):
        line = f"run dragonslayer --set mode=fight --agent {agents} --seed 1 --games 1e5 --csv"
        rows = list(csv.reader(playout(f"{line} --sheet distributions").stdout.splitlines()))
        for name, counts in ("winners", winners), ("rounds", [0, *rounds]):
            assert {int(row[2]): int(row[3]) for row in rows if row[1] == name} == {
                value: games for value, games in enumerate(counts) if games}
        rows = list(csv.reader(playout(f"{line} --sheet choices").stdout.splitlines()))[1:]
        assert {(int(row[3]), int(row[4]), row[5]): int(row[6]) for row in rows if int(row[6])} == {
            (lap, seat, f"d{sides}"): count
            for lap, seats in enumerate(choices, 1) for seat, dice in enumerate(seats, 1)
            for sides, count in zip((4, 6, 8, 10, 12, 20), dice) if count}


@pytest.mark.skipif(not importlib.util.find_spec("numpy"), reason="needs NumPy")
def test_numpy_runs_beside_the_engine_whatever_is_in_the_folder(playout):
    pathlib.Path("numpy.py").write_text("raise ImportError('the wrong one')")
    answer = playout.json(f"bench A {QUICK} --threads 1 --baseline numpy --python {sys.executable}")
    assert list(answer["results"][0]["ratios"]) == ["numpy"]


def test_what_a_copy_lacks_is_skipped_with_a_note(playout):
    playout.program = shutil.copy(playout.program, os.getcwd())
    text = playout(f"bench A pig {QUICK} --threads 1 --python ./absent").stdout
    assert "Skipped pig/plug-in: this copy lacks examples/pig/pig.so." in text
    assert "Skipped numba: ./absent cannot be run." in text
    assert "dragonslayer/A" in text


def test_a_skipped_baseline_gives_the_cause_in_each_python(playout, monkeypatch):
    """This copy has no package beside it, and the first Python has no NumPy."""
    playout.program = shutil.copy(playout.program, os.getcwd())
    pathlib.Path("python3").write_text("#!/bin/sh\necho the first lacks NumPy\n")
    pathlib.Path("python3").chmod(0o755)
    monkeypatch.setenv("PATH", os.getcwd())
    line = f"bench A {QUICK} --threads 1 --baseline callback"
    alone = playout.json(f"{line} --python /usr/bin/python3")["skipped"]
    if not alone:
        pytest.skip("the system's Python has playout installed")
    [skipped] = playout.json(line)["skipped"]
    assert alone[0]["reason"] in skipped["reason"] and "the first lacks NumPy" in skipped["reason"]


def test_a_game_of_ones_own_and_its_files(playout):
    shutil.copy(playout.root / "examples" / "craps.lua", "my craps.lua")
    answer = playout.json(f"bench 'my craps.lua' {QUICK} --threads 1 --out b.h5")
    assert [result["workload"] for result in answer["results"]] == ["my craps.lua"]
    assert playout.json("show b.h5") == answer
    playout.refuses("bench --out b.h5", "b.h5")


def test_an_interruption_ends_it_with_a_partial_result(playout):
    with playout.start("bench robots --seconds 20 --threads 1 --json") as process:
        await_work(process)
        output, _ = end(process, signal.SIGINT)
    assert (process.returncode, json.loads(output)["partial"]) == (130, True)


def write_results(path, *rows, encoding="utf-8"):
    def around(value):
        return {"mean": value, "low": value * 0.98, "high": value * 1.02}

    results = [{"workload": name, "isa": "avx2", "threads": 1, "digest": digest,
                "games_per_second": around(rate),
                "ratios": {"reference": around(ratio)} if ratio else {}}
               for name, rate, ratio, digest in rows]
    pathlib.Path(path).write_text(json.dumps({"results": results}), encoding)


def test_a_comparison_tells_a_faster_program_from_a_faster_machine(playout):
    write_results("old.json", ("tuned", 100, 4, "a"), ("same", 100, 4, "a"), ("lone", 100, 0, "a"),
                  ("gone", 100, 4, "a"), encoding="utf-8-sig")
    write_results("new.json", ("tuned", 300, 6, "a"), ("same", 200, 4, "b"), ("lone", 50, 0, "a"))
    changes = playout.json("bench --compare old.json new.json")["changes"]
    assert [(c["workload"], c["change"]["mean"], c["verdict"], c["same_digest"])
            for c in changes] == [
        ("tuned", 2, "faster", True), ("same", 1, "unclear", False), ("lone", -0.5, "slower", True)]
    assert changes[0]["change_against_baseline"]["mean"] == 0.5
    text = playout("bench --compare old.json new.json").stdout
    assert "the games, in same." in text and "only one file has them: 1." in text


def test_it_compares_its_own_output(playout):
    pathlib.Path("a.json").write_text(
        playout(f"bench duel compare {QUICK} --threads 1 --json").stdout)
    changes = playout.json("bench --compare a.json a.json")["changes"]
    assert [(change["workload"], change["change"]["mean"]) for change in changes] == [
        ("robots/duel", 0), ("commands/compare", 0)]


def test_refusals(playout):
    write_results("a.json", ("one", 100, 4, "a"))
    write_results("b.json", ("other", 100, 4, "a"))
    pathlib.Path("run.json").write_text('{"games": 5}')
    pathlib.Path("table.txt").write_text("Benchmark")
    playout.refuses("bench robots/dual", "robots/duel")
    playout.refuses("bench absent.lua", "absent.lua")
    playout.refuses("bench --isa avx3", "avx3")
    playout.refuses("bench --threads 1/0", "--threads", "'0'")
    playout.refuses("bench --baseline numbo", "numba")
    playout.refuses("bench --compare a.json", "two files")
    playout.refuses("bench --compare a.json absent.json", "cannot read absent.json")
    playout.refuses("bench --compare a.json table.txt", "table.txt, line 1")
    playout.refuses("bench --compare run.json a.json", "run.json holds no results")
    playout.refuses("bench --compare a.json b.json", "share no workload")
    playout.refuses("bensh", "'bench'")
