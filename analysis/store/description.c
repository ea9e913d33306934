#include "analysis/store/store.h"

#include <stddef.h>
#include <string.h>

/* Files spell these out, in the order of their enumerations. */
static const char *const fact_kinds[] = {"setup",      "rule",    "assumption",
                                         "provenance", "command", NULL};
static const char *const tones[] = {"neutral", "good", "warning", NULL};
static const char *const cell_types[] = {"text", "integer", "real", "estimate", NULL};
static const char *const visibilities[] = {"summary", "detail", "data", NULL};
static const char *const hint_names[] = {"percent", "signed", "bar", "hidden", NULL};
static const char *const figure_kinds[] = {
    "bars", "distribution", "stacked", "curves", "heat_map", "tornado", "forest", "scatter", NULL};

#define FIGURE_TEXT(field) \
    { #field, offsetof(po_figure, field) }
static const struct {
    const char *key;
    size_t offset;
} figure_texts[] = {
    FIGURE_TEXT(name),
    FIGURE_TEXT(title),
    FIGURE_TEXT(caption),
    FIGURE_TEXT(x),
    FIGURE_TEXT(y),
    FIGURE_TEXT(series),
    FIGURE_TEXT(point_label),
    FIGURE_TEXT(x_label),
    FIGURE_TEXT(y_label),
    FIGURE_TEXT(filter_column),
    FIGURE_TEXT(filter_value),
    FIGURE_TEXT(reference_label),
};

static const char **figure_text(po_figure *figure, int index) {
    return (const char **)(void *)((char *)figure + figure_texts[index].offset);
}

static json_t *write_sheet(const po_sheet *sheet) {
    json_t *columns = json_array();
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        json_t *json = PO_OBJECT("name", column->name, "label", column->label, "type",
                                 cell_types[column->type]);
        for (unsigned bit = 0; hint_names[bit]; bit++)
            if (column->hints & 1U << bit) json_object_set_new(json, hint_names[bit], json_true());
        json_array_append_new(columns, json);
    }
    return json_pack("{ss ss ss* ss so}", "name", sheet->name, "title", sheet->title, "note",
                     sheet->note, "visibility", visibilities[sheet->visibility], "columns",
                     columns);
}

static json_t *write_figure(po_figure figure) {
    json_t *json =
        PO_OBJECT("kind", figure_kinds[figure.kind], "table", figure.sheet->name, "first_row",
                  (json_int_t)figure.first_row, "row_count", figure.row_count);
    for (int i = 0; i < PO_COUNT(figure_texts); i++) {
        const char *text = *figure_text(&figure, i);
        if (text) json_object_set_new(json, figure_texts[i].key, json_string(text));
    }
    if (figure.has_reference) json_object_set_new(json, "reference", json_real(figure.reference));
    return json;
}

