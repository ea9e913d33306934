/* One entry point for each parser. libFuzzer drives them in tools/fuzz, and seeded mutation in the
 * tests. Each aborts if a property is broken, and touches no file but a scratch file of its own. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "cli/cli.h"
#include "runner/experiment.h"

typedef struct {
    const char *name;
    /* A NUL follows the input. Returns whether it was accepted. */
    bool (*feed)(const char *input, size_t size);
    /* Adds valid inputs, as GBytes. */
    void (*sow)(GPtrArray *seeds);
    int trials; /* in the tests */
} fuzz_target;

extern const fuzz_target fuzz_arguments, fuzz_agents, fuzz_quantities, fuzz_tables, fuzz_studies,
    fuzz_requests, fuzz_journals, fuzz_descriptions, fuzz_files, fuzz_rows, fuzz_dice,
    fuzz_policies;
/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];

GPtrArray *fuzz_seeds(const fuzz_target *target);

/* For the targets. */

/* A refusal must have a message. */
bool accepted(po_status status, const po_error *error);
/* A plug-in is code, which no input should get to choose. */
bool may_name_plug_in(const char *input, size_t size);
void sow_text(GPtrArray *seeds, const char *text);
/* The path of a file with this content, which lasts until the next call. */
const char *scratch_file(const char *content, size_t size);

/* Valid command lines, at least one for each experiment; NULL ends them. */
extern const char *const sample_commands[];
po_request *request_of(const char *line);
/* Small results of several kinds, which last; NULL past the last. */
const po_record *sample_result(int number);
/* Repeats an experiment from the record alone, playing nothing, and renders the result. */
bool sum_up(const po_record *stored);
void render(const po_record *record);

#endif
