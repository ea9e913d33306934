/* How much of an experiment native code has played, and what kept it from the rest. */
#ifndef SCRIPTING_COMPILE_USAGE_H
#define SCRIPTING_COMPILE_USAGE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The games of a script, or the decisions of an agent in a game in C. */
typedef struct {
    uint64_t compiled, interpreted;
    uint64_t handed_back; /* those that were interpreted although the code was there */
} po_unit_usage;

/* Any thread may use it. */
typedef struct {
    GMutex lock;
    po_unit_usage total;
    GHashTable *hand_backs; /* how many, by their place and cause */
    char *trouble;          /* the first, with the compiler or the cache */
    double began;
    bool has_told_trouble;
} po_usage_log;

void po_usage_log_init(po_usage_log *log);
void po_usage_log_release(po_usage_log *log);

void po_usage_log_add(po_usage_log *log, po_unit_usage usage);
void po_usage_log_hand_backs(po_usage_log *log, const char *cause, uint64_t count);
void po_usage_log_trouble(po_usage_log *log, const char *trouble);

/* See their namesakes in scripting/compile/compiling.h. */
double po_usage_log_share(po_usage_log *log);
char *po_usage_log_advice(po_usage_log *log, bool is_final);
GVariant *po_usage_log_take_news(po_usage_log *log);
void po_usage_log_add_news(po_usage_log *log, GVariant *news);

#endif
