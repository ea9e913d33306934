#include "bench/bench.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *bench_text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

po_estimate bench_estimate_in(const json_t *object, const char *key) {
    const json_t *parts = json_object_get(object, key);
    return (po_estimate){json_number_value(json_object_get(parts, "mean")),
                         json_number_value(json_object_get(parts, "low")),
                         json_number_value(json_object_get(parts, "high"))};
}

static json_int_t threads_of(const json_t *result) {
    return json_integer_value(json_object_get(result, "threads"));
}

static bool is_positive(po_estimate estimate) {
    return estimate.low > 0 && estimate.low <= estimate.mean && estimate.mean <= estimate.high;
}

static bool holds_results(const json_t *answer) {
    size_t number = 0;
    json_t *result = NULL;
    json_array_foreach(json_object_get(answer, "results"), number, result) {
        if (!*bench_text_in(result, "workload") ||
            !is_positive(bench_estimate_in(result, "games_per_second")))
            return false;
    }
    return number > 0;
}

static po_status load(const char *path, json_t **answer, po_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return PO_REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    /* An editor may have put a byte order mark before it. */
    int byte = 0;
    while ((byte = getc(file)) == 0xEF || byte == 0xBB || byte == 0xBF) continue;
    ungetc(byte, file);
    json_error_t cause;
    *answer = json_loadf(file, 0, &cause);
    fclose(file);
    if (!*answer)
        return PO_REFUSE(error, "%s, line %d, is not JSON: %s", path, cause.line, cause.text);
    json_array_extend(json_object_get(*answer, "results"), json_object_get(*answer, "commands"));
    return holds_results(*answer)
               ? PO_OK
               : PO_REFUSE(error, "%s holds no results of 'playout bench --json'", path);
}

static const json_t *counterpart(const json_t *answer, const json_t *of) {
    size_t number = 0;
    json_t *result = NULL;
    json_array_foreach(json_object_get(answer, "results"), number, result) {
        if (strcmp(bench_text_in(result, "workload"), bench_text_in(of, "workload")) == 0 &&
            strcmp(bench_text_in(result, "isa"), bench_text_in(of, "isa")) == 0 &&
            threads_of(result) == threads_of(of))
            return result;
    }
    return NULL;
}

/* The widest that the two intervals allow. */
static po_estimate change(po_estimate before, po_estimate after) {
    return (po_estimate){after.mean / before.mean - 1, after.low / before.high - 1,
                         after.high / before.low - 1};
}

/* In the ratio to the first baseline that both have, from which the machine's pace cancels. The
 * interpreter is part of the build, and so no fixed measure. */
static po_estimate change_in_ratio(const json_t *before, const json_t *after) {
    json_t *earlier = json_object_get(before, "ratios"), *later = json_object_get(after, "ratios");
    for (void *at = json_object_iter(later); at; at = json_object_iter_next(later, at)) {
        const char *baseline = json_object_iter_key(at);
        if (g_str_equal(baseline, bench_baseline_names[BENCH_INTERPRETER])) continue;
        po_estimate from = bench_estimate_in(earlier, baseline),
                    to = bench_estimate_in(later, baseline);
        if (is_positive(from) && is_positive(to)) return change(from, to);
    }
    return (po_estimate){NAN, NAN, NAN};
}

typedef struct {
    po_sheet *sheet;

    int faster, slower;
    GString *other_digests;
} comparison;

