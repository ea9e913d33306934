/* From one parameter's range, as a user wrote it, to its genes. */
#include "experiments/common/search/space.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

enum { USUAL_STEPS = 20, MOST_VALUES = 1000000000 };
static const double SLACK = 1e-9;

typedef struct {
    po_space *space;
    const po_strategy *start;
    const po_parameter *parameter;
    po_error *error;
} reading;

static bool is_any(const char *text) {
    return po_same_name(text, "any");
}

static bool is_list(const po_parameter *parameter) {
    return parameter->type == PO_INTS || parameter->type == PO_NAMES;
}

static bool is_numeric(const po_parameter *parameter) {
    return parameter->type == PO_INT || parameter->type == PO_REAL || parameter->type == PO_INTS;
}

/* Text may hold commas, and a row's name a slash. */
static const char *separators(const po_parameter *parameter) {
    if (parameter->type == PO_TEXT || parameter->type == PO_TABLE) return "|";
    return is_list(parameter) || parameter->of ? "|," : "|,/";
}

bool po_is_range(const po_parameter *parameter, const char *text) {
    if (strpbrk(text, separators(parameter))) return true;
    if (parameter->type == PO_TEXT || parameter->type == PO_TABLE) return false;
    return is_any(text) || (is_numeric(parameter) && (strstr(text, "..") || strstr(text, "any")));
}

/* A parameter, and the values that it is one of. */
typedef struct {
    const po_values *values;
    const po_parameter *parameter;
} source;

/* What `of` names, in the game or else in the agent; without a parameter if nothing. */
static source source_of(const po_strategy *agent, const po_parameter *parameter) {
    const po_values *const places[] = {agent->setup.game, agent->values};
    for (int i = 0; parameter->of && i < PO_COUNT(places); i++) {
        source found = {places[i]};
        po_error ignored;
        if (po_values_find(found.values, parameter->of, &found.parameter, NULL, &ignored) == PO_OK)
            return found;
    }
    return (source){0};
}

/* What a name of this parameter may be. */
static char **names_for(const po_strategy *agent, const po_parameter *parameter) {
    if (parameter->type == PO_BOOL) return g_strsplit("false/true", "/", -1);
    source table = source_of(agent, parameter);
    if (!parameter->choices && table.parameter && table.parameter->type == PO_NAMES) {
        parameter = table.parameter;
        table = source_of(agent, parameter);
    }
    if (parameter->choices) return g_strsplit(parameter->choices, "/", -1);
    if (!table.parameter || table.parameter->type != PO_TABLE) return g_new0(char *, 1);
    int rows = po_length(table.values, table.parameter->name);
    char **names = g_new0(char *, (size_t)rows + 1);
    for (int row = 0; row < rows; row++)
        names[row] = g_strdup(po_text(po_row(table.values, table.parameter->name, row),
                                      table.parameter->columns[0].name));
    return names;
}

static char **spell_items(const po_strategy *agent, source list) {
    g_auto(GStrv) names = names_for(agent, list.parameter);
    int length = po_length(list.values, list.parameter->name);
    char **items = g_new0(char *, (size_t)length + 1);
    for (int i = 0; i < length; i++) {
        int item = po_item(list.values, list.parameter->name, i);
        items[i] =
            list.parameter->type == PO_NAMES ? g_strdup(names[item]) : g_strdup_printf("%d", item);
    }
    return items;
}

/* The items that a list is made from. Where the game leaves that list unset, it stands for the one
 * that a like parameter of the agent is made from. */
static char **list_items(const po_strategy *agent, const po_parameter *list) {
    source items = source_of(agent, list);
    if (!items.parameter || items.parameter->type == PO_TABLE) return names_for(agent, list);
    for (const po_parameter *like = po_values_parameters(agent->values);
         like->name && !po_is_set(items.values, items.parameter->name); like++) {
        source other = source_of(agent, like);
        if (other.parameter && other.parameter->type == items.parameter->type &&
            like->arrangement == list->arrangement)
            items = other;
    }
    return spell_items(agent, items);
}

static bool has_limits(const po_parameter *parameter) {
    return parameter->low != 0 || parameter->high != 0;
}

