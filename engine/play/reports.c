/* What the rules tell the engine while they play: narration, standings and failures. */
#include "engine/play/stage.h"

#include <playout/narration.h>
#include <stdarg.h>
#include <stdio.h>

void po_set_audience(po_batch *batch, unsigned seats) {
    ((po_stage *)batch)->narrator.audience = seats;
}

static bool is_heard(const po_stage *stage) {
    const po_narrator *narrator = &stage->narrator;
    if (!narrator->listeners) return true;
    return !narrator->is_agent_speaking &&
           (!stage->scenario->schema.layout.hidden || narrator->audience & narrator->listeners);
}

void po_tell(po_batch *batch, const char *format, ...) {
    const po_narrator *narrator = &((po_stage *)batch)->narrator;
    if (!narrator->tell || !is_heard((po_stage *)batch)) return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    narrator->tell(narrator->context, line);
}

po_step po_stop(po_batch *batch, const po_mask *where, const char *format, ...) {
    po_stage *stage = (po_stage *)batch;
    po_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    int lane = 0;
    while (where && lane < stage->lanes && !po_lane_get(stage->kernels, where, lane)) lane++;
    po_stage_fail(stage, where && lane < stage->lanes ? lane : -1, "%s: %s", stage->game->name,
                  cause.message);
    return PO_STOPPED;
}

void po_round_ends(po_batch *batch, const po_mask *who) {
    po_stage *stage = (po_stage *)batch;
    const po_kernels *kernels = stage->kernels;
    const po_layout *layout = &stage->scenario->schema.layout;
    if (!batch->watched) return;
    if (stage->observer) {
        if (po_lane_get(kernels, who, 0))
            stage->observer->round_ends(stage, stage->observer->context);
        return;
    }
    void *leaders = stage->agent_who; /* free between decisions */
    kernels->find_leaders(po_stage_column(stage, stage->state_column + layout->standing),
                          layout->seats, batch->vectors, leaders);
    po_selection ended;
    kernels->select_lanes(who, true, stage->lanes, &ended);
    for (int i = 0; i < ended.count; i++) {
        po_lead_log *log = &stage->leads[ended.lanes[i]];
        uint8_t leader = (uint8_t)po_lane_get(kernels, leaders, ended.lanes[i]);
        if (log->rounds < PO_MAX_ROUNDS) log->leader[log->rounds++] = leader;
        bool passes = (leader != 0) & (log->latest != 0) & (log->latest != leader);
        log->changes = (uint8_t)(log->changes + (passes & (log->changes < PO_MOST_LEAD_CHANGES)));
        log->latest = leader ? leader : log->latest;
    }
}

void po_stage_count_leads(const po_stage *stage, int lane, po_leads *leads) {
    const po_lead_log *log = &stage->leads[lane];
    int32_t winners = po_lane_get(stage->kernels, stage->batch.winners, lane);
    leads->games++;
    leads->changes[log->changes]++;
    for (int round = 0; round < log->rounds; round++) {
        leads->reached[round]++;
        if (!log->leader[round]) continue;
        uint64_t share = (uint64_t)po_win_share(winners, log->leader[round] - 1);
        leads->led[round]++;
        leads->won[round] += share;
        leads->won_squares[round] += share * share;
    }
}
