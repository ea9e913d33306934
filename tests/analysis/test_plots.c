/* Plots and the report, drawn by the real gnuplot. */
#include "analysis/render/page/page.h"
#include "analysis/render/plot/plot.h"
#include "analysis/whole_file.h"
#include "tests/analysis/samples.h"

#include <sys/stat.h>

/* Quotes, a command, a macro, formats, markup and an entity. */
#define AWKWARD "'\"`touch x`@a%s\\n_^<b>&#x41;]]>竜"

static char *drawn(const po_figure *figure, po_plot_format format) {
    g_autoptr(GBytes) picture = NULL;
    po_error error;
    assert_ok(po_render_plot(figure, format, &picture, &error), error);
    return g_strndup(g_bytes_get_data(picture, NULL), g_bytes_get_size(picture));
}

static void collect_text(GMarkupParseContext *context, const char *text, gsize length, void *words,
                         GError **error) {
    (void)context, (void)error;
    if (length > 0) g_string_append_printf(words, "%.*s|", (int)length, text);
}

/* What a reader sees of the SVG, each piece followed by a bar. */
static char *words_of(const po_figure *figure) {
    g_autofree char *svg = drawn(figure, PO_PLOT_SVG);
    GString *words = g_string_new("|");
    GMarkupParser parser = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, words, NULL);
    require(g_markup_parse_context_parse(context, svg, -1, NULL), "not XML: %s", svg);
    return g_string_free(words, false);
}

/* A figure of pairs of numbers, x and y. */
static po_record *pairs(po_figure_kind kind, const double *numbers, int count) {
    po_record *record = po_record_create("run", "Pairs");
    po_sheet *sheet = PO_SHEET(record, "pairs", "", PO_SHEET_DATA, {"x", NULL, PO_CELL_REAL},
                               {"y", NULL, PO_CELL_REAL});
    for (int i = 0; i < count; i++) PO_PUT(sheet, numbers[i]);
    po_record_figure(record, &(po_figure){kind, "pairs", .sheet = sheet, "x", "y",
                                          .series = kind == PO_FIGURE_HEAT_MAP ? "x" : NULL});
    return record;
}

static void every_kind_keeps_names_as_text(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(3, 2, AWKWARD);
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        g_autofree char *words = words_of(figure);
        g_autofree char *text = drawn(figure, PO_PLOT_TEXT);
        assert_contains(words, "|" AWKWARD "Every row had the same dice.|");
        assert_contains(words, "agent 2|");
        assert_contains(text, AWKWARD "Every row had the same dice.\n");
    }
    assert_int_equal(count_files("."), 0);
}

static void png_and_pdf_are_drawn(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(3, 2, AWKWARD);
    g_autofree char *png = drawn(figure_of(record, PO_FIGURE_CURVES), PO_PLOT_PNG);
    g_autofree char *pdf = drawn(figure_of(record, PO_FIGURE_HEAT_MAP), PO_PLOT_PDF);
    assert_true(g_str_has_prefix(png, "\x89PNG"));
    assert_true(g_str_has_prefix(pdf, "%PDF"));
    assert_int_equal(count_files("."), 0);
}

static void bars_are_as_long_as_their_values(void **state) {
    (void)state;
    g_autoptr(po_record) record = pairs(PO_FIGURE_BARS, (double[]){1, 8, 2, 4, 3, 2}, 6);
    g_autofree char *text = drawn(figure_of(record, 0), PO_PLOT_TEXT);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int longest = count_in(lines[0], "█");
    assert_true(longest > 60);
    assert_near(count_in(lines[1], "█"), longest / 2.0, 1);
    assert_near(count_in(lines[2], "█"), longest / 4.0, 1);
}

static void a_distribution_shows_shares_and_owns_up_to_a_hidden_tail(void **state) {
    (void)state;
    g_autoptr(po_record) record =
        pairs(PO_FIGURE_DISTRIBUTION, (double[]){2, 17000, 1, 83000, 1000, 1}, 6);
    g_autofree char *words = words_of(figure_of(record, 0));
    assert_contains(words, "|83%|17%|");
    assert_contains(words, "all lie from 1 to 1,000");
}

