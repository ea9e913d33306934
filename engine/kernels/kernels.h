/* The engine's own loops over columns, compiled for each instruction set and lane width. The rest
 * of the engine is compiled once, and handles columns only as `void *`. */
#ifndef ENGINE_KERNELS_KERNELS_H
#define ENGINE_KERNELS_KERNELS_H

#include "engine/generator.h"
#include <playout/game.h>
#include <playout/isa.h>
#include <playout/spending.h>
#include <stddef.h>

enum { PO_MAX_LANES = 1024, PO_GROUP_GAMES = 16 };

/* One block of draws for each lane of a batch. */
typedef struct {
    po_key key;
    uint64_t page; /* a game's index is this plus its ticket */
    const void *tickets, *ticks;
    const void *seats; /* if given, a lane's stream is its seat + 1 */
    int stream;
    uint32_t last_word;
    bool only_two_slots; /* the other six will not be read */
} po_block;

typedef struct {
    const void *move, *who; /* as `check` leaves them */
    const void *seats;      /* NULL counts all lanes as seat 0 */
    int seat_count, options;
    size_t seat_stride;
} po_choice_count;

/* Some lanes of a batch, rising. The arrays have room for whole vectors to be read and written. */
typedef struct {
    int count, of;
    const void *masks; /* what they were chosen by, which `gather` reads again */
    bool wanted;
    uint16_t lanes[PO_MAX_LANES + 64];
    uint16_t before_piece[PO_MAX_LANES / 4];
} po_selection;

/* The tallied form of a thing's owners: how many, how many of them won, and how many won in all. */
enum { PO_OWNERS_SHIFT = 0, PO_WINNING_OWNERS_SHIFT = 5, PO_JOINT_WINNERS_SHIFT = 10 };

typedef struct {
    int lane_bytes, vector_lanes, column_lanes;
    size_t column_bytes;

    /* Writes PO_BLOCK_SLOTS columns. */
    void (*generate)(const po_block *block, int vectors, void *columns);
    /* Writes one of them, in only the lanes of `who`. False, and nothing written, if those are so
     * many that `generate` is faster. */
    bool (*generate_among)(const po_block *block, const void *who, int vectors, int slot,
                           void *column);
    /* One block for each of a group of games, from a multiple of its size: words[word][game]. The
     * counter's last two words are given. */
    void (*generate_group)(const po_key *key, uint64_t first, uint32_t third, uint32_t fourth,
                           uint32_t words[4][PO_GROUP_GAMES]);

    /* Makes the first `lanes` lanes true, and numbers them from `first`. */
    void (*enrol)(int first, int lanes, void *playing, void *tickets);
    bool (*any)(const void *masks, int vectors);
    /* The lanes, of the first `lanes`, whose mask is `wanted`. */
    void (*select_lanes)(const void *masks, bool wanted, int lanes, po_selection *selection);
    /* Copies those lanes of each column to lane `first` and on of another, or to the start of the
     * same. It may overwrite a vector's worth of lanes after them. */
    void (*gather)(const po_selection *selection, const void *const *from, void *const *to,
                   int first, int columns);
    /* Zeroes each column from that lane on. */
    void (*clear_from)(int lane, int vectors, void *const *columns, int count);
    /* The lanes of `who` whose seat has a bit in `seat_bits`; false if there are none. */
    bool (*with_seats)(const void *who, const void *seats, unsigned seat_bits, int vectors,
                       void *out);
    void (*copy_where)(const void *who, const void *from, int vectors, void *to);

    /* Zeroes the move outside `who`, and returns the first illegal lane or -1. */
    int (*check)(const po_field *field, const po_domain *domain, const void *who, int vectors,
                 void *move);
    /* The same for all the fields of a spending, none of which may pass `most`. It only tells
     * whether they are surely legal. */
    bool (*check_spending)(const po_spending *spending, int32_t most, const void *who, int vectors,
                           void *move);
    void (*count_choices)(const po_choice_count *request, int vectors, uint64_t *counts);
    /* These look at the first `lanes`, and INT32_MIN stands for a missing value. `counts`, of the
     * values from `low` on, needs room for three more than `range`. */
    void (*count_range)(const void *column, int lanes, int32_t low, int range, uint16_t *counts);
    /* Adds to counts[1 + value - low], and for values outside the range to the count on either
     * side. `low` - 1 and `low` + `range` must fit a lane. */
    void (*count_by_index)(const void *column, int lanes, int32_t low, int range, uint32_t *counts);
    int (*count_equal)(const void *column, int lanes, int32_t value);
    bool (*all_equal)(const void *column, int lanes, int32_t value);
    /* Writes the seat, counted from 1, whose column is the highest; 0 for a tie. */
    void (*find_leaders)(const void *standings, int seats, int vectors, void *leaders);
    void (*code_owners)(const void *owners, const void *winners, int vectors, void *codes);
} po_kernels;

/* NULL if that set was not built. */
static inline const po_kernels *po_kernels_for(po_isa isa, int lane_bits) {
    extern const po_builds po_kernels_16, po_kernels_32;
    return (lane_bits == 16 ? &po_kernels_16 : &po_kernels_32)->by_isa[isa];
}

static inline int32_t po_lane_get(const po_kernels *kernels, const void *column, int lane) {
    return kernels->lane_bytes == 2 ? ((const int16_t *)column)[lane]
                                    : ((const int32_t *)column)[lane];
}

static inline void po_lane_set(const po_kernels *kernels, void *column, int lane, int32_t value) {
    if (kernels->lane_bytes == 2)
        ((int16_t *)column)[lane] = (int16_t)value;
    else
        ((int32_t *)column)[lane] = value;
}

static inline int po_count_true(const po_kernels *kernels, const void *masks, int lanes) {
    return lanes - kernels->count_equal(masks, lanes, 0);
}

static inline void *po_column_at(const po_kernels *kernels, const void *first, int index) {
    return (char *)first + (size_t)index * kernels->column_bytes;
}

static inline int po_vectors_for(const po_kernels *kernels, int lanes) {
    return (lanes + kernels->vector_lanes - 1) >> __builtin_ctz((unsigned)kernels->vector_lanes);
}

#endif
