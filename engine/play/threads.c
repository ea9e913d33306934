#include "engine/play/threads.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* OpenMP follows affinity, but knows nothing of a container's quota. 0 if there is none. */
static long quota_in_cores(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file) return 0;
    char line[64], *rest = line;
    long quota = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0;
    (void)fclose(file);
    long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    return period > 0 ? (quota + period - 1) / period : 0;
}

int po_allowed_threads(void) {
    int threads = omp_get_max_threads();
    long quota = quota_in_cores();
    if (quota > 0 && quota < threads) threads = (int)quota;
    return threads < PO_MAX_THREADS ? threads : PO_MAX_THREADS;
}

po_status po_share_work(int threads, uint64_t count, po_piece_of_work *work, void *context,
                        po_error *error) {
    if ((uint64_t)threads > count) threads = (int)count;
    if (threads <= 1) {
        for (uint64_t piece = 0; piece < count; piece++) PO_TRY(work(context, 0, piece, error));
        return PO_OK;
    }
    _Atomic uint64_t next = 0, end = count;
    po_status status = PO_OK;
#pragma omp parallel num_threads(threads)
    for (uint64_t piece = next++; piece < end; piece = next++) {
        po_error own;
        po_status result = work(context, omp_get_thread_num(), piece, &own);
        if (result == PO_OK) continue;
#pragma omp critical(po_first_failure)
        if (piece < end) {
            end = piece;
            status = result;
            po_error_set(error, "%s", own.message);
        }
    }
    return status;
}
