# The package loads the libplayout that lies in its own folder. Here and in an installed copy that is
# a link; setup.py puts the library itself into a wheel.
file(GLOB modules CONFIGURE_DEPENDS playout/*.py playout/py.typed)
set(package ${CMAKE_CURRENT_BINARY_DIR}/playout)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libplayout.so.0 ${package}/libplayout.so.0 SYMBOLIC)

set(PLAYOUT_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING
    "Where the Python package is installed, below the prefix")
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/${PLAYOUT_PYTHON_FOLDER}/playout
     ${CMAKE_INSTALL_FULL_LIBDIR}/libplayout.so.0)
file(CREATE_LINK ${to_library} ${CMAKE_CURRENT_BINARY_DIR}/libplayout.so.0 SYMBOLIC)
install(FILES ${modules} ${CMAKE_CURRENT_BINARY_DIR}/libplayout.so.0
        DESTINATION ${PLAYOUT_PYTHON_FOLDER}/playout)
