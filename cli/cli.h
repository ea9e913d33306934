/* The program: its commands, its help, and the terminal. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "experiments/commands.h"

/* In the order of the help, and then NULL. */
const po_command *const *program_commands(void);

/* Help is made from the commands' own declarations. Each text is to g_free. */
char *general_help(void);
char *command_help(const po_command *command);
char *command_about(const po_command *command);
/* "--games N" */
char *option_label(const po_option *option);

/* For the man page and the completion: what replaces the line "# @COMMANDS@" in a frame. */
char *man_page_commands(void);
char *completion_tables(void);

/* Installs the signal handlers. */
po_host *open_terminal(bool quiet, bool is_rank);
void clear_progress(void);
/* Takes out of the findings what the terminal that they go to has shown as a warning. */
void drop_shown_warnings(po_record *record);
/* One line, after "playout: ". */
void complain(const char *message);

#endif
