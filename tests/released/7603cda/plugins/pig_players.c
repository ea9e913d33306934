/* Two agents that know Pig only by its names, and so play it in C and in Lua. */
#include <playout/module.h>

static po_status configure(void *stake, po_agent_setup *setup, po_error *error) {
    *(int *)stake = po_find_observation(setup->schema, "stake");
    return *(int *)stake < 0 ? PO_REFUSE(error, "there is no stake to see") : PO_OK;
}

static po_status hold_at_five(const void *plan, const po_turn *turn) {
    const po_wide *stake = po_seen(turn, *(const int *)plan, 0);
    PO_EACH (v, turn) turn->move[0][v] = (stake[v] >= 5) & 1;
    return PO_OK;
}

static po_status always_hold(const void *plan, const po_turn *turn) {
    (void)plan;
    PO_EACH (v, turn) turn->move[0][v] = po_all(1);
    return PO_OK;
}

static const po_agent five = {sizeof(po_agent), "five", .plan_size = sizeof(int),
                              .configure = configure, .decide = hold_at_five};
static const po_agent idle = {sizeof(po_agent), "idle", .decide = always_hold};

PO_MODULE(.agents = (const po_agent *const[]){&five, &idle, NULL});
