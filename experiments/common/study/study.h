/* A study file is a request in YAML: its keys are the options of its command. */
#ifndef EXPERIMENTS_COMMON_STUDY_STUDY_H
#define EXPERIMENTS_COMMON_STUDY_STUDY_H

#include "runner/study/study.h"

/* Each is to g_free. The name is NULL for a table or script that a study uses. */
char *po_builtin_study_name(const po_builtin_file *file);
char *po_builtin_study_path(const po_builtin_file *file);

/* With `as_check`, the request tests the study's expectations, whatever else the file is for. */
po_status po_study_read(const po_command *const *commands, const char *path, bool as_check,
                        po_request **request, po_error *error);

/* For po_command's `read_words`: a study's file or name, and flags that override it. */
po_status po_study_from_words(const po_command *const *commands, const po_command *command,
                              int count, const char *const *words, po_request **request,
                              po_error *error);

#endif
