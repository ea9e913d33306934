#include "engine/values/values.h"
#include "tests/values/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <unistd.h>

#define HEADER "name,top_prize,hub,tax\n"

static const char clean[] = HEADER "Cœur,8,true,0.5\nEdina,-4,false,\n";

static void assert_reads_clean(sample file) {
    po_values *values = sample_create(file);
    assert_table(values, "towns", clean);
    po_values_free(values);
}

static void files_as_people_save_them_read_like_a_clean_one(void **state) {
    (void)state;
    static const char *const files[] = {
        clean,
        "\xEF\xBB\xBFname,top_prize,hub,tax\r\nCœur,8,TRUE,0.5\r\nEdina,-4,FALSE,\r\n",
        "name,top_prize,hub,tax\rC\x9Cur,8.0,1,.5\rEdina,-4,0",
        "sep=;\nname;top_prize;hub;tax\nCœur;8,0;yes;0,50\n;;;\n\nEdina;-4;no;\n",
        "tax\tHub\tTop Prize\tNAME\n0.5\ty\t8\t\"Cœur\"\n\tn\t-4\tEdina\n",
        ("My 12\" towns, by name\nname\n\n,name, top-prize ,hub,tax,\"my\nnotes\"\n"
         "1, Cœur\u00A0,\"8,0\",yes,0.5,\"a, \"\"b\"\"\nc\"\n,,,,,a note\n2,Edina,−4,no,,,,\n"),
        "ｎａｍｅ,top_prize,hub,tax\nCœ\u00ADur,８,ｙｅｓ,０．５\n\u200EEdina,\u200F－４,no,\n",
        "```csv\nname,top_prize,hub,tax\nCœur,8,yes,0.5\nEdina,-4,no,\n```\n",
        "name,top_prize,hub,tax\nCœur,8,yes,0.5\nEdina,-4,no,\n\nTOTAL,4,,0.5\n",
    };
    for (int i = 0; i < PO_COUNT(files); i++) assert_reads_clean((sample){.towns = files[i]});
}

static void utf16_reads_in_either_byte_order_with_or_without_its_mark(void **state) {
    (void)state;
    static const char16_t text[] = u"\uFEFF" HEADER "Cœur,8,true,0.5\nEdina,-4,false,\n";
    char swapped[sizeof text];
    swab(text, swapped, sizeof text);
    for (size_t skipped = 0; skipped <= 2; skipped += 2) {
        size_t size = sizeof text - 2 - skipped;
        assert_reads_clean((sample){.towns = (const char *)text + skipped, .towns_size = size});
        assert_reads_clean((sample){.towns = swapped + skipped, .towns_size = size});
    }
}

