find_program(PLAYOUT_VALGRIND valgrind)
find_path(PLAYOUT_VALGRIND_HEADERS valgrind/callgrind.h)
if(NOT (PLAYOUT_VALGRIND AND PLAYOUT_VALGRIND_HEADERS AND PLAYOUT_PYTHON
        AND "avx2" IN_LIST PLAYOUT_ISAS))
  return()
endif()

# It stands beside the program, to find the same examples.
add_executable(play_workloads play_workloads.c)
target_link_libraries(play_workloads PRIVATE playout_bench playout_experiments)
set_target_properties(play_workloads PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(play_workloads pig)

string(REGEX MATCH "^[0-9]+" major ${CMAKE_C_COMPILER_VERSION})
set(count ${PLAYOUT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/count.py $<TARGET_FILE:play_workloads>
          "${CMAKE_C_COMPILER_ID} ${major}, $<CONFIG>" ${CMAKE_C_COMPILER})
add_test(NAME instructions COMMAND ${count})
set_tests_properties(instructions PROPERTIES LABELS plain-build SKIP_RETURN_CODE 77)
add_custom_target(record-instructions COMMAND ${count} --record DEPENDS play_workloads VERBATIM)
