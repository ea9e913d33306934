/* Applies settings to presets, in an order that lets any value refer to any table. */
#include "engine/names.h"
#include "engine/text.h"
#include "engine/values/bindings.h"

#include <string.h>

static po_binding *value_typed(const po_values *values, const char *name) {
    for (int i = 0; i < values->count; i++)
        if (po_same_name(values->parameters[i].name, name)) return &values->values[i];
    return NULL;
}

static po_binding *value_or_refusal(const po_values *values, const char *name, po_error *error) {
    po_binding *value = value_typed(values, name);
    if (value) return value;
    po_suggestion suggestion = {name, "playout describe GAME"};
    for (int i = 0; i < values->count; i++)
        po_suggestion_add(&suggestion, values->parameters[i].name);
    if (values->table)
        po_refuse_unknown(&suggestion, "column", values->table->parameter->name, error);
    else
        po_refuse_unknown(&suggestion, "parameter", values->owner, error);
    return NULL;
}

static bool names_cell(const po_values *values, const char *key) {
    return strchr(key, '.') && !value_typed(values, key);
}

/* Cuts the key at its first and last dot, since only the row's name may hold more. */
static po_binding *cell_or_refusal(const po_values *values, char *key, po_row_choice *choice,
                                   po_error *error) {
    char *name = strchr(key, '.');
    *name++ = '\0';
    const po_binding *table = value_or_refusal(values, key, error);
    if (!table) return NULL;
    char *column = strrchr(name, '.');
    if (table->parameter->type != PO_TABLE) {
        po_error_set(error, "%s.%s: %s is not a table, so it is set as a whole", key, name, key);
        return NULL;
    }
    if (!column) {
        po_error_set(error, "%s.%s: a cell is named %s.ROW.COLUMN", key, name, key);
        return NULL;
    }
    *column++ = '\0';
    po_tidy(name);
    if (po_table_locate_row(table, name, choice, error) != PO_OK) return NULL;
    return value_or_refusal(choice->row, column, error);
}

/* `choice` is set only for a cell. */
static po_status locate(const po_values *values, const char *key, po_row_choice *choice,
                        po_binding **value, po_error *error) {
    if (names_cell(values, key)) {
        g_autofree char *parts = g_strdup(key);
        *value = cell_or_refusal(values, parts, choice, error);
    } else {
        *value = value_or_refusal(values, key, error);
    }
    return *value ? PO_OK : PO_BAD_INPUT;
}

static po_status apply(po_values *values, const po_setting *setting, po_error *error) {
    po_row_choice choice = {0};
    po_binding *value = NULL;
    PO_TRY(locate(values, setting->key, &choice, &value, error));
    char *written = po_pool_copy(&values->pool, setting->value);
    po_type type = value->parameter->type;
    const po_values *row = choice.row;
    if (row || (type != PO_TEXT && type != PO_TABLE)) po_tidy(written);
    value->written = written;
    value->given = true;
    for (int i = 0; row && choice.by_name && i < row->table->length; i++)
        if (po_rows_share_name(row, row->table->rows[i]))
            row->table->rows[i]->values[value - row->values] = *value;
    return PO_OK;
}

static po_status apply_all(po_values *values, const po_values_request *request, bool cells,
                           po_error *error) {
    for (int i = 0; i < request->setting_count; i++)
        if (names_cell(values, request->settings[i].key) == cells)
            PO_TRY(apply(values, &request->settings[i], error));
    return PO_OK;
}

typedef po_status value_step(const po_values *values, po_binding *value, po_error *error);

/* Runs a step on one value, and says where if it fails. */
static po_status take_step(value_step *step, const po_values *values, po_binding *value,
                           po_error *error) {
    po_error cause;
    po_status status = step(values, value, &cause);
    if (status == PO_OK) return PO_OK;
    const char *name = value->parameter->name;
    if (values->table)
        po_refuse_cell(values, name, error, "%s", cause.message);
    else if (value->given)
        po_error_set(error, "%s of %s: %s", name, values->owner, cause.message);
    else
        po_error_set(error, "%s of %s must be set, as its default does not fit: %s", name,
                     values->owner, cause.message);
    return status;
}

