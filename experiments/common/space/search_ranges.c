/* From the range of an agent's parameter, as a user wrote it, to dimensions for a search. */
#include "experiments/common/space/space.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

enum { USUAL_STEPS = 20, MOST_VALUES = 1000000000 };
static const double SLACK = 1e-9;

typedef struct {
    po_factor *factor;
    const po_strategy *start;
    const char *owner;
    const po_parameter *parameter;
    po_error *error;
} reading;

static bool is_any(const char *text) {
    return po_same_name(text, "any");
}

static bool is_list(const po_parameter *parameter) {
    return parameter->type == PO_INTS || parameter->type == PO_NAMES;
}

/* Text may hold commas, and a row's name a slash. */
static const char *separators(const po_parameter *parameter) {
    if (parameter->type == PO_TEXT || parameter->type == PO_TABLE) return "|";
    return is_list(parameter) || parameter->of ? "|," : "|,/";
}

bool po_is_search_range(const po_parameter *parameter, const char *text) {
    if (strpbrk(text, separators(parameter))) return true;
    if (parameter->type == PO_TEXT || parameter->type == PO_TABLE) return false;
    return is_any(text) ||
           (po_takes_numbers(parameter) && (strstr(text, "..") || strstr(text, "any")));
}

/* A parameter, and the set of values that holds it. */
typedef struct {
    const po_values *values;
    const po_parameter *parameter;
} source;

/* The table or list that the parameter's `of` names, in the game or else in the agent. It is zeroed
 * if there is none. */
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

/* The names that the parameter accepts. */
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

/* The items that a list is made from. If they come from a list that the game leaves unset, they are
 * taken from where another list of the agent, of the same kind, has them. */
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

static int place_of(char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (po_same_name(names[i], name)) return i;
    return -1;
}

static po_status add_names(const reading *from, char **names, const char *usual) {
    po_factor_add_dimension(from->factor, (po_dimension){(int)g_strv_length(names),
                                                         MAX(place_of(names, usual), 0), names});
    return names[0] ? PO_OK : PO_REFUSE(from->error, "there is nothing to choose from");
}

static double usual_step(const po_parameter *parameter, double width) {
    if (parameter->type != PO_REAL || width == 0) return 1;
    return parameter->step > 0 && 2 * parameter->step <= width ? parameter->step
                                                               : width / USUAL_STEPS;
}

static po_status add_numbers(const reading *from, const char *text, const char *usual) {
    const po_parameter *parameter = from->parameter;
    po_number_range range = {parameter->low, parameter->high};
    if (!is_any(text))
        PO_TRY(po_range_parse(parameter, text, &range, from->error));
    else if (!po_has_limits(parameter) || !isfinite(range.high - range.low))
        return PO_REFUSE(from->error, "it has no limits of its own, so give some, as in 0..10");
    if (po_has_limits(parameter) && (range.low < parameter->low || range.high > parameter->high))
        return PO_REFUSE(from->error, "it is out of range (%s to %s)",
                         po_spell_number(parameter->low).text,
                         po_spell_number(parameter->high).text);
    if (range.step == 0) range.step = usual_step(parameter, range.high - range.low);
    double own = NAN;
    if (!usual || !po_parse_number(usual, &own)) own = (range.low + range.high) / 2;
    /* With "any", the levels pass through the agent's own value and reach both ends. */
    bool anchored = is_any(text) && usual && *usual;
    double origin =
        anchored ? own - range.step * ceil((own - range.low) / range.step - SLACK) : range.low;
    double steps = (range.high - origin) / range.step;
    steps = anchored ? ceil(steps - SLACK) : floor(steps + SLACK);
    if (!(steps < MOST_VALUES))
        return PO_REFUSE(from->error, "that is over a billion values, so take a larger step");
    int start = (int)fmin(fmax(round((own - origin) / range.step), 0), steps);
    po_factor_add_dimension(from->factor,
                            (po_dimension){(int)steps + 1, start, NULL, range, origin});
    return PO_OK;
}

static po_status add_value(const reading *from, const char *range, const char *usual) {
    if (po_takes_numbers(from->parameter)) return add_numbers(from, range, usual);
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
        po_values_request request = {.owner = from->owner,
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

static po_status add_arrangement(const reading *from, const char *range, char **usual) {
    po_factor *factor = from->factor;
    if (!is_any(range)) return PO_REFUSE(from->error, "write 'any', or some lists, as in a/b|b/a");
    bool ordered = from->parameter->arrangement == PO_ORDER;
    factor->form = ordered ? PO_FORM_ORDER : PO_FORM_SUBSET;
    factor->items = list_items(from->start, from->parameter);
    put_usual_first(factor->items, usual);
    int count = (int)g_strv_length(factor->items), taken = (int)g_strv_length(usual);
    /* Equal items get one number, so that no order comes up twice. */
    for (int i = 0; i < count; i++)
        po_factor_add_dimension(
            from->factor, ordered ? (po_dimension){count, place_of(factor->items, factor->items[i])}
                                  : (po_dimension){2, i < taken});
    return PO_OK;
}

po_status po_factor_read_search_range(po_factor *factor, const po_parameter *parameter,
                                      const po_strategy *agent, const char *owner,
                                      po_error *error) {
    const reading from = {factor, agent, owner, parameter, error};
    const char *range = factor->values;
    if (strpbrk(range, separators(parameter)))
        return add_alternatives(&from, range, factor->present);
    if (!is_list(parameter)) return add_value(&from, range, factor->present);
    g_auto(GStrv) usual = spell_items(agent, (source){agent->values, parameter});
    bool arranged = parameter->arrangement == PO_ORDER || parameter->arrangement == PO_SUBSET;
    PO_TRY(arranged ? add_arrangement(&from, range, usual) : add_items(&from, range, usual));
    return factor->width > 0 ? PO_OK : PO_REFUSE(error, "there is nothing to choose from");
}
