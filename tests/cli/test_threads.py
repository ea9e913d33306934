"""The runner's threads under real commands. ThreadSanitizer runs these too, so they are small."""
import json
import resource
import signal

import pytest
from long_runs import FIGHT, await_checkpoint, counts, end


@pytest.mark.parametrize("line", [
    f"run {FIGHT} --games 20k --where 'rounds>1' --by rounds --raw --out a.h5 --force",
    "run ROOT/examples/pig.lua --games 40 --seed 1",
    f"sweep {FIGHT} --vary head_start=0..3 --games 5k",
    "compare dragonslayer --set mode=fight --set dice=4/6 optimal rollout:effort=8 --seat 1 "
    "--games 60 --seed 1",
    "learn dragonslayer --set mode=fight --set dice=4/6 --decisions 1000 --games 20 --seed 1",
])
def test_more_threads_change_nothing(playout, line):
    line = line.replace("ROOT", f"'{playout.root}'")
    assert counts(playout.json(f"{line} --threads 4")) == counts(
        playout.json(f"{line} --threads 1"))


def test_threads_stop_for_checkpoints_and_signals(playout):
    process = playout.start(f"run {FIGHT} --games 1e14 --threads 4 --checkpoint 0 --out a.h5")
    await_checkpoint(process, "a.h5", 2)
    _, messages = end(process, signal.SIGINT)
    assert process.returncode == 130, messages


def test_threads_stop_for_a_failure(playout, tmp_path):
    (tmp_path / "cheat.lua").write_text("function decide() error('caught') end")
    playout.refuses("run dragonslayer --agent cheat.lua --threads 4", "caught", status=1)


@pytest.mark.plain_build
def test_a_run_goes_on_with_the_threads_that_it_can_get(playout):
    def leave_room_for_few_stacks():
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 8 << 20))
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    line = f"run {FIGHT} --games 3M --json"
    cramped = playout(f"{line} --threads 1000", preexec_fn=leave_room_for_few_stacks)
    assert counts(json.loads(cramped.stdout)) == counts(json.loads(playout(line).stdout))
