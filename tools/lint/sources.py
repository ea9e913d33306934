"""The project's own files."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Copies of what was released never change, so no check may ask them to.
FROZEN = [f":!tests/released/*/{folder}/*" for folder in ("include", "plugins")]


def project_files(*patterns: str) -> list[str]:
    """Paths from the root that match git's patterns, committed or not."""
    listing = subprocess.run(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard",
         *patterns, *FROZEN],
        cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return sorted({path for path in listing.split("\0") if (ROOT / path).is_file()})
