"""playout new. The install check builds what it writes in C."""
import os
import pathlib

import pytest


@pytest.mark.parametrize("kind, name", [("game", "race"), ("agent", "my-idea.lua"),
                                        ("game", "Würfel"), ("agent", "'my games/bold'")])
def test_the_next_command_runs_the_new_script(playout, kind, name):
    os.mkdir("my games")
    lines = playout(f"new {kind} {name}").stdout.splitlines()
    [command] = [line for line in lines if line.startswith("  playout run ")]
    if name == "race":
        assert lines[-1] == "  playout audit race.lua --report race.html"
    answer = playout.json(command.removeprefix("  playout ") + " --games 50")
    assert answer["game"] == (name if kind == "game" else "dragonslayer")
    [script] = pathlib.Path().rglob("*.lua")
    assert script.read_text().startswith(f"-- {script.stem}: ")
    assert "NAME" not in script.read_text()


def test_c_gives_a_folder_and_the_commands_that_build_it(playout):
    lines = playout("new game race --lang c").stdout.splitlines()
    assert sorted(os.listdir("race")) == ["CMakeLists.txt", "race.c"]
    assert '.name = "race"' in pathlib.Path("race/race.c").read_text()
    prefix = pathlib.Path(playout.program).resolve().parent
    assert lines[1].startswith("  cmake -S race -B race/build ") and f"PATH={prefix}" in lines[1]
    assert lines[2:] == ["  cmake --build race/build", "  playout run race/build/race.so"]


@pytest.mark.parametrize("lang, path", [("lua", "race.lua"), ("c", "race/race.c"),
                                        ("c", "race/CMakeLists.txt")])
def test_nothing_is_replaced_or_half_written(playout, lang, path):
    os.mkdir("race")
    pathlib.Path(path).write_text("mine")
    playout.refuses(f"new game race --lang {lang}", path, "exists")
    assert [file.read_text() for file in pathlib.Path().rglob("*.*")] == ["mine"]


@pytest.mark.parametrize("line, cause", [
    ("deck race", "a game or an agent"), ("game", "needs NAME"),
    ("game race --lang go", "lua or c"),
    ("game 'a\"b'", "cannot be the name"), ("game race/", "cannot be the name"),
    ("game Würfel --lang c", "ASCII"), ("game all --lang c", "CMake"),
    ("game nowhere/race", "nowhere"),
])
def test_refusals(playout, line, cause):
    playout.refuses(f"new {line}", cause)
    assert os.listdir() == []


def test_the_source_of_a_plugin_is_not_taken_for_a_game(playout):
    playout("new game race --lang c")
    playout.refuses("run race/race.c", "the .so that is built")
