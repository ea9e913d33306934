import pytest
from count_cases import program_cases

RUN = "[ RUN      ] a\n"
PASSED = RUN + "[       OK ] a\n"


@pytest.mark.parametrize("output, outcome, cases", [
    (PASSED * 2 + "[  PASSED  ] 2 test(s).\n", "passed", {"passed": 2}),
    (PASSED + RUN + "Segmentation fault", "failed", {"passed": 1, "failed": 1}),
    (PASSED + "LeakSanitizer: detected memory leaks", "failed", {"passed": 1, "failed": 1}),
    (RUN + "[  SKIPPED ] a\n[  SKIPPED ] 1 test(s), listed below:\n[  SKIPPED ] a\n", "passed",
     {"skipped": 1}),
    ("..\n12 passed, 1 skipped, 3 warnings in 0.52s\n", "passed", {"passed": 12, "skipped": 1}),
    ("=== 1 failed, 4 passed, 2 errors in 61.0s (0:01:01) ===\n", "failed",
     {"passed": 4, "failed": 3}),
    ("", "passed", {"passed": 1}),
])
def test_cases_are_counted(output, outcome, cases):
    assert program_cases(output, outcome) == cases
