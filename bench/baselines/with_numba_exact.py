"""Workloads A and B in Numba, on the engine's terms: its generator and addresses, exactly fair
dice, and its counts of winners, rounds and choices. So it plays the engine's very games.

Each loop goes through a batch of games in the narrowest numbers that will do, for LLVM to
vectorize. Numba widens every result to 64 bits, and the casts undo that. Loops over bytes
run to an array's length, since with a constant LLVM unrolls them instead, and those with a branch
use `while`, whose index LLVM can follow.
"""

from typing import Any

import numpy as np
from numba import njit

Array = Any
u8, i8, u16, i16, u32, u64 = np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.uint64

SEED, BATCH, DICE, PIECES = 1, 1024, 6, 3
SIDES = (4, 6, 8, 10, 12, 20)
A_BIT_OF_SIDES = tuple(sides.bit_length() - 1 for sides in SIDES)
RULES, DRAGON_SEAT = 0, 1 << 24  # streams, as in the counter
PICKS = 18  # the row of bits where the dragon's own draws begin
SURE = u16(2**16 - max(SIDES))  # up to this low half of bits * sides, more bits change no face
EACH_BYTE = u64(0x0101010101010101)

# Without counts of references to arrays, and without tests for division by zero.
compiled = njit(_nrt=False, error_model="numpy", no_cfunc_wrapper=True)
inlined = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


