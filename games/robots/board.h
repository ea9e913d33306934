/* The ring's nine tiles. A set of tiles has a bit for each.
 *
 *     0 1 2
 *     3 4 5
 *     6 7 8 */
#ifndef ROBOTS_BOARD_H
#define ROBOTS_BOARD_H

#include <playout/wide.h>

enum { SIDE = 3, CENTRE = 4, TILES = 9, NO_TILE = TILES, ALL_TILES = (1 << TILES) - 1 };

/* A set of tiles, traits or actions that holds `member` where the mask holds, and else nothing. */
PO_INLINE po_wide member_if(int member, po_mask mask) {
    return po_only_if(po_all(1 << member), mask);
}

PO_INLINE po_mask overlap(po_wide set, po_wide other) {
    return (set & other) != 0;
}

PO_INLINE po_mask is_among(po_wide tile, po_wide tiles) {
    const po_wide member = po_bit(tile);
    return (member & tiles) == member;
}

/* Whether a tile is the middle of a side. */
PO_INLINE po_mask is_edge(po_wide tile) {
    return po_has_bit(tile, 0);
}

PO_INLINE po_wide row_of(po_wide tile) {
    static const uint8_t rows[16] = {0, 0, 0, 1, 1, 1, 2, 2, 2};
    return po_look_up(rows, tile);
}

PO_INLINE po_wide column_of(po_wide tile) {
    static const uint8_t columns[16] = {0, 1, 2, 0, 1, 2, 0, 1, 2};
    return po_look_up(columns, tile);
}

/* A set of tiles for each tile. They are written in octal, where each digit is a row: the last is
 * the top one. A look-up gives only a byte, so the table keeps the two bytes of a set apart. */
typedef struct {
    uint8_t low[16], high[16];
} tile_table;

#define BYTE_OF_EACH(shift, a, b, c, d, e, f, g, h, i)                                      \
    {                                                                                       \
        (a) >> (shift)&255, (b) >> (shift)&255, (c) >> (shift)&255, (d) >> (shift)&255,     \
            (e) >> (shift)&255, (f) >> (shift)&255, (g) >> (shift)&255, (h) >> (shift)&255, \
            (i) >> (shift)&255                                                              \
    }
#define TILE_TABLE(...) \
    { BYTE_OF_EACH(0, __VA_ARGS__), BYTE_OF_EACH(8, __VA_ARGS__) }

PO_INLINE po_wide tiles_for(const tile_table *table, po_wide tile) {
    return po_look_up(table->low, tile) | po_look_up(table->high, tile) << 8;
}

/* The tiles at distance 1, where a diagonal counts as 1. */
PO_INLINE po_wide tiles_around(po_wide tile) {
    static const tile_table around =
        TILE_TABLE(0032, 0075, 0062, 0323, 0757, 0626, 0230, 0570, 0260);
    return tiles_for(&around, tile);
}

/* The tiles that share a side with a tile. */
PO_INLINE po_wide tiles_beside(po_wide tile) {
    static const tile_table beside =
        TILE_TABLE(0012, 0025, 0042, 0121, 0252, 0424, 0210, 0520, 0240);
    return tiles_for(&beside, tile);
}

PO_INLINE po_mask are_adjacent(po_wide tile, po_wide other) {
    return is_among(other, tiles_around(tile));
}

PO_INLINE po_wide free_tiles(po_wide one_robot, po_wide other_robot) {
    return (po_lane)ALL_TILES & ~(po_bit(one_robot) | po_bit(other_robot));
}

/* A direction: each part is -1, 0 or 1. */
typedef struct {
    po_wide down, right;
} heading;

PO_INLINE heading heading_from(po_wide from, po_wide to) {
    return (heading){po_clamp(row_of(to) - row_of(from), po_all(-1), po_all(1)),
                     po_clamp(column_of(to) - column_of(from), po_all(-1), po_all(1))};
}

PO_INLINE po_wide tile_towards(po_wide tile, heading way) {
    return tile + way.down * (po_lane)SIDE + way.right;
}

/* A magnet on `user` pulls a robot on `target` one tile closer, unless they are adjacent. */
PO_INLINE po_wide pulled_tile(po_wide user, po_wide target) {
    return po_select(are_adjacent(user, target), target,
                     tile_towards(target, heading_from(target, user)));
}

/* A knockback pushes a robot on `target` one tile straight away, if that is on the board. */
PO_INLINE po_wide pushed_tile(po_wide attacker, po_wide target) {
    const heading away = heading_from(attacker, target);
    po_mask stays_on = (po_abs(row_of(target) + away.down - 1) < 2) &
                       (po_abs(column_of(target) + away.right - 1) < 2);
    return po_select(stays_on, tile_towards(target, away), target);
}

#endif
