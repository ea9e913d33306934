/* The parameters, and the rules that they give. */
#include "state.h"

extern const char dragons_csv[], towns_csv[];

enum { TIED_LOW, TIED_ONE };

/* These ranges keep every number in a 16-bit lane, but for two totals that scoring checks. */
static const po_parameter town_columns[] = {
    {"name", PO_TEXT, .help = "the town"},
    {"high", PO_INT, NULL, 0, 1000, .help = "points for a sole first"},
    {"low", PO_INT, NULL, 0, 1000, .help = "points for a sole second, or for each of two firsts"},
    {"hub", PO_BOOL, "no", .help = "gains from every kill for Glory"},
    {0},
};

static const po_parameter dragon_columns[] = {
    {"name", PO_TEXT, .help = "the dragon"},
    {"tier", PO_INT, NULL, 0, 1000, .help = "lower tiers are dealt first"},
    {"health", PO_INT, NULL, 1, MOST_DRAGON_STAT, .help = "the strength that slays it"},
    {"attack", PO_INT, NULL, 0, MOST_DRAGON_STAT, .help = "damage that its fighters share"},
    {"garnets", PO_INT, "0", 0, MOST_DRAGON_STAT, .help = "garnets that its slayers share"},
    {"town1", PO_CHOICE, .of = "towns", .help = "a town that it threatens"},
    {"town2", PO_CHOICE, .of = "towns", .help = "the other town that it threatens"},
    {0},
};

const po_parameter parameters[] = {
    {"players", PO_INT, "7", 2, MOST_PLAYERS, .help = "seats, in the order of knights' queues"},
    {"rounds", PO_INT, "6", 1, MOST_ROUNDS, .help = "rounds of orders"},
    {"health", PO_INT, "15", 1, MOST_HEALTH, .help = "a player's full health"},
    {"attack", PO_INT, "2", 0, 100, .help = "a player's attack at the start"},
    {"garnets", PO_INT, "4", 0, 1000, .assumed = true, .help = "a player's garnets at the start"},
    {"actions", PO_INT, "2", 1, ACTIONS - 1, .help = "different actions that are free in a round"},
    {"action_cost", PO_INT, "4", 0, 1000, .help = "garnets for one more action"},
    {"knight_cost", PO_INT, "4", 0, 1000, .help = "garnets for a knight"},
    {"hires", PO_INT, "1", 0, MOST_HIRES, .help = "knights that a player may buy, one in a round"},
    {"training", PO_INT, "1", 0, 10, .help = "attack gained by training"},
    {"meal", PO_INT, "2", 1, 20, .help = "what a meal multiplies the next round's attack by"},
    {"double_meal", PO_INT, "4", 1, 20, .assumed = true,
     .help = "the multiplier for two meals in one round"},
    {"board", PO_INT, "3", 1, MOST_PLACES, .help = "dragons that stand at a time"},
    {"slay", PO_CHOICE, "at-least", .choices = "at-least/more-than",
     .help = "how the fighters' strength must compare with a dragon's health"},
    {"least_share", PO_INT, "1", 0, 10,
     .help = "no share is rounded down below this, or below the whole if that is less"},
    {"steal_divisor", PO_INT, "3", 1, 100, .help = "a knight takes one part in this many"},
    {"towns", PO_TABLE, towns_csv, .fewest = 1, .most = MOST_TOWNS, .columns = town_columns,
     .help = "the towns and their points"},
    {"dragons", PO_TABLE, dragons_csv, .fewest = 1, .most = MOST_DRAGONS, .columns = dragon_columns,
     .assumed = true, .help = "the deck; the rulebook gives only Lava and Leaf"},
    {"shuffle", PO_BOOL, "true", .assumed = true,
     .help = "deal by rising tier, shuffled within each; otherwise in the table's order"},
    {"tied_second", PO_CHOICE, "low", .choices = "low/one/nothing", .assumed = true,
     .help = "what each of several players tied for second in a town gets"},
    {"crowded_first", PO_INT, "1", 0, 1000,
     .help = "points for each of three or more players tied for first in a town"},
    {"winners", PO_INT, "2", 1, MOST_PLAYERS, .help = "places at the top that win"},
    {"candidates", PO_INT, "2", 0, MOST_PLAYERS,
     .help = "places at the bottom that are candidates for elimination"},
    {0},
};

