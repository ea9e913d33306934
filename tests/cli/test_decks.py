"""Card sheets as designers keep them. Expected means are worked out from the cells."""
import contextlib
import os
import pathlib
import shutil
import subprocess

import pytest

DECKS = pathlib.Path(__file__).parent / "decks"


def write(path, text):
    pathlib.Path(path).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(path).write_text(text)


def game(sheet, value, options="nil", path="game.lua"):
    """A game that records `value` of one card `c`. A pasted sheet starts on line 2."""
    source = f"[[\n{sheet}]]" if "\n" in sheet else f'"{sheet}"'
    write(path, f"""local cards = rows("cards", {source}, {options})
game {{ seats = 1, contest = "none", hidden = false }}
metric("x", {{ step = 0.01 }})
function play()
  local c = pick(cards)
  record("x", {value})
end
""")


def exact(playout, more=""):
    answer = playout.json(f"run game.lua --exact {more}")
    return pytest.approx(answer["values"]["x"]["mean"]), answer.get("warnings", [])


@pytest.mark.parametrize("sheet", [
    "Name,Energy Cost\nImp,2\nOgre,6\n",
    "name\tenergy cost\tText\nImp\t2\t\"Big\" Jim, Al, Bo, Cy\nOgre\t6\tDraw, play, win\n",
    "sep=;\nName;Energy-Cost\nImp;2,0\nOgre;6\n",
    "name | energy_cost\nImp | 2\nOgre | 6\n",
    "Monsters,draft,\n,,\nName,Energy Cost,Text\nImp,2,12\" move\nOgre,6,\"a\nb\"\nTotal,8,\n",
    ",\"Energy Cost ($)\",\"Name\"\n0,2,Imp\n1,6,Imp\n,8,\n",
    "energy cost,power\n2,1\n2,1\n8,1\n",
])
def test_pasted_text_and_a_file_read_alike(playout, sheet):
    write("cards.csv", sheet)
    tables = []
    for source in sheet, "cards.csv":
        game(source, "c.energy_cost == 2 and 2 or copy(c).energy_cost")
        assert exact(playout) == (4, [])
        tables.append(playout("describe game.lua --table cards").stdout)
    assert tables[0] == tables[1]


@pytest.mark.parametrize("sheet, value, mean", [
    ("Name,Energy Cost\nImp,2\nOgre,6\n", 'c["Energy Cost"] + #c.Name', 7.5),
    ("name,pays,Gold\nImp,Gold,2\nOgre,Gold,6\n", "c[c.pays]", 4),
    ("die,hits\n1,0\n2,1\n", 'c.die == "1" and 1 or 0', 0.5),
    ("name,shield\nScout,4\nMule,-\n", 'c.shield == "-" and 1 or #c.shield', 1),
    ("name,cost\nOne,1\nTwo,2\nSum,3\n", "#cards", 3),
    ("combo\nA|B\nC|D\n", "#c.combo", 3),
])
def test_scripts_of_the_first_release_keep_their_reading(playout, sheet, value, mean):
    game(sheet, value)
    assert exact(playout)[0] == mean


@pytest.mark.parametrize("sheet, doubt, cure, value, before, after", [
    ("name,cost\nSpark,0\nBolt,2\nSurge,X\nWisp,0\n", "line 5, column cost: 'X'", "mixed",
     "c.cost == 0 and 1 or 0", 0, 0.5),
    ("name,cost\nLemon,Y\nSun,Y\n", "line 3, column cost: 'Y' is read as true", "text",
     'c.cost == "Y" and 1 or 0', 0, 1),
    ("name,cost\nA,3\nB,\"5,6\"\n", "line 4, column cost: '5,6'", "text",
     'c.cost == "5,6" and 1 or 0', 0, 0.5),
    ("name,cost\nA,4\nB,-\n", "line 4, column cost: '-'", "whole", "c.cost and 1 or 0", 1, 0.5),
    ("name,cost\nA,50%\nB,25%\n", "line 3, column cost: '50%'", "real",
     "tonumber(c.cost) or 0", 0, 0.375),
    ("cost,power\n1,4\n2,5\n", "line 3, column cost: '1'", "whole", "c.cost == 1 and 1 or 0", 0,
     0.5),
])
def test_a_doubtful_guess_names_its_cell_and_a_cure_that_works(playout, sheet, doubt, cure, value,
                                                               before, after):
    game(sheet, value)
    mean, (warning,) = exact(playout)
    declaration = f'columns = {{ cost = "{cure}" }}'
    assert mean == before and f"game.lua, {doubt}" in warning and declaration in warning
    game(sheet, value, f"{{ {declaration} }}")
    assert exact(playout) == (after, [])


