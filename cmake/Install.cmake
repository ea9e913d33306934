# What `cmake --install` and the package hold. No file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS playout)
install(TARGETS playout_library playout_public_headers EXPORT playout-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pig LIBRARY DESTINATION lib/playout/pig) # a workload of `playout bench`
install(DIRECTORY engine/include/playout TYPE INCLUDE)

# The build folder gets the same files, so that plug-ins can be built without installing.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/playout)
foreach(file playout-config PlayoutPlugin PlayoutWide Embed)
  configure_file(cmake/${file}.cmake ${file}.cmake COPYONLY)
  install(FILES cmake/${file}.cmake DESTINATION ${package_folder})
endforeach()
write_basic_package_version_file(playout-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/playout-config-version.cmake DESTINATION ${package_folder})
export(EXPORT playout-targets NAMESPACE playout:: FILE playout-targets.cmake)
install(EXPORT playout-targets NAMESPACE playout:: DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/playout.pc.in playout.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/playout.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Laid out as in the repository, so that the pages' links hold.
install(DIRECTORY docs examples TYPE DOC REGEX "/examples/[^/]+/build$" EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

include(cmake/Package.cmake)
