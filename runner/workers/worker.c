/* Choices are counted while a game is played, before anyone knows whether it fits --where or which
 * group it is in. So games are first sorted by their outcomes, and those wanted are played again.
 */
#include "runner/workers/workers.h"

#include "engine/play/player.h"
#include "runner/rows/block.h"
#include "runner/workers/chunk.h"
#include <inttypes.h>

/* Players are kept between chunks of games. A wide one takes much memory and plays long chunks, so
 * few of those are worth keeping. */
enum { MOST_KEPT_PLAYERS = 1024, MOST_KEPT_WIDE_PLAYERS = 16 };

struct po_worker {
    po_worker_settings settings;
    const po_task *task;
    po_counts *counts;
    po_player *players[MOST_KEPT_PLAYERS];
    GPtrArray *blocks;

    po_chunk *chunk;
    const po_entry *entry; /* being played */
    /* Each of these has a place for every game of the chunk, if the task needs it. */
    int32_t *group;
    uint64_t *listed;
    int32_t *row_scores; /* for each variable in turn */
};

po_worker *po_worker_new(po_worker_settings settings, const po_task *task, GPtrArray *blocks) {
    po_worker *worker = g_new(po_worker, 1);
    po_chunk *chunk = po_chunk_new(task, settings.isa);
    const size_t variables = task->row_variables ? task->row_variables->len : 0;
    const size_t sorted = task->where || task->by ? chunk->capacity : 0;
    *worker = (po_worker){.settings = settings,
                          .task = task,
                          .counts = po_counts_new(task),
                          .blocks = blocks,
                          .chunk = chunk,
                          .row_scores = g_new(int32_t, variables * chunk->capacity),
                          .group = g_new(int32_t, sorted),
                          .listed = g_new(uint64_t, sorted)};
    return worker;
}

void po_worker_free(po_worker *worker) {
    if (!worker) return;
    for (int i = 0; i < MOST_KEPT_PLAYERS; i++) po_player_free(worker->players[i]);
    po_counts_free(worker->counts);
    po_chunk_free(worker->chunk);
    g_free(worker->group);
    g_free(worker->listed);
    g_free(worker->row_scores);
    g_free(worker);
}

GArray *po_worker_take_counts(po_worker *worker) {
    GArray *words = po_counts_write(worker->task, worker->counts);
    po_counts_free(worker->counts);
    worker->counts = po_counts_new(worker->task);
    return words;
}

unsigned po_worker_last_entry(const po_worker *worker) {
    return (unsigned)(worker->entry - (const po_entry *)(const void *)worker->task->entries->data);
}

static po_status take_outcomes(void *data, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    const po_worker *worker = data;
    po_game_table_place(&worker->chunk->tables[po_worker_last_entry(worker)], outcomes,
                        worker->chunk->first);
    return PO_OK;
}

static po_status play_job(po_worker *worker, po_player *player, po_job job, po_error *error) {
    job.seed = worker->settings.seed;
    job.context = worker;
    job.reads = worker->entry->reads;
    job.leads = worker->task->leads;
    job.abandon = worker->settings.abandon;
    po_status status = po_player_play(player, &job, error);
    uint64_t game = 0;
    if (status != PO_OK && po_player_failed_game(player, &game))
        po_error_set(error, "%s%s see it: playout replay %s --seed %" PRIu64 " --game %" PRIu64,
                     error->message, g_str_has_suffix(error->message, "?") ? " To" : "; to",
                     worker->entry->scenario->label, job.seed, game);
    return status;
}

static po_status play_with(po_worker *worker, po_player *player, po_job job, po_error *error) {
    po_chunk *chunk = worker->chunk;
    const unsigned entry = po_worker_last_entry(worker);
    po_game_table *table = &chunk->tables[entry];
    if (job.games) {
        job.take = worker->entry->terms->len > 0 ? take_outcomes : NULL;
        PO_TRY(play_job(worker, player, job, error));
        if (job.take) po_game_table_close_up(table, job.games, job.count, chunk->first);
        return PO_OK;
    }
    job.take = table->outcomes->len > 0 ? take_outcomes : NULL;
    if (!worker->entry->where) return play_job(worker, player, job, error);
    po_tally *tally = g_steal_pointer(&job.tally);
    PO_TRY(play_job(worker, player, job, error));
    const bool *fits = po_chunk_test(chunk, entry);
    if (!tally) return PO_OK;
    size_t count = 0;
    for (size_t place = 0; place < chunk->count; place++) {
        worker->listed[count] = chunk->first + place;
        count += fits[place];
    }
    return play_job(worker, player,
                    (po_job){.games = worker->listed, .count = count, .tally = tally}, error);
}

