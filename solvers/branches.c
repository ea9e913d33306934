/* Gathers the successors of a position, with their keys, in batches. */
#include "solvers/graph.h"

#include <stdarg.h>

enum { STEPS_PER_REPORT = 4096 };

/* A low limit may keep a game from most of its positions. */
enum { LEAST_FOLDED_LAPS = 16 };

bool po_enumeration_may_fold(const po_enumeration *search) {
    const po_scenario *scenario = search->scenario;
    po_strategy *const *seats = search->seats ? search->seats : scenario->seats;
    if (scenario->schema.lap_limit < LEAST_FOLDED_LAPS || scenario->game->key) return false;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        if (!(search->free_seats >> seat & 1) && seats[seat]->counts_laps) return false;
    return true;
}

po_status po_enumeration_report(const po_enumeration *search, uint64_t positions, po_error *error) {
    const po_watch *watch = &search->limits.watch;
    if (!watch->report || watch->report(watch->context, positions)) return PO_OK;
    return PO_FAIL(error, "interrupted");
}

po_status po_refuse_size(const po_enumeration *search, po_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *advice = search->advice ? search->advice : search->scenario->library->size_advice;
    return PO_REFUSE(error, "%s is too large to %s with these settings: %s%s",
                     search->scenario->game->name, search->verb, reason, advice ? advice : "");
}

po_status po_brancher_create(const po_enumeration *search, po_brancher **brancher,
                             po_error *error) {
    const po_scenario *scenario = search->scenario;
    po_strategy *const *seats = search->seats ? search->seats : scenario->seats;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        if (seats[seat]->samples_games)
            return PO_REFUSE(error, "agent %s samples games of its own, so it has no exact answer",
                             seats[seat]->spec);
    po_state *state;
    PO_TRY(po_require_snapshots(scenario, "be enumerated", error));
    PO_TRY(po_state_create(scenario, (po_state_options){.agents = seats}, &state, error));
    po_brancher *made = *brancher = g_new(po_brancher, 1);
    *made =
        (po_brancher){.search = *search,
                      .state = state,
                      .key_plan = {search->detail, search->folded, .notes = !search->free_seats},
                      .past_plan = {PO_WITH_SUMS, search->folded},
                      .moves.width = po_move_width(&scenario->schema)};
    po_key_plan_prepare(&made->key_plan, scenario);
    po_key_plan_prepare(&made->past_plan, scenario);
    return PO_OK;
}

void po_brancher_free(po_brancher *brancher) {
    if (!brancher) return;
    po_state_free(brancher->state);
    po_row_set_release(&brancher->moves);
    g_free(brancher->key_plan.words);
    g_free(brancher->past_plan.words);
    free(brancher->origin.at);
    free(brancher->arrivals.at);
    g_free(brancher);
}

po_status po_brancher_start(po_brancher *brancher, po_bytes *to, po_error *error) {
    po_state_reset(brancher->state);
    return po_state_save(brancher->state, to, error);
}

/* One call of po_branch_out. */
typedef struct {
    po_successors walk;
    po_brancher *brancher;
    po_take_branches *take;
    void *context;
    const int32_t *move; /* the latest, and its row */
    uint32_t move_row;
} collector;

static po_status hand_over(const collector *own, po_error *error) {
    po_brancher *brancher = own->brancher;
    const int count = brancher->batch_count;
    size_t offset = 0;
    for (po_branch *branch = brancher->batch; branch < brancher->batch + count; branch++) {
        branch->to = po_snapshot_at(&brancher->arrivals, offset);
        offset += branch->to->size;
    }
    brancher->batch_count = 0;
    brancher->arrivals.count = 0;
    return own->take(own->context, po_snapshot_at(&brancher->origin, 0), brancher->batch, count,
                     error);
}

static po_status add_branch(po_successors *walk, const po_state *state, po_error *error) {
    collector *own = (collector *)walk;
    po_brancher *brancher = own->brancher;
    if (walk->move != own->move)
        PO_TRY(po_row_set_add(&brancher->moves, own->move = walk->move, &own->move_row, error));
    po_branch *branch = &brancher->batch[brancher->batch_count++];
    branch->move = own->move_row;
    branch->chance = walk->probability;
    if (state->turn != PO_AT_END)
        PO_TRY(po_state_key(state, &brancher->key_plan, &branch->key, error));
    if (state->turn != PO_AT_END && brancher->with_past) {
        po_fingerprint past;
        PO_TRY(po_state_key(state, &brancher->past_plan, &past, error));
        branch->past = past.high;
    }
    PO_TRY(po_state_save(state, &brancher->arrivals, error));
    if (++brancher->steps % STEPS_PER_REPORT == 0)
        PO_TRY(po_enumeration_report(&brancher->search, brancher->positions, error));
    return brancher->batch_count == PO_BRANCH_BATCH ? hand_over(own, error) : PO_OK;
}

po_status po_branch_out(po_brancher *brancher, const po_snapshot *from, po_take_branches *take,
                        void *context, po_error *error) {
    brancher->origin.count = 0;
    PO_TRY(po_snapshot_copy(from, &brancher->origin, error));
    po_snapshot *origin = (void *)brancher->origin.at;
    if (brancher->search.folded) po_snapshot_forget_laps(origin, brancher->state);
    collector own = {
        {brancher->search.free_seats, add_branch}, brancher, take, context, NULL, PO_UNKNOWN};
    const po_status status = po_state_successors(brancher->state, origin, &own.walk, error);
    if (own.walk.too_many) return po_refuse_size(&brancher->search, error, "%s", error->message);
    return status == PO_OK ? hand_over(&own, error) : status;
}
