#include "tests/solvers/answers.h"

#include <unistd.h>

int enter_folder(void **state) {
    (void)state;
    return chdir(FOLDER);
}

po_evaluation *evaluation_of(const po_scenario *scenario) {
    po_evaluation *evaluation;
    po_error error;
    assert_ok(po_evaluate(scenario, NULL, &evaluation, &error), error);
    return evaluation;
}

po_solution *solution_of(const po_scenario *scenario, po_problem problem) {
    po_solution *solution;
    po_error error;
    assert_ok(po_solve(scenario, &problem, &solution, &error), error);
    return solution;
}

double exact_mean(const char *words, const char *quantity) {
    po_scenario *scenario = scenario_from("%s", words);
    po_evaluation *evaluation = evaluation_of(scenario);
    int outcome = po_find_outcome(&scenario->schema, quantity);
    double mean = outcome >= 0 ? evaluation->means[outcome]
                               : po_evaluation_share(evaluation, 1U << (quantity[4] - '1'));
    po_evaluation_free(evaluation);
    po_scenario_free(scenario);
    return mean;
}
