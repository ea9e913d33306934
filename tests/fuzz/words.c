/* Agents, quantities, conditions, targets and tables. */
#include "analysis/quantities/target.h"
#include "engine/agent_spec.h"
#include "engine/values/deck.h"
#include "tests/fuzz/targets.h"
#include <string.h>

typedef struct {
    const char *bytes;
    size_t size;
} only_file;

static po_status read_only_file(void *context, const char *path, const char **bytes, size_t *size,
                                po_error *error) {
    const only_file *file = context;
    if (!file->bytes) return PO_REFUSE(error, "there is no %s", path);
    *bytes = file->bytes;
    *size = file->size;
    return PO_OK;
}

static bool never(void *context, uint64_t positions) {
    (void)context;
    (void)positions;
    return false;
}

/* NULL if it is refused. */
static po_scenario *build(po_recipe recipe, only_file file) {
    po_scenario *scenario = NULL;
    po_error error = {""};
    recipe.files = &(po_file_source){read_only_file, &file};
    recipe.watch = (po_watch){never};
    return accepted(po_catalog_build(&recipe, &scenario, &error), &error) ? scenario : NULL;
}

static void check_spelling(const po_agent_spec *spec) {
    char *text = po_agent_spec_write(spec->name, spec->settings, spec->setting_count);
    po_agent_spec again;
    po_error error;
    if (po_agent_spec_parse(text, &again, &error) != PO_OK) g_error("%s: %s", text, error.message);
    g_assert_cmpstr(again.name, ==, spec->name);
    g_assert_cmpint(again.setting_count, ==, spec->setting_count);
    for (int i = 0; i < spec->setting_count; i++) {
        g_assert_cmpstr(again.settings[i].key, ==, spec->settings[i].key);
        g_assert_cmpstr(again.settings[i].value, ==, spec->settings[i].value);
    }
    po_agent_spec_release(&again);
    free(text);
}

/* A game, a space and an agent. Other ranks rebuild an agent from its `spec`. */
static bool feed_agent(const char *input, size_t size) {
    const char *space = strchr(input, ' ');
    po_agent_spec spec;
    po_error error = {""};
    if (!space || may_name_plug_in(input, size) ||
        !accepted(po_agent_spec_parse(space + 1, &spec, &error), &error))
        return false;
    check_spelling(&spec);
    po_agent_spec_release(&spec);
    g_autofree char *game = g_strndup(input, (size_t)(space - input));
    g_autoptr(po_scenario) first =
        build((po_recipe){game, .other_agents = space + 1}, (only_file){0});
    if (!first) return false;
    g_autoptr(po_scenario) second =
        build((po_recipe){game, .other_agents = first->seats[0]->spec}, (only_file){0});
    g_assert_nonnull(second);
    g_assert_cmpstr(second->seats[0]->spec, ==, first->seats[0]->spec);
    return true;
}

static void sow_agents(GPtrArray *seeds) {
    sow_text(seeds, "dragonslayer cover:factor=1.5");
    sow_text(seeds, "dragonslayer order:dice=20/12/10/8/6/4");
    sow_text(seeds, "dragoneering mix:train=1, eat=3");
    sow_text(seeds, "dragonslayer rollout:base=(cover:factor=2),effort=8,maximize=rounds");
    sow_text(seeds, "robots kiter");
    sow_text(seeds, "fantos general");
}

const fuzz_target fuzz_agents = {"agents", feed_agent, sow_agents, 3000};

/* In every game, exactly one of a condition and its negation holds. */
static bool try_condition(const po_schema *schema, const char *text) {
    g_autoptr(po_condition) condition = NULL, opposite = NULL;
    po_error error = {""};
    if (!accepted(po_condition_parse(schema, text, &condition, &error), &error)) return false;
    g_autofree char *negated = g_strdup_printf("not (%s)", text);
    if (po_condition_parse(schema, negated, &opposite, &error) != PO_OK) {
        g_assert_cmpuint(strlen(text), >, PO_MOST_NESTING - 2);
        return true;
    }
    g_autofree int32_t *values = g_new0(int32_t, (size_t)schema->outcome_count);
    for (int game = 0; game < 8; game++) {
        for (int i = 0; i < schema->outcome_count; i++) values[i] = (game * (i + 3)) % 8;
        g_assert_true(po_condition_holds(condition, values) !=
                      po_condition_holds(opposite, values));
    }
    return true;
}