static void a_share_short_of_all_is_not_called_all(void **state) {
    (void)state;
    g_autoptr(po_record) record = pairs(PO_FIGURE_DISTRIBUTION, (double[]){0, 997, 1, 3}, 4);
    g_autofree char *words = words_of(figure_of(record, 0));
    assert_contains(words, "|>99%|0.3%|");
}

static void a_figure_shows_only_its_rows(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(4, 2, "");
    po_figure figure = *figure_of(record, PO_FIGURE_FOREST);
    figure.filter_column = "agent";
    figure.filter_value = "agent 2";
    figure.first_row = 2;
    figure.row_count = 4;
    g_autofree char *words = words_of(&figure);
    assert_int_equal(count_in(words, "|dragon "), 2);
    assert_contains(words, "|dragon 2|dragon 3|");
    assert_null(strstr(words, "agent 1"));
}

static void what_is_left_out_is_noted(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(110, 20, "");
    g_autofree char *bars = words_of(figure_of(record, PO_FIGURE_BARS));
    g_autofree char *stacked = words_of(figure_of(record, PO_FIGURE_STACKED));
    assert_contains(bars, "Dragon: only the first 10 of 110 are drawn");
    assert_contains(bars, "Agent: only the first 16 of 20 are drawn");
    assert_contains(stacked, "|5 others|");
}

static void odd_numbers_can_be_drawn(void **state) {
    (void)state;
    const double cases[][4] = {{NAN, 1, 2, INFINITY},
                               {0, 0, 0, 0},
                               {-1e299, 1e299, 1e299, -1e299},
                               {0.5, 1, 1e18, 1e-300}};
    for (po_figure_kind kind = 0; kind <= PO_FIGURE_SCATTER; kind++) {
        for (int i = 0; i < PO_COUNT(cases); i++) {
            g_autoptr(po_record) record = pairs(kind, cases[i], 4);
            g_autofree char *text = drawn(figure_of(record, 0), PO_PLOT_TEXT);
            assert_int_equal(count_in(text, "nothing to draw"), i == 0);
        }
    }
}

static void no_plot_is_written_if_one_is_in_the_way(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(2, 1, "");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    po_error error;
    assert_ok(po_file_write("forest.svg", "mine", 4, false, &error), error);
    assert_int_equal(po_render_plots(record, ".", PO_PLOT_SVG, false, paths, &error), PO_BAD_INPUT);
    assert_contains(error.message, "forest.svg already exists");
    assert_int_equal(count_files("."), 1);
    assert_ok(po_render_plots(record, "a/b", PO_PLOT_TEXT, false, paths, &error), error);
    assert_int_equal(count_files("a/b"), 8);
    assert_string_equal(paths->pdata[0], "a/b/bars.txt");
}

static void the_report_has_its_parts_in_order_and_names_as_text(void **state) {
    (void)state;
    g_autoptr(po_record) record = sample_record(2, 2, "<img src=x></style>\"");
    g_array_remove_range(record->figures, 0, 6);
    g_autofree char *html = NULL;
    po_error error = {"stale"};
    assert_ok(po_render_html(record, &html, &error), error);
    assert_string_equal(error.message, "");
    const char *parts[] = {"Dragons of every size</h1>",
                           "wins too often",
                           "<svg",
                           "<table",
                           "16 (default 14)",
                           "A tie holds",
                           "--seed 1</dd>"};
    const char *rest = html;
    for (int i = 0; i < PO_COUNT(parts); i++)
        require(rest = strstr(rest, parts[i]), "'%s' is missing or early", parts[i]);
    assert_null(strstr(html, "<img"));
    assert_null(strstr(html, "://"));
    assert_int_equal(count_in(html, "</style>"), 1);
    assert_int_equal(count_in(html, "<svg"), 4);
    assert_int_equal(count_in(html, "id=\"wide1-gpPt6\""), 1);
}