static bool keeps_player(const po_worker *worker, unsigned entry) {
    const po_scenario *scenario = worker->entry->scenario;
    return entry < MOST_KEPT_WIDE_PLAYERS ||
           (entry < MOST_KEPT_PLAYERS &&
            po_playable_isa(scenario, scenario->seats, worker->settings.isa) == PO_ISA_SCALAR);
}

/* Adds the whole chunk to `counts`, or only those of its games that `games` lists. */
static po_status play_entries(po_worker *worker, po_counts *counts, const uint64_t *games,
                              size_t count, po_error *error) {
    const po_task *task = worker->task;
    for (unsigned i = 0; i < task->entries->len; i++) {
        worker->entry = &g_array_index(task->entries, po_entry, i);
        po_player *passing = NULL,
                  **player = keeps_player(worker, i) ? &worker->players[i] : &passing;
        if (!*player)
            PO_TRY(po_player_create(worker->entry->scenario, worker->settings.isa, player, error));
        po_job job = {.first = worker->chunk->first,
                      .count = count,
                      .games = games,
                      .tally = counts->tallies[i]};
        po_status status = play_with(worker, *player, job, error);
        po_player_free(passing);
        PO_TRY(status);
    }
    PO_TRY(po_chunk_sum_arms(worker->chunk, count, games != NULL, counts, error));
    counts->games += count;
    return PO_OK;
}

static po_status play_groups(po_worker *worker, po_error *error) {
    const po_chunk *chunk = worker->chunk;
    const bool *fits = chunk->fits;
    for (size_t first = 0; first < chunk->count; first += PO_MAX_LANES)
        PO_TRY(po_quantity_scores(worker->task->by, po_chunk_block(chunk, 0, first, chunk->count),
                                  worker->group + first, error));
    size_t ends[PO_MOST_GROUPS + 1] = {0};
    unsigned group = 0;
    /* A new group moves the later ones, so all are made before any place is used. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t place = 0; place < chunk->count; place++) {
            if (fits && !fits[place]) continue;
            PO_TRY(
                po_counts_group(worker->task, worker->counts, worker->group[place], &group, error));
            if (pass == 1) worker->group[place] = (int32_t)group, ends[group + 1]++;
        }
    for (group = 0; group < PO_MOST_GROUPS; group++) ends[group + 1] += ends[group];
    for (size_t place = 0; place < chunk->count; place++)
        if (!fits || fits[place])
            worker->listed[ends[worker->group[place]]++] = chunk->first + place;
    size_t start = 0;
    for (group = 0; group < worker->counts->groups->len; start = ends[group++])
        if (ends[group] > start)
            PO_TRY(play_entries(worker, worker->counts->groups->pdata[group],
                                worker->listed + start, ends[group] - start, error));
    return PO_OK;
}

static void keep_rows(po_worker *worker) {
    const po_chunk *chunk = worker->chunk;
    int32_t *column = worker->row_scores;
    PO_FOR_ITEMS (po_variable, variable, worker->task->row_variables) {
        for (size_t first = 0; first < chunk->count; first += PO_MAX_LANES)
            po_variable_scores(variable, po_chunk_block(chunk, 0, first, chunk->count),
                               column + first);
        column += chunk->count;
    }
    g_ptr_array_add(worker->blocks,
                    po_block_of_scores(worker->task->row_variables, worker->row_scores, chunk->fits,
                                       chunk->first, chunk->count));
}

po_status po_worker_play(po_worker *worker, uint64_t first, uint64_t count, po_error *error) {
    po_chunk *chunk = worker->chunk;
    for (uint64_t end = first + count; first < end; first += chunk->count) {
        chunk->first = first;
        chunk->count =
            MIN(MIN(end - first, chunk->capacity), PO_PAGE_GAMES - first % PO_PAGE_GAMES);
        PO_TRY(play_entries(worker, worker->counts, NULL, chunk->count, error));
        if (worker->row_scores) keep_rows(worker);
        if (worker->task->by) PO_TRY(play_groups(worker, error));
    }
    return PO_OK;
}
