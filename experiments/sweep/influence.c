/* With many factors no picture shows every point, so each is averaged over the others. */
#include "experiments/sweep/sweep.h"

#include "analysis/render/numbers.h"
#include <math.h>

enum { SAMPLE_BINS = 8, MOST_FIGURES = 6, MOST_MAP_CELLS = 10000 };

typedef struct {
    double count;
    po_estimate sum;
} bin;

typedef struct {
    int factor;
    double share; /* of the variance between points that it explains by itself */
} influence;

/* Throughout, a factor of -1 puts all points into one bin. */
static int bin_count(const po_sweep *sweep, int number) {
    if (number < 0) return 1;
    const po_factor *factor = po_space_factor(sweep->design->space, number);
    return sweep->sampled && factor->numeric ? MIN(po_level_count(factor), SAMPLE_BINS)
                                             : po_level_count(factor);
}

static int bin_of(const po_sweep *sweep, int factor, unsigned row) {
    if (factor < 0) return 0;
    return (int)((int64_t)((const int *)sweep->points->pdata[row])[factor] *
                 bin_count(sweep, factor) /
                 po_level_count(po_space_factor(sweep->design->space, factor)));
}

static void put_bin_name(po_sheet *sheet, const po_sweep *sweep, int number, int place) {
    const po_factor *factor = po_space_factor(sweep->design->space, number);
    int size = po_level_count(factor), bins = bin_count(sweep, number);
    int first = size == bins ? place : (place * size + bins - 1) / bins;
    int last = size == bins ? place : ((place + 1) * size + bins - 1) / bins - 1;
    if (first == last)
        PO_PUT(sheet, po_level_text(factor, first));
    else
        po_put_format(sheet, "%s to %s", po_level_text(factor, first), po_level_text(factor, last));
}

/* Sums the values in a grid of bins over two factors, with `down` changing fastest. To g_free. */
static bin *fill_bins(const po_sweep *sweep, const GArray *values, int across, int down) {
    size_t rows = (size_t)bin_count(sweep, down);
    bin *bins = g_new0(bin, (size_t)bin_count(sweep, across) * rows);
    for (unsigned row = 0; row < values->len; row++) {
        po_estimate value = g_array_index(values, po_estimate, row);
        if (isnan(value.mean)) continue;
        bin *own =
            &bins[(size_t)bin_of(sweep, across, row) * rows + (size_t)bin_of(sweep, down, row)];
        *own = (bin){
            own->count + 1,
            {own->sum.mean + value.mean, own->sum.low + value.low, own->sum.high + value.high}};
    }
    return bins;
}

static double squares_of(const GArray *values) {
    double squares = 0;
    PO_FOR_ITEMS (po_estimate, value, values)
        if (!isnan(value->mean)) squares += value->mean * value->mean;
    return squares;
}

/* The sum of squares between the factor's bins, in a sample less what chance would give. */
static double explained_by(const po_sweep *sweep, const GArray *rest, int factor) {
    g_autofree bin *bins = fill_bins(sweep, rest, factor, -1);
    double count = 0, between = 0, used = 0;
    for (const bin *own = bins; own < bins + bin_count(sweep, factor); own++) {
        if (own->count == 0) continue;
        between += own->sum.mean * own->sum.mean / own->count;
        count += own->count;
        used++;
    }
    if (!sweep->sampled) return between;
    if (count <= used) return 0;
    return fmax(between - (used - 1) * (squares_of(rest) - between) / (count - used), 0);
}

/* Takes from each value the mean of its bin. */
static void subtract_bin_means(const po_sweep *sweep, GArray *rest, int factor) {
    g_autofree bin *bins = fill_bins(sweep, rest, factor, -1);
    for (unsigned row = 0; row < rest->len; row++) {
        const bin *own = &bins[bin_of(sweep, factor, row)];
        g_array_index(rest, po_estimate, row).mean -= own->sum.mean / own->count;
    }
}

/* A sample's factors are not quite independent, so a weak one could be credited with a strong one's
 * work. The strongest is therefore taken out first, and the others share what is left. */
static GArray *rank_factors(const po_sweep *sweep) {
    int width = sweep->design->space->width;
    GArray *ranking = g_array_new(false, false, sizeof(influence));
    g_autoptr(GArray) rest = g_array_copy(((const po_track *)sweep->shown->pdata[0])->values);
    g_autofree bool *ranked = g_new0(bool, (size_t)width);
    subtract_bin_means(sweep, rest, -1);
    for (double total = squares_of(rest); (int)ranking->len < width;) {
        influence best = {-1, -1};
        for (int factor = 0; factor < width; factor++) {
            if (ranked[factor]) continue;
            double share = total > 0 ? explained_by(sweep, rest, factor) / total : 0;
            if (best.factor < 0 || share > best.share) best = (influence){factor, share};
        }
        ranked[best.factor] = true;
        subtract_bin_means(sweep, rest, best.factor);
        g_array_append_val(ranking, best);
    }
    return ranking;
}

