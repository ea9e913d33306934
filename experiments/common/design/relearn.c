/* --adapt for seats with a learned policy: they learn on from it, under the design's rules. */
#include "experiments/common/design/design.h"

#include "agents/policy/file.h"
#include "agents/policy/learned.h"
#include "experiments/common/learning/learning.h"

/* Of the budget of `learn`, at each design. */
static const double USUAL_EFFORT = 0.1;

/* Those seats play each other, and whoever has the others. */
static po_status learn_on(const po_design *design, po_setup *setup, const po_scenario *seated,
                          const po_strategy *policy, po_goal goal, po_error *error) {
    po_context *context = design->context;
    g_autoptr(po_setup) table = po_setup_copy(setup);
    for (int seat = 0; seat < seated->schema.layout.seats; seat++)
        po_setup_seat(table, seat,
                      seated->seats[seat] == policy ? NULL : seated->seats[seat]->spec);
    po_setup_seat(table, -1, policy->spec);
    const po_lesson lesson = {.from = policy->spec,
                              .seeds = 1,
                              .games = po_given_count(context->request, "adapt-games", 0),
                              .effort = USUAL_EFFORT};
    g_autoptr(po_matchup) matchup = NULL;
    g_auto(po_learned) learned = {0};
    PO_TRY(po_matchup_open(context, table, PO_EVERY_SEAT, goal, &matchup, error));
    PO_TRY(po_learn(matchup, &lesson, &learned, error));
    for (int turn = 0; learned.file && turn < matchup->seat_count; turn++)
        po_setup_seat(setup, matchup->seats[turn], learned.agent);
    return PO_OK;
}

po_status po_relearn(const po_design *design, po_setup *setup, po_goal goal, po_error *error) {
    unsigned done = 0;
    for (int seat = 0; seat < PO_MAX_SEATS && !design->context->stopped; seat++) {
        if (done >> seat & 1 || !po_agent_is_policy(po_design_agent(design, setup, seat))) continue;
        g_autoptr(po_scenario) seated = NULL;
        PO_TRY(po_context_build(design->context, setup, &seated, error));
        if (seat >= seated->schema.layout.seats) break;
        const po_strategy *policy = seated->seats[seat];
        for (int twin = seat; twin < seated->schema.layout.seats; twin++)
            done |= (unsigned)(seated->seats[twin] == policy) << twin;
        if (po_network_of(policy)) PO_TRY(learn_on(design, setup, seated, policy, goal, error));
    }
    return PO_OK;
}
