/* libplayout: the program's commands. Their code, with HDF5, is loaded at the first call. */
#ifndef PLAYOUT_COMMANDS_H
#define PLAYOUT_COMMANDS_H

#include <playout/steps.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An agent of the caller's, which answers one decision in many games at once. Its move may depend
 * only on the row's turn and its random bits. The command's threads call it, each with a worker. */
typedef struct {
    size_t size;      /* sizeof(po_batch_agent): later versions only append */
    const char *name; /* for --agent and wherever else an agent is named */
    void *context;
    /* `game` is as from po_scenario_describe. NULL is a failure. */
    void *(*open)(void *context, const char *game);
    /* Lends `count` moves until the next call. NULL is a failure. */
    const int64_t *(*decide)(void *worker, const po_turns *turns, int count, int decision,
                             int role);
    void (*close)(void *worker);
} po_batch_agent;

/* For `decide`: writes 32 bits for each row, from its seat's own stream. False unless `draw` is
 * from 0 to below the number of fields plus 3, and false for an exact answer, which has no dice. */
PO_API bool po_turns_random(const po_turns *turns, int draw, uint32_t *bits);

/* All but the size and the words may be left out. */
typedef struct {
    size_t size; /* sizeof(po_call): later versions only append */
    /* What follows "playout" in a shell, and then NULL. "help" answers with every command and its
     * options. */
    const char *const *words;
    const po_batch_agent *const *agents; /* ends with NULL */
    /* These two are called on the caller's thread. `total` is 0 if it is not known. */
    void (*progress)(void *context, const char *activity, const char *unit, double done,
                     double total);
    void (*notice)(void *context, const char *line);
    void *context;
    /* Any thread may set these. After the first the command begins nothing more, and saves and
     * answers what it has. After both it also drops the games under way. */
    const volatile bool *stop, *abandon;
} po_call;

typedef struct po_answer po_answer;

/* There may be an answer even after a failure, as when only saving failed. */
PO_API po_status po_command_run(const po_call *call, po_answer **answer, po_error *error);
PO_API void po_answer_free(po_answer *answer);

/* The program's exit status: 0, or 1 for a failed check, 3 for an undecided one, 130 if stopped. */
PO_API int po_answer_status(const po_answer *answer);

/* The answer as "json", "text", "html" or "tables": JSON that holds, by the names of each table and
 * its columns, a "type" and the "cells". Gives NULL for a form that this answer lacks, and
 * otherwise a text for po_free. */
PO_API po_status po_answer_render(const po_answer *answer, const char *form, char **text,
                                  po_error *error);

#ifdef __cplusplus
}
#endif

#endif
