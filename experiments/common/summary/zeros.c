/* What a game declares and never does. A zero is easily overlooked, and often a slip in the rules.
 */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"

enum { MOST_NAMED = 6 };

typedef struct {
    GPtrArray *zero, *unrecorded, *absent; /* of names */
} zeros;

static bool has_score(const GArray *odds, int32_t score) {
    PO_FOR_ITEMS (po_odds, one, odds)
        if (one->score == score && one->chance > 0) return true;
    return false;
}

/* A metric of each seat counts as one. Nothing is said where an exact answer has only its mean. */
static void look_at_metric(const po_summary *summary, int first, int count, zeros *found) {
    const po_outcome *outcome = &summary->scenario->schema.outcomes[first];
    g_autoptr(GArray) odds = po_summary_odds(summary, first, count);
    g_autofree char *name = po_name_without_seat(outcome);
    const unsigned recorded = odds->len - has_score(odds, PO_NOT_RECORDED);
    if (odds->len == 0) return;
    if (recorded == 0) {
        g_ptr_array_add(found->unrecorded, g_strdup(name));
    } else if (outcome->metric.labels) {
        g_auto(GStrv) labels = g_strsplit(outcome->metric.labels, "/", -1);
        for (int label = 0; labels[label]; label++)
            if (!has_score(odds, label))
                g_ptr_array_add(found->absent, g_strdup_printf("%s=%s", name, labels[label]));
    } else if (recorded == 1 && has_score(odds, 0)) {
        g_ptr_array_add(found->zero, g_strdup(name));
    }
}

static void tell(const po_summary *summary, const char *what, const GPtrArray *names) {
    const po_counts *counts = summary->task->counts;
    if (names->len == 0) return;
    g_autofree char *list = po_say_list(names, MOST_NAMED);
    po_record_finding(summary->record, PO_TONE_NEUTRAL, "%s in %s game%s: %s.", what,
                      counts->exact ? "any possible" : "any",
                      summary->task->where ? " that fits"
                      : counts->exact      ? ""
                                           : " played",
                      list);
}

void po_summarize_zeros(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    g_autoptr(GPtrArray) zero = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unrecorded = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) absent = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unowned = g_ptr_array_new();
    zeros found = {zero, unrecorded, absent};
    for (int first = PO_FIRST_METRIC, count; first < schema->outcome_count; first += count) {
        count = schema->outcomes[first].seat ? schema->layout.seats : 1;
        if (schema->outcomes[first].kind == PO_AMOUNT && po_summary_has(summary, first, count))
            look_at_metric(summary, first, count, &found);
    }
    for (int i = 0;
         !summary->task->counts->exact && !summary->task->only && i < schema->thing_count; i++)
        if (po_observe_thing(summary, &schema->things[i]).pick_rate.mean == 0)
            g_ptr_array_add(unowned, (void *)schema->things[i].thing.name);
    tell(summary, "Never anything but 0", zero);
    tell(summary, "Never recorded", unrecorded);
    tell(summary, "Never occurs", absent);
    tell(summary, "Never owned", unowned);
}
