#include "solvers/branches.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_MOVES = 100000, MOST_WAYS = 20000000, STEPS_PER_REPORT = 4096, WAYS_PER_LOOK = 32768 };

#define MOST_UNEXPLORED 1e-14

/* A low limit may keep a game from most of its positions. */
enum { LEAST_FOLDED_LAPS = 16 };

bool po_search_may_fold(const po_search *search) {
    const po_scenario *scenario = search->scenario;
    po_strategy *const *seats = search->seats ? search->seats : scenario->seats;
    if (scenario->schema.lap_limit < LEAST_FOLDED_LAPS || scenario->game->key) return false;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        if (!(search->free_seats >> seat & 1) && seats[seat]->counts_laps) return false;
    return true;
}

po_status po_search_report(const po_search *search, uint64_t positions, po_error *error) {
    const po_watch *watch = &search->limits.watch;
    if (!watch->report || watch->report(watch->context, positions)) return PO_OK;
    return PO_FAIL(error, "interrupted");
}

po_status po_refuse_size(const po_search *search, po_error *error, const char *format, ...) {
    po_error reason;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    const char *advice = search->scenario->library->size_advice;
    return PO_REFUSE(error, "%s is too large to %s with these settings: %s%s",
                     search->scenario->game->name, search->verb, reason.message,
                     advice ? advice : "");
}

static po_status furnish(po_brancher *brancher, po_error *error) {
    const po_search *search = &brancher->search;
    const po_scenario *scenario = search->scenario;
    const bool notes = !search->free_seats;
    po_strategy *const *seats = search->seats ? search->seats : scenario->seats;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        if (seats[seat]->samples_games)
            return PO_REFUSE(error, "agent %s samples games of its own, so it has no exact answer",
                             seats[seat]->spec);
    PO_TRY(po_require_snapshots(scenario, "be enumerated", error));
    brancher->keying =
        (po_keying){.detail = search->detail, .folded = search->folded, .notes = notes};
    brancher->past_keying = (po_keying){.detail = PO_WITH_SUMS, .folded = search->folded};
    PO_TRY(po_keying_list_columns(&brancher->keying, scenario, error));
    PO_TRY(po_keying_list_columns(&brancher->past_keying, scenario, error));
    brancher->moves.width = po_move_width(&scenario->schema);
    return po_stage_create(scenario, seats, PO_ISA_SCALAR, &brancher->stage, error);
}

po_status po_brancher_create(const po_search *search, po_brancher **brancher, po_error *error) {
    po_brancher *made = calloc(1, sizeof *made);
    if (!made) return PO_FAIL(error, "out of memory");
    made->search = *search;
    po_status status = furnish(made, error);
    if (status == PO_OK)
        *brancher = made;
    else
        po_brancher_free(made);
    return status;
}

void po_brancher_free(po_brancher *brancher) {
    if (!brancher) return;
    po_stage_free(brancher->stage);
    po_rows_release(&brancher->moves);
    free(brancher->keying.columns.at);
    free(brancher->past_keying.columns.at);
    free(brancher->legal.at);
    free(brancher->origin.at);
    free(brancher->moved.at);
    free(brancher->arrivals.at);
    free(brancher);
}

po_status po_brancher_start(po_brancher *brancher, po_bytes *to, po_error *error) {
    po_stage_start(brancher->stage, 0, 1);
    return po_snapshot_take(brancher->stage, PO_AT_START, to, error);
}

/* One call of po_branch_out. */
typedef struct {
    po_brancher *brancher;
    const po_snapshot *from;
    po_take_branches *take;
    void *context;
    po_error *error;
    uint64_t ways;
} outing;

static po_status hand_over(const outing *out) {
    po_brancher *brancher = out->brancher;
    const int count = brancher->batch_count;
    size_t offset = 0;
    for (po_branch *branch = brancher->batch; branch < brancher->batch + count; branch++) {
        branch->to = po_snapshot_at(&brancher->arrivals, offset);
        offset += branch->to->size;
    }
    brancher->batch_count = 0;
    brancher->arrivals.count = 0;
    return out->take(out->context, out->from, brancher->batch, count, out->error);
}

static po_status arrive(outing *out, po_step step, uint32_t move, double chance) {
    po_brancher *brancher = out->brancher;
    const po_stage *stage = brancher->stage;
    if (step == PO_STOPPED) return PO_FAIL(out->error, "%s", stage->error.message);
    const bool ended = step == PO_DONE || !po_lane_get(stage->kernels, stage->batch.playing, 0);
    const int due = ended ? PO_AT_END : step == PO_LAP ? PO_AT_LAP : po_asked_seat(stage, 0);

    po_branch *branch = &brancher->batch[brancher->batch_count++];
    branch->move = move;
    branch->chance = chance;
    if (!ended)
        PO_TRY(po_position_print(&brancher->keying, stage, 0, due, &branch->print, out->error));
    if (!ended && brancher->with_past) {
        po_print past;
        PO_TRY(po_position_print(&brancher->past_keying, stage, 0, due, &past, out->error));
        branch->past = past.high;
    }
    PO_TRY(po_snapshot_take(stage, due, &brancher->arrivals, out->error));
    if (++brancher->steps % STEPS_PER_REPORT == 0)
        PO_TRY(po_search_report(&brancher->search, brancher->positions, out->error));
    return brancher->batch_count == PO_BRANCH_BATCH ? hand_over(out) : PO_OK;
}

