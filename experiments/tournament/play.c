/* Plays a tournament's games, and finds whom to leave out if one of them fails. */
#include "experiments/tournament/tournament.h"

#include "runner/failures.h"
#include <string.h>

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

/* Whether the cause names that seat's agent, as engine/play/decide.c does for its error or its
 * illegal move. */
static bool names_seat(const po_task *failed, int seat) {
    const char *spec = failed->failed_scenario->seats[seat]->spec;
    g_autofree char *erred = g_strdup_printf("agent %s: ", spec),
                    *cheated = g_strdup_printf("agent %s in seat %d ", spec, seat + 1);
    return strstr(failed->failure, erred) || strstr(failed->failure, cheated);
}

/* The one entrant whose agent the cause names, or -1. */
static int entrant_named(const po_tournament *tournament, const po_task *failed) {
    const int *table = table_of(tournament, failed);
    int named = -1;
    for (int side = 0; side < tournament->side_count; side++)
        for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
            if (!(tournament->sides[side] >> seat & 1) || !names_seat(failed, seat)) continue;
            if (named >= 0 && named != table[side]) return -1;
            named = table[side];
        }
    return named;
}

static int last_entered(const po_tournament *tournament, const po_task *failed) {
    int last = 0;
    for (int side = 0; side < tournament->side_count; side++)
        last = MAX(last, table_of(tournament, failed)[side]);
    return last;
}

static po_status blame(po_tournament *tournament, int entrant, const po_task *failed,
                       po_error *error) {
    tournament->failed = entrant;
    tournament->failure = g_strdup(failed->failure);
    return PO_FAIL(error, "%s", failed->failure);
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
    if (alone) failed = alone;
    return failed ? blame(tournament, last_entered(tournament, failed), failed, error) : PO_OK;
}
