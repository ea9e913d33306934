/* libFuzzer's entry points. FUZZ_TARGET names the target, and FUZZ_CORPUS a folder for its seeds.
 * Without a target, the program lists them. */
#include "tests/fuzz/targets.h"
#include <stdio.h>
#include <string.h>

static const fuzz_target *target;

static void write_seeds(const char *folder) {
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    for (unsigned i = 0; folder && i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", folder, i);
        g_assert_true(g_file_set_contents(path, g_bytes_get_data(seeds->pdata[i], NULL),
                                          (gssize)g_bytes_get_size(seeds->pdata[i]), NULL));
    }
}

/* NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own */
PO_API int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    const char *name = g_getenv("FUZZ_TARGET");
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        if (!name) puts((*each)->name);
        if (g_strcmp0(name, (*each)->name) == 0) target = *each;
    }
    if (name && !target) fprintf(stderr, "there is no target '%s'\n", name);
    if (!target) exit(name != NULL);
    write_seeds(g_getenv("FUZZ_CORPUS"));
    return 0;
}

PO_API int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autofree char *input = g_malloc0(size + 1);
    memcpy(input, bytes, size);
    target->feed(input, size);
    return 0;
}
/* NOLINTEND(readability-identifier-naming,readability-non-const-parameter) */