json_t *po_description_write(const po_record *record) {
    json_t *facts = json_array();
    PO_FOR_ITEMS (po_fact, fact, record->facts)
        json_array_append_new(facts, PO_OBJECT("kind", fact_kinds[fact->kind], "label", fact->label,
                                               "value", fact->value));
    json_t *findings = json_array();
    PO_FOR_ITEMS (po_finding, finding, record->findings)
        json_array_append_new(findings,
                              json_pack("{ss ss ss* ss* ss*}", "tone", tones[finding->tone], "text",
                                        finding->text, "headline", finding->headline, "figure",
                                        finding->figure, "command", finding->command));
    json_t *sheets = json_array();
    for (unsigned i = 0; i < record->sheets->len; i++)
        json_array_append_new(sheets, write_sheet(record->sheets->pdata[i]));
    json_t *figures = json_array();
    PO_FOR_ITEMS (po_figure, figure, record->figures)
        json_array_append_new(figures, write_figure(*figure));
    json_t *inputs = json_array();
    PO_FOR_ITEMS (po_attachment, attachment, record->attachments)
        json_array_append_new(inputs, json_string(attachment->path));
    return json_pack("{ss ss sb sf so so so ss* so so}", "kind", record->kind, "title",
                     record->title, "partial", record->partial, "confidence", record->confidence,
                     "facts", facts, "findings", findings, "tables", sheets, "main_table",
                     record->main_sheet ? record->main_sheet->name : NULL, "figures", figures,
                     "inputs", inputs);
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* The place of a key's word among `words`, or -1. */
static int choice_of(const json_t *object, const char *key, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (g_strcmp0(words[i], text_of(object, key)) == 0) return i;
    return -1;
}

static bool read_fact(po_record *record, const json_t *json) {
    int kind = choice_of(json, "kind", fact_kinds);
    const char *value = text_of(json, "value");
    if (kind < 0 || !value) return false;
    po_record_fact(record, (po_fact_kind)kind, text_of(json, "label"), "%s", value);
    return true;
}

static bool read_finding(po_record *record, const json_t *json) {
    int tone = choice_of(json, "tone", tones);
    const char *text = text_of(json, "text");
    if (tone < 0 || !text) return false;
    po_record_add_finding(record, (po_finding){(po_tone)tone, text, text_of(json, "headline"),
                                               text_of(json, "figure"), text_of(json, "command")});
    return true;
}

static bool read_column(po_sheet *sheet, const json_t *json) {
    int type = choice_of(json, "type", cell_types);
    const char *name = text_of(json, "name");
    if (type < 0 || !name) return false;
    unsigned hints = 0;
    for (unsigned bit = 0; hint_names[bit]; bit++)
        if (json_is_true(json_object_get(json, hint_names[bit]))) hints |= 1U << bit;
    PO_HEADINGS(sheet, {name, text_of(json, "label"), (po_cell_type)type, hints});
    return true;
}

static bool read_sheet(po_record *record, const json_t *json) {
    int visibility = choice_of(json, "visibility", visibilities);
    const json_t *columns = json_object_get(json, "columns");
    if (visibility < 0 || json_array_size(columns) == 0) return false;
    po_sheet *sheet = po_record_sheet(record, text_of(json, "name"), text_of(json, "title"),
                                      (po_visibility)visibility);
    const char *note = text_of(json, "note");
    if (note) po_sheet_note(sheet, "%s", note);
    for (size_t i = 0; i < json_array_size(columns); i++)
        if (!read_column(sheet, json_array_get(columns, i))) return false;
    return true;
}

static bool read_figure(po_record *record, const json_t *json) {
    int kind = choice_of(json, "kind", figure_kinds);
    const char *sheet = text_of(json, "table");
    if (kind < 0 || !sheet) return false;
    const json_t *reference = json_object_get(json, "reference");
    po_figure figure = {
        .kind = (po_figure_kind)kind,
        .sheet = po_record_find_sheet(record, sheet),
        .first_row = (size_t)json_integer_value(json_object_get(json, "first_row")),
        .row_count = (size_t)json_integer_value(json_object_get(json, "row_count")),
        .has_reference = json_is_number(reference),
        .reference = json_number_value(reference),
    };
    for (int i = 0; i < PO_COUNT(figure_texts); i++)
        *figure_text(&figure, i) = text_of(json, figure_texts[i].key);
    po_record_figure(record, &figure);
    return true;
}

static bool read_each(po_record *record, const json_t *description, const char *key,
                      bool (*read)(po_record *, const json_t *)) {
    const json_t *list = json_object_get(description, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(record, json_array_get(list, i))) return false;
    return json_is_array(list);
}

po_record *po_description_read(json_t *description) {
    const char *kind = NULL;
    const char *title = NULL;
    int partial = 0;
    double confidence = 0;
    if (json_unpack(description, "{ss ss sb sF}", "kind", &kind, "title", &title, "partial",
                    &partial, "confidence", &confidence) != 0)
        return NULL;
    g_autoptr(po_record) record = po_record_create(kind, "%s", title);
    record->partial = partial;
    record->confidence = confidence;
    if (!read_each(record, description, "facts", read_fact) ||
        !read_each(record, description, "findings", read_finding) ||
        !read_each(record, description, "tables", read_sheet) ||
        !read_each(record, description, "figures", read_figure))
        return NULL;
    const char *main_sheet = text_of(description, "main_table");
    record->main_sheet = main_sheet ? po_record_find_sheet(record, main_sheet) : NULL;
    return g_steal_pointer(&record);
}
