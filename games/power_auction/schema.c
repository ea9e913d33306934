/* How the game describes itself: its parameters, columns, metrics, decisions and observations. */
#include "state.h"

#include <playout/module.h>
#include <stdio.h>

extern const char powers_csv[];

static const char *const seat_names[MOST_PLAYERS] = {"1", "2", "3", "4", "5", "6", "7", "8"};

static const po_parameter parameters[] = {
    {"players", PO_INT, "7", 2, MOST_PLAYERS, .assumed = true, .help = "seats at the table"},
    {"health", PO_INT, "100", 1, MOST_HEALTH, .step = 10, .assumed = true,
     .help = "each player's health before the auction"},
    {"rounds", PO_INT, "9", 1, MOST_ROUNDS, .help = "after this many rounds the most health wins"},
    {"max_bids", PO_INT, "8", 0, MOST_IN_POOL, .help = "powers that one player may bid on"},
    {"powers_per_player", PO_INT, "2", 0, MOST_IN_POOL,
     .help = "major powers on offer, for each player"},
    {"purge_cost", PO_INT, "7", 0, MOST_HEALTH, .help = "health to be rid of a bad minor power"},
    {"shield_tax", PO_INTS, "0/50/50/100", 0, 500, .step = 10, .fewest = 1, .most = MOST_ROUNDS,
     .help = "percent of unused shields lost as health, by round; the last holds from then on"},
    {"minors_from", PO_INT, "2", 0, MOST_ROUNDS,
     .help = "the first round in which minor powers are drawn; 0 turns them off"},
    {"powers", PO_TABLE, powers_csv, .fewest = 1, .most = POOLS * MOST_IN_POOL,
     .columns = power_columns, .assumed = true,
     .help = "the major, good and bad powers, up to 32 of each"},
    {"pricing", PO_CHOICE, "first", .choices = "first/second/all-pay", .assumed = true,
     .help = "winners pay their own bid, or the second highest (at least 1), or every bid is paid"},
    {"tied_bids", PO_CHOICE, "copy", .choices = "copy/random", .assumed = true,
     .help = "each top bidder wins a copy, or one of them wins by lot"},
    {"burn", PO_CHOICE, "powers", .choices = "powers/anything/nothing", .assumed = true,
     .help = "what health may pay for in place of energy, one for one"},
    {0},
};

static po_status read_rules(auction_rules *rules, const po_values *values, po_error *error) {
    rules->players = po_int(values, "players");
    rules->health = po_int(values, "health");
    rules->rounds = po_int(values, "rounds");
    rules->max_bids = po_int(values, "max_bids");
    rules->purge_cost = po_int(values, "purge_cost");
    if (rules->purge_cost > 0) rules->purges_per_health = UINT16_MAX / rules->purge_cost;
    rules->minors_from = po_int(values, "minors_from");
    rules->pricing = po_int(values, "pricing");
    rules->ties_copy = po_int(values, "tied_bids") == 0;
    rules->burn = po_int(values, "burn");
    for (int seat = 0; seat < rules->players; seat++) rules->first_health[seat] = rules->health;
    const int taxes = po_length(values, "shield_tax");
    for (int round = 1; round <= rules->rounds; round++)
        rules->shield_tax[round] =
            po_item(values, "shield_tax", (round < taxes ? round : taxes) - 1);
    PO_TRY(read_powers(rules, values, error));
    if (rules->pool_size[GOOD] + rules->pool_size[BAD] == 0) rules->minors_from = 0;
    rules->offered = rules->players * po_int(values, "powers_per_player");
    if (rules->offered > rules->pool_size[MAJOR]) rules->offered = rules->pool_size[MAJOR];
    return PO_OK;
}

