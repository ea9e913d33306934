#include "engine/values/spelling.h"
#include "tests/values/sample.h"

static const po_parameter agent[] = {
    {.name = "order", .type = PO_INTS, .of = "dice", .arrangement = PO_ORDER},
    {.name = "spares", .type = PO_INTS, .of = "spare", .arrangement = PO_ORDER},
    {.name = "visit", .type = PO_NAMES, .of = "towns", .arrangement = PO_SUBSET},
    {.name = "worth", .type = PO_INTS, .high = 9, .of = "towns", .arrangement = PO_ONE_EACH},
    {.name = "tour", .type = PO_NAMES, .of = "route", .arrangement = PO_ORDER},
    {.name = "plan", .type = PO_NAMES, .choices = "eat/rest", .arrangement = PO_ORDER},
    {0},
};

static void presets_read_by_name(void **state) {
    (void)state;
    po_values *values = sample_create((sample){0});
    assert_int_equal(po_int(values, "players"), 3);
    assert_true(po_real(values, "luck") == 0.5);
    assert_int_equal(po_int(values, "knave"), 1);
    assert_int_equal(po_int(values, "mode"), 1);
    assert_int_equal(po_length(values, "dice"), 3);
    assert_int_equal(po_item(values, "dice", 2), 6);
    assert_true(po_is_set(values, "route"));
    assert_int_equal(po_length(values, "route"), 0);

    const po_values *lava = po_row(values, "beasts", 0);
    assert_int_equal(po_int(lava, "home"), 1);
    assert_int_equal(po_int(lava, "hoard"), 3);
    assert_false(po_is_set(po_row(values, "beasts", 1), "home"));
    po_values_free(values);
}

static void what_is_missing_reads_as_unset(void **state) {
    (void)state;
    po_values *values = sample_create((sample){0});
    assert_false(po_is_set(values, "spare"));
    assert_int_equal(po_length(values, "spare"), 0);
    assert_int_equal(po_int(values, "undeclared"), -1);
    assert_string_equal(po_text(values, "motto"), "");
    assert_int_equal(po_item(values, "dice", 3), -1);
    assert_null(po_row(values, "beasts", 2));
    po_values_free(values);
}

static void spellings_become_canonical(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"players", " 2 ", "2"},
        {"PLAYERS", "2.0", "2"},
        {"players", "+2,0", "2"},
        {"players", "2.000", "2"},
        {"luck", "0,125", "0.125"},
        {"luck", "−.10", "-0.1"},
        {"luck", "1e-1", "0.1"},
        {"luck", "-0", "0"},
        {"knave", "No", "false"},
        {"knave", "1", "true"},
        {"knave", "WAHR", "true"},
        {"mode", "FIGHT", "fight"},
        {"motto", " a,  b", " a,  b"},
        {"dice", "20 / 8.0", "20/8"},
        {"spare", "", ""},
        {"route", "edina/port  cila", "Edina/Port Cila"},
        {"route", "NONE", "none"},
        {"beasts.st. elmo.Health", "7.0", "7"},
        {"beasts.Lava.home", "", ""},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        po_values *values =
            sample_create((sample){.settings = SETTINGS({cases[i][0], cases[i][1]})});
        const char *text = NULL;
        assert_int_equal(po_values_find(values, cases[i][0], NULL, &text, NULL), PO_OK);
        assert_string_equal(text, cases[i][2]);
        po_values_free(values);
    }
}

static void bad_settings_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"playrs", "2", "unknown parameter 'playrs' for sample; did you mean 'players'?"},
        {"players", "4", "players of sample: 4 is out of range (2 to 3)"},
        {"players", "2.5", "2.5 is not a whole number"},
        {"players", "0x2", "'0x2' is not a number"},
        {"players", "2,000", "'2,000' is ambiguous"},
        {"players", "", "a value is missing (2 to 3)"},
        {"players", "--2", "not a number"},
        {"players", "+", "not a number"},
        {"players", "\u0132", "not a number"},
        {"luck", "-0,1,2", "not a number"},
        {"luck", "nan", "not a number"},
        {"luck", "1e999", "not a number"},
        {"luck", "-1", "out of range (-0.25 to 1)"},
        {"knave", "2", "neither true nor false"},
        {"mode", "figth", "unknown value 'figth'; did you mean 'fight'?"},
        {"motto", "\xFF", "not UTF-8"},
        {"dice", "4/101", "101 is out of range (2 to 100)"},
        {"dice", "4//6", "empty item"},
        {"dice", "4,0", "separate the items of a list with /"},
        {"dice", "none", "the list has 0 items, but takes 1 to 4"},
        {"dice", "2/2/2/2/2", "the list has 5 items"},
        {"route", "Edina/Edna", "unknown name 'Edna' for towns; did you mean 'Edina'?"},
        {"dice.1.x", "2", "dice is not a table"},
        {"beast.Lava.health", "2", "did you mean 'beasts'?"},
        {"beasts.Lava", "2", "beasts.ROW.COLUMN"},
        {"beasts.Lva.health", "2", "did you mean 'Lava'?"},
        {"beasts.Lava.helth", "2", "unknown column 'helth' for beasts; did you mean 'health'?"},
        {"beasts.Lava.health", "0", "beasts.Lava.health: 0 is out of range (1 to 99)"},
        {"beasts.St. Elmo.name", "LAVA", "duplicate name 'LAVA'"},
        {"towns.Edina.name", "Oz", "built-in table beasts, row Lava, column home: unknown name"},
        {"towns", "", "needs the path of a CSV file"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++)
        assert_refused((sample){.settings = SETTINGS({cases[i][0], cases[i][1]})}, cases[i][2]);
}

