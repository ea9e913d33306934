/* Where each instruction leads, what it writes, and which variables that touches. */
#include "scripting/compile/bytecode.h"

#include <string.h>

int po_successors(const po_function *function, int pc, int next[2]) {
    const po_instruction *i = &function->code[pc];
    next[0] = pc + 1;
    if (i->op == OP_RETURN || i->op == OP_TAILCALL) return 0;
    if (i->op == OP_JMP || i->op == OP_TFORPREP) next[0] = i->b;
    if (i->op == OP_LFALSESKIP) next[0] = pc + 2;
    if (i->op >= OP_EQ && i->op <= OP_TESTSET)
        next[1] = pc + 2;
    else if (i->op == OP_FORLOOP || i->op == OP_FORPREP || i->op == OP_TFORLOOP)
        next[1] = i->b;
    else
        return 1;
    return 2;
}

po_registers po_registers_written(const po_function *function, int pc) {
    const po_instruction *i = &function->code[pc];
    const int top = function->registers - 1;
    switch (i->op) {
    case OP_LOADNIL:
        return (po_registers){i->a, i->a + i->b};
    case OP_SELF:
        return (po_registers){i->a, i->a + 1};
    case OP_CALL:
        return (po_registers){i->a, top};
    case OP_VARARG:
        return (po_registers){i->a, i->c ? i->a + i->c - 2 : top};
    case OP_FORPREP:
    case OP_FORLOOP:
        return (po_registers){i->a, i->a + 3};
    case OP_TFORCALL:
        return (po_registers){i->a + 4, top};
    case OP_TFORLOOP:
        return (po_registers){i->a + 2, i->a + 2};
    case OP_TESTSET:
    case OP_CLOSURE:
        return (po_registers){i->a, i->a};
    default:
        break;
    }
    const bool stores = i->op == OP_SETUPVAL || (i->op >= OP_SETTABUP && i->op <= OP_SETFIELD),
               only_informs = i->op >= OP_MMBIN && i->op <= OP_MMBINK;
    return (po_registers){i->a, i->op <= OP_CONCAT && !stores && !only_informs ? i->a : -1};
}

const po_instruction *po_last_write(const po_function *function, int pc, int reg) {
    while (pc-- > 0) {
        const po_registers written = po_registers_written(function, pc);
        if (written.first <= reg && reg <= written.last) return &function->code[pc];
    }
    return NULL;
}

static void add_registers(po_register_set *set, int first, int last) {
    for (int reg = first; reg <= last; reg++) set->words[reg / 64] |= UINT64_C(1) << (reg % 64);
}

/* A list of values ends at `last`, or if it is open, with those of the instruction before. */
static void add_list(po_register_set *set, const po_instruction *i, int last) {
    add_registers(set, i->a, i->b ? last : i[-1].a);
}

static void add_captured(po_register_set *set, const po_function *function, int pc) {
    const po_function *child = function->children[function->code[pc].b];
    for (const po_upvalue *up = child->upvalues; up < child->upvalues + child->upvalue_count; up++)
        if (up->in_parent && up->local->from <= pc) add_registers(set, up->index, up->index);
}

static bool is_among(po_opcode op, po_opcode first, po_opcode last) {
    return op >= first && op <= last;
}

