/* The commands that tell what there is: games and describe. */
#include "engine/values/deck.h"
#include "runner/request/request.h"
#include "runner/request/setup.h"
#include <stdlib.h>

enum { MOST_COLUMNS = 6 };

/* A sheet of text, listed in the answer. Its first row makes it, so that none is ever empty. */
typedef struct {
    po_record *record;
    const char *name, *title;
    const char *keys[MOST_COLUMNS];

    po_sheet *sheet;
} listing;

static json_t *add_row(listing *list, const char *const cells[MOST_COLUMNS]) {
    if (!list->sheet) {
        list->sheet = po_record_sheet(list->record, list->name, list->title, PO_SHEET_SUMMARY);
        for (int i = 0; i < MOST_COLUMNS && list->keys[i]; i++) {
            g_autofree char *label = g_strdup(list->keys[i]);
            label[0] = g_ascii_toupper(label[0]);
            PO_HEADINGS(list->sheet, {list->keys[i], label, PO_CELL_TEXT});
        }
        po_answer_rows(list->record, list->name, list->sheet);
    }
    json_t *row = NULL;
    for (int i = 0; i < list->sheet->column_count; i++)
        row = PO_PUT(list->sheet, cells[i] ? cells[i] : "");
    return row;
}

#define ROW(list, ...) add_row(list, (const char *const[MOST_COLUMNS]){__VA_ARGS__})

static po_status games(const po_request *request, const po_host *host, po_reply *reply,
                       po_error *error) {
    (void)request, (void)host, (void)error;
    reply->record = po_record_create("games", "The built-in games");
    listing list = {reply->record, "games", "Games", {"name", "about"}};
    for (int number = 0; po_catalog_game(number); number++)
        ROW(&list, po_catalog_game(number)->name, po_catalog_game(number)->help);
    if (list.sheet)
        po_sheet_note(list.sheet, "'playout describe GAME' tells more, and 'playout new game NAME' "
                                  "starts one of your own.");
    return PO_OK;
}

const po_command po_games_command = {
    .name = "games",
    .summary = "list the built-in games",
    .examples = "playout games",
    .groups = PO_OPTIONS_PRINTING,
    .act = games,
};

static void add_parameter(listing *list, const char *owner, const po_parameter *parameter,
                          const char *value) {
    char range[512];
    po_parameter_describe_range(parameter, range, sizeof range);
    g_autofree char *name = g_strconcat(owner, parameter->name, NULL);
    g_autofree char *meaning =
        g_strconcat(parameter->assumed ? "(assumed) " : "", parameter->help, NULL);
    json_t *row = ROW(list, name, value && *value ? value : "unset", range, meaning);
    PO_SET(row, "assumed", json_boolean(parameter->assumed));
}

static void describe_parameters(po_record *record, const po_scenario *scenario) {
    listing rules = {record,
                     "parameters",
                     "Parameters (--set NAME=VALUE)",
                     {"name", "value", "range", "meaning"}};
    listing tables = {record,
                      "tables",
                      "Tables (--table NAME prints one; --set NAME=FILE or NAME.ROW.COLUMN=VALUE)",
                      {"name", "value", "range", "meaning"}};
    for (const po_parameter *rule = scenario->game->parameters; rule && rule->name; rule++)
        if (rule->type != PO_TABLE)
            add_parameter(&rules, "", rule, po_text(scenario->values, rule->name));
    for (const po_parameter *table = scenario->game->parameters; table && table->name; table++) {
        if (table->type != PO_TABLE) continue;
        const int length = po_length(scenario->values, table->name);
        g_autofree char *rows = g_strdup_printf("%d row%s", length, length == 1 ? "" : "s");
        g_autofree char *owner = g_strconcat(table->name, ".ROW.", NULL);
        add_parameter(&tables, "", table, rows);
        const bool has_names = !po_deck_of(table) || table->columns[0].type == PO_TEXT;
        for (const po_parameter *column = table->columns + has_names; column->name; column++)
            add_parameter(&tables, owner, column, column->preset ? column->preset : "required");
    }
}

