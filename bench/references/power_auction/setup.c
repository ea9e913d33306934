#include "auction.h"

static int effect_in(const po_values *row, const char *column) {
    static const char *const names[] = {
        "energy",     "attack_flat", "attack_pct", "taken_pct", "shield", "shield_pct", "armor",
        "thorns_pct", "tax_pct",     "heal",       "leech_pct", "bounty", "bank_pct",   "damage",
        "pierce",     "break",       "weaken",     "sap",       "revive", NULL};
    int effect = ref_place_in(names, po_text(row, column));
    return effect < 0 ? NO_EFFECT : effect;
}

static void read_power(setup *s, const po_values *row) {
    const int pool = po_int(row, "pool");
    power *p = &s->pool[pool][s->size[pool]++];
    *p = (power){.name = po_text(row, "name"),
                 .active = strcmp(po_text(row, "timing"), "active") == 0,
                 .target = po_int(row, "target"),
                 .energy_cost = po_int(row, "energy_cost"),
                 .health_cost = po_int(row, "health_cost"),
                 .uses = po_int(row, "uses"),
                 .effect = {effect_in(row, "effect1"), effect_in(row, "effect2")},
                 .amount = {po_int(row, "amount1"), po_int(row, "amount2")}};
    for (int i = 0; i < 2; i++)
        if (p->effect[i] == REVIVE) p->revive += p->amount[i];
    s->auras |= !p->active && p->target == ALL;
}

static void give(setup *s, const ref_grant *grant) {
    player *p = &s->at_start[grant->seat];
    p->health -= grant->price;
    for (int pool = MAJORS; pool <= BADS; pool++)
        for (int row = 0; row < s->size[pool]; row++) {
            if (strcmp(s->pool[pool][row].name, grant->thing) != 0) continue;
            if (pool != MAJORS) {
                gain_minor(s, p, pool, row);
                return;
            }
            gain_major(s, p, row);
            s->granted_to[row] |= 1U << grant->seat;
        }
}

static split read_agent(const po_values *values) {
    return (split){.bid = po_int(values, "bid"),
                   .attack = po_int(values, "attack"),
                   .defend = po_int(values, "defend"),
                   .target = po_int(values, "target"),
                   .purge_above = po_int(values, "purge_above")};
}

static void configure(void *memory, const ref_scenario *scenario) {
    setup *s = memory;
    const po_values *values = scenario->values;
    s->players = po_int(values, "players");
    s->rounds = po_int(values, "rounds");
    s->max_bids = po_int(values, "max_bids");
    s->purge_cost = po_int(values, "purge_cost");
    s->minors_from = po_int(values, "minors_from");
    s->pricing = po_int(values, "pricing");
    s->burn = po_int(values, "burn");
    s->ties_copy = strcmp(po_text(values, "tied_bids"), "copy") == 0;
    s->taxes = po_length(values, "shield_tax");
    for (int i = 0; i < s->taxes; i++) s->shield_tax[i] = po_item(values, "shield_tax", i);
    for (int i = 0; i < po_length(values, "powers"); i++)
        read_power(s, po_row(values, "powers", i));
    if (s->size[GOODS] + s->size[BADS] == 0) s->minors_from = 0;
    s->offered = s->players * po_int(values, "powers_per_player");
    if (s->offered > s->size[MAJORS]) s->offered = s->size[MAJORS];
    for (int seat = 0; seat < s->players; seat++) {
        s->at_start[seat].health = po_int(values, "health");
        s->agents[seat] = scenario->agents[seat].name ? read_agent(scenario->agents[seat].values)
                                                      : (split){.recorded = true};
    }
    for (int i = 0; i < scenario->grant_count; i++) give(s, &scenario->grants[i]);
}

static int metric_place(const void *memory, const char *name) {
    static const char *const whole[] = {"rounds", "survivors", "all_dead", "purges", NULL};
    static const char *const by_seat[] = {"spent", "powers", "health", "damage", "tax", NULL};
    static const char *const by_power[] = {"owners", "price", "casts", NULL};
    const setup *s = memory;
    int family = ref_place_in(by_power, name);
    for (int row = 0; family >= 0 && row < s->size[MAJORS]; row++)
        if (strcmp(ref_item_of(name), s->pool[MAJORS][row].name) == 0)
            return OWNERS + family * ROWS + row;
    family = ref_place_in(by_seat, name);
    return family < 0 ? ref_place_in(whole, name) : SPENT + family * SEATS + ref_seat_of(name);
}

const ref_rules ref_power_auction = {
    .game = "power-auction",
    .agents = (const char *const[]){"split", NULL},
    .workloads = (const ref_workload[]){{"split", "power-auction :split"}, {0}},
    .setup_size = sizeof(setup),
    .configure = configure,
    .metric_place = metric_place,
    .play = auction_play,
};
