#include "analysis/stats/jackknife.h"

#include <math.h>

po_jackknife *po_jackknife_new(po_grouped_sums data, po_statistics *statistics, void *context,
                               int count) {
    const size_t width = (size_t)data.width, size = (size_t)count;
    po_jackknife *made = g_new(po_jackknife, 1);
    *made = (po_jackknife){.count = count,
                           .values = g_new(double, size),
                           .inflation = g_new(double, (size_t)data.groups),
                           .without = g_new(double, size *(size_t)data.groups)};
    g_autofree double *all = g_new0(double, width), *rest = g_new(double, width);
    for (int group = 0; group < data.groups; group++) {
        made->games += data.games[group];
        for (int i = 0; i < data.width; i++) all[i] += data.sums[group * data.width + i];
    }
    for (int group = 0; group < data.groups; group++) {
        if (data.games[group] == 0 || data.games[group] == made->games) continue;
        for (int i = 0; i < data.width; i++) rest[i] = all[i] - data.sums[group * data.width + i];
        statistics(context, rest, made->games - data.games[group],
                   made->without + made->groups * count);
        made->inflation[made->groups++] = made->games / data.games[group];
    }
    for (int i = 0; i < count; i++) made->values[i] = NAN;
    if (made->games > 0) statistics(context, all, made->games, made->values);
    return made;
}

void po_jackknife_free(po_jackknife *jackknife) {
    if (!jackknife) return;
    g_free(jackknife->values);
    g_free(jackknife->inflation);
    g_free(jackknife->without);
    g_free(jackknife);
}

static double contrast(const double *values, int first, int second) {
    return values[first] - (second == PO_MINUS_NOTHING ? 0 : values[second]);
}

/* For groups of unequal size: Busing, Meijer and van der Leeden (1999). */
static double standard_error(const po_jackknife *jackknife, int first, int second) {
    double whole = contrast(jackknife->values, first, second), centre = 0, squares = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int group = 0; group < jackknife->groups; group++) {
            double inflation = jackknife->inflation[group];
            double without = contrast(jackknife->without + group * jackknife->count, first, second);
            double pseudovalue = (inflation - 1) * (whole - without);
            if (pass == 0)
                centre += pseudovalue / inflation;
            else
                squares += (pseudovalue - centre) * (pseudovalue - centre) / (inflation - 1);
        }
    return sqrt(squares / jackknife->groups);
}

po_estimate po_jackknife_difference(const po_jackknife *jackknife, int first, int second,
                                    double one_game, double alpha) {
    double mean = contrast(jackknife->values, first, second);
    if (isnan(mean)) return po_no_estimate();
    if (jackknife->groups < 2) return (po_estimate){mean, -INFINITY, INFINITY};
    double seen = po_student_critical(alpha, jackknife->groups - 1) *
                  standard_error(jackknife, first, second);
    double unseen = po_unseen_rate(jackknife->games, alpha) * jackknife->games * one_game;
    double reach = isnan(seen) ? INFINITY : hypot(seen, unseen);
    return (po_estimate){mean, mean - reach, mean + reach};
}

po_estimate po_jackknife_rate(const po_jackknife *jackknife, int statistic, double alpha) {
    po_estimate rate = po_jackknife_difference(jackknife, statistic, PO_MINUS_NOTHING,
                                               1 / jackknife->games, alpha);
    if (isnan(rate.mean)) return rate;
    double mean = CLAMP(rate.mean, 0, 1);
    return (po_estimate){mean, CLAMP(rate.low, 0, mean), CLAMP(rate.high, mean, 1)};
}
