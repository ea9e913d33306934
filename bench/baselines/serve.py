"""Plays a baseline for the benchmark, which passes the baseline's source as the argument.

Says "ready" or why it cannot run. Then it answers each line "A|B FIRST COUNT" with the dragon's
wins and the processor seconds that they took.
"""

import signal
import sys
import time
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the benchmark closes the input instead
    baseline: dict[str, Any] = {"__name__": "__main__"}
    try:
        exec(sys.argv[1], baseline)
    except ImportError as cause:
        print(str(cause).strip().partition("\n")[0], flush=True)
        return
    print("ready", flush=True)
    for line in sys.stdin:
        workload, first, count = line.split()
        began = time.thread_time()
        wins = baseline["dragon_wins"](workload == "B", int(first), int(count))
        print(wins, time.thread_time() - began, flush=True)


if __name__ == "__main__":
    main()