/* The points share their dice, so their errors do not cancel, and an average gets the mean of their
 * intervals. In a sample it also depends on which points were drawn, so it gets no interval. */
static void draw_averages(const po_sweep *sweep, int across, int down) {
    const po_track *track = sweep->shown->pdata[0];
    const po_factor *factor = po_space_factor(sweep->design->space, across);
    const char *other = down < 0 ? NULL : po_space_factor(sweep->design->space, down)->key;
    g_autofree char *title = g_strdup_printf("%s by %s%s%s, averaged over the rest", track->name,
                                             factor->key, other ? " and " : "", other ? other : "");
    g_autofree char *name = g_strdup_printf("by_%s%s", factor->key, other ? "_map" : "");
    po_sheet *sheet = po_record_sheet(sweep->record, name, title, PO_SHEET_DATA);
    po_figure figure = {other ? PO_FIGURE_HEAT_MAP : po_figure_along(factor), name, title,
                        .sheet = sheet};
    figure.x = PO_HEADINGS(sheet, {factor->key, NULL, PO_CELL_TEXT});
    if (other) figure.series = PO_HEADINGS(sheet, {other, NULL, PO_CELL_TEXT});
    figure.y = PO_HEADINGS(sheet, {track->name, NULL, PO_CELL_ESTIMATE, track->hints});
    g_autofree bin *bins = fill_bins(sweep, track->values, across, down);
    int rows = bin_count(sweep, down);
    for (int i = 0; i < bin_count(sweep, across) * rows; i++) {
        put_bin_name(sheet, sweep, across, i / rows);
        if (other) put_bin_name(sheet, sweep, down, i % rows);
        po_estimate mean = po_scaled(bins[i].sum, bins[i].count > 0 ? 1 / bins[i].count : NAN);
        PO_PUT(sheet, sweep->sampled ? po_exactly(mean.mean) : mean);
    }
    po_sweep_add_figure(sweep, track, figure);
}

static void draw_scatter(const po_sweep *sweep, int factor) {
    const po_track *track = sweep->shown->pdata[0];
    const po_cells *column = &sweep->sheet->columns[factor];
    g_autofree char *title =
        g_strdup_printf("%s by %s, at every point", track->name, column->label);
    g_autofree char *name = g_strconcat("by_", column->name, NULL);
    po_sweep_add_figure(sweep, track,
                        (po_figure){PO_FIGURE_SCATTER, name, title, .sheet = sweep->sheet,
                                    .x = column->name, .y = track->column});
}

static void report_influence(const po_sweep *sweep, const GArray *ranking) {
    const po_track *track = sweep->shown->pdata[0];
    const influence *first = (const void *)ranking->data;
    if (!(first->share > 0)) return;
    g_autofree char *title = g_strdup_printf("What moves %s", track->name);
    po_sheet *sheet = PO_SHEET(sweep->record, "influence", title, PO_SHEET_SUMMARY,
                               {"key", "Varied", PO_CELL_TEXT},
                               {"share", "Explains", PO_CELL_REAL, PO_HINT_PERCENT | PO_HINT_BAR});
    po_sheet_note(sheet, "The share of the variance between these points that each explains by "
                         "itself. The rest is their interplay, and chance.");
    PO_FOR_ITEMS (influence, one, ranking)
        PO_PUT(sheet, po_space_factor(sweep->design->space, one->factor)->key,
               round(100 * one->share) / 100);
    po_record_finding(sweep->record, PO_TONE_NEUTRAL,
                      "Over these ranges %s matters most: it explains %s of the variance in %s.",
                      po_space_factor(sweep->design->space, first->factor)->key,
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

void po_sweep_rank_factors(const po_sweep *sweep) {
    int width = sweep->design->space->width;
    if (width < 2) return;
    g_autoptr(GArray) ranking = rank_factors(sweep);
    if (moves_beyond_chance(sweep->shown->pdata[0])) report_influence(sweep, ranking);
    if (width == 2 && !sweep->sampled) return;

    const influence *ranked = (const void *)ranking->data;
    const int bins[] = {bin_count(sweep, ranked[0].factor), bin_count(sweep, ranked[1].factor)};
    if ((double)bins[0] * bins[1] <= MOST_MAP_CELLS)
        draw_averages(sweep, ranked[bins[1] > bins[0]].factor, ranked[bins[1] <= bins[0]].factor);
    for (int i = 0; i < MIN(width, MOST_FIGURES); i++) {
        if (sweep->sampled && po_space_factor(sweep->design->space, ranked[i].factor)->numeric)
            draw_scatter(sweep, ranked[i].factor);
        else
            draw_averages(sweep, ranked[i].factor, -1);
    }
}
