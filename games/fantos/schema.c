/* How the game describes itself: things, columns, metrics, decisions and observations. */
#include "state.h"

#include <stdio.h>

static int slots_for(const fantos_rules *rules) {
    int dice = rules->war_dice > rules->harvest_dice ? rules->war_dice : rules->harvest_dice;
    if (rules->undefended_dice > dice) dice = rules->undefended_dice;
    return campaign_slot(rules, rules->campaign ? number_of_die(ATTACKER, 0, dice) : 0, 0);
}

static void declare_layout(const fantos_rules *rules, po_schema *schema) {
    const bool secret_cards = rules->citadels[0].cards.dealt > 0 && rules->laborer_rows > 1;
    po_declare_layout(schema, &(po_layout){.seats = rules->players,
                                           .columns = PO_COLUMNS(state),
                                           .slots = slots_for(rules),
                                           .hidden = secret_cards,
                                           .round_name = rules->campaign ? "round" : "war",
                                           .standing = rules->campaign ? PO_COLUMN(state, bank)
                                                                       : PO_COLUMN(state, wars_won),
                                           .currency = "shards"});
}

/* Declares one row as a thing, and gives it to the seats that were granted it. */
static po_status grant_row(fantos_rules *rules, bool legacy, int row, po_schema *schema,
                           po_error *error) {
    const po_thing legacy_thing = {rules->legacy_name[row], "one more legacy in the citadel",
                                   .tracked = true, .owners = PO_COLUMN(state, owners) + row};
    po_grant grants[PO_MAX_SEATS];
    if (legacy)
        po_declare_thing(schema, &legacy_thing, grants);
    else
        po_declare_thing(schema,
                         &(po_thing){rules->laborer_name[row],
                                     .help = "one more labor card, which all seats know of"},
                         grants);
    for (int seat = 0; seat < rules->players; seat++) {
        citadel *start = &rules->citadels[seat];
        holding *held = legacy ? &start->legacies : &start->cards;
        if (held->size + grants[seat].count > MOST_PLACES)
            return PO_REFUSE(error, "with its grants seat %d would have more than %d %s", seat + 1,
                             MOST_PLACES, legacy ? "legacies" : "labor cards");
        for (int i = 0; i < grants[seat].count; i++) held->row[held->size++] = (uint8_t)row;
        start->bank -= grants[seat].price;
    }
    return PO_OK;
}

static po_status declare_things(fantos_rules *rules, po_schema *schema, po_error *error) {
    const int bank = rules->citadels[0].bank;
    for (int row = 0; row < rules->legacy_rows; row++)
        PO_TRY(grant_row(rules, true, row, schema, error));
    for (int row = 0; row < rules->laborer_rows; row++)
        PO_TRY(grant_row(rules, false, row, schema, error));
    for (int seat = 0; seat < rules->players; seat++) {
        const citadel *start = &rules->citadels[seat];
        if (start->bank < 0)
            return PO_REFUSE(error, "seat %d cannot pay %d for its grants from a bank of %d",
                             seat + 1, bank - start->bank, bank);
        if (start->bank > 2 * MOST_BANK)
            return PO_REFUSE(error, "its grants would give seat %d a bank above %d", seat + 1,
                             2 * MOST_BANK);
        if (start->legacies.size > rules->places) rules->places = start->legacies.size;
        if (start->cards.size > rules->hand) rules->hand = start->cards.size;
    }
    return PO_OK;
}