static void declare_state(const auction_rules *rules, po_schema *schema) {
    const int players = rules->players, majors = rules->pool_size[MAJOR];
    po_declare_layout(schema,
                      &(po_layout){.seats = players,
                                   .columns = PO_COLUMNS(state),
                                   .slots = FIRST_MINOR_SLOT + ROUNDS_PER_TICK * players * DRAWS,
                                   .hidden = true,
                                   .round_name = "round",
                                   .standing = PO_COLUMN(state, health),
                                   .currency = "health"});
    const int position[][2] = {
        {PO_COLUMN(state, alive), players},
        {PO_COLUMN(state, living), 1},
        {PO_COLUMN(state, health), players},
        {PO_COLUMN(state, energy), players},
        {PO_COLUMN(state, caused), players},
        {PO_COLUMN(state, incoming), players},
        {PO_COLUMN(state, offered), majors},
        {PO_COLUMN(state, owners), majors},
        {PO_COLUMN(state, uses), rules->usables * players},
        {PO_COLUMN(state, good), rules->pool_size[GOOD] * players},
        {PO_COLUMN(state, bad), rules->pool_size[BAD] * players},
        {PO_COLUMN(state, drawn), rules->minors_from > 0 ? players * DRAWS : 0},
    };
    for (int i = 0; i < PO_COUNT(position); i++)
        po_declare_columns(schema, PO_POSITION, position[i][0], position[i][1]);
    for (int effect = 0; effect < (rules->passive_sent_to_all ? EFFECTS : FIRST_AIMED); effect++)
        po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, passive) + effect * MOST_PLAYERS,
                           players);
    for (int seat = 0; seat < players; seat++)
        po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, sealed) + seat * MOST_FIELDS,
                           sealed_columns(rules));
}

static void declare_metrics(const auction_rules *rules, po_schema *schema) {
    const po_metric metrics[] = {
        {"rounds", .help = "rounds begun", .column = PO_COLUMN(state, rounds), .main = true,
         .additive = true},
        {"survivors", .help = "players alive at the end", .column = PO_COLUMN(state, survivors),
         .main = true, .additive = true},
        {"all_dead", .help = "1 if the last players died together",
         .column = PO_COLUMN(state, all_dead), .main = true, .additive = true},
        {"purges", .help = "bad minor powers purged, by all players together",
         .column = PO_COLUMN(state, purges), .additive = true},
        {"spent", .help = "health paid in the auction", .column = PO_COLUMN(state, spent),
         .per_seat = true, .main = true, .additive = true},
        {"powers", .help = "major powers owned", .column = PO_COLUMN(state, powers),
         .per_seat = true, .additive = true},
        {"health", .help = "health at the end; 0 if dead", .column = PO_COLUMN(state, health),
         .per_seat = true, .additive = true},
        {"damage", .help = "damage caused", .column = PO_COLUMN(state, caused), .per_seat = true,
         .main = true, .additive = true},
        {"tax", .help = "health lost to the shield tax", .column = PO_COLUMN(state, tax),
         .per_seat = true, .additive = true},
    };
    for (int i = 0; i < PO_COUNT(metrics); i++) po_declare_metric(schema, &metrics[i]);
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        po_declare_metric(schema, &(po_metric){"price", rules->pool[MAJOR][major].name,
                                               "what a winner paid for it; missing if unsold",
                                               PO_COLUMN(state, price) + major});
    /* Not a counted choice, which would mostly count the seats that do not own the power. */
    for (int active = 0; active < rules->actives; active++)
        po_declare_metric(schema, &(po_metric){"casts", usable_power(rules, active)->name,
                                               "times that it was cast, by all players together",
                                               PO_COLUMN(state, casts) + active, .additive = true});
}

static void declare_bids(const auction_rules *rules, po_schema *schema) {
    po_declare_decision(schema, &(po_decision){"bids", "health to bid on each power", 1, true});
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        po_declare_field(schema, &(po_field){"bid", rules->pool[MAJOR][major].name, "0 is no bid",
                                             .high = MOST_AMOUNT});
}

static void declare_cast(const auction_rules *rules, const power *active, po_schema *schema) {
    static const char *const targets[] = {"hold",      "at seat 1", "at seat 2",
                                          "at seat 3", "at seat 4", "at seat 5",
                                          "at seat 6", "at seat 7", "at seat 8"};
    static const char *const untargeted[] = {"hold", "cast"};
    const bool at_one = active->target == AT_ONE;
    po_declare_field(schema, &(po_field){"cast", active->name,
                                         at_one ? "the seat to cast it at, from 1; 0 holds it"
                                                : "1 casts it; 0 holds it",
                                         .high = at_one ? rules->players : 1,
                                         .labels = at_one ? targets : untargeted});
}

