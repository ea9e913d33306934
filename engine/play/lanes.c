/* Putting games into a stage's lanes, and moving them about. */
#include "engine/play/stage.h"

#include <string.h>

static void set_lanes(po_stage *stage, int lanes) {
    stage->lanes = lanes;
    stage->batch.vectors = po_vectors_for(stage->kernels, lanes);
    stage->batch.shortcuts = 0;
    stage->epoch++;
}

static void clear_lanes(po_stage *stage, int first) {
    stage->kernels->clear_from(first, stage->batch.vectors, stage->kept_columns, stage->kept_count);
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

void po_stage_keep(po_stage *stage, const po_selection *selection) {
    stage->kernels->gather(selection, (const void *const *)stage->kept_columns, stage->kept_columns,
                           0, stage->kept_count);
    for (int i = 0; stage->batch.watched && i < selection->count; i++)
        stage->leads[i] = stage->leads[selection->lanes[i]];
    po_stage_resize(stage, selection->count);
}

void po_stage_transfer(po_stage *to, po_stage *from, int count) {
    const size_t lane = (size_t)to->kernels->lane_bytes;
    from->lanes -= count;
    for (int i = 0; i < to->kept_count; i++)
        memcpy((char *)to->kept_columns[i] + (size_t)to->lanes * lane,
               (char *)from->kept_columns[i] + (size_t)from->lanes * lane, (size_t)count * lane);
    if (to->batch.watched)
        memcpy(to->leads + to->lanes, from->leads + from->lanes, (size_t)count * sizeof *to->leads);
    po_stage_resize(to, to->lanes + count);
}
