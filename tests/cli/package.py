"""The Python package of the build that is tested."""
import pathlib
import sys

from conftest import PROGRAM, ROOT

FOLDER = pathlib.Path(PROGRAM).parent / "python"
sys.path.insert(0, str(FOLDER))

import playout as po  # noqa: E402

EXAMPLES = ROOT / "examples"
FIGHT = {"set": {"mode": "fight"}, "seed": 1}
__all__ = ["EXAMPLES", "FIGHT", "FOLDER", "po"]