static void declare_orders(const auction_rules *rules, po_schema *schema) {
    static const char *const draws[] = {"first", "second"};
    po_declare_decision(
        schema, &(po_decision){"orders", "all that a player does in a round", rules->rounds, true});
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++)
        po_declare_field(schema, &(po_field){"purge", rules->pool[BAD][bad].name,
                                             "how many copies to be rid of", .high = MOST_AMOUNT});
    for (int active = 0; active < rules->actives; active++)
        declare_cast(rules, usable_power(rules, active), schema);
    po_declare_field(schema,
                     &(po_field){"burn", .help = "health to use as energy", .high = MOST_AMOUNT});
    po_declare_field(schema, &(po_field){"defend", .help = "energy to spend on shields",
                                         .high = 2 * MOST_AMOUNT});
    for (int seat = 0; seat < rules->players; seat++)
        po_declare_field(schema, &(po_field){"attack", seat_names[seat],
                                             "energy to spend on attacking that seat",
                                             .high = 2 * MOST_AMOUNT});
    po_declare_field(schema, &(po_field){"keep_bad", .help = "which bad power drawn to keep",
                                         .high = 1, .labels = draws, .counted = true});
    po_declare_field(schema, &(po_field){"keep_good", .help = "which good power drawn to keep",
                                         .high = 1, .labels = draws, .counted = true});
    po_declare_field(schema, &(po_field){"give", .help = "the seat that gets the other two, from 1",
                                         .low = 1, .high = rules->players});
}

static void declare_observations(const auction_rules *rules, po_schema *schema) {
    const int players = rules->players, majors = rules->pool_size[MAJOR];
    const po_observation observations[SEE_PASSIVE] = {
        [SEE_SEAT] = {"seat", "the deciding seat, from 1", PO_FACT, 0},
        [SEE_ROUND] = {"round", "from 1; 0 in the auction", PO_FACT, 0},
        [SEE_SHIELD_TAX] = {"shield_tax", "this round's, in percent", PO_FACT, 0},
        [SEE_OFFERED] = {"offered", "which major powers are in the auction", PO_MASKS, majors},
        [SEE_OWNERS] = {"owners", "for each major power, a bit for each seat that owns it",
                        PO_NUMBERS, majors},
        [SEE_ALIVE] = {"alive", "which seats are still in the game", PO_MASKS, players},
        [SEE_HEALTH] = {"health", "of each seat", PO_NUMBERS, players},
        [SEE_ENERGY] = {"energy", "what each seat can spend this round", PO_NUMBERS, players},
        [SEE_CAUSED] = {"damage", "what each seat has caused so far", PO_NUMBERS, players},
        [SEE_INCOMING] = {"incoming", "the hits on each seat in the last round, before shields",
                          PO_NUMBERS, players},
        [SEE_USES] = {"uses",
                      "for each active power, then each that revives: the uses left to each seat",
                      PO_NUMBERS, rules->usables * players},
        [SEE_GOOD] = {"good", "for each good power, the copies that each seat holds", PO_NUMBERS,
                      rules->pool_size[GOOD] * players},
        [SEE_BAD] = {"bad", "for each bad power, the copies that each seat holds", PO_NUMBERS,
                     rules->pool_size[BAD] * players},
        [SEE_DRAWN] = {"drawn",
                       "for each seat, its two bad and two good draws, as places in their pools "
                       "from 0",
                       PO_NUMBERS, players * DRAWS},
    };
    po_declare_observations(schema, observations, SEE_PASSIVE);
    for (int effect = 0; effect < EFFECTS; effect++) {
        char name[32];
        (void)snprintf(name, sizeof name, "passive_%s", effect_names[effect]);
        po_declare_observations(
            schema,
            &(po_observation){name, "the sum over each seat's passive powers", PO_NUMBERS, players},
            1);
    }
}

static po_status configure(void *rules, const po_values *values, po_schema *schema,
                           po_error *error) {
    PO_TRY(read_rules(rules, values, error));
    declare_state(rules, schema);
    declare_metrics(rules, schema);
    declare_bids(rules, schema);
    declare_orders(rules, schema);
    declare_observations(rules, schema);
    return declare_powers(rules, schema, error);
}

static const po_game power_auction = {
    .size = sizeof(po_game),
    .name = "power-auction",
    .help = "players bid health for powers, then fight with secret orders until one is left",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(auction_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .show = show_view,
    .redraw = redraw,
};

PO_MODULE(.game = &power_auction);
