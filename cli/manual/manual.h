/* The man page and the shells' completion, made from the commands' own declarations. */
#ifndef CLI_MANUAL_MANUAL_H
#define CLI_MANUAL_MANUAL_H

#include <glib.h>

/* Each gives the text, to g_free, that takes the place of the line "# @COMMANDS@" in a frame. */
char *man_page_commands(void);
char *completion_tables(void);

#endif
