/* The benchmark's record, which grows by one measured at a time. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/case.h"

po_record *bench_report_begin(const bench_plan *plan);
void bench_report_case(po_record *record, const bench_case *measured);
void bench_report_skipped(po_record *record, const char *what, const char *reason);
void bench_report_end(po_record *record);

#endif
