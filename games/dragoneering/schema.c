/* How the game describes itself. */
#include "state.h"

#include <playout/module.h>
#include <stdio.h>

enum { MOST_GRANTS = 100, MOST_PRICE = 10000 };

static void keep(po_schema *schema, int first, int count) {
    po_declare_columns(schema, PO_POSITION, first, count);
}

static void declare_layout(const dragoneering_rules *rules, po_schema *schema) {
    const int redraws = rules->players * (REDRAWN_STATS + rules->dragons.count);
    po_declare_layout(schema, &(po_layout){.seats = rules->players,
                                           .columns = PO_COLUMNS(state),
                                           .slots = FIRST_REDRAW_SLOT + redraws,
                                           .hidden = true,
                                           .round_name = "round",
                                           .standing = PO_COLUMN(state, standing),
                                           .currency = "garnets"});
}

static void declare_state(const dragoneering_rules *rules, po_schema *schema) {
    const int players = rules->players;
    const int by_seat[] = {PO_COLUMN(state, health),  PO_COLUMN(state, attack),
                           PO_COLUMN(state, meal),    PO_COLUMN(state, garnets),
                           PO_COLUMN(state, knights), PO_COLUMN(state, hired),
                           PO_COLUMN(state, damage)};
    for (int i = 0; i < PO_COUNT(by_seat); i++) keep(schema, by_seat[i], players);
    keep(schema, PO_COLUMN(state, battle_damage), players * WAVES);
    keep(schema, PO_COLUMN(state, battle_won), players * WAVES);
    keep(schema, PO_COLUMN(state, order), players * ORDER_FIELDS);
    for (int seat = 0; seat < players; seat++) {
        keep(schema, PO_COLUMN(state, renown) + seat * MOST_TOWNS, rules->towns);
        keep(schema, PO_COLUMN(state, errand) + seat * MOST_KNIGHTS, rules->most_knights);
    }
    const int by_place[] = {PO_COLUMN(state, dragon),        PO_COLUMN(state, dragon_health),
                            PO_COLUMN(state, dragon_attack), PO_COLUMN(state, dragon_garnets),
                            PO_COLUMN(state, dragon_renown), PO_COLUMN(state, dragon_towns)};
    for (int i = 0; i < PO_COUNT(by_place); i++) keep(schema, by_place[i], rules->places);
    keep(schema, PO_COLUMN(state, board), 1);
    keep(schema, PO_COLUMN(state, dealt), 1);
    keep(schema, PO_COLUMN(state, deck), rules->dragons.count);
    po_declare_columns(schema, PO_LEDGER, PO_COLUMN(state, fate), rules->dragons.count);
}

static void declare_totals(po_schema *schema) {
    const po_metric of_game[] = {
        {"dragons_slain", .help = "dragons slain", .column = PO_COLUMN(state, dragons_slain),
         .main = true, .additive = true},
        {"tokens", .help = "players who won; a full tie across the line leaves fewer",
         .column = PO_COLUMN(state, tokens), .additive = true},
    };
    for (int i = 0; i < PO_COUNT(of_game); i++) po_declare_metric(schema, &of_game[i]);

    po_metric of_seat[] = {
        {"points", .help = "points from the towns", .column = PO_COLUMN(state, points),
         .main = true},
        {"renown", .help = "renown in all towns, after the thefts",
         .column = PO_COLUMN(state, total_renown)},
        {"stolen", .help = "renown that the seat's knights stole",
         .column = PO_COLUMN(state, stolen)},
        {"knights", .help = "knights held at the end, whether sent or not",
         .column = PO_COLUMN(state, knights)},
        {"knockouts", .help = "times that the seat fell to 0 health",
         .column = PO_COLUMN(state, knockouts)},
        {"damage", .help = "damage taken, as dealt and not capped by health",
         .column = PO_COLUMN(state, damage)},
        {"garnets", .help = "garnets held at the end", .column = PO_COLUMN(state, garnets)},
        {"attack", .help = "attack at the end, without a meal", .column = PO_COLUMN(state, attack)},
        {"token", .help = "1 if the seat won", .column = PO_COLUMN(state, token), .main = true},
        {"candidate", .help = "1 if the seat is a candidate for elimination",
         .column = PO_COLUMN(state, candidate), .main = true},
    };
    for (int i = 0; i < PO_COUNT(of_seat); i++) {
        of_seat[i].per_seat = of_seat[i].additive = true;
        po_declare_metric(schema, &of_seat[i]);
    }
}

static void declare_row_metric(po_schema *schema, po_metric metric, int row, const char *name) {
    metric.item = name;
    metric.column += row;
    po_declare_metric(schema, &metric);
}

