#include "view.h"

typedef struct {
    int at;
} hold_plan;

static po_status configure(void *plan, po_agent_setup *setup, po_error *error) {
    (void)error;
    ((hold_plan *)plan)->at = po_int(setup->values, "at");
    return PO_OK;
}

/* It need not watch for a stake that wins, since the rules bank that at once. */
static po_status decide(const void *plan, const po_turn *turn) {
    const po_wide at = po_all(((const hold_plan *)plan)->at), *stake = po_seen(turn, SEE_STAKE, 0);
    po_wide *move = turn->move[0];
    PO_EACH (v, turn) move[v] = po_select(stake[v] < at, po_all(ROLL), po_all(HOLD));
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"at", PO_INT, "20", 1, 1000, .help = "the stake to hold at"},
    {0},
};

const po_agent hold_agent = {
    .size = sizeof(po_agent),
    .name = "hold",
    .help = "rolls until the stake is high enough, or would win",
    .parameters = parameters,
    .plan_size = sizeof(hold_plan),
    .configure = configure,
    .decide = decide,
};
