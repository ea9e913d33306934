/* With many knobs no picture shows every point, so each knob is seen averaged over the others. */
#include "experiments/sweep/sweep.h"

#include "analysis/render/numbers.h"
#include "experiments/design/points.h"
#include <math.h>

enum { SAMPLE_BINS = 8, MOST_FIGURES = 6, MOST_MAP_CELLS = 10000 };

typedef struct {
    double count;
    po_estimate sum;
} bin;

typedef struct {
    int knob;
    double share; /* of the variance between points that it explains by itself */
} influence;

static int bin_count(const po_sweep *sweep, int number) {
    const po_knob *knob = po_design_knob(sweep->design, number);
    return sweep->sampled && knob->numeric ? MIN(po_knob_size(knob), SAMPLE_BINS)
                                           : po_knob_size(knob);
}

static int bin_of(const po_sweep *sweep, int knob, unsigned row) {
    return (int)((int64_t)po_sweep_point(sweep, row)[knob] * bin_count(sweep, knob) /
                 po_knob_size(po_design_knob(sweep->design, knob)));
}

static void put_bin_name(po_sheet *sheet, const po_sweep *sweep, int number, int place) {
    const po_knob *knob = po_design_knob(sweep->design, number);
    int size = po_knob_size(knob), bins = bin_count(sweep, number);
    int first = size == bins ? place : (place * size + bins - 1) / bins;
    int last = size == bins ? place : ((place + 1) * size + bins - 1) / bins - 1;
    if (first == last)
        po_put_text(sheet, po_knob_text(knob, first));
    else
        po_put_format(sheet, "%s to %s", po_knob_text(knob, first), po_knob_text(knob, last));
}

/* By `across`, and within it by `down` unless that is -1. To g_free. */
static bin *fill_bins(const po_sweep *sweep, int across, int down) {
    const po_track *track = sweep->shown->pdata[0];
    size_t rows = down < 0 ? 1 : (size_t)bin_count(sweep, down);
    bin *bins = g_new0(bin, (size_t)bin_count(sweep, across) * rows);
    for (unsigned row = 0; row < sweep->points->len; row++) {
        po_estimate value = po_track_value(track, row);
        if (isnan(value.mean)) continue;
        bin *own = &bins[(size_t)bin_of(sweep, across, row) * rows +
                         (size_t)(down < 0 ? 0 : bin_of(sweep, down, row))];
        *own = (bin){
            own->count + 1,
            {own->sum.mean + value.mean, own->sum.low + value.low, own->sum.high + value.high}};
    }
    return bins;
}

/* In a sample, bins explain something by chance alone; that much is taken off (epsilon squared). */
static double explained_share(const po_sweep *sweep, int knob) {
    const po_track *track = sweep->shown->pdata[0];
    g_autofree bin *bins = fill_bins(sweep, knob, -1);
    double count = 0, sum = 0, total = 0, between = 0, used = 0;
    for (int i = 0; i < bin_count(sweep, knob); i++)
        count += bins[i].count, sum += bins[i].sum.mean;
    PO_FOR_ITEMS (po_estimate, value, track->values)
        if (!isnan(value->mean)) total += pow(value->mean - sum / count, 2);
    for (int i = 0; i < bin_count(sweep, knob); i++) {
        if (bins[i].count == 0) continue;
        between += bins[i].count * pow(bins[i].sum.mean / bins[i].count - sum / count, 2);
        used++;
    }
    if (!(total > 1e-24 * sum * sum) || (sweep->sampled && count <= used)) return NAN;
    if (sweep->sampled) between -= (used - 1) * (total - between) / (count - used);
    return fmax(between / total, 0);
}

static int most_first(const void *a, const void *b) {
    const influence *first = a, *second = b;
    return (first->share < second->share) - (first->share > second->share);
}

