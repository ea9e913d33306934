#include "analysis/store/store.h"
#include "bench/bench.h"
#include "runner/experiment.h"

/* A user's own game may be faulty, which should not show only after minutes of the others. */
static po_status check_workloads(const GPtrArray *workloads, po_outputs *outputs, bool *has_fight,
                                 po_error *error) {
    for (unsigned i = 0; i < workloads->len; i++) {
        const bench_workload *workload = workloads->pdata[i];
        g_autoptr(po_inputs) inputs = po_inputs_new(NULL);
        g_autoptr(po_scenario) scenario = NULL;
        inputs->outputs = outputs;
        if (!workload->missing) PO_TRY(bench_build(workload, inputs, &scenario, error));
        *has_fight |= bench_is_fight(workload);
    }
    return PO_OK;
}

static void start_pythons(const bench_plan *plan, bench_python **pythons, po_record *record) {
    for (int baseline = BENCH_NUMPY; baseline <= BENCH_CALLBACK; baseline++) {
        if (!plan->baselines[baseline]) continue;
        po_error cause;
        const char *library = bench_baseline_names[baseline];
        pythons[baseline] = bench_python_start(plan->python, library, &cause);
        if (!pythons[baseline]) bench_report_skipped(record, library, cause.message);
    }
}

static po_status measure_cases(const GPtrArray *workloads, const bench_plan *plan,
                               bench_python *const *pythons, const po_host *host, po_record *record,
                               po_error *error) {
    for (unsigned i = 0; i < workloads->len; i++) {
        g_auto(bench_case) measured = {workloads->pdata[i]};
        const char *name = measured.workload->name;
        if (measured.workload->missing) {
            g_autofree char *reason =
                g_strdup_printf("this copy lacks examples/%s", measured.workload->missing);
            bench_report_skipped(record, name, reason);
            continue;
        }
        po_host_progress(host, (po_progress){name, "workloads", i, workloads->len});
        if (bench_case_measure(&measured, plan, pythons, host, error) != PO_OK) {
            record->partial = host->stop && *host->stop;
            return record->partial ? PO_OK : PO_FAIL(error, "%s: %s", name, error->message);
        }
        bench_report_case(record, &measured);
    }
    return PO_OK;
}

static po_status measure(const po_request *request, po_outputs *outputs, const po_host *host,
                         po_record **record, po_error *error) {
    g_autoptr(GPtrArray) workloads = bench_choose_workloads(request, error);
    if (!workloads) return PO_BAD_INPUT;
    bench_plan plan;
    bool has_fight = false;
    PO_TRY(bench_plan_read(request, &plan, error));
    PO_TRY(check_workloads(workloads, outputs, &has_fight, error));
    g_autoptr(po_record) made = bench_report_begin(&plan);
    bench_python *pythons[BENCH_BASELINES] = {0};
    if (has_fight) start_pythons(&plan, pythons, made);
    po_status status = measure_cases(workloads, &plan, pythons, host, made, error);
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++)
        bench_python_stop(pythons[baseline]);
    PO_TRY(status);
    bench_report_end(made);
    *record = g_steal_pointer(&made);
    return PO_OK;
}

static po_status compare(const po_request *request, po_record **record, po_error *error) {
    if (po_given(request, "workload") != 2)
        return PO_REFUSE(error, "--compare needs two files: OLD.json NEW.json");
    return bench_compare(po_given_item(request, "workload", 0),
                         po_given_item(request, "workload", 1), record, error);
}

static po_status bench(const po_request *request, const po_host *host, po_reply *reply,
                       po_error *error) {
    const char *out = po_given_text(request, "out"), *page = po_given_text(request, "report");
    bool replace = po_given(request, "force");
    g_autoptr(po_outputs) outputs = po_outputs_new();
    if (out) PO_TRY(po_outputs_add(outputs, "--out", out, po_output_kind_of(request), error));
    if (page) PO_TRY(po_outputs_add(outputs, "--report", page, po_output_kind_of(request), error));
    PO_TRY(po_outputs_spare_request(outputs, request, error));
    PO_TRY(po_outputs_claim(outputs, error));
    PO_TRY(po_given(request, "compare") ? compare(request, &reply->record, error)
                                        : measure(request, outputs, host, &reply->record, error));
    g_autofree char *command = po_request_command_line(request);
    po_record_fact(reply->record, PO_FACT_COMMAND, "Command", "%s", command);
    if (reply->record->partial) reply->exit_status = PO_EXIT_INTERRUPTED;
    if (po_keeps_earlier(out, reply->record->partial, host)) out = NULL;
    if (po_keeps_earlier(page, reply->record->partial, host)) page = NULL;
    if (out && po_store_save(reply->record, NULL, out, replace, error) != PO_OK) return PO_FAILED;
    if (page && po_write_report(reply->record, page, replace, host, error) != PO_OK)
        return PO_FAILED;
    return PO_OK;
}

const po_command bench_command = {
    .name = "bench",
    .summary = "measure this machine's speed, against baselines in C, NumPy and Numba",
    .details = "It takes about a minute. Lists are written a/b/c.",
    .examples = "playout bench\n"
                "playout bench A B robots --isa all --threads 1 --baseline ceiling/reference\n"
                "playout bench commands default lua --threads 1\n"
                "playout bench --json > new.json\n"
                "playout bench --compare old.json new.json",
    .groups = PO_OPTIONS_PRINTING,
    .options =
        (const po_option[]){
            {"workload", PO_TAKES_PATH, "WORKLOAD",
             "such as robots/duel, either half of such a name, or a game's .lua or .so file; "
             "default: all",
             .repeats = true, .bare = true},
            {"isa", PO_TAKES_TEXT, "LIST",
             "of avx512, avx2, sse2, neon and scalar, or all; default: the best available",
             .repeats = true},
            {"threads", PO_TAKES_TEXT, "LIST", "thread counts to time beside one; default: 2",
             .repeats = true},
            {"baseline", PO_TAKES_TEXT, "LIST",
             "of ceiling, scalar, reference, interpreter, numpy, numba, numba-exact and callback, "
             "or none; default: all",
             .repeats = true},
            {"compile", PO_TAKES_TEXT, "auto|always|never",
             "time scripts as native code: if they can be compiled, or else fail, or not at all; "
             "default: auto"},
            {"seconds", PO_TAKES_NUMBER, "S", "for each figure; default: 0.3", 0.001, 60},
            {"python", PO_TAKES_PATH, "PROGRAM", "runs the baselines in Python; default: python3"},
            {"compare", PO_TAKES_NOTHING, NULL,
             "measure nothing, but compare two files that --json wrote: OLD.json NEW.json"},
            {"out", PO_TAKES_PATH, "FILE.h5", "save the result, for show and plot", .local = true},
            {"report", PO_TAKES_PATH, "FILE.html", "write the result as one self-contained page",
             .local = true},
            {"force", PO_TAKES_NOTHING, NULL, "replace existing files", .local = true},
            {0}},
    .act = bench,
};
