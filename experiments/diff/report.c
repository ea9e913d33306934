/* What an edit did, as findings, sheets and figures. */
#include "experiments/diff/diff.h"

#include <math.h>
#include <string.h>

enum { CHANGES_NAMED = 4, NAMES_SAID = 6, UNMOVED_SHOWN = 12, ROWS_DRAWN = 24, MOST_DECIMALS = 6 };

static bool is_win(const po_change *own) {
    return g_str_has_prefix(own->text, "win.") || g_str_equal(own->text, PO_TABLE_WIN);
}

/* The change in widths of its interval, as a scale that all quantities share. */
static double strength_of(const po_change *own) {
    return fabs(own->difference.mean) / fmax(own->difference.high - own->difference.low, 1e-300);
}

static int by_importance(const void *a, const void *b) {
    const po_change *first = *(const po_change *const *)a, *second = *(const po_change *const *)b;
    if (is_win(first) || is_win(second)) return is_win(second) - is_win(first);
    if (first->is_main != second->is_main) return second->is_main - first->is_main;
    return (strength_of(first) < strength_of(second)) - (strength_of(first) > strength_of(second));
}

/* Enough that the interval of what has moved is not rounded to 0. */
static int decimals_of(const po_change *own) {
    int decimals = po_supported_decimals(own->difference, own->hints);
    const double nearest =
        fmin(fabs(own->difference.low), fabs(own->difference.high)) * (own->hints ? 100 : 1);
    while (own->has_moved && decimals < MOST_DECIMALS && nearest * pow(10, decimals) < 0.5)
        decimals++;
    return decimals;
}

static po_phrase say_value(const po_change *own, int which) {
    return po_say_fixed(own->values[which].mean, decimals_of(own), own->hints);
}

static po_phrase say_signed(const po_change *own, double value) {
    return po_say_fixed(value, decimals_of(own), own->hints | PO_HINT_SIGNED);
}

/* Whether an earlier one is the same metric of another seat. */
static bool repeats_metric(const GPtrArray *moved, unsigned index) {
    const po_change *own = moved->pdata[index];
    const char *dot = strrchr(own->text, '.');
    if (is_win(own) || !dot ||
        !g_ascii_string_to_unsigned(dot + 1, 10, 1, PO_MAX_SEATS, NULL, NULL))
        return false;
    for (unsigned i = 0; i < index; i++)
        if (strncmp(((const po_change *)moved->pdata[i])->text, own->text,
                    (size_t)(dot + 1 - own->text)) == 0)
            return true;
    return false;
}

static void say_changes(const GPtrArray *moved, po_record *record) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < moved->len; i++) {
        const po_change *own = moved->pdata[i];
        if (i - others->len >= CHANGES_NAMED || repeats_metric(moved, i))
            g_ptr_array_add(others, own->text);
        else
            po_record_finding(record, PO_TONE_NEUTRAL, "%s %s from %s to %s: %s (%s to %s).",
                              own->text, own->difference.mean > 0 ? "rose" : "fell",
                              say_value(own, PO_OLD).text, say_value(own, PO_NEW).text,
                              say_signed(own, own->difference.mean).text,
                              say_signed(own, own->difference.low).text,
                              say_signed(own, own->difference.high).text);
    }
    g_autofree char *rest = po_say_list(others, NAMES_SAID);
    if (others->len > 0) po_record_finding(record, PO_TONE_NEUTRAL, "Also moved: %s.", rest);
}

static bool ended_alike(const po_diff *d) {
    PO_FOR_ITEMS (po_change, own, d->changes)
        if (d->task->counts->sums[own->arm].differing > 0) return false;
    return true;
}

static bool has_values(const po_diff *d) {
    PO_FOR_ITEMS (po_change, own, d->changes)
        if (isfinite(own->difference.high - own->difference.low)) return true;
    return false;
}

/* Rounded up to two digits, as it is a bound. */
static po_phrase say_bound(double bound, unsigned hints) {
    const double unit = bound > 0 ? pow(10, floor(log10(bound)) - 1) : 1;
    return po_say_real(ceil(bound / unit) * unit, hints);
}

static void say_what_stayed(const po_diff *d, const GPtrArray *unmoved, bool has_news,
                            po_record *record) {
    g_autoptr(GPtrArray) bounds = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < unmoved->len; i++) {
        const po_change *own = unmoved->pdata[i];
        const double reach = fmax(fabs(own->difference.low), fabs(own->difference.high));
        if (isfinite(reach))
            g_ptr_array_add(
                bounds, g_strdup_printf("%s in %s", say_bound(reach, own->hints).text, own->text));
    }
    g_autofree char *list = po_say_list(bounds, NAMES_SAID);
    const uint64_t games = d->task->counts->games;
    if (!has_news && !has_values(d))
        po_record_finding(record, PO_TONE_WARNING, "Undecided: too few games gave a value.");
    else if (!has_news && ended_alike(d) && !d->task->where &&
             !po_given(d->context->request, "only"))
        po_record_finding(
            record, PO_TONE_NEUTRAL,
            "Nothing moved: each of %s games ended alike in both versions, so the edit touches at "
            "most %s of all games.",
            po_say_integer((int64_t)games).text,
            say_bound(fmin(po_unseen_rate((double)games, d->context->alpha), 1), PO_HINT_PERCENT)
                .text);
    else if (bounds->len > 0)
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "Nothing %smoved by more than chance explains. %s games could miss a "
                          "change of up to %s.",
                          has_news ? "else " : "", po_say_integer((int64_t)games).text, list);
    else if (!has_news)
        po_record_finding(record, PO_TONE_NEUTRAL, "Nothing moved by more than chance explains.");
}

