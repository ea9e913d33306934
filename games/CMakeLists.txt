# A game is a folder. Its tables are compiled in, and it sees only the public headers.
foreach(game ${PLAYOUT_GAME_NAMES})
  file(GLOB game_sources CONFIGURE_DEPENDS ${game}/*.c)
  file(GLOB tables CONFIGURE_DEPENDS ${game}/*.csv)
  if(tables)
    playout_embed(${CMAKE_CURRENT_BINARY_DIR}/${game}_tables.c "" ${tables})
    list(APPEND game_sources ${CMAKE_CURRENT_BINARY_DIR}/${game}_tables.c)
  endif()
  playout_add_wide(po_${game} LANE_BITS ${PLAYOUT_LANE_BITS_${game}} SOURCES ${game_sources}
                   LIBRARIES playout_public_headers OUTPUT games)
endforeach()
add_library(playout_games STATIC ${games})
target_link_libraries(playout_games PUBLIC playout_engine)
