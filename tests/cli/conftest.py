"""The program as its users call it. Each test runs in an empty folder of its own."""
import itertools
import json
import os
import pathlib
import shlex
import subprocess
import sys

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("PLAYOUT", ROOT / "build" / "playout"))
sys.path += [str(ROOT / "tools"), str(ROOT / "tests" / "released")]


class Playout:
    """Each method takes the arguments as one line, split as a shell would."""

    root = ROOT
    program = PROGRAM

    def __init__(self):
        self.started = []

    def words(self, line):
        return [self.program, *shlex.split(line)]

    def __call__(self, line, status=0, **options):
        done = subprocess.run(self.words(line), capture_output=True, text=True, timeout=300,
                              **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, line, status=0):
        return json.loads(self(line + " --json", status).stdout)

    def refuses(self, line, *causes, status=2):
        done = self(line, status)
        assert done.stdout == ""
        assert done.stderr.count("\n") == 1, done.stderr
        for cause in causes:
            assert cause in done.stderr

    def start(self, line):
        self.started.append(subprocess.Popen(self.words(line), stdout=subprocess.PIPE,
                                             stderr=subprocess.PIPE, text=True))
        return self.started[-1]


def pytest_configure(config):
    config.addinivalue_line("markers", "plain_build: too many games to repeat under a sanitizer")


def pytest_collection_modifyitems(config, items):
    """The cases of one test run much the same code, so a sanitizer's build takes every fourth."""
    if config.getoption("markexpr") == "not plain_build":
        tests = itertools.groupby(list(items), lambda item: item.originalname)
        items[:] = [case for _, cases in tests for case in list(cases)[::4]]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there would hide a broken set-up."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("PLAYOUT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]}, but PLAYOUT_NO_SKIPS is set"


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Compiled scripts stay out of the user's cache. A test that wants them asks with --compile,
    so that the code that it covers does not depend on a race with the compiler."""
    os.environ.setdefault("PLAYOUT_COMPILE", "never")
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def playout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = Playout()
    yield program
    for process in program.started:  # a failed test may leave an endless run
        process.kill()
        process.wait()
