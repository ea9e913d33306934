import pytest
from layers import Tree

HEADERS = ["engine/include/playout/game.h", "engine/schema.h", "games/pig/view.h",
           "games/pig/state.h", "games/pig/rules.c", "games/nim/view.h",
           "agents/pig/agents.h", "catalog/catalog.h", "analysis/record.h", "cli/options.h",
           "engine/play/stage.h", "engine/state/state.h", "engine/state/internal.h"]


def findings(source, text):
    return list(Tree({**dict.fromkeys(HEADERS, ""), source: text}).findings())


@pytest.mark.parametrize("source, text", [
    ("games/pig/a.c", '#include "state.h"\n#include <playout/game.h>\n#include <math.h>'),
    ("agents/pig/a.c", '#include "agents.h"\n#include "games/pig/view.h"'),
    ("agents/random/a.c", '#include "engine/schema.h"'),
    ("agents/random/a.c", '#include "engine/play/stage.h"\npo_stage_walk(turn->stage);'),
    ("solvers/a.c", '#include "engine/state/state.h"\nint seat = state->turn;'),
    ("experiments/a.c", '#include "analysis/record.h"\n#include <glib.h>'),
    ("tests/a.c", '#include "games/pig/state.h"'),
    ("engine/include/playout/wide/a.h", "#include <immintrin.h>\n__m256i a;"),
    ("cli/a.c", "\n" * 500),
])
def test_allowed(source, text):
    assert findings(source, text) == []


@pytest.mark.parametrize("source, text, cause", [
    ("games/pig/a.c", '#include "engine/schema.h"', "a game sees only"),
    ("games/pig/a.c", '#include "../nim/view.h"', "a game sees only"),
    ("games/pig/a.c", '#include "rules.c"', "only headers"),
    ("games/pig/view.h", '#include "state.h"', "must not show"),
    ("agents/pig/a.c", '#include "games/pig/state.h"', "only its view.h"),
    ("agents/pig/a.c", '#include "games/nim/view.h"', "only its view.h"),
    ("engine/include/playout/a.h", '#include "engine/schema.h"', "only public headers"),
    ("examples/a.c", '#include "engine/schema.h"', "only the public headers"),
    ("catalog/a.c", '#include "agents/pig/agents.h"', "no game by name"),
    ("analysis/a.c", '#  include "catalog/catalog.h"', "analysis must not depend on catalog"),
    ("experiments/a.c", "#include <cli/options.h>", "experiments must not depend on cli"),
    ("solvers/a.c", '#include "engine/play/stage.h"', "only through po_state"),
    ("agents/rollout/a.c", "void *real = turn->stage;", "only through po_state"),
    ("agents/optimal/a.h", "struct po_stage *real;", "only through po_state"),
    ("solvers/a.c", '#include "engine/state/internal.h"', "inside a state"),
    ("games/pig/a.c", "#include <glib/gstdio.h>", "GLib"),
    ("engine/a.c", "#include <arm_neon.h>", "intrinsics"),
    ("agents/pig/a.c", "x = _mm512_abs_epi16(y);", "intrinsics"),
    ("cli/a.c", "\n" * 501, "501 lines"),
])
def test_refused(source, text, cause):
    [finding] = findings(source, text)
    assert finding.startswith(source) and cause in finding


@pytest.mark.parametrize("texts, steps", [
    ({"runner/a.c": '#include "runner/b.h"', "runner/b.h": '#include "runner/a.h"',
      "runner/a.h": ""}, ["runner/a.c needs runner/b.h", "runner/b.h needs runner/a.h"]),
    ({"runner/x/a.h": '#include "runner/y/b.h"', "runner/y/b.h": '#include "runner/c.h"',
      "runner/c.h": '#include "runner/x/d.h"', "runner/x/d.h": ""},
     ["runner/x/a.h needs runner/y/b.h", "runner/y/b.h needs runner/c.h",
      "runner/c.h needs runner/x/d.h"]),
    ({"runner/a.c": "int *po_a(int x,\n    int y) {\n    return po_list;\n}",
      "cli/b.c": "const int po_list[] = {1};\nstatic void f(void) {\n    po_a(1, 2);\n}"},
     ["runner/a.c needs cli/b.c", "cli/b.c needs runner/a.c"]),
])
def test_a_circle_of_parts_is_named_step_by_step(texts, steps):
    [finding] = Tree(texts).findings()
    assert sorted(finding.removeprefix("a circle of parts: ").split(", ")) == sorted(steps)


@pytest.mark.parametrize("texts", [
    {"runner/x/a.h": '#include "b.h"', "runner/x/b.h": '#include "a.h"'},
    {"runner/a.c": 'void po_a(void) {\n    /* po_b() */ puts("po_b");\n}',
     "runner/b.c": "void po_b(void) {\n    po_a();\n}"},
    {"runner/a.c": "typedef struct {\n} job;", "runner/b.c": "typedef struct {\n} job;"},
    {"runner/a.h": "typedef struct po_a po_a;", "runner/a.c": "struct po_a {\n    int x;\n};"},
])
def test_no_circle_and_no_second_definition(texts):
    assert list(Tree(texts).findings()) == []


@pytest.mark.parametrize("second", ["typedef enum { A, B } po_a;", "struct po_a {\n};"])
def test_a_type_name_has_one_definition(second):
    texts = {"runner/a.h": "typedef struct {\n    struct {\n    } x;\n} po_a;", "cli/b.c": second}
    assert list(Tree(texts).findings()) == ["po_a is defined in runner/a.h and in cli/b.c"]
