#include "experiments/sweep/sweep.h"

#include "experiments/common/evidence.h"
#include "experiments/common/summary/summary.h"
#include "runner/exact.h"
#include <math.h>

/* A value takes some 150 bytes: in its track, in the sheet and in the answer. */
enum { MOST_POINTS = 100000, MOST_VALUES = 2000000, SPARE_SAMPLES = 4 };
enum { FIRST_BATCH = 8, BINS_AT_ONCE = 200000 };

static void free_track(void *item) {
    po_track *track = item;
    g_free(track->name);
    g_array_unref(track->values);
    g_free(track);
}

static po_status check_size(const po_design *design, double points, po_error *error) {
    int most = (int)MIN(MOST_POINTS, MOST_VALUES / (design->most_values + design->watched->len));
    if (points <= most) return PO_OK;
    return PO_REFUSE(error,
                     "that makes %s points, and a sweep of this game may have %s; take larger "
                     "steps, or cover the same ranges with --samples 1000",
                     points < 1e18 ? po_say_integer((int64_t)points).text : "countless",
                     po_say_integer(most).text);
}

static po_status plan_points(po_sweep *sweep, GPtrArray **plan, po_error *error) {
    const po_design *design = sweep->design;
    double size = po_space_size(design->space);
    double samples = (double)po_given_count(design->context->request, "samples", 0);
    sweep->sampled = samples > 0 && samples < size;
    PO_TRY(check_size(design, sweep->sampled ? samples : size, error));
    if (sweep->sampled && design->space->width > PO_MOST_SAMPLED_DIMENSIONS)
        return PO_REFUSE(error, "a sample can vary at most %d things", PO_MOST_SAMPLED_DIMENSIONS);
    /* Some points of a sample round to the same levels, so more are drawn than are wanted. */
    *plan = sweep->sampled ? po_space_sample(design->space, SPARE_SAMPLES * (unsigned)samples)
                           : po_space_points(design->space);
    if (sweep->sampled && (*plan)->len > samples) g_ptr_array_set_size(*plan, (int)samples);
    return PO_OK;
}

static double bound_in(const json_t *value, const char *key, double otherwise) {
    const json_t *bound = json_object_get(value, key);
    return json_is_number(bound) ? json_number_value(bound) : otherwise;
}

/* The estimates are read back from the answer, which saves working them out twice. */
static void extend_tracks(po_sweep *sweep, const po_task *task, const json_t *values) {
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_track *track = g_hash_table_lookup(sweep->tracks_by_name, quantity->text);
        if (!track) {
            track = g_new(po_track, 1);
            *track = (po_track){g_strdup(quantity->text), po_hints_for(quantity),
                                g_array_new(false, false, sizeof(po_estimate))};
            g_ptr_array_add(sweep->tracks, track);
            g_hash_table_insert(sweep->tracks_by_name, track->name, track);
        }
        po_estimate estimate = po_no_estimate();
        while (track->values->len < sweep->points->len) g_array_append_val(track->values, estimate);
        const json_t *value = json_object_get(values, quantity->text);
        if (json_is_object(value))
            estimate =
                (po_estimate){bound_in(value, "mean", NAN), bound_in(value, "low", -INFINITY),
                              bound_in(value, "high", INFINITY)};
        g_array_append_val(track->values, estimate);
    }
}

static void add_failed_point(po_sweep *sweep, int *point, const char *cause) {
    const po_design *design = sweep->design;
    json_array_append_new(json_object_get(sweep->record->answer, "points"),
                          PO_OBJECT("set", po_design_json(design, point), "error", cause));
    po_design_note_failure(design, point, cause);
    if (po_given(design->context->request, "adapt")) g_ptr_array_add(sweep->players, NULL);
    g_ptr_array_add(sweep->points, point);
    g_ptr_array_add(sweep->errors, g_strdup(cause));
    sweep->failed++;
}

/* Only the file and --sheet show the distributions. A checkpoint may be shown in any way. */
static bool prints_any_sheet(const po_context *context) {
    return po_given(context->request, "sheet") || context->history.gap_policy == PO_STOP_THERE;
}

static void store_distributions(const po_sweep *sweep, const po_variant *variant) {
    const po_context *context = sweep->design->context;
    if (!prints_any_sheet(context) && !po_given(context->request, "out")) return;
    po_sheet *sheet = po_store_counts(sweep->record, sweep->points->len, &variant->scenario->schema,
                                      variant->task->counts);
    if (!prints_any_sheet(context)) po_sheet_shelve(sheet);
}

