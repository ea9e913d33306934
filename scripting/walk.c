/* Here a table is a place on the coroutine's stack. */
#include "scripting/walk.h"

#include "scripting/library.h"
#include "scripting/seat.h"

static lua_State *stack_of(const po_view_walk *walk) {
    return ((const po_lua_match *)walk->source)->sandbox.thread;
}

static void open_walk(po_view_walk *walk) {
    const po_lua_match *match = walk->source;
    if (match->held_by == PO_LUA_NATIVE) {
        walk->reader = match->rules->source->backend->view_reader;
        walk->reader->open(walk);
        return;
    }
    walk->view = (uintptr_t)match->question.view;
    walk->moves = (uintptr_t)match->question.moves;
    walk->mark = lua_gettop(stack_of(walk));
}

/* 0 for a key that is left out. */
static uint64_t key_word(lua_State *lua, int key) {
    if (lua_isinteger(lua, key)) return po_integer_word(lua_tointeger(lua, key));
    if (lua_type(lua, key) != LUA_TSTRING) return 0;
    size_t size = 0;
    const char *bytes = lua_tolstring(lua, key, &size);
    return po_text_word(bytes, size);
}

/* Takes the value off its key. A table stays on the stack, below the key. */
static bool take_value(lua_State *lua, po_view_item *item) {
    const int type = item->key ? lua_type(lua, -1) : LUA_TNIL;
    if (type == LUA_TTABLE) {
        if (po_lua_push_frozen(lua, -1)) lua_remove(lua, -2);
        lua_insert(lua, -2);
        item->kind = PO_ITEM_TABLE;
        item->table = (uintptr_t)lua_gettop(lua) - 1;
        return true;
    }
    if (type == LUA_TSTRING) {
        size_t size = 0;
        item->kind = PO_ITEM_TEXT;
        item->bytes = lua_tolstring(lua, -1, &size);
        item->size = (uint32_t)size;
        item->word = po_text_word(item->bytes, size);
    } else if (type == LUA_TBOOLEAN) {
        item->kind = PO_ITEM_TRUTH;
        item->number = lua_toboolean(lua, -1);
    } else if (type == LUA_TNUMBER) {
        item->number = lua_tonumber(lua, -1);
    }
    lua_pop(lua, 1);
    return type == LUA_TSTRING || type == LUA_TBOOLEAN || type == LUA_TNUMBER;
}

static int list_table(const po_view_walk *walk, uintptr_t table, po_view_item *items, int most) {
    enum { ROOM = 8 };
    lua_State *lua = stack_of(walk);
    const int top = lua_gettop(lua);
    int count = 0;
    if (!lua_checkstack(lua, ROOM)) return 0;
    for (lua_pushnil(lua); lua_next(lua, (int)table);) {
        po_view_item item = {key_word(lua, -2)};
        if (!take_value(lua, &item)) continue;
        if (count == most || (item.kind == PO_ITEM_TABLE && !lua_checkstack(lua, ROOM))) {
            lua_settop(lua, top);
            return 0;
        }
        items[count++] = item;
    }
    return count;
}

static void close_walk(const po_view_walk *walk) {
    lua_settop(stack_of(walk), walk->mark);
}

const po_view_reader po_lua_view_reader = {open_walk, list_table, close_walk};
