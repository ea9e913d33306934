file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/render/page)
set(page_assets ${CMAKE_CURRENT_BINARY_DIR}/page_assets.c)
playout_embed(${page_assets} po_page_ ${page}/report.css ${page}/report.js)
add_library(playout_analysis STATIC ${sources} ${page_assets})
target_link_libraries(playout_analysis
  PUBLIC playout_solvers PkgConfig::jansson GSL::gsl
  PRIVATE PkgConfig::hdf5 PkgConfig::zlib glpk)
