#include "engine/state/walk.h"

#include "engine/state/internal.h"

/* The tables of a game in C. */
enum { OBSERVATIONS = 1, FIRST_LIST };

static int list_observations(const po_state *state, po_view_item *items, int most) {
    const po_schema *schema = &state->stage->scenario->schema;
    if (schema->observation_count > most) return 0;
    int count = 0;
    for (int i = 0; i < schema->observation_count; i++) {
        const po_observation *observation = &schema->observations[i];
        const int32_t value = po_state_observe(state, i, 0);
        if (value == PO_NOT_SHOWN) continue;
        const uint64_t key = po_name_word(observation->name);
        items[count++] =
            observation->count
                ? (po_view_item){key, .table = (uintptr_t)i + FIRST_LIST, .kind = PO_ITEM_TABLE}
                : (po_view_item){key, .number = value};
    }
    return count;
}

static int list_columns(const po_view_walk *walk, uintptr_t table, po_view_item *items, int most) {
    const po_state *state = walk->source;
    if (table == OBSERVATIONS) return list_observations(state, items, most);
    const int observation = (int)(table - FIRST_LIST),
              count = state->stage->scenario->schema.observations[observation].count;
    if (count > most) return 0;
    for (int i = 0; i < count; i++)
        items[i] = (po_view_item){po_integer_word(i + 1),
                                  .number = po_state_observe(state, observation, i)};
    return count;
}

void po_view_open(const po_state *state, po_view_walk *walk) {
    static const po_view_reader of_columns = {.list = list_columns};
    const po_stage *stage = state->stage;
    if (!stage->view_reader) {
        *walk = (po_view_walk){OBSERVATIONS, .reader = &of_columns, .source = state};
        return;
    }
    *walk = (po_view_walk){
        .is_script = true, .reader = stage->view_reader, .source = stage->batch.worker};
    walk->reader->open(walk);
}

static void pass_over_round(po_stage *stage, void *follower) {
    (void)stage, (void)follower;
}

static void tell_decision(po_stage *stage, void *context) {
    po_game_follower *follower = context;
    if (!follower->decided) return;
    int32_t *move = g_newa(int32_t, po_move_width(&stage->scenario->schema));
    po_move_get(stage, 0, move);
    follower->decided(follower, &(po_state){po_asked_seat(stage, 0), 0, stage}, move);
}

static void tell_restart(po_stage *stage, void *context) {
    (void)stage;
    po_game_follower *follower = context;
    follower->restarts(follower);
}

po_status po_state_follow_game(po_state *state, po_game_follower *follower, po_error *error) {
    const po_stage_observer observer = {pass_over_round, tell_decision, tell_restart, follower};
    state->stage->observer = &observer;
    const po_status status = po_state_play_game(state, NULL, error);
    state->stage->observer = NULL;
    return status;
}
