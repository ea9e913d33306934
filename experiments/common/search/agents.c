/* From an agent with ranges to a space, and from its points back to agents. */
#include "experiments/common/search/search.h"

#include "engine/names.h"
#include <math.h>
#include <string.h>

/* A whole number with a wider range is taken for a limit on effort or memory, and is not tuned. */
enum { WIDEST_TUNABLE = 10000 };

void po_agent_family_free(po_agent_family *family) {
    if (!family) return;
    po_agent_spec_release(&family->spec);
    po_space_free(family->space);
    g_array_unref(family->fixed);
    g_free(family->start);
    g_free(family);
}

static po_status add_factor(po_agent_family *family, const po_strategy *start,
                            const po_parameter *parameter, const char *range, po_error *error) {
    g_auto(po_factor) factor = {g_strdup(parameter->name), g_strdup(range),
                                g_strdup(po_text(start->values, parameter->name))};
    factor.optional = family->plain && !*factor.present;
    if (po_factor_read_search_range(&factor, parameter, start, family->spec.name, error) != PO_OK)
        return PO_REFUSE(error, "cannot search %s=%s: %s", parameter->name, range, error->message);
    po_space_insert(family->space, family->space->factors->len, &factor);
    return PO_OK;
}

static char *write_agent(const char *name, const GArray *settings) {
    return po_agent_spec_write(name, (const void *)settings->data, (int)settings->len);
}

static po_status strategy_of(po_matchup *matchup, const char *agent, const po_strategy **strategy,
                             po_error *error) {
    const po_scenario *scenario = NULL;
    PO_TRY(po_matchup_seat(matchup, agent, NULL, 0, &scenario, error));
    *strategy = scenario->seats[matchup->seats[0]];
    return PO_OK;
}

static bool is_tunable(const po_strategy *start, const po_parameter *parameter) {
    if (parameter->type == PO_TEXT || parameter->type == PO_TABLE) return false;
    if (parameter->arrangement == PO_ORDER || parameter->arrangement == PO_SUBSET) return true;
    bool is_set = po_is_set(start->values, parameter->name);
    if (!is_set && parameter->arrangement != PO_ONE_EACH) return false;
    if (parameter->type == PO_BOOL || parameter->type == PO_CHOICE || parameter->type == PO_NAMES)
        return true;
    double width = parameter->high - parameter->low;
    return width > 0 && isfinite(width) && (parameter->type != PO_INT || width <= WIDEST_TUNABLE);
}

static bool is_fixed(const po_agent_family *family, const po_parameter *parameter) {
    PO_FOR_ITEMS (po_setting, setting, family->fixed)
        if (po_same_name(setting->key, parameter->name)) return true;
    return false;
}

static po_status add_all_tunable(po_agent_family *family, const po_strategy *start,
                                 po_error *error) {
    for (const po_parameter *parameter = po_values_parameters(start->values);
         parameter && parameter->name; parameter++)
        if (!is_fixed(family, parameter) && is_tunable(start, parameter))
            PO_TRY(add_factor(family, start, parameter, "any", error));
    return PO_OK;
}

/* Each setting becomes a factor if it is a range, and otherwise stays fixed. */
static po_status add_setting(po_agent_family *family, const po_setting *setting,
                             const po_strategy *example, po_error *error) {
    const po_parameter *parameter = NULL;
    PO_TRY(po_values_find(example->values, setting->key, &parameter, NULL, error));
    if (!po_is_search_range(parameter, setting->value)) {
        g_array_append_vals(family->fixed, setting, 1);
        return PO_OK;
    }
    if (strchr(setting->key, '.'))
        return PO_REFUSE(error, "cannot search %s, a table's cell", setting->key);
    return add_factor(family, example, parameter, setting->value, error);
}

po_status po_agent_family_read(po_matchup *matchup, const char *agent, po_agent_family **family,
                               po_error *error) {
    g_autoptr(po_agent_family) made = g_new(po_agent_family, 1);
    *made = (po_agent_family){.space = po_space_new(),
                              .fixed = g_array_new(false, false, sizeof(po_setting))};
    PO_TRY(po_agent_spec_parse(agent, &made->spec, error));
    const po_strategy *example = NULL;
    /* The parameters are learnt from some agent of this name that does play. */
    if (strategy_of(matchup, agent, &example, error) != PO_OK)
        PO_TRY(strategy_of(matchup, made->spec.name, &example, error));
    for (int i = 0; i < made->spec.setting_count; i++)
        PO_TRY(add_setting(made, &made->spec.settings[i], example, error));
    made->plain = made->space->width == 0;

    g_autofree char *start = write_agent(made->spec.name, made->fixed);
    po_status status = strategy_of(matchup, start, &example, error);
    if (status == PO_OK) made->start = g_steal_pointer(&start);
    /* Fixed values may suit some values of the ranges, though not the agent's own. */
    if (status != PO_OK && (made->plain || status != PO_BAD_INPUT)) return status;
    if (made->plain) PO_TRY(add_all_tunable(made, example, error));
    *family = g_steal_pointer(&made);
    return PO_OK;
}

char *po_agent_at(const po_agent_family *family, const int *point) {
    g_autoptr(GArray) settings = g_array_copy(family->fixed);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    PO_FOR_ITEMS (po_factor, factor, family->space->factors) {
        char *value = po_factor_value(factor, point);
        g_ptr_array_add(values, value);
        /* Of the many parameters of a plain agent, only the changed ones are worth reading. */
        if (family->plain && strcmp(value, factor->present) == 0) continue;
        g_array_append_vals(settings, &(po_setting){factor->key, value}, 1);
    }
    return write_agent(family->spec.name, settings);
}
