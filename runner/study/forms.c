#include "runner/study/study.h"

#include "analysis/record.h"
#include "engine/names.h"
#include "runner/request/setup.h"
#include <string.h>

typedef const po_study_reader reader;

/* Takes one KEY: VALUE. */
typedef po_status pair_taker(reader *in, const char *key, const po_yaml_node *value, void *into);

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && g_ascii_strcasecmp(word, *words) != 0) words++;
    return *words != NULL;
}
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

static const po_yaml_node *first_of(const po_yaml_node *node) {
    return (const void *)node->items->data;
}

static po_status require_text(reader *in, const po_yaml_node *node) {
    if (node->kind == PO_YAML_TEXT) return PO_OK;
    g_autofree char *what = node->key ? g_strdup_printf("'%s'", node->key) : g_strdup("this item");
    if (node->kind == PO_YAML_EMPTY) return PO_REFUSE_AT(node, in->error, "%s has no value", what);
    return PO_REFUSE_AT(node, in->error, "%s takes one value, not a %s", what,
                        node->kind == PO_YAML_LIST ? "list" : "map");
}

static po_status add(reader *in, const char *option, const po_yaml_node *node, const char *text) {
    if (po_request_add(in->request, option, text, in->error) == PO_OK) return PO_OK;
    const char *cause = in->error->message;
    return PO_REFUSE_AT(node, in->error, "%s", cause + strspn(cause, "-"));
}

static po_status append_text(reader *in, const po_yaml_node *node, GString *text) {
    PO_TRY(require_text(in, node));
    g_string_append(text, node->text);
    return PO_OK;
}

/* A text, or a list as a/b/c. */
static po_status append_value(reader *in, const po_yaml_node *node, GString *text) {
    if (node->kind != PO_YAML_LIST) return append_text(in, node, text);
    if (node->items->len == 0) g_string_append(text, "none");
    PO_FOR_ITEMS (po_yaml_node, item, node->items) {
        PO_TRY(require_text(in, item));
        g_string_append_printf(text, "%s%s", item == first_of(node) ? "" : "/", item->text);
    }
    return PO_OK;
}

/* NAME:KEY=VALUE, or {NAME: {KEY: VALUE}}, whose values may be agents again. */
static po_status append_agent(reader *in, const po_yaml_node *node, GString *text) {
    if (node->kind != PO_YAML_MAP) return append_text(in, node, text);
    const po_yaml_node *named = first_of(node);
    if (node->items->len != 1 || named->kind == PO_YAML_TEXT || named->kind == PO_YAML_LIST)
        return PO_REFUSE_AT(node, in->error,
                            "write an agent as NAME:KEY=VALUE or as {NAME: {KEY: VALUE}}");
    g_string_append(text, named->key);
    PO_FOR_ITEMS (po_yaml_node, parameter, named->items) {
        g_autoptr(GString) value = g_string_new(NULL);
        PO_TRY(
            (parameter->kind == PO_YAML_MAP ? append_agent : append_value)(in, parameter, value));
        g_string_append_printf(text, strpbrk(value->str, ",(") ? "%c%s=(%s)" : "%c%s=%s",
                               parameter == first_of(named) ? ':' : ',', parameter->key,
                               value->str);
    }
    return PO_OK;
}

/* The folder's name becomes part of a value in which these marks have a meaning. */
static po_status check_folder(reader *in, const po_yaml_node *node, const char *written,
                              const char *rebased, const char *marks) {
    const char *mark = strpbrk(in->folder, marks);
    if (!mark || g_str_equal(written, rebased)) return PO_OK;
    return PO_REFUSE_AT(node, in->error,
                        "'%s' cannot be named from here, since the study's folder has a '%c' in "
                        "its name; run the study from that folder",
                        written, *mark);
}

static po_status read_agent(reader *in, const po_yaml_node *node, char **agent) {
    g_autoptr(GString) text = g_string_new(NULL);
    PO_TRY(append_agent(in, node, text));
    *agent = po_rebase_agent(in->folder, text->str);
    return PO_OK;
}

static bool is_range(const po_yaml_node *node) {
    return po_yaml_node_find(node, "from") && po_yaml_node_find(node, "to");
}

/* A map's pairs, with the keys of inner maps joined by dots; KEY=VALUE; or a list of those. */
static po_status take_pairs(reader *in, const char *outer, const po_yaml_node *node,
                            pair_taker *take, void *into) {
    if (node->kind == PO_YAML_TEXT) {
        g_auto(GStrv) parts = po_split_setting(node->text);
        if (!parts[1]) return PO_REFUSE_AT(node, in->error, "'%s' is not KEY: VALUE", node->text);
        po_yaml_node value = *node;
        value.text = g_strstrip(parts[1]);
        return take(in, g_strstrip(parts[0]), &value, into);
    }
    PO_FOR_ITEMS (po_yaml_node, item, node->items) {
        g_autofree char *key =
            outer ? g_strconcat(outer, ".", item->key, NULL) : g_strdup(item->key);
        bool inner = !item->key || (item->kind == PO_YAML_MAP && !is_range(item));
        PO_TRY(inner ? take_pairs(in, key, item, take, into) : take(in, key, item, into));
    }
    return PO_OK;
}

