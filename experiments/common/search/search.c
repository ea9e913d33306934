#include "experiments/common/search/search.h"

/* Every point races if the space is small, or if the budget gives each enough games in the first
 * round. Otherwise the candidates are bred. */
enum { ALWAYS_LISTED = 128, MOST_LISTED = 20000, FEWEST_GAMES_EACH = 32 };

enum { PRUNING_PART = 20 };
static const uint64_t RACE_STRIDE = UINT64_C(1) << 50;

static bool can_list(const po_race *race) {
    double size = po_space_size(race->space);
    if (size > MOST_LISTED) return false;
    uint64_t count = (uint64_t)size;
    return count <= ALWAYS_LISTED ||
           race->budget / count / g_bit_storage(count - 1) >= FEWEST_GAMES_EACH;
}

static po_status enter_all(po_race *race, po_error *error) {
    g_autofree int *point = po_point_first(race->space);
    PO_TRY(po_race_enter_known(race, race->ranking, error));
    do {
        PO_TRY(po_race_enter(race, point, race->ranking, error));
    } while (po_point_next(race->space, point));
    return PO_OK;
}

po_status po_race_run(po_matchup *matchup, const po_agent_family *family, uint64_t budget,
                      const GPtrArray *earlier, po_race **race, po_error *error) {
    g_autoptr(po_race) made = po_race_new(matchup, family, budget);
    made->earlier = earlier;
    made->draws = (earlier ? earlier->len : 0) * RACE_STRIDE;
    made->first += made->draws;
    made->listed = can_list(made);
    uint64_t for_pruning = made->listed ? 0 : budget / PRUNING_PART;
    made->budget -= for_pruning;
    PO_TRY(made->listed ? enter_all(made, error) : po_race_evolve(made, error));
    if (made->ranking->len == 0)
        return PO_REFUSE(error, "no candidate %scan play: %s", made->listed ? "" : "that came up ",
                         made->first_refusal.message);
    PO_TRY(po_race_finish(made, error));
    PO_TRY(po_race_prune(made, for_pruning, error));
    *race = g_steal_pointer(&made);
    return PO_OK;
}
