"""libplayout from outside: its symbols and its example."""
import pathlib
import re
import subprocess

from conftest import PROGRAM, ROOT

BUILD = pathlib.Path(PROGRAM).parent
LIBRARY = BUILD / "libplayout.so"
HEADERS = ROOT / "engine" / "include" / "playout"


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def declared_in(headers):
    declaration = re.compile(r"^PO_API (?:__attribute__\S+ )?[^(]*?(\w+)\(", re.MULTILINE)
    return {name for header in headers for name in declaration.findall(header.read_text())}


def exported_by(file):
    return set(output_of("nm", "-D", "--defined-only", "--format=just-symbols", file).split())


def test_the_library_exports_the_public_functions_and_nothing_else():
    assert exported_by(LIBRARY) == declared_in(HEADERS.glob("*.h"))
    needed = output_of("ldd", LIBRARY)
    assert "liblua" in needed and "hdf5" not in needed


def test_the_program_offers_plugins_all_that_they_may_call():
    for_plugins = declared_in(header for header in HEADERS.glob("*.h")
                              if header.stem not in ("playout", "steps", "commands"))
    assert "po_allow" in for_plugins
    assert for_plugins <= exported_by(PROGRAM)


def test_the_example_agrees_with_the_program(playout):
    line = output_of(BUILD / "examples" / "library" / "head_start").splitlines()[2]
    win = playout.json("run dragonslayer --set mode=fight --set head_start=2 --agent 1=random "
                       "--agent cover --games 200000 --seed 1")["values"]["win.dragon"]
    assert line == ("head start 2: the dragon wins "
                    f"{win['mean']:.2%} ({win['low']:.2%} to {win['high']:.2%})")
