#include "bench/bench.h"

#include "analysis/stats/intervals.h"
#include <inttypes.h>
#include <math.h>
#include <sys/utsname.h>

/* A thread that had less of the clock than this was competing for its core. */
static const double QUIET_SHARE = 0.9, MILLION = 1e6;

static const char *const PART_NAMES[BENCH_PARTS] = {"generator", "agents", "resolve", "asking",
                                                    "checking",  "tally",  "loop"};

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

static char *processor_name(void) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) pattern = g_regex_new("^model name\\s*: (.+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) &&
        g_regex_match(pattern, text, 0, &match))
        return g_match_info_fetch(match, 1);
    struct utsname system;
    return g_strdup(uname(&system) == 0 ? system.machine : "unknown");
}

static po_sheet *begin_sheet(po_record *record, const char *name, const char *title,
                             po_visibility visibility) {
    return PO_SHEET(record, name, title, visibility, {"workload", "Workload", PO_CELL_TEXT},
                    {"isa", "Set", PO_CELL_TEXT});
}

/* An estimate would be rounded to its interval, which on a noisy machine leaves a single digit. */
static void declare_median(po_sheet *sheet, const char *name, const char *label) {
    g_autofree char *spread = g_strconcat(name, "_spread", NULL);
    g_autofree char *interval = g_strconcat(name, "_median", NULL);
    PO_HEADINGS(sheet, {name, label, PO_CELL_REAL}, {spread, "± %", PO_CELL_INTEGER},
                {interval, label, PO_CELL_ESTIMATE, PO_HINT_HIDDEN});
}

static void put_median(po_sheet *sheet, po_estimate median) {
    PO_PUT(sheet, median.mean, lround(100 * (median.high - median.low) / 2 / median.mean), median);
}

static void declare_sheets(po_record *record) {
    po_sheet *sheet = begin_sheet(record, "speed", "One thread", PO_SHEET_SUMMARY);
    declare_median(sheet, "million_games", "M games/s");
    PO_HEADINGS(sheet, {"million_decisions", "M decisions/s", PO_CELL_REAL},
                {"useful_lanes", "Useful lanes", PO_CELL_REAL, PO_HINT_PERCENT},
                {"against_scalar", "× scalar C", PO_CELL_REAL},
                {"scalar_baseline", "Which", PO_CELL_TEXT});
    po_sheet_note(sheet,
                  "'scalar' is tuned for one question and counts only wins; 'reference' keeps "
                  "every metric.");

    sheet = begin_sheet(record, "commands", "Other commands, on one thread", PO_SHEET_SUMMARY);
    declare_median(sheet, "million_games", "M games/s");
    declare_median(sheet, "against_run", "Times run's pace");

    sheet = begin_sheet(record, "ratios", "Against the baselines", PO_SHEET_SUMMARY);
    PO_HEADINGS(sheet, {"baseline", "Baseline", PO_CELL_TEXT},
                {"million_games", "Its M games/s", PO_CELL_REAL});
    declare_median(sheet, "ratio", "Times as fast");

    sheet = begin_sheet(record, "threads", "More threads", PO_SHEET_SUMMARY);
    PO_HEADINGS(sheet, {"threads", "Threads", PO_CELL_INTEGER});
    declare_median(sheet, "million_games", "M games/s");
    declare_median(sheet, "speedup", "Times one thread");

    sheet = begin_sheet(record, "split", "Where the time goes, in %", PO_SHEET_SUMMARY);
    for (int part = 0; part < BENCH_PARTS; part++)
        PO_HEADINGS(sheet, {PART_NAMES[part], NULL, PO_CELL_INTEGER});
    po_sheet_note(sheet,
                  "The rules are resolve and asking; the loop starts games and moves lanes.");

    sheet = begin_sheet(record, "resolve", "The resolve step alone", PO_SHEET_SUMMARY);
    PO_HEADINGS(sheet, {"ns_per_game", "ns a game", PO_CELL_REAL},
                {"ns_per_decision", "ns a decision", PO_CELL_REAL});

    PO_SHEET(record, "digests", "Digests, the same on every set and thread count", PO_SHEET_SUMMARY,
             {"workload", "Workload", PO_CELL_TEXT}, {"digest", "Digest", PO_CELL_TEXT},
             {"command", "Command", PO_CELL_TEXT, PO_HINT_HIDDEN});

    sheet = begin_sheet(record, "parts", "Shares of the time", PO_SHEET_DATA);
    PO_HEADINGS(sheet, {"part", "Part", PO_CELL_TEXT},
                {"share", "Share of the time", PO_CELL_REAL, PO_HINT_PERCENT});
}

