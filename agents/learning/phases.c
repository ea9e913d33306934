#include "agents/learning/phases.h"

#include "engine/play/threads.h"
#include <pthread.h>

typedef struct {
    po_phased_job *const *jobs;
    int count, unfinished;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    po_status status;
    po_error *error;
} workshop;

static void begin_phase(workshop *shop, po_phased_job *job) {
    job->tasks = job->advance(job);
    job->claimed = job->finished = 0;
    shop->unfinished -= job->tasks == 0;
    pthread_cond_broadcast(&shop->has_work);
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
    pthread_mutex_lock(&shop->lock);
    while (shop->unfinished > 0 && shop->status == PO_OK) {
        po_phased_job *job = find_work(shop, thread);
        if (!job) {
            pthread_cond_wait(&shop->has_work, &shop->lock);
            continue;
        }
        const int task = job->claimed++;
        pthread_mutex_unlock(&shop->lock);
        const po_status status = job->work(job, task, thread, &error);
        pthread_mutex_lock(&shop->lock);
        if (status != PO_OK && shop->status == PO_OK) {
            shop->status = status;
            *shop->error = error;
            pthread_cond_broadcast(&shop->has_work);
        }
        if (shop->status == PO_OK && ++job->finished == job->tasks) begin_phase(shop, job);
    }
    pthread_mutex_unlock(&shop->lock);
}

po_status po_run_phases(po_phased_job *const *jobs, int count, int threads, po_error *error) {
    workshop shop = {jobs, count, count, .error = error};
    pthread_mutex_init(&shop.lock, NULL);
    pthread_cond_init(&shop.has_work, NULL);
    for (int i = 0; i < count; i++) begin_phase(&shop, jobs[i]);
    po_threads_run(threads, take_tasks, &shop);
    pthread_cond_destroy(&shop.has_work);
    pthread_mutex_destroy(&shop.lock);
    return shop.status;
}
