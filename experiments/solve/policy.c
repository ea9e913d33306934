/* A policy as a table to read: a row for each information set that play reaches. */
#include "experiments/solve/solve.h"

#include <math.h>

enum { MOST_ROWS = 2000, LONG_VIEW = 60 };
/* A rarer move is mostly left over from early iterations. JSON has it. */
static const double LEAST_SHOWN = 0.005;

typedef struct {
    const po_information_set *set;
    int depth; /* the seat's choices so far */
    double times;
} policy_row;

static const po_information_set *set_before(const po_sequence_form *form,
                                            const po_information_set *set) {
    const uint32_t number = form->sequences.at[set->parent].set;
    return number == PO_UNKNOWN ? NULL : &form->sets.at[number];
}

/* Leaves out the sets that follow a move which the seat does not make. */
static GArray *list_rows(const po_equilibrium *equilibrium) {
    const po_sequence_form *form = equilibrium->form;
    GArray *rows = g_array_new(false, false, sizeof(policy_row));
    for (size_t number = 0; number < form->sets.count; number++) {
        policy_row row = {&form->sets.at[number]};
        bool is_reached = true;
        for (const po_information_set *at = row.set; set_before(form, at);
             at = set_before(form, at), row.depth++)
            is_reached &= equilibrium->chances[at->parent] >= LEAST_SHOWN;
        for (size_t i = 0; i < row.set->count; i++)
            row.times += equilibrium->times[row.set->first + i];
        if (is_reached) g_array_append_val(rows, row);
    }
    return rows;
}

static int by_falling_times(const void *first, const void *second) {
    const policy_row *a = first, *b = second;
    return (a->times < b->times) - (a->times > b->times);
}

/* A shorter view comes first, which puts 9 before 10 and a history before its sequels. */
static int in_reading_order(const void *first, const void *second) {
    const policy_row *a = first, *b = second;
    const size_t length = strlen(a->set->view), other = strlen(b->set->view);
    if (a->set->seat != b->set->seat) return a->set->seat - b->set->seat;
    if (a->depth != b->depth) return a->depth - b->depth;
    if (a->set->decision != b->set->decision) return a->set->decision - b->set->decision;
    return length != other ? (length > other) - (length < other)
                           : strcmp(a->set->view, b->set->view);
}

/* Whether some views are told apart only by what went before. */
static bool needs_recall(const GArray *rows) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PO_FOR_ITEMS (policy_row, row, rows)
        if (!g_hash_table_add(seen, g_strdup_printf("%d %d %s", row->set->seat, row->set->decision,
                                                    row->set->view)))
            return true;
    return false;
}

/* The items of a view, which are separated by commas outside brackets and quotes. */
static GPtrArray *split_view(const char *view) {
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    int depth = 0;
    bool quoted = false;
    for (const char *start = view, *at = view;; at++) {
        quoted ^= *at == '"';
        if (!quoted) depth += (*at == '{') - (*at == '}');
        if (*at && (*at != ',' || quoted || depth > 0)) continue;
        g_ptr_array_add(items, g_strstrip(g_strndup(start, (size_t)(at - start))));
        if (!*at) return items;
        start = at + 1;
    }
}

/* Where a seat's views are long and differ, the items that all of them have. Otherwise NULL. */
static GPtrArray *find_constants(const GArray *rows, int seat) {
    GPtrArray *constants = NULL;
    bool is_long = false, differs = false;
    PO_FOR_ITEMS (policy_row, row, rows) {
        if (row->set->seat != seat) continue;
        g_autoptr(GPtrArray) items = split_view(row->set->view);
        is_long |= strlen(row->set->view) > LONG_VIEW;
        if (!constants) constants = g_ptr_array_ref(items);
        for (unsigned i = constants->len; i-- > 0;)
            if (!g_ptr_array_find_with_equal_func(items, constants->pdata[i], g_str_equal, NULL))
                g_ptr_array_remove_index(constants, i);
        differs |= items->len > constants->len;
    }
    if (!is_long || !differs) g_clear_pointer(&constants, g_ptr_array_unref);
    return constants;
}

