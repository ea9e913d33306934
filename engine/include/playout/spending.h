/* Fields of a move that share one budget, as when energy is split between several attacks. */
#ifndef PLAYOUT_SPENDING_H
#define PLAYOUT_SPENDING_H

#include <playout/game.h>

typedef struct {
    int field;
    const po_wide *most; /* not negative; or a mask, where true is no limit and false allows 0 */
    const char *rule;
} po_expense;

typedef struct {
    const po_wide *budget;
    po_wide *left; /* another column, for what the expenses leave */
    const po_expense *expenses;
    int count;
} po_spending;

/* The engine's side: true if the form is checking a move, and has found all these fields legal. */
PO_API bool po_spending_is_checked(po_form *form, const po_spending *spending);

/* Allows each field in turn up to its own limit, and up to what the earlier ones have left. This is
 * checked several times as fast as the same calls of po_allow. */
PO_INLINE void po_allow_spending(po_form *form, const po_batch *batch, const po_ask *ask,
                                 const po_spending *spending) {
    static const po_column nothing;
    if (PO_LANES > 1 && po_spending_is_checked(form, spending)) return;
    const po_wide *before = spending->budget, *spent = nothing;
    po_wide *left = spending->left;
    po_column high;
    for (int i = 0; i < spending->count; i++) {
        const po_expense expense = spending->expenses[i];
        PO_EACH (v, batch)
            high[v] = po_min(left[v] = before[v] - spent[v], expense.most[v] & PO_LANE_MAX);
        po_allow(form, expense.field, &(po_domain){.high = high, .rule = expense.rule});
        before = left;
        spent = ask->move[expense.field];
    }
    PO_EACH (v, batch) left[v] = before[v] - spent[v];
}

#endif
