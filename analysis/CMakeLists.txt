file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/kernels/kernels.c)
# Otherwise gcc vectorizes no choice between doubles.
add_library(score_kernel_options INTERFACE)
target_compile_options(score_kernel_options INTERFACE -fno-trapping-math)
playout_add_wide(po_score_kernel_builds LANE_BITS 32 SOURCES kernels/kernels.c
                 LIBRARIES playout_headers score_kernel_options OUTPUT sources)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/render/page)
set(page_assets ${CMAKE_CURRENT_BINARY_DIR}/page_assets.c)
playout_embed(${page_assets} po_page_ ${page}/report.css ${page}/report.js)
add_library(playout_analysis STATIC ${sources} ${page_assets})
target_link_libraries(playout_analysis
  PUBLIC playout_solvers PkgConfig::jansson GSL::gsl
  PRIVATE PkgConfig::hdf5 PkgConfig::zlib glpk)
