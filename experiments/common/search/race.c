/* Sequential halving (Karnin, Koren and Somekh, 2013), which also drops clear losers early. */
#include "experiments/common/search/search.h"

#include "runner/failures.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_SCENARIOS_AT_ONCE = 128, FIRST_LOOK = 1024, LOOK_GROWTH = 4 };
enum { ALWAYS_LISTED = 128, MOST_LISTED = 20000, FEWEST_GAMES_EACH = 32, PRUNING_PART = 20 };
static const uint64_t RACE_STRIDE = UINT64_C(1) << 50;
/* A candidate drops out early only if its interval at this alpha lies wholly below the leader's. */
static const double CLEAR_ALPHA = 1e-3;

static void free_candidate(void *item) {
    po_agent_candidate *candidate = item;
    g_free(candidate->agent);
    g_free(candidate->point);
    g_free(candidate->failure);
    g_free(candidate);
}

void po_race_free(po_race *race) {
    if (!race) return;
    g_hash_table_unref(race->by_agent);
    g_ptr_array_unref(race->candidates);
    g_ptr_array_unref(race->ranking);
    g_array_unref(race->progress);
    g_free(race);
}

static po_status check_candidate(po_race *race, po_agent_candidate *candidate, po_error *error) {
    const po_scenario *scenario = NULL;
    candidate->failure =
        g_strdup(json_string_value(json_object_get(race->matchup->barred, candidate->agent)));
    if (candidate->failure) return PO_OK;
    if (g_hash_table_size(race->matchup->scenarios) >= MOST_SCENARIOS_AT_ONCE)
        po_matchup_forget(race->matchup);
    po_status status = po_matchup_seat(race->matchup, candidate->agent, NULL, 0, &scenario, error);
    if (status == PO_FAILED && !race->matchup->context->stopped) {
        candidate->failure = g_strdup(error->message);
        return PO_OK;
    }
    if (status != PO_BAD_INPUT) return status;
    candidate->refused = true;
    if (race->refused++ == 0) race->first_refusal = *error;
    return PO_OK;
}

po_status po_race_enter(po_race *race, const int *point, GPtrArray *group, po_error *error) {
    g_autofree char *agent = po_agent_at(race->family, point);
    po_agent_candidate *candidate = g_hash_table_lookup(race->by_agent, agent);
    if (!candidate) {
        candidate = g_new(po_agent_candidate, 1);
        *candidate = (po_agent_candidate){.agent = g_steal_pointer(&agent),
                                          .point = po_point_copy(race->space, point),
                                          .number = race->candidates->len,
                                          .estimate = po_no_estimate()};
        g_ptr_array_add(race->candidates, candidate);
        g_hash_table_insert(race->by_agent, candidate->agent, candidate);
        PO_TRY(check_candidate(race, candidate, error));
    }
    if (!candidate->refused && !candidate->failure && !g_ptr_array_find(group, candidate, NULL))
        g_ptr_array_add(group, candidate);
    return PO_OK;
}

po_status po_race_enter_known(po_race *race, GPtrArray *group, po_error *error) {
    g_autofree int *start = po_point_start(race->space);
    PO_TRY(po_race_enter(race, start, group, error));
    for (unsigned i = 0; race->earlier && i < race->earlier->len; i++)
        PO_TRY(po_race_enter(race, po_race_winner(race->earlier->pdata[i])->point, group, error));
    return PO_OK;
}

/* Higher is better, whatever the goal. */
static po_estimate oriented(const po_race *race, po_estimate estimate) {
    if (isnan(estimate.mean)) return (po_estimate){-INFINITY, -INFINITY, INFINITY};
    return po_goal_gain(race->matchup->goal, estimate);
}

/* Each candidate has a task of its own, so that a later call plays only the games that it adds. */
static po_status score_some(po_race *race, po_agent_candidate **candidates, unsigned count,
                            uint64_t games, po_error *error) {
    po_matchup *matchup = race->matchup;
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_free);
    for (unsigned i = 0; i < count; i++) {
        po_task *task = po_task_new(matchup->context, race->first, games);
        g_ptr_array_add(tasks, task);
        PO_TRY(po_matchup_score(matchup, task, po_task_arm(task, PO_UNPAIRED), candidates[i]->agent,
                                NULL, error));
    }
    PO_TRY(po_context_attempt_games(matchup->context, (po_task **)tasks->pdata, (int)count, error));
    for (unsigned i = 0; i < count && !matchup->context->stopped; i++) {
        po_agent_candidate *candidate = candidates[i];
        candidate->failure = g_strdup(((const po_task *)tasks->pdata[i])->failure);
        if (candidate->failure) {
            candidate->games = 0;
            continue;
        }
        race->played += (games - candidate->games) * po_matchup_cost(matchup);
        candidate->games = games;
        candidate->estimate = po_arm_estimate(tasks->pdata[i], 0, matchup->context->alpha);
        candidate->merit = oriented(race, po_arm_estimate(tasks->pdata[i], 0, CLEAR_ALPHA));
    }
    if (g_hash_table_size(matchup->scenarios) >= MOST_SCENARIOS_AT_ONCE) po_matchup_forget(matchup);
    return PO_OK;
}

/* Ties go to the earlier, and so to the starting agent. */
static int best_first(const void *a, const void *b) {
    const po_agent_candidate *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->merit.mean != second->merit.mean)
        return first->merit.mean > second->merit.mean ? -1 : 1;
    return first->number < second->number ? -1 : 1;
}

