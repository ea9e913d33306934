/* What the seats chose, by role and round, and which options dominate or go unused. */
#include "experiments/summary/summary.h"

#include "analysis/render/numbers.h"
#include <string.h>

enum { MOST_OPTIONS = 16, MOST_FIGURES = 12, MOST_REMARKS = 6, ENOUGH_CHOICES = 1000 };
static const double DOMINANT_SHARE = 0.9, UNUSED_SHARE = 0.001;

/* One counted field, as one role fills it in. */
typedef struct {
    int decision, field, role;
    const po_field_entry *entry;
    int options, rounds;
    char *name; /* for people */
} choice;

typedef struct {
    const po_survey *survey;
    po_sheet *by_seat, *by_round;
    GString *dominant, *unused;
    int figures, remarks;
} findings;

static char *option_name(const choice *c, int option) {
    const char *label = po_field_label(&c->entry->field, c->role, option);
    return label ? g_strdup(label) : g_strdup_printf("%d", option);
}

static const uint64_t *counts_of(const po_survey *survey, const choice *c, int round, int seat) {
    return survey->task->counts->tallies[0]->choices +
           po_choice_index(&survey->scenario->schema, c->decision, c->field, c->role, round, seat);
}

static void put_seats(const findings *out, const choice *c, int round, uint64_t *all_seats) {
    const po_schema *schema = &out->survey->scenario->schema;
    for (int seat = 0; seat < schema->layout.seats; seat++)
        for (int option = 0; option < c->options; option++) {
            uint64_t count = counts_of(out->survey, c, round, seat)[option];
            if (!count) continue;
            all_seats[option] += count;
            g_autofree char *name = option_name(c, option);
            po_put_text(out->by_seat, schema->decisions[c->decision].decision.name);
            po_put_text(out->by_seat, c->entry->name);
            po_put_text(out->by_seat, schema->role_count ? schema->roles[c->role].name : "");
            po_put_integer(out->by_seat, round + 1);
            po_put_integer(out->by_seat, seat + 1);
            po_put_text(out->by_seat, name);
            po_put_integer(out->by_seat, (int64_t)count);
        }
}

static void remark(findings *out, const choice *c, const uint64_t *totals, uint64_t all) {
    if (all < ENOUGH_CHOICES || out->remarks >= MOST_REMARKS) return;
    g_autoptr(GString) unused = g_string_new(NULL);
    for (int option = 0; option < c->options; option++) {
        g_autofree char *name = option_name(c, option);
        double share = (double)totals[option] / (double)all;
        if (share < UNUSED_SHARE)
            g_string_append_printf(unused, "%s%s", unused->len ? ", " : "", name);
        if (share < DOMINANT_SHARE) continue;
        g_string_append_printf(out->dominant, "%s%s for %s (%s)", out->dominant->len ? "; " : "",
                               name, c->name, po_say_rounded(share, 1, PO_HINT_PERCENT).text);
        out->remarks++;
        return;
    }
    if (unused->len == 0) return;
    g_string_append_printf(out->unused, "%s%s for %s", out->unused->len ? "; " : "", unused->str,
                           c->name);
    out->remarks++;
}

static void add_figure(findings *out, const choice *c, size_t first_row) {
    if (out->figures++ >= MOST_FIGURES) return;
    g_autofree char *file = g_strconcat("choices_", c->name, NULL);
    g_autofree char *title =
        g_strdup_printf("Choices of %s%s", c->name, c->rounds > 1 ? ", by round" : "");
    po_record_figure(
        out->survey->record,
        &(po_figure){PO_FIGURE_STACKED, file, title,
                     out->survey->scenario->schema.decisions[c->decision].decision.help,
                     out->by_round, c->rounds > 1 ? "round" : "choice", "count", "option",
                     .first_row = first_row, .row_count = out->by_round->rows - first_row});
}

static void add_choice(findings *out, const choice *c) {
    g_autofree uint64_t *counts = g_new0(uint64_t, (size_t)c->rounds * MOST_OPTIONS);
    uint64_t totals[MOST_OPTIONS] = {0}, all = 0;
    int rounds = 0, used = 0;
    for (int round = 0; round < c->rounds; round++) {
        put_seats(out, c, round, counts + round * MOST_OPTIONS);
        for (int option = 0; option < c->options; option++) {
            totals[option] += counts[round * MOST_OPTIONS + option];
            if (counts[round * MOST_OPTIONS + option]) rounds = round + 1;
        }
    }
    size_t first_row = out->by_round->rows;
    for (int option = 0; option < c->options; option++) {
        all += totals[option];
        used += totals[option] > 0;
        g_autofree char *name = option_name(c, option);
        for (int round = 0; totals[option] && round < rounds; round++) {
            po_put_text(out->by_round, c->name);
            po_put_integer(out->by_round, round + 1);
            po_put_text(out->by_round, name);
            po_put_integer(out->by_round, (int64_t)counts[round * MOST_OPTIONS + option]);
        }
    }
    if (used > 1) add_figure(out, c, first_row);
    if (c->options > 1) remark(out, c, totals, all);
}

static void add_field(findings *out, int decision, int field) {
    const po_schema *schema = &out->survey->scenario->schema;
    const po_decision_entry *declared = &schema->decisions[decision];
    const po_field_entry *entry = &declared->fields[field];
    bool named_alike =
        declared->field_count == 1 || strcmp(entry->name, declared->decision.name) == 0;
    for (int role = 0; entry->field.counted && role < po_counted_roles(schema); role++) {
        g_autofree char *name =
            g_strconcat(declared->decision.name, named_alike ? "" : " ",
                        named_alike ? "" : entry->name, schema->role_count > 1 ? " as " : NULL,
                        schema->role_count > 1 ? schema->roles[role].name : NULL, NULL);
        add_choice(out, &(choice){decision, field, role, entry, entry->field.high + 1,
                                  declared->decision.rounds, name});
    }
}

void po_summarize_choices(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    if (schema->choice_count == 0) return;
    g_autoptr(GString) dominant = g_string_new(NULL);
    g_autoptr(GString) unused = g_string_new(NULL);
    findings out = {
        survey, po_record_sheet(survey->record, "choices", "What each seat chose", PO_SHEET_DATA),
        po_record_sheet(survey->record, "choices_by_round", "What all seats chose", PO_SHEET_DATA),
        dominant, unused};
    po_sheet_column(out.by_seat, "decision", "Decision", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_seat, "field", "Field", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_seat, "role", "Role", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_seat, "round", "Round", PO_CELL_INTEGER, 0);
    po_sheet_column(out.by_seat, "seat", "Seat", PO_CELL_INTEGER, 0);
    po_sheet_column(out.by_seat, "option", "Option", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_seat, "count", "Choices", PO_CELL_INTEGER, 0);
    po_sheet_column(out.by_round, "choice", "Choice", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_round, "round", "Round", PO_CELL_INTEGER, 0);
    po_sheet_column(out.by_round, "option", "Option", PO_CELL_TEXT, 0);
    po_sheet_column(out.by_round, "count", "Choices", PO_CELL_INTEGER, 0);
    for (int decision = 0; decision < schema->decision_count; decision++)
        for (int field = 0; field < schema->decisions[decision].field_count; field++)
            add_field(&out, decision, field);
    if (dominant->len)
        po_record_finding(survey->record, PO_TONE_NEUTRAL, "These agents nearly always choose %s.",
                          dominant->str);
    if (unused->len)
        po_record_finding(survey->record, PO_TONE_NEUTRAL, "These agents hardly ever choose %s.",
                          unused->str);
}
