"""Scripts as native code: the option, the compiler in the background, and the cache."""
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import time

import pytest
from long_runs import await_work, counts, end

SCRIPT = """
game { seats = 2 }
local sides = parameter("sides", 6)
function play() return best { roll(sides), roll(sides) } end
"""
RUN = "run dice.lua --seed 1 --games 500"
ENDLESS = "run dice.lua --seed 1 --games 1e14 --threads 2 --json"
# Longer than the time after which a run counts as long, and says why it is slow.
LONG_WORK = 1.2


@pytest.fixture(autouse=True)
def cache(playout, tmp_path, monkeypatch):
    pathlib.Path("dice.lua").write_text(SCRIPT)
    pathlib.Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.delenv("PLAYOUT_COMPILE")
    return tmp_path / "cache" / "playout"


@pytest.fixture
def use_compiler(monkeypatch):
    """Makes CC a shell script with that body."""
    def use(body):
        script = pathlib.Path("my cc").resolve()
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o700)
        monkeypatch.setenv("CC", f"'{script}'")
    return use


@pytest.fixture
def builds(use_compiler):
    """Tells how often the compiler has run."""
    log = pathlib.Path("builds")
    log.touch()
    use_compiler('echo >> builds; exec cc "$@"')
    return lambda: len(log.read_text())


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def entries(cache):
    return list(cache.glob("?" * 64))


def interpreted(playout, line=RUN):
    answer = playout.json(f"{line} --compile never")
    assert answer["compiled"] == 0
    return counts(answer)


def long_run(playout, more=""):
    process = playout.start(f"{ENDLESS} --threads 1 {more}")
    await_work(process, LONG_WORK)
    return process


def messages_of(process):
    return [line for line in end(process, signal.SIGINT)[1].splitlines() if "dice.lua" in line]


@pytest.mark.parametrize("line", [
    "run pig.lua --games 300 --threads 3",
    "run dragonslayer --set mode=fight --agent cover.lua --games 300",
    "compare pig.lua --seat 1 hold:at=15 hold --games 200",
    "solve pig.lua --set goal=6",
    "run pig.lua --set goal=6 --exact",
    "run pig.lua --set goal=20 --agent 1=rollout:effort=4 --games 20",
])
def test_compiled_code_gives_the_interpreters_answer(playout, line):
    for name in "pig.lua", "cover.lua":
        shutil.copy(playout.root / "examples" / name, name)
    answer = playout.json(f"{line} --seed 1 --compile always")
    assert answer["compiled"] > 0.999  # a search may begin in the interpreter
    assert counts(answer) == interpreted(playout, f"{line} --seed 1")
    assert os.listdir("tmp") == []


def test_only_scripts_are_reported_as_compiled(playout):
    assert "compiled" not in playout.json("run dragonslayer --games 10 --compile always")
    assert "compiled" not in playout(f"{RUN} --compile never").stdout
    assert ", compiled)" in playout(f"{RUN} --compile always").stdout
    playout.refuses(f"{RUN} --compile yes", "auto, always or never", "'yes'")


def test_the_environment_gives_the_default(playout, monkeypatch):
    monkeypatch.setenv("PLAYOUT_COMPILE", "always")
    assert (playout.json(RUN)["compiled"], interpreted(playout)["games"]) == (1, 500)
    monkeypatch.setenv("PLAYOUT_COMPILE", "off")
    playout.refuses(RUN, "PLAYOUT_COMPILE", "'off'")


def test_replay_finds_and_tells_the_same_game(playout, builds):
    line = "replay dice.lua --seed 1 --game 100 --find win.2"
    assert playout(f"{line} --compile always").stdout == playout(f"{line} --compile never").stdout
    assert builds() == 1


def test_an_agent_in_a_file_is_compiled_once(playout, builds):
    shutil.copy(playout.root / "examples" / "cover.lua", ".")
    playout("tournament dragonslayer cover.lua random --games 50 --compile always")
    assert builds() == 1


def test_reals_that_the_text_shows_need_no_second_build(playout, builds):
    pathlib.Path("reals.lua").write_text("""
        game{seats = 1, contest = "none"}; metric("m", {step = 0.01})
        local rate, weights = parameter("rate", 1, {step = 0.5}), {{gold = 0.5}}
        local function half(k) return k / 2 end
        function twice(k) return k * 2 end
        function play()
          local state, scores, least = {cash = 1, past = {}}, {}, math.huge
          state.cash = state.cash * rate + half(roll(6))
          for _, weight in pairs(weights[1]) do scores[#scores + 1] = weight * 3 end
          table.insert(state.past, math.random() + math.sqrt(2))
          state.past[2] = twice(scores[1])
          table.sort(state.past, function(a, b) return a - b > 0 end)
          for k = 1, half(5) do least = math.min(least, state.past[k] - 1) end
          record("m", least + (roll(2) == 1 and 0.25 or 1) + math.abs(-state.cash))
        end""")
    line = "run reals.lua --games 100 --seed 1"
    assert counts(playout.json(f"{line} --compile always")) == interpreted(playout, line)
    assert builds() == 1


