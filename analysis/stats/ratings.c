/* Fisher scoring on the penalized likelihood of Firth (1993). */
#include "analysis/stats/ratings.h"

#include <glib.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { MOST_STEPS = 200 };
static const double LONGEST_STEP = 1, SETTLED = 1e-10, NEARLY_SETTLED = 1e-3;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)

static double *cell(const gsl_matrix *matrix, int row, int column) {
    return matrix->data + (size_t)row * matrix->tda + column;
}

static void find_chances(const po_meeting *meeting, int sides, const double *ratings,
                         double *chances) {
    double total = 0;
    for (int side = 0; side < sides; side++)
        total += chances[side] = exp(ratings[meeting->players[side]]);
    for (int side = 0; side < sides; side++) chances[side] /= total;
}

/* Only differences of ratings matter, so the information is singular along their sum. A constant
 * in every cell mends that, and changes nothing for vectors that sum to 0. Returns the constant
 * that this adds to the cells of the inverse, or NaN. */
static double invert_information(const po_schedule *schedule, const double *ratings, double games,
                                 gsl_matrix *matrix) {
    gsl_matrix_set_zero(matrix);
    double trace = 0, chances[PO_MAX_SEATS];
    for (int number = 0; number < schedule->meeting_count; number++) {
        const po_meeting *meeting = &schedule->meetings[number];
        find_chances(meeting, schedule->sides, ratings, chances);
        for (int a = 0; a < schedule->sides; a++)
            for (int b = 0; b < schedule->sides; b++) {
                int own = meeting->players[a], other = meeting->players[b];
                double weight = own == other ? 0 : games * meeting->times * chances[a] * chances[b];
                *cell(matrix, own, own) += weight;
                *cell(matrix, own, other) -= weight;
                trace += weight;
            }
    }
    gsl_matrix_add_constant(matrix, trace / schedule->players / schedule->players);
    return gsl_linalg_cholesky_decomp1(matrix) || gsl_linalg_cholesky_invert(matrix) ? NAN
                                                                                     : 1 / trace;
}

/* Takes the expected wins off the gradient, and adds that of half the information's log
 * determinant. */
static void add_meeting(const po_meeting *meeting, int sides, const double *ratings, double games,
                        const gsl_matrix *inverse, double *gradient) {
    double chances[PO_MAX_SEATS], spread[PO_MAX_SEATS], mean_spread = 0;
    find_chances(meeting, sides, ratings, chances);
    for (int a = 0; a < sides; a++) {
        int own = meeting->players[a];
        spread[a] = *cell(inverse, own, own);
        for (int b = 0; b < sides; b++)
            spread[a] -= 2 * chances[b] * *cell(inverse, own, meeting->players[b]);
        mean_spread += chances[a] * spread[a];
    }
    for (int a = 0; a < sides; a++)
        gradient[meeting->players[a]] +=
            games * meeting->times * chances[a] * ((spread[a] - mean_spread) / 2 - 1);
}

/* Returns the length of the full step. */
static double take_step(const po_schedule *schedule, const double *wins, double games,
                        const gsl_matrix *inverse, double *ratings) {
    const int players = schedule->players;
    g_autofree double *gradient = g_memdup2(wins, (size_t)players * sizeof *wins);
    g_autofree double *step = g_new0(double, (size_t)players);
    for (int number = 0; number < schedule->meeting_count; number++)
        add_meeting(&schedule->meetings[number], schedule->sides, ratings, games, inverse,
                    gradient);
    /* The penalty curves the likelihood too. With very few games, ignoring that overshoots. */
    const double played = games * schedule->meeting_count,
                 damping = played / (played + players - 1);
    double length = 0, mean = 0;
    for (int i = 0; i < players; i++) {
        for (int j = 0; j < players; j++) step[i] += *cell(inverse, i, j) * gradient[j];
        mean += step[i] / players;
    }
    for (int i = 0; i < players; i++) length = fmax(length, fabs(step[i] - mean));
    for (int i = 0; i < players; i++)
        ratings[i] += damping * (step[i] - mean) / fmax(length / LONGEST_STEP, 1);
    return length;
}

bool po_fit_ratings(const po_schedule *schedule, const double *wins, double games, double *ratings,
                    double *leverage) {
    g_autoptr(gsl_matrix) inverse =
        gsl_matrix_alloc((size_t)schedule->players, (size_t)schedule->players);
    double length = INFINITY;
    for (int step = 0; step < MOST_STEPS && length > SETTLED; step++) {
        double constant = invert_information(schedule, ratings, games, inverse);
        if (isnan(constant)) return false;
        for (int i = 0; i < schedule->players; i++) leverage[i] = *cell(inverse, i, i) - constant;
        length = take_step(schedule, wins, games, inverse, ratings);
    }
    /* With an unbeaten player and very many games, rounding keeps the last steps from shrinking. */
    return length < NEARLY_SETTLED;
}
