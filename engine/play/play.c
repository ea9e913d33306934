#include "engine/play/play.h"

#include "engine/play/scheduler.h"
#include <math.h>
#include <stdlib.h>

typedef struct {
    const po_scenario *scenario;
    po_isa isa;
    uint64_t seed;
    struct {
        po_player *player;
        po_tally *tally;
    } * threads;
} shared_range;

static po_status play_piece(void *data, int thread, po_piece piece, po_error *error) {
    const shared_range *range = data;
    po_player **player = &range->threads[thread].player;
    po_tally **tally = &range->threads[thread].tally;
    if (!*player) PO_TRY(po_player_create(range->scenario, range->isa, player, error));
    if (!*tally) *tally = po_tally_for(&range->scenario->schema);
    if (!*tally) return PO_FAIL(error, "out of memory");
    po_job job = {range->seed, piece.first, piece.count, .tally = *tally, .leads = true};
    return po_player_play(*player, &job, error);
}

po_status po_play_range(const po_scenario *scenario, uint64_t seed, uint64_t first, uint64_t count,
                        po_isa isa, int threads, po_tally *tally, po_error *error) {
    if (count == 0) return PO_OK;
    if (first + (count - 1) < first) return PO_REFUSE(error, "game indices end at 2^64 - 1");
    if (threads < 1 || threads > PO_MAX_THREADS)
        return PO_REFUSE(error, "threads must be from 1 to %d", PO_MAX_THREADS);
    shared_range range = {scenario, isa, seed, calloc((size_t)threads, sizeof *range.threads)};
    if (!range.threads) return PO_FAIL(error, "out of memory");
    po_scheduler scheduler = {threads, play_piece, &range};
    po_span span = {first, count, 1,
                    po_playable_isa(scenario, scenario->seats, isa) == PO_ISA_SCALAR};
    po_scheduler_add(&scheduler, &span);
    po_status status = po_scheduler_run(&scheduler, INFINITY, error);
    for (int i = 0; i < threads; i++) {
        po_tally *own = range.threads[i].tally;
        if (status == PO_OK && own) status = po_tally_merge(tally, own, error);
        po_tally_free(own);
        po_player_free(range.threads[i].player);
    }
    free(range.threads);
    po_tally_settle(tally);
    return status;
}
