#include "engine/play/scheduler.h"
#include "runner/ranks/messages.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#define MODULE "playout-mpi.so"
#define ADVICE "to run independent copies instead, set PLAYOUT_MPI=off"

typedef struct {
    uint64_t rank, size;
    bool has_pmix; /* without which starting Open MPI would abort */
} launch;

static uint64_t number_in(const char *variable) {
    const char *text = g_getenv(variable);
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

/* After srun --pty, what the user types runs in one task alone. A later srun inherits the variable,
 * but its tasks have no terminal. */
static bool is_in_interactive_task(void) {
    int terminal = g_getenv("SLURM_PTY_PORT") ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
    if (terminal >= 0) close(terminal);
    return terminal >= 0;
}

/* A batch script has Slurm's other variables too, but only srun's tasks have a step. A task that is
 * a shell passes them on to all that it runs, which is a rank only if the step is set up for MPI.
 */
static launch find_launch(void) {
    const launch alone = {0, 1};
    if (g_getenv("OMPI_COMM_WORLD_SIZE"))
        return (launch){number_in("OMPI_COMM_WORLD_RANK"), number_in("OMPI_COMM_WORLD_SIZE"), true};
    const bool is_task = number_in("SLURM_TASK_PID") == (uint64_t)getpid();
    const bool has_pmix = g_getenv("PMIX_RANK") != NULL;
    if (!is_task && is_in_interactive_task()) return alone;
    if (g_getenv("PMI_SIZE"))
        return (launch){number_in("PMI_RANK"), number_in("PMI_SIZE"), has_pmix};
    if (!is_task && !has_pmix) return alone;
    return (launch){number_in("SLURM_PROCID"), number_in("SLURM_STEP_NUM_TASKS"), has_pmix};
}

static po_status open_link(po_link *link, po_error *error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    static const char *const places[] = {".", PLAYOUT_MODULES_FROM_PROGRAM};
    for (int i = 0; i < PO_COUNT(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], MODULE, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) continue;
        /* Open MPI's own components need its symbols. */
        void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
        po_link_opener *opener = module ? (po_link_opener *)dlsym(module, "po_link_open_1") : NULL;
        if (!opener) return PO_FAIL(error, "cannot load MPI: %s", dlerror());
        opener(link);
        return PO_OK;
    }
    return PO_REFUSE(error, "this playout was built without MPI (there is no " MODULE "); install "
                            "Open MPI and build it again or, " ADVICE);
}

static uint64_t fingerprint_of(const char *const *words) {
    uint64_t digest = po_digest_text(0, PLAYOUT_VERSION);
    for (; *words; words++) digest = po_digest_text(digest, *words);
    return digest;
}

static po_status meet_followers(po_ranks *ranks, uint64_t fingerprint, po_error *error) {
    ranks->followers = g_new0(po_follower, (size_t)ranks->link.size);
    int odd_rank = 0;
    for (int met = 1; met < ranks->link.size; met++) {
        po_envelope envelope;
        g_autoptr(GVariant) hello = po_ranks_receive(ranks, &envelope);
        po_follower *follower = &ranks->followers[envelope.from];
        guint64 theirs = 0;
        g_variant_get(hello, PO_HELLO_TYPE, &theirs, &follower->usual_threads);
        follower->pieces = g_array_new(false, false, sizeof(po_piece));
        if (theirs != fingerprint) odd_rank = envelope.from;
    }
    if (odd_rank == 0) return PO_OK;
    return PO_REFUSE(error, "rank %d has other arguments or another version than rank 0; " ADVICE,
                     odd_rank);
}

static po_status join(launch started, const char *const *words, po_ranks **ranks, po_error *error) {
    po_link link = {0};
    if (started.has_pmix) PO_TRY(open_link(&link, error));
    if ((uint64_t)link.size != started.size) {
        if (link.leave) link.leave();
        return PO_REFUSE(error, "the ranks cannot find each other: start them with Open MPI's "
                                "mpirun or with srun --mpi=pmix or, " ADVICE);
    }
    int share = MAX((int)sysconf(_SC_NPROCESSORS_ONLN) / link.on_this_host, 1);
    *ranks = g_memdup2(&(po_ranks){link, MIN(po_allowed_threads(), share)}, sizeof(po_ranks));
    if (link.rank == 0) return meet_followers(*ranks, fingerprint_of(words), error);
    po_ranks_send(*ranks, 0, PO_HELLO,
                  g_variant_new(PO_HELLO_TYPE, fingerprint_of(words), (*ranks)->threads));
    return PO_OK;
}

po_status po_ranks_join(const char *const *words, po_ranks **ranks, po_error *error) {
    launch started = find_launch();
    *ranks = NULL;
    if (started.size < 2 || g_strcmp0(g_getenv("PLAYOUT_MPI"), "off") == 0) return PO_OK;
    po_status status = join(started, words, ranks, error);
    if (status != PO_OK && started.rank > 0) error->message[0] = '\0';
    return status;
}

static void dismiss_followers(po_ranks *ranks) {
    int busy = 0;
    for (int rank = 1; rank < ranks->link.size; rank++) {
        po_ranks_send(ranks, rank, PO_DISMISSAL, NULL);
        busy += ranks->followers[rank].is_busy;
        g_array_unref(ranks->followers[rank].pieces);
    }
    for (po_envelope envelope; busy > 0; busy--) {
        g_variant_unref(po_ranks_receive(ranks, &envelope));
    }
}

void po_ranks_leave(po_ranks *ranks) {
    if (!ranks) return;
    if (ranks->followers) dismiss_followers(ranks);
    ranks->link.leave();
    g_free(ranks->followers);
    g_free(ranks);
}

bool po_ranks_is_follower(const po_ranks *ranks) {
    return ranks && ranks->link.rank > 0;
}

int po_ranks_count(const po_ranks *ranks) {
    return ranks ? ranks->link.size : 1;
}

int po_ranks_own_threads(const po_ranks *ranks) {
    return ranks ? ranks->threads : po_allowed_threads();
}