static void add_point(po_sweep *sweep, int *point, const po_variant *variant) {
    const po_design *design = sweep->design;
    json_t *answer = sweep->record->answer;
    if (variant->refusal)
        json_array_append_new(
            json_object_get(answer, "skipped"),
            PO_OBJECT("set", po_design_json(design, point), "reason", variant->refusal));
    if (variant->failure) add_failed_point(sweep, point, variant->failure);
    if (!po_variant_has_values(variant)) return;
    const po_counts *counts = variant->task->counts;
    json_t *values = po_json_values(variant->task, counts, design->context->alpha);
    json_t *entry = PO_OBJECT("set", po_design_json(design, point), "values", values, "games",
                              counts->tallies[0]->games);
    if (po_given(design->context->request, "adapt")) {
        PO_SET(entry, "agents", po_json_agents(variant->scenario));
        g_ptr_array_add(sweep->players, po_say_agents(variant->scenario));
    }
    const po_quantity *goal =
        design->goal.quantity ? po_task_quantity(variant->task, design->goal.quantity) : NULL;
    sweep->has_evidence |= goal && !po_task_lacks_winners(variant->task, goal);
    extend_tracks(sweep, variant->task, values);
    json_array_append_new(json_object_get(answer, "points"), po_json_shrink(entry));
    store_distributions(sweep, variant);
    g_ptr_array_add(sweep->points, point);
    g_ptr_array_add(sweep->errors, NULL);
}

/* The next batch may be twice as large, as far as its histograms are likely to stay small. */
static size_t next_batch(const po_design *design, const GPtrArray *variants) {
    size_t bins = 1;
    for (unsigned i = 0; i < variants->len; i++) {
        const po_variant *variant = variants->pdata[i];
        const po_tally *tally =
            po_variant_has_values(variant) ? variant->task->counts->tallies[0] : NULL;
        for (int outcome = 0; tally && outcome < tally->outcome_count; outcome++)
            bins += (size_t)tally->outcomes[outcome].size;
    }
    const size_t most = MIN(2 * variants->len, po_variants_at_once(design));
    return CLAMP((size_t)BINS_AT_ONCE * variants->len / bins, 1, most);
}

static po_status measure(po_sweep *sweep, const GPtrArray *plan, uint64_t games, po_error *error) {
    const po_design *design = sweep->design;
    size_t at_once = MIN(FIRST_BATCH, po_variants_at_once(design));
    for (size_t first = 0; first < plan->len && !design->context->stopped;) {
        g_autoptr(GPtrArray) variants = po_variants_new();
        for (size_t i = first; i < MIN(first + at_once, plan->len); i++)
            PO_TRY(po_variants_add(variants, design, plan->pdata[i], NULL, error));
        PO_TRY(po_variants_measure(design, variants, 0, games, error));
        for (size_t i = 0; i < variants->len; i++) {
            add_point(sweep, plan->pdata[first + i], variants->pdata[i]);
            po_sweep_overlay(sweep, plan, first + i, variants->pdata[i]);
        }
        po_context_move_on(design->context);
        first += at_once;
        at_once = next_batch(design, variants);
    }
    const po_context *context = design->context;
    if (sweep->failed == 0 || sweep->failed < sweep->points->len || context->stopped ||
        context->gaps->len > 0)
        return PO_OK;
    return PO_FAIL(error, "%s%s", sweep->failed > 1 ? "every point fails; the first: " : "",
                   (const char *)sweep->errors->pdata[0]);
}

static void show(po_sweep *sweep, const char *name) {
    po_track *track = name ? g_hash_table_lookup(sweep->tracks_by_name, name) : NULL;
    if (track && !g_ptr_array_find(sweep->shown, track, NULL)) g_ptr_array_add(sweep->shown, track);
}

static void choose_shown(po_sweep *sweep) {
    const GPtrArray *asked = sweep->design->asked;
    for (unsigned i = 0; i < asked->len; i++) show(sweep, asked->pdata[i]);
    if (sweep->shown->len > 0) return;
    show(sweep, po_design_usual_quantity(sweep->design));
    if (g_hash_table_contains(sweep->tracks_by_name, "win.3")) show(sweep, "seat_gap");
    show(sweep, po_design_main_metric(sweep->design));
    show(sweep, sweep->shown->len == 0 ? "capped" : NULL);
}

static po_status report_skipped(const po_sweep *sweep, unsigned planned, po_error *error) {
    const json_t *skipped = json_object_get(sweep->record->answer, "skipped");
    if (json_array_size(skipped) == 0) return PO_OK;
    const char *reason = json_string_value(json_object_get(json_array_get(skipped, 0), "reason"));
    if (json_array_size(skipped) == planned) return PO_REFUSE(error, "%s", reason);
    po_record_finding(
        sweep->record, PO_TONE_WARNING,
        "The sweep leaves out %s of its %s points, which cannot be played. The first: %s.",
        po_say_integer((int64_t)json_array_size(skipped)).text, po_say_integer(planned).text,
        reason);
    return PO_OK;
}

static void add_heading(const po_sweep *sweep, unsigned planned, uint64_t games) {
    const po_design *design = sweep->design;
    po_record *record = sweep->record;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int i = 0; i < design->space->width; i++)
        g_string_append_printf(keys, "%s%s", i ? ", " : "", po_space_factor(design->space, i)->key);
    po_record_title(record, "%s: a sweep of %s", design->rules->game->name, keys->str);
    po_design_summarize(design, false, record);
    po_record_fact(record, PO_FACT_SETUP, "Points", "%s%s", po_say_integer(planned).text,
                   sweep->sampled ? ", a Sobol sample" : "");
    po_design_summarize_games(design, games, "at each point, on the same dice", record);
}

