/* The files that one command writes or removes. None may be another of them, or an input, however
 * the paths are spelled. Add them all, spare the inputs, and then claim them. */
#ifndef RUNNER_REQUEST_OUTPUTS_H
#define RUNNER_REQUEST_OUTPUTS_H

#include "runner/request/request.h"

typedef struct {
    GArray *files;
    po_error clash; /* if it has a message, one of them is an input, and none may be written */
} po_outputs;

typedef enum {
    PO_OUTPUT_NEW,       /* refused if it exists */
    PO_OUTPUT_REPLACED,  /* as with --force */
    PO_OUTPUT_CONTINUED, /* replaced, and the caller has locked it already */
    PO_OUTPUT_BESIDE,    /* serves another, and is checked when it is needed */
} po_output_kind;

po_outputs *po_outputs_new(void);
/* Lets other programs write the files again. */
void po_outputs_free(po_outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_outputs, po_outputs_free)

/* What --force makes of an output. */
po_output_kind po_output_kind_of(const po_request *request);

/* `role` names it in messages, as "--out". */
po_status po_outputs_add(po_outputs *outputs, const char *role, const char *path,
                         po_output_kind kind, po_error *error);

/* Refuses an input that is one of the outputs, and keeps that in `clash`. */
po_status po_outputs_spare(po_outputs *outputs, const char *input, po_error *error);
/* The same for the files that a request names or came from, and the one that it prints to. */
po_status po_outputs_spare_request(po_outputs *outputs, const po_request *request, po_error *error);
/* The same for the tables, scripts and plug-ins that a result has copies of. */
po_status po_outputs_spare_originals(po_outputs *outputs, const po_record *record, po_error *error);

/* Locks each file against other writers, and refuses one that cannot be written. */
po_status po_outputs_claim(po_outputs *outputs, po_error *error);

#endif