/* The points share their dice, so an average is given no less width than they have themselves. */
static void draw_averages(const po_sweep *sweep, int across, int down) {
    const po_track *track = sweep->shown->pdata[0];
    const po_knob *knob = po_design_knob(sweep->design, across);
    const char *other = down < 0 ? NULL : po_design_knob(sweep->design, down)->key;
    g_autofree char *title = g_strdup_printf("%s by %s%s%s, averaged over the rest", track->name,
                                             knob->key, other ? " and " : "", other ? other : "");
    g_autofree char *name = g_strdup_printf("by_%s%s", knob->key, other ? "_map" : "");
    po_sheet *sheet = po_record_sheet(sweep->record, name, title, PO_SHEET_DATA);
    po_figure figure = po_sweep_figure(sweep, track);
    figure.kind = other ? PO_FIGURE_HEAT_MAP : po_figure_along(knob);
    figure.name = name;
    figure.title = title;
    figure.sheet = sheet;
    figure.x = po_sheet_column(sheet, knob->key, NULL, PO_CELL_TEXT, 0);
    if (other) figure.series = po_sheet_column(sheet, other, NULL, PO_CELL_TEXT, 0);
    figure.y = po_sheet_column(sheet, track->name, NULL, PO_CELL_ESTIMATE, track->hints);
    g_autofree bin *bins = fill_bins(sweep, across, down);
    int rows = other ? bin_count(sweep, down) : 1;
    for (int i = 0; i < bin_count(sweep, across) * rows; i++) {
        put_bin_name(sheet, sweep, across, i / rows);
        if (other) put_bin_name(sheet, sweep, down, i % rows);
        po_put_estimate(sheet, bins[i].count > 0 ? po_scaled(bins[i].sum, 1 / bins[i].count)
                                                 : po_no_estimate());
    }
    po_record_figure(sweep->record, &figure);
}

static void draw_scatter(const po_sweep *sweep, int knob) {
    const po_track *track = sweep->shown->pdata[0];
    const po_cells *column = &sweep->sheet->columns[knob];
    g_autofree char *title =
        g_strdup_printf("%s by %s, at every point", track->name, column->label);
    g_autofree char *name = g_strconcat("by_", column->name, NULL);
    po_figure figure = po_sweep_figure(sweep, track);
    figure.kind = PO_FIGURE_SCATTER;
    figure.name = name;
    figure.title = title;
    figure.x = column->name;
    po_record_figure(sweep->record, &figure);
}

static void tell_of_influence(const po_sweep *sweep, const GArray *ranking) {
    const po_track *track = sweep->shown->pdata[0];
    const influence *first = (const void *)ranking->data;
    if (!(first->share > 0)) return;
    g_autofree char *title = g_strdup_printf("What moves %s", track->name);
    po_sheet *sheet = po_record_sheet(sweep->record, "influence", title, PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "key", "Varied", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "share", "Explains", PO_CELL_REAL, PO_HINT_PERCENT | PO_HINT_BAR);
    po_sheet_note(sheet, "The share of the variance between these points that each explains by "
                         "itself. The rest is their interplay, and chance.");
    PO_FOR_ITEMS (influence, one, ranking) {
        po_put_text(sheet, po_design_knob(sweep->design, one->knob)->key);
        po_put_real(sheet, round(100 * one->share) / 100);
    }
    po_record_finding(sweep->record, PO_TONE_NEUTRAL,
                      "Over these ranges %s matters most: it explains %s of the variance in %s.",
                      po_design_knob(sweep->design, first->knob)->key,
                      po_say_fixed(first->share, 0, PO_HINT_PERCENT).text, track->name);
}

/* Whether some two points differ by more than their intervals. */
static bool moves_beyond_chance(const po_track *track) {
    double highest_low = -INFINITY, lowest_high = INFINITY;
    PO_FOR_ITEMS (po_estimate, value, track->values) {
        highest_low = fmax(highest_low, value->low);
        lowest_high = fmin(lowest_high, value->high);
    }
    return highest_low > lowest_high;
}

void po_sweep_weigh(const po_sweep *sweep) {
    int width = po_design_width(sweep->design);
    if (width < 2) return;
    g_autoptr(GArray) ranking = g_array_new(false, false, sizeof(influence));
    for (int knob = 0; knob < width; knob++) {
        influence one = {knob, fmax(explained_share(sweep, knob), 0)};
        g_array_append_val(ranking, one);
    }
    g_array_sort(ranking, most_first);
    if (moves_beyond_chance(sweep->shown->pdata[0])) tell_of_influence(sweep, ranking);
    if (width == 2 && !sweep->sampled) return;

    const influence *ranked = (const void *)ranking->data;
    if ((double)bin_count(sweep, ranked[0].knob) * bin_count(sweep, ranked[1].knob) <=
        MOST_MAP_CELLS)
        draw_averages(sweep, ranked[0].knob, ranked[1].knob);
    for (int i = 0; i < MIN(width, MOST_FIGURES); i++) {
        if (sweep->sampled && po_design_knob(sweep->design, ranked[i].knob)->numeric)
            draw_scatter(sweep, ranked[i].knob);
        else
            draw_averages(sweep, ranked[i].knob, -1);
    }
}
