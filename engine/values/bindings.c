#include "engine/values/bindings.h"

#include "engine/names.h"

#include <stdarg.h>
#include <string.h>

void po_values_declare(po_values *values, const po_parameter *parameters) {
    values->parameters = parameters;
    int count = 0;
    while (parameters && parameters[count].name) count++;
    values->values = po_pool_take(&values->root->pool, (size_t)count * sizeof(po_binding));
    for (int i = 0; i < count; i++) values->values[i].parameter = &parameters[i];
    values->count = count;
}

const po_parameter *po_values_parameters(const po_values *values) {
    return values->parameters;
}

po_binding *po_binding_named(const po_values *values, const char *name) {
    for (int i = 0; values && i < values->count; i++)
        if (strcmp(values->parameters[i].name, name) == 0) return &values->values[i];
    return NULL;
}

const po_binding *po_binding_referred(const po_values *values, const po_parameter *parameter) {
    if (!parameter->of) return NULL;
    const po_binding *games = po_binding_named(values->root->game, parameter->of);
    return games ? games : po_binding_named(values->root, parameter->of);
}

static const po_binding *value_or_unset(const po_values *values, const char *name) {
    static const po_binding unset = {.text = "", .number = -1};
    const po_binding *value = po_binding_named(values, name);
    return value && value->text ? value : &unset;
}

bool po_is_set(const po_values *values, const char *name) {
    return value_or_unset(values, name)->parameter != NULL;
}

int po_int(const po_values *values, const char *name) {
    return (int)po_real(values, name);
}

double po_real(const po_values *values, const char *name) {
    return value_or_unset(values, name)->number;
}

const char *po_text(const po_values *values, const char *name) {
    return value_or_unset(values, name)->text;
}

int po_length(const po_values *values, const char *name) {
    return value_or_unset(values, name)->length;
}

int po_item(const po_values *values, const char *list, int index) {
    const po_binding *value = value_or_unset(values, list);
    return value->items && index >= 0 && index < value->length ? value->items[index] : -1;
}

const po_values *po_row(const po_values *values, const char *table, int index) {
    const po_binding *value = value_or_unset(values, table);
    return value->rows && index >= 0 && index < value->length ? value->rows[index] : NULL;
}

void po_row_rename(po_values *row, const char *name) {
    row->name = name;
    row->name_hash = po_name_hash(name);
}

int po_table_find_row(const po_binding *table, const char *name) {
    uint32_t hash = po_name_hash(name);
    for (int i = 0; i < table->length; i++)
        if (table->rows[i]->name_hash == hash && po_same_name(table->rows[i]->name, name)) return i;
    return -1;
}

po_status po_table_refuse_row(const po_binding *table, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < table->length; i++) po_suggestion_add(&suggestion, table->rows[i]->name);
    return po_refuse_unknown(&suggestion, "name", table->parameter->name, error);
}

po_status po_refuse_cell(const po_values *row, const char *column, po_error *error,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (!row || !row->table) return PO_REFUSE(error, "%s: %s", column, cause);
    const po_binding *cell = po_binding_named(row, column);
    const char *table = row->table->parameter->name;
    const po_deck *deck = po_deck_of(row->table->parameter);
    if (cell && cell->given) {
        g_autofree char *key = *row->name ? g_strdup(row->name) : po_row_number_key(row);
        return PO_REFUSE(error, "%s.%s.%s: %s", table, key, column, cause);
    }
    const char *source = deck && !row->table->written ? deck->source : row->table->written;
    if (!source)
        return PO_REFUSE(error, "built-in table %s, row %s, column %s: %s", table, row->name,
                         column, cause);
    return PO_REFUSE(error, "%s, line %d, column %s: %s", source, row->line, column, cause);
}
