/* Compiled scripts, kept between runs in XDG_CACHE_HOME/playout. Processes may share it. */
#ifndef SCRIPTING_COMPILE_CACHE_H
#define SCRIPTING_COMPILE_CACHE_H

#include <glib.h>
#include <playout/status.h>

/* `*object` stays NULL if there is none. Fails for one that is damaged, or that others could have
 * written. */
po_status po_cache_fetch(const char *key, GBytes **object, po_error *error);

/* Makes room by dropping what has gone unused for longest. */
po_status po_cache_store(const char *key, GBytes *object, po_error *error);

#endif