static void wrong_files_are_refused_with_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {HEADER "Edina,8.5,no", "t.csv, line 2, column top_prize: 8.5 is not a whole number"},
        {"Towns\r\n" HEADER "\r\n\"Edina\n\",1,no\rOz,,no",
         "line 6, column top_prize: a value is missing"},
        {HEADER "Edina,1,no\nEDINA,2,no",
         "line 3, column name: duplicate name 'EDINA', also on line 2"},
        {HEADER ",1,no", "line 2, column name: the row has no name"},
        {HEADER "Edina,1,no,0,5", "line 2, column 5: the header has only 4 columns"},
        {HEADER "Edina,\"1,no\nOz,2,no\n", "line 2, column 2: a quotation mark is never closed"},
        {HEADER "\"Ed\"ina,1,no", "line 2, column 1: a quotation mark is unclosed or stray"},
        {HEADER "Edina,\"1,000\",no", "'1,000' is ambiguous"},
        {"name;top_prize;hub;tax\nEdina;1.000;no", "'1.000' is ambiguous"},
        {HEADER "a,1,1\nb,1,1\nc,1,1\nd,1,1\ne,1,1",
         "line 6: too many rows; the table towns holds at most 4"},
        {HEADER "a,1,1\nb,1,1\nc,1,1\nd,1,1\ne,1,1\nTotal,9\nf,1,1", "line 6: too many rows"},
        {HEADER "Edina,1,no\nOz,2,no\nTotal,4,no",
         "line 4, column top_prize: 'Total' is named like a row of totals, but the column's sum is "
         "3"},
        {HEADER, "too few rows (0)"},
        {"name,top_prize,hub\nEdina,1,no", "t.csv, line 1: the column tax is missing"},
        {"name,top_prize,hub,taxx\n", "is 'taxx' meant to be it?"},
        {"name,top_prize,hub,tax,Hub\n", "the column hub appears twice"},
        {"Edina,1,no\n",
         "no header row; the table towns needs the columns name, top_prize, hub, tax"},
        {"", "no header row"},
        {"PK\3\4", "save it as CSV"},
        {"\xEF\xBB\xBF" HEADER "C\x9Cur,1,no", "line 2: this is not UTF-8 text"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++)
        assert_refused((sample){.towns = cases[i][0]}, cases[i][1]);
    static const char binary[] = HEADER "Edina,1,no\n\0Oz,1,no";
    assert_refused((sample){.towns = binary, .towns_size = sizeof binary - 1},
                   "line 3: a NUL byte");
}

static void only_a_last_row_counts_as_totals(void **state) {
    (void)state;
    po_values *values =
        sample_create((sample){.towns = HEADER "a,1,1\nTotal,1,1\nc,1,1\nEdina,2,1\nSum,5"});
    assert_int_equal(po_length(values, "towns"), 4);
    assert_string_equal(po_text(po_row(values, "towns", 1), "name"), "Total");
    po_values_free(values);
    assert_refused((sample){.towns = HEADER "Edina,1,no\nTotal,,no"}, "a value is missing");
}

static void a_game_can_refuse_a_cell(void **state) {
    (void)state;
    po_values *values = sample_create((sample){.towns = clean});
    po_error error;
    assert_int_equal(po_refuse_cell(po_row(values, "towns", 1), "hub", &error, "%d hubs", 2),
                     PO_BAD_INPUT);
    assert_string_equal(error.message, "t.csv, line 3, column hub: 2 hubs");
    po_values_free(values);
}

static void only_files_of_a_sane_size_are_read_from_disk(void **state) {
    (void)state;
    char path[] = "towns-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, clean, strlen(clean)), strlen(clean));
    sample from_disk = {.settings = SETTINGS({"towns", path})};
    assert_reads_clean(from_disk);

    assert_int_equal(ftruncate(file, ((off_t)PO_MAX_FILE_MIB << 20) + 1), 0);
    assert_refused(from_disk, "is too large: the limit is 16 MiB");
    close(file);
    unlink(path);
    assert_refused(from_disk, "No such file");
    assert_refused((sample){.settings = SETTINGS({"towns", "."})}, ". is a directory");
}

static void cells_never_become_formulas(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Lava", "Lava"},     {"", ""},
        {"=1+1", "'=1+1"},    {"+a", "'+a"},
        {"-a", "'-a"},        {"@a", "'@a"},
        {"'=a", "''=a"},      {"'tis", "'tis"},
        {"a;=b", "\"a;=b\""}, {"=\"a\",b", "\"'=\"\"a\"\",b\""},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        char *cell = po_csv_cell(cases[i][0]);
        assert_string_equal(cell, cases[i][1]);
        free(cell);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_like_a_clean_one),
        cmocka_unit_test(utf16_reads_in_either_byte_order_with_or_without_its_mark),
        cmocka_unit_test(wrong_files_are_refused_with_place_and_cause),
        cmocka_unit_test(only_a_last_row_counts_as_totals),
        cmocka_unit_test(a_game_can_refuse_a_cell),
        cmocka_unit_test(only_files_of_a_sane_size_are_read_from_disk),
        cmocka_unit_test(cells_never_become_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
