#ifndef BENCH_COMMAND_H
#define BENCH_COMMAND_H

#include "runner/command.h"

extern const po_command bench_command;

#endif
