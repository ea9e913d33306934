/* Records to render and store, and a folder to do it in. */
#ifndef TESTS_ANALYSIS_SAMPLES_H
#define TESTS_ANALYSIS_SAMPLES_H

#include "analysis/record.h"
#include "tests/support/assertions.h"

/* Something of everything, and a figure of each kind, in the order of the kinds. Its sheet "grid"
 * has a row for each of `names` times `series`, whose labels begin with `prefix`. */
po_record *sample_record(int names, int series, const char *prefix);

const po_figure *figure_of(const po_record *record, po_figure_kind kind);

/* cmocka fixtures: the test runs in an empty folder of its own. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define SCRATCH_TEST(test) \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

int count_files(const char *folder);
GBytes *read_file(const char *path);
int count_in(const char *text, const char *part);

#endif
