"""Under the variables that Slurm sets. MPI must not even be loaded: without PMIx it would abort."""
import json
import os
import subprocess

import pytest

STEP = {"SLURM_JOB_ID": "7", "SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4",
        "SLURM_PROCID": "0"}
RUN = "run dragonslayer --games 10 --json"
# Slurm tells each task its own process id.
AS_TASK = 'export SLURM_TASK_PID=$$; exec "$@"'
IN_SHELL = 'export SLURM_TASK_PID=$$; "$@"; exit $?'


def srun(playout, script, line, terminal="", **variables):
    """The leader of a new session takes the first terminal that it opens for its own."""
    done = subprocess.run(
        ["bash", "-c", f"exec <{terminal or os.devnull}; {script}", "task", *playout.words(line)],
        env={**STEP, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded", **variables},
        capture_output=True, text=True, timeout=60, start_new_session=True)
    loaded = subprocess.check_output("cat loaded.*", shell=True, text=True)
    assert "libglib" in loaded and "playout-mpi.so" not in loaded
    return done


@pytest.mark.parametrize("rank", ["0", "3"])
def test_a_shell_without_pmix_runs_playout_alone(playout, rank):
    assert json.loads(srun(playout, IN_SHELL, RUN, SLURM_PROCID=rank).stdout)["games"] == 10


def test_an_interactive_shell_runs_playout_alone_even_with_pmix(playout):
    ends = os.openpty()
    done = srun(playout, IN_SHELL, RUN, os.ttyname(ends[1]), SLURM_PTY_PORT="1", PMIX_RANK="0")
    for descriptor in ends:
        os.close(descriptor)
    assert json.loads(done.stdout)["games"] == 10


@pytest.mark.parametrize("line", ["--version", "", "run --help"])
def test_help_and_the_version_need_no_other_ranks(playout, line):
    assert srun(playout, AS_TASK, line, PMIX_RANK="0").stdout == playout(line).stdout


@pytest.mark.parametrize("pmi", [{}, {"PMI_RANK": "0", "PMI_SIZE": "4"}])
def test_tasks_that_cannot_meet_are_refused(playout, pmi):
    done = srun(playout, AS_TASK, RUN, **pmi)
    assert (done.returncode, done.stdout) == (2, "")
    assert "srun --mpi=pmix" in done.stderr and "PLAYOUT_MPI=off" in done.stderr


def test_only_the_first_task_says_so(playout):
    done = srun(playout, AS_TASK, RUN, SLURM_PROCID="2")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "")
