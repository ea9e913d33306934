file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(playout_analysis STATIC ${sources})
target_link_libraries(playout_analysis
  PUBLIC playout_engine PkgConfig::glib PkgConfig::jansson GSL::gsl
  PRIVATE PkgConfig::hdf5)
