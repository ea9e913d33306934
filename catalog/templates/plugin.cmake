cmake_minimum_required(VERSION 3.22)
project(NAME LANGUAGES C)

# Builds the plug-in for every instruction set. Lanes hold 16-bit numbers; add LANE_BITS 32 for
# larger ones at half the speed. An agent's lanes must be as wide as its game's.
find_package(playout REQUIRED)
playout_add_plugin(NAME SOURCES NAME.c)
