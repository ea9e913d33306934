#include "runner/request/setup.h"

#include "catalog/catalog.h"
#include "engine/agent_spec.h"
#include "engine/names.h"
#include <stdlib.h>
#include <string.h>

static const char *keep(po_setup *setup, const char *text) {
    return text ? g_string_chunk_insert(setup->texts, text) : NULL;
}

static po_setup *setup_new(const char *game, po_inputs *inputs) {
    po_setup *setup = g_new(po_setup, 1);
    *setup = (po_setup){.settings = g_array_new(false, false, sizeof(po_setting)),
                        .grants = g_array_new(false, false, sizeof(po_grant_request)),
                        .bans = g_array_new(false, false, sizeof(po_ban_request)),
                        .inputs = inputs,
                        .texts = g_string_chunk_new(256)};
    setup->game = keep(setup, game);
    return setup;
}

po_setup *po_setup_copy(const po_setup *setup) {
    po_setup *copy = setup_new(setup->game, setup->inputs);
    copy->payoff = keep(copy, setup->payoff);
    PO_FOR_ITEMS (po_setting, setting, setup->settings)
        po_setup_set(copy, setting->key, setting->value);
    PO_FOR_ITEMS (po_grant_request, grant, setup->grants) po_setup_grant(copy, *grant);
    PO_FOR_ITEMS (po_ban_request, ban, setup->bans) po_setup_ban(copy, *ban);
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) po_setup_seat(copy, seat, setup->agents[seat]);
    po_setup_seat(copy, -1, setup->other_agents);
    return copy;
}

void po_setup_free(po_setup *setup) {
    if (!setup) return;
    g_array_unref(setup->settings);
    g_array_unref(setup->grants);
    g_array_unref(setup->bans);
    g_string_chunk_free(setup->texts);
    g_free(setup);
}

void po_setup_set(po_setup *setup, const char *key, const char *value) {
    po_setting setting = {g_string_chunk_insert(setup->texts, key), keep(setup, value)};
    for (unsigned i = setup->settings->len; i-- > 0;)
        if (strcmp(g_array_index(setup->settings, po_setting, i).key, setting.key) == 0)
            g_array_remove_index(setup->settings, i);
    if (value) g_array_append_val(setup->settings, setting);
}

void po_setup_seat(po_setup *setup, int seat, const char *agent) {
    *(seat < 0 ? &setup->other_agents : &setup->agents[seat]) = keep(setup, agent);
}

void po_setup_grant(po_setup *setup, po_grant_request grant) {
    grant.thing = keep(setup, grant.thing);
    g_array_append_val(setup->grants, grant);
}

po_status po_setup_read_grant(po_setup *setup, const char *text, po_error *error) {
    g_autofree char *copy = g_strdup(text);
    po_grant_request grant;
    PO_TRY(po_grant_parse(copy, &grant, error));
    po_setup_grant(setup, grant);
    return PO_OK;
}

void po_setup_ban(po_setup *setup, po_ban_request ban) {
    ban.choice = keep(setup, ban.choice);
    ban.move = keep(setup, ban.move);
    g_array_append_val(setup->bans, ban);
}

static po_status read_ban(po_setup *setup, const char *text, po_error *error) {
    const char *name = text;
    int seat = 0;
    PO_TRY(po_take_seat(&name, &seat, error));
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    if (seat < 0 || g_strv_length(parts) < 2)
        return PO_REFUSE(error, "--ban needs SEAT=DECISION:MOVE, as in 1=buy:Gold, not '%s'", text);
    po_setup_ban(setup, (po_ban_request){seat, parts[0], parts[1]});
    return PO_OK;
}

char **po_split_setting(const char *text) {
    const size_t length = po_key_length(text);
    char **parts = g_new0(char *, 3);
    parts[0] = g_strndup(text, length);
    parts[1] = text[length] ? g_strdup(text + length + 1) : NULL;
    return parts;
}

