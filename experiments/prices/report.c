/* The price list for people and for programs. */
#include "experiments/prices/prices.h"

#include "experiments/common/evidence.h"
#include <math.h>

enum { MOST_NAMED = 5, MOST_CURVES = 4 };
static const double OFTEN_OWNED = 0.5;

typedef enum { UNDECIDED, DOMINANT, TRAP, FAIR, HELPFUL, HARMFUL, NEGLIGIBLE } verdict;
static const char *const verdict_names[] = {"undecided", "dominant", "trap",      "fair",
                                            "helpful",   "harmful",  "negligible"};

typedef struct {
    const po_appraisal *appraisal;
    const char *name;
    po_estimate gain, gain_at_price;
    po_estimate worth; /* missing if it lies beyond the limits */
    int beyond;        /* 1 above the highest price, -1 below the lowest */
    bool at_a_cliff, is_uncharged, rests_on_charge;
    verdict verdict;
    po_ownership observed;
    size_t number; /* in the game's order, which the answer keeps */
} line;

static po_estimate gain_at(const po_appraisal *appraisal, int price) {
    const po_price_point *point = po_price_curve_at(&appraisal->curve, price);
    return point ? point->gain : po_no_estimate();
}

static verdict judge(const line *l, double margin) {
    const bool priced = l->appraisal->price != 0;
    const po_estimate gain = priced ? l->gain_at_price : l->gain;
    if (isnan(gain.mean)) return UNDECIDED;
    const po_verdict found = po_judge(gain, -margin, margin);
    if (found == PO_INSIDE) return priced ? FAIR : NEGLIGIBLE;
    if (priced) return found == PO_UNDECIDED ? UNDECIDED : gain.mean > 0 ? DOMINANT : TRAP;
    return gain.low > 0 ? HELPFUL : gain.high < 0 ? HARMFUL : UNDECIDED;
}

static bool lacks_winners(const po_price_list *list) {
    return g_str_equal(list->matchup->goal.quantity, PO_OWN_WIN) &&
           po_task_lacks_winners(list->survey.task, po_task_quantity(list->survey.task, "win.1"));
}

/* Whether the thing matters, and every price had the very same effect. */
static bool is_uncharged(const po_price_curve *curve) {
    bool same = curve->count > 1 && curve->points[0].gain.mean != 0;
    for (int i = 1; i < curve->count; i++)
        same &= curve->points[i].gain.mean == curve->points[0].gain.mean;
    return same;
}

/* Only a thing that harms even when free is a trap however its price is taken. */
static bool rests_on_charge(const line *l, double margin) {
    return l->appraisal->price && l->verdict != UNDECIDED &&
           !(l->verdict == TRAP && l->gain.high < -margin);
}

static line line_of(const po_price_list *list, const po_appraisal *appraisal) {
    line l = {appraisal,
              appraisal->entry->thing.name,
              gain_at(appraisal, 0),
              appraisal->price ? gain_at(appraisal, appraisal->price) : po_no_estimate(),
              appraisal->finished ? po_break_even(&appraisal->curve) : po_no_estimate(),
              .observed = po_observe_thing(&list->survey, appraisal->entry)};
    if (isinf(l.worth.mean)) {
        l.beyond = l.worth.mean > 0 ? 1 : -1;
        l.worth = po_no_estimate();
    }
    l.at_a_cliff = !isnan(l.worth.mean) && po_breaks_even_at_a_cliff(&appraisal->curve);
    /* A sudden fall may lie anywhere between two prices, so the interval takes in both. */
    if (l.at_a_cliff) l.worth = (po_estimate){l.worth.mean, floor(l.worth.low), ceil(l.worth.high)};
    l.verdict = l.gain.mean == 0 && lacks_winners(list) ? UNDECIDED : judge(&l, list->margin);
    l.is_uncharged = is_uncharged(&appraisal->curve);
    l.rests_on_charge = rests_on_charge(&l, list->margin);
    return l;
}

