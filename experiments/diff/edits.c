/* What was edited: the values that the two versions are played with, and their scripts' lines. */
#include "experiments/diff/diff.h"

#include "agents/policy/file.h"
#include "engine/agent_spec.h"
#include "engine/names.h"
#include "engine/text.h"
#include <string.h>

enum { EDITS_NAMED = 5 };

/* Named texts, in the order in which they were put. */
typedef json_t listing;

static void list_value(listing *list, const char *key, const po_values *values, const char *name) {
    json_object_set_new_nocheck(list, key,
                                po_json_text(po_is_set(values, name) ? po_text(values, name) : ""));
}

/* A row is an object of its cells, so that one which comes or goes is a single edit. */
static void list_table(listing *list, const po_values *values, const po_parameter *table) {
    for (int number = 0; number < po_length(values, table->name); number++) {
        const po_values *row = po_row(values, table->name, number);
        const char *name = po_text(row, po_values_parameters(row)->name);
        g_autofree char *key = g_strdup_printf("%s.%s", table->name, name);
        for (int twin = 2; json_object_get(list, key); twin++) {
            g_free(key);
            key = g_strdup_printf("%s.%s (%d)", table->name, name, twin);
        }
        listing *cells = json_object();
        for (const po_parameter *column = po_values_parameters(row) + 1; column->name; column++)
            list_value(cells, column->name, row, column->name);
        json_object_set_new_nocheck(list, key, cells);
    }
}

static void list_values(listing *list, const char *prefix, const po_values *values) {
    for (const po_parameter *rule = po_values_parameters(values); rule && rule->name; rule++) {
        g_autofree char *key = g_strconcat(prefix, rule->name, NULL);
        if (rule->type == PO_TABLE)
            list_table(list, values, rule);
        else
            list_value(list, key, values, rule->name);
    }
}

/* An agent that another builds on, as list_agents would know it. To g_free. */
static char *plain_agent(const po_scenario *scenario, const char *agent) {
    po_agent_spec spec;
    po_error ignored;
    if (po_agent_spec_parse(agent, &spec, &ignored) != PO_OK) return g_strdup(agent);
    const char *inner_key = po_inner_agent_key(scenario, spec.name);
    g_autofree char *name = g_path_get_basename(spec.name), *inner = NULL;
    int kept = 0;
    for (int i = 0; i < spec.setting_count; i++) {
        po_setting setting = spec.settings[i];
        if (inner_key && !inner && po_same_name(setting.key, inner_key))
            setting.value = inner = plain_agent(scenario, setting.value);
        if (!po_names_policy(name) || !po_same_name(setting.key, "game"))
            spec.settings[kept++] = setting;
    }
    char *plain = po_agent_spec_write(name, spec.settings, kept);
    po_agent_spec_release(&spec);
    return plain;
}

/* An agent goes by its name, wherever its file is. */
static void list_agents(listing *list, const po_scenario *scenario) {
    const int seats = scenario->schema.layout.seats;
    bool are_alike = true;
    for (int seat = 1; seat < seats; seat++)
        are_alike &= scenario->seats[seat] == scenario->seats[0];
    for (int seat = 0; seat < (are_alike ? 1 : seats); seat++) {
        const po_strategy *strategy = scenario->seats[seat];
        g_autofree char *key =
                            are_alike ? g_strdup("agent") : g_strdup_printf("agent.%d", seat + 1),
                        *prefix = g_strconcat(key, ".", NULL),
                        *path = g_strndup(strategy->spec, po_agent_name_length(strategy->spec)),
                        *name = g_path_get_basename(path);
        PO_SET(list, key, name);
        list_values(list, prefix, strategy->values);
        /* The name under which a policy was made changes nothing in its play. */
        g_autofree char *former_name = g_strconcat(prefix, "game", NULL);
        if (po_names_policy(path)) json_object_del(list, former_name);
        const char *inner_key = po_inner_agent_key(scenario, path);
        if (!inner_key || !po_is_set(strategy->values, inner_key)) continue;
        g_autofree char *full_key = g_strconcat(prefix, inner_key, NULL),
                        *inner = plain_agent(scenario, po_text(strategy->values, inner_key));
        PO_SET(list, full_key, inner);
    }
}

static listing *list_version(const po_versions *versions, int which) {
    listing *list = json_object();
    list_values(list, "", versions->scenarios[which]->values);
    list_agents(list, versions->scenarios[which]);
    PO_FOR_ITEMS (po_grant_request, grant, versions->setups[which]->grants) {
        g_autofree char *key = g_strdup_printf("grant %d=%s", grant->seat + 1, grant->thing),
                        *price = g_strdup_printf("at %d", grant->price);
        json_object_set_new_nocheck(list, key, json_string(grant->priced ? price : "free"));
    }
    return list;
}

typedef struct {
    po_sheet *sheet;
    GPtrArray *phrases;
} edits;

static const char *spell(const json_t *value) {
    if (!value) return NULL;
    return json_is_object(value)       ? "a row"
           : *json_string_value(value) ? json_string_value(value)
                                       : "unset";
}

static void note_edit(edits *found, const char *key, const json_t *old, const json_t *new) {
    PO_PUT(found->sheet, key, spell(old), spell(new));
    g_ptr_array_add(found->phrases,
                    old && new ? g_strdup_printf("%s from %s to %s", key, spell(old), spell(new))
                               : g_strdup_printf("%s %s", key, old ? "removed" : "added"));
}

