/* Turns differ in length, so lanes do not wait for each other's turns to end: each has its own seat
 * on turn, and every step is one decision in all of them. Sixteen steps use up two blocks of dice
 * and make a lap, after which new games take the lanes of finished ones. */
#include "view.h"

#include <playout/module.h>
#include <string.h>

enum { STEPS_PER_LAP = 16, MOST_LAPS = 2000 };

typedef struct {
    po_column seat;         /* on turn */
    po_column score, rival; /* banked by that seat, and by the other */
    po_column stake;
    po_column turns;
    po_column move, turn_ended, standing[2]; /* scratch */
} state;

enum { POSITION_COLUMNS = PO_COLUMN(state, turns) };

typedef struct {
    int step, answer_due;
} cursor;

static void narrate(po_batch *batch, po_mask rolls, po_wide die, po_mask ends, po_wide score) {
    const state *game = batch->state;
    const int seat = game->seat[0][0], own = score[0], other = game->rival[0][0];
    PO_TELL(batch, rolls, "Seat %d rolls a %d.", seat + 1, die[0]);
    PO_TELL(batch, ends, "The score is %d to %d.", seat ? other : own, seat ? own : other);
}

static void roll_or_hold(const pig_rules *rules, po_batch *batch, int step) {
    state *game = batch->state;
    po_mask *playing = batch->playing;
    const bool watched = batch->watched;
    const po_draw dice = po_draw_at(batch->dice, step);
    const po_wide one_short = po_all(rules->goal - 1);
    PO_EACH (v, batch) {
        /* The seat holds, or rolls a die. A 1 loses its stake, and any other roll adds to it. */
        po_mask holds = game->move[v] == HOLD, rolls = playing[v] & ~holds;
        po_wide die = po_only_if(po_roll(dice, v, rolls, po_all(6)), rolls);
        po_mask busts = die == 1;
        po_wide stake = po_only_if(game->stake[v] + die, ~busts);

        /* A stake that reaches the goal wins. When a turn ends, what is at stake is banked. */
        po_mask wins = game->score[v] + stake > one_short;
        po_mask ends = holds | busts | wins;
        po_wide score = game->score[v] + po_only_if(stake, ends), rival = game->rival[v];
        if (PO_NARRATED(batch)) narrate(batch, rolls, die, ends, score);
        po_clear_if(&playing[v], wins);

        /* Then the other seat is on turn, so the two scores change places. */
        game->stake[v] = po_only_if(stake, ~ends);
        game->score[v] = po_select(ends, rival, score);
        game->rival[v] = po_select(ends, score, rival);
        game->seat[v] ^= po_one_if(ends);
        po_increment_if(&game->turns[v], ends);
        if (watched) game->turn_ended[v] = ends;
    }
}

static void report_standing(po_batch *batch) {
    state *game = batch->state;
    PO_EACH (v, batch) {
        game->standing[0][v] = po_select(game->seat[v] == 0, game->score[v], game->rival[v]);
        game->standing[1][v] = po_select(game->seat[v] == 0, game->rival[v], game->score[v]);
    }
    po_round_ends(batch, game->turn_ended);
}

/* A new tick brings fresh dice. Seats that never bank would play for ever, hence the cap. */
static void end_lap(const pig_rules *rules, po_batch *batch) {
    const state *game = batch->state;
    const po_wide goal = po_all(rules->goal);
    po_wide *laps = po_retick(batch);
    PO_EACH (v, batch) {
        /* The winning roll ended a turn, so the winner is the seat that is not on turn. */
        po_wide rival_bit = po_select(game->seat[v] == 0, po_all(1 << 1), po_all(1 << 0));
        batch->winners[v] = po_only_if(rival_bit, game->rival[v] >= goal);
        laps[v] += 1;
        po_mask capped = batch->playing[v] & (laps[v] == MOST_LAPS);
        batch->capped[v] |= capped;
        po_clear_if(&batch->playing[v], capped);
    }
}

static po_step advance(const void *rules, po_batch *batch) {
    cursor *at = batch->cursor;
    if (at->answer_due) {
        roll_or_hold(rules, batch, at->step++);
        if (batch->watched) report_standing(batch);
    }
    if (at->step == STEPS_PER_LAP || !po_any_in(batch->playing, batch->vectors)) {
        end_lap(rules, batch);
        *at = (cursor){0};
        return PO_LAP;
    }
    at->answer_due = true;
    return PO_ASK;
}

static void ask(const void *rules, po_batch *batch, po_ask *ask) {
    (void)rules;
    state *game = batch->state;
    ask->who = batch->playing;
    ask->seats = game->seat;
    ask->step = ((const cursor *)batch->cursor)->step;
    ask->move = &game->move;
    ask->seen[SEE_SCORE] = game->score;
    ask->seen[SEE_RIVAL] = game->rival;
    ask->seen[SEE_STAKE] = game->stake;
}

static void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    (void)rules, (void)batch, (void)ask;
    po_allow(form, 0, &(po_domain){0}); /* both moves, always */
}

/* What makes a position for the exact solver. It leaves out the cursor, which only tells which
 * die is next, so that far more positions merge. */
static size_t key(const void *rules, const po_batch *batch, uint8_t *bytes, size_t capacity) {
    (void)rules;
    const size_t size = POSITION_COLUMNS * sizeof(po_column);
    if (size <= capacity) memcpy(bytes, batch->state, size);
    return size;
}

static po_status configure(void *rules, const po_values *values, po_schema *schema,
                           po_error *error) {
    (void)error;
    ((pig_rules *)rules)->goal = po_int(values, "goal");
    po_declare_layout(schema, &(po_layout){.seats = 2,
                                           .columns = PO_COLUMNS(state),
                                           .slots = STEPS_PER_LAP,
                                           .round_name = "turn",
                                           .standing = PO_COLUMN(state, standing)});
    po_declare_columns(schema, PO_POSITION, 0, POSITION_COLUMNS);
    po_declare_metric(schema, &(po_metric){"turns", .help = "turns played",
                                           .column = PO_COLUMN(state, turns), .main = true,
                                           .additive = true});
    po_declare_decision(schema, &(po_decision){"action", .help = "roll again, or bank the stake"});
    po_declare_field(schema, &(po_field){"action", .high = HOLD,
                                         .labels = (const char *const[]){"roll", "hold"}});
    const po_observation observations[OBSERVATIONS] = {
        [SEE_SCORE] = {"score", .help = "the points that this seat has banked"},
        [SEE_RIVAL] = {"rival", .help = "those of the other seat"},
        [SEE_STAKE] = {"stake", .help = "the points of this turn so far"},
    };
    po_declare_observations(schema, observations, OBSERVATIONS);
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"goal", PO_INT, "100", 1, 1000, .help = "points that win"},
    {0},
};

static const po_game pig = {
    .size = sizeof(po_game),
    .name = "pig",
    .help = "roll a die as often as you dare, but a 1 loses the turn's points",
    .version = 1,
    .parameters = parameters,
    .rules_size = sizeof(pig_rules),
    .configure = configure,
    .advance = advance,
    .ask = ask,
    .legal = legal,
    .key = key,
};

PO_MODULE(.game = &pig, .agents = (const po_agent *const[]){&hold_agent, NULL});
