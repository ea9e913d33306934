"""Workloads A and B in the engine, with NumPy functions in place of `ascending` and `cover`."""

import time
from typing import Any

import numpy as np

from playout import Turn, run

SIDES = [4, 6, 8, 10, 12, 20]
DEFICITS = 12  # no die covers 11, so larger deficits play alike
clock = time.process_time  # the games are played on another thread


def covering_die(hand: int, deficit: int) -> int:
    dice = [die for die in range(6) if hand >> die & 1] or [0]
    return next((die for die in dice if SIDES[die] >= 2 * deficit), dice[-1])


# By deficit and hand. Clipping the index takes any deficit below 0 for 0, and any above 11 for 11.
ROWS = np.arange(DEFICITS, dtype=np.int32) * 64
COVER = np.array([covering_die(hand, deficit) for deficit in range(DEFICITS) for hand in range(64)])


def cover(turn: Turn) -> Any:
    return COVER.take(ROWS.take(turn["deficit"], mode="clip") + turn["hand"])


def ascending(turn: Turn) -> Any:
    return turn["round"] - 1


def dragon_wins(is_b: bool, first: int, count: int) -> int:
    fight = run("dragonslayer", set={"mode": "fight"}, games=count, seed=first, quiet=True,
                agent={1: "random", None: cover} if is_b else ascending)
    return round(float(fight.answer["values"]["win.1"]["mean"]) * count)
