#include "analysis/datum.h"
#include "tests/support/assertions.h"
#include <glib.h>

static void jansson_reads_back_what_was_spelled(void **state) {
    (void)state;
    json_auto_t *json =
        json_pack("{s[ffffffI]s{}s[]s[bbn]}", "\"\\\n\t\x01\x7f龍/", 0.1, 1.0 / 3, 7.0, 10.0, -2.0,
                  1e-300, (json_int_t)INT64_MIN, "empty", "none", "words", 1, 0);
    require(json, "the sample is malformed");
    for (int style = PO_JSON_READABLE; style <= PO_JSON_COMPACT; style++) {
        g_autofree char *text = po_json_spell(json, (po_json_style)style);
        json_auto_t *again = json_loads(text, 0, NULL);
        require(json_equal(json, again), "%s reads back as something else", text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(jansson_reads_back_what_was_spelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
