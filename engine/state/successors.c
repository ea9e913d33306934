/* Going through the ways in which chance can fall, with one run of the rules for each. */
#include "engine/state/internal.h"

enum { MOST_MOVES = 100000, MOST_WAYS = 20000000, WAYS_PER_LOOK = 32768 };

#define NEGLIGIBLE 1e-18
#define MOST_UNEXPLORED 1e-14

/* The same address gives the same value again. -1 if this run has not drawn from it. */
static inline int earlier_value(po_draw_path *path, const po_address *address, int n) {
    for (const po_drawn *draw = path->draws; draw < path->draws + path->count; draw++) {
        const po_address *known = &draw->address;
        if (known->slot != address->slot || known->tick != address->tick ||
            known->stream != address->stream || known->decision != address->decision)
            continue;
        if (draw->n == n) return draw->value;
        path->entangled = true;
    }
    return -1;
}

static int possible_from(int value, int n, const double *odds) {
    while (odds && value < n && !(odds[value] > 0)) value++;
    return value;
}

static int random_value(po_draw_path *path, int n, const double *odds) {
    uint64_t random = po_mix(++path->random);
    if (!odds) return (int)(random % (uint64_t)n);
    double left = (double)(random >> 11) * 0x1p-53;
    for (int value = 0; value < n; value++)
        if ((left -= odds[value]) < 0) return value;
    return possible_from(0, n, odds);
}

int po_find_open_draw(void *context, const po_address *address, int n, const double *odds) {
    po_stepper *own = context;
    po_draw_path *path = &own->rules;
    const int earlier = earlier_value(path, address, n);
    if (earlier >= 0) return earlier;
    if (path->count < path->fixed) return path->draws[path->count++].value;
    const int value = random_value(path, n, odds);
    if (own->outcomes) return value;
    path->draws[path->count++] = (po_drawn){*address, n, value};
    own->outcomes = n;
    g_free(own->odds);
    own->odds = g_memdup2(odds, (size_t)n * sizeof *odds);
    return value;
}

/* Follows the fixed draws, and gives each later one its first possible value. */
static int follow_path(void *context, const po_address *address, int n, const double *odds) {
    po_draw_path *path = context;
    const int earlier = earlier_value(path, address, n);
    if (earlier >= 0) return earlier;
    if (path->probability < NEGLIGIBLE || path->count == PO_MOST_DRAWS) {
        if (!path->cut) path->unexplored += path->probability;
        path->cut = true;
        return random_value(path, n, odds);
    }
    po_drawn *draw = &path->draws[path->count];
    if (path->count++ >= path->fixed) {
        draw->address = *address;
        draw->value = possible_from(0, n, odds);
    }
    draw->n = n;
    draw->next = possible_from(draw->value + 1, n, odds);
    const double even = 1.0 / n;
    path->probability *= odds ? odds[draw->value] : even;
    path->share *= even;
    return draw->value;
}

static void first_path(po_draw_path *path) {
    path->fixed = 0;
    path->unexplored = 0;
    path->entangled = false;
}

static void begin_run(po_stage *stage, po_draw_path *path) {
    path->count = 0;
    path->probability = path->share = 1;
    path->cut = false;
    stage->dice_override = (po_dice_override){follow_path, path};
}

/* Raises the last draw that has a value left. False if there is none. */
static inline bool next_path(po_draw_path *path) {
    for (int last = path->count - 1; last >= 0; last--) {
        po_drawn *draw = &path->draws[last];
        if (draw->next >= draw->n) continue;
        draw->value = draw->next;
        path->fixed = last + 1;
        return true;
    }
    return false;
}

/* One call of po_state_successors. */
typedef struct {
    po_state *state;
    const po_snapshot *from;
    po_successors *walk;
    po_error *error;
    uint64_t ways;
} expansion;

/* `covered` is the part of all runs that the `runs` so far stand for. That the rest will go at this
 * pace is only likely, so it takes a wide margin to refuse early. */
static inline po_status check_pace(expansion *own, uint64_t runs, double covered) {
    if (++own->ways <= MOST_WAYS &&
        (runs % WAYS_PER_LOOK != 0 || (double)runs < 4.0 * MOST_WAYS * covered))
        return PO_OK;
    own->walk->too_many = true;
    return PO_REFUSE(own->error,
                     "play can go more than %d million ways from one position to the next",
                     MOST_WAYS / 1000000);
}

