/* New games play in a set-up batch, at full width, until enough of them have finished to be
 * collected. The others then take over the lanes of finished games on the main stage. Outcomes
 * gather in a block of their own. */
#include "engine/play/player.h"

#include <stdlib.h>
#include <string.h>

struct po_player {
    po_stage *main, *set_up; /* on one lane there is no main stage */
    const po_job *job;
    po_error *error;
    uint64_t started, page_end; /* positions in the job */

    int outcome_count;
    const void **columns;
    void **block_columns;
    void *block; /* a column for each outcome, and one of tickets */
    int block_rows;
    /* The places in `columns` of those that the job reads, and room to list them for a kernel. */
    int *wanted, wanted_count;
    const void **sources;
    void **targets;
    /* Spent on finished lanes, in lanes times fields: of the set-up batch, then the main stage. */
    int64_t idle_work[2];
    bool laps_differ;         /* a lap after the first has changed the cursor */
    uint64_t *choices_before; /* of a game that may be played again; else NULL */
};

static po_status allocate(po_player *player, const po_scenario *scenario, po_isa isa,
                          po_error *error) {
    PO_TRY(po_stage_create(scenario, NULL, isa, &player->set_up, error));
    if (player->set_up->capacity > 1)
        PO_TRY(po_stage_create(scenario, NULL, isa, &player->main, error));
    for (int seat = 0; !player->main && seat < scenario->schema.layout.seats; seat++)
        if (scenario->seats[seat]->setup.notes && !player->choices_before)
            player->choices_before = calloc(scenario->schema.choice_count + 1, sizeof(uint64_t));
    size_t columns = (size_t)scenario->schema.outcome_count + 1;
    player->outcome_count = scenario->schema.outcome_count;
    player->columns = calloc(columns, sizeof(void *));
    size_t bytes = (columns * player->set_up->kernels->column_bytes + 63) / 64 * 64;
    player->block = aligned_alloc(64, bytes);
    player->block_columns = (void **)calloc(columns, sizeof(void *));
    player->wanted = calloc(columns, sizeof(int));
    player->sources = calloc(columns, sizeof(void *));
    player->targets = (void **)calloc(columns, sizeof(void *));
    if (!player->columns || !player->block || !player->block_columns || !player->wanted ||
        !player->sources || !player->targets)
        return PO_FAIL(error, "out of memory");
    memset(player->block, 0, bytes);
    for (size_t i = 0; i < columns; i++)
        player->block_columns[i] = po_column_at(player->set_up->kernels, player->block, (int)i);
    return PO_OK;
}

po_status po_player_create(const po_scenario *scenario, po_isa isa, po_player **player,
                           po_error *error) {
    po_player *made = calloc(1, sizeof *made);
    po_status status =
        made ? allocate(made, scenario, isa, error) : PO_FAIL(error, "out of memory");
    if (status == PO_OK)
        *player = made;
    else
        po_player_free(made);
    return status;
}

void po_player_free(po_player *player) {
    if (!player) return;
    po_stage_free(player->main);
    po_stage_free(player->set_up);
    free((void *)player->columns);
    free((void *)player->block_columns);
    free(player->block);
    free(player->wanted);
    free((void *)player->sources);
    free((void *)player->targets);
    free(player->choices_before);
    free(player);
}

bool po_player_failed_game(const po_player *player, uint64_t *game) {
    const po_stage *stage = player->main && player->main->failed ? player->main : player->set_up;
    if (stage->failed_game_known) *game = stage->failed_game;
    return stage->failed_game_known;
}

/* The tickets follow the outcomes. */
static void point_at(po_player *player, const po_stage *stage) {
    for (int i = 0; i < player->wanted_count; i++) {
        const int place = player->wanted[i];
        player->sources[i] = player->columns[place] =
            place < player->outcome_count ? po_stage_outcome(stage, place)
                                          : po_stage_column(stage, PO_COLUMN_TICKET);
    }
}

