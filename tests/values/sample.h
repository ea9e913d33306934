/* A made-up game that declares a parameter of every kind. */
#ifndef TESTS_VALUES_SAMPLE_H
#define TESTS_VALUES_SAMPLE_H

#include "engine/values/values.h"
#include "tests/support/assertions.h"

/* Settings that end with a zeroed one. */
#define SETTINGS(...) ((const po_setting[]){__VA_ARGS__, {0}})

extern const po_parameter sample_game[];

typedef struct {
    const po_parameter *parameters; /* NULL is the sample game */
    const po_values *game;
    const po_setting *settings;
    const char *towns; /* the bytes of t.csv, which then replaces the table of that name */
    size_t towns_size; /* 0 is the length of the string */
} sample;

po_status sample_try(sample wanted, po_values **values, po_error *error);
po_values *sample_create(sample wanted);
void assert_refused(sample wanted, const char *message);
void assert_table(const po_values *values, const char *table, const char *csv);

#endif
