#include "engine/schema.h"

#include "engine/names.h"
#include <glib.h>
#include <playout/game.h>
#include <stdio.h>
#include <string.h>

/* Makes room for one more item, doubling whenever the count is a power of two. The old items stay
 * in the pool, so pointers to them remain good. */
static void *grow(po_schema *schema, void *items, int count, size_t size) {
    if (count & (count - 1)) return items;
    void *larger = po_pool_take(&schema->pool, (size_t)(count ? 2 * count : 1) * size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

/* NAME.ITEM, or just NAME without an item. */
static const char *join(po_schema *schema, const char *name, const char *item) {
    return po_pool_adopt(&schema->pool, g_strjoin(".", name, item, NULL));
}

static const char *keep(po_schema *schema, const char *text) {
    return po_pool_copy(&schema->pool, text);
}

static const char *keep_or_empty(po_schema *schema, const char *text) {
    return text ? keep(schema, text) : "";
}

static void add_outcome(po_schema *schema, po_outcome outcome) {
    schema->outcomes =
        grow(schema, schema->outcomes, schema->outcome_count, sizeof *schema->outcomes);
    if (outcome.metric.step <= 0) outcome.metric.step = 1;
    schema->outcomes[schema->outcome_count++] = outcome;
}

void po_schema_begin(po_schema *schema, const po_game *game, const po_grant_request *grants,
                     int grant_count) {
    *schema = (po_schema){.game = game, .grants = grants, .grant_count = grant_count};
    add_outcome(schema, (po_outcome){PO_WINNER_BITS,
                                     "winners",
                                     0,
                                     {.name = "winners", .help = "a bit for each seat that won"}});
    add_outcome(schema,
                (po_outcome){PO_AMOUNT,
                             "capped",
                             0,
                             {.name = "capped",
                              .help = "stopped by a limit that the rulebook does not have"}});
}

void po_schema_release(po_schema *schema) {
    po_pool_free(&schema->pool);
}

void po_declare_layout(po_schema *schema, const po_layout *layout) {
    if (layout->seats < 1 || layout->seats > PO_MAX_SEATS || layout->columns < 0 ||
        layout->slots < 0) {
        schema->fault = "a layout without 1 to 16 seats";
        return;
    }
    schema->layout = *layout;
    schema->layout.round_name = keep(schema, layout->round_name);
    schema->layout.currency = keep(schema, layout->currency);
    schema->keeping = po_pool_take(&schema->pool, (size_t)layout->columns);
    memset(schema->keeping, PO_SCRATCH, (size_t)layout->columns);
}

void po_declare_columns(po_schema *schema, po_keeping keeping, int first, int count) {
    if (!schema->keeping || first < 0 || first + count > schema->layout.columns) {
        schema->fault = "columns outside its layout, or before it";
        return;
    }
    for (int column = first; column < first + count; column++)
        if (schema->keeping[column] != PO_POSITION) schema->keeping[column] = (signed char)keeping;
}

void po_declare_lap_count(po_schema *schema, int column, int limit) {
    po_declare_columns(schema, PO_POSITION, column, 1);
    if (limit < 1 || schema->lap_limit)
        schema->fault = "a second count of laps, or a limit below 1";
    schema->lap_column = column;
    schema->lap_limit = limit;
}

static void add_metric(po_schema *schema, po_outcome_kind kind, const po_metric *metric) {
    po_outcome outcome = {kind, join(schema, metric->name, metric->item), 0, *metric};
    outcome.metric.name = keep(schema, metric->name);
    outcome.metric.item = keep(schema, metric->item);
    outcome.metric.help = keep_or_empty(schema, metric->help);
    outcome.metric.labels = keep(schema, metric->labels);
    po_declare_columns(schema, PO_LEDGER, metric->column,
                       metric->per_seat ? schema->layout.seats : 1);
    if (!metric->per_seat) add_outcome(schema, outcome);

    const char *stem = outcome.name;
    for (int seat = 1; metric->per_seat && seat <= schema->layout.seats; seat++) {
        char number[12];
        (void)snprintf(number, sizeof number, "%d", seat);
        outcome.name = join(schema, stem, number);
        outcome.seat = seat;
        outcome.metric.column = metric->column + seat - 1;
        add_outcome(schema, outcome);
    }
}

void po_declare_metric(po_schema *schema, const po_metric *metric) {
    if (metric->name)
        add_metric(schema, PO_AMOUNT, metric);
    else
        schema->fault = "a metric without a name";
}

void po_declare_role(po_schema *schema, const char *name, unsigned seats) {
    schema->roles = grow(schema, schema->roles, schema->role_count, sizeof *schema->roles);
    if (schema->decision_count > 0) schema->fault = "a role after a decision";
    schema->roles[schema->role_count++] = (po_role){keep_or_empty(schema, name), seats};
}

void po_declare_decision(po_schema *schema, const po_decision *decision) {
    if (schema->decision_count == PO_MAX_DECISIONS) {
        schema->fault = "more than 32 decisions";
        return;
    }
    int rounds = decision->rounds > PO_MAX_ROUNDS ? PO_MAX_ROUNDS : decision->rounds;
    schema->decisions[schema->decision_count++].decision =
        (po_decision){keep_or_empty(schema, decision->name), keep_or_empty(schema, decision->help),
                      rounds < 1 ? 1 : rounds, decision->sealed};
}

static const char *const *keep_labels(po_schema *schema, const po_field *field) {
    if (!field->labels) return NULL;
    int count = (field->high + 1) * (field->labels_by_role ? po_counted_roles(schema) : 1);
    const char **labels = po_pool_take(&schema->pool, (size_t)count * sizeof *labels);
    for (int i = 0; i < count; i++) labels[i] = keep_or_empty(schema, field->labels[i]);
    return labels;
}

int po_declare_field(po_schema *schema, const po_field *field) {
    const bool can_be_counted = field->low >= 0 && field->high < PO_MOST_LABELS;
    if (schema->decision_count == 0 || !field->name || field->low > field->high ||
        (field->labels && field->low != 0) ||
        ((field->counted || field->labels) && !can_be_counted)) {
        schema->fault = "a field without a decision, a name, a range or labels that fit it";
        return 0;
    }
    po_decision_entry *decision = &schema->decisions[schema->decision_count - 1];
    decision->fields =
        grow(schema, decision->fields, decision->field_count, sizeof *decision->fields);
    po_field_entry *entry = &decision->fields[decision->field_count++];
    *entry = (po_field_entry){*field, join(schema, field->name, field->item), schema->choice_count};
    entry->field.name = keep(schema, field->name);
    entry->field.item = keep(schema, field->item);
    entry->field.help = keep_or_empty(schema, field->help);
    entry->field.labels = keep_labels(schema, field);
    if (field->counted)
        schema->choice_count += (size_t)po_counted_roles(schema) *
                                (size_t)decision->decision.rounds * (size_t)schema->layout.seats *
                                (size_t)(field->high + 1);
    if (decision->field_count > schema->most_fields) schema->most_fields = decision->field_count;
    return decision->field_count - 1;
}

void po_declare_observations(po_schema *schema, const po_observation *list, int count) {
    if (schema->observation_count + count > PO_MAX_OBSERVATIONS) {
        schema->fault = "more than 64 observations";
        return;
    }
    for (const po_observation *one = list; one < list + count; one++)
        schema->observations[schema->observation_count++] =
            (po_observation){keep_or_empty(schema, one->name), keep_or_empty(schema, one->help),
                             one->sight, one->count};
}

void po_declare_thing(po_schema *schema, const po_thing *thing, po_grant grants[PO_MAX_SEATS]) {
    memset(grants, 0, PO_MAX_SEATS * sizeof *grants);
    schema->things = grow(schema, schema->things, schema->thing_count, sizeof *schema->things);
    po_thing_entry *entry = &schema->things[schema->thing_count++];
    *entry = (po_thing_entry){*thing, thing->tracked ? schema->outcome_count : -1};
    entry->thing.name = keep_or_empty(schema, thing->name);
    entry->thing.help = keep_or_empty(schema, thing->help);
    if (thing->tracked)
        add_metric(schema, PO_OWNER_BITS,
                   &(po_metric){.name = "owners",
                                .item = thing->name,
                                .help = "the seats that owned it",
                                .column = thing->owners});

    for (int i = 0; i < schema->grant_count; i++) {
        const po_grant_request *grant = &schema->grants[i];
        if (grant->seat >= schema->layout.seats || !po_same_name(grant->thing, entry->thing.name))
            continue;
        grants[grant->seat].count++;
        grants[grant->seat].price += grant->price;
    }
}

static po_status check_grant(const po_schema *schema, const po_grant_request *grant,
                             po_error *error) {
    const char *game = schema->game->name;
    if (grant->seat >= schema->layout.seats)
        return PO_REFUSE(error, "cannot grant to seat %d: this game has seats 1 to %d",
                         grant->seat + 1, schema->layout.seats);
    if (schema->thing_count == 0) return PO_REFUSE(error, "%s has nothing to grant", game);
    po_suggestion suggestion = {.typed = grant->thing};
    for (int i = 0; i < schema->thing_count; i++) {
        po_suggestion_add(&suggestion, schema->things[i].thing.name);
        if (!po_same_name(grant->thing, schema->things[i].thing.name)) continue;
        if (grant->priced && !schema->layout.currency)
            return PO_REFUSE(error, "%s has no currency, so '%s' cannot have a price", game,
                             grant->thing);
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "thing", game, error);
}

void po_declare_payoff(po_schema *schema, const char *metric) {
    schema->payoff_name = keep(schema, metric);
}

/* "points" for points.1, to g_free; NULL for any other outcome than a first seat's amount. */
static char *seat_metric_name(const po_outcome *outcome) {
    if (outcome->seat != 1 || outcome->kind != PO_AMOUNT || outcome->metric.labels) return NULL;
    return g_strjoin(".", outcome->metric.name, outcome->metric.item, NULL);
}

int po_find_seat_metric(const po_schema *schema, const char *name) {
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        g_autofree char *known = seat_metric_name(&schema->outcomes[i]);
        if (known && po_same_name(known, name)) return i;
    }
    return -1;
}

static po_status find_payoff(po_schema *schema, po_error *error) {
    const char *wanted = schema->payoff_name;
    schema->payoff_name = NULL;
    if (!wanted || po_same_name(wanted, "win")) return PO_OK;
    const int found = po_find_seat_metric(schema, wanted);
    if (found >= 0) {
        schema->payoff = found;
        schema->payoff_name =
            po_pool_adopt(&schema->pool, seat_metric_name(&schema->outcomes[found]));
        return PO_OK;
    }
    if (po_find_outcome(schema, wanted) >= 0)
        return PO_REFUSE(error,
                         "'%s' cannot be the payoff of %s, which must be a metric that every seat "
                         "has, named without a seat's number",
                         wanted, schema->game->name);
    po_suggestion suggestion = {.typed = wanted};
    po_suggestion_add(&suggestion, "win");
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        g_autofree char *known = seat_metric_name(&schema->outcomes[i]);
        if (known) po_suggestion_add(&suggestion, known);
    }
    return po_refuse_unknown(&suggestion, "payoff", schema->game->name, error);
}

