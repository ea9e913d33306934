file(GLOB sources CONFIGURE_DEPENDS *.c values/*.c)
add_library(playout_engine STATIC ${sources})
target_include_directories(playout_engine PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(playout_engine PUBLIC csv m OpenMP::OpenMP_C)
