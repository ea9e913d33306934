import importlib


def test_each_game_has_a_page_whose_tables_are_true(playout, monkeypatch):
    monkeypatch.syspath_prepend(playout.root / "tools")
    tool = importlib.import_module("game_docs")
    for game in playout.json("games")["games"]:
        page = tool.PAGES / f"{game['name']}.md"
        text = page.read_text()
        assert {mark[1] for mark in tool.MARKED.findall(text)} == set(tool.SECTIONS)
        assert text == tool.filled(playout.program, page), "run tools/game_docs.py build/playout"