def test_slips_in_a_sheet_are_told(playout):
    write("cards.csv", "name,power,flying\nSpells,,\nA,9,no\nB,10,no\nC,1,yes\nD,2,ye\n,3,no\n")
    game("cards.csv", "#cards")
    assert [warning.split(":")[0] for warning in exact(playout)[1]] == [
        "cards.csv, line 6, column flying", "cards.csv, line 7, column name",
        "cards.csv, line 2, column name"]


def test_any_sheet_replaces_a_sample(playout):
    game("name,shield,hit\nSample,1,0.5\n", "(c.shield or 0) + 100 * c.hit")
    write("a=b:c.csv", "Hit %,Name,Shield\n50%,Scout,4\n25 %,Mule,-\n0.25,Mule,0\n0.5,Scout,4\n")
    assert exact(playout, "--set cards=a=b:c.csv") == (39.5, [])
    write("blank.csv", "name,shield,hit\nFarm,3,0\nRat,,0\n")
    mean, (warning,) = exact(playout, "--set cards=blank.csv")
    assert mean == 1.5 and "line 3, column shield: the empty cell is read as nil" in warning
    write("wrong.csv", "name,shield,hit\nScout,100%,1\n")
    playout.refuses("run game.lua --set cards=wrong.csv", "line 2, column shield: 100% is not a",
                    "declare the column")


def test_a_row_is_set_by_name_or_number(playout):
    write("cards.csv", "damage,name\n1,Punch\n1,Punch\n1,Punch\n5,Kick\n7,Kick\n")
    game("cards.csv", "c.damage")
    for setting, mean in ("Punch.damage=6", 6), ("#2.damage=6", 4), ("5.damage=2", 2):
        assert exact(playout, f"--set cards.{setting}") == (mean, [])
    playout.refuses("run game.lua --set cards.#6.damage=1", "rows 1 to 5")
    changes = playout("sensitivity game.lua --of x --games 50 --seed 1 --json").stdout
    assert [f"cards.{row}.damage" in changes for row in ("Punch", "#2", "Kick", "#4", "#5")] == [
        True, False, False, True, True]
    write("cards.csv", "cost,damage\n2,1\n1,3\n")
    assert exact(playout, "--set cards.#2.damage=5") == (3, [])
    playout.refuses("run game.lua --set cards.2.damage=5", "could be row 2", "#2")


def test_copies_and_mixed_cells_can_be_varied(playout):
    game("Qty,Name,Cost\n3,Spark,0\n1,Surge,X\n0,Cut,9\n", 'c.cost == "X" and 8 or c.cost',
         '{ copies = "qty", columns = { cost = "mixed" } }')
    assert exact(playout) == (2, [])
    assert exact(playout, "--set cards.Cut.qty=1 --set cards.Surge.cost=1") == (2, [])
    swept = playout.json("sweep game.lua --vary cards.Surge.cost=X,4..5 --of x --exact")
    assert [point["values"]["x"]["mean"] for point in swept["points"]] == [2, 1, 1.25]
    playout.refuses("run game.lua --set cards.Cut.qty=-1", "out of range")


@pytest.mark.parametrize("sheet, options, cause", [
    ("lost.csv", "nil", "game.lua:1: cannot read lost.csv"),
    ("name,cost\nA,1\n", '{ columns = { cots = "whole" } }', "did you mean 'cost'?"),
    ("name,cost\nA,1\n", '{ columns = { cost = "int" } }', "choose from whole, real, boolean"),
    ("name,cost\nA,1\n", '{ columns = { "cost" } }', "write columns = {"),
    ("name,cost\nA,X\n", '{ columns = { cost = "whole" } }', "game.lua, line 3, column cost"),
    ("name,n\nA,1\nB,\n", '{ copies = "n" }', "line 4, column n: a value is missing"),
    ("name,text\nA,\"Big\" Jim\nB,\"x\"\n", "nil", "line 3, column 2: a quotation mark"),
])
def test_a_wrong_declaration_is_refused(playout, sheet, options, cause):
    game(sheet, "0", options)
    playout.refuses("run game.lua", cause)


