/* What an equilibrium is worth, and how near to it the solver came. */
#include "experiments/solve/solve.h"

#include <math.h>

/* In the quantity's own sense. Subtracting from 0 keeps a zero from turning into -0. */
static double value_of(po_goal goal, double payoff) {
    return goal.minimize ? 0 - payoff : payoff;
}

static unsigned hints_of(po_goal goal) {
    return goal.outcome == PO_OUTCOME_WINNERS ? PO_HINT_PERCENT : 0;
}

static const char *unit_of(po_goal goal) {
    return goal.outcome == PO_OUTCOME_WINNERS ? "of a win" : goal.quantity;
}

char *po_say_payoffs(po_goal goal, const double *payoffs, int seats, int decimals) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (int seat = 0; seat < seats; seat++) {
        const double value = value_of(goal, payoffs[seat]);
        const int shown = MIN(decimals, po_real_decimals(value, 0, hints_of(goal)) + 2);
        g_ptr_array_add(parts, g_strdup_printf("seat %d gets %s", seat + 1,
                                               po_say_rounded(value, shown, hints_of(goal)).text));
    }
    g_autofree char *list = po_say_list(parts, PO_MAX_SEATS);
    return g_strdup_printf("%s %s%s", list, goal.outcome ? "in " : "", unit_of(goal));
}

/* Those that an error of the size of the exploitability leaves standing. */
static int sure_decimals(const po_equilibrium *equilibrium) {
    const int decimals = (int)-floor(log10(fmax(2 * equilibrium->exploitability, 1e-9)));
    return MAX(decimals - (hints_of(equilibrium->goal) ? 2 : 0), 1);
}

static bool is_constant_sum(const po_sequence_form *form) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t ending = 0; form->seats == 2 && ending < form->endings.index.count; ending++) {
        const double *weights = po_ending_weights(form, ending);
        const double sum = (weights[1] + weights[2]) / weights[0];
        lowest = fmin(lowest, sum), highest = fmax(highest, sum);
    }
    return form->seats == 2 && highest - lowest <= 1e-9 * (form->highest - form->lowest);
}

static void add_progress(po_record *record, const po_equilibrium *equilibrium) {
    po_sheet *sheet = PO_SHEET(record, "convergence", "How the solver converged", PO_SHEET_DATA,
                               {"iteration", "Iterations", PO_CELL_INTEGER},
                               {"exploitability", "Exploitability", PO_CELL_REAL},
                               {"log_iteration", "Iterations, as a power of 10", PO_CELL_REAL},
                               {"log", "Exploitability, as a power of 10", PO_CELL_REAL});
    for (size_t i = 0; i < equilibrium->progress.count; i++) {
        const po_convergence at = equilibrium->progress.at[i];
        PO_PUT(sheet, at.iteration, at.exploitability, log10((double)at.iteration),
               log10(fmax(at.exploitability, 1e-16)));
    }
    PO_FIGURE(record, PO_FIGURE_CURVES, "convergence", sheet->title, .sheet = sheet,
              .x = "log_iteration", .y = "log");
}

static void tell_all_seats(po_record *record, const po_schema *schema,
                           const po_equilibrium *equilibrium) {
    const po_goal goal = equilibrium->goal;
    const bool shares_goal = goal.outcome != PO_OUTCOME_WINNERS && !goal.per_seat;
    const bool converged = equilibrium->converged;
    const int seats = schema->layout.seats;
    g_autofree char *payoffs = po_say_payoffs(goal, equilibrium->payoffs, shares_goal ? 1 : seats,
                                              sure_decimals(equilibrium));
    po_record_finding(record, PO_TONE_NEUTRAL, "%s, %s%s.",
                      converged ? "At the equilibrium" : "With the policy found", payoffs,
                      !goal.outcome && po_shares_draws(&schema->layout)
                          ? ", where a game without a winner counts half"
                          : "");
    po_record_finding(
        record, converged ? PO_TONE_GOOD : PO_TONE_WARNING,
        "Its exploitability is %.3g: a best reply gains a seat that much %s%s on average.%s",
        equilibrium->exploitability, goal.outcome ? "in " : "", unit_of(goal),
        converged ? "" : " It has not converged; more --iterations may lower that.");
    if (seats > 1 && !is_constant_sum(equilibrium->form))
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "This is not a game of two seats where one loses what the other gains. "
                          "So the method need not converge, and other equilibria may pay "
                          "differently.");
    PO_SET(record->answer, "exploitability", equilibrium->exploitability, "converged",
           json_boolean(converged), "iterations", equilibrium->iterations);
    add_progress(record, equilibrium);
}

void po_tell_equilibrium(po_record *record, const po_scenario *scenario,
                         const po_equilibrium *equilibrium, int seat) {
    const po_goal goal = equilibrium->goal;
    const po_sequence_form *form = equilibrium->form;
    const double value = value_of(goal, equilibrium->payoffs[MAX(seat, 0)]);
    PO_SET(record->answer, "value", value, "solved_positions", form->positions, "information_sets",
           form->sets.count);
    po_record_fact(record, PO_FACT_SETUP, "Solved", "%s in %s",
                   po_say_count((int64_t)form->positions, "position").text,
                   po_say_count((int64_t)form->sets.count, "information set").text);
    if (seat < 0)
        tell_all_seats(record, &scenario->schema, equilibrium);
    else
        po_record_finding(record, PO_TONE_NEUTRAL, "With the best reply, seat %d gets %.9g%s %s.",
                          seat + 1, goal.outcome ? value : 100 * value, goal.outcome ? " in" : "%",
                          unit_of(goal));
}
