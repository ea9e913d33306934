#include "experiments/common/design/knob.h"

#include "engine/names.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What follows "agent": nothing, .SEAT, .PARAMETER or .SEAT.PARAMETER. */
static po_status read_agent_key(po_knob *knob, const char *rest, po_error *error) {
    if (*rest && g_ascii_isdigit(rest[1])) {
        char *end = NULL;
        long seat = strtol(rest + 1, &end, 10);
        if (seat < 1 || seat > PO_MAX_SEATS || (*end && *end != '.'))
            return PO_REFUSE(error, "'%s' names no seat: seats count from 1 to at most %d",
                             knob->key, PO_MAX_SEATS);
        knob->seat = (int)seat - 1;
        rest = end;
    }
    knob->kind = *rest ? PO_KNOB_AGENT_PARAMETER : PO_KNOB_AGENT;
    knob->agent_parameter = *rest ? rest + 1 : NULL;
    return PO_OK;
}

po_status po_knob_new(const char *key, const char *values, po_knob **knob, po_error *error) {
    g_autoptr(po_knob) made = g_new(po_knob, 1);
    *made = (po_knob){.key = g_strstrip(g_strdup(key)),
                      .values = g_strdup(values),
                      .seat = -1,
                      .present_level = PO_UNTURNED};
    size_t head = strcspn(made->key, ".");
    if (head == strlen("agent") && g_ascii_strncasecmp(made->key, "agent", head) == 0)
        PO_TRY(read_agent_key(made, made->key + head, error));
    *knob = g_steal_pointer(&made);
    return PO_OK;
}

void po_knob_free(po_knob *knob) {
    if (!knob) return;
    po_levels_release(&knob->levels);
    g_free(knob->key);
    g_free(knob->values);
    g_free(knob->present);
    g_free(knob);
}

const char *po_seated_agent(const po_setup *setup, int seat, const char *default_agent) {
    if (seat >= 0 && setup->agents[seat]) return setup->agents[seat];
    return setup->other_agents ? setup->other_agents : default_agent;
}

/* A table that marks some of its columns is assumed only in those. */
static bool is_assumed_throughout(const po_parameter *table) {
    for (const po_parameter *column = table->columns; column && column->name; column++)
        if (column->assumed) return false;
    return table->assumed;
}

static po_status find_rule(po_knob *knob, const po_setup *setup, const po_scenario *scenario,
                           const po_parameter **parameter, const char **present, po_error *error) {
    PO_TRY(po_values_find(scenario->values, knob->key, parameter, present, error));
    g_autofree char *table = g_strndup(knob->key, strcspn(knob->key, "."));
    const po_parameter *whole = *parameter;
    if (po_values_find(scenario->values, table, &whole, NULL, error) != PO_OK) whole = *parameter;
    knob->assumed = (*parameter)->assumed || is_assumed_throughout(whole);
    knob->takes_default = (*parameter)->type == PO_TABLE || (*parameter)->type == PO_INTS;
    if ((*parameter)->type != PO_TABLE) return PO_OK;
    *present = PO_DEFAULT_LEVEL;
    PO_FOR_ITEMS (po_setting, setting, setup->settings)
        if (po_same_name(setting->key, knob->key)) *present = setting->value;
    return PO_OK;
}

static po_status find_agent_parameter(const po_knob *knob, const po_setup *setup,
                                      const po_scenario *scenario, const po_parameter **parameter,
                                      const char **present, po_error *error) {
    int seats = scenario->schema.layout.seats, seat = MAX(knob->seat, 0);
    while (knob->seat < 0 && seat < seats && setup->agents[seat]) seat++;
    if (seat >= seats && knob->seat < 0)
        return PO_REFUSE(error, "every seat has an agent of its own; write agent.SEAT.%s",
                         knob->agent_parameter);
    if (seat >= seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d", seat + 1,
                         seats);
    return po_values_find(scenario->seats[seat]->values, knob->agent_parameter, parameter, present,
                          error);
}