/* To g_free. `constants` may be NULL. */
static char *say_view(const char *view, GPtrArray *constants) {
    g_autoptr(GPtrArray) items = split_view(view);
    for (unsigned i = items->len; constants && i-- > 0;)
        if (g_ptr_array_find_with_equal_func(constants, items->pdata[i], g_str_equal, NULL))
            g_ptr_array_remove_index(items, i);
    g_ptr_array_add(items, NULL);
    return g_strjoinv(", ", (char **)items->pdata);
}

static char *say_recall(const po_sequence_form *form, const po_information_set *set,
                        GPtrArray *constants) {
    GString *text = g_string_new(NULL);
    for (; set_before(form, set); set = set_before(form, set)) {
        g_autofree char *view = say_view(set_before(form, set)->view, constants);
        g_autofree char *step = g_strdup_printf("%s at %s%s", form->sequences.at[set->parent].move,
                                                view, text->len ? "; " : "");
        g_string_prepend(text, step);
    }
    return g_string_free(text, false);
}

static void put_play(po_sheet *sheet, const po_equilibrium *equilibrium, const policy_row *row) {
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *moves = json_array();
    for (size_t i = row->set->first; i < row->set->first + row->set->count; i++) {
        const char *move = equilibrium->form->sequences.at[i].move;
        const double chance = equilibrium->chances[i];
        if (chance > 0) json_array_append_new(moves, PO_OBJECT("move", move, "chance", chance));
        if (chance < LEAST_SHOWN) continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", move);
        if (chance <= 1 - LEAST_SHOWN) g_string_append_printf(text, " (%.1f%%)", 100 * chance);
    }
    json_t *object = PO_PUT(sheet, text->len ? text->str : "any", round(row->times * 1e6) / 1e6);
    PO_SET(object, "moves", moves);
}

void po_tabulate_policy(po_record *record, const po_schema *schema,
                        const po_equilibrium *equilibrium) {
    g_autoptr(GArray) rows = list_rows(equilibrium);
    const bool is_cut = rows->len > MOST_ROWS, recalls = needs_recall(rows);
    if (is_cut) {
        g_array_sort(rows, by_falling_times);
        g_array_set_size(rows, MOST_ROWS);
    }
    g_array_sort(rows, in_reading_order);
    po_sheet *sheet = PO_SHEET(
        record, "policy", "What to play when", PO_SHEET_SUMMARY, {"seat", "Seat", PO_CELL_INTEGER},
        {"decision", "Decision", PO_CELL_TEXT, schema->decision_count > 1 ? 0 : PO_HINT_HIDDEN},
        {"after", "After its own", PO_CELL_TEXT, recalls ? 0 : PO_HINT_HIDDEN},
        {"sees", "Sees", PO_CELL_TEXT}, {"play", "Play", PO_CELL_TEXT},
        {"times", "Share of games", PO_CELL_REAL, PO_HINT_PERCENT});
    po_sheet_note(sheet,
                  "It leaves out forced moves, moves below 0.5%% and what follows them, and what "
                  "never changes in a long view.%s",
                  is_cut ? " These are the most frequent cases; --save keeps all." : "");
    po_answer_rows(record, "policy", sheet);
    for (int seat = 0; seat < schema->layout.seats; seat++) {
        g_autoptr(GPtrArray) constants = find_constants(rows, seat);
        PO_FOR_ITEMS (policy_row, row, rows) {
            if (row->set->seat != seat) continue;
            g_autofree char *recall = say_recall(equilibrium->form, row->set, constants),
                            *view = say_view(row->set->view, constants);
            PO_PUT(sheet, seat + 1, schema->decisions[row->set->decision].decision.name, recall,
                   view);
            put_play(sheet, equilibrium, row);
        }
    }
}
