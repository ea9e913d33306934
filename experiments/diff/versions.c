/* From the arguments of `diff` to two scenarios.
 *
 * A stored result counts as a folder that holds its copies: before.h5/realm.lua is the script as it
 * was. So both versions are ordinary inputs, which checkpoints keep and ranks receive. */
#include "experiments/diff/diff.h"

#include "agents/policy/file.h"
#include "analysis/store/store.h"
#include "engine/agent_spec.h"
#include "engine/names.h"
#include "experiments/common/narration/chosen_game.h"
#include <string.h>

static const char REQUEST_COPY[] = "request.json";

/* To g_free. A plug-in can only be loaded from its own place, where it must equal its copy. */
static char *path_within(const char *result, const char *path) {
    if (g_str_has_suffix(path, ".so")) return g_strdup(path);
    while (g_str_has_prefix(path, "./")) path += 2;
    return g_build_filename(result, path, NULL);
}

/* A script would read such a file from the disk, as it is today. */
static po_status refuse_absolute_paths(const char *result, const po_record *stored,
                                       po_error *error) {
    PO_FOR_ITEMS (po_attachment, file, stored->attachments)
        PO_FOR_ITEMS (po_attachment, script, stored->attachments)
            if (g_path_is_absolute(file->path) && !g_str_has_suffix(file->path, ".lua") &&
                g_str_has_suffix(script->path, ".lua") && strstr(script->bytes, file->path))
                return PO_REFUSE(error,
                                 "%s names %s by its whole path, so diff cannot give it the copy "
                                 "in %s; name it from the script's folder",
                                 script->path, file->path, result);
    return PO_OK;
}

static po_status unpack(po_inputs *inputs, const char *result, const char *request_path,
                        po_error *error) {
    g_autoptr(po_record) stored = NULL;
    PO_TRY(po_store_load_log(result, &stored, error));
    PO_TRY(refuse_absolute_paths(result, stored, error));
    json_auto_t *kept = PO_OBJECT("request", json_incref(stored->request), "files", json_array());
    PO_FOR_ITEMS (po_attachment, copy, stored->attachments) {
        g_autofree char *path = path_within(result, copy->path);
        if (!g_hash_table_contains(inputs->by_path, path))
            po_inputs_add(inputs, path, copy->bytes, copy->size);
        json_array_append_new(json_object_get(kept, "files"), po_json_text(copy->path));
    }
    g_autofree char *text = po_json_spell(kept, PO_JSON_COMPACT);
    po_inputs_add(inputs, request_path, text, strlen(text));
    return PO_OK;
}

/* A game, setting or agent with each of the result's files in it renamed, to g_free. */
static char *text_within(const char *result, const json_t *files, const char *text) {
    GString *moved = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const char *found = NULL;
        for (size_t i = 0; (at == text || strchr("=(|", at[-1])) && i < json_array_size(files);
             i++) {
            const char *path = json_string_value(json_array_get(files, i));
            if (path && *path && g_str_has_prefix(at, path) && strchr(":,)|", at[strlen(path)]))
                found = path;
        }
        g_autofree char *piece = found ? path_within(result, found) : g_strndup(at, 1);
        g_string_append(moved, piece);
        at += found ? strlen(found) : 1;
    }
    return g_string_free(moved, false);
}

/* Gives `version` the set-up of a stored result: with its copies, or else with today's files. */
static po_status read_result(po_context *context, const char *result, bool as_it_was,
                             po_request *version, json_t **rules, po_error *error) {
    g_autofree char *request_path = path_within(result, REQUEST_COPY);
    if (!g_hash_table_contains(context->inputs->by_path, request_path))
        PO_TRY(unpack(context->inputs, result, request_path, error));
    const GString *text = g_hash_table_lookup(context->inputs->by_path, request_path);
    json_auto_t *kept = json_loads(text->str, 0, NULL);
    const json_t *stored = json_object_get(kept, "request");
    g_autoptr(po_request) experiment = NULL;
    if (po_request_restore(context->host->commands, stored, &experiment, error) != PO_OK)
        return PO_REFUSE(error, "cannot use %s: %s", result, error->message);
    if (experiment->command == context->request->command)
        return PO_REFUSE(error, "%s is a diff, which holds two versions; save a run", result);
    if (as_it_was) *rules = json_incref(json_object_get(stored, "rules"));
    PO_FOR_OPTIONS (option, version->command)
        for (int i = 0; i < po_given(experiment, option->name); i++) {
            g_autofree char *value =
                text_within(result, as_it_was ? json_object_get(kept, "files") : NULL,
                            po_given_item(experiment, option->name, i));
            PO_TRY(po_request_add(version, option->name, value, error));
        }
    return PO_OK;
}

