# cmake -S . -B build && cmake --build build && playout run build/pig.so
cmake_minimum_required(VERSION 3.22)
project(pig LANGUAGES C)

if(NOT COMMAND playout_add_plugin)
  find_package(playout REQUIRED)
endif()
playout_add_plugin(pig SOURCES rules.c hold.c)