po_status po_schema_finish(po_schema *schema, po_error *error) {
    const po_layout *layout = &schema->layout;
    if (!schema->fault && !schema->keeping) schema->fault = "no layout";
    if (layout->round_name &&
        (layout->standing < 0 || layout->standing + layout->seats > layout->columns))
        schema->fault = "a standing outside its layout";
    if (schema->fault) return PO_REFUSE(error, "%s declares %s", schema->game->name, schema->fault);
    for (int i = 0; i < schema->grant_count; i++)
        PO_TRY(check_grant(schema, &schema->grants[i], error));
    schema->grants = NULL;
    schema->grant_count = 0;
    return find_payoff(schema, error);
}

int po_find_outcome(const po_schema *schema, const char *name) {
    for (int i = 0; i < schema->outcome_count; i++)
        if (po_same_name(schema->outcomes[i].name, name)) return i;
    return -1;
}

int po_find_decision(const po_schema *schema, const char *name) {
    for (int i = 0; i < schema->decision_count; i++)
        if (strcmp(schema->decisions[i].decision.name, name) == 0) return i;
    return -1;
}

int po_find_field(const po_schema *schema, int decision, const char *name) {
    if (decision < 0 || decision >= schema->decision_count) return -1;
    for (int i = 0; i < schema->decisions[decision].field_count; i++)
        if (strcmp(schema->decisions[decision].fields[i].name, name) == 0) return i;
    return -1;
}

int po_find_observation(const po_schema *schema, const char *name) {
    for (int i = 0; i < schema->observation_count; i++)
        if (strcmp(schema->observations[i].name, name) == 0) return i;
    return -1;
}

int po_seat_count(const po_schema *schema) {
    return schema->layout.seats;
}

const char *po_field_label(const po_field *field, int role, int value) {
    if (!field->labels || value < 0 || value > field->high) return NULL;
    return field->labels[(field->labels_by_role ? role * (field->high + 1) : 0) + value];
}

char *po_move_name(const po_decision_entry *decision, int role, const int32_t *move) {
    const bool alone = decision->field_count == 1;
    GString *text = g_string_new(NULL);
    for (int field = 0; field < decision->field_count; field++) {
        if (!alone && move[field] == 0) continue;
        const po_field_entry *entry = &decision->fields[field];
        const char *label = po_field_label(&entry->field, role, move[field]);
        if (!alone || !label)
            g_string_append_printf(text, "%s%s=", text->len ? " " : "", entry->name);
        if (label)
            g_string_append(text, label);
        else
            g_string_append_printf(text, "%d", move[field]);
    }
    return g_string_free(text->len ? text : g_string_append(text, "all 0"), false);
}
