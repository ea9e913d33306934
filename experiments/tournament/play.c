/* Plays a tournament's games, and finds whom to leave out if one of them fails. */
#include "experiments/tournament/tournament.h"

#include "runner/failures.h"

static const po_task *first_failed(po_task *const *tasks, int count) {
    for (int i = 0; i < count; i++)
        if (tasks[i]->failure) return tasks[i];
    return NULL;
}

static const int *table_of(const po_tournament *tournament, const po_task *failed) {
    unsigned number = 0;
    g_ptr_array_find(tournament->scenarios, failed->failed_scenario, &number);
    return &g_array_index(tournament->tables, int, (size_t)number *PO_MAX_SEATS);
}

/* The one entrant whose agent the cause names, or -1. */
static int entrant_named(const po_tournament *tournament, const po_task *failed) {
    const int *table = table_of(tournament, failed);
    int named = -1;
    for (int side = 0; side < tournament->side_count; side++)
        for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
            if (!(tournament->sides[side] >> seat & 1) ||
                !po_failure_names(failed->failure, failed->failed_scenario->seats[seat]->spec))
                continue;
            if (named >= 0 && named != table[side]) return -1;
            named = table[side];
        }
    return named;
}

static bool takes_part(const po_tournament *tournament, const po_task *failed, int entrant) {
    for (int side = 0; side < tournament->side_count; side++)
        if (table_of(tournament, failed)[side] == entrant) return true;
    return false;
}

static po_status blame(po_tournament *tournament, int entrant, const po_task *failed,
                       po_error *error) {
    tournament->failed = entrant;
    tournament->failure = g_strdup(failed->failure);
    return PO_FAIL(error, "%s", failed->failure);
}

/* One failure cannot tell who at its table is at fault, so this tries each seating by itself. It
 * blames whoever is in the most that fail, and of equals the one entered last. */
static po_status blame_by_seatings(po_tournament *tournament, const po_task *failed,
                                   po_error *error) {
    g_autoptr(GPtrArray) seatings = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_free);
    for (unsigned i = (unsigned)tournament->count; i < tournament->scenarios->len; i++) {
        po_task *task = po_task_new(tournament->context, 0, tournament->games);
        g_ptr_array_add(seatings, task);
        PO_TRY(po_task_score(task, po_task_arm(task, PO_UNPAIRED), tournament->scenarios->pdata[i],
                             "capped", error));
    }
    PO_TRY(po_context_attempt(tournament->context, (po_task *const *)seatings->pdata,
                              (int)seatings->len, error));
    int culprit = table_of(tournament, failed)[0], most = 1;
    for (int entrant = 0; entrant < tournament->count; entrant++) {
        const po_task *first = NULL;
        int count = 0;
        for (unsigned i = 0; i < seatings->len; i++) {
            const po_task *task = seatings->pdata[i];
            if (task->failure && takes_part(tournament, task, entrant) && count++ == 0)
                first = task;
        }
        if (count >= most) most = count, culprit = entrant, failed = first;
    }
    return blame(tournament, culprit, failed, error);
}

po_status po_tournament_play(po_tournament *tournament, po_task *const *tasks, int count,
                             po_error *error) {
    PO_TRY(po_context_attempt(tournament->context, tasks, count, error));
    const po_task *failed = first_failed(tasks, count);
    const int named = failed ? entrant_named(tournament, failed) : -1;
    if (named >= 0) return blame(tournament, named, failed, error);

    po_task *const *surveys = (po_task *const *)tournament->surveys->pdata;
    PO_TRY(po_context_attempt(tournament->context, surveys, tournament->count, error));
    const po_task *alone = first_failed(surveys, tournament->count);
    if (alone) return blame(tournament, table_of(tournament, alone)[0], alone, error);
    return failed ? blame_by_seatings(tournament, failed, error) : PO_OK;
}
