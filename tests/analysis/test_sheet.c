#include "analysis/record.h"
#include "tests/support/assertions.h"
#include <math.h>

static void require_answer(const po_record *record, const char *text) {
    json_auto_t *wanted = json_loads(text, 0, NULL);
    require(json_equal(record->answer, wanted), "the answer is %s", json_dumps(record->answer, 0));
}

static void a_row_fills_the_sheet_and_the_answer(void **state) {
    (void)state;
    g_autoptr(po_record) record = po_record_create("test", "Test");
    po_sheet *sheet = PO_SHEET(
        record, "wins", "Wins", PO_SHEET_SUMMARY, {"seat", "Seat", PO_CELL_INTEGER},
        {"agent", "Agent", PO_CELL_TEXT, .key = PO_NO_KEY}, {"rounds", "Rounds", PO_CELL_REAL},
        {"win", "Wins", PO_CELL_ESTIMATE, .key = "share"});
    po_answer_rows(record, "seats", sheet);
    po_order_keys(sheet, "share");
    PO_SET(PO_PUT(sheet, 1, "cover", 3, ((po_estimate){0.5, 0.25, INFINITY})), "best", json_true());
    PO_PUT(sheet, NULL, NULL);
    PO_PUT(sheet, NULL, NULL);
    require_answer(record, "{\"seats\": [{\"seat\": 1, \"rounds\": 3.0, \"best\": true,"
                           " \"share\": {\"mean\": 0.5, \"low\": 0.25, \"high\": null}},"
                           " {\"seat\": null, \"rounds\": null, \"share\": null}]}");
    assert_string_equal(json_object_iter_key(json_object_iter(json_array_get(sheet->objects, 0))),
                        "share");
    assert_int_equal(sheet->rows, 2);
    assert_string_equal(po_cell_text(&sheet->columns[1], 0), "cover");
    assert_true(po_cell_number(&sheet->columns[2], 0).mean == 3);
    for (int i = 0; i < sheet->column_count; i++)
        assert_true(po_cell_missing(&sheet->columns[i], 1));
}

static void the_answer_can_have_its_own_order(void **state) {
    (void)state;
    g_autoptr(po_record) record = po_record_create("test", "Test");
    po_sheet *sheet =
        PO_SHEET(record, "ranks", "Ranks", PO_SHEET_SUMMARY, {"name", "Name", PO_CELL_TEXT});
    po_answer_rows(record, "agents", sheet);
    const char *const names[] = {"a", "b", "c"};
    const size_t ranking[] = {2, 0, 1};
    for (int place = 0; place < 3; place++) {
        po_place_next_object(sheet, ranking[place]);
        PO_PUT(sheet, names[ranking[place]]);
    }
    require_answer(record,
                   "{\"agents\": [{\"name\": \"a\"}, {\"name\": \"b\"}, {\"name\": \"c\"}]}");
    assert_string_equal(po_cell_text(&sheet->columns[0], 0), "c");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_row_fills_the_sheet_and_the_answer),
                                       cmocka_unit_test(the_answer_can_have_its_own_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
