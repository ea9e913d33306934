/* New games play up to their first lap in a nursery, at full width. From there they take over the
 * lanes of finished games on the main stage, whose outcomes gather in a block of their own. */
#include "engine/play/player.h"

#include <stdlib.h>
#include <string.h>

struct po_player {
    po_stage *main, *nursery; /* on one lane there is no main stage */
    const po_job *job;
    po_error *error;
    uint64_t started, page_end; /* positions in the job */

    int outcome_count;
    const void **columns;
    void *block; /* a column for each outcome, and one of tickets */
    int block_rows;
    uint16_t in_order[PO_MAX_LANES];
};

static po_status furnish(po_player *player, const po_scenario *scenario, po_isa isa,
                         po_error *error) {
    PO_TRY(po_stage_create(scenario, NULL, isa, &player->nursery, error));
    if (player->nursery->capacity > 1)
        PO_TRY(po_stage_create(scenario, NULL, isa, &player->main, error));
    size_t columns = (size_t)scenario->schema.outcome_count + 1;
    player->outcome_count = scenario->schema.outcome_count;
    player->columns = calloc(columns, sizeof(void *));
    size_t bytes = (columns * player->nursery->kernels->column_bytes + 63) / 64 * 64;
    player->block = aligned_alloc(64, bytes);
    if (!player->columns || !player->block) return PO_FAIL(error, "out of memory");
    memset(player->block, 0, bytes);
    for (int lane = 0; lane < PO_MAX_LANES; lane++) player->in_order[lane] = (uint16_t)lane;
    return PO_OK;
}

po_status po_player_create(const po_scenario *scenario, po_isa isa, po_player **player,
                           po_error *error) {
    po_player *made = calloc(1, sizeof *made);
    po_status status = made ? furnish(made, scenario, isa, error) : PO_FAIL(error, "out of memory");
    if (status == PO_OK)
        *player = made;
    else
        po_player_free(made);
    return status;
}

void po_player_free(po_player *player) {
    if (!player) return;
    po_stage_free(player->main);
    po_stage_free(player->nursery);
    free((void *)player->columns);
    free(player->block);
    free(player);
}

bool po_player_failed_game(const po_player *player, uint64_t *game) {
    const po_stage *stage = player->main && player->main->failed ? player->main : player->nursery;
    if (stage->failed_game_known) *game = stage->failed_game;
    return stage->failed_game_known;
}

/* The tickets follow the outcomes. */
static const void *stage_column(const po_player *player, const po_stage *stage, int outcome) {
    return outcome < player->outcome_count ? po_stage_outcome(stage, outcome)
                                           : po_stage_column(stage, PO_COLUMN_TICKET);
}

static po_status deliver(po_player *player, int count) {
    const po_job *job = player->job;
    const po_stage *stage = player->nursery;
    po_outcomes outcomes = {&stage->scenario->schema,
                            stage->kernels,
                            count,
                            stage->page,
                            player->columns[player->outcome_count],
                            player->columns};
    if (job->tally) PO_TRY(po_tally_add(job->tally, &outcomes, player->error));
    return job->take ? job->take(job->context, &outcomes, player->error) : PO_OK;
}

static po_status deliver_block(po_player *player) {
    int rows = player->block_rows;
    player->block_rows = 0;
    for (int i = 0; i <= player->outcome_count; i++)
        player->columns[i] = po_column_at(player->nursery->kernels, player->block, i);
    return rows ? deliver(player, rows) : PO_OK;
}

static po_status collect(po_player *player, const po_stage *stage, const uint16_t *lanes,
                         int count) {
    const po_kernels *kernels = stage->kernels;
    for (int i = 0; stage->batch.watched && i < count; i++)
        po_stage_count_leads(stage, lanes[i], &player->job->tally->leads);
    if (count == stage->lanes) {
        for (int i = 0; i <= player->outcome_count; i++)
            player->columns[i] = stage_column(player, stage, i);
        return deliver(player, count);
    }
    while (count > 0) {
        int room = kernels->column_lanes - player->block_rows, rows = count < room ? count : room;
        for (int i = 0; i <= player->outcome_count; i++)
            po_lanes_copy(kernels, po_column_at(kernels, player->block, i),
                          player->in_order + player->block_rows, stage_column(player, stage, i),
                          lanes, rows);
        player->block_rows += rows;
        lanes += rows;
        count -= rows;
        if (rows == room) PO_TRY(deliver_block(player));
    }
    return PO_OK;
}

typedef struct {
    uint16_t lanes[PO_MAX_LANES]; /* rising */
    int count;
} free_lanes;

static po_status play_lap(po_player *player, po_stage *stage, free_lanes *vacant) {
    po_step step = po_stage_play_lap(stage);
    if (step == PO_STOPPED) return PO_FAIL(player->error, "%s", stage->error.message);
    if (step == PO_DONE || !stage->kernels->any(stage->batch.playing, stage->batch.vectors)) {
        vacant->count = 0;
        PO_TRY(collect(player, stage, player->in_order, stage->lanes));
        po_stage_resize(stage, 0);
        return PO_OK;
    }
    vacant->count = stage->kernels->list_false(stage->batch.playing, stage->lanes, vacant->lanes);
    return collect(player, stage, vacant->lanes, vacant->count);
}

