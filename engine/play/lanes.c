/* Putting games into a stage's lanes, and moving them about. */
#include "engine/play/stage.h"

#include <string.h>

static void set_lanes(po_stage *stage, int lanes) {
    stage->lanes = lanes;
    stage->batch.vectors = po_vectors_for(stage->kernels, lanes);
    stage->epoch++;
}

static void clear_lanes(po_stage *stage, int first) {
    const po_kernels *kernels = stage->kernels;
    size_t from = (size_t)first * (size_t)kernels->lane_bytes;
    size_t to =
        (size_t)stage->batch.vectors * (size_t)(kernels->vector_lanes * kernels->lane_bytes);
    for (int i = 0; from < to && i < stage->kept_count; i++)
        memset((char *)po_stage_column(stage, stage->kept[i]) + from, 0, to - from);
}

void po_stage_start(po_stage *stage, int first_ticket, int lanes) {
    set_lanes(stage, lanes);
    clear_lanes(stage, 0);
    stage->kernels->enrol(first_ticket, lanes, stage->batch.playing,
                          po_stage_column(stage, PO_COLUMN_TICKET));
    memset(stage->cursor, 0, sizeof stage->cursor);
    if (stage->batch.watched) memset(stage->leads, 0, (size_t)lanes * sizeof *stage->leads);
    stage->batch.narrated = stage->narrator.tell != NULL;
    stage->failed = stage->failed_game_known = false;
}

void po_stage_resize(po_stage *stage, int lanes) {
    set_lanes(stage, lanes);
    clear_lanes(stage, lanes);
}

void po_stage_move_lanes(po_stage *to, const uint16_t *to_lanes, const po_stage *from,
                         const uint16_t *from_lanes, int count) {
    for (int k = 0; count > 0 && k < to->kept_count; k++)
        po_lanes_copy(to->kernels, po_stage_column(to, to->kept[k]), to_lanes,
                      po_stage_column(from, to->kept[k]), from_lanes, count);
    for (int i = 0; to->batch.watched && i < count; i++)
        to->leads[to_lanes[i]] = from->leads[from_lanes[i]];
    to->epoch++;
}
