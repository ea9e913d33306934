/* Help, made from the commands' own declarations. Each text is to g_free. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "runner/command.h"

char *general_help(void);
char *command_help(const po_command *command);
/* "playout run GAME [OPTIONS]" */
char *command_usage(const po_command *command);
char *command_about(const po_command *command);
/* "--games N" */
char *option_label(const po_option *option);

#endif