static void declare_position(const fantos_rules *rules, po_schema *schema) {
    const int seats = rules->players, legacies = seats * rules->places;
    const struct {
        int first, count;
    } runs[] = {
        {PO_COLUMN(state, legacy), legacies},
        {PO_COLUMN(state, war), legacies},
        {PO_COLUMN(state, harvest), legacies},
        {PO_COLUMN(state, shards), legacies},
        {PO_COLUMN(state, ready), seats},
        {PO_COLUMN(state, bank), seats},
        {PO_COLUMN(state, card), seats * rules->hand},
        {PO_COLUMN(state, held), seats},
        {PO_COLUMN(state, army), PO_COLUMN(state, wars) - PO_COLUMN(state, army)},
        /* It names the winner of a lone war while the loser still splits the damage. */
        {PO_COLUMN(state, wars_won), rules->campaign ? 0 : seats},
    };
    for (int i = 0; i < PO_COUNT(runs); i++)
        po_declare_columns(schema, PO_POSITION, runs[i].first, runs[i].count);
}

static void declare_metrics(const fantos_rules *rules, po_schema *schema) {
    const bool campaign = rules->campaign;
    const po_metric metrics[] = {
        {"wars", .help = "wars begun", .column = PO_COLUMN(state, wars), .main = campaign},
        {"damage", .help = "the winners' margins in all wars together, paid or not",
         .column = PO_COLUMN(state, damage), .main = true},
        {"plunder", .help = "shards that losers paid from their banks",
         .column = PO_COLUMN(state, plunder)},
        {"undefended", .help = "wars in which the defender had no legacy",
         .column = PO_COLUMN(state, undefended)},
        {"bank", .help = "shards in the bank at the end", .column = PO_COLUMN(state, bank),
         .per_seat = true, .main = true},
        {"legacies_lost", .help = "legacies discarded", .column = PO_COLUMN(state, legacies_lost),
         .per_seat = true},
        {"wars_won", .help = "wars won, as attacker or defender",
         .column = PO_COLUMN(state, wars_won), .per_seat = true},
        {"spoils", .help = "shards won in wars", .column = PO_COLUMN(state, spoils),
         .per_seat = true},
        {"attacks_won", .help = "wars that the attacker won",
         .column = PO_COLUMN(state, attacks_won)},
        {"harvested", .help = "shards gained by harvests", .column = PO_COLUMN(state, harvested),
         .per_seat = true},
    };
    for (int i = 0; i < PO_COUNT(metrics) - !campaign; i++) {
        po_metric metric = metrics[i];
        metric.additive = true;
        po_declare_metric(schema, &metric);
    }
    for (int row = 0; rules->hand > 0 && row < rules->laborer_rows; row++)
        po_declare_metric(schema, &(po_metric){"hires", rules->laborer_name[row],
                                               "how often this laborer was hired, by any seat",
                                               PO_COLUMN(state, hires) + row, .additive = true});
}

static void declare_for_each_place(const fantos_rules *rules, po_schema *schema, po_field field) {
    for (int place = 0; place < rules->places; place++) {
        char number[12];
        (void)snprintf(number, sizeof number, "%d", place + 1);
        field.item = number;
        po_declare_field(schema, &field);
    }
}

static void declare_decisions(const fantos_rules *rules, po_schema *schema) {
    po_declare_role(schema, "attacker", rules->campaign ? 0 : 1);
    po_declare_role(schema, "defender", rules->campaign ? 0 : 2);
    /* Only in a lone war does a place always hold the same legacy, and so is worth counting. */
    po_field task = {"task", .help = "whether to send a legacy to war or harvest", .high = 1,
                     .labels = (const char *const[]){"stay", "go"}, .counted = !rules->campaign};

    po_declare_decision(schema, &(po_decision){"turn", "what to do, and with which legacies",
                                               rules->rounds, false});
    po_declare_field(schema,
                     &(po_field){"action", .help = "not asked in a lone war", .high = ACT_HARVEST,
                                 .labels = (const char *const[]){"pass", "war", "harvest"},
                                 .counted = rules->campaign});
    declare_for_each_place(rules, schema, task);

    po_declare_decision(schema,
                        &(po_decision){"defence", "which untasked legacies defend", 1, false});
    task.help = "whether the legacy in this place goes";
    declare_for_each_place(rules, schema, task);

    po_declare_decision(schema, &(po_decision){"hire", "which laborer to hire, if any", 1, false});
    po_declare_field(schema, &(po_field){"card", .help = "its place in the hand, from 1; 0 passes",
                                         .high = rules->hand});

    po_declare_decision(schema,
                        &(po_decision){"damage", "how the loser splits the damage", 1, false});
    declare_for_each_place(rules, schema,
                           (po_field){"pay", .help = "shards from the legacy in this place",
                                      .high = rules->most_shards});
}

