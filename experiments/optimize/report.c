/* What both kinds of search tell about their choice and their candidates. */
#include "experiments/optimize/optimize.h"

#include "analysis/render/numbers.h"
#include <stdlib.h>

enum { MOST_LABELS = 24, MOST_CELLS_ACROSS = 41 };

void po_report_choice(const po_optimization *job, const po_candidate *choice, po_estimate value,
                      po_estimate win) {
    po_record *record = job->record;
    po_sheet *sheet = po_record_sheet(record, "parameters", "The parameters", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "parameter", "Parameter", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "start", "At the start", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "best", "Best", PO_CELL_TEXT, 0);
    json_t *parameters = json_object();
    PO_FOR_ITEMS (po_axis, axis, job->space->axes) {
        g_autofree char *best = po_axis_value(job->space, axis, choice->point);
        po_put_text(sheet, axis->name);
        po_put_text(sheet, *axis->usual ? axis->usual : "unset");
        po_put_text(sheet, *best ? best : "unset");
        json_object_set_new(parameters, axis->name, *best ? po_json_text(best) : json_null());
    }
    json_object_set_new(record->answer, "agent", po_json_text(choice->agent));
    json_object_set_new(record->answer, "win", po_json_estimate(win));
    json_object_set_new(record->answer, "value", po_json_estimate(value));
    json_object_set_new(record->answer, "parameters", parameters);

    g_autofree char *seated =
        job->trial->seat_count == 1
            ? g_strdup_printf("%d=%s", job->trial->seats[0] + 1, choice->agent)
            : g_strdup(choice->agent);
    g_autoptr(GString) flag = g_string_new("--agent");
    po_append_word(flag, seated);
    po_record_fact(record, PO_FACT_SETUP, "To play it", "%s", flag->str);
    po_record_fact(record, PO_FACT_SETUP, "Fresh games", "%s%s",
                   po_say_integer((int64_t)job->games).text,
                   job->trial->seat_count > 1 ? " in each seat" : "");
}

static bool is_number(const po_space *space, const po_axis *axis) {
    return axis->kind == PO_AXIS_ITEMS && axis->count == 1 && !axis->optional &&
           !po_space_gene(space, axis->first)->names;
}

/* Returns the sheet, and the names of its first two parameters' columns. */
static po_sheet *add_candidates(const po_optimization *job, const po_race *race,
                                const char *columns[2]) {
    const po_space *space = job->space;
    po_sheet *sheet = po_record_sheet(job->record, "candidates", "The race", PO_SHEET_DETAIL);
    po_sheet_column(sheet, "place", "Place", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "agent", "Agent", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "games", "Games", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "value", po_trial_label(job->trial), PO_CELL_ESTIMATE,
                    job->trial->hints);
    int named = 0;
    PO_FOR_ITEMS (po_axis, axis, space->axes) {
        const char *name =
            po_sheet_column(sheet, axis->name, NULL,
                            is_number(space, axis) ? PO_CELL_REAL : PO_CELL_TEXT, PO_HINT_HIDDEN);
        if (named < 2) columns[named++] = name;
    }
    for (unsigned place = 0; place < race->ranking->len; place++) {
        const po_candidate *candidate = race->ranking->pdata[place];
        po_put_integer(sheet, place + 1);
        po_put_text(sheet, candidate->agent);
        po_put_integer(sheet, (int64_t)candidate->games);
        po_put_estimate(sheet, candidate->estimate);
        PO_FOR_ITEMS (po_axis, axis, space->axes) {
            g_autofree char *value = po_axis_value(space, axis, candidate->point);
            if (is_number(space, axis))
                po_put_real(sheet, g_ascii_strtod(value, NULL));
            else
                po_put_text(sheet, *value ? value : "unset");
        }
    }
    po_sheet_note(sheet, "These are the search's own games, which flatter those it chose. Whoever "
                         "dropped out early has few of them.");
    return sheet;
}

static void draw_candidates(const po_optimization *job, const po_sheet *sheet,
                            const char *const columns[2]) {
    const po_space *space = job->space;
    const po_axis *axes = (const void *)space->axes->data;
    po_figure figure = {PO_FIGURE_FOREST, "candidates",    "The candidates, on the search's games",
                        .sheet = sheet,   .x = columns[0], .y = "value"};
    bool is_grid = space->axes->len == 2;
    for (int i = 0; is_grid && i < 2; i++)
        is_grid =
            axes[i].count == 1 && po_space_gene(space, axes[i].first)->count <= MOST_CELLS_ACROSS;
    if (is_grid) {
        figure.kind = PO_FIGURE_HEAT_MAP;
        figure.series = columns[1];
    } else if (space->axes->len == 1 && is_number(space, axes)) {
        figure.kind = PO_FIGURE_CURVES;
    } else {
        figure.title = "The leaders, on the search's games";
        if (space->axes->len > 1) figure.x = "agent";
        figure.row_count = MIN(sheet->rows, MOST_LABELS);
    }
    po_record_figure(job->record, &figure);
}

static void add_progress(const po_optimization *job, const po_race *race) {
    po_sheet *sheet =
        po_record_sheet(job->record, "progress", "How the search went", PO_SHEET_DATA);
    po_sheet_column(sheet, "generation", "Generation", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "value", po_trial_label(job->trial), PO_CELL_ESTIMATE,
                    job->trial->hints);
    PO_FOR_ITEMS (po_estimate, value, race->progress) {
        po_put_integer(sheet, (int64_t)sheet->rows);
        po_put_estimate(sheet, *value);
    }
    po_record_figure(job->record,
                     &(po_figure){PO_FIGURE_CURVES, "progress", "How the search went",
                                  "Each generation's best, on the next one's games. If the curve "
                                  "still climbs at the end, raise --budget.",
                                  sheet, .x = "generation", .y = "value"});
}

void po_report_race(const po_optimization *job, const po_race *race) {
    po_record *record = job->record;
    unsigned tried = race->candidates->len - race->refused;
    json_object_set_new(record->answer, "search",
                        json_pack("{sisisosbsI}", "candidates", (int)tried, "refused",
                                  (int)race->refused, "space",
                                  po_json_real(po_space_size(job->space)), "listed", race->listed,
                                  "games", (json_int_t)race->played));
    if (race->listed)
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "%s candidate%s raced on the same dice, in %s games.",
                          po_say_integer(tried).text, tried == 1 ? "" : "s",
                          po_say_integer((int64_t)race->played).text);
    else
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "The search tried %s of %.2g candidates in %s games, so a better one may "
                          "exist; a larger --budget looks further.",
                          po_say_integer(tried).text, po_space_size(job->space),
                          po_say_integer((int64_t)race->played).text);
    if (race->refused > 0)
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "%s more could not play, the first because of this: %s.",
                          po_say_integer(race->refused).text, race->first_refusal.message);
    const char *columns[2] = {0};
    const po_sheet *sheet = add_candidates(job, race, columns);
    if (race->listed)
        draw_candidates(job, sheet, columns);
    else
        add_progress(job, race);
}
