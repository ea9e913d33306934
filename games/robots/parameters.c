/* The game's parameters, and how they become its rules. */
#include "state.h"

#include <playout/module.h>

extern const char features_csv[];

/* These ranges keep budgets within MOST_POINTS, and every count within a 16-bit lane. */
enum { MOST_MEMBERS = 12, MOST_BUDGET_SIDES = 12, MOST_EFFECT = 100, LONGEST_PERIOD = 30 };

static const po_parameter feature_columns[] = {
    {"name", PO_CHOICE,
     .choices = "ranged/armor-piercing/knockback/improved-movement/flight/barrier/magnet/teleport/"
                "repair/weight",
     .help = "which feature"},
    {"cost", PO_INT, NULL, 0, 1000, .help = "in points; more than any budget bans the feature"},
    {0},
};

static const po_parameter parameters[] = {
    {"mode", PO_CHOICE, "tournament", .choices = "tournament/duel",
     .help = "duel: one battle between seats 1 and 2"},
    {"teams", PO_CHOICE, "4", .choices = "2/4/8/16", .help = "seats in a tournament"},
    {"members", PO_INTS, "4", 1, MOST_MEMBERS, .fewest = 1, .most = MOST_TEAMS, .assumed = true,
     .help = "each rolls a die for the team's budget; one value, or one for each seat"},
    {"experts", PO_INTS, "0", 0, MOST_MEMBERS, .fewest = 1, .most = MOST_TEAMS, .assumed = true,
     .help = "each rolls one die more; one value, or one for each seat"},
    {"budget_die", PO_INT, "4", 1, MOST_BUDGET_SIDES, .help = "the sides of those dice"},
    {"budget", PO_INT, "0", 0, MOST_POINTS,
     .help = "above 0: that many points for each team, and no roll"},
    {"base_hp", PO_INT, "0", 0, MOST_EFFECT, .assumed = true,
     .help = "HP is this plus durability, and must be at least 1"},
    {"features", PO_TABLE, features_csv, .fewest = FEATURES, .most = FEATURES,
     .columns = feature_columns, .help = "the ten features and their costs"},
    {"ring", PO_CHOICE, "random", .choices = "none/spikes/red-tile/healing/random",
     .help = "the ring's gimmick; random draws one for each game"},
    {"bracket", PO_CHOICE, "random", .choices = "single/double/random",
     .help = "single or double elimination; random draws one for each game"},
    {"start", PO_CHOICE, "corners", .choices = "corners/edges", .assumed = true,
     .help = "tiles 0 and 8, or 1 and 7; the lower seat takes the lower tile"},
    {"actions", PO_INT, "2", 1, MOST_ACTIONS, .help = "actions in a turn"},
    {"initiative_die", PO_INT, "4", 1, MOST_SIDES, .help = "rolled once a battle, plus maneuver"},
    {"attack_die", PO_INT, "4", 1, MOST_SIDES, .help = "the attacker's die, plus offense"},
    {"dodge_die", PO_INT, "4", 1, MOST_SIDES, .help = "the target's die, plus maneuver"},
    {"min_damage", PO_INT, "0", 0, MOST_EFFECT, .assumed = true,
     .help = "the least that a successful attack deals after defense"},
    {"piercing", PO_INT, "2", 0, MOST_EFFECT, .help = "the defense that armor-piercing ignores"},
    {"repair_die", PO_INT, "4", 1, MOST_SIDES, .help = "rolled for the HP that a repair restores"},
    {"crash_damage", PO_INT, "3", 0, MOST_EFFECT,
     .help = "dealt to an adjacent enemy by using weight in flight"},
    {"spike_damage", PO_INT, "5", 0, MOST_EFFECT, .help = "for entering the spikes, less defense"},
    {"red_damage", PO_INT, "4", 0, MOST_EFFECT, .help = "for acting on the red tile, less defense"},
    {"entry_healing", PO_INT, "2", 0, MOST_EFFECT, .help = "HP for entering the healing spot"},
    {"rest_healing", PO_INT, "4", 0, MOST_EFFECT, .help = "HP for a whole round on the spot"},
    {"ring_period", PO_INT, "3", 1, LONGEST_PERIOD,
     .help = "a tile turns red, or the healing spot moves, once in this many rounds"},
    {"max_rounds", PO_INT, "50", 1, MOST_ROUNDS, .step = 10, .assumed = true,
     .help = "then a battle is capped: the larger fraction of full HP wins, else a coin"},
    {0},
};

static po_status add_budget_dice(robots_rules *rules, const po_values *values, const char *list,
                                 po_error *error) {
    const int length = po_length(values, list);
    if (length != 1 && length != rules->teams)
        return PO_REFUSE(error, "%s has %d values: give one, or one for each of the %d seats", list,
                         length, rules->teams);
    for (int seat = 0; rules->budget == 0 && seat < rules->teams; seat++)
        rules->start[seat].dice += po_item(values, list, length == 1 ? 0 : seat);
    return PO_OK;
}

static void read_battle_rules(robots_rules *rules, const po_values *values) {
    rules->ring = po_int(values, "ring");
    rules->first_tile = po_int(values, "start");
    rules->actions = po_int(values, "actions");
    rules->max_rounds = po_int(values, "max_rounds");
    rules->initiative_die = po_int(values, "initiative_die");
    rules->attack_die = po_int(values, "attack_die");
    rules->dodge_die = po_int(values, "dodge_die");
    rules->repair_die = po_int(values, "repair_die");
    rules->min_damage = po_int(values, "min_damage");
    rules->piercing = po_int(values, "piercing");
    rules->crash_damage = po_int(values, "crash_damage");
    rules->spike_damage = po_int(values, "spike_damage");
    rules->red_damage = po_int(values, "red_damage");
    rules->entry_healing = po_int(values, "entry_healing");
    rules->rest_healing = po_int(values, "rest_healing");
    rules->ring_period = po_int(values, "ring_period");
}

static po_status configure(void *shared, const po_values *values, po_schema *schema,
                           po_error *error) {
    robots_rules *rules = shared;
    rules->duel = po_int(values, "mode") == 1;
    rules->teams = rules->duel ? 2 : 2 << po_int(values, "teams");
    rules->bracket = po_int(values, "bracket");
    rules->budget = po_int(values, "budget");
    rules->budget_die = po_int(values, "budget_die");
    rules->base_hp = po_int(values, "base_hp");
    PO_TRY(add_budget_dice(rules, values, "members", error));
    PO_TRY(add_budget_dice(rules, values, "experts", error));
    for (int row = 0; row < FEATURES; row++) {
        const po_values *feature = po_row(values, "features", row);
        rules->feature_in_row[row] = po_int(feature, "name");
        rules->cost[rules->feature_in_row[row]] = po_int(feature, "cost");
    }
    read_battle_rules(rules, values);
    draw_up_bracket(rules);
    return declare_schema(rules, schema, error);
}

static const po_game robots = {
    .size = sizeof(po_game),
    .name = "robots",
    .help = "teams build robots on a rolled budget, and fight a knockout on nine tiles",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(robots_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .show = show_view,
    .redraw = redraw,
};

PO_MODULE(.game = &robots);
