#include "runner/study/study.h"

#include "engine/agent_spec.h"
#include <glib.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

bool po_names_code(const char *text) {
    return matches("\\.(lua|so|policy)$", text);
}

char *po_rebase_path(const char *folder, const char *path) {
    if (g_str_has_prefix(path, "~/")) return g_build_filename(g_get_home_dir(), path + 2, NULL);
    if (g_path_is_absolute(path) || g_str_equal(folder, ".")) return g_strdup(path);
    return g_build_filename(folder, g_str_has_prefix(path, "./") ? path + 2 : path, NULL);
}

static bool mentions_file(const char *text) {
    return matches("\\.(lua|so|policy|csv|tsv|txt)\\b", text);
}

char *po_rebase_value(const char *folder, const char *value) {
    if (!mentions_file(value)) return g_strdup(value);
    if (matches("^[^:]*\\|", value)) { /* alternatives, for optimize */
        g_auto(GStrv) parts = g_strsplit(value, "|", 2);
        g_autofree char *first = po_rebase_value(folder, parts[0]),
                        *rest = po_rebase_value(folder, parts[1]);
        return g_strconcat(first, "|", rest, NULL);
    }
    if (matches("^[^:]*\\.(csv|tsv|txt)$", value)) return po_rebase_path(folder, value);
    return po_rebase_agent(folder, value);
}

char *po_rebase_agent(const char *folder, const char *agent) {
    g_autofree char *marked = po_agent_mark_path(folder, agent);
    agent = marked;
    const int prefix = (int)po_agent_label_length(agent);
    po_agent_spec spec;
    po_error ignored; /* the agent is refused when it is seated */
    if (!mentions_file(agent) || po_agent_spec_parse(agent + prefix, &spec, &ignored) != PO_OK)
        return g_strdup(agent);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < spec.setting_count; i++) {
        g_ptr_array_add(values, po_rebase_value(folder, spec.settings[i].value));
        spec.settings[i].value = values->pdata[i];
    }
    g_autofree char *name =
        po_names_code(spec.name) ? po_rebase_path(folder, spec.name) : g_strdup(spec.name);
    char *written = po_agent_spec_write(name, spec.settings, spec.setting_count);
    if (!written) g_error("out of memory");
    g_autofree char *rebased = g_strdup_printf("%.*s%s", prefix, agent, written);
    free(written);
    po_agent_spec_release(&spec);
    return po_agent_mark_path(".", rebased);
}
