/* Finds the changes after which some game fails, as with an overflow, so that the others can still
 * be measured. */
#include "experiments/sensitivity/sensitivity.h"

#include "runner/exact.h"
#include <string.h>

/* Its bytes are stored in the journal, so its layout must not change. */
typedef struct {
    uint64_t game;
    po_error error;
} failure;

static char *key_of(const po_variant *variant) {
    return g_strconcat("failure ", variant->scenario->label, NULL);
}

static void refuse(po_effect *effect, const failure *found) {
    const char *message = found->error.message;
    effect->variant->refusal =
        g_utf8_make_valid(message, (gssize)strnlen(message, sizeof found->error.message));
    effect->fails = true;
}

void po_failures_recall(po_effects *all, uint64_t games) {
    for (unsigned i = 0; i < all->effects->len; i++) {
        po_effect *effect = &g_array_index(all->effects, po_effect, i);
        if (effect->variant->refusal) continue;
        g_autofree char *key = key_of(effect->variant);
        const GArray *words = po_context_peek(all->design->context, key);
        if (!words || words->len * sizeof(uint64_t) != sizeof(failure)) continue;
        const failure *known = (const void *)words->data;
        if (known->game < games) refuse(effect, known);
    }
}

/* This test leaves no trace in the digest, since a resumed run skips it. */
static bool fails(po_context *context, po_task *task, uint64_t from, uint64_t to, po_error *error) {
    const uint64_t digest = context->digest;
    task->first = from;
    task->games = to - from;
    po_status status = po_context_answer(context, &task, 1, error);
    context->digest = digest;
    return status == PO_FAILED;
}

/* Which game fails soonest depends on the threads, so this narrows it down to the lowest index. */
static bool find_first(po_context *context, po_task *task, uint64_t games, failure *found) {
    po_error error;
    *found = (failure){0};
    if (!fails(context, task, 0, games, &error)) return false;
    if (!po_given(context->request, "exact")) {
        for (uint64_t end = games; end - found->game > 1;) {
            uint64_t middle = found->game + (end - found->game) / 2;
            *(fails(context, task, found->game, middle, &error) ? &end : &found->game) = middle;
        }
        if (!fails(context, task, found->game, found->game + 1, &error)) return false;
    }
    po_error_set(&found->error, "%s", error.message);
    return !context->stopped;
}

po_status po_failures_find(po_effects *all, uint64_t games, po_error *error) {
    po_context *context = all->design->context;
    if (context->shards > 1)
        return PO_FAIL(error,
                       "shards cannot leave out a change that fails, so choose the others "
                       "with --vary: %s",
                       error->message);
    if (fails(context, all->present->task, 0, games, error)) return PO_FAILED;
    bool explained = false;
    for (unsigned i = 0; i < all->effects->len && !context->stopped; i++) {
        po_effect *effect = &g_array_index(all->effects, po_effect, i);
        failure found;
        if (effect->variant->refusal || !find_first(context, effect->variant->task, games, &found))
            continue;
        uint64_t words[sizeof found / sizeof(uint64_t)];
        memcpy(words, &found, sizeof found);
        g_autofree char *key = key_of(effect->variant);
        po_context_remember(context, key, words, G_N_ELEMENTS(words));
        refuse(effect, &found);
        explained = true;
    }
    return explained || context->stopped ? PO_OK : PO_FAILED;
}
