"""Checks the rules under "Layers" in docs/development.md."""

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping

import parts
from sources import ROOT, project_files

PUBLIC = "engine/include/"
WIDE = "engine/include/playout/wide/"
CEILING = "bench/baselines/ceiling"
WITHOUT_GLIB = (PUBLIC, "engine/kernels/", "examples/")
ON_THE_STATE = ("solvers/", "agents/rollout/", "agents/mcts/",
                "agents/optimal/", "agents/policy/",
                "agents/network/")
MOST_LINES = 500

# Each layer may use those before it, but for the exceptions below.
LAYERS = ["engine", "games", "solvers", "agents", "scripting", "catalog", "analysis", "runner",
          "experiments", "library", "bench", "cli"]
BELOW = {layer: set(LAYERS[:place]) - {"library"} for place, layer in enumerate(LAYERS)}
BELOW["bench"] -= {"experiments"}
BELOW["scripting"] = {"engine"}
BELOW["analysis"] = {"engine", "solvers"}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
STAGE = re.compile(r"\bpo_stage|(?:->|\.)(?:stage|stepper)\b")
INTRINSIC = re.compile(r"\w*intrin\.h|arm_neon\.h|\b_mm\d*_\w+|\b__m(?:ask)?\d+|__builtin_ia32_")


def layer_of(path: str) -> str:
    return path.partition("/")[0]


class Tree:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self.games = {path.split("/")[1] for path in texts if re.match(r"games/.*/", path)}

    def resolve(self, source: str, name: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
        return next((path for path in (beside, name, PUBLIC + name) if path in self.texts), None)

    def game_folder(self, path: str) -> str | None:
        """The folder of a game's rules or agents that holds the path."""
        match = re.match(r"(?:games|agents)/([^/]+)/", path)
        return match[0] if match and match[1] in self.games else None

    def objection_in_game(self, folder: str, source: str, header: str) -> str | None:
        if source == folder + "view.h" and header == folder + "state.h":
            return "a view must not show the game's state"
        if header.startswith(folder):
            return None
        if layer_of(source) == "games":
            return "a game sees only the public headers and its own folder"
        if header not in (f"games/{folder.split('/')[1]}/view.h", "agents/builtin.h"):
            return ("a game's agents see only its view.h, agents/builtin.h, the public headers "
                    "and their own folder")
        return None

    def objection(self, source: str, header: str) -> str | None:
        layer = layer_of(source)
        if header.endswith(".c"):
            return "only headers are included"
        if header.startswith(PUBLIC):
            return None
        if source.startswith(PUBLIC):
            return "a public header includes only public headers"
        if folder := self.game_folder(source):
            return self.objection_in_game(folder, source, header)
        if header == "engine/state/internal.h" and not source.startswith("engine/state/"):
            return "only engine/state sees inside a state"
        if source.startswith(ON_THE_STATE) and header.startswith("engine/play/"):
            return "solvers and searching agents use a game only through po_state"
        if (layer == "library" and not source.startswith("library/commands/")
                and layer_of(header) in ("runner", "experiments")):
            return "only library/commands uses the commands, which are loaded on demand"
        if layer == "examples" and layer_of(header) != layer:
            return "an example sees only the public headers"
        if layer not in BELOW:
            return None
        if self.game_folder(header):
            return "the core knows no game by name"
        if layer_of(header) not in BELOW[layer] | {layer}:
            return f"{layer} must not depend on {layer_of(header)}"
        return None

    def line_findings(self, source: str, line: str) -> Iterator[str]:
        if INTRINSIC.search(line) and not source.startswith((WIDE, CEILING)):
            yield f"intrinsics belong in {WIDE}"
        if source.startswith(ON_THE_STATE) and STAGE.search(line):
            yield "solvers and searching agents use a game only through po_state"
        include = INCLUDE.match(line)
        if not include:
            return
        if re.match(r"glib\b|gio/", include[1]) and (source.startswith(WITHOUT_GLIB)
                                                     or self.game_folder(source)):
            yield "games, their agents, kernels and public headers do without GLib"
        header = self.resolve(source, include[1])
        if header and (objection := self.objection(source, header)):
            yield f"{header}: {objection}"

    def includes(self) -> Iterator[tuple[str, str]]:
        for source, text in self.texts.items():
            for include in filter(None, map(INCLUDE.match, text.splitlines())):
                if header := self.resolve(source, include[1]):
                    yield source, header

    def findings(self) -> Iterator[str]:
        own = {path: text for path, text in self.texts.items()
               if layer_of(path) in LAYERS and not path.startswith(PUBLIC)}
        includes = [pair for pair in self.includes() if own.keys() >= set(pair)]
        yield from parts.circles([*includes, *parts.uses(own)])
        yield from parts.types_defined_twice(
            {path: text for path, text in self.texts.items()
             if layer_of(path) in LAYERS and not path.startswith(WIDE)})
        for source, text in self.texts.items():
            lines = text.splitlines()
            if len(lines) > MOST_LINES:
                yield f"{source}: {len(lines)} lines; split a file that passes {MOST_LINES}"
            for number, line in enumerate(lines, 1):
                for finding in self.line_findings(source, line):
                    yield f"{source}:{number}: {finding}"


def main() -> int:
    tree = Tree({path: (ROOT / path).read_text("utf-8") for path in project_files("*.c", "*.h")})
    findings = list(tree.findings())
    print(*findings, f"{len(tree.texts)} files, {len(findings)} findings", sep="\n")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
