#include "cli/cli.h"

#include <string.h>

enum { WIDTH = 100, OPTION_COLUMN = 28, COMMAND_COLUMN = 15 };

/* Writes the label, and the text beside it from column `indent`. */
static void append_wrapped(GString *help, const char *label, int indent, const char *text) {
    long column = g_utf8_strlen(label, -1);
    g_string_append(help, label);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (int i = 0; words[i]; i++) {
        long length = g_utf8_strlen(words[i], -1);
        if (i == 0 ? column > 0 && column + 2 > indent : column + 1 + length > WIDTH) {
            g_string_append_c(help, '\n');
            column = 0;
        }
        long gap = column < indent ? indent - column : column > 0;
        g_string_append_printf(help, "%*s%s", (int)gap, "", words[i]);
        column += gap + length;
    }
    g_string_append_c(help, '\n');
}

char *general_help(void) {
    GString *help =
        g_string_new("playout: a Monte Carlo strategy simulator and analyzer for tabletop games\n\n"
                     "Usage: playout COMMAND [ARGUMENTS] [OPTIONS]\n\nCommands:\n");
    for (int number = 0; program_commands()[number]; number++) {
        g_autofree char *label = g_strconcat("  ", program_commands()[number]->name, NULL);
        append_wrapped(help, label, COMMAND_COLUMN, program_commands()[number]->summary);
    }
    g_string_append(
        help, "\nExamples:\n"
              "  playout run dragonslayer --report dragonslayer.html\n"
              "  playout new game mygame\n"
              "  playout play mygame.lua --seat 1\n"
              "  playout audit mygame.lua --report mygame.html\n\n"
              "'playout COMMAND --help' gives a command's options and examples; 'playout "
              "--version' the version.\n"
              "Exit status: 0 done, 1 failed, 2 bad input, 3 undecided check, 130 interrupted.\n");
    return g_string_free(help, false);
}

char *command_about(const po_command *command) {
    return g_strdup_printf("%c%s.%s%s", g_ascii_toupper(command->summary[0]), command->summary + 1,
                           command->details ? " " : "", command->details ? command->details : "");
}

char *option_label(const po_option *option) {
    if (option->bare) return g_strdup(option->value);
    return g_strconcat("--", option->name, option->value ? " " : "", option->value, NULL);
}

char *command_help(const po_command *command) {
    g_autofree char *usage = po_command_usage(command);
    GString *help = g_string_new(NULL);
    g_string_printf(help, "Usage: %s\n\n", usage);
    g_autofree char *about = command_about(command);
    append_wrapped(help, "", 0, about);
    g_string_append_c(help, '\n');
    PO_FOR_OPTIONS (option, command) {
        g_autofree char *name = option_label(option), *label = g_strconcat("  ", name, NULL);
        append_wrapped(help, label, OPTION_COLUMN, option->help);
    }
    g_string_append(help, "\nExamples:\n");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    for (int i = 0; examples[i]; i++) g_string_append_printf(help, "  %s\n", examples[i]);
    return g_string_free(help, false);
}
