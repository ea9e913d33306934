/* What a game's script declares, apart from its parameters. */
#ifndef SCRIPTING_RULES_H
#define SCRIPTING_RULES_H

#include "engine/pool.h"
#include "scripting/sandbox.h"

enum {
    PO_LUA_MOST_LABELS = 16,
    PO_LUA_MOST_MOVES = 10000,
    PO_LUA_MOST_METRICS = 128,
    PO_LUA_MOST_THINGS = 256,
    PO_LUA_MOST_ROLES = 16,
    PO_LUA_MOST_AGENTS = 32,
    PO_LUA_SLOTS = 4096, /* draws in one tick */
};

enum { PO_LUA_COLUMN_MOVE, PO_LUA_COLUMN_STANDING };

typedef struct {
    po_decision decision;
    const char *labels[PO_LUA_MOST_LABELS];
    int label_count; /* 0 if each asking lists the moves; the move is then a place in that list */
} po_lua_decision;

typedef struct {
    po_metric metric;
    double low, high;
} po_lua_metric;

typedef struct {
    po_observation observation;
    int column;
} po_lua_observation;

typedef struct {
    po_thing thing;
    po_grant grants[PO_MAX_SEATS];
} po_lua_thing;

typedef struct {
    const char *name;
    unsigned seats;
} po_lua_role;

/* Every item begins with its name. */
typedef struct {
    const char *kind;
    int count, most;
    void **items;
} po_lua_list;

typedef struct po_lua_rules {
    const po_lua_source *source;
    const po_values *values; /* NULL while the parameters are being found */
    const po_schema *schema; /* likewise */
    po_pool *pool;
    bool seated; /* the number of seats is settled */
    po_layout layout;
    po_lua_list decisions, observations, metrics, things, roles, agents;
} po_lua_rules;

extern const luaL_Reg po_lua_declarations[];

void po_lua_rules_begin(po_lua_rules *rules, const po_lua_source *source, po_pool *pool);
void po_lua_rules_declare(po_lua_rules *rules, po_schema *schema);

/* The number of the item that an argument names. */
int po_lua_find(lua_State *lua, const po_lua_list *list, int argument);
/* A seat, counted from 0. */
int po_lua_check_seat(lua_State *lua, int value);

#endif
