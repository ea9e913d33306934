/* Between libplayout and the module that holds the commands. */
#ifndef LIBRARY_ANSWER_H
#define LIBRARY_ANSWER_H

#include <playout/agent.h>
#include <playout/commands.h>

struct po_answer {
    int status;
    po_status (*render)(const po_answer *answer, const char *form, char **text, po_error *error);
    void (*free)(po_answer *answer);
};

/* The module's one entry. `guests` are the call's agents, and end with NULL. */
typedef po_status po_commands_entry(const po_call *call, const po_agent *const *guests,
                                    po_answer **answer, po_error *error);

#endif
