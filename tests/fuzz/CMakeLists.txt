if(PLAYOUT_CORE_ONLY)
  return()
endif()
playout_add_tests(playout_commands)

# Every build compiles the driver, but only the preset "fuzz" can link it.
add_library(fuzz_driver OBJECT driver/main.c)
target_link_libraries(fuzz_driver PUBLIC fuzz_test_helpers)
if(PLAYOUT_FUZZERS)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_driver)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
