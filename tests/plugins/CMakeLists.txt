# Plug-ins for tests/cli/test_plugins.py.
if(PLAYOUT_CORE_ONLY)
  return()
endif()
playout_add_plugin(template_agent SOURCES ${PROJECT_SOURCE_DIR}/catalog/templates/agent.c)
playout_add_plugin(many_moves SOURCES many_moves.c)

set(PLAYOUT_ISAS "") # one lane is quick to build
playout_add_plugin(template_game SOURCES ${PROJECT_SOURCE_DIR}/catalog/templates/game.c)
playout_add_plugin(faulty SOURCES faulty.c TABLES coins.csv)
playout_add_plugin(pig_players SOURCES pig_players.c)
playout_add_plugin(pig_players_32 SOURCES pig_players.c LANE_BITS 32)