def test_the_option_is_not_stored_and_serves_resume_and_studies(playout):
    playout(f"{RUN} --compile never --out a.h5")
    assert "--compile" not in playout("show a.h5").stdout
    assert playout.json("resume a.h5 --games 900 --compile always")["compiled"] == 1
    pathlib.Path("s.yaml").write_text("game: dice.lua\ngames: 50\ncompile: never\n")
    assert playout.json("study s.yaml")["compiled"] == 0
    assert playout.json("study s.yaml --compile always")["compiled"] == 1


def test_a_sweep_compiles_once_and_a_second_run_starts_from_the_cache(playout, builds, cache):
    playout("sweep dice.lua --vary sides=2..9 --games 50 --compile always")
    assert (builds(), playout.json(RUN)["compiled"], builds()) == (1, 1, 1)
    assert [path.stat().st_mode & 0o077 for path in (cache, *entries(cache))] == [0, 0]
    pathlib.Path("dice.lua").write_text(SCRIPT.replace("roll(sides),", "roll(sides) + 1,"))
    assert counts(playout.json(f"{RUN} --compile always")) == interpreted(playout)
    assert builds() == 2


def test_the_code_takes_over_in_the_middle_of_a_run(playout, cache):
    process = playout.start(ENDLESS)
    wait_until(lambda: entries(cache))
    await_work(process)
    answer = json.loads(end(process, signal.SIGINT)[0])
    assert 0 < answer["compiled"] < 1
    again = playout.json(f"run dice.lua --seed 1 --games {answer['games']}")
    assert (again["compiled"], again["values"]) == (1, answer["values"])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_neither_waits_for_the_compiler_nor_leaves_it_behind(playout, use_compiler, how):
    use_compiler('touch "$TMPDIR/part.o"; sleep 1000 & echo $! > new; mv new pid; wait')
    assert playout.json(RUN)["compiled"] == 0
    pathlib.Path("pid").unlink(missing_ok=True)
    process = playout.start(ENDLESS)
    wait_until(pathlib.Path("pid").exists)
    end(process, how)
    assert os.listdir("tmp") == []
    assert not pathlib.Path("/proc", pathlib.Path("pid").read_text().strip()).exists()


def test_an_interruption_ends_the_wait_for_the_compiler(playout, use_compiler):
    use_compiler("touch begun; sleep 1000")
    process = playout.start(f"{RUN} --compile always")
    wait_until(pathlib.Path("begun").exists)
    assert end(process, signal.SIGINT) == ("", "playout: interrupted\n")
    assert (process.returncode, os.listdir("tmp")) == (130, [])


