/* The parts of a live state's key that the interpreter and compiled code share. */
#include "scripting/live.h"

#include "engine/play/stage.h"

/* A larger state would take longer to write than merging is likely to save. */
enum { MOST_BYTES = 1 << 18, FIRST_BUILTIN = PO_LUA_HUGE + 1, KIND_BITS = 2 };

static void free_plan(void *plan) {
    g_array_unref(plan);
}

static po_live_writer *new_writer(void) {
    po_live_writer *writer = g_new0(po_live_writer, 1);
    writer->plans = g_hash_table_new_full(NULL, NULL, NULL, free_plan);
    writer->numbers = g_hash_table_new(NULL, NULL);
    writer->waiting = g_array_new(false, false, sizeof(uint64_t));
    return writer;
}

void po_live_writer_free(po_live_writer *writer) {
    if (!writer) return;
    g_hash_table_unref(writer->plans);
    g_hash_table_unref(writer->numbers);
    g_array_unref(writer->waiting);
    free(writer->earlier.bytes);
    g_free((void *)writer->builtins);
    g_free(writer);
}

static bool put(po_lua_match *match, unsigned tag, uint64_t number) {
    return match->position.size < MOST_BYTES && po_lua_key_tagged(&match->position, tag, number);
}

static void swap_positions(po_lua_match *match) {
    const po_lua_buffer other = match->writer->earlier;
    match->writer->earlier = match->position;
    match->position = other;
}

void po_live_forget(po_lua_match *match) {
    if (!match->writer) match->writer = new_writer();
    g_hash_table_remove_all(match->writer->numbers);
    g_array_set_size(match->writer->waiting, 0);
}

bool po_live_begin(po_lua_match *match, po_live_call call, int arguments) {
    po_live_forget(match);
    swap_positions(match);
    match->position.size = 0;
    return put(match, PO_LUA_TAG_WHOLE, call) && put(match, PO_LUA_TAG_WHOLE, (uint64_t)arguments);
}

/* How the register is held while the call at `pc` runs. */
static po_held held_in(const po_routine *routine, int pc, int reg, int place) {
    const po_function *function = routine->function;
    for (int end = pc + 1; end < function->size; end++) {
        const po_instruction *i = &function->code[end];
        if (i->a != reg) continue;
        if (i->op == OP_FORLOOP && i->b <= pc) return (po_held){PO_HOLDS_COUNT, reg, place};
        if (i->op != OP_TFORCALL || i[1].b > pc) continue;
        const po_loop_kind kind = po_loop_kind_at(routine, end);
        if (kind != PO_OVER_ANYTHING)
            return (po_held){kind == PO_OVER_ITEMS ? PO_HOLDS_ITEMS : PO_HOLDS_PAIRS, reg, place};
    }
    const bool in_cell = po_needs_cell(po_local_at(function, pc, reg));
    return (po_held){in_cell ? PO_HOLDS_CELL : PO_HOLDS_VALUE, reg, place};
}

/* The same registers that traced code puts into its frame. */
static GArray *plan_frame(const po_routine *routine, int pc) {
    const po_instruction *call = &routine->function->code[pc];
    g_autofree po_register_set *live = po_live_registers(routine->function);
    GArray *plan = g_array_new(false, false, sizeof(po_held));
    const int end = call->op == OP_TFORCALL ? call->a + 3 : call->a;
    for (int reg = 0, place = 0; reg < end; reg++) {
        if (!po_has_register(&live[pc + 1], reg)) continue;
        const po_held held = held_in(routine, pc, reg, place++);
        g_array_append_val(plan, held);
        if (held.kind >= PO_HOLDS_COUNT) reg += 2, place += 2;
    }
    return plan;
}

const GArray *po_live_frame(po_lua_match *match, int function, int pc) {
    const po_routine *routine = &match->rules->source->program->routines[function];
    if (routine->function->variadic || /* its `...` is in no register */
        !po_is_call(&routine->function->code[pc]) ||
        !put(match, PO_LUA_TAG_WHOLE, (uint64_t)function) ||
        !put(match, PO_LUA_TAG_WHOLE, (uint64_t)pc))
        return NULL;
    po_instruction *call = &routine->function->code[pc];
    GArray *plan = g_hash_table_lookup(match->writer->plans, call);
    if (!plan) g_hash_table_insert(match->writer->plans, call, plan = plan_frame(routine, pc));
    return plan;
}

bool po_live_object(po_lua_match *match, po_live_kind kind, const void *address, bool *is_new) {
    GHashTable *numbers = match->writer->numbers;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, address));
    *is_new = !number;
    if (*is_new) {
        number = g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, (void *)address, GUINT_TO_POINTER(number));
    }
    return put(match, PO_LUA_TAG_TABLE, (uint64_t)number << KIND_BITS | kind);
}

bool po_live_builtin(po_lua_match *match, int number) {
    return put(match, PO_LUA_TAG_OTHER, FIRST_BUILTIN + (uint64_t)number);
}

/* No loop has the fuel for more, and compiled code counts to a lower limit than Lua. */
bool po_live_passes_left(po_lua_match *match, uint64_t passes) {
    return put(match, PO_LUA_TAG_WHOLE, MIN(passes, PO_LUA_FUEL));
}

bool po_live_end_list(po_lua_match *match) {
    return put(match, PO_LUA_TAG_OTHER, PO_LUA_NIL);
}

bool po_live_end(po_lua_match *match, po_live_call call, bool written) {
    const size_t earlier_size = match->position_size;
    if (!written || !po_lua_key_end_position(match)) {
        swap_positions(match);
        match->position_size = earlier_size;
        return false;
    }
    const po_stage *stage = (const po_stage *)match->batch;
    const bool live = po_lua_is_live(match);
    match->now.position_stop = match->occasions;
    match->position_events = live ? match->events.size : match->replayed;
    const bool rests =
        call != PO_BEFORE_ASK &&
        (live ? stage->dice_override.choose && !stage->playing_lap
              : match->goal.is_resting && match->occasions == match->goal.position_stop);
    match->now.stops += rests;
    match->now.is_resting = rests;
    return rests;
}

/* A rest is a stop only while it lasts, so that a history means the same where nobody rests. */
void po_live_wake(po_lua_match *match) {
    match->now.stops--;
    match->now.is_resting = false;
}
