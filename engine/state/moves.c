/* Listing, checking and varying moves, all through the game's `legal`. */
#include "engine/state/internal.h"

/* The legal values of one field in one lane. */
typedef struct {
    int32_t low, high;
    uint32_t options; /* 0 if every value in between is legal */
} span;

static inline span span_of(const po_form *form, int lane, const po_field *declared,
                           const po_domain *domain) {
    const po_kernels *kernels = form->stage->kernels;
    span legal = {declared->low, declared->high, 0};
    if (domain->options) {
        legal.options = (uint32_t)po_lane_get(kernels, domain->options, lane) &
                        ((2U << (declared->high & 15)) - 1);
        if (!legal.options) return (span){legal.low, legal.low, 0};
        return (span){__builtin_ctz(legal.options), 31 - __builtin_clz(legal.options),
                      legal.options};
    }
    int32_t low = domain->low ? po_lane_get(kernels, domain->low, lane) : legal.low;
    int32_t high = domain->high ? po_lane_get(kernels, domain->high, lane) : legal.high;
    return (span){low > legal.low ? low : legal.low, high < legal.high ? high : legal.high, 0};
}

uint32_t po_legal_options(const po_form *form, int lane, const po_field *declared,
                          const po_domain *domain) {
    const span legal = span_of(form, lane, declared, domain);
    if (legal.options) return legal.options;
    return legal.low > legal.high ? 0 : (2U << legal.high) - (1U << MAX(legal.low, 0));
}

/* The least legal value from `wanted` on, or else the greatest. */
static int32_t legal_from(span legal, int32_t wanted) {
    if (wanted <= legal.low) return legal.low;
    if (wanted >= legal.high) return legal.high;
    return legal.options ? wanted + __builtin_ctz(legal.options >> wanted) : wanted;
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

void po_move_peek(const po_state *state, int32_t *move) {
    const po_stage *stage = state->stage;
    memset(move, 0, po_move_width(&stage->scenario->schema) * sizeof *move);
    for (int field = 0; field < po_fields_asked(stage); field++)
        move[field] = po_lane_get(
            stage->kernels, po_column_at(stage->kernels, stage->ask.move, field), state->lane);
}

size_t po_state_move_width(const po_state *state) {
    return po_move_width(&state->stage->scenario->schema);
}

/* Visits the fields, and then undoes what the visits wrote into the pending move. */
static void try_out(const po_state *state, po_form *form) {
    int32_t *pending = g_newa(int32_t, po_state_move_width(state));
    po_move_peek(state, pending);
    po_stage_walk(state->stage, &state->stage->ask, form);
    po_move_put(state->stage, state->stage->ask.move, state->lane, pending);
}

/* Follows a given move through the fields, or as near to it as is legal. */
typedef struct {
    po_form form;
    int lane;
    const int32_t *move; /* NULL for the lowest one */
    int32_t *nearest;
    po_fingerprint domains;
    uint64_t option_observations;
} follower;

static uint64_t observations_at(const po_form *form, const void *column) {
    const po_schema *schema = &form->stage->scenario->schema;
    uint64_t found = 0;
    for (int observation = 0; observation < schema->observation_count; observation++) {
        const void *first = form->ask->seen[observation];
        for (int i = 0; first && (i == 0 || i < schema->observations[observation].count); i++)
            if (po_column_at(form->stage->kernels, first, i) == column)
                found |= UINT64_C(1) << observation;
    }
    return found;
}

static void follow_field(po_form *form, int field, const po_field *declared,
                         const po_domain *domain, void *column) {
    follower *own = (follower *)form;
    const span legal = span_of(form, own->lane, declared, domain);
    const int32_t value = own->move ? legal_from(legal, own->move[field]) : legal.low;
    po_lane_set(form->stage->kernels, column, own->lane, value);
    if (own->nearest) {
        own->nearest[field] = value;
        return;
    }
    own->domains = po_fingerprint_append(own->domains, (uint64_t)field << 32 | legal.options);
    own->domains = po_fingerprint_append(own->domains, (uint64_t)(uint32_t)legal.low << 32 |
                                                           (uint32_t)legal.high);
    if (domain->options) own->option_observations |= observations_at(form, domain->options);
}

po_status po_move_check(const po_state *state, const int32_t *move, po_error *error) {
    const po_stage *stage = state->stage;
    const po_decision_entry *decision = &stage->scenario->schema.decisions[stage->ask.decision];
    g_autofree int32_t *nearest = g_new0(int32_t, po_state_move_width(state));
    try_out(state, &(follower){{.visit = follow_field}, state->lane, move, nearest}.form);
    for (int field = 0; field < (int)po_state_move_width(state); field++)
        if (move[field] != nearest[field])
            return PO_REFUSE(error, "%s=%d is not a legal move for seat %d",
                             field < decision->field_count ? decision->fields[field].name
                                                           : "a spare field",
                             move[field], state->turn + 1);
    return PO_OK;
}

po_fingerprint po_append_domains(po_fingerprint key, const po_state *state, const int32_t *move) {
    follower own = {{.visit = follow_field}, state->lane, move, .domains = key};
    try_out(state, &own.form);
    return own.domains;
}

uint64_t po_state_option_observations(const po_state *state, const int32_t *move) {
    follower own = {{.visit = follow_field}, state->lane, move};
    try_out(state, &own.form);
    return own.option_observations;
}

/* Counts through the moves like digits: the fields before the visit `raised` repeat the last move,
 * that one takes its next value, and later ones start again at their lowest. */
typedef struct {
    po_form form;
    int lane;
    const int32_t *last;
    int32_t *move;
    int visit, raised, next_raised;
} lister;

static void list_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    lister *listing = (lister *)form;
    const span legal = span_of(form, listing->lane, declared, domain);
    const int visit = listing->visit++;
    int32_t value = visit > listing->raised
                        ? legal.low
                        : legal_from(legal, listing->last[field] + (visit == listing->raised));
    if (value < legal.high) listing->next_raised = visit;
    listing->move[field] = value;
    po_lane_set(form->stage->kernels, column, listing->lane, value);
}

