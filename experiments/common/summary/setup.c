/* What was played, in words. */
#include "experiments/common/summary/summary.h"

#include "engine/agent_spec.h"
#include "engine/names.h"
#include <string.h>

static void summarize_table(po_record *record, const po_setup *setup, const char *table) {
    PO_FOR_ITEMS (po_setting, setting, setup->settings) {
        g_autofree char *head = g_strndup(setting->key, strcspn(setting->key, "."));
        if (po_same_name(head, table))
            po_record_fact(record, PO_FACT_RULE, setting->key, "%s", setting->value);
    }
}

void po_summarize_setup(po_record *record, const po_setup *setup, const po_scenario *scenario) {
    for (const po_parameter *rule = scenario->game->parameters; rule && rule->name; rule++) {
        const char *value =
            rule->type == PO_TABLE ? "a table" : po_text(scenario->values, rule->name);
        const char *help = rule->help ? rule->help : "";
        if (rule->assumed)
            po_record_fact(record, PO_FACT_ASSUMPTION, rule->name, "%s%s%s",
                           *value ? value : "unset", *help ? " – " : "", help);
        if (!po_values_changed(scenario->values, rule->name)) continue;
        if (rule->type == PO_TABLE)
            summarize_table(record, setup, rule->name);
        else
            po_record_fact(record, PO_FACT_RULE, rule->name, "%s (default %s)", value,
                           rule->preset ? rule->preset : "unset");
    }
    if (scenario->schema.payoff) {
        po_record_fact(record, PO_FACT_SETUP, "Payoff", "%s", scenario->schema.payoff_name);
        PO_SET(record->answer, "payoff", scenario->schema.payoff_name);
    }
    PO_FOR_ITEMS (po_grant_request, grant, setup->grants) {
        g_autofree char *label = g_strdup_printf("seat %d", grant->seat + 1);
        g_autofree char *price =
            grant->priced ? g_strdup_printf(" at %d", grant->price) : g_strdup("");
        po_record_fact(record, PO_FACT_RULE, label, "is granted %s%s", grant->thing, price);
    }
    PO_FOR_ITEMS (po_ban_request, ban, setup->bans) {
        g_autofree char *label = g_strdup_printf("seat %d", ban->seat + 1);
        po_record_fact(record, PO_FACT_RULE, label, "may not take %s:%s", ban->choice, ban->move);
    }
}

static bool same_agent(const po_scenario *scenario, int seat, int other) {
    return strcmp(scenario->seats[seat]->spec, scenario->seats[other]->spec) == 0;
}

void po_summarize_seats(po_record *record, const po_scenario *scenario) {
    int seats = scenario->schema.layout.seats;
    for (int first = 0, last = 0; first < seats; first = ++last) {
        while (last + 1 < seats && same_agent(scenario, first, last + 1)) last++;
        g_autofree char *label = first == last
                                     ? g_strdup_printf("Seat %d", first + 1)
                                     : g_strdup_printf("Seats %d-%d", first + 1, last + 1);
        po_record_fact(record, PO_FACT_SETUP, label, "%s", scenario->seats[first]->spec);
    }
}

char *po_say_agent(const char *spec) {
    enum { LONGEST = 24 };
    return g_strndup(spec, strlen(spec) > LONGEST ? po_agent_name_length(spec) : LONGEST);
}

char *po_say_players(const po_scenario *scenario) {
    const po_layout *layout = &scenario->schema.layout;
    GString *text = g_string_new(NULL);
    int kinds = 0;
    for (int seat = 0; seat < layout->seats; seat++) {
        int twin = 0;
        while (!same_agent(scenario, seat, twin)) twin++;
        if (twin < seat) continue;
        g_autofree char *agent = po_say_agent(scenario->seats[seat]->spec);
        if (kinds++)
            g_string_append(text,
                            kinds == 2 && layout->contest == PO_RIVALS ? " against " : " and ");
        g_string_append(text, agent);
    }
    if (kinds == 1 && layout->seats > 1) g_string_append(text, " in every seat");
    return g_string_free(text, false);
}

char *po_say_list(const GPtrArray *items, unsigned most) {
    GString *text = g_string_new(NULL);
    const unsigned named = items->len <= most + 1 ? items->len : most;
    for (unsigned i = 0; i < named; i++) {
        if (i > 0) g_string_append(text, i + 1 == items->len ? " and " : ", ");
        g_string_append(text, items->pdata[i]);
    }
    if (named < items->len) g_string_append_printf(text, " and %u more", items->len - named);
    return g_string_free(text, false);
}
