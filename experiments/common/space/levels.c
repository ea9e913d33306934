/* Ranges of numbers, and from the values of a --vary, as a user wrote them, to a list of levels. */
#include "experiments/common/space/space.h"

#include "engine/agent_spec.h"
#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 100000, COARSE_STEPS = 25, FINE_STEPS = 200, STEPS_IN_A_REAL_RANGE = 20 };

typedef struct {
    const po_parameter *parameter;
    po_spacing spacing;
    GPtrArray *texts;
    GHashTable *written; /* for each text, whether the user wrote it out */
    po_error *error;
} reader;

bool po_takes_numbers(const po_parameter *parameter) {
    return parameter &&
           (parameter->type == PO_INT || parameter->type == PO_REAL || parameter->type == PO_INTS);
}

bool po_has_limits(const po_parameter *parameter) {
    return parameter->low != 0 || parameter->high != 0;
}

po_status po_range_parse(const po_parameter *parameter, const char *text, po_number_range *range,
                         po_error *error) {
    g_auto(GStrv) stepped = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(stepped[0] ? stepped[0] : "", "..", 2);
    range->step = 0;
    if (!ends[0] || !po_parse_number(g_strstrip(ends[0]), &range->low) ||
        !po_parse_number(ends[1] ? ends[1] : ends[0], &range->high) ||
        (stepped[1] && !po_parse_number(stepped[1], &range->step)))
        return PO_REFUSE(error, "'%s' is not a range: write LOW..HIGH, LOW..HIGH:STEP or any",
                         text);
    if (range->low > range->high)
        return PO_REFUSE(error, "the range is empty, since a range runs from low to high");
    if (stepped[1] && range->step <= 0) return PO_REFUSE(error, "the step must be above 0");
    if (parameter->type != PO_REAL &&
        (fmod(range->low, 1) != 0 || fmod(range->high, 1) != 0 || fmod(range->step, 1) != 0))
        return PO_REFUSE(error, "%s takes whole numbers only", parameter->name);
    return PO_OK;
}

static void add(const reader *r, const char *text, bool written) {
    if (g_hash_table_contains(r->written, text)) return;
    char *copy = g_strdup(text);
    g_ptr_array_add(r->texts, copy);
    g_hash_table_insert(r->written, copy, written ? copy : NULL);
}

/* Rounded to twelve digits of `scale`, so that three steps of 0.1 read 0.3. */
static po_spelled_number spell(double number, double scale) {
    double digits = pow(10, 11 - floor(log10(fmax(fabs(number), scale))));
    return po_spell_number((digits > 1 ? round(number * digits) / digits : number) + 0.0);
}

static bool is_bounded(const po_parameter *parameter) {
    return parameter->low < parameter->high && isfinite(parameter->high - parameter->low);
}

/* The smallest 1, 2 or 5 times a power of ten that covers the range in few enough steps. */
static double usual_step(const reader *r, double width) {
    if (r->parameter->type != PO_REAL || width <= 0) return 1;
    if (r->parameter->step > 0 && r->parameter->step <= width && r->spacing != PO_FINE)
        return r->parameter->step;
    double least = width / (r->spacing == PO_FINE ? FINE_STEPS : COARSE_STEPS);
    double unit = pow(10, floor(log10(least))), times = least / unit - 1e-9;
    return unit * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

/* Where the range is one item of a list, `before` and `after` are the other items. */
static po_status add_range(const reader *r, po_number_range span, const char *before,
                           const char *after) {
    double step = span.step > 0 ? span.step : usual_step(r, span.high - span.low);
    double steps = (span.high - span.low) / step;
    /* A step that the user did not choose must not lose the high end. */
    steps = span.step > 0 ? floor(steps + 1e-9) : ceil(steps - 1e-9);
    if (!(steps + r->texts->len < MOST_LEVELS))
        return PO_REFUSE(r->error, "that is more than %d values; give a larger step, as in A..B:10",
                         MOST_LEVELS);
    for (int i = 0; i <= (int)steps; i++) {
        g_autofree char *text = g_strconcat(
            before, spell(fmin(span.low + i * step, span.high), step).text, after, NULL);
        add(r, text, i == 0 || i == (int)steps);
    }
    return PO_OK;
}

static po_status read_range(const reader *r, const char *item) {
    const char *dots = strstr(item, ".."), *start = dots, *end = dots + strcspn(dots, "/");
    while (start > item && start[-1] != '/') start--;
    g_autofree char *before = g_strndup(item, (size_t)(start - item));
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    po_number_range span;
    if (dots[2] == '.' || strstr(end, ".."))
        return PO_REFUSE(r->error, "'%s' is not a range like 10..20 or 0..1:0.25", item);
    PO_TRY(po_range_parse(r->parameter, text, &span, r->error));
    return add_range(r, span, before, end);
}

/* A colon may also be part of a path. */
static bool has_agent_settings(const char *text) {
    g_auto(GStrv) agents = g_strsplit(text, ",", -1);
    for (char **agent = agents; *agent; agent++)
        if ((*agent)[po_agent_name_length(*agent)]) return true;
    return false;
}

/* Commas part the values, unless there is a semicolon or an agent has parameters of its own. */
static po_status read_items(const reader *r, const char *text) {
    bool by_semicolon = strchr(text, ';') || (!r->parameter && has_agent_settings(text));
    g_auto(GStrv) items = g_strsplit(text, by_semicolon ? ";" : ",", -1);
    if (!*items) return PO_REFUSE(r->error, "no values follow the =");
    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item)) return PO_REFUSE(r->error, "one of the values is empty");
        if (po_takes_numbers(r->parameter) && strstr(*item, ".."))
            PO_TRY(read_range(r, *item));
        else
            add(r, *item, true);
    }
    return PO_OK;
}

