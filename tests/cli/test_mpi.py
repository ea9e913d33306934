"""Ranks on this host."""
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess

import pytest
from long_runs import FIGHT, assert_same_rows, await_checkpoint, counts, end

MODULE = "playout-mpi.so"
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --bind-to none".split()
# Shared memory alone, which also spares the search for network hardware, and no ssh.
SETTINGS = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
OPEN_MPI_4 = "-q --mca plm isolated".split()
ENDLESS = f"run {FIGHT} --games 1e14 --threads 1 --checkpoint 0 --out a.h5 --json"


@pytest.fixture
def mpirun(playout):
    if not shutil.which("mpirun") or not pathlib.Path(playout.program).with_name(MODULE).exists():
        pytest.skip("needs Open MPI")
    version = subprocess.run(["mpirun", "--version"], capture_output=True, text=True).stdout
    launcher = MPIRUN + (OPEN_MPI_4 if ") 4." in version else [])
    started = []

    def start(line, ranks=3, more=()):
        started.append(subprocess.Popen(
            [*launcher, "-n", str(ranks), *playout.words(line), *more], stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            env={**os.environ, **SETTINGS}))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            end(process, signal.SIGTERM)


def finish(process, status=0):
    printed, messages = process.communicate(timeout=120)
    assert process.returncode == status, messages
    return printed, re.sub(r"(?ms)^-{70,}\n.*?^-{70,}\n", "", messages)  # mpirun's own boxes


def ranks_of(process):
    ranks = {}
    for pid in pathlib.Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
        variables = pathlib.Path(f"/proc/{pid}/environ").read_text()
        ranks[int(variables.split("OMPI_COMM_WORLD_RANK=")[1].split("\0")[0])] = int(pid)
    return ranks


def assert_resumes(playout):
    games = playout.json("show a.h5")["games"] + 1000
    assert counts(playout.json(f"resume a.h5 --games {games}")) == counts(
        playout.json(f"run {FIGHT} --games {games}"))


@pytest.mark.parametrize("only", ["", " --only --of points.2"])
def test_ranks_give_one_answer_one_file_and_the_same_rows(playout, mpirun, only):
    run = "run dragonslayer --games 60001 --where 'rounds>20' --by win.1 --of 'P(fights>6)' --raw"
    run += only
    answer = json.loads(finish(mpirun(f"{run} --threads 2 --out a.h5 --json"))[0])
    assert (answer["ranks"], answer["threads"], os.listdir()) == (3, 6, ["a.h5"])
    assert counts(playout.json(f"{run} --seed {answer['seed']} --out b.h5")) == counts(answer)
    assert_same_rows("a.h5", "b.h5")


@pytest.mark.parametrize("line", [
    f"run {FIGHT} --precision 0.003",
    "compare dragonslayer --set mode=fight --set dice=4/6 --seat 1 optimal random --seed 1",
    "tournament dragonslayer cover ascending random --games 3000 --seed 1",
    "diff dragonslayer --after head_start=3 --games 3000 --seed 1",
    "sweep dragonslayer --vary head_start=0..3 --vary reroll --games 3000 --seed 1",
    "optimize dragonslayer --set mode=fight --seat 1 cover:factor=1..4 --games 20k --seed 1",
])
def test_experiments_decide_as_they_do_alone(playout, mpirun, line):
    assert counts(json.loads(finish(mpirun(f"{line} --json"))[0])) == counts(playout.json(line))


def test_an_audit_sends_its_learned_player_to_the_ranks(playout, mpirun):
    line = f"audit {playout.root / 'examples' / 'pig.lua'} --games 200 --seed 1 --threads 1"
    answer = json.loads(finish(mpirun(f"{line} --json", ranks=2))[0])
    assert "learned" in [rung["name"] for rung in answer["ladder"]]
    alone = playout.json(line)
    assert (answer["digest"], answer["findings"]) == (alone["digest"], alone["findings"])


