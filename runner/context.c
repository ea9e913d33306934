#include "runner/context.h"

#include "runner/exact.h"
#include <string.h>

/* Whether the game or any agent, in whichever option, has this in its name. */
static bool mentions(const po_request *request, const char *word) {
    const po_option *option = NULL;
    for (int number = 0; (option = po_command_option(request->command, number)); number++)
        for (int i = 0; !option->local && i < po_given(request, option->name); i++)
            if (strcmp(option->name, "title") != 0 &&
                strstr(po_given_item(request, option->name, i), word))
                return true;
    return false;
}

uint64_t po_context_usual(const po_context *context, uint64_t usual) {
    uint64_t slowness = mentions(context->request, "rollout") ? 1000
                        : mentions(context->request, ".lua")  ? 100
                                                              : 1;
    return MAX(usual / slowness, MIN(usual, 100));
}

uint64_t po_context_games(const po_context *context, uint64_t usual) {
    return po_given_count(context->request, "games", po_context_usual(context, usual));
}

json_t *po_rules_of(const po_scenario *scenario) {
    return json_pack("{sosiss}", "game", po_json_text(scenario->game->name), "version",
                     scenario->game->version, "generator", PO_GENERATOR);
}

static const char *text_in(const json_t *rules, const char *key) {
    const char *text = json_string_value(json_object_get(rules, key));
    return text ? text : "unknown";
}

po_status po_check_same_rules(const json_t *stored, const json_t *present, po_error *error) {
    if (!stored || json_equal(stored, present)) return PO_OK;
    if (strcmp(text_in(stored, "generator"), text_in(present, "generator")) != 0)
        return PO_REFUSE(error,
                         "the result was played with the generator '%s', not '%s', so its games "
                         "cannot be repeated",
                         text_in(stored, "generator"), text_in(present, "generator"));
    return PO_REFUSE(
        error,
        "the result was played by rules version %d of %s, not version %d of %s, so its games "
        "cannot be repeated; show, plot and report still work",
        (int)json_integer_value(json_object_get(stored, "version")), text_in(stored, "game"),
        (int)json_integer_value(json_object_get(present, "version")), text_in(present, "game"));
}

po_status po_context_build(po_context *context, const po_setup *setup, po_scenario **scenario,
                           po_error *error) {
    g_autoptr(po_scenario) made = NULL;
    po_setup watched = *setup;
    watched.watch = po_context_watch(context);
    const char *activity = context->activity;
    context->activity = "Solving";
    po_status status = po_setup_build(&watched, &made, error);
    context->activity = activity;
    PO_TRY(status);
    if (!context->rules) {
        context->rules = po_rules_of(made);
        PO_TRY(po_check_same_rules(context->earlier_rules, context->rules, error));
    }
    *scenario = g_steal_pointer(&made);
    return PO_OK;
}

po_status po_context_scenario(po_context *context, const po_scenario **scenario, po_error *error) {
    if (!context->scenario)
        PO_TRY(po_context_build(context, context->setup, &context->scenario, error));
    *scenario = context->scenario;
    return PO_OK;
}
