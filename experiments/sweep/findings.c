#include "experiments/sweep/sweep.h"

#include "analysis/render/numbers.h"
#include "experiments/common/evidence.h"
#include <math.h>

static const double WORRYING_STALLS = 0.01;

typedef struct {
    int lowest, highest; /* rows; -1 if no point has a value */
} extremes;

static extremes extremes_of(const po_track *track) {
    extremes found = {-1, -1};
    const po_estimate *values = (const void *)track->values->data;
    for (int row = 0; row < (int)track->values->len; row++) {
        if (isnan(values[row].mean)) continue;
        if (found.lowest < 0 || values[row].mean < values[found.lowest].mean) found.lowest = row;
        if (found.highest < 0 || values[row].mean > values[found.highest].mean) found.highest = row;
    }
    return found;
}

/* "52.3% (52.1% to 52.6%) at health=10", to g_free. */
static char *say_at(const po_sweep *sweep, const po_track *track, int row) {
    g_autofree char *point = po_design_say(sweep->design, sweep->points->pdata[row]);
    return g_strdup_printf("%s at %s",
                           po_say_estimate(po_track_value(track, (unsigned)row), track->hints).text,
                           point);
}

static void find_range(const po_sweep *sweep, const po_track *track) {
    po_record *record = sweep->record;
    extremes rows = extremes_of(track);
    if (rows.lowest < 0) {
        po_record_finding(record, PO_TONE_WARNING, "No point has a value for %s.", track->name);
        return;
    }
    po_estimate low = po_track_value(track, (unsigned)rows.lowest),
                high = po_track_value(track, (unsigned)rows.highest);
    g_autofree char *from = say_at(sweep, track, rows.lowest);
    g_autofree char *to = say_at(sweep, track, rows.highest);
    if (low.mean == high.mean)
        po_record_finding(record, PO_TONE_NEUTRAL, "%s is %s at every point%s.", track->name,
                          po_say_estimate(low, track->hints).text,
                          sweep->failed ? " that does not fail" : "");
    else
        po_record_finding(record, PO_TONE_NEUTRAL, "%s runs from %s to %s%s.", track->name, from,
                          to, low.high >= high.low ? "; those intervals overlap" : "");
}

static void find_best(const po_sweep *sweep) {
    bool highest = !sweep->design->goal.minimize;
    const char *name = sweep->design->goal.quantity;
    const po_track *track = name ? g_hash_table_lookup(sweep->tracks_by_name, name) : NULL;
    if (!track) return;
    if (!sweep->has_evidence) {
        po_warn_of_no_winners(sweep->record);
        return;
    }
    int row = highest ? extremes_of(track).highest : extremes_of(track).lowest, rivals = -1;
    if (row < 0) return;
    po_estimate best = po_track_value(track, (unsigned)row);
    PO_FOR_ITEMS (po_estimate, other, track->values)
        rivals += other->high >= best.low && other->low <= best.high;
    g_autofree char *text = say_at(sweep, track, row);
    g_autofree char *caveat = rivals > 0 ? g_strdup_printf(" The intervals of %s overlap it.",
                                                           po_say_count(rivals, "other point").text)
                                         : g_strdup("");
    po_record_finding(sweep->record, PO_TONE_GOOD, "The %s %s is %s.%s",
                      highest ? "highest" : "lowest", name, text, caveat);
    json_t *answer = sweep->record->answer;
    json_object_set(answer, "best", json_array_get(json_object_get(answer, "points"), (size_t)row));
}

static void find_fairest(const po_sweep *sweep) {
    const po_track *gap = g_hash_table_lookup(sweep->tracks_by_name, "seat_gap");
    if (!gap || sweep->design->watched->len > 0 || sweep->design->rules->schema.payoff) return;
    extremes rows = extremes_of(gap);
    if (rows.lowest < 0 || po_track_value(gap, (unsigned)rows.lowest).high >=
                               po_track_value(gap, (unsigned)rows.highest).low)
        return;
    g_autofree char *text = say_at(sweep, gap, rows.lowest);
    po_record_finding(sweep->record, PO_TONE_NEUTRAL, "The smallest gap between the seats is %s.",
                      text);
}

static void find_stalls(const po_sweep *sweep) {
    const po_track *capped = g_hash_table_lookup(sweep->tracks_by_name, "capped");
    int points = 0;
    PO_FOR_ITEMS (po_estimate, share, capped->values) points += share->low > WORRYING_STALLS;
    if (points == 0) return;
    g_autofree char *text = say_at(sweep, capped, extremes_of(capped).highest);
    po_record_finding(sweep->record, PO_TONE_WARNING,
                      "Over %s of games stall at %s; the worst is %s.",
                      po_say_real(WORRYING_STALLS, PO_HINT_PERCENT).text,
                      po_say_count(points, "point").text, text);
}

void po_sweep_add_findings(const po_sweep *sweep) {
    find_best(sweep);
    for (unsigned i = 0; i < sweep->shown->len; i++) {
        const po_track *track = sweep->shown->pdata[i];
        if (sweep->design->watched->len > 0 || !g_str_equal(track->name, "seat_gap"))
            find_range(sweep, track);
    }
    find_fairest(sweep);
    find_stalls(sweep);
}
