/* The program's commands: those of experiments/, then the benchmark, which is built on them. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "runner/command.h"

/* In the order of the help; NULL past the last. */
const po_command *command_at(int number);
/* NULL, with a suggestion in `error`, if there is none. */
const po_command *find_command(const char *name, po_error *error);

#endif
