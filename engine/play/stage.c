#include "engine/play/stage.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, MOST_BATCH_BYTES = 1536 * 1024, FEWEST_LANES = 128 };

static int seat_agents(po_stage *stage, po_strategy *const *seats) {
    int notes = 0;
    for (int seat = 0; seat < stage->scenario->schema.layout.seats; seat++) {
        const po_strategy *strategy = seats[seat];
        int i = strategy->setup.notes ? stage->seated_count : 0;
        while (i < stage->seated_count && stage->seated[i].strategy != strategy) i++;
        if (i == stage->seated_count)
            stage->seated[stage->seated_count++] =
                (po_seated_agent){.strategy = strategy, .agent = strategy->code.by_isa[stage->isa]};
        stage->seated[i].seats |= 1U << seat;
        stage->seated_at[seat] = i;
        notes += strategy->setup.notes;
    }
    return notes;
}

/* A decision's draws may straddle one more block than they fill. Decisions that take turns, as a
 * roll and a reroll do, should not drive out each other's block. */
static int blocks_for_agents(const po_stage *stage) {
    enum { MOST_IN_TURN = 4 };
    int most = 0, drawing = 1;
    for (int i = 0; i < stage->seated_count; i++)
        for (int decision = 0; decision < PO_MAX_DECISIONS; decision++) {
            int draws = stage->seated[i].strategy->setup.draws[decision];
            if (draws > most) most = draws;
            if (draws > 0 && decision >= drawing && decision < MOST_IN_TURN) drawing = decision + 1;
        }
    const int needed = most <= 1 ? 1 : (most + 2 * PO_BLOCK_SLOTS - 2) / PO_BLOCK_SLOTS;
    return needed > drawing ? needed : drawing;
}

/* Hands out the stage's one allocation. Run without memory, it only measures. */
typedef struct {
    char *memory;
    size_t used;
} arena;

static void *take(arena *from, size_t count, size_t size) {
    void *piece = from->memory ? from->memory + from->used : NULL;
    from->used += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return piece;
}

static po_dice take_dice(po_stage *stage, arena *from, int stream, int blocks) {
    po_dice dice = {.stage = stage,
                    .stream = stream,
                    .blocks = blocks,
                    .slots = PO_MAX_SLOTS,
                    .last_pair = ~0U};
    dice.columns = take(from, (size_t)blocks * PO_BLOCK_SLOTS, stage->kernels->column_bytes);
    dice.tags = take(from, (size_t)blocks, sizeof *dice.tags);
    return dice;
}

static size_t lay_out(po_stage *stage, void *memory) {
    const po_schema *schema = &stage->scenario->schema;
    size_t column = stage->kernels->column_bytes;
    size_t columns = (size_t)stage->state_column + (size_t)schema->layout.columns;
    int blocks = blocks_for_agents(stage);
    arena from = {memory, 0};
    stage->columns = take(&from, columns, column);
    stage->rules_dice = take_dice(stage, &from, 0, schema->layout.slots / PO_BLOCK_SLOTS + 1);
    const unsigned last_slot = (unsigned)schema->layout.slots - 1;
    if (last_slot % PO_BLOCK_SLOTS < 2) stage->rules_dice.last_pair = last_slot / 2;
    for (int seat = 0; seat < schema->layout.seats; seat++)
        stage->seat_dice[seat] = take_dice(stage, &from, seat + 1, blocks);
    stage->mixed_dice = take_dice(stage, &from, 0, blocks);
    stage->mixed_seats = take(&from, 1, column);
    stage->agent_who = take(&from, 1, column);
    stage->agent_move = take(&from, (size_t)schema->most_fields, column);
    stage->kept = take(&from, columns, sizeof *stage->kept);
    stage->kept_columns = (void **)take(&from, columns, sizeof(void *));
    stage->leads = take(&from, (size_t)stage->kernels->column_lanes, sizeof *stage->leads);
    return from.used;
}

/* A game with very much state plays fewer lanes at once, to stay in the cache. Short batches cost
 * more than it saves to fit a small second-level cache. */
static int choose_capacity(const po_stage *stage) {
    int lanes = stage->kernels->column_lanes;
    const long lane_bytes = (long)stage->kernels->lane_bytes * stage->kept_count;
    while (lanes > FEWEST_LANES && lanes * lane_bytes > MOST_BATCH_BYTES) lanes /= 2;
    return lanes;
}