po_record *bench_report_begin(const bench_plan *plan) {
    po_record *record = po_record_create("bench", "Benchmark");
    g_autofree char *processor = processor_name();
    PO_SET(record->answer, "version", PLAYOUT_VERSION, "processor", processor);
    PO_SET(record->answer, "cores", po_allowed_threads(), "compiler", COMPILER);
    PO_SET(record->answer, "seconds", plan->seconds, "laps", BENCH_LAPS, "busy", json_false());
    PO_SET(record->answer, "results", json_array(), "baselines", json_array(), "skipped",
           json_array());
    PO_SET(record->answer, "commands", json_array());
    po_record_fact(record, PO_FACT_SETUP, "Machine", "%s, %d cores", processor,
                   po_allowed_threads());
    po_record_fact(record, PO_FACT_SETUP, "Timing",
                   "medians of %d laps, %g s in all for each figure", BENCH_LAPS, plan->seconds);
    po_record_fact(record, PO_FACT_PROVENANCE, "Version", "playout %s, %s", PLAYOUT_VERSION,
                   COMPILER);
    declare_sheets(record);
    return record;
}

static po_sheet *begin_row(po_record *record, const char *name, const bench_case *measured,
                           po_isa isa) {
    po_sheet *sheet = po_record_find_sheet(record, name);
    PO_PUT(sheet, measured->workload->name, po_isa_name(isa));
    return sheet;
}

/* Keeps the geometric means of the medians and of their bounds. */
static void add_compiled_game(po_record *record, const char *name, po_estimate ratio) {
    json_t *all = json_object_get(record->answer, "compiled_games");
    if (!all) PO_SET(record->answer, "compiled_games", all = PO_OBJECT("workloads", json_array()));
    json_t *names = json_object_get(all, "workloads");
    json_array_append_new(names, po_json_text(name));
    const double weight = 1.0 / (double)json_array_size(names);
    const po_estimate mean = bench_estimate_in(all, "speedup");
    ratio = (po_estimate){pow(mean.mean, 1 - weight) * pow(ratio.mean, weight),
                          pow(mean.low, 1 - weight) * pow(ratio.low, weight),
                          pow(mean.high, 1 - weight) * pow(ratio.high, weight)};
    PO_SET(all, "speedup", ratio);
}

static void add_ratios(po_record *record, const bench_case *measured, const bench_contender *engine,
                       json_t *result) {
    json_t *ratios = json_object();
    PO_FOR_ITEMS (bench_contender, baseline, measured->contenders) {
        if (!baseline->name || (baseline->only_that_isa && baseline->isa != engine->isa)) continue;
        po_estimate ratio = bench_ratio(engine->rates, baseline->rates);
        PO_SET(ratios, baseline->name, ratio);
        if (engine->threads > 1) continue;
        if (baseline->name == bench_baseline_names[BENCH_INTERPRETER] &&
            measured->scenario->game->open)
            add_compiled_game(record, measured->workload->name, ratio);
        po_sheet *sheet = begin_row(record, "ratios", measured, engine->isa);
        PO_PUT(sheet, baseline->name, bench_median(baseline->rates).mean / MILLION);
        put_median(sheet, ratio);
    }
    PO_SET(result, "ratios", ratios);
}

