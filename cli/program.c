#include "cli/cli.h"

extern const po_command play_command, bench_command;

/* Those that the library lacks, since they need the terminal or the program's own folder. */
static const po_command *const own[] = {&play_command, &bench_command};

const po_command *const *program_commands(void) {
    static GPtrArray *all;
    if (!all) {
        all = g_ptr_array_new();
        for (int i = 0; po_commands[i]; i++) g_ptr_array_add(all, (void *)po_commands[i]);
        for (int i = 0; i < PO_COUNT(own); i++) g_ptr_array_add(all, (void *)own[i]);
        g_ptr_array_add(all, NULL);
    }
    return (const po_command *const *)all->pdata;
}
