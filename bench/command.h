#ifndef BENCH_COMMAND_H
#define BENCH_COMMAND_H

#include "experiments/command.h"

extern const po_command bench_command;

#endif