/* A formula less itself is 0, wherever it has a value. */
static void try_formula(const po_schema *schema, const po_quantity *quantity) {
    g_autofree char *text = g_strdup_printf("(%s)-(%s)=0", quantity->text, quantity->text);
    g_autoptr(po_condition) cancels = NULL;
    po_error error = {""};
    g_assert_cmpfloat(quantity->variable.unit, >, 0);
    if (po_condition_parse(schema, text, &cancels, &error) != PO_OK)
        return; /* too long, or mean() */
    g_autofree int32_t *values = g_new0(int32_t, (size_t)schema->outcome_count);
    for (int game = 0; game < 8; game++) {
        for (int i = 0; i < schema->outcome_count; i++) values[i] = (game * (i + 3)) % 8;
        int32_t score = 0;
        error.message[0] = '\0';
        if (accepted(
                po_quantity_scores(quantity, (po_finished_games){NULL, values, 1}, &score, &error),
                &error))
            g_assert_true(po_condition_holds(cancels, values) == (score != PO_NOT_RECORDED));
    }
}

static bool feed_quantity(const char *input, size_t size) {
    (void)size;
    static po_scenario *scenario;
    if (!scenario) scenario = build((po_recipe){"dragonslayer"}, (only_file){0});
    g_autoptr(po_quantity) quantity = NULL;
    g_autoptr(po_target) target = NULL;
    po_error error = {""};
    if (accepted(po_target_parse(input, PO_USUAL_MARGIN, &target, &error), &error)) {
        g_assert_cmpfloat(target->low, <=, target->high);
        g_free(po_target_describe(target, PO_HINT_PERCENT));
    }
    error.message[0] = '\0';
    accepted(po_quantity_parse(&scenario->schema, input, &quantity, &error), &error);
    if (quantity && quantity->formula) try_formula(&scenario->schema, quantity);
    return try_condition(&scenario->schema, input) || quantity || target;
}

static void sow_quantities(GPtrArray *seeds) {
    static const char *const texts[] = {"win.1 and not (points.2>=points.1 or rounds!=3)",
                                        "P(rounds>=5)",
                                        "points.1-points.2",
                                        "p90(-(points.1+2.5e-1)*win.2/rounds)",
                                        "(points.1+points.2)/2>rounds*3 or (rounds-1)",
                                        "1/(rounds-1)+points.3/0.3",
                                        "p99.5(fights)",
                                        "median(points.3)",
                                        "seat_gap<0.02",
                                        "win.1=50%±2%",
                                        "rounds=5..8"};
    for (int i = 0; i < PO_COUNT(texts); i++) sow_text(seeds, texts[i]);
}

const fuzz_target fuzz_quantities = {"quantities", feed_quantity, sow_quantities, 4000};

static const struct {
    const char *game, *table;
} tables[] = {{"dragoneering", "dragons"}, {"dragoneering", "towns"},   {"fantos", "legacies"},
              {"fantos", "laborers"},      {"power-auction", "powers"}, {"robots", "features"}};

/* As clean CSV, to free; NULL if it is refused. Without a file, the game's own. */
static char *rewrite_table(int number, only_file file) {
    po_setting setting = {tables[number].table, "my.csv"};
    g_autoptr(po_scenario) scenario =
        build((po_recipe){tables[number].game, .settings = &setting,
                          .setting_count = file.bytes != NULL, .other_agents = "random"},
              file);
    char *csv = NULL;
    po_error error;
    if (scenario)
        g_assert_true(po_values_write_table(scenario->values, setting.key, &csv, &error) == PO_OK);
    return csv;
}

/* A script that declares its deck from a sheet, and a file that may replace it. */
typedef struct {
    only_file script, sheet, replacement;
} deck_files;