@pytest.mark.parametrize("sheet, value, options, mean, warnings", [
    ("duel.csv", 'c.mana_cost == "X" and 10 or c.mana_cost',
     '{ copies = "# in deck", columns = { mana_cost = "mixed" } }', 50 / 20, 0),
    ("skirmish.tsv", "c.to_hit * 100 + (c.armour or 0) + #c.range", "nil", 218 / 4, 0),
    ("markt.csv", 'c.gewicht + (c.selten and c["münzen"] or 0)', "nil", 17 / 5, 0),
])
def test_designers_sheets_play(playout, sheet, value, options, mean, warnings):
    game(str(DECKS / sheet), value, options)
    found, told = exact(playout)
    assert (found, len(told)) == (mean, warnings)


def test_a_result_holds_the_sheet_beside_a_script(playout):
    write("my/data/cards.csv", "name,cost\nA,1\nB,5\n")
    game("data/cards.csv", "c.cost", path="my/game.lua")
    whole = playout.json("run my/game.lua --seed 1 --games 400")
    playout("run my/game.lua --seed 1 --games 200 --out half.h5")
    shutil.rmtree("my")
    playout("replay half.h5 --game 7")
    assert playout.json("resume half.h5 --games 400")["digest"] == whole["digest"]


@pytest.mark.plain_build
def test_a_long_deck_plays_compiled(playout):
    write("cards.csv", "name,cost,text\n" + "".join(
        f"Card number {i},{i % 10},{'Draw a card. ' * 12}{i}\n" for i in range(40000)))
    game("cards.csv", "c.cost")
    answer = playout.json("run game.lua --games 20000 --seed 1 --threads 1 --compile always")
    assert answer["compiled"] == 1
    assert answer["values"]["x"]["mean"] == pytest.approx(4.5, abs=0.1)
    assert "40000 rows" in playout("describe game.lua").stdout


@pytest.mark.parametrize("folder", ["a:b", "a=b", "a:b=c", "1=b", "x.lua:y"])
def test_a_path_that_exists_is_a_path(playout, folder):
    write(f"{folder}/cover.lua", (playout.root / "examples" / "cover.lua").read_text())
    agent, few = f"{folder}/cover.lua", "--games 50 --seed 1"
    digest = playout.json(f"run dragonslayer --agent cover:factor=2 {few}")["digest"]
    assert playout.json(f"run dragonslayer --agent {agent}:factor=2 {few}")["digest"] == digest
    assert playout.json(f"run dragonslayer --agent cover:factor=2 --agent 2={agent}:factor=2 "
                        f"{few}")["digest"] == digest
    for study, name in (f"{folder}/s.yaml", "cover.lua"), ("s.yaml", agent):
        write(study, f"command: run\ngame: dragonslayer\nagent: '{name}:factor=2'\n")
        assert playout.json(f"study {study} {few}")["digest"] == digest
    swept = playout.json(f"sweep dragonslayer --vary agent={agent},random {few}")["digest"]
    assert playout.json(f"sweep dragonslayer --vary 'agent=cover;random' {few}")["digest"] == swept
    cup = playout.json(f"tournament dragonslayer --set players=2 {agent} mine={agent} {few} "
                       "--out cup.h5")
    shutil.rmtree(folder)
    assert playout.json("resume cup.h5")["digest"] == cup["digest"]


@pytest.mark.parametrize("sheet", ["My deck,,\n,,\nname,cost,power\n", "My deck\nname;cost\n"])
def test_a_header_under_a_title_is_no_card(playout, sheet):
    write("cards.csv", sheet)
    game("cards.csv", "1")
    playout.refuses("run game.lua", "too few rows (0)")


def test_a_terminal_shows_a_warning_once(playout):
    game("name,cost\nImp,1\nElf,2\nOrc,3\nBlast,X\n", "1")
    screen, terminal = os.openpty()
    subprocess.run(playout.words("run game.lua --games 10"), stdout=terminal, stderr=terminal,
                   check=True, timeout=300)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # the end of a terminal's output is an error
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert b"Findings" in shown and shown.count(b"'X'") == 1
    assert "'X'" in playout("run game.lua --games 10").stdout