/* Moves the last games into the free lanes, so that the batch gets shorter. */
static void pack(po_stage *stage, const uint16_t *vacant, int count) {
    if (count == 0) return;
    uint16_t movers[PO_MAX_LANES];
    int staying = stage->lanes - count, moved = 0;
    for (int lane = stage->lanes - 1, last = count - 1; lane >= staying; lane--) {
        if (last >= 0 && vacant[last] == lane)
            last--;
        else
            movers[moved++] = (uint16_t)lane;
    }
    po_stage_move_lanes(stage, vacant, stage, movers, moved);
    po_stage_resize(stage, staying);
}

static uint64_t game_at(const po_job *job, uint64_t position) {
    return job->games ? job->games[position] : job->first + position;
}

static po_status fill_nursery(po_player *player) {
    po_stage *stage = player->nursery;
    const po_job *job = player->job;
    uint64_t left = player->page_end - player->started;
    int lanes = left < (uint64_t)stage->capacity ? (int)left : stage->capacity;
    po_stage_start(stage, (int)(game_at(job, player->started) - stage->page), lanes);
    for (int lane = 0; job->games && lane < lanes; lane++)
        po_lane_set(stage->kernels, po_stage_column(stage, PO_COLUMN_TICKET), lane,
                    (int32_t)(job->games[player->started + (uint64_t)lane] - stage->page));
    player->started += (uint64_t)lanes;

    free_lanes vacant;
    do PO_TRY(play_lap(player, stage, &vacant));
    while (!player->main && stage->lanes > 0);
    pack(stage, vacant.lanes, vacant.count);
    return PO_OK;
}

/* Fills the main stage's free lanes, and those that it gave up earlier, then packs what is left. */
static po_status refill(po_player *player, free_lanes *vacant) {
    po_stage *main = player->main, *nursery = player->nursery;
    int used = main->lanes, filled = 0, wanted = vacant->count;
    for (int lane = used; lane < main->capacity; lane++) vacant->lanes[wanted++] = (uint16_t)lane;

    while (filled < wanted && memcmp(main->cursor, nursery->cursor, PO_CURSOR_BYTES) == 0) {
        if (nursery->lanes == 0 && player->started == player->page_end) break;
        if (nursery->lanes == 0) {
            PO_TRY(fill_nursery(player));
            continue;
        }
        int count = wanted - filled < nursery->lanes ? wanted - filled : nursery->lanes;
        nursery->lanes -= count;
        po_stage_move_lanes(main, vacant->lanes + filled, nursery,
                            player->in_order + nursery->lanes, count);
        filled += count;
    }
    if (filled > vacant->count)
        po_stage_resize(main, used + filled - vacant->count);
    else
        pack(main, vacant->lanes + filled, vacant->count - filled);
    return PO_OK;
}

static void promote_nursery(po_player *player) {
    po_stage *emptied = player->main;
    player->main = player->nursery;
    player->nursery = emptied;
    memcpy(emptied->cursor, player->main->cursor, PO_CURSOR_BYTES);
    po_stage_resize(player->main, player->main->lanes);
}

static po_status play_page(po_player *player) {
    for (;;) {
        if (player->main && player->main->lanes > 0) {
            free_lanes vacant;
            PO_TRY(play_lap(player, player->main, &vacant));
            if (player->main->lanes > 0) PO_TRY(refill(player, &vacant));
        } else if (player->main && player->nursery->lanes > 0) {
            promote_nursery(player);
        } else if (player->started < player->page_end) {
            PO_TRY(fill_nursery(player));
        } else {
            return deliver_block(player);
        }
    }
}

static void set_stage(po_stage *stage, const po_job *job, uint64_t page) {
    if (!stage) return;
    stage->key = po_key_from_seed(job->seed);
    stage->page = page;
    stage->lanes = 0;
    stage->failed = stage->failed_game_known = false;
    stage->narrator = job->narrator;
    stage->meter = job->meter;
    stage->abandon = job->abandon;
    stage->choices = job->tally ? job->tally->choices : NULL;
    stage->batch.watched = job->tally && job->leads && page < PO_WATCHED_GAMES &&
                           stage->scenario->schema.layout.round_name;
}

_Static_assert(PO_WATCHED_GAMES % PO_PAGE_GAMES == 0, "a page is watched whole or not at all");

po_status po_player_play(po_player *player, const po_job *job, po_error *error) {
    if (!job->games && job->count > 0 && job->first + (job->count - 1) < job->first)
        return PO_REFUSE(error, "game indices end at 2^64 - 1");
    player->job = job;
    player->error = error;
    player->block_rows = 0;
    for (player->started = 0; player->started < job->count;) {
        uint64_t first = game_at(job, player->started), page = first - first % PO_PAGE_GAMES;
        uint64_t end =
            job->games ? player->started : player->started + (PO_PAGE_GAMES - (first - page));
        while (job->games && end < job->count && job->games[end] - page < PO_PAGE_GAMES) end++;
        player->page_end = end < job->count ? end : job->count;
        set_stage(player->main, job, page);
        set_stage(player->nursery, job, page);
        PO_TRY(play_page(player));
    }
    return PO_OK;
}
