# cmake -S . -B build && cmake --build build && build/head_start
cmake_minimum_required(VERSION 3.22)
project(head_start LANGUAGES C)

if(NOT TARGET playout::playout)
  find_package(playout REQUIRED)
endif()
add_executable(head_start head_start.c)
target_link_libraries(head_start PRIVATE playout::playout)
