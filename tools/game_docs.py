#!/usr/bin/env python3
"""Fills the tables in docs/games from `playout describe`: tools/game_docs.py build/playout"""

import json
import re
import subprocess
import sys
from pathlib import Path

PAGES = Path(__file__).resolve().parents[1] / "docs" / "games"
SECTIONS = {
    "parameters": ["parameters", "tables"],
    "agents": ["agents", "agent_parameters"],
    "metrics": ["metrics"],
}
MARKED = re.compile(r"(<!-- describe: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def cell(key: str, text: str) -> str:
    text = text.replace("|", "\\|")
    return f"`{text}`" if key == "name" else text.replace("<", "&lt;").replace("*", "\\*")


def table(rows: list[dict[str, str]]) -> str:
    keys = [key for key in rows[0] if key != "assumed"]
    lines = [[key.capitalize() for key in keys], ["---"] * len(keys)]
    lines += [[cell(key, row[key]) for key in keys] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def describe(program: str, game: str, *flags: str) -> dict[str, list[dict[str, str]]]:
    answer: dict[str, list[dict[str, str]]] = json.loads(
        subprocess.check_output([program, "describe", game, "--json", *flags]))
    return answer


def filled(program: str, page: Path) -> str:
    """Metrics depend on the mode, so those of every mode are listed."""
    described = describe(program, page.stem)
    modes = [row["range"] for row in described["parameters"] if row["name"] == "mode"]
    for mode in re.split(", | or ", modes[0]) if modes else []:
        known = {row["name"] for row in described["metrics"]}
        metrics = describe(program, page.stem, "--set", f"mode={mode}")["metrics"]
        described["metrics"] += [row for row in metrics if row["name"] not in known]

    def section(mark: re.Match[str]) -> str:
        tables = [table(described[name]) for name in SECTIONS[mark[2]] if name in described]
        return mark[1] + "\n".join(tables) + mark[3]

    return MARKED.sub(section, page.read_text())


if __name__ == "__main__":
    for path in PAGES.glob("*.md"):
        path.write_text(filled(sys.argv[1], path))
