/* From the keys of --vary to a design's factors, and from a point to a set-up. */
#include "experiments/common/design/design.h"

#include "engine/names.h"
#include "runner/request/defaults.h"
#include <stdlib.h>
#include <string.h>

/* In place of a table's file or of a list: the game's own. */
static const char DEFAULT_LEVEL[] = "default";

/* An agent's key is "agent", and then nothing, .SEAT, .PARAMETER or .SEAT.PARAMETER. */
static po_status read_key(po_factor *factor, const char *key, const char *values, po_error *error) {
    *factor = (po_factor){g_strstrip(g_strdup(key)), g_strdup(values), .seat = -1};
    size_t head = strcspn(factor->key, ".");
    if (head != strlen("agent") || g_ascii_strncasecmp(factor->key, "agent", head) != 0)
        return PO_OK;
    char *rest = factor->key + head;
    if (*rest && g_ascii_isdigit(rest[1])) {
        long seat = strtol(rest + 1, &rest, 10);
        if (seat < 1 || seat > PO_MAX_SEATS || (*rest && *rest != '.'))
            return PO_REFUSE(error, "'%s' names no seat: seats count from 1 to at most %d",
                             factor->key, PO_MAX_SEATS);
        factor->seat = (int)seat - 1;
    }
    factor->kind = *rest ? PO_FACTOR_AGENT_PARAMETER : PO_FACTOR_AGENT;
    factor->agent_parameter = *rest ? rest + 1 : NULL;
    return PO_OK;
}

const char *po_design_agent(const po_design *design, const po_setup *setup, int seat) {
    if (seat >= 0 && setup->agents[seat]) return setup->agents[seat];
    return setup->other_agents ? setup->other_agents : design->rules->library->default_agent;
}

/* A table that marks some of its columns is assumed only in those. */
static bool is_assumed_throughout(const po_parameter *table) {
    for (const po_parameter *column = table->columns; column && column->name; column++)
        if (column->assumed) return false;
    return table->assumed;
}

static po_status find_rule(po_factor *factor, const po_setup *setup, const po_scenario *scenario,
                           const po_parameter **parameter, const char **present, po_error *error) {
    PO_TRY(po_values_find(scenario->values, factor->key, parameter, present, error));
    g_autofree char *table = g_strndup(factor->key, strcspn(factor->key, "."));
    const po_parameter *whole = *parameter;
    if (po_values_find(scenario->values, table, &whole, NULL, error) != PO_OK) whole = *parameter;
    factor->assumed = (*parameter)->assumed || is_assumed_throughout(whole);
    factor->takes_default = (*parameter)->type == PO_TABLE || (*parameter)->type == PO_INTS;
    if ((*parameter)->type != PO_TABLE) return PO_OK;
    *present = DEFAULT_LEVEL;
    PO_FOR_ITEMS (po_setting, setting, setup->settings)
        if (po_same_name(setting->key, factor->key)) *present = setting->value;
    return PO_OK;
}

static po_status find_agent_parameter(const po_factor *factor, const po_setup *setup,
                                      const po_scenario *scenario, const po_parameter **parameter,
                                      const char **present, po_error *error) {
    int seats = scenario->schema.layout.seats, seat = MAX(factor->seat, 0);
    while (factor->seat < 0 && seat < seats && setup->agents[seat]) seat++;
    if (seat >= seats && factor->seat < 0)
        return PO_REFUSE(error, "every seat has an agent of its own; write agent.SEAT.%s",
                         factor->agent_parameter);
    if (seat >= seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d", seat + 1,
                         seats);
    return po_values_find(scenario->seats[seat]->values, factor->agent_parameter, parameter,
                          present, error);
}

/* For an agent's parameter, the scenario must seat that agent. */
static po_status read_levels(const po_design *design, po_factor *factor, const po_setup *setup,
                             const po_scenario *scenario, po_spacing spacing, po_error *error) {
    const po_parameter *parameter = NULL;
    const char *present = po_design_agent(design, setup, factor->seat);
    if (factor->kind == PO_FACTOR_RULE)
        PO_TRY(find_rule(factor, setup, scenario, &parameter, &present, error));
    if (factor->kind == PO_FACTOR_AGENT_PARAMETER)
        PO_TRY(find_agent_parameter(factor, setup, scenario, &parameter, &present, error));
    factor->present = g_strdup(present);
    if (po_factor_list_levels(factor, parameter, spacing, error) != PO_OK)
        return PO_REFUSE(error, "--vary %s%s%s: %s", factor->key, factor->values ? "=" : "",
                         factor->values ? factor->values : "", error->message);
    return PO_OK;
}

static po_status set_level(const po_design *design, const po_factor *factor, int level,
                           po_setup *setup, po_error *error) {
    if (level == PO_UNCHANGED) return PO_OK;
    const char *value = po_level_text(factor, level);
    if (factor->kind == PO_FACTOR_RULE) {
        bool unsets = factor->takes_default && strcmp(value, DEFAULT_LEVEL) == 0;
        po_setup_set(setup, factor->key, unsets ? NULL : value);
        return PO_OK;
    }
    g_autofree char *changed = NULL;
    if (factor->kind == PO_FACTOR_AGENT_PARAMETER)
        PO_TRY(po_agent_with(po_design_agent(design, setup, factor->seat), factor->agent_parameter,
                             value, &changed, error));
    po_setup_seat(setup, factor->seat, changed ? changed : value);
    return PO_OK;
}