po_register_set po_registers_read(const po_function *function, int pc) {
    const po_instruction *i = &function->code[pc];
    const po_opcode op = i->op;
    po_register_set set = {0};
    if (op == OP_SETUPVAL || is_among(op, OP_SETTABLE, OP_SETFIELD) || op == OP_TBC ||
        is_among(op, OP_EQ, OP_TEST))
        add_registers(&set, i->a, i->a);
    if (op == OP_MOVE || is_among(op, OP_GETTABLE, OP_GETFIELD) || op == OP_SETTABLE ||
        is_among(op, OP_SELF, OP_SHR) || is_among(op, OP_UNM, OP_LEN) ||
        is_among(op, OP_EQ, OP_LE) || op == OP_TESTSET)
        add_registers(&set, i->b, i->b);
    if (op == OP_GETTABLE || is_among(op, OP_ADD, OP_SHR) ||
        (!i->k && (op == OP_SELF || is_among(op, OP_SETTABUP, OP_SETFIELD))))
        add_registers(&set, i->c, i->c);
    if (op == OP_CONCAT || op == OP_CALL || op == OP_TAILCALL) add_list(&set, i, i->a + i->b - 1);
    if (op == OP_RETURN) add_list(&set, i, i->a + i->b - 2);
    if (op == OP_SETLIST) add_list(&set, i, i->a + i->b);
    if (op == OP_FORLOOP || op == OP_FORPREP || op == OP_TFORCALL)
        add_registers(&set, i->a, i->a + 2);
    if (op == OP_TFORPREP) add_registers(&set, i->a + 3, i->a + 3);
    if (op == OP_TFORLOOP) add_registers(&set, i->a + 4, i->a + 4);
    if (op == OP_CLOSURE) add_captured(&set, function, pc);
    return set;
}

static po_register_set live_before(const po_function *function, int pc,
                                   const po_register_set *live) {
    po_register_set set = po_registers_read(function, pc), written = {0};
    const po_registers range = po_registers_written(function, pc);
    /* To assign to a cell is to use it. */
    const bool in_cell = po_needs_cell(po_local_at(function, pc, range.first));
    add_registers(in_cell ? &set : &written, range.first, range.last);
    int next[2];
    for (int way = po_successors(function, pc, next); way-- > 0;) {
        const bool writes = function->code[pc].op != OP_TESTSET || way == 0;
        for (unsigned i = 0; i < G_N_ELEMENTS(set.words); i++)
            set.words[i] |= live[next[way]].words[i] & ~(writes ? written.words[i] : 0);
    }
    return set;
}

po_register_set *po_live_registers(const po_function *function) {
    po_register_set *live = g_new0(po_register_set, (size_t)function->size + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = function->size; pc-- > 0;) {
            const po_register_set set = live_before(function, pc, live);
            changed |= memcmp(&set, &live[pc], sizeof set) != 0;
            live[pc] = set;
        }
    }
    return live;
}

po_local *po_local_at(const po_function *function, int pc, int reg) {
    for (po_local *local = function->locals;
         local < function->locals + function->local_count && local->from <= pc; local++)
        if (local->reg == reg && pc < local->to) return local;
    return NULL;
}

static void capture(const po_function *parent, int pc) {
    const po_function *child = parent->children[parent->code[pc].b];
    for (int i = 0; i < child->upvalue_count; i++) {
        po_upvalue *upvalue = &child->upvalues[i];
        if (!upvalue->in_parent) {
            upvalue->local = parent->upvalues[upvalue->index].local;
            continue;
        }
        /* The name of a `local function` is declared only after the function is made. */
        upvalue->local = po_local_at(parent, pc, upvalue->index);
        for (po_local *local = parent->locals; !upvalue->local; local++)
            if (local->from == pc + 1) upvalue->local = local;
        upvalue->local->captured = true;
    }
}

void po_find_variables(const po_bytecode *bytecode) {
    for (unsigned number = 0; number < bytecode->functions->len; number++) {
        const po_function *function = bytecode->functions->pdata[number];
        for (int pc = 0; pc < function->size; pc++) {
            const po_instruction *i = &function->code[pc];
            if (i->op == OP_CLOSURE) capture(function, pc);
            po_local *changed = i->op == OP_SETUPVAL ? function->upvalues[i->b].local : NULL;
            if (changed) changed->assigned = true;
            const po_registers written = po_registers_written(function, pc);
            for (int reg = written.first; reg <= written.last; reg++) {
                changed = po_local_at(function, pc, reg);
                if (!changed) break; /* the registers above it are temporary too */
                changed->assigned = true;
            }
        }
    }
}
