/* From names and paths to a scenario. */
#ifndef CATALOG_CATALOG_H
#define CATALOG_CATALOG_H

#include "engine/scenario.h"
#include <playout/isa.h>

po_status po_catalog_build(const po_recipe *recipe, po_scenario **scenario, po_error *error);

/* The built-in games by number; NULL past the last. */
const po_game *po_catalog_game(int number);

/* The agents that a scenario's game knows by name, its own first; NULL past the last. */
const po_agent *po_catalog_agent(const po_scenario *scenario, int number);

/* The length of the key in KEY=VALUE, or of all the text if it has no =. An = straight after a dot
 * belongs to a row's name, as in cards.=A.cost=3. */
size_t po_key_length(const char *text);

/* Takes "SEAT=" off the text, and gives the seat from 0, or -1 if the text does not start so. */
po_status po_take_seat(const char **text, int *seat, po_error *error);

/* SEAT=THING[@PRICE]. The grant's thing is cut out of `text`, and points into it. */
po_status po_grant_parse(char *text, po_grant_request *grant, po_error *error);

/* The files of catalog/templates, in which the word NAME stands for the user's. */
extern const char po_template_game_lua[], po_template_agent_lua[];
extern const char po_template_game_c[], po_template_agent_c[], po_template_plugin_cmake[];

/* The games and agents that are compiled in. The build lists them from the folders that it finds.
 */
typedef struct {
    const po_builds *game, *agents;
} po_builtin;

/* Ends with a zeroed entry. */
extern const po_builtin po_builtins[];

#endif
