/* Sharing work between threads. */
#ifndef ENGINE_PLAY_THREADS_H
#define ENGINE_PLAY_THREADS_H

#include <playout/status.h>
#include <stdint.h>

enum { PO_MAX_THREADS = 1024 };

/* The cores that affinity and the control group's quota allow. */
int po_allowed_threads(void);

typedef po_status po_piece_of_work(void *context, int thread, uint64_t piece, po_error *error);

/* Does pieces 0 to count - 1, each on whichever thread (0 to threads - 1) is free. A failure stops
 * later pieces, and the one reported is that of the earliest piece. */
po_status po_share_work(int threads, uint64_t count, po_piece_of_work *work, void *context,
                        po_error *error);

#endif
