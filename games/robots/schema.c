/* How the game describes itself: its columns, metrics, decisions, observations and things. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_BONUS = 100, MOST_PRICE = 10000 };

const char *const feature_names[FEATURES] = {
    "ranged",   "armor-piercing", "knockback", "improved-movement", "flight", "barrier", "magnet",
    "teleport", "repair",         "weight"};
const char *const attribute_names[ATTRIBUTES] = {"durability", "offense", "defense", "maneuver"};
const char *const ring_names[RINGS] = {"none", "spikes", "red-tile", "healing"};

static const char *const feature_help[FEATURES] = {
    [RANGED] = "attacks at any distance, and at a flying robot",
    [ARMOR_PIERCING] = "attacks ignore some defense",
    [KNOCKBACK] = "a successful attack pushes its target one tile away",
    [IMPROVED_MOVEMENT] = "moves diagonally too",
    [FLIGHT] = "once a battle: for a round, only a ranged or flying robot can target it",
    [BARRIER] = "once a battle: for a round, nothing can target it",
    [MAGNET] = "pulls the enemy next to it, and holds it for a turn",
    [TELEPORT] = "goes to any free tile, even when held",
    [REPAIR] = "restores a die of HP",
    [WEIGHT] = "guards against knockback and magnets; in flight, crashes on an adjacent enemy",
};

static const char *const attribute_help[ATTRIBUTES] = {
    [DURABILITY] = "each point is 1 HP",
    [OFFENSE] = "each point adds 1 to attack rolls",
    [DEFENSE] = "each point takes 1 off the damage of attacks and of the ring",
    [MANEUVER] = "each point adds 1 to dodge and initiative rolls",
};

static int count_slots(const robots_rules *rules) {
    int slots = FIRST_ACTION_SLOT + 2 * rules->actions;
    for (int seat = 0; seat < rules->teams; seat++) {
        int for_budget = FIRST_BUDGET_SLOT + (rules->start[seat].dice + 1) / 2 * rules->teams;
        if (for_budget > slots) slots = for_budget;
    }
    return slots;
}

static void declare_state(const robots_rules *rules, po_schema *schema) {
    const int teams = rules->teams;
    po_declare_layout(schema, &(po_layout){.seats = teams,
                                           .columns = PO_COLUMNS(state),
                                           .slots = count_slots(rules),
                                           .hidden = true,
                                           .round_name = rules->duel ? "round" : "battle",
                                           .standing = PO_COLUMN(state, standing),
                                           .currency = "points"});
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, robot), 2 * PO_COLUMNS(robot));
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, round), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, ring), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, spot), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, budget), teams);
    if (rules->duel) return;
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, team), teams * PO_COLUMNS(build));
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, next_battle), teams);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, bracket), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, unbeaten), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, battles), 1);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, capped_battles), 1);
}

static void declare_results_by_ring(const robots_rules *rules, po_schema *schema) {
    char seats[MOST_TEAMS * sizeof "/seat 16"];
    for (int seat = 0, length = 0; seat < rules->teams; seat++)
        length += snprintf(seats + length, sizeof seats - (size_t)length, "%sseat %d",
                           seat ? "/" : "", seat + 1);
    for (int ring = 0; ring < RINGS; ring++)
        po_declare_metric(schema,
                          &(po_metric){"winner_by_ring", ring_names[ring],
                                       "who won, in the games that drew this ring",
                                       PO_COLUMN(state, winner_by_ring) + ring, .labels = seats});
    for (int ring = 0; ring < RINGS; ring++)
        po_declare_metric(schema, &(po_metric){"rounds_by_ring", ring_names[ring],
                                               "rounds, in the games that drew this ring",
                                               .column = PO_COLUMN(state, rounds_by_ring) + ring});
}

static void declare_metrics(const robots_rules *rules, po_schema *schema) {
    const bool tournament = !rules->duel;
    const po_metric metrics[] = {
        {"battles", .help = "battles begun", .column = PO_COLUMN(state, battles),
         .main = tournament, .additive = true},
        {"rounds", .help = "rounds begun, in all battles together",
         .column = PO_COLUMN(state, rounds), .main = true, .additive = true},
        {"capped_battles", .help = "battles stopped by max_rounds",
         .column = PO_COLUMN(state, capped_battles), .main = tournament, .additive = true},
        {"budget", .help = "the team's points, before the price of any grant",
         .column = PO_COLUMN(state, budget), .per_seat = true, .additive = true},
        {"battles_won", .help = "battles won, capped ones too",
         .column = PO_COLUMN(state, battles_won), .per_seat = true, .additive = true},
        {"richest_wins", .help = "1 if the largest budget won; missing if it was shared",
         .column = PO_COLUMN(state, richest_wins), .main = rules->budget == 0},
        {"ring", .help = "the ring that was played", .column = PO_COLUMN(state, ring),
         .labels = "none/spikes/red-tile/healing"},
    };
    for (int i = 0; i < PO_COUNT(metrics); i++) po_declare_metric(schema, &metrics[i]);
    if (tournament)
        po_declare_metric(schema, &(po_metric){"bracket", .help = "the bracket that was played",
                                               .column = PO_COLUMN(state, bracket),
                                               .labels = "single/double"});
    if (rules->ring == RING_RANDOM) declare_results_by_ring(rules, schema);
}

static void declare_decisions(const robots_rules *rules, po_schema *schema) {
    static const char *const actions[ACTIONS] = {
        "pass", "move", "attack", "flight", "barrier", "magnet", "teleport", "repair", "weight"};
    po_declare_decision(schema, &(po_decision){"build", "how to spend the budget", .sealed = true});
    for (int feature = 0; feature < FEATURES; feature++)
        po_declare_field(
            schema, &(po_field){"buy", feature_names[feature], feature_help[feature], .high = 1});
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++)
        po_declare_field(schema,
                         &(po_field){attribute_names[attribute], .help = attribute_help[attribute],
                                     .low = attribute == DURABILITY ? least_durability(rules) : 0,
                                     .high = MOST_POINTS});

    po_declare_decision(schema, &(po_decision){"action", .help = "one action of a robot's turn"});
    po_declare_field(schema, &(po_field){"action", .help = "its kind", .high = ACTIONS - 1,
                                         .labels = actions, .counted = true});
    po_declare_field(schema, &(po_field){"tile", .help = "where to move or teleport; otherwise 0",
                                         .high = TILES - 1});
}

static const po_observation observations[OBSERVATIONS] = {
    [SEE_HP] = {"hp", .help = "the robot's HP"},
    [SEE_FULL_HP] = {"full_hp", .help = "its HP when whole"},
    [SEE_OFFENSE] = {"offense", .help = "its offense"},
    [SEE_DEFENSE] = {"defense", .help = "its defense"},
    [SEE_MANEUVER] = {"maneuver", .help = "its maneuver"},
    [SEE_TRAITS] = {"traits",
                    .help = "bits 0 to 9: the features that it can still use, in the order of the "
                            "build; 10 flying, 11 behind a barrier, 12 with weight, 13 held, 14 on "
                            "the healing spot since the round began"},
    [SEE_TILE] = {"tile", .help = "where it stands: 0 to 8, row by row"},
    [ENEMY + SEE_HP] = {"enemy_hp", .help = "the enemy's HP"},
    [ENEMY + SEE_FULL_HP] = {"enemy_full_hp", .help = "the enemy's HP when whole"},
    [ENEMY + SEE_OFFENSE] = {"enemy_offense", .help = "the enemy's offense"},
    [ENEMY + SEE_DEFENSE] = {"enemy_defense", .help = "the enemy's defense"},
    [ENEMY + SEE_MANEUVER] = {"enemy_maneuver", .help = "the enemy's maneuver"},
    [ENEMY + SEE_TRAITS] = {"enemy_traits", .help = "the enemy's traits"},
    [ENEMY + SEE_TILE] = {"enemy_tile", .help = "where the enemy stands"},
    [SEE_ACTIONS] = {"actions", .help = "a bit for each legal kind of action"},
    [SEE_STEPS] = {"steps", .help = "a bit for each tile that it may move to"},
    [SEE_ADJACENT] = {"adjacent", "whether the enemy is at distance 1", PO_MASKS, 0},
    [SEE_ACTIONS_LEFT] = {"actions_left", "in this turn, this one included", PO_FACT, 0},
    [SEE_MOVES_FIRST] = {"moves_first", "1 if the robot has the initiative", PO_FACT, 0},
    [SEE_ROUND] = {"round", .help = "of this battle, from 1"},
    [SEE_SPOT] = {"spot",
                  .help = "the tile that is spiked, red or healing now; 9 if there is none"},
    [SEE_RING] = {"ring", .help = "0 none, 1 spikes, 2 red-tile, 3 healing"},
    [SEE_BRACKET] = {"bracket", .help = "0 single, 1 double; not given in a duel"},
    [SEE_POINTS] = {"points", .help = "when building: what the team can spend"},
    [SEE_GRANTED] = {"granted", "when building: a bit for each feature that it has already",
                     PO_FACT, 0},
};

static po_status declare_thing(robots_rules *rules, po_schema *schema, const po_thing *thing,
                               int most, po_grant *grants, po_error *error) {
    po_declare_thing(schema, thing, grants);
    for (int seat = 0; seat < rules->teams; seat++) {
        if (grants[seat].count > most)
            return PO_REFUSE(error, "seat %d is granted %s %d times, and the most is %d", seat + 1,
                             thing->name, grants[seat].count, most);
        rules->start[seat].price += grants[seat].price;
        if (abs(rules->start[seat].price) > MOST_PRICE)
            return PO_REFUSE(error, "the prices of seat %d's grants must add up to at most %d",
                             seat + 1, MOST_PRICE);
    }
    return PO_OK;
}

static po_status declare_things(robots_rules *rules, po_schema *schema, po_error *error) {
    po_grant grants[PO_MAX_SEATS];
    for (int feature = 0; feature < FEATURES; feature++) {
        const po_thing thing = {feature_names[feature], feature_help[feature], rules->cost[feature],
                                .tracked = true, .owners = PO_COLUMN(state, owners) + feature};
        PO_TRY(declare_thing(rules, schema, &thing, 1, grants, error));
        for (int seat = 0; seat < rules->teams; seat++)
            rules->start[seat].features |= grants[seat].count << feature;
    }
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        const po_thing thing = {attribute_names[attribute], attribute_help[attribute], .cost = 1};
        PO_TRY(declare_thing(rules, schema, &thing, MOST_BONUS, grants, error));
        for (int seat = 0; seat < rules->teams; seat++)
            rules->start[seat].bonus[attribute] = grants[seat].count;
    }
    return PO_OK;
}

po_status declare_schema(robots_rules *rules, po_schema *schema, po_error *error) {
    declare_state(rules, schema);
    declare_metrics(rules, schema);
    declare_decisions(rules, schema);
    po_declare_observations(schema, observations, OBSERVATIONS);
    return declare_things(rules, schema, error);
}