static bool is_wanted(const po_job *job, int outcome) {
    return (job->tally && outcome < job->tally->outcome_count &&
            po_tally_has(job->tally, outcome)) ||
           (job->take && (!job->reads || job->reads[outcome]));
}

static void choose_columns(po_player *player) {
    player->wanted_count = 0;
    for (int place = 0; place <= player->outcome_count; place++) {
        if (place < player->outcome_count ? !is_wanted(player->job, place) : !player->job->take)
            continue;
        player->targets[player->wanted_count] = player->block_columns[place];
        player->wanted[player->wanted_count++] = place;
    }
}

static po_status deliver(po_player *player, const void *const *columns, int count) {
    const po_job *job = player->job;
    const po_stage *stage = player->set_up;
    po_outcomes outcomes = {&stage->scenario->schema,       stage->kernels, count, stage->page,
                            columns[player->outcome_count], columns};
    if (job->tally) po_tally_add(job->tally, &outcomes);
    return job->take ? job->take(job->context, &outcomes, player->error) : PO_OK;
}

static po_status deliver_block(po_player *player) {
    int rows = player->block_rows;
    player->block_rows = 0;
    return rows ? deliver(player, (const void *const *)player->block_columns, rows) : PO_OK;
}

static po_status collect_all(po_player *player, po_stage *stage) {
    for (int lane = 0; stage->batch.watched && lane < stage->lanes; lane++)
        po_stage_count_leads(stage, lane, &player->job->tally->leads);
    int lanes = stage->lanes;
    stage->lanes = 0;
    point_at(player, stage);
    return deliver(player, player->columns, lanes);
}

/* Takes the finished games' outcomes, and closes up the others. */
static po_status collect(po_player *player, po_stage *stage) {
    const po_kernels *kernels = stage->kernels;
    po_selection chosen;
    kernels->select_lanes(stage->batch.playing, false, stage->lanes, &chosen);
    for (int i = 0; stage->batch.watched && i < chosen.count; i++)
        po_stage_count_leads(stage, chosen.lanes[i], &player->job->tally->leads);
    if (player->block_rows + chosen.count > kernels->column_lanes) PO_TRY(deliver_block(player));
    point_at(player, stage);
    kernels->gather(&chosen, player->sources, player->targets, player->block_rows,
                    player->wanted_count);
    player->block_rows += chosen.count;
    kernels->select_lanes(stage->batch.playing, true, stage->lanes, &chosen);
    po_stage_keep(stage, &chosen);
    return PO_OK;
}

/* Collecting costs the same however few games it takes. So finished lanes wait until the work that
 * they have wasted, and would waste in one more lap, equals that cost. */
static bool collecting_pays(po_player *player, const po_stage *stage, int finished) {
    enum { COLUMNS_PER_FIELD = 16, COLUMNS_TO_SELECT = 16 };
    int64_t lap = finished * (stage->fields_decided + 1);
    int64_t cost = (int64_t)stage->lanes *
                   (stage->kept_count + player->wanted_count + COLUMNS_TO_SELECT) /
                   COLUMNS_PER_FIELD;
    int64_t *idle_work = &player->idle_work[stage == player->main];
    *idle_work += lap;
    if (finished == 0 || *idle_work < cost) return false;
    *idle_work = 0;
    return true;
}

static po_status play_lap(po_player *player, po_stage *stage) {
    stage->fields_decided = 0;
    po_step step = po_stage_play_lap(stage);
    if (step == PO_STOPPED) return PO_FAIL(player->error, "%s", stage->error.message);
    int playing =
        step == PO_DONE ? 0 : po_count_true(stage->kernels, stage->batch.playing, stage->lanes);
    if (playing == 0) return collect_all(player, stage);
    return collecting_pays(player, stage, stage->lanes - playing) ? collect(player, stage) : PO_OK;
}

/* Games of one age tend to end together, so a new batch wastes less by itself than it would among
 * older games. But it can only join those later if a lap leaves the cursor as it was. */
