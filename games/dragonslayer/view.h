/* Dragonslayer as its agents see it. Nothing is hidden. docs/games/dragonslayer.md has the rules.
 *
 * In a fight one seat is the dragon, and the others move one or two fighters. Each of these pieces
 * has a set of dice. In every round each piece, the dragon first, rolls a die that it has not used
 * and adds it to its total. A fighter that is then below the dragon falls. A fighter who lasts
 * through all the dice scores a point; if none does, the dragon scores.
 *
 * In a match the dragon passes to the next seat after each fight, until a seat has enough points or
 * a total is high enough to win at once. A point may be given up to roll a die again. */
#ifndef DRAGONSLAYER_VIEW_H
#define DRAGONSLAYER_VIEW_H

#include <playout/game.h>

enum { MOST_DICE = 8, MOST_SIDES = 100, MOST_PLAYERS = 3 };
enum { DRAGON, FIRST_FIGHTER, SECOND_FIGHTER, MOST_PIECES };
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

/* Fighters follow the dragon in seat order. With two players, one seat moves both. */
static inline int seat_of_piece(const dragonslayer_rules *rules, int dragon_seat, int piece) {
    int seat = dragon_seat + (piece < rules->players ? piece : FIRST_FIGHTER);
    return seat < rules->players ? seat : seat - rules->players;
}

#endif
