/* The four simple combat styles: finisher, leveller, turtle and berserker. */
#include "strategy.h"

/* A style declares and uses only its own of these parameters. */
typedef struct {
    strategy shared;
    int reach, overkill, depth, risk, risk_at_edge, keep, burn;
} style_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    style_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    plan->reach = po_int(setup->values, "reach");
    plan->overkill = po_int(setup->values, "overkill");
    plan->depth = po_int(setup->values, "depth");
    plan->risk = po_int(setup->values, "risk");
    plan->risk_at_edge = po_int(setup->values, "risk_at_edge");
    plan->keep = po_int(setup->values, "keep");
    plan->burn = po_int(setup->values, "burn");
    return PO_OK;
}

/* Defends by its place in the standing, and aims at the strongest opponent. */
PO_INLINE void guard_and_face_leader(const strategy *plan, situation *now) {
    const po_wide at_edge =
        po_select(now->health >= now->most, percent_of(now->energy, plan->guard[FIRST]),
                  percent_of(now->energy, plan->guard[LAST]));
    now->shields =
        po_select(is_first_or_last(now), at_edge, percent_of(now->energy, plan->guard[MIDDLE]));
    po_clear_if(&now->shields, leads_a_duel(now));
    now->target = now->strongest;
}

/* The finisher sizes an attack to kill the weakest, and spends what is left on the strongest. */
static void finisher_intends(const strategy *shared, situation *now) {
    const style_plan *plan = (const style_plan *)shared;
    guard_and_face_leader(shared, now);
    po_set_if(&now->target, now->weakest, now->least <= scaled(now->energy, plan->reach));
}

static void finisher_attacks(const strategy *shared, situation *now) {
    const style_plan *plan = (const style_plan *)shared;
    attack_seat(shared, now, now->target, scaled(now->least, plan->overkill));
    attack_seat(shared, now, now->strongest, now->energy);
}

static po_status finisher_decides(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){finisher_intends, finisher_attacks}, turn);
}

static const po_parameter finisher_parameters[] = {
    STRATEGY_PARAMETERS("value", "20", "52", "385", "79"),
    GUARD_PARAMETERS("53", "18", "13"),
    {"reach", PO_INT, "82", 50, 400, .step = 10,
     .help = "it goes for the weakest once that health is at most this percent of its own energy"},
    {"overkill", PO_INT, "126", 50, 400, .step = 10,
     .help = "percent of that health to attack with; the rest goes to the strongest"},
    {0},
};

const po_agent finisher_agent =
    AGENT("finisher", finisher_parameters, style_plan, configure, finisher_decides,
          "kills the weakest opponent when it can, and spends the rest on the strongest");

/* The leveller attacks each opponent near the top by how far it stands out. */
static void leveller_attacks(const strategy *shared, situation *now) {
    const style_plan *plan = (const style_plan *)shared;
    const po_wide level = now->most - percent_of(now->most, plan->depth), energy = now->energy;
    po_wide excess[MOST_PLAYERS], total = {0};
    for (int seat = 0; seat < now->players; seat++) {
        excess[seat] = po_only_if(at_least_0(now->healths[seat] - level), now->opponent[seat]);
        total += excess[seat];
    }
    for (int seat = 0; seat < now->players; seat++)
        attack_seat(shared, now, po_all(seat + 1),
                    times_64ths(energy, in_64ths(excess[seat], total)));
}

static po_status leveller_decides(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){guard_and_face_leader, leveller_attacks}, turn);
}

static const po_parameter leveller_parameters[] = {
    STRATEGY_PARAMETERS("few", "22", "28", "192", "73"),
    GUARD_PARAMETERS("65", "15", "8"),
    {"depth", PO_INT, "8", 0, 100, .step = 5,
     .help = "opponents within this percent of the strongest one's health share its attack"},
    {0},
};

const po_agent leveller_agent =
    AGENT("leveller", leveller_parameters, style_plan, configure, leveller_decides,
          "attacks the opponents with the most health, in proportion to their lead");

/* The turtle raises as many shields as it could bear the tax on, if nobody attacked it. */
static void turtle_intends(const strategy *shared, situation *now) {
    const style_plan *plan = (const style_plan *)shared;
    const po_wide rate =
        po_all(now->turn->ask->facts[SEE_SHIELD_TAX]) + seen(now, SEE_PASSIVE + TAX_PCT, now->own);
    const po_wide bearable =
        po_select(is_first_or_last(now), percent_of(now->health, plan->risk_at_edge),
                  percent_of(now->health, plan->risk));
    const po_wide tax_on_all = times_64ths(scaled(now->energy, 500), in_64ths(rate, po_all(500)));
    now->shields = po_select(tax_on_all > bearable,
                             times_64ths(now->energy, in_64ths(bearable, tax_on_all)), now->energy);
    po_clear_if(&now->shields, leads_a_duel(now));
    now->target = now->strongest;
}

static po_status turtle_decides(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){turtle_intends}, turn);
}

static const po_parameter turtle_parameters[] = {
    STRATEGY_PARAMETERS("thin", "13", "45", "216", "72"),
    {"risk", PO_INT, "8", 0, 100, .step = 5,
     .help = "percent of its health that the tax may take if nobody attacks it"},
    {"risk_at_edge", PO_INT, "21", 0, 100, .step = 5,
     .help = "the same while it has the most or the least health, and so draws attacks"},
    {0},
};

const po_agent turtle_agent =
    AGENT("turtle", turtle_parameters, style_plan, configure, turtle_decides,
          "raises all the shields whose tax it can bear, and hits the leader with the rest");

/* Health above the others' only draws attacks, so the berserker burns it as energy. */
static void berserker_intends(const strategy *shared, situation *now) {
    const style_plan *plan = (const style_plan *)shared;
    const po_wide spare = at_least_0(now->health - scaled(now->most, plan->keep));
    now->to_burn = po_only_if(percent_of(spare, plan->burn), now->opponents > 1);
    guard_and_face_leader(shared, now);
}

static po_status berserker_decides(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){berserker_intends}, turn);
}

static const po_parameter berserker_parameters[] = {
    STRATEGY_PARAMETERS("bargain", "20", "23", "215", "92"),
    GUARD_PARAMETERS("22", "16", "5"),
    {"keep", PO_INT, "65", 0, 200, .step = 10,
     .help = "percent of the strongest opponent's health that it keeps for itself"},
    {"burn", PO_INT, "42", 0, 100, .step = 10,
     .help = "percent of its health above that to burn, as far as the game allows"},
    {0},
};

const po_agent berserker_agent =
    AGENT("berserker", berserker_parameters, style_plan, configure, berserker_decides,
          "burns its spare health as energy, and throws it all at the leader");