static int place_of(char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (po_same_name(names[i], name)) return i;
    return -1;
}

static void add_gene(const reading *from, po_gene gene) {
    g_array_append_val(from->space->genes, gene);
}

static po_status add_names(const reading *from, char **names, const char *usual) {
    add_gene(from, (po_gene){(int)g_strv_length(names), MAX(place_of(names, usual), 0), names});
    return names[0] ? PO_OK : PO_REFUSE(from->error, "there is nothing to choose from");
}

/* LOW..HIGH, LOW..HIGH:STEP, or one number. The step stays 0 if it is not given. */
static po_status read_bounds(const reading *from, const char *range, po_gene *gene) {
    g_auto(GStrv) stepped = g_strsplit(range, ":", 2);
    g_auto(GStrv) ends = g_strsplit(stepped[0] ? stepped[0] : "", "..", 2);
    if (!ends[0] || !po_parse_number(ends[0], &gene->low) ||
        !po_parse_number(ends[ends[1] != NULL], &gene->high) ||
        (stepped[1] && !po_parse_number(stepped[1], &gene->step)))
        return PO_REFUSE(from->error, "write a range as LOW..HIGH, LOW..HIGH:STEP or any");
    if (gene->high < gene->low)
        return PO_REFUSE(from->error, "the range is empty, since it ends below its start");
    if (stepped[1] && gene->step <= 0) return PO_REFUSE(from->error, "the step must be above 0");
    const po_parameter *parameter = from->parameter;
    if (parameter->type != PO_REAL &&
        (fmod(gene->low, 1) != 0 || fmod(gene->high, 1) != 0 || fmod(gene->step, 1) != 0))
        return PO_REFUSE(from->error, "it takes only whole numbers");
    if (has_limits(parameter) && (gene->low < parameter->low || gene->high > parameter->high))
        return PO_REFUSE(from->error, "it is out of range (%s to %s)",
                         po_spell_number(parameter->low).text,
                         po_spell_number(parameter->high).text);
    return PO_OK;
}

static double usual_step(const po_parameter *parameter, double width) {
    if (parameter->type != PO_REAL || width == 0) return 1;
    return parameter->step > 0 && 2 * parameter->step <= width ? parameter->step
                                                               : width / USUAL_STEPS;
}

static po_status add_numbers(const reading *from, const char *range, const char *usual) {
    const po_parameter *parameter = from->parameter;
    po_gene gene = {.low = parameter->low, .high = parameter->high};
    if (!is_any(range))
        PO_TRY(read_bounds(from, range, &gene));
    else if (!has_limits(parameter) || !isfinite(gene.high - gene.low))
        return PO_REFUSE(from->error, "it has no limits of its own, so give some, as in 0..10");
    if (gene.step == 0) gene.step = usual_step(parameter, gene.high - gene.low);
    double own = NAN;
    if (!usual || !po_parse_number(usual, &own)) own = (gene.low + gene.high) / 2;
    /* Left to choose the grid, let it pass through the agent's own value and touch both ends. */
    bool anchored = is_any(range) && usual && *usual;
    gene.first = anchored ? own - gene.step * ceil((own - gene.low) / gene.step - SLACK) : gene.low;
    double steps = (gene.high - gene.first) / gene.step;
    steps = anchored ? ceil(steps - SLACK) : floor(steps + SLACK);
    if (!(steps < MOST_VALUES))
        return PO_REFUSE(from->error, "that is over a billion values, so take a larger step");
    gene.count = (int)steps + 1;
    gene.start = (int)fmin(fmax(round((own - gene.first) / gene.step), 0), steps);
    add_gene(from, gene);
    return PO_OK;
}

static po_status add_value(const reading *from, const char *range, const char *usual) {
    if (is_numeric(from->parameter)) return add_numbers(from, range, usual);
    return add_names(from, names_for(from->start, from->parameter), usual);
}

