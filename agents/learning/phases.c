#include "agents/learning/phases.h"

#include "engine/play/threads.h"
#include <glib.h>

typedef struct {
    po_phased_job *const *jobs;
    int count, unfinished;
    GMutex lock;
    GCond has_work;
    po_status status;
    po_error *error;
} workshop;

static void begin_phase(workshop *shop, po_phased_job *job) {
    job->tasks = job->advance(job);
    job->claimed = job->finished = 0;
    shop->unfinished -= job->tasks == 0;
    g_cond_broadcast(&shop->has_work);
}

static po_phased_job *find_work(const workshop *shop, int own) {
    for (int i = 0; i < shop->count; i++) {
        po_phased_job *job = shop->jobs[(own + i) % shop->count];
        if (job->claimed < job->tasks) return job;
    }
    return NULL;
}

static void take_tasks(void *data, int thread) {
    workshop *shop = data;
    po_error error;
    g_mutex_lock(&shop->lock);
    while (shop->unfinished > 0 && shop->status == PO_OK) {
        po_phased_job *job = find_work(shop, thread);
        if (!job) {
            g_cond_wait(&shop->has_work, &shop->lock);
            continue;
        }
        const int task = job->claimed++;
        g_mutex_unlock(&shop->lock);
        const po_status status = job->work(job, task, thread, &error);
        g_mutex_lock(&shop->lock);
        if (status != PO_OK && shop->status == PO_OK) {
            shop->status = status;
            *shop->error = error;
            g_cond_broadcast(&shop->has_work);
        }
        if (shop->status == PO_OK && ++job->finished == job->tasks) begin_phase(shop, job);
    }
    g_mutex_unlock(&shop->lock);
}

po_status po_run_phases(po_phased_job *const *jobs, int count, int threads, po_error *error) {
    workshop shop = {jobs, count, count, .error = error};
    g_mutex_init(&shop.lock);
    g_cond_init(&shop.has_work);
    for (int i = 0; i < count; i++) begin_phase(&shop, jobs[i]);
    po_threads_run(threads, take_tasks, &shop);
    g_cond_clear(&shop.has_work);
    g_mutex_clear(&shop.lock);
    return shop.status;
}
