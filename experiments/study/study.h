/* A study file is a request in YAML: its keys are the options of its command. */
#ifndef EXPERIMENTS_STUDY_STUDY_H
#define EXPERIMENTS_STUDY_STUDY_H

#include "runner/command.h"

/* With `as_check`, the request tests the study's expectations, whatever else the file is for. */
po_status po_study_read(const char *path, bool as_check, po_request **request, po_error *error);

/* For po_command's `read_words`: a study's file or name, and flags that override it. */
po_status po_study_from_words(const po_command *command, int count, const char *const *words,
                              po_request **request, po_error *error);

#endif
