file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(playout ${sources})
target_link_libraries(playout PRIVATE playout_experiments)
set_target_properties(playout PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
