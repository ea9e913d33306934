playout_add_references(references)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC references cmocka)
