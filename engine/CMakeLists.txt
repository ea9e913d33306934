add_library(playout_headers INTERFACE)
target_include_directories(playout_headers INTERFACE include ${PROJECT_SOURCE_DIR})

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c)
foreach(bits 16 32)
  playout_add_wide(po_kernels_${bits} LANE_BITS ${bits} SOURCES ${kernel_sources}
                   LIBRARIES playout_headers OUTPUT kernels)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c play/*.c state/*.c tally/*.c values/*.c)
add_library(playout_engine STATIC ${sources} ${kernels})
target_compile_options(playout_engine PRIVATE ${PLAYOUT_HOT_OPTIONS})
target_link_libraries(playout_engine PUBLIC playout_headers csv glib m Threads::Threads)

add_library(playout_public_headers INTERFACE)
target_include_directories(playout_public_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(playout_public_headers PROPERTIES EXPORT_NAME headers)
add_library(playout::headers ALIAS playout_public_headers)
