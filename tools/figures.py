#!/usr/bin/env python3
"""Rewrites the manual's figures from their commands. docs/development.md explains the marks."""

import argparse
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from manual import excerpts
from manual.answers import Mistake, Program, evaluate

ROOT = Path(__file__).resolve().parents[1]
TIMINGS = ROOT / "docs" / "performance.md"
GNUPLOT = "gnuplot 5.4 "  # other versions draw the same picture with other bytes
NUMBER = r"(?<![\w.,-])-?\d+(?:,\d{3})*(?:\.\d+)?%?"
FORMULA = r"<!--(?P<unit>[=%]) (?P<formula>.*?) ?-->"
SLOW = "<!-- slow -->"

# Each name is the method of Page that follows such a part.
PARTS = {
    "block": r"^```(?P<language>\w*) ?(?:(?P<mode>file|append)=(?P<script>\S+))?\n"
             r"(?P<code>(?s:.*?))^```",
    "agents": r"<!-- describe: agents -->\n(?s:.*?)<!-- end -->",
    "command": r"<!-- playout (?P<words>.*?) -->",
    "slow": SLOW,
    "table": r"^(?=(?:\|.*\n)*\|.*<!--[=%])\|.*\n\|[-:| ]+\n(?:\|.*\n)+",
    "figure": f"(?P<number>{NUMBER}){FORMULA}",
    "claim": r"<!--\? (?P<condition>.*?) ?-->",
    "picture": r"\]\((?P<file>[^)]*)\)<!-- plot (?P<plot>\S+) -->",
    "plain": r"`[^`]*`|<!-- constants: .*? -->",
    "stray": "<!--",
    "loose": r"\d+(?:\.\d+)?%|\d+\.\d+(?=\spoints)",
}
PART = re.compile("|".join(f"(?P<{name}>{part})" for name, part in PARTS.items()), re.MULTILINE)


def cells_of(row: str) -> list[str]:
    return row.split("|")[1:-1]


def code_in(cell: str) -> str:
    return " ".join(re.findall("`(.*?)`", cell))


