/* A seat's view as tables to walk through, the same whether the game is in C, interpreted or
 * compiled. A game in C shows one table of its observations, with a table for each list. */
#ifndef ENGINE_VIEW_WALK_H
#define ENGINE_VIEW_WALK_H

#include "engine/text_word.h"

/* A key is one word: a text's from po_text_word, or an integer's from this. */
static inline uint64_t po_integer_word(int64_t integer) {
    return (uint64_t)integer << 8 | 1;
}

static inline bool po_is_integer_word(uint64_t word) {
    return word & 1;
}

static inline int64_t po_word_integer(uint64_t word) {
    return (int64_t)word >> 8;
}

typedef enum { PO_ITEM_NUMBER, PO_ITEM_TRUTH, PO_ITEM_TEXT, PO_ITEM_TABLE } po_item_kind;

/* It lasts until the walk is closed. */
typedef struct {
    uint64_t key;
    union {
        double number; /* a truth is 0 or 1 */
        uint64_t word; /* of a text */
        uintptr_t table;
    };
    const char *bytes; /* of a text, unless its word holds them */
    uint32_t size;     /* of a text */
    po_item_kind kind;
} po_view_item;

static inline const char *po_item_bytes(const po_view_item *item) {
    return item->bytes ? item->bytes : (const char *)&item->word + 1;
}

typedef struct po_view_walk {
    uintptr_t view;  /* a table; 0 if nothing is shown */
    uintptr_t moves; /* the script's own list, where a move is a place in it; else 0 */
    bool is_script;
    /* The rest is its reader's. */
    const struct po_view_reader *reader;
    const void *source;
    int mark;
} po_view_walk;

/* For a game whose views hold more than its observations. `source` is the batch's worker. */
typedef struct po_view_reader {
    void (*open)(po_view_walk *walk);
    int (*list)(const po_view_walk *walk, uintptr_t table, po_view_item *items, int most);
    void (*close)(const po_view_walk *walk);
} po_view_reader;

/* Writes a table's items in no particular order, and returns how many; 0 if there are over `most`.
 * Functions are left out, and so are keys other than texts and integers. */
static inline int po_view_list(const po_view_walk *walk, uintptr_t table, po_view_item *items,
                               int most) {
    return walk->reader->list(walk, table, items, most);
}

static inline void po_view_close(const po_view_walk *walk) {
    if (walk->reader->close) walk->reader->close(walk);
}

#endif
