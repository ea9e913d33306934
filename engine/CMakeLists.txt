add_library(playout_headers INTERFACE)
target_include_directories(playout_headers INTERFACE include ${PROJECT_SOURCE_DIR})

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c)
foreach(bits 16 32)
  playout_add_wide(po_kernels_${bits} LANE_BITS ${bits} SOURCES ${kernel_sources}
                   LIBRARIES playout_headers OUTPUT kernels)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c exact/*.c play/*.c tally/*.c values/*.c)
add_library(playout_engine STATIC ${sources} ${kernels})
target_compile_options(playout_engine PRIVATE ${PLAYOUT_HOT_OPTIONS})
target_link_libraries(playout_engine PUBLIC playout_headers csv m OpenMP::OpenMP_C)

# A game is a folder. Its tables are compiled in, and it sees only the public headers.
add_library(playout_public_headers INTERFACE)
target_include_directories(playout_public_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(playout_public_headers PROPERTIES EXPORT_NAME headers)
add_library(playout::headers ALIAS playout_public_headers)
foreach(game ${PLAYOUT_GAME_NAMES})
  file(GLOB game_sources CONFIGURE_DEPENDS games/${game}/*.c)
  file(GLOB tables CONFIGURE_DEPENDS games/${game}/*.csv)
  if(tables)
    playout_embed(${CMAKE_CURRENT_BINARY_DIR}/${game}_tables.c "" ${tables})
    list(APPEND game_sources ${CMAKE_CURRENT_BINARY_DIR}/${game}_tables.c)
  endif()
  playout_add_wide(po_${game} LANE_BITS ${PLAYOUT_LANE_BITS_${game}} SOURCES ${game_sources}
                   LIBRARIES playout_public_headers OUTPUT games)
endforeach()
add_library(playout_games STATIC ${games})
target_link_libraries(playout_games PUBLIC playout_engine)