/* That of a key or, for a cell, of its table. NULL, with a suggestion, if there is none. */
static const po_parameter *find_parameter(reader *in, const char *key, po_error *error) {
    g_autofree char *head = g_strndup(key, strcspn(key, "."));
    po_suggestion suggestion = {.typed = head};
    for (const po_parameter *known = in->game->parameters; known && known->name; known++) {
        if (po_same_name(known->name, head) || po_same_name(known->name, key)) return known;
        po_suggestion_add(&suggestion, known->name);
    }
    po_refuse_unknown(&suggestion, "parameter", in->game->name, error);
    return NULL;
}

static char *rebase_setting(reader *in, const char *key, const char *value) {
    po_error ignored;
    const po_parameter *parameter = in->game ? find_parameter(in, key, &ignored) : NULL;
    if (!parameter) return po_rebase_value(in->folder, value);
    return parameter->type == PO_TABLE && !strchr(key, '.') ? po_rebase_path(in->folder, value)
                                                            : g_strdup(value);
}

static po_status read_setting(reader *in, const char *key, const po_yaml_node *node, char **value) {
    g_autoptr(GString) text = g_string_new(NULL);
    PO_TRY(append_value(in, node, text));
    *value = rebase_setting(in, key, text->str);
    return PO_OK;
}

static po_status add_pair(reader *in, const char *option, const po_yaml_node *node, const char *key,
                          const char *value) {
    g_autofree char *start = g_strconcat(key, "=", NULL);
    for (int i = 0; !IS_ONE_OF(option, "grant", "ban") && i < po_given(in->request, option); i++)
        if (g_str_has_prefix(po_given_item(in->request, option, i), start))
            return PO_REFUSE_AT(node, in->error, "duplicate key '%s'", key);
    g_autofree char *text = g_strconcat(start, value, NULL);
    return add(in, option, node, text);
}

static po_status take_setting(reader *in, const char *key, const po_yaml_node *node, void *option) {
    if (in->game && !find_parameter(in, key, in->error))
        return PO_REFUSE_AT(node, in->error, "%s", in->error->message);
    g_autofree char *value = NULL;
    PO_TRY(read_setting(in, key, node, &value));
    return add_pair(in, option, node, key, value);
}

static po_status take_grant(reader *in, const char *seat, const po_yaml_node *node, void *option) {
    if (!g_ascii_string_to_unsigned(seat, 10, 1, PO_MAX_SEATS, NULL, NULL))
        return PO_REFUSE_AT(node, in->error, "unknown key '%s'; a seat goes by its number", seat);
    PO_FOR_ITEMS (po_yaml_node, thing, node->items) PO_TRY(take_grant(in, seat, thing, option));
    if (node->kind == PO_YAML_LIST) return PO_OK;
    PO_TRY(require_text(in, node));
    return add_pair(in, option, node, seat, node->text);
}

static po_status append_range(reader *in, const po_yaml_node *range, GString *text) {
    PO_FOR_ITEMS (po_yaml_node, part, range->items) {
        if (!IS_ONE_OF(part->key, "from", "to", "step"))
            return PO_REFUSE_AT(part, in->error, "unknown key '%s'; a range has from, to and step",
                                part->key);
        PO_TRY(require_text(in, part));
    }
    const po_yaml_node *step = po_yaml_node_find(range, "step");
    g_string_append_printf(text, "%s..%s%s%s", po_yaml_node_find(range, "from")->text,
                           po_yaml_node_find(range, "to")->text, step ? ":" : "",
                           step ? step->text : "");
    return PO_OK;
}

static po_status append_choice(reader *in, const char *key, const po_yaml_node *node,
                               const char *joint, GString *text) {
    g_autoptr(GString) written = g_string_new(NULL);
    PO_TRY((node->kind == PO_YAML_MAP ? append_agent : append_value)(in, node, written));
    g_autofree char *value = rebase_setting(in, key, g_strstrip(written->str));
    g_string_append_printf(text, "%s%s", text->len ? joint : "", value);
    return check_folder(in, node, written->str, value, ",;:");
}

