#include "catalog/sized.h"
#include "engine/c_locale.h"
#include "library/turns.h"
#include <inttypes.h>
#include <math.h>

enum { MOST_EPISODES = 1 << 20 };

struct po_episodes {
    const po_scenario *scenario;
    po_episodes_options options;
    po_state **states;
    po_turn_group *groups;
    po_turns turns;
    uint64_t next_game;
    int32_t *move;
    po_move_list legal;
    po_bytes saved;
};

static void show_row(po_episodes *own, int row) {
    static const int only_lane = 0;
    const po_state *state = own->states[row];
    own->groups[row] =
        (po_turn_group){state->turn >= 0 ? state->stage : NULL, state->stage->ask.who, &only_lane,
                        1, state->turn == PO_AT_CHANCE ? PO_CHANCE_MOVES : PO_NOBODY_MOVES};
}

/* After a step that ended with `status`, plays on to the caller's next turn. */
static po_status let_agents_move(po_episodes *own, int row, po_status status, po_error *error) {
    po_state *state = own->states[row];
    while (status == PO_OK && state->turn >= 0 && own->options.agent_seats >> state->turn & 1) {
        status = po_state_agent_move(state, own->move, error);
        if (status == PO_OK) status = po_state_apply(state, own->move, error);
    }
    if (status != PO_OK) po_state_reset(state);
    show_row(own, row);
    return status == PO_OK ? PO_OK : PO_FAILED;
}

static po_status begin(po_episodes *own, int row, po_error *error) {
    po_state_seed(own->states[row], own->options.seed, own->next_game++);
    po_state_reset(own->states[row]);
    return let_agents_move(own, row, po_state_play_on(own->states[row], error), error);
}

po_status po_episodes_open(const po_scenario *scenario, const po_episodes_options *options,
                           po_episodes **episodes, po_error *error) {
    PO_IN_C_LOCALE;
    *episodes = NULL;
    po_episodes_options asked;
    PO_TRY(po_copy_sized(&asked, sizeof asked, options, "po_episodes_options", error));
    if (asked.count < 1 || asked.count > MOST_EPISODES)
        return PO_REFUSE(error, "the number of games must be from 1 to %d", MOST_EPISODES);
    if (asked.explicit_chance && asked.agent_seats)
        return PO_REFUSE(error, "agents need dice, so they cannot play with explicit chance");
    po_episodes *own = g_new(po_episodes, 1);
    *own = (po_episodes){scenario, asked, g_new0(po_state *, (size_t)asked.count),
                         g_new0(po_turn_group, (size_t)asked.count),
                         .move = g_new0(int32_t, po_move_width(&scenario->schema))};
    own->turns = (po_turns){&scenario->schema, own->groups, asked.count, asked.count};
    const po_state_options kind = {.explicit_chance = asked.explicit_chance,
                                   .recall = asked.recall};
    po_status status = PO_OK;
    for (int row = 0; status == PO_OK && row < asked.count; row++) {
        status = po_state_create(scenario, kind, &own->states[row], error);
        if (status == PO_OK) status = begin(own, row, error);
    }
    if (status == PO_OK)
        *episodes = own;
    else
        po_episodes_close(own);
    return status;
}

void po_episodes_close(po_episodes *episodes) {
    if (!episodes) return;
    for (int row = 0; row < episodes->options.count; row++) po_state_free(episodes->states[row]);
    g_free((void *)episodes->states);
    g_free(episodes->groups);
    g_free(episodes->move);
    free(episodes->legal.at);
    free(episodes->saved.at);
    g_free(episodes);
}

const po_turns *po_episodes_turns(const po_episodes *episodes) {
    return &episodes->turns;
}

/* What does not fit becomes a value that no field allows. */
static void take_move(po_episodes *own, const int64_t *moves, int row) {
    const size_t width = po_move_width(&own->scenario->schema);
    for (size_t field = 0; field < width; field++) {
        const int64_t value = moves[(size_t)row * width + field];
        own->move[field] = value == (int32_t)value ? (int32_t)value : INT32_MIN;
    }
}

static po_status check_move(const po_state *state, const int32_t *move, po_error *error) {
    if (state->turn >= 0) return po_move_check(state, move, error);
    if (state->turn == PO_AT_END) return PO_OK;
    if (state->turn != PO_AT_CHANCE) return PO_REFUSE(error, "this game has failed");
    if (po_state_chance_probability(state, move[0]) > 0) return PO_OK;
    return PO_REFUSE(error, "this draw cannot have the outcome %d", move[0]);
}

