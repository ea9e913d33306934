#include "cli/cli.h"

#include "analysis/render/display.h"
#include "analysis/render/render.h"
#include "engine/play/scheduler.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, PATIENCE_SECONDS = 2 };
/* Open MPI 5 kills its ranks 250 ms after it passes a signal on, and saving needs its share. */
enum { GRACE_MICROSECONDS = 300000, RANK_GRACE_MICROSECONDS = 110000 };
static const double FIRST_BAR_SECONDS = 0.4, BAR_SECONDS = 0.1, LOG_SECONDS = 10;

static atomic_bool stop, abandon, out_of_grace;
static atomic_int grace;
static bool on_terminal, bar_is_shown;
static double next_progress;
static GPtrArray *notices; /* all that were shown */

/* Once it is interrupted, the mpirun of Open MPI 5 drops all that its ranks print. So a rank that
 * it started on its own host then prints straight to where mpirun would have. */
static struct {
    pid_t id; /* 0 under any other launcher */
    char streams[2][32];
} mpirun;

static void find_mpirun(void) {
    g_autofree char *path = g_strdup_printf("/proc/%d/comm", getppid()), *name = NULL;
    if (!g_file_get_contents(path, &name, NULL, NULL) || !g_str_equal(name, "prterun\n")) return;
    mpirun.id = getppid();
    for (int i = 0; i < 2; i++)
        g_snprintf(mpirun.streams[i], sizeof mpirun.streams[i], "/proc/%d/fd/%d", mpirun.id,
                   STDOUT_FILENO + i);
}

static void print_past_mpirun(void) {
    int saved = errno;
    for (int i = 0; i < 2; i++) {
        /* Opening must not wait for the reader of a pipe, but writing must. */
        int stream = open(mpirun.streams[i], O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
        if (stream < 0) continue;
        if (fcntl(stream, F_SETFL, O_APPEND) == 0) dup2(stream, STDOUT_FILENO + i);
        close(stream);
    }
    errno = saved;
}

/* Work under way gets a moment to end, so that it need not be played again. If the program is still
 * there some seconds later, another Ctrl-C ends it outright, which files survive. */
static void on_signal(int number, siginfo_t *signalled, void *context) {
    (void)context;
    if (number == SIGTERM && mpirun.id && signalled->si_pid == mpirun.id) print_past_mpirun();
    if (number == SIGINT && out_of_grace) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    } else if (number == SIGALRM) {
        out_of_grace = abandon;
        abandon = true;
    } else if (!atomic_exchange(&stop, true)) {
        setitimer(ITIMER_REAL,
                  &(struct itimerval){{.tv_sec = PATIENCE_SECONDS}, {.tv_usec = grace}}, NULL);
    }
}

static void append_amount(GString *line, double amount) {
    static const char *const units[] = {"", "k", "M", "G", "T", "P"};
    int unit = 0;
    for (; amount >= 999.5 && unit < PO_COUNT(units) - 1; unit++) amount /= 1000;
    g_string_append_printf(line, "%.3g%s", amount, units[unit]);
}

static void append_time_left(GString *line, double seconds) {
    if (seconds < 100)
        g_string_append_printf(line, ", %.0f s left", seconds);
    else if (seconds < 6000)
        g_string_append_printf(line, ", %.0f min left", seconds / 60);
    else
        g_string_append_printf(line, ", %.1f h left", seconds / 3600);
}

/* Since this count began, which may be long after the program did. */
static double rate_of_count(const po_progress *progress) {
    static struct {
        char unit[32];
        double began, first, last;
    } count;
    if (progress->done < count.last || !g_str_equal(progress->unit, count.unit)) {
        g_strlcpy(count.unit, progress->unit, sizeof count.unit);
        count.began = po_seconds();
        count.first = progress->done;
    }
    count.last = progress->done;
    return (count.last - count.first) / (po_seconds() - count.began);
}

static void show_progress(const po_progress *progress) {
    const double counted = rate_of_count(progress);
    if (po_seconds() < next_progress) return;
    next_progress = po_seconds() + (on_terminal ? BAR_SECONDS : LOG_SECONDS);
    double rate = progress->rate > 0 ? progress->rate : counted;
    bool bounded = progress->total > 0 && progress->total >= progress->done;
    g_autoptr(GString) line = g_string_new(progress->activity ? progress->activity : "Playing");
    g_string_append_c(line, ' ');
    for (int cell = 0; bounded && on_terminal && cell < BAR_WIDTH; cell++)
        g_string_append(line, cell < BAR_WIDTH * progress->done / progress->total ? "█" : "░");
    if (bounded) g_string_append_printf(line, " %.0f%%, ", 100 * progress->done / progress->total);
    append_amount(line, progress->done);
    g_string_append_printf(line, " %s", progress->unit);
    if (rate > 0) {
        g_string_append(line, " at ");
        append_amount(line, rate);
        g_string_append(line, "/s");
    }
    if (bounded && rate > 0) append_time_left(line, (progress->total - progress->done) / rate);
    /* Wrapping is switched off meanwhile, or a narrow terminal would scroll. */
    fprintf(stderr, on_terminal ? "\r\033[?7l%s\033[K\033[?7h" : "%s\n", line->str);
    bar_is_shown = on_terminal;
}

void clear_progress(void) {
    if (bar_is_shown) fputs("\r\033[K", stderr);
    bar_is_shown = false;
}

/* Messages quote what users wrote, which must stay on its line and not steer the terminal. */
void complain(const char *message) {
    g_autofree char *line = po_printable(message);
    clear_progress();
    fprintf(stderr, "playout: %s\n", line);
}

static void notice(const char *message) {
    complain(message);
    if (!notices) notices = g_ptr_array_new();
    g_ptr_array_add(notices, g_strdup(message));
}

void drop_shown_warnings(po_record *record) {
    if (!notices || !isatty(STDERR_FILENO) || !isatty(STDOUT_FILENO)) return;
    for (unsigned i = record->findings->len; i-- > 0;) {
        g_autofree char *line =
            g_strconcat("warning: ", g_array_index(record->findings, po_finding, i).text, NULL);
        if (g_ptr_array_find_with_equal_func(notices, line, g_str_equal, NULL))
            g_array_remove_index(record->findings, i);
    }
}

po_host *open_terminal(bool quiet, bool is_rank) {
    static po_host host = {NULL, notice, &stop, &abandon};
    host.progress = quiet ? NULL : show_progress;
    on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    grace = is_rank ? RANK_GRACE_MICROSECONDS : GRACE_MICROSECONDS;
    next_progress = po_seconds() + (on_terminal ? FIRST_BAR_SECONDS : LOG_SECONDS);
    if (is_rank) find_mpirun();
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL); /* as nohup leaves it */
    return &host;
}
