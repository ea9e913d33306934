#include "analysis/quantities/quantity.h"
#include "engine/c_locale.h"
#include "engine/play/play.h"
#include "engine/play/scheduler.h"
#include "engine/pool.h"
#include <playout/playout.h>
#include <stdlib.h>

struct po_result {
    const po_schema *schema;
    po_tally *tally;
    uint64_t digest;
};

po_status po_play(const po_scenario *scenario, uint64_t seed, uint64_t first, uint64_t count,
                  int threads, po_result **result, po_error *error) {
    PO_IN_C_LOCALE;
    *result = NULL;
    if (count == 0) return PO_REFUSE(error, "there must be at least one game to play");
    po_result *made = calloc(1, sizeof *made);
    if (!made) return PO_NO_MEMORY(error);
    *made = (po_result){&scenario->schema, po_tally_for(&scenario->schema)};
    po_status status =
        made->tally ? po_play_range(scenario, seed, first, count, po_isa_best(),
                                    threads ? threads : po_allowed_threads(), made->tally, error)
                    : PO_NO_MEMORY(error);
    if (status != PO_OK) {
        po_result_free(made);
        return status;
    }
    made->digest = po_tally_digest(made->tally);
    *result = made;
    return PO_OK;
}

void po_result_free(po_result *result) {
    if (!result) return;
    po_tally_free(result->tally);
    free(result);
}

uint64_t po_result_digest(const po_result *result) {
    return result->digest;
}

/* A tally has each outcome's own distribution, but no joint ones, and owners only in a code. */
static po_status estimate_chance(const po_result *result, const po_quantity *chance, double alpha,
                                 po_estimate *estimate, po_error *error) {
    const int outcome = po_condition_sole_outcome(chance->condition);
    if (outcome < 0 || result->schema->outcomes[outcome].kind == PO_OWNER_BITS)
        return PO_REFUSE(error, "the condition in '%s' may read only the winners or one metric",
                         chance->text);
    const po_histogram *counts = &result->tally->outcomes[outcome];
    if (counts->coarse)
        return PO_REFUSE(error, "the metric in '%s' took too many values to keep them apart",
                         chance->text);
    g_autofree int32_t *values = g_new0(int32_t, (size_t)result->schema->outcome_count);
    uint64_t fitting = 0;
    for (int i = 0; i < counts->size; i++) {
        values[outcome] = counts->values[i];
        if (po_condition_holds(chance->condition, values)) fitting += counts->counts[i];
    }
    *estimate = po_rate_interval((double)fitting, (double)result->tally->games, alpha);
    return PO_OK;
}

po_status po_result_estimate(const po_result *result, const char *quantity, double confidence,
                             po_estimate *estimate, po_error *error) {
    PO_IN_C_LOCALE;
    if (!(confidence >= 0.5 && confidence <= 0.999999))
        return PO_REFUSE(error, "the confidence must be from 0.5 to 0.999999, not %g", confidence);
    g_autoptr(po_quantity) parsed = NULL;
    PO_TRY(po_quantity_parse(result->schema, quantity, &parsed, error));
    if (parsed->kind == PO_CHANCE)
        return estimate_chance(result, parsed, 1 - confidence, estimate, error);
    if (parsed->formula)
        return PO_REFUSE(error, "a result has each metric apart, so '%s' cannot be worked out",
                         quantity);
    const po_variable *variable = &parsed->variable;
    po_histogram scores = {0};
    po_variable_distribution(variable, &result->tally->outcomes[variable->outcome], &scores);
    *estimate = po_quantity_estimate(parsed, &scores, 1 - confidence);
    po_histogram_release(&scores);
    return PO_OK;
}
