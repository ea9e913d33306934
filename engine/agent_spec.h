/* NAME or NAME:KEY=VALUE,KEY=VALUE. Brackets keep a value's commas:
 * rollout:base=(mix:eat=1,rest=2). */
#ifndef ENGINE_AGENT_SPEC_H
#define ENGINE_AGENT_SPEC_H

#include "engine/values/values.h"

typedef struct {
    const char *name;
    po_setting *settings;
    int setting_count;
    char *text; /* all the others point into this */
} po_agent_spec;

po_status po_agent_spec_parse(const char *text, po_agent_spec *spec, po_error *error);
void po_agent_spec_release(po_agent_spec *spec);

/* Text that parses back to this name and these settings. The caller frees it. */
char *po_agent_spec_write(const char *name, const po_setting *settings, int count);

/* The length of NAME, which as a path may hold colons. */
size_t po_agent_name_length(const char *text);
/* The length of LABEL= in LABEL=AGENT, or 0. No label starts like a path, with / or ./ or ../ */
size_t po_agent_label_length(const char *text);
/* [LABEL=]AGENT, with ./ before the path of a file that exists from `folder` and would be taken for
 * a label or for settings. The result reads the same once the file is gone. The caller frees it. */
char *po_agent_mark_path(const char *folder, const char *text);

#endif
