/* The game's parameters and tables, and the rules that they make. */
#include "state.h"

#include <playout/module.h>
#include <strings.h>

extern const char legacies_csv[], laborers_csv[];

/* These ranges keep one turn's scores and gains below a quarter of a 16-bit lane's range. */
enum { MOST_STAT = 99 };

static const po_parameter legacy_columns[] = {
    {"name", PO_TEXT, .help = "the legacy's name"},
    {"war", PO_INT, NULL, 0, MOST_STAT, .help = "what it adds to a war score"},
    {"harvest", PO_INT, NULL, 0, MOST_STAT, .assumed = true, .help = "what it adds to a harvest"},
    {"shards", PO_INT, NULL, 1, MOST_SHARDS, .assumed = true,
     .help = "the damage that it can take; at 0 it is discarded"},
    {0},
};

static const po_parameter laborer_columns[] = {
    {"name", PO_TEXT, .help = "the laborer's name"},
    {"boost", PO_INT, NULL, 0, MOST_SHARDS, .assumed = true, .help = "what it adds to a war score"},
    {"cost", PO_INT, NULL, 0, MOST_SHARDS, .assumed = true,
     .help = "shards that leave the bank, and the game, when it is hired"},
    {0},
};

/* The two armies have no preset, so that a campaign can use a table that lacks their names. */
static const po_parameter parameters[] = {
    {"mode", PO_CHOICE, "war", .choices = "war/campaign", .assumed = true,
     .help = "one war of seat 1 on seat 2, or rounds of wars and harvests for the largest bank"},
    {"shard_die", PO_INTS, "0/1/1/1/2/2", 0, MOST_STAT, .fewest = 1, .most = MOST_FACES,
     .assumed = true, .help = "the faces of the shard die"},
    {"legacies", PO_TABLE, legacies_csv, .fewest = 1, .most = MOST_LEGACY_ROWS,
     .columns = legacy_columns, .assumed = true,
     .help = "the legacies; the rulebook gives only the War stats of the first five"},
    {"laborers", PO_TABLE, laborers_csv, .fewest = 1, .most = MOST_LABORER_ROWS,
     .columns = laborer_columns, .assumed = true, .help = "what labor cards can hire"},
    {"attackers", PO_NAMES, NULL, .fewest = 1, .most = MOST_DEALT, .of = "legacies",
     .help = "war: seat 1's legacies; Knight/Executioner unless set"},
    {"defenders", PO_NAMES, NULL, .most = MOST_DEALT, .of = "legacies",
     .help = "war: seat 2's legacies; Arbalester/Reeve/Shirazad unless set"},
    {"bank", PO_INT, "15", 0, MOST_BANK, .assumed = true,
     .help = "a citadel's shards at the start"},
    {"labor_cards", PO_INT, "2", 0, MOST_DEALT, .assumed = true,
     .help = "secret cards dealt to each citadel, with replacement; each is used once"},
    {"players", PO_INT, "4", 2, MOST_PLAYERS, .assumed = true,
     .help = "campaign: seats at the table"},
    {"rounds", PO_INT, "8", 1, MOST_ROUNDS, .assumed = true,
     .help = "campaign: turns for each seat"},
    {"legacies_each", PO_INT, "3", 1, MOST_DEALT, .assumed = true,
     .help = "campaign: legacies dealt to each citadel, with replacement"},
    {"war_dice", PO_INT, "1", 0, MOST_DICE, .help = "shard dice for each legacy in a war"},
    {"undefended_dice", PO_INT, "1", 0, MOST_DICE,
     .help = "shard dice for a defender with no legacy in the war"},
    {"harvest_dice", PO_INT, "1", 0, MOST_DICE, .assumed = true,
     .help = "campaign: shard dice for each legacy in a harvest"},
    {0},
};

