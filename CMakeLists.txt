cmake_minimum_required(VERSION 3.22)
project(playout VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Monte Carlo strategy simulator and analyzer for tabletop games")

option(PLAYOUT_TESTS "Build the tests, if cmocka is installed" ON)
option(PLAYOUT_MPI "Build the module for mpirun, if Open MPI is installed" ON)
option(PLAYOUT_WERROR "Treat warnings as errors" OFF)
option(PLAYOUT_CORE_ONLY "Build only the engine, games and agents, as for a cross-compiled test" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The hot loops are vectorized by hand, so -O3 would add only size and build time.
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -ffp-contract=off
                    -Wno-missing-field-initializers
                    $<$<BOOL:${PLAYOUT_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Games.cmake)
include(cmake/PlayoutPlugin.cmake)
include(cmake/Intrinsics.cmake)
include(cmake/References.cmake)

add_subdirectory(engine)
add_subdirectory(agents)
add_subdirectory(catalog)
if(NOT PLAYOUT_CORE_ONLY)
  add_subdirectory(analysis)
  add_subdirectory(experiments)
  add_subdirectory(bench)
  add_subdirectory(cli)
  add_subdirectory(library)
  add_subdirectory(examples/library)
  add_subdirectory(examples/pig)
  include(cmake/Install.cmake)
endif()
if(PLAYOUT_TESTS AND TARGET cmocka)
  enable_testing()
  add_subdirectory(tests)
endif()