static void describe_seats(po_record *record, const po_scenario *scenario) {
    const po_schema *schema = &scenario->schema;
    static const char *const contests[] = {"against each other", "all winning or none",
                                           "with no winner"};
    po_record_fact(record, PO_FACT_SETUP, "Seats", "%d, %s", schema->layout.seats,
                   contests[schema->layout.contest]);
    if (schema->payoff) {
        po_record_fact(record, PO_FACT_SETUP, "Payoff", "%s", schema->payoff_name);
        PO_SET(record->answer, "payoff", schema->payoff_name);
    }
    po_record_fact(record, PO_FACT_SETUP, "Hidden", "%s",
                   schema->layout.hidden ? "some things, from some seats" : "nothing");
    PO_SET(record->answer, "game", scenario->game->name, "version", scenario->game->version,
           "seats", schema->layout.seats, "hidden", json_boolean(schema->layout.hidden));
    listing roles = {record, "roles", "Roles", {"name", "seats"}};
    for (int role = 0; role < schema->role_count; role++) {
        g_autoptr(GString) seats = g_string_new(schema->roles[role].seats ? "" : "not fixed");
        for (int seat = 0; seat < schema->layout.seats; seat++)
            if (schema->roles[role].seats >> seat & 1)
                g_string_append_printf(seats, "%s%d", seats->len ? ", " : "", seat + 1);
        ROW(&roles, schema->roles[role].name, seats->str);
    }
}

static void add_agent_parameters(listing *list, const po_agent *agent) {
    g_autofree char *owner = g_strconcat(agent->name, ":", NULL);
    for (const po_parameter *own = agent->parameters; own && own->name; own++)
        add_parameter(list, owner, own, own->preset);
}

/* The searches' parameters are the same in every game, and would bury what is said of a small one.
 * So the summary has a sheet without them, which the answer leaves out. */
static void describe_agents(po_record *record, const po_scenario *scenario, bool in_detail) {
    listing agents = {record,
                      "agents",
                      "Agents (--agent NAME:KEY=VALUE,KEY=VALUE; the first is the default)",
                      {"name", "idea"}};
    listing all = {
        record, "agent_parameters", "Agents' parameters", {"name", "default", "range", "meaning"}};
    listing own = all;
    own.name = "own_agent_parameters";
    const po_agent *agent = NULL;
    for (int number = 0; (agent = po_catalog_agent(scenario, number)); number++) {
        ROW(&agents, agent->name, agent->help);
        add_agent_parameters(&all, agent);
        const po_agent_traits traits = po_agent_traits_of(agent);
        if (!in_detail && !traits.solves && !traits.inner_agent) add_agent_parameters(&own, agent);
    }
    if (in_detail || !all.sheet) return;
    all.sheet->visibility = PO_SHEET_DETAIL;
    json_object_del(record->answer, own.name);
    po_sheet_note(agents.sheet, "--all also lists the parameters of rollout, optimal and mcts.");
}

static char *values_of(const po_field *field) {
    if (!field->labels) return g_strdup_printf("%d to %d", field->low, field->high);
    GString *text = g_string_new(NULL);
    for (int value = field->low; value <= field->high; value++)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               po_field_label(field, 0, value));
    return g_string_free(text, false);
}

/* A field or metric that repeats for the rows of a table is listed once, as NAME.ITEM. */
static bool repeats(const char *name, const char *item, const char *earlier_name,
                    const char *earlier_item) {
    return item && earlier_item && g_str_equal(name, earlier_name);
}

