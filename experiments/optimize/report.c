/* What both kinds of search tell about their choice and their candidates. */
#include "experiments/optimize/optimize.h"

#include "analysis/render/numbers.h"
#include <math.h>

enum { MOST_LABELS = 24, MOST_CELLS_ACROSS = 41 };

void po_report_choice(const po_optimization *job, const po_agent_candidate *choice,
                      po_estimate value, po_estimate win) {
    po_record *record = job->record;
    po_sheet *sheet =
        PO_SHEET(record, "parameters", "The parameters", PO_SHEET_SUMMARY,
                 {"parameter", "Parameter", PO_CELL_TEXT}, {"start", "At the start", PO_CELL_TEXT},
                 {"best", "Best", PO_CELL_TEXT});
    json_t *parameters = json_object();
    PO_FOR_ITEMS (po_factor, factor, job->family->space->factors) {
        g_autofree char *best = po_factor_value(factor, choice->point);
        PO_PUT(sheet, factor->key, *factor->present ? factor->present : "unset",
               *best ? best : "unset");
        PO_SET(parameters, factor->key, *best ? best : NULL);
    }
    PO_SET(record->answer, "agent", choice->agent, "win", win, "value", value, "parameters",
           parameters);

    g_autofree char *seated =
        job->matchup->seat_count == 1
            ? g_strdup_printf("%d=%s", job->matchup->seats[0] + 1, choice->agent)
            : g_strdup(choice->agent);
    g_autoptr(GString) flag = g_string_new("--agent");
    po_append_word(flag, seated);
    po_record_fact(record, PO_FACT_SETUP, "To play it", "%s", flag->str);
    po_record_fact(record, PO_FACT_SETUP, "Fresh games", "%s%s",
                   po_say_integer((int64_t)job->games).text,
                   job->matchup->seat_count > 1 ? " in each seat" : "");
}

static bool is_number(const po_factor *factor) {
    return factor->form == PO_FORM_ITEMS && factor->width == 1 && !factor->optional &&
           !factor->dimensions->names;
}

static po_figure_kind figure_for(const po_space *space) {
    const po_factor *factors = (const void *)space->factors->data;
    if (space->factors->len == 1 && is_number(factors)) return PO_FIGURE_CURVES;
    bool is_grid = space->factors->len == 2 && space->width == 2;
    for (int i = 0; is_grid && i < 2; i++)
        is_grid = factors[i].dimensions->levels <= MOST_CELLS_ACROSS;
    return is_grid ? PO_FIGURE_HEAT_MAP : PO_FIGURE_FOREST;
}

static int by_point(const void *a, const void *b, void *space) {
    const po_agent_candidate *first = *(void *const *)a, *second = *(void *const *)b;
    for (int i = 0; i < ((const po_space *)space)->width; i++)
        if (first->point[i] != second->point[i]) return first->point[i] - second->point[i];
    return 0;
}

/* The parameters follow the first three columns. */
enum { FIRST_PARAMETER_COLUMN = 3 };

static void put_candidates(const po_optimization *job, const GPtrArray *candidates,
                           po_sheet *sheet) {
    const po_space *space = job->family->space;
    PO_HEADINGS(sheet, {"agent", "Agent", PO_CELL_TEXT}, {"games", "Games", PO_CELL_INTEGER},
                {"value", po_matchup_label(job->matchup), PO_CELL_ESTIMATE, job->matchup->hints});
    PO_FOR_ITEMS (po_factor, factor, space->factors)
        PO_HEADINGS(sheet, {factor->key, NULL, is_number(factor) ? PO_CELL_REAL : PO_CELL_TEXT,
                            PO_HINT_HIDDEN});
    for (unsigned i = 0; i < candidates->len; i++) {
        const po_agent_candidate *candidate = candidates->pdata[i];
        PO_PUT(sheet, candidate->agent, candidate->games, candidate->estimate);
        PO_FOR_ITEMS (po_factor, factor, space->factors) {
            g_autofree char *value = po_factor_value(factor, candidate->point);
            if (is_number(factor))
                PO_PUT(sheet, g_ascii_strtod(value, NULL));
            else
                PO_PUT(sheet, *value ? value : "unset");
        }
    }
}

