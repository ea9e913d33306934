/* Finds tables that need to be made only once, as in `for _, way in ipairs{ {1, 0}, {0, 1} }`.
 *
 * A register's depth is 0 unless it may hold a part of the table in question: then it is 1 for a
 * table of plain values, 2 for a table of those, and so on. */
#include "scripting/compile/program.h"

#include <string.h>

typedef struct {
    uint8_t of[PO_MOST_REGISTERS];
    bool reached;
} depths;

static void hold(depths *depth, int table, int item) {
    depth->of[table] = (uint8_t)MAX(depth->of[table], depth->of[item] + 1);
}

/* The place after the constructor at `first`, as far as it has only constants; or 0. */
static int end_of_constants(const po_function *function, int first, uint8_t *whole_depth) {
    const int table = function->code[first].a;
    depths depth = {0};
    depth.of[table] = 1;
    int end = 0, waiting = 0; /* values that are loaded, and not yet stored */
    for (int pc = first + 1; !po_local_at(function, pc, table); pc++) {
        const po_instruction *i = &function->code[pc];
        const bool loads = i->op == OP_NEWTABLE ||
                           (i->op >= OP_LOADI && i->op <= OP_LOADTRUE && i->op != OP_LFALSESKIP);
        if (i->op == OP_NOTHING) continue;
        if (i->a < table + loads) break;
        if (loads) {
            depth.of[i->a] = i->op == OP_NEWTABLE;
            waiting++;
        } else if (i->op == OP_SETLIST && i->b) {
            for (int item = 1; item <= i->b; item++) hold(&depth, i->a, i->a + item);
            waiting -= i->b;
        } else if ((i->op == OP_SETFIELD || i->op == OP_SETI) && (i->k || i->c > i->a)) {
            if (!i->k) hold(&depth, i->a, i->c);
            waiting -= !i->k;
        } else {
            break;
        }
        if (waiting == 0) end = pc + 1, *whole_depth = depth.of[table];
    }
    return end;
}

/* Which register's table the instruction merely looks at; -1 if none. */
static int looks_at(const po_routine *routine, int pc) {
    const po_instruction *i = &routine->function->code[pc];
    if (i->op == OP_MOVE || i->op == OP_LEN || i->op == OP_TESTSET ||
        (i->op >= OP_GETTABLE && i->op <= OP_GETFIELD && !(i->op == OP_GETTABLE && i->b == i->c)))
        return i->b;
    if (i->op == OP_TEST || i->op == OP_EQK) return i->a;
    const bool loops = i->op == OP_TFORCALL || (i->op == OP_CALL && i->b == 2);
    return loops && po_loop_kind_at(routine, pc) != PO_OVER_ANYTHING ? i->a + 1 : -1;
}

/* False if the instruction could change a part of the table, keep it, or tell it from its twin. */
static bool step(const po_routine *routine, int pc, depths *depth) {
    const po_function *function = routine->function;
    const po_instruction *i = &function->code[pc];
    const po_register_set read = po_registers_read(function, pc);
    const int seen = looks_at(routine, pc);
    for (int reg = 0; reg < function->registers; reg++)
        if (depth->of[reg] && reg != seen && po_has_register(&read, reg)) return false;

    const uint8_t whole = seen < 0 ? 0 : depth->of[seen], before = depth->of[i->a];
    const po_registers written = po_registers_written(function, pc);
    for (int reg = written.first; reg <= written.last; reg++) depth->of[reg] = 0;
    if (i->op == OP_TESTSET) depth->of[i->a] = MAX(whole, before);
    if (!whole) return true;
    if (i->op == OP_MOVE) depth->of[i->a] = whole;
    if (i->op >= OP_GETTABLE && i->op <= OP_GETFIELD) depth->of[i->a] = (uint8_t)(whole - 1);
    if (i->op == OP_CALL) depth->of[i->a + 1] = whole;
    if (i->op == OP_TFORCALL && i->c > 1) depth->of[i->a + 5] = (uint8_t)(whole - 1);
    return !depth->of[i->a] || !po_needs_cell(po_local_at(function, pc, i->a));
}

static bool join_depths(depths *into, const depths *from, int count) {
    bool changed = !into->reached;
    into->reached = true;
    for (int reg = 0; reg < count; reg++) {
        changed |= from->of[reg] > into->of[reg];
        into->of[reg] = MAX(into->of[reg], from->of[reg]);
    }
    return changed;
}

static bool is_only_read(const po_routine *routine, int end, int table, uint8_t depth) {
    const po_function *function = routine->function;
    g_autofree depths *before = g_new0(depths, (size_t)function->size);
    before[end].of[table] = depth;
    before[end].reached = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = 0; pc < function->size; pc++) {
            depths after = before[pc];
            if (!after.reached) continue;
            if (!step(routine, pc, &after)) return false;
            int next[2];
            for (int way = po_successors(function, pc, next); way-- > 0;)
                changed |= join_depths(&before[next[way]], &after, function->registers);
        }
    }
    return true;
}

/* As in `{ x = 1 }` that follows `or`, where the statement's next part can be reached without it.
 */
static bool is_entered_midway(const po_function *function, int first, int end) {
    for (int pc = 0; pc < function->size; pc++) {
        int next[2];
        for (int way = po_successors(function, pc, next); way-- > 0;)
            if ((pc < first || pc >= end) && next[way] > first && next[way] < end) return true;
    }
    return false;
}

void po_find_constant_tables(const po_program *program, const po_routine *routine) {
    const po_function *function = routine->function;
    for (int pc = 0; pc < function->size; pc++) {
        if (function->code[pc].op != OP_NEWTABLE || !po_is_reached(routine, pc)) continue;
        uint8_t depth = 0;
        const int end = end_of_constants(function, pc, &depth);
        if (!end || is_entered_midway(function, pc, end) ||
            !is_only_read(routine, end, function->code[pc].a, depth))
            continue;
        po_site_number(program, routine->sites[pc])->constant_until = end;
        pc = end - 1;
    }
}
