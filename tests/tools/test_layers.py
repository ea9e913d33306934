import pytest
from layers import Tree

HEADERS = ["engine/include/playout/game.h", "engine/schema.h", "games/pig/view.h",
           "games/pig/state.h", "games/pig/rules.c", "games/nim/view.h",
           "agents/pig/agents.h", "catalog/catalog.h", "analysis/record.h", "cli/options.h"]


def findings(source, text):
    return list(Tree({**dict.fromkeys(HEADERS, ""), source: text}).findings())


@pytest.mark.parametrize("source, text", [
    ("games/pig/a.c", '#include "state.h"\n#include <playout/game.h>\n#include <math.h>'),
    ("agents/pig/a.c", '#include "agents.h"\n#include "games/pig/view.h"'),
    ("agents/random/a.c", '#include "engine/schema.h"'),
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
    ("games/pig/a.c", "#include <glib/gstdio.h>", "GLib"),
    ("engine/a.c", "#include <arm_neon.h>", "intrinsics"),
    ("agents/pig/a.c", "x = _mm512_abs_epi16(y);", "intrinsics"),
    ("cli/a.c", "\n" * 501, "501 lines"),
])
def test_refused(source, text, cause):
    [finding] = findings(source, text)
    assert finding.startswith(source) and cause in finding
