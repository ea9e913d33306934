/* Result files. Their checksums stop almost any changed byte, so the parts within are fed directly
 * too. */
#include "analysis/store/store.h"
#include "runner/rows/side_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/journal.h"
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define FIGHT "dragonslayer --set mode=fight --set dice=4/6 --seed 1 "
static const char *const experiments[] = {
    "run " FIGHT "--games 50 --where 'rounds>0' --by win.1 --of 'P(win.2>0)'",
    "run " FIGHT "--exact --by rounds --of 'p50(rounds)'",
    "compare " FIGHT "--games 50 --seat 1 cover random",
    "sweep " FIGHT "--games 50 --vary head_start=0,1",
};

const po_record *sample_result(int number) {
    static po_reply replies[PO_COUNT(experiments)];
    if (number >= PO_COUNT(experiments)) return NULL;
    if (replies[number].record) return replies[number].record;
    g_autoptr(po_request) request = request_of(experiments[number]);
    po_error error;
    /* A sweep keeps its journal only for a file. */
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "sample.h5", NULL);
    if (po_request_add(request, "threads", "1", &error) != PO_OK ||
        po_request_add(request, "out", path, &error) != PO_OK ||
        po_perform(request, &(po_host){0}, &replies[number], &error) != PO_OK)
        g_error("%s", error.message);
    g_remove(path);
    g_remove(folder);
    return replies[number].record;
}

/* The first byte picks the experiment. Most words are small, so each is a byte, or 255 and then
 * eight. */
static bool feed_journal(const char *input, size_t size) {
    g_autoptr(po_record) record = po_record_create("stored", "Stored");
    json_object_update(record->request,
                       sample_result((unsigned char)input[0] % PO_COUNT(experiments))->request);
    for (size_t at = 1; at < size;) {
        uint64_t word = (unsigned char)input[at++];
        if (word == UINT8_MAX && size - at >= sizeof word) {
            memcpy(&word, input + at, sizeof word);
            at += sizeof word;
        }
        g_array_append_val(record->journal, word);
    }
    return sum_up(record);
}

static void sow_journals(GPtrArray *seeds) {
    for (int number = 0; number < PO_COUNT(experiments); number++) {
        GByteArray *bytes = g_byte_array_append(g_byte_array_new(), &(guint8){(guint8)number}, 1);
        g_autoptr(GArray) journal = whole_journal(sample_result(number));
        PO_FOR_ITEMS (uint64_t, word, journal) {
            g_byte_array_append(bytes, &(guint8){(guint8)MIN(*word, UINT8_MAX)}, 1);
            if (*word >= UINT8_MAX) g_byte_array_append(bytes, (const guint8 *)word, sizeof *word);
        }
        g_ptr_array_add(seeds, g_byte_array_free_to_bytes(bytes));
    }
}

const fuzz_target fuzz_journals = {"journals", feed_journal, sow_journals, 600};

static void put_row(po_sheet *sheet, int row) {
    for (int i = 0; i < sheet->column_count; i++) {
        po_cell_type type = sheet->columns[i].type;
        if (type == PO_CELL_TEXT) PO_PUT(sheet, row ? "one" : "");
        if (type == PO_CELL_INTEGER) PO_PUT(sheet, row ? row : PO_MISSING_INTEGER);
        if (type == PO_CELL_REAL) PO_PUT(sheet, row / 3.0);
        if (type == PO_CELL_ESTIMATE) PO_PUT(sheet, ((po_estimate){row, 0, 2}));
    }
}

static bool feed_description(const char *input, size_t size) {
    json_auto_t *json = json_loadb(input, size, JSON_ALLOW_NUL, NULL);
    g_autoptr(po_record) record = json_is_object(json) ? po_description_read(json) : NULL;
    if (!record) return false;
    for (unsigned i = 0; i < 2 * record->sheets->len; i++)
        put_row(record->sheets->pdata[i / 2], (int)i % 2);
    po_error error = {""};
    if (!accepted(po_record_check(record, &error), &error)) return false;
    render(record);
    return true;
}

