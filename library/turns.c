#include "library/turns.h"

#include "engine/c_locale.h"
#include "engine/play/legal.h"

#define FOR_GROUPS(group, turns)                         \
    for (const po_turn_group *(group) = (turns)->groups; \
         (group) < (turns)->groups + (turns)->group_count; (group)++)

static void fill(int32_t *values, int count, int32_t value) {
    for (int row = 0; row < count; row++) values[row] = value;
}

static void gather(const po_turn_group *group, const void *column, int32_t *restrict values) {
    const int *lanes = group->lanes, count = group->count;
    if (group->stage->kernels->lane_bytes == 2)
        for (int row = 0; row < count; row++) values[row] = ((const int16_t *)column)[lanes[row]];
    else
        for (int row = 0; row < count; row++) values[row] = ((const int32_t *)column)[lanes[row]];
}

void po_turns_seats(const po_turns *turns, int32_t *values) {
    FOR_GROUPS(group, turns) {
        const po_ask *ask = group->stage ? &group->stage->ask : NULL;
        if (ask && ask->seats)
            gather(group, ask->seats, values);
        else
            fill(values, group->count, ask ? ask->seat : group->mover);
        fill(values + turns->rows, group->count, ask ? ask->decision : -1);
        fill(values + 2 * (size_t)turns->rows, group->count, ask ? ask->role : -1);
        values += group->count;
    }
}

static bool observe_item(const po_turn_group *group, int observation, int item, int32_t *values) {
    const po_stage *stage = group->stage;
    const po_sight sight = stage ? stage->scenario->schema.observations[observation].sight : 0;
    if (!stage || (sight != PO_FACT && !stage->ask.seen[observation])) {
        fill(values, group->count, PO_NOT_SHOWN);
        return false;
    }
    if (sight == PO_FACT)
        fill(values, group->count, stage->ask.facts[observation]);
    else
        gather(group, po_column_at(stage->kernels, stage->ask.seen[observation], item), values);
    for (int row = 0; sight == PO_MASKS && row < group->count; row++)
        values[row] = values[row] != 0;
    return true;
}

bool po_turns_observe(const po_turns *turns, int observation, int32_t *values) {
    PO_IN_C_LOCALE;
    if (observation < 0 || observation >= turns->schema->observation_count) return false;
    bool shown = false;
    for (int item = 0; item < MAX(turns->schema->observations[observation].count, 1); item++)
        FOR_GROUPS(group, turns) {
            shown |= observe_item(group, observation, item, values);
            values += group->count;
        }
    return shown;
}

/* Its pointers are at the group's first row. */
typedef struct {
    po_form form;
    const po_turn_group *group;
    int field, columns;
    size_t width;
    const int64_t *moves;
    int32_t *bounds;
    bool *legal;
} lister;

static void list_row(const lister *own, size_t row, po_legal legal) {
    own->bounds[2 * row] = legal.low;
    own->bounds[2 * row + 1] = legal.high;
    for (int value = 0; value < own->columns; value++)
        own->legal[row * (size_t)own->columns + (size_t)value] = po_legal_allows(legal, value);
}

static void list_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    const lister *own = (lister *)form;
    const po_kernels *kernels = form->stage->kernels;
    memset(column, 0, kernels->column_bytes);
    for (size_t row = 0; row < (size_t)own->group->count; row++) {
        const int lane = own->group->lanes[row];
        const po_legal legal = po_legal_in_lane(kernels, lane, declared, domain);
        const int64_t wanted = own->moves ? own->moves[row * own->width + (size_t)field] : 0;
        po_lane_set(kernels, column, lane,
                    po_legal_from(legal, (int32_t)CLAMP(wanted, legal.low, legal.high)));
        if (field == own->field) list_row(own, row, legal);
    }
}

/* The game's `legal` reads earlier fields from the pending move, which is put back afterwards. */
static void list_group(lister *own) {
    po_stage *stage = own->group->stage;
    po_ask ask = stage->ask;
    ask.who = own->group->who;
    const size_t size = (size_t)stage->scenario->schema.decisions[ask.decision].field_count *
                        stage->kernels->column_bytes;
    g_autofree void *pending = g_memdup2(ask.move, size);
    po_stage_walk(stage, &ask, &own->form);
    if (pending) memcpy(ask.move, pending, size);
}

void po_turns_legal(const po_turns *turns, int field, const int64_t *moves, int32_t *bounds,
                    int columns, bool *legal) {
    PO_IN_C_LOCALE;
    const size_t width = po_move_width(turns->schema);
    lister own = {{.visit = list_field}, NULL, field, columns, width, moves, bounds, legal};
    FOR_GROUPS(group, turns) {
        const size_t rows = (size_t)group->count;
        /* A field that is not in use holds 0. */
        memset(own.bounds, 0, 2 * rows * sizeof *own.bounds);
        if (columns > 0) memset(own.legal, 0, rows * (size_t)columns);
        for (size_t row = 0; columns > 0 && group->stage && row < rows; row++)
            own.legal[row * (size_t)columns] = true;
        own.group = group;
        if (group->stage) list_group(&own);
        own.bounds += 2 * rows;
        if (columns > 0) own.legal += rows * (size_t)columns;
        if (moves) own.moves += rows * width;
    }
}

/* False if no seat is to move there. */
static bool borrow_row(const po_turns *turns, int row, po_state *state) {
    if (row < 0 || row >= turns->rows) return false;
    const po_turn_group *group = &turns->groups[turns->group_count > 1 ? row : 0];
    if (!group->stage) return false;
    const int lane = group->lanes[turns->group_count > 1 ? 0 : row];
    const po_ask *ask = &group->stage->ask;
    const int seat = ask->seats ? po_lane_get(group->stage->kernels, ask->seats, lane) : ask->seat;
    *state = (po_state){seat, lane, group->stage};
    return true;
}

char *po_turns_view(const po_turns *turns, int row) {
    PO_IN_C_LOCALE;
    po_state state;
    if (!borrow_row(turns, row, &state)) return NULL;
    GString *text = g_string_new(NULL);
    return g_string_free(text, po_state_describe_view(&state, text, &(po_error){0}) != PO_OK);
}

char *po_turns_move_name(const po_turns *turns, int row, const int32_t *move) {
    PO_IN_C_LOCALE;
    po_state state;
    if (!borrow_row(turns, row, &state)) return NULL;
    char *listed = po_state_listed_move(&state, move[0]);
    return listed ? listed
                  : po_move_name(&turns->schema->decisions[po_state_decision(&state)],
                                 po_state_role(&state), move);
}
