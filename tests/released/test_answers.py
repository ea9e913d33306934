"""The program still answers what its releases did. tools/keep_files.py adds their answers."""
import os
import pathlib

import pytest
from answers import changes, with_released_default
from keep_files import answer_to, kept_answers, listed

PROGRAM = pathlib.Path(os.environ["PLAYOUT"]).resolve()
ANSWERS = [pair for kind in ("digests", "answers") for pair in kept_answers(kind).items()]


@pytest.mark.parametrize("line, released", ANSWERS, ids=[line for line, _ in ANSWERS])
def test_the_answer_is_the_released_one(line, released):
    answer = answer_to(PROGRAM, with_released_default(line))
    assert list(changes(line, released, answer)) == []


@pytest.mark.parametrize("kind", ["digests", "answers", "plugins"])
def test_every_listed_command_has_a_released_answer(kind):
    assert set(kept_answers(kind)) == set(listed(kind))


@pytest.mark.parametrize("new, faults", [
    ({"digest": "a", "seconds": 2.0, "rows": [{"mean": 0.5, "more": 1}], "more": 1}, 0),
    ({"digest": "b", "seconds": 1.0, "rows": [{"mean": 0.5}]}, 1),
    ({"digest": "a", "seconds": "1", "rows": [{"mean": 0.5}]}, 1),
    ({"digest": "a", "seconds": 1.0, "rows": [{"mean": 0.500001}]}, 1),
    ({"digest": "a", "seconds": 1.0, "rows": []}, 1),
    ({"rows": [{}]}, 3),
])
def test_only_new_keys_and_the_machine_may_differ(new, faults):
    old = {"digest": "a", "seconds": 1.0, "rows": [{"mean": 0.5}]}
    assert len(list(changes("run", old, new))) == faults
