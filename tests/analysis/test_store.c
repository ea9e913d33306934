/* Result files: what goes in comes out, and no fault costs more than one message. */
#include "analysis/render/render.h"
#include "analysis/store/store.h"
#include "tests/analysis/samples.h"
#include "tests/support/journal.h"

#include <hdf5.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void save(const po_record *record, const po_raw *raw, const char *path) {
    po_error error;
    assert_ok(po_store_save(record, raw, path, true, &error), error);
}

static po_record *load(const char *path) {
    po_record *record = NULL;
    po_error error;
    assert_ok(po_store_load(path, &record, &error), error);
    return record;
}

static void assert_same_files(const char *first, const char *second) {
    g_autoptr(GBytes) one = read_file(first);
    g_autoptr(GBytes) other = read_file(second);
    assert_true(g_bytes_equal(one, other));
}

/* All that the renderers and the runner can see of a record. */
static char *contents_of(const po_record *record) {
    g_autofree char *text = po_render_text(record, (po_text_style){.all = true});
    g_autofree char *json = po_render_json(record);
    g_autofree char *csv = NULL;
    po_error error;
    assert_ok(po_render_csv(record, NULL, &csv, &error), error);
    g_autoptr(GArray) words = whole_journal(record);
    g_autofree char *journal =
        g_base64_encode((guchar *)words->data, words->len * sizeof(uint64_t));
    return g_strconcat(text, json, csv, journal, NULL);
}

static void assert_same_contents(const po_record *first, const po_record *second) {
    g_autofree char *one = contents_of(first);
    g_autofree char *other = contents_of(second);
    assert_true(strcmp(one, other) == 0);
    assert_true(json_equal(first->request, second->request));
}

static void a_record_comes_back_whole(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(5, 3, "/.\"竜\n");
    record->partial = true;
    record->confidence = 0.99;
    po_sheet *grid = po_record_find_sheet(record, "grid");
    for (int i = 0; i < grid->column_count; i++) PO_PUT(grid, NULL);
    PO_HEADINGS(po_record_sheet(record, ".", "", PO_SHEET_DATA), {"a/b", NULL, PO_CELL_TEXT});
    po_record_attach(record, "empty.lua", "", 0);
    save(record, NULL, "a.h5");
    g_autoptr(po_record) loaded = load("a.h5");
    assert_same_contents(record, loaded);
    const po_attachment *table = po_record_find_attachment(loaded, "tables/dragons.csv");
    require(table && table->size == 6, "the table is lost");
    assert_memory_equal(table->bytes, "a,b\0c\n", 6);
    assert_non_null(po_record_find_attachment(loaded, "empty.lua"));
    const po_figure *scatter = figure_of(loaded, PO_FIGURE_SCATTER);
    assert_int_equal(scatter->kind, PO_FIGURE_SCATTER);
    assert_string_equal(scatter->point_label, "name");
    assert_near(figure_of(loaded, PO_FIGURE_BARS)->reference, 0.5, 0);
    save(loaded, NULL, "b.h5");
    assert_same_files("a.h5", "b.h5");
}

static void long_tables_and_journals_come_back_whole(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(1000, 4, "");
    for (uint64_t i = 0; i < 700001; i++) {
        uint64_t word = i % 1000 ? i % 77 : i * 0x9E3779B97F4A7C15;
        g_array_append_val(record->journal, word);
    }
    save(record, NULL, "a.h5");
    g_autoptr(po_record) loaded = load("a.h5");
    assert_same_contents(record, loaded);
}

static void files_hold_no_time(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(2, 2, "");
    save(record, NULL, "a.h5");
    hid_t file = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    const char *objects[] = {"/", "tables", "tables/grid", "journal"};
    for (int i = 0; i < PO_COUNT(objects); i++) {
        hid_t object = H5Oopen(file, objects[i], H5P_DEFAULT);
        hid_t properties = i < 2 ? H5Gget_create_plist(object) : H5Dget_create_plist(object);
        hbool_t tracks_times = true;
        H5Pget_obj_track_times(properties, &tracks_times);
        assert_false(tracks_times);
        H5Pclose(properties);
        H5Oclose(object);
    }
    H5Fclose(file);
}

