/* What the benchmark says above its tables. */
#include "bench/bench.h"

#include "analysis/render/numbers.h"
#include <math.h>

/* NULL after the last. */
static const json_t *item_of(const po_record *record, const char *list, size_t place) {
    return json_array_get(json_object_get(record->answer, list), place);
}

static bool is_alone(const json_t *result) {
    return json_integer_value(json_object_get(result, "threads")) == 1;
}

static double rate_of(const json_t *result) {
    return bench_estimate_in(result, "games_per_second").mean;
}

static void say_fastest(po_record *record) {
    const json_t *result = NULL, *best = NULL;
    int count = 0;
    for (size_t i = 0; (result = item_of(record, "results", i)); i++) {
        count += is_alone(result);
        if (is_alone(result) && rate_of(result) > rate_of(best)) best = result;
    }
    if (!best) return;
    /* A timing is good to three digits at most. */
    const double unit = pow(10, fmax(floor(log10(rate_of(best))) - 2, 0));
    const int64_t rate = llround(round(rate_of(best) / unit) * unit);
    po_record_finding(record, PO_TONE_NEUTRAL, "One thread plays %s%s games a second (%s, %s).",
                      count > 1 ? "up to " : "", po_say_integer(rate).text,
                      bench_text_in(best, "workload"), bench_text_in(best, "isa"));
}

/* Scripts play one game at a time, and are measured against the interpreter instead. */
static bool is_native_on(const json_t *result, po_isa isa) {
    return is_alone(result) && !json_object_get(result, "compiled") &&
           g_str_equal(bench_text_in(result, "isa"), po_isa_name(isa));
}

static double against_scalar(const json_t *result) {
    return bench_estimate_in(json_object_get(result, "fastest_scalar"), "ratio").mean;
}

/* Over the workloads in which that baseline is the fastest in scalar C. */
static void say_against_scalar(po_record *record, po_isa isa, bench_baseline baseline) {
    const json_t *result = NULL, *least = NULL, *most = NULL;
    for (size_t i = 0; (result = item_of(record, "results", i)); i++) {
        const char *fastest = bench_text_in(json_object_get(result, "fastest_scalar"), "baseline");
        if (!is_native_on(result, isa) || !g_str_equal(fastest, bench_baseline_names[baseline]))
            continue;
        if (!least || against_scalar(result) < against_scalar(least)) least = result;
        if (against_scalar(result) > against_scalar(most)) most = result;
    }
    if (!least) return;
    g_autofree char *up_to =
        g_strdup_printf(" to %.2f× (%s)", against_scalar(most), bench_text_in(most, "workload"));
    po_record_finding(record, PO_TONE_NEUTRAL, "With %s it has %.2f× (%s)%s the speed of %s.",
                      po_isa_name(isa), against_scalar(least), bench_text_in(least, "workload"),
                      least == most ? "" : up_to,
                      baseline == BENCH_SCALAR
                          ? "scalar C that is tuned for one question"
                          : "the reference in plain C, where no faster scalar code was timed");
}

static void say_who_is_ahead(po_record *record, po_isa isa) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++) {
        const json_t *result = NULL;
        bool is_named = false;
        for (size_t i = 0; (result = item_of(record, "results", i)); i++) {
            const double ratio =
                bench_estimate_in(json_object_get(result, "ratios"), bench_baseline_names[baseline])
                    .mean;
            if (!is_native_on(result, isa) || ratio == 0 || ratio >= 1) continue;
            if (!is_named) g_string_append_printf(all, "; %s in", bench_baseline_names[baseline]);
            g_string_append_printf(all, "%s %s (%.2f×)", is_named ? "," : "",
                                   bench_text_in(result, "workload"), 1 / ratio);
            is_named = true;
        }
    }
    if (all->len > 0)
        po_record_finding(record, PO_TONE_NEUTRAL, "Faster than the engine with %s:%s.",
                          po_isa_name(isa), all->str + 1);
}

static void say_gain_of_compiling(po_record *record) {
    const json_t *all = json_object_get(record->answer, "compiled_games");
    const size_t count = json_array_size(json_object_get(all, "workloads"));
    if (count < 2) return;
    po_record_finding(record, PO_TONE_NEUTRAL,
                      "Compiled, the %zu games in Lua play %.3g times as fast as in the "
                      "interpreter, in the geometric mean.",
                      count, bench_estimate_in(all, "speedup").mean);
}

void bench_say_findings(po_record *record) {
    say_fastest(record);
    for (int isa = PO_ISA_COUNT - 1; isa >= 0; isa--) {
        say_against_scalar(record, (po_isa)isa, BENCH_SCALAR);
        say_against_scalar(record, (po_isa)isa, BENCH_REFERENCE);
        say_who_is_ahead(record, (po_isa)isa);
    }
    say_gain_of_compiling(record);
    if (json_is_true(json_object_get(record->answer, "busy")))
        po_record_finding(record, PO_TONE_WARNING,
                          "Other programs were using the cores. Figures for one thread count only "
                          "its own time, but those for more threads cannot be trusted.");
    const json_t *skipped = NULL;
    for (size_t i = 0; (skipped = item_of(record, "skipped", i)); i++)
        po_record_finding(record, PO_TONE_WARNING, "Skipped %s: %s.",
                          bench_text_in(skipped, "name"), bench_text_in(skipped, "reason"));
}
