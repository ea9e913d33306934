/* What the ranks say to each other, as GVariants. */
#ifndef RUNNER_RANKS_MESSAGES_H
#define RUNNER_RANKS_MESSAGES_H

#include "runner/ranks/link.h"
#include "runner/ranks/ranks.h"

/* A follower answers each assignment with one result, even if the assignment is cancelled. */
typedef enum { PO_HELLO, PO_ASSIGNMENT, PO_RESULT, PO_CANCEL, PO_DISMISSAL } po_tag;

/* A hash of the version and the arguments; threads. */
#define PO_HELLO_TYPE "(ti)"
/* The numbers of the experiment and of its play; seed; threads, or 0; instruction set, or -1;
 * when to compile; the default agent; inputs not sent before; and each piece's task (or nothing,
 * for that of the piece before), first game and count. */
#define PO_ASSIGNMENT_TYPE "(tttiiimsa(ayay)a(vtt))"
/* Whether the follower was told to stop; status; message; seconds; each piece's counts; rows;
 * the compiler's news. */
#define PO_RESULT_TYPE "(biaydaataayv)"

typedef struct {
    po_capacity capacity;
    int usual_threads;
    uint64_t experiment;
    unsigned inputs_sent;
    bool is_busy;
    GArray *pieces; /* of its assignment; empty once that is cancelled */
} po_follower;

struct po_ranks {
    po_link link;
    int threads;
    uint64_t experiments;
    po_follower *followers; /* by rank; only the first rank has them */
};

/* `message` is floating, or NULL for none. */
void po_ranks_send(const po_ranks *ranks, int to, po_tag tag, GVariant *message);
/* Waits for the next message, and fills in its envelope. NULL for a message without content. */
GVariant *po_ranks_receive(const po_ranks *ranks, po_envelope *envelope);
/* Sleeps, a little longer each time until `*naps` is reset to 0. MPI's own waiting would take a
 * core from the games. */
void po_nap(int *naps);

GVariant *po_task_pack(const po_task *task);
typedef po_status po_scenario_source(void *context, const char *label, const po_scenario **scenario,
                                     po_error *error);
/* Fills a new task, which must not outlive `packed`. */
po_status po_task_unpack(po_task *task, GVariant *packed, po_scenario_source *source, void *context,
                         po_error *error);

#endif