/* The engine's ratio to the faster of the baselines in scalar C, if it has either. */
static void add_fastest_scalar(po_sheet *speed, json_t *result) {
    const json_t *ratios = json_object_get(result, "ratios");
    const char *fastest = NULL;
    po_estimate least = {NAN};
    for (int baseline = BENCH_SCALAR; baseline <= BENCH_REFERENCE; baseline++) {
        const po_estimate ratio = bench_estimate_in(ratios, bench_baseline_names[baseline]);
        if (ratio.mean > 0 && !(ratio.mean > least.mean))
            least = ratio, fastest = bench_baseline_names[baseline];
    }
    PO_PUT(speed, least.mean, fastest ? fastest : "");
    if (fastest) PO_SET(result, "fastest_scalar", PO_OBJECT("baseline", fastest, "ratio", least));
}

static void add_profile(po_record *record, const bench_case *measured, po_isa isa, double rate,
                        json_t *result) {
    const bench_profile *profile = &measured->profiles[isa];
    json_t *split = json_object();
    po_sheet *sheet = begin_row(record, "split", measured, isa);
    for (int part = 0; part < BENCH_PARTS; part++) {
        PO_SET(split, PART_NAMES[part], profile->shares[part]);
        PO_PUT(sheet, lround(100 * profile->shares[part]));
        po_sheet *parts = begin_row(record, "parts", measured, isa);
        PO_PUT(parts, PART_NAMES[part], profile->shares[part]);
    }
    double nanoseconds = 1e9 / rate * profile->shares[BENCH_RESOLVE];
    sheet = begin_row(record, "resolve", measured, isa);
    PO_PUT(sheet, nanoseconds, profile->decisions > 0 ? nanoseconds / profile->decisions : NAN);
    PO_SET(result, "split", split, "resolve_ns_per_game", nanoseconds);
}

/* `alone` is the same engine on one thread. */
static void add_engine(po_record *record, const bench_case *measured, const bench_contender *engine,
                       const bench_contender *alone, json_t *result) {
    const bench_profile *profile = &measured->profiles[engine->isa];
    po_estimate rate = bench_median(engine->rates);
    PO_SET(result, "isa", po_isa_name(engine->isa), "threads", engine->threads);
    PO_SET(result, "games_per_second", rate);
    PO_SET(result, "decisions_per_second", po_scaled(rate, profile->decisions));
    PO_SET(result, "useful_lanes", profile->useful_lanes);
    const double compiled = po_compiled_share(measured->inputs->compiler);
    if (compiled >= 0) PO_SET(result, "compiled", compiled);
    add_ratios(record, measured, engine, result);
    po_sheet *sheet =
        begin_row(record, engine == alone ? "speed" : "threads", measured, engine->isa);
    if (engine == alone) {
        put_median(sheet, po_scaled(rate, 1 / MILLION));
        PO_PUT(sheet, rate.mean * profile->decisions / MILLION, profile->useful_lanes);
        add_fastest_scalar(sheet, result);
        add_profile(record, measured, engine->isa, rate.mean, result);
        if (bench_ratio(engine->clock_rates, engine->rates).mean < QUIET_SHARE)
            PO_SET(record->answer, "busy", json_true());
        return;
    }
    po_estimate speedup = bench_ratio(engine->clock_rates, alone->clock_rates);
    PO_PUT(sheet, engine->threads);
    put_median(sheet, po_scaled(rate, 1 / MILLION));
    put_median(sheet, speedup);
    PO_SET(result, "speedup", speedup);
}

static void add_command(po_record *record, const bench_case *measured) {
    const bench_contender *pair = (const void *)measured->contenders->data;
    for (unsigned i = 0; i < measured->contenders->len; i += 2, pair += 2) {
        const po_estimate rate = bench_median(pair[1].rates),
                          share = bench_ratio(pair[1].rates, pair[0].rates);
        po_sheet *sheet = begin_row(record, "commands", measured, pair->isa);
        put_median(sheet, po_scaled(rate, 1 / MILLION));
        put_median(sheet, share);
        g_autofree char *words =
                            bench_command_line(measured->workload, pair->isa, pair[1].lap_games),
                        *command = g_strconcat("playout ", words, NULL);
        json_t *result = PO_OBJECT("workload", measured->workload->name, "command", command);
        PO_SET(result, "isa", po_isa_name(pair->isa), "threads", 1, "games_per_second", rate);
        PO_SET(result, "ratios", PO_OBJECT("run", share));
        json_array_append_new(json_object_get(record->answer, "commands"), result);
    }
}

