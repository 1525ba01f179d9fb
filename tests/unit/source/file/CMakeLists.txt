beehaul_unit_tests(USES source/file fs/local)
