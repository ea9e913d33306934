#include "experiments/balance/balance.h"
#include "runner/exact.h"
#include "runner/failures.h"
#include <math.h>

/* Without --games, a confirmation that is undecided looks again with four times the games. */
enum { USUAL_GAMES = 200000, USUAL_LOOKS = 3 };

static po_status read_targets(po_design *design, GPtrArray *targets, po_error *error) {
    const po_request *request = design->context->request;
    for (int i = 0; i < po_given(request, "target"); i++) {
        po_target *target = NULL;
        PO_TRY(po_target_parse(po_given_item(request, "target", i),
                               po_given_number(request, "margin", PO_USUAL_MARGIN), &target,
                               error));
        g_ptr_array_add(targets, target);
        g_ptr_array_add(design->asked, target->quantity);
    }
    PO_TRY(po_design_check(design, error));
    for (unsigned i = 0; i < targets->len; i++)
        if (((const po_quantity *)design->watched->pdata[i])->variable.is_rate)
            PO_TRY(po_target_check_rate(targets->pdata[i], error));
    return PO_OK;
}

/* Drops the choice if it fails in these games. */
static po_status confirm(const po_balance_search *search, po_balance_candidate *choice,
                         po_record *record, po_error *error) {
    const po_design *design = search->design;
    po_context *context = design->context;
    g_autoptr(GPtrArray) variants = po_variants_new();
    g_autofree int *unchanged = po_point_unchanged(design->space);
    PO_TRY(po_variants_add(variants, design, choice->point, choice->setup, error));
    if (choice->distance > 0) PO_TRY(po_variants_add(variants, design, unchanged, NULL, error));

    bool looks_once = po_given(context->request, "games") || po_given(context->request, "exact");
    int looks = looks_once ? 1 : USUAL_LOOKS;
    po_confirmation c = {search, choice, .chosen = variants->pdata[0],
                         .present = variants->pdata[variants->len - 1],
                         .alpha = context->alpha / (looks * (double)search->targets->len)};
    for (int look = 0; look < looks && !context->stopped; look++) {
        PO_TRY(po_variants_measure(design, variants, 0, search->games << 2 * look, error));
        if (c.chosen->failure || po_balance_judge(search, c.chosen, c.alpha) != PO_UNDECIDED) break;
    }
    if (c.chosen->failure) po_balance_drop(search, choice, c.chosen->failure);
    if (context->stopped || choice->fails) return PO_OK;
    if (c.present->failure)
        po_context_note_failure(context, "The present design", c.present->failure);
    po_design_summarize_games(design, c.chosen->task->games, "to confirm, on fresh dice", record);
    po_summarize_confirmation(&c, record);
    return PO_OK;
}

static po_status refuse_unmeasured(const po_balance_search *search, po_error *error) {
    const po_balance_candidate *best = search->candidates->pdata[0];
    if (best->fails)
        return PO_FAIL(error, "no design that was tried can be played: %s", best->refusal);
    if (best->refusal) return PO_REFUSE(error, "%s", best->refusal);
    unsigned lacking = 0;
    while (lacking + 1 < search->targets->len && !isnan(best->values[lacking].mean)) lacking++;
    return PO_REFUSE(error, "no design that was tried gives a value for %s",
                     ((const po_target *)search->targets->pdata[lacking])->quantity);
}

static po_status confirm_the_best(po_balance_search *search, po_record *record, po_error *error) {
    po_context *context = search->design->context;
    for (;;) {
        po_balance_candidate *choice = search->candidates->pdata[0];
        if (!context->stopped && isinf(choice->miss)) return refuse_unmeasured(search, error);
        PO_SET(record->answer, "set", po_design_json(search->design, choice->point), "met",
               json_false(), "verdict", "undecided", "values", json_object());
        if (context->stopped) return PO_OK;
        context->activity = "Confirming";
        PO_TRY(confirm(search, choice, record, error));
        if (!choice->fails) return PO_OK;
        context->activity = "Searching";
        PO_TRY(po_balance_search_on(search, error));
    }
}

static po_status balance(po_context *context, po_record *record, po_error *error) {
    g_autoptr(po_design) design = NULL;
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func((GDestroyNotify)po_target_free);
    if (po_given(context->request, "vary") > PO_MOST_SAMPLED_DIMENSIONS)
        return PO_REFUSE(error, "balance can vary at most %d things", PO_MOST_SAMPLED_DIMENSIONS);
    PO_TRY(po_design_new(context, &design, error));
    PO_TRY(po_design_read(design, PO_FINE, error));
    PO_TRY(read_targets(design, targets, error));
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(po_balance_candidate_free);
    po_balance_search search = {design, targets, po_context_games(context, USUAL_GAMES),
                                candidates};
    context->activity = "Searching";
    PO_TRY(po_balance_search_run(&search, error));

    po_record_title(record, "%s: balancing", design->rules->game->name);
    po_design_summarize(design, false, record);
    PO_TRY(confirm_the_best(&search, record, error));
    const po_balance_candidate *choice = candidates->pdata[0];
    if (context->stopped && choice->games > 0) {
        g_autofree char *point = po_design_say(design, choice->point);
        po_record_finding(record, PO_TONE_WARNING, "The best so far is %s, and is not confirmed.",
                          point);
    }
    po_adapt_summarize(design, record);
    po_summarize_candidates(&search, record);
    return PO_OK;
}

const po_command po_balance_command = {
    .name = "balance",
    .summary = "find the smallest change that meets your targets, and confirm it",
    .details = "A target is QUANTITY=VALUE, QUANTITY=LOW..HIGH or a comparison. It is met only if "
               "the whole interval from fresh games lies within it. If no value meets the targets, "
               "balance says so and names the closest; the exit status is still 0.",
    .examples = "playout balance dragonslayer --set mode=fight --set players=2 --set knave=false "
                "--vary head_start=0..8 --target win.1=50%±5%\n"
                "playout balance dragonslayer --vary points_to_win=1..5 --vary instant_win=30..70 "
                "--target fights=4..6 --target 'P(instant_wins>0)<10%'",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"vary", PO_TAKES_TEXT, "KEY=VALUES", PO_VARY_HELP, .repeats = true, .required = true},
            {"target", PO_TAKES_TEXT, "TARGET",
             "win.1=0.5, rounds=5..8, seat_gap<2% or p90(rounds)<=6", .repeats = true,
             .required = true},
            {"margin", PO_TAKES_NUMBER, "M",
             "how far QUANTITY=VALUE may be off; default: 0.01, or 1% of a value above 1", 0, 1e9},
            {"of", PO_TAKES_TEXT, "QUANTITY", "also give this quantity in the JSON",
             .repeats = true},
            {"games", PO_TAKES_COUNT, "N",
             "to confirm, and the most for one candidate; default: 200,000, fewer with Lua, and up "
             "to 16 times that while the confirmation is undecided",
             1, PO_MOST_GAMES},
            PO_EXACT_OPTIONS,
            PO_ADAPT_OPTIONS,
            PO_GOAL_OPTIONS,
            {0}},
    .experiment = balance,
};
