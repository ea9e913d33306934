/* From a sheet to the declaration of a deck: the names and types of its columns. */
#include "engine/values/deck.h"

#include "engine/names.h"
#include "engine/values/bindings.h"
#include <string.h>

enum { MOST_COLUMNS = 1024, MOST_CELLS = 4000000, MOST_COPIES = 100000 };

typedef struct {
    const po_deck_request *request;
    po_pool *pool;
    po_parameter *table;
    po_deck *deck;
    int width;
    const po_binding *texts; /* the sheet, while every column is text */
} draft;

const po_deck *po_deck_of(const po_parameter *table) {
    if (table->type != PO_TABLE || !po_is_marked(table, PO_DECK)) return NULL;
    return (const po_deck *)((const char *)table->columns - offsetof(po_deck, columns));
}

/* -1 if there is none. */
static int find_column(const draft *own, const char *name) {
    g_autofree char *word = po_heading_word(name);
    int found = -1;
    for (int i = own->width - 1; i >= 0; i--) {
        if (po_same_name(own->deck->columns[i].name, name)) return i;
        g_autofree char *other = po_heading_word(own->deck->columns[i].name);
        if (*word && po_same_name(word, other)) found = i;
    }
    return found;
}

static po_status require_column(const draft *own, const char *name, int *column, po_error *error) {
    *column = find_column(own, name);
    if (*column >= 0) return PO_OK;
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < own->width; i++) po_suggestion_add(&suggestion, own->deck->columns[i].name);
    return po_refuse_unknown(&suggestion, "column", own->table->name, error);
}

static bool has_unique_names(const po_binding *table) {
    for (int i = 0; i < table->length; i++)
        if (!*table->rows[i]->name || po_table_find_row(table, table->rows[i]->name) != i)
            return false;
    return true;
}

static po_status set_type(const draft *own, int index, const char *type, po_error *error) {
    static const char *const names[] = {"whole", "real", "boolean", "text", "mixed"};
    static const po_type types[] = {PO_INT, PO_REAL, PO_BOOL, PO_TEXT};
    po_parameter *column = &own->deck->columns[index];
    po_suggestion suggestion = {.typed = type};
    for (int i = 0; i < PO_COUNT(names); i++) {
        po_suggestion_add(&suggestion, names[i]);
        if (!po_same_name(type, names[i])) continue;
        const bool mixed = i == PO_COUNT(types);
        column->preset = "";
        column->arrangement = mixed ? (po_arrangement)PO_MIXED : PO_FREE;
        /* The type of a mixed column only tells experiments which numbers to try. */
        column->type = !mixed ? types[i] : po_census_of(own->texts, index).reals ? PO_REAL : PO_INT;
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "type", column->name, error);
}

/* The narrowest type that all the cells allow. */
static void guess_type(const draft *own, int index) {
    po_parameter *column = &own->deck->columns[index];
    const po_census cells = po_census_of(own->texts, index);
    if (own->deck->plain && (index == 0 || cells.dashes || cells.percentages)) return;
    if (cells.filled && cells.numbers == cells.filled)
        column->type = cells.reals ? PO_REAL : PO_INT;
    else if (cells.filled && cells.truths == cells.filled)
        column->type = PO_BOOL;
    else if (cells.pluses)
        column->arrangement = PO_FREE; /* beside +, a dash is a minus */
    if (column->type != PO_TEXT && cells.filled == own->texts->length) column->preset = NULL;
}

static po_status type_columns(const draft *own, po_error *error) {
    const po_deck_request *request = own->request;
    for (int i = 0; i < own->width; i++) guess_type(own, i);
    for (int i = 0; i < request->type_count; i++) {
        int column = 0;
        PO_TRY(require_column(own, request->types[i].key, &column, error));
        PO_TRY(set_type(own, column, request->types[i].value, error));
    }
    if (!request->copies) return PO_OK;
    PO_TRY(require_column(own, request->copies, &own->deck->copies, error));
    po_parameter *copies = &own->deck->columns[own->deck->copies];
    *copies = (po_parameter){copies->name, PO_INT, .high = MOST_COPIES, .help = "its copies"};
    return PO_OK;
}