static void declare_rows(const dragoneering_rules *rules, po_schema *schema) {
    const po_metric of_dragon[] = {
        {"slain", .help = "1 if the dragon was slain", .column = PO_COLUMN(state, slain)},
        {"slain_round", .help = "the round in which the dragon was slain, if it was",
         .column = PO_COLUMN(state, slain_round)},
        {"slayers", .help = "players who shared the kill, if there was one",
         .column = PO_COLUMN(state, slayers)},
    };
    for (int i = 0; i < PO_COUNT(of_dragon); i++)
        for (int row = 0; row < rules->dragons.count; row++)
            declare_row_metric(schema, of_dragon[i], row, rules->dragons.name[row]);

    const po_metric of_town[] = {
        {"paid", .help = "points that the town gave out", .column = PO_COLUMN(state, paid),
         .additive = true},
        {"top_renown", .help = "the highest renown in the town",
         .column = PO_COLUMN(state, top_renown), .additive = true},
        {"first_wins", .help = "1 if the town's sole first won the game, where it has one",
         .column = PO_COLUMN(state, first_wins)},
        {"second_wins", .help = "1 if the town's sole second won the game, where it has one",
         .column = PO_COLUMN(state, second_wins)},
    };
    for (int i = 0; i < PO_COUNT(of_town); i++)
        for (int row = 0; row < rules->towns; row++)
            declare_row_metric(schema, of_town[i], row, rules->town[row].name);
}

static const char *const extras[] = {"none", "attack", "train", "eat", "rest"};

static void name_choice(unsigned actions, char *name, size_t size) {
    size_t used = 0;
    for (int action = 0; action < ACTIONS; action++)
        if (actions >> action & 1)
            used += (size_t)snprintf(name + used, size - used, "%s%s", used ? "+" : "",
                                     extras[EXTRA_ATTACK + action]);
}

static void declare_order(const dragoneering_rules *rules, po_schema *schema) {
    static const char *const goals[] = {"none", "glory", "clout"};
    char names[16][32];
    const char *choices[16];
    for (int choice = 0; choice < rules->recover; choice++) {
        name_choice(rules->choice_actions[choice], names[choice], sizeof names[choice]);
        choices[choice] = names[choice];
    }
    choices[rules->recover] = "recover";
    const po_field fields[ORDER_FIELDS] = {
        {"actions", .help = "the free actions; a player at 0 health can only recover",
         .high = rules->recover, .labels = choices, .counted = true},
        {"extra", .help = "the action bought with garnets", .high = EXTRA_REST, .labels = extras,
         .counted = true},
        {"hire", .help = "whether to buy a knight", .high = 1,
         .labels = (const char *const[]){"no", "yes"}, .counted = true},
        {"dragon", .help = "the free attack's place on the board, from 1; 0 without that attack",
         .high = rules->places},
        {"goal", .help = "what the free attack is for", .high = CLOUT, .labels = goals,
         .counted = true},
        {"extra_dragon", .help = "the bought attack's place on the board; 0 without that attack",
         .high = rules->places},
        {"extra_goal", .help = "what the bought attack is for", .high = CLOUT, .labels = goals},
    };
    po_declare_decision(schema,
                        &(po_decision){"order", "what to do in this round", rules->rounds, true});
    for (int i = 0; i < ORDER_FIELDS; i++) po_declare_field(schema, &fields[i]);
}

static void declare_knight(const dragoneering_rules *rules, po_schema *schema) {
    const char *towns[MOST_TOWNS];
    for (int town = 0; town < rules->towns; town++) towns[town] = rules->town[town].name;
    po_declare_decision(schema, &(po_decision){"knight", "where to send one knight", 1, true});
    po_declare_field(schema, &(po_field){"victim", .help = "the seat to steal from", .low = 1,
                                         .high = rules->players});
    po_declare_field(schema,
                     &(po_field){"town", .help = "the town to steal in", .high = rules->towns - 1,
                                 .labels = towns, .counted = true});
}

