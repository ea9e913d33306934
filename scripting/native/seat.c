/* A compiled agent in a game in C, with a machine of its own. It answers a batch lane by lane, and
 * a move field by field. */
#include "scripting/native/play.h"

enum { MOST_LISTED = 1 << 16 };

typedef struct rt_seat {
    rt_machine machine; /* first */
    rt_agent *agent;
    void *move; /* the column of the field in hand */
    /* For each lane and field: what a table that answers a whole move has for it. */
    rt_value *orders;
    bool has_order[PO_MAX_LANES], has_orders;
    bool has_failed;
    rt_value decision;      /* the name of the one in hand */
    const rt_value *values; /* of the field in hand, as the script has them; NULL without labels */
    GHashTable *known;      /* such lists, by the address of the field */
} rt_seat;

static const rt_value *values_of(rt_seat *own, const po_lua_seat *seat) {
    const po_field *field = &seat->decision->fields[seat->field].field;
    if (!field->labels) return NULL;
    rt_value *values = g_hash_table_lookup(own->known, field);
    const size_t count = (size_t)field->high + 1,
                 roles = field->labels_by_role ? (size_t)seat->schema->role_count : 1;
    if (!values) {
        values = rt_machine_take(&own->machine, roles * count, sizeof *values);
        for (size_t i = 0; i < roles * count; i++)
            values[i] =
                field->labels[i] ? rt_name(&own->machine, field->labels[i]) : RT_INT(i % count);
        g_hash_table_insert(own->known, (void *)field, values);
    }
    return values + (field->labels_by_role ? (size_t)seat->turn->ask->role * count : 0);
}

RT_INLINE rt_value list_moves(rt_seat *own, const po_lua_seat *seat, po_legal legal) {
    const int64_t most = (int64_t)legal.high - legal.low + 1;
    rt_check(&own->machine, most >= 1 && most <= MOST_LISTED);
    rt_table *list = rt_list_new(&own->machine, (unsigned)most);
    rt_value *item = list->items;
    for (int value = legal.low;; value = po_legal_from(legal, value + 1)) {
        if (!po_is_barred(seat->turn->stage, seat->lane, seat->field, legal, value))
            *++item = own->values ? own->values[value] : RT_INT(value);
        if (value == legal.high) break;
    }
    list->last = RT_INT(item - list->items);
    return rt_table_value(list);
}

RT_INLINE int read_answer(rt_seat *own, po_legal legal, rt_value answer) {
    if (own->values && rt_is_text(answer))
        for (int value = legal.low; value <= legal.high; value++)
            if (own->values[value] == answer && po_legal_allows(legal, value)) return value;
    rt_check(&own->machine, !rt_is_text(answer));
    const rt_integer value = rt_check_integer(&own->machine, answer);
    rt_check(&own->machine, po_legal_allows(legal, value));
    return (int)value;
}

static void keep_order(rt_seat *own, const po_lua_seat *seat, const rt_table *table,
                       rt_value *order) {
    rt_machine *m = &own->machine;
    rt_check(m, !table->rest || table->rest->kind == RT_LENIENT);
    size_t named = 0;
    for (int field = 0; field < seat->decision->field_count; field++) {
        const rt_value value = rt_table_get(table, rt_name(m, seat->decision->fields[field].name));
        order[field] =
            !value || rt_is_text(value)
                ? value
                : RT_INT((int32_t)CLAMP(rt_check_integer(m, value), INT32_MIN, INT32_MAX));
        named += value != RT_NIL;
    }
    rt_check(m, !rt_table_keys(m, table)[named]);
    own->has_order[seat->lane] = own->has_orders = true;
}

static inline rt_value decide(rt_machine *m, rt_agent *agent, rt_value decision, rt_value moves) {
    rt_vm *vm = &m->vm;
    if (agent->arguments == PO_LUA_WITH_NOTES && !agent->notes)
        agent->notes = rt_new_empty_table(vm, &agent->notes_site, vm->line);
    rt_closure *entry = rt_closure_at(agent->script.entry);
    vm->given = agent->arguments;
    const rt_value answer =
        entry->code(vm, entry, decision, rt_table_value(agent->see), moves, agent->notes);
    vm->line = agent->script.line;
    return answer;
}

