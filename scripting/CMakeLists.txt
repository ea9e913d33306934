file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime.c)
set(compile ${CMAKE_CURRENT_SOURCE_DIR}/compile)
playout_embed(${runtime} po_script_ ${compile}/values.h ${compile}/operators.h ${compile}/tables.h
              ${compile}/pairs.h ${compile}/runtime.h ${compile}/objects.h)
add_library(playout_scripting STATIC ${sources} ${runtime})
target_compile_definitions(playout_scripting PRIVATE PO_LANE_BITS=32)
# A vector load of words that were just stored one by one has to wait, and lists here are short.
target_compile_options(playout_scripting PRIVATE -fno-plt -fno-tree-slp-vectorize
                       $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
target_link_libraries(playout_scripting PUBLIC playout_engine PRIVATE PkgConfig::lua ${CMAKE_DL_LIBS})