/* All points play the same games. --precision plans for a win share of one half, whose interval is
 * the widest. */
static uint64_t games_at_each(const po_design *design, unsigned points) {
    const po_request *request = design->context->request;
    if (!po_given(request, "precision")) return po_games_for_points(design->context, points);
    double root =
        po_normal_critical(design->context->alpha) / (2 * po_given_number(request, "precision", 0));
    return (uint64_t)fmin(ceil(root * root),
                          (double)po_given_count(request, "games", PO_MOST_GAMES));
}

static void judge_precision(const po_sweep *sweep) {
    const double precision = po_given_number(sweep->design->context->request, "precision", 0);
    bool met = !sweep->design->context->stopped;
    for (unsigned i = 0; i < sweep->tracks->len; i++) {
        const po_track *track = sweep->tracks->pdata[i];
        if (!g_str_has_prefix(track->name, "win.") && !g_str_equal(track->name, PO_TABLE_WIN))
            continue;
        PO_FOR_ITEMS (po_estimate, win, track->values)
            met &= !(fmax(win->high - win->mean, win->mean - win->low) > precision);
    }
    PO_SET(sweep->record->answer, "precision_met", json_boolean(met));
    if (!met)
        po_record_finding(sweep->record, PO_TONE_WARNING, "Some win intervals are wider than ±%s.",
                          po_say_real(precision, PO_HINT_PERCENT).text);
}

static po_status sweep_design(po_context *context, po_record *record, po_error *error) {
    g_autoptr(po_design) design = NULL;
    PO_TRY(po_design_new(context, &design, error));
    if (design->goal.quantity) g_ptr_array_add(design->asked, (void *)design->goal.quantity);
    PO_TRY(
        po_design_read(design, po_given(context->request, "samples") ? PO_FINE : PO_COARSE, error));
    PO_TRY(po_design_check(design, error));
    if (design->asked->len == 0) PO_TRY(po_check_only_wins(context->request, design->rules, error));
    g_autoptr(GPtrArray) plan = NULL;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func(free_track);
    g_autoptr(GPtrArray) players = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) tracks_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);
    po_sweep sweep = {design,         record, .points = points, errors, .tracks = tracks,
                      tracks_by_name, shown,  players};
    PO_TRY(plan_points(&sweep, &plan, error));
    uint64_t games = games_at_each(design, plan->len);
    if (!po_given(context->request, "adapt")) context->expected_games = (double)games * plan->len;
    PO_SET(record->answer, "points", json_array(), "skipped", json_array());
    PO_TRY(measure(&sweep, plan, games, error));

    add_heading(&sweep, plan->len, games);
    if (po_given(context->request, "precision")) judge_precision(&sweep);
    choose_shown(&sweep);
    po_sweep_tabulate(&sweep);
    if (sweep.points->len > sweep.failed) {
        po_sweep_add_findings(&sweep);
        po_sweep_draw(&sweep);
        po_sweep_rank_factors(&sweep);
        po_sweep_draw_overlay(&sweep);
        po_adapt_summarize(design, record);
    }
    return report_skipped(&sweep, plan->len, error);
}

const po_command po_sweep_command = {
    .name = "sweep",
    .summary = "play a range of designs on the same dice, and draw curves or heat maps",
    .details = "Each --vary adds a dimension to the grid; a switch without values takes them all. "
               "A sweep has at most 100,000 points, and fewer in a game of many metrics. The JSON, "
               "the CSV and the file hold every quantity at every point. With --maximize or "
               "--minimize it also names the best point.",
    .examples = "playout sweep dragonslayer --set mode=fight --vary head_start=0..8\n"
                "playout sweep robots --vary attack_die=2..8 --vary ring=none,spikes --of rounds\n"
                "playout sweep dragonslayer --vary 'agent.1=random;cover:factor=3' --vary reroll\n"
                "playout sweep dragoneering --vary health=10..20 --vary dragons.Lava.health=5..15 "
                "--vary knight_cost=0..12 --samples 64",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"vary", PO_TAKES_TEXT, "KEY=VALUES", PO_VARY_HELP, .repeats = true, .required = true},
            {"of", PO_TAKES_TEXT, "QUANTITY",
             "what to show and plot; default: win.1, or the table's win, and the main metric",
             .repeats = true},
            PO_GOAL_OPTIONS,
            {"samples", PO_TAKES_COUNT, "N",
             "play only N points, spread evenly over the ranges by a Sobol sequence", 1,
             MOST_POINTS},
            {"games", PO_TAKES_COUNT, "N",
             "at each point; default: from 1M down to 10,000 as the points grow, fewer with Lua", 1,
             PO_MOST_GAMES},
            {"precision", PO_TAKES_NUMBER, "P",
             "play enough for every win interval to be within ±P; --games is then the limit", 1e-7,
             0.5, .unshardable = true},
            PO_EXACT_OPTIONS,
            PO_ADAPT_OPTIONS,
            {0}},
    .experiment = sweep_design,
};
