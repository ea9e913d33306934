#include "analysis/quantities/target.h"

#include "analysis/render/numbers.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

static const double USUAL_MARGIN = 0.01;

/* Bounds move by this, so that rounding cannot put an exact value on the wrong side of one. */
static double slack(double bound) {
    return 1e-11 * fmax(fabs(bound), 1);
}

static bool read_pair(const char *text, const char *joint, double *first, double *second) {
    g_auto(GStrv) parts = g_strsplit(text, joint, 2);
    return parts[0] && parts[1] && po_parse_number(parts[0], first) &&
           po_parse_number(parts[1], second);
}

/* A comparison within brackets belongs to the quantity. */
static const char *find_relation(const char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth <= 0 &&
            (strchr("<>=", *text) || g_str_has_prefix(text, "≤") || g_str_has_prefix(text, "≥")))
            return text;
    }
    return NULL;
}

static bool read_equality(const char *text, double margin, po_target *target) {
    double first = 0, second = 0;
    if (read_pair(text, "..", &first, &second)) {
        /* In 45..55% the sign is meant for both. */
        if (g_str_has_suffix(text, "%") && strchr(text, '%') == strrchr(text, '%') && first > 1)
            first /= 100;
        target->low = first - slack(first);
        target->high = second + slack(second);
        return true;
    }
    if (!read_pair(text, "±", &first, &margin) && !read_pair(text, "+-", &first, &margin)) {
        if (!po_parse_number(text, &first)) return false;
        if (margin < 0) margin = USUAL_MARGIN * fmax(fabs(first), 1);
    }
    target->aim = first;
    target->low = first - margin - slack(first);
    target->high = first + margin + slack(first);
    return true;
}

static bool read_relation(const char *relation, double margin, po_target *target) {
    const char *value = g_utf8_next_char(relation);
    bool inclusive = !strchr("<>", *relation) || *value == '=';
    value += *value == '=';
    if (*relation == '=') return read_equality(value, margin, target);
    double bound = 0;
    if (!po_parse_number(value, &bound)) return false;
    double room = inclusive ? slack(bound) : -slack(bound);
    if (*relation == '<' || g_str_has_prefix(relation, "≤"))
        target->high = bound + room;
    else
        target->low = bound - room;
    return true;
}

po_status po_target_parse(const char *text, double margin, po_target **target, po_error *error) {
    g_autoptr(po_target) made = g_new(po_target, 1);
    *made = (po_target){g_strstrip(g_strdup(text)), NULL, -INFINITY, INFINITY, NAN};
    const char *relation = find_relation(made->text);
    if (!relation || relation == made->text || !read_relation(relation, margin, made))
        return PO_REFUSE(error,
                         "'%s' is not a target; write one like win.1=0.5, rounds=5..8, "
                         "seat_gap<2%% or p90(rounds)<=6",
                         text);
    if (made->low > made->high)
        return PO_REFUSE(error, "nothing can meet '%s': its low end is above its high end", text);
    made->quantity = g_strstrip(g_strndup(made->text, (size_t)(relation - made->text)));
    *target = g_steal_pointer(&made);
    return PO_OK;
}

void po_target_free(po_target *target) {
    if (!target) return;
    g_free(target->text);
    g_free(target->quantity);
    g_free(target);
}

static bool fits_rate(double bound) {
    return !isfinite(bound) || (bound >= -2 * slack(0) && bound <= 1 + 2 * slack(1));
}

po_status po_target_check_rate(const po_target *target, po_error *error) {
    if (isnan(target->aim) ? fits_rate(target->low) && fits_rate(target->high)
                           : fits_rate(target->aim))
        return PO_OK;
    return PO_REFUSE(error, "in '%s', %s is a share from 0 to 1; write a percentage with its %%",
                     target->text, target->quantity);
}

po_verdict po_target_judge(const po_target *target, po_estimate estimate) {
    return isnan(estimate.mean) ? PO_UNDECIDED : po_judge(estimate, target->low, target->high);
}

double po_target_miss(const po_target *target, double value) {
    return isnan(value) ? INFINITY : fmax(fmax(target->low - value, value - target->high), 0);
}

static po_phrase say_bound(double bound, unsigned hints) {
    return po_say_real(round(bound * 1e9) / 1e9 + 0.0, hints);
}

char *po_target_describe(const po_target *target, unsigned hints) {
    if (isfinite(target->low) && isfinite(target->high))
        return g_strdup_printf("%s to %s", say_bound(target->low, hints).text,
                               say_bound(target->high, hints).text);
    const char *relation = find_relation(target->text);
    bool strict = strchr("<>", *relation) && relation[1] != '=';
    if (isfinite(target->high))
        return g_strdup_printf("%s %s", strict ? "under" : "at most",
                               say_bound(target->high, hints).text);
    return g_strdup_printf("%s %s", strict ? "over" : "at least",
                           say_bound(target->low, hints).text);
}
