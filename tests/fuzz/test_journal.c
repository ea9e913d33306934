/* Chance seldom hits the few words of a journal that are not zero, so here each gets its turn. */
#include "tests/fuzz/targets.h"
#include "tests/support/assertions.h"
#include "tests/support/journal.h"

static void any_word_may_be_wrong(void **state) {
    (void)state;
    static const uint64_t extremes[] = {INT32_MAX, (uint32_t)INT32_MIN, UINT64_MAX};
    for (int number = 0; sample_result(number); number++) {
        g_autoptr(GArray) journal = whole_journal(sample_result(number));
        g_autoptr(po_record) record = po_record_create("stored", "Stored");
        json_object_update(record->request, sample_result(number)->request);
        g_array_append_vals(record->journal, journal->data, journal->len);
        uint64_t *words = (void *)record->journal->data;
        int refused = 0;
        for (unsigned at = 0; at < journal->len; at++) {
            const uint64_t right = words[at];
            for (int i = 0; right != 0 && i < PO_COUNT(extremes); i++) {
                words[at] = extremes[i];
                refused += !sum_up(record);
            }
            words[at] = right;
        }
        assert_true(refused > 0);
        assert_true(sum_up(record));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_word_may_be_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
