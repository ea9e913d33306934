#include "cli/commands.h"

#include "bench/command.h"

const po_command *command_at(int number) {
    int others = 0;
    while (po_command_at(others)) others++;
    return number == others ? &bench_command : po_command_at(number);
}

const po_command *find_command(const char *name, po_error *error) {
    return po_find_command_among(command_at, name, error);
}