static po_status read_deck_file(void *context, const char *path, const char **bytes, size_t *size,
                                po_error *error) {
    deck_files *files = context;
    only_file *file = g_str_equal(path, "game.lua")   ? &files->script
                      : g_str_equal(path, "deck.csv") ? &files->sheet
                                                      : &files->replacement;
    return read_only_file(file, path, bytes, size, error);
}

/* Each row's key must name a cell with that row's value. */
static void check_row_keys(const po_values *values) {
    for (int row = 0; row < MIN(po_length(values, "cards"), 50); row++) {
        const char *column = po_values_parameters(values)->columns[0].name, *text = NULL;
        g_autofree char *name = po_row_key(values, "cards", row);
        if (!name || strchr(column, '.')) continue;
        g_autofree char *key = g_strjoin(".", "cards", name, column, NULL);
        po_error error;
        if (po_values_find(values, key, NULL, &text, &error) != PO_OK) g_error("%s", error.message);
        g_assert_cmpstr(text, ==, po_text(po_row(values, "cards", row), column));
    }
}

/* As clean CSV, to free; NULL if it is refused. */
static char *rewrite_deck(deck_files files, int *rows) {
    const po_recipe recipe = {"game.lua", .settings = &(po_setting){"cards", "my.csv"},
                              .setting_count = files.replacement.bytes != NULL,
                              .files = &(po_file_source){read_deck_file, &files}};
    g_autoptr(po_scenario) scenario = NULL;
    po_error error = {""};
    char *csv = NULL;
    if (!accepted(po_catalog_build(&recipe, &scenario, &error), &error)) return NULL;
    check_row_keys(scenario->values);
    *rows = po_length(scenario->values, "cards");
    g_assert_true(po_values_write_table(scenario->values, "cards", &csv, &error) == PO_OK);
    return csv;
}

static const char *const deck_scripts[] = {
    "rows('cards', 'deck.csv') function play() end",
    "rows('cards', 'deck.csv', {copies = 'qty', columns = {cost = 'mixed', hit = 'real'}}) "
    "function play() end"};

static bool feed_deck(const char *script, only_file sheet) {
    deck_files files = {{script, strlen(script)}, sheet};
    int rows = 0, rows_again = 0;
    g_autofree char *clean = rewrite_deck(files, &rows);
    if (!clean) return false;
    files.replacement = (only_file){clean, strlen(clean)};
    g_autofree char *again = rewrite_deck(files, &rows_again);
    g_assert_nonnull(again);
    /* Once a row of totals is gone, the row above it may be taken for one. */
    if (rows_again != rows - 1) g_assert_cmpstr(again, ==, clean);
    return true;
}

/* The first byte picks the table. What is written from it must read back the same. */
static bool feed_table(const char *input, size_t size) {
    int number = (unsigned char)input[0] % (PO_COUNT(tables) + PO_COUNT(deck_scripts));
    if (number >= PO_COUNT(tables))
        return feed_deck(deck_scripts[number - PO_COUNT(tables)], (only_file){input + 1, size - 1});
    char *clean = size > 0 ? rewrite_table(number, (only_file){input + 1, size - 1}) : NULL;
    if (!clean) return false;
    char *again = rewrite_table(number, (only_file){clean, strlen(clean)});
    g_assert_cmpstr(again, ==, clean);
    free(again);
    free(clean);
    return true;
}

static void sow_tables(GPtrArray *seeds) {
    for (int number = 0; number < PO_COUNT(tables); number++) {
        char *csv = rewrite_table(number, (only_file){0});
        g_autofree char *text = g_strdup_printf("%c%s", '0' + number, csv);
        sow_text(seeds, text);
        sow_text(seeds, g_strdelimit(text, ",", ';'));
        free(csv);
    }
    sow_text(seeds, "6My deck,,\nCost,Name,Range\n2,Imp,12\"\n-,Imp,\"a\nb\"\n4,,\n6,Total,\n");
    sow_text(seeds, "6cost;hit;flies\n1;50%;yes\n1;0,25;no\n2;-;\n");
    sow_text(seeds, "7Qty\tName\tCost\tHit %\n3\t\"Big\" Jim\tX\t5%\n0\t#1\t2\t-\n1\t2\t0\t1\n");
}

const fuzz_target fuzz_tables = {"tables", feed_table, sow_tables, 1400};
