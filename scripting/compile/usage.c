#include "scripting/compile/usage.h"

#include "engine/play/scheduler.h"

static const double LONG_RUN_SECONDS = 1, MANY_HANDED_BACK = 0.05;

void po_usage_log_init(po_usage_log *log) {
    *log =
        (po_usage_log){.hand_backs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .began = po_seconds()};
    g_mutex_init(&log->lock);
}

void po_usage_log_release(po_usage_log *log) {
    g_mutex_clear(&log->lock);
    g_hash_table_unref(log->hand_backs);
    g_free(log->trouble);
}

void po_usage_log_add(po_usage_log *log, po_unit_usage usage) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    log->total.compiled += usage.compiled;
    log->total.interpreted += usage.interpreted;
    log->total.handed_back += usage.handed_back;
}

void po_usage_log_hand_backs(po_usage_log *log, const char *cause, uint64_t count) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    count += GPOINTER_TO_SIZE(g_hash_table_lookup(log->hand_backs, cause));
    g_hash_table_insert(log->hand_backs, g_strdup(cause), GSIZE_TO_POINTER(count));
}

void po_usage_log_trouble(po_usage_log *log, const char *trouble) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    if (!log->trouble) log->trouble = g_strdup(trouble);
}

static double share_of(uint64_t part, uint64_t rest) {
    return part ? (double)part / (double)(part + rest) : 0;
}

double po_usage_log_share(po_usage_log *log) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    return share_of(log->total.compiled, log->total.interpreted);
}

static const char *commonest_cause(const po_usage_log *log) {
    const char *commonest = NULL;
    size_t most = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, log->hand_backs);
    for (void *cause = NULL, *count = NULL; g_hash_table_iter_next(&each, &cause, &count);)
        if (GPOINTER_TO_SIZE(count) > most) {
            most = GPOINTER_TO_SIZE(count);
            commonest = cause;
        }
    return commonest;
}

char *po_usage_log_advice(po_usage_log *log, bool is_final) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    const double share = share_of(log->total.handed_back, log->total.compiled);
    const char *cause = is_final && share > MANY_HANDED_BACK ? commonest_cause(log) : NULL;
    if (cause) {
        char *advice = g_strdup_printf(
            "%.0f%% of the play was handed back to the interpreter, which is slower; mostly at %s",
            100 * share, cause);
        g_hash_table_remove_all(log->hand_backs);
        return advice;
    }
    if (!log->trouble || log->has_told_trouble || po_seconds() < log->began + LONG_RUN_SECONDS)
        return NULL;
    log->has_told_trouble = true;
    return g_strdup(log->trouble);
}

GVariant *po_usage_log_take_news(po_usage_log *log) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&log->lock);
    GVariantBuilder causes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayt)"));
    GHashTableIter each;
    g_hash_table_iter_init(&each, log->hand_backs);
    for (void *cause = NULL, *count = NULL; g_hash_table_iter_next(&each, &cause, &count);)
        g_variant_builder_add(&causes, "(^ayt)", cause, (guint64)GPOINTER_TO_SIZE(count));
    g_hash_table_remove_all(log->hand_backs);
    const po_unit_usage usage = log->total;
    log->total = (po_unit_usage){0};
    return g_variant_new("(ttt^aya(ayt))", usage.compiled, usage.interpreted, usage.handed_back,
                         log->trouble ? log->trouble : "", &causes);
}

void po_usage_log_add_news(po_usage_log *log, GVariant *news) {
    po_unit_usage usage = {0};
    const char *text = NULL;
    g_autoptr(GVariantIter) causes = NULL;
    g_variant_get(news, "(ttt^&aya(ayt))", &usage.compiled, &usage.interpreted, &usage.handed_back,
                  &text, &causes);
    po_usage_log_add(log, usage);
    if (*text) po_usage_log_trouble(log, text);
    for (guint64 count = 0; g_variant_iter_next(causes, "(^&ayt)", &text, &count);)
        po_usage_log_hand_backs(log, text, count);
}
