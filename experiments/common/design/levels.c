#include "experiments/common/design/levels.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include "runner/request/options.h"
#include <math.h>
#include <string.h>

enum { COARSE_STEPS = 25, FINE_STEPS = 200, STEPS_IN_A_REAL_RANGE = 20 };

typedef struct {
    const po_parameter *parameter;
    po_spacing spacing;
    po_levels *levels;
    GHashTable *seen;
    po_error *error;
} reader;

static void add(const reader *r, const char *text, bool written) {
    if (g_hash_table_contains(r->seen, text)) return;
    int level = (int)r->levels->texts->len;
    char *copy = g_strdup(text);
    g_ptr_array_add(r->levels->texts, copy);
    g_hash_table_add(r->seen, copy);
    if (written) g_array_append_val(r->levels->written, level);
}

/* Rounded to twelve digits of `scale`, so that three steps of 0.1 read 0.3. */
static po_spelled_number spell(double number, double scale) {
    double digits = pow(10, 11 - floor(log10(fmax(fabs(number), scale))));
    return po_spell_number((digits > 1 ? round(number * digits) / digits : number) + 0.0);
}

static bool holds_numbers(const po_parameter *parameter) {
    return parameter &&
           (parameter->type == PO_INT || parameter->type == PO_REAL || parameter->type == PO_INTS);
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

typedef struct {
    double low, high, step;     /* a step of 0 is the usual one */
    const char *before, *after; /* the other items of a list */
} range;

static po_status add_range(const reader *r, range span) {
    double step = span.step > 0 ? span.step : usual_step(r, span.high - span.low);
    double steps = (span.high - span.low) / step;
    /* A step that the user did not choose must not lose the high end. */
    steps = span.step > 0 ? floor(steps + 1e-9) : ceil(steps - 1e-9);
    if (!(steps + r->levels->texts->len < PO_MOST_LEVELS))
        return PO_REFUSE(r->error, "that is more than %d values; give a larger step, as in A..B:10",
                         PO_MOST_LEVELS);
    for (int i = 0; i <= (int)steps; i++) {
        g_autofree char *text = g_strconcat(
            span.before, spell(fmin(span.low + i * step, span.high), step).text, span.after, NULL);
        add(r, text, i == 0 || i == (int)steps);
    }
    return PO_OK;
}

static po_status read_range(const reader *r, const char *item) {
    const char *dots = strstr(item, ".."), *start = dots, *end = dots + strcspn(dots, "/");
    while (start > item && start[-1] != '/') start--;
    g_autofree char *before = g_strndup(item, (size_t)(start - item));
    g_autofree char *low = g_strstrip(g_strndup(start, (size_t)(dots - start)));
    g_autofree char *high = g_strndup(dots + 2, (size_t)(end - dots - 2));
    char *step = strchr(high, ':');
    if (step) *step++ = '\0';
    range span = {.before = before, .after = end};
    if (!po_parse_number(low, &span.low) || !po_parse_number(high, &span.high) ||
        (step && !po_parse_number(step, &span.step)) || *high == '.' || strstr(end, ".."))
        return PO_REFUSE(r->error, "'%s' is not a range like 10..20 or 0..1:0.25", item);
    if (span.low > span.high) return PO_REFUSE(r->error, "a range runs from low to high");
    if (step && span.step <= 0) return PO_REFUSE(r->error, "the step must be above 0");
    if (r->parameter->type != PO_REAL &&
        (span.low != floor(span.low) || span.high != floor(span.high) ||
         span.step != floor(span.step)))
        return PO_REFUSE(r->error, "%s takes whole numbers only", r->parameter->name);
    return add_range(r, span);
}

/* A semicolon outranks the comma, which an agent needs for its own parameters. */
static po_status read_items(const reader *r, const char *text) {
    bool by_semicolon = strchr(text, ';') || (!r->parameter && strchr(text, ':'));
    g_auto(GStrv) items = g_strsplit(text, by_semicolon ? ";" : ",", -1);
    if (!*items) return PO_REFUSE(r->error, "no values follow the =");
    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item)) return PO_REFUSE(r->error, "one of the values is empty");
        if (holds_numbers(r->parameter) && strstr(*item, ".."))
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
    if (holds_numbers(parameter) && parameter->type != PO_INTS && is_bounded(parameter))
        return add_range(r, (range){parameter->low, parameter->high, 0, "", ""});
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
            if (parameter->low != 0 || parameter->high != 0)
                moved = CLAMP(moved, parameter->low, parameter->high);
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

po_status po_levels_read(const po_parameter *parameter, const char *present, const char *text,
                         po_spacing spacing, po_levels *levels, po_error *error) {
    *levels =
        (po_levels){g_ptr_array_new_with_free_func(g_free), g_array_new(false, false, sizeof(int))};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const reader r = {parameter, spacing, levels, seen, error};
    /* A switch may have a choice of that name, so only a number takes "any". */
    if (text && !(holds_numbers(parameter) && po_same_name(text, "any")))
        return read_items(&r, text);
    if (text || spacing != PO_NUDGED) return add_all_allowed(&r);
    if (holds_numbers(parameter)) add_nudges(&r, present);
    if (choices_of(parameter)) add_choices(&r, present);
    return PO_OK;
}

void po_levels_release(po_levels *levels) {
    if (levels->texts) g_ptr_array_unref(levels->texts);
    if (levels->written) g_array_unref(levels->written);
}
