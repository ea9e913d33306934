/* How every function reports failure. The library never prints, exits or aborts on bad input. */
#ifndef PLAYOUT_STATUS_H
#define PLAYOUT_STATUS_H

#define PO_API __attribute__((visibility("default")))
#define PO_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define PO_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum {
    PO_OK,
    PO_FAILED,    /* while running: an illegal move, an overflow, no memory, a full disk */
    PO_BAD_INPUT, /* the request itself is wrong */
} po_status;

/* One line of UTF-8 that names the cause, without a final stop. */
typedef struct {
    char message[1024];
} po_error;

/* Writes the message. It may quote `error->message`, to put a context before it. */
PO_API void po_error_set(po_error *error, const char *format, ...) PO_PRINTF(2, 3);

#define PO_REFUSE(error, ...) (po_error_set(error, __VA_ARGS__), (po_status)PO_BAD_INPUT)
#define PO_FAIL(error, ...) (po_error_set(error, __VA_ARGS__), (po_status)PO_FAILED)

/* Returns from the caller if `call` fails. */
#define PO_TRY(call)                            \
    do {                                        \
        po_status po_tried = (call);            \
        if (po_tried != PO_OK) return po_tried; \
    } while (0)

#endif
