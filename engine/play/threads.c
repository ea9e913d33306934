#include "engine/play/threads.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Empty if there is no such file. */
static char *text_of(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* A group without a quota has "max" in version 2, and -1 in version 1. */
static int quota_of_group(const char *folder, bool is_version_2) {
    g_autofree char *first = text_of(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us");
    char *rest = NULL;
    long quota = strtol(first, &rest, 10);
    if (quota <= 0) return INT_MAX;
    g_autofree char *second = is_version_2 ? g_strdup(rest) : text_of(folder, "cpu.cfs_period_us");
    long period = strtol(second, NULL, 10);
    return period > 0 ? (int)MIN((quota - 1) / period + 1, INT_MAX) : INT_MAX;
}

/* Goes up to the top, which in a container is its own group whatever the path says. */
static int quota_along(const char *root, char *group, bool is_version_2) {
    int cores = INT_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *folder =
            g_build_filename(root, "sys/fs/cgroup", is_version_2 ? "" : "cpu", group, NULL);
        int quota = quota_of_group(folder, is_version_2);
        cores = MIN(cores, quota);
    }
    return cores;
}

int po_quota_in_cores(const char *root) {
    g_autofree char *listed = text_of(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(listed, "\n", -1);
    int cores = INT_MAX;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers and group */
        if (g_strv_length(fields) < 3) continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        bool is_version_2 = !*controllers;
        if (!is_version_2 && !g_strv_contains((const char *const *)controllers, "cpu")) continue;
        int quota = quota_along(root, fields[2], is_version_2);
        cores = MIN(cores, quota);
    }
    return cores;
}

/* Batch systems and nproc give OMP_NUM_THREADS this meaning, with or without OpenMP. */
static long offered_cores(void) {
    const char *chosen = g_getenv("OMP_NUM_THREADS");
    long count = chosen ? strtol(chosen, NULL, 10) : 0;
    if (count > 0) return count;
    cpu_set_t sets[8]; /* Linux has at most 8,192 cores */
    return sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets) : 1;
}

int po_allowed_threads(void) {
    long offered = offered_cores(), quota = po_quota_in_cores("/");
    return (int)MIN(MIN(offered, quota), PO_MAX_THREADS);
}

typedef struct {
    void (*work)(void *data, int thread); /* NULL once the thread is dismissed */
    void *data;
    int number;
    locale_t locale; /* the caller's; see engine/c_locale.h */
    sem_t may_begin;
    pthread_t id;
} thread;

static void *wait_and_work(void *data) {
    thread *self = data;
    uselocale(self->locale);
    TEMP_FAILURE_RETRY(sem_wait(&self->may_begin));
    if (self->work) self->work(self->data, self->number);
    return NULL;
}

static bool start(thread *other) {
    sem_init(&other->may_begin, 0, 0);
    return pthread_create(&other->id, NULL, wait_and_work, other) == 0;
}

void po_threads_run(int count, void (*work)(void *data, int thread), void *data) {
    thread *others = g_new(thread, (size_t)count - 1);
    int started = 0;
    for (; started < count - 1; started++) {
        others[started] = (thread){work, data, started + 1, uselocale(NULL)};
        if (!start(&others[started])) break;
    }
    /* If their stacks have used up the memory, the work would find none. So most make room. */
    const int kept = started < count - 1 ? started / 4 : started;
    for (int i = kept; i < started; i++) {
        others[i].work = NULL;
        sem_post(&others[i].may_begin);
        pthread_join(others[i].id, NULL);
    }
    for (int i = 0; i < kept; i++) sem_post(&others[i].may_begin);
    work(data, 0);
    for (int i = 0; i < kept; i++) pthread_join(others[i].id, NULL);
    g_free(others);
}
