/* Telling positions apart, and coming back to them. */
#ifndef SOLVERS_POSITION_H
#define SOLVERS_POSITION_H

#include "engine/play/stage.h"
#include "solvers/index.h"

/* How much of a game's past goes into a key, besides what its future depends on. */
typedef enum {
    PO_FUTURE_ONLY,
    PO_WITH_LEDGER, /* all that may end up in a metric which is not additive */
    PO_WITH_SUMS,   /* and the additive metrics */
} po_detail;

typedef struct {
    po_detail detail;
    bool folded;          /* the count of laps is left out */
    bool notes;           /* the agents' notes count too */
    PO_LIST(int) columns; /* of the game's state; the last may come again as padding */
} po_keying;

/* Set the other members of `keying` first, and free its columns afterwards. */
po_status po_keying_list_columns(po_keying *keying, const po_scenario *scenario, po_error *error);
/* Whether games that are merged under such keys agree in this outcome. */
bool po_detail_keeps(const po_scenario *scenario, po_detail detail, int outcome);

/* What is due in a position, if not a seat's decision. */
enum { PO_AT_START = -1, PO_AT_LAP = -2, PO_AT_END = -3 };

static inline int po_asked_seat(const po_stage *stage, int lane) {
    return stage->ask.seats ? po_lane_get(stage->kernels, stage->ask.seats, lane) : stage->ask.seat;
}

/* A game with a `key` of its own must be on one lane. */
po_status po_position_print(const po_keying *keying, const po_stage *stage, int lane, int due,
                            po_print *print, po_error *error);

/* A one-lane stage's position. Its columns follow it, and then what the game saved. */
typedef struct {
    uint32_t size; /* in all, a multiple of 8 */
    uint32_t saved_size;
    int due;
    _Alignas(8) unsigned char cursor[PO_CURSOR_BYTES];
} po_snapshot;

/* Refuses a game whose positions cannot be returned to. `purpose` is as in "so it cannot ...". */
po_status po_require_snapshots(const po_scenario *scenario, const char *purpose, po_error *error);

/* These two append a snapshot to `to`. */
po_status po_snapshot_take(const po_stage *stage, int due, po_bytes *to, po_error *error);
po_status po_snapshot_copy(const po_snapshot *snapshot, po_bytes *to, po_error *error);

po_status po_snapshot_restore(const po_snapshot *snapshot, po_stage *stage, po_error *error);

/* Puts the position in the first lap, far from the limit. */
void po_snapshot_forget_laps(po_snapshot *snapshot, const po_stage *stage);

/* Appends what a game with state outside its columns saves, with room to spare for padding. */
po_status po_save_game(const po_stage *stage, po_bytes *to, po_error *error);

static inline const po_snapshot *po_snapshot_at(const po_bytes *bytes, size_t offset) {
    return (const void *)(bytes->at + offset);
}

/* An outcome's lane in a snapshot of `stage`. */
static inline int32_t po_snapshot_outcome(const po_snapshot *snapshot, const po_stage *stage,
                                          int outcome) {
    ptrdiff_t offset = (char *)po_stage_outcome(stage, outcome) - (char *)stage->columns;
    return po_lane_get(stage->kernels, (const char *)(snapshot + 1) + offset, 0);
}

#endif
