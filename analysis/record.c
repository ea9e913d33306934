#include "analysis/record.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 120 }; /* bytes; a file name may have 255 */

PO_PRINTF(2, 0)
static const char *keep_format(po_record *record, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return po_keep_text(record->texts, text);
}

static void clear_attachment(void *attachment) {
    g_free(((po_attachment *)attachment)->bytes);
}

po_record *po_record_create(const char *kind, const char *title_format, ...) {
    po_record *record = g_new(po_record, 1);
    *record = (po_record){
        .confidence = 0.95,
        .answer = json_object(),
        .request = json_object(),
        .journal = g_array_new(false, true, sizeof(uint64_t)),
        .shelved_journal = po_extents_new(),
        .facts = g_array_new(false, false, sizeof(po_fact)),
        .findings = g_array_new(false, false, sizeof(po_finding)),
        .attachments = g_array_new(false, false, sizeof(po_attachment)),
        .figures = g_array_new(false, false, sizeof(po_figure)),
        .sheets = g_ptr_array_new_with_free_func((GDestroyNotify)po_sheet_free),
        .texts = g_string_chunk_new(1024),
    };
    g_array_set_clear_func(record->attachments, clear_attachment);
    record->kind = po_keep_text(record->texts, kind);
    va_list arguments;
    va_start(arguments, title_format);
    record->title = keep_format(record, title_format, arguments);
    va_end(arguments);
    return record;
}

void po_record_free(po_record *record) {
    if (!record) return;
    json_decref(record->answer);
    json_decref(record->request);
    g_array_unref(record->journal);
    g_array_unref(record->shelved_journal);
    g_array_unref(record->facts);
    g_array_unref(record->findings);
    g_array_unref(record->attachments);
    g_array_unref(record->figures);
    g_ptr_array_unref(record->sheets);
    g_string_chunk_free(record->texts);
    g_free(record);
}

void po_record_title(po_record *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record->title = keep_format(record, format, arguments);
    va_end(arguments);
}

void po_record_fact(po_record *record, po_fact_kind kind, const char *label, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    po_fact fact = {kind, po_keep_text(record->texts, label ? label : ""),
                    keep_format(record, format, arguments)};
    va_end(arguments);
    g_array_append_val(record->facts, fact);
}

void po_record_finding(po_record *record, po_tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    po_finding finding = {tone, keep_format(record, format, arguments)};
    va_end(arguments);
    g_array_append_val(record->findings, finding);
}

void po_record_add_finding(po_record *record, po_finding finding) {
    const char **texts[] = {&finding.text, &finding.headline, &finding.figure, &finding.command};
    for (int i = 0; i < PO_COUNT(texts); i++) *texts[i] = po_keep_text(record->texts, *texts[i]);
    g_array_append_val(record->findings, finding);
}

void po_record_add_caveat(po_record *record, const char *text) {
    GArray *findings = record->findings;
    const bool is_ranked = findings->len > 0 && g_array_index(findings, po_finding, 0).headline;
    const po_finding caveat = {PO_TONE_WARNING, po_keep_text(record->texts, text),
                               is_ranked ? "Check this before you trust the rest." : NULL};
    g_array_insert_val(findings, is_ranked ? 0 : findings->len, caveat);
}

const po_figure *po_record_find_figure(const po_record *record, const char *name) {
    PO_FOR_ITEMS (po_figure, figure, record->figures)
        if (g_strcmp0(figure->name, name) == 0) return figure;
    return NULL;
}

const po_attachment *po_record_find_attachment(const po_record *record, const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    PO_FOR_ITEMS (po_attachment, attachment, record->attachments)
        if (strcmp(attachment->path, valid) == 0) return attachment;
    return NULL;
}

void po_record_attach(po_record *record, const char *path, const void *bytes, size_t size) {
    po_attachment attachment = {po_keep_text(record->texts, path), g_malloc0(size + 1), size};
    if (size > 0) memcpy(attachment.bytes, bytes, size);
    po_attachment *earlier = (po_attachment *)po_record_find_attachment(record, path);
    if (earlier) {
        clear_attachment(earlier);
        *earlier = attachment;
    } else {
        g_array_append_val(record->attachments, attachment);
    }
}

po_status po_record_explain_lack(const po_record *record, po_error *error) {
    if (!json_is_true(json_object_get(record->answer, "only"))) return PO_BAD_INPUT;
    return PO_REFUSE(error, "%s (with --only, just the wins and what was asked for were counted)",
                     error->message);
}

po_sheet *po_record_find_sheet(const po_record *record, const char *name) {
    for (unsigned i = 0; i < record->sheets->len; i++) {
        po_sheet *sheet = record->sheets->pdata[i];
        if (strcmp(sheet->name, name) == 0) return sheet;
    }
    return NULL;
}

static bool names_a_sheet(const po_record *record, const char *name) {
    return po_record_find_sheet(record, name) != NULL;
}

static bool names_a_figure(const po_record *record, const char *name) {
    PO_FOR_ITEMS (po_figure, figure, record->figures)
        if (g_ascii_strcasecmp(figure->name, name) == 0) return true;
    return false;
}