/* Where nothing has a price, things differ only in their effect, and the clear best dominates. */
static void mark_dominant(GArray *lines, double margin) {
    line *best = NULL;
    for (line *l = (void *)lines->data; l < (line *)(void *)lines->data + lines->len; l++) {
        if (l->appraisal->price || isnan(l->gain.mean)) return;
        if (!best || l->gain.mean > best->gain.mean) best = l;
    }
    if (lines->len < 2 || best->verdict != HELPFUL) return;
    PO_FOR_ITEMS (line, l, lines)
        if (l != best && l->gain.high + margin >= best->gain.low) return;
    best->verdict = DOMINANT;
}

static int best_first(const void *first, const void *second) {
    const double a = fmax(((const line *)first)->gain.mean, -INFINITY),
                 b = fmax(((const line *)second)->gain.mean, -INFINITY);
    return (a < b) - (a > b);
}

static int limit_of(const line *l) {
    return l->beyond > 0 ? l->appraisal->curve.highest : l->appraisal->curve.lowest;
}

/* What the answer tells of a thing beyond its row in the list. */
static void add_details(const po_price_list *list, const line *l, json_t *row) {
    const po_appraisal *appraisal = l->appraisal;
    PO_SET(row, "price", appraisal->price ? appraisal->price : PO_MISSING_INTEGER);
    PO_SET(row, "effect_at_price", po_as_gain(list, l->gain_at_price));
    PO_SET(row, "observed",
           PO_OBJECT("pick_rate", l->observed.pick_rate, "price_paid", l->observed.paid,
                     "owners_win", l->observed.win));
    if (l->beyond) PO_SET(row, l->beyond > 0 ? "worth_above" : "worth_below", limit_of(l));
    if (appraisal->failure) PO_SET(row, "failed", appraisal->failure);
    if (appraisal->error) PO_SET(row, "error", appraisal->error);
    if (l->at_a_cliff) PO_SET(row, "worth_at_cliff", json_true());
    if (l->rests_on_charge) PO_SET(row, "rests_on_charge", json_true());
    if (l->is_uncharged) PO_SET(row, "uncharged", json_true());
    if (appraisal->refusal) PO_SET(row, "refused", appraisal->refusal);
}

static void add_list(const po_price_list *list, const GArray *lines, po_heading effect) {
    const char *currency = po_currency_of(list);
    bool any_worth = false, any_beyond = false;
    PO_FOR_ITEMS (line, l, lines) any_worth |= !isnan(l->worth.mean), any_beyond |= l->beyond != 0;
    g_autofree char *worth = g_strconcat("Worth", currency ? " in " : NULL, currency, NULL);
    po_sheet *sheet = PO_SHEET(list->record, "prices", "Tested: granted free", PO_SHEET_SUMMARY,
                               {"name", "Thing", PO_CELL_TEXT}, effect,
                               {"worth", worth, PO_CELL_ESTIMATE, any_worth ? 0 : PO_HINT_HIDDEN},
                               {"worth_beyond", any_worth ? "Or" : worth, PO_CELL_TEXT,
                                any_beyond ? 0 : PO_HINT_HIDDEN, PO_NO_KEY},
                               {"price", "Price", PO_CELL_REAL, PO_HINT_HIDDEN, PO_NO_KEY},
                               {"verdict", "Verdict", PO_CELL_TEXT, PO_HINT_HIDDEN});
    po_sheet_note(sheet, "The intervals of a column hold all at once.%s",
                  currency ? " Worth is the price at which a thing breaks even." : "");
    po_answer_rows(list->record, "things", sheet);
    po_order_keys(sheet, "name effect worth price effect_at_price");
    PO_FOR_ITEMS (line, l, lines) {
        g_autofree char *beyond =
            l->beyond ? g_strdup_printf("%s %d", l->beyond > 0 ? "above" : "below", limit_of(l))
                      : NULL;
        po_place_next_object(sheet, l->number);
        json_t *row = PO_PUT(sheet, l->name, po_as_gain(list, l->gain), l->worth, beyond,
                             l->appraisal->price ? (double)l->appraisal->price : NAN,
                             verdict_names[l->verdict]);
        add_details(list, l, row);
    }
    list->record->main_sheet = sheet;
    PO_FIGURE(list->record, PO_FIGURE_TORNADO, "effects", "What each thing does when free",
              .sheet = sheet, .x = "name", .y = "effect");
    if (any_worth)
        PO_FIGURE(list->record, PO_FIGURE_FOREST, "worth", "What each thing is worth",
                  "The price at which it breaks even.", sheet, "name", "worth",
                  .has_reference = true, .reference_label = "worthless");
}

