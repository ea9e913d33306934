#include "tests/analysis/samples.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static po_estimate around(double mean, double margin) {
    return (po_estimate){mean, mean - margin, mean + margin};
}

static po_sheet *add_grid(po_record *record, int names, int series, const char *prefix) {
    po_sheet *grid = PO_SHEET(
        record, "grid", "Wins by dragon", PO_SHEET_SUMMARY, {"name", "Dragon", PO_CELL_TEXT},
        {"agent", "Agent", PO_CELL_TEXT}, {"health", "Health", PO_CELL_INTEGER},
        {"win", "Wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR},
        {"effect", "Effect", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_SIGNED},
        {"rounds", "Rounds", PO_CELL_REAL}, {"games", "Games", PO_CELL_INTEGER, PO_HINT_HIDDEN});
    for (int name = 0; name < names; name++) {
        for (int agent = 0; agent < series; agent++) {
            double along = (name + 0.5) / names;
            double skill = (agent + 0.5) / series;
            po_put_format(grid, "%sdragon %d", prefix, name + 1);
            po_put_format(grid, "%sagent %d", prefix, agent + 1);
            PO_PUT(grid, 10 + name, around(1 / (1 + exp(4 * along - 4 * skill)), 0.012),
                   around((agent % 2 ? 0.2 : -0.15) * pow(1 - along, 2), 0.004),
                   3 + 5 * along + sin(name + agent),
                   lround(1e5 * exp(-20 * pow(along - 0.2 - 0.5 * skill, 2))));
        }
    }
    po_sheet_note(grid, "%sEvery row had the same dice.", prefix);
    return grid;
}

static void add_figures(po_record *record, const po_sheet *grid, const char *prefix) {
    const po_figure figures[] = {
        {PO_FIGURE_BARS, "bars", .x = "name", .y = "win", .has_reference = true, .reference = 0.5},
        {PO_FIGURE_DISTRIBUTION, "distribution", .x = "health", .y = "games"},
        {PO_FIGURE_STACKED, "stacked", .x = "health", .y = "games"},
        {PO_FIGURE_CURVES, "curves", .x = "health", .y = "win", .has_reference = true,
         .reference = 0.5},
        {PO_FIGURE_HEAT_MAP, "heat_map", .x = "name", .y = "win", .has_reference = true,
         .reference = 0.5},
        {PO_FIGURE_TORNADO, "tornado", .x = "name", .y = "effect"},
        {PO_FIGURE_FOREST, "forest", .x = "name", .y = "effect", .has_reference = true},
        {PO_FIGURE_SCATTER, "scatter", .x = "rounds", .y = "win", .point_label = "name"},
    };
    for (int i = 0; i < PO_COUNT(figures); i++) {
        po_figure figure = figures[i];
        g_autofree char *title = g_strconcat(prefix, "A picture of ", figure.name, NULL);
        figure.title = title;
        figure.caption = grid->note;
        figure.sheet = grid;
        figure.series = "agent";
        figure.reference_label = "an even game";
        po_record_figure(record, &figure);
    }
}

po_record *sample_record(int names, int series, const char *prefix) {
    po_record *record = po_record_create("sweep", "%sDragons of every size", prefix);
    po_record_fact(record, PO_FACT_SETUP, "Game", "%sdragonslayer", prefix);
    po_record_fact(record, PO_FACT_SETUP, "Games", "1,000,000");
    po_record_fact(record, PO_FACT_RULE, "health", "%s16 (default 14)", prefix);
    po_record_fact(record, PO_FACT_ASSUMPTION, "ties", "%sA tie holds.", prefix);
    po_record_fact(record, PO_FACT_PROVENANCE, "Digest", "0123456789abcdef");
    po_record_fact(record, PO_FACT_COMMAND, "Command", "playout sweep %s --seed 1", prefix);
    po_record_finding(record, PO_TONE_WARNING, "%sSeat 1 wins too often.", prefix);
    po_record_finding(record, PO_TONE_GOOD, "No game is a stalemate.");
    po_record_finding(record, PO_TONE_NEUTRAL, "Half of the games end by round 5.");
    add_figures(record, add_grid(record, names, series, prefix), prefix);
    json_object_set_new(record->answer, "win", po_json_estimate((po_estimate){0.1, 0.05, 1.0 / 3}));
    json_object_set_new(record->request, "game", po_json_text(prefix));
    po_record_attach(record, "tables/dragons.csv", "a,b\0c\n", 6);
    g_array_append_vals(record->journal, ((uint64_t[]){0, 1, UINT64_MAX}), 3);
    return record;
}

const po_figure *figure_of(const po_record *record, po_figure_kind kind) {
    return &g_array_index(record->figures, po_figure, kind);
}

int enter_scratch_folder(void **state) {
    *state = g_dir_make_tmp("playout-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    g_autofree char *folder = *state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int count_files(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (entries && g_dir_read_name(entries)) count++;
    return count;
}

GBytes *read_file(const char *path) {
    char *bytes = NULL;
    gsize size = 0;
    require(g_file_get_contents(path, &bytes, &size, NULL), "cannot read %s", path);
    return g_bytes_new_take(bytes, size);
}

int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}
