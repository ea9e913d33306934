# A target for a library that ships no CMake or pkg-config files.
function(playout_find_library target header library)
  find_path(${target}_INCLUDE_DIR ${header} ${ARGN})
  find_library(${target}_LIBRARY ${library} ${ARGN})
  if(${target}_INCLUDE_DIR AND ${target}_LIBRARY)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION ${${target}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
  endif()
endfunction()

playout_find_library(csv csv.h csv REQUIRED)
# Not by pkg-config, which knows only the host's libraries in a cross-build.
playout_find_library(glib glib.h glib-2.0 REQUIRED PATH_SUFFIXES glib-2.0)
get_filename_component(glib_folder ${glib_LIBRARY} DIRECTORY)
target_include_directories(glib INTERFACE ${glib_folder}/glib-2.0/include)
playout_find_library(cmocka cmocka.h cmocka)
find_package(Threads REQUIRED)

if(NOT PLAYOUT_CORE_ONLY)
  find_package(PkgConfig REQUIRED)
  find_package(GSL REQUIRED)
  playout_find_library(glpk glpk.h glpk REQUIRED)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
  pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
  pkg_check_modules(mpi IMPORTED_TARGET ompi-c)
  pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54)
  # Where parallel HDF5 is installed too, it takes over the name "hdf5".
  pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
endif()
