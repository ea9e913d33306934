/* Discounted counterfactual regret minimization (Brown and Sandholm, 2019), with seats updated in
 * turn. It uses only arithmetic and square roots in a fixed order, so all machines agree. */
#include "solvers/equilibrium/equilibrium.h"

#include "solvers/graph.h"
#include <math.h>

enum { FEWEST_ITERATIONS = 200, MOST_ITERATIONS = 100000 };
static const double USUAL_PRECISION = 1e-6, NEAR_ENOUGH = 100, USUAL_WORK = 3e9;

/* The arrays are by sequence. */
typedef struct {
    const po_sequence_form *form;
    double *current; /* the chance of each move in its set */
    double *reach;   /* the product of a seat's own chances */
    double *worth;   /* to the seat, weighted by the others' reach */
    double *regrets, *sums, *average;
} minimizer;

static void find_reach(const po_sequence_form *form, const double *chances, double *reach) {
    for (int seat = 0; seat < form->seats; seat++) reach[seat] = 1;
    for (size_t number = 0; number < form->sets.count; number++) {
        const po_information_set *set = &form->sets.at[number];
        for (size_t i = set->first; i < set->first + set->count; i++)
            reach[i] = reach[set->parent] * chances[i];
    }
}

/* Gives each of the seat's sequences the endings that follow it at once. */
static void collect_endings(const minimizer *own, int seat) {
    const po_sequence_form *form = own->form;
    const int seats = form->seats;
    memset(own->worth, 0, form->sequences.count * sizeof *own->worth);
    for (size_t ending = 0; ending < form->endings.index.count; ending++) {
        const int32_t *sequences = po_row_set_at(&form->endings, ending);
        double worth = po_ending_weights(form, ending)[1 + seat];
        for (int other = 0; other < seats; other++)
            if (other != seat) worth *= own->reach[sequences[other]];
        own->worth[sequences[seat]] += worth;
    }
}

static double expected_worth(const minimizer *own, const po_information_set *set,
                             const double *chances) {
    double sum = 0;
    for (size_t i = set->first; i < set->first + set->count; i++) sum += chances[i] * own->worth[i];
    return sum;
}

static size_t best_sequence(const po_information_set *set, const double *values) {
    size_t best = set->first;
    for (size_t i = set->first + 1; i < set->first + set->count; i++)
        if (values[i] > values[best]) best = i;
    return best;
}

/* The seat's payoff against the others' `reach`: with these chances, or for NULL at best. */
static double payoff_with(const minimizer *own, int seat, const double *chances) {
    collect_endings(own, seat);
    for (size_t number = own->form->sets.count; number-- > 0;) {
        const po_information_set *set = &own->form->sets.at[number];
        if (set->seat != seat) continue;
        own->worth[set->parent] += chances ? expected_worth(own, set, chances)
                                           : own->worth[best_sequence(set, own->worth)];
    }
    return own->worth[seat];
}

/* In proportion to the weights above 0, or evenly if there are none. */
static void share_out(const po_information_set *set, const double *weights, double *chances) {
    double total = 0;
    for (size_t i = set->first; i < set->first + set->count; i++) total += MAX(weights[i], 0);
    for (size_t i = set->first; i < set->first + set->count; i++)
        chances[i] = total > 0 ? MAX(weights[i], 0) / total : 1.0 / set->count;
}

/* The paper's discounts: an exponent of 1.5 for positive regrets, 0 for the others, and 2 for the
 * average. */
static void update(const minimizer *own, int seat, double iteration) {
    const double power = iteration * sqrt(iteration), kept = power / (power + 1);
    collect_endings(own, seat);
    for (size_t number = own->form->sets.count; number-- > 0;) {
        const po_information_set *set = &own->form->sets.at[number];
        if (set->seat != seat) continue;
        const double expected = expected_worth(own, set, own->current);
        own->worth[set->parent] += expected;
        for (size_t i = set->first; i < set->first + set->count; i++) {
            const double regret = own->regrets[i] + own->worth[i] - expected;
            /* Halving for ever would end in subnormal numbers, which are slow. */
            own->regrets[i] = regret > 0 ? regret * kept : regret < -1e-200 ? regret / 2 : 0;
            own->sums[i] += iteration * iteration * own->reach[i];
        }
        share_out(set, own->regrets, own->current);
    }
    find_reach(own->form, own->current, own->reach);
}

static void round_chances(const po_information_set *set, double *chances) {
    double total = 0;
    for (size_t i = set->first; i < set->first + set->count; i++)
        total += chances[i] = floor(chances[i] / PO_CHANCE_STEP) * PO_CHANCE_STEP;
    chances[best_sequence(set, chances)] += 1 - total;
}

/* Judges the average so far, and keeps it if it is the best yet. */
static po_status look(const minimizer *own, po_equilibrium *result, po_error *error) {
    const po_sequence_form *form = own->form;
    double payoffs[PO_MAX_SEATS] = {0}, gains[PO_MAX_SEATS] = {0}, exploitability = 0;
    for (size_t number = 0; number < form->sets.count; number++) {
        share_out(&form->sets.at[number], own->sums, own->average);
        round_chances(&form->sets.at[number], own->average);
    }
    find_reach(form, own->average, own->reach);
    for (int seat = 0; seat < form->seats; seat++) {
        payoffs[seat] = payoff_with(own, seat, own->average);
        gains[seat] = fmax(payoff_with(own, seat, NULL) - payoffs[seat], 0);
        exploitability += gains[seat] / form->seats;
    }
    find_reach(form, own->current, own->reach);
    PO_MAKE_ROOM(result->progress, 1, error);
    result->progress.at[result->progress.count++] =
        (po_convergence){result->iterations, exploitability};
    if (exploitability >= result->exploitability) return PO_OK;
    result->exploitability = exploitability;
    memcpy(result->payoffs, payoffs, sizeof payoffs);
    memcpy(result->gains, gains, sizeof gains);
    memcpy(result->chances, own->average, form->sequences.count * sizeof *own->average);
    return PO_OK;
}

