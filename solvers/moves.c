#include "solvers/moves.h"

#include <string.h>

/* A domain in lane 0. */
typedef struct {
    int32_t low, high;
    uint32_t options; /* 0 if every value in between is legal */
} span;

static span span_of(const po_form *form, const po_field *declared, const po_domain *domain) {
    const po_kernels *kernels = form->stage->kernels;
    span legal = {declared->low, declared->high, 0};
    if (domain->options) {
        legal.options = (uint32_t)po_lane_get(kernels, domain->options, 0) &
                        ((2U << (declared->high & 15)) - 1);
        if (!legal.options) return (span){legal.low, legal.low, 0};
        return (span){__builtin_ctz(legal.options), 31 - __builtin_clz(legal.options),
                      legal.options};
    }
    int32_t low = domain->low ? po_lane_get(kernels, domain->low, 0) : legal.low;
    int32_t high = domain->high ? po_lane_get(kernels, domain->high, 0) : legal.high;
    return (span){low > legal.low ? low : legal.low, high < legal.high ? high : legal.high, 0};
}

/* The least legal value from `wanted` on, or else the greatest. */
static int32_t legal_from(span legal, int32_t wanted) {
    if (wanted <= legal.low) return legal.low;
    if (wanted >= legal.high) return legal.high;
    return legal.options ? wanted + __builtin_ctz(legal.options >> wanted) : wanted;
}

static int fields_due(const po_stage *stage) {
    return stage->scenario->schema.decisions[stage->ask.decision].field_count;
}

void po_move_put(const po_stage *stage, void *columns, int lane, const int32_t *move) {
    for (int field = 0; field < fields_due(stage); field++)
        po_lane_set(stage->kernels, po_column_at(stage->kernels, columns, field), lane,
                    move[field]);
}

typedef struct {
    po_form form;
    int lane;
    int32_t *move;
} reader;

static void read_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    (void)declared, (void)domain;
    const reader *reading = (reader *)form;
    reading->move[field] = po_lane_get(form->stage->kernels, column, reading->lane);
}

void po_move_get(po_stage *stage, int lane, int32_t *move) {
    memset(move, 0, po_move_width(&stage->scenario->schema) * sizeof *move);
    reader reading = {{.visit = read_field}, lane, move};
    po_stage_walk(stage, &stage->ask, &reading.form);
}

/* An odometer: visits before `turning` repeat the last move, that one takes its next value, and
 * later ones start again. */
typedef struct {
    po_form form;
    const int32_t *last;
    int32_t *move;
    int visit, turning, next_turning;
} lister;

static void list_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    lister *listing = (lister *)form;
    const span legal = span_of(form, declared, domain);
    const int visit = listing->visit++;
    int32_t value = visit > listing->turning
                        ? legal.low
                        : legal_from(legal, listing->last[field] + (visit == listing->turning));
    if (value < legal.high) listing->next_turning = visit;
    listing->move[field] = value;
    po_lane_set(form->stage->kernels, column, 0, value);
}

po_status po_moves_list(po_stage *stage, size_t most, po_move_list *moves, po_error *error) {
    const size_t width = po_move_width(&stage->scenario->schema);
    int turning = -1;
    moves->count = 0;
    do {
        PO_MAKE_ROOM(*moves, width, error);
        int32_t *move = memset(moves->at + moves->count, 0, width * sizeof *move);
        lister listing = {
            {.visit = list_field}, moves->count ? move - width : move, move, 0, turning, -1};
        po_stage_walk(stage, &stage->ask, &listing.form);
        turning = listing.next_turning;
        moves->count += width;
    } while (turning >= 0 && moves->count <= most * width);
    return PO_OK;
}

typedef struct {
    po_form form;
    int32_t *move;
    uint64_t luck;
    int choices, varied; /* counted among the fields with a choice */
} varier;

/* Half of all changes are to a neighbouring value, since wide ranges are usually amounts. */
static int32_t another_value(span legal, int32_t value, uint64_t luck) {
    if (legal.options) {
        uint32_t others = legal.options & ~(1U << value);
        for (uint64_t skip = luck % (uint64_t)__builtin_popcount(others); skip > 0; skip--)
            others &= others - 1;
        return __builtin_ctz(others);
    }
    if (luck & 1)
        return value == legal.low || (luck & 2 && value < legal.high) ? value + 1 : value - 1;
    int64_t other = legal.low + (int64_t)(luck / 2 % (uint64_t)((int64_t)legal.high - legal.low));
    return (int32_t)(other + (other >= value));
}

static void vary_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    varier *varying = (varier *)form;
    const span legal = span_of(form, declared, domain);
    int32_t value = legal_from(legal, varying->move[field]);
    if (legal.low < legal.high && varying->choices++ == varying->varied)
        value = another_value(legal, value, varying->luck);
    po_lane_set(form->stage->kernels, column, 0, value);
}

void po_move_vary(po_stage *stage, uint64_t luck, int32_t *move) {
    varier counting = {{.visit = vary_field}, move, 0, 0, -1};
    po_stage_walk(stage, &stage->ask, &counting.form);
    if (counting.choices == 0) return;
    varier varying = {
        {.visit = vary_field}, move, po_mix(luck), 0, (int)(luck % (uint64_t)counting.choices)};
    po_stage_walk(stage, &stage->ask, &varying.form);
    po_move_get(stage, 0, move);
}
