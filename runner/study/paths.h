/* A study's paths start at its own folder, and a request's at the present one. These functions turn
 * the first kind into the second, wherever in a value they stand. Each result is to g_free. */
#ifndef RUNNER_STUDY_PATHS_H
#define RUNNER_STUDY_PATHS_H

#include <stdbool.h>

/* A script or a plug-in. */
bool po_names_code(const char *text);

char *po_rebase_path(const char *folder, const char *path);
/* [PREFIX=]NAME[:KEY=VALUE...], with the agents and tables that its parameters name. */
char *po_rebase_agent(const char *folder, const char *agent);
/* A parameter's value, which is left alone unless it ends like a file or holds an agent that does.
 */
char *po_rebase_value(const char *folder, const char *value);

#endif
