/* All that playout asks of MPI. A module provides it, so that the program itself links no MPI. */
#ifndef RUNNER_RANKS_LINK_H
#define RUNNER_RANKS_LINK_H

#include <playout/status.h>
#include <stdbool.h>

typedef struct {
    int from, tag, size;
} po_envelope;

/* For one thread at a time. MPI's own errors end all ranks. */
typedef struct {
    int rank, size, on_this_host;
    void (*send)(int to, int tag, const void *bytes, int size);
    /* Whether a message is waiting. It does not block. */
    bool (*peek)(po_envelope *envelope);
    void (*receive)(const po_envelope *envelope, void *bytes);
    void (*leave)(void);
} po_link;

/* The module's only symbol. */
typedef void po_link_opener(po_link *link);
PO_API po_link_opener po_link_open_1;

#endif
