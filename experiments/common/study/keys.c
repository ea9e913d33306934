/* From the top-level keys of a study to its command and options. */
#include "experiments/common/study/study.h"

#include "engine/names.h"
#include "runner/request/setup.h"
#include "runner/study/study.h"
#include <string.h>

/* What a key may also be called, where the command has no option of that name. */
static const struct {
    const char *key, *option;
} synonyms[] = {{"agents", "entrants"}, {"agents", "agent"},        {"grants", "grant"},
                {"targets", "target"},  {"expectations", "expect"}, {"settings", "set"},
                {"bans", "ban"}};

static const po_option *option_for(const po_command *command, const char *key) {
    g_autofree char *name = g_strdelimit(g_strdup(key), "_", '-');
    po_error ignored;
    const po_option *option = po_command_find_option(command, name, &ignored);
    for (int i = 0; !option && i < PO_COUNT(synonyms); i++)
        if (g_str_equal(name, synonyms[i].key))
            option = po_command_find_option(command, synonyms[i].option, &ignored);
    return option;
}

static const char *implied_command(const po_yaml_node *study) {
    static const char *const signs[][2] = {{"entrants", "tournament"}, {"target", "balance"},
                                           {"targets", "balance"},     {"vary", "sweep"},
                                           {"expect", "check"},        {"expectations", "check"}};
    for (int i = 0; i < PO_COUNT(signs); i++)
        if (po_yaml_node_find(study, signs[i][0])) return signs[i][1];
    return "run";
}

static po_status find_command(const po_command *const *commands, const po_yaml_node *study,
                              const po_command **command, po_error *error) {
    const po_yaml_node *named = po_yaml_node_find(study, "command"),
                       *other = po_yaml_node_find(study, "experiment");
    if (named && other) return PO_REFUSE_AT(other, error, "give either command or experiment");
    named = named ? named : other;
    if (named && named->kind != PO_YAML_TEXT)
        return PO_REFUSE_AT(named, error, "'%s' takes one name, such as run or sweep", named->key);
    *command = po_find_command(commands, named ? named->text : implied_command(study), error);
    if (!*command) return PO_REFUSE_AT(named ? named : study, error, "%s", error->message);
    if ((*command)->experiment) return PO_OK;
    return PO_REFUSE_AT(named ? named : study, error,
                        "%s is not an experiment, so a study cannot hold it", (*command)->name);
}

static po_status refuse_key(const po_command *command, const po_yaml_node *node, po_error *error) {
    g_autofree char *help = g_strdup_printf("playout %s --help", command->name);
    po_suggestion suggestion = {node->key, help};
    po_suggestion_add(&suggestion, "command");
    PO_FOR_OPTIONS (option, command) po_suggestion_add(&suggestion, option->name);
    if (g_str_equal(command->name, "run")) po_suggestion_add(&suggestion, "expect");
    po_refuse_unknown(&suggestion, "key", command->name, error);
    return PO_REFUSE_AT(node, error, "%s", error->message);
}

static const po_option *agent_argument(const po_command *command, int place) {
    PO_FOR_OPTIONS (option, command)
        if (option->bare && !option->repeats && strstr(option->value, "AGENT") && place-- == 0)
            return option;
    return NULL;
}

/* For a command with agents as arguments, such as compare, a list `agents` gives those. */
static po_status read_arguments(const po_study_reader *in, const po_yaml_node *list,
                                GHashTable *seen) {
    const po_command *command = in->request->command;
    int place = 0;
    PO_FOR_ITEMS (po_yaml_node, item, list->items) {
        const po_option *option = agent_argument(command, place++);
        if (!option || g_hash_table_contains(seen, option))
            return PO_REFUSE_AT(item, in->error, "%s has no place for this agent", command->name);
        g_hash_table_insert(seen, (void *)option, (void *)list);
        PO_TRY(po_study_add(in, option, item));
    }
    return PO_OK;
}

/* A study of a run may have expectations too: `study` then reads the keys of the run, and `check`
 * those of the check. `twin` is the one of these that is not being read, or NULL. */