static void read_towns(dragoneering_rules *rules, const po_values *values) {
    const int tie_rule = po_int(values, "tied_second");
    rules->towns = po_length(values, "towns");
    for (int town = 0; town < rules->towns; town++) {
        const po_values *row = po_row(values, "towns", town);
        const int low = po_int(row, "low");
        rules->town[town] =
            (town_rules){.name = po_text(row, "name"),
                         .high = po_int(row, "high"),
                         .low = low,
                         .tied_second = tie_rule == TIED_LOW ? low : tie_rule == TIED_ONE,
                         .hub = po_int(row, "hub")};
    }
}

/* An unshuffled deck is one in which every row is a tier of its own. */
static void sort_into_tiers(dragon_rules *dragons, const po_values *values) {
    int tier[MOST_DRAGONS];
    const bool shuffled = po_int(values, "shuffle");
    for (int row = 0; row < dragons->count; row++)
        tier[row] = shuffled ? po_int(po_row(values, "dragons", row), "tier") : row;
    for (int row = 0; row < dragons->count; row++) {
        int position = 0, end = 0;
        for (int other = 0; other < dragons->count; other++) {
            position += tier[other] < tier[row] || (tier[other] == tier[row] && other < row);
            end += tier[other] <= tier[row];
        }
        dragons->unshuffled[position] = row;
        dragons->tier_end[position] = end;
    }
}

static void read_dragons(dragoneering_rules *rules, const po_values *values) {
    dragon_rules *dragons = &rules->dragons;
    unsigned hubs = 0;
    for (int town = 0; town < rules->towns; town++) hubs |= (unsigned)rules->town[town].hub << town;
    dragons->count = po_length(values, "dragons");
    for (int i = 0; i < dragons->count; i++) {
        const po_values *row = po_row(values, "dragons", i);
        const unsigned towns = hubs | 1U << po_int(row, "town1") | 1U << po_int(row, "town2");
        dragons->name[i] = po_text(row, "name");
        dragons->health[i] = (uint8_t)po_int(row, "health");
        dragons->attack[i] = (uint8_t)po_int(row, "attack");
        dragons->garnets[i] = (uint8_t)po_int(row, "garnets");
        dragons->towns[0][i] = (uint8_t)towns;
        dragons->towns[1][i] = (uint8_t)(towns >> 8);
    }
    sort_into_tiers(dragons, values);
}

/* Numbers the sets of free actions. `recover` counts them, and so ends as the choice after them. */
static void list_choices(dragoneering_rules *rules) {
    for (unsigned actions = 0; actions < 1 << ACTIONS; actions++) {
        if (__builtin_popcount(actions) != rules->actions) continue;
        rules->choice_of_actions[actions] = (uint8_t)rules->recover;
        rules->choice_actions[rules->recover++] = (uint8_t)actions;
    }
    rules->choice_actions[rules->recover] = 1 << REST;
}

void read_rules(dragoneering_rules *rules, const po_values *values) {
    *rules = (dragoneering_rules){
        .players = po_int(values, "players"),
        .rounds = po_int(values, "rounds"),
        .places = po_int(values, "board"),
        .actions = po_int(values, "actions"),
        .action_cost = po_int(values, "action_cost"),
        .knight_cost = po_int(values, "knight_cost"),
        .hires = po_int(values, "hires"),
        .steal_fraction = ((1U << STEAL_BITS) - 1) / (uint32_t)po_int(values, "steal_divisor") + 1,
        .training = po_int(values, "training"),
        .meal = po_int(values, "meal"),
        .double_meal = po_int(values, "double_meal"),
        .slay_margin = po_int(values, "slay"),
        .least_share = po_int(values, "least_share"),
        .crowded_first = po_int(values, "crowded_first"),
        .winners = po_int(values, "winners"),
        .candidates = po_int(values, "candidates"),
        .most_knights = 1};
    for (int seat = 0; seat < rules->players; seat++)
        rules->start[seat] = (starting_stats){.health = po_int(values, "health"),
                                              .attack = po_int(values, "attack"),
                                              .meal = 1,
                                              .garnets = po_int(values, "garnets")};
    read_towns(rules, values);
    read_dragons(rules, values);
    list_choices(rules);
}

void give_starting_stats(table t, int seat) {
    const starting_stats start = t.rules->start[seat];
    state *s = t.s;
    PO_EACH (v, t.batch) {
        s->health[seat][v] = po_all(start.health);
        s->attack[seat][v] = po_all(start.attack);
        s->meal[seat][v] = po_all(start.meal);
        s->garnets[seat][v] = po_all(start.garnets);
        s->knights[seat][v] = po_all(start.knights);
        for (int town = 0; town < t.rules->towns; town++)
            s->renown[seat][town][v] = po_all(start.renown);
    }
}
