/* The arguments of declarations: a name, and a table of options or just a line of help. */
#ifndef SCRIPTING_OPTIONS_H
#define SCRIPTING_OPTIONS_H

#include "engine/pool.h"
#include "scripting/sandbox.h"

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

#endif