po_status po_episodes_apply(po_episodes *episodes, const int64_t *moves, po_error *error) {
    PO_IN_C_LOCALE;
    const int count = episodes->options.count;
    for (int row = 0; row < count; row++) {
        take_move(episodes, moves, row);
        if (check_move(episodes->states[row], episodes->move, error) == PO_OK) continue;
        return count > 1 ? PO_REFUSE(error, "row %d: %s", row, error->message) : PO_BAD_INPUT;
    }
    for (int row = 0; row < count; row++) {
        po_state *state = episodes->states[row];
        if (state->turn == PO_AT_END) continue;
        take_move(episodes, moves, row);
        const po_status status = state->turn == PO_AT_CHANCE
                                     ? po_state_apply_chance(state, episodes->move[0], error)
                                     : po_state_apply(state, episodes->move, error);
        PO_TRY(let_agents_move(episodes, row, status, error));
    }
    return PO_OK;
}

po_status po_episodes_restart(po_episodes *episodes, po_error *error) {
    PO_IN_C_LOCALE;
    for (int row = 0; row < episodes->options.count; row++)
        if (episodes->states[row]->turn == PO_AT_END) PO_TRY(begin(episodes, row, error));
    return PO_OK;
}

void po_episodes_results(const po_episodes *episodes, double *values) {
    const po_schema *schema = &episodes->scenario->schema;
    const po_goal goal = po_payoff_goal(schema);
    for (int row = 0; row < episodes->options.count; row++) {
        const po_state *state = episodes->states[row];
        const bool ended = state->turn == PO_AT_END;
        for (int seat = 0; seat < schema->layout.seats; seat++)
            *values++ = ended ? po_state_payoff(state, goal, seat) : 0;
        for (int i = 0; i < schema->outcome_count; i++) {
            if (schema->outcomes[i].kind != PO_AMOUNT) continue;
            const int32_t steps = ended ? po_state_outcome(state, i) : 0;
            *values++ = steps == PO_NOT_RECORDED ? NAN : steps * schema->outcomes[i].metric.step;
        }
    }
}

static po_status check_row(const po_episodes *own, int row, po_error *error) {
    return row >= 0 && row < own->options.count ? PO_OK
                                                : PO_REFUSE(error, "there is no row %d", row);
}

po_status po_episodes_moves(po_episodes *episodes, int row, size_t most, const int32_t **moves,
                            size_t *count, po_error *error) {
    PO_IN_C_LOCALE;
    PO_TRY(check_row(episodes, row, error));
    PO_TRY(po_state_legal_moves(episodes->states[row], most, &episodes->legal, error));
    *moves = episodes->legal.at;
    *count = episodes->legal.count / po_move_width(&episodes->scenario->schema);
    return *count <= most ? PO_OK : PO_REFUSE(error, "there are more than %zu legal moves", most);
}

int po_episodes_chances(const po_episodes *episodes, int row, int capacity, double *chances) {
    PO_IN_C_LOCALE;
    if (check_row(episodes, row, &(po_error){0}) != PO_OK) return 0;
    const int count = po_state_chance_outcomes(episodes->states[row]);
    for (int outcome = 0; outcome < MIN(count, capacity); outcome++)
        chances[outcome] = po_state_chance_probability(episodes->states[row], outcome);
    return count;
}

po_status po_episodes_key(const po_episodes *episodes, int row, int seat, char key[25],
                          po_error *error) {
    PO_IN_C_LOCALE;
    po_fingerprint print;
    PO_TRY(check_row(episodes, row, error));
    PO_TRY(po_state_information_key(episodes->states[row], seat, &print, error));
    g_snprintf(key, 25, "%016" PRIx64 "%08" PRIx32, print.high, print.low);
    return PO_OK;
}

po_status po_episodes_save(po_episodes *episodes, int row, const void **bytes, size_t *size,
                           po_error *error) {
    PO_IN_C_LOCALE;
    PO_TRY(check_row(episodes, row, error));
    episodes->saved.count = 0;
    PO_TRY(po_state_save(episodes->states[row], &episodes->saved, error));
    *bytes = episodes->saved.at;
    *size = episodes->saved.count;
    return PO_OK;
}

po_status po_episodes_restore(po_episodes *episodes, int row, const void *bytes, size_t size,
                              po_error *error) {
    PO_IN_C_LOCALE;
    PO_TRY(check_row(episodes, row, error));
    g_autofree po_snapshot *aligned = g_memdup2(bytes, size);
    if (!aligned || size < sizeof *aligned || aligned->size != size)
        return PO_REFUSE(error, "these bytes are no saved position");
    return let_agents_move(episodes, row, po_state_restore(episodes->states[row], aligned, error),
                           error);
}
