#include "experiments/common/search/space.h"

#include "engine/agent_spec.h"
#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A whole number with a wider range limits effort or memory, and more is simply better. */
enum { WIDEST_TUNABLE = 10000 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_agent_spec, po_agent_spec_release)

static void clear_gene(void *gene) {
    g_strfreev(((po_gene *)gene)->names);
}

static void clear_axis(void *axis) {
    g_strfreev(((po_axis *)axis)->items);
}

static po_space *space_new(const char *name) {
    po_space *space = g_new(po_space, 1);
    *space = (po_space){.fixed = g_array_new(false, false, sizeof(po_setting)),
                        .axes = g_array_new(false, false, sizeof(po_axis)),
                        .genes = g_array_new(false, false, sizeof(po_gene)),
                        .texts = g_string_chunk_new(256)};
    g_array_set_clear_func(space->axes, clear_axis);
    g_array_set_clear_func(space->genes, clear_gene);
    space->name = g_string_chunk_insert(space->texts, name);
    return space;
}

void po_space_free(po_space *space) {
    if (!space) return;
    g_array_unref(space->fixed);
    g_array_unref(space->axes);
    g_array_unref(space->genes);
    g_string_chunk_free(space->texts);
    g_free(space);
}

static char *write_agent(const char *name, const GArray *settings) {
    char *text = po_agent_spec_write(name, (const void *)settings->data, (int)settings->len);
    if (!text) g_error("out of memory");
    char *copy = g_strdup(text);
    free(text);
    return copy;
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

static bool is_fixed(const po_space *space, const po_parameter *parameter) {
    PO_FOR_ITEMS (po_setting, setting, space->fixed)
        if (po_same_name(setting->key, parameter->name)) return true;
    return false;
}

static po_status add_all_tunable(po_space *space, const po_strategy *start, po_error *error) {
    for (const po_parameter *parameter = po_values_parameters(start->values);
         parameter && parameter->name; parameter++)
        if (!is_fixed(space, parameter) && is_tunable(start, parameter))
            PO_TRY(po_space_add_axis(space, start, parameter, "any", error));
    return PO_OK;
}

/* Some agent of this name that does play, to learn the parameters from. */
static po_status find_example(po_matchup *matchup, const char *agent, const char *name,
                              const po_strategy **example, po_error *error) {
    po_error ignored;
    if (strategy_of(matchup, agent, example, &ignored) == PO_OK) return PO_OK;
    return strategy_of(matchup, name, example, error);
}

static po_status sort_settings(po_space *space, const po_agent_spec *spec,
                               const po_strategy *example, po_error *error) {
    for (const po_setting *setting = spec->settings; setting < spec->settings + spec->setting_count;
         setting++) {
        const po_parameter *parameter = NULL;
        PO_TRY(po_values_find(example->values, setting->key, &parameter, NULL, error));
        if (po_is_range(parameter, setting->value)) {
            if (strchr(setting->key, '.'))
                return PO_REFUSE(error, "cannot search %s, a table's cell", setting->key);
            PO_TRY(po_space_add_axis(space, example, parameter, setting->value, error));
            continue;
        }
        po_setting fixed = {g_string_chunk_insert(space->texts, setting->key),
                            g_string_chunk_insert(space->texts, setting->value)};
        g_array_append_val(space->fixed, fixed);
    }
    return PO_OK;
}

po_status po_space_read(po_matchup *matchup, const char *agent, po_space **space, po_error *error) {
    g_auto(po_agent_spec) spec = {0};
    PO_TRY(po_agent_spec_parse(agent, &spec, error));
    g_autoptr(po_space) made = space_new(spec.name);
    const po_strategy *example = NULL;
    PO_TRY(find_example(matchup, agent, spec.name, &example, error));
    PO_TRY(sort_settings(made, &spec, example, error));
    made->plain = made->axes->len == 0;

    g_autofree char *start = write_agent(made->name, made->fixed);
    po_status status = strategy_of(matchup, start, &example, error);
    if (status == PO_OK) made->start = g_string_chunk_insert(made->texts, start);
    /* Fixed values may suit some values of the ranges, though not the agent's own. */
    if (status != PO_OK && (made->plain || status != PO_BAD_INPUT)) return status;
    if (made->plain) PO_TRY(add_all_tunable(made, example, error));
    *space = g_steal_pointer(&made);
    return PO_OK;
}

/* Twelve digits drop the dust of binary fractions, as in 0.30000000000000004. */
double po_gene_number(const po_gene *gene, int value) {
    double number = fmin(fmax(gene->first + value * gene->step, gene->low), gene->high);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(number) < gene->step * 1e-9) return 0;
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", number), NULL);
}

