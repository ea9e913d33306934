#ifndef BENCH_COMPARE_H
#define BENCH_COMPARE_H

#include "analysis/record.h"

/* From two files that `playout bench --json` wrote. */
po_status bench_compare(const char *old_path, const char *new_path, po_record **record,
                        po_error *error);

#endif
