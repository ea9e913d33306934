"""Writes what the program says in the form that a page gives it."""

import difflib
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from manual.answers import Mistake, Program, find

MACHINE_KEYS = {"isa", "threads", "seconds", "digest", "compiled"}


def figure(value: Any, like: str) -> str:
    """`like` gives the decimals, the commas and the percent sign."""
    if not isinstance(value, (int, float)):
        raise Mistake(f"{like} is tied to {json.dumps(value)[:40]}, which is no number")
    decimals = len(like.rstrip("%").partition(".")[2])
    return format(value, f"{',' if ',' in like else ''}.{decimals}{'%' if '%' in like else 'f'}")


def quotation(quoted: str, printed: str) -> str:
    """Each line becomes the most similar later line of the output, less its bar."""
    lines = [re.sub(" *[█-▏]+$", "", line) for line in printed.splitlines()]
    words = [" ".join(line.split()) for line in lines]
    start, result = 0, []
    for line in quoted.splitlines():
        if line:
            closest = difflib.get_close_matches(" ".join(line.split()), words[start:], 1)
            if not closest:
                raise Mistake(f"the command prints nothing like '{line.strip()}'")
            start = words.index(closest[0], start) + 1
            line = lines[start - 1]
        result.append(line + "\n")
    return "".join(result)


def leaves(node: Any, path: list[str]) -> Iterator[list[str]]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from leaves(value, [*path, key])
    else:
        yield path


def sample(quoted: str, answer: Any) -> str:
    """A part of the JSON, rounded as it is on the page."""
    paths = leaves(json.loads(quoted), [])

    def leaf(old: re.Match[str]) -> str:
        path = next(paths)
        if path[0] in MACHINE_KEYS:
            return old[0]
        value = find(answer, path)
        return figure(value, old[0]) if old[0][-1].isdigit() else json.dumps(value)

    return re.sub(r'(?<=": )("[^"]*"|[-\w.]+)', leaf, quoted)


def cell(text: str) -> str:
    return text.replace("|", "\\|").replace("<", "&lt;").replace("*", "\\*")


def agents(program: Program, game: str) -> str:
    """The game's own agents. Those of every game follow them, from `random` on."""
    listed = program.answer(f"describe {game}", {})["agents"]
    own = itertools.takewhile(lambda agent: agent["name"] != "random", listed)
    rows = "".join(f"| `{agent['name']}` | {cell(agent['idea'])} |\n" for agent in own)
    return f"| Name | Idea |\n| --- | --- |\n{rows}"