static double axis_size(const po_space *space, const po_axis *axis) {
    const po_gene *genes = po_space_gene(space, axis->first);
    double size = 1;
    for (int i = 0; i < axis->count; i++) {
        int twins = 0;
        for (int k = 0; k <= i; k++) twins += genes[k].start == genes[i].start;
        size = axis->kind == PO_AXIS_ORDER ? size * (i + 1) / twins : size * genes[i].count;
    }
    return size + axis->optional;
}

double po_space_size(const po_space *space) {
    double size = 1;
    PO_FOR_ITEMS (po_axis, axis, space->axes) size *= axis_size(space, axis);
    return size;
}

int *po_space_start(const po_space *space) {
    int *point = g_new0(int, space->genes->len + 1);
    for (int i = 0; i < (int)space->genes->len; i++) point[i] = po_space_gene(space, i)->start;
    return point;
}

static int rising(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void sort_genes(int *genes, int count) {
    qsort(genes, (size_t)count, sizeof *genes, rising);
}

int *po_space_first(const po_space *space) {
    int *point = po_space_start(space);
    PO_FOR_ITEMS (po_axis, axis, space->axes) {
        if (axis->kind == PO_AXIS_ORDER)
            sort_genes(point + axis->first, axis->count);
        else
            memset(point + axis->first, 0, (size_t)axis->count * sizeof *point);
    }
    return point;
}

/* Lexicographically; after the last order comes the first, and false. */
static bool next_order(int *items, int count) {
    int pivot = count - 2, larger = count - 1;
    while (pivot >= 0 && items[pivot] >= items[pivot + 1]) pivot--;
    if (pivot >= 0) {
        while (items[larger] <= items[pivot]) larger--;
        int item = items[pivot];
        items[pivot] = items[larger];
        items[larger] = item;
    }
    sort_genes(items + pivot + 1, count - pivot - 1);
    return pivot >= 0;
}

static bool next_value(const po_space *space, const po_axis *axis, int *point) {
    if (axis->kind == PO_AXIS_ORDER) return next_order(point + axis->first, axis->count);
    for (int i = axis->first + axis->count; i-- > axis->first;) {
        if (++point[i] < po_space_gene(space, i)->count) return true;
        point[i] = 0;
    }
    return false;
}

bool po_space_next(const po_space *space, int *point) {
    for (unsigned i = space->axes->len; i-- > 0;) {
        const po_axis *axis = &g_array_index(space->axes, po_axis, i);
        if (axis->optional && !point[axis->first - 1]) {
            point[axis->first - 1] = true;
            return true;
        }
        if (next_value(space, axis, point)) return true;
        if (axis->optional) point[axis->first - 1] = false;
    }
    return false;
}

char *po_axis_value(const po_space *space, const po_axis *axis, const int *point) {
    if (axis->optional && !point[axis->first - 1]) return g_strdup("");
    GString *text = g_string_new(NULL);
    for (int i = 0; i < axis->count; i++) {
        const po_gene *gene = po_space_gene(space, axis->first + i);
        int value = point[axis->first + i];
        if (axis->kind == PO_AXIS_SUBSET && !value) continue;
        if (text->len > 0) g_string_append_c(text, '/');
        if (axis->items)
            g_string_append(text, axis->items[axis->kind == PO_AXIS_ORDER ? value : i]);
        else if (gene->names)
            g_string_append(text, gene->names[value]);
        else
            g_string_append(text, po_spell_number(po_gene_number(gene, value)).text);
    }
    if (text->len == 0) g_string_append(text, "none");
    return g_string_free(text, false);
}

char *po_space_agent(const po_space *space, const int *point) {
    g_autoptr(GArray) settings = g_array_copy(space->fixed);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    PO_FOR_ITEMS (po_axis, axis, space->axes) {
        char *value = po_axis_value(space, axis, point);
        g_ptr_array_add(values, value);
        /* Of the many parameters of a plain agent, only the changed ones are worth reading. */
        if (space->plain && strcmp(value, axis->usual) == 0) continue;
        g_array_append_vals(settings, &(po_setting){axis->name, value}, 1);
    }
    return write_agent(space->name, settings);
}
