/* The first rank's side. A follower gets a new assignment as it hands one in, so fast hosts play
 * more. */
#include "runner/ranks/messages.h"
#include "scripting/compile/compiling.h"

static const double QUICK_ASSIGNMENT_SECONDS = 0.05, SLOW_ASSIGNMENT_SECONDS = 0.2;

static int threads_of(const po_follower *follower, const po_request *request) {
    return (int)po_given_count(request, "threads", (uint64_t)follower->usual_threads);
}

int po_ranks_other_threads(const po_ranks *ranks, const po_request *request) {
    int threads = 0;
    for (int rank = 1; rank < po_ranks_count(ranks); rank++)
        threads += threads_of(&ranks->followers[rank], request);
    return threads;
}

static void begin_slice(const po_dealer *dealer, po_follower *follower) {
    if (follower->experiment != dealer->experiment) {
        follower->experiment = dealer->experiment;
        follower->inputs_sent = 0;
        follower->capacity =
            (po_capacity){threads_of(follower, dealer->request), *dealer->workers->scheduler.grain};
        for (int i = 0; i < 2; i++)
            follower->capacity.grain.games[i] *= (uint64_t)follower->capacity.threads;
    }
    follower->capacity.has_had_any = false;
}

static GVariant *pack_assignment(const po_dealer *dealer, po_follower *follower) {
    GVariantBuilder inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayay)"));
    for (; follower->inputs_sent < dealer->inputs->paths->len; follower->inputs_sent++) {
        const char *path = dealer->inputs->paths->pdata[follower->inputs_sent];
        const GString *content = g_hash_table_lookup(dealer->inputs->by_path, path);
        g_variant_builder_add(
            &inputs, "(^ay@ay)", path,
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, content->str, content->len, 1));
    }
    GVariantBuilder pieces = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(vtt)"));
    const GArray *entries = NULL;
    PO_FOR_ITEMS (po_piece, piece, follower->pieces) {
        const po_task *task = ((const po_task_span *)piece->span)->task;
        g_variant_builder_add(&pieces, "(vtt)",
                              task->entries == entries ? g_variant_new("()") : po_task_pack(task),
                              piece->first, piece->count);
        entries = task->entries;
    }
    return g_variant_new(PO_ASSIGNMENT_TYPE, dealer->experiment, dealer->play,
                         dealer->workers->settings.seed, follower->capacity.threads,
                         po_given(dealer->request, "isa") ? (int)dealer->workers->settings.isa : -1,
                         po_compiler_mode(dealer->inputs->compiler), dealer->inputs->default_agent,
                         &inputs, &pieces);
}

static bool send_assignment(const po_dealer *dealer, int rank) {
    po_follower *follower = &dealer->ranks->followers[rank];
    if (follower->is_busy) return false;
    po_scheduler *scheduler = &dealer->workers->scheduler;
    g_array_set_size(follower->pieces, scheduler->span_count);
    g_array_set_size(follower->pieces, po_scheduler_assign(scheduler, &follower->capacity,
                                                           (void *)follower->pieces->data));
    if (follower->pieces->len == 0) return false;
    follower->is_busy = follower->capacity.has_had_any = true;
    po_ranks_send(dealer->ranks, rank, PO_ASSIGNMENT, pack_assignment(dealer, follower));
    return true;
}

static void adjust_grain(po_follower *follower, double seconds) {
    uint64_t games = 0, *grain = NULL;
    PO_FOR_ITEMS (po_piece, piece, follower->pieces) {
        games += piece->count * piece->span->scenarios;
        grain = &follower->capacity.grain.games[piece->span->one_lane];
    }
    if (grain && seconds > SLOW_ASSIGNMENT_SECONDS) *grain = MAX(MIN(*grain, games) / 2, 1);
    if (grain && seconds < QUICK_ASSIGNMENT_SECONDS) *grain = MAX(*grain, 2 * games);
}

static void take_counts(po_workers *workers, const po_follower *follower, GVariant *counts,
                        GVariant *blocks) {
    for (unsigned i = 0; i < follower->pieces->len; i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(counts, i);
        size_t count = 0;
        const void *words = g_variant_get_fixed_array(packed, &count, sizeof(uint64_t));
        po_workers_add_counts(workers, g_array_index(follower->pieces, po_piece, i).span,
                              g_array_append_vals(g_array_new(false, false, sizeof(uint64_t)),
                                                  words, (unsigned)count));
    }
    for (size_t i = 0; i < g_variant_n_children(blocks); i++) {
        g_autoptr(GVariant) block = g_variant_get_child_value(blocks, i);
        po_workers_add_block(workers,
                             g_bytes_new(g_variant_get_data(block), g_variant_get_size(block)));
    }
}

static po_status take_result(const po_dealer *dealer, po_follower *follower, GVariant *result,
                             po_error *error) {
    po_workers *workers = dealer->workers;
    gboolean stop = false;
    int status = PO_OK;
    const char *message = NULL;
    double seconds = 0;
    g_autoptr(GVariant) counts = NULL, blocks = NULL, news = NULL;
    g_variant_get(result, "(bi^&ayd@aat@aayv)", &stop, &status, &message, &seconds, &counts,
                  &blocks, &news);
    po_compiler_add_news(dealer->inputs->compiler, news);
    follower->is_busy = false;
    if (stop) workers->scheduler.halted = true;
    if (follower->pieces->len == 0) return PO_OK;
    if (status == PO_OK) {
        take_counts(workers, follower, counts, blocks);
        adjust_grain(follower, seconds);
    } else {
        po_error_set(error, "%s", message);
    }
    g_array_set_size(follower->pieces, 0);
    return (po_status)status;
}

static po_status deal(const po_dealer *dealer, po_error *error) {
    po_ranks *ranks = dealer->ranks;
    int awaited = 0, naps = 0;
    for (int rank = 1; rank < ranks->link.size; rank++) {
        begin_slice(dealer, &ranks->followers[rank]);
        send_assignment(dealer, rank);
        awaited += ranks->followers[rank].is_busy;
    }
    while (awaited > 0 && dealer->workers->scheduler.status == PO_OK) {
        const atomic_bool *abandon = dealer->workers->settings.abandon;
        if (abandon && *abandon) return PO_FAIL(error, "interrupted");
        po_envelope envelope;
        if (!ranks->link.peek(&envelope)) {
            po_nap(&naps);
            continue;
        }
        naps = 0;
        g_autoptr(GVariant) result = po_ranks_receive(ranks, &envelope);
        PO_TRY(take_result(dealer, &ranks->followers[envelope.from], result, error));
        awaited -= !send_assignment(dealer, envelope.from);
    }
    return PO_OK;
}

/* Keeps the followers busy for one slice. After a failure, it cancels what they still have. */
static po_status deal_slice(void *data, po_error *error) {
    const po_dealer *dealer = data;
    po_ranks *ranks = dealer->ranks;
    po_status status = deal(dealer, error);
    for (int rank = 1; rank < ranks->link.size; rank++) {
        if (ranks->followers[rank].pieces->len > 0) po_ranks_send(ranks, rank, PO_CANCEL, NULL);
        g_array_set_size(ranks->followers[rank].pieces, 0);
    }
    return status;
}

void po_dealer_attach(po_dealer *dealer, po_workers *workers) {
    if (!dealer->ranks) return;
    if (dealer->experiment == 0) dealer->experiment = ++dealer->ranks->experiments;
    dealer->play++;
    dealer->workers = workers;
    workers->scheduler.deal = deal_slice;
    workers->scheduler.dealer = dealer;
    workers->scheduler.remote_threads = po_ranks_other_threads(dealer->ranks, dealer->request);
}