static void read_dice(fantos_rules *rules, const po_values *values) {
    rules->war_dice = po_int(values, "war_dice");
    rules->harvest_dice = po_int(values, "harvest_dice");
    rules->undefended_dice = po_int(values, "undefended_dice");
    rules->faces = po_length(values, "shard_die");
    for (int count = 0; count < rules->faces; count++) {
        int face = po_item(values, "shard_die", count), place = count;
        for (; place > 0 && rules->face[place - 1] > face; place--)
            rules->face[place] = rules->face[place - 1];
        rules->face[place] = (uint8_t)face;
    }
}

static int find_legacy(const fantos_rules *rules, const char *name) {
    for (int row = 0; row < rules->legacy_rows; row++)
        if (strcasecmp(rules->legacy_name[row], name) == 0) return row;
    return -1;
}

static po_status read_tables(fantos_rules *rules, const po_values *values, po_error *error) {
    rules->legacy_rows = po_length(values, "legacies");
    for (int row = 0; row < rules->legacy_rows; row++) {
        const po_values *legacy = po_row(values, "legacies", row);
        rules->legacy_name[row] = po_text(legacy, "name");
        rules->war[row] = (uint8_t)po_int(legacy, "war");
        rules->harvest[row] = (uint8_t)po_int(legacy, "harvest");
        rules->shards[row] = (uint8_t)po_int(legacy, "shards");
        if (rules->shards[row] > rules->most_shards) rules->most_shards = rules->shards[row];
    }
    rules->laborer_rows = po_length(values, "laborers");
    for (int row = 0; row < rules->laborer_rows; row++) {
        const po_values *laborer = po_row(values, "laborers", row);
        const char *name = rules->laborer_name[row] = po_text(laborer, "name");
        rules->boost[row] = (uint8_t)po_int(laborer, "boost");
        rules->cost[row] = (uint8_t)po_int(laborer, "cost");
        if (find_legacy(rules, name) >= 0)
            return po_refuse_cell(laborer, "name", error,
                                  "'%s' is also a legacy, and a grant could not tell them apart",
                                  name);
    }
    return PO_OK;
}

static po_status read_army(fantos_rules *rules, const po_values *values, int side,
                           po_error *error) {
    static const char *const example[SIDES][4] = {{"Knight", "Executioner"},
                                                  {"Arbalester", "Reeve", "Shirazad"}};
    const char *list = side == ATTACKER ? "attackers" : "defenders";
    holding *army = &rules->citadels[side].legacies;
    for (; army->size < po_length(values, list); army->size++)
        army->row[army->size] = (uint8_t)po_item(values, list, army->size);
    if (po_is_set(values, list)) return PO_OK;
    for (const char *const *name = example[side]; *name; name++) {
        const int row = find_legacy(rules, *name);
        if (row < 0)
            return PO_REFUSE(error, "%s must be set, as the legacies table has no %s", list, *name);
        army->row[army->size++] = (uint8_t)row;
    }
    return PO_OK;
}

static po_status configure(void *shared, const po_values *values, po_schema *schema,
                           po_error *error) {
    fantos_rules *rules = shared;
    rules->campaign = po_int(values, "mode") == 1;
    rules->players = rules->campaign ? po_int(values, "players") : SIDES;
    rules->rounds = rules->campaign ? po_int(values, "rounds") : 1;
    read_dice(rules, values);
    PO_TRY(read_tables(rules, values, error));
    const int legacies = rules->campaign ? po_int(values, "legacies_each") : 0;
    const int cards = po_int(values, "labor_cards");
    for (int seat = 0; seat < rules->players; seat++) {
        rules->citadels[seat] = (citadel){po_int(values, "bank"),
                                          {.size = legacies, .dealt = legacies},
                                          {.size = cards, .dealt = cards}};
        if (!rules->campaign) PO_TRY(read_army(rules, values, seat, error));
    }
    return declare_game(rules, schema, error);
}

static const po_game fantos = {
    .size = sizeof(po_game),
    .name = "fantos",
    .help = "citadels send legacies to war for shards, and leave their homes undefended",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(fantos_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .show = show_view,
    .redraw = redraw,
};

PO_MODULE(.game = &fantos);
