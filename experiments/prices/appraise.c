/* Measures one thing: a rough search for its break-even price, then fresh games around it. */
#include "experiments/prices/prices.h"

#include "runner/failures.h"
#include <math.h>
#include <stdlib.h>

enum { SEARCH_SHARE = 8, FEWEST_SEARCH_GAMES = 100 };

typedef struct {
    const po_price_list *list;
    po_appraisal *appraisal;
    GHashTable *offers; /* by price: the scenarios that grant the thing to each seat in turn */
    po_price_curve rough;
} valuation;

static po_status build_offer(const valuation *v, int price, GPtrArray *scenarios, po_error *error) {
    const po_matchup *matchup = v->list->matchup;
    for (int turn = 0; turn < matchup->seat_count; turn++) {
        g_autoptr(po_setup) setup = po_setup_copy(matchup->setup);
        po_setup_grant(setup,
                       (po_grant_request){matchup->seats[turn], v->appraisal->entry->thing.name,
                                          price != 0, price});
        po_scenario *scenario = NULL;
        PO_TRY(po_context_build(matchup->context, setup, &scenario, error));
        g_ptr_array_add(scenarios, scenario);
    }
    return PO_OK;
}

static const GPtrArray *offer_at(const valuation *v, int price) {
    return g_hash_table_lookup(v->offers, &price);
}

/* If the game refuses the price, the offer stays unknown and `error` tells why. */
static po_status try_offer(valuation *v, int price, po_error *error) {
    if (offer_at(v, price)) return PO_OK;
    g_autoptr(GPtrArray) scenarios =
        g_ptr_array_new_with_free_func((GDestroyNotify)po_scenario_free);
    const po_status status = build_offer(v, price, scenarios, error);
    if (status == PO_OK)
        g_hash_table_insert(v->offers, g_memdup2(&price, sizeof price),
                            g_steal_pointer(&scenarios));
    return status == PO_BAD_INPUT ? PO_OK : status;
}

/* Moves a price that the game refuses to the nearest that it allows, which becomes the limit. */
static po_status make_payable(valuation *v, po_price_curve *curve, int *price, po_error *error) {
    PO_TRY(try_offer(v, *price, error));
    if (offer_at(v, *price)) return PO_OK;
    int allowed = 0, refused = *price;
    while (abs(refused - allowed) > 1) {
        const int middle = allowed + (refused - allowed) / 2;
        PO_TRY(try_offer(v, middle, error));
        *(offer_at(v, middle) ? &allowed : &refused) = middle;
    }
    *(refused > 0 ? &curve->highest : &curve->lowest) = *price = allowed;
    return PO_OK;
}

/* Without an offer, the arm is the game as it is. */
static po_status add_arm(const valuation *v, po_task *task, const GPtrArray *offer,
                         po_error *error) {
    const po_matchup *matchup = v->list->matchup;
    const int arm = po_task_arm(task, task->arms->len ? 0 : PO_UNPAIRED);
    for (int turn = 0; turn < matchup->seat_count; turn++) {
        const po_scenario *scenario = offer ? offer->pdata[turn] : matchup->plain;
        g_autofree char *quantity =
            po_quantity_for_seat(&scenario->schema, matchup->goal.quantity, matchup->seats[turn]);
        PO_TRY(po_task_score(task, arm, scenario, quantity, error));
    }
    return PO_OK;
}

/* Keeps the prices that are new and payable, and adds an arm for each after the game as it is. */
static po_status add_arms(valuation *v, po_price_curve *curve, po_task *task, int *prices,
                          int *count, po_error *error) {
    PO_TRY(add_arm(v, task, NULL, error));
    int kept = 0;
    for (int i = 0; i < *count; i++) {
        int price = CLAMP(prices[i], curve->lowest, curve->highest);
        PO_TRY(make_payable(v, curve, &price, error));
        bool known = po_price_curve_at(curve, price);
        for (int earlier = 0; earlier < kept; earlier++) known |= prices[earlier] == price;
        if (known) continue;
        PO_TRY(add_arm(v, task, offer_at(v, price), error));
        prices[kept++] = price;
    }
    *count = kept;
    return PO_OK;
}

/* A game may fail at an extreme price that only the search tries. The search then stays nearer to
 * zero, and the failure is reported. False if no price was extreme enough to be the cause. */
static bool narrow_after_failure(const valuation *v, po_price_curve *curve, const int *prices,
                                 int count, const char *cause) {
    const int first = curve->count ? curve->points[0].price : 0,
              last = curve->count ? curve->points[curve->count - 1].price : 0;
    int farthest = 0;
    for (int i = 0; i < count; i++)
        if ((prices[i] < first || prices[i] > last) && abs(prices[i]) > abs(farthest))
            farthest = prices[i];
    if (farthest == 0) return false;
    if (farthest < 0) curve->lowest = MIN(farthest / 2, first);
    if (farthest > 0) curve->highest = MAX(farthest / 2, last);
    g_free(v->appraisal->failure);
    v->appraisal->failure = g_strdup(cause);
    return true;
}

