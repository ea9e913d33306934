/* The arguments of rows(name, sheet, options). */
#ifndef SCRIPTING_DECKS_H
#define SCRIPTING_DECKS_H

#include "scripting/rules.h"

/* Completes a table that has its name. */
void po_lua_declare_deck(lua_State *lua, po_pool *pool, po_parameter *table);

#endif
