#include "experiments/common/moves/moves.h"

typedef struct {
    po_context *context;
    uint64_t games;
} counting;

static bool show_counting(void *data, uint64_t games) {
    const counting *own = data;
    return po_context_progress(own->context, "games", (double)games, (double)own->games);
}

po_status po_count_moves(po_context *context, const po_scenario *scenario, unsigned seats,
                         uint64_t games, po_usage **counted, po_error *error) {
    g_autofree char *key =
        g_strdup_printf("usage %" G_GUINT64_FORMAT " %u %s", games, seats, scenario->label);
    if (!po_context_recall(context, key) && !context->stopped) {
        g_autoptr(po_usage) usage = po_usage_new();
        const po_watch watch = {show_counting, &(counting){context, games}};
        const po_status status =
            po_usage_play(scenario, context->seed, games, seats, watch, usage, error);
        if (context->stopped) return PO_OK;
        if (status != PO_OK) { /* a task says how to replay the game that failed */
            g_autoptr(po_task) task = po_task_new(context, 0, usage->decisions->len + 1);
            PO_TRY(po_task_survey(task, scenario, error));
            PO_TRY(po_context_play(context, &task, 1, error));
            return status;
        }
        g_autoptr(GArray) words = po_usage_write(usage);
        po_context_remember(context, key, (const void *)words->data, words->len);
    }
    const GArray *words = po_context_peek(context, key);
    if (words) *counted = po_usage_read(words);
    return PO_OK;
}
