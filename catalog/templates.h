/* The files of catalog/templates, in which the word NAME stands for the user's. */
#ifndef CATALOG_TEMPLATES_H
#define CATALOG_TEMPLATES_H

extern const char po_template_game_lua[], po_template_agent_lua[];
extern const char po_template_game_c[], po_template_agent_c[], po_template_plugin_cmake[];

#endif