static void say_unmatched(const po_diff *d, po_record *record) {
    for (int which = PO_OLD; which < PO_VERSIONS; which++) {
        const GPtrArray *names = d->unmatched[which];
        json_t *list = json_array();
        for (unsigned i = 0; i < names->len; i++)
            json_array_append_new(list, po_json_text(names->pdata[i]));
        PO_SET(record->answer, which == PO_OLD ? "only_old" : "only_new", list);
        g_autofree char *named = po_say_list(names, NAMES_SAID);
        if (names->len > 0)
            po_record_finding(record, PO_TONE_WARNING, "Only the %s version has %s.",
                              which == PO_OLD ? "old" : "new", named);
    }
}

/* As text, since each row has its own unit and digits. */
static void show_changes(const po_diff *d, const GPtrArray *rows, bool have_moved,
                         po_record *record) {
    if (rows->len == 0) return;
    po_sheet *sheet =
        PO_SHEET(record, have_moved ? "moved" : "unmoved",
                 have_moved ? "What moved" : "What has not clearly moved", PO_SHEET_SUMMARY,
                 {"quantity", "Quantity", PO_CELL_TEXT}, {"old", "Old", PO_CELL_TEXT},
                 {"new", "New", PO_CELL_TEXT}, {"change", "Change", PO_CELL_TEXT},
                 {"interval", "Interval", PO_CELL_TEXT});
    for (unsigned i = 0; i < rows->len && (have_moved || i < UNMOVED_SHOWN); i++) {
        const po_change *own = rows->pdata[i];
        PO_PUT(sheet, own->text, say_value(own, PO_OLD).text, say_value(own, PO_NEW).text,
               say_signed(own, own->difference.mean).text);
        po_put_format(sheet, "%s to %s", say_signed(own, own->difference.low).text,
                      say_signed(own, own->difference.high).text);
    }
    po_sheet_note(sheet, "The intervals of all %u quantities hold at once, with %s confidence.",
                  d->changes->len, po_say_real(1 - d->context->alpha, PO_HINT_PERCENT).text);
}

/* Rates and amounts have a picture each, since an axis is either in percent or not. */
static void draw_changes(const GPtrArray *rows, unsigned hints, po_record *record) {
    const char *name = hints ? "rates" : "amounts",
               *title = hints ? "How wins and chances changed" : "How amounts changed";
    po_sheet *sheet = NULL;
    for (unsigned i = 0; i < rows->len && (!sheet || sheet->rows < ROWS_DRAWN); i++) {
        const po_change *own = rows->pdata[i];
        if (own->hints != hints) continue;
        if (!sheet)
            sheet =
                PO_SHEET(record, name, title, PO_SHEET_DATA, {"quantity", "Quantity", PO_CELL_TEXT},
                         {"difference", "New minus old", PO_CELL_ESTIMATE, hints | PO_HINT_SIGNED});
        PO_PUT(sheet, own->text, own->difference);
    }
    if (sheet)
        PO_FIGURE(record, PO_FIGURE_FOREST, name, title, .sheet = sheet, .x = "quantity",
                  .y = "difference", .has_reference = true, .reference_label = "no change");
}

static void list_changes(const po_diff *d, po_record *record) {
    po_sheet *sheet = PO_SHEET(record, "changes", "Every quantity", PO_SHEET_DETAIL,
                               {"quantity", "Quantity", PO_CELL_TEXT},
                               {"old", "Old", PO_CELL_ESTIMATE}, {"new", "New", PO_CELL_ESTIMATE},
                               {"difference", "Change", PO_CELL_ESTIMATE, PO_HINT_SIGNED},
                               {"moved", "Moved", PO_CELL_TEXT, .key = PO_NO_KEY});
    po_answer_rows(record, "changes", sheet);
    record->main_sheet = sheet;
    PO_FOR_ITEMS (po_change, own, d->changes) {
        if (isnan(own->difference.mean)) continue;
        json_t *row = PO_PUT(sheet, own->text, own->values[PO_OLD], own->values[PO_NEW],
                             own->difference, own->has_moved ? "yes" : "no");
        PO_SET(row, "moved", json_boolean(own->has_moved));
    }
}

void po_report_diff(const po_diff *d, po_record *record) {
    po_scenario *const *scenarios = d->versions.scenarios;
    po_record_title(record, "%s: what changed?", scenarios[PO_NEW]->game->name);
    po_record_fact(record, PO_FACT_SETUP, "Old", "%s", scenarios[PO_OLD]->label);
    po_record_fact(record, PO_FACT_SETUP, "New", "%s", scenarios[PO_NEW]->label);
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s of each, on the same dice",
                   po_say_integer((int64_t)d->task->counts->games).text);
    PO_SET(record->answer, "old", scenarios[PO_OLD]->label, "new", scenarios[PO_NEW]->label,
           "games", d->task->counts->games, "tests", d->changes->len);
    list_changes(d, record);

    g_autoptr(GPtrArray) moved = g_ptr_array_new(), unmoved = g_ptr_array_new();
    PO_FOR_ITEMS (po_change, own, d->changes)
        if (own->is_news || (own->is_main && !own->has_moved && !isnan(own->difference.mean)))
            g_ptr_array_add(own->is_news ? moved : unmoved, (void *)own);
    g_ptr_array_sort(moved, by_importance);
    PO_SET(record->answer, "moved", moved->len);
    po_report_edits(&d->versions, record);
    show_changes(d, moved, true, record);
    show_changes(d, unmoved, false, record);
    say_changes(moved, record);
    say_what_stayed(d, unmoved, moved->len > 0, record);
    g_ptr_array_extend(moved, unmoved, NULL, NULL);
    draw_changes(moved, PO_HINT_PERCENT, record);
    draw_changes(moved, 0, record);
    say_unmatched(d, record);
}
