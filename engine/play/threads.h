/* How many threads to use, and running them. */
#ifndef ENGINE_PLAY_THREADS_H
#define ENGINE_PLAY_THREADS_H

enum { PO_MAX_THREADS = 1024 };

/* The cores that affinity, or else OMP_NUM_THREADS, and the control groups' quotas allow. */
int po_allowed_threads(void);

/* The tightest CPU quota of this process's control groups and their parents, rounded up to cores,
 * or INT_MAX if there is none. `root` is the folder that holds proc and sys. */
int po_quota_in_cores(const char *root);

/* Calls `work` on `count` threads at once, numbered from 0, which is the caller's. If the system
 * refuses some, only the lower numbers are called. No thread outlives the call. */
void po_threads_run(int count, void (*work)(void *data, int thread), void *data);

#endif
