foreach(game ${PLAYOUT_GAME_NAMES})
  string(APPEND declarations "extern const po_builds po_${game}, po_${game}_agents;\n")
  string(APPEND entries "{&po_${game}, &po_${game}_agents}, ")
endforeach()
file(CONFIGURE OUTPUT builtins.c @ONLY CONTENT "#include \"catalog/builtins.h\"
@declarations@const po_builtin po_builtins[] = {@entries@{0}};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(playout_catalog STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/builtins.c)
target_link_libraries(playout_catalog PUBLIC playout_agents)
