/* The game's numbers and cards, for a person to look up. Every seat may know them. */
#include "cli/play/play.h"

#include <string.h>

/* Whether it did. */
static bool print_if_wanted(const char *line, const char *part) {
    g_autofree char *whole = g_utf8_casefold(line, -1), *wanted = g_utf8_casefold(part, -1);
    if (strstr(whole, wanted)) play_print("  %s", line);
    return strstr(whole, wanted);
}

static bool print_table(const po_values *values, const char *table, const char *part) {
    bool has_printed = false;
    for (int number = 0; number < po_length(values, table); number++) {
        const po_values *row = po_row(values, table, number);
        const po_parameter *column = po_values_parameters(row);
        g_autoptr(GString) line = g_string_new(NULL);
        g_string_printf(line, "%s, %s:", table, po_text(row, column->name));
        for (const char *joint = " "; (++column)->name;) {
            if (!po_is_set(row, column->name) || !*po_text(row, column->name)) continue;
            g_string_append_printf(line, "%s%s %s", joint, column->name,
                                   po_text(row, column->name));
            joint = ", ";
        }
        has_printed |= print_if_wanted(line->str, part);
    }
    return has_printed;
}

void play_print_rules(const po_scenario *scenario, const char *part) {
    const po_values *values = scenario->values;
    bool has_printed = false;
    for (const po_parameter *rule = po_values_parameters(values); rule && rule->name; rule++) {
        if (rule->type == PO_TABLE) has_printed |= print_table(values, rule->name, part);
        if (rule->type == PO_TABLE || !po_is_set(values, rule->name)) continue;
        const bool has_help = rule->help && *rule->help;
        g_autofree char *line =
            g_strdup_printf("%s: %s%s%s%s", rule->name, po_text(values, rule->name),
                            has_help ? "  (" : "", has_help ? rule->help : "", has_help ? ")" : "");
        has_printed |= print_if_wanted(line, part);
    }
    if (has_printed) return;
    if (*part)
        play_print("No parameter or row of a table contains '%s'.", part);
    else
        play_print("The game has no parameters or tables.");
}