static po_status read_key(const po_study_reader *in, const po_command *twin,
                          const po_yaml_node *study, const po_yaml_node *node, GHashTable *seen) {
    static const char *const notes[] = {"command", "experiment", "about", "description", NULL};
    if (g_strv_contains(notes, node->key)) return PO_OK;
    if (g_str_equal(node->key, "agents") && node->kind == PO_YAML_LIST &&
        agent_argument(in->request->command, 0))
        return read_arguments(in, node, seen);
    const po_option *option = option_for(in->request->command, node->key);
    /* With nothing else to search, the agent of an optimize study is the one to tune. */
    const po_option *candidates = option_for(in->request->command, "candidates");
    if (candidates && g_str_equal(node->key, "agent") && !po_yaml_node_find(study, "candidates") &&
        !po_yaml_node_find(study, "agents"))
        option = candidates;
    if (!option && twin && option_for(twin, node->key)) return PO_OK;
    if (!option) return refuse_key(in->request->command, node, in->error);
    if (g_str_equal(option->name, "force"))
        return PO_REFUSE_AT(node, in->error,
                            "a study cannot replace files by itself; give --force");
    const po_yaml_node *earlier = g_hash_table_lookup(seen, option);
    if (earlier)
        return PO_REFUSE_AT(node, in->error, "duplicate key '%s': '%s' on line %d means the same",
                            node->key, earlier->key, earlier->line);
    g_hash_table_insert(seen, (void *)option, (void *)node);
    return po_study_add(in, option, node);
}

/* The game comes first, since its parameters tell which settings exist and which are files. */
static po_status read_keys(po_study_reader *in, const po_command *twin, const po_yaml_node *study,
                           po_inputs *inputs) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(po_scenario) plain = NULL;
    const po_yaml_node *game = po_yaml_node_find(study, "game");
    if (game) {
        PO_TRY(read_key(in, twin, study, game, seen));
        po_recipe recipe = {po_given_text(in->request, "game"), .other_agents = "random",
                            .files = &inputs->source};
        if (po_catalog_build(&recipe, &plain, in->error) == PO_OK) in->game = plain->game;
    }
    PO_FOR_ITEMS (po_yaml_node, node, study->items)
        if (node != game) PO_TRY(read_key(in, twin, study, node, seen));
    return PO_OK;
}

po_status po_study_read(const po_command *const *commands, const char *path, bool as_check,
                        po_request **request, po_error *error) {
    g_autoptr(po_inputs) inputs = po_inputs_new(NULL);
    g_autoptr(po_yaml_node) study = NULL;
    const char *bytes = NULL;
    size_t size = 0;
    PO_TRY(inputs->source.read(inputs->source.context, path, &bytes, &size, error));
    PO_TRY(po_document_read(path, bytes, size, &study, error));
    if (study->kind != PO_YAML_MAP)
        return PO_REFUSE_AT(study, error, "a study is made of lines such as 'game: dragonslayer'");

    const po_command *command = NULL, *run = po_find_command(commands, "run", error),
                     *check = po_find_command(commands, "check", error);
    PO_TRY(find_command(commands, study, &command, error));
    if (as_check && command != run && command != check)
        return PO_REFUSE(error, "check tests one design, but %s is a study for %s", path,
                         command->name);
    const po_command *twin = command != run ? NULL : as_check ? run : check;
    g_autoptr(po_request) made = po_request_new(as_check ? check : command);
    /* A pipe has no folder of its own. */
    g_autofree char *folder =
        g_str_has_prefix(path, "/dev/") ? g_strdup(".") : g_path_get_dirname(path);
    PO_TRY(read_keys(&(po_study_reader){folder, NULL, made, error}, twin, study, inputs));
    made->sources = g_new0(char *, inputs->paths->len + 1);
    for (unsigned i = 0; i < inputs->paths->len; i++)
        made->sources[i] = g_strdup(inputs->paths->pdata[i]);
    *request = g_steal_pointer(&made);
    return PO_OK;
}
