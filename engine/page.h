/* A seat's view as the game's `show` puts it into words. */
#ifndef ENGINE_PAGE_H
#define ENGINE_PAGE_H

#include "engine/scenario.h"
#include <glib.h>

/* For a decision on one lane: the lines, to g_strfreev. NULL if the game has no `show`. */
char **po_view_in_words(const po_scenario *scenario, const po_ask *ask);

#endif