po_status po_race_score(po_race *race, GPtrArray *group, unsigned count, uint64_t games,
                        po_error *error) {
    po_agent_candidate **candidates = (po_agent_candidate **)group->pdata;
    const po_context *context = race->matchup->context;
    unsigned at_once = (unsigned)MAX(MOST_SCENARIOS_AT_ONCE / po_matchup_cost(race->matchup), 1);
    for (unsigned done = 0; done < count && !context->stopped; done += at_once)
        PO_TRY(score_some(race, candidates + done, MIN(at_once, count - done), games, error));
    for (unsigned i = count; i-- > 0;) {
        if (!candidates[i]->failure) continue;
        g_ptr_array_remove_index(group, i);
        count--;
    }
    if (!context->stopped) qsort((void *)candidates, count, sizeof(void *), best_first);
    return PO_OK;
}

/* Moves the clear losers to the back, and returns how many are still running. */
static unsigned drop_clear_losers(GPtrArray *ranking, unsigned running) {
    const po_agent_candidate *leader = ranking->pdata[0];
    for (unsigned i = running; i-- > 1;)
        if (((po_agent_candidate *)ranking->pdata[i])->merit.high < leader->merit.low)
            g_ptr_array_insert(ranking, (int)--running, g_ptr_array_steal_index(ranking, i));
    return running;
}

/* Spends what is left of the budget on sorting the ranking. */
static po_status finish(po_race *race, po_error *error) {
    const po_context *context = race->matchup->context;
    for (unsigned i = 0; i < race->ranking->len; i++)
        ((po_agent_candidate *)race->ranking->pdata[i])->games = 0;
    uint64_t games = 0;
    for (unsigned running = race->ranking->len; running > 1 && !context->stopped;) {
        uint64_t left = race->budget - MIN(race->played, race->budget);
        uint64_t each =
            left / g_bit_storage(running - 1) / running / po_matchup_cost(race->matchup);
        uint64_t quota = MAX(games + each, 1);
        unsigned staying = (running + 1) / 2;
        while (games < quota && running > staying && !context->stopped) {
            games = MIN(quota, MAX(games * LOOK_GROWTH, FIRST_LOOK));
            const unsigned out = race->ranking->len - running;
            PO_TRY(po_race_score(race, race->ranking, running, games, error));
            running = race->ranking->len - out;
            if (!context->stopped && running > 0)
                running = drop_clear_losers(race->ranking, running);
        }
        /* If all that were left have failed, those that dropped out race again. */
        if (running == 0) return finish(race, error);
        running = MIN(running, staying);
    }
    return PO_OK;
}

/* Every point races if the space is small, or if the budget gives each enough games in the first
 * round. Otherwise the candidates are bred. */
static bool can_list(const po_space *space, uint64_t budget) {
    double size = po_space_size(space);
    if (size > MOST_LISTED) return false;
    uint64_t count = (uint64_t)size;
    return count <= ALWAYS_LISTED || budget / count / g_bit_storage(count - 1) >= FEWEST_GAMES_EACH;
}

static po_status enter_all(po_race *race, po_error *error) {
    g_autoptr(GPtrArray) points = po_space_points(race->space);
    PO_TRY(po_race_enter_known(race, race->ranking, error));
    for (unsigned i = 0; i < points->len; i++)
        PO_TRY(po_race_enter(race, points->pdata[i], race->ranking, error));
    return PO_OK;
}

/* With no candidate left, the first failure is the race's own. */
static po_status tell_failures(const po_race *race, po_error *error) {
    for (unsigned i = 0; i < race->candidates->len; i++) {
        const po_agent_candidate *candidate = race->candidates->pdata[i];
        if (!candidate->failure) continue;
        if (race->ranking->len == 0) return PO_FAIL(error, "%s", candidate->failure);
        po_context_note_failure(race->matchup->context, candidate->agent, candidate->failure);
    }
    return PO_OK;
}

po_status po_race_run(po_matchup *matchup, const po_agent_family *family, uint64_t budget,
                      const GPtrArray *earlier, po_race **race, po_error *error) {
    const bool listed = can_list(family->space, budget);
    const uint64_t for_pruning = listed ? 0 : budget / PRUNING_PART;
    const uint64_t offset = (earlier ? earlier->len : 0) * RACE_STRIDE;
    g_autoptr(po_race) made = g_new(po_race, 1);
    *made = (po_race){matchup,
                      family,
                      family->space,
                      .budget = budget - for_pruning,
                      .first = PO_SEARCH_GAMES + offset,
                      .draws = offset,
                      .earlier = earlier,
                      .candidates = g_ptr_array_new_with_free_func(free_candidate),
                      .by_agent = g_hash_table_new(g_str_hash, g_str_equal),
                      .listed = listed,
                      .ranking = g_ptr_array_new(),
                      .progress = g_array_new(false, false, sizeof(po_estimate))};
    PO_TRY(listed ? enter_all(made, error) : po_race_evolve(made, error));
    PO_TRY(finish(made, error));
    if (made->ranking->len > 0) PO_TRY(po_race_prune(made, for_pruning, error));
    PO_TRY(tell_failures(made, error));
    if (made->ranking->len == 0)
        return PO_REFUSE(error, "no candidate %scan play: %s", listed ? "" : "that came up ",
                         made->first_refusal.message);
    *race = g_steal_pointer(&made);
    return PO_OK;
}
