"""Workloads A and B in Numba: strategies inlined, and no branches, so that LLVM vectorizes them."""

import numpy as np
from numba import njit

# The sides of the dice, five bits each, smallest first.
DICE = sum(sides << 5 * die for die, sides in enumerate((4, 6, 8, 10, 12, 20)))
GOLDEN, MIX_1, MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@njit
def four_draws(counter: int) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood), addressed by a counter."""
    bits = np.uint64(counter) * GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * MIX_1
    bits = (bits ^ bits >> np.uint64(27)) * MIX_2
    return bits ^ bits >> np.uint64(31)


@njit
def below(bits: np.uint64, draw: int, sides: int) -> int:
    return int(np.int64(bits >> np.uint64(16 * draw)) & 0xFFFF) * sides >> 16


@njit
def take(hand: int, place: int) -> tuple[int, int]:
    """The sides of that die, and the hand without it."""
    shift = 5 * place
    return hand >> shift & 31, hand & (1 << shift) - 1 | hand >> shift + 5 << shift


@njit
def cover(hand: int, held: int, deficit: int) -> tuple[int, int]:
    place = 0
    for die in range(held - 1):
        place += (hand >> 5 * die & 31) < 2 * deficit
    sides, rest = take(hand, place)
    return sides, rest


@njit
def wins_of_a(first: int, count: int) -> int:
    wins = 0
    for game in range(first, first + count):
        lead_1 = lead_2 = worst_1 = worst_2 = 0
        for turn in range(6):
            bits, sides = four_draws(6 * game + turn), DICE >> 5 * turn & 31
            dragon = below(bits, 0, sides)
            lead_1 += dragon - below(bits, 1, sides)
            lead_2 += dragon - below(bits, 2, sides)
            worst_1, worst_2 = max(worst_1, lead_1), max(worst_2, lead_2)
        wins += min(worst_1, worst_2) > 0
    return wins


Fight = tuple[int, int, int, int, int, int, int]


@njit(inline="always")
def round_of_b(fight: Fight, game: int, held: int) -> Fight:
    """Faces count from 0, so a knight's deficit is one more than the dragon's lead."""
    hand, hand_1, hand_2, lead_1, lead_2, worst_1, worst_2 = fight
    bits = four_draws(6 * game + held)
    sides, hand = take(hand, below(bits, 3, held))
    dragon = below(bits, 0, sides)
    sides_1, hand_1 = cover(hand_1, held, lead_1 + dragon + 1)
    sides_2, hand_2 = cover(hand_2, held, lead_2 + dragon + 1)
    lead_1 += dragon - below(bits, 1, sides_1)
    lead_2 += dragon - below(bits, 2, sides_2)
    return hand, hand_1, hand_2, lead_1, lead_2, max(worst_1, lead_1), max(worst_2, lead_2)


@njit
def wins_of_b(first: int, count: int) -> int:
    wins = 0
    for game in range(first, first + count):
        fight = (DICE, DICE, DICE, 0, 0, 0, 0)
        # Written out, since LLVM vectorizes only an innermost loop and would not unroll this one.
        fight = round_of_b(round_of_b(round_of_b(fight, game, 6), game, 5), game, 4)
        fight = round_of_b(round_of_b(round_of_b(fight, game, 3), game, 2), game, 1)
        wins += min(fight[5], fight[6]) > 0
    return wins


def dragon_wins(adaptive: bool, first: int, count: int) -> int:
    return int((wins_of_b if adaptive else wins_of_a)(first, count))