static void describe_decisions(po_record *record, const po_schema *schema) {
    listing decisions = {record, "decisions", "Decisions", {"name", "field", "values", "meaning"}};
    for (const po_decision_entry *entry = schema->decisions;
         entry < schema->decisions + schema->decision_count; entry++)
        for (int i = 0; i < entry->field_count; i++) {
            const po_field *field = &entry->fields[i].field;
            bool listed = false;
            for (int k = 0; k < i && !listed; k++)
                listed = repeats(field->name, field->item, entry->fields[k].field.name,
                                 entry->fields[k].field.item);
            if (listed) continue;
            g_autofree char *values = values_of(field),
                            *name = g_strconcat(field->name, field->item ? ".ITEM" : "", NULL);
            const char *about = i == 0 ? entry->decision.help : NULL;
            g_autofree char *meaning =
                g_strconcat(i == 0 && entry->decision.sealed ? "(sealed) " : "", about ? about : "",
                            about && *about && *field->help ? ": " : "", field->help, NULL);
            ROW(&decisions, entry->decision.name, name, values, meaning);
        }
    listing seen = {record, "observations", "What an agent sees", {"name", "count", "meaning"}};
    for (const po_observation *own = schema->observations;
         own < schema->observations + schema->observation_count; own++) {
        g_autofree char *count = own->count ? g_strdup_printf("%d", own->count) : NULL;
        ROW(&seen, own->name, count, own->help);
    }
}

static void describe_outcomes(po_record *record, const po_schema *schema) {
    listing metrics = {
        record, "metrics", "Metrics (for --of, --where and --by)", {"name", "meaning"}};
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        const po_metric *metric = &schema->outcomes[i].metric;
        bool listed = schema->outcomes[i].seat > 1;
        for (int k = PO_FIRST_METRIC; k < i && !listed; k++)
            listed = repeats(metric->name, metric->item, schema->outcomes[k].metric.name,
                             schema->outcomes[k].metric.item);
        g_autofree char *name = g_strconcat(metric->name, metric->item ? ".ITEM" : "",
                                            metric->per_seat ? ".SEAT" : "", NULL);
        if (!listed) ROW(&metrics, name, metric->help);
    }
    listing things = {
        record, "things", "Things to own (--grant SEAT=THING)", {"name", "cost", "meaning"}};
    for (int i = 0; i < schema->thing_count; i++) {
        const po_thing *thing = &schema->things[i].thing;
        g_autofree char *cost = thing->cost ? g_strdup_printf("%d", thing->cost) : NULL;
        ROW(&things, thing->name, cost, thing->help);
    }
}

static po_status describe(const po_request *request, const po_host *host, po_reply *reply,
                          po_error *error) {
    g_autoptr(po_inputs) inputs = po_inputs_new(NULL);
    inputs->notice = host->notice;
    g_autoptr(po_setup) setup = NULL;
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(po_setup_read(request, inputs, &setup, error));
    PO_TRY(po_setup_build(setup, &scenario, error));
    if (po_given(request, "table")) {
        char *csv = NULL;
        PO_TRY(
            po_values_write_table(scenario->values, po_given_text(request, "table"), &csv, error));
        reply->text = g_strdup(csv);
        free(csv);
        return PO_OK;
    }
    const po_game *game = scenario->game;
    const char *help = game->help ? game->help : "";
    reply->record = po_record_create("describe", "%s%s%s", game->name, *help ? ": " : "", help);
    describe_parameters(reply->record, scenario);
    describe_seats(reply->record, scenario);
    describe_agents(reply->record, scenario, po_given(request, "all"));
    describe_decisions(reply->record, &scenario->schema);
    describe_outcomes(reply->record, &scenario->schema);
    po_inputs_record_warnings(inputs, reply->record);
    return PO_OK;
}

const po_command po_describe_command = {
    .name = "describe",
    .summary = "a game's parameters, tables, seats, agents, decisions, observations and metrics",
    .examples = "playout describe dragonslayer\nplayout describe dragonslayer --set players=2 "
                "--json\nplayout describe dragoneering --table dragons > dragons.csv",
    .groups = PO_OPTIONS_RULES | PO_OPTIONS_PRINTING,
    .options = (const po_option[]){{"table", PO_TAKES_TEXT, "NAME",
                                    "print that table as CSV, to edit and pass to --set"},
                                   {0}},
    .act = describe,
};