static po_status play_until_collected(po_player *player, po_stage *stage, int lanes) {
    unsigned char at_first_lap[PO_CURSOR_BYTES];
    memcpy(at_first_lap, stage->cursor, sizeof at_first_lap);
    while (stage->lanes == lanes && !player->laps_differ) {
        PO_TRY(play_lap(player, stage));
        player->laps_differ =
            stage->lanes > 0 && memcmp(stage->cursor, at_first_lap, sizeof at_first_lap) != 0;
    }
    return PO_OK;
}

static uint64_t game_at(const po_job *job, uint64_t position) {
    return job->games ? job->games[position] : job->first + position;
}

static po_status start_games(po_player *player) {
    po_stage *stage = player->set_up;
    const po_job *job = player->job;
    uint64_t left = player->page_end - player->started;
    int lanes = left < (uint64_t)stage->capacity ? (int)left : stage->capacity;
    po_stage_start(stage, (int)(game_at(job, player->started) - stage->page), lanes);
    for (int lane = 0; job->games && lane < lanes; lane++)
        po_lane_set(stage->kernels, po_stage_column(stage, PO_COLUMN_TICKET), lane,
                    (int32_t)(job->games[player->started + (uint64_t)lane] - stage->page));
    player->started += (uint64_t)lanes;
    player->idle_work[0] = 0;

    do PO_TRY(play_lap(player, stage));
    while (!player->main && stage->lanes > 0);
    return stage->lanes == lanes ? play_until_collected(player, stage, lanes) : PO_OK;
}

/* A game that is played again must leave nothing in the counts. */
static po_status set_up_games(po_player *player) {
    po_stage *stage = player->set_up;
    if (!player->choices_before) return start_games(player);
    const size_t size =
        stage->choices ? stage->scenario->schema.choice_count * sizeof(uint64_t) : 0;
    if (size) memcpy(player->choices_before, stage->choices, size);
    stage->may_play_again = true;
    const po_status status = start_games(player);
    if (!stage->must_play_again) return status;
    stage->may_play_again = stage->must_play_again = false;
    if (size) memcpy(stage->choices, player->choices_before, size);
    player->started--;
    return start_games(player);
}

static po_status refill(po_player *player) {
    po_stage *main = player->main, *set_up = player->set_up;
    while (main->lanes < main->capacity &&
           memcmp(main->cursor, set_up->cursor, PO_CURSOR_BYTES) == 0) {
        int room = main->capacity - main->lanes;
        if (set_up->lanes > 0)
            po_stage_transfer(main, set_up, room < set_up->lanes ? room : set_up->lanes);
        else if (player->started < player->page_end)
            PO_TRY(set_up_games(player));
        else
            break;
    }
    return PO_OK;
}

static void promote_set_up(po_player *player) {
    po_stage *emptied = player->main;
    player->main = player->set_up;
    player->set_up = emptied;
    memcpy(emptied->cursor, player->main->cursor, PO_CURSOR_BYTES);
    po_stage_resize(player->main, player->main->lanes);
}

static po_status play_page(po_player *player) {
    for (;;) {
        if (player->main && player->main->lanes > 0) {
            PO_TRY(play_lap(player, player->main));
            if (player->main->lanes > 0) PO_TRY(refill(player));
        } else if (player->main && player->set_up->lanes > 0) {
            promote_set_up(player);
        } else if (player->started < player->page_end) {
            PO_TRY(set_up_games(player));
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
    stage->choices = job->tally && job->tally->choice_count > 0 ? job->tally->choices : NULL;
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
    choose_columns(player);
    for (player->started = 0; player->started < job->count;) {
        uint64_t first = game_at(job, player->started), page = first - first % PO_PAGE_GAMES;
        uint64_t end =
            job->games ? player->started : player->started + (PO_PAGE_GAMES - (first - page));
        while (job->games && end < job->count && job->games[end] - page < PO_PAGE_GAMES) end++;
        player->page_end = end < job->count ? end : job->count;
        set_stage(player->main, job, page);
        set_stage(player->set_up, job, page);
        PO_TRY(play_page(player));
    }
    return PO_OK;
}