typedef struct {
    uint64_t next, fails_at;
    size_t largest_block;
} row_source;

static po_status make_rows(void *context, uint64_t first, size_t count, po_raw_value *const *values,
                           po_error *error) {
    row_source *source = context;
    assert_int_equal(first, source->next);
    source->next += count;
    source->largest_block = MAX(source->largest_block, count);
    if (source->next > source->fails_at) return PO_FAIL(error, "the rows are gone");
    for (size_t i = 0; i < count; i++) {
        values[0][i].integer = (int64_t)((first + i) % 13) - 6;
        values[1][i].real = (double)((first + i) % 3) / 2;
    }
    return PO_OK;
}

static const po_raw_column raw_columns[] = {{"gold/turn", false}, {"win.1", true}};

static void per_game_rows_pass_through_in_blocks(void **state) {
    (void)state;
    enum { ROWS = 1000003 };
    g_autoptr(po_record) record = sample_record(1, 1, "");
    row_source source = {.fails_at = UINT64_MAX};
    save(record, &(po_raw){raw_columns, 2, ROWS, make_rows, &source}, "a.h5");
    assert_int_equal(source.next, ROWS);
    assert_true(source.largest_block < ROWS / 10);
    g_autoptr(GBytes) file = read_file("a.h5");
    assert_true(g_bytes_get_size(file) < 2 * sizeof(po_raw_value) * ROWS / 10);

    po_raw *raw = NULL;
    po_error error;
    assert_ok(po_store_open_raw("a.h5", &raw, &error), error);
    require(raw && raw->rows == ROWS, "the rows are lost");
    assert_string_equal(raw->columns[0].name, "gold/turn");
    po_raw_value gold;
    po_raw_value win;
    po_raw_value *values[] = {&gold, &win};
    assert_ok(raw->read(raw->context, ROWS - 1, 1, values, &error), error);
    assert_int_equal(gold.integer, (ROWS - 1) % 13 - 6);
    assert_ok(raw->read(raw->context, 500000, 1, values, &error), error);
    assert_near(win.real, 1, 0);
    assert_int_equal(raw->read(raw->context, ROWS, 1, values, &error), PO_FAILED);

    save(record, raw, "a.h5"); /* over the file that they come from */
    po_store_close_raw(raw);
    g_autoptr(GBytes) again = read_file("a.h5");
    assert_true(g_bytes_equal(file, again));
}

static void rows_that_fail_leave_no_file(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(1, 1, "");
    po_raw raw = {raw_columns, 2, 200000, make_rows, &(row_source){.fails_at = 100000}};
    po_error error;
    assert_int_equal(po_store_save(record, &raw, "a.h5", false, &error), PO_FAILED);
    assert_string_equal(error.message, "cannot write a.h5: the rows are gone");
    assert_int_equal(count_files("."), 0);
}

static po_status save_within(const po_record *record, size_t bytes, po_error *error) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    po_status status = po_store_save(record, NULL, "a.h5", true, error);
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
}

static void a_full_disk_harms_neither_the_file_nor_the_next_try(void **state) {
    (void)state;
    g_autoptr(po_record) earlier = sample_record(1, 1, "earlier");
    g_autoptr(po_record) record = sample_record(30, 2, "");
    save(earlier, NULL, "a.h5");
    save(earlier, NULL, "earlier.h5");
    save(record, NULL, "later.h5");
    g_autoptr(GBytes) later = read_file("later.h5");
    for (size_t limit = 0; limit < g_bytes_get_size(later); limit += 499) {
        po_error error;
        assert_int_equal(save_within(record, limit, &error), PO_FAILED);
        assert_string_equal(error.message, "cannot write a.h5: File too large");
        assert_same_files("a.h5", "earlier.h5");
        assert_int_equal(count_files("."), 3);
    }
    save(record, NULL, "a.h5");
    assert_same_files("a.h5", "later.h5");
}

