"""Plays a baseline for the benchmark, which passes the baseline's source and its own path.

Says "ready" or why it cannot run. Then it answers each line "A|B FIRST COUNT" with the dragon's
wins and the processor seconds that they took.
"""

import os
import signal
import sys
import time
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the benchmark closes the input instead
    # The program's own Python package: in its build folder, or below its prefix.
    home = os.path.dirname(sys.argv[2])
    sys.path[:0] = [f"{home}/python", f"{home}/../lib/python3/dist-packages"]
    baseline: dict[str, Any] = {"__name__": "__main__", "clock": time.thread_time}
    try:
        exec(sys.argv[1], baseline)
    except (ImportError, OSError) as cause:
        print(str(cause).strip().partition("\n")[0], flush=True)
        return
    print("ready", flush=True)
    for line in sys.stdin:
        workload, first, count = line.split()
        began = baseline["clock"]()
        wins = baseline["dragon_wins"](workload == "B", int(first), int(count))
        print(wins, baseline["clock"]() - began, flush=True)


if __name__ == "__main__":
    main()