static bool is_free(const valuation *v, const po_scenario *scenario) {
    return g_ptr_array_find((GPtrArray *)offer_at(v, 0), scenario, NULL);
}

/* The game as it is costs one scenario, however many seats take turns, so each task repeats it. */
static po_status measure(valuation *v, po_price_curve *curve, int *prices, int count,
                         po_error *error) {
    const po_price_list *list = v->list;
    po_context *context = list->matchup->context;
    const bool rough = curve == &v->rough, keeps_distributions = !rough && curve->count == 0;
    const uint64_t few = MAX(list->games / SEARCH_SHARE, MIN(list->games, FEWEST_SEARCH_GAMES));
    g_autoptr(po_task) task = NULL;
    for (;;) {
        po_task_free(task);
        task = rough ? po_task_new(context, PO_SEARCH_GAMES, few)
                     : po_task_new(context, list->survey.task->games, list->games);
        PO_TRY(add_arms(v, curve, task, prices, &count, error));
        if (count == 0) return PO_OK;
        if (keeps_distributions) {
            g_array_index(task->entries, po_entry, 1).tallied = true;
            task->shape = po_digest_text(task->shape, "first grant");
        }
        PO_TRY(po_context_attempt(context, &task, 1, error));
        if (!task->failure) break;
        if (task->failed_scenario == list->matchup->plain)
            return PO_FAIL(error, "%s", task->failure);
        if (!is_free(v, task->failed_scenario) &&
            narrow_after_failure(v, curve, prices, count, task->failure))
            continue;
        v->appraisal->error = g_strdup(task->failure);
        return PO_FAIL(error, "%s", task->failure);
    }
    if (context->stopped) return PO_OK;
    v->appraisal->games_played += (double)task->games * task->entries->len;
    for (int i = 0; i < count; i++)
        po_price_curve_add(
            curve, prices[i],
            po_as_gain(list, po_arm_difference(task, i + 1, list->alpha, PO_FIXED_GAMES)));
    if (keeps_distributions)
        po_store_scenario(list->record, offer_at(v, 0)->pdata[0], task->counts->tallies[1]);
    return PO_OK;
}

static bool has_all_gains(const po_price_curve *curve) {
    for (int i = 0; i < curve->count; i++)
        if (isnan(curve->points[i].gain.mean)) return false;
    return curve->count > 0;
}

static po_status refine(valuation *v, po_price_curve *curve, po_error *error) {
    while (!v->list->matchup->context->stopped && has_all_gains(curve)) {
        int prices[PO_MOST_WANTED_PRICES];
        const int count = po_price_curve_wanted(curve, curve != &v->rough, prices);
        if (count == 0) break;
        PO_TRY(measure(v, curve, prices, count, error));
    }
    return PO_OK;
}

static po_status find_worth(valuation *v, po_error *error) {
    po_appraisal *appraisal = v->appraisal;
    po_price_curve *rough = &v->rough, *fresh = &appraisal->curve;
    const int most = MAX(v->list->most_price, appraisal->price);
    *rough = (po_price_curve){.lowest = -most, .highest = most};
    PO_TRY(measure(v, rough, (int[]){0, appraisal->price}, 2, error));
    PO_TRY(refine(v, rough, error));
    const double worth = has_all_gains(rough) ? floor(po_break_even(rough).mean) : 0;
    const int guess = (int)fmax(fmin(worth, rough->highest), rough->lowest);
    *fresh = (po_price_curve){rough->lowest, rough->highest, guess};
    PO_TRY(measure(v, fresh, (int[]){0, appraisal->price, guess, MIN(guess + 1, fresh->highest)}, 4,
                   error));
    PO_TRY(refine(v, fresh, error));
    appraisal->finished = !v->list->matchup->context->stopped && has_all_gains(fresh);
    return PO_OK;
}

po_status po_appraise(const po_price_list *list, po_appraisal *appraisal, po_error *error) {
    g_autoptr(GHashTable) offers =
        g_hash_table_new_full(g_int_hash, g_int_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    valuation v = {list, appraisal, offers};
    PO_TRY(try_offer(&v, 0, error));
    if (!offer_at(&v, 0)) {
        appraisal->refusal = g_strdup(error->message);
        return PO_OK;
    }
    const po_status status = po_currency_of(list)
                                 ? find_worth(&v, error)
                                 : measure(&v, &appraisal->curve, (int[]){0}, 1, error);
    if (!appraisal->error) return status;
    appraisal->curve = (po_price_curve){0};
    g_free(g_steal_pointer(&appraisal->failure));
    po_context_note_failure(list->matchup->context, appraisal->entry->thing.name, appraisal->error);
    return PO_OK;
}
