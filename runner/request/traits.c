/* Finds the agents that a request names, and reads what they declare. One that cannot be found is
 * passed over here, and refused when it is seated. */
#include "runner/request/setup.h"

#include "engine/agent_spec.h"
#include "engine/names.h"
#include <string.h>

static void add_agents(po_traits *traits, const po_scenario *scenario, const char *list,
                       const char *separator);

static bool is_inner_agent(const po_agent *agent, const char *parameter) {
    const char *inner = po_agent_traits_of(agent).inner_agent;
    return inner && po_same_name(inner, parameter);
}

static void add_agent(po_traits *traits, const po_scenario *scenario, const char *text) {
    po_agent_spec spec;
    po_agent_code code;
    po_error ignored;
    if (po_agent_spec_parse(text, &spec, &ignored) != PO_OK) return;
    if (scenario->library->find_agent(scenario->library, spec.name, &code, &ignored) == PO_OK) {
        const po_agent *agent = code.by_isa[PO_ISA_SCALAR];
        traits->slowness = MAX(traits->slowness, agent->slowness);
        traits->solves |= po_agent_traits_of(agent).solves;
        for (int i = 0; i < spec.setting_count; i++)
            if (is_inner_agent(agent, spec.settings[i].key))
                add_agents(traits, scenario, spec.settings[i].value, "|");
    }
    po_agent_spec_release(&spec);
}

static void add_agents(po_traits *traits, const po_scenario *scenario, const char *list,
                       const char *separator) {
    g_auto(GStrv) agents = g_strsplit(list, separator, -1);
    for (char **agent = agents; *agent; agent++) add_agent(traits, scenario, g_strstrip(*agent));
}

/* AGENT, SEAT=AGENT, NAME=AGENT, or a JSON object with the key "agent". */
static void add_labelled(po_traits *traits, const po_scenario *scenario, const char *text) {
    json_auto_t *object = *text == '{' ? json_loads(text, 0, NULL) : NULL;
    const char *agent = object ? json_string_value(json_object_get(object, "agent"))
                               : text + po_agent_label_length(text);
    if (agent) add_agent(traits, scenario, agent);
}

/* KEY=VALUES, where the key is agent[.SEAT], or a parameter of it that names an agent. */
static void add_varied(po_traits *traits, const po_scenario *scenario, const char *text) {
    g_auto(GStrv) parts = po_split_setting(text);
    const char *key = g_strstrip(parts[0]), *parameter = strrchr(key, '.');
    if (!parts[1] || !g_regex_match_simple("^agent($|\\.)", key, G_REGEX_CASELESS, 0)) return;
    bool of_agents = !parameter || g_ascii_isdigit(parameter[1]);
    bool by_semicolon = strpbrk(parts[1], of_agents ? ";:" : ";");
    for (int i = 0; !of_agents && po_catalog_agent(scenario, i); i++)
        of_agents = is_inner_agent(po_catalog_agent(scenario, i), parameter + 1);
    if (of_agents) add_agents(traits, scenario, parts[1], by_semicolon ? ";" : ",");
}

po_traits po_request_traits(const po_request *request, po_inputs *inputs, po_scenario *scenario) {
    po_traits traits = {MAX(scenario->game->slowness, 1)};
    scenario->files = &inputs->source;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        add_agent(&traits, scenario, scenario->seats[seat]->spec);
    PO_FOR_OPTIONS (option, request->command)
        for (int i = 0; option->value && i < po_given(request, option->name); i++) {
            const char *text = po_given_item(request, option->name, i);
            if (strstr(option->value, "AGENT")) add_labelled(&traits, scenario, text);
            if (strstr(option->value, "VALUES")) add_varied(&traits, scenario, text);
        }
    scenario->files = NULL;
    return traits;
}

bool po_agent_solves(const po_scenario *scenario, const char *agent) {
    g_autofree char *name = agent ? g_strndup(agent, po_agent_name_length(agent)) : NULL;
    for (int i = 0; name && po_catalog_agent(scenario, i); i++)
        if (po_same_name(po_catalog_agent(scenario, i)->name, name))
            return po_agent_traits_of(po_catalog_agent(scenario, i)).solves;
    return false;
}

void po_traits_store(po_traits traits, json_t *stored) {
    PO_SET(stored, "traits",
           json_pack("{sisb}", "slowness", traits.slowness, "solves", traits.solves));
}

po_traits po_traits_restore(const po_request *request, const json_t *stored) {
    int slowness = 1, solves = false;
    if (json_unpack(json_object_get(stored, "traits"), "{sisb}", "slowness", &slowness, "solves",
                    &solves) == 0)
        return (po_traits){MAX(slowness, 1), solves};
    /* Results without traits were played by this rule, which goes by the text of their options. */
    PO_FOR_OPTIONS (option, request->command) {
        const char *name = option->name;
        for (int i = 0;
             !option->local && !g_str_equal(name, "title") && i < po_given(request, name); i++) {
            const char *text = po_given_item(request, name, i);
            if (strstr(text, ".lua")) slowness = MAX(slowness, 100);
            if (strstr(text, "rollout")) slowness = 1000;
            solves |= strstr(text, "optimal") &&
                      (g_str_equal(name, "agent") || g_str_equal(name, "vary"));
        }
    }
    return (po_traits){slowness, solves};
}
