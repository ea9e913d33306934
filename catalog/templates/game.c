/* NAME: race along a track, walking or gambling on a sprint. A whole game, to be changed into
 * yours.
 *
 *   playout run build/NAME.so                         how often each seat wins, and the metrics
 *   playout replay build/NAME.so                      one game, with all that PO_TELL tells
 *   playout sweep build/NAME.so --vary track=10..30   how a number changes the game
 *
 * A po_wide holds one number of many games, and C's operators work on all of them at once. In place
 * of `if` there are masks, which comparisons give, and helpers such as po_select and po_add_if.
 * plugins.md is the guide. */
#include <playout/module.h>

enum { MOST_PLAYERS = 6 };
enum { WALK, SPRINT };
enum { SEE_PLACE, OBSERVATIONS };

/* Numbers that you want to try out. The name works with --set and --vary. */
static const po_parameter parameters[] = {
    {"players", PO_INT, "2", 2, MOST_PLAYERS, .help = "seats at the table"},
    {"track", PO_INT, "20", 5, 100, .help = "spaces to the finish"},
    {0},
};

typedef struct {
    int players, track;
} race_rules;

/* What differs between games: a column is one number of a few hundred of them. All start at 0. */
typedef struct {
    po_column place[MOST_PLAYERS];
    po_column rounds;
    po_column pace;
} race_state;

/* What all the games of a batch share. It starts at 0 too. */
typedef struct {
    int seat, answer_due;
} race_cursor;

/* The game describes itself. Every command works from this. */
static po_status configure(void *shared, const po_values *values, po_schema *schema,
                           po_error *error) {
    (void)error;
    race_rules *rules = shared;
    rules->players = po_int(values, "players");
    rules->track = po_int(values, "track");

    po_declare_layout(schema, &(po_layout){.seats = rules->players,
                                           .columns = PO_COLUMNS(race_state),
                                           .slots = rules->players,
                                           .round_name = "round",
                                           .standing = PO_COLUMN(race_state, place)});
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(race_state, place), rules->players);
    po_declare_metric(schema, &(po_metric){"rounds", .help = "rounds begun",
                                           .column = PO_COLUMN(race_state, rounds), .main = true,
                                           .additive = true});
    po_declare_decision(schema, &(po_decision){"pace", "a d4, or a d10 that fails on 1 to 5"});
    po_declare_field(schema, &(po_field){"pace", .high = SPRINT, .counted = true,
                                         .labels = (const char *const[]){"walk", "sprint"}});
    const po_observation observations[OBSERVATIONS] = {
        [SEE_PLACE] = {"place", "of each seat", PO_NUMBERS, rules->players},
    };
    po_declare_observations(schema, observations, OBSERVATIONS);
    return PO_OK;
}

static void take_turn(const race_rules *rules, po_batch *batch, int seat) {
    race_state *state = batch->state;
    const po_draw die = po_draw_at(batch->dice, seat); /* each roll of a round has its own slot */
    PO_EACH (v, batch) {
        /* A walk moves by a d4. A sprint moves by a d10, but not at all on a 1 to 5. */
        po_mask playing = batch->playing[v], sprints = state->pace[v] == SPRINT;
        po_wide roll = po_roll(die, v, playing, po_select(sprints, po_all(10), po_all(4)));
        po_mask stumbles = sprints & (roll <= 5);
        po_wide steps = po_only_if(roll, playing & ~stumbles); /* 0 in the other games */
        state->place[seat][v] += steps;
        if (seat == 0) po_increment_if(&state->rounds[v], playing);
        PO_TELL(batch, playing, "Seat %d moves %d, to space %d.", seat + 1, steps[0],
                state->place[seat][v][0]);

        /* The first to reach the finish wins, and that game is over. */
        po_mask wins = playing & (state->place[seat][v] >= po_all(rules->track));
        po_set_if(&batch->winners[v], po_all(1 << seat), wins); /* a bit for each winner */
        po_clear_if(&batch->playing[v], wins);
    }
}

/* Applies the answer, if one was due, and plays on to the next question or the end of the round. */
static po_step advance(const void *shared, po_batch *batch) {
    const race_rules *rules = shared;
    race_cursor *cursor = batch->cursor;
    if (cursor->answer_due) take_turn(rules, batch, cursor->seat++);
    cursor->answer_due = true;
    if (cursor->seat < rules->players) return PO_ASK;

    if (batch->watched) po_round_ends(batch, batch->playing);
    po_wide *ticks = po_retick(batch); /* a new tick brings fresh dice */
    PO_EACH (v, batch) ticks[v] += 1;
    *cursor = (race_cursor){0};
    return PO_LAP; /* new games take the place of finished ones */
}

/* Who decides what, and all that they get to see. */
static void ask(const void *rules, po_batch *batch, po_ask *question) {
    (void)rules;
    race_state *state = batch->state;
    question->who = batch->playing;
    question->seat = ((const race_cursor *)batch->cursor)->seat;
    question->move = &state->pace;
    question->seen[SEE_PLACE] = state->place[0];
}

/* An empty domain allows the field's whole range. */
static void legal(const void *rules, po_batch *batch, const po_ask *question, po_form *form) {
    (void)rules, (void)batch, (void)question;
    po_allow(form, 0, &(po_domain){0});
}

static const po_game game = {
    .size = sizeof(po_game),
    .name = "NAME",
    .help = "race along a track, walking or gambling on a sprint",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(race_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
};

/* Strategies are optional: every game has `random`, `mcts` and `optimal`. To add your own, see
 * `playout new agent steady --lang c`. */
PO_MODULE(.game = &game);
