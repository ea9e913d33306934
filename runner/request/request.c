#include "runner/request/request.h"

#include "engine/names.h"
#include <string.h>

const po_command po_setup_options = {"a set-up", .groups = PO_OPTIONS_RULES | PO_OPTIONS_SEATS};

const po_command *po_find_command(const po_command *const *commands, const char *name,
                                  po_error *error) {
    po_suggestion suggestion = {name, "playout --help"};
    for (; *commands; commands++) {
        if (strcmp((*commands)->name, name) == 0) return *commands;
        po_suggestion_add(&suggestion, (*commands)->name);
    }
    po_refuse_unknown(&suggestion, "command", NULL, error);
    return NULL;
}

void po_reply_release(po_reply *reply) {
    po_record_free(reply->record);
    g_free(reply->text);
    g_free(reply->postscript);
    *reply = (po_reply){0};
}

po_request *po_request_new(const po_command *command) {
    return g_memdup2(&(po_request){command, json_object()}, sizeof(po_request));
}

po_request *po_request_copy(const po_request *request) {
    return g_memdup2(&(po_request){request->command, json_deep_copy(request->values),
                                   g_strdupv(request->sources)},
                     sizeof(po_request));
}

void po_request_free(po_request *request) {
    if (!request) return;
    json_decref(request->values);
    g_strfreev(request->sources);
    g_free(request);
}

static bool has_own(const po_command *command, const char *name) {
    for (const po_option *own = command->options; own && own->name; own++)
        if (strcmp(own->name, name) == 0) return true;
    return false;
}

static bool inherits(const po_command *command, const po_option *shared) {
    return shared->group & command->groups && !has_own(command, shared->name);
}

/* Whether this is the option after `*last`, which becomes NULL once it has been passed. */
static bool comes_next(const po_option *option, const po_option **last) {
    if (!*last) return true;
    if (*last == option) *last = NULL;
    return false;
}

const po_option *po_next_option(const po_command *command, const po_option *last) {
    for (const po_option *shared = po_shared_options; shared->name; shared++)
        if (shared->bare && inherits(command, shared) && comes_next(shared, &last)) return shared;
    for (const po_option *own = command->options; own && own->name; own++)
        if (comes_next(own, &last)) return own;
    for (const po_option *shared = po_shared_options; shared->name; shared++)
        if (!shared->bare && inherits(command, shared) && comes_next(shared, &last)) return shared;
    return NULL;
}

const po_option *po_command_find_option(const po_command *command, const char *name,
                                        po_error *error) {
    PO_FOR_OPTIONS (option, command)
        if (strcmp(option->name, name) == 0) return option;
    if (strcmp(name, "shard") == 0 && command->experiment) {
        po_error_set(error,
                     "%s cannot be split with --shard, since shards cannot share what it decides "
                     "on the way; mpirun can spread it",
                     command->name);
        return NULL;
    }
    if (strcmp(name, "agent") == 0 && command->why_no_agent) {
        po_error_set(error, "%s", command->why_no_agent);
        return NULL;
    }
    po_suggestion suggestion = {.typed = name};
    PO_FOR_OPTIONS (option, command)
        if (!option->bare) po_suggestion_add(&suggestion, option->name);
    if (suggestion.nearest[0])
        po_error_set(error, "%s has no option --%s; did you mean --%s?", command->name, name,
                     suggestion.nearest);
    else
        po_error_set(error, "%s has no option --%s; 'playout %s --help' lists them%s",
                     command->name, name, command->name,
                     command->groups & PO_OPTIONS_RULES
                         ? ", and --set NAME=VALUE changes a game's parameter"
                         : "");
    return NULL;
}

po_status po_request_add(po_request *request, const char *name, const char *value,
                         po_error *error) {
    const po_option *option = po_command_find_option(request->command, name, error);
    if (!option) return PO_BAD_INPUT;
    if (option->kind == PO_TAKES_NOTHING) value = "true";
    PO_TRY(po_option_check(option, value, error));
    if (!option->local && !g_utf8_validate(value, -1, NULL))
        return PO_REFUSE(error, "the value of '%s' is not UTF-8, so a result could not record it",
                         name);
    if (!option->repeats || !po_given(request, name))
        json_object_set_new(request->values, name, json_array());
    json_array_append_new(json_object_get(request->values, name), json_string_nocheck(value));
    return PO_OK;
}