static double number_in(const char *text) {
    double number = 0;
    return po_parse_number(text, &number) ? number : NAN;
}

static int rising(const void *a, const void *b) {
    double first = number_in(*(char *const *)a), second = number_in(*(char *const *)b);
    return (first > second) - (first < second);
}

static int level_of(const po_knob *knob, const char *text) {
    double number = number_in(text);
    for (int level = 0; level < po_knob_size(knob); level++)
        if (knob->numeric ? po_knob_number(knob, level) == number
                          : po_same_name(po_knob_text(knob, level), text))
            return level;
    return PO_UNTURNED;
}

/* A search needs its levels in order, and the present value if a plain range passes over it. */
static void arrange_for_search(po_knob *knob) {
    GPtrArray *texts = knob->levels.texts;
    double present = number_in(knob->present);
    bool plain_range =
        !knob->values || (strstr(knob->values, "..") && !strpbrk(knob->values, ",;:"));
    if (plain_range && level_of(knob, knob->present) == PO_UNTURNED &&
        present > po_knob_number(knob, 0) && present < po_knob_number(knob, (int)texts->len - 1))
        g_ptr_array_add(texts, g_strdup(knob->present));

    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    PO_FOR_ITEMS (int, level, knob->levels.written) g_hash_table_add(written, texts->pdata[*level]);
    g_ptr_array_sort(texts, rising);
    g_array_set_size(knob->levels.written, 0);
    for (int level = 0; level < (int)texts->len; level++)
        if (g_hash_table_contains(written, texts->pdata[level]))
            g_array_append_val(knob->levels.written, level);
}

po_status po_knob_read(po_knob *knob, const po_setup *setup, const po_scenario *scenario,
                       po_spacing spacing, po_error *error) {
    const po_parameter *parameter = NULL;
    const char *present = po_seated_agent(setup, knob->seat, scenario->library->default_agent);
    if (knob->kind == PO_KNOB_RULE)
        PO_TRY(find_rule(knob, setup, scenario, &parameter, &present, error));
    if (knob->kind == PO_KNOB_AGENT_PARAMETER)
        PO_TRY(find_agent_parameter(knob, setup, scenario, &parameter, &present, error));
    knob->present = g_strdup(present);
    if (po_levels_read(parameter, present, knob->values, spacing, &knob->levels, error) != PO_OK)
        return PO_REFUSE(error, "--vary %s%s%s: %s", knob->key, knob->values ? "=" : "",
                         knob->values ? knob->values : "", error->message);
    knob->numeric = po_knob_size(knob) > 0;
    for (int level = 0; level < po_knob_size(knob); level++)
        knob->numeric &= !isnan(po_knob_number(knob, level));
    if (knob->numeric && spacing == PO_FINE) arrange_for_search(knob);
    knob->present_level = level_of(knob, present);
    return PO_OK;
}

const char *po_knob_text(const po_knob *knob, int level) {
    return level == PO_UNTURNED ? knob->present : knob->levels.texts->pdata[level];
}

double po_knob_number(const po_knob *knob, int level) {
    return number_in(po_knob_text(knob, level));
}

po_status po_knob_turn(const po_knob *knob, int level, const char *default_agent, po_setup *setup,
                       po_error *error) {
    if (level == PO_UNTURNED) return PO_OK;
    const char *value = po_knob_text(knob, level);
    if (knob->kind == PO_KNOB_RULE) {
        bool unsets = knob->takes_default && strcmp(value, PO_DEFAULT_LEVEL) == 0;
        po_setup_set(setup, knob->key, unsets ? NULL : value);
        return PO_OK;
    }
    g_autofree char *changed = NULL;
    if (knob->kind == PO_KNOB_AGENT_PARAMETER)
        PO_TRY(po_agent_with(po_seated_agent(setup, knob->seat, default_agent),
                             knob->agent_parameter, value, &changed, error));
    po_setup_seat(setup, knob->seat, changed ? changed : value);
    return PO_OK;
}
