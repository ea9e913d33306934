/* Between a request and the words of a command line. */
#include "runner/request/request.h"

#include "engine/agent_spec.h"
#include "engine/goal.h"
#include <string.h>

/* Marks the paths among the values of --vary agent=... */
static char *mark_varied_paths(const char *value) {
    if (!g_regex_match_simple("^agent(\\.[0-9]+)?=", value, G_REGEX_RAW, 0)) return g_strdup(value);
    const char *rest = strchr(value, '=');
    GString *marked = g_string_new_len(value, rest - value);
    while (*rest) {
        g_string_append_c(marked, *rest++);
        g_autofree char *item = g_strndup(rest, strcspn(rest, ",;")),
                        *agent = po_agent_mark_path(".", item);
        g_string_append(marked, agent);
        rest += strlen(item);
    }
    return g_string_free(marked, false);
}

static po_status add_value(po_request *request, const po_option *option, const char *value,
                           po_error *error) {
    const bool is_agent = value && option->value && strstr(option->value, "AGENT");
    const bool is_varied = value && g_str_equal(option->name, "vary");
    g_autofree char *text = is_agent    ? po_agent_mark_path(".", value)
                            : is_varied ? mark_varied_paths(value)
                                        : g_strdup(value);
    return po_request_add(request, option->name, text, error);
}

static bool has_flag(const po_command *command, const char *name) {
    const po_option *option = po_command_find_option(command, name, NULL);
    return option && !option->bare;
}

/* What a word that no argument takes was probably meant for, to g_free. `last` is the flag before
 * it, or NULL. */
static char *advice_for(const po_request *request, const po_option *last, const char *word) {
    const po_command *command = request->command;
    g_autofree char *key = g_strndup(word, strcspn(word, "="));
    const bool is_pair = *key && word[strlen(key)];
    const char *value =
        last ? po_given_item(request, last->name, po_given(request, last->name) - 1) : NULL;
    uint64_t count = 0;
    if (is_pair && has_flag(command, key)) return g_strdup_printf("did you mean --%s?", word);
    if (is_pair && has_flag(command, "vary") && (strstr(word, "..") || strchr(word, ',')))
        return g_strdup_printf("did you mean --vary %s?", word);
    if (is_pair && has_flag(command, "set")) return g_strdup_printf("did you mean --set %s?", word);
    if (last && (g_str_equal(last->name, "json") || g_str_equal(last->name, "csv")))
        return g_strdup_printf("--%s prints, so save that with > %s", last->name, word);
    if (value && last->value && strchr(last->value, '=') && !strchr(value, '='))
        return g_strdup_printf("--%s takes one word, %s", last->name, last->value);
    if (po_parse_count(word, &count) && has_flag(command, "games") && !po_given(request, "games"))
        return g_strdup_printf("did you mean --games %s?", word);
    g_autofree char *usage = po_command_usage(command);
    return g_strdup_printf("its form is '%s', and --help lists the options", usage);
}

static po_status add_argument(po_request *request, const po_option *last, const char *word,
                              po_error *error) {
    PO_FOR_OPTIONS (option, request->command)
        if (option->bare && (option->repeats || !po_given(request, option->name)))
            return add_value(request, option, word, error);
    g_autofree char *advice = advice_for(request, last, word);
    return PO_REFUSE(error, "%s does not expect '%s'; %s", request->command->name, word, advice);
}

/* A later flag usually replaces an earlier one. For these, the user probably meant both. */
static bool must_not_repeat(const po_option *option) {
    static const char *const names[] = {"where", "by", "of", "find", "payoff", PO_GOAL_NAMES, NULL};
    return !option->repeats && g_strv_contains(names, option->name);
}

/* `next` is the following word, or NULL. */
static po_status add_flag(po_request *request, const char *word, const char *next,
                          const po_option **added, bool *took_next, po_error *error) {
    word += word[1] == '-' ? 2 : 1;
    const char *sign = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    const po_option *option = *added = po_command_find_option(request->command, name, error);
    if (!option) return PO_BAD_INPUT;
    if (option->bare)
        return PO_REFUSE(error, "%s has no --%s: %s is given without a flag",
                         request->command->name, name, option->value);
    if (option->kind == PO_TAKES_NOTHING && sign)
        return PO_REFUSE(error, "--%s takes no value", name);
    *took_next = option->kind != PO_TAKES_NOTHING && !sign;
    if (*took_next && (!next || g_str_has_prefix(next, "--")))
        return PO_REFUSE(error, "--%s needs a value: %s", name, option->value);
    const char *value = sign ? sign + 1 : next;
    if (must_not_repeat(option) && po_given(request, name) &&
        g_strcmp0(po_given_text(request, name), value) != 0)
        return PO_REFUSE(error, "--%s is given twice, but %s takes only one%s", name,
                         request->command->name,
                         strcmp(name, "where") == 0 ? ": join conditions with 'and'" : "");
    return add_value(request, option, value, error);
}

po_status po_request_add_words(po_request *request, int count, const char *const *words,
                               po_error *error) {
    bool flags_ended = false;
    const po_option *last = NULL;
    for (int i = 0; i < count; i++) {
        bool took_next = false;
        if (flags_ended || words[i][0] != '-' || !words[i][1])
            PO_TRY(add_argument(request, g_steal_pointer(&last), words[i], error));
        else if (strcmp(words[i], "--") == 0)
            flags_ended = true;
        else
            PO_TRY(add_flag(request, words[i], i + 1 < count ? words[i + 1] : NULL, &last,
                            &took_next, error));
        i += took_next;
    }
    return PO_OK;
}

void po_append_word(GString *line, const char *word) {
    bool plain = *word != '\0' && *word != '=';
    for (const char *at = word; *at; at++)
        plain &= g_ascii_isalnum(*at) || strchr("_-+=./:,@%", *at);
    g_autofree char *quoted = plain ? NULL : g_shell_quote(word);
    g_string_append_printf(line, " %s", plain ? word : quoted);
}

char *po_command_usage(const po_command *command) {
    GString *usage = g_string_new("playout ");
    g_string_append(usage, command->name);
    PO_FOR_OPTIONS (option, command) {
        if (option->bare)
            g_string_append_printf(usage, option->required ? " %s%s" : " [%s%s]", option->value,
                                   option->repeats ? "..." : "");
        else if (option->required)
            g_string_append_printf(usage, " --%s %s", option->name, option->value);
    }
    return g_string_free(g_string_append(usage, " [OPTIONS]"), false);
}

char *po_request_command_line(const po_request *request) {
    GString *line = g_string_new("playout");
    po_append_word(line, request->command->name);
    PO_FOR_OPTIONS (option, request->command)
        for (int i = 0; !option->local && i < po_given(request, option->name); i++) {
            if (!option->bare) g_string_append_printf(line, " --%s", option->name);
            if (option->kind != PO_TAKES_NOTHING)
                po_append_word(line, po_given_item(request, option->name, i));
        }
    return g_string_free(line, false);
}
