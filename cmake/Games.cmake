# The built-in games: each folder of games, with its agents in the same folder of agents/.
# A game that needs 32-bit lanes says so in its view.h, which its agents include too.
file(GLOB views CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/*/view.h)
foreach(view ${views})
  get_filename_component(folder ${view} DIRECTORY)
  get_filename_component(game ${folder} NAME)
  list(APPEND PLAYOUT_GAME_NAMES ${game})
  file(STRINGS ${view} needs_32 REGEX "_Static_assert\\(PO_LANE_BITS == 32")
  if(needs_32)
    set(PLAYOUT_LANE_BITS_${game} 32)
  else()
    set(PLAYOUT_LANE_BITS_${game} 16)
  endif()
endforeach()
