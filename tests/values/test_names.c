#include "engine/names.h"
#include "engine/text.h"
#include "tests/values/sample.h"

#include <string.h>

static void case_is_ignored_in_any_script(void **state) {
    (void)state;
    static const char *const same[][2] = {
        {"Lava", "lAVA"}, {"Éclair", "éCLAIR"}, {"ДРАКОН", "дракон"},    {"ΟΔΟΣ", "οδος"},
        {"竜", "竜"},     {"ⅡⒶ", "ⅱⓐ"},         {"Ｌａｖａ２", "lava2"},
    };
    for (int i = 0; i < PO_COUNT(same); i++) {
        assert_true(po_same_name(same[i][0], same[i][1]));
        assert_int_equal(po_name_hash(same[i][0]), po_name_hash(same[i][1]));
    }
    static const char *const different[][2] = {
        {"Lava", "Lav"}, {"", "a"}, {"é", "e"}, {"Maße", "Masse"}, {"竜", "龍"}, {"\xC9", "\xE9"},
    };
    for (int i = 0; i < PO_COUNT(different); i++)
        assert_false(po_same_name(different[i][0], different[i][1]));
}

static void sanitized_text_is_one_line_of_utf8(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        /* given, sanitized, printable */
        {"aé竜🐉", "aé竜🐉", "aé竜🐉"},
        {"a\n\033[2J\x7F", "a  [2J ", "a  [2J "},
        {"\xC2\x9Bm", "  m", "  m"},
        {"\x80 \xC0\xAF \xE7\xAB", "? ?? ??", "? ?? ??"},
        {"\xED\xA0\x80 \xF4\x90\x80\x80", "??? ????", "??? ????"},
        {"a\u202Eb\u202C\uFFFF", "a\u202Eb\u202C\uFFFF", "a\uFFFDb\uFFFD\uFFFD"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        g_autofree char *sanitized = g_strdup(cases[i][0]), *printable = po_printable(cases[i][0]);
        po_sanitize(sanitized);
        assert_string_equal(sanitized, cases[i][1]);
        assert_string_equal(printable, cases[i][2]);
    }
}

static void assert_advice(const char *typed, const char *advice) {
    static const char *const names[] = {"random", "hover", "cover", "biggest-first"};
    po_suggestion suggestion = {.typed = typed};
    for (int i = 0; i < PO_COUNT(names); i++) po_suggestion_add(&suggestion, names[i]);
    po_error error;
    assert_int_equal(po_refuse_unknown(&suggestion, "agent", NULL, &error), PO_BAD_INPUT);
    assert_string_equal(strchr(error.message, ';'), advice);
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    assert_advice("covr", "; did you mean 'cover'?");
    assert_advice("RADNMO", "; did you mean 'random'?");
    assert_advice("big", "; did you mean 'biggest-first'?");
    assert_advice("randomly", "; did you mean 'random'?");
    assert_advice("zzz", "; choose from random, hover, cover, biggest-first");
}

static void a_long_list_of_names_is_cut_between_names(void **state) {
    (void)state;
    po_suggestion suggestion = {.typed = "x"};
    for (int i = 0; i < 100; i++) po_suggestion_add(&suggestion, "дракон");
    po_error error;
    po_refuse_unknown(&suggestion, "row", "dragons", &error);
    assert_string_equal(strrchr(error.message, ','), ", дракон and 84 more");
    assert_true(g_utf8_validate(error.message, -1, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_is_ignored_in_any_script),
        cmocka_unit_test(sanitized_text_is_one_line_of_utf8),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(a_long_list_of_names_is_cut_between_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
