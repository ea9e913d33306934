#include "library/guest.h"

#include "catalog/sized.h"
#include "engine/c_locale.h"
#include "library/turns.h"

/* A slot holds 16 bits, and a draw takes two. */
enum { SPARE_DRAWS = 3, SLOTS_IN_DRAW = 2, SLOT_BITS = 16 };

typedef struct {
    po_agent agent; /* first, so that `configure` can reach the rest */
    po_batch_agent callers;
} guest;

typedef struct {
    const po_batch_agent *callers;
    const po_scenario *scenario;
} guest_plan;

typedef struct {
    const po_batch_agent *callers;
    void *worker;
} guest_worker;

static int draws_in(const po_schema *schema, int decision) {
    return schema->decisions[decision].field_count + SPARE_DRAWS;
}

static po_status configure(void *plan, po_agent_setup *setup, po_error *error) {
    (void)error;
    const po_strategy *strategy = po_strategy_of(setup);
    const guest *own = (const guest *)strategy->code.by_isa[PO_ISA_SCALAR];
    *(guest_plan *)plan = (guest_plan){&own->callers, strategy->scenario};
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = SLOTS_IN_DRAW * draws_in(setup->schema, decision);
    return PO_OK;
}

static po_status open_worker(const void *shared, void **worker, po_error *error) {
    PO_IN_HOSTS_LOCALE;
    const guest_plan *plan = shared;
    g_autofree char *game = po_scenario_describe(plan->scenario);
    const guest_worker made = {plan->callers, plan->callers->open(plan->callers->context, game)};
    if (!made.worker) return PO_FAIL(error, "agent %s cannot start", plan->callers->name);
    *worker = g_memdup2(&made, sizeof made);
    return PO_OK;
}

static void close_worker(void *worker) {
    PO_IN_HOSTS_LOCALE;
    const guest_worker *own = worker;
    if (own) own->callers->close(own->worker);
    g_free(worker);
}

static int list_lanes(const po_turn *turn, int *lanes) {
    const po_kernels *kernels = turn->stage->kernels;
    const int end = turn->vectors * kernels->vector_lanes;
    int count = 0;
    for (int lane = 0; lane < end; lane++) {
        lanes[count] = lane;
        count += po_lane_get(kernels, turn->who, lane) != 0;
    }
    return count;
}

/* The engine checks the moves, but cannot tell that one was cut to the width of a lane. */
static po_status put_moves(const po_turn *turn, const po_turn_group *group, const int64_t *moves) {
    const po_kernels *kernels = turn->stage->kernels;
    const po_schema *schema = &turn->stage->scenario->schema;
    const po_decision_entry *decision = &schema->decisions[turn->ask->decision];
    const size_t width = po_move_width(schema);
    const int64_t most = kernels->lane_bytes == 2 ? INT16_MAX : INT32_MAX;
    for (int field = 0; field < decision->field_count; field++) {
        void *column = po_column_at(kernels, turn->move, field);
        for (int row = 0; row < group->count; row++) {
            const int64_t value = moves[(size_t)row * width + (size_t)field];
            if (value > most || value < -most)
                return PO_FAIL(turn->error, "%s=%" G_GINT64_FORMAT " is an illegal move",
                               decision->fields[field].name, value);
            po_lane_set(kernels, column, group->lanes[row], (int32_t)value);
        }
    }
    return PO_OK;
}

static po_status decide(const void *plan, const po_turn *turn) {
    PO_IN_HOSTS_LOCALE;
    (void)plan;
    const guest_worker *own = turn->worker;
    int *lanes = g_newa(int, (size_t)(turn->vectors * turn->stage->kernels->vector_lanes));
    const po_turn_group group = {turn->stage, turn->who, lanes, list_lanes(turn, lanes)};
    if (group.count == 0) return PO_OK;
    const po_turns turns = {&turn->stage->scenario->schema, &group, 1, group.count, turn->dice};
    const int64_t *moves = own->callers->decide(own->worker, &turns, group.count,
                                                turn->ask->decision, turn->ask->role);
    return moves ? put_moves(turn, &group, moves) : PO_FAIL(turn->error, "it gave no moves");
}

bool po_turns_random(const po_turns *turns, int draw, uint32_t *bits) {
    const po_turn_group *group = turns->groups;
    if (!turns->dice || draw < 0 || draw >= draws_in(turns->schema, group->stage->ask.decision))
        return false;
    memset(bits, 0, (size_t)group->count * sizeof *bits);
    for (int part = 0; part < SLOTS_IN_DRAW; part++) {
        const void *slot = po_dice_bits(turns->dice, draw * SLOTS_IN_DRAW + part);
        if (!slot) return false;
        for (int row = 0; row < group->count; row++)
            bits[row] = bits[row] << SLOT_BITS |
                        (uint16_t)po_lane_get(group->stage->kernels, slot, group->lanes[row]);
    }
    return true;
}

po_status po_guest_create(const po_batch_agent *callers, po_agent **agent, po_error *error) {
    static const po_agent_traits traits = {.any_width = true};
    guest made = {{.size = sizeof(po_agent),
                   .help = "the caller's own",
                   .plan_size = sizeof(guest_plan),
                   .configure = configure,
                   .decide = decide,
                   .open = open_worker,
                   .close = close_worker,
                   .traits = &traits}};
    PO_TRY(po_copy_sized(&made.callers, sizeof made.callers, callers, "po_batch_agent", error));
    if (!made.callers.name || !made.callers.open || !made.callers.decide || !made.callers.close)
        return PO_REFUSE(error, "a po_batch_agent needs .name, .open, .decide and .close");
    made.agent.name = made.callers.name;
    *agent = g_memdup2(&made, sizeof made);
    return PO_OK;
}
