/* Weighs the odds of each roll, and of each reroll against the point that it costs.
 *
 * A set's total does not depend on its order, so a large die is worth most when rolled early. It is
 * held back only in a round that it could not decide. */
#include "agents.h"

#include <math.h>

enum { PERCENT = 100 };

typedef struct {
    const dragonslayer_rules *rules;
    int safe_lead, hopeless_lead;
    /* The least chance, in percent, for which a reroll is taken. */
    int rescue[2][MOST_DICE]; /* by whether another fighter lives, and by round */
    int gamble, slump;
} odds_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const dragonslayer_rules *rules = setup->rules;
    odds_plan *plan = shared;
    *plan = (odds_plan){.rules = rules,
                        .safe_lead = po_int(setup->values, "safe_lead"),
                        .hopeless_lead = po_int(setup->values, "hopeless_lead"),
                        .gamble = (int)lround(PERCENT * po_real(setup->values, "gamble")),
                        .slump = po_int(setup->values, "slump")};
    double worth = po_real(setup->values, "point_worth"),
           staying = po_real(setup->values, "staying");
    for (int round = 0; round < rules->dice; round++) {
        double lasts = pow(staying, rules->dice - 1 - round);
        /* The last fighter's rescue also denies the dragon a point, which counts for less the more
         * rivals there are. With two fighters alive, this one scores about half the time. */
        double gain[2] = {lasts * (1 + 1.0 / (rules->players - 1)), lasts / 2};
        for (int other_lives = 0; other_lives < 2; other_lives++)
            plan->rescue[other_lives][round] =
                (int)fmin(ceil(PERCENT * worth / gain[other_lives]), PERCENT + 1);
    }
    return PO_OK;
}

static void choose_die(const odds_plan *plan, const po_turn *turn) {
    const po_wide *hand = po_seen(turn, SEE_HAND, 0), *deficit = po_seen(turn, SEE_DEFICIT, 0);
    const bool dragon = turn->ask->role == ROLE_DRAGON;
    const po_wide enough = po_all(dragon ? plan->hopeless_lead : plan->safe_lead);
    po_wide *move = turn->move[0];
    PO_EACH (v, turn) {
        po_mask holds_back = (dragon ? deficit[v] : -deficit[v]) >= enough;
        move[v] = largest_die(po_select(holds_back, only_smallest(hand[v]), hand[v]));
    }
}

/* Whether a die shows at least `needed` with that chance, in percent. */
PO_INLINE po_mask likely(po_wide sides, po_wide needed, po_wide chance) {
    po_wide good_faces = po_max(sides - needed + 1, po_all(0));
    return (good_faces > 0) & (good_faces * PERCENT >= sides * chance);
}

/* Whether the piece belongs to another seat, which is one point short of winning. */
PO_INLINE po_mask at_match_point(const odds_plan *plan, const po_turn *turn, int piece, long v) {
    const dragonslayer_rules *rules = plan->rules;
    int own = turn->ask->facts[SEE_PIECE],
        after_dragon = own < rules->players ? own : FIRST_FIGHTER;
    int seat = seat_of_piece(
        rules, (turn->ask->seat + rules->players - after_dragon) % rules->players, piece);
    if (seat == turn->ask->seat) return po_when(false);
    return po_seen(turn, SEE_POINTS, seat)[v] >= po_all(rules->points_to_win - 1);
}

/* A fighter that would fall tries again if that is likely to pay, or if the match would be lost. */
PO_INLINE po_mask fighter_rerolls(const odds_plan *plan, const po_turn *turn, long v) {
    const int other = MOST_PIECES - turn->ask->facts[SEE_PIECE], round = turn->ask->round;
    po_mask other_lives =
        other < plan->rules->pieces ? po_seen(turn, SEE_ALIVE, other)[v] : po_when(false);
    po_mask desperate = po_select(other_lives, at_match_point(plan, turn, other, v),
                                  at_match_point(plan, turn, DRAGON, v));
    po_wide chance =
        po_select(other_lives, po_all(plan->rescue[1][round]), po_all(plan->rescue[0][round]));
    po_wide deficit = po_seen(turn, SEE_DEFICIT, 0)[v];
    return (deficit > po_seen(turn, SEE_ROLL, 0)[v]) &
           likely(po_seen(turn, SEE_SIDES, 0)[v], deficit, po_only_if(chance, ~desperate));
}

/* The dragon mends a poor roll only against a fighter who is about to win the match. */
PO_INLINE po_mask dragon_rerolls(const odds_plan *plan, const po_turn *turn, long v) {
    po_mask threatened = {0};
    for (int piece = FIRST_FIGHTER; piece < plan->rules->pieces; piece++)
        threatened |= po_seen(turn, SEE_ALIVE, piece)[v] & at_match_point(plan, turn, piece, v);
    po_wide twice_the_gain = po_seen(turn, SEE_SIDES, 0)[v] + 1 - 2 * po_seen(turn, SEE_ROLL, 0)[v];
    return threatened & (twice_the_gain >= po_all(2 * plan->slump * (plan->rules->players - 1)));
}

static void choose_reroll(const odds_plan *plan, const po_turn *turn) {
    const bool dragon = turn->ask->role == ROLE_DRAGON;
    PO_EACH (v, turn) {
        po_mask again = dragon ? dragon_rerolls(plan, turn, v) : fighter_rerolls(plan, turn, v);
        /* Any piece also gambles on an instant win, and never gives up a roll that is one. */
        if (plan->rules->instant_win) {
            po_wide behind_dragon = po_only_if(po_seen(turn, SEE_DEFICIT, 0)[v], po_when(!dragon));
            po_wide needed = po_all(plan->rules->instant_win) -
                             po_seen(turn, SEE_DRAGON_TOTAL, 0)[v] + behind_dragon;
            again |= likely(po_seen(turn, SEE_SIDES, 0)[v], po_max(needed, po_all(1)),
                            po_all(plan->gamble));
            again &= po_seen(turn, SEE_ROLL, 0)[v] < needed;
        }
        turn->move[0][v] = po_one_if(again);
    }
}

static po_status decide(const void *plan, const po_turn *turn) {
    (turn->ask->decision == DECIDE_DIE ? choose_die : choose_reroll)(plan, turn);
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"safe_lead", PO_INT, "20", -10, 40,
     .help = "a fighter this far ahead rolls its smallest die, not its largest"},
    {"hopeless_lead", PO_INT, "20", 0, 40,
     .help = "likewise the dragon, when a fighter is this far ahead"},
    {"point_worth", PO_REAL, "1.1", 0, 3, .step = 0.1,
     .help = "a fighter rerolls to live if that gains this many points on average"},
    {"staying", PO_REAL, "0.9", 0.5, 1, .step = 0.05,
     .help = "its guess at the chance of lasting each further round"},
    {"gamble", PO_REAL, "0.4", 0, 1, .step = 0.05,
     .help = "any piece rerolls for at least this chance of an instant win"},
    {"slump", PO_INT, "4", 1, 50,
     .help = "facing a match point, the dragon rerolls a die this far below its average, for each "
             "rival"},
    {0},
};

const po_agent odds_agent =
    AGENT("odds", parameters, odds_plan, configure, decide,
          "large dice first unless the round is settled, and rerolls where they are worth a point");