static po_status take_variation(reader *in, const char *key, const po_yaml_node *node,
                                void *option) {
    const char *joint = g_regex_match_simple("^agent(\\.[^.]+)?$", key, 0, 0) ? ";" : ",";
    g_autoptr(GString) text = g_string_new(NULL);
    if (node->kind == PO_YAML_MAP) {
        PO_TRY(append_range(in, node, text));
    } else if (node->kind == PO_YAML_LIST) {
        PO_FOR_ITEMS (po_yaml_node, item, node->items)
            PO_TRY(append_choice(in, key, item, joint, text));
    } else {
        PO_TRY(require_text(in, node));
        g_auto(GStrv) parts = g_strsplit(node->text, joint, -1);
        po_yaml_node part = *node;
        for (int i = 0; (part.text = parts[i]); i++)
            PO_TRY(append_choice(in, key, &part, joint, text));
    }
    return add_pair(in, option, node, key, text->str);
}

static po_status add_agent(reader *in, const char *option, const char *seat,
                           const po_yaml_node *node) {
    g_autofree char *agent = NULL;
    PO_TRY(read_agent(in, node, &agent));
    return seat ? add_pair(in, option, node, seat, agent) : add(in, option, node, agent);
}

static bool names_seats(const char *key) {
    return g_ascii_string_to_unsigned(key, 10, 1, PO_MAX_SEATS, NULL, NULL) ||
           IS_ONE_OF(key, "others", "all", "default");
}

/* One agent, a map from seats, or a list: in the order of the seats, unless it names some. */
static po_status add_seats(reader *in, const char *option, const po_yaml_node *node) {
    bool by_seat = node->kind == PO_YAML_LIST || node->items->len != 1 ||
                   names_seats(first_of(node)->key) || first_of(node)->kind == PO_YAML_TEXT;
    if (node->kind == PO_YAML_TEXT || !by_seat) return add_agent(in, option, NULL, node);
    bool in_order = node->kind == PO_YAML_LIST && node->items->len > 1;
    PO_FOR_ITEMS (po_yaml_node, item, node->items)
        in_order &= !item->text || !g_regex_match_simple("^\\d+=", item->text, 0, 0);
    PO_FOR_ITEMS (po_yaml_node, item, node->items) {
        if (item->key && !names_seats(item->key))
            return PO_REFUSE_AT(item, in->error,
                                "unknown key '%s'; agents are listed by seat number, and 'others'",
                                item->key);
        g_autofree char *place = g_strdup_printf("%d", (int)(item - first_of(node)) + 1);
        const char *seat = item->key && g_ascii_isdigit(*item->key) ? item->key : NULL;
        PO_TRY(add_agent(in, option, in_order ? place : seat, item));
    }
    return PO_OK;
}

static po_status take_own_setting(reader *in, const char *key, const po_yaml_node *node,
                                  void *settings) {
    g_autofree char *value = NULL;
    PO_TRY(read_setting(in, key, node, &value));
    if (json_object_get(settings, key))
        return PO_REFUSE_AT(node, in->error, "duplicate key '%s'", key);
    json_object_set_new(settings, key, json_string(value));
    return PO_OK;
}

static po_status read_own_grants(reader *in, const po_yaml_node *node, json_t *things) {
    PO_FOR_ITEMS (po_yaml_node, thing, node->items) PO_TRY(read_own_grants(in, thing, things));
    if (node->kind == PO_YAML_LIST) return PO_OK;
    PO_TRY(require_text(in, node));
    json_array_append_new(things, json_string(node->text));
    return PO_OK;
}

static po_status read_entrant_part(reader *in, const po_yaml_node *part, json_t *entrant) {
    const char *key = g_str_equal(part->key, "grants") ? "grant" : part->key;
    if (json_object_get(entrant, key))
        return PO_REFUSE_AT(part, in->error, "this entrant has its %s already", key);
    if (g_str_equal(key, "set"))
        return take_pairs(in, NULL, part, take_own_setting,
                          json_object_get(PO_SET(entrant, key, json_object()), key));
    if (g_str_equal(key, "grant"))
        return read_own_grants(in, part, json_object_get(PO_SET(entrant, key, json_array()), key));
    g_autofree char *agent = NULL;
    if (g_str_equal(key, "agent"))
        PO_TRY(read_agent(in, part, &agent));
    else if (g_str_equal(key, "name"))
        PO_TRY(require_text(in, part));
    else
        return PO_REFUSE_AT(part, in->error,
                            "unknown key '%s'; an entrant has name, agent, grant and set", key);
    json_object_set_new(entrant, key, json_string(agent ? agent : part->text));
    return PO_OK;
}

/* Whether a map is an agent with parameters, as opposed to an entrant's set-up. */
static bool is_agent_map(const po_yaml_node *node) {
    return node->items->len == 1 && first_of(node)->kind == PO_YAML_MAP &&
           !IS_ONE_OF(first_of(node)->key, "agent", "set", "grant", "grants");
}

