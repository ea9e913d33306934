#include "scripting/compile/toolchain.h"

#include "engine/process.h"
#include <sys/utsname.h>

/* Lists are short, so vectors and calls of memcpy would only slow their loops. Contraction would
 * round reals differently from the interpreter. */
#define FLAGS                                                                        \
    "-O2 -w -pipe -fPIC -shared -nostdlib -fno-tree-vectorize -fno-stack-protector " \
    "-fno-builtin -ffp-contract=off"

static const char *compiler_words(void) {
    const char *words = g_getenv("CC");
    return words && *words ? words : "cc";
}

char *po_toolchain_key(const char *text) {
    struct utsname system = {0};
    uname(&system);
    g_autofree char *all =
        g_strjoin("\n", system.machine, compiler_words(), FLAGS, text, (char *)NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static po_status compile_in(const char *folder, const char *text, const atomic_bool *stop,
                            GBytes **object, po_error *error) {
    g_auto(GStrv) compiler = NULL, flags = g_strsplit(FLAGS, " ", -1);
    if (!g_shell_parse_argv(compiler_words(), NULL, &compiler, NULL))
        return PO_FAIL(error, "cannot read CC, which is '%s'", compiler_words());
    g_autofree char *program = g_find_program_in_path(compiler[0]);
    if (!program)
        return PO_FAIL(error, "cannot run %s: install a C compiler, or name one in CC",
                       compiler[0]);
    g_autofree char *output = g_build_filename(folder, "script.so", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)compiler);
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add_many(words, "-o", output, "-x", "c", "-", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    PO_TRY(po_process_run(&(po_process){compiler[0], (const char *const *)arguments, text,
                                        .stop = stop, .scratch = folder},
                          error));
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(output, &bytes, &size, NULL))
        return PO_FAIL(error, "%s made no code", compiler[0]);
    *object = g_bytes_new_take(bytes, size);
    return PO_OK;
}

po_status po_toolchain_compile(const char *text, const atomic_bool *stop, GBytes **object,
                               po_error *error) {
    g_autofree char *folder = g_dir_make_tmp("playout-XXXXXX", NULL);
    if (!folder) return PO_FAIL(error, "cannot make a folder in %s", g_get_tmp_dir());
    po_status status = compile_in(folder, text, stop, object, error);
    po_remove_scratch(folder);
    return status;
}