static void sow_descriptions(GPtrArray *seeds) {
    for (int number = 0; number < PO_COUNT(experiments); number++) {
        json_auto_t *json = po_description_write(sample_result(number));
        size_t i = 0;
        json_t *figure = NULL;
        json_array_foreach(json_object_get(json, "figures"), i, figure) {
            json_object_del(figure, "first_row");
            json_object_del(figure, "row_count");
        }
        char *text = json_dumps(json, JSON_COMPACT);
        sow_text(seeds, text);
        free(text);
    }
}

const fuzz_target fuzz_descriptions = {"descriptions", feed_description, sow_descriptions, 500};

static void sow_file(GPtrArray *seeds, po_status (*write)(const char *path, po_error *error)) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "seed", NULL);
    char *bytes = NULL;
    size_t size = 0;
    po_error error;
    g_assert_true(write(path, &error) == PO_OK && g_file_get_contents(path, &bytes, &size, NULL));
    g_ptr_array_add(seeds, g_bytes_new_take(bytes, size));
    g_remove(path);
    g_remove(folder);
}

/* A damaged file is refused, or the damage lies where it changes nothing. */
static bool feed_file(const char *input, size_t size) {
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp(NULL, &path, NULL);
    g_assert_true(write(descriptor, input, size) == (ssize_t)size && close(descriptor) == 0);
    g_autoptr(po_record) record = NULL;
    po_error error = {""};
    po_status status = po_store_load(path, &record, &error);
    g_remove(path);
    if (!accepted(status, &error)) return false;
    g_assert_true(json_equal(record->request, sample_result(0)->request));
    g_assert_cmpuint(record->journal->len, ==, sample_result(0)->journal->len);
    render(record);
    return true;
}

static po_status write_result(const char *path, po_error *error) {
    return po_store_save(sample_result(0), NULL, path, false, error);
}

static void sow_files(GPtrArray *seeds) {
    sow_file(seeds, write_result);
}

const fuzz_target fuzz_files = {"files", feed_file, sow_files, 200};

enum { ROWS_IDENTITY = 7, COLUMNS = 2, ROWS = 3 };

static bool feed_rows(const char *input, size_t size) {
    g_autoptr(po_side_file) file = NULL;
    po_error error = {""};
    po_status status = po_side_file_open(scratch_file(input, size), PO_SIDE_READ, ROWS_IDENTITY,
                                         size, &file, &error);
    for (po_side_cursor cursor = {0}; status == PO_OK;) {
        uint64_t earlier = cursor.game;
        g_autoptr(GBytes) block = NULL;
        status = po_side_file_next(file, &cursor, &block, &error);
        if (!block) break;
        g_assert_cmpuint(po_head_of(block)->from, >=, earlier);
        g_free(po_block_unpack(block, COLUMNS));
    }
    return accepted(status, &error);
}

static po_status write_rows(const char *path, po_error *error) {
    g_autoptr(po_side_file) file = NULL;
    PO_TRY(po_side_file_open(path, PO_SIDE_CREATE, ROWS_IDENTITY, 0, &file, error));
    static const po_raw_value values[COLUMNS * ROWS] = {{1}, {2}, {3}, {40}, {50}, {60}};
    static const uint64_t starts[] = {20, 0, 5};
    for (int i = 0; i < PO_COUNT(starts); i++) {
        g_autoptr(GPtrArray) blocks = po_blocks_new();
        po_block_head head = {starts[i], starts[i] + 5, ROWS};
        g_ptr_array_add(blocks, po_block_pack(head, values, COLUMNS, ROWS));
        PO_TRY(po_side_file_append(file, blocks, error));
    }
    return PO_OK;
}

static void sow_rows(GPtrArray *seeds) {
    sow_file(seeds, write_rows);
}

const fuzz_target fuzz_rows = {"rows", feed_rows, sow_rows, 2000};