/* An entrant with a set-up travels as one JSON object; see tournament/tournament.h. */
static po_status add_entrant(reader *in, const char *option, const char *name,
                             const po_yaml_node *node) {
    bool only_agent =
        node->kind == PO_YAML_TEXT || node->kind == PO_YAML_LIST || is_agent_map(node);
    if (only_agent && !name) return add_agent(in, option, NULL, node);
    json_auto_t *entrant = json_object();
    if (name) json_object_set_new(entrant, "name", json_string(name));
    po_yaml_node agent = *node;
    agent.key = "agent";
    if (only_agent)
        PO_TRY(read_entrant_part(in, &agent, entrant));
    else
        PO_FOR_ITEMS (po_yaml_node, part, node->items) PO_TRY(read_entrant_part(in, part, entrant));
    char *text = json_dumps(entrant, JSON_COMPACT);
    po_status status = add(in, option, node, text ? text : "");
    free(text);
    return status;
}

/* `rounds: 5..8` and `capped: <1%`, where flags have rounds=5..8 and capped<1%. */
static po_status add_target(reader *in, const char *option, const po_yaml_node *node) {
    PO_TRY(require_text(in, node));
    bool has_relation = g_regex_match_simple("^[<>=≤≥]", node->text, 0, 0);
    g_autofree char *text = g_strconcat(node->key, has_relation ? "" : "=", node->text, NULL);
    return add(in, option, node, text);
}

static po_status add_switch(reader *in, const char *option, const po_yaml_node *node) {
    if (IS_ONE_OF(node->text, "false", "no", "off", "0")) return PO_OK;
    if (IS_ONE_OF(node->text, "true", "yes", "on", "1")) return add(in, option, node, "");
    return PO_REFUSE_AT(node, in->error, "%s must be true or false, not '%s'", option, node->text);
}

static bool takes(const po_option *option, const char *word) {
    return option->value && strstr(option->value, word);
}

static po_status add_one(reader *in, const po_option *option, const po_yaml_node *node) {
    if (takes(option, "AGENT")) return add_agent(in, option->name, NULL, node);
    PO_TRY(require_text(in, node));
    if (option->kind == PO_TAKES_NOTHING) return add_switch(in, option->name, node);
    bool is_path = IS_ONE_OF(option->name, "game", "new")
                       ? po_names_code(node->text) || strchr(node->text, '.')
                       : option->kind == PO_TAKES_PATH;
    g_autofree char *text = is_path ? po_rebase_path(in->folder, node->text) : g_strdup(node->text);
    return add(in, option->name, node, text);
}

static po_status add_each(reader *in, const po_option *option, const po_yaml_node *node) {
    bool of_targets = IS_ONE_OF(option->name, "target", "expect");
    if (node->kind == PO_YAML_MAP && of_targets) {
        PO_FOR_ITEMS (po_yaml_node, item, node->items) PO_TRY(add_target(in, option->name, item));
        return PO_OK;
    }
    if (node->kind != PO_YAML_LIST) return add_one(in, option, node);
    PO_FOR_ITEMS (po_yaml_node, item, node->items) PO_TRY(add_each(in, option, item));
    return PO_OK;
}

/* Some commands also take a key without values. */
static po_status add_variations(reader *in, const po_option *option, const po_yaml_node *node) {
    if (node->kind == PO_YAML_TEXT && takes(option, "[=") && !strchr(node->text, '='))
        return add(in, option->name, node, node->text);
    if (node->kind != PO_YAML_LIST)
        return take_pairs(in, NULL, node, take_variation, (char *)option->name);
    PO_FOR_ITEMS (po_yaml_node, item, node->items) PO_TRY(add_variations(in, option, item));
    return PO_OK;
}

po_status po_study_add(reader *in, const po_option *option, const po_yaml_node *node) {
    char *name = (char *)option->name;
    if (!option->repeats) return add_one(in, option, node);
    if (node->kind == PO_YAML_EMPTY) return PO_OK;
    if (IS_ONE_OF(name, "set", "before", "after"))
        return take_pairs(in, NULL, node, take_setting, name);
    if (g_str_equal(name, "vary")) return add_variations(in, option, node);
    if (IS_ONE_OF(name, "grant", "ban")) return take_pairs(in, NULL, node, take_grant, name);
    if (takes(option, "[SEAT=]")) return add_seats(in, name, node);
    if (!g_str_equal(name, "entrants") || node->kind == PO_YAML_TEXT)
        return add_each(in, option, node);
    PO_FOR_ITEMS (po_yaml_node, item, node->items) PO_TRY(add_entrant(in, name, item->key, item));
    return PO_OK;
}