static void declare_observations(const dragoneering_rules *rules, po_schema *schema) {
    const int places = rules->places;
    const po_observation observations[OBSERVATIONS] = {
        [SEE_ROUND] = {"round", "from 1; the last one while knights are sent", PO_FACT, 0},
        [SEE_KNIGHT] = {"knight", "the knight to be sent, from 1; 0 before the end", PO_FACT, 0},
        [SEE_HEALTH] = {"health", "the seat's health", PO_NUMBERS, 0},
        [SEE_ATTACK] = {"attack", "its attack, without a meal", PO_NUMBERS, 0},
        [SEE_MEAL] = {"meal", "what its attack is multiplied by in this round", PO_NUMBERS, 0},
        [SEE_GARNETS] = {"garnets", "its garnets", PO_NUMBERS, 0},
        [SEE_KNIGHTS] = {"knights", "its knights", PO_NUMBERS, 0},
        [SEE_HIRED] = {"hired", "how many of them it bought", PO_NUMBERS, 0},
        [SEE_DAMAGE] = {"damage", "all the damage that it has taken", PO_NUMBERS, 0},
        [SEE_RENOWN] = {"renown", "its renown in each town", PO_NUMBERS, rules->towns},
        [SEE_BATTLE_DAMAGE] = {"battle_damage", "what it took in each wave of the round before",
                               PO_NUMBERS, WAVES},
        [SEE_BATTLE_WON] = {"battle_won", "whether it slew a dragon in each of those waves",
                            PO_MASKS, WAVES},
        [SEE_SENT] = {"sent", "for each knight that it has sent, 16 times the victim plus the town",
                      PO_NUMBERS, rules->most_knights},
        [SEE_BOARD] = {"board", "bit n is set if place n holds a dragon", PO_NUMBERS, 0},
        [SEE_DRAGON] = {"dragon", "the row of each place's dragon, from 1; 0 if it is empty",
                        PO_NUMBERS, places},
        [SEE_DRAGON_HEALTH] = {"dragon_health", "the health that each has left", PO_NUMBERS,
                               places},
        [SEE_DRAGON_ATTACK] = {"dragon_attack", "the attack of each", PO_NUMBERS, places},
        [SEE_DRAGON_GARNETS] = {"dragon_garnets", "the garnets of each", PO_NUMBERS, places},
        [SEE_DRAGON_RENOWN] = {"dragon_renown", "the renown that each is worth", PO_NUMBERS,
                               places},
        [SEE_DRAGON_TOWNS] = {"dragon_towns", "a bit for each town where that renown counts",
                              PO_NUMBERS, places},
        [SEE_DEALT] = {"dealt", "dragons that have left the deck", PO_NUMBERS, 0},
    };
    po_declare_observations(schema, observations, OBSERVATIONS);
}

enum { KNIGHT, GARNET, STRENGTH, STAMINA, MEAL, RENOWN, THINGS };

/* A price above the seat's garnets leaves it in debt, so that any worth can be measured. */
static po_status grant(dragoneering_rules *rules, int seat, const po_thing *things,
                       po_grant grants[THINGS][PO_MAX_SEATS], po_error *error) {
    long price = 0;
    for (int thing = 0; thing < THINGS; thing++) {
        const int most = thing == KNIGHT ? MOST_GRANTED_KNIGHTS : thing == MEAL ? 2 : MOST_GRANTS;
        if (grants[thing][seat].count > most)
            return PO_REFUSE(error, "a seat can be granted '%s' at most %d times",
                             things[thing].name, most);
        price += grants[thing][seat].price;
    }
    if (price < -MOST_PRICE || price > MOST_PRICE)
        return PO_REFUSE(error, "the prices of seat %d's grants must total from %d to %d garnets",
                         seat + 1, -MOST_PRICE, MOST_PRICE);
    starting_stats *start = &rules->start[seat];
    start->knights = grants[KNIGHT][seat].count;
    const int knights = start->knights + WAVES * (rules->rounds - 1) + rules->hires;
    if (knights > rules->most_knights) rules->most_knights = knights;
    start->garnets += grants[GARNET][seat].count - (int)price;
    start->attack += grants[STRENGTH][seat].count;
    start->health += grants[STAMINA][seat].count;
    start->meal = (const int[]){1, rules->meal, rules->double_meal}[grants[MEAL][seat].count];
    start->renown = grants[RENOWN][seat].count;
    return PO_OK;
}

static po_status declare_things(dragoneering_rules *rules, po_schema *schema, po_error *error) {
    const po_thing things[THINGS] = {
        [KNIGHT] = {"knight", "a knight, beside those that the seat may buy", rules->knight_cost,
                    .tracked = true, .owners = PO_COLUMN(state, knight_owners)},
        [GARNET] = {"garnet", "one more garnet"},
        [STRENGTH] = {"attack", "1 more attack"},
        [STAMINA] = {"health", "1 more health, also after a rest"},
        [MEAL] = {"meal", "a meal before the first round"},
        [RENOWN] = {"renown", "1 renown in every town"},
    };
    po_grant grants[THINGS][PO_MAX_SEATS];
    for (int thing = 0; thing < THINGS; thing++)
        po_declare_thing(schema, &things[thing], grants[thing]);
    for (int seat = 0; seat < rules->players; seat++)
        PO_TRY(grant(rules, seat, things, grants, error));
    return PO_OK;
}

static po_status configure(void *rules, const po_values *values, po_schema *schema,
                           po_error *error) {
    read_rules(rules, values);
    declare_layout(rules, schema);
    declare_totals(schema);
    declare_rows(rules, schema);
    PO_TRY(declare_things(rules, schema, error));
    declare_state(rules, schema);
    declare_order(rules, schema);
    declare_knight(rules, schema);
    declare_observations(rules, schema);
    return PO_OK;
}

static const po_game dragoneering = {
    .size = sizeof(po_game),
    .name = "dragoneering",
    .help = "secret orders to slay dragons together, for renown in towns that knights then steal",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(dragoneering_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .show = show_view,
    .redraw = redraw,
};

PO_MODULE(.game = &dragoneering);