static void add_priced(const po_price_list *list, const GArray *lines, po_heading effect) {
    po_sheet *sheet =
        PO_SHEET(list->record, "at_price", "Tested: granted at its price", PO_SHEET_SUMMARY,
                 {"name", "Thing", PO_CELL_TEXT}, {"price", "Price", PO_CELL_INTEGER}, effect,
                 {"verdict", "Verdict", PO_CELL_TEXT});
    PO_FOR_ITEMS (line, l, lines) {
        if (isnan(l->gain_at_price.mean)) continue;
        if (!l->appraisal->entry->thing.cost)
            po_sheet_note(sheet, "Where the game lists no price, it is the mean that was paid.");
        PO_PUT(sheet, l->name, l->appraisal->price, po_as_gain(list, l->gain_at_price),
               verdict_names[l->verdict]);
    }
    if (sheet->rows > 1)
        PO_FIGURE(list->record, PO_FIGURE_TORNADO, "at_price", "Does it pay at its price?",
                  .sheet = sheet, .x = "name", .y = "effect");
}

static void add_curves(const po_price_list *list, const GArray *lines, po_heading effect) {
    if (!po_currency_of(list)) return;
    g_autofree char *price = g_strconcat("Price in ", po_currency_of(list), NULL);
    po_sheet *sheet =
        PO_SHEET(list->record, "by_price", "The effect at each price", PO_SHEET_DATA,
                 {"name", "Thing", PO_CELL_TEXT}, {"price", price, PO_CELL_INTEGER}, effect);
    bool all_found = true;
    PO_FOR_ITEMS (line, l, lines) {
        all_found &= isfinite(l->worth.high - l->worth.low);
        const po_price_curve *curve = &l->appraisal->curve;
        for (int i = 0; i < curve->count; i++)
            PO_PUT(sheet, l->name, curve->points[i].price, po_as_gain(list, curve->points[i].gain));
    }
    if (all_found && lines->len <= MOST_CURVES)
        PO_FIGURE(list->record, PO_FIGURE_CURVES, "by_price", "The effect at each price",
                  .sheet = sheet, .x = "price", .y = "effect", .series = "name",
                  .has_reference = true, .reference_label = "breaks even");
}

static void say_the_best(const po_price_list *list, const line *best) {
    if (isnan(best->gain.mean)) {
        if (!list->matchup->context->stopped && !best->appraisal->refusal &&
            !best->appraisal->error)
            po_record_finding(list->record, PO_TONE_WARNING, "No game gave a value of %s.",
                              po_matchup_label(list->matchup));
        return;
    }
    g_autofree char *worth =
        isnan(best->worth.mean)
            ? g_strdup("")
            : g_strdup_printf(" It is worth %s %s.", po_say_estimate(best->worth, 0).text,
                              po_currency_of(list));
    po_record_finding(
        list->record, PO_TONE_NEUTRAL, "Granted free, %s changes a seat's %s by %s%s.%s",
        best->name, po_matchup_label(list->matchup),
        po_say_estimate(po_as_gain(list, best->gain), list->matchup->hints | PO_HINT_SIGNED).text,
        list->appraisals->len > 1 ? ", the best of those tested" : "", worth);
}

