/* Numbers, the terminal summary, JSON and CSV. */
#include "analysis/render/display.h"
#include "analysis/render/page/page.h"
#include "analysis/render/render.h"
#include "tests/analysis/samples.h"

static void numbers_have_the_digits_that_their_intervals_support(void **state) {
    (void)state;
    const struct {
        po_estimate value;
        unsigned hints;
        const char *said;
    } cases[] = {
        {{0.52345, 0.52045, 0.52645}, PO_HINT_PERCENT, "52.3% (52.0% to 52.6%)"},
        {{0.52341, 0.52311, 0.52371}, PO_HINT_PERCENT, "52.34% (52.31% to 52.37%)"},
        {{0.25, 0.25, 0.25}, PO_HINT_PERCENT, "25%"},
        {{1234.56, 1230, 1239}, 0, "1,235 (1,230 to 1,239)"},
        {{0.31, -0.01, 0.63}, PO_HINT_SIGNED, "+0.3 (0.0 to +0.6)"},
        {{NAN, NAN, NAN}, 0, "–"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++)
        assert_string_equal(po_say_estimate(cases[i].value, cases[i].hints).text, cases[i].said);
    assert_string_equal(po_say_integer(INT64_MIN).text, "-9,223,372,036,854,775,808");
    assert_string_equal(po_say_integer(999).text, "999");
}

static po_record *small_record(const char *name) {
    po_record *record = po_record_create("run", "A duel");
    po_sheet *wins =
        PO_SHEET(record, "wins", "Wins", PO_SHEET_SUMMARY, {"seat", "Seat", PO_CELL_TEXT},
                 {"win", "Share", PO_CELL_ESTIMATE, PO_HINT_PERCENT},
                 {"games", "Games", PO_CELL_INTEGER, PO_HINT_HIDDEN});
    PO_PUT(wins, name, ((po_estimate){0.625, 0.62, 0.63}), 9007199254740993, "竜", NULL, NULL);
    return record;
}

static void columns_line_up_whatever_the_script(void **state) {
    (void)state;
    g_autoptr(po_record) record = small_record("first");
    g_autofree char *text = po_render_text(record, (po_text_style){0});
    assert_string_equal(text, "A duel\n\nWins\n"
                              "  Seat   Share  95% interval\n"
                              "  first  62.5%  62.0% to 63.0%\n"
                              "  竜      –\n");
}

static void a_rare_event_does_not_round_to_never(void **state) {
    (void)state;
    po_estimate cells[] = {{0.1428, 0.1413, 0.1443}, {0.00004, 0.00002, 0.00008}};
    po_cells column = {.type = PO_CELL_ESTIMATE, .hints = PO_HINT_PERCENT, .cells = cells};
    po_column_look look = po_column_look_of(&column, 2);
    assert_string_equal(po_show_number(&look, 1).value.text, "0.004%");
}

static void text_fits_the_terminal(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(3, 2, "a rather long name for a ");
    for (int width = 100; width <= 160; width += 20) {
        g_autofree char *text = po_render_text(record, (po_text_style){.width = width});
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            require(po_display_width(*line) <= width, "wider than %d: %s", width, *line);
    }
}

static void a_long_table_is_cut_unless_all_is_asked_for(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(100, 1, "");
    g_autofree char *brief = po_render_text(record, (po_text_style){0});
    g_autofree char *all = po_render_text(record, (po_text_style){.all = true});
    assert_int_equal(count_in(brief, "agent 1"), 25);
    assert_contains(brief, "75 more rows; --csv has them all");
    assert_null(strstr(brief, "A tie holds"));
    assert_int_equal(count_in(all, "agent 1"), 100);
    assert_contains(all, "A tie holds");
}

static void names_cannot_steer_the_terminal(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(2, 2, "\033[2J\r\a\xC2\x9B\xFF");
    g_autofree char *text = po_render_text(record, (po_text_style){.all = true});
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_null(strpbrk(text, "\033\r\a"));
    assert_null(strstr(text, "\xC2\x9B"));
    g_autofree char *coloured = po_render_text(record, (po_text_style){.colour = true});
    assert_contains(coloured, "\033[1mFindings\033[0m");
}

static void json_is_short_and_loses_no_bit(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(1, 1, "");
    json_object_set_new(record->answer, "text", po_json_text("\"0.10000000000000001\\"));
    g_autofree char *text = po_render_json(record);
    assert_contains(text, "\"mean\": 0.1,");
    json_auto_t *parsed = json_loads(text, 0, NULL);
    assert_true(json_equal(parsed, record->answer));
}

static void a_partial_result_says_so(void **state) {
    (void)state;
    g_autoptr(po_record) record = small_record("first");
    record->partial = true;
    g_autofree char *json = po_render_json(record);
    g_autofree char *text = po_render_text(record, (po_text_style){0});
    g_autofree char *html = NULL;
    po_error error;
    assert_ok(po_render_html(record, &html, &error), error);
    assert_contains(json, "\"partial\": true");
    assert_contains(text, "Partial result");
    assert_contains(html, "Partial result");
}

static void csv_has_plain_numbers_and_no_formulas(void **state) {
    (void)state;
    g_autoptr(po_record) record = small_record("=SUM(1,\"2\")");
    g_autofree char *csv = NULL;
    po_error error;
    assert_ok(po_render_csv(record, NULL, &csv, &error), error);
    assert_string_equal(csv, "seat,win,win_low,win_high,games\n"
                             "\"'=SUM(1,\"\"2\"\")\",0.625,0.62,0.63,9007199254740993\n"
                             "竜,,,,\n");
    assert_int_equal(po_render_csv(record, "win", &csv, &error), PO_BAD_INPUT);
    assert_contains(error.message, "wins");
}

static void names_of_files_and_columns_never_clash(void **state) {
    (void)state;
    g_autoptr(po_record) record = po_record_create("run", "A duel");
    assert_string_equal(po_record_sheet(record, "../a b", "", PO_SHEET_DATA)->name, "_._a_b");
    po_sheet *sheet = po_record_sheet(record, "../a/b", "", PO_SHEET_DATA);
    assert_string_equal(sheet->name, "_._a_b_2");
    PO_HEADINGS(sheet, {"win", NULL, PO_CELL_ESTIMATE});
    assert_string_equal(PO_HEADINGS(sheet, {"win_low", NULL, PO_CELL_REAL}), "win_low_2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_the_digits_that_their_intervals_support),
        cmocka_unit_test(columns_line_up_whatever_the_script),
        cmocka_unit_test(a_rare_event_does_not_round_to_never),
        cmocka_unit_test(text_fits_the_terminal),
        cmocka_unit_test(a_long_table_is_cut_unless_all_is_asked_for),
        cmocka_unit_test(names_cannot_steer_the_terminal),
        cmocka_unit_test(json_is_short_and_loses_no_bit),
        cmocka_unit_test(a_partial_result_says_so),
        cmocka_unit_test(csv_has_plain_numbers_and_no_formulas),
        cmocka_unit_test(names_of_files_and_columns_never_clash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