/* `covered` is the part of an odometer's ways that its `runs` so far stand for. That they will go
 * on at this pace is only likely, so it takes a wide margin to refuse early. */
static po_status check_pace(outing *out, uint64_t runs, double covered) {
    if (++out->ways <= MOST_WAYS &&
        (runs % WAYS_PER_LOOK != 0 || (double)runs < 4.0 * MOST_WAYS * covered))
        return PO_OK;
    return po_refuse_size(&out->brancher->search, out->error,
                          "play can go more than %d million ways from one position to the next",
                          MOST_WAYS / 1000000);
}

static po_status check_odometer(const outing *out, po_odometer *odometer) {
    if (odometer->entangled)
        return PO_REFUSE(out->error,
                         "one slot is drawn from in two different ways within a tick, so %s cannot "
                         "be enumerated",
                         out->brancher->search.scenario->game->name);
    if (odometer->unexplored <= MOST_UNEXPLORED) return PO_OK;
    return po_refuse_size(&out->brancher->search, out->error,
                          "it makes too many draws from one position to the next");
}

static void begin_run(po_stage *stage, po_odometer *odometer) {
    po_odometer_begin_run(odometer);
    stage->dice_override = (po_dice_override){po_odometer_choose, odometer};
}

/* Plays on from the stage's position, in which any move that was due has been made. */
static po_status roll_on(outing *out, uint32_t move, double chance) {
    po_brancher *brancher = out->brancher;
    po_odometer *rolling = &brancher->rolling;
    brancher->moved.count = 0;
    PO_TRY(po_snapshot_take(brancher->stage, out->from->due, &brancher->moved, out->error));
    rolling->unexplored = 0;
    double covered = 0;
    for (uint64_t runs = 1;; runs++) {
        begin_run(brancher->stage, rolling);
        po_step step = po_stage_advance(brancher->stage);
        PO_TRY(arrive(out, step, move, chance * rolling->chance));
        PO_TRY(check_odometer(out, rolling));
        PO_TRY(check_pace(out, runs, covered += rolling->extent));
        if (!po_odometer_turn(rolling)) return PO_OK;
        PO_TRY(
            po_snapshot_restore(po_snapshot_at(&brancher->moved, 0), brancher->stage, out->error));
    }
}

static po_status return_to_origin(const outing *out) {
    PO_TRY(po_snapshot_restore(out->from, out->brancher->stage, out->error));
    if (out->from->due >= 0) po_stage_ask(out->brancher->stage);
    return PO_OK;
}

static po_status try_every_move(outing *out) {
    po_brancher *brancher = out->brancher;
    const size_t width = brancher->moves.width;
    PO_TRY(po_moves_list(brancher->stage, MOST_MOVES, &brancher->legal, out->error));
    if (brancher->legal.count > MOST_MOVES * width)
        return po_refuse_size(&brancher->search, out->error,
                              "one decision has more than %d legal moves", MOST_MOVES);
    for (size_t at = 0; at < brancher->legal.count; at += width) {
        uint32_t move;
        PO_TRY(po_rows_add(&brancher->moves, brancher->legal.at + at, &move, out->error));
        if (at > 0) PO_TRY(return_to_origin(out));
        po_move_put(brancher->stage, brancher->stage->ask.move, 0, brancher->legal.at + at);
        PO_TRY(roll_on(out, move, 1));
    }
    return PO_OK;
}

static po_status follow_agent(outing *out) {
    po_stage *stage = out->brancher->stage;
    po_odometer *deciding = &out->brancher->deciding;
    deciding->unexplored = 0;
    double covered = 0;
    for (uint64_t runs = 1;; runs++) {
        begin_run(stage, deciding);
        if (!po_stage_decide(stage)) return PO_FAIL(out->error, "%s", stage->error.message);
        PO_TRY(check_odometer(out, deciding));
        PO_TRY(roll_on(out, PO_UNKNOWN, deciding->chance));
        PO_TRY(check_pace(out, runs, covered += deciding->extent));
        if (!po_odometer_turn(deciding)) return PO_OK;
        PO_TRY(return_to_origin(out));
    }
}

static po_status make_moves(outing *out) {
    const po_search *search = &out->brancher->search;
    const int seat = out->from->due;
    if (seat < 0) return roll_on(out, PO_UNKNOWN, 1);
    return search->free_seats >> seat & 1 ? try_every_move(out) : follow_agent(out);
}

po_status po_branch_out(po_brancher *brancher, const po_snapshot *from, po_take_branches *take,
                        void *context, po_error *error) {
    brancher->origin.count = 0;
    PO_TRY(po_snapshot_copy(from, &brancher->origin, error));
    if (brancher->search.folded)
        po_snapshot_forget_laps((void *)brancher->origin.at, brancher->stage);
    outing out = {brancher, po_snapshot_at(&brancher->origin, 0), take, context, error, 0};
    PO_TRY(return_to_origin(&out));
    PO_TRY(make_moves(&out));
    return hand_over(&out);
}
