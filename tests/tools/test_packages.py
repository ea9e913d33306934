"""Installing, against stand-ins for dpkg, apt and sudo."""

import shutil
import subprocess
from pathlib import Path

import pytest

COMMON = Path(__file__).resolve().parents[2] / "tools" / "common.sh"
STAND_INS = {
    "dpkg-query": """for p in "${@:4}"; do
        [[ " $MISSING " == *" $p "* ]] || printf '<installed %s>' $p
    done""",
    "apt-cache": '[[ $2 == chromium ]] && echo "Candidate: (none)" || echo "Candidate: 1.0"',
    "apt-get": 'echo "apt-get $*" >>"$LOG"; exit $APT_STATUS',
    "id": "echo 1000",
    "sudo": 'echo "sudo $1" >>"$LOG"; [[ $1 != -n ]] || shift; exec "$@"',
}
REFUSING_SUDO = 'echo "sudo $1" >>"$LOG"; exit 1'


def install(folder, purpose, missing, apt_status=0, **programs):
    """The PATH holds nothing of this machine's but a few plain tools."""
    for name in ("dirname", "env", "grep", "nproc", "sed", "sort", "tr", "true"):
        (folder / name).symlink_to(shutil.which(name))
    for name, script in {**STAND_INS, **programs}.items():
        if script:
            (folder / name).write_text(f"#!/bin/bash\n{script}\n")
            (folder / name).chmod(0o755)
    (folder / "log").touch()
    environment = {"PATH": str(folder), "MISSING": missing, "APT_STATUS": str(apt_status),
                   "LOG": str(folder / "log"), "PLAYOUT_BUILD_DIR": str(folder / "build")}
    script = 'set -euo pipefail; source "$1"; install_packages $2'
    return subprocess.run(["/bin/bash", "-c", script, "test", COMMON, purpose], env=environment,
                          capture_output=True, text=True)


def installed(folder):
    """What each call asked for. All must forbid removals."""
    calls = [line for line in (folder / "log").read_text().splitlines() if " install " in line]
    assert all(" --no-remove " in call for call in calls)
    return [call.split("--no-install-recommends ")[1] for call in calls]


@pytest.mark.parametrize("user", [0, 1000])
def test_only_what_is_missing_and_offered_is_installed(tmp_path, user):
    result = install(tmp_path, "test", "valgrind chromium python3-numba clang", id=f"echo {user}")
    assert (result.returncode, result.stdout) == (0, "")
    assert installed(tmp_path) == ["valgrind", "python3-numba"]
    assert ("sudo" in (tmp_path / "log").read_text()) == (user != 0)


@pytest.mark.parametrize("gnuplot, wanted", [("true", []), (None, ["gnuplot-nox"])])
def test_any_gnuplot_will_do(tmp_path, gnuplot, wanted):
    assert install(tmp_path, "plot", "gnuplot-nox", gnuplot=gnuplot).returncode == 0
    assert installed(tmp_path) == wanted


@pytest.mark.parametrize("obstacle", [{"sudo": None}, {"sudo": REFUSING_SUDO}, {"apt_status": 100}])
def test_an_optional_package_stops_nothing_and_asks_for_no_password(tmp_path, obstacle):
    result = install(tmp_path, "build plot mpi test", "zsh openmpi-bin", **obstacle)
    assert result.returncode == 0
    assert "Going on without" in result.stderr and "openmpi-bin zsh" in result.stderr
    assert "sudo true" not in (tmp_path / "log").read_text()


@pytest.mark.parametrize("sudo", [None, REFUSING_SUDO])
def test_a_user_without_sudo_is_told_what_is_required(tmp_path, sudo):
    result = install(tmp_path, "build", "cmake", sudo=sudo)
    assert result.returncode == 1
    assert "As root, run: apt-get install cmake" in result.stderr


def test_a_package_that_is_not_offered_is_no_reason_to_run_apt(tmp_path):
    result = install(tmp_path, "test", "chromium")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_failed_installation_stops_the_script(tmp_path):
    result = install(tmp_path, "build", "cmake", apt_status=100)
    assert result.returncode == 1
    assert "could not install: cmake" in result.stderr


def test_an_unknown_purpose_is_refused(tmp_path):
    result = install(tmp_path, "biuld", "")
    assert result.returncode == 1
    assert "no purpose 'biuld'" in result.stderr
