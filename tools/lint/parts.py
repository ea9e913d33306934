"""Finds parts that depend on each other in a circle, and type names that are defined twice.

A part is a folder, or a .c file and its header at the top of a layer. It depends on the parts whose
headers it includes, and on those that define the functions and constants that it uses.
"""

import graphlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

PROSE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.DOTALL)
DEFINITION = re.compile(r"^(?!static|extern|typedef|PO_INLINE)\w[\w *]*?[ *](\w+)"
                        r"(?:\([^;{}]*\) \{|(?:\[\w*\])* =)", re.MULTILINE)
TYPE = re.compile(r"^(?:typedef )?(?:struct|union|enum)(?: (\w+))? \{"
                  r"(?:[^\n]*?\}|.*?^\}) ?(\w*);", re.MULTILINE | re.DOTALL)
NAME = re.compile(r"(?<![\w.>])\w+")
# The files at the top of these layers are one part together: the Lua host's call each other.
SINGLE_PART = ("scripting/",)


def part_of(path: str) -> str:
    alone = path.count("/") == 1 and not path.startswith(SINGLE_PART)
    return posixpath.splitext(path)[0] if alone else posixpath.dirname(path)


def uses(texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each .c file, with the files that define the po_ and bench_ names in it."""
    code = {path: PROSE.sub("", text) for path, text in texts.items() if path.endswith(".c")}
    homes = {name: path for path, text in code.items() for name in DEFINITION.findall(text)
             if name.startswith(("po_", "bench_"))}
    for path, text in code.items():
        for name in sorted(homes.keys() & NAME.findall(text)):
            yield path, homes[name]


def circles(edges: Iterable[tuple[str, str]]) -> Iterator[str]:
    """`edges` are pairs of files, of which the first depends on the second."""
    graph: dict[str, dict[str, str]] = defaultdict(dict)
    for source, target in edges:
        if part_of(source) != part_of(target):
            graph[part_of(source)].setdefault(part_of(target), f"{source} needs {target}")
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            parts = error.args[1][::-1]
        steps = [graph[part].pop(needed) for part, needed in zip(parts, parts[1:])]
        yield "a circle of parts: " + ", ".join(steps)


def types_defined_twice(texts: Mapping[str, str]) -> Iterator[str]:
    """Only names with the project's prefix: others belong to one file or one game."""
    homes = defaultdict(list)
    for path, text in texts.items():
        for name in {name for names in TYPE.findall(text) for name in names}:
            if name.startswith(("po_", "bench_")):
                homes[name].append(path)
    for name, paths in sorted(homes.items()):
        if len(paths) > 1:
            yield f"{name} is defined in {' and in '.join(paths)}"
