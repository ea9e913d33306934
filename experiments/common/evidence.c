#include "experiments/common/evidence.h"

#include "solvers/exact.h"

bool po_task_lacks_winners(const po_task *task, const po_quantity *quantity) {
    if (quantity->kind == PO_CHANCE || quantity->variable.outcome != PO_OUTCOME_WINNERS ||
        quantity->variable.kind == PO_VARIABLE_NO_WINNER)
        return false;
    const po_counts *counts = task->counts;
    bool played = false;
    for (unsigned i = 0; i < task->entries->len; i++) {
        const po_entry *entry = &g_array_index(task->entries, po_entry, i);
        const unsigned seats = (1U << entry->scenario->schema.layout.seats) - 1;
        if (counts->exact) {
            if (!counts->exact[i] || po_evaluation_share(counts->exact[i], seats) > 0) return false;
            played = true;
        } else if (entry->tallied) {
            const po_histogram *winners = &counts->tallies[i]->outcomes[PO_OUTCOME_WINNERS];
            if (winners->size > 0 && winners->values[winners->size - 1] != 0) return false;
            played |= winners->size > 0;
        }
    }
    return played;
}

void po_warn_of_no_winners(po_record *record) {
    po_record_finding(record, PO_TONE_WARNING,
                      "No game had a winner, so shares of the wins tell nothing here.");
}
