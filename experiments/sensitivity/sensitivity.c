#include "experiments/sensitivity/sensitivity.h"
#include "experiments/common/evidence.h"
#include "experiments/common/summary/summary.h"
#include "runner/exact.h"
#include "runner/failures.h"
#include <math.h>
#include <string.h>

static po_status add_arm(po_task *task, const po_effects *all, const po_variant *variant,
                         po_error *error) {
    int arm = po_task_arm(task, variant == all->present ? PO_UNPAIRED : 0);
    PO_TRY(po_task_score(task, arm, variant->scenario, all->quantity->text, error));
    g_array_index(task->entries, po_entry, arm).tallied = true;
    return PO_OK;
}

/* The same step on equal items of a list makes one design, if the game ignores their order. */
static bool repeats_a_change(const po_effects *all, const po_effect *effect) {
    const po_factor *factor = effect->factor;
    if (factor->values || !strchr(factor->present, '/') || !effect->variant->task ||
        po_compiled_alike(all->present->scenario, effect->variant->scenario))
        return false;
    PO_FOR_ITEMS (po_effect, earlier, all->effects)
        if (earlier->factor == factor && earlier->variant->task &&
            po_compiled_alike(earlier->variant->scenario, effect->variant->scenario))
            return true;
    return false;
}

/* The change is then listed with those that the game refuses. */
static void leave_out(const po_effects *all, const po_effect *effect) {
    g_autofree char *change =
        g_strconcat(effect->factor->key, "=", po_level_text(effect->factor, effect->level), NULL);
    effect->variant->refusal = g_strdup(effect->variant->failure);
    po_context_note_failure(all->design->context, change, effect->variant->failure);
}

static po_status add_change(po_effects *all, int *point, int number, po_error *error) {
    PO_TRY(po_variants_add(all->variants, all->design, point, NULL, error));
    po_variant *variant = all->variants->pdata[all->variants->len - 1];
    po_effect effect = {po_space_factor(all->design->space, number), point[number], variant,
                        .value = po_no_estimate(), .difference = po_no_estimate()};
    if (variant->task && !po_task_quantity(variant->task, all->quantity->text))
        variant->refusal = g_strdup_printf("the game then has no %s", all->quantity->text);
    if (variant->failure) leave_out(all, &effect);
    if (repeats_a_change(all, &effect))
        g_ptr_array_remove(all->variants, variant);
    else
        g_array_append_val(all->effects, effect);
    return PO_OK;
}

static po_status add_changes(po_effects *all, po_error *error) {
    const po_design *design = all->design;
    g_autofree int *point = po_point_unchanged(design->space);
    PO_TRY(po_variants_add(all->variants, design, point, NULL, error));
    all->present = all->variants->pdata[0];
    if (all->present->refusal) return PO_REFUSE(error, "%s", all->present->refusal);
    if (all->present->failure) return PO_FAIL(error, "%s", all->present->failure);
    for (int i = 0; i < design->space->width; point[i++] = PO_UNCHANGED) {
        const po_factor *factor = po_space_factor(design->space, i);
        for (point[i] = 0; point[i] < po_level_count(factor) && !design->context->stopped;
             point[i]++)
            if (point[i] != po_present_level(factor)) PO_TRY(add_change(all, point, i, error));
    }
    return PO_OK;
}

static void estimate_effect(const po_effects *all, const po_task *task, po_effect *effect) {
    double alpha = all->design->context->alpha;
    const po_counts *counts = task->counts;
    effect->value = po_arm_estimate(task, effect->arm, alpha);
    effect->difference =
        po_arm_difference(task, effect->arm, alpha / (task->arms->len - 1), PO_FIXED_GAMES);
    if (isnan(effect->difference.mean)) return;
    effect->changed_no_game = counts->exact ? fabs(effect->difference.mean) < 1e-12
                                            : counts->sums[effect->arm].differing == 0;
    if (effect->changed_no_game &&
        (counts->exact || po_compiled_alike(all->present->scenario, effect->variant->scenario)))
        effect->difference = po_exactly(0);
}

static void store_arm(po_record *record, const po_task *task, int arm) {
    po_counts one = {.tallies = task->counts->tallies + arm,
                     .exact = task->counts->exact ? task->counts->exact + arm : NULL};
    po_store_counts(record, arm, &g_array_index(task->entries, po_entry, arm).scenario->schema,
                    &one);
}

/* Gives a new task, with an arm for the present design and for each change that is not refused. */
static po_status play_together(po_effects *all, uint64_t games, po_task **task, po_error *error) {
    po_task_free(*task);
    *task = po_task_new(all->design->context, 0, games);
    PO_TRY(add_arm(*task, all, all->present, error));
    for (unsigned i = 0; i < all->effects->len; i++) {
        po_effect *effect = &g_array_index(all->effects, po_effect, i);
        effect->arm = effect->variant->refusal ? 0 : (int)(*task)->arms->len;
        if (effect->arm > 0) PO_TRY(add_arm(*task, all, effect->variant, error));
    }
    if ((*task)->arms->len > 1) return po_context_attempt(all->design->context, task, 1, error);
    if (all->effects->len == 0)
        return PO_REFUSE(error, "no change can be measured: those are the present values");
    const po_effect *first = &g_array_index(all->effects, po_effect, 0);
    po_error_set(error, "no change can be measured: %s", first->variant->refusal);
    return first->variant->failure ? PO_FAILED : PO_BAD_INPUT;
}