po_status po_setup_read(const po_request *request, po_inputs *inputs, po_setup **setup,
                        po_error *error) {
    g_autoptr(po_setup) made = setup_new(po_given_text(request, "game"), inputs);
    made->payoff = keep(made, po_given_text(request, "payoff"));
    for (int i = 0; i < po_given(request, "set"); i++) {
        g_auto(GStrv) parts = po_split_setting(po_given_item(request, "set", i));
        if (!parts[1]) return PO_REFUSE(error, "--set needs KEY=VALUE, not '%s'", parts[0]);
        po_setup_set(made, g_strstrip(parts[0]), parts[1]);
    }
    for (int i = 0; i < po_given(request, "agent"); i++) {
        const char *agent = po_given_item(request, "agent", i);
        int seat = 0;
        PO_TRY(po_take_seat(&agent, &seat, error));
        po_setup_seat(made, seat, agent);
    }
    for (int i = 0; i < po_given(request, "grant"); i++)
        PO_TRY(po_setup_read_grant(made, po_given_item(request, "grant", i), error));
    for (int i = 0; i < po_given(request, "ban"); i++)
        PO_TRY(read_ban(made, po_given_item(request, "ban", i), error));
    *setup = g_steal_pointer(&made);
    return PO_OK;
}

static void PO_PRINTF(3, 4) append_flag(GString *line, const char *flag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    po_append_word(line, flag);
    po_append_word(line, value);
}

static char *label_of(const po_setup *setup, const po_scenario *scenario) {
    g_autoptr(GString) line = g_string_new(NULL);
    po_append_word(line, setup->game);
    PO_FOR_ITEMS (po_setting, setting, setup->settings)
        append_flag(line, "--set", "%s=%s", setting->key, setting->value);
    if (setup->payoff) append_flag(line, "--payoff", "%s", setup->payoff);
    int seats = scenario->schema.layout.seats;
    const po_strategy *last = scenario->seats[seats - 1];
    for (int seat = 0; seat < seats; seat++)
        if (strcmp(scenario->seats[seat]->spec, last->spec) != 0)
            append_flag(line, "--agent", "%d=%s", seat + 1, scenario->seats[seat]->spec);
    append_flag(line, "--agent", "%s", last->spec);
    PO_FOR_ITEMS (po_grant_request, grant, setup->grants) {
        if (grant->priced)
            append_flag(line, "--grant", "%d=%s@%d", grant->seat + 1, grant->thing, grant->price);
        else
            append_flag(line, "--grant", "%d=%s", grant->seat + 1, grant->thing);
    }
    PO_FOR_ITEMS (po_ban_request, ban, setup->bans)
        append_flag(line, "--ban", "%d=%s:%s", ban->seat + 1, ban->choice, ban->move);
    return strdup(line->str + 1);
}

po_status po_setup_build(const po_setup *setup, po_scenario **scenario, po_error *error) {
    po_recipe recipe = {.game = setup->game,
                        .payoff = setup->payoff,
                        .settings = (const void *)setup->settings->data,
                        .setting_count = (int)setup->settings->len,
                        .other_agents = setup->other_agents,
                        .default_agent = setup->inputs->default_agent,
                        .grants = (const void *)setup->grants->data,
                        .grant_count = (int)setup->grants->len,
                        .bans = (const void *)setup->bans->data,
                        .ban_count = (int)setup->bans->len,
                        .files = &setup->inputs->source,
                        .compiler = setup->inputs->compiler,
                        .guests = setup->inputs->guests,
                        .watch = setup->watch,
                        .lenders = setup->lenders};
    memcpy((void *)recipe.agents, (const void *)setup->agents, sizeof recipe.agents);
    PO_TRY(po_catalog_build(&recipe, scenario, error));
    (*scenario)->label = label_of(setup, *scenario);
    po_inputs_take_warnings(setup->inputs, *scenario);
    return PO_OK;
}

po_status po_agent_with(const char *agent, const char *key, const char *value, char **changed,
                        po_error *error) {
    po_agent_spec spec;
    PO_TRY(po_agent_spec_parse(agent, &spec, error));
    g_autofree po_setting *settings = g_new(po_setting, (size_t)spec.setting_count + 1);
    int count = 0;
    for (int i = 0; i < spec.setting_count; i++)
        if (!po_same_name(spec.settings[i].key, key)) settings[count++] = spec.settings[i];
    settings[count++] = (po_setting){key, value};
    char *text = po_agent_spec_write(spec.name, settings, count);
    *changed = g_strdup(text);
    free(text);
    po_agent_spec_release(&spec);
    return *changed ? PO_OK : PO_FAIL(error, "out of memory");
}
