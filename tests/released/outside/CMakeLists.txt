# Plug-ins and a program as a user built them, with the headers and CMake files of one release.
# RELEASE is that release's folder, and LIBRARY the libplayout to link.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES C)

add_library(playout::headers INTERFACE IMPORTED)
target_include_directories(playout::headers INTERFACE ${RELEASE}/include)
include(${RELEASE}/cmake/PlayoutPlugin.cmake)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(${RELEASE}/plugins/pig pig)
playout_add_plugin(race SOURCES ${RELEASE}/plugins/game.c)
playout_add_plugin(bold SOURCES ${RELEASE}/plugins/agent.c)
playout_add_plugin(players SOURCES ${RELEASE}/plugins/pig_players.c)
playout_add_plugin(players_32 SOURCES ${RELEASE}/plugins/pig_players.c LANE_BITS 32)

add_executable(play play.c)
target_link_libraries(play PRIVATE playout::headers ${LIBRARY})