static void draw_candidates(const po_optimization *job, const po_race *race,
                            const po_sheet *ranking) {
    const po_space *space = job->family->space;
    po_figure figure = {figure_for(space),
                        "candidates",
                        "The candidates, on the search's games",
                        "Those that dropped out early had few games.",
                        ranking,
                        .y = "value"};
    const po_cells *parameters = ranking->columns + FIRST_PARAMETER_COLUMN;
    figure.x = parameters[0].name;
    if (figure.kind == PO_FIGURE_FOREST) {
        figure.title = "The leaders, on the search's games";
        if (space->factors->len > 1) figure.x = "agent";
        figure.row_count = MIN(ranking->rows, MOST_LABELS);
    } else {
        g_autoptr(GPtrArray) sorted = g_ptr_array_copy(race->ranking, NULL, NULL);
        g_ptr_array_sort_with_data(sorted, by_point, job->family->space);
        po_sheet *grid =
            po_record_sheet(job->record, "grid", "The candidates by their values", PO_SHEET_DATA);
        put_candidates(job, sorted, grid);
        figure.sheet = grid;
        if (figure.kind == PO_FIGURE_HEAT_MAP) figure.series = parameters[1].name;
    }
    po_record_figure(job->record, &figure);
}

static void add_progress(const po_optimization *job, const po_race *race) {
    po_sheet *sheet =
        PO_SHEET(job->record, "progress", "How the search went", PO_SHEET_DATA,
                 {"generation", "Generation", PO_CELL_INTEGER},
                 {"value", po_matchup_label(job->matchup), PO_CELL_ESTIMATE, job->matchup->hints});
    PO_FOR_ITEMS (po_estimate, value, race->progress) PO_PUT(sheet, sheet->rows, *value);
    PO_FIGURE(job->record, PO_FIGURE_CURVES, "progress", "How the search went",
              "Each generation's best, on the next one's games. If the curve "
              "still climbs at the end, raise --budget.",
              sheet, .x = "generation", .y = "value");
}

static po_phrase say_size(double size) {
    po_phrase phrase = po_say_integer((int64_t)fmin(size, 1e9));
    if (size >= 1e9)
        g_snprintf(phrase.text, sizeof phrase.text, "about 10^%.0f", log10(fmin(size, DBL_MAX)));
    return phrase;
}

void po_report_race(const po_optimization *job, const po_race *race) {
    po_record *record = job->record;
    unsigned tried = race->candidates->len - race->refused;
    PO_SET(record->answer, "search",
           PO_OBJECT("candidates", tried, "refused", race->refused, "space",
                     po_space_size(race->space), "listed", json_boolean(race->listed), "games",
                     race->played));
    if (race->listed)
        po_record_finding(record, PO_TONE_NEUTRAL, "%s raced on the same dice, in %s games.",
                          po_say_count(tried, "candidate").text,
                          po_say_integer((int64_t)race->played).text);
    else
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "The search tried %s of %s candidates in %s games, so a better one may "
                          "exist; a larger --budget looks further.",
                          po_say_integer(tried).text,
                          say_size(po_space_size(job->family->space)).text,
                          po_say_integer((int64_t)race->played).text);
    if (race->refused > 0)
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "%s more could not play, the first because of this: %s.",
                          po_say_integer(race->refused).text, race->first_refusal.message);
    po_sheet *sheet =
        po_record_sheet(record, "candidates", "The race, from first to last", PO_SHEET_DETAIL);
    put_candidates(job, race->ranking, sheet);
    po_sheet_note(sheet, "These are the search's own games, which flatter those it chose.");
    if (race->listed)
        draw_candidates(job, race, sheet);
    else
        add_progress(job, race);
}