static int answer_lane(rt_seat *own, po_lua_seat *seat) {
    rt_machine *m = &own->machine;
    rt_agent *agent = own->agent;
    const po_legal legal = po_lua_legal_in_lane(seat);
    rt_value *order = own->orders + (size_t)seat->lane * (size_t)seat->schema->most_fields;
    if (!own->has_order[seat->lane]) {
        /* Only notes outlast a call. Their column tells whether this game has had its own. */
        const bool has_notes = seat->arguments == PO_LUA_WITH_NOTES,
                   goes_on = has_notes && po_lua_in_lane(seat, seat->turn->notes);
        if (has_notes) po_lane_set(seat->kernels, seat->turn->notes, seat->lane, 1);
        if (!goes_on) rt_enter(m, &agent->script, m->vm.heap), agent->notes = RT_NIL;
        m->vm.budget = agent->script.budget;
        agent->copies = NULL;
        rt_agent_look(agent);
        const rt_value moves = seat->arguments > 2 ? list_moves(own, seat, legal) : RT_NIL,
                       answer = decide(m, agent, own->decision, moves);
        if (!rt_is_table(answer)) return read_answer(own, legal, answer);
        keep_order(own, seat, rt_table_at(answer), order);
    }
    return order[seat->field] ? read_answer(own, legal, order[seat->field]) : legal.low;
}

static void answer_field(rt_machine *m, void *data) {
    rt_seat *own = (rt_seat *)m;
    po_lua_seat *seat = data;
    const int lanes = seat->turn->vectors * seat->kernels->vector_lanes;
    own->decision = rt_name(m, seat->decision->decision.name);
    own->values = values_of(own, seat);
    for (seat->lane = 0; seat->lane < lanes; seat->lane++)
        po_lane_set(seat->kernels, own->move, seat->lane,
                    po_lua_in_lane(seat, seat->turn->who) ? answer_lane(own, seat) : 0);
}

static void choose(po_lua_seat *seat, void *move) {
    rt_seat *own = seat->native.seat;
    own->move = move;
    own->has_failed = own->has_failed || !rt_attempt(&own->machine, answer_field, seat);
    if (own->has_failed) memset(move, 0, seat->kernels->column_bytes);
}

void po_native_close_seat(po_lua_seat *seat) {
    if (!seat->native.seat) return;
    rt_machine_close(&seat->native.seat->machine);
    g_hash_table_unref(seat->native.seat->known);
    g_free(g_steal_pointer(&seat->native.seat));
}

/* False until the script is compiled. */
static bool is_ready(po_lua_seat *seat) {
    if (seat->native.seat && !rt_machine_is_worn(&seat->native.seat->machine)) return true;
    po_native_close_seat(seat);
    po_unit *unit = seat->sandbox.source->unit;
    rt_code *const *functions = seat->native.is_refused ? NULL : po_unit_code(unit, PO_GENERAL);
    if (!functions) return false;
    rt_seat *own = seat->native.seat = g_new0(rt_seat, 1);
    rt_machine *m = &own->machine;
    own->known = g_hash_table_new(NULL, NULL);
    if (rt_machine_open(m) && (own->agent = rt_agent_load(m, seat, functions, PO_GENERAL))) {
        static const rt_asking nobody[RT_SEATS];
        for (int bucket = 0; bucket < RT_BUCKETS; bucket++) m->vm.askings[bucket] = nobody;
        m->draw = rt_agent_draw;
        own->orders =
            rt_machine_take(m, PO_MAX_LANES * (size_t)seat->schema->most_fields, sizeof(rt_value));
        return true;
    }
    po_native_close_seat(seat);
    seat->native.is_refused = true;
    po_lua_note_hand_back(seat->sandbox.source, 0, "its top level makes too much");
    return false;
}

bool po_native_decide(po_lua_seat *seat) {
    po_stage *stage = seat->turn->stage;
    const bool has_notes = seat->arguments == PO_LUA_WITH_NOTES;
    /* Whichever of the two makes a game's first decision has its notes, and makes the others. */
    if (!has_notes || !po_lane_get(seat->kernels, seat->turn->notes, 0))
        seat->native.has_notes =
            !stage->batch.narrated && (!has_notes || stage->may_play_again) && is_ready(seat);
    if (!seat->native.has_notes) return false;

    rt_seat *own = seat->native.seat;
    if (own->has_orders) memset(own->has_order, 0, sizeof own->has_order);
    own->has_orders = own->has_failed = false;
    po_lua_seat_walk(seat, choose);
    if (!own->has_failed) return true;
    po_lua_note_hand_back(seat->sandbox.source, own->machine.vm.line, own->machine.cause);
    stage->must_play_again = has_notes;
    if (has_notes) po_stage_fail(stage, 0, "handed back");
    po_lua_seat_forget_draws(seat);
    return has_notes;
}
