/* Choices are counted while a game is played, before anyone knows whether it fits --where or which
 * group it is in. So games are first sorted by their outcomes, and those wanted are played again.
 */
#include "runner/workers/workers.h"

#include "engine/play/player.h"
#include "runner/rows/block.h"
#include <inttypes.h>
#include <string.h>

/* Players are kept between chunks of games. A wide one takes much memory and plays long chunks, so
 * few of those are worth keeping. */
enum { MOST_KEPT_PLAYERS = 1024, MOST_KEPT_WIDE_PLAYERS = 16 };
enum { MOST_SCORES = 1 << 20, SHORTEST_CHUNK = 256 };

struct po_worker {
    po_worker_settings settings;
    const po_task *task;
    po_counts *counts;
    po_player *players[MOST_KEPT_PLAYERS];
    GPtrArray *blocks;

    /* The chunk of games being played. Each array has a place for every game in it. */
    uint64_t first;
    size_t count, capacity;
    const po_entry *entry;
    po_counts *filled; /* `counts`, or one of its groups */
    int64_t *x;        /* the sum of a game's scores, for each arm in turn */
    uint16_t *n;       /* how many scores that sum has */
    bool *fits;
    int32_t *group;
    uint64_t *listed;
    int32_t *row_scores; /* for each variable in turn */
};

po_worker *po_worker_new(po_worker_settings settings, const po_task *task, GPtrArray *blocks) {
    po_worker *worker = g_new(po_worker, 1);
    size_t arms = task->arms->len,
           capacity = CLAMP(MOST_SCORES / MAX(arms, 1), SHORTEST_CHUNK, PO_PAGE_GAMES);
    size_t variables = task->row_variables ? task->row_variables->len : 0;
    if (variables > 0) capacity = MIN(capacity, po_block_capacity(variables + 1));
    size_t sorted = task->where || task->by ? capacity : 0;
    *worker = (po_worker){.settings = settings,
                          .task = task,
                          .counts = po_counts_new(task),
                          .blocks = blocks,
                          .capacity = capacity,
                          .row_scores = g_new(int32_t, variables * capacity),
                          .x = g_new(int64_t, arms * capacity),
                          .n = g_new(uint16_t, arms * capacity),
                          .fits = g_new(bool, sorted),
                          .group = g_new(int32_t, sorted),
                          .listed = g_new(uint64_t, sorted)};
    return worker;
}

void po_worker_free(po_worker *worker) {
    if (!worker) return;
    for (int i = 0; i < MOST_KEPT_PLAYERS; i++) po_player_free(worker->players[i]);
    po_counts_free(worker->counts);
    g_free(worker->x);
    g_free(worker->n);
    g_free(worker->fits);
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
    const po_worker *worker = data;
    const int rows = outcomes->count;
    int32_t places[PO_MAX_LANES], scores[PO_MAX_LANES];
    bool fits[PO_MAX_LANES];
    for (int row = 0; row < rows; row++)
        places[row] = (int32_t)(po_outcomes_game(outcomes, row) - worker->first);
    memset(fits, true, sizeof fits);
    if (worker->entry->where) po_condition_test(worker->entry->where, outcomes, fits);
    for (int row = 0; worker->fits && row < rows; row++) worker->fits[places[row]] = fits[row];
    if (worker->task->by) {
        PO_TRY(po_quantity_scores(worker->task->by, outcomes, scores, error));
        for (int row = 0; row < rows; row++) worker->group[places[row]] = scores[row];
    }
    for (unsigned i = 0; worker->row_scores && i < worker->task->row_variables->len; i++) {
        int32_t *column = worker->row_scores + i * worker->count;
        po_variable_scores(&g_array_index(worker->task->row_variables, po_variable, i), outcomes,
                           scores);
        for (int row = 0; row < rows; row++) column[places[row]] = scores[row];
    }
    PO_FOR_ITEMS (po_term, term, worker->entry->terms) {
        int64_t *x = worker->x + (size_t)term->arm * worker->count;
        uint16_t *n = worker->n + (size_t)term->arm * worker->count;
        PO_TRY(po_quantity_scores(term->quantity, outcomes, scores, error));
        po_tally *formula = worker->filled->formulas[term->arm];
        for (int row = 0; formula && row < rows; row++) {
            if (fits[row]) po_histogram_add(formula->outcomes, scores[row], 1);
            formula->games += fits[row];
        }
        for (int row = 0; row < rows; row++) {
            bool counts = fits[row] & (scores[row] != PO_NOT_RECORDED);
            x[places[row]] += scores[row] & -(int32_t)counts;
            n[places[row]] += counts;
        }
    }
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
        po_error_set(error, "%s; to see it: playout replay %s --seed %" PRIu64 " --game %" PRIu64,
                     error->message, worker->entry->scenario->label, job.seed, game);
    return status;
}

