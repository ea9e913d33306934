/* Shell functions that only set variables, in the syntax that bash and zsh share. */
#include "catalog/catalog.h"
#include "cli/cli.h"
#include <string.h>

/* What to offer for its value: none, text, file, game, agent, parameter, or the choices as a|b. */
static const char *kind_of(const po_option *option) {
    const char *value = option->value;
    if (option->kind == PO_TAKES_NOTHING) return "none";
    if (strstr(value, "GAME")) return "game";
    if (strstr(value, "AGENT")) return "agent";
    if (g_str_has_prefix(value, "KEY=")) return "parameter";
    if (option->kind == PO_TAKES_PATH) return "file";
    return strchr(value, '|') && g_ascii_islower(*value) ? value : "text";
}

static void append_quoted(GString *script, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append_printf(script, " %s", quoted);
}

static void append_command(GString *script, const po_command *command) {
    const char *rest = "text";
    g_string_append_printf(script, "    %s)\n        arguments=(", command->name);
    PO_FOR_OPTIONS (option, command) {
        if (option->bare && option->repeats)
            rest = kind_of(option);
        else if (option->bare)
            append_quoted(script, kind_of(option));
    }
    g_string_append_printf(script, " )\n        rest='%s'\n        flags=(\n", rest);
    PO_FOR_OPTIONS (option, command) {
        if (option->bare) continue;
        g_string_append_printf(script, "            --%s", option->name);
        append_quoted(script, kind_of(option));
        append_quoted(script, option->help);
        g_string_append_c(script, '\n');
    }
    g_string_append(script, "            --help none 'the options and examples'\n        ) ;;\n");
}

static void append_game(GString *script, const po_game *game) {
    g_string_append_printf(script, "    %s)\n        keys=(", game->name);
    for (const po_parameter *key = game->parameters; key && key->name; key++)
        append_quoted(script, key->name);
    g_string_append(script, " )\n        agents=(");
    po_scenario *scenario = NULL;
    po_error error;
    po_catalog_build(&(po_recipe){.game = game->name}, &scenario, &error);
    for (int number = 0; scenario && po_catalog_agent(scenario, number); number++)
        append_quoted(script, po_catalog_agent(scenario, number)->name);
    po_scenario_free(scenario);
    g_string_append(script, " ) ;;\n");
}

char *completion_tables(void) {
    GString *script = g_string_new("_playout_program() {\n    games=(");
    for (int number = 0; po_catalog_game(number); number++)
        append_quoted(script, po_catalog_game(number)->name);
    g_string_append(script, " )\n    verbs=(\n");
    for (int number = 0; program_commands()[number]; number++) {
        g_string_append_printf(script, "        %s", program_commands()[number]->name);
        append_quoted(script, program_commands()[number]->summary);
        g_string_append_c(script, '\n');
    }
    g_string_append(script, "    )\n}\n\n_playout_command() {\n    case $1 in\n");
    for (int number = 0; program_commands()[number]; number++)
        append_command(script, program_commands()[number]);
    g_string_append(script, "    esac\n}\n\n_playout_game() {\n    case $1 in\n");
    for (int number = 0; po_catalog_game(number); number++)
        append_game(script, po_catalog_game(number));
    return g_string_free(g_string_append(script, "    esac\n}\n"), false);
}