def test_scripts_are_sent_to_ranks_that_lack_them(playout, mpirun, tmp_path):
    shutil.copy(playout.root / "examples" / "duel.lua", "my duel.lua")
    shutil.copytree(playout.root / "examples" / "duel", "duel")
    (tmp_path / "elsewhere").mkdir()
    line = "run 'my duel.lua' --games 300 --seed 1 --json"
    printed, _ = finish(mpirun(line, 1, [":", "-n", "1", "--wdir", str(tmp_path / "elsewhere"),
                                         *playout.words(line)]))
    assert counts(json.loads(printed)) == counts(json.loads(playout(line).stdout))


def test_ranks_play_compiled_code_and_tell_what_they_hand_back(playout, mpirun):
    pathlib.Path("half.lua").write_text("""game { seats = 1 }
        function play() if chance(0.5) then return math.min(1, #{ 1, nil, 3 }) end end""")
    pathlib.Path("s.yaml").write_text("game: half.lua\ngames: 100k\nseed: 1\ncompile: always\n")
    printed, messages = finish(mpirun("study s.yaml --threads 1 --json"))
    answer = json.loads(printed)
    assert counts(answer) == counts(playout.json("study s.yaml --compile never"))
    # The games that are won are those handed back, on whichever rank.
    assert 1 - answer["compiled"] == pytest.approx(answer["values"]["win.1"]["mean"], abs=1e-9)
    assert messages.count("half.lua:2") == 1


def test_errors_are_said_once_and_end_all_ranks(playout, mpirun, tmp_path):
    assert finish(mpirun("run chess"), 2) == ("", playout("run chess", 2).stderr)
    (tmp_path / "cheat.lua").write_text("function decide() error('caught') end")
    _, messages = finish(mpirun("run dragonslayer --agent cheat.lua --games 1e9"), 1)
    assert messages.count("\n") == 1 and "caught" in messages and "playout replay" in messages
    _, messages = finish(mpirun("games", 1, [":", "-n", "1", *playout.words("describe pig")]), 2)
    assert "rank 1 has other arguments" in messages


@pytest.mark.parametrize("rank", [0, 2])
def test_a_signal_to_any_rank_stops_and_saves(playout, mpirun, rank):
    process = mpirun(ENDLESS)
    await_checkpoint(process, "a.h5")
    os.kill(ranks_of(process)[rank], signal.SIGTERM)
    assert json.loads(finish(process, 130)[0]) == playout.json("show a.h5")
    assert_resumes(playout)


@pytest.mark.parametrize("agent", ["cover", "rollout:effort=2000"])
def test_ctrl_c_on_mpirun_prints_and_saves_before_the_ranks_are_killed(playout, mpirun, agent):
    process = mpirun(ENDLESS.replace("--agent cover", f"--agent {agent}"), 2)
    await_checkpoint(process, "a.h5", 2)
    printed, _ = end(process, signal.SIGINT)
    assert json.loads(printed) == playout.json("show a.h5")


def test_a_lost_rank_ends_the_run_and_leaves_a_checkpoint(playout, mpirun):
    process = mpirun(ENDLESS)
    await_checkpoint(process, "a.h5")
    os.kill(ranks_of(process)[1], signal.SIGKILL)
    finish(process, 128 + signal.SIGKILL)
    assert_resumes(playout)


def test_the_module_is_sought_only_under_a_launcher(playout, mpirun, tmp_path):
    module = pathlib.Path(playout.program).with_name(MODULE)
    assert "mpi" not in playout("games", env={"LD_DEBUG": "files"}).stderr.replace(
        playout.program, "")
    (tmp_path / "bin").mkdir()
    playout.program = shutil.copy(playout.program, tmp_path / "bin")
    srun = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0", "PMIX_RANK": "0"}
    assert "built without MPI" in playout("games", 2, env=srun).stderr
    assert playout("games", 2, env={**srun, "SLURM_PROCID": "1"}).stderr == ""
    playout("games", env={**srun, "PLAYOUT_MPI": "off"})
    playout("games", env={"SLURM_NTASKS": "2", "SLURM_PROCID": "0"})
    (tmp_path / "lib" / "playout").mkdir(parents=True)
    shutil.copy(module, tmp_path / "lib" / "playout")
    assert json.loads(finish(mpirun(f"run {FIGHT} --games 99 --json", 2))[0])["ranks"] == 2
