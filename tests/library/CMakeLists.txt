if(NOT PLAYOUT_CORE_ONLY)
  playout_add_tests(playout::playout m)
  target_compile_definitions(test_library_api PRIVATE PIG="$<TARGET_FILE:pig>"
                             LEAKY="${CMAKE_CURRENT_SOURCE_DIR}/leaky.lua")
  add_dependencies(test_library_api pig)
endif()
