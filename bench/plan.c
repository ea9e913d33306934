#include "bench/bench.h"

#include "engine/names.h"

static const double USUAL_SECONDS = 0.3;

const char *const bench_baseline_names[BENCH_BASELINES] = {
    "ceiling", "scalar", "reference", "interpreter", "numpy", "numba", "numba-exact", "callback"};

typedef po_status item_reader(bench_plan *plan, const char *item, po_error *error);

/* A list may be given as a/b, as a,b, or by repeating its flag. */
static po_status read_list(const po_request *request, const char *name, item_reader *read,
                           bench_plan *plan, po_error *error) {
    for (int i = 0; i < po_given(request, name); i++) {
        g_auto(GStrv) items = g_strsplit_set(po_given_item(request, name, i), "/,", -1);
        for (char **item = items; *item; item++) PO_TRY(read(plan, g_strstrip(*item), error));
    }
    return PO_OK;
}

static po_status read_isa(bench_plan *plan, const char *item, po_error *error) {
    po_isa isa = PO_ISA_SCALAR;
    if (po_same_name(item, "all")) {
        for (int i = 0; i < PO_ISA_COUNT; i++) plan->isas[i] = po_isa_available((po_isa)i);
        return PO_OK;
    }
    PO_TRY(po_isa_parse(item, &isa, error));
    plan->isas[isa] = true;
    return PO_OK;
}

static po_status read_threads(bench_plan *plan, const char *item, po_error *error) {
    static const po_option rule = {"threads", PO_TAKES_COUNT, .low = 1, .high = PO_MAX_THREADS};
    uint64_t threads = 0;
    PO_TRY(po_option_check(&rule, item, error));
    po_parse_count(item, &threads);
    plan->threads[threads] = true;
    return PO_OK;
}

static po_status read_baseline(bench_plan *plan, const char *item, po_error *error) {
    po_suggestion suggestion = {.typed = item};
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++) {
        po_suggestion_add(&suggestion, bench_baseline_names[baseline]);
        if (!po_same_name(item, bench_baseline_names[baseline])) continue;
        plan->baselines[baseline] = true;
        return PO_OK;
    }
    po_suggestion_add(&suggestion, "none");
    return po_same_name(item, "none") ? PO_OK
                                      : po_refuse_unknown(&suggestion, "baseline", NULL, error);
}

po_status bench_plan_read(const po_request *request, bench_plan *plan, po_error *error) {
    *plan = (bench_plan){.seconds = po_given_number(request, "seconds", USUAL_SECONDS),
                         .python = po_given_text(request, "python")};
    plan->isas[po_isa_best()] = !po_given(request, "isa");
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++)
        plan->baselines[baseline] = !po_given(request, "baseline");
    /* Baselines and other thread counts are compared with one thread, so it is always there. */
    plan->threads[1] = true;
    if (!po_given(request, "threads")) plan->threads[MIN(2, po_allowed_threads())] = true;
    PO_TRY(po_compile_mode_parse(po_given_text(request, "compile"), &plan->compile, error));
    PO_TRY(read_list(request, "isa", read_isa, plan, error));
    PO_TRY(read_list(request, "threads", read_threads, plan, error));
    return read_list(request, "baseline", read_baseline, plan, error);
}