static void say_verdict(const po_price_list *list, const GArray *lines, verdict wanted,
                        po_tone tone, const char *opening) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    PO_FOR_ITEMS (line, l, lines) {
        if (l->verdict != wanted || (wanted == DOMINANT && !l->appraisal->price)) continue;
        g_ptr_array_add(names,
                        l->appraisal->price && wanted != FAIR && !isnan(l->worth.mean)
                            ? g_strdup_printf("%s (costs %d, worth %s)", l->name,
                                              l->appraisal->price, po_say_mean(l->worth, 0).text)
                            : g_strdup(l->name));
    }
    g_autofree char *all = po_say_list(names, MOST_NAMED);
    if (names->len) po_record_finding(list->record, tone, "%s: %s.", opening, all);
}

static void say_limits(const po_price_list *list, const GArray *lines, int side) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int limit = side * INT_MAX;
    bool failed = false;
    PO_FOR_ITEMS (line, l, lines) {
        if (l->beyond != side) continue;
        g_ptr_array_add(names, (void *)l->name);
        failed |= l->appraisal->failure != NULL;
        limit = side * MIN(side * limit, side * limit_of(l));
    }
    if (names->len == 0) return;
    g_autofree char *all = po_say_list(names, MOST_NAMED);
    const char *reason = failed || side * limit >= list->most_price ? "the most that was tried"
                         : side > 0                                 ? "the most that a seat can pay"
                                    : "the most that a seat can be given";
    po_record_finding(list->record, PO_TONE_WARNING, "%s %s %s, %s: %s.",
                      side > 0 ? "Still a gain at a price of" : "Still a loss when it comes with",
                      po_say_integer((int64_t)side * limit).text, po_currency_of(list), reason,
                      all);
}

static void say_caveats(const po_price_list *list, const GArray *lines) {
    g_autoptr(GPtrArray) owned = g_ptr_array_new();
    g_autoptr(GPtrArray) abrupt = g_ptr_array_new();
    PO_FOR_ITEMS (line, l, lines) {
        if (l->at_a_cliff) g_ptr_array_add(abrupt, (void *)l->name);
        if (l->appraisal->refusal)
            po_record_finding(list->record, PO_TONE_WARNING, "%s could not be tested: %s.", l->name,
                              l->appraisal->refusal);
        else if (l->appraisal->price && l->observed.pick_rate.mean > OFTEN_OWNED)
            g_ptr_array_add(owned, (void *)l->name);
    }
    g_autofree char *all = po_say_list(owned, MOST_NAMED),
                    *cliffs = po_say_list(abrupt, MOST_NAMED);
    if (abrupt->len)
        po_record_finding(list->record, PO_TONE_WARNING,
                          "The worth of %s lies where one more unit of price makes a sudden "
                          "difference, so it may tell more of a threshold in the rules or in the "
                          "agents than of the thing.",
                          cliffs);
    if (owned->len)
        po_record_finding(
            list->record, PO_TONE_NEUTRAL,
            "These agents mostly come to own %s anyway, so a grant may only save them the "
            "price. An agent that never buys it shows its full worth.",
            all);
    if (!po_currency_of(list))
        po_record_finding(list->record, PO_TONE_NEUTRAL,
                          "The game names no currency, so things have an effect but no worth.");
}

static void say_charges(const po_price_list *list, const GArray *lines) {
    g_autoptr(GPtrArray) uncharged = g_ptr_array_new();
    g_autoptr(GPtrArray) resting = g_ptr_array_new();
    PO_FOR_ITEMS (line, l, lines)
        if (l->is_uncharged || l->rests_on_charge)
            g_ptr_array_add(l->is_uncharged ? uncharged : resting, (void *)l->name);
    g_autofree char *free_ones = po_say_list(uncharged, MOST_NAMED),
                    *others = po_say_list(resting, MOST_NAMED);
    if (uncharged->len)
        po_record_finding(list->record, PO_TONE_WARNING,
                          "No price changed the effect of %s. If the rules do not charge for a "
                          "grant, its worth and verdict mean nothing.",
                          free_ones);
    if (resting->len)
        po_record_finding(list->record, PO_TONE_NEUTRAL,
                          "The verdict on %s rests on how the rules charge for a grant, which may "
                          "cost more or less than buying in play. 'playout moves' tests the "
                          "purchase itself.",
                          others);
}

