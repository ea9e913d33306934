file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(studies ${CMAKE_CURRENT_BINARY_DIR}/studies.c)
playout_embed_folder(${studies} experiments/study/builtin.h
                     "po_builtin_file po_builtin_files" ${CMAKE_CURRENT_SOURCE_DIR}/studies)
add_library(playout_experiments STATIC ${sources} ${studies})
target_link_libraries(playout_experiments PUBLIC playout_catalog playout_analysis
  PRIVATE PkgConfig::yaml)
target_compile_definitions(playout_experiments PUBLIC PLAYOUT_VERSION="${PROJECT_VERSION}")
