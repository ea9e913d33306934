#include "analysis/stats/equilibrium.h"

#include <glib.h>
#include <glpk.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { REPLICATOR_STEPS = 50000 };
static const double ROUNDING = 1e-12;
static const double SETTLED_REGRET = 1e-9, EXTINCT = 1e-4, LEAST_WEIGHT = 1e-100;

/* The columns are the weights and then the worst payoff. GLPK counts from 1. */
static glp_prob *maximin_problem(const double *payoffs, int count) {
    glp_prob *problem = glp_create_prob();
    const int last = count + 1;
    g_autofree int *columns = g_new(int, (size_t)last + 1);
    g_autofree double *row = g_new(double, (size_t)last + 1);
    glp_set_obj_dir(problem, GLP_MAX);
    glp_add_cols(problem, last);
    glp_add_rows(problem, last);
    glp_set_obj_coef(problem, last, 1);
    for (int i = 1; i <= last; i++) {
        glp_set_col_bnds(problem, i, i == last ? GLP_FR : GLP_LO, 0, 0);
        columns[i] = i;
        row[i] = 1;
    }
    glp_set_mat_row(problem, last, count, columns, row);
    glp_set_row_bnds(problem, last, GLP_FX, 1, 1);
    row[last] = -1;
    for (int rival = 0; rival < count; rival++) {
        for (int own = 0; own < count; own++) row[own + 1] = payoffs[own * count + rival];
        glp_set_mat_row(problem, rival + 1, last, columns, row);
        glp_set_row_bnds(problem, rival + 1, GLP_LO, 0, 0);
    }
    return problem;
}

static bool are_twins(const double *payoffs, int count, int a, int b) {
    for (int rival = 0; rival < count; rival++)
        if (fabs(payoffs[a * count + rival] - payoffs[b * count + rival]) > ROUNDING) return false;
    return true;
}

/* The simplex method gives all to one of several strategies that do exactly alike. */
static void share_among_twins(const double *payoffs, int count, double *mix) {
    for (int own = 0; own < count; own++) {
        double total = 0, twins = 0;
        for (int i = 0; i < count; i++)
            if (are_twins(payoffs, count, own, i)) total += mix[i], twins++;
        for (int i = 0; i < count; i++)
            if (are_twins(payoffs, count, own, i)) mix[i] = total / twins;
    }
}

po_status po_maximin_mix(const double *payoffs, int count, double *mix, po_error *error) {
    /* GLPK aborts on arguments that it dislikes. */
    bool sound = count > 0;
    for (int i = 0; i < count * count; i++) sound &= isfinite(payoffs[i]) != 0;
    if (!sound) return PO_FAIL(error, "an equilibrium needs a payoff for every pairing");
    glp_term_out(GLP_OFF);
    glp_prob *problem = maximin_problem(payoffs, count);
    bool solved = glp_simplex(problem, NULL) == 0 && glp_get_status(problem) == GLP_OPT;
    for (int i = 0; i < count; i++) mix[i] = CLAMP(glp_get_col_prim(problem, i + 1), 0, 1);
    glp_delete_prob(problem);
    glp_free_env();
    share_among_twins(payoffs, count, mix);
    return solved ? PO_OK : PO_FAIL(error, "GLPK found no equilibrium");
}

static double payoff_against(const double *payoffs, int count, int own, const double *mix) {
    double payoff = 0;
    for (int rival = 0; rival < count; rival++) payoff += payoffs[own * count + rival] * mix[rival];
    return payoff;
}

double po_mix_regret(const double *payoffs, int count, const double *mix) {
    double best = -INFINITY, mean = 0;
    for (int own = 0; own < count; own++) {
        double payoff = payoff_against(payoffs, count, own, mix);
        best = fmax(best, payoff);
        mean += mix[own] * payoff;
    }
    return fmax(best - mean, 0);
}

static void normalize(double *mix, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += mix[i];
    for (int i = 0; i < count; i++) mix[i] /= total;
}

/* Each share of `from` grows with its payoff against `rivals`. */
static void breed(const double *payoffs, int count, double rate, const double *from,
                  const double *rivals, double *to) {
    for (int i = 0; i < count; i++)
        to[i] = fmax(from[i] * exp(rate * payoff_against(payoffs, count, i, rivals)), LEAST_WEIGHT);
    normalize(to, count);
}

void po_replicator_mix(const double *payoffs, int count, double *mix) {
    const size_t size = (size_t)count;
    g_autofree double *now = g_new(double, size), *ahead = g_new(double, size);
    double low = INFINITY, high = -INFINITY, least_regret = INFINITY;
    for (int i = 0; i < count * count; i++)
        low = fmin(low, payoffs[i]), high = fmax(high, payoffs[i]);
    for (int i = 0; i < count; i++) now[i] = mix[i] = 1.0 / count;
    const double rate = 1 / fmax(high - low, SETTLED_REGRET) / 2;
    g_autofree double *scaled = g_new(double, size *size);
    for (int i = 0; i < count * count; i++) scaled[i] = payoffs[i] - low;
    for (int step = 0; step < REPLICATOR_STEPS && least_regret > SETTLED_REGRET; step++) {
        double regret = po_mix_regret(payoffs, count, now);
        if (regret < least_regret) memcpy(mix, now, size * sizeof *mix);
        least_regret = fmin(least_regret, regret);
        /* Plain steps spiral out of a cycle; looking one step ahead spirals in (extragradient). */
        breed(scaled, count, rate, now, now, ahead);
        breed(scaled, count, rate, now, ahead, now);
    }
    for (int i = 0; i < count; i++) mix[i] = mix[i] < EXTINCT ? 0 : mix[i];
    normalize(mix, count);
}