static void say_failures(const po_price_list *list) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *cause = NULL;
    PO_FOR_ITEMS (po_appraisal, appraisal, list->appraisals) {
        if (!appraisal->failure) continue;
        g_ptr_array_add(names, (void *)appraisal->entry->thing.name);
        cause = cause ? cause : appraisal->failure;
    }
    g_autofree char *all = po_say_list(names, MOST_NAMED);
    if (cause)
        po_record_finding(list->record, PO_TONE_WARNING,
                          "The game failed at some price of %s, so the search went no further: %s",
                          all, cause);
}

static void add_findings(const po_price_list *list, const GArray *lines) {
    const line *best = &g_array_index(lines, line, 0);
    if (lacks_winners(list)) po_warn_of_no_winners(list->record);
    say_the_best(list, best);
    if (best->verdict == DOMINANT && !best->appraisal->price)
        po_record_finding(list->record, PO_TONE_WARNING,
                          "%s is dominant: it does provably more than any other.", best->name);
    say_verdict(list, lines, DOMINANT, PO_TONE_WARNING, "Dominant, a clear gain at the price");
    say_verdict(list, lines, TRAP, PO_TONE_WARNING, "Traps, a clear loss at the price");
    say_verdict(list, lines, FAIR, PO_TONE_GOOD, "Fairly priced");
    say_verdict(list, lines, HARMFUL, PO_TONE_NEUTRAL, "Harmful even when free");
    say_verdict(list, lines, NEGLIGIBLE, PO_TONE_NEUTRAL, "Of next to no effect");
    say_limits(list, lines, 1);
    say_limits(list, lines, -1);
    say_failures(list);
    say_charges(list, lines);
    say_caveats(list, lines);
}

static void add_setup(const po_price_list *list) {
    const po_matchup *matchup = list->matchup;
    po_record *record = list->record;
    g_autofree char *seats = po_matchup_say_seats(matchup);
    po_record_title(record, "%s: what things are worth", matchup->plain->game->name);
    po_summarize_setup(record, matchup->setup, matchup->plain);
    po_summarize_seats(record, matchup->plain);
    po_record_fact(record, PO_FACT_SETUP, "Granted to", "%s", seats);
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s for each thing%s%s",
                   po_say_integer((int64_t)list->games * matchup->seat_count).text,
                   po_currency_of(list) ? " and price" : "",
                   matchup->seat_count > 1 ? ", over all seats" : "");
    PO_SET(record->answer, "of", matchup->goal.quantity);
    PO_SET(record->answer, "seat",
           matchup->seat_count == 1 ? matchup->seats[0] + 1 : PO_MISSING_INTEGER);
    PO_SET(record->answer, "games", list->games, "currency", po_currency_of(list));
}

void po_report_prices(const po_price_list *list) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(line));
    PO_FOR_ITEMS (po_appraisal, appraisal, list->appraisals) {
        line l = line_of(list, appraisal);
        l.number = lines->len;
        g_array_append_vals(lines, &l, 1);
    }
    mark_dominant(lines, list->margin);
    add_setup(list);

    g_array_sort(lines, best_first);
    g_autofree char *label = g_strconcat("Effect on ", po_matchup_label(list->matchup), NULL);
    const po_heading effect = {"effect", label, PO_CELL_ESTIMATE,
                               list->matchup->hints | PO_HINT_SIGNED};
    add_list(list, lines, effect);
    add_priced(list, lines, effect);
    add_curves(list, lines, effect);
    po_tabulate_owners(&list->survey);
    add_findings(list, lines);
}