@pytest.mark.parametrize("words", ["gcc", "clang", "env cc -g"])
def test_cc_names_the_compiler(playout, monkeypatch, words):
    if not shutil.which(words.split()[0]):
        pytest.skip(f"needs {words}")
    monkeypatch.setenv("CC", words)
    ignoring_children = playout(f"{RUN} --compile always --json",
                                preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert counts(json.loads(ignoring_children.stdout)) == interpreted(playout)


@pytest.mark.parametrize("words, cause", [
    ("no-such-cc", "cannot run no-such-cc"), ("false", "false failed"), ("true", "made no code"),
    ("'cc", "cannot read CC"), ("cc; touch shell", "cannot run cc;")])
def test_always_fails_with_the_cause_and_auto_plays_on(playout, monkeypatch, words, cause):
    monkeypatch.setenv("CC", words)
    playout.refuses(f"{RUN} --compile always", "cannot compile dice.lua", cause, status=1)
    assert counts(playout.json(RUN)) == interpreted(playout)


def test_an_obstacle_is_named(playout):
    pathlib.Path("dice.lua").write_text(SCRIPT + "local globals = _ENV")
    playout.refuses(f"{RUN} --compile always", "dice.lua", "_ENV", status=1)
    assert playout.json(RUN)["compiled"] == 0


def test_a_long_run_says_once_that_there_is_no_compiler(playout, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    [message] = messages_of(long_run(playout))
    assert "plays slowly" in message and "no-such-cc: install a C compiler" in message


def test_a_long_run_that_ends_before_the_compiler_says_how_to_fill_the_cache(playout, use_compiler):
    use_compiler("sleep 1000")
    [message] = messages_of(long_run(playout))
    assert "--compile always" in message


def cut_short(entry):
    entry.write_bytes(entry.read_bytes()[:1000])


def flip_a_bit(entry):
    data = bytearray(entry.read_bytes())
    data[len(data) // 2] ^= 1
    entry.write_bytes(data)


@pytest.mark.parametrize("spoil", [
    cut_short, flip_a_bit, lambda entry: entry.write_bytes(b""), lambda entry: entry.chmod(0o666)])
def test_a_spoilt_entry_is_replaced(playout, builds, cache, spoil):
    playout(f"{RUN} --compile always")
    spoil(*entries(cache))
    assert counts(playout.json(f"{RUN} --compile always")) == interpreted(playout)
    assert (playout.json(RUN)["compiled"], builds()) == (1, 2)


def test_a_cache_that_others_can_write_is_not_used(playout, builds, cache):
    playout(f"{RUN} --compile always")
    cache.chmod(0o777)
    assert (playout.json(f"{RUN} --compile always")["compiled"], builds()) == (1, 2)


def test_a_cache_that_cannot_be_made_costs_only_time(playout, cache):
    cache.parent.touch()
    assert counts(playout.json(f"{RUN} --compile always")) == interpreted(playout)
    [message] = messages_of(long_run(playout, "--compile always"))
    assert "compiled anew for every run" in message and str(cache) in message


def test_processes_share_the_cache(playout, cache):
    processes = [playout.start(f"{RUN} --compile always --json") for _ in range(3)]
    answers = [counts(json.loads(process.communicate()[0])) for process in processes]
    assert answers == [interpreted(playout)] * 3
    assert len(os.listdir(cache)) == 1


def test_the_cache_drops_its_oldest_entries(playout, cache):
    cache.mkdir(0o700, parents=True)
    for age, name in enumerate(["a" * 64, "b" * 64, "notes.txt"], 1):
        with open(cache / name, "wb") as file:
            file.truncate(40 << 20)
        os.utime(cache / name, (0, time.time() - 1000 * age))
    playout(f"{RUN} --compile always")
    assert [(cache / name).exists() for name in ("a" * 64, "b" * 64, "notes.txt")] == [
        True, False, True]


def handing_back(chance, ending="return 1"):
    pathlib.Path("dice.lua").write_text(f"""game {{ seats = 2 }}
        function play()
          if chance({chance}) then local n = #{{ 1, nil, 3 }} end
          {ending}
        end""")


def test_many_hand_backs_are_told_with_their_line_and_cause(playout):
    handing_back(0.5)
    done = playout(f"{RUN} --compile always --threads 2 --json")
    [message] = done.stderr.splitlines()
    assert "handed back" in message and "dice.lua:3: it takes the length" in message
    assert json.loads(done.stdout)["compiled"] == pytest.approx(0.5, abs=0.1)
    assert counts(json.loads(done.stdout)) == interpreted(playout)
    share = json.loads(done.stdout)["compiled"]
    assert f", {share:.0%} compiled)" in playout(RUN).stdout
    assert playout(f"{RUN} --quiet").stderr == ""


def test_few_hand_backs_and_those_of_a_failed_run_are_not_told(playout):
    handing_back(0.01)
    assert playout(f"{RUN} --compile always").stderr == ""
    handing_back(0.5, "assert(roll(50) > 1, 'unlucky')")
    playout.refuses(f"{RUN} --compile always", "dice.lua:4", "unlucky", status=1)


@pytest.mark.plain_build
def test_the_library_compiles_in_silence(playout, cache):
    library = pathlib.Path(playout.program).with_name("libplayout.so")
    program = f"""if True:
        import ctypes as c, glob
        class Words(c.Structure):
            _fields_ = [("size", c.c_size_t), ("game", c.c_char_p), ("lists", c.c_void_p * 3)]
        lib, error = c.CDLL("{library}"), c.create_string_buffer(1024)
        scenario, result = c.c_void_p(), c.c_void_p()
        lib.po_result_digest.restype = c.c_uint64
        assert not lib.po_scenario_open(c.byref(Words(c.sizeof(Words), b"dice.lua")),
                                        c.byref(scenario), error)
        def play():
            assert not lib.po_play(scenario, c.c_uint64(1), c.c_uint64(0), c.c_uint64(500), 1,
                                   c.byref(result), error)
            digest = lib.po_result_digest(result)
            lib.po_result_free(result)
            return f"{{digest:016x}}"
        digests = {{play()}}
        while not glob.glob("{cache}/" + "?" * 64):
            digests.add(play())
        print(*digests | {{play()}})
        lib.po_scenario_close(scenario)"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True,
                          timeout=120)
    assert (done.stdout.split(), done.stderr) == ([interpreted(playout)["digest"]], "")
