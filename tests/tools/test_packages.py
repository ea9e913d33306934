"""Installing, against stand-ins for dpkg, apt and sudo."""

import os
import subprocess
from pathlib import Path

COMMON = Path(__file__).resolve().parents[2] / "tools" / "common.sh"
STAND_INS = {
    "dpkg-query": """for p in "${@:4}"; do
        [[ " $MISSING " == *" $p "* ]] || printf '<installed %s>' $p
    done""",
    "apt-cache": '[[ $2 == chromium ]] && echo "Candidate: (none)" || echo "Candidate: 1.0"',
    "apt-get": 'echo "apt-get $*" >>"$LOG"; exit $APT_STATUS',
    "sudo": 'echo sudo >>"$LOG"; exec "$@"',
}


def install(folder, purpose, missing, apt_status=0):
    for name, script in STAND_INS.items():
        (folder / name).write_text(f"#!/bin/bash\n{script}\n")
        (folder / name).chmod(0o755)
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "MISSING": missing,
                   "APT_STATUS": str(apt_status), "LOG": str(folder / "log")}
    script = 'set -euo pipefail; source "$1"; install_packages "$2"'
    return subprocess.run(["bash", "-c", script, "test", COMMON, purpose], env=environment,
                          capture_output=True, text=True)


def test_only_what_is_missing_and_offered_is_installed(tmp_path):
    result = install(tmp_path, "test", "valgrind chromium python3-numba clang")
    assert (result.returncode, result.stdout) == (0, "")
    calls = (tmp_path / "log").read_text()
    assert calls.endswith("--no-install-recommends valgrind python3-numba\n")
    assert ("sudo" in calls) == (os.geteuid() != 0)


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