/* The row's name is its first column, wherever the sheet has it. */
static void put_name_first(const draft *own) {
    const int named = find_column(own, "name");
    po_deck *deck = own->deck;
    if (named <= 0 || deck->plain) return;
    const po_parameter name = deck->columns[named];
    memmove(deck->columns + 1, deck->columns, (size_t)named * sizeof name);
    deck->columns[0] = name;
    if (deck->copies >= 0 && deck->copies <= named) deck->copies = (deck->copies + 1) % (named + 1);
}

/* The heading's word, if that is another text and no other column has it. */
static const char *word_for(const draft *own, int index) {
    const char *heading = own->deck->columns[index].name;
    const char *word = po_pool_adopt(own->pool, po_heading_word(heading));
    if (!*word || strcmp(word, heading) == 0) return NULL;
    for (int i = 0; i < own->width; i++) {
        g_autofree char *other = po_heading_word(own->deck->columns[i].name);
        if (i != index && po_same_name(word, other)) return NULL;
    }
    return word;
}

/* "Energy Cost" becomes energy_cost, unless the script spells it as the sheet does. A script for a
 * plain deck may reach the headings without spelling any, so there it has to ask for the words. */
static void name_columns(const draft *own) {
    const po_deck_request *request = own->request;
    g_autofree const char **words = g_new0(const char *, (size_t)own->width);
    bool spells_heading = false, spells_word = false;
    for (int i = 0; i < own->width; i++) {
        if (!(words[i] = word_for(own, i))) continue;
        const bool heading = request->spells(request->script, own->deck->columns[i].name, false),
                   word = request->spells(request->script, words[i], true);
        if (heading && !word) words[i] = NULL;
        spells_heading |= heading;
        spells_word |= word;
    }
    if (own->deck->plain && (spells_heading || !spells_word)) return;
    for (int i = 0; i < own->width; i++)
        if (words[i]) own->deck->columns[i].name = words[i];
}

/* Declares a text column for each heading. */
static po_status begin(draft *own, po_error *error) {
    const po_deck_request *request = own->request;
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    const bool is_usual = po_guess_header(request->text, headings);
    if (headings->len > MOST_COLUMNS)
        return PO_REFUSE(error, "%s: a table can have up to %d columns", request->source,
                         MOST_COLUMNS);
    po_deck *deck = own->deck =
        po_pool_take(own->pool, sizeof *deck + (headings->len + 1) * sizeof(po_parameter));
    *deck = (po_deck){request->source, request->first_line, -1};
    for (unsigned i = 0; i < headings->len; i++)
        if (*(char *)headings->pdata[i])
            deck->columns[own->width++] =
                (po_parameter){po_pool_copy(own->pool, headings->pdata[i]), PO_TEXT, "",
                               .arrangement = (po_arrangement)PO_GUESSED, .help = ""};
    if (own->width == 0)
        return PO_REFUSE(error, "%s: the first line of a table names its columns", request->source);
    deck->plain = request->pasted && is_usual && !request->type_count && !request->copies;
    po_parameter *table = own->table;
    table->type = PO_TABLE;
    table->preset = request->text;
    table->fewest = 1;
    table->arrangement = (po_arrangement)PO_DECK;
    table->columns = deck->columns;
    return PO_OK;
}

int po_deck_most_rows(const po_parameter *table) {
    int width = 4; /* a row costs as much memory as a few cells */
    for (const po_parameter *column = table->columns; column->name; column++) width++;
    return MOST_CELLS / width;
}

po_status po_deck_declare(const po_deck_request *request, po_pool *pool, po_parameter *table,
                          po_error *error) {
    draft own = {request, pool, table};
    PO_TRY(begin(&own, error));
    po_values sheet = {.root = &sheet};
    po_binding texts = {table};
    own.texts = &texts;
    po_status status = po_table_read(&sheet, &texts, NULL, error);
    if (status == PO_OK) {
        own.deck->plain =
            own.deck->plain && texts.length <= PO_MAX_ITEMS && has_unique_names(&texts);
        if (!own.deck->plain && po_ends_in_totals(&texts)) texts.length--;
        status = type_columns(&own, error);
    }
    po_pool_free(&sheet.pool);
    PO_TRY(status);
    put_name_first(&own);
    name_columns(&own);
    return PO_OK;
}
