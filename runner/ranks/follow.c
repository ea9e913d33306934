/* A follower's side. It builds scenarios from their labels, and plays on its own threads. */
#include "runner/ranks/messages.h"
#include "scripting/compile/compiling.h"
#include <math.h>

enum { LISTEN_MICROSECONDS = 10000 };

typedef struct {
    po_ranks *ranks;
    po_worker_settings settings;
    int threads;
    po_grain grain;
    po_inputs *inputs;
    atomic_bool cancelled;
    uint64_t experiment, play;
    /* By label, of this play and of the last, so that a game is not solved twice. */
    GHashTable *scenarios, *earlier_scenarios;
    GAsyncQueue *assignment_is_over;
} follower;

static GHashTable *scenarios_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)po_scenario_free);
}

static void forget_experiment(follower *f) {
    g_hash_table_remove_all(f->scenarios);
    g_hash_table_remove_all(f->earlier_scenarios);
    po_inputs_free(f->inputs);
}

static void begin_play(follower *f, uint64_t experiment, uint64_t play, po_compile_mode mode) {
    if (experiment != f->experiment) {
        forget_experiment(f);
        f->inputs = po_inputs_new(NULL);
        f->inputs->disk_allowed = false;
        f->inputs->compiler = po_compiler_new(mode);
        f->grain = PO_FIRST_GRAIN;
    } else if (play != f->play) {
        g_hash_table_unref(f->earlier_scenarios);
        f->earlier_scenarios = f->scenarios;
        f->scenarios = scenarios_new();
    }
    f->experiment = experiment;
    f->play = play;
}

static bool is_still_wanted(void *data, uint64_t positions) {
    (void)positions;
    return !((follower *)data)->cancelled;
}

static po_status build(follower *f, const char *label, po_scenario **scenario, po_error *error) {
    int count = 0;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(label, &count, &words, NULL)) return PO_FAIL(error, "it is unreadable");
    g_autoptr(po_request) request = po_request_new(&po_setup_options);
    g_autoptr(po_setup) setup = NULL;
    PO_TRY(po_request_add(request, "game", words[0], error));
    PO_TRY(po_request_add_words(request, count - 1, (const char *const *)words + 1, error));
    PO_TRY(po_setup_read(request, f->inputs, &setup, error));
    setup->watch = (po_watch){is_still_wanted, f};
    g_autoptr(po_scenario) made = NULL;
    PO_TRY(po_setup_build(setup, &made, error));
    if (!g_str_equal(made->label, label)) return PO_FAIL(error, "it became %s", made->label);
    *scenario = g_steal_pointer(&made);
    return PO_OK;
}

static po_status find_scenario(void *data, const char *label, const po_scenario **scenario,
                               po_error *error) {
    follower *f = data;
    *scenario = g_hash_table_lookup(f->scenarios, label);
    if (*scenario) return PO_OK;
    po_scenario *found = NULL;
    if (!g_hash_table_steal_extended(f->earlier_scenarios, label, NULL, (void **)&found) &&
        build(f, label, &found, error) != PO_OK)
        return PO_FAIL(error, "rank %d cannot set up %s: %s", f->ranks->link.rank, label,
                       error->message);
    g_hash_table_insert(f->scenarios, found->label, found);
    *scenario = found;
    return PO_OK;
}

/* Takes in the settings and inputs, and returns the pieces. */
static GVariant *read_assignment(follower *f, GVariant *assignment) {
    guint64 experiment = 0, play = 0;
    int isa = 0, mode = 0;
    const char *default_agent = NULL;
    g_autoptr(GVariantIter) inputs = NULL;
    GVariant *pieces = NULL, *content = NULL;
    g_variant_get(assignment, "(tttiiim&sa(ayay)@*)", &experiment, &play, &f->settings.seed,
                  &f->threads, &isa, &mode, &default_agent, &inputs, &pieces);
    f->settings.isa = isa >= 0 && po_isa_available((po_isa)isa) ? (po_isa)isa : po_isa_best();
    begin_play(f, experiment, play, (po_compile_mode)mode);
    f->inputs->default_agent = g_intern_string(default_agent);
    for (const char *path = NULL; g_variant_iter_next(inputs, "(^&ay@ay)", &path, &content);) {
        po_inputs_add(f->inputs, path, g_variant_get_data(content), g_variant_get_size(content));
        g_variant_unref(content);
    }
    return pieces;
}

