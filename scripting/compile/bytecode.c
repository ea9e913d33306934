/* Reads what lua_dump writes. The bytes come straight from the Lua library, so they are trusted. */
#include "scripting/compile/bytecode.h"

#include <lauxlib.h>
#include <string.h>

_Static_assert(LUA_VERSION_NUM == 504, "other versions of Lua have other instructions");

enum { HEADER_BYTES = 32, LINE_IS_LISTED = -0x80 };

typedef struct {
    po_bytecode *bytecode;
    const char *at;
    const char *copied; /* into the numbered dump */
} dump_reader;

void *po_bytecode_take(const po_bytecode *bytecode, int count, size_t size) {
    void *memory = g_malloc0_n((size_t)count + 1, size);
    g_ptr_array_add(bytecode->memory, memory);
    return memory;
}

static int read_byte(dump_reader *in) {
    return (unsigned char)*in->at++;
}

static void read_bytes(dump_reader *in, void *to, size_t size) {
    memcpy(to, in->at, size);
    in->at += size;
}

/* Seven bits a byte, the highest first. The last byte has its top bit set. */
static int read_count(dump_reader *in) {
    int count = 0, byte = 0;
    do {
        byte = read_byte(in);
        count = count << 7 | (byte & 0x7F);
    } while (byte < 0x80);
    return count;
}

static void write_count(GString *out, int count, int last_mark) {
    if (count > 0x7F) write_count(out, count >> 7, 0);
    g_string_append_c(out, (char)((count & 0x7F) | last_mark));
}

static const char *read_text(dump_reader *in, size_t *size) {
    const int count = read_count(in);
    *size = count ? (size_t)count - 1 : 0;
    in->at += *size;
    return in->at - *size;
}

static po_instruction decode(const uint32_t word, const uint32_t next, int pc) {
    po_instruction i = {word & 0x7F, (int)(word >> 7 & 0xFF), (int)(word >> 16 & 0xFF),
                        (int)(word >> 24), word >> 15 & 1};
    const int wide = (int)(word >> 15), extra = (int)(next >> 7);
    if (i.op == OP_LOADI || i.op == OP_LOADF) i.b = wide - 0xFFFF;
    if (i.op == OP_LOADK || i.op == OP_CLOSURE) i.b = wide;
    if (i.op == OP_LOADKX) i = (po_instruction){OP_LOADK, i.a, extra};
    if (i.op == OP_ADDI || i.op == OP_SHRI || i.op == OP_SHLI) i.c -= 0x7F;
    if (i.op >= OP_EQI && i.op <= OP_GEI) i.b -= 0x7F;
    if ((i.op == OP_NEWTABLE || i.op == OP_SETLIST) && i.k) i.c += extra << 8;
    if (i.op == OP_JMP) i.b = pc + 1 + (int)(word >> 7) - 0xFFFFFF;
    if (i.op == OP_FORLOOP || i.op == OP_TFORLOOP) i.b = pc + 1 - wide;
    if (i.op == OP_FORPREP) i.b = pc + 2 + wide;
    if (i.op == OP_TFORPREP) i.b = pc + 1 + wide;
    if (i.op == OP_RETURN0 || i.op == OP_RETURN1)
        i = (po_instruction){OP_RETURN, i.a, i.op == OP_RETURN0 ? 1 : 2};
    if (i.op == OP_EXTRAARG || i.op == OP_VARARGPREP || i.op == OP_CLOSE) i.op = OP_NOTHING;
    return i;
}

static void read_code(dump_reader *in, po_function *function) {
    function->size = read_count(in);
    g_autofree uint32_t *words = g_new0(uint32_t, (size_t)function->size + 1);
    read_bytes(in, words, (size_t)function->size * sizeof *words);
    function->code = po_bytecode_take(in->bytecode, function->size, sizeof *function->code);
    for (int pc = 0; pc < function->size; pc++)
        function->code[pc] = decode(words[pc], words[pc + 1], pc);
}

static po_constant read_constant(dump_reader *in) {
    const int tag = read_byte(in), variant = tag >> 4;
    po_constant constant = {PO_K_NIL};
    if ((tag & 15) == LUA_TBOOLEAN) constant.kind = variant ? PO_K_TRUE : PO_K_FALSE;
    if ((tag & 15) == LUA_TNUMBER) {
        constant.kind = variant ? PO_K_REAL : PO_K_WHOLE;
        read_bytes(in, variant ? (void *)&constant.real : &constant.whole, sizeof constant.whole);
    }
    if ((tag & 15) == LUA_TSTRING) {
        constant.kind = PO_K_TEXT;
        constant.text = read_text(in, &constant.size);
    }
    return constant;
}

