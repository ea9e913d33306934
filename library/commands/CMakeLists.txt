file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(playout_library_commands MODULE ${sources})
target_link_libraries(playout_library_commands PRIVATE playout_experiments)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(playout_library_commands PRIVATE
                    LINKER:--as-needed LINKER:--version-script=${exports})
set_target_properties(playout_library_commands PROPERTIES OUTPUT_NAME playout-commands
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
install(TARGETS playout_library_commands LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
