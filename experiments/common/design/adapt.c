/* --adapt: the seats take turns to tune their agents to the best reply. An optimal agent needs no
 * tuning, since it solves each scenario that it is seated in. */
#include "experiments/common/design/design.h"

#include "agents/policy/file.h"
#include "experiments/common/search/search.h"

enum { USUAL_GAMES = 200000, ROUNDS = 2, MOST_SEATS_APART = 3 };

/* Many seats that play alike share one search, since each would get too few games for one of its
 * own. */
static bool adapt_as_one(const po_design *design, const po_setup *setup, const po_schema *schema) {
    bool alike =
        schema->layout.seats > MOST_SEATS_APART && setup->grants->len + setup->bans->len == 0;
    for (int role = 0; role < schema->role_count; role++) alike &= !schema->roles[role].seats;
    for (int seat = 1; seat < schema->layout.seats; seat++)
        alike &=
            g_str_equal(po_design_agent(design, setup, seat), po_design_agent(design, setup, 0));
    return alike;
}

/* Seats the best reply that `agent` can be tuned to. `tuned` is a seat, or PO_EVERY_SEAT. */
static po_status reply(const po_design *design, po_setup *setup, int tuned, const char *agent,
                       uint64_t games, po_goal goal, bool *changed, po_error *error) {
    const bool adapts_itself = po_agent_solves(design->rules, agent) || po_agent_is_policy(agent);
    if (adapts_itself) g_hash_table_add(design->adapted, g_strdup(agent));
    if (adapts_itself || design->context->stopped) return PO_OK;
    g_autoptr(po_matchup) matchup = NULL;
    g_autoptr(po_agent_family) family = NULL;
    g_autoptr(po_race) race = NULL;
    PO_TRY(po_matchup_open(design->context, setup, tuned, goal, &matchup, error));
    PO_TRY(po_agent_family_read(matchup, agent, &family, error));
    if (family->space->width > 0) g_hash_table_add(design->adapted, g_strdup(agent));
    PO_TRY(po_race_run(matchup, family, games, NULL, &race, error));
    const char *best = po_race_winner(race)->agent;
    for (int seat = 0; seat < matchup->plain->schema.layout.seats; seat++) {
        if (tuned != PO_EVERY_SEAT && tuned != seat) continue;
        if (g_str_equal(best, po_design_agent(design, setup, seat))) continue;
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
    games = MAX(games / (uint64_t)(rounds * searches), 1);
    /* Where they can, adapting players play for their payoff. The goal then only says what is
     * reported. */
    const po_goal goal = po_has_payoff(&rules->schema) ? (po_goal){0} : design->goal;
    bool changed = true;
    for (int round = 0; round < rounds && changed; round++) {
        changed = false;
        for (int seat = 0; seat < searches; seat++)
            PO_TRY(reply(design, setup, searches < seats ? PO_EVERY_SEAT : seat,
                         po_design_agent(design, given, seat), games, goal, &changed, error));
    }
    return po_relearn(design, setup, goal, error);
}

void po_adapt_summarize(const po_design *design, po_record *record) {
    const po_context *context = design->context;
    if (!po_given(context->request, "adapt")) return;
    if (g_hash_table_size(design->adapted) == 0 && !context->stopped) {
        po_record_finding(record, PO_TONE_WARNING,
                          "Nobody adapted, since no agent has a parameter left to tune. Give one "
                          "some, or seat optimal or a learned policy.");
        return;
    }
    bool all_optimal = true, all_policies = true;
    for (int seat = 0; seat < design->rules->schema.layout.seats; seat++) {
        const char *agent = po_design_agent(design, context->setup, seat);
        all_optimal &= po_agent_solves(design->rules, agent);
        all_policies &= po_agent_is_policy(agent);
    }
    po_record_finding(
        record, PO_TONE_NEUTRAL, "%s",
        all_optimal ? "The game was solved anew for each design, so this holds under best play."
        : all_policies
            ? "A learned policy went on learning for each design. It may keep to its old plan, and "
              "the intervals do not cover the luck of its learning."
            : "The players tuned their agents anew for each design. A search finds a lower "
              "bound on what they can do: it covers only the parameters left unset and may "
              "miss their best values, so another strategy may still do better.");
}
