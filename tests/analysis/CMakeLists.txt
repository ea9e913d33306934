if(NOT PLAYOUT_CORE_ONLY)
  playout_add_tests(test_support playout_analysis PkgConfig::hdf5)
endif()