/* Only a run's games are those of one version; other commands share theirs out. A result that
 * cannot be used is refused later, when its version is built. */
static po_status take_dice(const po_command *const *commands, const char *result,
                           po_request *request, po_error *error) {
    g_autoptr(po_record) stored = NULL;
    g_autoptr(po_request) experiment = NULL;
    po_error ignored;
    if (po_store_load(result, &stored, &ignored) != PO_OK ||
        po_request_restore(commands, stored->request, &experiment, &ignored) != PO_OK)
        return PO_OK;
    if (!po_given(request, "seed") && po_given(experiment, "seed"))
        PO_TRY(po_request_add(request, "seed", po_given_text(experiment, "seed"), error));
    if (po_given(request, "games") || !g_str_equal(experiment->command->name, "run")) return PO_OK;
    const json_int_t played = json_integer_value(json_object_get(stored->answer, "games"));
    const bool is_whole = played > 0 && !stored->partial && !po_given(experiment, "shard");
    g_autofree char *games = is_whole ? g_strdup_printf("%" JSON_INTEGER_FORMAT, played)
                                      : g_strdup(po_given_text(experiment, "games"));
    return games ? po_request_add(request, "games", games, error) : PO_OK;
}

po_status po_diff_from_words(const po_command *const *commands, const po_command *command,
                             int count, const char *const *words, po_request **request,
                             po_error *error) {
    g_autoptr(po_request) made = po_request_new(command);
    PO_TRY(po_request_add_words(made, count, words, error));
    const char *source = po_given_text(made, "game");
    if (!source || !po_names_result(source)) source = po_given_item(made, "new", 0);
    if (source && po_names_result(source)) PO_TRY(take_dice(commands, source, made, error));
    *request = g_steal_pointer(&made);
    return PO_OK;
}

static bool names_sheet(const char *word) {
    return word && g_regex_match_simple("\\.(csv|tsv|txt)$", word, G_REGEX_CASELESS, 0);
}

/* The arguments: a game or result for each version, and perhaps a sheet. Any may be NULL but the
 * old source. */
typedef struct {
    const char *sources[PO_VERSIONS], *sheets[PO_VERSIONS];
} arguments;

static po_status read_arguments(const po_request *request, arguments *given, po_error *error) {
    const int count = po_given(request, "new");
    const char *first = po_given_item(request, "new", 0),
               *last = po_given_item(request, "new", count > 1);
    *given = (arguments){{po_given_text(request, "game")}};
    if (names_sheet(given->sources[PO_OLD]))
        return PO_REFUSE(error, "sheets need their game: playout diff GAME OLD.csv NEW.csv");
    if (count > 2 || (count == 2 && !(names_sheet(first) && names_sheet(last))))
        return PO_REFUSE(error, "diff takes two versions: OLD NEW, or GAME OLD.csv NEW.csv");
    if (count == 2) given->sheets[PO_OLD] = first;
    if (count > 0) *(names_sheet(last) ? &given->sheets[PO_NEW] : &given->sources[PO_NEW]) = last;
    if (count > 0 || po_names_result(given->sources[PO_OLD]) || po_given(request, "before") ||
        po_given(request, "after"))
        return PO_OK;
    return PO_REFUSE(error, "diff needs a second version: a script, a sheet, or --after KEY=VALUE");
}

static po_status set_sheet(po_setup *setup, const char *sheet, po_error *error) {
    g_autoptr(po_setup) plain = po_setup_copy(setup);
    g_autoptr(po_scenario) scenario = NULL;
    po_setup_seat(plain, -1, "random");
    memset((void *)plain->agents, 0, sizeof plain->agents);
    PO_TRY(po_setup_build(plain, &scenario, error));
    int tables = 0;
    for (const po_parameter *rule = scenario->game->parameters; rule && rule->name; rule++)
        if (rule->type == PO_TABLE && tables++ == 0) po_setup_set(setup, rule->name, sheet);
    if (tables == 1) return PO_OK;
    if (tables == 0) return PO_REFUSE(error, "%s has no table for %s", scenario->game->name, sheet);
    return PO_REFUSE(error,
                     "%s has %d tables, so say which one: --before TABLE=OLD.csv --after "
                     "TABLE=NEW.csv",
                     scenario->game->name, tables);
}

static po_status set_own(po_setup *setup, const po_request *request, const char *option,
                         po_error *error) {
    for (int i = 0; i < po_given(request, option); i++) {
        g_auto(GStrv) parts = po_split_setting(po_given_item(request, option, i));
        if (!parts[1]) return PO_REFUSE(error, "--%s needs KEY=VALUE, not '%s'", option, parts[0]);
        po_setup_set(setup, g_strstrip(parts[0]), parts[1]);
    }
    return PO_OK;
}

