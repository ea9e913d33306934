/* What the seats chose, by role and round, and which options dominate or go unused. */
#include "experiments/common/summary/summary.h"

#include <math.h>
#include <string.h>

enum { MOST_OPTIONS = 16, MOST_FIGURES = 8, MOST_REMARKS = 5, MOST_NAMED = 6 };
enum { ENOUGH_CHOICES = 1000, EVERY_ROLE = -1 };
static const double DOMINANT_SHARE = 0.9, UNUSED_SHARE = 0.001, VISIBLE_SHARE = 0.02;

/* How often each option of a field was chosen, by one role or by all. The items of a field (task.1,
 * task.2) are counted together. */
typedef struct {
    const po_decision_entry *decision;
    const po_field_entry *entry;
    int role, options, rounds;
    uint64_t counts[PO_MAX_ROUNDS][MOST_OPTIONS], totals[MOST_OPTIONS], all;
} choice;

typedef struct {
    const po_summary *summary;
    const po_schema *schema;
    po_sheet *by_seat, *by_round;
    GArray *plotted; /* of choice */
    int remarks;
} choice_report;

static char *option_name(const po_field_entry *entry, int role, int option) {
    const char *label = po_field_label(&entry->field, MAX(role, 0), option);
    return label ? g_strdup(label) : g_strdup_printf("%d", option);
}

static void count_item(const choice_report *out, choice *c, const po_field_entry *entry) {
    const po_schema *schema = out->schema;
    const uint64_t *counts = out->summary->task->counts->tallies[0]->choices;
    const int decision = (int)(c->decision - schema->decisions),
              field = (int)(entry - c->decision->fields);
    for (int round = 0; round < c->decision->decision.rounds; round++)
        for (int seat = 0; seat < schema->layout.seats; seat++)
            for (int option = 0; option < c->options; option++) {
                const uint64_t count =
                    counts[po_choice_index(schema, decision, field, c->role, round, seat) +
                           (size_t)option];
                if (!count) continue;
                c->rounds = MAX(c->rounds, MIN(round + 1, PO_MAX_ROUNDS));
                c->counts[MIN(round, PO_MAX_ROUNDS - 1)][option] += count;
                g_autofree char *name = option_name(entry, c->role, option);
                PO_PUT(out->by_seat, c->decision->decision.name, entry->name,
                       schema->role_count ? schema->roles[c->role].name : "", round + 1, seat + 1,
                       name, count);
                c->totals[option] += count;
                c->all += count;
            }
}

static bool same_options(const po_field_entry *first, int first_role, const po_field_entry *second,
                         int second_role) {
    bool same = first->field.high == second->field.high;
    for (int option = 0; same && option <= first->field.high; option++)
        same = g_strcmp0(po_field_label(&first->field, first_role, option),
                         po_field_label(&second->field, second_role, option)) == 0;
    return same;
}

static bool is_named_like_its_decision(const choice *c) {
    return c->decision->field_count == 1 ||
           strcmp(c->entry->field.name, c->decision->decision.name) == 0;
}

static const char *role_name(const choice_report *out, const choice *c) {
    return c->role != EVERY_ROLE && out->schema->role_count > 1 ? out->schema->roles[c->role].name
                                                                : NULL;
}

/* "always choose 'keep'", to g_free; NULL if nothing stands out. */
static char *say_habit(const choice *c) {
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    uint64_t unused_count = 0;
    for (int option = 0; option < c->options; option++) {
        g_autofree char *name = option_name(c->entry, c->role, option);
        const double share = (double)c->totals[option] / (double)c->all;
        if (c->totals[option] == c->all) return g_strdup_printf("always choose '%s'", name);
        if (share >= DOMINANT_SHARE)
            return g_strdup_printf("nearly always (%s) choose '%s'",
                                   po_say_fixed(fmin(share, 0.999), 1, PO_HINT_PERCENT).text, name);
        if (share >= UNUSED_SHARE) continue;
        g_ptr_array_add(unused, g_strdup_printf("'%s'", name));
        unused_count += c->totals[option];
    }
    g_autofree char *names = po_say_list(unused, MOST_NAMED);
    if (unused->len == 0) return NULL;
    return g_strdup_printf("%s choose %s%s", unused_count ? "hardly ever" : "never",
                           unused->len > 1 ? "any of " : "", names);
}

static bool remark(choice_report *out, const choice *c) {
    if (c->all < ENOUGH_CHOICES || c->options < 2 || out->remarks >= MOST_REMARKS) return false;
    g_autofree char *habit = say_habit(c);
    if (!habit) return false;
    g_autoptr(GString) place = g_string_new(NULL);
    g_string_printf(place, "In the decision '%s'", c->decision->decision.name);
    if (role_name(out, c)) g_string_append_printf(place, " as %s", role_name(out, c));
    g_autofree char *field = is_named_like_its_decision(c)
                                 ? g_strdup("")
                                 : g_strdup_printf(" as the '%s'", c->entry->field.name);
    po_record_finding(out->summary->record, PO_TONE_NEUTRAL, "%s, these agents %s%s.", place->str,
                      habit, field);
    out->remarks++;
    return true;
}

