foreach(game ${PLAYOUT_GAME_NAMES})
  string(APPEND declarations "extern const po_builds po_${game}, po_${game}_agents;\n")
  string(APPEND entries "{&po_${game}, &po_${game}_agents}, ")
endforeach()
file(CONFIGURE OUTPUT builtins.c @ONLY CONTENT "#include \"catalog/catalog.h\"
@declarations@const po_builtin po_builtins[] = {@entries@{0}};\n")

add_library(playout_catalog STATIC catalog.c seating.c sized.c
            ${CMAKE_CURRENT_BINARY_DIR}/builtins.c)
target_link_libraries(playout_catalog PUBLIC playout_agents)

if(PLAYOUT_CORE_ONLY)
  target_sources(playout_catalog PRIVATE core_only.c)
else()
  file(GLOB templates CONFIGURE_DEPENDS templates/*)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/templates.c)
  playout_embed(${embedded} po_template_ ${templates})
  target_sources(playout_catalog PRIVATE plugin.c ${embedded})
  target_link_libraries(playout_catalog PRIVATE playout_scripting ${CMAKE_DL_LIBS})
  # Plug-ins call the PO_API functions of whatever loads them.
  target_link_options(playout_catalog INTERFACE LINKER:--export-dynamic)
endif()
