/* Best replies in turn. An optimal agent needs none: it solves each scenario that it is seated in.
 */
#include "experiments/common/design/adapt.h"

#include "experiments/common/search/search.h"
#include <string.h>

enum { USUAL_GAMES = 200000, ROUNDS = 2, MOST_SEATS_APART = 3 };

bool po_is_optimal(const char *agent) {
    size_t length = strlen("optimal");
    return agent && g_ascii_strncasecmp(agent, "optimal", length) == 0 &&
           (!agent[length] || agent[length] == ':');
}

static const char *goal_in(const po_request *request) {
    return po_given_text(request, po_given(request, "minimize") ? "minimize" : "maximize");
}

po_status po_adapt_check(const po_design *design, po_error *error) {
    const po_request *request = design->context->request;
    if (po_given(request, "maximize") && po_given(request, "minimize"))
        return PO_REFUSE(error, "choose either --maximize or --minimize");
    if (!po_given(request, "adapt"))
        return po_given(request, "adapt-games") ? PO_REFUSE(error, "--adapt-games needs --adapt")
                                                : PO_OK;
    if (design->rules->schema.layout.contest == PO_NO_WINNER && !goal_in(request))
        return PO_REFUSE(error, "nobody wins this game, so --adapt needs to know what the players "
                                "want: give --maximize or --minimize");
    return PO_OK;
}

/* Many seats that play alike share one search, since a search each would be too thin. */
static bool adapt_as_one(const po_design *design, const po_setup *setup, const po_schema *schema) {
    const char *usual = design->rules->library->default_agent;
    bool alike = schema->layout.seats > MOST_SEATS_APART && setup->grants->len == 0;
    for (int role = 0; role < schema->role_count; role++) alike &= !schema->roles[role].seats;
    for (int seat = 1; seat < schema->layout.seats; seat++)
        alike &= g_str_equal(po_seated_agent(setup, seat, usual), po_seated_agent(setup, 0, usual));
    return alike;
}

static po_status reply(const po_design *design, po_search *search, po_setup *setup, int seats,
                       bool *changed, po_error *error) {
    if (po_is_optimal(search->agent) || design->context->stopped) return PO_OK;
    g_autofree char *best = NULL;
    PO_TRY(po_search_best(design->context, search, &best, error));
    for (int seat = 0; seat < seats; seat++) {
        if (search->seat != PO_EVERY_SEAT && search->seat != seat) continue;
        if (g_str_equal(best, po_seated_agent(setup, seat, design->rules->library->default_agent)))
            continue;
        po_setup_seat(setup, seat, best);
        *changed = true;
    }
    return PO_OK;
}

po_status po_adapt(const po_design *design, po_setup *setup, po_error *error) {
    po_context *context = design->context;
    if (!po_given(context->request, "adapt")) return PO_OK;
    g_autoptr(po_setup) given = po_setup_copy(setup);
    g_autoptr(po_setup) bare = po_setup_copy(setup);
    for (int seat = -1; seat < PO_MAX_SEATS; seat++) po_setup_seat(bare, seat, NULL);
    g_autoptr(po_scenario) rules = NULL;
    PO_TRY(po_context_build(context, bare, &rules, error));
    int seats = rules->schema.layout.seats;
    int searches = adapt_as_one(design, setup, &rules->schema) ? 1 : seats;
    int rounds = seats > 1 ? ROUNDS : 1;
    uint64_t games =
        po_given_count(context->request, "adapt-games", po_context_usual(context, USUAL_GAMES));
    po_search search = {.setup = setup, .games = MAX(games / (uint64_t)(rounds * searches), 1)};
    if (rules->schema.layout.contest == PO_NO_WINNER) {
        search.quantity = goal_in(context->request);
        search.minimize = po_given(context->request, "minimize");
    }
    bool changed = true;
    for (int round = 0; round < rounds && changed; round++) {
        changed = false;
        for (int seat = 0; seat < searches; seat++) {
            search.seat = searches < seats ? PO_EVERY_SEAT : seat;
            search.agent = po_seated_agent(given, seat, rules->library->default_agent);
            PO_TRY(reply(design, &search, setup, seats, &changed, error));
        }
    }
    return PO_OK;
}

void po_adapt_summarize(const po_design *design, po_record *record) {
    const po_context *context = design->context;
    if (!po_given(context->request, "adapt")) return;
    bool all_optimal = true;
    for (int seat = 0; seat < design->rules->schema.layout.seats; seat++)
        all_optimal &= po_is_optimal(po_seated_agent(context->setup, seat, NULL));
    po_record_finding(
        record, PO_TONE_NEUTRAL, "%s",
        all_optimal ? "The game was solved anew for each design, so this holds under best play."
                    : "The players tuned their agents anew for each design. That covers only the "
                      "parameters left unset, so another kind of strategy may still do better.");
}
