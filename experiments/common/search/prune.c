/* Breeding also changes what has no effect, such as a feature that is never affordable. Taking that
 * back leaves an agent whose every change means something. */
#include "experiments/common/search/search.h"
#include "runner/failures.h"

enum { FEWEST_GAMES = 2000 }; /* fewer could miss an effect that matters */

/* Puts one level of the winner back to its start, if the two then score alike in every game. */
static po_status take_back(po_race *race, int place, int start, uint64_t games, po_error *error) {
    const po_agent_candidate *winner = po_race_winner(race);
    g_autofree int *point = po_point_copy(race->space, winner->point);
    point[place] = start;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    PO_TRY(po_race_enter(race, point, found, error));
    if (found->len == 0 || found->pdata[0] == winner) return PO_OK;
    po_agent_candidate *simpler = found->pdata[0];
    po_matchup *matchup = race->matchup;
    g_autoptr(po_task) task = po_task_new(matchup->context, race->first, games);
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), winner->agent, NULL,
                            error));
    PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, 0), simpler->agent, NULL, error));
    PO_TRY(po_context_attempt_games(matchup->context, &task, 1, error));
    po_matchup_forget(matchup);
    race->played += task->counts->games * task->entries->len;
    if (matchup->context->stopped || task->failure || task->counts->sums[1].differing > 0)
        return PO_OK;

    simpler->estimate = winner->estimate;
    simpler->games = winner->games;
    g_ptr_array_remove(race->ranking, simpler);
    race->ranking->pdata[0] = simpler;
    return PO_OK;
}

po_status po_race_prune(po_race *race, uint64_t budget, po_error *error) {
    const po_space *space = race->space;
    g_autofree int *start = po_point_start(space);
    uint64_t changed = 0;
    for (int i = 0; i < space->width; i++) changed += po_race_winner(race)->point[i] != start[i];
    uint64_t games = budget / 2 / MAX(changed, 1);
    if (games < FEWEST_GAMES) return PO_OK;
    games = MAX(games / po_matchup_cost(race->matchup), 1);
    PO_FOR_ITEMS (po_factor, factor, space->factors) {
        int end = factor->first + (factor->form == PO_FORM_ORDER ? 0 : factor->width);
        for (int i = factor->first - factor->optional; i < end && !race->matchup->context->stopped;
             i++)
            PO_TRY(take_back(race, i, start[i], games, error));
    }
    return PO_OK;
}
