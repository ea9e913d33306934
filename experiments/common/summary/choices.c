/* What the seats chose, by role and round, as sheets and figures. */
#include "experiments/common/summary/choices.h"

#include <math.h>
#include <string.h>

enum { MOST_FIGURES = 8, EVERY_ROLE = -1 };
static const double VISIBLE_SHARE = 0.02;

static po_choice begin_choice(po_choice_report *out, const po_decision_entry *decision,
                              const po_field_entry *entry, int role, int items) {
    const size_t row = ((size_t)entry->field.high + 1) * sizeof(uint64_t);
    return (po_choice){decision,
                       entry,
                       role,
                       entry->field.high + 1,
                       items,
                       .counts = po_pool_take(&out->pool, row * (size_t)decision->decision.rounds),
                       .totals = po_pool_take(&out->pool, row)};
}

static uint64_t count_in_round(const po_choice *c, int round, int option) {
    return round < c->rounds ? c->counts[round * c->options + option] : 0;
}

char *po_choice_option_name(const po_field_entry *entry, int role, int option) {
    const char *label = po_field_label(&entry->field, MAX(role, 0), option);
    return label ? g_strdup(label) : g_strdup_printf("%d", option);
}

static void count_item(const po_choice_report *out, po_choice *c, const po_field_entry *entry) {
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
                c->rounds = MAX(c->rounds, round + 1);
                c->counts[round * c->options + option] += count;
                c->in_round[round] += count;
                g_autofree char *name = po_choice_option_name(entry, c->role, option);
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

bool po_choice_is_its_decision(const po_choice *c) {
    return c->decision->field_count == 1 ||
           strcmp(c->entry->field.name, c->decision->decision.name) == 0;
}

const char *po_choice_role_name(const po_choice_report *out, const po_choice *c) {
    return c->role != EVERY_ROLE && out->schema->role_count > 1 ? out->schema->roles[c->role].name
                                                                : NULL;
}

po_offers *po_choice_offers(const po_choice_report *out, const po_choice *c,
                            const po_sample *sample) {
    const int decision = (int)(c->decision - out->schema->decisions),
              first = (int)(c->entry - c->decision->fields);
    po_offers *sum = g_malloc0(sizeof *sum + (size_t)c->options * sizeof *sum->options);
    for (int role = 0; sample && role < po_counted_roles(out->schema); role++)
        for (int item = 0; item < c->items && (c->role == role || c->role == EVERY_ROLE); item++) {
            const po_offers *own =
                (const po_offers *)&sample
                    ->offers[po_offers_index(out->schema, decision, first + item, role)];
            sum->asked += own->asked;
            sum->in_last_round += own->in_last_round;
            sum->in_later_rounds += own->in_later_rounds;
            for (int option = 0; option < c->options; option++) {
                sum->options[option].legal += own->options[option].legal;
                sum->options[option].open += own->options[option].open;
                sum->options[option].taken += own->options[option].taken;
            }
        }
    return sum;
}

/* Whether the last round that is counted apart may hold later ones. */
static bool gathers_later_rounds(const po_choice_report *out, const po_choice *c) {
    if (c->rounds < MIN(c->decision->decision.rounds, PO_MAX_ROUNDS)) return false;
    if (c->rounds == 1) return true;
    g_autofree const po_offers *offers = po_choice_offers(out, c, po_summary_sample(out->summary));
    return offers->in_later_rounds > 0 || offers->in_last_round < PO_ENOUGH_OFFERS;
}

static double share_in_round(const po_choice *c, int round, int option) {
    return (double)count_in_round(c, round, option) / (double)MAX(c->in_round[round], 1);
}

/* A picture must show more than one colour, and differ from the earlier ones. */
static bool is_worth_a_figure(const po_choice_report *out, const po_choice *c) {
    for (int option = 0; option < c->options; option++)
        if ((double)c->totals[option] >= (1 - PO_UNUSED_SHARE) * (double)c->all) return false;
    PO_FOR_ITEMS (po_choice, other, out->plotted) {
        bool alike = same_options(c->entry, c->role, other->entry, other->role);
        for (int round = 0; alike && round < MAX(c->rounds, other->rounds); round++)
            for (int option = 0; option < c->options; option++)
                alike &= fabs(share_in_round(c, round, option) -
                              share_in_round(other, round, option)) < VISIBLE_SHARE;
        if (alike) return false;
    }
    return out->plotted->len < MOST_FIGURES;
}

static int commonest_first(const void *a, const void *b, void *totals) {
    const uint64_t first = ((uint64_t *)totals)[*(const int *)a],
                   second = ((uint64_t *)totals)[*(const int *)b];
    return (first < second) - (first > second);
}

/* A figure joins its last series into one, so of many options the rarest come last. */
static int *options_in_order(po_choice_report *out, const po_choice *c) {
    int *order = po_pool_take(&out->pool, (size_t)c->options * sizeof *order);
    for (int option = 0; option < c->options; option++) order[option] = option;
    if (c->options > PO_FEW_OPTIONS)
        g_qsort_with_data(order, c->options, sizeof *order, commonest_first, c->totals);
    return order;
}

static void add_rounds(po_choice_report *out, const po_choice *c) {
    g_autoptr(GString) name = g_string_new(c->decision->decision.name);
    if (!po_choice_is_its_decision(c)) g_string_append_printf(name, " %s", c->entry->field.name);
    if (po_choice_role_name(out, c))
        g_string_append_printf(name, " as %s", po_choice_role_name(out, c));
    const size_t first_row = out->by_round->rows;
    const bool gathers = gathers_later_rounds(out, c);
    const int *order = options_in_order(out, c);
    for (int place = 0; place < c->options; place++) {
        const int option = order[place];
        g_autofree char *label = po_choice_option_name(c->entry, c->role, option);
        for (int round = 0; c->totals[option] && round < c->rounds; round++) {
            PO_PUT(out->by_round, name->str, round + 1, label, count_in_round(c, round, option));
            po_put_format(out->by_round, "%d%s", round + 1,
                          gathers && round + 1 == c->rounds ? "+" : "");
        }
    }
    if (!is_worth_a_figure(out, c)) return;
    g_array_append_vals(out->plotted, c, 1);
    g_autofree char *file = g_strconcat("choices_", name->str, NULL),
                    *title = g_strconcat("Choices: ", name->str, NULL);
    const char *rounds = gathers ? "rounds" : "round";
    const char *help = po_choice_is_its_decision(c) ? NULL : c->entry->field.help;
    PO_FIGURE(out->summary->record, PO_FIGURE_STACKED, file, title,
              help ? help : c->decision->decision.help, out->by_round,
              c->rounds > 1 ? rounds : "choice", "count", "option", .first_row = first_row,
              .row_count = out->by_round->rows - first_row);
}

/* A habit that all roles share is told once. */
static void add_field(po_choice_report *out, const po_decision_entry *decision,
                      const po_field_entry *first, int items) {
    const int roles = po_counted_roles(out->schema);
    g_autofree po_choice *by_role = g_new0(po_choice, (size_t)roles + 1);
    po_choice *together = &by_role[roles];
    *together = begin_choice(out, decision, first, EVERY_ROLE, items);
    bool comparable = true;
    for (int role = 0; role < roles; role++) {
        po_choice *c = &by_role[role];
        *c = begin_choice(out, decision, first, role, items);
        for (int item = 0; item < items; item++) count_item(out, c, first + item);
        add_rounds(out, c);
        comparable &= same_options(first, 0, first, role);
        for (int option = 0; option < c->options; option++)
            together->totals[option] += c->totals[option];
        together->all += c->all;
    }
    if (together->all == 0 && decision->field_count == 1)
        po_record_finding(out->summary->record, PO_TONE_NEUTRAL, "The decision '%s' never came up.",
                          decision->decision.name);
    if (comparable && po_remark_on_choice(out, together)) return;
    for (int role = 0; role < roles; role++) po_remark_on_choice(out, &by_role[role]);
}

/* NAN if the seat never chose it. */
static double mean_choice(const po_choice_report *out, int decision, int field, int seat) {
    const po_decision_entry *entry = &out->schema->decisions[decision];
    double sum = 0, all = 0;
    for (int role = 0; role < po_counted_roles(out->schema); role++)
        for (int round = 0; round < entry->decision.rounds; round++) {
            const uint64_t *counts =
                out->summary->task->counts->tallies[0]->choices +
                po_choice_index(out->schema, decision, field, role, round, seat);
            for (int value = 0; value <= entry->fields[field].field.high; value++) {
                sum += value * (double)counts[value];
                all += (double)counts[value];
            }
        }
    return all > 0 ? sum / all : NAN;
}

/* A field without labels holds an amount, of which the mean tells more than each value's share. */
static void add_amounts(po_choice_report *out, int number) {
    const po_decision_entry *decision = &out->schema->decisions[number];
    const size_t first_row = out->means ? out->means->rows : 0;
    for (int field = 0; field < decision->field_count; field++) {
        const po_field_entry *entry = &decision->fields[field];
        if (!entry->field.counted || entry->field.labels) continue;
        for (int role = 0; role < po_counted_roles(out->schema); role++) {
            po_choice c = begin_choice(out, decision, entry, role, 1);
            count_item(out, &c, entry);
        }
        if (!out->means)
            out->means =
                PO_SHEET(out->summary->record, "mean_choices", "The amounts that each seat chose",
                         PO_SHEET_DETAIL, {"decision", "Decision", PO_CELL_TEXT},
                         {"field", "Field", PO_CELL_TEXT}, {"seat", "Seat", PO_CELL_INTEGER},
                         {"mean", "Mean", PO_CELL_REAL});
        for (int seat = 0; seat < out->schema->layout.seats; seat++) {
            const double mean = mean_choice(out, number, field, seat);
            if (!isnan(mean))
                PO_PUT(out->means, decision->decision.name, entry->name, seat + 1, mean);
        }
    }
    if (!out->means || out->means->rows == first_row) return;
    g_autofree char *file = g_strconcat("amounts_", decision->decision.name, NULL),
                    *title = g_strconcat("Amounts: ", decision->decision.name, NULL);
    PO_FIGURE(out->summary->record, PO_FIGURE_BARS, file, title, decision->decision.help,
              out->means, "field", "mean", "seat", .first_row = first_row,
              .row_count = out->means->rows - first_row);
}

static bool is_further_item(const po_field_entry *first, const po_field_entry *entry) {
    return entry->field.counted && strcmp(first->field.name, entry->field.name) == 0 &&
           same_options(first, 0, entry, 0);
}

void po_summarize_choices(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    if (schema->choice_count == 0) return;
    g_autoptr(GArray) plotted = g_array_new(false, false, sizeof(po_choice));
    po_choice_report out = {summary, schema, .plotted = plotted};
    out.by_seat = PO_SHEET(summary->record, "choices", "What each seat chose", PO_SHEET_DATA,
                           {"decision", "Decision", PO_CELL_TEXT}, {"field", "Field", PO_CELL_TEXT},
                           {"role", "Role", PO_CELL_TEXT}, {"round", "Round", PO_CELL_INTEGER},
                           {"seat", "Seat", PO_CELL_INTEGER}, {"option", "Option", PO_CELL_TEXT},
                           {"count", "Choices", PO_CELL_INTEGER});
    out.by_round =
        PO_SHEET(summary->record, "choices_by_round", "What all seats chose", PO_SHEET_DATA,
                 {"choice", "Choice", PO_CELL_TEXT}, {"round", "Round", PO_CELL_INTEGER},
                 {"option", "Option", PO_CELL_TEXT}, {"count", "Choices", PO_CELL_INTEGER},
                 {"rounds", "Rounds", PO_CELL_TEXT});
    po_sheet_note(out.by_seat,
                  "The last round that a decision counts apart holds all later ones too.");
    for (int i = 0; i < schema->decision_count; i++) {
        const po_decision_entry *decision = &schema->decisions[i];
        for (int field = 0, items = 1; field < decision->field_count; field += items, items = 1) {
            const po_field_entry *first = &decision->fields[field];
            if (!first->field.counted || !first->field.labels) continue;
            while (field + items < decision->field_count && is_further_item(first, first + items))
                items++;
            add_field(&out, decision, first, items);
        }
        add_amounts(&out, i);
    }
    po_pool_free(&out.pool);
}