static double share_in_round(const choice *c, int round, int option) {
    uint64_t all = 0;
    for (int i = 0; i < c->options; i++) all += c->counts[round][i];
    return all ? (double)c->counts[round][option] / (double)all : 0;
}

/* A picture must show more than one colour, and differ from the earlier ones. */
static bool is_worth_a_figure(const choice_report *out, const choice *c) {
    for (int option = 0; option < c->options; option++)
        if ((double)c->totals[option] >= (1 - UNUSED_SHARE) * (double)c->all) return false;
    PO_FOR_ITEMS (choice, other, out->plotted) {
        bool alike = same_options(c->entry, c->role, other->entry, other->role);
        for (int round = 0; alike && round < MAX(c->rounds, other->rounds); round++)
            for (int option = 0; option < c->options; option++)
                alike &= fabs(share_in_round(c, round, option) -
                              share_in_round(other, round, option)) < VISIBLE_SHARE;
        if (alike) return false;
    }
    return out->plotted->len < MOST_FIGURES;
}

static void add_rounds(choice_report *out, const choice *c) {
    g_autoptr(GString) name = g_string_new(c->decision->decision.name);
    if (!is_named_like_its_decision(c)) g_string_append_printf(name, " %s", c->entry->field.name);
    if (role_name(out, c)) g_string_append_printf(name, " as %s", role_name(out, c));
    const size_t first_row = out->by_round->rows;
    for (int option = 0; option < c->options; option++) {
        g_autofree char *label = option_name(c->entry, c->role, option);
        for (int round = 0; c->totals[option] && round < c->rounds; round++)
            PO_PUT(out->by_round, name->str, round + 1, label, c->counts[round][option]);
    }
    if (!is_worth_a_figure(out, c)) return;
    g_array_append_vals(out->plotted, c, 1);
    g_autofree char *file = g_strconcat("choices_", name->str, NULL),
                    *title = g_strconcat("Choices: ", name->str, NULL);
    const char *help = is_named_like_its_decision(c) ? NULL : c->entry->field.help;
    PO_FIGURE(out->summary->record, PO_FIGURE_STACKED, file, title,
              help ? help : c->decision->decision.help, out->by_round,
              c->rounds > 1 ? "round" : "choice", "count", "option", .first_row = first_row,
              .row_count = out->by_round->rows - first_row);
}

/* A habit that all roles share is told once. */
static void add_field(choice_report *out, const po_decision_entry *decision,
                      const po_field_entry *first, int items) {
    const int roles = po_counted_roles(out->schema);
    g_autofree choice *by_role = g_new0(choice, (size_t)roles + 1);
    choice *together = &by_role[roles];
    *together = (choice){decision, first, EVERY_ROLE, first->field.high + 1};
    bool comparable = true;
    for (int role = 0; role < roles; role++) {
        choice *c = &by_role[role];
        *c = (choice){decision, first, role, together->options};
        for (int item = 0; item < items; item++) count_item(out, c, first + item);
        add_rounds(out, c);
        comparable &= same_options(first, 0, first, role);
        for (int option = 0; option < c->options; option++)
            together->totals[option] += c->totals[option];
        together->all += c->all;
    }
    if (comparable && remark(out, together)) return;
    for (int role = 0; role < roles; role++) remark(out, &by_role[role]);
}

static bool is_further_item(const po_field_entry *first, const po_field_entry *entry) {
    return entry->field.counted && strcmp(first->field.name, entry->field.name) == 0 &&
           same_options(first, 0, entry, 0);
}

void po_summarize_choices(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    if (schema->choice_count == 0) return;
    g_autoptr(GArray) plotted = g_array_new(false, false, sizeof(choice));
    choice_report out = {summary, schema, .plotted = plotted};
    out.by_seat = PO_SHEET(summary->record, "choices", "What each seat chose", PO_SHEET_DATA,
                           {"decision", "Decision", PO_CELL_TEXT}, {"field", "Field", PO_CELL_TEXT},
                           {"role", "Role", PO_CELL_TEXT}, {"round", "Round", PO_CELL_INTEGER},
                           {"seat", "Seat", PO_CELL_INTEGER}, {"option", "Option", PO_CELL_TEXT},
                           {"count", "Choices", PO_CELL_INTEGER});
    out.by_round =
        PO_SHEET(summary->record, "choices_by_round", "What all seats chose", PO_SHEET_DATA,
                 {"choice", "Choice", PO_CELL_TEXT}, {"round", "Round", PO_CELL_INTEGER},
                 {"option", "Option", PO_CELL_TEXT}, {"count", "Choices", PO_CELL_INTEGER});
    for (int i = 0; i < schema->decision_count; i++) {
        const po_decision_entry *decision = &schema->decisions[i];
        for (int field = 0, items = 1; field < decision->field_count; field += items, items = 1) {
            const po_field_entry *first = &decision->fields[field];
            if (!first->field.counted) continue;
            while (field + items < decision->field_count && is_further_item(first, first + items))
                items++;
            add_field(&out, decision, first, items);
        }
    }
}
