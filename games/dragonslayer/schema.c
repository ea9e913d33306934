#include "state.h"

#include <playout/module.h>
#include <stdio.h>

/* These ranges keep every total and count within a 16-bit lane. */
enum { MOST_FIGHTS = 4000, MOST_POINTS = 1000, MOST_HEAD_START = 800 };

static const po_parameter parameters[] = {
    {"mode", PO_CHOICE, "match", .choices = "match/fight",
     .help = "fight: one fight with seat 1 as the dragon, and no points, rerolls or instant win"},
    {"players", PO_INT, "3", 2, MOST_PLAYERS, .help = "seats at the table"},
    {"knave", PO_BOOL, "true", .help = "with 2 players, the knight's player also moves a knave"},
    {"dice", PO_INTS, "4/6/8/10/12/20", 2, MOST_SIDES, .fewest = 1, .most = MOST_DICE,
     .help = "the sides of each piece's dice; a fight has a round for each"},
    {"knight_dice", PO_INTS, NULL, 2, MOST_SIDES, .fewest = 1, .most = MOST_DICE,
     .help = "the fighters' dice, as many as the dragon's; the same as dice unless set"},
    {"head_start", PO_INT, "0", -MOST_HEAD_START, MOST_HEAD_START,
     .help = "a fighter's total before the first round"},
    {"points_to_win", PO_INT, "3", 1, MOST_POINTS, .help = "points that win a match"},
    {"instant_win", PO_INT, "50", 0, 2000,
     .help = "a total that wins the match at once; 0 turns it off"},
    {"both_survive", PO_CHOICE, "higher", .choices = "higher/both", .assumed = true,
     .help = "who scores if both fighters last: the higher total (both on a tie), or both"},
    {"reroll", PO_CHOICE, "any", .choices = "any/dying/off", .assumed = true,
     .help = "who may give up a point to roll again: any piece, or only a fighter that would fall"},
    {"max_fights", PO_INT, "200", 1, MOST_FIGHTS, .assumed = true,
     .help = "after this many fights a match is capped, with no winner"},
    {0},
};

static void read_dice(const po_values *values, const char *list, uint8_t *sides) {
    for (int count = 0; count < po_length(values, list); count++) {
        int die = po_item(values, list, count), place = count;
        for (; place > 0 && sides[place - 1] > die; place--) sides[place] = sides[place - 1];
        sides[place] = (uint8_t)die;
    }
}

static po_status read_rules(dragonslayer_rules *rules, const po_values *values, po_error *error) {
    const char *knight_dice = po_is_set(values, "knight_dice") ? "knight_dice" : "dice";
    rules->dice = po_length(values, "dice");
    if (po_length(values, knight_dice) != rules->dice)
        return PO_REFUSE(error,
                         "knight_dice has %d dice but dice has %d: they must be equally long",
                         po_length(values, knight_dice), rules->dice);
    for (int piece = 0; piece < MOST_PIECES; piece++)
        read_dice(values, piece == DRAGON ? "dice" : knight_dice, rules->sides[piece]);
    rules->match = po_int(values, "mode") == 0;
    rules->players = po_int(values, "players");
    rules->knave = rules->players == 2 && po_int(values, "knave");
    rules->pieces = rules->players + rules->knave;
    rules->both_score = po_int(values, "both_survive") == 1;
    rules->head_start = po_int(values, "head_start");
    rules->points_to_win = po_int(values, "points_to_win");
    rules->instant_win = rules->match ? po_int(values, "instant_win") : 0;
    rules->reroll = rules->match ? po_int(values, "reroll") : REROLL_OFF;
    rules->max_fights = po_int(values, "max_fights");
    return PO_OK;
}

static void declare_state(const dragonslayer_rules *rules, po_schema *schema) {
    po_declare_layout(
        schema,
        &(po_layout){.seats = rules->players,
                     .columns = PO_COLUMNS(state),
                     .slots = rules->reroll == REROLL_OFF ? rules->dice * MOST_PIECES : SLOTS,
                     .round_name = rules->match ? "fight" : "round",
                     .standing =
                         rules->match ? PO_COLUMN(state, points) : PO_COLUMN(state, standing)});
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, alive), MOST_PIECES);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, hand), MOST_PIECES);
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, deficit[FIRST_FIGHTER]),
                       MOST_PIECES - 1);
    po_declare_columns(schema, rules->instant_win ? PO_POSITION : PO_LEDGER,
                       PO_COLUMN(state, dragon_total), 1);
    if (rules->reroll != REROLL_OFF)
        po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, sides), 3);
    if (!rules->match) return;
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(state, points), rules->players);
    po_declare_lap_count(schema, PO_COLUMN(state, fights), rules->max_fights);
}

