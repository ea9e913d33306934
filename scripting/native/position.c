/* The keys of positions, byte for byte as the interpreter writes them: a search may meet both. */
#include "scripting/native/play.h"

#include "scripting/library.h"

static void write_tagged(rt_game *g, unsigned tag, uint64_t number) {
    rt_check(&g->machine, po_lua_key_tagged(&g->match->position, tag, number));
}

static void write_any(rt_game *g, rt_value value, int depth);

/* Most values are small numbers and short names, whose bytes are stored at once. */
RT_INLINE void write_value(rt_game *g, rt_value value, int depth) {
    po_lua_buffer *key = &g->match->position;
    const bool is_small = value & 1 && value < RT_INT(2048),
               is_short = rt_is_text(value) && value & 0xFF00;
    if (!(is_small || is_short) || key->size + sizeof value > key->capacity) {
        write_any(g, value, depth);
        return;
    }
    uint64_t word = (uint64_t)(2 * rt_int(value)) << PO_LUA_TAG_BITS | PO_LUA_TAG_WHOLE;
    size_t size = 1;
    if (is_short) {
        size = sizeof value - (size_t)__builtin_clzll(value) / 8;
        word = value - RT_TEXT + ((size - 1) << PO_LUA_TAG_BITS | PO_LUA_TAG_TEXT);
    } else if (word > 0x7F) {
        size = 2;
        word = (word & 0x7F) | 0x80 | word >> 7 << 8;
    }
    memcpy(key->bytes + key->size, &word, sizeof word);
    key->size += size;
}

static void write_table(rt_game *g, const rt_table *table, int depth) {
    rt_machine *m = &g->machine;
    rt_check(m, depth < PO_LUA_MOST_DEPTH);
    char *const top = m->vm.top;
    const rt_value *keys = rt_table_sorted_keys(m, table);
    uint64_t count = 0;
    while (keys[count]) count++;
    write_tagged(g, PO_LUA_TAG_TABLE, count);
    for (; *keys; keys++) {
        write_value(g, *keys, depth);
        write_value(g, rt_table_get(table, *keys), depth + 1);
    }
    m->vm.top = top;
}

static void write_any(rt_game *g, rt_value value, int depth) {
    rt_machine *m = &g->machine;
    po_lua_buffer *key = &g->match->position;
    rt_number number;
    if (rt_read_number(value, &number)) {
        rt_check(m, number.whole ? po_lua_key_integer(key, number.integer)
                                 : po_lua_key_real(key, number.real));
    } else if (rt_is_text(value)) {
        rt_text_view text;
        rt_view_text(m, value, &text);
        rt_charge(m, text.size / 16);
        write_tagged(g, PO_LUA_TAG_TEXT, text.size);
        rt_check(m, po_lua_append(key, text.bytes, text.size));
    } else if (rt_is_table(value)) {
        write_table(g, rt_table_at(value), depth);
    } else {
        rt_check(m, !rt_is_function(value));
        write_tagged(g, PO_LUA_TAG_OTHER,
                     !value             ? PO_LUA_NIL
                     : value == RT_TRUE ? PO_LUA_TRUE
                                        : PO_LUA_FALSE);
    }
}

void rt_write_value(rt_game *g, rt_value value) {
    write_value(g, value, 0);
}

static __attribute__((noinline)) void write_position(rt_game *g) {
    const rt_vm *vm = &g->machine.vm;
    g->match->position.size = 0;
    for (const rt_frame *frame = vm->frame; frame; frame = frame->caller) {
        const po_routine *routine = &g->script.source->program->routines[frame->closure->number];
        write_tagged(g, PO_LUA_TAG_WHOLE, (uint64_t)routine->function->code[frame->pc].line);
    }
    write_tagged(g, PO_LUA_TAG_TABLE, (uint64_t)vm->given);
    for (int i = 0; i < vm->given; i++) write_value(g, vm->arguments[i], 0);
    if (g->match->sandbox.has_objects) rt_write_classes(g);
    rt_check(&g->machine, po_lua_key_end_position(g->match));
}

void rt_write_question(rt_game *g) {
    rt_check(&g->machine, po_lua_key_begin_question(g->match));
    write_value(g, g->machine.vm.view, 0);
    write_value(g, g->moves, 0);
}

static __attribute__((noinline)) rt_value name_position(rt_game *g) {
    const bool live = po_lua_is_live(g->match);
    const po_lua_position_call call = po_lua_count_position(g->match);
    if (call.is_written) write_position(g);
    if (!call.pauses) return RT_NIL;
    if (!live) {
        rt_reach_goal(g, PO_LUA_RESTING);
    } else if (!g->stage->playing_lap) {
        g->match->pause = PO_LUA_RESTING;
        rt_stop(g);
    }
    return RT_NIL;
}

rt_value rt_builtin_position(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    po_lua_match *match = g->match;
    if (g->is_quick) return RT_NIL;
    /* Only a replay's last position counts for more than a stop. */
    if (match->now.stops + 1 >= match->goal.position_stop || po_lua_merges_itself(match))
        return name_position(g);
    match->now.stops++;
    return RT_NIL;
}
