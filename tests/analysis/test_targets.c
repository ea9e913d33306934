#include "analysis/quantities/target.h"
#include "tests/support/assertions.h"

static void targets_read_as_people_write_them(void **state) {
    (void)state;
    const struct {
        const char *text, *quantity, *meaning;
    } cases[] = {
        {"win.1=0.5", "win.1", "0.49 to 0.51"},
        {" win.1 == 50 % ± 2% ", "win.1", "0.48 to 0.52"},
        {"rounds=20", "rounds", "19.8 to 20.2"},
        {"rounds=5+-1", "rounds", "4 to 6"},
        {"lead=-5..8", "lead", "-5 to 8"},
        {"win.2=45..55%", "win.2", "0.45 to 0.55"},
        {"win.2=0..5%", "win.2", "0 to 0.05"},
        {"seat_gap<0.02", "seat_gap", "under 0.02"},
        {"p90(rounds)≤6", "p90(rounds)", "at most 6"},
        {"P(rounds>=5)>=1%", "P(rounds>=5)", "at least 0.01"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(po_target) target = NULL;
        po_error error;
        assert_ok(po_target_parse(cases[i].text, PO_USUAL_MARGIN, &target, &error), error);
        g_autofree char *meaning = po_target_describe(target, 0);
        assert_string_equal(target->quantity, cases[i].quantity);
        assert_string_equal(meaning, cases[i].meaning);
    }
}

static void what_is_no_target_is_refused(void **state) {
    (void)state;
    const char *texts[] = {"",         "win.1",     "=5",          "win.1=",       "win.1=half",
                           "win.1<1x", "win.1=nan", "rounds=8..5", "P(rounds>=5)", "rounds<1..2"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(po_target) target = NULL;
        po_error error;
        assert_int_equal(po_target_parse(texts[i], 0, &target, &error), PO_BAD_INPUT);
        assert_contains(error.message, texts[i]);
    }
}

static void only_a_whole_interval_decides(void **state) {
    (void)state;
    const struct {
        const char *text;
        po_estimate value;
        po_verdict verdict;
    } cases[] = {
        {"win.1=0.5", {0.5, 0.46, 0.54}, PO_INSIDE},
        {"win.1=0.5", {0.5, 0.44, 0.56}, PO_UNDECIDED},
        {"win.1=0.5", {0.57, 0.56, 0.58}, PO_OUTSIDE},
        {"win.1=0.5", {NAN, NAN, NAN}, PO_UNDECIDED},
        {"p90(rounds)<=6", {6, 6, 6}, PO_INSIDE},
        {"p90(rounds)<6", {6, 6, 6}, PO_OUTSIDE},
        {"p90(rounds)>6", {6, 6, 7}, PO_UNDECIDED},
        {"capped<=0.3", {0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2}, PO_INSIDE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(po_target) target = NULL;
        po_error error;
        assert_ok(po_target_parse(cases[i].text, 0.05, &target, &error), error);
        assert_int_equal(po_target_judge(target, cases[i].value), cases[i].verdict);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_read_as_people_write_them),
        cmocka_unit_test(what_is_no_target_is_refused),
        cmocka_unit_test(only_a_whole_interval_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
