/* The numbers that matter most, to the balance and to the length. */
#include "experiments/audit/audit.h"

#include "experiments/sensitivity/sensitivity.h"
#include <math.h>
#include <string.h>

extern const po_command po_sensitivity_command;

enum { CHANGES_EFFORT = 4, MOST_NAMED = 3, MOST_DRAWN = 10, LONGEST_ASIDE = 40 };

typedef struct {
    const char *name;     /* of its sheet and figure */
    const char *topic;    /* "the length" */
    const char *quantity; /* as --of takes it */
    const char *label;    /* "the number of rounds" */
    unsigned hints;
    const char *subject; /* whose result it is: "seat 1"; NULL for the length */
} question;

/* Adds a "vary" for each number and switch but the player count, and gives the changes they make.
 */
static int list_changes(const po_audit *audit, GPtrArray *words) {
    g_autoptr(po_design) design = NULL;
    po_error ignored;
    if (po_design_new(audit->context, &design, &ignored) != PO_OK ||
        po_changes_list(design, &ignored) != PO_OK)
        return 0;
    int changes = 0;
    PO_FOR_ITEMS (po_factor, factor, design->space->factors) {
        if (g_strcmp0(factor->key, audit->count_setting) == 0) continue;
        g_ptr_array_add(words, "vary");
        g_ptr_array_add(words, (void *)po_audit_text(audit, "%s", factor->key));
        changes += po_level_count(factor);
    }
    return changes;
}

static const char *say_value(const po_audit *audit, const json_t *value) {
    const char *text = json_string_value(value);
    if (g_str_equal(text, "true")) return "on";
    if (g_str_equal(text, "false")) return "off";
    return *text ? po_audit_explain(audit, text, NULL) : "unset";
}

static const char *say_change(const po_audit *audit, json_t *effect) {
    void *set = json_object_iter(json_object_get(effect, "set"));
    return po_audit_text(audit, "from %s to %s", say_value(audit, json_object_get(effect, "from")),
                         say_value(audit, json_object_iter_value(set)));
}

static const char *key_of(json_t *effect) {
    return json_object_iter_key(json_object_iter(json_object_get(effect, "set")));
}

static po_estimate size_of(const json_t *effect) {
    return po_read_estimate(json_object_get(effect, "difference"));
}

/* A step below nothing, as from no draws to -1, is seldom a rule that anyone would write. */
static bool is_sensible(json_t *effect) {
    const json_t *to = json_object_iter_value(json_object_iter(json_object_get(effect, "set")));
    return !g_str_equal(json_string_value(json_object_get(effect, "from")), "0") ||
           *json_string_value(to) != '-';
}

static const char *say_effect(po_audit *audit, question asked, json_t *effect) {
    const po_estimate size = size_of(effect);
    const char *outcome =
        asked.subject
            ? po_audit_text(audit, "%s %s", asked.subject, po_audit_say_change(audit, size))
            : po_audit_text(audit, "a game is %s %s %s",
                            po_say_estimate(size.mean < 0 ? po_negated(size) : size, 0).text,
                            po_audit_explain(audit, asked.quantity, NULL),
                            size.mean < 0 ? "shorter" : "longer");
    const char *help = NULL, *name = po_audit_say_setting(audit, key_of(effect), &help);
    if (help == audit->quoted_help) help = NULL; /* once is enough */
    audit->quoted_help = help;
    const bool is_aside = help && strlen(help) <= LONGEST_ASIDE;
    return po_audit_text(
        audit, "Change “%s”%s %s, and %s.%s", name,
        is_aside ? po_audit_text(audit, " (%s)", help) : "", say_change(audit, effect), outcome,
        help && !is_aside ? po_audit_text(audit, " The rules describe it as “%s”.", help) : "");
}

