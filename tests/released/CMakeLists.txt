if(PLAYOUT_CORE_ONLY OR NOT PLAYOUT_PYTHON)
  return()
endif()
add_test(NAME released_answers COMMAND ${PLAYOUT_PYTHON} -B -m pytest -q -p no:cacheprovider
                                       ${CMAKE_CURRENT_SOURCE_DIR}/test_answers.py)
set_tests_properties(released_answers PROPERTIES
  ENVIRONMENT "PLAYOUT=$<TARGET_FILE:playout>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tools")
