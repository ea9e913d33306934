/* An earlier file has its rows within it if it was finished, and otherwise beside it. */
#include "runner/rows/rows.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_raw, po_store_close_raw)

static uint64_t side_length(const po_record *record) {
    return (uint64_t)json_integer_value(json_object_get(record->request, PO_ROWS_KEY));
}

static po_status add_block(po_game_rows *rows, GBytes *block, po_error *error) {
    g_autoptr(GPtrArray) blocks = po_blocks_new();
    g_ptr_array_add(blocks, block);
    if (!po_host_progress(rows->host, (po_progress){"Copying", "rows", (double)rows->file->rows}))
        return PO_FAIL(error, "interrupted");
    return po_side_file_append(rows->file, blocks, error);
}

static po_status copy_side_file(po_game_rows *rows, const char *path, uint64_t length,
                                po_error *error) {
    g_autoptr(po_side_file) earlier = NULL;
    PO_TRY(po_side_file_open(path, PO_SIDE_READ, rows->identity, length, &earlier, error));
    for (po_side_cursor cursor = {0};;) {
        GBytes *block = NULL;
        PO_TRY(po_side_file_next(earlier, &cursor, &block, error));
        if (!block) return PO_OK;
        PO_TRY(add_block(rows, block, error));
    }
}

static po_status refuse_misfit(const char *path, po_error *error) {
    return PO_REFUSE(error, "the per-game rows of %s are missing or do not fit its counts", path);
}

/* Copies the rows of these games, which start at row `*next`. */
static po_status copy_range(po_game_rows *rows, const po_raw *raw, uint64_t *next, po_range games,
                            po_error *error) {
    const size_t capacity = po_block_capacity(rows->column_count);
    g_autofree po_raw_value *values = g_new0(po_raw_value, capacity * rows->column_count);
    g_autofree po_raw_value **columns = g_new(po_raw_value *, rows->column_count);
    for (size_t i = 0; i < rows->column_count; i++) columns[i] = values + i * capacity;
    while (games.from < games.to) {
        size_t count = MIN(MIN(capacity, raw->rows - *next), games.to - games.from);
        PO_TRY(raw->read(raw->context, *next, count, columns, error));
        po_block_head head = {games.from, games.to};
        while (head.rows < count && (uint64_t)values[head.rows].integer < games.to) head.rows++;
        if (head.rows == capacity) head.to = (uint64_t)values[capacity - 1].integer + 1;
        PO_TRY(add_block(rows, po_block_pack(head, values, rows->column_count, capacity), error));
        *next += head.rows;
        games.from = head.to;
    }
    return PO_OK;
}

static po_status copy_finished(po_game_rows *rows, const char *path, const GArray *ranges,
                               po_error *error) {
    g_autoptr(po_raw) raw = NULL;
    PO_TRY(po_store_open_raw(path, &raw, error));
    if (!raw || (size_t)raw->column_count != rows->column_count) return refuse_misfit(path, error);
    uint64_t next = 0;
    PO_FOR_ITEMS (po_range, games, ranges) PO_TRY(copy_range(rows, raw, &next, *games, error));
    return next == raw->rows ? PO_OK : refuse_misfit(path, error);
}

/* With `is_own`, its rows are those that the side file already has. */
static po_status inherit_from(po_game_rows *rows, const po_record *record, const char *path,
                              bool is_own, po_error *error) {
    g_autoptr(GArray) ranges = NULL;
    PO_TRY(po_journal_ranges(record, &ranges, error));
    g_autofree char *beside = g_strconcat(path, PO_ROWS_ENDING, NULL);
    uint64_t expected = is_own ? 0 : rows->file->games;
    PO_FOR_ITEMS (po_range, games, ranges) expected += games->to - games->from;
    if (!is_own)
        PO_TRY(side_length(record) > 0 ? copy_side_file(rows, beside, side_length(record), error)
                                       : copy_finished(rows, path, ranges, error));
    return rows->file->games == expected ? PO_OK : refuse_misfit(path, error);
}

po_status po_game_rows_open(po_game_rows *rows, const po_history *history, const char *out,
                            po_error *error) {
    g_autofree char *path = g_strconcat(out, PO_ROWS_ENDING, NULL);
    int own = -1;
    for (int i = 0; i < history->count; i++)
        if (side_length(history->records[i]) > 0 && po_same_file(history->paths[i], out)) own = i;
    rows->file_is_needed = own >= 0;
    PO_TRY(po_side_file_open(path, own < 0 ? PO_SIDE_CREATE : PO_SIDE_CONTINUE, rows->identity,
                             own < 0 ? 0 : side_length(history->records[own]), &rows->file, error));
    if (own >= 0) PO_TRY(inherit_from(rows, history->records[own], out, true, error));
    for (int i = 0; i < history->count; i++)
        if (i != own)
            PO_TRY(inherit_from(rows, history->records[i], history->paths[i], false, error));
    return PO_OK;
}