static const char *choices_of(const po_parameter *parameter) {
    if (!parameter) return NULL;
    if (parameter->type == PO_BOOL) return "false/true";
    return parameter->type == PO_CHOICE ? parameter->choices : NULL;
}

static void add_choices(const reader *r, const char *except) {
    g_auto(GStrv) choices = g_strsplit(choices_of(r->parameter), "/", -1);
    for (char **choice = choices; *choice; choice++)
        if (!po_same_name(*choice, except)) add(r, *choice, false);
}

static po_status add_all_allowed(const reader *r) {
    const po_parameter *parameter = r->parameter;
    if (po_takes_numbers(parameter) && parameter->type != PO_INTS && is_bounded(parameter))
        return add_range(r, (po_number_range){parameter->low, parameter->high}, "", "");
    if (!choices_of(parameter))
        return PO_REFUSE(r->error, "say which values to try, as in KEY=%s",
                         parameter ? "a,b,c" : "'a;b'");
    add_choices(r, "");
    return PO_OK;
}

static double nudge_size(const po_parameter *parameter, double present) {
    if (parameter->step > 0) return parameter->step;
    if (parameter->type != PO_REAL) return 1;
    double width = is_bounded(parameter) ? parameter->high - parameter->low : fabs(present);
    return width > 0 ? width / STEPS_IN_A_REAL_RANGE : 1;
}

/* Each number of a list moves by itself. */
static void add_nudges(const reader *r, const char *present) {
    const po_parameter *parameter = r->parameter;
    g_auto(GStrv) items = g_strsplit(present, "/", -1);
    for (char **item = items; *item; item++) {
        double number = 0;
        if (!po_parse_number(*item, &number)) continue;
        double step = nudge_size(parameter, number);
        for (int side = -1; side <= 1; side += 2) {
            double moved = number + side * step;
            if (po_has_limits(parameter)) moved = CLAMP(moved, parameter->low, parameter->high);
            if (moved == number) continue;
            po_spelled_number spelled = spell(moved, step);
            char *own = *item;
            *item = spelled.text;
            g_autofree char *text = g_strjoinv("/", items);
            *item = own;
            add(r, text, false);
        }
    }
}

static po_status read_values(const reader *r, const char *text, const char *present) {
    /* A switch may have a choice of that name, so only a number takes "any". */
    if (text && !(po_takes_numbers(r->parameter) && po_same_name(text, "any")))
        return read_items(r, text);
    if (text || r->spacing != PO_NUDGED) return add_all_allowed(r);
    if (po_takes_numbers(r->parameter)) add_nudges(r, present);
    if (choices_of(r->parameter)) add_choices(r, present);
    return PO_OK;
}

static double number_in(const char *text) {
    double number = 0;
    return po_parse_number(text, &number) ? number : NAN;
}

static int rising(const void *a, const void *b) {
    double first = number_in(*(char *const *)a), second = number_in(*(char *const *)b);
    return (first > second) - (first < second);
}

static int present_level(const po_factor *factor, const GPtrArray *texts) {
    for (int level = 0; level < (int)texts->len; level++)
        if (factor->numeric ? number_in(texts->pdata[level]) == number_in(factor->present)
                            : po_same_name(texts->pdata[level], factor->present))
            return level;
    return PO_UNCHANGED;
}

/* A search needs its levels in order, and the present value if a plain range passes over it. */
static void arrange_for_search(const po_factor *factor, GPtrArray *texts) {
    double present = number_in(factor->present);
    bool plain_range =
        !factor->values || (strstr(factor->values, "..") && !strpbrk(factor->values, ",;:"));
    if (plain_range && present_level(factor, texts) == PO_UNCHANGED &&
        present > number_in(texts->pdata[0]) && present < number_in(texts->pdata[texts->len - 1]))
        g_ptr_array_add(texts, g_strdup(factor->present));
    g_ptr_array_sort(texts, rising);
}

po_status po_factor_list_levels(po_factor *factor, const po_parameter *parameter,
                                po_spacing spacing, po_error *error) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    PO_TRY(read_values(&(reader){parameter, spacing, texts, written, error}, factor->values,
                       factor->present));
    factor->numeric = texts->len > 0;
    for (unsigned i = 0; i < texts->len; i++) factor->numeric &= !isnan(number_in(texts->pdata[i]));
    if (factor->numeric && spacing == PO_FINE) arrange_for_search(factor, texts);

    po_dimension dimension = {(int)texts->len, present_level(factor, texts)};
    factor->written = g_array_new(false, false, sizeof(int));
    for (int level = 0; level < dimension.levels; level++)
        if (g_hash_table_lookup(written, texts->pdata[level]))
            g_array_append_val(factor->written, level);
    g_ptr_array_add(texts, NULL);
    dimension.names = (char **)g_ptr_array_steal(texts, NULL);
    po_factor_add_dimension(factor, dimension);
    return PO_OK;
}

const char *po_level_text(const po_factor *factor, int level) {
    return level == PO_UNCHANGED ? factor->present : factor->dimensions->names[level];
}

double po_level_number(const po_factor *factor, int level) {
    return number_in(po_level_text(factor, level));
}
