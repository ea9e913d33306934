/* The forms that a value may take in a study, and how a flag would spell each. */
#ifndef RUNNER_STUDY_FORMS_H
#define RUNNER_STUDY_FORMS_H

#include "engine/scenario.h"
#include "runner/request/request.h"
#include "runner/study/document.h"

typedef struct {
    const char *folder;
    const po_game *game; /* NULL if it cannot be loaded, which the experiment will report */
    po_request *request;
    po_error *error;
} po_study_reader;

/* Adds what the node gives for that option to the request. */
po_status po_study_add(const po_study_reader *in, const po_option *option,
                       const po_yaml_node *node);

#endif
