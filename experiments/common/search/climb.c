/* Changes one value at a time. Two agents that differ so little play alike in most games, so shared
 * dice show small gains that breeding loses in its noise. */
#include "experiments/common/search/climb.h"

#include "runner/failures.h"

enum { PASSES = 2, DIRECTIONS = 2, FINE_PARTS = 8 };

static po_status try_both_ways(po_race *race, int place, int levels, int step, uint64_t games,
                               po_error *error) {
    const po_agent_candidate *best = po_race_winner(race);
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    g_autofree int *point = po_point_copy(race->space, best->point);
    PO_TRY(po_race_enter(race, point, group, error));
    for (int direction = -1; direction <= 1; direction += 2) {
        point[place] = CLAMP(best->point[place] + direction * step, 0, levels - 1);
        PO_TRY(po_race_enter(race, point, group, error));
    }
    PO_TRY(po_race_score(race, group, group->len, games, error));
    if (group->len == 0) return PO_OK;
    g_ptr_array_remove(race->ranking, group->pdata[0]);
    g_ptr_array_insert(race->ranking, 0, group->pdata[0]);
    return PO_OK;
}

/* The ends of a range come first, since a best reply seldom needs to mix its moves. */
static po_status climb_once(po_race *race, bool fine, uint64_t games, po_error *error) {
    PO_FOR_ITEMS (po_factor, factor, race->space->factors) {
        if (factor->form == PO_FORM_ORDER) continue;
        if (factor->optional && !po_race_winner(race)->point[factor->first - 1]) continue;
        for (int i = 0; i < factor->width && !race->matchup->context->stopped; i++) {
            const int levels = factor->dimensions[i].levels;
            const int step = fine && levels > FINE_PARTS ? levels / FINE_PARTS : levels;
            PO_TRY(try_both_ways(race, factor->first + i, levels, step, games, error));
        }
    }
    return PO_OK;
}

po_status po_race_climb(po_race *race, uint64_t budget, po_error *error) {
    const uint64_t tries = (uint64_t)race->space->width * PASSES * DIRECTIONS;
    const uint64_t games = MAX(budget / tries / po_matchup_cost(race->matchup), 1);
    const unsigned known = race->candidates->len;
    for (int pass = 0; pass < PASSES; pass++) {
        /* Past all that the race and the last pass have played. */
        race->first += race->budget + budget;
        for (unsigned i = 0; i < race->candidates->len; i++)
            ((po_agent_candidate *)race->candidates->pdata[i])->games = 0;
        PO_TRY(climb_once(race, pass > 0, games, error));
    }
    for (unsigned i = known; i < race->candidates->len; i++) {
        const po_agent_candidate *tried = race->candidates->pdata[i];
        if (tried->failure)
            po_context_note_failure(race->matchup->context, tried->agent, tried->failure);
    }
    return PO_OK;
}
