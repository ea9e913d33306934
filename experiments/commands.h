/* The commands that the program and the library share. Those that need the terminal or the
 * program's own folder are listed in cli/program.c instead. */
#ifndef EXPERIMENTS_COMMANDS_H
#define EXPERIMENTS_COMMANDS_H

#include "runner/request/request.h"

/* In the order of the help, and then NULL. */
extern const po_command *const po_commands[];

#endif
