#include "experiments/prices/prices.h"

#include "engine/names.h"
#include <math.h>
#include <string.h>

enum { USUAL_TOTAL = 20000000, FEWEST_USUAL = 2000, MOST_USUAL = 1000000 };
enum { USUAL_PRICES = 8, USUAL_MOST_PRICE = 100000, MOST_PRICE = 10000000 };
static const double USUAL_MARGIN = 0.01;

/* The seats that a quantity names, as win.2, win.attacker and P(points.2>3) do; otherwise all. */
static unsigned seats_named_in(const po_schema *schema, const char *quantity) {
    g_autoptr(GArray) variables = po_variables_of(schema);
    /* Whole words come first, since a name may hold a hyphen. */
    g_autofree char *terms = g_strdelimit(g_strdup(quantity), PO_OPERATORS, ' '),
                    *both = g_strjoin(" ", quantity, terms, NULL);
    g_auto(GStrv) words = g_strsplit_set(both, PO_ENDS_WORD, -1);
    for (char **word = words; *word; word++)
        PO_FOR_ITEMS (po_variable, variable, variables) {
            if (!po_same_name(variable->name, *word)) continue;
            const int seat = schema->outcomes[variable->outcome].seat;
            if (seat || variable->seats) return seat ? 1U << (seat - 1) : variable->seats;
        }
    return (1U << schema->layout.seats) - 1;
}

static po_status open_matchup(po_context *context, po_matchup **matchup, po_error *error) {
    const int wanted = po_given_seat(context->request);
    po_goal goal;
    PO_TRY(po_given_goal_with_of(context->request, &goal, error));
    PO_TRY(po_matchup_open(context, context->setup, wanted, goal, matchup, error));
    if (wanted != PO_EVERY_SEAT) return PO_OK;
    const po_schema *schema = &(*matchup)->plain->schema;
    const unsigned seats = seats_named_in(schema, (*matchup)->goal.quantity);
    (*matchup)->seat_count = 0;
    for (int seat = 0; seat < schema->layout.seats; seat++)
        if (seats >> seat & 1) (*matchup)->seats[(*matchup)->seat_count++] = seat;
    return PO_OK;
}

static po_status check_name(const po_schema *schema, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < schema->thing_count; i++) {
        if (po_same_name(name, schema->things[i].thing.name)) return PO_OK;
        po_suggestion_add(&suggestion, schema->things[i].thing.name);
    }
    return po_refuse_unknown(&suggestion, "thing", NULL, error);
}

static po_status choose_things(const po_price_list *list, po_error *error) {
    const po_request *request = list->matchup->context->request;
    const po_schema *schema = &list->matchup->plain->schema;
    const int named = po_given(request, "thing");
    if (schema->thing_count == 0)
        return PO_REFUSE(error, "%s has nothing that a seat can own, so there is nothing to price",
                         list->matchup->plain->game->name);
    for (int i = 0; i < named; i++)
        PO_TRY(check_name(schema, po_given_item(request, "thing", i), error));
    for (int thing = 0; thing < schema->thing_count; thing++) {
        const po_appraisal appraisal = {&schema->things[thing]};
        bool wanted = named == 0;
        for (int i = 0; i < named; i++)
            wanted |= po_same_name(po_given_item(request, "thing", i), appraisal.entry->thing.name);
        if (wanted) g_array_append_vals(list->appraisals, &appraisal, 1);
    }
    return PO_OK;
}

static double scenarios_for_a_thing(const po_price_list *list) {
    return (list->matchup->seat_count + 1.0) * (po_currency_of(list) ? USUAL_PRICES : 1);
}

/* A round number that keeps the whole list near USUAL_TOTAL games. */
static uint64_t usual_games(const po_price_list *list) {
    const double scenarios = list->appraisals->len * scenarios_for_a_thing(list),
                 games = fmin(fmax(USUAL_TOTAL / scenarios, FEWEST_USUAL), MOST_USUAL),
                 magnitude = pow(10, floor(log10(games)));
    return (uint64_t)(round(games / magnitude) * magnitude);
}

static int usual_price(const po_price_list *list, const po_thing_entry *entry) {
    if (!po_currency_of(list)) return 0;
    const double price =
        entry->thing.cost ? entry->thing.cost : po_observe_thing(&list->survey, entry).paid.mean;
    return fabs(price) <= MOST_PRICE ? (int)lround(price) : 0;
}