static void expect_trouble(const char *script, po_status of_report, const char *message) {
    g_autoptr(po_record) record = sample_record(2, 1, "");
    g_autofree char *html = NULL;
    po_error error;
    if (script) {
        assert_ok(po_file_write("fake", script, strlen(script), true, &error), error);
        chmod("fake", 0700);
    }
    g_setenv("PLAYOUT_GNUPLOT", "./fake", true);
    po_status of_plots = po_render_plots(record, "plots", PO_PLOT_SVG, false, NULL, &error);
    po_error of_page;
    assert_int_equal(po_render_html(record, &html, &of_page), of_report);
    g_unsetenv("PLAYOUT_GNUPLOT");
    assert_int_equal(of_plots, PO_FAILED);
    assert_string_equal(error.message, message);
    assert_string_equal(of_page.message, message);
    assert_int_equal(count_files("plots"), 0);
    assert_contains(html, "Pictures are missing");
    assert_contains(html, "<table");
}

static void a_failing_gnuplot_gives_one_message(void **state) {
    (void)state;
    expect_trouble(NULL, PO_OK,
                   "plots need gnuplot, but PLAYOUT_GNUPLOT names ./fake, which cannot be run");
    expect_trouble("#!/bin/sh\nprintf 'plot\\n  ^\\n no such terminal\\n\\n' >&2; exit 1",
                   PO_FAILED, "gnuplot failed: no such terminal");
    expect_trouble("#!/bin/sh\nexit 3", PO_FAILED, "gnuplot failed with status 3");
    expect_trouble("#!/bin/sh\necho '<svg><g>'", PO_FAILED,
                   "gnuplot failed: its picture is incomplete");
}

/* gnuplot 6 splits longer lines. This stand-in refuses them, and hands the rest to the real one. */
static void no_line_of_a_script_passes_a_thousand_bytes(void **state) {
    (void)state;
    const char *script = "#!/bin/sh\nLC_ALL=C grep -q '.\\{1000\\}' /dev/stdin && exit 9\n"
                         "exec gnuplot \"$@\"";
    g_autoptr(GString) long_name = g_string_new("e");
    for (int i = 0; i < 600; i++) g_string_append(long_name, "\u0301"); /* accents take no room */
    g_autoptr(po_record) many = sample_record(30, 16, "");
    g_autoptr(po_record) wordy = sample_record(2, 2, long_name->str);
    po_error error;
    assert_ok(po_file_write("strict", script, strlen(script), true, &error), error);
    chmod("strict", 0700);
    g_setenv("PLAYOUT_GNUPLOT", "./strict", true);
    po_status status = po_render_plots(many, "many", PO_PLOT_SVG, false, NULL, &error);
    if (status == PO_OK) status = po_render_plots(wordy, "wordy", PO_PLOT_PDF, false, NULL, &error);
    g_unsetenv("PLAYOUT_GNUPLOT");
    assert_ok(status, error);
    assert_int_equal(count_files("many") + count_files("wordy"), 16);
}

static void without_gnuplot_the_message_names_the_package(void **state) {
    g_autoptr(po_record) record = sample_record(2, 1, "");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    po_error error;
    g_setenv("PATH", *state, true);
    po_status status = po_render_plots(record, "plots", PO_PLOT_SVG, false, NULL, &error);
    g_setenv("PATH", path, true);
    assert_int_equal(status, PO_FAILED);
    assert_contains(error.message, "gnuplot-nox");
    assert_int_equal(count_files("."), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_kind_keeps_names_as_text),
        SCRATCH_TEST(png_and_pdf_are_drawn),
        cmocka_unit_test(bars_are_as_long_as_their_values),
        cmocka_unit_test(a_distribution_shows_shares_and_owns_up_to_a_hidden_tail),
        cmocka_unit_test(a_share_short_of_all_is_not_called_all),
        cmocka_unit_test(a_figure_shows_only_its_rows),
        cmocka_unit_test(what_is_left_out_is_noted),
        cmocka_unit_test(odd_numbers_can_be_drawn),
        SCRATCH_TEST(no_plot_is_written_if_one_is_in_the_way),
        cmocka_unit_test(the_report_has_its_parts_in_order_and_names_as_text),
        SCRATCH_TEST(a_failing_gnuplot_gives_one_message),
        SCRATCH_TEST(no_line_of_a_script_passes_a_thousand_bytes),
        SCRATCH_TEST(without_gnuplot_the_message_names_the_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