const char *po_inner_agent_key(const po_scenario *scenario, const char *name) {
    for (int i = 0; po_catalog_agent(scenario, i); i++)
        if (po_same_name(po_catalog_agent(scenario, i)->name, name))
            return po_agent_traits_of(po_catalog_agent(scenario, i)).inner_agent;
    return NULL;
}

/* The agent, with any policy that it is or builds on marked as the old game's. To g_free. */
static po_status carry_agent(const po_scenario *old, const char *agent, char **carried,
                             po_error *error) {
    po_agent_spec spec;
    PO_TRY(po_agent_spec_parse(agent, &spec, error));
    const bool is_policy = po_names_policy(spec.name);
    const char *key = is_policy ? "game" : po_inner_agent_key(old, spec.name);
    g_autofree char *given = NULL, *inner = NULL;
    for (int i = 0; key && !given && i < spec.setting_count; i++)
        if (po_same_name(spec.settings[i].key, key)) given = g_strdup(spec.settings[i].value);
    po_agent_spec_release(&spec);
    if (is_policy && !given) return po_agent_with(agent, key, old->game->name, carried, error);
    if (given && !is_policy) PO_TRY(carry_agent(old, given, &inner, error));
    if (inner && !g_str_equal(inner, given))
        return po_agent_with(agent, key, inner, carried, error);
    *carried = g_strdup(agent);
    return PO_OK;
}

/* A script is named after its file, so an edited copy would refuse the old version's policies. */
static po_status carry_policies(po_setup *setup, const po_versions *versions, po_error *error) {
    g_autofree char *old_file = g_path_get_basename(versions->setups[PO_OLD]->game),
                    *new_file = g_path_get_basename(setup->game);
    if (g_str_equal(old_file, new_file)) return PO_OK;
    for (int seat = -1; seat < PO_MAX_SEATS; seat++) {
        const char *agent = seat < 0 ? setup->other_agents : setup->agents[seat];
        if (!agent) continue;
        g_autofree char *carried = NULL;
        PO_TRY(carry_agent(versions->scenarios[PO_OLD], agent, &carried, error));
        po_setup_seat(setup, seat, carried);
    }
    return PO_OK;
}

/* After a stored result, the new version keeps its settings and agents. */
static po_status build_version(po_context *context, const arguments *given, int which,
                               po_versions *versions, po_error *error) {
    const char *own = given->sources[which], *old = given->sources[PO_OLD];
    const bool is_stored = own && po_names_result(own);
    g_autoptr(po_request) version = po_request_new(&po_setup_options);
    g_autoptr(po_request) flags = po_request_copy(context->request);
    json_auto_t *rules = NULL;
    if (is_stored || po_names_result(old))
        PO_TRY(read_result(context, is_stored ? own : old, is_stored, version, &rules, error));
    po_request_remove(flags, "game");
    if (!is_stored && (own || !po_names_result(old)))
        PO_TRY(po_request_add(flags, "game", own ? own : old, error));
    PO_TRY(po_request_override(version, flags, error));
    PO_TRY(po_setup_read(version, context->inputs, &versions->setups[which], error));
    po_setup *setup = versions->setups[which];
    if (which == PO_NEW) PO_TRY(carry_policies(setup, versions, error));
    if (given->sheets[which]) PO_TRY(set_sheet(setup, given->sheets[which], error));
    PO_TRY(set_own(setup, context->request, which == PO_OLD ? "before" : "after", error));
    PO_TRY(po_context_build(context, setup, &versions->scenarios[which], error));
    json_auto_t *present = po_rules_of(versions->scenarios[which]);
    return po_check_same_rules(rules, present, error);
}

po_status po_versions_build(po_context *context, po_versions *versions, po_error *error) {
    arguments given;
    PO_TRY(read_arguments(context->request, &given, error));
    for (int which = PO_OLD; which < PO_VERSIONS; which++) {
        const po_status status = build_version(context, &given, which, versions, error);
        if (status == PO_OK) continue;
        po_error_set(error, "the %s version: %s", which == PO_OLD ? "old" : "new", error->message);
        return status;
    }
    const po_traits newer =
        po_request_traits(context->request, context->inputs, versions->scenarios[PO_NEW]);
    context->traits.slowness = MAX(context->traits.slowness, newer.slowness);
    return PO_OK;
}

void po_versions_release(po_versions *versions) {
    for (int which = PO_OLD; which < PO_VERSIONS; which++) {
        po_scenario_free(versions->scenarios[which]);
        po_setup_free(versions->setups[which]);
    }
}
