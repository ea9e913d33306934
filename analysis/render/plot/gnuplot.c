/* gnuplot reads and writes files in memory: they need no folder and, unlike pipes, never block. */
#include "analysis/render/plot/drawing.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

static const char *program_name(void) {
    const char *chosen = g_getenv("PLAYOUT_GNUPLOT");
    return chosen && *chosen ? chosen : "gnuplot";
}

po_status po_gnuplot_find(po_error *error) {
    g_autofree char *path = g_find_program_in_path(program_name());
    if (path) return PO_OK;
    if (strcmp(program_name(), "gnuplot") != 0)
        return PO_FAIL(error,
                       "plots need gnuplot, but PLAYOUT_GNUPLOT names %s, which cannot be run",
                       program_name());
    return PO_FAIL(error,
                   "plots need gnuplot; on Debian or Ubuntu, install the package gnuplot-nox");
}

static void read_back(int descriptor, GString *into) {
    char block[16384];
    ssize_t count = 0;
    for (off_t at = 0; (count = pread(descriptor, block, sizeof block, at)) > 0; at += count)
        g_string_append_len(into, block, count);
}

/* Returns 0 or an errno. */
static int spawn_and_wait(const int *streams, int *outcome) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    /* -d skips start-up files. A script that is named, not piped, stops at its first error. */
    char *arguments[] = {(char *)program_name(), "-d", "/dev/stdin", NULL};
    pid_t child = 0;
    int cause = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (cause == 0 && waitpid(child, outcome, 0) < 0)
        if (errno != EINTR) cause = errno;
    return cause;
}

static po_status fail_with_last_line(int complaints, int outcome, po_error *error) {
    if (WIFSIGNALED(outcome))
        return PO_FAIL(error, "gnuplot failed: %s", g_strsignal(WTERMSIG(outcome)));
    g_autoptr(GString) said = g_string_new(NULL);
    read_back(complaints, said);
    char *last_line = strrchr(g_strchomp(said->str), '\n');
    g_autofree char *reason = po_printable(last_line ? last_line : said->str);
    if (*g_strstrip(reason)) return PO_FAIL(error, "gnuplot failed: %s", reason);
    return PO_FAIL(error, "gnuplot failed with status %d", WEXITSTATUS(outcome));
}

static po_status run_on(const int *streams, const char *script, GString *output, po_error *error) {
    size_t length = strlen(script);
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0)
        return PO_FAIL(error, "cannot run gnuplot: %s", g_strerror(errno));
    ssize_t written = pwrite(streams[0], script, length, 0);
    if (written != (ssize_t)length)
        return PO_FAIL(error, "cannot run gnuplot: %s", g_strerror(written < 0 ? errno : EFBIG));
    int outcome = 0;
    int cause = spawn_and_wait(streams, &outcome);
    if (cause != 0) return PO_FAIL(error, "cannot run %s: %s", program_name(), g_strerror(cause));
    if (outcome != 0) return fail_with_last_line(streams[2], outcome, error);
    read_back(streams[1], output);
    return PO_OK;
}

po_status po_gnuplot_run(const char *script, GString *output, po_error *error) {
    PO_TRY(po_gnuplot_find(error));
    int streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
    po_status status = run_on(streams, script, output, error);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0) close(streams[i]);
    return status;
}
