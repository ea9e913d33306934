/* What a script declares: its parameters, its agents, and the rest of a game's description. */
#ifndef SCRIPTING_RULES_H
#define SCRIPTING_RULES_H

#include "engine/pool.h"
#include "scripting/fields.h"
#include <playout/agent.h>

enum {
    PO_LUA_MOST_MOVES = 10000,
    PO_LUA_MOST_METRICS = 1024,
    PO_LUA_MOST_THINGS = 4096,
    PO_LUA_MOST_ROLES = 64,
    PO_LUA_MOST_AGENTS = 256,
    PO_LUA_SLOTS = 4096, /* draws in one tick */
};

enum { PO_LUA_COLUMN_MOVE, PO_LUA_COLUMN_STANDING };

typedef struct {
    po_metric metric;
    double low, high;
    int remainder; /* a column for what rounding has left out of a counter; 0 if it needs none */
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
    bool redraws; /* the script calls on_redraw somewhere */
    bool seated;  /* the number of seats is settled */
    po_layout layout;
    const char *payoff;
    po_lua_list decisions, observations, metrics, things, roles, agents;
} po_lua_rules;

extern const luaL_Reg po_lua_declarations[];

void po_lua_rules_begin(po_lua_rules *rules, const po_lua_source *source, po_pool *pool);
void po_lua_rules_declare(po_lua_rules *rules, po_schema *schema);

/* The number of the item that an argument names. */
int po_lua_find(lua_State *lua, const po_lua_list *list, int argument);
/* A seat, counted from 0. */
int po_lua_check_seat(lua_State *lua, int value);

/* options.c: the arguments of declarations: a name, and a table of options or just a line of help.
 */

typedef struct {
    lua_State *lua;
    int table;
    po_pool *pool; /* keeps the texts */
} po_options;

/* Turns the argument into a table, and refuses keys that are not `known` (which ends with NULL). */
po_options po_options_at(lua_State *lua, int argument, po_pool *pool, const char *const *known);
#define PO_OPTIONS(lua, argument, pool, ...) \
    po_options_at(lua, argument, pool, (const char *const[]){__VA_ARGS__, NULL})

/* Pushes the option if it is given, and insists on its type. */
bool po_option_push(po_options options, const char *name, int type);
double po_option_number(po_options options, const char *name, double otherwise);
int po_option_int(po_options options, const char *name, int otherwise, int low, int high);
bool po_option_bool(po_options options, const char *name, bool otherwise);
const char *po_option_text(po_options options, const char *name, const char *otherwise);
/* A list of names as "a/b/c", or NULL. */
const char *po_option_names(po_options options, const char *name);

void *po_lua_take(lua_State *lua, po_pool *pool, size_t size);
/* A copy as one line of UTF-8. */
const char *po_lua_keep(lua_State *lua, po_pool *pool, const char *text);
/* Keeps the first argument, which must be a word that commands can spell. */
const char *po_lua_keep_word(lua_State *lua, po_pool *pool);
/* Keeps the items of a list as "a/b/c". */
const char *po_lua_keep_joined(lua_State *lua, po_pool *pool, int list);

/* parameters.c: a script's parameters and tables.
 *
 * A first run of the script finds them, and gives it their defaults. Later runs get the values that
 * the engine has checked. */

enum { PO_LUA_MOST_PARAMETERS = 1024 };

typedef struct po_lua_parameters {
    po_pool *pool;
    po_parameter *list; /* NULL while there are none */
    int count;
    po_values *trial; /* held here, so that an error cannot lose it */
} po_lua_parameters;

int po_lua_parameter(lua_State *lua);
int po_lua_rows(lua_State *lua);

/* Pushes a read-only table of all the values by name. */
void po_lua_push_values(lua_State *lua, const po_values *values);
/* Makes `parameter` and `rows` give these values from now on. */
void po_lua_use_values(lua_State *lua, const po_values *values);

/* agent.c: a strategy in Lua: a file of its own, or an `agent` in a game's script. Either way it
 * runs in a state of its own, so that it cannot reach the game's variables. */

typedef struct {
    po_agent agent; /* first, so that `configure` can reach the rest */
    const po_lua_source *source;
    const po_lua_rules *host; /* the game whose script declares it, if any */
} po_lua_agent;

typedef struct {
    const char *name;
    po_lua_agent *agent;
} po_lua_named_agent;

void po_lua_agent_begin(po_lua_agent *agent, const char *name, const char *help,
                        const po_lua_source *source, const po_lua_rules *host);
/* Runs the agent's top level, to find its parameters. */
void po_lua_agent_discover(lua_State *lua, po_lua_agent *agent, po_pool *pool,
                           const po_values *game);
bool po_is_lua_agent(const po_agent *agent);

/* game.c: opens a sandbox with the functions that a game's script has. */
po_status po_lua_open_game_script(po_sandbox *sandbox, const po_lua_rules *rules, po_error *error);

#endif
