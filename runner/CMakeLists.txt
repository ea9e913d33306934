file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(mpi_source ${CMAKE_CURRENT_SOURCE_DIR}/ranks/mpi/module.c)
list(REMOVE_ITEM sources ${mpi_source})
set(studies ${CMAKE_CURRENT_BINARY_DIR}/studies.c)
file(GLOB study_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/*/studies/*)
playout_embed_list(${studies} runner/request/setup.h "po_builtin_file po_builtin_files"
                   ${study_files})
add_library(playout_runner STATIC ${sources} ${studies})
target_link_libraries(playout_runner PUBLIC playout_catalog playout_analysis
  PRIVATE PkgConfig::yaml PkgConfig::zlib ${CMAKE_DL_LIBS})
target_compile_definitions(playout_runner PUBLIC PLAYOUT_VERSION="${PROJECT_VERSION}")

# The program loads this module only under mpirun: from its own folder, or from where it is installed.
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/playout)
set_source_files_properties(ranks/join.c PROPERTIES
  COMPILE_DEFINITIONS PLAYOUT_MODULES_FROM_PROGRAM="${modules}")
if(PLAYOUT_MPI AND mpi_FOUND)
  add_library(playout-mpi MODULE ${mpi_source})
  target_include_directories(playout-mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(playout-mpi PRIVATE playout_headers PkgConfig::mpi)
  set_target_properties(playout-mpi PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS playout-mpi LIBRARY DESTINATION lib/playout)
endif()
