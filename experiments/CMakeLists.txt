file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(playout_experiments STATIC ${sources})
target_link_libraries(playout_experiments PUBLIC playout_runner)
