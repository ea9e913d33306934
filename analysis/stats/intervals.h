/* Two-sided intervals that miss the truth with probability `alpha`; docs/statistics.md has the
 * methods. Without any games the mean is NaN, and a bound that the games cannot give is infinite.
 */
#ifndef ANALYSIS_STATS_INTERVALS_H
#define ANALYSIS_STATS_INTERVALS_H

#include "engine/tally/histogram.h"
#include <playout/estimate.h>

po_estimate po_no_estimate(void);
po_estimate po_exactly(double value);
po_estimate po_scaled(po_estimate estimate, double factor);

/* The two-sided critical values of the normal and of Student's distribution. */
double po_normal_critical(double alpha);
double po_student_critical(double alpha, double degrees);

/* The most often that something may happen, as a rate, if `games` never showed it. */
double po_unseen_rate(double games, double alpha);

/* `events` need not be whole: shared wins vary less than whole ones, so they are covered too. */
po_estimate po_rate_interval(double events, double games, double alpha);

double po_standard_deviation(po_moments moments);
/* Of whole numbers. */
po_estimate po_mean_interval(po_moments moments, double alpha);
/* The same, but wider where the distribution shows that rare values carry the mean. */
po_estimate po_histogram_mean(const po_histogram *histogram, double alpha);

/* The smallest value that `share` of the recorded ones do not exceed. The histogram is sorted. */
po_estimate po_percentile_interval(const po_histogram *histogram, double share, double alpha);

/* The best seat's win share minus the worst's, from the distribution of the winners. There is none
 * if no game was won. */
po_estimate po_seat_gap_interval(const po_histogram *winners, int seats, double alpha);

typedef enum { PO_UNDECIDED, PO_INSIDE, PO_OUTSIDE } po_verdict;

/* Whether the whole interval is within [low, high], or wholly out of it. */
po_verdict po_judge(po_estimate estimate, double low, double high);

/* About how many games would decide that, if the mean stays where it is. NaN if these games cannot
 * tell, or if nobody could play so many. */
double po_games_to_settle(po_estimate estimate, double low, double high, double games);

#endif
