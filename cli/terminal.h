/* Standard error and signals: progress, messages and Ctrl-C. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "runner/command.h"

/* Installs the signal handlers. */
po_host *open_terminal(bool quiet);
void clear_progress(void);
/* One line, after "playout: ". */
void complain(const char *message);

#endif
