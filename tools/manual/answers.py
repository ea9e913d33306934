"""Runs the manual's commands, each once, and finds values in their JSON."""

import hashlib
import json
import re
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FUNCTIONS = {"abs": abs, "int": int, "max": max, "min": min, "sum": sum}


class Mistake(Exception):
    """A mark that cannot be followed."""


class Program:
    """Keeps what each command printed and wrote in a folder of its own, under `cache`."""

    def __init__(self, path: Path, cache: Path) -> None:
        self.path = path.resolve()
        self.cache = cache.resolve() / hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        self.cache.mkdir(parents=True, exist_ok=True)

    def run(self, command: str, scripts: dict[str, str]) -> Path:
        words = shlex.split(command)
        folder = self.cache / hashlib.sha256(repr((words, scripts)).encode()).hexdigest()[:16]
        if not folder.exists():
            work = Path(tempfile.mkdtemp(dir=self.cache))
            for name, code in scripts.items():
                (work / name).write_text(code, "utf-8")
            done = subprocess.run([str(self.path), *words], cwd=work, capture_output=True,
                                  encoding="utf-8",
                                  env=os.environ | {"XDG_CACHE_HOME": str(self.cache)})
            if done.returncode:
                raise Mistake(f"playout {command}: status {done.returncode}. {done.stderr.strip()}")
            (work / "printed").write_text(done.stdout, "utf-8")
            work.rename(folder)
        return folder

    def text(self, command: str, scripts: dict[str, str]) -> str:
        return (self.run(command, scripts) / "printed").read_text("utf-8")

    def answer(self, command: str, scripts: dict[str, str]) -> Any:
        stored = "" if command.startswith("describe") else " --out answer.h5"
        answer = json.loads(self.text(f"{command} --json{stored}", scripts))
        if "payoffs" in answer:
            names = [agent["name"] for agent in answer["agents"]]
            answer["payoffs"] = {name: dict(zip(names, row))
                                 for name, row in zip(names, answer["payoffs"])}
        return answer

    def picture(self, command: str, scripts: dict[str, str], name: str) -> bytes:
        stored = self.run(f"{command} --json --out answer.h5", scripts) / "answer.h5"
        path = self.run(shlex.join(["plot", str(stored), "--out", "plots"]), {}) / "plots" / name
        if not path.exists():
            raise Mistake(f"playout {command} draws no {name}")
        return path.read_bytes()


def names_of(item: Any) -> list[str]:
    changes = item.get("set", {})
    return [item.get("name"), item.get("label"), item.get("quantity"), item.get("target"),
            ",".join(changes.values()), ",".join(map("=".join, changes.items()))]


def find(node: Any, path: list[str]) -> Any:
    """The steps `values` and `mean` go without saying."""
    if not path:
        return node.get("mean", node) if isinstance(node, dict) else node
    step, *rest = path
    if step == "*":
        return [find(item, rest) for item in (node.values() if isinstance(node, dict) else node)]
    found = []
    if isinstance(node, list):
        found = [item for item in node if step in names_of(item)]
    elif isinstance(node, dict):
        found = [keys[step] for keys in (node, node.get("values", {})) if step in keys]
    if not found:
        raise Mistake(f"the answer has no '{step}'")
    return find(found[0], rest)


def evaluate(formula: str, answer: Any) -> Any:
    """A formula is a path, or a Python expression with paths in braces."""
    expression = re.sub(r"\{(.*?)\}", lambda path: f"({find(answer, shlex.split(path[1]))!r})",
                        formula if "{" in formula else "{" + formula + "}")
    try:
        return eval(expression, {"__builtins__": FUNCTIONS})
    except (ArithmeticError, LookupError, NameError, SyntaxError, TypeError, ValueError) as error:
        raise Mistake(f"{formula}: {error}") from error