static void declare_observations(const fantos_rules *rules, po_schema *schema) {
    const int places = rules->places, seats = rules->players, all = seats * places;
    const po_observation observations[OBSERVATIONS] = {
        [SEE_SEAT] = {"seat", "this seat, from 1", PO_FACT, 0},
        [SEE_FOE] = {"foe", "the other side of the war, or the seat that it would be", PO_FACT, 0},
        [SEE_ROUND] = {"round", "from 1", PO_FACT, 0},
        [SEE_LEGACIES] = {"legacies", "the table row in each place, from 0", PO_NUMBERS, places},
        [SEE_WAR] = {"war", "the War stat in each place", PO_NUMBERS, places},
        [SEE_HARVEST] = {"harvest", "the Harvest stat in each place", PO_NUMBERS, places},
        [SEE_SHARDS] = {"shards", "in each place; 0 if it holds no legacy", PO_NUMBERS, places},
        [SEE_READY] = {"ready", "a bit for each place with an untasked legacy", PO_NUMBERS, 0},
        [SEE_ARMY] = {"army", "hire, damage: a bit for each place in the war", PO_NUMBERS, 0},
        [SEE_BANK] = {"bank", "this seat's", PO_NUMBERS, 0},
        [SEE_CARDS] = {"cards", "the table row of each held card, from 0", PO_NUMBERS, rules->hand},
        [SEE_HELD] = {"held", "a bit for each unused card", PO_NUMBERS, 0},
        [SEE_FOE_WAR] = {"foe_war", "as war, for the foe", PO_NUMBERS, places},
        [SEE_FOE_SHARDS] = {"foe_shards", "as shards, for the foe", PO_NUMBERS, places},
        [SEE_FOE_READY] = {"foe_ready", "as ready, for the foe", PO_NUMBERS, 0},
        [SEE_FOE_ARMY] = {"foe_army", "defence, hire: as army, for the foe", PO_NUMBERS, 0},
        [SEE_FOE_BANK] = {"foe_bank", "as bank, for the foe", PO_NUMBERS, 0},
        [SEE_FOE_HELD] = {"foe_held", "as held, for the foe", PO_NUMBERS, 0},
        [SEE_LEAD] = {"lead", "hire: this side's score less the foe's", PO_NUMBERS, 0},
        [SEE_DUE] = {"due", "damage: what the legacies must give up together", PO_NUMBERS, 0},
        [SEE_ALL_WAR] = {"all_war", "campaign: war, seat after seat", PO_NUMBERS, all},
        [SEE_ALL_HARVEST] = {"all_harvest", "campaign: harvest, seat after seat", PO_NUMBERS, all},
        [SEE_ALL_SHARDS] = {"all_shards", "campaign: shards, seat after seat", PO_NUMBERS, all},
        [SEE_ALL_READY] = {"all_ready", "campaign: ready, for each seat", PO_NUMBERS, seats},
        [SEE_BANKS] = {"banks", "campaign: the bank of each seat", PO_NUMBERS, seats},
    };
    po_declare_observations(schema, observations, OBSERVATIONS);
}

po_status declare_game(fantos_rules *rules, po_schema *schema, po_error *error) {
    declare_layout(rules, schema);
    PO_TRY(declare_things(rules, schema, error));
    declare_position(rules, schema);
    declare_metrics(rules, schema);
    declare_decisions(rules, schema);
    declare_observations(rules, schema);
    return PO_OK;
}
