#include "runner/rows/rows.h"

#include "analysis/render/numbers.h"
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { USUAL_OTHER_BYTES = 50000 };

static po_phrase say_bytes(double bytes) {
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    int unit = 0;
    for (bytes /= 1000; bytes >= 999.5 && unit < PO_COUNT(units) - 1; unit++) bytes /= 1000;
    po_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%.*f %s", bytes < 9.95, bytes, units[unit]);
    return phrase;
}

po_status po_game_rows_forecast(const po_game_rows *rows, const po_request *request, uint64_t games,
                                double bytes_per_game, po_error *error) {
    const char *out = po_given_text(request, "out");
    double bytes = bytes_per_game * (double)games;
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
        rows->column_count, out,
        say_bytes(games ? bytes + USUAL_OTHER_BYTES : bytes_per_game * 1e6).text,
        games ? "" : " for each million games", rows->file->path);
    if (rows->host->notice && !po_given(request, "quiet")) rows->host->notice(line);
    return PO_OK;
}

po_game_rows *po_game_rows_new(const po_host *host, GArray *variables, uint64_t identity) {
    po_game_rows rows = {host, .identity = identity, .variables = g_array_ref(variables),
                         .columns = po_block_columns(variables),
                         .column_count = variables->len + 1};
    return g_memdup2(&rows, sizeof rows);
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
    rows->block_rows = po_head_of(block)->rows;
    rows->rows_given = 0;
    return PO_OK;
}

static po_status give_rows(void *data, uint64_t first, size_t count, po_raw_value *const *values,
                           po_error *error) {
    po_game_rows *rows = data;
    if (!po_host_progress(rows->host,
                          (po_progress){"Saving", "rows", (double)first, (double)rows->raw.rows}))
        return PO_FAIL(error, "interrupted");
    for (size_t done = 0; done < count;) {
        if (rows->rows_given == rows->block_rows) PO_TRY(take_block(rows, error));
        size_t part = MIN(count - done, rows->block_rows - rows->rows_given);
        for (size_t i = 0; i < rows->column_count; i++)
            memcpy(values[i] + done, rows->values + i * rows->block_rows + rows->rows_given,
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