static po_status play_with(po_worker *worker, po_player *player, po_job job, po_error *error) {
    const po_entry *entry = worker->entry;
    if (entry->terms->len > 0 || entry->where || worker->task->by || worker->row_scores)
        job.take = take_outcomes;
    po_tally *tally = job.tally;
    if (!entry->where || job.games || !tally) return play_job(worker, player, job, error);
    job.tally = NULL;
    PO_TRY(play_job(worker, player, job, error));
    size_t count = 0;
    for (size_t place = 0; place < worker->count; place++) {
        worker->listed[count] = worker->first + place;
        count += worker->fits[place];
    }
    return play_job(worker, player,
                    (po_job){.games = worker->listed, .count = count, .tally = tally}, error);
}

static po_scores scores_of(const po_worker *worker, int arm) {
    return (po_scores){worker->x + (size_t)arm * worker->count,
                       worker->n + (size_t)arm * worker->count};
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
    worker->filled = counts;
    if (task->arms->len > 0) {
        memset(worker->x, 0, task->arms->len * worker->count * sizeof *worker->x);
        memset(worker->n, 0, task->arms->len * worker->count * sizeof *worker->n);
    }
    for (unsigned i = 0; i < task->entries->len; i++) {
        worker->entry = &g_array_index(task->entries, po_entry, i);
        po_player *passing = NULL,
                  **player = keeps_player(worker, i) ? &worker->players[i] : &passing;
        if (!*player)
            PO_TRY(po_player_create(worker->entry->scenario, worker->settings.isa, player, error));
        po_job job = {
            .first = worker->first, .count = count, .games = games, .tally = counts->tallies[i]};
        po_status status = play_with(worker, *player, job, error);
        po_player_free(passing);
        PO_TRY(status);
    }
    for (int arm = 0; arm < (int)task->arms->len; arm++) {
        int versus = g_array_index(task->arms, po_arm, arm).versus;
        po_scores other = scores_of(worker, versus == PO_UNPAIRED ? arm : versus);
        po_sums_add(&counts->sums[arm], scores_of(worker, arm),
                    versus == PO_UNPAIRED ? NULL : &other, worker->count);
    }
    counts->games += count;
    return PO_OK;
}

static po_status play_groups(po_worker *worker, po_error *error) {
    size_t ends[PO_MOST_GROUPS + 1] = {0};
    unsigned group = 0;
    /* A new group moves the later ones, so all are made before any place is used. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t place = 0; place < worker->count; place++) {
            if (!worker->fits[place]) continue;
            PO_TRY(
                po_counts_group(worker->task, worker->counts, worker->group[place], &group, error));
            if (pass == 1) worker->group[place] = (int32_t)group, ends[group + 1]++;
        }
    for (group = 0; group < PO_MOST_GROUPS; group++) ends[group + 1] += ends[group];
    for (size_t place = 0; place < worker->count; place++)
        if (worker->fits[place])
            worker->listed[ends[worker->group[place]]++] = worker->first + place;
    size_t start = 0;
    for (group = 0; group < worker->counts->groups->len; start = ends[group++])
        if (ends[group] > start)
            PO_TRY(play_entries(worker, worker->counts->groups->pdata[group],
                                worker->listed + start, ends[group] - start, error));
    return PO_OK;
}

po_status po_worker_play(po_worker *worker, uint64_t first, uint64_t count, po_error *error) {
    for (uint64_t end = first + count; first < end; first += worker->count) {
        worker->first = first;
        worker->count =
            MIN(MIN(end - first, worker->capacity), PO_PAGE_GAMES - first % PO_PAGE_GAMES);
        PO_TRY(play_entries(worker, worker->counts, NULL, worker->count, error));
        if (worker->row_scores)
            g_ptr_array_add(worker->blocks,
                            po_block_of_scores(worker->task->row_variables, worker->row_scores,
                                               worker->fits, first, worker->count));
        if (worker->task->by) PO_TRY(play_groups(worker, error));
    }
    return PO_OK;
}
