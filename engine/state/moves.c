/* Listing, checking and varying moves, all through the game's `legal`. */
#include "engine/play/bans.h"
#include "engine/state/internal.h"

static inline po_legal legal_in(const po_form *form, int lane, const po_field *declared,
                                const po_domain *domain) {
    return po_legal_in_lane(form->stage->kernels, lane, declared, domain);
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

typedef void walker(po_stage *stage, const po_ask *ask, po_form *form);

/* Visits the fields, and then undoes what the visits wrote into the pending move. */
static void try_out_with(const po_state *state, walker *walk, po_form *form) {
    int32_t *pending = g_newa(int32_t, po_state_move_width(state));
    po_move_peek(state, pending);
    walk(state->stage, &state->stage->ask, form);
    po_move_put(state->stage, state->stage->ask.move, state->lane, pending);
}

static void try_out(const po_state *state, po_form *form) {
    try_out_with(state, po_stage_walk, form);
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
    const po_legal legal = legal_in(form, own->lane, declared, domain);
    const int32_t value = own->move ? po_legal_from(legal, own->move[field]) : legal.low;
    po_lane_set(form->stage->kernels, column, own->lane, value);
    if (own->nearest) {
        own->nearest[field] = value;
        return;
    }
    for (int i = 0; i == 0 || (legal.options && i <= legal.high / PO_COLUMN_OPTIONS); i++)
        own->domains = po_fingerprint_append(
            own->domains, (uint64_t)field << 32 | (legal.options ? po_legal_bits(legal, i) : 0));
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

void po_move_make_legal(const po_state *state, int32_t *move) {
    try_out(state, &(follower){{.visit = follow_field}, state->lane, move, move}.form);
}

po_fingerprint po_append_domains(po_fingerprint key, const po_state *state, const int32_t *move) {
    follower own = {{.visit = follow_field}, state->lane, move, .domains = key};
    try_out_with(state, po_stage_walk_rules, &own.form);
    return own.domains;
}

uint64_t po_state_option_observations(const po_state *state, const int32_t *move) {
    follower own = {{.visit = follow_field}, state->lane, move};
    try_out_with(state, po_stage_walk_rules, &own.form);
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
    const po_legal legal = legal_in(form, listing->lane, declared, domain);
    const int visit = listing->visit++;
    int32_t value = visit > listing->raised
                        ? legal.low
                        : po_legal_from(legal, listing->last[field] + (visit == listing->raised));
    if (value < legal.high) listing->next_raised = visit;
    listing->move[field] = value;
    po_lane_set(form->stage->kernels, column, listing->lane, value);
}

static po_status list_moves(const po_state *state, walker *walk, size_t most, po_move_list *moves,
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
        walk(stage, &stage->ask, &listing.form);
        moves->count += width;
    } while (listing.next_raised >= 0 && moves->count <= most * width);
    po_move_put(stage, stage->ask.move, state->lane, pending);
    return PO_OK;
}

po_status po_state_legal_moves(const po_state *state, size_t most, po_move_list *moves,
                               po_error *error) {
    return list_moves(state, po_stage_walk, most, moves, error);
}

po_status po_state_moves_before_bans(const po_state *state, size_t most, po_move_list *moves,
                                     po_error *error) {
    return list_moves(state, po_stage_walk_rules, most, moves, error);
}

typedef struct {
    po_form form;
    int lane;
    const int32_t *move;
    int visits_before;
    po_field_values *next;
    po_status status;
    po_error *error;
} field_finder;

static po_status list_values(po_legal legal, po_move_list *values, po_error *error) {
    const size_t count = (size_t)po_legal_count(legal);
    PO_MAKE_ROOM(*values, count, error);
    for (int32_t value = legal.low; values->count < count; value = po_legal_from(legal, value + 1))
        values->at[values->count++] = value;
    return PO_OK;
}

static void find_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    field_finder *own = (field_finder *)form;
    const po_legal legal = legal_in(form, own->lane, declared, domain);
    const int before = own->visits_before--;
    po_lane_set(form->stage->kernels, column, own->lane,
                before > 0 ? po_legal_from(legal, own->move[field]) : legal.low);
    if (own->status != PO_OK || before < 0) return;
    if (before == 0) {
        *own->next = (po_field_values){field, legal.low, legal.high, own->next->only};
        if (legal.options) own->status = list_values(legal, &own->next->only, own->error);
    } else if (!po_legal_allows(legal, own->move[field])) {
        const po_schema *schema = &form->stage->scenario->schema;
        own->status =
            PO_REFUSE(own->error, "%s=%d is not legal",
                      schema->decisions[form->ask->decision].fields[field].name, own->move[field]);
    }
}

po_status po_state_next_field(const po_state *state, const int32_t *move, int chosen,
                              po_field_values *next, po_error *error) {
    PO_TRY(po_require_seat(state, error));
    next->field = -1;
    next->only.count = 0;
    field_finder finder = {{.visit = find_field}, state->lane, move, chosen, next, PO_OK, error};
    try_out(state, &finder.form);
    return finder.status;
}

typedef struct {
    po_form form;
    int lane;
    int32_t *move;
    uint64_t random;
    int choices, varied; /* counted among the fields with a choice */
} varier;

/* Half of all changes are to a neighbouring value, since wide ranges are usually amounts. */
static int32_t another_value(po_legal legal, int32_t value, uint64_t random) {
    if (legal.options) {
        const int32_t other =
            po_legal_at(legal, (int32_t)(random % (uint64_t)(po_legal_count(legal) - 1)));
        return other < value ? other : po_legal_from(legal, other + 1);
    }
    if (random & 1)
        return value == legal.low || (random & 2 && value < legal.high) ? value + 1 : value - 1;
    int64_t other = legal.low + (int64_t)(random / 2 % (uint64_t)((int64_t)legal.high - legal.low));
    return (int32_t)(other + (other >= value));
}

static void vary_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *column) {
    varier *varying = (varier *)form;
    const po_legal legal = legal_in(form, varying->lane, declared, domain);
    int32_t value = po_legal_from(legal, varying->move[field]);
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
