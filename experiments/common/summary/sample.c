/* The sample of a run's first games, sized to be cheap beside the run, and kept in the journal. */
#include "experiments/common/summary/summary.h"

enum { FEWEST_GAMES = 256, MOST_GAMES = 1024, SCRIPT_SLOWNESS = 100 };
/* The run plays this many games for each one of the sample, which has no lanes and one thread. */
enum { GAMES_FOR_EACH = 2048, SLOW_GAMES_FOR_EACH = 16 };

static uint64_t sample_size(const po_summary *summary) {
    const uint64_t games = summary->task->games,
                   slowness = (uint64_t)summary->context->traits.slowness,
                   part = games / (slowness > 1 ? SLOW_GAMES_FOR_EACH : GAMES_FOR_EACH);
    if (slowness <= SCRIPT_SLOWNESS) return MIN(CLAMP(part, FEWEST_GAMES, MOST_GAMES), games);
    return CLAMP(part, 1, FEWEST_GAMES);
}

static bool goes_on(void *context, uint64_t games) {
    (void)games;
    const po_host *host = ((po_context *)context)->host;
    return !(host->stop && *host->stop);
}

const po_sample *po_summary_sample(const po_summary *summary) {
    po_context *context = summary->context;
    const uint64_t games = sample_size(summary);
    const size_t words = po_sample_words(&summary->scenario->schema);
    /* With its size, so that a stored sample of another layout is played anew. */
    g_autofree char *key = g_strdup_printf("sample %zu %" G_GUINT64_FORMAT " %s", words, games,
                                           summary->scenario->label);
    if (!po_context_peek(context, key) && !context->stopped) {
        g_autofree void *made = g_new0(uint64_t, words);
        po_error ignored;
        /* The run's own results stand without it. */
        if (po_sample_play(summary->scenario, context->seed, games, (po_watch){goes_on, context},
                           made, &ignored) == PO_OK)
            po_context_remember(context, key, made, words);
    }
    const GArray *known = po_context_peek(context, key);
    return known && known->len == words ? (const void *)known->data : NULL;
}
