#include "engine/play/play.h"

#include "engine/play/threads.h"
#include <stdlib.h>

typedef struct {
    po_player *player;
    po_tally *tally;
} worker;

typedef struct {
    const po_scenario *scenario;
    po_isa isa;
    uint64_t seed, first, count, grain;
    worker *workers;
} shared_range;

static po_status play_piece(void *context, int thread, uint64_t piece, po_error *error) {
    const shared_range *range = context;
    worker *own = &range->workers[thread];
    if (!own->player) PO_TRY(po_player_create(range->scenario, range->isa, &own->player, error));
    if (!own->tally) own->tally = po_tally_for(&range->scenario->schema);
    if (!own->tally) return PO_FAIL(error, "out of memory");
    uint64_t skipped = piece * range->grain, left = range->count - skipped;
    po_job job = {.seed = range->seed,
                  .first = range->first + skipped,
                  .count = left < range->grain ? left : range->grain,
                  .tally = own->tally,
                  .leads = true};
    return po_player_play(own->player, &job, error);
}

po_status po_play_range(const po_scenario *scenario, uint64_t seed, uint64_t first, uint64_t count,
                        po_isa isa, int threads, po_tally *tally, po_error *error) {
    if (count == 0) return PO_OK;
    if (first + (count - 1) < first) return PO_REFUSE(error, "game indices end at 2^64 - 1");
    if (threads < 1 || threads > PO_MAX_THREADS)
        return PO_REFUSE(error, "threads must be from 1 to %d", PO_MAX_THREADS);
    shared_range range = {
        scenario, isa, seed, first, count, PO_PAGE_GAMES, calloc((size_t)threads, sizeof(worker))};
    if (!range.workers) return PO_FAIL(error, "out of memory");
    while (range.grain > 1 && count / range.grain < 2 * (uint64_t)(threads - 1)) range.grain /= 2;

    po_status status =
        po_share_work(threads, (count - 1) / range.grain + 1, play_piece, &range, error);
    for (worker *own = range.workers; own < range.workers + threads; own++) {
        if (status == PO_OK && own->tally) status = po_tally_merge(tally, own->tally, error);
        po_tally_free(own->tally);
        po_player_free(own->player);
    }
    free(range.workers);
    po_tally_settle(tally);
    return status;
}
