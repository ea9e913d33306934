#include "library/commands/answers.h"

#include "analysis/render/page/page.h"
#include "analysis/render/render.h"
#include <math.h>

typedef struct {
    po_answer answer;
    po_reply reply;
    bool all;
} kept_reply;

static json_t *cell_of(const po_cells *column, size_t row, int part) {
    if (column->type == PO_CELL_TEXT) return po_json_text(po_cell_text(column, row));
    if (column->type == PO_CELL_INTEGER && !po_cell_missing(column, row))
        return json_integer(((const int64_t *)column->cells)[row]);
    const po_estimate number = po_cell_number(column, row);
    const double value = (const double[]){number.mean, number.low, number.high}[part];
    if (isinf(value)) return json_string(value > 0 ? "inf" : "-inf");
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *table_of(const po_sheet *sheet) {
    g_autoptr(po_sheet) shelved =
        sheet->shelved_rows ? po_sheet_recall(sheet, 0, sheet->shelved_rows) : NULL;
    json_t *table = json_object();
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        const char *type = column->type == PO_CELL_TEXT      ? "text"
                           : column->type == PO_CELL_INTEGER ? "integer"
                                                             : "real";
        for (int part = 0; part < po_column_parts(column); part++) {
            json_t *cells = json_array();
            for (size_t row = 0; shelved && row < shelved->rows; row++)
                json_array_append_new(cells, cell_of(&shelved->columns[i], row, part));
            for (size_t row = 0; row < sheet->rows; row++)
                json_array_append_new(cells, cell_of(column, row, part));
            g_autofree char *name = g_strconcat(column->name, po_part_suffix(part), NULL);
            json_object_set_new(table, name, json_pack("{ssso}", "type", type, "cells", cells));
        }
    }
    return table;
}

static char *tables_of(const po_record *record) {
    json_auto_t *tables = json_object();
    for (unsigned i = 0; i < record->sheets->len; i++) {
        const po_sheet *sheet = record->sheets->pdata[i];
        json_object_set_new(tables, sheet->name, table_of(sheet));
    }
    return po_json_spell(tables, PO_JSON_COMPACT);
}

static po_status render(const po_answer *answer, const char *form, char **text, po_error *error) {
    const kept_reply *own = (const kept_reply *)answer;
    const po_record *record = own->reply.record;
    if (g_str_equal(form, "text")) {
        *text = own->reply.text || !record
                    ? g_strdup(own->reply.text)
                    : po_render_text(record, (po_text_style){.all = own->all});
    } else if (g_str_equal(form, "json")) {
        *text = record ? po_render_json(record) : NULL;
    } else if (g_str_equal(form, "tables")) {
        *text = record ? tables_of(record) : NULL;
    } else if (g_str_equal(form, "html")) {
        /* A page that lacks its pictures says so itself. */
        if (record && !own->reply.text) (void)po_render_html(record, text, error);
    } else {
        return PO_REFUSE(error, "an answer's form is json, text, html or tables, not '%s'", form);
    }
    return PO_OK;
}

static void free_answer(po_answer *answer) {
    po_reply_release(&((kept_reply *)answer)->reply);
    g_free(answer);
}

po_answer *po_answer_from(po_reply *reply, bool all) {
    const kept_reply kept = {{reply->exit_status, render, free_answer}, *reply, all};
    *reply = (po_reply){0};
    return g_memdup2(&kept, sizeof kept);
}

static json_t *options_of(const po_command *command) {
    json_t *options = json_array();
    PO_FOR_OPTIONS (option, command)
        json_array_append_new(options,
                              json_pack("{ss ss? ss sb sb sb}", "name", option->name, "value",
                                        option->kind == PO_TAKES_NOTHING ? NULL : option->value,
                                        "help", option->help, "argument", option->bare, "repeats",
                                        option->repeats, "required", option->required));
    return options;
}

po_record *po_describe_commands(const po_command *const *commands) {
    po_record *record = po_record_create("help", "Commands");
    json_t *list = json_array();
    for (; *commands; commands++)
        json_array_append_new(list,
                              json_pack("{ss ss ss? so}", "name", (*commands)->name, "summary",
                                        (*commands)->summary, "details", (*commands)->details,
                                        "options", options_of(*commands)));
    json_object_set_new(record->answer, "commands", list);
    return record;
}