static void a_bad_place_is_refused_before_the_work(void **state) {
    (void)state;
    po_error error;
    assert_ok(po_file_write("a.h5", "mine", 4, false, &error), error);
    const char *cases[][2] = {
        {"no/a.h5", "the folder no does not exist"},
        {"a.h5", "already exists; add --force"},
        {"a.h5/b.h5", "Not a directory"},
        {".", "it is a folder"},
        {"", "is empty"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        assert_int_equal(po_file_check(cases[i][0], false, &error), PO_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
    assert_ok(po_file_check("b.h5", false, &error), error);
    assert_int_equal(count_files("."), 1);
}

static void assert_refused(const char *path, const char *message) {
    po_record *record = NULL;
    po_error error;
    assert_int_equal(po_store_load(path, &record, &error), PO_BAD_INPUT);
    assert_contains(error.message, message);
}

static void write_quickly(const char *path, const void *bytes, size_t size) {
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0600, NULL));
}

static void other_files_are_named_for_what_they_are(void **state) {
    (void)state;
    assert_refused("a.h5", "No such file");
    assert_refused(".", "it is a folder");
    write_quickly("a.h5", "", 0);
    assert_refused("a.h5", "a.h5 is empty");
    write_quickly("a.h5", "name,health\n", 12);
    assert_refused("a.h5", "not an HDF5 file");
    H5Fclose(H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    assert_refused("a.h5", "another program wrote it");

    g_autoptr(po_record) record = sample_record(2, 2, "");
    save(record, NULL, "a.h5");
    hid_t file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t version = H5Aopen(file, "format_version", H5P_DEFAULT);
    H5Awrite(version, H5T_NATIVE_INT, &(int){PO_FORMAT_VERSION + 1});
    H5Aclose(version);
    H5Fclose(file);
    assert_refused("a.h5", "needs a newer playout");
}

static void a_truncated_file_is_called_so(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(2, 2, "");
    save(record, NULL, "a.h5");
    g_autoptr(GBytes) whole = read_file("a.h5");
    for (size_t size = g_bytes_get_size(whole) - 1; size > 8; size = size * 2 / 3) {
        write_quickly("b.h5", g_bytes_get_data(whole, NULL), size);
        assert_refused("b.h5", "b.h5 is truncated");
    }
}

static void a_damaged_file_is_never_misread(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(4, 2, "");
    save(record, NULL, "a.h5");
    size_t size = 0;
    g_autofree char *bytes = g_bytes_unref_to_data(read_file("a.h5"), &size);
    int refusals = 0;
    for (size_t at = 0; at < size; at += 23) {
        bytes[at] ^= 0x10;
        write_quickly("b.h5", bytes, size);
        bytes[at] ^= 0x10;
        g_autoptr(po_record) loaded = NULL;
        po_error error;
        if (po_store_load("b.h5", &loaded, &error) == PO_OK) {
            assert_same_contents(record, loaded); /* the byte was padding */
        } else {
            assert_true(g_str_has_prefix(error.message, "b.h5 is "));
            refusals++;
        }
    }
    assert_true(refusals > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_record_comes_back_whole),
        SCRATCH_TEST(long_tables_and_journals_come_back_whole),
        SCRATCH_TEST(files_hold_no_time),
        SCRATCH_TEST(per_game_rows_pass_through_in_blocks),
        SCRATCH_TEST(rows_that_fail_leave_no_file),
        SCRATCH_TEST(a_full_disk_harms_neither_the_file_nor_the_next_try),
        SCRATCH_TEST(a_bad_place_is_refused_before_the_work),
        SCRATCH_TEST(other_files_are_named_for_what_they_are),
        SCRATCH_TEST(a_truncated_file_is_called_so),
        SCRATCH_TEST(a_damaged_file_is_never_misread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
