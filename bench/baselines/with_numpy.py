"""Workloads A and B in NumPy: narrow columns that stay in the cache, and 16 raw bits a draw."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Bits = NDArray[np.uint16]

SIDES = np.array([4, 6, 8, 10, 12, 20], np.uint8)
BATCH = 1 << 14
DEFICITS = 12  # no die covers 11, so larger deficits play alike


def covering_die(hand: int, deficit: int) -> int:
    dice = [die for die in range(6) if hand >> die & 1] or [0]
    return next((die for die in dice if SIDES[die] >= 2 * deficit), dice[-1])


def dragon_orders() -> Bytes:
    """By round, the sides of the die in each of the 720 orders."""
    orders: list[list[int]] = [[]]
    for _ in SIDES:
        orders = [order + [sides] for order in orders for sides in SIDES if sides not in order]
    return np.array(orders, np.uint8).T.copy()


# By hand * DEFICITS + deficit: the die's sides, and the place of the hand that is left.
CHOICES = [(hand, covering_die(hand, deficit)) for hand in range(64) for deficit in range(DEFICITS)]
COVER_SIDES = np.array([SIDES[die] for _, die in CHOICES], np.uint8)
HAND_AFTER = np.array([(hand & ~(1 << die)) * DEFICITS for hand, die in CHOICES], np.int16)
ORDERS = dragon_orders()


def below(bits: Bits, sides: Bytes) -> NDArray[np.int8]:
    faces: NDArray[np.int8] = (np.multiply(bits, sides, dtype=np.uint32) >> 16).astype(np.int8)
    return faces


def play_batch(random: np.random.Generator, adaptive: bool, count: int) -> int:
    """Faces count from 0, so a knight's deficit is one more than the dragon's lead."""
    lead = np.zeros((2, count), np.int8)
    fallen = np.zeros((2, count), np.bool_)
    hand = np.full((2, count), 63 * DEFICITS, np.int16)
    order = random.integers(720, size=count if adaptive else 0)
    for turn in range(6):
        bits = random.bit_generator.random_raw(3 * count // 4).view(np.uint16).reshape(3, count)
        sides = SIDES[turn]
        lead += below(bits[0], ORDERS[turn].take(order, mode="wrap") if adaptive else sides)
        if adaptive:
            place = (hand + (lead + 1).clip(0, DEFICITS - 1)).astype(np.intp)
            sides, hand = COVER_SIDES.take(place, mode="wrap"), HAND_AFTER.take(place, mode="wrap")
        lead -= below(bits[1:], sides)
        fallen |= lead > 0
    return int(np.count_nonzero(fallen[0] & fallen[1]))


def dragon_wins(adaptive: bool, first: int, count: int) -> int:
    random = np.random.Generator(np.random.SFC64(first))
    return sum(play_batch(random, adaptive, min(BATCH, count - done))
               for done in range(0, count, BATCH))
