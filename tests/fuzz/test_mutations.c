/* Each fuzz target on its seeds, and on seeded changes to them. An argument picks other changes. */
#include "tests/fuzz/targets.h"
#include "tests/support/assertions.h"
#include <string.h>

static guint32 first_seed = 1;

static size_t below(GRand *random, size_t bound) {
    return bound > 0 ? (size_t)g_rand_int_range(random, 0, (gint32)bound) : 0;
}

static void mutate(GString *input, GRand *random) {
    static const char *const pieces[] = {
        "(", ")", ",", "=", ":",    "..", "/",     "\"",  "\n",         " ",
        "-", "0", "9", "%", "\xff", "竜", "1e999", "nan", "2147483648", "99999999999999999999"};
    size_t at = below(random, input->len), length = below(random, MIN(input->len - at, 12)) + 1;
    size_t kind = below(random, 8);
    if (input->len == 0 || kind < 3) {
        g_string_insert(input, (gssize)at, pieces[below(random, PO_COUNT(pieces))]);
    } else if (kind < 5) {
        input->str[at] = (char)(input->str[at] ^ 1 << below(random, 8));
    } else if (kind == 5) {
        g_string_erase(input, (gssize)at, (gssize)length);
    } else if (kind == 6) {
        g_string_insert_len(input, (gssize)below(random, input->len), input->str + at,
                            (gssize)length);
    } else {
        g_string_truncate(input, at);
    }
}

static GString *copy_of(GBytes *seed) {
    return g_string_new_len(g_bytes_get_data(seed, NULL), (gssize)g_bytes_get_size(seed));
}

static void keeps_its_properties(void **state) {
    const fuzz_target *target = *state;
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    for (unsigned i = 0; i < seeds->len; i++) {
        g_autoptr(GString) input = copy_of(seeds->pdata[i]);
        if (!target->feed(input->str, input->len)) fail_msg("refused its seed %s", input->str);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(first_seed);
    int refused = 0;
    for (int trial = 0; trial < target->trials; trial++) {
        g_autoptr(GString) input = copy_of(seeds->pdata[below(random, seeds->len)]);
        for (size_t left = below(random, 3) + 1; left > 0; left--) mutate(input, random);
        refused += !target->feed(input->str, input->len);
    }
    assert_true(refused > target->trials / 4);
}

int main(int argc, char **argv) {
    if (argc > 1) first_seed = (guint32)g_ascii_strtoull(argv[1], NULL, 10);
    int failures = 0;
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        const struct CMUnitTest tests[] = {
            {(*target)->name, keeps_its_properties, .initial_state = (void *)*target}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
