file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(playout_library SHARED ${sources})
add_library(playout::playout ALIAS playout_library)
target_link_libraries(playout_library
  PUBLIC playout_public_headers
  PRIVATE playout_catalog playout_analysis ${CMAKE_DL_LIBS})
target_compile_definitions(playout_library PRIVATE PLAYOUT_VERSION="${PROJECT_VERSION}")

# Only the statistics of playout_analysis are used, so --as-needed leaves HDF5 out.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(playout_library PRIVATE LINKER:--as-needed LINKER:--version-script=${exports})
set_target_properties(playout_library PROPERTIES
  OUTPUT_NAME playout EXPORT_NAME playout VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})

add_subdirectory(commands)
add_dependencies(playout_library playout_library_commands)
