include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

playout_add_references(fast_references)
target_compile_definitions(fast_references PUBLIC REFERENCE_FAST)
target_compile_options(fast_references PRIVATE $<$<CONFIG:Release>:-O3>)
# Otherwise each count of bits is a call, which the engine's builds do not pay for.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(fast_references PRIVATE -mpopcnt)
endif()

set(scripts serve.py with_numpy.py with_numba.py with_numba_exact.py with_callback.py)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/baselines/)
playout_embed(${CMAKE_CURRENT_BINARY_DIR}/scripts.c bench_ ${scripts})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(playout_bench STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/scripts.c
            baselines/compiled.c baselines/python.c baselines/scalar.c)
target_link_libraries(playout_bench PUBLIC playout_runner fast_references)
set_source_files_properties(baselines/scalar.c PROPERTIES COMPILE_OPTIONS -O3)

foreach(isa avx2 avx512)
  if(isa IN_LIST PLAYOUT_ISAS)
    add_library(ceiling_${isa} OBJECT baselines/ceiling_${isa}.c)
    playout_compile_for(ceiling_${isa} ${isa})
    target_compile_options(ceiling_${isa} PRIVATE -O3)
    target_include_directories(ceiling_${isa} PRIVATE ${PROJECT_SOURCE_DIR})
    target_sources(playout_bench PRIVATE $<TARGET_OBJECTS:ceiling_${isa}>)
    string(TOUPPER ${isa} ISA)
    target_compile_definitions(playout_bench PRIVATE BENCH_CEILING_${ISA})
  endif()
endforeach()

# The program looks for its workloads' files beside itself.
foreach(script pig.lua cover.lua skirmish.lua climb.lua connect4.lua realm.lua)
  configure_file(../examples/${script} ${PROJECT_BINARY_DIR}/examples/${script} COPYONLY)
endforeach()