typedef struct {
    double seconds;
    GVariantBuilder counts, rows;
} assignment_result;

static po_status play_spans(follower *f, GArray *spans, assignment_result *result,
                            po_error *error) {
    double began = po_seconds();
    g_autoptr(po_workers) workers = po_workers_new(f->settings, f->threads, spans);
    workers->scheduler.stop = &f->cancelled;
    workers->scheduler.grain = &f->grain;
    PO_TRY(po_scheduler_run(&workers->scheduler, INFINITY, error));
    if (f->cancelled) return PO_FAIL(error, "cancelled");
    PO_TRY(po_workers_gather(workers, error));
    g_autoptr(GPtrArray) blocks = po_workers_take_blocks(workers);
    for (unsigned i = 0; i < blocks->len; i++)
        g_variant_builder_add_value(
            &result->rows,
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, blocks->pdata[i], true));
    PO_FOR_ITEMS (po_task_span, span, spans) {
        g_autoptr(GArray) words = po_counts_write(span->task, span->counts);
        g_variant_builder_add_value(&result->counts,
                                    g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, words->data,
                                                              words->len, sizeof(uint64_t)));
    }
    result->seconds = po_seconds() - began;
    return PO_OK;
}

static po_status play_assignment(follower *f, GVariant *assignment, assignment_result *result,
                                 po_error *error) {
    g_autoptr(GVariant) pieces = read_assignment(f, assignment);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_free);
    g_autoptr(GArray) spans = po_task_spans_new();
    po_task *task = NULL;
    for (size_t i = 0; i < g_variant_n_children(pieces); i++) {
        g_autoptr(GVariant) packed = NULL;
        guint64 first = 0, count = 0;
        g_variant_get_child(pieces, i, "(vtt)", &packed, &first, &count);
        if (!task || !g_variant_is_of_type(packed, G_VARIANT_TYPE_UNIT)) {
            g_ptr_array_add(tasks, task = po_task_create(NULL, first, count));
            PO_TRY(po_task_unpack(task, packed, find_scenario, f, error));
        }
        po_task_spans_add(spans, task, f->settings.isa, 0, (po_range){first, first + count});
    }
    return play_spans(f, spans, result, error);
}

/* Any message in the middle of an assignment means that it is no longer wanted. */
static void *listen_meanwhile(void *data) {
    follower *f = data;
    po_envelope envelope;
    while (!g_async_queue_timeout_pop(f->assignment_is_over, LISTEN_MICROSECONDS))
        if (f->ranks->link.peek(&envelope)) f->cancelled = true;
    return NULL;
}

static void answer(follower *f, GVariant *assignment, const atomic_bool *stop) {
    assignment_result result = {0, G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aat")),
                                G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"))};
    po_error error = {""};
    f->cancelled = false;
    /* Without a listener, an assignment that is no longer wanted is played to its end. */
    GThread *listener = g_thread_try_new("listener", listen_meanwhile, f, NULL);
    po_status status = play_assignment(f, assignment, &result, &error);
    if (listener) {
        g_async_queue_push(f->assignment_is_over, f);
        g_thread_join(listener);
    }
    po_ranks_send(f->ranks, 0, PO_RESULT,
                  g_variant_new("(bi^aydaataayv)", (gboolean)*stop, status, error.message,
                                result.seconds, &result.counts, &result.rows,
                                po_compiler_take_news(f->inputs->compiler)));
}

void po_ranks_follow(po_ranks *ranks, const atomic_bool *stop) {
    follower f = {ranks, .scenarios = scenarios_new(), .earlier_scenarios = scenarios_new(),
                  .assignment_is_over = g_async_queue_new()};
    f.settings.abandon = &f.cancelled;
    for (po_envelope envelope = {0}; envelope.tag != PO_DISMISSAL;) {
        g_autoptr(GVariant) assignment = po_ranks_receive(ranks, &envelope);
        if (envelope.tag == PO_ASSIGNMENT) answer(&f, assignment, stop);
    }
    forget_experiment(&f);
    g_hash_table_unref(f.scenarios);
    g_hash_table_unref(f.earlier_scenarios);
    g_async_queue_unref(f.assignment_is_over);
}
