#include "tests/values/sample.h"

#include <stdlib.h>
#include <string.h>

static const po_parameter beast_columns[] = {
    {.name = "name", .type = PO_TEXT},
    {.name = "health", .type = PO_INT, .low = 1, .high = 99},
    {.name = "home", .type = PO_CHOICE, .of = "towns", .preset = ""},
    {.name = "hoard", .type = PO_INT, .low = 0, .high = 9, .preset = "3"},
    {0},
};

static const po_parameter town_columns[] = {
    {.name = "name", .type = PO_TEXT},
    {.name = "top_prize", .type = PO_INT, .low = -5000, .high = 5000},
    {.name = "hub", .type = PO_BOOL},
    {.name = "tax", .type = PO_REAL, .low = -1e9, .high = 1e9, .preset = ""},
    {0},
};

const po_parameter sample_game[] = {
    {.name = "players", .type = PO_INT, .preset = "3", .low = 2, .high = 3},
    {.name = "luck", .type = PO_REAL, .preset = "0.5", .low = -0.25, .high = 1},
    {.name = "knave", .type = PO_BOOL, .preset = "true"},
    {.name = "mode", .type = PO_CHOICE, .preset = "match", .choices = "fight/match/siege"},
    {.name = "motto", .type = PO_TEXT},
    {.name = "dice",
     .type = PO_INTS,
     .preset = "4/6/6",
     .low = 2,
     .high = 100,
     .fewest = 1,
     .most = 4},
    {.name = "spare", .type = PO_INTS, .low = 2, .high = 100, .most = 4},
    {.name = "route", .type = PO_NAMES, .preset = "none", .of = "towns", .most = 3},
    {.name = "beasts",
     .type = PO_TABLE,
     .columns = beast_columns,
     .fewest = 1,
     .most = 4,
     .preset = "name,health,home,hoard\nLava,8,Edina,\nSt. Elmo,6,,0\n"},
    {.name = "towns",
     .type = PO_TABLE,
     .columns = town_columns,
     .fewest = 1,
     .most = 4,
     .preset = "name,top_prize,hub,tax\nPort Cila,8,yes,0.5\nEdina,-4,no,\n"},
    {0},
};

static po_status read_towns(void *context, const char *path, const char **bytes, size_t *size,
                            po_error *error) {
    const sample *wanted = context;
    if (strcmp(path, "t.csv") != 0) return PO_REFUSE(error, "no copy of %s", path);
    *bytes = wanted->towns;
    *size = wanted->towns_size ? wanted->towns_size : strlen(wanted->towns);
    return PO_OK;
}

po_status sample_try(sample wanted, po_values **values, po_error *error) {
    po_setting settings[16];
    int count = 0;
    for (; wanted.settings && wanted.settings[count].key; count++)
        settings[count] = wanted.settings[count];
    if (wanted.towns) settings[count++] = (po_setting){"towns", "t.csv"};
    po_file_source files = {read_towns, &wanted};
    po_values_request request = {
        .owner = "sample",
        .parameters = wanted.parameters ? wanted.parameters : sample_game,
        .settings = settings,
        .setting_count = count,
        .game = wanted.game,
        .files = wanted.towns ? &files : NULL,
    };
    return po_values_create(&request, values, error);
}

po_values *sample_create(sample wanted) {
    po_values *values = NULL;
    po_error error;
    assert_ok(sample_try(wanted, &values, &error), error);
    return values;
}

void assert_refused(sample wanted, const char *message) {
    po_values *values = NULL;
    po_error error = {"accepted"};
    po_status status = sample_try(wanted, &values, &error);
    assert_contains(error.message, message);
    assert_int_equal(status, PO_BAD_INPUT);
    assert_null(values);
}

void assert_table(const po_values *values, const char *table, const char *csv) {
    char *written = NULL;
    assert_int_equal(po_values_write_table(values, table, &written, NULL), PO_OK);
    assert_string_equal(written, csv);
    free(written);
}
