#include "engine/agent_spec.h"

#include "engine/names.h"
#include <glib.h>
#include <string.h>

/* The first `stop` outside brackets, else the text's end; NULL if the brackets do not pair up. */
static char *find_outside_brackets(char *text, char stop) {
    int depth = 0;
    for (; *text && (depth > 0 || *text != stop); text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth < 0) return NULL;
    }
    return depth == 0 ? text : NULL;
}

static char *unbracketed(char *value) {
    char *closing = *value == '(' ? find_outside_brackets(value + 1, ')') : NULL;
    if (!closing || *closing != ')' || closing[1]) return value;
    *closing = '\0';
    return g_strstrip(value + 1);
}

static po_status add_setting(po_agent_spec *spec, char *pair, po_error *error) {
    char *equals = strchr(pair, '=');
    if (!equals && g_ascii_string_to_unsigned(spec->name, 10, 1, G_MAXUINT8, NULL, NULL))
        return PO_REFUSE(error, "a seat and its agent are joined by =, as in %s=%s", spec->name,
                         pair);
    if (!equals || equals == pair || pair + strcspn(pair, "()") < equals)
        return PO_REFUSE(error, "agent %s: '%s' is not KEY=VALUE (lists are written a/b/c)",
                         spec->name, pair);
    *equals = '\0';
    po_setting setting = {g_strstrip(pair), unbracketed(g_strstrip(equals + 1))};
    for (int i = 0; i < spec->setting_count; i++)
        if (po_same_name(spec->settings[i].key, setting.key))
            return PO_REFUSE(error, "agent %s: '%s' is given twice", spec->name, setting.key);
    spec->settings[spec->setting_count++] = setting;
    return PO_OK;
}

static bool matches(const char *pattern, const char *text, size_t length) {
    g_autofree char *part = g_utf8_make_valid(text, (gssize)length);
    return g_regex_match_simple(pattern, part, G_REGEX_CASELESS, 0);
}

static bool names_file(const char *text, size_t length) {
    return matches("\\.(lua|so|so/[^/:]+) *$", text, length);
}

/* Whether the text is empty, or goes on as :KEY=VALUE. */
static bool ends_name(const char *text) {
    return !*text || !text[1] || text[strcspn(text, "/=")] == '=';
}

static size_t next_colon(const char *text, size_t colon) {
    return colon + 1 + strcspn(text + colon + 1, ":");
}

size_t po_agent_name_length(const char *text) {
    const size_t first = strcspn(text, ":");
    if (!text[first] || (!memchr(text, '/', first) && ends_name(text + first))) return first;
    for (size_t end = first;; end = next_colon(text, end)) {
        if (ends_name(text + end) && names_file(text, end)) return end;
        if (!text[end]) return first;
    }
}

size_t po_agent_label_length(const char *text) {
    const size_t head = strcspn(text, ":=");
    return text[head] == '=' && !matches("^\\.{0,2}/", text, head) ? head + 1 : 0;
}

/* The length of the name at the start of the text, if its file exists; else 0. */
static size_t existing_name_length(const char *folder, const char *text) {
    for (size_t end = strcspn(text, ":");; end = next_colon(text, end)) {
        g_autofree char *path =
            g_strdup_printf("%s/%.*s", *text == '/' ? "" : folder, (int)end, text);
        g_autofree char *plugin = g_path_get_dirname(path);
        if (names_file(text, end) && (g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
                                      g_file_test(plugin, G_FILE_TEST_IS_REGULAR)))
            return end;
        if (!text[end]) return 0;
    }
}

char *po_agent_mark_path(const char *folder, const char *text) {
    const size_t label = existing_name_length(folder, text) ? 0 : po_agent_label_length(text);
    const char *agent = text + label;
    const size_t length = existing_name_length(folder, agent);
    const bool is_misread = length && (po_agent_name_length(agent) != length ||
                                       (!label && po_agent_label_length(agent)));
    return g_strdup_printf("%.*s%s%s", (int)label, text, is_misread && *agent != '/' ? "./" : "",
                           agent);
}

static po_status split(po_agent_spec *spec, po_error *error) {
    char *rest = spec->text + po_agent_name_length(spec->text);
    if (*rest) *rest++ = '\0';
    spec->name = g_strstrip(spec->text);
    if (!*spec->name) return PO_REFUSE(error, "an agent needs a name, as in 'random'");
    while (*rest) {
        char *pair = rest;
        rest = find_outside_brackets(rest, ',');
        if (!rest) return PO_REFUSE(error, "agent %s: the brackets do not pair up", spec->name);
        if (*rest) *rest++ = '\0';
        PO_TRY(add_setting(spec, g_strstrip(pair), error));
    }
    return PO_OK;
}

po_status po_agent_spec_parse(const char *text, po_agent_spec *spec, po_error *error) {
    size_t most = 1;
    for (const char *c = text; *c; c++) most += *c == ',';
    *spec = (po_agent_spec){.text = g_strdup(text), .settings = g_new0(po_setting, most)};
    po_status status = split(spec, error);
    if (status != PO_OK) po_agent_spec_release(spec);
    return status;
}

void po_agent_spec_release(po_agent_spec *spec) {
    g_free(spec->text);
    g_free(spec->settings);
    *spec = (po_agent_spec){0};
}

char *po_agent_spec_write(const char *name, const po_setting *settings, int count) {
    GString *text = g_string_new(name);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, strpbrk(settings[i].value, ",(") ? "%c%s=(%s)" : "%c%s=%s",
                               i ? ',' : ':', settings[i].key, settings[i].value);
    return g_string_free(text, false);
}