static inline po_status check_path(const expansion *own, const po_draw_path *path) {
    if (path->entangled)
        return PO_REFUSE(own->error,
                         "one slot is drawn from in two different ways within a tick, so %s cannot "
                         "be enumerated",
                         own->state->stage->game->name);
    if (path->unexplored <= MOST_UNEXPLORED) return PO_OK;
    own->walk->too_many = true;
    return PO_REFUSE(own->error, "it makes too many draws from one position to the next");
}

/* Any move that was due has been put. */
static po_status follow_rules(expansion *own, double probability) {
    po_state *state = own->state;
    po_stepper *stepper = state->stepper;
    po_draw_path *path = &stepper->rules;
    stepper->before.count = 0;
    PO_TRY(po_state_save(state, &stepper->before, own->error));
    first_path(path);
    double covered = 0;
    for (uint64_t runs = 1;; runs++) {
        begin_run(state->stage, path);
        PO_TRY(po_state_arrive(state, po_stage_advance(state->stage), own->error));
        own->walk->probability = probability * path->probability;
        PO_TRY(own->walk->visit(own->walk, state, own->error));
        PO_TRY(check_path(own, path));
        PO_TRY(check_pace(own, runs, covered += path->share));
        if (!next_path(path)) return PO_OK;
        PO_TRY(po_state_rewind(state, po_snapshot_at(&stepper->before, 0), own->error));
    }
}

/* To ask again, a game that replays its history would go through it once more. */
static po_status return_to_question(const expansion *own, const po_ask *question) {
    po_state *state = own->state;
    if (!po_replays_history(state->stage->scenario) || state->stepper->options.recall)
        return po_state_restore(state, own->from, own->error);
    state->turn = own->from->turn;
    state->stage->ask = *question;
    return po_state_rewind(state, own->from, own->error);
}

static po_status try_every_move(expansion *own) {
    po_state *state = own->state;
    po_move_list *legal = &state->stepper->legal;
    const size_t width = po_move_width(&state->stage->scenario->schema);
    PO_TRY(po_state_legal_moves(state, MOST_MOVES, legal, own->error));
    if (legal->count > MOST_MOVES * width) {
        own->walk->too_many = true;
        return PO_REFUSE(own->error, "one decision has more than %d legal moves", MOST_MOVES);
    }
    const po_ask question = state->stage->ask;
    for (size_t at = 0; at < legal->count; at += width) {
        const int32_t *move = own->walk->move = legal->at + at;
        if (at > 0) PO_TRY(return_to_question(own, &question));
        if (state->stepper->options.recall) PO_TRY(po_state_remember(state, move, own->error));
        po_move_put(state->stage, state->stage->ask.move, 0, move);
        PO_TRY(follow_rules(own, 1));
    }
    return PO_OK;
}

static po_status follow_agent(expansion *own) {
    po_state *state = own->state;
    po_stepper *stepper = state->stepper;
    po_draw_path *path = &stepper->agent;
    first_path(path);
    double covered = 0;
    for (uint64_t runs = 1;; runs++) {
        begin_run(state->stage, path);
        if (!po_stage_decide(state->stage)) return po_stage_status(state->stage, own->error);
        PO_TRY(check_path(own, path));
        if (stepper->options.recall) {
            po_move_get(state->stage, 0, stepper->move);
            PO_TRY(po_state_remember(state, own->walk->move = stepper->move, own->error));
        }
        PO_TRY(follow_rules(own, path->probability));
        PO_TRY(check_pace(own, runs, covered += path->share));
        if (!next_path(path)) return PO_OK;
        PO_TRY(po_state_restore(state, own->from, own->error));
    }
}

po_status po_state_successors(po_state *state, const po_snapshot *from, po_successors *walk,
                              po_error *error) {
    expansion own = {state, from, walk, error, 0};
    walk->move = NULL;
    walk->too_many = false;
    if (from->turn == PO_AT_END) return PO_OK;
    if (from->turn == PO_AT_CHANCE)
        return PO_REFUSE(error, "successors are listed from a decision or a pause");
    PO_TRY(po_state_restore(state, from, error));
    if (from->turn < 0) return follow_rules(&own, 1);
    return walk->free_seats >> from->turn & 1 ? try_every_move(&own) : follow_agent(&own);
}