po_status po_state_legal_moves(const po_state *state, size_t most, po_move_list *moves,
                               po_error *error) {
    moves->count = 0;
    if (state->turn < 0) return PO_OK;
    po_stage *stage = state->stage;
    const size_t width = po_state_move_width(state);
    int32_t *pending = g_newa(int32_t, width);
    po_move_peek(state, pending);
    lister listing = {{.visit = list_field}, state->lane, .next_raised = -1};
    do {
        PO_MAKE_ROOM(*moves, width, error);
        listing.move = memset(moves->at + moves->count, 0, width * sizeof *moves->at);
        listing.last = moves->count ? listing.move - width : listing.move;
        listing.visit = 0;
        listing.raised = listing.next_raised;
        listing.next_raised = -1;
        po_stage_walk(stage, &stage->ask, &listing.form);
        moves->count += width;
    } while (listing.next_raised >= 0 && moves->count <= most * width);
    po_move_put(stage, stage->ask.move, state->lane, pending);
    return PO_OK;
}

typedef struct {
    po_form form;
    int lane;
    int32_t *move;
    uint64_t random;
    int choices, varied; /* counted among the fields with a choice */
} varier;

/* Half of all changes are to a neighbouring value, since wide ranges are usually amounts. */
static int32_t another_value(span legal, int32_t value, uint64_t random) {
    if (legal.options) {
        uint32_t others = legal.options & ~(1U << value);
        for (uint64_t skip = random % (uint64_t)__builtin_popcount(others); skip > 0; skip--)
            others &= others - 1;
        return __builtin_ctz(others);
    }
    if (random & 1)
        return value == legal.low || (random & 2 && value < legal.high) ? value + 1 : value - 1;
    int64_t other = legal.low + (int64_t)(random / 2 % (uint64_t)((int64_t)legal.high - legal.low));
    return (int32_t)(other + (other >= value));
}

static void vary_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    varier *varying = (varier *)form;
    const span legal = span_of(form, varying->lane, declared, domain);
    int32_t value = legal_from(legal, varying->move[field]);
    if (legal.low < legal.high && varying->choices++ == varying->varied)
        value = another_value(legal, value, varying->random);
    po_lane_set(form->stage->kernels, column, varying->lane, value);
}

void po_state_vary_move(const po_state *state, uint64_t random, int32_t *move) {
    po_stage *stage = state->stage;
    int32_t *pending = g_newa(int32_t, po_state_move_width(state));
    po_move_peek(state, pending);
    varier counting = {{.visit = vary_field}, state->lane, move, 0, 0, -1};
    po_stage_walk(stage, &stage->ask, &counting.form);
    if (counting.choices > 0) {
        const int varied = (int)(random % (uint64_t)counting.choices);
        varier varying = {{.visit = vary_field}, state->lane, move, po_mix(random), 0, varied};
        po_stage_walk(stage, &stage->ask, &varying.form);
        po_move_get(stage, state->lane, move);
    }
    po_move_put(stage, stage->ask.move, state->lane, pending);
}
