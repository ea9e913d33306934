if(NOT PLAYOUT_CORE_ONLY)
  playout_add_tests(test_support)
  target_compile_definitions(scripting_test_helpers PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
