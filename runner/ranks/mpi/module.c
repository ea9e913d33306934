#include "runner/ranks/link.h"

#include <mpi.h>
#include <stddef.h>

static void send_bytes(int to, int tag, const void *bytes, int size) {
    MPI_Send(bytes, size, MPI_BYTE, to, tag, MPI_COMM_WORLD);
}

static bool peek(po_envelope *envelope) {
    int found = 0;
    MPI_Status status;
    /* Open MPI takes messages in only after it has looked for one. */
    for (int look = 0; look < 2 && !found; look++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    if (!found) return false;
    *envelope = (po_envelope){status.MPI_SOURCE, status.MPI_TAG};
    MPI_Get_count(&status, MPI_BYTE, &envelope->size);
    return true;
}

static void receive_bytes(const po_envelope *envelope, void *bytes) {
    MPI_Recv(bytes, envelope->size, MPI_BYTE, envelope->from, envelope->tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}

static void leave(void) {
    MPI_Finalize();
}

void po_link_open_1(po_link *link) {
    *link = (po_link){.send = send_bytes, .peek = peek, .receive = receive_bytes, .leave = leave};
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &link->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link->size);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &link->on_this_host);
    MPI_Comm_free(&host);
}
