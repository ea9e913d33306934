if(PLAYOUT_CORE_ONLY OR NOT PLAYOUT_PYTHON)
  return()
endif()
add_executable(compare_compiled compare.c)
target_link_libraries(compare_compiled PRIVATE references)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "compiling_" name ${name})
  add_test(NAME ${name} COMMAND ${PLAYOUT_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ${own_cache}
                       ENVIRONMENT COMPARE_COMPILED=$<TARGET_FILE:compare_compiled>)
endforeach()
