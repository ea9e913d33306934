/* The sheet of a sweep's points, and the pictures that show them all. */
#include "experiments/sweep/sweep.h"

#include <math.h>

enum { MOST_CURVES = 8 };

void po_sweep_tabulate(po_sweep *sweep) {
    const po_design *design = sweep->design;
    po_sheet *sheet = po_record_sheet(sweep->record, "points", "Each point", PO_SHEET_SUMMARY);
    sweep->record->main_sheet = sweep->sheet = sheet;
    po_design_columns(design, sheet);
    g_autoptr(GPtrArray) tracks = g_ptr_array_copy(sweep->shown, NULL, NULL);
    for (unsigned i = 0; i < sweep->tracks->len; i++)
        if (!g_ptr_array_find(sweep->shown, sweep->tracks->pdata[i], NULL))
            g_ptr_array_add(tracks, sweep->tracks->pdata[i]);
    for (unsigned i = 0; i < tracks->len; i++) {
        po_track *track = tracks->pdata[i];
        unsigned look = i >= sweep->shown->len   ? PO_HINT_HIDDEN
                        : sweep->shown->len == 1 ? PO_HINT_BAR
                                                 : 0;
        track->column =
            PO_HEADINGS(sheet, {track->name, NULL, PO_CELL_ESTIMATE, track->hints | look});
    }
    if (sweep->players->len > 0) PO_HEADINGS(sheet, {"agents", "Adapted agents", PO_CELL_TEXT});
    if (sweep->failed)
        PO_HEADINGS(sheet, {"failed", "Failed", PO_CELL_TEXT},
                    {"error", NULL, PO_CELL_TEXT, PO_HINT_HIDDEN});
    for (unsigned row = 0; row < sweep->points->len; row++) {
        po_put_point(sheet, design, sweep->points->pdata[row]);
        for (unsigned i = 0; i < tracks->len; i++)
            PO_PUT(sheet, po_track_value(tracks->pdata[i], row));
        if (sweep->players->len > 0) PO_PUT(sheet, (const char *)sweep->players->pdata[row]);
        const char *cause = sweep->errors->pdata[row];
        if (sweep->failed) PO_PUT(sheet, cause ? "failed" : "", cause);
    }
}

static const po_track *seat_track(const po_sweep *sweep, int seat) {
    g_autofree char *name = g_strdup_printf("win.%d", seat + 1);
    return g_hash_table_lookup(sweep->tracks_by_name, name);
}

/* 0 unless every point has the same number of rival seats. */
static int rival_seats(const po_sweep *sweep) {
    if (!g_hash_table_contains(sweep->tracks_by_name, "seat_gap")) return 0;
    int seats = 0;
    while (seat_track(sweep, seats)) seats++;
    const po_track *last = seat_track(sweep, seats - 1);
    for (unsigned row = 0; row < sweep->points->len; row++)
        if (!sweep->errors->pdata[row] && isnan(po_track_value(last, row).mean)) return 0;
    return seats;
}

void po_sweep_add_figure(const po_sweep *sweep, const po_track *track, po_figure figure) {
    int seats = rival_seats(sweep);
    for (int seat = 0; seat < seats; seat++)
        figure.has_reference |= track == seat_track(sweep, seat);
    if (figure.has_reference) {
        figure.reference = 1.0 / seats;
        figure.reference_label = "an even share";
    }
    po_record_figure(sweep->record, &figure);
}

static void draw_seats(const po_sweep *sweep, const po_factor *factor) {
    po_sheet *sheet = po_record_sheet(sweep->record, "seats", "Wins by seat", PO_SHEET_DATA);
    po_design_columns(sweep->design, sheet);
    const char *series = PO_HEADINGS(sheet, {"seat", "Seat", PO_CELL_TEXT});
    const char *win = PO_HEADINGS(sheet, {"win", "Wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT});
    for (int seat = 0; seat_track(sweep, seat); seat++)
        for (unsigned row = 0; row < sweep->points->len; row++) {
            po_put_point(sheet, sweep->design, sweep->points->pdata[row]);
            po_put_format(sheet, "Seat %d", seat + 1);
            PO_PUT(sheet, po_track_value(seat_track(sweep, seat), row));
        }
    g_autofree char *title = g_strdup_printf("Who wins, by %s", factor->key);
    po_sweep_add_figure(sweep, seat_track(sweep, 0),
                        (po_figure){po_figure_along(factor), "wins", title, .sheet = sheet,
                                    .x = sheet->columns[0].name, .y = win, .series = series});
}

static void draw_track(const po_sweep *sweep, const po_track *track, po_figure_kind kind, int along,
                       int series) {
    const po_cells *columns = sweep->sheet->columns;
    g_autofree char *name =
        g_strconcat(track->name, kind == PO_FIGURE_HEAT_MAP ? "_map" : "", NULL);
    g_autofree char *title = series < 0
                                 ? g_strdup_printf("%s by %s", track->name, columns[along].label)
                                 : g_strdup_printf("%s by %s and %s", track->name,
                                                   columns[along].label, columns[series].label);
    po_sweep_add_figure(sweep, track,
                        (po_figure){kind, name, title, .sheet = sweep->sheet,
                                    .x = columns[along].name, .y = track->column,
                                    .series = series < 0 ? NULL : columns[series].name});
}

static void draw_one_factor(const po_sweep *sweep) {
    const po_factor *factor = po_space_factor(sweep->design->space, 0);
    bool by_seat = sweep->design->watched->len == 0 &&
                   g_hash_table_contains(sweep->tracks_by_name, "seat_gap");
    if (by_seat) draw_seats(sweep, factor);
    for (unsigned i = 0; i < sweep->shown->len; i++)
        if (!by_seat || sweep->shown->pdata[i] != seat_track(sweep, 0))
            draw_track(sweep, sweep->shown->pdata[i], po_figure_along(factor), 0, -1);
}

static void draw_two_factors(const po_sweep *sweep) {
    const po_factor *factors[2] = {po_space_factor(sweep->design->space, 0),
                                   po_space_factor(sweep->design->space, 1)};
    int along = factors[0]->numeric == factors[1]->numeric
                    ? po_level_count(factors[1]) > po_level_count(factors[0])
                    : factors[1]->numeric;
    for (unsigned i = 0; i < sweep->shown->len; i++) {
        draw_track(sweep, sweep->shown->pdata[i], PO_FIGURE_HEAT_MAP, along, !along);
        if (i == 0 && po_level_count(factors[!along]) <= MOST_CURVES)
            draw_track(sweep, sweep->shown->pdata[i], po_figure_along(factors[along]), along,
                       !along);
    }
}

void po_sweep_draw(const po_sweep *sweep) {
    int width = sweep->design->space->width;
    if (width == 1) draw_one_factor(sweep);
    if (width == 2 && !sweep->sampled) draw_two_factors(sweep);
}
