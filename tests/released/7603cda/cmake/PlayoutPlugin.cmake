# playout_add_plugin(NAME SOURCES ... [LANE_BITS 16|32] [TABLES ...] [LIBRARIES ...])
#
# Makes the target NAME, and from it NAME.so: a game or agents, for every instruction set. One of
# the sources holds PO_MODULE. A table cards.csv is compiled in as `const char cards_csv[]`.

include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/PlayoutWide.cmake)

function(playout_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "LANE_BITS" "SOURCES;TABLES;LIBRARIES")
  if(NOT plugin_SOURCES OR plugin_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write playout_add_plugin(${name} SOURCES FILE.c...)")
  endif()
  if(NOT plugin_LANE_BITS)
    set(plugin_LANE_BITS 16)
  endif()
  string(MAKE_C_IDENTIFIER po_plugin_${name}_modules builds)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${builds})

  if(plugin_TABLES)
    list(TRANSFORM plugin_TABLES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
    playout_embed(${generated}_tables.c "" ${plugin_TABLES})
    list(APPEND plugin_SOURCES ${generated}_tables.c)
  endif()

  # Unoptimized vectors are slower than no vectors, and fused multiplies differ between processors.
  add_library(${builds}_options INTERFACE)
  target_compile_options(${builds}_options INTERFACE $<$<CONFIG:>:-O2> -ffp-contract=off)
  set(objects "")
  playout_add_wide(${builds} LANE_BITS ${plugin_LANE_BITS} SOURCES ${plugin_SOURCES} OUTPUT objects
                   LIBRARIES playout::headers ${builds}_options ${plugin_LIBRARIES})

  # The loader looks for the mark in the file, so that it runs no foreign code.
  file(CONFIGURE OUTPUT ${generated}_entry.c @ONLY CONTENT [[
#include <playout/isa.h>
#include <playout/status.h>
#define QUOTED(text) #text
#define SPELLED(number) QUOTED(number)
PO_API const char po_plugin_mark[] =
    "playout plug-in of interface version " SPELLED(PO_INTERFACE_VERSION);
extern const po_builds @builds@;
PO_API const po_builds *const po_plugin_builds = &@builds@;
]])
  add_library(${name} MODULE ${objects} ${generated}_entry.c)
  target_link_libraries(${name} PRIVATE playout::headers -lm ${plugin_LIBRARIES})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so C_VISIBILITY_PRESET hidden)
endfunction()