static void add_run(po_record *record, const bench_case *measured) {
    const char *name = measured->workload->name;
    g_autofree char *digest = g_strdup_printf("%016" PRIx64, measured->digest);
    g_autofree char *command = g_strdup_printf(
        "playout run %s%s --seed %d --games %" PRIu64, measured->scenario->label,
        measured->workload->only ? " --only" : "", BENCH_SEED, measured->digest_games);
    PO_PUT(po_record_find_sheet(record, "digests"), name, digest, command);

    if (measured->not_compiled.message[0]) {
        g_autofree char *what = g_strconcat(name, " as native code", NULL);
        bench_report_skipped(record, what, measured->not_compiled.message);
    }
    g_autofree char *advice = po_compiler_advice(measured->inputs->compiler, true);
    if (advice) po_record_finding(record, PO_TONE_WARNING, "%s.", advice);

    const bench_contender *alone = NULL;
    PO_FOR_ITEMS (bench_contender, one, measured->contenders) {
        json_t *result = PO_OBJECT("workload", name);
        json_array_append_new(json_object_get(record->answer, one->name ? "baselines" : "results"),
                              result);
        if (one->name) {
            PO_SET(result, "baseline", one->name, "isa",
                   one->only_that_isa ? po_isa_name(one->isa) : NULL);
            PO_SET(result, "games_per_second", bench_median(one->rates));
            PO_SET(result, "games", (int64_t)one->played, "win", one->won / one->played);
        } else {
            if (!alone || one->threads == 1) alone = one;
            add_engine(record, measured, one, alone,
                       PO_SET(result, "command", command, "digest", digest));
        }
    }
}

void bench_report_case(po_record *record, const bench_case *measured) {
    (measured->workload->command ? add_command : add_run)(record, measured);
}

void bench_report_skipped(po_record *record, const char *what, const char *reason) {
    json_array_append_new(json_object_get(record->answer, "skipped"),
                          PO_OBJECT("name", what, "reason", reason));
}

static void draw(po_record *record, const char *sheet, po_figure figure) {
    figure.sheet = po_record_find_sheet(record, sheet);
    figure.x = "workload";
    if (figure.sheet->rows > 0) po_record_figure(record, &figure);
}

static void draw_figures(po_record *record, const char *best_isa) {
    g_autofree char *caption = g_strdup_printf("One thread, with %s.", best_isa);
    draw(record, "speed",
         (po_figure){PO_FIGURE_BARS, "speed", "Games a second, on one thread",
                     .y = "million_games_median", .series = "isa", .y_label = "Millions"});
    draw(record, "ratios",
         (po_figure){PO_FIGURE_BARS, "ratios", "Speed as a multiple of each baseline's",
                     .caption = caption, .y = "ratio_median", .series = "baseline",
                     .filter_column = "isa", .filter_value = best_isa, .has_reference = true,
                     .reference = 1, .reference_label = "as fast"});
    draw(record, "parts",
         (po_figure){PO_FIGURE_STACKED, "split", "Where the time goes", .caption = caption,
                     .y = "share", .series = "part", .filter_column = "isa",
                     .filter_value = best_isa});
}

void bench_report_end(po_record *record) {
    const po_sheet *speed = po_record_find_sheet(record, "speed");
    if (speed->rows > 0) draw_figures(record, po_cell_text(po_sheet_find(speed, "isa"), 0));
    bench_say_findings(record);
    for (unsigned i = 0; i < record->sheets->len; i++) {
        po_sheet *sheet = record->sheets->pdata[i];
        if (sheet->rows == 0) sheet->visibility = PO_SHEET_DATA;
    }
}