void po_request_remove(po_request *request, const char *name) {
    json_object_del(request->values, name);
}

po_status po_request_override(po_request *request, const po_request *from, po_error *error) {
    PO_FOR_OPTIONS (option, request->command)
        for (int i = 0; i < po_given(from, option->name); i++)
            PO_TRY(
                po_request_add(request, option->name, po_given_item(from, option->name, i), error));
    return PO_OK;
}

const po_option *po_request_unshardable(const po_request *request) {
    PO_FOR_OPTIONS (option, request->command)
        if (option->unshardable && po_given(request, option->name)) return option;
    return NULL;
}

/* An earlier argument may be the one that was left out, so an example shows them all. */
static po_status refuse_missing(const po_request *request, const po_option *option,
                                po_error *error) {
    const po_command *command = request->command;
    if (!option->bare)
        return PO_REFUSE(error, "%s needs --%s %s: %s", command->name, option->name, option->value,
                         option->help);
    if (strstr(option->value, "AGENT") && po_given(request, "agent"))
        return PO_REFUSE(
            error, "%s needs %s: %s; give it without a flag, since --agent fills the other seats",
            command->name, option->value, option->help);
    const char *example = command->examples ? command->examples : "";
    return PO_REFUSE(error, "%s needs %s: %s%s%.*s", command->name, option->value, option->help,
                     *example ? ". For example: " : "", (int)strcspn(example, "\n"), example);
}

po_status po_request_check(const po_request *request, po_error *error) {
    PO_FOR_OPTIONS (option, request->command)
        if (option->required && !po_given(request, option->name))
            return refuse_missing(request, option, error);
    if (po_given(request, "json") && (po_given(request, "csv") || po_given(request, "sheet")))
        return PO_REFUSE(error, "choose either --json or CSV");
    return PO_OK;
}

int po_given(const po_request *request, const char *name) {
    return (int)json_array_size(json_object_get(request->values, name));
}

const char *po_given_item(const po_request *request, const char *name, int index) {
    return json_string_value(json_array_get(json_object_get(request->values, name), (size_t)index));
}

const char *po_given_text(const po_request *request, const char *name) {
    return po_given_item(request, name, 0);
}

uint64_t po_given_count(const po_request *request, const char *name, uint64_t otherwise) {
    uint64_t count = 0;
    return po_given(request, name) && po_parse_count(po_given_text(request, name), &count)
               ? count
               : otherwise;
}

double po_given_number(const po_request *request, const char *name, double otherwise) {
    double number = 0;
    return po_given(request, name) && po_parse_number(po_given_text(request, name), &number)
               ? number
               : otherwise;
}

void po_request_store(const po_request *request, json_t *stored) {
    json_t *options = json_object();
    PO_FOR_OPTIONS (option, request->command)
        if (!option->local && po_given(request, option->name))
            json_object_set_new(options, option->name,
                                json_deep_copy(json_object_get(request->values, option->name)));
    PO_SET(stored, "command", request->command->name, "options", options);
}

po_status po_request_restore(const po_command *const *commands, const json_t *stored,
                             po_request **request, po_error *error) {
    const char *name = json_string_value(json_object_get(stored, "command"));
    const po_command *command = name ? po_find_command(commands, name, error) : NULL;
    if (!command || !command->experiment)
        return PO_REFUSE(error, "it holds no experiment that this version can repeat");
    g_autoptr(po_request) made = po_request_new(command);
    json_t *texts = NULL;
    json_object_foreach(json_object_get(stored, "options"), name, texts) {
        const po_option *option = po_command_find_option(command, name, error);
        if (!option) return PO_BAD_INPUT;
        /* A file must not be able to choose where results are written. */
        for (size_t i = 0; !option->local && i < json_array_size(texts); i++) {
            const char *text = json_string_value(json_array_get(texts, i));
            PO_TRY(po_request_add(made, name, text ? text : "", error));
        }
    }
    PO_TRY(po_request_check(made, error));
    *request = g_steal_pointer(&made);
    return PO_OK;
}