static po_status appraise_all(const po_price_list *list, po_task *survey, po_error *error) {
    po_context *context = list->matchup->context;
    const double for_each = (double)list->games * scenarios_for_a_thing(list);
    context->expected_games = (double)survey->games + for_each * list->appraisals->len;
    context->activity = "Observing";
    PO_TRY(po_context_play(context, &survey, 1, error));
    po_store_scenario(list->record, list->matchup->plain, survey->counts->tallies[0]);
    for (unsigned i = 0; i < list->appraisals->len && !context->stopped; i++) {
        po_appraisal *appraisal = &g_array_index(list->appraisals, po_appraisal, i);
        g_autofree char *activity =
            g_strdup_printf("Pricing %u of %u", i + 1, list->appraisals->len);
        appraisal->price = usual_price(list, appraisal->entry);
        context->activity = activity;
        const po_status status = po_appraise(list, appraisal, error);
        context->activity = NULL;
        PO_TRY(status);
        context->expected_games += appraisal->games_played - for_each;
    }
    const char *cause = NULL;
    PO_FOR_ITEMS (po_appraisal, appraisal, list->appraisals) {
        if (!appraisal->error && !appraisal->refusal) return PO_OK;
        if (!cause) cause = appraisal->error;
    }
    return cause ? PO_FAIL(error, "%s", cause) : PO_OK;
}

static void clear_appraisal(void *appraisal) {
    g_free(((po_appraisal *)appraisal)->refusal);
    g_free(((po_appraisal *)appraisal)->failure);
    g_free(((po_appraisal *)appraisal)->error);
}

static po_status prices(po_context *context, po_record *record, po_error *error) {
    g_autoptr(po_matchup) matchup = NULL;
    PO_TRY(open_matchup(context, &matchup, error));
    g_autoptr(GArray) appraisals = g_array_new(false, false, sizeof(po_appraisal));
    g_array_set_clear_func(appraisals, clear_appraisal);
    po_price_list list = {
        matchup, record, .appraisals = appraisals,
        .margin = po_given_number(context->request, "margin", matchup->hints ? USUAL_MARGIN : 0),
        .most_price = (int)po_given_count(context->request, "max-price", USUAL_MOST_PRICE)};
    PO_TRY(choose_things(&list, error));
    list.alpha = context->alpha / appraisals->len;
    list.games = po_context_games(context, usual_games(&list));
    g_autoptr(po_task) survey = po_task_new(context, 0, list.games * (uint64_t)matchup->seat_count);
    list.survey = (po_summary){record, context, matchup->plain, survey};
    PO_TRY(po_task_survey(survey, matchup->plain, error));
    PO_TRY(appraise_all(&list, survey, error));
    po_report_prices(&list);
    return PO_OK;
}

const po_command po_prices_command = {
    .name = "prices",
    .summary = "tell what each thing that a seat can own is worth, and which are traps",
    .details = "It grants each thing to a seat and compares with the same games without it. If the "
               "game has a currency, it also finds the price at which the thing breaks even. In a "
               "quantity, win and a seat's metric without its number (points) follow the seat that "
               "is granted the thing.",
    .examples = "playout prices power-auction\n"
                "playout prices robots --set mode=duel --set ring=spikes\n"
                "playout prices dragoneering --thing knight --of points",
    .groups = PO_OPTIONS_EXPERIMENT,
    .options =
        (const po_option[]){
            {"thing", PO_TAKES_TEXT, "THING", "price only these; default: all", .repeats = true},
            {"seat", PO_TAKES_COUNT, "SEAT",
             "who is granted it; default: the seat that the quantity names, or else each in turn",
             1, PO_MAX_SEATS},
            PO_GOAL_OPTIONS_WITH_OF,
            {"margin", PO_TAKES_NUMBER, "M",
             "a price is fair if the effect at it is provably this small; default: 0.01 for a "
             "share, else 0",
             0, 1e9},
            {"max-price", PO_TAKES_COUNT, "N",
             "look for a worth only between -N and N; default: what the game allows, up to 100,000",
             1, MOST_PRICE},
            {"games", PO_TAKES_COUNT, "N",
             "for each thing, price and seat; default: about 20M in all, fewer with Lua or rollout",
             1, PO_MOST_GAMES},
            {0}},
    .experiment = prices,
};