static void compare_listings(edits *found, const char *prefix, listing *old, listing *new) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(new, name, value) {
        g_autofree char *key = g_strconcat(prefix, name, NULL),
                        *inner = g_strconcat(key, ".", NULL);
        json_t *earlier = json_object_get(old, name);
        if (json_is_object(earlier) && json_is_object(value))
            compare_listings(found, inner, earlier, value);
        else if (!json_equal(earlier, value))
            note_edit(found, key, earlier, value);
    }
    json_object_foreach(old, name, value) {
        g_autofree char *key = g_strconcat(prefix, name, NULL);
        if (!json_object_get(new, name)) note_edit(found, key, value, NULL);
    }
}

static char **lines_of(const po_inputs *inputs, const char *path) {
    const GString *content = g_hash_table_lookup(inputs->by_path, path);
    g_autofree char *text = NULL;
    po_error unused; /* the script was read before */
    if (content) po_decode_text(path, content->str, content->len, &text, &unused);
    char **lines = g_regex_split_simple("\r\n|\n|\r", text ? text : "", 0, 0);
    for (char **line = lines; *line; line++) po_tidy(*line);
    return lines;
}

/* Changes the count of a line, and gives it. */
static int count_line(GHashTable *counts, const char *line, int change) {
    const int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, line)) + change;
    g_hash_table_insert(counts, (void *)line, GINT_TO_POINTER(count));
    return count;
}

/* Goes through both in step. Where they differ, a line that its own text has more of was added or
 * removed; if neither is, one has moved. Blank lines and spacing do not count. */
static void compare_scripts(po_sheet *sheet, const po_inputs *inputs, const char *old_path,
                            const char *new_path) {
    g_auto(GStrv) old_lines = lines_of(inputs, old_path), new_lines = lines_of(inputs, new_path);
    g_autoptr(GHashTable) surplus = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = old_lines; *line; line++) count_line(surplus, *line, -1);
    for (char **line = new_lines; *line; line++) count_line(surplus, *line, 1);
    g_autofree char *file = g_path_get_basename(new_path);
    for (char **old = old_lines, **new = new_lines;;) {
        while (*old && !**old) old++;
        while (*new && !**new) new ++;
        if (!*old && !*new) return;
        if (*old && *new &&g_str_equal(*old, *new)) {
            old++, new ++;
            continue;
        }
        const bool is_added = *new && (!*old || count_line(surplus, *new, 0) > 0),
                   is_removed = *old && (!is_added || count_line(surplus, *old, 0) < 0);
        PO_PUT(sheet, file, (int64_t)(new - new_lines + 1), is_removed ? *old : NULL,
               is_added ? *new : NULL);
        if (is_removed) count_line(surplus, *old++, 1);
        if (is_added) count_line(surplus, *new ++, -1);
    }
}

/* With its slash, or "". To g_free. */
static char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? (size_t)(slash + 1 - path) : 0);
}

/* The games' own scripts, and those that have the same name beside them. */
static void compare_all_scripts(po_sheet *sheet, const po_versions *versions) {
    const char *old = versions->setups[PO_OLD]->game, *new = versions->setups[PO_NEW]->game;
    const po_inputs *inputs = versions->setups[PO_OLD]->inputs;
    if (g_str_has_suffix(old, ".lua") && g_str_has_suffix(new, ".lua"))
        compare_scripts(sheet, inputs, old, new);
    g_autofree char *old_folder = folder_of(old), *new_folder = folder_of(new);
    for (unsigned i = 0; i < inputs->paths->len; i++) {
        const char *path = inputs->paths->pdata[i];
        if (!g_str_has_suffix(path, ".lua") || !g_str_has_prefix(path, new_folder) ||
            g_str_equal(path, new) || g_str_equal(path, old))
            continue;
        g_autofree char *earlier = g_strconcat(old_folder, path + strlen(new_folder), NULL);
        if (g_hash_table_contains(inputs->by_path, earlier))
            compare_scripts(sheet, inputs, earlier, path);
    }
}

void po_report_edits(const po_versions *versions, po_record *record) {
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    edits found = {PO_SHEET(record, "edits", "What was edited", PO_SHEET_DETAIL,
                            {"key", "Number", PO_CELL_TEXT}, {"old", "Old", PO_CELL_TEXT},
                            {"new", "New", PO_CELL_TEXT}),
                   phrases};
    po_answer_rows(record, "edits", found.sheet);
    json_auto_t *old = list_version(versions, PO_OLD), *new = list_version(versions, PO_NEW);
    compare_listings(&found, "", old, new);
    if (phrases->len > EDITS_NAMED + 1) found.sheet->visibility = PO_SHEET_SUMMARY;

    po_sheet *lines = PO_SHEET(record, "lines", "Lines that differ", PO_SHEET_DETAIL,
                               {"file", "File", PO_CELL_TEXT}, {"line", "Line", PO_CELL_INTEGER},
                               {"old", "Old", PO_CELL_TEXT}, {"new", "New", PO_CELL_TEXT});
    po_answer_rows(record, "lines", lines);
    compare_all_scripts(lines, versions);
    if (lines->rows > 0) lines->visibility = PO_SHEET_SUMMARY;

    g_autofree char *named = po_say_list(phrases, EDITS_NAMED);
    g_autofree char *code = lines->rows == 0
                                ? g_strdup("")
                                : g_strdup_printf(" The scripts differ in %zu line%s.", lines->rows,
                                                  lines->rows == 1 ? "" : "s");
    if (phrases->len > 0)
        po_record_finding(record, PO_TONE_NEUTRAL, "Edited: %s.%s", named, code);
    else
        po_record_finding(record, PO_TONE_NEUTRAL, "No parameter or cell has another value.%s",
                          code);
}
