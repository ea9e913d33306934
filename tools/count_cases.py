"""Counts the cmocka and pytest cases in CTest's JUnit file, where a whole program is one test."""

import re
import sys
from collections import Counter
from xml.etree import ElementTree

PYTEST_SUMMARY = re.compile(r"^[= ]*(\d+ \w+(?:, \d+ \w+)*) in [\d.]+s", re.MULTILINE)
PYTEST_OUTCOMES = {"passed": "passed", "failed": "failed", "error": "failed", "errors": "failed",
                   "skipped": "skipped", "xfailed": "skipped"}


def cmocka_cases(output: str) -> Counter[str]:
    passed = output.count("[       OK ]")
    skipped = len(set(re.findall(r"\[  SKIPPED \] (\w+)$", output, re.MULTILINE)))
    return Counter(passed=passed, skipped=skipped,
                   failed=output.count("[ RUN      ]") - passed - skipped)


def pytest_cases(output: str) -> Counter[str]:
    cases: Counter[str] = Counter()
    for summary in PYTEST_SUMMARY.findall(output)[-1:]:
        for count, word in re.findall(r"(\d+) (\w+)", summary):
            if word in PYTEST_OUTCOMES:
                cases[PYTEST_OUTCOMES[word]] += int(count)
    return cases


def program_cases(output: str, outcome: str) -> Counter[str]:
    cases = +pytest_cases(output) or +cmocka_cases(output)
    # A program can fail outside its cases, as by leaking, or have no cases but itself.
    if not cases or (outcome == "failed" and not cases["failed"]):
        cases[outcome] += 1
    return cases


def main(path: str) -> None:
    total: Counter[str] = Counter()
    for program in ElementTree.parse(path).iter("testcase"):
        outcome = {"run": "passed", "fail": "failed"}.get(program.get("status", ""), "skipped")
        total += program_cases(program.findtext("system-out", ""), outcome)
    print(f"{total['passed'] + total['failed']} test cases run: {total['passed']} passed, "
          f"{total['failed']} failed; {total['skipped']} skipped")


if __name__ == "__main__":
    main(sys.argv[1])
