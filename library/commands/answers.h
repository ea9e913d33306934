/* What a command gave, in the forms of po_answer_render. */
#ifndef LIBRARY_COMMANDS_ANSWERS_H
#define LIBRARY_COMMANDS_ANSWERS_H

#include "library/answer.h"
#include "runner/request/request.h"

/* Takes the reply over. `all` is as --all. */
po_answer *po_answer_from(po_reply *reply, bool all);

/* Every command with its options, as the answer's "commands". */
po_record *po_describe_commands(const po_command *const *commands);

#endif
