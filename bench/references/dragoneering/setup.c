#include "setup.h"

#include <math.h>

static const char *const agent_names[] = {"idle", "mix", NULL};

static void read_tables(setup *s, const po_values *values) {
    const char *tie = po_text(values, "tied_second");
    unsigned hubs = 0;
    s->town_count = po_length(values, "towns");
    for (int i = 0; i < s->town_count; i++) {
        const po_values *row = po_row(values, "towns", i);
        int low = po_int(row, "low");
        s->towns[i] = (town){po_int(row, "high"), low,
                             strcmp(tie, "low") == 0 ? low : strcmp(tie, "one") == 0};
        if (po_int(row, "hub")) hubs |= 1U << i;
    }
    s->dragon_count = po_length(values, "dragons");
    for (int i = 0; i < s->dragon_count; i++) {
        const po_values *row = po_row(values, "dragons", i);
        s->dragons[i] =
            (dragon){po_int(values, "shuffle") ? po_int(row, "tier") : i, po_int(row, "health"),
                     po_int(row, "attack"), po_int(row, "garnets"),
                     hubs | 1U << po_int(row, "town1") | 1U << po_int(row, "town2")};
        int at = i;
        for (; at > 0 && s->dragons[s->deck[at - 1]].tier > s->dragons[i].tier; at--)
            s->deck[at] = s->deck[at - 1];
        s->deck[at] = i;
    }
    for (int at = 0; at < s->dragon_count; at++)
        for (int later = at; later < s->dragon_count; later++)
            s->same_tier_from_here[at] +=
                s->dragons[s->deck[later]].tier == s->dragons[s->deck[at]].tier;
}

/* Whole weights in the same ratio. The tests use at most two decimals. */
static void read_weights(const po_values *values, int *weights) {
    static const char *const names[KINDS] = {"attack", "train", "eat", "rest"};
    int common = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        weights[kind] = (int)lround(100 * po_real(values, names[kind]));
        for (int other = weights[kind]; other;) {
            int rest = common % other;
            common = other;
            other = rest;
        }
    }
    for (int kind = 0; common && kind < KINDS; kind++) weights[kind] /= common;
}

static void read_mix(agent *mix, const po_values *values) {
    int weights[KINDS];
    read_weights(values, weights);
    for (unsigned allowed = 1; allowed < 1 << KINDS; allowed++) {
        int sum = 0;
        for (int uniform = 0; sum == 0; uniform++)
            for (int kind = 0; kind < KINDS; kind++)
                mix->running[allowed][kind] = sum +=
                    allowed >> kind & 1 ? weights[kind] + uniform : 0;
    }
    mix->clout = (uint32_t)llround(po_real(values, "clout") * 0x1p31);
    mix->extra = (uint32_t)llround(po_real(values, "extra") * 0x1p31);
    mix->hire = (uint32_t)llround(po_real(values, "hire") * 0x1p31);
}

static void read_seat(setup *s, const ref_scenario *scenario, int seat) {
    player *p = &s->start[seat];
    *p = (player){.health = po_int(scenario->values, "health"),
                  .attack = po_int(scenario->values, "attack"),
                  .garnets = po_int(scenario->values, "garnets")};
    int meals = 0;
    for (int i = 0; i < scenario->grant_count; i++) {
        const ref_grant *grant = &scenario->grants[i];
        if (grant->seat != seat) continue;
        p->knights += strcmp(grant->thing, "knight") == 0;
        p->garnets += (strcmp(grant->thing, "garnet") == 0) - grant->price;
        p->attack += strcmp(grant->thing, "attack") == 0;
        p->health += strcmp(grant->thing, "health") == 0;
        meals += strcmp(grant->thing, "meal") == 0;
        for (int t = 0; t < TOWNS; t++) p->renown[t] += strcmp(grant->thing, "renown") == 0;
    }
    p->multiplier = s->multiplier[meals];
    const char *name = scenario->agents[seat].name;
    s->agents[seat].kind = !name ? RECORDED : strcmp(name, "idle") == 0 ? IDLE : MIX;
    if (s->agents[seat].kind == MIX) read_mix(&s->agents[seat], scenario->agents[seat].values);
}

static void configure(void *memory, const ref_scenario *scenario) {
    const po_values *values = scenario->values;
    setup *s = memory;
    *s = (setup){.values = values,
                 .players = po_int(values, "players"),
                 .rounds = po_int(values, "rounds"),
                 .places = po_int(values, "board"),
                 .free_actions = po_int(values, "actions"),
                 .action_cost = po_int(values, "action_cost"),
                 .knight_cost = po_int(values, "knight_cost"),
                 .hires = po_int(values, "hires"),
                 .steal_divisor = po_int(values, "steal_divisor"),
                 .training = po_int(values, "training"),
                 .multiplier = {1, po_int(values, "meal"), po_int(values, "double_meal")},
                 .least_share = po_int(values, "least_share"),
                 .crowded_first = po_int(values, "crowded_first"),
                 .winners = po_int(values, "winners"),
                 .candidates = po_int(values, "candidates"),
                 .must_exceed = strcmp(po_text(values, "slay"), "more-than") == 0};
    read_tables(s, values);
    for (unsigned set = 0; set < 1 << KINDS; set++)
        if (__builtin_popcount(set) == s->free_actions) s->choices[s->choice_count++] = set;
    for (int seat = 0; seat < s->players; seat++) read_seat(s, scenario, seat);
}

/* The names are in the order of their places. */
static int metric_place(const void *memory, const char *name) {
    static const char *const whole[] = {"dragons_slain", "tokens", "owners", NULL};
    static const char *const by_seat[] = {"points",    "renown",    "stolen",  "knights",
                                          "knockouts", "damage",    "garnets", "attack",
                                          "token",     "candidate", NULL};
    static const char *const by_dragon[] = {"slain", "slain_round", "slayers", NULL};
    static const char *const by_town[] = {"paid", "top_renown", "first_wins", "second_wins", NULL};
    const setup *s = memory;
    int family = ref_place_in(by_seat, name);
    if (family >= 0) return POINTS + family * SEATS + ref_seat_of(name);
    family = ref_place_in(by_dragon, name);
    if (family >= 0)
        return SLAIN + family * DRAGONS + ref_row_named(s->values, "dragons", ref_item_of(name));
    family = ref_place_in(by_town, name);
    if (family >= 0)
        return PAID + family * TOWNS + ref_row_named(s->values, "towns", ref_item_of(name));
    return ref_place_in(whole, name);
}

const ref_rules ref_dragoneering = {
    .game = "dragoneering",
    .agents = agent_names,
    .workloads = (const ref_workload[]){{"mix", "dragoneering :mix"},
                                        {"spending", "dragoneering :mix:extra=0.3,hire=0.3"},
                                        {0}},
    .setup_size = sizeof(setup),
    .configure = configure,
    .metric_place = metric_place,
    .play = dragoneering_play,
};
