/* The ring's nine tiles, numbered row by row. A set of tiles has a bit for each. */
#ifndef ROBOTS_BOARD_H
#define ROBOTS_BOARD_H

#include <playout/wide.h>

enum { SIDE = 3, CENTRE = 4, TILES = 9, NO_TILE = TILES, ALL_TILES = (1 << TILES) - 1 };

PO_INLINE po_wide row_of(po_wide tile) {
    static const uint8_t rows[16] = {0, 0, 0, 1, 1, 1, 2, 2, 2};
    return po_look_up(rows, tile);
}

PO_INLINE po_wide column_of(po_wide tile) {
    static const uint8_t columns[16] = {0, 1, 2, 0, 1, 2, 0, 1, 2};
    return po_look_up(columns, tile);
}

/* The tiles of the tile's own row and of those next to it. */
PO_INLINE po_wide nearby_rows(po_wide tile) {
    static const uint8_t first_tiles[16] = {0x09, 0x09, 0x09, 0x49, 0x49, 0x49, 0x48, 0x48, 0x48};
    return po_look_up(first_tiles, tile) * 7;
}

PO_INLINE po_wide nearby_columns(po_wide tile) {
    static const uint8_t in_first_row[16] = {3, 7, 6, 3, 7, 6, 3, 7, 6};
    return po_look_up(in_first_row, tile) * 0x49;
}

/* The tiles at distance 1, where a diagonal counts as 1. */
PO_INLINE po_wide tiles_around(po_wide tile) {
    return nearby_rows(tile) & nearby_columns(tile) & ~po_bit(tile);
}

/* Of the tiles around a tile, those that share a side with it: they have the other parity. */
PO_INLINE po_wide other_colour(po_wide tile) {
    return 0x0AA ^ -(tile & 1);
}

PO_INLINE po_mask are_adjacent(po_wide tile, po_wide other) {
    return (tiles_around(tile) & po_bit(other)) != 0;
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

/* Where a magnet on `user` leaves a robot that is on `target`. */
PO_INLINE po_wide pulled_tile(po_wide user, po_wide target) {
    return po_select(are_adjacent(user, target), target,
                     tile_towards(target, heading_from(target, user)));
}

/* Where a knockback from `attacker` leaves it: where it is, if the push would leave the board. */
PO_INLINE po_wide pushed_tile(po_wide attacker, po_wide target) {
    const heading away = heading_from(attacker, target);
    po_mask stays_on = (po_abs(row_of(target) + away.down - 1) < 2) &
                       (po_abs(column_of(target) + away.right - 1) < 2);
    return po_select(stays_on, tile_towards(target, away), target);
}

#endif