static void later_settings_win_and_cells_follow_tables(void **state) {
    (void)state;
    po_values *values = sample_create((sample){
        .settings = SETTINGS({"players", "9"}, {"players", "2"}, {"towns.é.1/2.hub", "yes"},
                             {"route", "Edina/É.1/2"}),
        .towns = "name,top_prize,hub,tax\nEdina,1,no\nÉ.1/2,2,no",
    });
    assert_int_equal(po_int(values, "players"), 2);
    assert_int_equal(po_int(po_row(values, "towns", 1), "hub"), 1);
    assert_int_equal(po_int(po_row(values, "beasts", 0), "home"), 0);
    assert_int_equal(po_length(values, "route"), 2);
    assert_int_equal(po_item(values, "route", 1), 1);
    po_values_free(values);
}

static void only_a_different_value_counts_as_changed(void **state) {
    (void)state;
    po_values *values = sample_create((sample){
        .settings = SETTINGS({"players", "3.0"}, {"mode", "siege"}, {"spare", "4"},
                             {"beasts.Lava.hoard", "4"}),
        .towns = "HUB;tax;name;top prize\n1;0,5;Port Cila;8\n0;;Edina;-4",
    });
    assert_false(po_values_changed(values, "players"));
    assert_false(po_values_changed(values, "luck"));
    assert_false(po_values_changed(values, "towns"));
    assert_true(po_values_changed(values, "mode"));
    assert_true(po_values_changed(values, "spare"));
    assert_true(po_values_changed(values, "beasts"));
    po_values_free(values);
}

static void an_agents_lists_are_checked_against_the_games(void **state) {
    (void)state;
    po_values *game = sample_create((sample){.settings = SETTINGS({"route", "Edina"})});
    po_values *values = sample_create((sample){
        .parameters = agent,
        .game = game,
        .settings = SETTINGS({"order", "6/4/6"}, {"spares", "7"}, {"visit", "edina"},
                             {"worth", "9/0"}, {"tour", "Edina"}, {"plan", "rest/eat"}),
    });
    assert_int_equal(po_item(values, "order", 1), 4);
    assert_int_equal(po_item(values, "visit", 0), 1);
    po_values_free(values);

    static const char *const cases[][3] = {
        {"order", "6/4/4", "6/4/4 must hold all 3 of dice (4/6/6), in any order"},
        {"order", "6/4", "must hold all 3"},
        {"visit", "Edina/edina", "none twice"},
        {"worth", "1", "must have 2 items, one for each of the table towns"},
        {"tour", "Port Cila", "must hold all 1 of route (Edina)"},
        {"plan", "eat/eat", "must hold all 2 of eat/rest"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++)
        assert_refused((sample){.parameters = agent,
                                .game = game,
                                .settings = SETTINGS({cases[i][0], cases[i][1]})},
                       cases[i][2]);
    po_values_free(game);
}

static void assert_range(const po_parameter *parameter, const char *expected) {
    char text[128];
    po_parameter_describe_range(parameter, text, sizeof text);
    assert_string_equal(text, expected);
}

static void ranges_read_as_english(void **state) {
    (void)state;
    assert_range(&sample_game[1], "-0.25 to 1");
    assert_range(&sample_game[3], "fight, match or siege");
    assert_range(&sample_game[5], "1 to 4 numbers from 2 to 100");
    assert_range(&sample_game[8], "a CSV file of 1 to 4 rows");
    assert_range(&agent[0], "all of dice, in any order");
    assert_range(&agent[2], "names from towns, none twice");
    assert_range(&agent[3], "a number from 0 to 9 for each of towns");
}

static void each_style_of_number_takes_its_own_spellings(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double by_style[3]; /* plain, dot may group, in an option; NaN where it is refused */
    } cases[] = {
        {"−２.5e1", {-25, -25, -25}}, {"5,8", {5.8, 5.8, NAN}},  {"1,000", {NAN, NAN, NAN}},
        {"1.000", {1, NAN, 1}},       {"50 %", {NAN, NAN, 0.5}}, {"0x10", {NAN, NAN, 16}},
        {"", {NAN, NAN, NAN}},        {"inf", {NAN, NAN, NAN}},  {"1e999", {NAN, NAN, NAN}},
    };
    for (int i = 0; i < PO_COUNT(cases); i++)
        for (po_number_style style = PO_NUMBER_PLAIN; style <= PO_NUMBER_IN_OPTION; style++) {
            double number = 0, expected = cases[i].by_style[style];
            po_status status = po_read_number(cases[i].text, style, &number, NULL);
            assert_int_equal(status, isnan(expected) ? PO_BAD_INPUT : PO_OK);
            assert_true(isnan(expected) || number == expected);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_read_by_name),
        cmocka_unit_test(what_is_missing_reads_as_unset),
        cmocka_unit_test(spellings_become_canonical),
        cmocka_unit_test(bad_settings_name_their_cause),
        cmocka_unit_test(later_settings_win_and_cells_follow_tables),
        cmocka_unit_test(only_a_different_value_counts_as_changed),
        cmocka_unit_test(an_agents_lists_are_checked_against_the_games),
        cmocka_unit_test(ranges_read_as_english),
        cmocka_unit_test(each_style_of_number_takes_its_own_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