static po_status name_rows(const po_binding *table, po_error *error) {
    const bool is_deck = po_deck_of(table->parameter);
    for (int i = 0; i < table->length; i++) {
        po_values *row = table->rows[i];
        po_binding *name = &row->values[0];
        if (!is_deck && (!name->written || !*name->written))
            return po_refuse_cell(row, name->parameter->name, error, "the row has no name");
        PO_TRY(take_step(po_binding_parse, row, name, error));
        if (name->parameter->type != PO_TEXT && is_deck) continue;
        if (name->text && strcmp(row->name, name->text) != 0) po_row_rename(row, name->text);
    }
    for (int i = 0; !is_deck && i < table->length; i++) {
        const po_values *row = table->rows[i];
        const po_values *first = table->rows[po_table_find_row(table, row->name)];
        if (first != row)
            return po_refuse_cell(row, row->parameters[0].name, error,
                                  "duplicate name '%s', also on line %d", row->name, first->line);
    }
    return PO_OK;
}

/* On every parameter but the tables, and every cell but the rows' names. */
static po_status take_step_everywhere(value_step *step, const po_values *values, po_error *error) {
    for (int i = 0; i < values->count; i++) {
        po_binding *value = &values->values[i];
        if (value->parameter->type != PO_TABLE) PO_TRY(take_step(step, values, value, error));
        for (int index = 0; value->rows && index < value->length; index++) {
            const po_values *row = value->rows[index];
            for (int column = 1; column < row->count; column++)
                PO_TRY(take_step(step, row, &row->values[column], error));
        }
    }
    return PO_OK;
}

static po_status fill(po_values *values, const po_values_request *request, po_error *error) {
    const char *owner = request->owner ? request->owner : "the game";
    values->root = values;
    values->game = request->game;
    values->owner = po_pool_copy(&values->pool, owner);
    po_values_declare(values, request->parameters);

    PO_TRY(apply_all(values, request, false, error));
    for (int i = 0; i < values->count; i++)
        if (values->parameters[i].type == PO_TABLE)
            PO_TRY(po_table_read(values, &values->values[i], request->files, error));
    PO_TRY(apply_all(values, request, true, error));

    for (int i = 0; i < values->count; i++)
        if (values->values[i].rows) PO_TRY(name_rows(&values->values[i], error));
    PO_TRY(take_step_everywhere(po_binding_parse, values, error));
    for (int i = 0; i < values->count; i++)
        if (po_deck_of(&values->parameters[i])) po_deck_warn(&values->values[i]);
    return take_step_everywhere(po_binding_check_arrangement, values, error);
}

po_status po_values_create(const po_values_request *request, po_values **values, po_error *error) {
    *values = g_new0(po_values, 1);
    po_status status = fill(*values, request, error);
    if (status != PO_OK) g_clear_pointer(values, po_values_free);
    return status;
}

void po_values_free(po_values *values) {
    if (!values) return;
    po_pool_free(&values->pool);
    g_free(values);
}

static bool is_touched(const po_binding *value) {
    for (int row = 0; value->rows && row < value->length; row++)
        for (int column = 0; column < value->rows[row]->count; column++)
            if (value->rows[row]->values[column].given) return true;
    return value->given;
}

static bool same_text(const po_binding *a, const po_binding *b) {
    return strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0;
}

static bool same_value(const po_binding *a, const po_binding *b) {
    if (!a->rows || !b->rows) return same_text(a, b);
    if (a->length != b->length) return false;
    for (int row = 0; row < a->length; row++)
        for (int column = 0; column < a->rows[row]->count; column++)
            if (!same_text(&a->rows[row]->values[column], &b->rows[row]->values[column]))
                return false;
    return true;
}

bool po_values_changed(const po_values *values, const char *name) {
    const po_binding *value = po_binding_named(values, name);
    if (!value || !is_touched(value)) return false;

    po_values_request request = {.parameters = values->parameters, .game = values->game};
    po_values *presets = NULL;
    if (po_values_create(&request, &presets, NULL) != PO_OK) return true;
    bool same = same_value(value, po_binding_named(presets, name));
    po_values_free(presets);
    return !same;
}

po_status po_values_find(const po_values *values, const char *key, const po_parameter **parameter,
                         const char **text, po_error *error) {
    po_row_choice choice = {0};
    po_binding *value = NULL;
    PO_TRY(locate(values, key, &choice, &value, error));
    if (parameter) *parameter = value->parameter;
    if (text) *text = value->text ? value->text : "";
    return PO_OK;
}
