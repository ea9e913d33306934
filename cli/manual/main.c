/* playout-manual man|completion FRAME OUTPUT. The build runs it; it is not installed. */
#include "cli/cli.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    g_autoptr(GError) error = NULL;
    g_autofree char *frame = NULL;
    if (g_file_get_contents(argv[2], &frame, NULL, &error)) {
        g_autofree char *commands =
            g_str_equal(argv[1], "man") ? man_page_commands() : completion_tables();
        g_autoptr(GString) text = g_string_new(frame);
        g_string_replace(text, "@VERSION@", PLAYOUT_VERSION, 0);
        g_string_replace(text, "# @COMMANDS@\n", commands, 1);
        if (g_file_set_contents(argv[3], text->str, -1, &error)) return 0;
    }
    (void)fprintf(stderr, "playout-manual: %s\n", error->message);
    return 1;
}