static po_status add_alternatives(const reading *from, const char *range, const char *usual) {
    const po_parameter *parameter = from->parameter;
    char **names = g_strsplit_set(range, separators(parameter), -1);
    for (char **name = names; *name; name++) g_strstrip(*name);
    PO_TRY(add_names(from, names, usual));
    for (char **name = names; *name; name++) {
        if (!**name) return PO_REFUSE(from->error, "one of the values is empty");
        if (parameter->type == PO_TABLE) continue;
        po_values *values = NULL;
        po_values_request request = {.owner = from->space->name,
                                     .parameters = po_values_parameters(from->start->values),
                                     .settings = &(po_setting){parameter->name, *name},
                                     .setting_count = 1,
                                     .game = from->start->setup.game};
        PO_TRY(po_values_create(&request, &values, from->error));
        po_values_free(values);
    }
    return PO_OK;
}

/* One range for all items, or one for each: 0..9/5/any. */
static po_status add_items(const reading *from, const char *range, char **usual) {
    const po_parameter *parameter = from->parameter;
    g_auto(GStrv) ranges = g_strsplit(range, "/", -1);
    unsigned given = g_strv_length(ranges), known = g_strv_length(usual);
    unsigned length = given > 1 ? given : MAX(known, (unsigned)MAX(parameter->fewest, 1));
    if (parameter->arrangement == PO_ONE_EACH) {
        g_auto(GStrv) items = list_items(from->start, parameter);
        length = g_strv_length(items);
        if (given > 1 && given != length)
            return PO_REFUSE(from->error, "give one range for all %u items, or one for each",
                             length);
    }
    for (unsigned i = 0; i < length; i++)
        PO_TRY(add_value(from, g_strstrip(ranges[given > 1 ? i : 0]), i < known ? usual[i] : NULL));
    return PO_OK;
}

/* The agent's own items come first and in its order, in case that order matters to it. */
static void put_usual_first(char **items, char *const *usual) {
    for (; *usual; usual++) {
        int place = place_of(items, *usual);
        if (place < 0) continue;
        char *item = items[place];
        memmove((void *)(items + 1), (void *)items, (size_t)place * sizeof *items);
        *items++ = item;
    }
}

static po_status add_arrangement(const reading *from, po_axis *axis, const char *range,
                                 char **usual) {
    if (!is_any(range)) return PO_REFUSE(from->error, "write 'any', or some lists, as in a/b|b/a");
    bool ordered = from->parameter->arrangement == PO_ORDER;
    axis->kind = ordered ? PO_AXIS_ORDER : PO_AXIS_SUBSET;
    axis->items = list_items(from->start, from->parameter);
    put_usual_first(axis->items, usual);
    int count = (int)g_strv_length(axis->items), taken = (int)g_strv_length(usual);
    /* Equal items get one number, so that no order comes up twice. */
    for (int i = 0; i < count; i++)
        add_gene(from, ordered ? (po_gene){count, place_of(axis->items, axis->items[i])}
                               : (po_gene){2, i < taken});
    return PO_OK;
}

static po_status add_genes(const reading *from, po_axis *axis, const char *range) {
    const po_parameter *parameter = from->parameter;
    if (strpbrk(range, separators(parameter))) return add_alternatives(from, range, axis->usual);
    if (!is_list(parameter)) return add_value(from, range, axis->usual);
    g_auto(GStrv) usual = spell_items(from->start, (source){from->start->values, parameter});
    if (parameter->arrangement == PO_ORDER || parameter->arrangement == PO_SUBSET)
        return add_arrangement(from, axis, range, usual);
    return add_items(from, range, usual);
}

po_status po_space_add_axis(po_space *space, const po_strategy *start,
                            const po_parameter *parameter, const char *range, po_error *error) {
    const reading from = {space, start, parameter, error};
    po_axis axis = {
        .name = g_string_chunk_insert(space->texts, parameter->name),
        .usual = g_string_chunk_insert(space->texts, po_text(start->values, parameter->name))};
    axis.optional = space->plain && !*axis.usual;
    if (axis.optional) add_gene(&from, (po_gene){2, 0});
    axis.first = (int)space->genes->len;
    po_status status = add_genes(&from, &axis, range);
    axis.count = (int)space->genes->len - axis.first;
    g_array_append_val(space->axes, axis);
    if (status == PO_OK && axis.count == 0)
        status = PO_REFUSE(error, "there is nothing to choose from");
    if (status != PO_OK)
        po_error_set(error, "cannot search %s=%s: %s", parameter->name, range, error->message);
    return status;
}
