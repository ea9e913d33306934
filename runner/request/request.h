/* A command with the values of its options, from flags, a study file or a stored result. */
#ifndef RUNNER_REQUEST_REQUEST_H
#define RUNNER_REQUEST_REQUEST_H

#include "runner/request/options.h"
#include <glib.h>
#include <jansson.h>

typedef struct po_command po_command;

typedef struct {
    const po_command *command;
    json_t *values; /* for each option that was given, an array of its texts */
} po_request;

po_request *po_request_new(const po_command *command);
po_request *po_request_copy(const po_request *request);
void po_request_free(po_request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_request, po_request_free)

/* A command's options by number, arguments first and in their order; NULL past the last. */
const po_option *po_command_option(const po_command *command, int number);
/* NULL, with a suggestion in `error`, if the command has no such option. */
const po_option *po_command_find_option(const po_command *command, const char *name,
                                        po_error *error);

/* Checks the value and keeps it. An option that takes nothing ignores it. */
po_status po_request_add(po_request *request, const char *name, const char *value, po_error *error);
void po_request_remove(po_request *request, const char *name);
/* Adds flags and arguments as a shell passes them. */
po_status po_request_add_words(po_request *request, int count, const char *const *words,
                               po_error *error);
/* Adds those of `from` that this request's command takes too. */
po_status po_request_override(po_request *request, const po_request *from, po_error *error);
/* Refuses a request that lacks something required. */
po_status po_request_check(const po_request *request, po_error *error);

/* An option that was not given has no values, and reads as NULL or `otherwise`. */
int po_given(const po_request *request, const char *name); /* how many values */
const char *po_given_item(const po_request *request, const char *name, int index);
const char *po_given_text(const po_request *request, const char *name);
uint64_t po_given_count(const po_request *request, const char *name, uint64_t otherwise);
double po_given_number(const po_request *request, const char *name, double otherwise);

/* As a result file keeps it: {"command": NAME, "options": {NAME: [TEXT...]}}, without local ones.
 */
void po_request_store(const po_request *request, json_t *stored);
po_status po_request_restore(const json_t *stored, po_request **request, po_error *error);

/* The command that repeats it, to g_free. */
char *po_request_command_line(const po_request *request);
/* Appends a space and the word, quoted for a shell if it needs that. */
void po_append_word(GString *line, const char *word);

#endif
