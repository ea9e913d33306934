/* Random tables from fixed seeds. */
#include "engine/text.h"
#include "tests/values/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 2000 };

static int below(unsigned short seed[3], int bound) {
    return (int)(nrand48(seed) % bound);
}

static void random_name(unsigned short seed[3], char *name) {
    static const char *const pieces[] = {"a", "Z", "=", "+", "-", "@", "'",  "\"", ",",
                                         ";", "|", ".", "/", "1", "Ж", "竜", "🐉",  "' ="};
    for (int left = 1 + below(seed, 6); left > 0; left--)
        name = stpcpy(name, pieces[below(seed, PO_COUNT(pieces))]);
}

static void a_written_table_reads_back_to_the_same_values(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < TRIALS; trial++) {
        char name[32];
        char tax_text[32];
        random_name(seed, name);
        double tax = (below(seed, 2000000) - 1000000) / (trial % 2 ? 1000.0 : 7e9);
        snprintf(tax_text, sizeof tax_text, "%.17g", tax);
        po_values *before = sample_create((sample){
            .settings = SETTINGS({"towns.Port Cila.name", name}, {"towns.Edina.tax", tax_text}),
        });
        char *csv = NULL;
        assert_int_equal(po_values_write_table(before, "towns", &csv, NULL), PO_OK);
        const char *first_cell = strchr(csv, '\n') + 1;
        assert_null(strchr("=+-@", first_cell[*first_cell == '"']));

        po_values *after = sample_create((sample){.towns = csv});
        assert_string_equal(po_text(po_row(after, "towns", 0), "name"), name);
        assert_true(po_real(po_row(after, "towns", 1), "tax") == tax);
        assert_table(after, "towns", csv);
        free(csv);
        po_values_free(after);
        po_values_free(before);
    }
}

static void a_damaged_file_is_read_or_refused_in_one_line(void **state) {
    (void)state;
    static const char common[] = ",;\t\"\r\n' 0.-";
    unsigned short seed[3] = {4, 5, 6};
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char file[] =
            "name,top_prize,hub,tax,notes\n\"Cœur, 竜\",8,yes,0.5,far away\nEdina,-4,no,,\n";
        for (int left = 1 + below(seed, 3); left > 0; left--)
            file[below(seed, sizeof file - 1)] =
                (char)(trial % 2 ? below(seed, 256) : common[below(seed, sizeof common)]);

        po_values *values = NULL;
        po_error error = {""};
        sample damaged = {.towns = file, .towns_size = sizeof file - 1};
        if (sample_try(damaged, &values, &error) == PO_OK) {
            accepted++;
            assert_true(g_utf8_validate(po_text(po_row(values, "towns", 0), "name"), -1, NULL));
        } else {
            assert_true(strstr(error.message, "t.csv") || strstr(error.message, "'Edina'"));
            assert_true(g_utf8_validate(error.message, -1, NULL) && !strchr(error.message, '\n'));
        }
        po_values_free(values);
    }
    assert_in_range(accepted, TRIALS / 20, TRIALS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_table_reads_back_to_the_same_values),
        cmocka_unit_test(a_damaged_file_is_read_or_refused_in_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
