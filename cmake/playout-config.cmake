# find_package(playout) gives the targets playout::playout and playout::headers, and the function
# playout_add_plugin.
cmake_policy(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/playout-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/PlayoutPlugin.cmake)
