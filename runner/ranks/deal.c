/* The first rank's side. A follower gets a new assignment as it hands one in, so fast hosts play
 * more. */
#include "runner/ranks/messages.h"

static const double QUICK_ASSIGNMENT_SECONDS = 0.05, SLOW_ASSIGNMENT_SECONDS = 0.2;

static int threads_of(const po_context *context, const po_follower *follower) {
    return po_given(context->request, "threads") ? context->threads : follower->usual_threads;
}

int po_ranks_other_threads(const po_context *context) {
    int threads = 0;
    for (int rank = 1; rank < po_ranks_count(context->host->ranks); rank++)
        threads += threads_of(context, &context->host->ranks->followers[rank]);
    return threads;
}

static void begin_slice(po_context *context, po_follower *follower) {
    if (follower->experiment != context->runner->number) {
        int threads = threads_of(context, follower);
        follower->experiment = context->runner->number;
        follower->inputs_sent = 0;
        follower->capacity = (po_capacity){threads};
        for (int i = 0; i < 2; i++)
            follower->capacity.grain[i] = context->runner->grain[i] * (uint64_t)threads;
    }
    follower->capacity.has_had_any = false;
}

static GVariant *pack_assignment(const po_context *context, po_follower *follower) {
    GVariantBuilder inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayay)"));
    for (; follower->inputs_sent < context->inputs->paths->len; follower->inputs_sent++) {
        const char *path = context->inputs->paths->pdata[follower->inputs_sent];
        const GString *content = g_hash_table_lookup(context->inputs->by_path, path);
        g_variant_builder_add(
            &inputs, "(^ay@ay)", path,
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, content->str, content->len, 1));
    }
    GVariantBuilder pieces = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(vtt)"));
    const GArray *entries = NULL;
    PO_FOR_ITEMS (po_piece, piece, follower->pieces) {
        const po_task *task = piece->span->task;
        g_variant_builder_add(&pieces, "(vtt)",
                              task->entries == entries ? g_variant_new("()") : po_task_pack(task),
                              piece->first, piece->count);
        entries = task->entries;
    }
    return g_variant_new(PO_ASSIGNMENT_TYPE, context->runner->number, context->runner->plays,
                         context->seed, follower->capacity.threads,
                         po_given(context->request, "isa") ? (int)context->isa : -1, &inputs,
                         &pieces);
}

static bool send_assignment(po_context *context, po_scheduler *scheduler, int rank) {
    po_follower *follower = &context->host->ranks->followers[rank];
    if (follower->is_busy) return false;
    po_scheduler_claim_assignment(scheduler, &follower->capacity, follower->pieces);
    if (follower->pieces->len == 0) return false;
    follower->is_busy = follower->capacity.has_had_any = true;
    po_ranks_send(context->host->ranks, rank, PO_ASSIGNMENT, pack_assignment(context, follower));
    return true;
}

static void learn_from(po_follower *follower, double seconds) {
    uint64_t games = 0, *grain = NULL;
    PO_FOR_ITEMS (po_piece, piece, follower->pieces) {
        games += piece->count * piece->span->task->entries->len;
        grain = &follower->capacity.grain[piece->span->one_lane];
    }
    if (grain && seconds > SLOW_ASSIGNMENT_SECONDS) *grain = MAX(MIN(*grain, games) / 2, 1);
    if (grain && seconds < QUICK_ASSIGNMENT_SECONDS) *grain = MAX(*grain, 2 * games);
}

static void take_counts(po_scheduler *scheduler, const po_follower *follower, GVariant *counts,
                        GVariant *blocks) {
    for (unsigned i = 0; i < follower->pieces->len; i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(counts, i);
        size_t count = 0;
        const void *words = g_variant_get_fixed_array(packed, &count, sizeof(uint64_t));
        po_scheduler_take_words(scheduler, g_array_index(follower->pieces, po_piece, i).span,
                                g_array_append_vals(g_array_new(false, false, sizeof(uint64_t)),
                                                    words, (unsigned)count));
    }
    for (size_t i = 0; i < g_variant_n_children(blocks); i++) {
        g_autoptr(GVariant) block = g_variant_get_child_value(blocks, i);
        po_scheduler_take_block(scheduler,
                                g_bytes_new(g_variant_get_data(block), g_variant_get_size(block)));
    }
}

static po_status take_result(po_scheduler *scheduler, po_follower *follower, GVariant *result,
                             po_error *error) {
    gboolean stop = false;
    int status = PO_OK;
    const char *message = NULL;
    double seconds = 0;
    g_autoptr(GVariant) counts = NULL, blocks = NULL;
    g_variant_get(result, "(bi^&ayd@aat@aay)", &stop, &status, &message, &seconds, &counts,
                  &blocks);
    follower->is_busy = false;
    if (stop) po_scheduler_halt(scheduler);
    if (follower->pieces->len == 0) return PO_OK;
    if (status == PO_OK) {
        take_counts(scheduler, follower, counts, blocks);
        learn_from(follower, seconds);
    } else {
        po_error_set(error, "%s", message);
    }
    g_array_set_size(follower->pieces, 0);
    return (po_status)status;
}

static po_status deal(po_context *context, po_scheduler *scheduler, po_error *error) {
    po_ranks *ranks = context->host->ranks;
    int awaited = 0, naps = 0;
    for (int rank = 1; rank < ranks->link.size; rank++) {
        begin_slice(context, &ranks->followers[rank]);
        send_assignment(context, scheduler, rank);
        awaited += ranks->followers[rank].is_busy;
    }
    while (awaited > 0 && !po_scheduler_has_failed(scheduler)) {
        if (context->host->abandon && *context->host->abandon) return PO_FAIL(error, "interrupted");
        po_envelope envelope;
        if (!ranks->link.peek(&envelope)) {
            po_nap(&naps);
            continue;
        }
        naps = 0;
        g_autoptr(GVariant) result = po_ranks_receive(ranks, &envelope);
        PO_TRY(take_result(scheduler, &ranks->followers[envelope.from], result, error));
        awaited -= !send_assignment(context, scheduler, envelope.from);
    }
    return PO_OK;
}

po_status po_ranks_deal(po_context *context, po_scheduler *scheduler, po_error *error) {
    po_ranks *ranks = context->host->ranks;
    if (context->runner->number == 0) context->runner->number = ++ranks->experiments;
    po_status status = deal(context, scheduler, error);
    for (int rank = 1; rank < ranks->link.size; rank++) {
        if (ranks->followers[rank].pieces->len > 0) po_ranks_send(ranks, rank, PO_CANCEL, NULL);
        g_array_set_size(ranks->followers[rank].pieces, 0);
    }
    return status;
}