static po_status play(po_effects *all, po_task **task, po_error *error) {
    int designs = 1;
    PO_FOR_ITEMS (po_effect, effect, all->effects) designs += !effect->variant->refusal;
    const uint64_t games = po_games_for_points(all->design->context, designs);
    for (;;) {
        PO_TRY(play_together(all, games, task, error));
        if (!(*task)->failure) return PO_OK;
        if ((*task)->failed_scenario == all->present->scenario)
            return PO_FAIL(error, "%s", (*task)->failure);
        PO_FOR_ITEMS (po_effect, effect, all->effects) {
            if (effect->variant->scenario != (*task)->failed_scenario) continue;
            effect->variant->failure = g_strdup((*task)->failure);
            leave_out(all, effect);
        }
    }
}

static po_status measure(po_effects *all, po_record *record, po_error *error) {
    po_context *context = all->design->context;
    PO_TRY(add_changes(all, error));
    if (context->stopped) return PO_OK;
    g_autoptr(po_task) task = NULL;
    PO_TRY(play(all, &task, error));
    all->baseline = po_arm_estimate(task, 0, context->alpha);
    for (unsigned i = 0; i < all->effects->len; i++) {
        po_effect *effect = &g_array_index(all->effects, po_effect, i);
        if (effect->arm > 0) estimate_effect(all, task, effect);
    }
    for (int arm = 0; arm < (int)task->arms->len; arm++) store_arm(record, task, arm);
    po_design_summarize_games(all->design, task->counts->games, "for each change, on the same dice",
                              record);
    if (po_task_lacks_winners(task, all->quantity)) po_warn_of_no_winners(record);
    return po_effects_count_cards(all, task->games, record, error);
}

static po_status choose_quantity(po_design *design, po_error *error) {
    if (po_given(design->context->request, "of")) return po_design_check(design, error);
    const char *goal = design->goal.quantity, *usual = po_design_usual_quantity(design);
    g_ptr_array_add(design->asked, (void *)(goal ? goal : usual));
    PO_TRY(po_design_check(design, error));
    if (goal || g_str_equal(usual, po_design_usual_quantity(design))) return PO_OK;
    /* The check found a change that brings more seats to a solitaire. */
    design->asked->pdata[0] = (void *)po_design_usual_quantity(design);
    g_ptr_array_set_size(design->watched, 0);
    return po_design_check(design, error);
}

static po_status sensitivity(po_context *context, po_record *record, po_error *error) {
    g_autoptr(po_design) design = NULL;
    PO_TRY(po_design_new(context, &design, error));
    PO_TRY(po_changes_list(design, error));
    PO_TRY(choose_quantity(design, error));
    g_autoptr(GPtrArray) variants = po_variants_new();
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(po_effect));
    po_effects all = {design, design->watched->pdata[0], variants, .baseline = po_no_estimate(),
                      .effects = effects};
    po_record_title(record, "%s: what moves %s", design->rules->game->name, all.quantity->text);
    po_design_summarize(design, true, record);
    PO_TRY(measure(&all, record, error));
    po_effects_summarize(&all, record);
    po_adapt_summarize(design, record);
    return PO_OK;
}

const po_command po_sensitivity_command = {
    .name = "sensitivity",
    .summary = "move every number a step and flip every switch, to see which matter",
    .details = "Each change is made alone, and compared with the present design on the same dice. "
               "The intervals hold for all the changes at once. Rules that are assumed, because "
               "the rulebook is silent, are marked.",
    .examples = "playout sensitivity dragonslayer\n"
                "playout sensitivity fantos --of win.1 --assumed\n"
                "playout sensitivity dragoneering --of seat_gap --vary dragons --vary health=10,20",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"of", PO_TAKES_TEXT, "QUANTITY",
             "what to measure; default: win.1, or the table's win"},
            {"vary", PO_TAKES_TEXT, "KEY[=VALUES]",
             "change only this rule, table, column (cards.*.cost), agent or agent's parameter: by "
             "a "
             "step, or to these values, as for sweep",
             .repeats = true},
            {"assumed", PO_TAKES_NOTHING, NULL, "change only the assumed rules"},
            {"games", PO_TAKES_COUNT, "N",
             "for each change; default: from 1M down to 10,000 as the changes grow, fewer with Lua",
             1, PO_MOST_GAMES},
            PO_EXACT_OPTIONS,
            PO_ADAPT_OPTIONS,
            PO_GOAL_OPTIONS,
            {0}},
    .experiment = sensitivity,
};
