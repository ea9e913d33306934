foreach(bits 16 32)
  playout_add_wide(probe_${bits} LANE_BITS ${bits} SOURCES probe/probe.c
                   LIBRARIES playout_headers OUTPUT probes)
endforeach()
add_library(wide_probes STATIC ${probes})
target_link_libraries(wide_probes PUBLIC playout_engine)

# Only the header is needed, and it suits any processor, so a cross-build may use the host's.
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(COPY ${RANDOM123_INCLUDE_DIR}/Random123 DESTINATION include)
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/include)

playout_add_tests(test_support wide_probes)
