/* The baselines in Python as contenders; serve.py is the other end. */
#include "bench/bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

extern const char bench_serve_py[], bench_with_numpy_py[], bench_with_numba_py[],
    bench_with_numba_exact_py[], bench_with_callback_py[];

struct bench_python {
    const char *library;
    GPid process;
    FILE *requests, *answers;
};

void bench_python_stop(bench_python *python) {
    if (!python) return;
    fclose(python->requests);
    fclose(python->answers);
    waitpid(python->process, NULL, 0);
    g_free(python);
}

/* It runs in the root folder, since Python would import any numpy.py from the user's. */
static bench_python *start(const char *name, const char *library, po_error *error) {
    g_autofree char *program = g_find_program_in_path(name);
    const char *source = strcmp(library, "numpy") == 0         ? bench_with_numpy_py
                         : strcmp(library, "numba") == 0       ? bench_with_numba_py
                         : strcmp(library, "numba-exact") == 0 ? bench_with_numba_exact_py
                                                               : bench_with_callback_py;
    g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
    const char *words[] = {program, "-Bc", bench_serve_py, source, own ? own : "", NULL};
    bench_python made = {library};
    int input = -1, output = -1;
    if (!program ||
        !g_spawn_async_with_pipes("/", (char **)words, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                  NULL, &made.process, &input, &output, NULL, NULL)) {
        po_error_set(error, "%s cannot be run", name);
        return NULL;
    }
    made.requests = fdopen(input, "w");
    made.answers = fdopen(output, "r");
    bench_python *python = g_memdup2(&made, sizeof made);
    char line[256];
    bool answered = fgets(line, sizeof line, python->answers);
    if (answered && strcmp(line, "ready\n") == 0) return python;
    po_error_set(error, "%s", answered ? g_strchomp(line) : "Python ended without an answer");
    bench_python_stop(python);
    return NULL;
}

/* Each Python may lack something else, so both causes are told. */
bench_python *bench_python_start(const char *program, const char *library, po_error *error) {
    static const char SYSTEM[] = "/usr/bin/python3";
    bench_python *python = start(program ? program : "python3", library, error);
    if (python || program) return python;
    po_error second;
    python = start(SYSTEM, library, &second);
    if (!python && strcmp(error->message, second.message) != 0)
        po_error_set(error, "with %s: %s; with python3: %s", SYSTEM, second.message,
                     error->message);
    return python;
}

static po_status play(const bench_contender *self, bench_lap *lap, po_error *error) {
    const bench_python *python = self->state;
    fprintf(python->requests, "%c %" PRIu64 " %" PRIu64 "\n",
            self->question == BENCH_FIGHT_A ? 'A' : 'B', lap->first, lap->games);
    char line[256], *rest = NULL;
    if (fflush(python->requests) != 0 || !fgets(line, sizeof line, python->answers))
        return PO_FAIL(error,
                       "the %s baseline ended without an answer; --baseline can leave it out",
                       python->library);
    lap->wins = g_ascii_strtoull(line, &rest, 10);
    lap->seconds = g_ascii_strtod(rest, NULL);
    return PO_OK;
}

bench_contender bench_python_for(const bench_workload *workload, bench_python *python) {
    if (!python || !bench_is_fight(workload)) return (bench_contender){0};
    return (bench_contender){python->library, play, python};
}