static void connect_columns(po_stage *stage) {
    const po_schema *schema = &stage->scenario->schema;
    for (int column = 0; column < stage->state_column + schema->layout.columns; column++)
        if (column < stage->state_column ||
            schema->keeping[column - stage->state_column] != PO_SCRATCH)
            stage->kept[stage->kept_count++] = column;
    for (int i = 0; i < stage->kept_count; i++)
        stage->kept_columns[i] = po_stage_column(stage, stage->kept[i]);
    stage->capacity = choose_capacity(stage);
    for (int i = 0, column = PO_ENGINE_COLUMNS; i < stage->seated_count; i++) {
        stage->seated[i].notes = po_stage_column(stage, column);
        column += stage->seated[i].strategy->setup.notes;
    }
    stage->batch = (po_batch){.state = po_stage_column(stage, stage->state_column),
                              .cursor = stage->cursor,
                              .playing = po_stage_column(stage, PO_COLUMN_PLAYING),
                              .winners = po_stage_column(stage, PO_COLUMN_WINNERS),
                              .capped = po_stage_column(stage, PO_COLUMN_CAPPED),
                              .dice = &stage->rules_dice};
}

static po_status allocate(po_stage *stage, po_strategy *const *seats, po_error *error) {
    stage->state_column = PO_ENGINE_COLUMNS + seat_agents(stage, seats);
    stage->memory = calloc(1, lay_out(stage, NULL) + ALIGNMENT);
    if (!stage->memory) return PO_FAIL(error, "out of memory");
    lay_out(stage, (char *)stage->memory + -(uintptr_t)stage->memory % ALIGNMENT);
    connect_columns(stage);
    if (stage->game->open)
        PO_TRY(stage->game->open(stage->scenario->rules, &stage->batch.worker, error));
    for (po_seated_agent *seated = stage->seated; seated < stage->seated + stage->seated_count;
         seated++)
        if (seated->agent->open)
            PO_TRY(seated->agent->open(seated->strategy->plan, &seated->worker, error));
    return PO_OK;
}

po_status po_stage_create(const po_scenario *scenario, po_strategy *const *seats, po_isa isa,
                          po_stage **stage, po_error *error) {
    if (!seats) seats = scenario->seats;
    po_stage *made = calloc(1, sizeof *made);
    if (!made) return PO_FAIL(error, "out of memory");
    made->scenario = scenario;
    made->isa = po_playable_isa(scenario, seats, isa);
    made->game = scenario->library->game.by_isa[made->isa];
    made->kernels = po_kernels_for(made->isa, scenario->library->game.lane_bits);
    made->epoch = 1;
    po_status status = allocate(made, seats, error);
    if (status == PO_OK)
        *stage = made;
    else
        po_stage_free(made);
    return status;
}

void po_stage_free(po_stage *stage) {
    if (!stage) return;
    for (po_seated_agent *seated = stage->seated; seated < stage->seated + stage->seated_count;
         seated++)
        if (seated->worker && seated->agent->close) seated->agent->close(seated->worker);
    if (stage->batch.worker && stage->game->close) stage->game->close(stage->batch.worker);
    free(stage->memory);
    free(stage);
}

void po_stage_ask(po_stage *stage) {
    po_ask *ask = &stage->ask;
    ask->decision = ask->seat = ask->role = ask->round = ask->step = 0;
    ask->seats = NULL;
    memset((void *)ask->seen, 0,
           (size_t)stage->scenario->schema.observation_count * sizeof(void *));
    stage->game->ask(stage->scenario->rules, &stage->batch, ask);
}

po_step po_stage_advance(po_stage *stage) {
    for (;;) {
        po_step step = stage->game->advance(stage->scenario->rules, &stage->batch);
        if (stage->failed || step == PO_STOPPED) {
            po_stage_fail(stage, -1, "%s stopped without a reason", stage->game->name);
            return PO_STOPPED;
        }
        if (step != PO_ASK) return step;
        if (!stage->game->ask) {
            po_stage_fail(stage, -1, "%s returned PO_ASK, but has no `ask`", stage->game->name);
            return PO_STOPPED;
        }
        po_stage_ask(stage);
        if (stage->kernels->any(stage->ask.who, stage->batch.vectors)) return PO_ASK;
    }
}

po_step po_stage_play_lap(po_stage *stage) {
    stage->playing_lap = true;
    po_step step = po_stage_advance(stage);
    while (step == PO_ASK) step = po_stage_decide(stage) ? po_stage_advance(stage) : PO_STOPPED;
    stage->playing_lap = false;
    return step;
}

void po_stage_fail(po_stage *stage, int lane, const char *format, ...) {
    if (stage->failed) return;
    po_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);

    if (stage->lanes == 1) lane = 0;
    stage->failed = true;
    stage->failed_game_known = lane >= 0 && !stage->imagined && !stage->dice_override.choose;
    if (!stage->failed_game_known) {
        po_error_set(&stage->error, "%s", cause.message);
        return;
    }
    const void *tickets = po_stage_column(stage, PO_COLUMN_TICKET);
    stage->failed_game = stage->page + (uint64_t)po_lane_get(stage->kernels, tickets, lane);
    po_error_set(&stage->error, "game %llu: %s", (unsigned long long)stage->failed_game,
                 cause.message);
}
