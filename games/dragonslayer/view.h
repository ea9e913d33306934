/* Dragonslayer as its agents see it. Nothing in the game is hidden.
 *
 * A dragon and one or two fighters each own a set of dice. In every round each piece rolls one that
 * it has not used, and a fighter whose total is then below the dragon's falls. Fighters who last
 * through all the dice beat the dragon. A match passes the dragon round until someone has the
 * points. */
#ifndef DRAGONSLAYER_VIEW_H
#define DRAGONSLAYER_VIEW_H

#include <playout/game.h>

enum { MOST_DICE = 8, MOST_SIDES = 100, MOST_PLAYERS = 3 };
enum { DRAGON, FIRST_FIGHTER, MOST_PIECES = 3 };
enum { ROLE_DRAGON, ROLE_KNIGHT, ROLE_KNAVE };
enum { REROLL_ANY, REROLL_DYING, REROLL_OFF };

/* A die is its place in its piece's set, smallest first; a reroll is 0 or 1. */
enum { DECIDE_DIE, DECIDE_REROLL, DECISIONS };

enum {
    SEE_PIECE,
    SEE_ROUND,
    SEE_HAND,
    SEE_DEFICIT,
    SEE_HANDS,
    SEE_DEFICITS,
    SEE_ALIVE,
    SEE_POINTS,
    SEE_DRAGON_TOTAL,
    SEE_SIDES,
    SEE_ROLL,
    OBSERVATIONS
};

typedef struct {
    bool match, knave, both_score;
    int players, pieces, dice;
    uint8_t sides[MOST_PIECES][16];
    int points_to_win, instant_win, reroll, max_fights;
    int head_start;
    int edge[MOST_PLAYERS], first_points[MOST_PLAYERS]; /* granted */
} dragonslayer_rules;

static inline int seat_of_piece(const dragonslayer_rules *rules, int dragon_seat, int piece) {
    int seat = dragon_seat + (piece < rules->players ? piece : FIRST_FIGHTER);
    return seat < rules->players ? seat : seat - rules->players;
}

#endif
