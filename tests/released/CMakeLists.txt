if(PLAYOUT_CORE_ONLY OR NOT PLAYOUT_PYTHON)
  return()
endif()
foreach(name answers binaries)
  add_test(NAME released_${name} COMMAND ${PLAYOUT_PYTHON} -B -m pytest -q -p no:cacheprovider
                                         ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(released_${name} PROPERTIES LABELS plain-build ${own_cache}
    ENVIRONMENT "PLAYOUT=$<TARGET_FILE:playout>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tools")
endforeach()