static void conclude(po_audit *audit, question asked, uint64_t games, const json_t *answer) {
    const json_t *effects = json_object_get(answer, "effects");
    const size_t skipped = json_array_size(json_object_get(answer, "skipped"));
    g_autoptr(GPtrArray) keys = g_ptr_array_new(), names = g_ptr_array_new();
    po_sheet *sheet =
        PO_SHEET(audit->record, asked.name, po_audit_text(audit, "What moves %s", asked.topic),
                 PO_SHEET_DATA, {"change", "Change", PO_CELL_TEXT},
                 {"effect", po_audit_text(audit, "Change in %s", asked.label), PO_CELL_ESTIMATE,
                  asked.hints | PO_HINT_SIGNED});
    po_answer_rows(audit->record, asked.name, sheet);
    json_t *largest = NULL;
    for (size_t i = 0; i < json_array_size(effects) && sheet->rows < MOST_DRAWN; i++) {
        json_t *effect = json_array_get(effects, i);
        if (!json_is_true(json_object_get(effect, "proved")) || !is_sensible(effect)) continue;
        const char *key = key_of(effect), *help = NULL,
                   *name = po_audit_say_setting(audit, key, &help);
        PO_SET(PO_PUT(sheet, po_audit_text(audit, "%s %s", name, say_change(audit, effect)),
                      size_of(effect)),
               "key", key);
        if (!largest) largest = effect;
        if (keys->len == MOST_NAMED ||
            g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
            continue;
        g_ptr_array_add(keys, (void *)key);
        g_ptr_array_add(names, (void *)po_audit_text(audit, "“%s”", name));
    }
    po_finding found = {
        .headline = po_audit_text(audit, "No number was shown to move %s.", asked.topic),
        .text = po_audit_text(audit,
                              "Changing one number at a time by a step gave %s, with %s each. More "
                              "games may show an effect.",
                              po_say_count((int64_t)json_array_size(effects), "variant").text,
                              po_say_count((int64_t)games, "game").text),
        .command =
            po_audit_deeper(audit, "sensitivity", audit->best, PO_WORDS("--of", asked.quantity))};
    if (largest) {
        g_autofree char *list = po_say_list(names, MOST_NAMED);
        found.headline = po_audit_text(audit, "What matters most to %s: %s.", asked.topic, list);
        found.text = say_effect(audit, asked, largest);
        found.figure = asked.name;
        PO_FIGURE(audit->record, PO_FIGURE_FOREST, asked.name, sheet->title, .sheet = sheet,
                  .x = "change", .y = "effect", .has_reference = true,
                  .reference_label = "no change");
    }
    if (skipped)
        found.text = po_audit_text(audit, "%s The rules could not be played with %s.", found.text,
                                   po_say_count((int64_t)skipped, "other change").text);
    PO_AUDIT_FIND(audit, found, .topic = largest ? PO_TOPIC_NUMBERS : PO_TOPIC_OPEN);
}

static po_status ask(po_audit *audit, question asked, po_error *error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, true);
    const int changes = list_changes(audit, words);
    if (changes == 0) return PO_OK;
    g_ptr_array_add(words, "of");
    g_ptr_array_add(words, (void *)asked.quantity);
    g_autoptr(po_setup) setup = po_audit_setup(audit, audit->best);
    g_autoptr(po_record) result = NULL;
    const uint64_t games = po_audit_games(audit, fmin((double)CHANGES_EFFORT / changes, 1));
    const po_status status =
        po_audit_consult(audit,
                         (po_consultation){&po_sensitivity_command, setup, games,
                                           audit->context->alpha, (const void *)words->pdata},
                         &result, error);
    if (result) conclude(audit, asked, games, result->answer);
    return status == PO_BAD_INPUT ? PO_OK : status; /* the game refuses every change */
}

po_status po_audit_numbers(po_audit *audit, po_error *error) {
    const po_schema *schema = &audit->plain->schema;
    const bool has_rivals = po_seats_compete(schema),
               is_shared = schema->layout.contest == PO_TOGETHER && !schema->payoff;
    const char *seat = po_audit_text(audit, "%s.%d", schema->payoff ? schema->payoff_name : "win",
                                     audit->favoured_seat + 1);
    /* Not "the balance": a seat's share also moves if there are fewer seats, or more draws. */
    const char *stake = has_rivals ? po_audit_text(audit, "seat %d's %s", audit->favoured_seat + 1,
                                                   po_audit_stake(audit))
                                   : po_audit_text(audit, "the %s", po_audit_stake(audit));
    if (po_has_payoff(schema))
        PO_TRY(ask(audit,
                   (question){"balance_effects", stake, is_shared ? "win" : seat, stake,
                              po_audit_hints(audit),
                              has_rivals ? po_audit_say_seat(audit, audit->favoured_seat)
                              : schema->layout.seats > 1 ? "the table"
                                                         : "the player"},
                   error));
    const int length = po_length_outcome(schema);
    if (length < 0 || audit->context->stopped) return PO_OK;
    const char *metric = schema->outcomes[length].name;
    return ask(audit,
               (question){"length_effects", "the length", metric,
                          po_audit_text(audit, "the number of %s", metric)},
               error);
}
