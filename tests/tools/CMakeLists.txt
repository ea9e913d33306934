if(PLAYOUT_PYTHON AND NOT PLAYOUT_CORE_ONLY)
  add_test(NAME tools
           COMMAND ${PLAYOUT_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tools PROPERTIES LABELS plain-build
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools:${PROJECT_SOURCE_DIR}/tools/lint)
endif()
