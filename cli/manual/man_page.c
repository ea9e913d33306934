#include "cli/cli.h"

/* One line of roff: the request, if any, and the text with nothing that roff would act on. */
static void append_line(GString *page, const char *request, const char *text) {
    static const char *const escapes[128] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['"'] = "\\(dq", ['\n'] = "\n\\&"};
    g_string_append_printf(page, "%s\\&", request);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        const char *escape = letter < 128 ? escapes[letter] : NULL;
        if (escape)
            g_string_append(page, escape);
        else
            g_string_append_printf(page, letter < 128 ? "%c" : "\\[u%04X]", letter);
    }
    g_string_append_c(page, '\n');
}

static void append_option(GString *page, const po_option *option) {
    g_autofree char *label = option_label(option);
    append_line(page, ".TP\n.B ", label);
    append_line(page, "", option->help);
}

static bool is_shared_flag(const po_option *option) {
    return option->group && !option->bare;
}

static void append_command(GString *page, const po_command *command) {
    g_autofree char *usage = po_command_usage(command), *about = command_about(command);
    g_autoptr(GString) shared = g_string_new(NULL);
    append_line(page, ".SS ", usage);
    append_line(page, "", about);
    PO_FOR_OPTIONS (option, command) {
        if (is_shared_flag(option))
            g_string_append_printf(shared, "%s--%s", shared->len ? ", " : "", option->name);
        else
            append_option(page, option);
    }
    if (shared->len) append_line(page, ".PP\nShared options:\n", shared->str);
    append_line(page, ".PP\n.EX\n", command->examples);
    g_string_append(page, ".EE\n");
}

char *man_page_commands(void) {
    GString *page = g_string_new(".SH COMMANDS\n");
    for (int number = 0; program_commands()[number]; number++)
        append_command(page, program_commands()[number]);
    g_string_append(page, ".SH SHARED OPTIONS\n");
    for (const po_option *option = po_shared_options; option->name; option++)
        if (is_shared_flag(option)) append_option(page, option);
    return g_string_free(page, false);
}
