/* The ring's nine tiles. A set of tiles has a bit for each.
 *
 *     0 1 2
 *     3 4 5
 *     6 7 8 */
#ifndef ROBOTS_BOARD_H
#define ROBOTS_BOARD_H

#include <playout/wide.h>

enum { SIDE = 3, CENTRE = 4, TILES = 9, NO_TILE = TILES, ALL_TILES = (1 << TILES) - 1 };

enum { EDGE_TILES = 1 << 1 | 1 << 3 | 1 << 5 | 1 << 7 };

/* A set of tiles, traits or actions that holds `member` where the mask holds, and else nothing. */
PO_INLINE po_wide member_if(int member, po_mask mask) {
    return po_only_if(po_all(1 << member), mask);
}

PO_INLINE po_mask overlap(po_wide set, po_wide other) {
    return (set & other) != 0;
}

PO_INLINE po_mask is_among(po_wide tile, po_wide tiles) {
    return overlap(po_bit(tile), tiles);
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

/* The tiles of the tile's own row and of those next to it. The table holds the first tile of each
 * such row, and the product fills the rows. */
PO_INLINE po_wide nearby_rows(po_wide tile) {
    static const uint8_t first_tiles[16] = {0x09, 0x09, 0x09, 0x49, 0x49, 0x49, 0x48, 0x48, 0x48};
    return po_look_up(first_tiles, tile) * 7;
}

/* The same for columns. */
PO_INLINE po_wide nearby_columns(po_wide tile) {
    static const uint8_t in_first_row[16] = {3, 7, 6, 3, 7, 6, 3, 7, 6};
    return po_look_up(in_first_row, tile) * 0x49;
}

/* The tiles at distance 1, where a diagonal counts as 1. */
PO_INLINE po_wide tiles_around(po_wide tile) {
    return nearby_rows(tile) & nearby_columns(tile) & ~po_bit(tile);
}

/* The tiles that share a side with a tile. Of two such tiles, exactly one is an edge. */
PO_INLINE po_wide tiles_beside(po_wide tile) {
    return tiles_around(tile) & po_select(is_edge(tile), po_all(~EDGE_TILES), po_all(EDGE_TILES));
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
