/* The program reads and writes files in memory: they need no folder and, unlike pipes, never block.
 */
#include "engine/process.h"

#include "engine/text.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, GLANCE_MICROSECONDS = 2000 };

typedef struct {
    int cause;  /* an errno, or 0 if the program ran */
    int status; /* from waitpid */
} ending;

/* All that the forked child needs. It has all signals blocked, and allocates nothing. */
typedef struct {
    const po_process *process;
    char **environment;
    posix_spawn_file_actions_t actions;
    sigset_t mask;
    pid_t caller;
    atomic_bool stop;
    ending end;
} errand;

void po_remove_scratch(const char *folder) {
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    _Alignas(struct dirent64) char block[4096];
    for (ssize_t size = 0; (size = getdents64(descriptor, block, sizeof block)) > 0;)
        for (char *at = block; at < block + size; at += ((struct dirent64 *)at)->d_reclen)
            unlinkat(descriptor, at + offsetof(struct dirent64, d_name), 0);
    close(descriptor);
    rmdir(folder);
}

/* Returns once the program has ended, or it and its group have been killed. */
static void supervise(errand *e, pid_t program) {
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGCHLD);
    while (!e->stop && getppid() == e->caller) {
        if (waitpid(program, &e->end.status, WNOHANG) != 0) return;
        sigtimedwait(&endings, NULL, &(struct timespec){0, GLANCE_MICROSECONDS * 1000L});
    }
    kill(-program, SIGKILL);
    while (waitpid(-program, NULL, 0) > 0) continue;
    po_remove_scratch(e->process->scratch);
    e->end.cause = ECANCELED;
}

static void spawn_and_wait(errand *e) {
    const bool in_background = e->process->stop;
    char *const *arguments = (char *const *)e->process->arguments;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (in_background) prctl(PR_SET_CHILD_SUBREAPER, 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &e->mask);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (in_background ? POSIX_SPAWN_SETPGROUP : 0));
    pid_t program = 0;
    int cause =
        posix_spawnp(&program, arguments[0], &e->actions, &attributes, arguments, e->environment);
    e->end = (ending){cause, SIGKILL}; /* in case this process is killed too */
    if (cause == 0 && in_background)
        supervise(e, program);
    else if (cause == 0 && waitpid(program, &e->end.status, 0) < 0)
        e->end.cause = errno;
}

/* Even where waitpid finds no status, this returns only once the child has ended. */
static void await_child(errand *e, pid_t child) {
    const atomic_bool *stop = e->process->stop;
    while (TEMP_FAILURE_RETRY(waitpid(child, NULL, stop && !e->stop ? WNOHANG : 0)) == 0) {
        g_usleep(GLANCE_MICROSECONDS);
        e->stop = stop && *stop;
    }
}

/* The caller's handling of SIGCHLD may discard the status of any child. So a child with its own
 * handling starts the program, and passes the status on in shared memory. */
static ending run_through_child(const po_process *process, const int *streams) {
    errand *e = mmap(NULL, sizeof *e, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (e == MAP_FAILED) return (ending){errno};
    g_auto(GStrv) environment = g_get_environ();
    if (process->scratch)
        environment = g_environ_setenv(environment, "TMPDIR", process->scratch, true);
    *e = (errand){process, environment, .caller = getpid(), .end = {ECANCELED}};
    posix_spawn_file_actions_init(&e->actions);
    for (int i = 0; i < STREAMS; i++) posix_spawn_file_actions_adddup2(&e->actions, streams[i], i);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &e->mask);
    pid_t child = fork();
    if (child == 0) {
        spawn_and_wait(e);
        _exit(0);
    }
    if (child < 0) e->end.cause = errno;
    pthread_sigmask(SIG_SETMASK, &e->mask, NULL);
    if (child > 0) await_child(e, child);
    posix_spawn_file_actions_destroy(&e->actions);
    ending end = e->end;
    munmap(e, sizeof *e);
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
    return run_through_child(process, streams);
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