class Page:
    """Reads a page from top to bottom. A mark refers to the last command above it."""

    def __init__(self, path: Path, program: Program, quick: bool, draws: bool) -> None:
        self.path, self.program, self.quick, self.draws = path, program, quick, draws
        self.old = path.read_text("utf-8")
        self.constants = " ".join(re.findall("<!-- constants: (.*?) -->", self.old)).split()
        self.current = ""
        self.slow_commands: set[str] = set()
        self.scripts: dict[str, str] = {}
        self.pictures: dict[Path, bytes] = {}
        self.mistakes: list[str] = []
        self.new = self.follow(self.old, 1)

    def follow(self, text: str, first_line: int) -> str:
        def rewritten(part: re.Match[str]) -> str:
            self.line = first_line + text.count("\n", 0, part.start())
            try:
                return getattr(self, str(part.lastgroup))(part) or part[0]
            except Mistake as mistake:
                self.mistakes.append(f"{self.path}:{self.line}: {mistake}")
                return part[0]

        return PART.sub(rewritten, text)

    def is_due(self) -> bool:
        if not re.search(r"^(study|check|solve) |--seed|--exact", self.current):
            raise Mistake(f"no command with a seed stands above this (found '{self.current}')")
        return not (self.quick and self.current in self.slow_commands)

    def block(self, part: re.Match[str]) -> str | None:
        language, code = part["language"], part["code"]
        if part["script"]:
            before = self.scripts[part["script"]] if part["mode"] == "append" else ""
            self.scripts[part["script"]] = before + code
        elif language == "sh":
            first = re.search("^playout ([^#\n]*)", code.replace("\\\n", ""), re.MULTILINE)
            self.current = first[1].strip() if first else ""
        elif language == "text" and self.is_due():
            printed = self.program.text(self.current, self.scripts)
            return f"```text\n{excerpts.quotation(code, printed)}```"
        elif language == "json" and self.is_due():
            answer = self.program.answer(self.current, self.scripts)
            return f"```json\n{excerpts.sample(code, answer)}```"
        return None

    def agents(self, part: re.Match[str]) -> str:
        table = excerpts.agents(self.program, self.path.stem)
        return f"<!-- describe: agents -->\n{table}<!-- end -->"

    def command(self, part: re.Match[str]) -> None:
        self.current = part["words"]

    def slow(self, part: re.Match[str]) -> None:
        self.slow_commands.add(self.current)

    def table(self, part: re.Match[str]) -> str:
        """A mark in the header holds for the cells below it, and in the columns to its right."""
        header, rule, *rows = part[0].splitlines()
        template, top = self.current, self.line
        self.follow(re.sub(FORMULA, "", header), top)
        rows = [self.row(row, cells_of(header), template, line)
                for line, row in enumerate(rows, top + 2)]
        self.current = template
        return "\n".join([header, rule, *rows, ""])

    def row(self, row: str, heads: list[str], template: str, line: int) -> str:
        cells, mark = cells_of(row), ""
        values = {str(place): code_in(cell) or cell.replace(SLOW, "").strip()
                  for place, cell in enumerate(cells, 1)}

        def filled(text: str) -> str:
            return re.sub(r"\$(\d|head)", lambda name: values[name[1]], text).strip()

        for place, (head, cell) in enumerate(zip(heads, cells)):
            own = re.search(FORMULA, head)
            mark = own[0] if own else mark
            values["head"] = code_in(head)
            self.current = filled(template)
            if SLOW in row or template in self.slow_commands:
                self.slow_commands.add(self.current)
            tie = filled(mark)
            cells[place] = self.follow(f"{cell.rstrip()}{tie} ", line).replace(tie, "")
        return f"|{'|'.join(cells)}|"

    def figure(self, part: re.Match[str]) -> str | None:
        if not self.is_due():
            return None
        value = evaluate(part["formula"], self.program.answer(self.current, self.scripts))
        old = part["number"]
        if part["unit"] == "%":
            return excerpts.figure(value, old + "%").removesuffix("%") + part[0].removeprefix(old)
        return excerpts.figure(value, old) + part[0].removeprefix(old)

    def claim(self, part: re.Match[str]) -> None:
        if self.is_due():
            answer = self.program.answer(self.current, self.scripts)
            if evaluate(part["condition"], answer) is not True:
                raise Mistake(f"this no longer holds: {part['condition']}")

    def picture(self, part: re.Match[str]) -> None:
        if self.is_due() and self.draws:
            path = self.path.parent / part["file"]
            drawn = self.program.picture(self.current, self.scripts, part["plot"] + ".svg")
            if not path.exists() or path.read_bytes() != drawn:
                self.pictures[path] = drawn

    def plain(self, part: re.Match[str]) -> None:
        pass

    def stray(self, part: re.Match[str]) -> None:
        raise Mistake("this mark is of no known kind, or follows no number")

    def loose(self, part: re.Match[str]) -> None:
        if part[0] not in self.constants:
            raise Mistake(f"{part[0]} is tied to no command, and is not among the page's constants")


def has_our_gnuplot() -> bool:
    return bool(shutil.which("gnuplot")) and \
        subprocess.check_output(["gnuplot", "--version"], text=True).startswith(GNUPLOT)


def settle(page: Page, check: bool) -> bool:
    """Prints what differs, and mends it unless this is a check. Tells whether all is now well."""
    sys.stdout.writelines(difflib.unified_diff(
        page.old.splitlines(True), page.new.splitlines(True), str(page.path), "its commands", n=0))
    for path in page.pictures:
        print(f"{path}: its command draws it differently")
    for line in page.mistakes:
        print(line)
    if check:
        return page.new == page.old and not page.pictures and not page.mistakes
    if page.new != page.old:
        page.path.write_text(page.new, "utf-8")
    for path, drawn in page.pictures.items():
        path.write_bytes(drawn)
    return not page.mistakes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/playout")
    parser.add_argument("pages", type=Path, nargs="*", help="default: the whole manual")
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a difference")
    parser.add_argument("--quick", action="store_true", help="leave out the commands marked slow")
    parser.add_argument("--cache", type=Path, help="a folder that keeps this build's answers")
    options = parser.parse_intermixed_args()
    for path in [options.program, *options.pages]:
        if not path.is_file():
            parser.error(f"{path} is no file")
    manual = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/**/*.md")) - {TIMINGS})]
    draws = has_our_gnuplot()
    if not draws:
        print(f"The pictures are left out: they need {GNUPLOT.strip()}.")
    with tempfile.TemporaryDirectory() as scratch:
        program = Program(options.program, options.cache or Path(scratch))
        well = [settle(Page(path, program, options.quick, draws), options.check)
                for path in options.pages or manual]
    return 0 if all(well) else 1


if __name__ == "__main__":
    sys.exit(main())
