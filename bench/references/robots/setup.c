#include "bench/references/robots/robots.h"

static const char *const features[] = {"ranged", "armor-piercing", "knockback", "improved-movement",
                                       "flight", "barrier",        "magnet",    "teleport",
                                       "repair", "weight",         NULL};
static const char *const attributes[] = {"durability", "offense", "defense", "maneuver", NULL};
static const char *const rings[] = {"none", "spikes", "red-tile", "healing", NULL};

static int feature_in_row(const po_values *values, int row) {
    return ref_place_in(features, po_text(po_row(values, "features", row), "name"));
}

static void pair_dice(dice_pair *pair, int first_sides, int second_sides) {
    for (int first = 1; first <= first_sides; first++)
        for (int second = 1; second <= second_sides; second++) {
            pair->first[pair->results] = (uint8_t)first;
            pair->second[pair->results++] = (uint8_t)second;
        }
}

static void measure_board(setup *s) {
    for (int from = 0; from < 9; from++)
        for (int to = 0; to < 9; to++) {
            int rows = abs(from / 3 - to / 3), columns = abs(from % 3 - to % 3);
            s->distance[from][to] = (uint8_t)(rows > columns ? rows : columns);
            s->row_plus_column[from][to] = (uint8_t)(rows + columns);
            s->steps[0][from] |= (unsigned)(rows + columns == 1) << to;
            s->steps[1][from] |= (unsigned)(s->distance[from][to] == 1) << to;
        }
}

static int for_seat(const po_values *values, const char *list, int seat) {
    return po_item(values, list, po_length(values, list) == 1 ? 0 : seat);
}

static void read_team(team *t, const ref_scenario *scenario, int seat) {
    const po_values *own = scenario->agents[seat].values;
    t->dice =
        for_seat(scenario->values, "members", seat) + for_seat(scenario->values, "experts", seat);
    for (const ref_grant *grant = scenario->grants;
         grant < scenario->grants + scenario->grant_count; grant++) {
        if (grant->seat != seat) continue;
        int feature = ref_place_in(features, grant->thing),
            attribute = ref_place_in(attributes, grant->thing);
        t->price += grant->price;
        if (feature >= 0) t->granted |= 1U << feature;
        if (attribute >= 0) t->bonus[attribute]++;
    }
    if (!scenario->agents[seat].name) return;
    t->agent = strcmp(scenario->agents[seat].name, "brawler") == 0 ? BRAWLER : FLAILER;
    t->wanted_count = po_length(own, "features");
    for (int i = 0; i < t->wanted_count; i++)
        t->wanted[i] = feature_in_row(scenario->values, po_item(own, "features", i));
    for (int i = 0; i < ATTRIBUTES; i++) t->weight_sum += t->weight[i] = po_int(own, attributes[i]);
}

void robots_configure(void *memory, const ref_scenario *scenario) {
    setup *s = memory;
    const po_values *values = scenario->values;
    s->duel = strcmp(po_text(values, "mode"), "duel") == 0;
    s->teams = s->duel ? 2 : (int)strtol(po_text(values, "teams"), NULL, 10);
    s->ring = ref_place_in(rings, po_text(values, "ring"));
    s->bracket =
        ref_place_in((const char *const[]){"single", "double", NULL}, po_text(values, "bracket"));
    s->low_tile = strcmp(po_text(values, "start"), "edges") == 0;
    s->budget = po_int(values, "budget");
    s->budget_die = po_int(values, "budget_die");
    s->base_hp = po_int(values, "base_hp");
    s->actions = po_int(values, "actions");
    s->max_rounds = po_int(values, "max_rounds");
    s->repair_die = po_int(values, "repair_die");
    s->min_damage = po_int(values, "min_damage");
    s->piercing = po_int(values, "piercing");
    s->crash_damage = po_int(values, "crash_damage");
    s->spike_damage = po_int(values, "spike_damage");
    s->red_damage = po_int(values, "red_damage");
    s->entry_healing = po_int(values, "entry_healing");
    s->rest_healing = po_int(values, "rest_healing");
    s->ring_period = po_int(values, "ring_period");
    pair_dice(&s->budget_dice, s->budget_die, s->budget_die);
    pair_dice(&s->initiative_dice, po_int(values, "initiative_die"),
              po_int(values, "initiative_die"));
    pair_dice(&s->attack_dice, po_int(values, "attack_die"), po_int(values, "dodge_die"));
    measure_board(s);
    for (int row = 0; row < FEATURES; row++)
        s->cost[feature_in_row(values, row)] = po_int(po_row(values, "features", row), "cost");
    for (int seat = 0; seat < s->teams; seat++) read_team(&s->team[seat], scenario, seat);
}

int robots_metric_place(const void *memory, const char *name) {
    (void)memory;
    static const char *const plain[] = {
        "battles", "rounds", "capped_battles", "richest_wins", "ring", "bracket", NULL};
    static const char *const by_seat[] = {"budget", "battles_won", NULL};
    static const char *const by_ring[] = {"winner_by_ring", "rounds_by_ring", NULL};
    int family = ref_place_in(by_seat, name);
    if (family >= 0) return SEATS + 2 * ref_seat_of(name) + family;
    family = ref_place_in(by_ring, name);
    if (family >= 0)
        return WINNER_BY_RING + family * RINGS + ref_place_in(rings, ref_item_of(name));
    if (strncmp(name, "owners.", 7) == 0) return OWNERS + ref_place_in(features, ref_item_of(name));
    return ref_place_in(plain, name);
}