/* Each instruction has the step from the line before, or else its line is in a list after those. */
static void read_lines(dump_reader *in, po_function *function) {
    read_count(in);
    const signed char *steps = (const signed char *)in->at;
    in->at += function->size;
    read_count(in);
    for (int pc = 0, line = function->line; pc < function->size; pc++) {
        if (steps[pc] == LINE_IS_LISTED) read_count(in);
        line = steps[pc] == LINE_IS_LISTED ? read_count(in) : line + steps[pc];
        function->code[pc].line = line;
    }
}

/* Variables take registers in the order of their declaration. */
static void read_locals(dump_reader *in, po_function *function) {
    function->local_count = read_count(in);
    function->locals = po_bytecode_take(in->bytecode, function->local_count, sizeof(po_local));
    for (int i = 0; i < function->local_count; i++) {
        po_local *local = &function->locals[i];
        size_t size = 0;
        const char *name = read_text(in, &size);
        local->name = memcpy(po_bytecode_take(in->bytecode, (int)size, 1), name, size);
        local->from = read_count(in);
        local->to = read_count(in);
        for (int earlier = 0; earlier < i; earlier++)
            local->reg += function->locals[earlier].to > local->from;
    }
}

static void replace_last_line(dump_reader *in, int number) {
    g_string_append_len(in->bytecode->numbered, in->copied, in->at - in->copied);
    write_count(in->bytecode->numbered, number, 0x80);
    read_count(in);
    in->copied = in->at;
}

static po_function *read_function(dump_reader *in) {
    const po_bytecode *bytecode = in->bytecode;
    po_function *f = po_bytecode_take(bytecode, 0, sizeof *f);
    f->number = (int)bytecode->functions->len;
    g_ptr_array_add(bytecode->functions, f);
    size_t unused = 0;
    read_text(in, &unused);
    f->line = read_count(in);
    replace_last_line(in, f->number);
    f->parameters = read_byte(in);
    f->variadic = read_byte(in);
    f->registers = read_byte(in);
    read_code(in, f);

    f->constant_count = read_count(in);
    f->constants = po_bytecode_take(bytecode, f->constant_count, sizeof *f->constants);
    for (int i = 0; i < f->constant_count; i++) f->constants[i] = read_constant(in);
    f->upvalue_count = read_count(in);
    f->upvalues = po_bytecode_take(bytecode, f->upvalue_count, sizeof *f->upvalues);
    for (int i = 0; i < f->upvalue_count; i++, in->at++) {
        f->upvalues[i].in_parent = read_byte(in);
        f->upvalues[i].index = read_byte(in);
    }
    f->child_count = read_count(in);
    f->children = (po_function **)po_bytecode_take(bytecode, f->child_count, sizeof(void *));
    for (int i = 0; i < f->child_count; i++) f->children[i] = read_function(in);

    read_lines(in, f);
    read_locals(in, f);
    for (int names = read_count(in); names > 0; names--) read_text(in, &unused);
    return f;
}

static int append_piece(lua_State *lua, const void *bytes, size_t size, void *dump) {
    (void)lua;
    g_string_append_len(dump, bytes, (gssize)size);
    return 0;
}

po_bytecode *po_bytecode_of(const char *text, const char *chunk_name) {
    lua_State *lua = luaL_newstate();
    if (!lua) return NULL;
    GString *dump = g_string_new(NULL);
    const bool compiles = luaL_loadbufferx(lua, text, strlen(text), chunk_name, "t") == LUA_OK;
    if (compiles) lua_dump(lua, append_piece, dump, false);
    lua_close(lua);
    const size_t size = dump->len;
    g_autofree char *bytes = g_string_free(dump, false);
    if (!compiles) return NULL;

    po_bytecode *bytecode = g_new(po_bytecode, 1);
    *bytecode = (po_bytecode){g_ptr_array_new(), g_string_sized_new(size),
                              g_ptr_array_new_with_free_func(g_free)};
    dump_reader in = {bytecode, bytes + HEADER_BYTES, bytes};
    g_ptr_array_add(bytecode->memory, g_steal_pointer(&bytes));
    read_function(&in);
    g_string_append_len(bytecode->numbered, in.copied, in.at - in.copied);
    po_find_variables(bytecode);
    return bytecode;
}

void po_bytecode_free(po_bytecode *bytecode) {
    if (!bytecode) return;
    g_ptr_array_unref(bytecode->functions);
    g_string_free(bytecode->numbered, true);
    g_ptr_array_unref(bytecode->memory);
    g_free(bytecode);
}