po_status po_design_setup(const po_design *design, const int *point, po_setup **setup,
                          po_error *error) {
    g_autoptr(po_setup) made = po_setup_copy(design->context->setup);
    /* Within each kind, what holds for all seats comes before what holds for one. */
    for (int kind = PO_FACTOR_RULE; kind <= PO_FACTOR_AGENT_PARAMETER; kind++)
        for (int named = 0; named < 2; named++)
            PO_FOR_ITEMS (po_factor, factor, design->space->factors)
                if ((int)factor->kind == kind && (factor->seat >= 0) == named)
                    PO_TRY(set_level(design, factor, point[factor->first], made, error));
    *setup = g_steal_pointer(&made);
    return PO_OK;
}

static po_status read_at(const po_design *design, const int *point, po_factor *factor,
                         po_spacing spacing, po_error *error) {
    g_autoptr(po_setup) setup = NULL;
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(po_design_setup(design, point, &setup, error));
    PO_TRY(po_context_build(design->context, setup, &scenario, error));
    return read_levels(design, factor, setup, scenario, spacing, error);
}

/* The agent that has the parameter, or its seat, may come only with another factor. */
static po_status read_agent_parameter(const po_design *design, po_factor *factor,
                                      po_spacing spacing, po_error *error) {
    g_autofree int *point = po_point_unchanged(design->space);
    po_status status = read_at(design, point, factor, spacing, error);
    for (int last = 0; status == PO_BAD_INPUT && !factor->present && last < 2; last++) {
        for (int i = 0; i < design->space->width; i++) {
            const po_factor *other = po_space_factor(design->space, i);
            if (other->kind != factor->kind && po_level_count(other) > 0)
                point[i] = last * (po_level_count(other) - 1);
        }
        status = read_at(design, point, factor, spacing, error);
    }
    return status;
}

static bool has_parameter(const po_agent *agent, const char *name) {
    for (const po_parameter *own = agent->parameters; own && own->name; own++)
        if (po_same_name(own->name, name)) return true;
    return false;
}

static void seat_first_default(const po_design *design, const po_factor *factor) {
    po_setup *setup = design->context->setup;
    po_library *library = design->rules->library;
    const char *first = po_first_default_agent(setup->game);
    if (!first || factor->kind != PO_FACTOR_AGENT_PARAMETER || setup->other_agents ||
        (factor->seat >= 0 && setup->agents[factor->seat]))
        return;
    po_agent_code present, earlier;
    po_error ignored;
    if (library->find_agent(library, library->default_agent, &present, &ignored) == PO_OK &&
        library->find_agent(library, first, &earlier, &ignored) == PO_OK &&
        !has_parameter(present.by_isa[PO_ISA_SCALAR], factor->agent_parameter) &&
        has_parameter(earlier.by_isa[PO_ISA_SCALAR], factor->agent_parameter))
        po_setup_seat(setup, factor->seat, first);
}

/* A command of the first release may vary a parameter of that release's default agent without
 * naming the agent. If the present default lacks the parameter, the earlier one takes the seat. */
static void seat_first_defaults(const po_design *design) {
    const po_request *request = design->context->request;
    for (int i = 0; i < po_given(request, "vary"); i++) {
        g_auto(GStrv) parts = po_split_setting(po_given_item(request, "vary", i));
        g_auto(po_factor) factor = {0};
        po_error reported_later;
        if (read_key(&factor, parts[0], parts[1], &reported_later) == PO_OK)
            seat_first_default(design, &factor);
    }
}

static po_status add_factor(po_design *design, int place, po_factor *factor, po_spacing spacing,
                            po_error *error) {
    if (design->space->width == 0) seat_first_defaults(design);
    PO_TRY(
        factor->kind == PO_FACTOR_AGENT_PARAMETER
            ? read_agent_parameter(design, factor, spacing, error)
            : read_levels(design, factor, design->context->setup, design->rules, spacing, error));
    po_space_insert(design->space, (unsigned)place, factor);
    return PO_OK;
}

po_status po_design_add(po_design *design, const char *key, const char *values, po_spacing spacing,
                        po_error *error) {
    g_auto(po_factor) factor = {0};
    PO_TRY(read_key(&factor, key, values, error));
    return add_factor(design, design->space->width, &factor, spacing, error);
}

/* The agents' parameters are read last, but all factors end up in the user's order. */
po_status po_design_read(po_design *design, po_spacing spacing, po_error *error) {
    const po_request *request = design->context->request;
    for (int late = 0; late < 2; late++)
        for (int i = 0; i < po_given(request, "vary"); i++) {
            g_auto(GStrv) parts = po_split_setting(po_given_item(request, "vary", i));
            g_auto(po_factor) factor = {0};
            PO_TRY(read_key(&factor, parts[0], parts[1], error));
            if ((factor.kind == PO_FACTOR_AGENT_PARAMETER) != late) continue;
            PO_FOR_ITEMS (po_factor, other, design->space->factors)
                if (po_same_name(other->key, factor.key))
                    return PO_REFUSE(error, "--vary names %s twice; list its values together",
                                     factor.key);
            PO_TRY(add_factor(design, MIN(i, design->space->width), &factor, spacing, error));
        }
    return PO_OK;
}
