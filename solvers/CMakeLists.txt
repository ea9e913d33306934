file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(playout_solvers STATIC ${sources})
target_compile_options(playout_solvers PRIVATE ${PLAYOUT_HOT_OPTIONS})
target_link_libraries(playout_solvers PUBLIC playout_engine)