def key_of(seed: int) -> tuple[Any, ...]:
    words: list[int] = []
    for step in 1, 2:
        bits = (seed + step * 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        words += reversed(divmod(bits ^ bits >> 31, 2**32))
    return tuple(map(u32, [*words, 0x1BD11BDA ^ words[0] ^ words[1] ^ words[2] ^ words[3]]))


@inlined
def mix(a: Any, b: Any, turn: int) -> tuple[Any, Any]:
    a = u32(a + b)
    return a, u32(u32(b << turn | b >> 32 - turn) ^ a)


@inlined
def four_rounds(x: Any, turns: Any, key: Any, number: int) -> Any:
    (a, b), (c, d) = mix(x[0], x[1], turns[0]), mix(x[2], x[3], turns[1])
    (a, d), (c, b) = mix(a, d, turns[2]), mix(c, b, turns[3])
    (a, b), (c, d) = mix(a, b, turns[4]), mix(c, d, turns[5])
    (a, d), (c, b) = mix(a, d, turns[6]), mix(c, b, turns[7])
    return u32(a + key[0]), u32(b + key[1]), u32(c + key[2]), u32(d + u32(key[3] + number))


@inlined
def threefry(key: Any, low: Any, high: Any, stream: int, place: int) -> Any:
    k0, k1, k2, k3, k4 = key
    x = u32(low + k0), u32(high + k1), u32(stream + k2), u32(place + k3)
    x = four_rounds(x, (10, 26, 11, 21, 13, 27, 23, 5), (k1, k2, k3, k4), 1)
    x = four_rounds(x, (6, 20, 17, 11, 25, 10, 18, 20), (k2, k3, k4, k0), 2)
    return four_rounds(x, (10, 26, 11, 21, 13, 27, 23, 5), (k3, k4, k0, k1), 3)


@inlined
def split(word: Any, bits: Array, row: int, i: int) -> None:
    bits[row * BATCH + i], bits[(row + 1) * BATCH + i] = word, word >> 16


@compiled
def generate(key: Any, first: int, stream: int, block: int, bits: Array) -> None:
    """Eight rows of 16-bit draws. A batch begins at a multiple of its size."""
    for i in range(BATCH):
        a, b, c, d = threefry(key, u32(u32(first) + u32(i)), u32(first >> 32), stream, block)
        split(a, bits, 0, i), split(b, bits, 2, i), split(c, bits, 4, i), split(d, bits, 6, i)


@compiled
def generate_last_two(key: Any, first: int, bits: Array) -> None:
    for i in range(BATCH):
        split(threefry(key, u32(u32(first) + u32(i)), u32(first >> 32), RULES, 2)[0], bits, 16, i)


@compiled
def settle(key: Any, game: int, stream: int, slot: int, bits: int, n: int) -> int:
    """The exact draw below n, with more bits from the slot's further attempts."""
    for attempt in range(1, 64):
        for word in threefry(key, u32(game), u32(game >> 32), stream, slot | attempt << 25):
            product = np.int64(word) * n
            if product & 0xFFFFFFFF >= 2**32 % n:
                return int(bits * n + (product >> 32) >> 16)
    return 0


@inlined
def high_half(bits: Any, n: Any) -> Any:
    return u16(u32(u32(bits) * u32(n)) >> 16)


@compiled
def scale(bits: Array, sides: Array, faces: Array) -> bool:
    """Whether any face may be unsure. With arrays of other widths, LLVM multiplies in 32 bits."""
    top = u16(0)
    for i in range(len(faces)):
        faces[i] = high_half(bits[i], sides[i])
        top = max(top, u16(bits[i] * sides[i]))
    return bool(top > SURE)


@compiled
def count_bit(row: Array, bit: int) -> Any:
    """How many bytes have that bit, eight at a time."""
    words, sums = row.view(u64), u64(0)
    for w in range(BATCH // 8):
        sums += words[w] >> u64(bit) & EACH_BYTE
    halves = u64(0x00FF00FF00FF00FF)
    pairs = (sums & halves) + (sums >> u64(8) & halves)
    return np.int64(pairs * u64(0x0001000100010001) >> u64(48))


@compiled
def draw(address: Any, bits: Array, sides: Array, faces: Array) -> None:
    """Uniform below `sides`, and 0 where that is 0."""
    key, first, stream, slot = address
    for start in range(0, BATCH if scale(bits, sides, faces) else 0, 64):
        if scale(bits[start:], sides[start:], faces[start:start + 64]):
            for i in range(u64(start), u64(start + 64)):
                if u16(bits[i] * sides[i]) > SURE:
                    faces[i] = settle(key, first + np.int64(i), stream, slot, np.int64(bits[i]),
                                      np.int64(sides[i]))


@compiled
def convert(row: Array, other: Array) -> None:
    """To another width, which would slow down any longer loop."""
    for i in range(len(row)):
        other[i] = row[i]


@compiled
def fill(row: Array, value: int) -> None:
    for i in range(len(row)):
        row[i] = value


@compiled
def cover(hand: Array, alive: Array, deficit: Array, chosen: Array) -> None:
    """A hand has a row for each die: its sides, or 0 once it is used."""
    i = 0
    while i < len(chosen):
        a, b, c, d, e, f = dice = hand_at(hand, i)
        need = min(u8(2 * max(deficit[i], i8(1))), max(a, b, c, d, e, f))
        # The dice that are too small wrap round.
        spare = min(u8(a - need), u8(b - need), u8(c - need), u8(d - need), u8(e - need),
                    u8(f - need))
        chosen[i] = take(hand, i, dice, u8(u8(spare + need) & alive[i]))
        i += 1


@inlined
def hand_at(hand: Array, i: int) -> Any:
    return (hand[i], hand[BATCH + i], hand[2 * BATCH + i], hand[3 * BATCH + i],
            hand[4 * BATCH + i], hand[5 * BATCH + i])


@inlined
def unless(held: Any, sides: Any) -> Any:
    return u8(0) if held == sides else held


@inlined
def take(hand: Array, i: int, dice: Any, sides: Any) -> Any:
    hand[i], hand[BATCH + i] = unless(dice[0], sides), unless(dice[1], sides)
    hand[2 * BATCH + i], hand[3 * BATCH + i] = unless(dice[2], sides), unless(dice[3], sides)
    hand[4 * BATCH + i], hand[5 * BATCH + i] = unless(dice[4], sides), unless(dice[5], sides)
    return sides


@inlined
def pass_over(search: Any, held: Any) -> Any:
    found, left = search
    return held if left == i8(0) else found, i8(left - i8(held != u8(0)))


@compiled
def pick(hand: Array, alive: Array, places: Array, chosen: Array) -> None:
    """The unused die at that place."""
    i = 0
    while i < len(chosen):
        a, b, c, d, e, f = dice = hand_at(hand, i)
        search = pass_over(pass_over(pass_over((u8(0), i8(places[i])), a), b), c)
        search = pass_over(pass_over(pass_over(search, d), e), f)
        chosen[i] = take(hand, i, dice, u8(search[0] & alive[i]))
        i += 1


@compiled
def dragon_advances(faces: Array, deficits: Array) -> None:
    """Faces count from 0. The deficits of the fallen mean nothing."""
    for i in range(len(faces)):
        roll = faces[i] + 1
        deficits[BATCH + i] += roll
        deficits[2 * BATCH + i] += roll


@compiled
def knight_strikes(faces: Array, deficit: Array, alive: Array) -> None:
    for i in range(len(faces)):
        deficit[i] = left = i8(deficit[i] - faces[i] - 1)
        alive[i] &= u8(255 * (left <= i8(0)))


@compiled
def end_round(dragon: Array, one: Array, two: Array) -> None:
    for i in range(len(dragon)):
        dragon[i] = one[i] | two[i]


@compiled
def count_winners(alive: Array, deficits: Array, row: Array, winners: Array) -> None:
    """Of two knights who last, the higher total wins, or both do."""
    for i in range(len(row)):
        one, two = alive[BATCH + i], alive[2 * BATCH + i]
        ahead = i8(deficits[2 * BATCH + i] - deficits[BATCH + i])
        one_wins = u8(one & (u8(255) if ahead >= i8(0) else u8(~two)))
        two_wins = u8(two & (u8(255) if ahead <= i8(0) else u8(~one)))
        row[i] = one_wins & 1 | two_wins & 2 | one_wins & two_wins & 4
    both = count_bit(row, np.int64(2))
    winners[2] += count_bit(row, np.int64(0)) - both
    winners[4] += count_bit(row, np.int64(1)) - both
    winners[6] += both


@njit(inline="always")
def rows(array: Array, first: int, count: int) -> Array:
    return array[first * BATCH:(first + count) * BATCH]


@compiled
def generate_rolls(key: Any, first: int, bits: Array) -> None:
    for block in range(2):
        generate(key, first, np.int64(RULES), block, rows(bits, 8 * block, 8))
    generate_last_two(key, first, bits)


@compiled
def batch_of_b(key: Any, first: int, bits: Array, room: Any, choices: Array) -> None:
    hands, alive, deficits, places, chosen, sides, faces, unused = room
    generate_rolls(key, first, bits)
    generate(key, first, np.int64(DRAGON_SEAT), np.int64(0), rows(bits, PICKS, 8))
    fill(deficits.view(u8), np.int64(0))
    for row in range(PIECES * DICE):
        fill(rows(hands, row, 1), SIDES[row % DICE])
        unused[row] = BATCH
    for turn in range(DICE * PIECES):
        lap, piece = turn // PIECES, turn % PIECES
        hand, lives = rows(hands, piece * DICE, DICE), rows(alive, piece, 1)
        if piece == 0:
            fill(sides, DICE - lap)
            draw((key, first, np.int64(DRAGON_SEAT), lap), rows(bits, PICKS + lap, 1), sides, faces)
            convert(faces, places)
            pick(hand, lives, places, chosen)
        else:
            cover(hand, lives, rows(deficits, piece, 1), chosen)
        for die in range(DICE):
            left = count_bit(rows(hand, die, 1), A_BIT_OF_SIDES[die])
            choices[lap, piece, die] += unused[piece * DICE + die] - left
            unused[piece * DICE + die] = left
        convert(chosen, sides)
        draw((key, first, np.int64(RULES), turn), rows(bits, turn, 1), sides, faces)
        if piece == 0:
            dragon_advances(faces, deficits)
        else:
            knight_strikes(faces, rows(deficits, piece, 1), lives)
        if piece == PIECES - 1:
            end_round(rows(alive, 0, 1), rows(alive, 1, 1), lives)


@compiled
def play_b(key: Any, first: int, count: int, bits: Array, room: Any, counts: Any) -> None:
    winners, choices = counts
    alive, deficits, spare = room[1:4]
    for start in range(first - first % BATCH, first + count, BATCH):
        fill(alive, np.int64(0))
        for piece in range(PIECES):
            fill(rows(alive, piece, 1)[max(first - start, 0):first + count - start], np.int64(255))
        batch_of_b(key, start, bits, room, choices)
        count_winners(alive, deficits, spare, winners)


@inlined
def strike(knight: Any, dragon: Any, face: Any) -> Any:
    """A knight is its deficit, the worst that has been, and how many rounds it has lasted."""
    deficit = i16(knight[0] + dragon - face)
    worst = max(knight[1], deficit)
    return deficit, worst, u16(knight[2] + (worst <= i16(0)))


@inlined
def round_of_a(fight: Any, bits: Array, i: int, lap: int, n: Any) -> Any:
    one, two, top = fight
    at = lap * PIECES * BATCH + i
    a, b, c = bits[at], bits[at + BATCH], bits[at + 2 * BATCH]
    dragon = high_half(a, n)
    return (strike(one, dragon, high_half(b, n)), strike(two, dragon, high_half(c, n)),
            max(top, u16(a * n), u16(b * n), u16(c * n)))


@compiled
def fights_of_a(bits: Array, sides: Array, endings: Array) -> None:
    """Needing no choices, a fight fits in registers. It ends as [unsure, order, lasted, lasted]."""
    a, b, c, d, e, f = sides[0], sides[1], sides[2], sides[3], sides[4], sides[5]
    i, fresh = 0, (i16(0), i16(0), u16(0))
    while i < len(endings):
        fight = round_of_a(round_of_a((fresh, fresh, u16(0)), bits, i, 0, a), bits, i, 1, b)
        fight = round_of_a(round_of_a(fight, bits, i, 2, c), bits, i, 3, d)
        one, two, top = round_of_a(round_of_a(fight, bits, i, 4, e), bits, i, 5, f)
        order = (one[0] <= two[0]) + 2 * (two[0] <= one[0])
        endings[i] = (top > SURE) << 8 | order << 6 | one[2] << 3 | two[2]
        i += 1


@compiled
def play_a(key: Any, first: int, count: int, bits: Array, room: Any, games: Array) -> None:
    sides, endings = room
    for start in range(first - first % BATCH, first + count, BATCH):
        generate_rolls(key, start, bits)
        fights_of_a(bits, sides, endings)
        for i in range(u64(max(first - start, 0)), u64(min(first + count - start, BATCH))):
            if endings[i] >> 8:
                settle_fight(key, start + np.int64(i), bits[i:], sides)
                fights_of_a(bits[i:], sides, endings[i:][:1])
            games[u8(endings[i])] += 1


@compiled
def settle_fight(key: Any, game: int, bits: Array, sides: Array) -> None:
    """Replaces each unsure draw by one that surely gives the exact face."""
    for slot in range(DICE * PIECES):
        n = np.int64(sides[slot // PIECES])
        if u16(bits[slot * BATCH] * n) > 2**16 - n:
            face = settle(key, game, np.int64(RULES), slot, np.int64(bits[slot * BATCH]), n)
            bits[slot * BATCH] = ((face << 16) + 2**15) // n


def aligned(count: int, kind: Any) -> Array:
    """That many rows, on the border of a cache line."""
    array = np.empty(count * BATCH + 64, kind)
    return array[-array.ctypes.data % 64 // array.itemsize:][:count * BATCH]


def count_a(first: int, count: int, winners: Array, choices: Array) -> None:
    games = np.zeros(256, np.int64)
    room = np.array(SIDES, u16), aligned(1, u16)
    play_a(key_of(SEED), first, count, aligned(PICKS, u16), room, games)
    games = games.reshape(4, 8, 8)
    winners[2] = games[:, DICE, :DICE].sum() + games[1, DICE, DICE]
    winners[4] = games[:, :DICE, DICE].sum() + games[2, DICE, DICE]
    winners[6] = games[3, DICE, DICE]
    for lap in range(DICE):
        choices[lap, :, lap] = (count - games[:, :lap, :lap].sum(), games[:, lap:].sum(),
                                games[:, :, lap:].sum())


def count_b(first: int, count: int, winners: Array, choices: Array) -> None:
    room = (aligned(PIECES * DICE, u8), aligned(PIECES, u8), aligned(PIECES, i8), aligned(1, u8),
            aligned(1, u8), aligned(1, u16), aligned(1, u16), np.empty(PIECES * DICE, np.int64))
    play_b(key_of(SEED), first, count, aligned(PICKS + 8, u16), room, (winners, choices))


def tally(adaptive: bool, first: int, count: int) -> tuple[Array, Array, Array]:
    """Games by their winners' bits, choices by round, piece and die, and games by their rounds from
    1 on. The other metrics never vary in a fight."""
    winners, choices = np.zeros(8, np.int64), np.zeros((DICE, PIECES, DICE), np.int64)
    (count_b if adaptive else count_a)(first, count, winners, choices)
    winners[1] = count - winners.sum()
    return winners, choices, -np.diff(choices[:, 0].sum(axis=1), append=0)


def dragon_wins(adaptive: bool, first: int, count: int) -> int:
    return int(tally(adaptive, first, count)[0][1])