static void add_row(comparison *c, const json_t *before, const json_t *after) {
    const char *workload = bench_text_in(after, "workload"), *isa = bench_text_in(after, "isa");
    po_estimate from = bench_estimate_in(before, "games_per_second");
    po_estimate to = bench_estimate_in(after, "games_per_second");
    po_estimate plain = change(from, to), relative = change_in_ratio(before, after);
    po_estimate judged = isnan(relative.mean) ? plain : relative;
    bool same_digest = strcmp(bench_text_in(before, "digest"), bench_text_in(after, "digest")) == 0;
    c->faster += judged.low > 0;
    c->slower += judged.high < 0;
    if (!same_digest && !strstr(c->other_digests->str, workload))
        g_string_append_printf(c->other_digests, ", %s", workload);

    po_put_format(c->sheet, "%s %s ×%d", workload, isa, (int)threads_of(after));
    json_t *row = PO_PUT(c->sheet, from.mean / 1e6, to.mean / 1e6, plain, relative);
    PO_SET(row, "workload", workload, "isa", isa, "threads", threads_of(after));
    PO_SET(row, "verdict", judged.low > 0 ? "faster" : judged.high < 0 ? "slower" : "unclear");
    PO_SET(row, "same_digest", json_boolean(same_digest));
}

static po_sheet *declare_sheet(po_record *record) {
    const unsigned hints = PO_HINT_PERCENT | PO_HINT_SIGNED;
    po_sheet *sheet =
        PO_SHEET(record, "changes", "Million games a second", PO_SHEET_SUMMARY,
                 {"measurement", "Workload, set, threads", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"old", "Old", PO_CELL_REAL, .key = PO_NO_KEY},
                 {"new", "New", PO_CELL_REAL, .key = PO_NO_KEY},
                 {"change", "Change", PO_CELL_ESTIMATE, hints},
                 {"against_baseline", "Against baseline", PO_CELL_ESTIMATE, hints,
                  "change_against_baseline"});
    po_sheet_note(sheet,
                  "The change in the ratio to a baseline decides, where both files have one.");
    po_answer_rows(record, "changes", sheet);
    po_order_keys(sheet, "workload isa threads");
    return sheet;
}

static void conclude(po_record *record, const comparison *c, const json_t *before,
                     const json_t *after) {
    size_t rows = c->sheet->rows, unmatched = json_array_size(json_object_get(before, "results")) +
                                              json_array_size(json_object_get(after, "results"));
    po_record_finding(record, c->slower ? PO_TONE_WARNING : PO_TONE_NEUTRAL,
                      "Clearly faster: %d of %zu. Clearly slower: %d.", c->faster, rows, c->slower);
    if (c->other_digests->len > 0)
        po_record_finding(record, PO_TONE_WARNING,
                          "The digest differs, and so do the games, in %s.",
                          c->other_digests->str + 2);
    if (strcmp(bench_text_in(before, "processor"), bench_text_in(after, "processor")) != 0)
        po_record_finding(record, PO_TONE_WARNING, "The processors differ: %s, then %s.",
                          bench_text_in(before, "processor"), bench_text_in(after, "processor"));
    if (unmatched > 2 * rows)
        po_record_finding(record, PO_TONE_NEUTRAL, "Left out, as only one file has them: %zu.",
                          unmatched - 2 * rows);
    PO_FIGURE(record, PO_FIGURE_FOREST, "changes", "Change in speed", .sheet = c->sheet,
              .x = "measurement", .y = "change", .has_reference = true);
}

po_status bench_compare(const char *old_path, const char *new_path, po_record **record,
                        po_error *error) {
    json_auto_t *before = NULL;
    json_auto_t *after = NULL;
    PO_TRY(load(old_path, &before, error));
    PO_TRY(load(new_path, &after, error));
    g_autoptr(po_record) made = po_record_create("bench", "From %s to %s", old_path, new_path);
    g_autoptr(GString) other_digests = g_string_new(NULL);
    comparison c = {declare_sheet(made), .other_digests = other_digests};

    size_t number = 0;
    json_t *result = NULL;
    json_array_foreach(json_object_get(after, "results"), number, result) {
        const json_t *earlier = counterpart(before, result);
        if (earlier) add_row(&c, earlier, result);
    }
    if (c.sheet->rows == 0)
        return PO_REFUSE(error, "%s and %s share no workload on the same instruction set", old_path,
                         new_path);
    conclude(made, &c, before, after);
    *record = g_steal_pointer(&made);
    return PO_OK;
}
