if(NOT PLAYOUT_CORE_ONLY)
  playout_add_tests(test_support)
  target_compile_definitions(solvers_test_helpers PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
