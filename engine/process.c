/* The program reads and writes files in memory: they need no folder and, unlike pipes, never block.
 */
#include "engine/process.h"

#include "engine/text.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

typedef struct {
    int cause;  /* an errno, or 0 if the program ran */
    int status; /* from waitpid */
} ending;

/* In a forked child with all signals blocked, so it allocates nothing. */
static ending spawn_and_wait(char *const *arguments, const posix_spawn_file_actions_t *actions,
                             const sigset_t *mask) {
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t program = 0;
    ending end = {posix_spawnp(&program, arguments[0], actions, &attributes, arguments, environ)};
    if (end.cause == 0 && waitpid(program, &end.status, 0) < 0) end.cause = errno;
    return end;
}

/* The caller's handling of SIGCHLD may discard the status of any child. So a child with its own
 * handling starts the program, and passes the status on in shared memory. */
static ending run_through_child(char *const *arguments, const int *streams) {
    ending *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return (ending){errno};
    *shared = (ending){ECANCELED};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pid_t child = fork();
    if (child == 0) {
        *shared = spawn_and_wait(arguments, &actions, &mask);
        _exit(0);
    }
    if (child < 0) shared->cause = errno;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    /* Even where it finds no status, this returns only once the child has ended. */
    if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    posix_spawn_file_actions_destroy(&actions);
    ending end = *shared;
    munmap(shared, sizeof *shared);
    return end;
}

static void read_back(int descriptor, GString *into) {
    char block[16384];
    ssize_t count = 0;
    for (off_t at = 0; (count = pread(descriptor, block, sizeof block, at)) > 0; at += count)
        g_string_append_len(into, block, count);
}

static po_status fail_with_last_line(const char *name, int complaints, int status,
                                     po_error *error) {
    if (WIFSIGNALED(status))
        return PO_FAIL(error, "%s failed: %s", name, g_strsignal(WTERMSIG(status)));
    g_autoptr(GString) said = g_string_new(NULL);
    read_back(complaints, said);
    char *last_line = strrchr(g_strchomp(said->str), '\n');
    g_autofree char *reason = po_printable(last_line ? last_line : said->str);
    if (*g_strstrip(reason)) return PO_FAIL(error, "%s failed: %s", name, reason);
    return PO_FAIL(error, "%s failed with status %d", name, WEXITSTATUS(status));
}

static ending feed_and_run(const po_process *process, const int *streams) {
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0) return (ending){errno};
    const char *input = process->input ? process->input : "";
    ssize_t written = pwrite(streams[0], input, strlen(input), 0);
    if (written != (ssize_t)strlen(input)) return (ending){written < 0 ? errno : EFBIG};
    return run_through_child((char *const *)process->arguments, streams);
}

static po_status run_on(const po_process *process, const int *streams, po_error *error) {
    ending end = feed_and_run(process, streams);
    if (end.cause != 0)
        return PO_FAIL(error, "cannot run %s: %s", process->arguments[0], g_strerror(end.cause));
    if (process->output) read_back(streams[1], process->output);
    if (process->complaints) read_back(streams[2], process->complaints);
    if (end.status == 0) return PO_OK;
    return fail_with_last_line(process->name, streams[2], end.status, error);
}

po_status po_process_run(const po_process *process, po_error *error) {
    int streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) streams[i] = memfd_create("playout", MFD_CLOEXEC);
    po_status status = run_on(process, streams, error);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0) close(streams[i]);
    return status;
}
