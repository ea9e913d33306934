#include "runner/rows/rows.h"

#include "analysis/render/numbers.h"
#include "engine/play/stage.h"
#include "runner/runner.h"
#include "runner/worker.h"
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_SAMPLE = 8, USUAL_OTHER_BYTES = 50000 };
static const double SAMPLE_SECONDS = 0.05;

/* Unlike the clock, it gives as good a sample on a busy machine. */
static double seconds_worked(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Plays ever more of the first games, until that takes a moment. */
static po_status sample_bytes(const po_context *context, const po_task *task, po_range range,
                              double *per_game, po_error *error) {
    uint64_t most = MIN(range.to - range.from, PO_PAGE_GAMES);
    for (uint64_t games = MIN(FIRST_SAMPLE, most);; games = MIN(4 * games, most)) {
        double began = seconds_worked(), bytes = 0;
        g_autoptr(GPtrArray) blocks = po_blocks_new();
        po_worker *worker = po_worker_new(context, task, blocks);
        po_status status = po_worker_play(worker, range.from, games, error);
        po_worker_free(worker);
        for (unsigned i = 0; i < blocks->len; i++)
            bytes += (double)po_head_of(blocks->pdata[i])->size;
        *per_game = bytes / (double)MAX(games, 1);
        if (status != PO_OK || games == most || seconds_worked() > began + SAMPLE_SECONDS)
            return status;
    }
}

static po_phrase say_bytes(double bytes) {
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    int unit = 0;
    for (bytes /= 1000; bytes >= 999.5 && unit < PO_COUNT(units) - 1; unit++) bytes /= 1000;
    po_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%.*f %s", bytes < 9.95, bytes, units[unit]);
    return phrase;
}

static po_status forecast(const po_game_rows *rows, const po_task *task, uint64_t games,
                          po_error *error) {
    const po_context *context = rows->context;
    const char *out = po_given_text(context->request, "out");
    po_range range = po_shard_of(context->runner, task->first, games ? games : PO_PAGE_GAMES);
    double per_game = 0;
    if (sample_bytes(context, task, range, &per_game, error) != PO_OK)
        return PO_OK; /* the run itself will stop there, and say why */
    double bytes = games ? per_game * (double)(range.to - range.from) : 0;
    struct statvfs disk;
    if (fstatvfs(rows->file->descriptor, &disk) == 0 && disk.f_blocks > 0) {
        double room = (double)disk.f_bavail * (double)disk.f_frsize + (double)rows->file->length;
        if (2 * bytes > room)
            return PO_REFUSE(error,
                             "--raw would make %s about %s and needs twice that on the way, but "
                             "the disk has %s free; play fewer games, or narrow them with --where",
                             out, say_bytes(bytes).text, say_bytes(room).text);
    }
    g_autofree char *line = g_strdup_printf(
        "with its %zu columns of rows, %s will take about %s%s; %s takes as much until the end",
        rows->column_count, out, say_bytes(games ? bytes + USUAL_OTHER_BYTES : per_game * 1e6).text,
        games ? "" : " for each million games", rows->file->path);
    if (context->host->notice && !po_given(context->request, "quiet")) context->host->notice(line);
    return PO_OK;
}

po_status po_context_keep_rows(po_context *context, po_task *task, uint64_t games,
                               po_error *error) {
    const char *out = po_given_text(context->request, "out");
    const bool plays = context->runner->history.gap_policy == PO_PLAY_THE_REST;
    if (po_given(context->request, "exact"))
        return PO_REFUSE(error, "--raw cannot go with --exact, which plays no games");
    if (!out) return plays ? PO_REFUSE(error, "--raw needs --out, the file to save to") : PO_OK;
    po_task_keep_rows(task);
    po_game_rows *rows = context->runner->rows = g_new(po_game_rows, 1);
    *rows = (po_game_rows){context, .identity = po_digest_words(task->shape, &context->seed, 1),
                           .variables = g_array_ref(task->row_variables),
                           .columns = po_block_columns(task->row_variables),
                           .column_count = task->row_variables->len + 1};
    PO_TRY(po_game_rows_inherit(rows, out, error));
    return plays ? forecast(rows, task, games, error) : PO_OK;
}

void po_game_rows_free(po_game_rows *rows) {
    if (!rows) return;
    if (rows->file && !rows->file_is_needed) unlink(rows->file->path);
    po_side_file_close(rows->file);
    g_array_unref(rows->variables);
    g_free(rows->columns);
    g_free(rows->values);
    g_free(rows);
}

po_status po_game_rows_note(po_game_rows *rows, po_record *record, po_error *error) {
    json_object_set_new(record->request, PO_ROWS_KEY, json_integer((json_int_t)rows->file->length));
    return po_side_file_sync(rows->file, error);
}

static po_status take_block(po_game_rows *rows, po_error *error) {
    g_autoptr(GBytes) block = NULL;
    PO_TRY(po_side_file_next(rows->file, &rows->cursor, &block, error));
    g_free(rows->values);
    rows->values = block ? po_block_unpack(block, rows->column_count) : NULL;
    if (!rows->values) return PO_FAIL(error, "%s is damaged", rows->file->path);
    rows->rows_in_hand = po_head_of(block)->rows;
    rows->rows_given = 0;
    return PO_OK;
}

static po_status give_rows(void *data, uint64_t first, size_t count, po_raw_value *const *values,
                           po_error *error) {
    po_game_rows *rows = data;
    if (!po_runner_tell(rows->context, "Saving", "rows", (double)first, (double)rows->raw.rows))
        return PO_FAIL(error, "interrupted");
    for (size_t done = 0; done < count;) {
        if (rows->rows_given == rows->rows_in_hand) PO_TRY(take_block(rows, error));
        size_t part = MIN(count - done, rows->rows_in_hand - rows->rows_given);
        for (size_t i = 0; i < rows->column_count; i++)
            memcpy(values[i] + done, rows->values + i * rows->rows_in_hand + rows->rows_given,
                   part * sizeof(po_raw_value));
        rows->rows_given += part;
        done += part;
    }
    return PO_OK;
}

const po_raw *po_game_rows_finish(po_game_rows *rows) {
    rows->raw = (po_raw){rows->columns, (int)rows->column_count, rows->file->rows, give_rows, rows};
    return &rows->raw;
}
