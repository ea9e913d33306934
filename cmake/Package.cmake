# `cpack` in the build folder makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "playout maintainers" CACHE STRING "The package's Maintainer: NAME <EMAIL>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Plays a game many times with pluggable agents, and reports who wins and what a
change to the rules does, as text, HDF5, plots and HTML. It ships five games and
takes more in Lua or C. The package also holds libplayout, its headers and
the Python package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)

# dpkg-shlibdeps finds the libraries; gnuplot is run as a program.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | clang | c-compiler, fonts-droid-fallback, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, make, libc6-dev, hdf5-tools, python3-pandas")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
