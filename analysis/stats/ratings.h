/* Luce's model, which for two sides is Bradley and Terry's: a side's chance to win is proportional
 * to e to the rating of its player. Firth's penalty keeps an unbeaten player's rating finite. */
#ifndef ANALYSIS_STATS_RATINGS_H
#define ANALYSIS_STATS_RATINGS_H

#include <playout/schema.h>
#include <stdbool.h>

/* Points for a rating of 1, on the scale where 400 are odds of ten to one. */
#define PO_ELO_POINTS 173.71779276130073

typedef struct {
    int players[PO_MAX_SEATS]; /* by side; one player may hold several */
    int times;                 /* that it was played, for each game index */
} po_meeting;

typedef struct {
    int players, sides;
    const po_meeting *meetings; /* they must connect all players */
    int meeting_count;
} po_schedule;

/* `wins` has each player's total over `games` indices, with every game's whole win shared out. The
 * ratings that are passed in are where the fit starts; those it leaves have a mean of 0. `leverage`
 * gets about how far one more win would move each. Returns false if there is no fit. */
bool po_fit_ratings(const po_schedule *schedule, const double *wins, double games, double *ratings,
                    double *leverage);

#endif