static void declare_metrics(const dragonslayer_rules *rules, po_schema *schema) {
    const bool match = rules->match;
    /* What is always 0 in a lone fight shares its columns, since each one must be cleared. */
    const int points = PO_COLUMN(state, points);
    const po_metric metrics[] = {
        {"fights", .help = "fights begun", .column = PO_COLUMN(state, fights), .main = match,
         .additive = true},
        {"rounds", .help = "rounds begun, in all fights together",
         .column = PO_COLUMN(state, rounds), .main = true, .additive = true},
        {"instant_wins", .help = "1 if a total ended the match at once",
         .column = match ? PO_COLUMN(state, instant_wins) : points, .main = match,
         .additive = true},
        {"rerolls", .help = "points given up to roll again",
         .column = match ? PO_COLUMN(state, rerolls) : points, .per_seat = true, .main = match,
         .additive = true},
        {"points", .help = "points held at the end; 0 in a lone fight", .column = points,
         .per_seat = true, .main = match, .additive = true},
    };
    for (int i = 0; i < PO_COUNT(metrics); i++) po_declare_metric(schema, &metrics[i]);
}

static void declare_decisions(const dragonslayer_rules *rules, po_schema *schema) {
    const unsigned fighters = (1U << rules->players) - 2;
    po_declare_role(schema, "dragon", rules->match ? 0 : 1);
    po_declare_role(schema, "knight", rules->match ? 0 : fighters);
    if (rules->knave) po_declare_role(schema, "knave", 0);

    char names[MOST_PIECES * MOST_DICE][16];
    const char *labels[MOST_PIECES * MOST_DICE];
    for (int i = 0; i < MOST_PIECES * rules->dice; i++) {
        const uint8_t *sides = rules->sides[i / rules->dice];
        int die = i % rules->dice, twins = 0;
        while (twins < die && sides[die - twins - 1] == sides[die]) twins++;
        (void)snprintf(names[i], sizeof names[i], twins ? "d%d%c" : "d%d", sides[die], 'a' + twins);
        labels[i] = names[i];
    }
    po_declare_decision(schema,
                        &(po_decision){"die", "which unused die to roll", rules->dice, false});
    po_declare_field(schema, &(po_field){"die", .help = "its place in the set, smallest first",
                                         .high = rules->dice - 1, .labels = labels,
                                         .labels_by_role = true, .counted = true});
    po_declare_decision(schema, &(po_decision){"reroll",
                                               "whether to give up a point and roll that die again",
                                               rules->dice, false});
    po_declare_field(schema, &(po_field){"reroll", .high = 1,
                                         .labels = (const char *const[]){"keep", "reroll"},
                                         .counted = rules->reroll != REROLL_OFF});
}

static void declare_observations(const dragonslayer_rules *rules, po_schema *schema) {
    const po_observation observations[OBSERVATIONS] = {
        [SEE_PIECE] = {"piece", "0 for the dragon, then the fighters in the order of their turns",
                       PO_FACT, 0},
        [SEE_ROUND] = {"round", "of this fight, from 1", PO_FACT, 0},
        [SEE_HAND] = {"hand", "a bit for each of this piece's unused dice", PO_NUMBERS, 0},
        [SEE_DEFICIT] = {"deficit",
                         "how far this piece is behind the dragon, or the dragon behind the best "
                         "fighter, before the roll",
                         PO_NUMBERS, 0},
        [SEE_HANDS] = {"hands", "the hand of each piece", PO_NUMBERS, rules->pieces},
        [SEE_DEFICITS] = {"deficits", "the deficit of each fighter; 0 if it has fallen", PO_NUMBERS,
                          rules->pieces - 1},
        [SEE_ALIVE] = {"alive", "which pieces still fight", PO_MASKS, rules->pieces},
        [SEE_POINTS] = {"points", "of each seat", PO_NUMBERS, rules->players},
        [SEE_DRAGON_TOTAL] = {"dragon_total", "given where totals can win at once", PO_NUMBERS, 0},
        [SEE_SIDES] = {"sides", "of the die that may be rolled again", PO_NUMBERS, 0},
        [SEE_ROLL] = {"roll", "what that die shows", PO_NUMBERS, 0},
    };
    po_declare_observations(schema, observations, OBSERVATIONS);
}

static po_status declare_things(dragonslayer_rules *rules, po_schema *schema, po_error *error) {
    po_grant edges[PO_MAX_SEATS], points[PO_MAX_SEATS] = {{0}};
    po_declare_thing(
        schema, &(po_thing){"edge", .help = "the seat's pieces start each fight 1 higher"}, edges);
    if (rules->match)
        po_declare_thing(schema, &(po_thing){"point", .help = "a point at the start of the match"},
                         points);
    for (int seat = 0; seat < rules->players; seat++) {
        rules->edge[seat] = edges[seat].count;
        rules->first_points[seat] = points[seat].count;
        if (rules->edge[seat] > MOST_HEAD_START)
            return PO_REFUSE(error, "a seat can be granted at most %d edges", MOST_HEAD_START);
        if (points[seat].count >= rules->points_to_win)
            return PO_REFUSE(error, "seat %d is granted enough points to win before it plays",
                             seat + 1);
    }
    return PO_OK;
}

static po_status configure(void *rules, const po_values *values, po_schema *schema,
                           po_error *error) {
    PO_TRY(read_rules(rules, values, error));
    declare_state(rules, schema);
    declare_metrics(rules, schema);
    declare_decisions(rules, schema);
    declare_observations(rules, schema);
    return declare_things(rules, schema, error);
}

static const po_game dragonslayer = {
    .size = sizeof(po_game),
    .name = "dragonslayer",
    .help = "knights must keep up with a dragon's running total, using each die once",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(dragonslayer_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .show = show_view,
};

PO_MODULE(.game = &dragonslayer);