static uint64_t usual_iterations(const po_sequence_form *form) {
    const double work = form->seats * ((double)form->endings.index.count * form->seats +
                                       4 * (double)form->sequences.count);
    return (uint64_t)fmin(fmax(USUAL_WORK / work, FEWEST_ITERATIONS), MOST_ITERATIONS);
}

static po_status iterate(const minimizer *own, const po_problem *problem, po_effort effort,
                         po_equilibrium *result, po_error *error) {
    const po_sequence_form *form = own->form;
    const uint64_t most = effort.most_iterations ? effort.most_iterations : usual_iterations(form);
    const double precision =
        effort.precision > 0 ? effort.precision : USUAL_PRECISION * (form->highest - form->lowest);
    result->exploitability = INFINITY;
    for (size_t number = 0; number < form->sets.count; number++)
        share_out(&form->sets.at[number], own->regrets, own->current);
    find_reach(form, own->current, own->reach);
    for (uint64_t next_look = 1; result->iterations < most && result->exploitability > precision;) {
        result->iterations++;
        for (int seat = 0; seat < form->seats; seat++)
            update(own, seat, (double)result->iterations);
        PO_TRY(po_enumeration_report(&(po_enumeration){.limits = problem->limits}, form->positions,
                                     error));
        if (result->iterations < MIN(next_look, most)) continue;
        PO_TRY(look(own, result, error));
        next_look += 1 + next_look / 8;
    }
    result->converged =
        result->exploitability <= precision * (effort.precision > 0 ? 1 : NEAR_ENOUGH);
    return PO_OK;
}

/* The other seats have only their empty sequences. */
static void reply(const minimizer *own, int seat, po_equilibrium *result) {
    const po_sequence_form *form = own->form;
    find_reach(form, result->chances, own->reach);
    result->payoffs[seat] = payoff_with(own, seat, NULL);
    for (size_t number = 0; number < form->sets.count; number++)
        result->chances[best_sequence(&form->sets.at[number], own->worth)] = 1;
}

static void count_times(const minimizer *own, po_equilibrium *result) {
    const po_sequence_form *form = own->form;
    find_reach(form, result->chances, own->reach);
    for (size_t ending = 0; ending < form->endings.index.count; ending++) {
        const int32_t *sequences = po_row_set_at(&form->endings, ending);
        double chance = po_ending_weights(form, ending)[0];
        for (int seat = 0; seat < form->seats; seat++) chance *= own->reach[sequences[seat]];
        for (int seat = 0; seat < form->seats; seat++) result->times[sequences[seat]] += chance;
    }
    for (size_t i = form->sequences.count; i-- > (size_t)form->seats;)
        result->times[form->sets.at[form->sequences.at[i].set].parent] += result->times[i];
}

static po_status check_sides(const po_scenario *scenario, const po_problem *problem,
                             po_error *error) {
    const po_layout *layout = &scenario->schema.layout;
    if (problem->reply && problem->seat >= layout->seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d",
                         problem->seat + 1, layout->seats);
    if (problem->reply || !problem->goal.outcome || problem->goal.per_seat ||
        layout->contest != PO_RIVALS || layout->seats <= 2)
        return PO_OK;
    return PO_REFUSE(error,
                     "%d rivals cannot all play for or against %s; give --payoff a metric that "
                     "every seat has",
                     layout->seats, problem->goal.quantity);
}

po_status po_find_equilibrium(const po_scenario *scenario, const po_problem *problem,
                              po_effort effort, po_equilibrium **equilibrium, po_error *error) {
    g_autoptr(po_equilibrium) made = g_new0(po_equilibrium, 1);
    made->goal = problem->goal;
    PO_TRY(check_sides(scenario, problem, error));
    PO_TRY(po_sequence_form_build(scenario, problem, &made->form, error));
    const size_t count = made->form->sequences.count;
    g_autofree double *room = g_try_new0(double, 6 * count);
    made->chances = g_try_new0(double, count);
    made->times = g_try_new0(double, count);
    if (!room || !made->chances || !made->times) return PO_NO_MEMORY(error);
    const minimizer own = {
        made->form,      room, room + count, room + 2 * count, room + 3 * count, room + 4 * count,
        room + 5 * count};
    if (problem->reply)
        reply(&own, problem->seat, made);
    else
        PO_TRY(iterate(&own, problem, effort, made, error));
    count_times(&own, made);
    *equilibrium = g_steal_pointer(&made);
    return PO_OK;
}

void po_equilibrium_free(po_equilibrium *equilibrium) {
    if (!equilibrium) return;
    po_sequence_form_free(equilibrium->form);
    g_free(equilibrium->chances);
    g_free(equilibrium->times);
    free(equilibrium->progress.at);
    g_free(equilibrium);
}
