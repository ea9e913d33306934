if(NOT PLAYOUT_CORE_ONLY)
  playout_add_tests(playout_analysis PkgConfig::hdf5)
endif()