static const char *safe_name(po_record *record, const char *wanted,
                             bool (*is_taken)(const po_record *, const char *)) {
    g_autoptr(GString) name = g_string_new(NULL);
    const char *next = po_keep_text(record->texts, wanted && *wanted ? wanted : "_");
    for (; *next && name->len < LONGEST_NAME; next = g_utf8_next_char(next)) {
        gunichar letter = g_utf8_get_char(next);
        bool is_safe = g_unichar_isalnum(letter) || (name->len > 0 && strchr(".-", *next));
        g_string_append_unichar(name, is_safe ? letter : '_');
    }
    size_t stem = name->len;
    for (int suffix = 2; is_taken(record, name->str); suffix++)
        g_string_append_printf(g_string_truncate(name, stem), "_%d", suffix);
    return po_keep_text(record->texts, name->str);
}

po_sheet *po_record_sheet(po_record *record, const char *name, const char *title,
                          po_visibility visibility) {
    po_sheet *sheet = po_sheet_create(safe_name(record, name, names_a_sheet), title, visibility);
    g_ptr_array_add(record->sheets, sheet);
    if (!record->main_sheet) record->main_sheet = sheet;
    return sheet;
}

po_sheet *po_record_sheet_with(po_record *record, const char *name, const char *title,
                               po_visibility visibility, const po_heading *headings) {
    po_sheet *sheet = po_record_sheet(record, name, title, visibility);
    po_sheet_headings(sheet, headings);
    return sheet;
}

void po_answer_rows(po_record *record, const char *key, po_sheet *sheet) {
    g_assert(!sheet->objects && sheet->next_column == 0);
    sheet->objects = json_array();
    json_object_set(record->answer, key, sheet->objects);
}

void po_record_figure(po_record *record, const po_figure *figure) {
    po_figure copy = *figure;
    copy.name = safe_name(record, figure->name, names_a_figure);
    if (!copy.title) copy.title = "";
    const char **texts[] = {
        &copy.title,
        &copy.caption,
        &copy.x,
        &copy.y,
        &copy.series,
        &copy.x_label,
        &copy.point_label,
        &copy.filter_column,
        &copy.y_label,
        &copy.filter_value,
        &copy.reference_label,
    };
    for (int i = 0; i < PO_COUNT(texts); i++) *texts[i] = po_keep_text(record->texts, *texts[i]);
    if (!copy.has_reference || !isfinite(copy.reference)) {
        copy.has_reference = false;
        copy.reference = 0;
    }
    g_array_append_val(record->figures, copy);
}

po_figure *po_record_take_figure(po_record *record, po_record *from, const char *name) {
    const po_figure *figure = po_record_find_figure(from, name);
    unsigned place = 0;
    if (!figure) return NULL;
    if (g_ptr_array_find(from->sheets, figure->sheet, &place)) {
        po_sheet *sheet = g_ptr_array_steal_index(from->sheets, place);
        sheet->name = safe_name(record, sheet->name, names_a_sheet);
        sheet->visibility = PO_SHEET_DATA;
        g_ptr_array_add(record->sheets, sheet);
    }
    po_record_figure(record, figure);
    return &g_array_index(record->figures, po_figure, record->figures->len - 1);
}

static const char *figure_fault(const po_figure *figure) {
    const po_sheet *sheet = figure->sheet;
    if (!sheet || !figure->x || !figure->y) return "needs a table, an x and a y";
    const char *names[] = {figure->x, figure->y, figure->series, figure->point_label,
                           figure->filter_column};
    for (int i = 0; i < PO_COUNT(names); i++)
        if (names[i] && !po_sheet_find(sheet, names[i])) return "names a column that is missing";
    bool x_is_number = figure->kind == PO_FIGURE_DISTRIBUTION || figure->kind == PO_FIGURE_SCATTER;
    if (po_sheet_find(sheet, figure->y)->type == PO_CELL_TEXT ||
        (x_is_number && po_sheet_find(sheet, figure->x)->type == PO_CELL_TEXT))
        return "has text where it needs numbers";
    if (figure->kind == PO_FIGURE_HEAT_MAP && !figure->series) return "needs a series";
    if (figure->filter_column && !figure->filter_value) return "has a filter without a value";
    if (figure->first_row > sheet->rows || figure->row_count > sheet->rows - figure->first_row)
        return "names rows that are missing";
    return NULL;
}

po_status po_record_check(const po_record *record, po_error *error) {
    for (unsigned i = 0; i < record->sheets->len; i++) {
        const po_sheet *sheet = record->sheets->pdata[i];
        if (sheet->column_count == 0)
            return PO_FAIL(error, "table '%s' has no columns", sheet->name);
        if (sheet->next_column != 0)
            return PO_FAIL(error, "table '%s' ends in half a row", sheet->name);
    }
    PO_FOR_ITEMS (po_figure, figure, record->figures) {
        const char *fault = figure_fault(figure);
        if (fault) return PO_FAIL(error, "figure '%s' %s", figure->name, fault);
    }
    return PO_OK;
}
