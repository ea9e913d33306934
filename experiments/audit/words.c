/* Findings in the designer's own words, with their pictures and commands. */
#include "experiments/audit/audit.h"

#include "engine/names.h"
#include "engine/values/deck.h"
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 30 };

const char *po_audit_text(const po_audit *audit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return po_keep_text(audit->record->texts, text);
}

const char *po_audit_capital(const po_audit *audit, const char *text) {
    return *text ? po_audit_text(audit, "%c%s", g_ascii_toupper(*text), text + 1) : text;
}

const char *po_audit_explain(const po_audit *audit, const char *name, const char *help) {
    g_autofree char *spaced = g_strdelimit(g_strdup(name), "_", ' ');
    return help && *help ? po_audit_text(audit, "%s (%s)", spaced, help)
                         : po_audit_text(audit, "%s", spaced);
}

const char *po_audit_say_setting(const po_audit *audit, const char *key, const char **help) {
    const po_parameter *parameter = NULL;
    po_error ignored;
    *help = NULL;
    if (po_values_find(audit->plain->values, key, &parameter, NULL, &ignored) != PO_OK) return key;
    const char *name = po_audit_explain(audit, parameter->name, NULL), *row = strchr(key, '.');
    const int length = row ? (int)strlen(row) - (int)strlen(parameter->name) - 2 : 0;
    if (parameter->help && *parameter->help) *help = parameter->help;
    if (length > 0) return po_audit_text(audit, "%.*s's %s", length, row + 1, name);
    /* "holes at the start" says all that "holes" does. */
    const bool spells_it_out = *help &&
                               g_str_has_prefix(*help, po_audit_text(audit, "%s ", name)) &&
                               strlen(*help) <= LONGEST_NAME;
    return spells_it_out ? g_steal_pointer(help) : name;
}

static const char *note_in(const po_values *values, const po_parameter *table, const char *name) {
    static const char *const headings[] = {"help", "note", "notes", "text", "description"};
    for (int row = 0; row < po_length(values, table->name); row++) {
        g_autofree char *key = po_row_key(values, table->name, row);
        if (!key || !po_same_name(key, name)) continue;
        for (const po_parameter *column = table->columns; column->name; column++)
            for (int i = 0; i < PO_COUNT(headings); i++)
                if (po_same_name(column->name, headings[i]))
                    return po_text(po_row(values, table->name, row), column->name);
    }
    return NULL;
}

const char *po_audit_note_on(const po_audit *audit, const char *name) {
    const po_scenario *plain = audit->plain;
    for (const po_parameter *rule = plain->game->parameters; rule && rule->name; rule++) {
        const char *note = rule->type == PO_TABLE ? note_in(plain->values, rule, name) : NULL;
        if (note && *note) return note;
    }
    for (int i = 0; i < plain->schema.thing_count; i++)
        if (po_same_name(plain->schema.things[i].thing.name, name))
            return plain->schema.things[i].thing.help;
    return NULL;
}

const char *po_audit_say_seat(const po_audit *audit, int seat) {
    const po_schema *schema = &audit->plain->schema;
    for (int i = 0; i < schema->role_count; i++)
        if (schema->roles[i].seats >> seat & 1)
            return po_audit_text(audit, "seat %d (%s)", seat + 1,
                                 po_audit_explain(audit, schema->roles[i].name, NULL));
    return po_audit_text(audit, "seat %d", seat + 1);
}

/* NULL if seats play for the win. */
static const char *payoff_of(const po_audit *audit) {
    const char *name = audit->plain->schema.payoff_name;
    return name ? po_audit_explain(audit, name, NULL) : NULL;
}

const char *po_audit_say_result(const po_audit *audit, po_estimate result) {
    const po_phrase number = po_say_estimate(result, po_audit_hints(audit));
    return payoff_of(audit)
               ? po_audit_text(audit, "averages %s in %s", number.text, payoff_of(audit))
               : po_audit_text(audit, "wins %s of games", number.text);
}

const char *po_audit_say_change(const po_audit *audit, po_estimate change) {
    const bool falls = change.mean < 0;
    const po_estimate size = falls ? po_negated(change) : change;
    if (payoff_of(audit))
        return po_audit_text(audit, "averages %s %s in %s", po_say_estimate(size, 0).text,
                             falls ? "less" : "more", payoff_of(audit));
    return po_audit_text(audit, "wins %s %s games in 100",
                         po_say_estimate(po_scaled(size, 100), 0).text, falls ? "fewer" : "more");
}

const char *po_audit_say_amount(const po_audit *audit, double amount) {
    const double shown = payoff_of(audit) ? amount : 100 * amount,
                 unit = shown > 0 ? pow(10, floor(log10(shown)) - 1) : 1,
                 rounded = round(shown / unit) * unit;
    const po_phrase number = po_say_real(rounded, 0);
    return payoff_of(audit) ? po_audit_text(audit, "%s in %s", number.text, payoff_of(audit))
                            : po_audit_text(audit, "%s %s in 100 games", number.text,
                                            g_str_equal(number.text, "1") ? "win" : "wins");
}

const char *po_audit_stake(const po_audit *audit) {
    if (payoff_of(audit)) return po_audit_text(audit, "average %s", payoff_of(audit));
    return po_seats_compete(&audit->plain->schema) ? "share of the wins" : "chance to win";
}

const char *po_audit_deeper(const po_audit *audit, const char *command,
                            const po_audit_player *player, const char *const *words) {
    const po_request *request = audit->context->request;
    g_autoptr(GString) line = g_string_new("playout");
    po_append_word(line, command);
    po_append_word(line, audit->context->setup->game);
    for (const char *const *flag = PO_WORDS("--set", "--payoff"); *flag; flag++)
        for (int i = 0; i < po_given(request, *flag + 2); i++) {
            po_append_word(line, *flag);
            po_append_word(line, po_given_item(request, *flag + 2, i));
        }
    if (player && audit->plain->schema.decision_count > 0) {
        po_append_word(line, "--agent");
        po_append_word(line, player->typed);
    }
    for (; words && *words; words++) po_append_word(line, *words);
    return po_audit_text(audit, "%s", line->str);
}

const char *po_audit_typed_number(const po_audit *audit, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return po_audit_text(audit, "%s", g_ascii_formatd(text, sizeof text, "%.3g", number));
}

const char *po_audit_figure(const po_audit *audit, po_record *from, const char *name,
                            const char *title) {
    po_figure *figure = po_record_take_figure(audit->record, from, name);
    if (figure && title) figure->title = po_audit_text(audit, "%s", title);
    return figure ? figure->name : NULL;
}

void po_audit_find(po_audit *audit, po_audit_finding found) {
    found.finding.headline = po_audit_capital(audit, found.finding.headline);
    found.finding.text = po_audit_capital(audit, found.finding.text);
    found.about = po_keep_text(audit->record->texts, found.about);
    if (found.alarm) found.finding.tone = PO_TONE_WARNING;
    g_array_append_val(audit->findings, found);
}
