beehaul_unit_tests(USES publish fs/local)

# Its tests of rival runs in one local folder fail or hang under Wine; see docs/windows.md.
if(WIN32)
  set_tests_properties(publish_test PROPERTIES DISABLED ON)
endif()
